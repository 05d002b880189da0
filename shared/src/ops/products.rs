//! Products: their settings, and adjustments of their stock.

use firstcome_core::{
    domain::{Actor, Fingerprint, Product, Sku},
    input::{Adjustment, NewProduct, ProductPatch, StockChange},
};

use super::{
    Error, Result, Service,
    books::{locked::LockedBooks, usage},
    error::require_staff,
    paging::{List, Paging},
};
use crate::store::{self, Workload, products, stocks};

const NOT_FOUND: Error = Error::NotFound("product");

/// A customer finds only active products.
pub async fn get(service: &Service, actor: &Actor, sku: &Sku) -> Result<Product> {
    let product = products::by_sku(&mut service.store.connect(Workload::Lookup).await?, sku).await?;
    product.filter(|product| product.stock.terms.active || actor.is_staff()).ok_or(NOT_FOUND)
}

/// By SKU. A customer finds only active products.
pub async fn list(service: &Service, actor: &Actor, paging: &Paging) -> Result<List<Product>> {
    let page = paging.page()?;
    let workload = if actor.is_staff() { Workload::Report } else { Workload::Lookup };
    let found = products::list(&mut service.store.connect(workload).await?, !actor.is_staff(), &page).await?;
    Ok(List::of(found, &page, |product| product.sku.clone()))
}

pub async fn create(service: &Service, actor: &Actor, new: NewProduct) -> Result<Product> {
    require_staff(actor)?;
    let (mut product, units) = new.check()?;
    let mut tx = service.store.begin(Workload::Change).await?;
    product.stock = stocks::insert(&mut tx, product.stock.terms).await?;
    product.created_at = tx.now().await?;
    match products::insert(&mut tx, &product).await {
        Err(store::Error::Duplicate(_)) => return Err(Error::SkuTaken),
        inserted => inserted?,
    }
    let mut locked = LockedBooks::around(tx, vec![product.stock.clone()]).await?;
    locked.books.adjust(product.stock.id, units, None)?;
    commit(service, locked, product).await
}

/// Changes settings, and no count. A first limit takes as long as counting what has been bought before.
pub async fn update(service: &Service, actor: &Actor, sku: &Sku, patch: ProductPatch) -> Result<Product> {
    require_staff(actor)?;
    if patch.sets_limit() {
        usage::count_all(service, get(service, actor, sku).await?.stock.id).await?;
    }
    let (mut locked, product) = lock(service, sku).await?;
    let product = patch.apply(product)?;
    products::update(&mut locked.tx, &product).await?;
    locked.books.set_terms(product.stock.id, product.stock.terms);
    commit(service, locked, product).await
}

/// Adds or removes units. A change by a number needs an idempotency key.
pub async fn adjust(
    service: &Service,
    actor: &Actor,
    sku: &Sku,
    key: Option<&str>,
    adjustment: Adjustment,
) -> Result<Product> {
    require_staff(actor)?;
    let (change, note) = (adjustment.change()?, adjustment.note.map(|note| note.0));
    if let (StockChange::By { .. }, None) = (change, key) {
        return Err(Error::KeyMissing);
    }
    let (mut locked, product) = lock(service, sku).await?;
    let delta = match change {
        StockChange::By { delta } => {
            let fingerprint = Fingerprint::of(&(product.stock.id, delta, &note));
            match products::take_adjustment_key(&mut locked.tx, key.unwrap_or_default(), fingerprint).await? {
                None => delta,
                Some(earlier) if earlier == fingerprint => 0,
                Some(_) => return Err(Error::KeyReused),
            }
        }
        StockChange::To { available, version } if version == product.stock.version => {
            available - product.stock.available
        }
        StockChange::To { .. } => return Err(Error::VersionConflict(product.stock.version)),
    };
    locked.books.adjust(product.stock.id, delta, note)?;
    commit(service, locked, product).await
}

/// Locks the product's stock, and reads the product as it then stands.
async fn lock(service: &Service, sku: &Sku) -> Result<(LockedBooks, Product)> {
    let stock = get(service, &Actor::System, sku).await?.stock.id;
    let mut locked = LockedBooks::of_stock(service, stock, Workload::Change).await?;
    let product = products::by_sku(&mut locked.tx, sku).await?.ok_or(NOT_FOUND)?;
    Ok((locked, product))
}

async fn commit(service: &Service, locked: LockedBooks, product: Product) -> Result<Product> {
    let stock = locked.books.stocks[&product.stock.id].clone();
    locked.commit(service).await?;
    Ok(Product { stock, ..product })
}
