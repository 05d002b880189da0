use firstcome_core::{
    domain::{RecordId, Status},
    rules::Change,
};

use super::Page;
use crate::store::db::{
    Db, Result, Tx,
    sql::{List, insert, optional},
};

/// Notes those of these changes that are payments.
pub async fn add(tx: &mut Tx, changes: &[Change]) -> Result<()> {
    let paid = changes.iter().map(|change| &change.record).filter(|order| order.state.status == Status::Paid);
    tx.defer(insert("payments (reference, record_id)", paid.map(|order| (&order.state.payment_reference, order.id))))
        .await
}

/// The orders whose payment's reference starts so.
pub async fn orders(db: &mut Db, start: &str, limit: usize) -> Result<Vec<RecordId>> {
    db.all(sql!(
        "SELECT record_id FROM payments WHERE reference >= {0} AND reference < CONCAT({0}, x'ff') LIMIT {1}",
        start,
        limit
    ))
    .await
}

/// Notes the payments among one page of all records, and returns the last of that page.
pub async fn fill(db: &mut Db, page: &Page<RecordId>) -> Result<Option<RecordId>> {
    let after = optional(page.after, |after| sql!("WHERE id > {}", after));
    let ids: Vec<RecordId> = db.all(sql!("SELECT id FROM records {} ORDER BY id LIMIT {}", after, page.limit)).await?;
    db.execute(sql!(
        "INSERT IGNORE INTO payments SELECT payment_reference, id FROM records FORCE INDEX (PRIMARY) \
         WHERE id IN ({}) AND payment_reference IS NOT NULL",
        List(&ids)
    ))
    .await?;
    Ok(ids.last().copied())
}
