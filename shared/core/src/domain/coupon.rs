use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Code, CustomerId, Line, RecordId, Sku, StockId, Timestamp, spread};

/// What a campaign's coupons are worth: a percentage or an amount.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Discount {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percent: Option<i64>,
    /// In minor units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<i64>,
    /// The products that it applies to; all, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skus: Option<Vec<Sku>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid_until: Option<Timestamp>,
}

impl Discount {
    pub fn is_valid(&self, at: Timestamp) -> bool {
        self.valid_until.is_none_or(|end| at < end)
    }

    /// What it takes off these lines, rounded down.
    pub fn on(&self, lines: &[Line]) -> i64 {
        let applies = |line: &&Line| line.sku.as_ref().is_some_and(|sku| self.applies_to(sku));
        let base = lines.iter().filter(applies).map(Line::amount).fold(0, i64::saturating_add);
        let share = self.percent.map(|percent| (i128::from(base) * i128::from(percent) / 100) as i64);
        share.or(self.amount).unwrap_or(0).min(base)
    }

    /// What it takes off each of these lines.
    pub fn on_each(&self, lines: &[Line]) -> Vec<i64> {
        let applies = |line: &Line| line.sku.as_ref().is_some_and(|sku| self.applies_to(sku));
        spread(self.on(lines), &Vec::from_iter(lines.iter().map(|line| if applies(line) { line.amount() } else { 0 })))
    }

    /// Whether no order, at any time, would get less off than with `other`.
    pub fn gives_at_least(&self, other: &Self) -> bool {
        let as_much = self.percent == Some(100) || self.percent >= other.percent && self.amount >= other.amount;
        let as_many = match &other.skus {
            Some(skus) => skus.iter().all(|sku| self.applies_to(sku)),
            None => self.skus.is_none(),
        };
        let as_long = self.valid_until.is_none_or(|end| other.valid_until.is_some_and(|other| end >= other));
        as_much && as_many && as_long
    }

    fn applies_to(&self, sku: &Sku) -> bool {
        self.skus.as_ref().is_none_or(|skus| skus.contains(sku))
    }
}

words! {
    pub enum CouponStatus {
        Unissued,
        Issued,
        Redeemed,
        Revoked,
    }
}

/// A code that has an owner.
#[derive(Clone, Debug, PartialEq)]
pub struct Coupon {
    pub code: Code,
    pub stock: StockId,
    pub customer: CustomerId,
    pub claim: RecordId,
    pub issued_at: Timestamp,
    pub revoked_at: Option<Timestamp>,
    pub redeemed_at: Option<Timestamp>,
    /// The order that redeemed it.
    pub order: Option<RecordId>,
    /// The outside checkout that redeemed it.
    pub reference: Option<String>,
}

impl Coupon {
    pub fn status(&self) -> CouponStatus {
        match (self.revoked_at, self.redeemed_at) {
            (Some(_), _) => CouponStatus::Revoked,
            (None, Some(_)) => CouponStatus::Redeemed,
            (None, None) => CouponStatus::Issued,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(sku: &str, quantity: i64, price: i64) -> Line {
        Line { sku: sku.parse().ok(), price, ..Line::of(StockId(1), quantity) }
    }

    #[test]
    fn a_discount_rounds_down_and_never_exceeds_its_lines() {
        let lines = [line("A", 3, 333), line("B", 1, 50)];
        let only = |sku: &str| Some(vec![sku.parse().unwrap()]);
        assert_eq!(Discount { percent: Some(15), ..Discount::default() }.on(&lines), 157);
        assert_eq!(Discount { amount: Some(80), skus: only("b"), ..Discount::default() }.on(&lines), 50);
        assert_eq!(Discount { amount: Some(80), skus: only("C"), ..Discount::default() }.on(&lines), 0);
    }

    #[test]
    fn the_largest_order_does_not_overflow() {
        let lines = [line("A", 500_000, 1_000_000_000_000)];
        assert_eq!(Discount { percent: Some(100), ..Discount::default() }.on(&lines), lines[0].amount());
    }
}
