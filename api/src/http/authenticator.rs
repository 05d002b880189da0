//! Authenticates keys and customers' tokens, and enforces the rate limit for each customer.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use axum::http::{HeaderMap, header::AUTHORIZATION};
use firstcome_core::domain::{Actor, ApiKey, CustomerId, ErrorCode, Pass};
use firstcome_shared::{
    ops::{Service, access::keys},
    runtime::{METRICS, clock},
};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use subtle::ConstantTimeEq;

use super::{Problem, Result, tokens::Tokens, verified::Verified};
use crate::settings::Settings;

/// How often the rate limiter evicts customers who have sent no recent requests.
const EVICT_EVERY: Duration = Duration::from_secs(2);

pub struct Authenticator {
    pub tokens: Tokens,
    service: Service,
    admin_key: String,
    rates: Option<Arc<DefaultKeyedRateLimiter<CustomerId>>>,
}

impl Authenticator {
    pub fn start(settings: &Settings, service: &Service) -> anyhow::Result<Self> {
        let rates =
            NonZeroU32::new(settings.customer_rate).map(|rate| Arc::new(RateLimiter::keyed(Quota::per_second(rate))));
        if let Some(rates) = rates.clone() {
            service.supervisor.spawn_endless("rate limit", async move {
                loop {
                    tokio::time::sleep(EVICT_EVERY).await;
                    rates.retain_recent();
                }
            });
        }
        let (tokens, admin_key) = (Tokens::start(settings, &service.supervisor)?, settings.admin_key.expose().into());
        Ok(Self { tokens, service: service.clone(), admin_key, rates })
    }

    pub fn check_rate(&self, customer: &CustomerId) -> Result<()> {
        if self.rates.as_ref().is_some_and(|rates| rates.check_key(customer).is_err()) {
            METRICS.refused.with_label_values(&["rate_limited"]).inc();
            let detail = "This customer has sent too many requests.";
            return Err(Problem::new(ErrorCode::RateLimited, detail));
        }
        Ok(())
    }

    /// Returns the actor that a key belongs to, or `None` if the text does not look like a key.
    pub async fn identify_key(&self, text: &str) -> Result<Option<Actor>> {
        if text.as_bytes().ct_eq(self.admin_key.as_bytes()).into() {
            return Ok(Some(Actor::Admin));
        } else if !text.starts_with(ApiKey::PREFIX) {
            return Ok(None);
        }
        // The future is boxed, because it would otherwise enlarge the future of every request.
        match Box::pin(keys::identify(&self.service, text)).await? {
            Some(key) if key.has_expired(clock::now()) => Err(unauthorized("The key has expired.")),
            Some(key) => Ok(Some(Actor::Key(key))),
            None => Err(unauthorized("The key is unknown, or has been deleted.")),
        }
    }

    /// Returns the caller, and what the token says about them if they are a customer.
    pub async fn identify(&self, headers: &HeaderMap) -> Result<(Actor, Pass)> {
        let header = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let token =
            token.ok_or_else(|| unauthorized("Send `Authorization: Bearer` with a customer's token or a key."))?;
        if let Some(staff) = self.identify_key(token).await? {
            return Ok((staff, Pass::default()));
        }
        let Verified { customer, pass, made_by } = self.tokens.verify(token).await?;
        // The key is checked first, so that tokens from a leaked key cannot use up a real customer's rate limit.
        if let Some(key) = made_by
            && !Box::pin(keys::is_valid(&self.service, key)).await?
        {
            return Err(unauthorized("The key that created this token has expired, or has been deleted."));
        }
        self.check_rate(&customer)?;
        Ok((Actor::Customer(customer), pass))
    }
}

fn unauthorized(detail: &'static str) -> Problem {
    Problem::new(ErrorCode::Unauthorized, detail)
}
