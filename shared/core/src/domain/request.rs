use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{CampaignId, Code, CustomerId, Fingerprint, InvitationId, Kind, RecordId, RequestKey, Sku};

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

    pub fn valid(self) -> Option<T> {
        if let Self::Valid(value) = self { Some(value) } else { None }
    }

    pub fn or_refuse<E>(self, refusal: E) -> Result<Option<T>, E> {
        match self {
            Self::Nothing => Ok(None),
            Self::Nonsense => Err(refusal),
            Self::Valid(value) => Ok(Some(value)),
        }
    }
}

impl Ask {
    /// The products whose units it must win.
    pub fn skus(&self) -> impl Iterator<Item = &Sku> {
        let (lines, sku) = match self {
            Self::Order { lines, .. } => (Some(lines), None),
            Self::Hold { sku, .. } => (None, Some(sku)),
            Self::Claim { .. } => (None, None),
        };
        lines.into_iter().flat_map(BTreeMap::keys).chain(sku)
    }

    /// The most lines that its record can have.
    pub fn lines(&self) -> usize {
        match self {
            Self::Order { lines, holds, .. } => lines.len() + holds.len(),
            Self::Hold { .. } | Self::Claim { .. } => 1,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Order { .. } => Kind::Order,
            Self::Hold { .. } => Kind::Hold,
            Self::Claim { .. } => Kind::Claim,
        }
    }
}

/// What one customer asks for under one idempotency key.
pub struct Request {
    pub customer: CustomerId,
    pub key: RequestKey,
    pub fingerprint: Fingerprint,
    pub ask: Ask,
}

impl Request {
    pub fn new(customer: CustomerId, idempotency_key: &str, ask: Ask) -> Self {
        Self { key: RequestKey::new(&customer, idempotency_key), fingerprint: Fingerprint::of(&ask), customer, ask }
    }
}
