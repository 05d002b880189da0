//! drand's quicknet, a public source of random values. A round's value is a signature that anyone can verify, and that
//! nobody can know before the round's time.

use std::{fmt, str::FromStr};

use blst::{
    BLST_ERROR,
    min_sig::{PublicKey, Signature},
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{DropTerms, Invalid, Timestamp};

const FIRST_ROUND_AT: Timestamp = Timestamp::from_millis(1_692_803_367_000);
const ROUND_MILLIS: i64 = 3_000;
/// The time that a worker has to close the draw's list before the round's value exists.
const SECONDS_AFTER_START: i64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BeaconKey([u8; 96]);

impl BeaconKey {
    pub const QUICKNET: &str = "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a\
        2d1064510d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a";

    pub fn is_quicknet(&self) -> bool {
        self.to_string() == Self::QUICKNET
    }
}

impl FromStr for BeaconKey {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        hex::FromHex::from_hex(text.trim()).map(Self).map_err(|_| Invalid("must be 192 hexadecimal digits"))
    }
}

impl fmt::Display for BeaconKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

json_string!(BeaconKey, |schema| schema.pattern(Some("^[0-9a-f]{192}$")));

/// The round that gives a draw its public value. The key is stored too, so that a later setting cannot replace it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BeaconRound {
    pub round: i64,
    pub public_key: BeaconKey,
}

impl BeaconRound {
    pub const CHAIN_HASH: &str = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";
    /// The domain under which a round's message is hashed to the curve.
    pub const DOMAIN: &[u8] = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";

    pub fn for_start(starts_at: Timestamp, public_key: BeaconKey) -> Self {
        let millis = starts_at.plus_seconds(SECONDS_AFTER_START).since(FIRST_ROUND_AT).as_millis();
        Self { round: millis.div_ceil(ROUND_MILLIS as u128) as i64 + 1, public_key }
    }

    pub fn time(&self) -> Timestamp {
        Timestamp::from_millis(FIRST_ROUND_AT.millis() + ROUND_MILLIS * (self.round - 1)).min(Timestamp::LAST)
    }

    /// Whether `value` is this round's signature. Only one spelling passes, so nobody can choose between several.
    pub fn is_signed_by(&self, value: &str) -> bool {
        let bytes = hex::decode(value).ok().filter(|bytes| hex::encode(bytes) == value);
        let signature = bytes.and_then(|bytes| Signature::uncompress(&bytes).ok());
        let message = Sha256::digest(self.round.to_be_bytes());
        signature.zip(PublicKey::uncompress(&self.public_key.0).ok()).is_some_and(|(signature, key)| {
            signature.verify(true, &message, Self::DOMAIN, &[], &key, true) == BLST_ERROR::BLST_SUCCESS
        })
    }
}

impl DropTerms {
    fn suits_beacon(&self) -> bool {
        self.entries_open_at() < self.starts_at && self.public_source.is_none()
    }

    /// Sets the round that follows the start. `key` is `None` if the installation uses no beacon. A draw that was
    /// announced without a beacon never gets one.
    pub fn plan_beacon(&mut self, old: Option<&Self>, key: Option<BeaconKey>) {
        let key = self.beacon.map(|it| it.public_key).or(key.filter(|_| old.is_none_or(|old| !old.suits_beacon())));
        self.beacon = key.filter(|_| self.suits_beacon()).map(|key| BeaconRound::for_start(self.starts_at, key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quicknet(round: i64) -> BeaconRound {
        BeaconRound { round, public_key: BeaconKey::QUICKNET.parse().unwrap() }
    }

    #[test]
    fn real_rounds_verify_in_one_spelling_and_for_no_other_round() {
        for (round, signature) in [
            (42, "95a9f9f5b231b7714de1553105d8ffdf3dcda24cfdb1e689319bccf79a9c8ce430a91b811fbfaf763900bc998b5d686a"),
            (1000, "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39"),
            (
                33_187_201,
                "943614203a936e3d4ac466aa2b475e9c1e614f4759fe45b7f4bedeb0316d172e6cacadb08a46b39c67c09555dc6db3a5",
            ),
        ] {
            assert!(quicknet(round).is_signed_by(signature));
            assert!(!quicknet(round + 1).is_signed_by(signature));
            for other in [signature.to_uppercase(), format!("{signature}00"), format!("c0{}", "0".repeat(94))] {
                assert!(!quicknet(round).is_signed_by(&other), "{other}");
            }
        }
    }

    #[test]
    fn the_round_is_the_first_that_is_at_least_ten_seconds_after_the_start() {
        let exact = quicknet(1000).time().plus_seconds(-10);
        let round = |start| BeaconRound::for_start(start, quicknet(1).public_key).round;
        assert_eq!([exact.plus_seconds(-2), exact, exact.next()].map(round), [1000, 1000, 1001]);
        assert_eq!(quicknet(1000).time().seconds(), 1_692_803_367 + 3 * 999);
    }
}
