//! Webhooks, and their deliveries as an operator sees them.

use firstcome_core::{
    domain::{Actor, ChannelId, Delivery, Webhook},
    input::{NewWebhook, WebhookPatch},
};

use super::{
    Error, Result, Service,
    deliveries::{self, DeliverySearch},
    error::{require_staff, retry_conflicts},
    paging::{List, Paging},
};
use crate::{
    runtime::{clock, ids},
    store::{Db, Workload, webhooks},
};

pub async fn get(service: &Service, actor: &Actor, id: ChannelId) -> Result<Webhook> {
    require_staff(actor)?;
    find(&mut service.store.connect(Workload::Lookup).await?, id).await
}

/// Newest first.
pub async fn list(service: &Service, actor: &Actor, paging: &Paging) -> Result<List<Webhook>> {
    require_staff(actor)?;
    let page = paging.page()?;
    let mut all = webhooks::all(&mut service.store.connect(Workload::Lookup).await?).await?;
    all.retain(|webhook| page.after.is_none_or(|after| webhook.id < after));
    Ok(List::of(all, &page, |webhook| webhook.id))
}

/// A repeat with the same `id` adds nothing, and gives the same webhook.
pub async fn create(service: &Service, actor: &Actor, id: Option<ChannelId>, new: NewWebhook) -> Result<Webhook> {
    require_staff(actor)?;
    let webhook = new.check(id.unwrap_or_else(|| ids::generate(clock::now())), rand::random())?;
    retry_conflicts(|| async {
        let mut tx = service.store.begin(Workload::Change).await?;
        webhooks::lock_all(&mut tx).await?;
        let existing = webhooks::all(&mut tx).await?;
        if let Some(same) = existing.iter().find(|other| other.id == webhook.id) {
            return Ok(same.clone());
        }
        if existing.len() >= Webhook::MAX_COUNT {
            return Err(Error::TooManyWebhooks);
        }
        webhooks::insert(&mut tx, &webhook).await?;
        tx.commit().await?;
        Ok(webhook.clone())
    })
    .await
}

pub async fn update(service: &Service, actor: &Actor, id: ChannelId, patch: WebhookPatch) -> Result<Webhook> {
    require_staff(actor)?;
    let mut tx = service.store.begin(Workload::Change).await?;
    webhooks::lock_all(&mut tx).await?;
    let webhook = patch.apply(find(&mut tx, id).await?)?;
    webhooks::update(&mut tx, &webhook).await?;
    tx.commit().await?;
    Ok(webhook)
}

/// Its deliveries are removed later, by the prune job.
pub async fn delete(service: &Service, actor: &Actor, id: ChannelId) -> Result<()> {
    require_staff(actor)?;
    let db = &mut service.store.connect(Workload::Change).await?;
    find(db, id).await?;
    Ok(webhooks::delete(db, id).await?)
}

/// Newest first.
pub async fn deliveries(
    service: &Service,
    actor: &Actor,
    id: ChannelId,
    search: &DeliverySearch,
) -> Result<List<Delivery>> {
    get(service, actor, id).await?;
    deliveries::list(service, &[id], search).await
}

/// Makes every delivery that has failed at least once due now, and says how many those are.
pub async fn retry(service: &Service, actor: &Actor, id: ChannelId) -> Result<usize> {
    get(service, actor, id).await?;
    deliveries::retry(service, &[id]).await
}

async fn find(db: &mut Db, id: ChannelId) -> Result<Webhook> {
    webhooks::all(db).await?.into_iter().find(|webhook| webhook.id == id).ok_or(Error::NotFound("webhook"))
}
