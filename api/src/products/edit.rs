//! A product's settings. Only its first units come in here; after that, stock changes by adjustment.

use axum::{Json, extract::State, http::StatusCode};
use firstcome_shared::{
    domain::{Product, Sku, Stock, StockId, Terms, Timestamp},
    store::{self, products},
};
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{ProductView, not_found, view};
use crate::{
    app::App,
    http::{
        Admin, Body, Caller, FieldError, Id, Input, Problem, Result,
        fields::{CustomerLimit, Name, Price, Seconds, Units, clearable, raw_window_fault, window_fault},
    },
};

pub const DEFAULT_HOLD_SECONDS: i64 = 600;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewProduct {
    sku: Sku,
    name: Name,
    stock: Units,
    price: Price,
    limit_per_customer: Option<CustomerLimit>,
    starts_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
    /// True by default.
    active: Option<bool>,
    /// 600 by default.
    hold_seconds: Option<Seconds>,
    /// Without it, a confirmed order never expires.
    payment_seconds: Option<Seconds>,
}

impl Input for NewProduct {
    fn further_faults(fields: &Map<String, Value>) -> Option<FieldError> {
        raw_window_fault(fields)
    }
}

/// Create a product
#[utoipa::path(post, path = "/v1/products", tag = "products", security(("admin" = [])),
    request_body = NewProduct, responses((status = 201, body = ProductView)))]
pub async fn create_product(
    _: Admin,
    State(app): State<App>,
    Body(new): Body<NewProduct>,
) -> Result<(StatusCode, Json<ProductView>)> {
    Problem::check(window_fault(new.starts_at, new.ends_at))?;
    let limit = new.limit_per_customer.map(|limit| limit.0);
    let terms = Terms { active: new.active.unwrap_or(true), starts_at: new.starts_at, ends_at: new.ends_at, limit };
    let mut product = Product {
        sku: new.sku,
        name: new.name.0,
        price: new.price.0,
        hold_seconds: new.hold_seconds.map_or(DEFAULT_HOLD_SECONDS, |seconds| seconds.0),
        payment_seconds: new.payment_seconds.map(|seconds| seconds.0),
        created_at: Timestamp::default(),
        stock: Stock::empty(StockId(0), terms),
    };
    let mut locked = match products::insert(&app.service.store, &mut product).await {
        Err(store::Error::Duplicate) => {
            let taken = Problem::conflict("already_exists", "A product with this SKU exists.");
            return Err(taken.on_field("sku", "belongs to another product"));
        }
        inserted => inserted?,
    };
    locked.books.adjust(product.stock.id, new.stock.0, None)?;
    product.stock = locked.books.stocks[&product.stock.id].clone();
    locked.commit().await?;
    Ok((StatusCode::CREATED, Json(view(&app, &Caller::Admin, product))))
}

/// A field that is left out keeps its value; `null` clears an optional one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProductPatch {
    name: Option<Name>,
    price: Option<Price>,
    #[serde(default, deserialize_with = "clearable")]
    limit_per_customer: Option<Option<CustomerLimit>>,
    #[serde(default, deserialize_with = "clearable")]
    starts_at: Option<Option<Timestamp>>,
    #[serde(default, deserialize_with = "clearable")]
    ends_at: Option<Option<Timestamp>>,
    active: Option<bool>,
    hold_seconds: Option<Seconds>,
    #[serde(default, deserialize_with = "clearable")]
    payment_seconds: Option<Option<Seconds>>,
}

impl Input for ProductPatch {
    fn further_faults(fields: &Map<String, Value>) -> Option<FieldError> {
        raw_window_fault(fields)
    }
}

/// Change a product's settings
///
/// The change governs requests sent after it returns, and spares those already accepted.
#[utoipa::path(patch, path = "/v1/products/{sku}", tag = "products", security(("admin" = [])),
    params(("sku" = Sku, Path)), request_body = ProductPatch, responses((status = 200, body = ProductView)))]
pub async fn patch_product(
    _: Admin,
    State(app): State<App>,
    Id(sku): Id<Sku>,
    Body(patch): Body<ProductPatch>,
) -> Result<Json<ProductView>> {
    let (mut locked, mut product) = products::lock(&app.service.store, &sku).await?.ok_or_else(not_found)?;
    let old = product.stock.terms;
    let terms = Terms {
        active: patch.active.unwrap_or(old.active),
        starts_at: patch.starts_at.unwrap_or(old.starts_at),
        ends_at: patch.ends_at.unwrap_or(old.ends_at),
        limit: patch.limit_per_customer.map_or(old.limit, |limit| limit.map(|limit| limit.0)),
    };
    Problem::check(window_fault(terms.starts_at, terms.ends_at))?;
    product.stock.terms = terms;
    product.name = patch.name.map_or(product.name, |name| name.0);
    product.price = patch.price.map_or(product.price, |price| price.0);
    product.hold_seconds = patch.hold_seconds.map_or(product.hold_seconds, |seconds| seconds.0);
    product.payment_seconds = patch.payment_seconds.map_or(product.payment_seconds, |it| it.map(|seconds| seconds.0));

    products::update(&mut locked, &product).await?;
    product.stock.version = locked.books.stocks[&product.stock.id].version;
    locked.commit().await?;
    Ok(Json(view(&app, &Caller::Admin, product)))
}
