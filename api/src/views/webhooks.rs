//! Webhooks, and deliveries of those and of mail.

use firstcome_core::domain::*;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
pub struct WebhookView {
    pub id: ChannelId,
    /// Only its origin, for a key without the scope `admin`.
    pub url: String,
    /// Null for all.
    pub events: Option<Vec<EventType>>,
    pub active: bool,
    /// When an answer of 410 turned it off, if that is why it is off.
    pub gone_at: Option<Timestamp>,
    pub created_at: Timestamp,
    /// Shown only when it is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
}

impl From<Webhook> for WebhookView {
    fn from(Webhook { id, url, events, active, gone_at, .. }: Webhook) -> Self {
        Self { id, url: url.into(), events, active, gone_at, created_at: id.time(), secret: None }
    }
}

impl WebhookView {
    pub fn with_secret(webhook: Webhook) -> Self {
        Self { secret: Some(webhook.secret_text()), ..webhook.into() }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Delivery)]
pub struct DeliveryView {
    /// The same on every attempt. A webhook has it as its `webhook-id` header.
    pub id: String,
    #[serde(rename = "type")]
    pub event: String,
    pub status: DeliveryStatus,
    /// The latest 20, oldest first.
    pub attempts: Vec<Attempt>,
    pub next_attempt_at: Option<Timestamp>,
    pub created_at: Timestamp,
    /// The body of a webhook, or what a mail is about.
    #[schema(value_type = Object)]
    pub payload: serde_json::Value,
}

impl From<Delivery> for DeliveryView {
    fn from(delivery: Delivery) -> Self {
        Self {
            id: delivery.webhook_id(),
            next_attempt_at: Some(delivery.due_at).filter(|_| delivery.status == DeliveryStatus::Pending),
            created_at: delivery.id.time(),
            payload: serde_json::from_str(&delivery.payload).unwrap_or_default(),
            event: delivery.event,
            status: delivery.status,
            attempts: delivery.attempts,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Retried {
    pub retried: usize,
}
