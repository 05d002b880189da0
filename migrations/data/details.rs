//! The column `records.details`, as releases 0.1.0 and 0.2.0 wrote it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sqlx::{Row, mysql::MySqlRow};

/// The programs search the stored text for `{"stock":`, so the order of the fields matters.
#[derive(Serialize, Deserialize)]
pub struct Details {
    /// Release 0.1.0 wrote no version.
    #[serde(default = "version")]
    v: u64,
    pub lines: Vec<Line>,
    #[serde(default, skip_serializing_if = "is_zero")]
    discount: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    #[serde(flatten)]
    other_fields: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    pub stock: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sku: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub quantity: i64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub price: i64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub discount: i64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cheaper: Vec<Portion>,
    #[serde(flatten)]
    other_fields: Map<String, Value>,
}

/// The units of an order line that have the same price.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Portion {
    quantity: i64,
    price: i64,
}

fn version() -> u64 {
    2
}

fn is_zero(number: &i64) -> bool {
    *number == 0
}

impl Details {
    /// Reads the row's column `details`. Damaged details give `None`, and migrations leave them as they are.
    pub fn of(row: &MySqlRow) -> Option<Self> {
        Self::parse(row.try_get_unchecked("details").ok()?)
    }

    pub fn parse(json: &[u8]) -> Option<Self> {
        let mut details: Self = serde_json::from_slice(json).ok()?;
        // Release 0.1.0 did not store which order lines a discount was for, so it is spread over all order lines.
        if details.lines.iter().map(|line| line.discount).sum::<i64>() != details.discount {
            let shares = spread(details.discount, &Vec::from_iter(details.lines.iter().map(Line::gross)));
            details.lines.iter_mut().zip(shares).for_each(|(line, share)| line.discount = share);
        }
        Some(details)
    }
}

impl Line {
    fn portions(&self) -> Vec<Portion> {
        let quantity = self.quantity - self.cheaper.iter().map(|portion| portion.quantity).sum::<i64>();
        self.cheaper.iter().copied().chain((quantity > 0).then_some(Portion { quantity, price: self.price })).collect()
    }

    /// The stock of the order line's drop.
    pub fn drop(&self) -> Option<i64> {
        self.other_fields.get("drop")?.as_i64()
    }

    /// The order line's cost before the discount.
    pub fn gross(&self) -> i64 {
        self.portions().iter().map(|portion| portion.price * portion.quantity).sum()
    }

    /// Returns, for each price of the order line, the number of units and the amount paid for them.
    pub fn paid_by_price(&self) -> Vec<(i64, i64)> {
        let portions = self.portions();
        let gross = Vec::from_iter(portions.iter().map(|portion| portion.price * portion.quantity));
        let paid = gross.iter().zip(spread(self.discount, &gross)).map(|(gross, discount)| gross - discount);
        portions.iter().map(|portion| portion.quantity).zip(paid).collect()
    }
}

/// Splits an amount in proportion to these weights, so that the shares add up to exactly the amount.
fn spread(amount: i64, weights: &[i64]) -> Vec<i64> {
    let whole = i128::from(weights.iter().sum::<i64>());
    let part = |weight: i64| (i128::from(amount) * i128::from(weight)).checked_div(whole).unwrap_or(0) as i64;
    let mut so_far = 0;
    let share = |&weight: &i64| {
        so_far += weight;
        part(so_far) - part(so_far - weight)
    };
    weights.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_details_get_a_version_and_a_discount_for_each_line_and_lose_nothing() {
        let old = r#"{"lines":[{"stock":2,"quantity":1,"price":100},{"stock":1,"quantity":2,"price":100,"limit":3}],
            "discount":100,"currency":"USD","metadata":{"a":"b"}}"#;
        let new = concat!(
            r#"{"v":2,"lines":[{"stock":2,"quantity":1,"price":100,"discount":33},"#,
            r#"{"stock":1,"quantity":2,"price":100,"discount":67,"limit":3}],"#,
            r#""discount":100,"currency":"USD","metadata":{"a":"b"}}"#
        );
        for json in [old, new] {
            assert_eq!(serde_json::to_string(&Details::parse(json.as_bytes()).unwrap()).unwrap(), new);
        }
    }

    #[test]
    fn a_lines_discount_is_split_between_its_prices() {
        let json = r#"{"v":2,"discount":50,
            "lines":[{"stock":1,"quantity":3,"price":200,"discount":50,"cheaper":[{"quantity":1,"price":100}]}]}"#;
        assert_eq!(Details::parse(json.as_bytes()).unwrap().lines[0].paid_by_price(), [(1, 90), (2, 360)]);
    }
}
