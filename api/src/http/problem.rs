//! Error responses, which are RFC 9457 problem documents with a stable `code`.

use std::borrow::Cow;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firstcome_core::{
    domain::{CouponFault, DropId, ErrorCode, RecordId, Sku, Status},
    input::{FieldError, FieldErrors},
    rules::{Conflict, Declined, LatePaymentFault},
};
use firstcome_shared::ops::{Error, Explanation, StoreError};
use serde::Serialize;
use utoipa::ToSchema;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Problem(pub Box<Document>);

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct Document {
    r#type: &'static str,
    pub title: &'static str,
    status: u16,
    pub code: ErrorCode,
    #[schema(value_type = String)]
    pub detail: Cow<'static, str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    pub errors: Vec<FieldError>,
    /// The record's current status. Sent with `invalid_state`.
    #[serde(skip_serializing_if = "Option::is_none")]
    current: Option<Status>,
    /// The reason why the order stays expired. Sent with `invalid_state` for a payment with `reinstate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reinstate_reason: Option<LatePaymentFault>,
    /// The customer's successful claim, if it is known. Sent with `already_claimed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    claim_id: Option<RecordId>,
    /// The customer's entry that is waiting or has an offer, if it is known. Sent with `already_entered`.
    #[serde(skip_serializing_if = "Option::is_none")]
    entry_id: Option<RecordId>,
    /// The product that has too few units left. Sent with `sold_out`.
    #[serde(skip_serializing_if = "Option::is_none")]
    sku: Option<Sku>,
    /// With `sold_out`, the drop whose line the customer could join. With `access_code_invalid`, the drop that has another
    /// code. With `invalid`, the other drop whose selling period would overlap.
    #[serde(skip_serializing_if = "Option::is_none")]
    drop_id: Option<DropId>,
    /// The reason why the coupon cannot be used: `redeemed`, `revoked`, `expired`, `below_minimum` or `not_applicable`.
    /// Sent with `coupon_invalid`, and only to the coupon's owner.
    #[serde(skip_serializing_if = "Option::is_none")]
    coupon_reason: Option<&'static str>,
    /// The coupon's minimum spend, in minor units. Sent if `coupon_reason` is `below_minimum`.
    #[serde(skip_serializing_if = "Option::is_none")]
    min_subtotal: Option<i64>,
    /// The cause is logged, and never sent to the caller.
    #[serde(skip)]
    cause: Option<StoreError>,
    #[serde(skip)]
    retry_after_seconds: u64,
}

fn status_of(code: ErrorCode) -> StatusCode {
    use ErrorCode::*;
    match code {
        Malformed | IdempotencyKeyMissing => StatusCode::BAD_REQUEST,
        Unauthorized => StatusCode::UNAUTHORIZED,
        Forbidden | CustomerBlocked => StatusCode::FORBIDDEN,
        NotFound => StatusCode::NOT_FOUND,
        MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Timeout => StatusCode::REQUEST_TIMEOUT,
        SoldOut | LimitReached | NotStarted | Ended | CalledOff | Disqualified | TooManyStrikes | Inactive
        | AlreadyClaimed | AlreadyEntered | InvitationInvalid | CouponInvalid | HoldInvalid | AccessCodeInvalid
        | ThrowawayMailbox | InvalidState | AlreadyPaid | AlreadyRefunded | AlreadyExists | InsufficientStock
        | VersionConflict => StatusCode::CONFLICT,
        CursorExpired => StatusCode::GONE,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Invalid | UnknownSku | IdempotencyKeyReused => StatusCode::UNPROCESSABLE_ENTITY,
        RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Unavailable => StatusCode::SERVICE_UNAVAILABLE,
    }
}

impl Problem {
    pub fn new(code: ErrorCode, detail: impl Into<Cow<'static, str>>) -> Self {
        let status = status_of(code);
        Self(Box::new(Document {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.into(),
            errors: Vec::new(),
            current: None,
            reinstate_reason: None,
            claim_id: None,
            entry_id: None,
            sku: None,
            drop_id: None,
            coupon_reason: None,
            min_subtotal: None,
            cause: None,
            retry_after_seconds: 1,
        }))
    }

    pub fn malformed(detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(ErrorCode::Malformed, detail)
    }

    pub fn status(&self) -> StatusCode {
        status_of(self.0.code)
    }

    /// Logs the cause, which the caller does not get. All code that shows a problem must call this.
    pub fn logged(mut self) -> Self {
        if let Some(cause) = self.0.cause.take() {
            firstcome_shared::work::log_failure("answering 503", &cause);
        }
        self
    }
}

impl From<FieldErrors> for Problem {
    fn from(field_errors: FieldErrors) -> Self {
        Error::from(field_errors).into()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let Explanation { code, detail, errors } = error.explain();
        let Self(mut document) = Self::new(code, detail);
        document.errors = errors;
        match error {
            Error::Conflict(Conflict::InvalidState { current }) | Error::InProgress(.., current) => {
                document.current = Some(current)
            }
            Error::Conflict(Conflict::LatePayment(reason)) => {
                (document.current, document.reinstate_reason) = (Some(Status::Expired), Some(reason))
            }
            Error::Conflict(Conflict::CouponRedeemed) => document.current = Some(Status::Issued),
            Error::Declined(Declined::AlreadyClaimed { winner }) => document.claim_id = Some(winner),
            Error::Declined(Declined::AlreadyEntered { entry }) => document.entry_id = Some(entry),
            Error::Declined(Declined::SoldOut { sku, drop }) => (document.sku, document.drop_id) = (Some(sku), drop),
            Error::Declined(Declined::Coupon(reason)) => {
                document.coupon_reason = Some(reason.into());
                if let CouponFault::BelowMinimum { min_subtotal } = reason {
                    document.min_subtotal = Some(min_subtotal);
                }
            }
            Error::Declined(Declined::WrongAccessCode { drop }) | Error::Overlap(_, drop) => {
                document.drop_id = Some(drop)
            }
            Error::TooManyGuesses(wait) | Error::TooManySignIns(wait) => {
                document.retry_after_seconds = wait.as_secs() + 1
            }
            Error::Unavailable(cause) => document.cause = cause,
            _ => {}
        }
        Self(document)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let (status, Self(document)) = (self.status(), self.logged());
        let mut response = (status, serde_json::to_vec(&document).unwrap_or_default()).into_response();
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        match status {
            StatusCode::UNAUTHORIZED => headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                headers.insert(header::RETRY_AFTER, document.retry_after_seconds.into())
            }
            _ => None,
        };
        response
    }
}
