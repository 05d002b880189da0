//! Drops: creating one, watching its line, and giving its draw the public value.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    routing::{get, post},
};
use firstcome_core::{
    domain::{DrawStatus, DropId, DropWithProducts, ProductDrop, Status},
    input::{DEFAULT_OFFER_SECONDS, DropPatch},
};
use firstcome_shared::{
    ops::{
        drops::{self, draws},
        paging::List,
        removal,
    },
    runtime::clock,
};
use serde_json::{Value, json};

use super::{
    answer::{Answer, Id},
    context::PageContext,
    form::{Control::*, Field, Form},
    submission::Submission,
    wording::Done,
};
use crate::{http::App, views::DrawView};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/drops", get(list))
        .route("/admin/drops/new", get(new).post(create))
        .route("/admin/drops/{id}", get(show).post(edit))
        .route("/admin/drops/{id}/draw", post(give_value))
        .route("/admin/drops/{id}/archive", post(archive))
        .route("/admin/drops/{id}/delete", post(delete))
}

fn path(id: &DropId) -> String {
    format!("/admin/drops/{id}")
}

fn settings() -> Vec<Field> {
    vec![
        Text.field("name", "Name").required(),
        Number.field("limit_per_customer", "Limit per customer").hint("Over all the SKUs together."),
        List.field("skus", "SKUs").required().hint("Up to 200 products that exist, such as the sizes of a shoe."),
        Time.field("starts_at", "Start").required().hint("The draw is made, and the sale begins."),
        Time.field("ends_at", "End").required().hint("Whoever still waits is told."),
        Time.field("entries_open_at", "Entries open").hint("Before the start for a draw. Empty: at the start."),
        Number.field("offer_seconds", "Seconds for an offer").required().hint("How long a winner has to check out."),
        Text.field("public_source", "Public source")
            .hint("A value that is published after the start. You must then type it in."),
        Text.field("early_access.group", "Early access: group").hint("As in the `groups` of customers' tokens."),
        Time.field("early_access.starts_at", "Early access: start"),
        Number.field("early_access.units", "Early access: units"),
    ]
}

fn value() -> Vec<Field> {
    vec![
        Text.field("public_value", "Public value")
            .required()
            .hint("Exactly as it was published. It cannot be changed."),
    ]
}

/// As the form has them.
fn settings_of(DropWithProducts { drop, products }: &DropWithProducts) -> Value {
    let mut settings = json!(drop.terms);
    (settings["name"], settings["skus"]) = (json!(drop.name), products.iter().map(|it| json!(it.sku)).collect());
    settings
}

fn state(drop: &ProductDrop) -> &'static str {
    match clock::now() {
        _ if drop.terms.archived => "archived",
        now if now >= drop.terms.ends_at => "ended",
        now if drop.awaits_value(now) => "needs_value",
        now if now >= drop.terms.starts_at && drop.awaits_draw() => "drawing",
        now if now >= drop.terms.starts_at => "open",
        now if now >= drop.terms.entries_open_at() => "taking_entries",
        _ => "not_started",
    }
}

#[derive(Template)]
#[template(path = "console/drops.html")]
struct ListPage<'a> {
    page: &'a PageContext,
    drops: List<DropWithProducts>,
}

async fn list(page: PageContext) -> Answer {
    let drops = drops::list(page.service(), &page.actor, &page.catalogue_search()).await?;
    page.render(&ListPage { page: &page, drops })
}

async fn new(page: PageContext) -> Answer {
    page.render_new(
        "drop",
        page.form(settings(), json!({ "offer_seconds": DEFAULT_OFFER_SECONDS, "limit_per_customer": 1 })),
    )
}

async fn create(form: Submission) -> Answer {
    let id = DropId::from_bytes(form.once()?.to_bytes());
    let created = async { drops::create(form.service(), &form.actor, Some(id), form.input(&settings())?).await }.await;
    form.conclude(created, (&path(&id), Done::Created), new).await
}

#[derive(Template)]
#[template(path = "console/drop.html")]
struct DropPage<'a> {
    page: &'a PageContext,
    found: &'a DropWithProducts,
    drop: &'a ProductDrop,
    draw: DrawView,
    settings: Form,
    value: Form,
}

impl DropPage<'_> {
    fn counts(&self) -> [(Status, i64); 6] {
        use Status::*;
        [Waiting, Offered, Ordered, Lapsed, Left, Lost].map(|status| (status, self.drop.tally.count(status)))
    }

    /// The length of the longest bar.
    fn scale(&self) -> i64 {
        let stocks = self.found.products.iter().map(|product| &product.stock);
        stocks.map(|stock| self.drop.tally.waiting_for(stock.id).max(stock.counts().total())).max().unwrap_or(0).max(1)
    }
}

async fn show(page: PageContext, Id(id): Id<DropId>) -> Answer {
    let found: Arc<_> = drops::get(page.service(), id).await?;
    let (settings, value) = (page.edit_form(settings(), settings_of(&found)), page.form(value(), ()));
    let (drop, draw) = (&found.drop, DrawView::new(&page.app, &found.drop));
    page.render(&DropPage { page: &page, found: &found, drop, draw, settings, value })
}

async fn edit(Id(id): Id<DropId>, form: Submission) -> Answer {
    let saved = async {
        let current = settings_of(&*drops::get(form.service(), id).await?);
        drops::update(form.service(), &form.actor, id, form.patch(&settings(), current)?).await
    };
    let saved = saved.await;
    form.conclude(saved, (&path(&id), Done::Saved), |page| show(page, Id(id))).await
}

async fn give_value(Id(id): Id<DropId>, form: Submission) -> Answer {
    let given = async { draws::give_value(form.service(), &form.actor, id, &form.input(&value())?).await }.await;
    form.conclude(given, (&path(&id), Done::Saved), |page| show(page, Id(id))).await
}

async fn archive(Id(id): Id<DropId>, form: Submission) -> Answer {
    drops::update(form.service(), &form.actor, id, DropPatch::archive()).await?;
    Ok(Done::Archived.at(&path(&id)))
}

async fn delete(Id(id): Id<DropId>, form: Submission) -> Answer {
    form.after_deleting(removal::delete_drop(form.service(), &form.actor, id).await, "/admin/drops")
}
