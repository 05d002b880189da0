//! Refunds of an order, and the arithmetic that keeps the refunded amounts exact.

use serde::{Deserialize, Serialize};

use super::{Fingerprint, OrderLine, Portion, Record, RecordId, Sku, Status, StockId, Timestamp};

/// A request for a partial refund.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RefundRequest {
    pub reference: String,
    pub lines: Vec<RefundedUnits>,
    pub amount: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct RefundedUnits {
    pub sku: Sku,
    pub quantity: i64,
    pub restock: bool,
}

impl RefundRequest {
    /// The fingerprint is stored to distinguish a retry from a different refund with the same reference.
    pub fn fingerprint(&self) -> String {
        hex::encode(Fingerprint::of(self).0)
    }
}

/// Units and money that have left an order. They went back to the customer, or else to the order of an exchange.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Refund {
    /// The shop's reference and the request's fingerprint. Only a refund of the whole rest of the order can omit them.
    pub reference: Option<(String, String)>,
    pub at: Timestamp,
    /// The order's version after this refund.
    pub version: i64,
    pub parts: Vec<RefundPart>,
    /// If this is an exchange, the order that got the money.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<RecordId>,
}

/// The units and the money that a refund gives back for one item of the order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RefundPart {
    pub item: usize,
    pub quantity: i64,
    /// How many of `quantity` went back on sale.
    pub restocked: i64,
    pub amount: i64,
}

impl Refund {
    /// The number of refunds of one order is limited because all of them are stored in the order's row.
    pub const MAX_COUNT: usize = 100;

    /// The equivalent of [`RefundRequest::fingerprint`] for a refund of the whole rest of the order.
    pub fn fingerprint_of_rest(restock: bool) -> String {
        hex::encode(Fingerprint::of(&("rest", restock)).0)
    }

    pub fn amount(&self) -> i64 {
        self.parts.iter().map(|part| part.amount).sum()
    }

    pub fn units(&self) -> i64 {
        self.parts.iter().map(|part| part.quantity).sum()
    }

    pub fn has_units(&self) -> bool {
        self.units() > 0
    }
}

/// The units of an order that have the same SKU and price. The API shows each item as one order line.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub line: &'a OrderLine,
    pub quantity: i64,
    pub price: i64,
    pub discount: i64,
    /// The totals of all refunds and exchanges of this item.
    pub refunded: RefundPart,
    /// The part of `refunded` that belongs to exchanges.
    pub exchanged: RefundPart,
}

impl Item<'_> {
    pub fn gross(&self) -> i64 {
        self.price.saturating_mul(self.quantity)
    }

    pub fn units_left(&self) -> i64 {
        self.quantity - self.refunded.quantity
    }

    pub fn money_left(&self) -> i64 {
        self.gross() - self.discount - self.refunded.amount
    }

    /// Returns the amount to refund for the next `units` units. The shares add up to the item's exact cost, however the
    /// item is split.
    pub fn share_of_next(&self, units: i64) -> i64 {
        let cost = |units| part_of(self.gross() - self.discount, units, self.quantity);
        cost(self.refunded.quantity + units) - cost(self.refunded.quantity)
    }

    /// Returns the refund of all units and money of this item that have not been refunded yet.
    pub fn rest(&self, restock: bool) -> RefundPart {
        let quantity = self.units_left();
        RefundPart { quantity, restocked: quantity * i64::from(restock), amount: self.money_left(), ..self.refunded }
    }
}

fn part_of(amount: i64, part: i64, whole: i64) -> i64 {
    (i128::from(amount) * i128::from(part)).checked_div(whole.into()).unwrap_or(0) as i64
}

/// Splits an amount in proportion to the weights, with no remainder. If the amount is at most the sum of the weights,
/// no share exceeds its weight.
pub fn spread(amount: i64, weights: &[i64]) -> Vec<i64> {
    let (whole, mut so_far) = (weights.iter().sum(), 0);
    let share = |weight: &i64| {
        so_far += weight;
        part_of(amount, so_far, whole) - part_of(amount, so_far - weight, whole)
    };
    weights.iter().map(share).collect()
}

impl Record {
    /// Returns the order's items as they were before any refund.
    pub fn items_as_bought(&self) -> Vec<Item<'_>> {
        let mut items = Vec::new();
        for line in self.details.lines() {
            let amounts = Vec::from_iter(line.portions().map(|portion| portion.amount()));
            for (portion, discount) in line.portions().zip(spread(line.discount, &amounts)) {
                let refunded = RefundPart { item: items.len(), ..RefundPart::default() };
                let Portion { quantity, price } = portion;
                items.push(Item { line, quantity, price, discount, refunded, exchanged: refunded });
            }
        }
        items
    }

    pub fn items(&self) -> Vec<Item<'_>> {
        let mut items = self.items_as_bought();
        for Refund { parts, moved_to, .. } in &self.state.refunds {
            for part in parts {
                let Some(Item { refunded, exchanged, .. }) = items.get_mut(part.item) else { continue };
                for total in [refunded].into_iter().chain(moved_to.map(|_| exchanged)) {
                    total.quantity += part.quantity;
                    total.restocked += part.restocked;
                    total.amount += part.amount;
                }
            }
        }
        items
    }

    /// Returns the order's refunds without its exchanges.
    pub fn refunds(&self) -> impl Iterator<Item = &Refund> {
        self.state.refunds.iter().filter(|refund| refund.moved_to.is_none())
    }

    /// Returns the money that has been neither refunded nor moved to an exchange.
    pub fn money_left(&self) -> i64 {
        self.details.total() - self.refunded_amount() - self.exchanged_amount()
    }

    pub fn refunded_amount(&self) -> i64 {
        self.refunds().map(Refund::amount).sum()
    }

    pub fn refunded_units(&self) -> i64 {
        self.refunds().map(Refund::units).sum()
    }

    /// Returns when the order's last unit was refunded.
    pub fn refunded_at(&self) -> Option<Timestamp> {
        let last = self.state.refunds.iter().rfind(|refund| refund.has_units());
        last.filter(|_| self.state.status == Status::Refunded).map(|refund| refund.at)
    }

    /// Returns how many units of this stock are held for the record or sold to it.
    pub fn units_of(&self, stock: StockId) -> i64 {
        let items = self.items().into_iter().filter(|item| item.line.stock == stock && self.state.has_units());
        items.map(|item| item.quantity - item.refunded.restocked).sum()
    }
}
