use std::{fmt, str::FromStr};

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{CustomerId, Invalid};

/// A hash of a customer's id and idempotency key. The hash is stored, so its derivation must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestKey(pub [u8; 16]);

impl RequestKey {
    pub fn new(customer: &CustomerId, idempotency_key: &str) -> Self {
        let digest =
            Sha256::new().chain_update(Sha256::digest(customer.as_str())).chain_update(idempotency_key).finalize();
        Self(std::array::from_fn(|index| digest[index]))
    }
}

impl fmt::Display for RequestKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl FromStr for RequestKey {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        hex::FromHex::from_hex(text).map(Self).map_err(|_| Invalid("must be 32 hexadecimal digits"))
    }
}

/// A hash of a request's content. It distinguishes a retry from a different request with the same idempotency key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub [u8; 16]);

impl Fingerprint {
    pub fn of(normalised: &impl Serialize) -> Self {
        let digest = Sha256::digest(serde_json::to_vec(normalised).expect("requests have string keys"));
        Self(std::array::from_fn(|index| digest[index]))
    }
}

/// Identifies a staff request that creates something, so that a retry of the request creates no duplicate.
#[derive(Clone, Copy, Debug)]
pub struct Creation {
    /// A hash of the caller, the path and the idempotency key.
    pub key: Fingerprint,
    /// A hash of the request's content.
    pub fingerprint: Fingerprint,
}
