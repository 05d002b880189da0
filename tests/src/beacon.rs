//! A beacon on loopback, with a key of its own.

use std::sync::Arc;

use axum::{Json, Router, extract::Path, http::StatusCode, routing::get};
use blst::min_sig::SecretKey;
use firstcome_core::domain::BeaconRound;
use parking_lot::Mutex;
use serde_json::json;
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

#[derive(Clone, Copy, PartialEq)]
pub enum Relay {
    Honest,
    /// Does not have the round yet.
    Late,
    Down,
    /// Answers with the valid signature of another round.
    Lying,
}

pub struct Beacon {
    url: String,
    /// How the relay behaves, and how often it has been asked since that was set.
    state: Arc<Mutex<(Relay, usize)>>,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

fn secret_key() -> SecretKey {
    SecretKey::key_gen(&[7; 32], &[]).unwrap()
}

impl Beacon {
    pub async fn start(relay: Relay) -> Self {
        let state = Arc::new(Mutex::new((relay, 0)));
        let shared = state.clone();
        let answer = async move |Path(round): Path<i64>| {
            let mut state = shared.lock();
            state.1 += 1;
            match state.0 {
                Relay::Late => Err(StatusCode::TOO_EARLY),
                Relay::Down => Err(StatusCode::BAD_GATEWAY),
                relay => Ok(Json(
                    json!({ "round": round, "signature": Self::sign(round - i64::from(relay == Relay::Lying)) }),
                )),
            }
        };
        let router = Router::new().route(&format!("/{}/public/{{round}}", BeaconRound::CHAIN_HASH), get(answer));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        Self { url, state, _serving: AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, router).into_future())) }
    }

    pub fn sign(round: i64) -> String {
        hex::encode(secret_key().sign(&Sha256::digest(round.to_be_bytes()), BeaconRound::DOMAIN, &[]).compress())
    }

    pub fn settings(relays: &[&Self]) -> Vec<(&'static str, String)> {
        let urls = Vec::from_iter(relays.iter().map(|relay| relay.url.as_str())).join(",");
        vec![("BEACON_URLS", urls), ("BEACON_PUBLIC_KEY", hex::encode(secret_key().sk_to_pk().compress()))]
    }

    pub fn behave(&self, relay: Relay) {
        *self.state.lock() = (relay, 0);
    }

    pub fn times_asked(&self) -> usize {
        self.state.lock().1
    }
}
