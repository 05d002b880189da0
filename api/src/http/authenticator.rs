//! Tells the admin key and customers' tokens from anything else, and keeps customers to their rate.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use axum::http::{HeaderMap, header::AUTHORIZATION};
use firstcome_core::{
    domain::{Actor, CustomerId, ErrorCode, Timestamp},
    input::fields::{GivenCustomerId, Name},
};
use firstcome_shared::runtime::{METRICS, Supervisor, clock};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use serde::Deserialize;
use serde_json::Value;
use subtle::ConstantTimeEq;

use super::problem::{Problem, Result};
use crate::settings::Settings;

/// Libraries write the present moment into `nbf`, and the shop's clock may be ahead of this one.
const NOT_BEFORE_LEEWAY_SECONDS: i64 = 60;
/// How often the rate limiter forgets customers who have gone quiet.
const FORGET_EVERY: Duration = Duration::from_secs(2);

pub struct Authenticator {
    admin_key: String,
    signing: EncodingKey,
    verifying: DecodingKey,
    validation: Validation,
    rates: Option<Arc<DefaultKeyedRateLimiter<CustomerId>>>,
}

#[derive(Deserialize)]
struct Claims {
    sub: GivenCustomerId,
    nbf: Option<f64>,
    /// A list of names, or one. A shop may use this claim for something else, so no other shape is an error.
    #[serde(default)]
    groups: Value,
}

impl Authenticator {
    pub fn start(settings: &Settings, supervisor: &Supervisor) -> anyhow::Result<Self> {
        let mut validation = Validation::new(Algorithm::HS256);
        // The default allows a minute past `exp`.
        validation.leeway = 0;
        validation.validate_aud = false;

        let rates =
            NonZeroU32::new(settings.customer_rate).map(|rate| Arc::new(RateLimiter::keyed(Quota::per_second(rate))));
        if let Some(rates) = rates.clone() {
            supervisor.spawn_endless("rate limit", async move {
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

    pub fn token_for(&self, customer: &CustomerId, groups: &[Name], expires_at: Timestamp) -> String {
        let mut claims = serde_json::json!({ "sub": customer, "exp": expires_at.seconds() });
        if !groups.is_empty() {
            claims["groups"] = groups.iter().map(|group| group.0.as_str()).collect();
        }
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.signing).expect("the key suits HS256")
    }

    pub fn check_rate(&self, customer: &CustomerId) -> Result<()> {
        if self.rates.as_ref().is_some_and(|rates| rates.check_key(customer).is_err()) {
            METRICS.refused.with_label_values(&["rate_limited"]).inc();
            let detail = "This customer has sent too many requests.";
            return Err(Problem::new(ErrorCode::RateLimited, detail));
        }
        Ok(())
    }

    /// With the groups that a customer's token names.
    pub fn identify(&self, headers: &HeaderMap) -> Result<(Actor, Vec<String>)> {
        let unauthorized = |detail| Problem::new(ErrorCode::Unauthorized, detail);
        let header = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let token = token
            .ok_or_else(|| unauthorized("Send `Authorization: Bearer` with a customer's token or the admin key."))?;
        if self.is_admin_key(token) {
            return Ok((Actor::Admin, Vec::new()));
        }
        let token = jsonwebtoken::decode::<Claims>(token, &self.verifying, &self.validation).map_err(|error| {
            unauthorized(match error.kind() {
                ErrorKind::ExpiredSignature => "The token has expired.",
                ErrorKind::InvalidSignature => "The token is not signed with the token secret.",
                _ => "That is neither the admin key nor an HS256 token with `exp` and a `sub` of 1 to 128 bytes.",
            })
        })?;
        if token.claims.nbf.is_some_and(|start| start > (clock::now().seconds() + NOT_BEFORE_LEEWAY_SECONDS) as f64) {
            return Err(unauthorized("The token is not valid yet."));
        }
        let customer = token.claims.sub.0;
        self.check_rate(&customer)?;
        let groups = token.claims.groups.as_array().map_or(std::slice::from_ref(&token.claims.groups), Vec::as_slice);
        Ok((Actor::Customer(customer), groups.iter().filter_map(Value::as_str).map(str::to_owned).collect()))
    }
}
