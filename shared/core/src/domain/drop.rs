//! Products that are sold together, with one window, one limit and one line.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Draw, DrawStatus, DropId, Place, Product, Record, RecordId, Status, Stock, StockId, Tally, Timestamp};

/// A product in a drop has so long to be paid for, unless it has a time of its own.
pub const DROP_PAYMENT_SECONDS: i64 = 900;

#[derive(Clone, Debug)]
pub struct ProductDrop {
    pub id: DropId,
    /// It has no units. It is the lock over the drop, and is taken before any product's.
    pub stock: StockId,
    pub name: String,
    /// Its products' stocks.
    pub members: Vec<StockId>,
    pub terms: DropTerms,
    pub draw: Draw,
    pub tally: Tally,
}

#[derive(Debug)]
pub struct DropWithProducts {
    pub drop: ProductDrop,
    /// In the order in which they were given.
    pub products: Vec<Product>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DropTerms {
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub limit_per_customer: Option<i64>,
    /// `None` for the start.
    pub entries_open_at: Option<Timestamp>,
    pub offer_seconds: i64,
    pub early_access: Option<EarlyAccess>,
    pub public_source: Option<String>,
    pub archived: bool,
}

/// Lets a group of customers order and hold before the start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EarlyAccess {
    /// What a token's `groups` claim must have.
    pub group: String,
    pub starts_at: Timestamp,
    /// The most that they may hold and buy, of all the products together.
    pub units: i64,
}

impl DropTerms {
    pub fn entries_open_at(&self) -> Timestamp {
        self.entries_open_at.unwrap_or(self.starts_at)
    }

    /// The most units that one entry may ask for.
    pub fn largest_entry(&self) -> i64 {
        self.limit_per_customer.unwrap_or(1)
    }

    pub fn lets_in_early(&self, groups: &[String], at: Timestamp) -> bool {
        let early = self.early_access.as_ref();
        early.is_some_and(|early| (early.starts_at..self.starts_at).contains(&at) && groups.contains(&early.group))
    }
}

impl ProductDrop {
    /// Whether there may be entries that have no place yet, so that nothing may be sold.
    pub fn awaits_draw(&self) -> bool {
        self.draw.status != DrawStatus::Drawn && self.terms.entries_open_at() < self.terms.starts_at
    }

    /// Whether only an operator can take the draw further.
    pub fn awaits_value(&self, now: Timestamp) -> bool {
        self.lacks_value() && now < self.terms.ends_at
    }

    /// An empty list needs none.
    pub fn lacks_value(&self) -> bool {
        self.terms.public_source.is_some() && self.draw.size > 0 && self.draw.public_value.is_none()
    }

    pub fn makes_offers(&self, now: Timestamp) -> bool {
        self.draw.status == DrawStatus::Drawn && now < self.terms.ends_at
    }

    /// Whether a worker has offers to make of these, its products' stocks, or a line to end.
    pub fn is_due<'a>(&self, now: Timestamp, mut stocks: impl Iterator<Item = &'a Stock>) -> bool {
        match now >= self.terms.ends_at {
            true => self.tally.count(Status::Waiting) > 0,
            false => self.makes_offers(now) && stocks.any(|it| it.terms.active && self.tally.spoken_for(it) > 0),
        }
    }

    /// Where this place comes in the line, from 1, counting those who have gone. It is known once the list is closed.
    pub fn ordinal(&self, place: Place) -> Option<i64> {
        place.rank().or((self.draw.status != DrawStatus::Open).then(|| self.draw.size + place.arrival()))
    }

    /// Of an entry that waits: at least 1 plus the number that wait ahead of it. It never rises.
    pub fn position(&self, entry: &Record) -> Option<i64> {
        let is_in_line = entry.state.status == Status::Waiting && self.draw.status == DrawStatus::Drawn;
        let ordinal = self.ordinal(entry.state.place.filter(|_| is_in_line)?)?;
        Some(self.tally.position(ordinal))
    }
}

/// What one customer has in a drop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entrant {
    /// Held and sold, of all its products.
    pub units: i64,
    /// The entry that waits or has an offer.
    pub entry: Option<RecordId>,
    /// Offers and orders that ran out unused.
    pub lapses: i64,
}

impl Entrant {
    /// Else one customer could keep units off sale for the whole drop.
    const MOST_LAPSES: i64 = 2;

    pub fn may_have(&self, more: i64, limit: Option<i64>) -> bool {
        self.lapses < Self::MOST_LAPSES && limit.is_none_or(|limit| self.units + more <= limit)
    }
}
