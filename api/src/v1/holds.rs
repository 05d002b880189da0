use firstcome_core::{
    domain::{Action, HoldView, Kind, RecordId, RecordView},
    input::{Extension, NewHold},
};
use firstcome_shared::ops::sale::search::RecordSearch;

use super::{
    prelude::*,
    records::{Wait, follow, list, show, submit, transition},
};

pub fn routes() -> Routes {
    routes!("holds": place_hold, list_holds, get_hold, follow_hold, extend_hold, release_hold)
}

/// Hold units for a cart
#[utoipa::path(post, path = "/v1/holds",
    responses((status = 202, description = "Pending", body = HoldView), (status = 200, body = HoldView)))]
async fn place_hold(
    buyer: Buyer,
    key: IdempotencyKey,
    Query(wait): Query<Wait>,
    Body(hold): Body<NewHold>,
) -> Result<Response> {
    submit(buyer.with_code(hold.access_code()), key, hold.into_ask(), wait).await
}

/// Read a hold
#[utoipa::path(get, path = "/v1/holds/{id}", responses((status = 200, body = HoldView)))]
async fn get_hold(call: ReadsRecords, Id(id): Id<RecordId>, Query(wait): Query<Wait>) -> Reply<RecordView> {
    show(&call, Kind::Hold, id, wait).await
}

/// List holds, newest first
#[utoipa::path(get, path = "/v1/holds",
    responses((status = 200, content((List<HoldView> = "application/json"), (String = "text/csv")))))]
async fn list_holds(call: ReadsRecords, query: Exportable<RecordSearch>) -> Result<Response> {
    list(&call, Kind::Hold, query).await
}

/// Stream a hold's current state, and then each change
#[utoipa::path(get, path = "/v1/holds/{id}/events",
    responses((status = 200, content_type = "text/event-stream"), (status = 204)))]
async fn follow_hold(call: ReadsRecords, Id(id): Id<RecordId>, headers: HeaderMap) -> Result<Response> {
    follow(&call, Kind::Hold, id, &headers).await
}

/// Extend a hold or an offer to at least the given number of seconds from now
#[utoipa::path(post, path = "/v1/holds/{id}/extend", responses((status = 200, body = HoldView)))]
async fn extend_hold(call: ForOrders, Id(id): Id<RecordId>, Body(extension): Body<Extension>) -> Reply<RecordView> {
    transition(&call, Kind::Hold, id, extension.into()).await
}

/// Release a hold's units
#[utoipa::path(post, path = "/v1/holds/{id}/release", responses((status = 200, body = HoldView)))]
async fn release_hold(call: CancelsRecords, Id(id): Id<RecordId>, _: NoBody) -> Reply<RecordView> {
    transition(&call, Kind::Hold, id, Action::Release).await
}
