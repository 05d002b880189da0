use firstcome_core::domain::{LedgerEntry, StockId};

use super::Page;
use crate::store::db::{Db, Result, Tx, row::Columns, sql::insert};

columns!(LedgerEntry {
    sequence: "sequence",
    kind: "kind",
    delta: "delta",
    before: "balance - delta",
    after: "balance",
    held_delta: "held_delta",
    sold_delta: "sold_delta",
    reference: "reference",
    created_at: "created_at",
    note: "note",
});

/// Oldest first. The cursor is a sequence number.
pub async fn list(db: &mut Db, stock: StockId, page: &Page<i64>) -> Result<Vec<LedgerEntry>> {
    db.all(sql!(
        "SELECT {} FROM ledger WHERE stock_id = {} AND sequence > {} ORDER BY sequence LIMIT {}",
        LedgerEntry::columns(),
        stock,
        page.after.unwrap_or(0),
        page.limit
    ))
    .await
}

pub async fn append(tx: &mut Tx, entries: &[(StockId, LedgerEntry)]) -> Result<()> {
    let rows = insert(
        "ledger (stock_id, sequence, kind, delta, balance, held_delta, sold_delta, reference, created_at, note)",
        entries.iter().map(|(stock, entry)| {
            let LedgerEntry { sequence, kind, delta, after, held_delta, sold_delta, reference, created_at, .. } = entry;
            (stock, sequence, kind, delta, after, held_delta, sold_delta, reference, created_at, &entry.note)
        }),
    );
    tx.defer(rows).await
}
