use axum::{Json, extract::State};
use firstcome_shared::{
    domain::{Attempt, ChannelId, Delivery, DeliveryStatus, Timestamp},
    store::{Page, outbox},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::find;
use crate::{
    app::App,
    http::{Admin, Id, List, Query, Result, fields::PageLimit, list::page},
};

const RETRIES_A_COMMIT: usize = 1_000;

#[derive(Serialize, ToSchema)]
#[schema(as = Delivery)]
pub struct DeliveryView {
    /// The `webhook-id` header, the same on every attempt.
    pub id: String,
    #[serde(rename = "type")]
    pub event: String,
    pub status: DeliveryStatus,
    /// The latest 20, oldest first.
    pub attempts: Vec<Attempt>,
    pub next_attempt_at: Option<Timestamp>,
    pub created_at: Timestamp,
    /// The body that is sent.
    #[schema(value_type = Object)]
    pub payload: serde_json::Value,
}

impl From<Delivery> for DeliveryView {
    fn from(delivery: Delivery) -> Self {
        Self {
            id: delivery.webhook_id(),
            next_attempt_at: (delivery.status == DeliveryStatus::Pending).then_some(delivery.due_at),
            created_at: delivery.id.time(),
            payload: serde_json::from_str(&delivery.payload).unwrap_or_default(),
            event: delivery.event,
            status: delivery.status,
            attempts: delivery.attempts,
        }
    }
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DeliverySearch {
    #[param(inline)]
    pub status: Option<DeliveryStatus>,
    #[param(inline)]
    pub limit: Option<PageLimit>,
    pub after: Option<String>,
}

/// List a webhook's deliveries and their attempts, newest first
#[utoipa::path(get, path = "/v1/webhooks/{id}/deliveries", tag = "webhooks", security(("admin" = [])),
    params(("id" = ChannelId, Path), DeliverySearch), responses((status = 200, body = List<DeliveryView>)))]
pub async fn list_deliveries(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<ChannelId>,
    Query(search): Query<DeliverySearch>,
) -> Result<Json<List<DeliveryView>>> {
    let page = page(search.limit, search.after.as_deref())?;
    let db = &mut app.service.reading.db().await?;
    find(db, id).await?;
    let found = outbox::list(db, id, search.status, &page).await?;
    Ok(Json(List::of(found, &page, |delivery| delivery.id).map(DeliveryView::from)))
}

#[derive(Serialize, ToSchema)]
pub struct Retried {
    pub retried: usize,
}

/// Send all failed deliveries again
///
/// Those that are waiting out a pause after a failed attempt go too. A webhook that is off sends them once it is on.
#[utoipa::path(post, path = "/v1/webhooks/{id}/retry", tag = "webhooks", security(("admin" = [])),
    params(("id" = ChannelId, Path)), responses((status = 200, body = Retried)))]
pub async fn retry_deliveries(_: Admin, State(app): State<App>, Id(id): Id<ChannelId>) -> Result<Json<Retried>> {
    let db = &mut app.service.reading.db().await?;
    find(db, id).await?;
    let (mut page, mut retried) = (Page::first(RETRIES_A_COMMIT), 0);
    loop {
        let ids = outbox::undelivered(db, id, &page).await?;
        let Some(&last) = ids.last() else { return Ok(Json(Retried { retried })) };
        retried += outbox::retry_now(db, id, &ids).await?;
        page.after = Some(last);
    }
}
