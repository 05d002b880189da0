use axum::{Json, extract::State, http::HeaderMap, response::Response};
use firstcome_shared::{
    domain::{Kind, RecordId, RecordView},
    rules::Action,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Wait,
    events::events,
    list::{self, Search},
    orders::NewLine,
    show, submit, transition,
};
use crate::{
    app::App,
    http::{Body, Buyer, Caller, Id, IdempotencyKey, List, Query, Result},
    intake::{Ask, Request},
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(place_hold, list_holds))
        .routes(routes!(get_hold))
        .routes(routes!(follow_hold))
        .routes(routes!(release_hold))
}

/// Hold units for a cart
#[utoipa::path(post, path = "/v1/holds", tag = "holds", security(("customer" = [])),
    params(IdempotencyKey, Wait), request_body = NewLine,
    responses((status = 202, description = "Pending", body = RecordView), (status = 200, body = RecordView)))]
async fn place_hold(
    Buyer(customer): Buyer,
    State(app): State<App>,
    key: IdempotencyKey,
    Query(wait): Query<Wait>,
    Body(line): Body<NewLine>,
) -> Result<Response> {
    let ask = Ask::Hold { sku: line.sku.normalised(), quantity: line.quantity.0 };
    submit(&app, Request::new(customer, &key.0, ask), wait).await
}

/// Read a hold
#[utoipa::path(get, path = "/v1/holds/{id}", tag = "holds", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path), Wait), responses((status = 200, body = RecordView)))]
async fn get_hold(
    caller: Caller,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    Query(wait): Query<Wait>,
) -> Result<Json<RecordView>> {
    show(&app, &caller, Kind::Hold, id, wait).await
}

/// List holds, newest first
#[utoipa::path(get, path = "/v1/holds", tag = "holds", security(("customer" = []), ("admin" = [])), params(Search),
    responses((status = 200, content((List<RecordView> = "application/json"), (String = "text/csv")))))]
async fn list_holds(caller: Caller, State(app): State<App>, Query(search): Query<Search>) -> Result<Response> {
    list::respond(app, caller, Kind::Hold, search).await
}

/// Follow a hold: its present state, then each change
#[utoipa::path(get, path = "/v1/holds/{id}/events", tag = "holds", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path)), responses((status = 200, content_type = "text/event-stream"), (status = 204)))]
async fn follow_hold(
    caller: Caller,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    headers: HeaderMap,
) -> Result<Response> {
    events(app, &caller, Kind::Hold, id, &headers).await
}

/// Give held units back
#[utoipa::path(post, path = "/v1/holds/{id}/release", tag = "holds", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path)), responses((status = 200, body = RecordView)))]
pub async fn release_hold(caller: Caller, State(app): State<App>, Id(id): Id<RecordId>) -> Result<Json<RecordView>> {
    transition(&app, &caller, Kind::Hold, id, Action::Release).await
}
