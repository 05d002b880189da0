use firstcome_core::domain::RecordId;
use serde::{Deserialize, Serialize};

/// The most requests in one message.
pub const MAX_IDS: usize = 256;
const VERSION: u32 = 1;
/// Several times the size of a full message.
const MAX_BYTES: usize = 64 * 1024;

/// The one kind of message: `{"version": 1, "ids": […]}`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Batch {
    version: u32,
    pub ids: Vec<RecordId>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it has over {MAX_IDS} ids or {MAX_BYTES} bytes")]
    TooLarge,
    #[error("it is not a JSON batch of ids")]
    Malformed,
    #[error("it has version {0}, and this worker reads version {VERSION}")]
    Version(u32),
}

impl Batch {
    pub(super) const TYPE: &str = "firstcome.requests";

    pub(super) fn encode(ids: Vec<RecordId>) -> Vec<u8> {
        serde_json::to_vec(&Self { version: VERSION, ids }).expect("ids are strings")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        if bytes.len() > MAX_BYTES {
            return Err(Unreadable::TooLarge);
        }
        match serde_json::from_slice::<Self>(bytes).map_err(|_| Unreadable::Malformed)? {
            batch if batch.version != VERSION => Err(Unreadable::Version(batch.version)),
            batch if batch.ids.len() > MAX_IDS => Err(Unreadable::TooLarge),
            batch => Ok(batch),
        }
    }
}
