pub mod deliveries;

use axum::{Json, extract::State, http::StatusCode};
use firstcome_shared::{
    config::web_url,
    domain::{ChannelId, EventType, Timestamp, Webhook, url_may_receive_webhooks},
    store::{Db, Error, retry_conflicts, webhooks},
};
use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{
        Admin, Body, Id, Input, List, Problem, Query, Result,
        fields::{clearable, count_fault},
        list::Paging,
    },
};

const MAX_URL_BYTES: usize = 2_000;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(create_webhook, list_webhooks))
        .routes(routes!(get_webhook, patch_webhook, delete_webhook))
        .routes(routes!(deliveries::list_deliveries))
        .routes(routes!(deliveries::retry_deliveries))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
pub struct WebhookView {
    pub id: ChannelId,
    pub url: String,
    /// Null for all.
    pub events: Option<Vec<EventType>>,
    /// An answer of 410 turns it off.
    pub active: bool,
    pub created_at: Timestamp,
    /// Shown only when the webhook is created.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
}

impl From<Webhook> for WebhookView {
    fn from(Webhook { id, url, events, active, .. }: Webhook) -> Self {
        Self { id, url: url.into(), events, active, created_at: id.time(), secret: None }
    }
}

async fn find(db: &mut Db, id: ChannelId) -> Result<Webhook> {
    webhooks::all(db).await?.into_iter().find(|webhook| webhook.id == id).ok_or_else(|| Problem::not_found("webhook"))
}

fn checked_url(text: &str) -> Result<Url> {
    let fault = match web_url(text) {
        Err(invalid) => invalid.0,
        Ok(url) if url.as_str().len() > MAX_URL_BYTES => "must be at most 2,000 bytes long",
        Ok(url) if !url_may_receive_webhooks(&url) => "must not lead to a link-local address",
        Ok(url) => return Ok(url),
    };
    Err(Problem::invalid_field("url", fault))
}

fn checked_events(events: Option<Vec<EventType>>) -> Result<Option<Vec<EventType>>> {
    Problem::check(events.as_ref().and_then(|events| count_fault("events", events.len(), EventType::all().count())))?;
    Ok(events)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    #[schema(example = "https://shop.example/firstcome")]
    url: String,
    /// All by default.
    #[schema(min_items = 1)]
    events: Option<Vec<EventType>>,
}

impl Input for NewWebhook {}

/// Add a webhook
#[utoipa::path(post, path = "/v1/webhooks", tag = "webhooks", security(("admin" = [])),
    request_body = NewWebhook, responses((status = 201, body = WebhookView)))]
pub async fn create_webhook(
    _: Admin,
    State(app): State<App>,
    Body(new): Body<NewWebhook>,
) -> Result<(StatusCode, Json<WebhookView>)> {
    Ok((StatusCode::CREATED, Json(add_webhook(&app, ChannelId::generate(Timestamp::local_now()), new).await?)))
}

/// A repeat with the same `id` adds nothing, and gives the same webhook with its secret.
pub async fn add_webhook(app: &App, id: ChannelId, new: NewWebhook) -> Result<WebhookView> {
    let webhook = Webhook {
        id,
        url: checked_url(&new.url)?,
        events: checked_events(new.events)?,
        secret: rand::random(),
        active: true,
    };
    let insert = || async { webhooks::insert(&app.service.store, &webhook).await.map_err(Error::duplicate_as_race) };
    let Some(webhook) = retry_conflicts(insert).await? else {
        let detail = format!("There are already {} webhooks. Delete one first.", Webhook::MAX_COUNT);
        return Err(Problem::conflict("limit_reached", detail));
    };
    Ok(WebhookView { secret: Some(webhook.secret_text()), ..webhook.into() })
}

/// List webhooks, newest first
#[utoipa::path(get, path = "/v1/webhooks", tag = "webhooks", security(("admin" = [])),
    params(Paging), responses((status = 200, body = List<WebhookView>)))]
pub async fn list_webhooks(
    _: Admin,
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<WebhookView>>> {
    let page = paging.page()?;
    let mut all = webhooks::all(&mut app.service.reading.db().await?).await?;
    all.retain(|webhook| page.after.is_none_or(|after| webhook.id < after));
    Ok(Json(List::of(all, &page, |webhook| webhook.id).map(WebhookView::from)))
}

/// Read a webhook
#[utoipa::path(get, path = "/v1/webhooks/{id}", tag = "webhooks", security(("admin" = [])),
    params(("id" = ChannelId, Path)), responses((status = 200, body = WebhookView)))]
pub async fn get_webhook(_: Admin, State(app): State<App>, Id(id): Id<ChannelId>) -> Result<Json<WebhookView>> {
    Ok(Json(find(&mut app.service.reading.db().await?, id).await?.into()))
}

/// A field that is left out keeps its value.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WebhookPatch {
    url: Option<String>,
    /// Null for all.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<Vec<EventType>>, min_items = 1)]
    events: Option<Option<Vec<EventType>>>,
    /// While it is off, new events are not kept for it.
    active: Option<bool>,
}

impl Input for WebhookPatch {}

/// Change a webhook, or turn it on or off
#[utoipa::path(patch, path = "/v1/webhooks/{id}", tag = "webhooks", security(("admin" = [])),
    params(("id" = ChannelId, Path)), request_body = WebhookPatch, responses((status = 200, body = WebhookView)))]
pub async fn patch_webhook(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<ChannelId>,
    Body(patch): Body<WebhookPatch>,
) -> Result<Json<WebhookView>> {
    let mut tx = app.service.store.begin().await?;
    webhooks::lock_all(&mut tx).await?;
    let old = find(&mut tx, id).await?;
    let webhook = Webhook {
        url: patch.url.as_deref().map_or(Ok(old.url), checked_url)?,
        events: patch.events.map_or(Ok(old.events), checked_events)?,
        active: patch.active.unwrap_or(old.active),
        ..old
    };
    webhooks::update(&mut tx, &webhook).await?;
    tx.commit().await?;
    Ok(Json(webhook.into()))
}

/// Delete a webhook and its deliveries
#[utoipa::path(delete, path = "/v1/webhooks/{id}", tag = "webhooks", security(("admin" = [])),
    params(("id" = ChannelId, Path)), responses((status = 204)))]
pub async fn delete_webhook(_: Admin, State(app): State<App>, Id(id): Id<ChannelId>) -> Result<StatusCode> {
    let db = &mut app.service.store.db().await?;
    find(db, id).await?;
    webhooks::delete(db, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
