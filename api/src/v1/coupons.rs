use firstcome_core::{
    domain::Code,
    input::{CouponRelease, Redemption},
};
use firstcome_shared::ops::campaigns::coupons;

use super::prelude::*;
use crate::views::CouponView;

pub fn routes() -> Routes {
    routes!("coupons": get_coupon, redeem_coupon, release_coupon)
}

/// Read a coupon
#[utoipa::path(get, path = "/v1/coupons/{code}", responses((status = 200, body = CouponView)))]
async fn get_coupon(call: ReadsRecords, Id(code): Id<Code>) -> Reply<CouponView> {
    Ok(Json(coupons::get(&call.service, &call.actor, code).await?.into()))
}

/// Redeem a coupon at a checkout outside Firstcome
#[utoipa::path(post, path = "/v1/coupons/{code}/redeem", responses((status = 200, body = CouponView)))]
async fn redeem_coupon(call: ForOrders, Id(code): Id<Code>, Body(redemption): Body<Redemption>) -> Reply<CouponView> {
    Ok(Json(coupons::redeem(&call.service, &call.actor, code, &redemption).await?.into()))
}

/// Undo a redemption outside Firstcome
///
/// The coupon can then be used again. Releasing a coupon that is not redeemed changes nothing.
#[utoipa::path(post, path = "/v1/coupons/{code}/release", responses((status = 200, body = CouponView)))]
async fn release_coupon(call: ForOrders, Id(code): Id<Code>, Body(release): Body<CouponRelease>) -> Reply<CouponView> {
    Ok(Json(coupons::release(&call.service, &call.actor, code, &release).await?.into()))
}
