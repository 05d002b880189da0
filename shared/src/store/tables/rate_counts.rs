//! The counts of the rate limits that all replicas share.

use std::collections::{BTreeMap, HashMap};

use firstcome_core::domain::{Fingerprint, Timestamp};

use crate::store::db::{
    Db, NOW, Result, Tx,
    sql::{List, upsert},
};

/// The number of uses in the current period, and that period's end.
pub type Count = (i64, Timestamp);

/// Locks these counts, also those that do not exist yet, and returns the counts whose period has not ended.
pub async fn lock(tx: &mut Tx, keys: &[Fingerprint]) -> Result<HashMap<Fingerprint, Count>> {
    let rows = keys.iter().map(|key| (key, 0_i64, 0_i64));
    tx.defer(upsert("rate_counts (id, uses, resets_at)", rows, "id = id")).await?;
    let rows = sql!("FROM rate_counts FORCE INDEX (PRIMARY) WHERE id IN ({}) AND resets_at > {}", List(keys), NOW);
    tx.all_for(keys, || sql!("SELECT id, uses, resets_at {}", rows)).await
}

pub async fn save(tx: &mut Tx, counts: &BTreeMap<Fingerprint, Count>) -> Result<()> {
    let rows = counts.iter().map(|(key, (uses, resets_at))| (key, uses, resets_at));
    tx.defer(upsert("rate_counts (id, uses, resets_at)", rows, "uses = VALUES(uses), resets_at = VALUES(resets_at)"))
        .await
}

pub async fn remove(tx: &mut Tx, keys: &[Fingerprint]) -> Result<()> {
    tx.defer(sql!("DELETE r FROM rate_counts r FORCE INDEX (PRIMARY) WHERE id IN ({})", List(keys))).await
}

/// Removes up to `limit` counts whose period has ended.
pub async fn prune(db: &mut Db, limit: usize) -> Result<usize> {
    // The rows are found without locks and deleted by key, so that no request waits for a scan.
    let select = sql!("SELECT id FROM rate_counts FORCE INDEX (by_reset) WHERE resets_at <= {} LIMIT {}", NOW, limit);
    let old @ [_, ..] = &db.all::<Fingerprint>(select).await?[..] else { return Ok(0) };
    let rows = sql!("id IN ({}) AND resets_at <= {}", List(old), NOW);
    db.execute(sql!("DELETE r FROM rate_counts r FORCE INDEX (PRIMARY) WHERE {}", rows)).await
}
