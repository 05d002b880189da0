//! This machine's clock, for tokens and links. Windows and deadlines go by the database's.

use firstcome_core::domain::Timestamp;

pub fn now() -> Timestamp {
    Timestamp::from_millis(chrono::Utc::now().timestamp_millis())
}
