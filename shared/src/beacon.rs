//! Fetches rounds of the beacon from its relays. No relay is trusted: a round counts only if its signature is valid.

use std::time::Duration;

use anyhow::{Context, ensure};
use firstcome_core::domain::{BeaconKey, BeaconRound};
use futures_util::{FutureExt, future::select_ok};
use serde::Deserialize;
use url::Url;

use crate::runtime::settings::{ServiceSettings, USER_AGENT};

const TIMEOUT: Duration = Duration::from_secs(3);
/// A round's JSON has about 200 bytes.
const MAX_BYTES: usize = 4_096;

pub struct Beacon {
    relays: Vec<Url>,
    key: BeaconKey,
}

#[derive(Deserialize)]
struct Published {
    signature: String,
}

impl Beacon {
    pub fn new(settings: &ServiceSettings) -> Self {
        Self { relays: settings.beacon_urls.0.clone(), key: settings.beacon_public_key }
    }

    /// Returns `None` if the installation uses no beacon.
    pub fn key(&self) -> Option<BeaconKey> {
        Some(self.key).filter(|_| !self.relays.is_empty())
    }

    /// Asks all relays at once, and returns the first valid signature.
    pub async fn fetch(&self, round: BeaconRound) -> anyhow::Result<String> {
        ensure!(!self.relays.is_empty(), "FIRSTCOME_BEACON_URLS is `none`");
        let client = reqwest::Client::builder().user_agent(USER_AGENT).timeout(TIMEOUT);
        let client = &client.redirect(reqwest::redirect::Policy::none()).build()?;
        let ask = async |relay: &Url| {
            let url =
                format!("{}/{}/public/{}", relay.as_str().trim_end_matches('/'), BeaconRound::CHAIN_HASH, round.round);
            let (mut response, mut body) = (client.get(url).send().await?.error_for_status()?, Vec::new());
            while let Some(chunk) = response.chunk().await? {
                body.extend(chunk);
                ensure!(body.len() <= MAX_BYTES, "a relay's answer is too long");
            }
            let Published { signature } = serde_json::from_slice(&body).context("a relay's answer is not a round")?;
            ensure!(round.is_signed_by(&signature), "a relay has sent a wrong signature");
            Ok(signature)
        };
        Ok(select_ok(Vec::from_iter(self.relays.iter().map(|relay| ask(relay).boxed()))).await?.0)
    }
}
