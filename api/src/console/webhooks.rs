use askama::Template;
use axum::{
    Json, Router,
    response::Response,
    routing::{get, post},
};
use firstcome_shared::domain::{ChannelId, DeliveryStatus, EventType};
use strum::VariantArray;

use super::{
    form::{Control::*, Field, Form},
    visit::{Sent, Visit, setting},
    wording::Done,
};
use crate::{
    app::App,
    http::{Admin, Id, List, Query, Result},
    webhooks::{
        WebhookView, add_webhook, delete_webhook,
        deliveries::{DeliveryView, list_deliveries, retry_deliveries},
        get_webhook, list_webhooks, patch_webhook,
    },
};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/webhooks", get(list))
        .route("/admin/webhooks/new", get(new).post(create))
        .route("/admin/webhooks/{id}", get(show).post(edit))
        .route("/admin/webhooks/{id}/active", post(turn_on_or_off))
        .route("/admin/webhooks/{id}/delete", post(delete))
        .route("/admin/webhooks/{id}/deliveries", get(deliveries))
        .route("/admin/webhooks/{id}/retry", post(retry))
}

fn path(id: &ChannelId) -> String {
    format!("/admin/webhooks/{id}")
}

fn state(webhook: &WebhookView) -> &'static str {
    if webhook.active { "on" } else { "off" }
}

fn settings() -> Vec<Field> {
    vec![
        Text.field("url", "URL").required().hint("Such as https://shop.example/firstcome"),
        AnyOf.field("events", "Events").words(EventType::all()).hint("With none ticked, it gets them all."),
    ]
}

#[derive(Template)]
#[template(path = "console/webhooks.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    webhooks: List<WebhookView>,
}

async fn list(visit: Visit) -> Result<Response> {
    let Json(webhooks) = list_webhooks(Admin, visit.state(), Query(visit.paging())).await?;
    visit.render(&ListPage { visit: &visit, webhooks })
}

async fn new(visit: Visit) -> Result<Response> {
    visit.render_new("webhook", visit.form(settings(), ()))
}

#[derive(Template)]
#[template(path = "console/webhook.html")]
struct WebhookPage<'a> {
    visit: &'a Visit,
    webhook: &'a WebhookView,
    settings: Form,
}

fn render(visit: &Visit, webhook: &WebhookView) -> Result<Response> {
    visit.render(&WebhookPage { visit, webhook, settings: visit.form(settings(), webhook) })
}

/// Answers with the page itself: a redirect would have to carry the secret.
async fn create(sent: Sent) -> Result<Response> {
    let id = ChannelId::from_bytes(sent.once()?.to_bytes());
    let created = async { add_webhook(&sent.0.app, id, sent.body(&settings())?.0).await }.await;
    match created {
        Ok(webhook) => render(&sent.0, &webhook),
        Err(problem) => new(sent.refused(problem)).await,
    }
}

async fn show(visit: Visit, id: Id<ChannelId>) -> Result<Response> {
    render(&visit, &get_webhook(Admin, visit.state(), id).await?.0)
}

async fn edit(Id(id): Id<ChannelId>, sent: Sent) -> Result<Response> {
    let saved = async { patch_webhook(Admin, sent.state(), Id(id), sent.body(&settings())?).await }.await;
    sent.conclude(saved, (&path(&id), Done::Saved), |visit| show(visit, Id(id))).await
}

async fn turn_on_or_off(id: Id<ChannelId>, sent: Sent) -> Result<Response> {
    let active = setting("active", sent.get("active") == Some("true"))?;
    let Json(webhook) = patch_webhook(Admin, sent.state(), id, active).await?;
    Ok(Done::Saved.at(&path(&webhook.id)))
}

async fn delete(id: Id<ChannelId>, sent: Sent) -> Result<Response> {
    match delete_webhook(Admin, sent.state(), id).await {
        Err(problem) if problem.0.code != "not_found" => Err(problem),
        _ => Ok(Done::Deleted.at("/admin/webhooks")),
    }
}

fn filters() -> Vec<Field> {
    vec![OneOf.field("status", "Status").words(DeliveryStatus::VARIANTS)]
}

#[derive(Template)]
#[template(path = "console/deliveries.html")]
struct DeliveriesPage<'a> {
    visit: &'a Visit,
    webhook: WebhookView,
    search: Form,
    deliveries: List<DeliveryView>,
}

async fn deliveries(visit: Visit, Id(id): Id<ChannelId>) -> Result<Response> {
    let Json(webhook) = get_webhook(Admin, visit.state(), Id(id)).await?;
    let Json(deliveries) = list_deliveries(Admin, visit.state(), Id(id), Query(visit.search(&filters())?)).await?;
    visit.render(&DeliveriesPage { visit: &visit, webhook, search: visit.search_form(filters()), deliveries })
}

async fn retry(Id(id): Id<ChannelId>, sent: Sent) -> Result<Response> {
    let Json(_) = retry_deliveries(Admin, sent.state(), Id(id)).await?;
    Ok(Done::Retrying.at(&format!("{}/deliveries", path(&id))))
}
