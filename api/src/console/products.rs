use askama::Template;
use axum::{
    Json, Router,
    response::Response,
    routing::{get, post},
};
use firstcome_shared::{
    domain::{LedgerEntry, Sku},
    store::{Page, ledger, products},
};
use serde_json::json;

use super::{
    form::{Control::*, Field, Form},
    visit::{PAGE_ROWS, Sent, Visit, setting},
    wording::Done,
};
use crate::{
    app::App,
    http::{Admin, Caller, Id, IdempotencyKey, List, Problem, Query, Result, csv::Format},
    products::{
        ProductView,
        adjust::adjust_stock,
        edit::{DEFAULT_HOLD_SECONDS, create_product, patch_product},
        get_product,
        ledger::{LedgerQuery, list_ledger},
        list_products,
    },
};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/products", get(list))
        .route("/admin/products/new", get(new).post(create))
        .route("/admin/products/{sku}", get(show).post(edit))
        .route("/admin/products/{sku}/active", post(pause_or_resume))
        .route("/admin/products/{sku}/adjust", post(adjust))
        .route("/admin/products/{sku}/ledger", get(show_ledger))
}

/// In capitals, so that the SKU `new` has a page too.
pub fn path(sku: &Sku) -> String {
    format!("/admin/products/{}", sku.normalised())
}

fn settings() -> Vec<Field> {
    vec![
        Text.field("name", "Name").required(),
        Money.field("price", "Price").required(),
        Time.field("starts_at", "Start").hint("Empty: on sale at once."),
        Time.field("ends_at", "End").hint("Empty: until it is sold out."),
        Number.field("hold_seconds", "Seconds to hold").required().hint("How long a cart keeps its units."),
        Number.field("payment_seconds", "Seconds to pay").hint("Empty: an unpaid order never expires."),
        Number.field("limit_per_customer", "Limit per customer").hint("Held and sold units together."),
    ]
}

fn new_fields() -> Vec<Field> {
    let sku = Text.field("sku", "SKU").required().hint("Such as SNEAKER-42. It cannot be changed later.");
    let active = Switch.field("active", "Active").hint("Otherwise it starts out paused.");
    [sku, Number.field("stock", "Units").required()].into_iter().chain(settings()).chain([active]).collect()
}

fn adjustment() -> Vec<Field> {
    vec![
        Number.field("delta", "Change").required().hint("50 adds units, -50 removes them."),
        Text.field("note", "Note").hint("Goes into the ledger."),
    ]
}

#[derive(Template)]
#[template(path = "console/products.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    products: List<ProductView>,
}

async fn list(visit: Visit) -> Result<Response> {
    let Json(products) = list_products(Caller::Admin, visit.state(), Query(visit.paging())).await?;
    visit.render(&ListPage { visit: &visit, products })
}

async fn new(visit: Visit) -> Result<Response> {
    let defaults = json!({ "hold_seconds": DEFAULT_HOLD_SECONDS, "active": true });
    visit.render_new("product", visit.form(new_fields(), defaults))
}

async fn create(sent: Sent) -> Result<Response> {
    let created = async { create_product(Admin, sent.state(), sent.body(&new_fields())?).await }.await;
    let problem = match created {
        Ok((_, Json(product))) => return Ok(Done::Created.at(&path(&product.sku))),
        Err(problem) => problem,
    };
    if let ("already_exists", Some(Ok(sku))) = (problem.0.code, sent.get("sku").map(str::parse)) {
        let Json(product) = get_product(Caller::Admin, sent.state(), Id(sku)).await?;
        // A double click: the first request has made the product, and the browser shows the answer to the second.
        if product.created_at >= sent.once()?.time() && sent.get("name") == Some(&product.name) {
            return Ok(Done::Created.at(&path(&product.sku)));
        }
    }
    new(sent.refused(problem)).await
}

#[derive(Template)]
#[template(path = "console/product.html")]
struct ProductPage<'a> {
    visit: &'a Visit,
    product: &'a ProductView,
    settings: Form,
    adjustment: Form,
}

async fn show(visit: Visit, Id(sku): Id<Sku>) -> Result<Response> {
    let Json(product) = &get_product(Caller::Admin, visit.state(), Id(sku)).await?;
    let (settings, adjustment) = (visit.form(settings(), product), visit.form(adjustment(), ()));
    visit.render(&ProductPage { visit: &visit, product, settings, adjustment })
}

async fn edit(Id(sku): Id<Sku>, sent: Sent) -> Result<Response> {
    let saved = async { patch_product(Admin, sent.state(), Id(sku.clone()), sent.body(&settings())?).await }.await;
    sent.conclude(saved, (&path(&sku), Done::Saved), |visit| show(visit, Id(sku))).await
}

async fn pause_or_resume(Id(sku): Id<Sku>, sent: Sent) -> Result<Response> {
    let active = setting("active", sent.get("active") == Some("true"))?;
    let Json(product) = patch_product(Admin, sent.state(), Id(sku), active).await?;
    Ok(Done::Saved.at(&path(&product.sku)))
}

async fn adjust(Id(sku): Id<Sku>, sent: Sent) -> Result<Response> {
    let key = sent.once().map(|once| IdempotencyKey(format!("console {once}")));
    let adjusted = async { adjust_stock(Admin, sent.state(), Id(sku.clone()), key, sent.body(&adjustment())?).await };
    let adjusted = adjusted.await.map_err(|problem| match problem.0.code {
        "insufficient_stock" => problem.on_field("delta", "would remove more units than are available"),
        _ => problem,
    });
    sent.conclude(adjusted, (&path(&sku), Done::Adjusted), |visit| show(visit, Id(sku))).await
}

#[derive(Template)]
#[template(path = "console/ledger.html")]
struct LedgerPage<'a> {
    visit: &'a Visit,
    product: ProductView,
    entries: List<LedgerEntry>,
}

/// Newest first. Entries are numbered without gaps, so a page is a range of numbers.
async fn show_ledger(visit: Visit, Id(sku): Id<Sku>) -> Result<Response> {
    if visit.wants_csv() {
        let query = LedgerQuery { format: Some(Format::Csv), ..LedgerQuery::default() };
        return list_ledger(Admin, visit.state(), Id(sku), Query(query)).await;
    }
    let db = &mut visit.app.service.reading.db().await?;
    let product = products::by_sku(db, &sku).await?.ok_or_else(|| Problem::not_found("product"))?;
    let asked = visit.query.get("after").and_then(|newest| newest.parse().ok());
    let newest = asked.unwrap_or(i64::MAX).clamp(0, product.stock.ledger_sequence.max(0));
    let older = (newest - PAGE_ROWS).max(0);
    let page = Page { after: Some(older), limit: (newest - older) as usize };
    let data = ledger::list(db, product.stock.id, &page).await?.into_iter().rev().collect();
    let entries = List { data, next: (older > 0).then(|| older.to_string()) };
    let product = crate::products::view(&visit.app, &Caller::Admin, product);
    visit.render(&LedgerPage { visit: &visit, product, entries })
}
