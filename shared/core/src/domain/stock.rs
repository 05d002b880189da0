use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{RecordId, Refusal, StockId, Timestamp};

/// The maximum number of units of one product. This limit keeps every count exact as a Redis or JavaScript number.
pub const MAX_STOCK: i64 = 1_000_000_000_000;

/// The counts and the terms of sale, which products and campaigns have in common.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stock {
    pub id: StockId,
    pub available: i64,
    pub held: i64,
    /// For a campaign, this is the number of issued coupons.
    pub sold: i64,
    /// The total number of units ever given to requests, including the units that came back.
    pub taken: i64,
    pub version: i64,
    pub ledger_sequence: i64,
    pub ledger_balance: i64,
    /// Only records accepted before this time count toward their customers' limits, because counting costs one write
    /// for each record. The time starts at zero, and is [`Timestamp::END`] once the stock has had a limit.
    pub usage_before: Timestamp,
    pub terms: Terms,
}

impl Stock {
    pub fn empty(id: StockId, terms: Terms) -> Self {
        let usage_before = terms.limit.map_or(Timestamp::default(), |_| Timestamp::END);
        Self { id, usage_before, terms, ..Self::default() }
    }

    pub fn counts(&self) -> Counts {
        Counts { available: self.available, held: self.held, sold: self.sold }
    }
}

/// How many of a stock's units are available, held and sold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Counts {
    pub available: i64,
    pub held: i64,
    pub sold: i64,
}

impl Counts {
    /// Returns the change of `available` that brings the total as close as possible to `supply`, and the shortfall: how
    /// many more units are held and sold than `supply`.
    pub fn change_to_supply(&self, supply: i64) -> (i64, i64) {
        let left = supply - self.held - self.sold;
        (left.max(0) - self.available, (-left).max(0))
    }

    pub fn total(&self) -> i64 {
        self.available.saturating_add(self.held).saturating_add(self.sold)
    }
}

/// When a stock is on sale, and how much of it one customer may have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    pub active: bool,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub limit: Option<i64>,
}

impl Terms {
    /// The window includes its start and excludes its end.
    pub fn check_open(&self, at: Timestamp) -> Result<(), Refusal> {
        if !self.active {
            Err(Refusal::Inactive)
        } else if self.starts_at.is_some_and(|start| at < start) {
            Err(Refusal::NotStarted)
        } else if self.ends_at.is_some_and(|end| at >= end) {
            Err(Refusal::Ended)
        } else {
            Ok(())
        }
    }
}

words! {
    pub enum LedgerKind {
        Increase,
        Decrease,
        Order,
        Hold,
        Checkout,
        Release,
        Expire,
        Cancel,
        Refund,
        Correction,
        Claim,
        Revoke,
        Exchange,
    }
}

/// One change of one stock. `delta`, `before` and `after` refer to the count of available units.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct LedgerEntry {
    pub sequence: i64,
    pub kind: LedgerKind,
    pub delta: i64,
    pub before: i64,
    pub after: i64,
    /// The id of the order, hold or claim that caused the change.
    pub reference: Option<RecordId>,
    pub note: Option<String>,
    pub created_at: Timestamp,
    #[serde(skip)]
    pub held_delta: i64,
    #[serde(skip)]
    pub sold_delta: i64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_includes_its_start_and_leaves_out_its_end() {
        let at = Timestamp::from_millis;
        let terms = Terms { active: true, starts_at: Some(at(10)), ends_at: Some(at(20)), limit: None };
        let answers = [9, 10, 19, 20].map(|millis| terms.check_open(at(millis)));
        assert_eq!(answers, [Err(Refusal::NotStarted), Ok(()), Ok(()), Err(Refusal::Ended)]);
        assert_eq!(Terms { active: false, ..terms }.check_open(at(15)), Err(Refusal::Inactive));
    }
}
