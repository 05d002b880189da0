//! Rate limits that all replicas share. Their counts are locked in MySQL, so concurrent requests cannot exceed them.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use firstcome_core::domain::{Fingerprint, RateLimit, Timestamp};

use super::service::Service;
use crate::store::{
    Result, Tx, Workload,
    rate_counts::{self, Count},
};

const ROWS_PER_COMMIT: usize = 1_000;

/// The locked counts of some limits.
pub struct Counts {
    now: Timestamp,
    stored: HashMap<Fingerprint, Count>,
    changed: BTreeMap<Fingerprint, Count>,
}

impl Counts {
    pub async fn lock(tx: &mut Tx, limits: impl IntoIterator<Item = RateLimit>, now: Timestamp) -> Result<Self> {
        let keys = Vec::from_iter(BTreeSet::from_iter(limits.into_iter().map(|limit| limit.key)));
        Ok(Self { now, stored: rate_counts::lock(tx, &keys).await?, changed: BTreeMap::new() })
    }

    fn of(&self, limit: &RateLimit) -> Count {
        self.changed
            .get(&limit.key)
            .or(self.stored.get(&limit.key))
            .copied()
            .unwrap_or((0, self.now.plus(limit.period)))
    }

    /// Fails with the time until the next period if the limit has been reached.
    pub fn check(&self, limit: &RateLimit) -> Result<(), Duration> {
        let (uses, resets_at) = self.of(limit);
        if uses < limit.most { Ok(()) } else { Err(resets_at.since(self.now)) }
    }

    pub fn add_use(&mut self, limit: &RateLimit) {
        let (uses, resets_at) = self.of(limit);
        self.changed.insert(limit.key, (uses + 1, resets_at));
    }

    pub fn reset(&mut self, limit: &RateLimit) {
        self.changed.insert(limit.key, (0, self.now));
    }

    pub async fn save(self, tx: &mut Tx) -> Result<()> {
        rate_counts::save(tx, &self.changed).await
    }
}

pub async fn prune(service: &Service) -> Result<usize> {
    let mut pruned = 0;
    while let count @ 1.. =
        rate_counts::prune(&mut service.store.connect(Workload::Report).await?, ROWS_PER_COMMIT).await?
    {
        pruned += count;
    }
    Ok(pruned)
}
