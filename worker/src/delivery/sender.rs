//! Keeps one receiver busy with what is due, and records each attempt.

use std::{collections::HashSet, sync::Arc, time::Duration};

use firstcome_core::domain::{ChannelId, Delivery, DeliveryId, DeliveryStatus, Sent};
use firstcome_shared::{
    ops::{self, Service, StoreResult, deliveries},
    runtime::{METRICS, catch_panic},
};
use tokio::{
    sync::Semaphore,
    task::JoinSet,
    time::{Instant, sleep, sleep_until},
};
use tokio_util::sync::CancellationToken;

/// How soon a new message is noticed, and how long a result waits to be saved with others.
const TICK: Duration = Duration::from_millis(100);
/// So that a fault is not logged ten times a second.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub struct Sender<'a> {
    /// The metric's label.
    pub medium: &'static str,
    /// In order of priority.
    pub channels: Vec<ChannelId>,
    /// Messages on their way at once.
    pub concurrency: usize,
    /// Messages in memory at once.
    pub window: &'a (dyn Fn() -> usize + Sync),
}

impl Sender<'_> {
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
            let due = match stop.run_until_cancelled(self.due(service, &in_hand)).await {
                Some(Ok(due)) => due,
                Some(Err(error)) => {
                    ops::log_failure("could not read the outbox", &error);
                    stop.run_until_cancelled(sleep(PAUSE_AFTER_FAILURE)).await;
                    Vec::new()
                }
                None => Vec::new(),
            };
            for delivery in due {
                in_hand.insert(delivery.id);
                let (slots, stop, attempt) = (slots.clone(), stop.clone(), send(delivery.clone()));
                sending.spawn(async move {
                    let _slot = stop.run_until_cancelled(slots.acquire()).await?;
                    Some((delivery, catch_panic(attempt).await.unwrap_or_else(Sent::TryAgain)))
                });
            }

            // With a full window there is more to fetch as soon as half of it is done.
            let window = (self.window)();
            let enough = if in_hand.len() >= window { window.div_ceil(2) } else { usize::MAX };
            let (tick, mut done) = (Instant::now() + TICK, 0);
            while done < enough {
                tokio::select! {
                    Some(attempt) = sending.join_next() => finished.extend(attempt.ok().flatten()),
                    () = sleep_until(tick) => break,
                }
                done += 1;
            }
            if finished.is_empty() {
                continue;
            }
            match self.save(service, &finished).await {
                Ok(()) => finished.drain(..).for_each(|(delivery, _)| _ = in_hand.remove(&delivery.id)),
                // They stay in hand, so that an outage of MySQL does not send them again.
                Err(error) => {
                    ops::log_failure("could not save the results of deliveries", &error);
                    stop.run_until_cancelled(sleep(PAUSE_AFTER_FAILURE)).await;
                }
            }
        }
    }

    async fn due(&self, service: &Service, in_hand: &HashSet<DeliveryId>) -> StoreResult<Vec<Delivery>> {
        let except: Vec<_> = in_hand.iter().copied().collect();
        let mut due = Vec::new();
        for &channel in &self.channels {
            if let room @ 1.. = (self.window)().saturating_sub(except.len() + due.len()) {
                due.extend(deliveries::due(service, channel, &except, room).await?);
            }
        }
        Ok(due)
    }

    async fn save(&self, service: &Service, finished: &[(Delivery, Sent)]) -> StoreResult<()> {
        for Delivery { id, status, attempts, .. } in deliveries::save_attempts(service, finished).await? {
            let result = match status {
                DeliveryStatus::Delivered => "delivered",
                DeliveryStatus::Dropped => "dropped",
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
