//! The stretches of the journal that each webhook is still to be told of.

use std::ops::RangeInclusive;

use firstcome_core::domain::{ChannelId, EventType, Topic, Webhook};

use crate::store::db::{Db, Lock, Result, Tx, sql::Json};

/// The end of the stretch that goes on.
const OPEN: i64 = i64::MAX;

pub struct Subscription {
    pub numbers: RangeInclusive<i64>,
    /// Never empty.
    pub topics: Vec<Topic>,
}

/// In order.
pub async fn of(db: &mut Db, webhook: ChannelId, lock: Lock) -> Result<Vec<Subscription>> {
    let select =
        sql!("SELECT position, until, events FROM subscriptions WHERE channel = {} ORDER BY until {}", webhook, lock);
    let subscription = |(position, until, events): (i64, i64, Result<Json<Vec<EventType>>>)| {
        // A list that cannot be read counts as all, so that nothing is lost.
        let listed = events.ok().map(|Json(events)| events).filter(|events| !events.is_empty());
        let wanted = EventType::all().filter(|event| listed.as_ref().is_none_or(|listed| listed.contains(event)));
        Subscription { numbers: position + 1..=until, topics: wanted.map(Topic::Outcome).collect() }
    };
    Ok(db.all(select).await?.into_iter().map(subscription).collect())
}

/// Ends the webhook's open stretch with the event `last`, and starts another if it is active.
pub async fn renew(tx: &mut Tx, webhook: &Webhook, last: i64) -> Result<()> {
    let open = sql!("channel = {} AND until = {}", webhook.id, OPEN);
    tx.defer(sql!("DELETE FROM subscriptions WHERE {} AND position >= {}", open, last)).await?;
    tx.defer(sql!("UPDATE subscriptions SET until = {} WHERE {}", last, open)).await?;
    let row = (webhook.id, OPEN, last, webhook.events.as_ref().map(Json));
    let insert = sql!("INSERT INTO subscriptions (channel, until, position, events) VALUES {}", row);
    tx.defer(webhook.active.then_some(insert)).await
}

pub async fn advance(tx: &mut Tx, webhook: ChannelId, position: i64) -> Result<()> {
    tx.defer(sql!(
        "UPDATE subscriptions SET position = {1} WHERE channel = {0} AND position < {1}; \
         DELETE FROM subscriptions WHERE channel = {0} AND position >= until",
        webhook,
        position
    ))
    .await
}

/// The number up to which no webhook needs the journal any more.
pub async fn lowest_position(db: &mut Db) -> Result<i64> {
    db.one(sql!("SELECT COALESCE(MIN(position), {}) FROM subscriptions", OPEN)).await
}

pub async fn delete(tx: &mut Tx, webhook: ChannelId) -> Result<()> {
    tx.defer(sql!("DELETE FROM subscriptions WHERE channel = {}", webhook)).await
}
