//! A drop's products: checking that they may be in the drop, and saving what the drop's settings do to them.

use std::collections::{BTreeMap, HashMap};

use firstcome_core::{
    domain::{Author, DropSettings, Product, ProductDrop, Sku, StockId},
    input::{FieldError, FieldErrors},
    rules::Neighbours,
};

use crate::{
    ops::{Error, Result, books::locked::LockedBooks, catalogue},
    store::{self, Db, drop_items, drops, products},
};

/// The products that a drop has or is about to get, each with its other drops.
pub struct Members {
    by_sku: BTreeMap<Sku, (Product, Neighbours)>,
    /// The called-off drops that these products are still in, each with the product. A new drop replaces them.
    called_off: Vec<(StockId, StockId)>,
}

impl Members {
    /// `drop` must have the new terms. Unless the products are locked, the result may be out of date.
    pub async fn read(db: &mut Db, drop: &ProductDrop, skus: &[&Sku]) -> store::Result<Self> {
        let found = products::by_skus(db, skus).await?;
        let in_drops = Vec::from_iter(found.iter().filter(|it| it.drop.is_some()).map(|it| it.stock.id));
        let [next, last] = drop_items::around(db, drop.stock, &in_drops, drop.terms.sells_from()).await?;
        let others = drops::by_stocks(db, &Vec::from_iter(next.values().chain(last.values()).copied())).await?;
        let live = others.into_iter().filter(|other| other.terms.called_off.is_none());
        let live = HashMap::<_, _>::from_iter(live.map(|other| (other.stock, other)));
        let with_neighbours = |product: Product| {
            let [next, last] = [&next, &last].map(|drops| live.get(drops.get(&product.stock.id)?));
            (product.sku.clone(), (product, Neighbours { next: next.cloned(), has_any: last.is_some() }))
        };
        let called_off = last.iter().filter(|(_, other)| !live.contains_key(other)).map(|(it, other)| (*other, *it));
        Ok(Self { by_sku: found.into_iter().map(with_neighbours).collect(), called_off: called_off.collect() })
    }

    pub fn stock_of(&self, sku: &Sku) -> StockId {
        self.by_sku[sku].0.stock.id
    }

    pub fn stocks(&self) -> impl Iterator<Item = StockId> {
        self.by_sku.values().map(|(product, _)| product.stock.id)
    }

    /// Checks that each product exists, and is in no other drop during the selling period.
    pub fn check(&self, new: &DropSettings) -> Result<()> {
        let (mut field_errors, mut first_other) = (Vec::new(), None);
        for (index, sku) in new.skus().into_iter().enumerate() {
            let reason = match self.by_sku.get(sku).map(|(_, neighbours)| new.terms.overlap_with(neighbours)) {
                None => format!("is {sku}, and there is no such product"),
                Some(Some((other, reason))) => {
                    first_other.get_or_insert(other.id);
                    format!("is {sku}, which {reason}")
                }
                Some(None) => continue,
            };
            field_errors.push(FieldError::new(format!("items[{index}].sku"), reason));
        }
        match first_other {
            Some(other) => Err(Error::Overlap(FieldErrors(field_errors), other)),
            None => Ok(FieldErrors::check(field_errors)?),
        }
    }

    /// Changes the products as the drop's change from `old` to `new` requires. `new` is `None` if the drop is deleted.
    /// If `resumes` is set and all of the drop's products are paused, they are resumed.
    pub async fn save(
        &self,
        locked: &mut LockedBooks,
        author: &Author,
        old: &ProductDrop,
        new: Option<(&ProductDrop, &DropSettings)>,
        resumes: bool,
    ) -> store::Result<()> {
        let was_over = old.terms.archived || old.terms.called_off.is_some();
        let is_paused = |sku: &Sku| !self.by_sku[sku].0.stock.terms.active;
        let resumes = resumes && new.is_some_and(|(_, settings)| settings.skus().into_iter().all(is_paused));
        let (mut changes, mut members) = (Vec::new(), Vec::new());
        for (product, neighbours) in self.by_sku.values() {
            match new.filter(|(drop, _)| drop.members.contains(&product.stock.id)) {
                // A drop that is over has no more say about a product that has moved on.
                _ if was_over && product.drop.as_ref().is_none_or(|current| current.stock != old.stock) => {}
                Some((_, settings)) => {
                    let (changed, stays) = product.as_member(settings, neighbours, resumes, locked.books.now);
                    members.extend(stays.then_some(product.stock.id));
                    changes.push((product, changed));
                }
                None if old.members.contains(&product.stock.id) => {
                    changes.push((product, product.removed_from_drop(&old.terms, neighbours)));
                }
                None => {}
            }
        }
        let touched = Vec::from_iter(changes.iter().map(|(product, _)| product.stock.id));
        let evicted = Vec::from_iter(self.called_off.iter().copied().filter(|(_, product)| members.contains(product)));
        drop_items::set(&mut locked.tx, new.map_or(old, |(drop, _)| drop), &members, &touched, &evicted).await?;
        // Each product's event names its current drop, which may now be another one.
        let current = products::by_stocks(&mut locked.tx, &touched).await?;
        let mut current = HashMap::<_, _>::from_iter(current.into_iter().map(|it| (it.stock.id, it.drop)));
        for (before, changed) in changes {
            let changed = Product { drop: current.remove(&before.stock.id).flatten(), ..changed };
            catalogue::settings::change(locked, author, before, &changed).await?;
        }
        Ok(())
    }
}
