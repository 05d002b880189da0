use axum::{Json, extract::State};
use firstcome_shared::{
    domain::{Campaign, CampaignId, Code, Coupon, CouponStatus, CustomerId, Discount, RecordId, Timestamp},
    store::{Lock, coupons},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    app::App,
    http::{Admin, Body, Caller, Id, Input, Problem, Result, fields::Reference},
};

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

fn view(code: Code, campaign: Campaign, coupon: Option<&Coupon>) -> Json<CouponView> {
    Json(CouponView {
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
    })
}

fn not_found() -> Problem {
    Problem::not_found("coupon")
}

/// Read a coupon
#[utoipa::path(get, path = "/v1/coupons/{code}", tag = "coupons", security(("customer" = []), ("admin" = [])),
    params(("code" = Code, Path)), responses((status = 200, body = CouponView)))]
pub async fn get_coupon(caller: Caller, State(app): State<App>, Id(code): Id<Code>) -> Result<Json<CouponView>> {
    let found = coupons::find(&mut app.service.reading.db().await?, code, Lock::None).await?;
    let may_see =
        |coupon: &Option<Coupon>| coupon.as_ref().map_or(caller.is_admin(), |it| caller.may_see(&it.customer));
    let (campaign, coupon) = found.filter(|(_, coupon)| may_see(coupon)).ok_or_else(not_found)?;
    Ok(view(code, campaign, coupon.as_ref()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Redemption {
    /// The outside checkout's own id. The same one again is a repeat.
    reference: Reference,
}

impl Input for Redemption {}

/// Redeem a coupon at a checkout outside Firstcome
#[utoipa::path(post, path = "/v1/coupons/{code}/redeem", tag = "coupons", security(("admin" = [])),
    params(("code" = Code, Path)), request_body = Redemption, responses((status = 200, body = CouponView)))]
pub async fn redeem_coupon(
    _: Admin,
    State(app): State<App>,
    Id(code): Id<Code>,
    Body(body): Body<Redemption>,
) -> Result<Json<CouponView>> {
    let (campaign, coupon) = app.service.store.redeem(code, &body.reference.0).await?.ok_or_else(not_found)??;
    Ok(view(code, campaign, Some(&coupon)))
}
