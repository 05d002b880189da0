//! Many customers who all want the same thing at once.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use chrono::TimeDelta;
use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::{Method, StatusCode};
use serde_json::Value;

use super::{offer::Offer, shop::Shop};

/// Within the 256 open files that some systems allow a process by default.
const CONNECTIONS: usize = 200;
const ATTEMPTS: u32 = 5;
const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// What the customers were told.
#[derive(Default)]
pub struct Tally {
    pub won: u64,
    /// Accepted, and then turned down by a worker.
    pub rejected: u64,
    /// Refused, and not stored.
    pub sold_out: u64,
    pub took: Duration,
}

enum Answer {
    Won,
    Rejected,
    SoldOut,
}

/// Each of `size` customers asks for one unit, and waits for the final answer.
pub async fn rush(shop: &Shop, offer: &Offer, size: u64) -> Result<Tally> {
    let style = ProgressStyle::with_template("  {bar:40.green/dim} {human_pos}/{human_len} answered, {msg}")?;
    let progress = ProgressBar::new(size).with_style(style).with_finish(ProgressFinish::AndClear);
    let start = Instant::now();
    let mut tally = Tally::default();
    let mut answers = stream::iter(1..=size).map(|number| ask(shop, offer, number)).buffer_unordered(CONNECTIONS);
    while let Some(answer) = answers.next().await {
        match answer? {
            Answer::Won => {
                tally.won += 1;
                progress.set_message(format!("{} {}", tally.won, offer.winning_status()));
            }
            Answer::Rejected => tally.rejected += 1,
            Answer::SoldOut => tally.sold_out += 1,
        }
        progress.inc(1);
    }
    Ok(Tally { took: start.elapsed(), ..tally })
}

/// Sends the same request under the same key until the answer is final, as every client should.
async fn ask(shop: &Shop, offer: &Offer, number: u64) -> Result<Answer> {
    let customer = format!("buyer-{number}");
    let token = shop.token(&customer, TimeDelta::hours(1))?;
    let mut obstacle = String::new();
    for _ in 0..ATTEMPTS {
        let request = shop.request(Method::POST, &offer.path).query(&[("wait", 30)]).bearer_auth(&token);
        obstacle = match request.header("Idempotency-Key", offer.key()).json(&offer.body).send().await {
            Ok(response) if is_final(response.status()) => {
                let status = response.status();
                let answer = read(offer, status, &response.json().await?);
                return answer.with_context(|| format!("{customer} got an unexpected answer"));
            }
            Ok(response) => response.status().to_string(),
            Err(error) => format!("{:#}", anyhow::Error::from(error)),
        };
        tokio::time::sleep(RETRY_PAUSE).await;
    }
    bail!("{customer} had no final answer after {ATTEMPTS} attempts; the last gave: {obstacle}")
}

fn is_final(status: StatusCode) -> bool {
    !matches!(status, StatusCode::ACCEPTED | StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE)
}

fn read(offer: &Offer, status: StatusCode, body: &Value) -> Result<Answer> {
    match status {
        StatusCode::OK if body["status"] == offer.winning_status() => Ok(Answer::Won),
        StatusCode::OK if body["reason"] == "sold_out" => Ok(Answer::Rejected),
        StatusCode::CONFLICT if body["code"] == "sold_out" => Ok(Answer::SoldOut),
        _ => bail!("{status}: {body}"),
    }
}
