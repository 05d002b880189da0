//! JSON bodies: bounded in size and time, and refused with every fault on its own field.

use std::time::Duration;

use axum::{
    body::HttpBody,
    extract::{FromRequest, Request},
    http::StatusCode,
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};
use utoipa::{
    PartialSchema,
    openapi::{RefOr, Schema},
};

use super::{FieldError, Problem, Result};
use crate::app::App;

const MAX_BYTES: usize = 1 << 20;
const READ_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_FAULTS: usize = 20;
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
        let too_large = || Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", "The body is larger than 1 MiB.");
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
                    let permit = self.0.try_acquire_many(data.len() as u32).map_err(|_| Problem::overloaded())?;
                    match &mut charged {
                        Some(charged) => charged.merge(permit),
                        None => charged = Some(permit),
                    }
                }
                bytes.extend_from_slice(&data);
            }
            Ok(bytes)
        };
        let late =
            |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "timeout", "The body did not arrive within 10 seconds.");
        timeout(READ_TIMEOUT, reading).await.map_err(late)?
    }
}

/// The body of a request. Its fields' types do most of the checking.
pub trait Input: DeserializeOwned + PartialSchema {
    /// Faults between fields that can be seen even while other fields are invalid.
    fn further_faults(_fields: &Map<String, Value>) -> Option<FieldError> {
        None
    }
}

pub struct Body<T>(pub T);

impl<T: Input> FromRequest<App> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let bytes = app.bodies.read(request).await?;
        // A file saved on Windows may start with a byte order mark. No body at all is an object without fields.
        let json = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii() {
            [] => b"{}",
            json => json,
        };
        let quick_error = match serde_json::from_slice(json) {
            Ok(input) if json.starts_with(b"{") => return Ok(Self(input)),
            parsed => parsed.err(),
        };
        match serde_json::from_slice(json) {
            Ok(Value::Object(fields)) => {
                Self::from_fields(fields)?;
                // Only a repeated field fails as text and passes as a map.
                Err(Problem::malformed(quick_error.map(|error| format!("The body has a {error}.")).unwrap_or_default()))
            }
            Ok(_) => Err(Problem::malformed("The body must be a JSON object.")),
            Err(error) => Err(Problem::malformed(format!("The body is not valid JSON: {error}."))),
        }
    }
}

impl<T: Input> Body<T> {
    pub fn from_fields(fields: Map<String, Value>) -> Result<Self> {
        let first_fault = match serde_path_to_error::deserialize(&fields) {
            Ok(input) => return Ok(Self(input)),
            Err(error) => fault(&error),
        };
        let missing = required::<T>().into_iter().filter(|name| !fields.contains_key(name));
        let mut faults: Vec<_> = missing.map(|name| FieldError::new(name, REQUIRED)).collect();
        let further = T::further_faults(&fields);
        // serde stops at the first fault, so each field is tried on its own.
        let alone = fields.into_iter().filter_map(|(name, value)| {
            let error = serde_path_to_error::deserialize::<_, T>(&Map::from_iter([(name, value)])).err()?;
            error.path().iter().next().map(|_| fault(&error))
        });
        faults.extend(alone.take(MAX_FAULTS).chain(further));
        Err(Problem::invalid(if faults.is_empty() { vec![first_fault] } else { faults }))
    }
}

const REQUIRED: &str = "is required";

fn required<T: PartialSchema>() -> Vec<String> {
    match T::schema() {
        RefOr::T(Schema::Object(object)) => object.required,
        _ => Vec::new(),
    }
}

/// Rewords serde's message to follow the field's name.
pub fn fault<E: std::fmt::Display>(error: &serde_path_to_error::Error<E>) -> FieldError {
    let (path, message) = (error.path().to_string(), error.inner().to_string());
    if let Some(name) = message.strip_prefix("missing field `") {
        let field = format!("{path}.{}", name.trim_end_matches('`'));
        return FieldError::new(field.trim_start_matches('.'), REQUIRED);
    }
    let field: String = path.chars().take(100).collect();
    // serde's own messages quote the value, which may be a megabyte long.
    match message.rsplit_once(", expected ") {
        _ if message.starts_with("unknown field") => FieldError::new(field, "is not a known field"),
        Some((_, expected)) => FieldError::new(field, format!("must be {expected}")),
        None => FieldError::new(field, message),
    }
}
