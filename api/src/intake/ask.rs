use std::collections::{BTreeMap, BTreeSet};

use firstcome_shared::domain::{
    CampaignId, Code, CustomerId, Fingerprint, InvitationId, Kind, RecordId, RequestKey, Sku,
};
use serde::Serialize;

/// What a customer asks for, in the one form that all of its spellings share.
///
/// Its JSON is hashed into stored fingerprints: if that changes, a retry across the upgrade counts as a reused key.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    Order {
        lines: BTreeMap<Sku, i64>,
        holds: BTreeSet<RecordId>,
        coupon: Given<Code>,
        metadata: BTreeMap<String, String>,
    },
    Hold {
        sku: Sku,
        quantity: i64,
    },
    Claim {
        campaign: CampaignId,
        invitation: Given<InvitationId>,
    },
}

/// A code or token that a customer may have typed. One that cannot be real is refused like one that is not.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Given<T> {
    Nothing,
    Nonsense,
    Valid(T),
}

impl<T> Given<T> {
    pub fn read(text: Option<&str>, parse: impl FnOnce(&str) -> Option<T>) -> Self {
        match text.map(str::trim) {
            None | Some("") => Self::Nothing,
            Some(text) => parse(text).map_or(Self::Nonsense, Self::Valid),
        }
    }

    pub(super) fn or_refuse<E>(self, refusal: E) -> Result<Option<T>, E> {
        match self {
            Self::Nothing => Ok(None),
            Self::Nonsense => Err(refusal),
            Self::Valid(value) => Ok(Some(value)),
        }
    }
}

impl Ask {
    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Order { .. } => Kind::Order,
            Self::Hold { .. } => Kind::Hold,
            Self::Claim { .. } => Kind::Claim,
        }
    }
}

pub struct Request {
    pub(super) customer: CustomerId,
    pub(super) key: RequestKey,
    pub(super) fingerprint: Fingerprint,
    pub(super) ask: Ask,
}

impl Request {
    pub fn new(customer: CustomerId, idempotency_key: &str, ask: Ask) -> Self {
        Self { key: RequestKey::new(&customer, idempotency_key), fingerprint: Fingerprint::of(&ask), customer, ask }
    }
}
