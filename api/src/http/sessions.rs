//! The console's sessions. They are signed cookies, so they work on every replica, even while MySQL is unavailable.

use axum::http::{HeaderMap, header};
use cookie::{Cookie, CookieBuilder, SameSite, time::Duration};
use firstcome_core::domain::{Creation, Hash, KeyId, SessionId};
use firstcome_shared::{
    ops::access::keys::SESSION_LASTS,
    runtime::{clock, ids},
};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Network;
use crate::settings::Settings;

const ATTEMPTS: Quota = Quota::per_minute(std::num::NonZeroU32::new(10).unwrap());

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Session,
    /// Marks a browser that has logged in before. The cookie only gives that browser its own rate limit for logins.
    Browser,
}

impl Purpose {
    fn cookie_name(self) -> &'static str {
        match self {
            Self::Session => "firstcome_session",
            Self::Browser => "firstcome_browser",
        }
    }

    fn lasts_seconds(self) -> i64 {
        match self {
            Self::Session => SESSION_LASTS.as_secs() as i64,
            Self::Browser => 365 * 24 * 60 * 60,
        }
    }

    /// Returns a `Set-Cookie` value that removes the cookie.
    pub fn removal(self) -> String {
        self.cookie(String::new(), 0).to_string()
    }

    fn cookie(self, value: String, seconds: i64) -> CookieBuilder<'static> {
        let cookie = Cookie::build((self.cookie_name(), value)).max_age(Duration::seconds(seconds));
        cookie.path("/admin").http_only(true).same_site(SameSite::Strict)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SignedCookie {
    purpose: Purpose,
    exp: i64,
    /// A random id, which is also the CSRF token: the session's forms contain it, and another site cannot know it.
    pub id: SessionId,
    /// The key that logged in, or `None` for the admin key.
    pub key: Option<KeyId>,
}

/// A source of login attempts, which has its own rate limit.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    KnownBrowser(SessionId),
    Network(Network),
}

pub struct Sessions {
    secret: Hash,
    signing: EncodingKey,
    verifying: DecodingKey,
    attempts: DefaultKeyedRateLimiter<Source>,
}

impl Sessions {
    pub fn new(settings: &Settings) -> anyhow::Result<Self> {
        // With both secrets in the key, changing either ends every session, and neither alone can sign a cookie.
        let key = Sha256::digest(format!("console {} {}", settings.admin_key.expose(), settings.token_secret.expose()));
        let (signing, verifying) = (EncodingKey::from_secret(&key)?, DecodingKey::from_secret(&key)?);
        Ok(Self { secret: key.into(), signing, verifying, attempts: RateLimiter::keyed(ATTEMPTS) })
    }

    /// Returns a `Set-Cookie` value and the cookie's id.
    pub fn issue(&self, purpose: Purpose, key: Option<KeyId>, over_tls: bool) -> (String, SessionId) {
        let exp = clock::now().seconds() + purpose.lasts_seconds();
        let claims = SignedCookie { purpose, exp, id: ids::generate(clock::now()), key };
        let value = jsonwebtoken::encode(&Header::default(), &claims, &self.signing).expect("the key suits HS256");
        (purpose.cookie(value, purpose.lasts_seconds()).secure(over_tls).to_string(), claims.id)
    }

    /// Returns a secret for a new API key. Every retry of an idempotent request gets the same secret, and the secret
    /// cannot be derived from the database.
    pub fn secret_for(&self, once: Option<Creation>) -> Hash {
        once.map_or_else(rand::random, |once| Sha256::digest([&self.secret[..], &once.key.0].concat()).into())
    }

    pub fn find(&self, purpose: Purpose, headers: &HeaderMap) -> Option<SignedCookie> {
        cookies_named(purpose.cookie_name(), headers)
            .filter_map(|it| jsonwebtoken::decode(it.value(), &self.verifying, &Validation::new(Algorithm::HS256)).ok())
            .map(|token| token.claims)
            .find(|cookie: &SignedCookie| cookie.purpose == purpose)
    }

    /// Counts a login attempt, and returns whether it is within the rate limit. An attacker cannot use up the attempts
    /// of a browser that has logged in before, even from behind the same proxy.
    pub fn allow_attempt(&self, network: Network, headers: &HeaderMap) -> bool {
        // Old sources are evicted only occasionally, because eviction is slowest exactly when there are many sources.
        if rand::random_ratio(1, 100) {
            self.attempts.retain_recent();
        }
        let source =
            self.find(Purpose::Browser, headers).map_or(Source::Network(network), |it| Source::KnownBrowser(it.id));
        self.attempts.check_key(&source).is_ok()
    }
}

pub fn cookies_named<'a>(name: &'a str, headers: &'a HeaderMap) -> impl Iterator<Item = Cookie<'a>> {
    // Other programs on this host may have set cookies that are not ASCII.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines.flat_map(Cookie::split_parse).flatten().filter(move |cookie| cookie.name() == name)
}
