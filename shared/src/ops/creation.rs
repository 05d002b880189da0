//! Idempotency for the requests that create something, so that they are safe to retry.

use firstcome_core::domain::Creation;
use serde::{Serialize, de::DeserializeOwned};

use super::{Error, Result};
use crate::store::{Tx, creations};

pub struct Created<T> {
    /// The created object in its current state.
    pub thing: T,
    /// Whether an earlier request with this key created it.
    pub replayed: bool,
}

impl<T> Created<T> {
    pub(in crate::ops) fn now(thing: T) -> Self {
        Self { thing, replayed: false }
    }

    pub(in crate::ops) fn earlier(thing: T) -> Self {
        Self { thing, replayed: true }
    }

    pub fn map<U>(self, view: impl FnOnce(T) -> U) -> Created<U> {
        Created { thing: view(self.thing), replayed: self.replayed }
    }
}

/// Returns the id of the object that an earlier request with this idempotency key created. If there is none, the key is
/// bound to `id` when the transaction commits, so a refused request does not use up its key.
pub(super) async fn earlier<Id: Serialize + DeserializeOwned>(
    tx: &mut Tx,
    creation: Option<Creation>,
    id: &Id,
) -> Result<Option<Id>> {
    let Some(creation) = creation else { return Ok(None) };
    match creations::take_key(tx, creation, id).await? {
        Some((fingerprint, _)) if fingerprint != creation.fingerprint => Err(Error::KeyReused),
        taken => Ok(taken.map(|(_, id)| id)),
    }
}
