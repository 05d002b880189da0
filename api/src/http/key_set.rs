//! An identity provider's public keys. The last set that was read stays, so the provider's outage stops no sale.

use std::{sync::Arc, time::Duration};

use anyhow::ensure;
use jsonwebtoken::{Algorithm, DecodingKey};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::time::{Instant, sleep};
use url::Url;

/// So that a key which the provider has withdrawn stops working.
const REFRESH_EVERY: Duration = Duration::from_secs(300);
/// However many tokens name an unknown key.
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
const FETCH_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_BYTES: usize = 256 * 1024;

pub struct PublicKey {
    id: Option<String>,
    /// It follows from the key, and never from a token.
    pub algorithm: Algorithm,
    pub key: DecodingKey,
}

pub struct KeySet {
    url: Url,
    client: reqwest::Client,
    keys: Mutex<Vec<Arc<PublicKey>>>,
    /// When the last fetch ended, and whether it worked. It is held during one, so that all who wait share it.
    last_fetch: tokio::sync::Mutex<Option<(Instant, bool)>>,
}

/// The provider cannot be asked, so a key that is unknown may yet be good.
pub struct Unreachable;

impl KeySet {
    pub fn new(url: &Url) -> reqwest::Result<Self> {
        let client = reqwest::Client::builder().timeout(FETCH_TIMEOUT).https_only(url.scheme() == "https");
        let client = if url.scheme() == "https" { client } else { client.no_proxy() }.build()?;
        Ok(Self { url: url.clone(), client, keys: Mutex::default(), last_fetch: Default::default() })
    }

    pub async fn keep_current(self: Arc<Self>) {
        loop {
            sleep(if self.refresh().await { REFRESH_EVERY } else { SHORTEST_PAUSE }).await;
        }
    }

    /// The keys with this id, or all for a token that names none.
    pub async fn find(self: &Arc<Self>, id: Option<&str>) -> Result<Vec<Arc<PublicKey>>, Unreachable> {
        let known =
            || Vec::from_iter(self.keys.lock().iter().filter(|key| id.is_none() || key.id.as_deref() == id).cloned());
        if known().is_empty() {
            // In a task of its own, or callers that leave could start one fetch after another.
            let set = self.clone();
            tokio::spawn(async move { set.refresh().await })
                .await
                .ok()
                .filter(|has_worked| *has_worked)
                .ok_or(Unreachable)?;
        }
        Ok(known())
    }

    async fn refresh(&self) -> bool {
        let mut last = self.last_fetch.lock().await;
        if let Some((_, has_worked)) = last.filter(|(at, _)| at.elapsed() < SHORTEST_PAUSE) {
            return has_worked;
        }
        let fetched = self.fetch().await;
        if let (Err(error), None | Some((_, true))) = (&fetched, *last) {
            tracing::warn!("cannot read FIRSTCOME_JWKS_URL, so the keys stay as they are: {error:#}");
        }
        *last = Some((Instant::now(), fetched.is_ok()));
        fetched.is_ok()
    }

    pub async fn fetch(&self) -> anyhow::Result<()> {
        let response = self.client.get(self.url.clone()).send().await.and_then(reqwest::Response::error_for_status);
        let (mut response, mut body) = (response.map_err(reqwest::Error::without_url)?, Vec::new());
        while let Some(chunk) = response.chunk().await? {
            body.extend(chunk);
            ensure!(body.len() <= MAX_BYTES, "it is larger than {MAX_BYTES} bytes");
        }
        let Document { keys } = serde_json::from_slice(&body)?;
        let keys = Vec::from_iter(keys.into_iter().filter_map(Described::into_key).map(Arc::new));
        ensure!(!keys.is_empty(), "it has no RS256 or ES256 key");
        *self.keys.lock() = keys;
        Ok(())
    }
}

#[derive(Deserialize)]
struct Document {
    keys: Vec<Described>,
}

/// Every field is optional, since a set may also have keys of other kinds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Described {
    kid: Option<String>,
    kty: String,
    alg: Option<String>,
    r#use: Option<String>,
    crv: String,
    n: String,
    e: String,
    x: String,
    y: String,
}

impl Described {
    fn into_key(self) -> Option<PublicKey> {
        let (algorithm, key) = match (self.kty.as_str(), self.crv.as_str(), self.alg.as_deref()) {
            _ if self.r#use.is_some_and(|purpose| purpose != "sig") => return None,
            ("RSA", _, None | Some("RS256")) => (Algorithm::RS256, DecodingKey::from_rsa_components(&self.n, &self.e)),
            ("EC", "P-256", None | Some("ES256")) => {
                (Algorithm::ES256, DecodingKey::from_ec_components(&self.x, &self.y))
            }
            _ => return None,
        };
        Some(PublicKey { id: self.kid, algorithm, key: key.ok()? })
    }
}
