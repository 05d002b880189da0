//! When live holds and unpaid orders expire.

use firstcome_core::{
    domain::{RecordId, Timestamp},
    rules::Change,
};

use super::Page;
use crate::store::db::{
    Db, NOW, Result, Tx,
    sql::{List, insert, optional},
};

/// Deadlines that have passed, soonest first.
pub async fn overdue(db: &mut Db, page: &Page<(Timestamp, RecordId)>) -> Result<Vec<(Timestamp, RecordId)>> {
    let after = optional(page.after, |(at, id)| {
        sql!("AND (expires_at > {0} OR (expires_at = {0} AND record_id > {1}))", at, id)
    });
    db.all(sql!(
        "SELECT expires_at, record_id FROM deadlines FORCE INDEX (PRIMARY) WHERE expires_at <= {} {} \
         ORDER BY expires_at, record_id LIMIT {}",
        NOW,
        after,
        page.limit
    ))
    .await
}

pub async fn update(tx: &mut Tx, changes: &[Change]) -> Result<()> {
    let ended: Vec<_> = changes.iter().filter_map(|it| Some((it.from.deadline()?, it.record.id))).collect();
    let begun: Vec<_> = changes.iter().filter_map(|it| Some((it.record.state.deadline()?, it.record.id))).collect();
    // Only the multi-table form takes an index hint, and a scan would wait for other workers' rows.
    let delete =
        || sql!("DELETE d FROM deadlines d FORCE INDEX (PRIMARY) WHERE (expires_at, record_id) IN ({})", List(&ended));
    tx.defer((!ended.is_empty()).then(delete)).await?;
    tx.defer(insert("deadlines (expires_at, record_id)", &begun)).await
}
