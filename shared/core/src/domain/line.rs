//! A drop's line: the places in the line, and running totals that avoid counting its entries.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CapCounts, DropId, EntryDetails, Record, RecordId, Status, StockId, Timestamp};

/// An entry's sort key in the line. The ranks of the draw come first, and then later entries in their order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub i64);

impl Place {
    /// This offset is higher than any rank.
    const BEHIND_THE_DRAW: i64 = 1 << 40;

    /// Returns the place of an entry that arrived after the start. `number` counts those arrivals from 1.
    pub fn of_arrival(number: i64) -> Self {
        Self(Self::BEHIND_THE_DRAW + number)
    }

    pub fn rank(self) -> Option<i64> {
        (self.0 < Self::BEHIND_THE_DRAW).then_some(self.0)
    }

    pub fn arrival(self) -> i64 {
        self.0 - Self::BEHIND_THE_DRAW
    }
}

/// An entry's offer: the hold, and the index of the choice that the hold is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offered {
    pub hold: RecordId,
    pub choice: u8,
}

/// An entry's place in the queue for one of its choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice {
    pub drop: StockId,
    pub stock: StockId,
    pub quantity: i64,
    pub place: Place,
    pub entry: RecordId,
}

impl Record {
    /// Returns the drop in whose line this entry waits. Returns `None` unless the entry is waiting and has a place.
    pub fn waits_in(&self) -> Option<DropId> {
        let is_in_line = self.state.status == Status::Waiting && self.state.place.is_some();
        self.details.as_entry().filter(|_| is_in_line).map(|entry| entry.drop)
    }

    /// Returns the choices of an entry that has a place, and nothing for any other record.
    pub fn choices(&self) -> impl Iterator<Item = Choice> + use<'_> {
        let placed = self.details.as_entry().zip(self.state.place).into_iter();
        placed.flat_map(|(EntryDetails { line, choices, .. }, place)| {
            let (drop, quantity, entry) = (line.stock, line.quantity, self.id);
            choices.iter().map(move |choice| Choice { drop, stock: choice.stock, quantity, place, entry })
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// The number of settled entries in each status.
    pub statuses: BTreeMap<Status, i64>,
    /// For each stock and quantity, the number of entries that wait for that quantity of the stock.
    pub demand: BTreeMap<StockId, BTreeMap<i64, i64>>,
    /// The number of entries that have joined behind the draw.
    pub arrivals: i64,
    /// How many of `arrivals` were made before the start, and stand behind the draw because they were duplicates.
    #[serde(default)]
    pub early_arrivals: i64,
    /// How many of `early_arrivals` had neither left nor been admitted when the draw's list closed.
    #[serde(default)]
    pub duplicates: i64,
    /// Units that are held or sold through early access.
    pub early_units: i64,
    pub caps: CapCounts,
    /// When the first and the last of the drop's settled requests were accepted.
    pub accepted: Option<(Timestamp, Timestamp)>,
    /// If the offers are paced, the earliest time for the next offer, in microseconds.
    pub next_offer_micros: Option<i64>,
    /// Whether the entries that still wait are being marked as lost. No entry gets an offer from then on.
    pub is_closed: bool,
    /// The number of entries that have left each segment of the line. The key is the segment's last ordinal.
    gone: BTreeMap<i64, i64>,
}

/// A segment is at most 1/2⁵ as long as the line before it, so a million places need only about 500 segments.
const PRECISION_BITS: u32 = 5;

fn segment_end(ordinal: i64) -> i64 {
    ordinal | ((1 << ordinal.max(1).ilog2().saturating_sub(PRECISION_BITS)) - 1)
}

impl Tally {
    pub fn count(&self, status: Status) -> i64 {
        self.statuses.get(&status).copied().unwrap_or(0)
    }

    pub fn waiting_for(&self, stock: StockId) -> i64 {
        self.demand.get(&stock).map_or(0, |by_quantity| by_quantity.values().sum())
    }

    /// Returns each quantity up to `most` that waiting entries want of the stock, with the number of entries.
    pub fn demand_up_to(&self, stock: StockId, most: i64) -> impl Iterator<Item = (i64, i64)> + use<'_> {
        let by_quantity = self.demand.get(&stock).into_iter();
        by_quantity.flat_map(move |counts| counts.range(..=most)).map(|(quantity, count)| (*quantity, *count))
    }

    /// Adds `entries` entries with these details and this status to the counts. A negative number subtracts entries.
    pub fn add(&mut self, entry: &EntryDetails, status: Status, entries: i64) {
        if status != Status::Pending {
            add_to(&mut self.statuses, status, entries);
        }
        for choice in entry.choices.iter().filter(|_| status == Status::Waiting) {
            add_to(self.demand.entry(choice.stock).or_default(), entry.line.quantity, entries);
        }
    }

    /// Adds the entry counts of `other`, or subtracts them if `sign` is -1.
    pub fn merge(&mut self, other: &Self, sign: i64) {
        other.statuses.iter().for_each(|(status, count)| add_to(&mut self.statuses, *status, sign * count));
        for (stock, by_quantity) in &other.demand {
            let own = self.demand.entry(*stock).or_default();
            by_quantity.iter().for_each(|(quantity, count)| add_to(own, *quantity, sign * count));
        }
    }

    /// Returns how many of the entry counts are not zero.
    pub fn nonzero_counts(&self) -> usize {
        self.statuses.len() + self.demand.values().map(BTreeMap::len).sum::<usize>()
    }

    pub fn count_departure(&mut self, ordinal: i64) {
        add_to(&mut self.gone, segment_end(ordinal), 1);
    }

    /// Returns the ordinal minus the number of entries ahead that are certain to have left.
    pub fn position(&self, ordinal: i64) -> i64 {
        let end = segment_end(ordinal);
        let before: i64 = self.gone.range(..end).map(|(_, count)| count).sum();
        let beside = self.gone.get(&end).map_or(0, |count| (count - (end - ordinal)).max(0));
        (ordinal - before - beside).max(1)
    }
}

fn add_to<Key: Ord + Copy>(counts: &mut BTreeMap<Key, i64>, key: Key, more: i64) {
    match counts.get(&key).unwrap_or(&0) + more {
        0 => counts.remove(&key),
        count => counts.insert(key, count),
    };
}

#[cfg(test)]
mod tests {
    use proptest::{
        collection::vec,
        test_runner::{Config, RngSeed, TestRunner},
    };

    use super::*;

    #[test]
    fn a_position_never_rises_is_never_too_low_and_is_at_most_a_thirty_second_of_the_line_too_high() {
        let config = Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let holds = TestRunner::new(config).run(&(1..700_i64, vec(1..700_i64, 0..1_500)), |(own, leavers)| {
            let (mut tally, mut gone, mut last) = (Tally::default(), std::collections::BTreeSet::new(), own);
            for ordinal in leavers.into_iter().filter(|&ordinal| ordinal != own) {
                if gone.insert(ordinal) {
                    tally.count_departure(ordinal);
                }
                let (position, exact) = (tally.position(own), own - gone.range(..own).count() as i64);
                assert!((exact..=last.min(exact + own / 32)).contains(&position), "{position} for {exact}");
                last = position;
            }
            Ok(())
        });
        holds.unwrap();
    }
}
