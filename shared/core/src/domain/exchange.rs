//! Exchanges. A record's order lines never change, so the units that the customer gets instead are a second order.

use serde::Serialize;

use super::{Fingerprint, Record, RecordId, Refund, Sku};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExchangeRequest {
    pub reference: String,
    pub from: Sku,
    pub to: Sku,
    pub quantity: i64,
    pub restock: bool,
}

impl ExchangeRequest {
    /// The fingerprint is stored to distinguish a retry from a different exchange with the same reference.
    pub fn fingerprint(&self) -> String {
        hex::encode(Fingerprint::of(self).0)
    }
}

impl Record {
    /// Returns the order's exchanges, each with the order that it created.
    pub fn exchanges(&self) -> impl Iterator<Item = (&Refund, RecordId)> {
        self.state.refunds.iter().filter_map(|exchange| Some((exchange, exchange.moved_to?)))
    }

    /// Returns the money that has moved to other orders.
    pub fn exchanged_amount(&self) -> i64 {
        self.exchanges().map(|(exchange, _)| exchange.amount()).sum()
    }

    pub fn exchanged_units(&self) -> i64 {
        self.exchanges().map(|(exchange, _)| exchange.units()).sum()
    }

    /// Whether the order has nothing left to ship, because its last units were exchanged.
    pub fn is_wholly_exchanged(&self) -> bool {
        let last = self.state.refunds.iter().rfind(|refund| refund.has_units());
        last.is_some_and(|last| last.moved_to.is_some()) && self.items().iter().all(|item| item.units_left() == 0)
    }
}
