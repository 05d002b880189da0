//! Reads the lines that have first claim on a product, for the changes that take its units outside a drop's order of
//! arrival: staff orders, exchanges and late payments.

use firstcome_core::domain::StockId;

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
