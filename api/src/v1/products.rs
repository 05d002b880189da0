use firstcome_core::{
    domain::{LedgerEntry, Sku},
    input::{Adjustment, NewProduct, ProductPatch},
};
use firstcome_shared::ops::{books::ledger, catalogue::products, paging::CatalogueSearch};

use serde::Serialize;
use utoipa::ToSchema;

use super::prelude::*;
use crate::{
    export::{self, Style},
    views::ProductView,
};

pub fn routes() -> Routes {
    routes!("products": create_product, list_products, get_product, patch_product, delete_product, adjust_stock,
        list_ledger)
}

/// Create a product
#[utoipa::path(post, path = "/v1/products", responses((status = 201, body = ProductView)))]
async fn create_product(call: ForCatalogue, Creating(once, new): Creating<NewProduct>) -> Result<Response> {
    let product = products::create(&call.service, &call.actor, once.by(&call.actor), new).await?;
    Ok(created(StatusCode::CREATED, product.map(|product| ProductView::new(&call, &call.actor, product))))
}

/// List products, by SKU
#[utoipa::path(get, path = "/v1/products", responses((status = 200, body = List<ProductView>)))]
async fn list_products(call: Caller, query: Listing<CatalogueSearch>) -> Reply<List<ProductView>> {
    let products = products::list(&call.service, &call.actor, &query.search, &query.paging).await?;
    Ok(Json(products.map(|product| ProductView::new(&call, &call.actor, product))))
}

/// Read a product
#[utoipa::path(get, path = "/v1/products/{sku}", responses((status = 200, body = ProductView)))]
async fn get_product(call: Caller, Id(sku): Id<Sku>) -> Reply<ProductView> {
    Ok(Json(ProductView::new(&call, &call.actor, products::get(&call.service, &call.actor, &sku).await?)))
}

/// Change a product's settings
///
/// The change applies to requests that are sent after this call returns, and not to requests that were already
/// accepted.
#[utoipa::path(patch, path = "/v1/products/{sku}", responses((status = 200, body = ProductView)))]
async fn patch_product(call: ForCatalogue, Id(sku): Id<Sku>, Body(patch): Body<ProductPatch>) -> Reply<ProductView> {
    Ok(Json(ProductView::new(&call, &call.actor, products::update(&call.service, &call.actor, &sku, patch).await?)))
}

#[derive(Serialize, ToSchema)]
struct AdjustedProduct {
    #[serde(flatten)]
    #[schema(inline)]
    product: ProductView,
    /// How many more units are held and sold than the `stock` that was sent. It is 0 if the supply now equals `stock`,
    /// and is left out unless `stock` was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    shortfall: Option<i64>,
}

/// Add or remove units, or set the supply
#[utoipa::path(post, path = "/v1/products/{sku}/adjustments",
    params(("Idempotency-Key" = Option<String>, Header, description = "Required with `delta`.")),
    responses((status = 200, body = AdjustedProduct)))]
async fn adjust_stock(
    call: ForCatalogue,
    Id(sku): Id<Sku>,
    once: Once,
    Body(adjustment): Body<Adjustment>,
) -> Reply<AdjustedProduct> {
    let (key, sets_supply) = (once.key.map(|IdempotencyKey(key)| key), adjustment.stock.is_some());
    let (product, shortfall) = products::adjust(&call.service, &call.actor, &sku, key.as_deref(), adjustment).await?;
    Ok(Json(AdjustedProduct {
        product: ProductView::new(&call, &call.actor, product),
        shortfall: sets_supply.then_some(shortfall),
    }))
}

/// Read a product's ledger, oldest first
#[utoipa::path(get, path = "/v1/products/{sku}/ledger",
    responses((status = 200, content((List<LedgerEntry> = "application/json"), (String = "text/csv")))))]
async fn list_ledger(Staff(call): Staff, Id(sku): Id<Sku>, query: Exportable<NoFilters>) -> Result<Response> {
    Ok(match query.as_csv {
        true => export::ledger(call.app, call.actor, sku, Style::Program).await?,
        false => Json(ledger::list(&call.service, &call.actor, &sku, &query.paging).await?).into_response(),
    })
}

/// Delete a product that has no orders or holds
///
/// A product that has orders or holds can be archived instead.
#[utoipa::path(delete, path = "/v1/products/{sku}", responses((status = 204)))]
async fn delete_product(call: ForCatalogue, Id(sku): Id<Sku>, _: NoBody) -> Result<StatusCode> {
    products::delete(&call.service, &call.actor, &sku).await?;
    Ok(StatusCode::NO_CONTENT)
}
