//! Rate limits that all replicas share.

use std::time::Duration;

use serde::Serialize;

use super::Fingerprint;

/// Allows `most` uses in each period. A period begins with its first use.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    /// A hash of what is limited and for whom.
    pub key: Fingerprint,
    pub most: i64,
    pub period: Duration,
}

impl RateLimit {
    pub fn new(what: &str, whom: impl Serialize, most: i64, period: Duration) -> Self {
        Self { key: Fingerprint::of(&(what, whom)), most, period }
    }
}
