//! The outbox, as the workers that empty it see it.

mod review;

use std::time::Duration;

use firstcome_core::domain::{
    ChannelId, Delivery, DeliveryId, DeliveryStatus, DeliveryStatus::*, Letter, MailStatus, Sent, Task, Timestamp,
    Webhook,
};

pub use self::review::DeliverySearch;
pub(super) use self::review::{list, retry};
use super::{Service, isolation::one_by_one};
use crate::{
    runtime::Pauses,
    store::{Error, Result, Workload, invitations, outbox, webhooks},
};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Long enough to look into yesterday's sale.
const KEEP_DELIVERED: Duration = DAY;
/// Long enough for someone to mend the receiver and send them again.
const KEEP_UNDELIVERED: Duration = DAY.saturating_mul(30);
const ROWS_PER_COMMIT: usize = 1_000;

/// The webhooks to deliver to. One whose row is damaged is left out, and set aside.
pub async fn receivers(service: &Service) -> Result<Vec<Webhook>> {
    let mut all = webhooks::all(&mut service.store.connect(Workload::Change).await?).await?;
    all.retain(|webhook| webhook.active);
    let damaged: Vec<_> = all.extract_if(.., |webhook| webhook.damage.is_some()).map(|webhook| webhook.id).collect();
    one_by_one(service, Task::Deliver, &damaged, |id| ensure_readable(service, id)).await?;
    Ok(all)
}

/// Once a damaged webhook is mended, sends it those of the events kept meanwhile that it wants.
pub(super) async fn ensure_readable(service: &Service, id: ChannelId) -> Result<usize> {
    let all = webhooks::all(&mut service.store.connect(Workload::Change).await?).await?;
    match all.iter().find(|webhook| webhook.id == id) {
        Some(Webhook { damage: Some(damage), active: true, .. }) => Err(Error::Damaged((*damage).into())),
        Some(webhook) => release_kept(service, webhook).await,
        None => Ok(0),
    }
}

async fn release_kept(service: &Service, webhook: &Webhook) -> Result<usize> {
    let (db, mut released) = (&mut service.store.connect(Workload::Change).await?, 0);
    while webhook.damage.is_none()
        && let kept @ [_, ..] = &outbox::not_due(db, webhook.id, ROWS_PER_COMMIT).await?[..]
    {
        let ids = |wanted| -> Vec<_> {
            let is_wanted = |event: &str| event.parse().is_ok_and(|event| webhook.subscribes_to(event));
            kept.iter().filter(|(_, event)| is_wanted(event) == wanted).map(|(id, _)| *id).collect()
        };
        released += outbox::make_due(db, webhook.id, &ids(true)).await?;
        outbox::delete(db, webhook.id, &ids(false)).await?;
    }
    Ok(released)
}

/// What is due, longest waiting first, leaving out what is on its way already. One that cannot be read is given up.
pub async fn due(service: &Service, channel: ChannelId, except: &[DeliveryId], limit: usize) -> Result<Vec<Delivery>> {
    let rows = outbox::due(&mut service.store.connect(Workload::Change).await?, channel, except, limit).await?;
    let (mut due, mut unreadable) = (Vec::new(), Vec::new());
    for (id, delivery) in rows {
        match delivery {
            Ok(delivery) => due.push(delivery),
            Err(error) => unreadable.push((Delivery::blank(channel, id), Sent::GiveUp(error.to_string()))),
        }
    }
    if !unreadable.is_empty() {
        save_attempts(service, &unreadable).await?;
    }
    Ok(due)
}

/// Returns the deliveries as they then stand.
pub async fn save_attempts(service: &Service, attempts: &[(Delivery, Sent)]) -> Result<Vec<Delivery>> {
    let mut tx = service.store.begin(Workload::Change).await?;
    let now = tx.now().await?;
    let deliveries: Vec<_> =
        attempts.iter().map(|(delivery, sent)| delivery.clone().after(sent, now, Pauses::redelivery)).collect();
    outbox::save(&mut tx, &deliveries).await?;
    for (status, mail) in [(Delivered, MailStatus::Sent), (Failed, MailStatus::Failed), (Dropped, MailStatus::None)] {
        let ended = deliveries.iter().filter(|it| it.channel == ChannelId::INVITATION_MAIL && it.status == status);
        let ids = ended.filter_map(|it| {
            if let Letter::Invitation { invitation, .. } = it.letter()? { Some(invitation) } else { None }
        });
        invitations::finish_mail(&mut tx, &Vec::from_iter(ids), mail, now).await?;
    }
    tx.commit().await?;
    Ok(deliveries)
}

/// For a receiver that has answered 410.
pub async fn turn_off(service: &Service, webhook: ChannelId) -> Result<()> {
    webhooks::mark_gone(&mut service.store.connect(Workload::Change).await?, webhook).await
}

/// Keeps the outbox from growing without end. Returns how many deliveries it removed.
pub async fn prune(service: &Service) -> Result<usize> {
    let channels = {
        let db = &mut service.store.connect(Workload::Change).await?;
        let live = webhooks::all(db).await?.into_iter().map(|webhook| webhook.id);
        Vec::from_iter(live.chain(ChannelId::MAIL).chain(webhooks::deleted(db).await?))
    };
    one_by_one(service, Task::Prune, &channels, |channel| prune_channel(service, channel)).await
}

pub(super) async fn prune_channel(service: &Service, channel: ChannelId) -> Result<usize> {
    let (now, live, deleted) = {
        let db = &mut service.store.connect(Workload::Change).await?;
        (db.now().await?, webhooks::all(db).await?, webhooks::deleted(db).await?)
    };
    if deleted.contains(&channel) {
        let pruned = remove(service, channel, &[Pending, Delivered, Failed], None).await?;
        webhooks::forget(&mut service.store.connect(Workload::Change).await?, channel).await?;
        return Ok(pruned);
    }
    if let Some(webhook) = live.iter().find(|webhook| webhook.id == channel) {
        // A commit that saw the webhook damaged may have landed after it was taken up again.
        release_kept(service, webhook).await?;
    }
    let delivered = remove(service, channel, &[Delivered, Dropped], Some(now.minus(KEEP_DELIVERED))).await?;
    Ok(delivered + remove(service, channel, &[Pending, Failed], Some(now.minus(KEEP_UNDELIVERED))).await?)
}

async fn remove(
    service: &Service,
    channel: ChannelId,
    of: &[DeliveryStatus],
    before: Option<Timestamp>,
) -> Result<usize> {
    let mut pruned = 0;
    loop {
        let db = &mut service.store.connect(Workload::Change).await?;
        match outbox::prune(db, channel, of, before, ROWS_PER_COMMIT).await? {
            0 => return Ok(pruned),
            count => pruned += count,
        }
    }
}
