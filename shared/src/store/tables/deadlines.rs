//! When holds and unpaid orders expire. A row holds those that one commit gave the same deadline. It stays as it is
//! when they are paid or end otherwise, and goes once its time has passed.

use std::collections::BTreeMap;

use firstcome_core::{
    domain::{RecordId, Timestamp},
    rules::Change,
};

use super::{Page, enough_for};
use crate::store::db::{
    Db, NOW, Result, Tx,
    sql::{Json, List, Sql, insert, optional},
};

/// The time, and one of the records.
pub type Key = (Timestamp, RecordId);

pub async fn add(tx: &mut Tx, changes: &[Change]) -> Result<()> {
    let mut due: BTreeMap<Timestamp, Vec<RecordId>> = BTreeMap::new();
    for Change { from, record } in changes {
        if let Some(deadline) = record.state.deadline().filter(|&deadline| from.deadline() != Some(deadline)) {
            due.entry(deadline).or_default().push(record.id);
        }
    }
    let rows = due.iter().map(|(at, ids)| (at, ids[0], ids.len(), (ids.len() > 1).then_some(Json(&ids[1..]))));
    tx.defer(insert("deadlines (expires_at, record_id, size, others)", rows)).await
}

/// The rows whose time has passed, soonest first, until they hold a page of records.
pub async fn passed(db: &mut Db, page: &Page<Key>) -> Result<Vec<(Key, Vec<RecordId>)>> {
    let after = optional(page.after, |(at, id)| {
        sql!("AND (expires_at > {0} OR (expires_at = {0} AND record_id > {1}))", at, id)
    });
    let first = |column: Sql, limit: usize| {
        sql!(
            "SELECT expires_at, record_id, {} FROM deadlines FORCE INDEX (PRIMARY) WHERE expires_at <= {} {} \
             ORDER BY expires_at, record_id LIMIT {}",
            column,
            NOW,
            after,
            limit
        )
    };
    let needed = enough_for::<Key>(page.limit, db.all(first(sql!("size"), page.limit)).await?).len();
    if needed == 0 {
        return Ok(Vec::new());
    }
    let rows: Vec<(Key, Option<Json<Vec<RecordId>>>)> = db.all(first(sql!("others"), needed)).await?;
    let ids = |first, others: Option<Json<Vec<_>>>| [vec![first], others.map_or(Vec::new(), |it| it.0)].concat();
    Ok(rows.into_iter().map(|(key, others)| (key, ids(key.1, others))).collect())
}

/// Those of the records that have yet to expire, each with its deadline.
pub async fn of(db: &mut Db, ids: &[RecordId]) -> Result<BTreeMap<RecordId, Timestamp>> {
    let select = sql!(
        "SELECT id, expires_at FROM records FORCE INDEX (PRIMARY) WHERE id IN ({}) AND status IN ('confirmed', 'held')",
        List(ids)
    );
    Ok(db.all(select).await?.into_iter().collect())
}

pub async fn remove(db: &mut Db, keys: &[Key]) -> Result<()> {
    if keys.is_empty() {
        return Ok(());
    }
    // Only the multi-table form takes an index hint, and a scan would wait for other workers' rows.
    db.execute(sql!(
        "DELETE d FROM deadlines d FORCE INDEX (PRIMARY) WHERE (expires_at, record_id) IN ({})",
        List(keys)
    ))
    .await
    .map(drop)
}
