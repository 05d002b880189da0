use firstcome_core::{
    domain::{Action, DropId, EntryView, Kind, RecordId, RecordView},
    input::{Disqualification, NewEntry},
};
use firstcome_shared::ops::{drops, sale::search::RecordSearch};

use super::{
    prelude::*,
    records::{Wait, follow, list, show, submit, transition},
};
use crate::views;

pub fn routes() -> Routes {
    routes!("entries": enter_drop, list_entries, get_entry, follow_entry, admit_entry, leave_drop, disqualify_entry)
}

/// Enter a drop
///
/// An entry made before the drop's start takes part in the draw. A later entry joins the drop's line directly.
#[utoipa::path(post, path = "/v1/drops/{id}/entries",
    responses((status = 202, description = "Pending", body = EntryView), (status = 200, body = EntryView)))]
async fn enter_drop(
    buyer: Buyer,
    Id(id): Id<DropId>,
    key: IdempotencyKey,
    Query(wait): Query<Wait>,
    Body(entry): Body<NewEntry>,
) -> Result<Response> {
    submit(buyer.with_code(None), key, entry.into_ask(id)?, wait).await
}

/// Read an entry
#[utoipa::path(get, path = "/v1/entries/{id}", responses((status = 200, body = EntryView)))]
async fn get_entry(call: ReadsRecords, Id(id): Id<RecordId>, Query(wait): Query<Wait>) -> Reply<RecordView> {
    show(&call, Kind::Entry, id, wait).await
}

/// List entries, newest first
#[utoipa::path(get, path = "/v1/entries",
    responses((status = 200, content((List<EntryView> = "application/json"), (String = "text/csv")))))]
async fn list_entries(call: ReadsRecords, query: Exportable<RecordSearch>) -> Result<Response> {
    list(&call, Kind::Entry, query).await
}

/// Stream an entry's current state, and then each change of its status
#[utoipa::path(get, path = "/v1/entries/{id}/events",
    responses((status = 200, content_type = "text/event-stream"), (status = 204)))]
async fn follow_entry(call: ReadsRecords, Id(id): Id<RecordId>, headers: HeaderMap) -> Result<Response> {
    follow(&call, Kind::Entry, id, &headers).await
}

/// Let a duplicate entry take part in the draw
///
/// This works only until the draw's list closes. An entry that is no duplicate stays as it is.
#[utoipa::path(post, path = "/v1/entries/{id}/admit", responses((status = 200, body = EntryView)))]
async fn admit_entry(call: ForOrders, Id(id): Id<RecordId>, _: NoBody) -> Reply<RecordView> {
    transition(&call, Kind::Entry, id, Action::Admit).await
}

/// Give up an entry's place, or its offer
#[utoipa::path(post, path = "/v1/entries/{id}/leave", responses((status = 200, body = EntryView)))]
async fn leave_drop(call: CancelsRecords, Id(id): Id<RecordId>, _: NoBody) -> Reply<RecordView> {
    Ok(Json(views::record(&call, &call.actor, &drops::leave(&call.service, &call.transitions, &call.actor, id).await?)))
}

/// Disqualify an entry's customer from the drop
///
/// The entry loses its place or its offer, and the customer is notified by mail. If the draw's list has been published,
/// the list does not change.
#[utoipa::path(post, path = "/v1/entries/{id}/disqualify", responses((status = 200, body = EntryView)))]
async fn disqualify_entry(
    call: ForOrders,
    Id(id): Id<RecordId>,
    Body(asked): Body<Disqualification>,
) -> Reply<RecordView> {
    Ok(Json(views::record(&call, &call.actor, &drops::disqualify(&call.service, &call.actor, id, &asked).await?)))
}
