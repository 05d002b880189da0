//! Puts webhook deliveries and mails into the outbox, in the commit of what they tell, and only if someone will hear.

use std::collections::HashSet;

use firstcome_core::{
    domain::{ChannelId, CustomerId, Delivery, Discrepancy, EventType, Letter, RecordView, Timestamp, Webhook},
    rules::Change,
};
use serde::Serialize;

use crate::{
    runtime::ids,
    store::{
        Result, Tx, customers,
        outbox::{self, NewDelivery},
        webhooks,
    },
};

/// The body of a webhook.
#[derive(Serialize)]
struct Envelope<T> {
    r#type: EventType,
    timestamp: Timestamp,
    data: T,
}

/// One text, for one or more channels.
pub struct Message {
    /// Each with whether it can be sent now.
    channels: Vec<(ChannelId, bool)>,
    event: String,
    payload: String,
}

impl Message {
    pub fn mail(channel: ChannelId, event: impl ToString, letter: &Letter) -> Self {
        Self::new(vec![(channel, true)], event, letter)
    }

    fn new(channels: Vec<(ChannelId, bool)>, event: impl ToString, payload: &impl Serialize) -> Self {
        let payload = serde_json::to_string(payload).expect("payloads have string keys");
        Self { channels, event: event.to_string(), payload }
    }
}

/// Who hears of a batch. It is read before any stock is locked, to keep that lock short.
#[derive(Default)]
pub struct Audience {
    webhooks: Vec<Webhook>,
    mailable: HashSet<CustomerId>,
    /// Whether the customer made the change themselves, and so knows of it.
    pub is_own_doing: bool,
}

impl Audience {
    /// The webhooks, and those of `customers` who can be mailed.
    pub async fn read(tx: &mut Tx, customers: &[&CustomerId]) -> Result<Self> {
        let (webhooks, mailable) = (webhooks::all(tx).await?, customers::mailable_among(tx, customers).await?);
        Ok(Self { webhooks, mailable, is_own_doing: false })
    }

    pub async fn tell_outcomes(&self, tx: &mut Tx, changes: &[Change], now: Timestamp) -> Result<()> {
        let mut messages = Vec::new();
        for Change { from, record } in changes.iter().filter(|change| change.from.status != change.record.state.status)
        {
            let status = record.state.status;
            let event = EventType::Record(record.kind, status);
            messages.extend(self.to_webhooks(event, now, || RecordView::new(record, None)));
            if let Some(channel) = Letter::channel(from.status, record, self.is_own_doing)
                && self.mailable.contains(&record.customer)
            {
                let letter = Letter::Outcome { customer: record.customer.clone(), record: record.id, status };
                messages.push(Message::mail(channel, event, &letter));
            }
        }
        write(tx, &messages, now).await
    }

    pub async fn tell_discrepancy(&self, tx: &mut Tx, discrepancy: &Discrepancy) -> Result<()> {
        let message = self.to_webhooks(EventType::DiscrepancyFound, discrepancy.created_at, || discrepancy);
        write(tx, message.as_slice(), discrepancy.created_at).await
    }

    fn to_webhooks<T: Serialize>(&self, event: EventType, now: Timestamp, data: impl FnOnce() -> T) -> Option<Message> {
        let wanting = self.webhooks.iter().filter(|webhook| webhook.wants(event));
        let channels: Vec<_> = wanting.map(|webhook| (webhook.id, webhook.damage.is_none())).collect();
        let envelope = (!channels.is_empty()).then(|| Envelope { r#type: event, timestamp: now, data: data() })?;
        Some(Message::new(channels, event, &envelope))
    }
}

pub async fn write(tx: &mut Tx, messages: &[Message], now: Timestamp) -> Result<()> {
    let copies: Vec<_> =
        messages.iter().flat_map(|message| message.channels.iter().map(move |to| (message, *to))).collect();
    let ids = ids::ascending(now, copies.len());
    let deliveries = copies.into_iter().zip(ids).map(|((Message { event, payload, .. }, (channel, is_due)), id)| {
        NewDelivery { channel, id, event, payload, due_at: if is_due { now } else { Delivery::NOT_DUE } }
    });
    outbox::insert(tx, &Vec::from_iter(deliveries)).await
}
