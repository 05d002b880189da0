//! New ids and codes, each with 80 bits from a cryptographic generator.

use firstcome_core::domain::{TimedId, Timestamp};

pub fn generate<Id: TimedId>(at: Timestamp) -> Id {
    Id::new(at, rand::random())
}

/// In ascending order, so that ids of one millisecond keep the order of arrival.
pub fn ascending<Id: TimedId>(at: Timestamp, count: usize) -> Vec<Id> {
    let mut ids: Vec<_> = (0..count).map(|_| generate(at)).collect();
    ids.sort_unstable();
    ids
}
