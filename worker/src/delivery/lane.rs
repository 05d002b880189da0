//! Keeps one receiver busy with what is due, and records each attempt.

use std::{collections::HashSet, sync::Arc, time::Duration};

use firstcome_shared::{
    domain::{Attempt, ChannelId, Delivery, DeliveryId, DeliveryStatus, Timestamp},
    retry::Pauses,
    runtime::Service,
    store::{self, outbox},
    telemetry::METRICS,
};
use tokio::{
    sync::Semaphore,
    task::JoinSet,
    time::{Instant, sleep_until},
};
use tokio_util::sync::CancellationToken;

/// How soon a new message is noticed, and how long a result waits to be saved with others.
const TICK: Duration = Duration::from_millis(100);
const ATTEMPTS_KEPT: usize = 20;
/// For one attempt, from connecting to the answer.
pub const SEND_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Lane {
    /// The metric's label.
    pub medium: &'static str,
    /// In order of priority.
    pub channels: Vec<ChannelId>,
    /// Messages on their way at once.
    pub concurrency: usize,
    /// Messages in memory at once.
    pub window: usize,
}

/// How an attempt went, with its result in words.
pub enum Sent {
    Delivered(String),
    TryAgain(String),
    GiveUp(String),
}

impl Lane {
    /// After `stop`, it finishes the attempts that have begun and starts no more.
    pub async fn run<F>(&self, service: &Service, stop: &CancellationToken, send: impl Fn(Delivery) -> F)
    where
        F: Future<Output = Sent> + Send + 'static,
    {
        let slots = Arc::new(Semaphore::new(self.concurrency));
        let mut sending = JoinSet::new();
        let mut in_hand = HashSet::new();
        let mut finished = Vec::new();
        while !(stop.is_cancelled() && sending.is_empty()) {
            let due =
                if stop.is_cancelled() { Vec::new() } else { self.due(service, &in_hand).await.unwrap_or_default() };
            for delivery in due {
                in_hand.insert(delivery.id);
                let (slots, stop, attempt) = (slots.clone(), stop.clone(), send(delivery.clone()));
                sending.spawn(async move {
                    let _slot = stop.run_until_cancelled(slots.acquire()).await?;
                    Some((delivery, attempt.await))
                });
            }

            // With a full window there is more to fetch as soon as half of it is done.
            let enough = if in_hand.len() >= self.window { self.window.div_ceil(2) } else { usize::MAX };
            let (tick, mut done) = (Instant::now() + TICK, 0);
            while done < enough {
                tokio::select! {
                    Some(attempt) = sending.join_next() => finished.extend(attempt.ok().flatten()),
                    () = sleep_until(tick) => break,
                }
                done += 1;
            }
            // If this fails they stay in hand, so that an outage of MySQL does not send them again.
            if !finished.is_empty() && self.save(service, &finished).await.is_ok() {
                for (delivery, _) in finished.drain(..) {
                    in_hand.remove(&delivery.id);
                }
            }
        }
    }

    async fn due(&self, service: &Service, in_hand: &HashSet<DeliveryId>) -> store::Result<Vec<Delivery>> {
        let except: Vec<_> = in_hand.iter().copied().collect();
        let mut due = Vec::new();
        for &channel in &self.channels {
            if let room @ 1.. = self.window - except.len() - due.len() {
                due.extend(outbox::due(&mut service.store.db().await?, channel, &except, room).await?);
            }
        }
        Ok(due)
    }

    async fn save(&self, service: &Service, finished: &[(Delivery, Sent)]) -> store::Result<()> {
        let now = service.store.db().await?.now().await?;
        let deliveries: Vec<_> =
            finished.iter().map(|(delivery, sent)| after_attempt(delivery.clone(), sent, now)).collect();
        outbox::save(&service.store, &deliveries).await?;
        for Delivery { id, status, attempts, .. } in deliveries {
            let result = match status {
                DeliveryStatus::Delivered => "delivered",
                DeliveryStatus::Pending => "retry",
                DeliveryStatus::Failed => {
                    let last = attempts.last().map(|attempt| attempt.result.as_str());
                    tracing::warn!(%id, medium = self.medium, result = last, "gave up on a delivery");
                    "failed"
                }
            };
            METRICS.deliveries.with_label_values(&[self.medium, result]).inc();
        }
        Ok(())
    }
}

fn after_attempt(mut delivery: Delivery, sent: &Sent, now: Timestamp) -> Delivery {
    let (Sent::Delivered(result) | Sent::TryAgain(result) | Sent::GiveUp(result)) = sent;
    delivery.attempts.push(Attempt { at: now, result: result.clone() });
    delivery.attempts.drain(..delivery.attempts.len().saturating_sub(ATTEMPTS_KEPT));
    if let Sent::Delivered(_) = sent {
        return Delivery { status: DeliveryStatus::Delivered, due_at: now, ..delivery };
    }
    delivery.failures += 1;
    match Pauses::redelivery(delivery.failures as usize).filter(|_| matches!(sent, Sent::TryAgain(_))) {
        Some(pause) => Delivery { due_at: now.plus(pause), ..delivery },
        None => Delivery { status: DeliveryStatus::Failed, due_at: now, ..delivery },
    }
}
