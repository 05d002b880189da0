use axum::{Json, extract::State};
use firstcome_shared::ops::{
    journal::{self, FeedEvent, FeedQuery},
    paging::List,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::http::{App, Query, Result, Staff, problem::Document};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_events))
}

/// Read every outcome and every operator's change, oldest first
///
/// Pass the last `cursor` that you have as `after`, and you miss nothing and see nothing twice.
#[utoipa::path(get, path = "/v1/events", tag = "events", security(("admin" = ["read"])), params(FeedQuery),
    responses((status = 200, body = List<FeedEvent>),
        (status = 410, description = "Events after this cursor have been removed for their age.",
            body = Document, content_type = "application/problem+json")))]
async fn list_events(
    Staff(actor): Staff,
    State(app): State<App>,
    Query(query): Query<FeedQuery>,
) -> Result<Json<List<FeedEvent>>> {
    Ok(Json(journal::feed(&app.service, &actor, &query).await?))
}
