//! Campaigns, with their coupons and invitations.

use firstcome_core::domain::*;
use firstcome_shared::ops::campaigns::{CampaignFigures, coupons::FoundCode};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::App;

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
    pub archived: bool,
    pub discount: Option<Discount>,
    pub code_format: Option<CodeFormat>,
    pub page: Option<SalePage>,
    /// The URL of the campaign's public page, if it has one.
    pub page_url: Option<String>,
    /// The number of coupons that have been issued and not revoked.
    pub issued: i64,
    pub available: i64,
    pub pool: Pool,
    /// The number of claims that were refused with `already_claimed`. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates_blocked: Option<i64>,
    /// The progress of inviting all customers, if that has been requested. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitations: Option<InvitationRun>,
    pub created_at: Timestamp,
    pub version: i64,
}

#[derive(Serialize, ToSchema)]
pub struct Pool {
    pub status: PoolStatus,
    /// The number of codes within the quota, including the codes that have been issued.
    pub generated: i64,
    /// Whether the codes were imported from files.
    pub imported: bool,
}

impl CampaignView {
    pub fn new(app: &App, CampaignFigures { campaign, duplicates_blocked, invitation_run }: CampaignFigures) -> Self {
        let generated = campaign.generated();
        let Campaign {
            id,
            name,
            quota,
            invitation_required,
            discount,
            code_format,
            page,
            is_imported,
            pool,
            opened: _,
            archived,
            stock,
        } = campaign;
        Self {
            id,
            name,
            starts_at: stock.terms.starts_at,
            ends_at: stock.terms.ends_at,
            quota,
            invitation_required,
            active: stock.terms.active,
            archived,
            discount,
            code_format,
            page_url: page.is_some().then(|| app.links.campaign_page_url(id)),
            page,
            issued: stock.sold,
            available: stock.available,
            pool: Pool { status: pool, generated, imported: is_imported },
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
    /// The customer who owns the coupon.
    customer_id: Option<CustomerId>,
    claim_id: Option<RecordId>,
    issued_at: Option<Timestamp>,
    redeemed_at: Option<Timestamp>,
    /// The order that redeemed the coupon.
    order_id: Option<RecordId>,
    /// The reference of the checkout outside Firstcome that redeemed the coupon.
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
    /// The token that a claim sends as `invitation`. Both `token` and `url` are null unless the caller has two scopes:
    /// `customers`, and either `orders` or `tokens`.
    pub token: Option<String>,
    /// The URL of a page with a button that claims the coupon. The page needs no login.
    pub url: Option<String>,
    pub issued_at: Timestamp,
    pub expires_at: Timestamp,
    pub clicked_at: Option<Timestamp>,
    pub consumed_at: Option<Timestamp>,
    pub withdrawn_at: Option<Timestamp>,
    pub mail: MailStatus,
    pub mailed_at: Option<Timestamp>,
    /// The reason why the invitation cannot be mailed now. Every reason except `no_address` and `unsubscribed` also
    /// prevents a claim. After `address_changed`, resend the invitation or invite the customer again to get a new link.
    pub obstacle: Option<Obstacle>,
}

impl InvitationView {
    pub fn new(app: &App, actor: &Actor, invitee: Invitee) -> Self {
        let obstacle = invitee.obstacle();
        let Invitation { id, customer, expires_at, clicked_at, consumed_at, withdrawn_at, mail, mailed_at, .. } =
            invitee.invitation;
        let (token, url) = actor
            .may_see_invitation_links()
            .then(|| (app.links.invitation_token(id), app.links.invitation_url(id)))
            .unzip();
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
