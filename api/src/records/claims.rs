use axum::{Json, extract::State, http::HeaderMap, response::Response};
use firstcome_shared::{
    domain::{CampaignId, Kind, RecordId, RecordView},
    rules::Action,
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Wait,
    events::events,
    list::{self, Search},
    show, submit, transition,
};
use crate::{
    app::App,
    http::{Admin, Body, Buyer, Caller, Id, IdempotencyKey, Input, List, Query, Result},
    intake::{Ask, Given, Request},
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(place_claim))
        .routes(routes!(list_claims))
        .routes(routes!(get_claim))
        .routes(routes!(follow_claim))
        .routes(routes!(revoke_claim))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewClaim {
    /// The token of the caller's invitation.
    invitation: Option<String>,
}

impl Input for NewClaim {}

/// Claim a coupon
#[utoipa::path(post, path = "/v1/campaigns/{id}/claims", tag = "claims", security(("customer" = [])),
    params(("id" = CampaignId, Path), IdempotencyKey, Wait), request_body = NewClaim,
    responses((status = 202, description = "Pending", body = RecordView), (status = 200, body = RecordView)))]
async fn place_claim(
    Buyer(customer): Buyer,
    State(app): State<App>,
    Id(campaign): Id<CampaignId>,
    key: IdempotencyKey,
    Query(wait): Query<Wait>,
    Body(claim): Body<NewClaim>,
) -> Result<Response> {
    let invitation = Given::read(claim.invitation.as_deref(), |token| app.links.open_invitation(token));
    submit(&app, Request::new(customer, &key.0, Ask::Claim { campaign, invitation }), wait).await
}

/// Read a claim
#[utoipa::path(get, path = "/v1/claims/{id}", tag = "claims", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path), Wait), responses((status = 200, body = RecordView)))]
async fn get_claim(
    caller: Caller,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    Query(wait): Query<Wait>,
) -> Result<Json<RecordView>> {
    show(&app, &caller, Kind::Claim, id, wait).await
}

/// List claims, newest first
#[utoipa::path(get, path = "/v1/claims", tag = "claims", security(("customer" = []), ("admin" = [])), params(Search),
    responses((status = 200, content((List<RecordView> = "application/json"), (String = "text/csv")))))]
async fn list_claims(caller: Caller, State(app): State<App>, Query(search): Query<Search>) -> Result<Response> {
    list::respond(app, caller, Kind::Claim, search).await
}

/// Follow a claim: its present state, then each change
#[utoipa::path(get, path = "/v1/claims/{id}/events", tag = "claims", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path)), responses((status = 200, content_type = "text/event-stream"), (status = 204)))]
async fn follow_claim(
    caller: Caller,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    headers: HeaderMap,
) -> Result<Response> {
    events(app, &caller, Kind::Claim, id, &headers).await
}

/// Revoke an unredeemed coupon, and free its place in the quota
#[utoipa::path(post, path = "/v1/claims/{id}/revoke", tag = "claims", security(("admin" = [])),
    params(("id" = RecordId, Path)), responses((status = 200, body = RecordView)))]
pub async fn revoke_claim(_: Admin, State(app): State<App>, Id(id): Id<RecordId>) -> Result<Json<RecordView>> {
    transition(&app, &Caller::Admin, Kind::Claim, id, Action::Revoke).await
}
