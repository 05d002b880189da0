//! Keeps the outbox from growing without end.

use std::time::Duration;

use firstcome_shared::{
    domain::{ChannelId, DeliveryStatus, DeliveryStatus::*, Timestamp},
    runtime::Service,
    store::{outbox, webhooks},
};

use super::{Job, Workers};

pub const JOB: Job = Job { name: "prune", pause: Duration::from_secs(60), runs_on: Workers::One };

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Long enough to look into yesterday's sale.
const KEEP_DELIVERED: Duration = DAY;
/// Long enough for someone to mend the receiver and send them again.
const KEEP_UNDELIVERED: Duration = DAY.saturating_mul(30);
const ROWS_A_COMMIT: usize = 1_000;

pub async fn run_once(service: Service) -> anyhow::Result<usize> {
    let (now, live, deleted) = {
        let db = &mut service.store.db().await?;
        (db.now().await?, webhooks::all(db).await?, webhooks::deleted(db).await?)
    };
    let mut pruned = 0;
    for channel in live.into_iter().map(|webhook| webhook.id).chain(ChannelId::MAIL) {
        pruned += prune(&service, channel, &[Delivered], now.minus(KEEP_DELIVERED)).await?;
        pruned += prune(&service, channel, &[Pending, Failed], now.minus(KEEP_UNDELIVERED)).await?;
    }
    for channel in deleted {
        pruned += prune(&service, channel, &[Pending, Delivered, Failed], Timestamp::from_millis(i64::MAX)).await?;
        webhooks::forget(&mut service.store.db().await?, channel).await?;
    }
    Ok(pruned)
}

async fn prune(
    service: &Service,
    channel: ChannelId,
    of: &[DeliveryStatus],
    before: Timestamp,
) -> anyhow::Result<usize> {
    let mut pruned = 0;
    loop {
        match outbox::prune(&mut service.store.db().await?, channel, of, before, ROWS_A_COMMIT).await? {
            0 => return Ok(pruned),
            count => pruned += count,
        }
    }
}
