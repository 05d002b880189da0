//! Who is calling. A handler's signature shows who may.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, header::AUTHORIZATION, request::Parts},
};
use firstcome_shared::{
    domain::{CustomerId, Timestamp},
    telemetry::METRICS,
};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use super::{Problem, Result, fields::GivenCustomerId};
use crate::{app::App, settings::Settings};

/// How often the rate limiter forgets customers who have gone quiet.
const FORGET_EVERY: Duration = Duration::from_secs(2);

/// The holder of the admin key.
#[derive(Clone, Copy)]
pub struct Admin;

/// A customer with a valid token, within their rate.
pub struct Buyer(pub CustomerId);

/// Either.
#[derive(Clone)]
pub enum Caller {
    Admin,
    Customer(CustomerId),
}

impl Caller {
    pub fn is_admin(&self) -> bool {
        matches!(self, Self::Admin)
    }

    pub fn may_see(&self, owner: &CustomerId) -> bool {
        match self {
            Self::Admin => true,
            Self::Customer(id) => id == owner,
        }
    }
}

pub struct Guard {
    admin_key: String,
    signing: EncodingKey,
    verifying: DecodingKey,
    validation: Validation,
    rates: Option<Arc<DefaultKeyedRateLimiter<CustomerId>>>,
}

#[derive(Deserialize)]
struct Claims {
    sub: GivenCustomerId,
}

impl Guard {
    pub fn start(settings: &Settings) -> anyhow::Result<Self> {
        let mut validation = Validation::new(Algorithm::HS256);
        // The default allows a minute past `exp`.
        validation.leeway = 0;
        validation.validate_nbf = true;
        validation.validate_aud = false;

        let rates =
            NonZeroU32::new(settings.customer_rate).map(|rate| Arc::new(RateLimiter::keyed(Quota::per_second(rate))));
        if let Some(rates) = rates.clone() {
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(FORGET_EVERY).await;
                    rates.retain_recent();
                }
            });
        }
        let secret = settings.token_secret.expose().as_bytes();
        Ok(Self {
            admin_key: settings.admin_key.expose().to_owned(),
            signing: EncodingKey::from_secret(secret)?,
            verifying: DecodingKey::from_secret(secret)?,
            validation,
            rates,
        })
    }

    pub fn is_admin_key(&self, key: &str) -> bool {
        key.as_bytes().ct_eq(self.admin_key.as_bytes()).into()
    }

    pub fn token_for(&self, customer: &CustomerId, expires_at: Timestamp) -> String {
        let claims = serde_json::json!({ "sub": customer, "exp": expires_at.seconds() });
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.signing).expect("the key suits HS256")
    }

    pub fn check_rate(&self, customer: &CustomerId) -> Result<()> {
        if self.rates.as_ref().is_some_and(|rates| rates.check_key(customer).is_err()) {
            METRICS.refused.with_label_values(&["rate_limited"]).inc();
            let detail = "This customer has sent too many requests.";
            return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail));
        }
        Ok(())
    }

    fn identify(&self, parts: &Parts) -> Result<Caller> {
        let unauthorized = |detail| Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail);
        let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let token = token
            .ok_or_else(|| unauthorized("Send `Authorization: Bearer` with a customer's token or the admin key."))?;
        if self.is_admin_key(token) {
            return Ok(Caller::Admin);
        }
        let token = jsonwebtoken::decode::<Claims>(token, &self.verifying, &self.validation).map_err(|error| {
            unauthorized(match error.kind() {
                ErrorKind::ExpiredSignature => "The token has expired.",
                ErrorKind::ImmatureSignature => "The token is not valid yet.",
                ErrorKind::InvalidSignature => "The token is not signed with the token secret.",
                _ => "That is neither the admin key nor an HS256 token with `exp` and a `sub` of 1 to 128 bytes.",
            })
        })?;
        let customer = token.claims.sub.0;
        self.check_rate(&customer)?;
        Ok(Caller::Customer(customer))
    }
}

fn forbidden(detail: &'static str) -> Problem {
    Problem::new(StatusCode::FORBIDDEN, "forbidden", detail)
}

impl FromRequestParts<App> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        app.guard.identify(parts)
    }
}

impl FromRequestParts<App> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        app.guard.identify(parts)?.is_admin().then_some(Self).ok_or_else(|| forbidden("This needs the admin key."))
    }
}

impl FromRequestParts<App> for Buyer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        match app.guard.identify(parts)? {
            Caller::Customer(id) => Ok(Self(id)),
            Caller::Admin => Err(forbidden("This needs a customer's token; POST /v1/customers/{id}/tokens makes one.")),
        }
    }
}
