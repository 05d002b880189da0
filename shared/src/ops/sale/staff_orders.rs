//! What settling does in addition for the orders that staff have placed.

use firstcome_core::domain::{ChangeType, Record, StaffNote};
use serde_json::json;

use super::rival_lines;
use crate::{
    ops::{
        books::locked::LockedBooks,
        journal::{self, EventPayload},
    },
    store::Result,
};

/// Reads the lines that the batch's staff orders must yield to, and records who placed each order. If those lines have
/// too long a backlog to read, the orders are removed from the batch, and the sweeper settles them later.
pub async fn prepare(locked: &mut LockedBooks, batch: &mut Vec<Record>) -> Result<()> {
    let is_by_staff = |record: &Record| record.details.by_staff().is_some();
    let stocks = Vec::from_iter(batch.iter().filter(|it| is_by_staff(it)).flat_map(Record::stocks));
    if !stocks.is_empty() && !rival_lines::read(locked, &stocks).await? {
        batch.retain(|record| !is_by_staff(record) || !locked.books.has_rivals(record.stocks()));
    }
    for order in batch.iter() {
        let Some(StaffNote { author, note }) = order.details.by_staff() else { continue };
        let payload = EventPayload::new(json!({ "order_id": order.id, "note": note })).about(&order.customer);
        journal::record(&mut locked.tx, author.clone(), ChangeType::OrderPlacedByStaff, [payload]).await?;
    }
    Ok(())
}
