//! Creates and changes drops. A drop's window is written into its products, so all that asks about one gets it.

use std::{collections::HashMap, sync::Arc};

use firstcome_core::{
    domain::{Actor, ChangeType, Draw, DropId, DropWithProducts, Product, ProductDrop, Scope, Sku, Tally, Terms},
    input::{DropPatch, DropSettings, Faults, FieldError, NewDrop},
};
use serde_json::json;

use super::{NOT_FOUND, get, with_products};
use crate::{
    ops::{
        Result, Service,
        books::locked::LockedBooks,
        error::require,
        journal::{self, Fact},
    },
    runtime::ids,
    store::{self, Workload, draws, drops, lines, products, stocks},
};

/// A repeat with the same `id` adds nothing, and gives the same drop.
pub async fn create(
    service: &Service,
    actor: &Actor,
    id: Option<DropId>,
    new: NewDrop,
) -> Result<Arc<DropWithProducts>> {
    require(actor, Scope::Catalogue)?;
    let settings = new.check()?;
    let mut tx = service.store.begin(Workload::Change).await?;
    let id = id.unwrap_or(ids::generate(tx.now().await?));
    let stock = stocks::insert(&mut tx, Terms { active: false, starts_at: None, ends_at: None, limit: None }).await?;
    let DropSettings { name, terms, .. } = settings.clone();
    let (members, draw, tally) = (Vec::new(), Draw::new(rand::random()), Tally::default());
    let drop = ProductDrop { id, stock: stock.id, name, members, terms, draw, tally };
    match drops::insert(&mut tx, &drop).await {
        Err(store::Error::Duplicate(_)) => return get(service, id).await,
        inserted => inserted?,
    }
    journal::note(&mut tx, actor, ChangeType::DropCreated, [fact(id, &settings)]).await?;
    save(service, LockedBooks::around(tx, vec![stock]).await?, drop, &[], settings).await
}

/// No change reorders the line or touches the draw.
pub async fn update(service: &Service, actor: &Actor, id: DropId, patch: DropPatch) -> Result<Arc<DropWithProducts>> {
    require(actor, Scope::Catalogue)?;
    let stock = get(service, id).await?.drop.stock;
    let mut locked = LockedBooks::of_stock(service, stock, Workload::Change).await?;
    draws::lock(&mut locked.tx, stock).await?;
    let found = drops::by_stocks(&mut locked.tx, &[stock]).await?;
    let DropWithProducts { drop, products } = with_products(&mut locked.tx, found).await?.pop().ok_or(NOT_FOUND)?;

    let skus = products.into_iter().map(|product| product.sku).collect();
    let old = DropSettings { name: drop.name.clone(), skus, terms: drop.terms.clone() };
    let new = patch.apply(&old, lines::has_any(&mut locked.tx, stock).await?, locked.books.now)?;
    journal::note(&mut locked.tx, actor, ChangeType::DropUpdated, fact(id, &new).since(fact(id, &old))).await?;
    save(service, locked, drop, &old.skus, new).await
}

async fn save(
    service: &Service,
    mut locked: LockedBooks,
    drop: ProductDrop,
    old_skus: &[Sku],
    DropSettings { name, skus, terms }: DropSettings,
) -> Result<Arc<DropWithProducts>> {
    let (id, all) = (drop.id, Vec::from_iter(old_skus.iter().chain(&skus)));
    let found = products::by_skus(&mut locked.tx, &all).await?;
    locked.lock_more(service, found.iter().map(|product| product.stock.id).collect()).await?;
    let found = products::by_skus(&mut locked.tx, &all).await?;
    let found: HashMap<_, _> = found.iter().map(|product| (&product.sku, product)).collect();
    let fault = |(index, sku): (usize, &Sku)| {
        let message = match found.get(sku) {
            None => format!("is {sku}, and there is no such product"),
            Some(Product { drop: Some(other), .. }) if *other != id && !terms.archived => {
                format!("is {sku}, which is in the drop {other}; archiving that once it has ended frees it")
            }
            Some(_) => return None,
        };
        Some(FieldError::new(format!("skus[{index}]"), message))
    };
    Faults::check(skus.iter().enumerate().filter_map(fault))?;

    for &product in found.values().filter(|product| !drop.terms.archived && product.drop.is_none_or(|it| it == id)) {
        let (mut product, stays) = (product.clone(), skus.contains(&product.sku));
        product.drop = (stays && !terms.archived).then_some(id);
        let own = &mut product.stock.terms;
        match stays {
            true => (own.starts_at, own.ends_at) = (Some(terms.starts_at), Some(terms.ends_at)),
            // It would otherwise go on sale with the drop, and without its limit.
            false => own.active = false,
        }
        products::update(&mut locked.tx, &product).await?;
        locked.books.set_terms(product.stock.id, product.stock.terms);
    }
    let members = skus.iter().map(|sku| found[sku].stock.id).collect();
    drops::save_settings(&mut locked.tx, &ProductDrop { name, members, terms, ..drop }).await?;
    locked.commit(service).await?;
    get(service, id).await
}

fn fact(id: DropId, DropSettings { name, skus, terms }: &DropSettings) -> Fact {
    Fact::new(terms).with("id", json!(id)).with("name", json!(name)).with("skus", json!(skus))
}
