//! Errors as RFC 9457 problem documents, each with a stable `code`.

use std::borrow::Cow;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firstcome_shared::{
    domain::{MAX_STOCK, RecordId, Refusal, Status},
    rules::Conflict,
    store,
    telemetry::Server,
};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug)]
pub struct Problem(pub Box<Document>);

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct Document {
    r#type: &'static str,
    title: &'static str,
    pub status: u16,
    /// Stable: what a program goes by.
    pub code: &'static str,
    #[schema(value_type = String)]
    pub detail: Cow<'static, str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    pub errors: Vec<FieldError>,
    /// With `invalid_state`: the record's status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<Status>,
    /// With `already_claimed`: the claim that won, where it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim_id: Option<RecordId>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct FieldError {
    /// Such as `name` or `lines[0].quantity`.
    pub field: String,
    pub message: String,
}

impl FieldError {
    pub fn new(field: impl ToString, message: impl ToString) -> Self {
        Self { field: field.to_string(), message: message.to_string() }
    }
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new(Document {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.into(),
            errors: Vec::new(),
            current: None,
            claim_id: None,
        }))
    }

    pub fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.0.status).expect("it was made from a status code")
    }

    pub fn malformed(detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed", detail)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", format!("There is no such {what}."))
    }

    pub fn method_not_allowed() -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", "This path does not take that method.")
    }

    pub fn conflict(code: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::CONFLICT, code, detail)
    }

    pub fn invalid(errors: Vec<FieldError>) -> Self {
        let faults: Vec<_> = errors.iter().map(|error| format!("`{}` {}", error.field, error.message)).collect();
        let mut problem = Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", faults.join("; ") + ".");
        problem.0.errors = errors;
        problem
    }

    pub fn invalid_field(field: impl ToString, message: impl ToString) -> Self {
        Self::invalid(vec![FieldError::new(field, message)])
    }

    /// `Ok` if there are no errors.
    pub fn check(errors: impl IntoIterator<Item = FieldError>) -> Result<(), Self> {
        let errors: Vec<_> = errors.into_iter().collect();
        if errors.is_empty() { Ok(()) } else { Err(Self::invalid(errors)) }
    }

    pub fn key_reused() -> Self {
        let detail = "This Idempotency-Key belongs to a different request.";
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "idempotency_key_reused", detail)
    }

    pub fn unavailable() -> Self {
        let detail = "The request could not be completed, and may or may not have taken effect. Send it again.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
    }

    pub fn overloaded() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", "Too many requests are waiting. Send it again.")
    }

    /// Names the field at fault in a problem other than `invalid`.
    pub fn on_field(mut self, field: impl ToString, message: impl ToString) -> Self {
        self.0.errors.push(FieldError::new(field, message));
        self
    }

    pub fn saying(mut self, detail: impl Into<Cow<'static, str>>) -> Self {
        self.0.detail = detail.into();
        self
    }

    fn invalid_state(current: Status) -> Self {
        let mut problem =
            Self::conflict("invalid_state", format!("That cannot be done to a record that is {current}."));
        problem.0.current = Some(current);
        problem
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::CustomerBlocked => StatusCode::FORBIDDEN,
            Refusal::UnknownSku => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::CONFLICT,
        };
        Self::new(status, refusal.into(), refusal.explanation())
    }
}

impl From<Conflict> for Problem {
    fn from(conflict: Conflict) -> Self {
        match conflict {
            Conflict::InvalidState { current } => Self::invalid_state(current),
            Conflict::CouponRedeemed => Self::invalid_state(Status::Issued).saying("The coupon has been redeemed."),
            Conflict::AlreadyPaid => Self::conflict("already_paid", "The order was paid under another reference."),
            Conflict::WrongAmount { total } => Self::invalid_field("amount", format!("must be the total, {total}")),
            Conflict::CouponInvalid => Refusal::CouponInvalid.into(),
            Conflict::InsufficientStock => Self::conflict("insufficient_stock", "Fewer units than that are available."),
            Conflict::TooMuchStock => Self::invalid_field("delta", format!("would bring the stock above {MAX_STOCK}")),
        }
    }
}

/// Never `sold_out`, and never a 500: whatever MySQL did, the caller's move is to try again.
impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Self {
        // An outage is logged once, not by every request.
        if Server::Mysql.is_up() {
            tracing::warn!(%error, "answering 503");
        }
        Self::unavailable()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.status(), serde_json::to_vec(&self.0).unwrap_or_default()).into_response();
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        match self.status() {
            StatusCode::UNAUTHORIZED => headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                headers.insert(header::RETRY_AFTER, HeaderValue::from_static("1"))
            }
            _ => None,
        };
        response
    }
}
