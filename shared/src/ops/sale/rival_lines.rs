//! Reads the lines that have first claim on a product, for the changes that take its units outside a drop's order of
//! arrival: staff orders, exchanges, late payments, and the sale that follows the drop.

use firstcome_core::domain::{Kind, Record, StockId};

use super::arrival::PendingInDrops;
use crate::{
    ops::books::locked::{LockedBooks, read_shared_capacities},
    store::{Lock, Result, drop_items, drops, records},
};

/// Bounds the read of the drops' backlog, which must be short because the products are locked during it.
const MAX_PAGES: usize = 4;

/// The stocks must be locked. The drops need not be, because no offer can be made without the stock's lock.
///
/// An entry has a claim even while it is pending, so this also reads the pending entries. Returns false if there are too
/// many of them to read.
pub async fn read(LockedBooks { tx, books, .. }: &mut LockedBooks, stocks: &[StockId]) -> Result<bool> {
    let rivals = drop_items::with_waiting_or_pending(tx, stocks).await?;
    let (mut pages, mut pending, mut is_complete) = (PendingInDrops::new(rivals.clone()), Vec::new(), false);
    for _ in 0..MAX_PAGES {
        let ids = pages.next(tx).await?;
        pending.extend(records::pending_among(tx, ids.as_deref().unwrap_or_default(), Lock::None).await?);
        is_complete = ids.is_none() || !pages.has_more_until(books.now);
        if is_complete {
            break;
        }
    }
    // The counts are read last, so that an entry that is settled meanwhile is counted twice instead of being missed.
    books.rival_lines = drops::by_stocks(tx, &rivals).await?;
    books.add_pending_demand(&pending);
    read_shared_capacities(tx, books).await?;
    Ok(is_complete)
}

/// Adds the drops of the batch's products that have ended, but have not made their last offers yet.
pub async fn add_closing(LockedBooks { tx, books, has_lines, .. }: &mut LockedBooks, batch: &[Record]) -> Result<()> {
    let buyers = batch.iter().filter(|record| *has_lines && matches!(record.kind, Kind::Order | Kind::Hold));
    let stocks = Vec::from_iter(std::collections::BTreeSet::from_iter(buyers.flat_map(Record::stocks)));
    let mut closing = drop_items::closing(tx, &stocks).await?;
    closing.retain(|stock| {
        !books.drops.contains_key(stock) && books.rival_lines.iter().all(|known| known.stock != *stock)
    });
    books.rival_lines.extend(drops::by_stocks(tx, &closing).await?);
    Ok(())
}
