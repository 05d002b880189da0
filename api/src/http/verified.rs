//! What a valid token says, and a cache of the identity provider's tokens that have been verified. Checking a
//! provider's signature costs many times more than the rest of a request.

use std::sync::{Arc, Weak};

use firstcome_core::domain::{CustomerId, KeyId, Pass};
use firstcome_shared::runtime::clock;
use quick_cache::{Weighter, sync::Cache};
use sha2::{Digest, Sha256};

use super::key_set::PublicKey;

/// The cache's approximate size. It holds about 60,000 tokens that have no groups.
const MAX_BYTES: u64 = 16 << 20;
/// The approximate memory of an entry without its texts.
const ENTRY_BYTES: usize = 256;

/// The contents of a valid token.
#[derive(Clone)]
pub struct Verified {
    pub customer: CustomerId,
    pub pass: Pass,
    /// The key that created the token. The token is valid only as long as this key is valid.
    pub made_by: Option<KeyId>,
}

/// The cache stores only a hash of each token.
pub struct VerifiedTokens(Cache<[u8; 32], Entry, Bytes>);

#[derive(Clone)]
struct Entry {
    verified: Verified,
    /// The token's `exp`, in seconds.
    expires_at: i64,
    /// The key set owns the key for as long as the provider publishes it.
    signed_by: Weak<PublicKey>,
}

#[derive(Clone)]
struct Bytes;

impl Weighter<[u8; 32], Entry> for Bytes {
    fn weight(&self, _: &[u8; 32], Entry { verified, .. }: &Entry) -> u64 {
        let texts = verified.pass.groups.iter().chain(&verified.pass.identities);
        let texts: usize = texts.map(|text| size_of::<String>() + text.len()).sum();
        (ENTRY_BYTES + verified.customer.as_str().len() + texts) as u64
    }
}

impl Default for VerifiedTokens {
    fn default() -> Self {
        Self(Cache::with_weighter(MAX_BYTES as usize / ENTRY_BYTES, MAX_BYTES, Bytes))
    }
}

impl VerifiedTokens {
    /// Returns `None` if the token has expired since it was verified, or if the provider has withdrawn its key.
    pub fn get(&self, token: &str) -> Option<Verified> {
        let entry = self.0.get(&hash(token))?;
        (clock::now().seconds() < entry.expires_at && entry.signed_by.strong_count() > 0).then_some(entry.verified)
    }

    pub fn add(&self, token: &str, verified: Verified, expires_at: i64, signed_by: &Arc<PublicKey>) {
        self.0.insert(hash(token), Entry { verified, expires_at, signed_by: Arc::downgrade(signed_by) });
    }
}

fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}
