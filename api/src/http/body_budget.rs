//! Reads bodies, within bounds of size, time and memory.

use std::time::Duration;

use axum::{body::HttpBody, extract::Request};
use firstcome_core::domain::ErrorCode;
use firstcome_shared::ops;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};

use super::problem::{Problem, Result};

const MAX_BYTES: usize = 1 << 20;
const READ_TIMEOUT: Duration = Duration::from_secs(10);
/// Bodies up to this size cost no more than their connection does, so the budget leaves them out.
const SMALL_BYTES: usize = 8 * 1024;

/// Bounds the memory of all large bodies that are being read at once.
pub struct BodyBudget(Semaphore);

impl Default for BodyBudget {
    fn default() -> Self {
        Self(Semaphore::new(32 * MAX_BYTES))
    }
}

impl BodyBudget {
    pub async fn read(&self, request: Request) -> Result<Vec<u8>> {
        let too_large = || Problem::new(ErrorCode::TooLarge, "The body is larger than 1 MiB.");
        if request.body().size_hint().lower() > MAX_BYTES as u64 {
            return Err(too_large());
        }
        let mut body = Limited::new(request.into_body(), MAX_BYTES);
        let reading = async {
            let mut bytes = Vec::new();
            let mut charged: Option<SemaphorePermit> = None;
            while let Some(frame) = body.frame().await {
                let frame = frame.map_err(|error| match error.is::<LengthLimitError>() {
                    true => too_large(),
                    false => Problem::malformed("The body broke off."),
                })?;
                let data = frame.into_data().unwrap_or_default();
                // Charged as it arrives: a length that is only announced takes nothing from other callers.
                if bytes.len() + data.len() > SMALL_BYTES {
                    let permit = self.0.try_acquire_many(data.len() as u32).map_err(|_| ops::Error::Overloaded)?;
                    match &mut charged {
                        Some(charged) => charged.merge(permit),
                        None => charged = Some(permit),
                    }
                }
                bytes.extend_from_slice(&data);
            }
            Ok(bytes)
        };
        let late = |_| Problem::new(ErrorCode::Timeout, "The body did not arrive within 10 seconds.");
        timeout(READ_TIMEOUT, reading).await.map_err(late)?
    }
}
