//! Things as callers see them, in JSON and in the console.

mod drops;

use firstcome_core::domain::*;
use firstcome_shared::{
    ops::{
        self,
        campaigns::{CampaignFigures, coupons::FoundCode},
    },
    runtime::clock,
};
use serde::Serialize;
use utoipa::ToSchema;

pub use self::drops::{DrawView, DropView};
use crate::http::App;

/// With the link to its waiting page.
pub fn record(app: &App, record: &Record) -> RecordView {
    RecordView::new(record, Some(app.links.status_url(record.id, clock::now())))
}

/// As [`record`], for records that may be entries in a line, which also have their positions.
pub async fn placed(app: &App, records: &[Record]) -> ops::Result<Vec<RecordView>> {
    let positions = ops::drops::positions(&app.service, records).await?;
    Ok(records.iter().zip(positions).map(|(own, position)| record(app, own).at_position(position)).collect())
}

#[derive(Serialize, ToSchema)]
#[schema(as = Product)]
pub struct ProductView {
    pub sku: Sku,
    pub name: String,
    /// In minor units.
    pub price: i64,
    pub currency: String,
    pub available: i64,
    /// Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<i64>,
    /// Confirmed and paid units, and those refunded without restock. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sold: Option<i64>,
    pub limit_per_customer: Option<i64>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub active: bool,
    pub hold_seconds: i64,
    pub payment_seconds: Option<i64>,
    /// The drop that it is in, whose window it has.
    pub drop_id: Option<DropId>,
    pub created_at: Timestamp,
    /// Rises with every change of a count or a setting.
    pub version: i64,
}

impl ProductView {
    pub fn new(app: &App, actor: &Actor, product: Product) -> Self {
        let payment_seconds = product.time_to_pay();
        let Product { sku, name, price, hold_seconds, created_at, drop, stock, .. } = product;
        Self {
            sku,
            name,
            price,
            currency: app.settings.currency.to_string(),
            available: stock.available,
            held: actor.is_staff().then_some(stock.held),
            sold: actor.is_staff().then_some(stock.sold),
            limit_per_customer: stock.terms.limit,
            starts_at: stock.terms.starts_at,
            ends_at: stock.terms.ends_at,
            active: stock.terms.active,
            hold_seconds,
            payment_seconds,
            drop_id: drop,
            created_at,
            version: stock.version,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Campaign)]
pub struct CampaignView {
    pub id: CampaignId,
    pub name: String,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub quota: i64,
    pub invitation_required: bool,
    pub active: bool,
    pub discount: Option<Discount>,
    /// Coupons that are out and not revoked.
    pub issued: i64,
    pub available: i64,
    pub pool: Pool,
    /// Claims refused as `already_claimed`. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates_blocked: Option<i64>,
    /// The progress of inviting all customers, once that has been asked for. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitations: Option<InvitationRun>,
    pub created_at: Timestamp,
    pub version: i64,
}

#[derive(Serialize, ToSchema)]
pub struct Pool {
    pub status: PoolStatus,
    /// Codes within the quota, issued or not.
    pub generated: i64,
}

impl From<CampaignFigures> for CampaignView {
    fn from(CampaignFigures { campaign, duplicates_blocked, invitation_run }: CampaignFigures) -> Self {
        let pool = Pool { status: campaign.pool, generated: campaign.generated() };
        let Campaign { id, name, quota, invitation_required, discount, stock, .. } = campaign;
        Self {
            id,
            name,
            starts_at: stock.terms.starts_at,
            ends_at: stock.terms.ends_at,
            quota,
            invitation_required,
            active: stock.terms.active,
            discount,
            issued: stock.sold,
            available: stock.available,
            pool,
            duplicates_blocked,
            invitations: invitation_run,
            created_at: id.time(),
            version: stock.version,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Coupon)]
pub struct CouponView {
    code: Code,
    campaign_id: CampaignId,
    status: CouponStatus,
    discount: Option<Discount>,
    /// Its owner.
    customer_id: Option<CustomerId>,
    claim_id: Option<RecordId>,
    issued_at: Option<Timestamp>,
    redeemed_at: Option<Timestamp>,
    /// The order that redeemed it.
    order_id: Option<RecordId>,
    /// The outside checkout that redeemed it.
    reference: Option<String>,
}

impl From<FoundCode> for CouponView {
    fn from(FoundCode { code, campaign, coupon }: FoundCode) -> Self {
        let coupon = coupon.as_ref();
        Self {
            code,
            campaign_id: campaign.id,
            status: coupon.map_or(CouponStatus::Unissued, Coupon::status),
            discount: campaign.discount,
            customer_id: coupon.map(|coupon| coupon.customer.clone()),
            claim_id: coupon.map(|coupon| coupon.claim),
            issued_at: coupon.map(|coupon| coupon.issued_at),
            redeemed_at: coupon.and_then(|coupon| coupon.redeemed_at),
            order_id: coupon.and_then(|coupon| coupon.order),
            reference: coupon.and_then(|coupon| coupon.reference.clone()),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Invitation)]
pub struct InvitationView {
    pub id: InvitationId,
    pub customer_id: CustomerId,
    pub token: String,
    /// A page that needs no other login, and whose button claims.
    pub url: String,
    pub issued_at: Timestamp,
    pub expires_at: Timestamp,
    pub clicked_at: Option<Timestamp>,
    pub consumed_at: Option<Timestamp>,
    pub withdrawn_at: Option<Timestamp>,
    pub mail: MailStatus,
    pub mailed_at: Option<Timestamp>,
    /// Why it could not be mailed now. All but `no_address` and `unsubscribed` keep it from claiming too.
    pub obstacle: Option<Obstacle>,
}

impl InvitationView {
    pub fn new(app: &App, invitee: Invitee) -> Self {
        let obstacle = invitee.obstacle_to_mailing();
        let Invitation { id, customer, expires_at, clicked_at, consumed_at, withdrawn_at, mail, mailed_at, .. } =
            invitee.invitation;
        let (token, url) = (app.links.invitation_token(id), app.links.invitation_url(id));
        Self {
            id,
            customer_id: customer,
            token,
            url,
            issued_at: id.time(),
            expires_at,
            clicked_at,
            consumed_at,
            withdrawn_at,
            mail,
            mailed_at,
            obstacle,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
pub struct WebhookView {
    pub id: ChannelId,
    pub url: String,
    /// Null for all.
    pub events: Option<Vec<EventType>>,
    pub active: bool,
    /// When an answer of 410 turned it off, if that is why it is off.
    pub gone_at: Option<Timestamp>,
    pub created_at: Timestamp,
    /// Shown only when the webhook is created.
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
