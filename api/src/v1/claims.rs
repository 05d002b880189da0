use firstcome_core::{
    domain::{Action, Ask, CampaignId, ClaimView, Given, Kind, RecordId, RecordView},
    input::NewClaim,
};
use firstcome_shared::ops::sale::search::RecordSearch;

use super::{
    prelude::*,
    records::{Wait, follow, list, show, submit, transition},
};

pub fn routes() -> Routes {
    routes!("claims": place_claim, list_claims, get_claim, follow_claim, revoke_claim)
}

/// Claim a coupon
#[utoipa::path(post, path = "/v1/campaigns/{id}/claims",
    responses((status = 202, description = "Pending", body = ClaimView), (status = 200, body = ClaimView)))]
async fn place_claim(
    buyer: Buyer,
    Id(campaign): Id<CampaignId>,
    key: IdempotencyKey,
    Query(wait): Query<Wait>,
    Body(claim): Body<NewClaim>,
) -> Result<Response> {
    let invitation = Given::read(claim.invitation.as_deref(), |token| buyer.call.links.open_invitation(token));
    submit(buyer.with_code(None), key, Ask::Claim { campaign, invitation }, wait).await
}

/// Read a claim
#[utoipa::path(get, path = "/v1/claims/{id}", responses((status = 200, body = ClaimView)))]
async fn get_claim(call: ReadsRecords, Id(id): Id<RecordId>, Query(wait): Query<Wait>) -> Reply<RecordView> {
    show(&call, Kind::Claim, id, wait).await
}

/// List claims, newest first
#[utoipa::path(get, path = "/v1/claims",
    responses((status = 200, content((List<ClaimView> = "application/json"), (String = "text/csv")))))]
async fn list_claims(call: ReadsRecords, query: Exportable<RecordSearch>) -> Result<Response> {
    list(&call, Kind::Claim, query).await
}

/// Stream a claim's current state, and then each change
#[utoipa::path(get, path = "/v1/claims/{id}/events",
    responses((status = 200, content_type = "text/event-stream"), (status = 204)))]
async fn follow_claim(call: ReadsRecords, Id(id): Id<RecordId>, headers: HeaderMap) -> Result<Response> {
    follow(&call, Kind::Claim, id, &headers).await
}

/// Revoke an unredeemed coupon
///
/// The coupon no longer counts towards the campaign's quota.
#[utoipa::path(post, path = "/v1/claims/{id}/revoke", responses((status = 200, body = ClaimView)))]
async fn revoke_claim(call: ForOrders, Id(id): Id<RecordId>, _: NoBody) -> Reply<RecordView> {
    transition(&call, Kind::Claim, id, Action::Revoke).await
}
