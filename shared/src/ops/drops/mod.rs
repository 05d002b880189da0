//! Drops: their settings, their draws, and their lines.

mod drawing;
pub mod draws;
mod entries;
mod line;
mod settings;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use firstcome_core::domain::{Actor, DropId, DropWithProducts, ProductDrop, Scope};

pub(super) use self::{drawing::make_draw, line::serve_line};
pub use self::{
    drawing::make_draws,
    entries::{leave, leave_line, positions},
    line::{Lines, serve_lines},
    settings::{create, update},
};
use super::{
    Error, Result, Service,
    batcher::{Batcher, Limits},
    error::require,
    paging::{CatalogueSearch, List},
};
use crate::{
    runtime::Supervisor,
    store::{self, Db, Store, Workload, drops, products},
};

const NOT_FOUND: Error = Error::NotFound("drop");

/// Anyone may read a drop. What only staff may see of it is for its view to leave out.
pub async fn get(service: &Service, id: DropId) -> Result<Arc<DropWithProducts>> {
    service.drop_reads.ask(id).await?.ok_or(NOT_FOUND)
}

/// The whole crowd asks about the same drop, so a batch reads it once.
pub(super) fn start_reading(supervisor: &Supervisor, store: Store) -> Batcher<DropId, Option<Arc<DropWithProducts>>> {
    const LIMITS: Limits<DropId> = Limits { concurrency: 2, items: 1_024, weight: (1_024, |_| 1), waiting: 65_536 };
    Batcher::start(supervisor, "drops", LIMITS, Arc::new(store), |store, ids| Box::pin(read_all(store, ids)))
}

async fn read_all(store: &Store, ids: &[DropId]) -> store::Result<Vec<Option<Arc<DropWithProducts>>>> {
    let db = &mut store.connect(Workload::Lookup).await?;
    let found = drops::by_ids(db, &Vec::from_iter(HashSet::<DropId>::from_iter(ids.iter().copied()))).await?;
    let found: HashMap<_, _> =
        with_products(db, found).await?.into_iter().map(|it| (it.drop.id, Arc::new(it))).collect();
    Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
}

/// Newest first.
pub async fn list(service: &Service, actor: &Actor, search: &CatalogueSearch) -> Result<List<DropWithProducts>> {
    require(actor, Scope::Read)?;
    let page = search.page()?;
    let db = &mut service.store.connect(Workload::Report).await?;
    let found = drops::list(db, search.archived == Some(true), &page).await?;
    Ok(List::of(with_products(db, found).await?, &page, |it| it.drop.id))
}

pub(super) async fn with_products(db: &mut Db, drops: Vec<ProductDrop>) -> store::Result<Vec<DropWithProducts>> {
    let stocks: Vec<_> = drops.iter().flat_map(|drop| &drop.members).copied().collect();
    let all: HashMap<_, _> = products::by_stocks(db, &stocks).await?.into_iter().map(|it| (it.stock.id, it)).collect();
    let of = |drop: &ProductDrop| drop.members.iter().filter_map(|stock| all.get(stock)).cloned().collect();
    Ok(drops.into_iter().map(|drop| DropWithProducts { products: of(&drop), drop }).collect())
}
