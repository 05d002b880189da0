pub mod adjust;
pub mod edit;
pub mod ledger;

use axum::{Json, extract::State};
use firstcome_shared::{
    domain::{Product, Sku, Timestamp},
    store::products,
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Caller, Id, List, Problem, Query, Result, list::Paging},
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(edit::create_product, list_products))
        .routes(routes!(get_product, edit::patch_product))
        .routes(routes!(adjust::adjust_stock))
        .routes(routes!(ledger::list_ledger))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Product)]
pub struct ProductView {
    pub sku: Sku,
    pub name: String,
    /// In minor units.
    pub price: i64,
    pub currency: String,
    pub available: i64,
    /// Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<i64>,
    /// Confirmed and paid units, and those refunded without restock. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sold: Option<i64>,
    pub limit_per_customer: Option<i64>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub active: bool,
    pub hold_seconds: i64,
    pub payment_seconds: Option<i64>,
    pub created_at: Timestamp,
    /// Rises with every change of a count or a setting.
    pub version: i64,
}

pub fn view(app: &App, caller: &Caller, product: Product) -> ProductView {
    let Product { sku, name, price, hold_seconds, payment_seconds, created_at, stock } = product;
    ProductView {
        sku,
        name,
        price,
        currency: app.settings.currency.to_string(),
        available: stock.available,
        held: caller.is_admin().then_some(stock.held),
        sold: caller.is_admin().then_some(stock.sold),
        limit_per_customer: stock.terms.limit,
        starts_at: stock.terms.starts_at,
        ends_at: stock.terms.ends_at,
        active: stock.terms.active,
        hold_seconds,
        payment_seconds,
        created_at,
        version: stock.version,
    }
}

fn not_found() -> Problem {
    Problem::not_found("product")
}

/// Read a product
#[utoipa::path(get, path = "/v1/products/{sku}", tag = "products", security(("customer" = []), ("admin" = [])),
    params(("sku" = Sku, Path)), responses((status = 200, body = ProductView)))]
pub async fn get_product(caller: Caller, State(app): State<App>, Id(sku): Id<Sku>) -> Result<Json<ProductView>> {
    let product = products::by_sku(&mut app.service.reading.db().await?, &sku).await?;
    let product = product.filter(|product| product.stock.terms.active || caller.is_admin()).ok_or_else(not_found)?;
    Ok(Json(view(&app, &caller, product)))
}

/// List products, by SKU
#[utoipa::path(get, path = "/v1/products", tag = "products", security(("customer" = []), ("admin" = [])),
    params(Paging), responses((status = 200, body = List<ProductView>)))]
pub async fn list_products(
    caller: Caller,
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<ProductView>>> {
    let page = paging.page()?;
    let products = products::list(&mut app.service.reading.db().await?, !caller.is_admin(), &page).await?;
    Ok(Json(List::of(products, &page, |product| product.sku.clone()).map(|product| view(&app, &caller, product))))
}
