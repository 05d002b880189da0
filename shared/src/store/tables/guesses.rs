//! Counts wrong guesses, so that all replicas share one limit.

use std::collections::{BTreeMap, HashMap};

use firstcome_core::domain::{Fingerprint, Timestamp};

use crate::store::db::{
    Db, NOW, Result,
    sql::{List, insert},
};

/// Returns each guesser's number of wrong guesses, and when that count starts again from zero.
pub async fn of(db: &mut Db, guessers: &[Fingerprint]) -> Result<HashMap<Fingerprint, (i64, Timestamp)>> {
    let select = || {
        sql!(
            "SELECT guesser, wrong, resets_at FROM guesses WHERE guesser IN ({}) AND resets_at > {}",
            List(guessers),
            NOW
        )
    };
    db.all_for(guessers, select).await
}

/// Adds wrong guesses. A count that starts now lasts until `resets_at`.
pub async fn add(db: &mut Db, wrong: &BTreeMap<Fingerprint, i64>, resets_at: Timestamp) -> Result<()> {
    let rows =
        insert("guesses (guesser, wrong, resets_at)", wrong.iter().map(|(guesser, count)| (guesser, count, resets_at)));
    let update = sql!(
        "wrong = VALUES(wrong) + IF(resets_at > {0}, wrong, 0), resets_at = IF(resets_at > {0}, resets_at, VALUES(resets_at))",
        NOW
    );
    let Some(rows) = rows else { return Ok(()) };
    db.run(sql!("{} ON DUPLICATE KEY UPDATE {}", rows, update)).await
}

/// Removes up to `limit` counts that have run out.
pub async fn prune(db: &mut Db, limit: usize) -> Result<usize> {
    // The rows are found without locks and deleted by key, so that no request waits for a scan.
    let select = sql!("SELECT guesser FROM guesses FORCE INDEX (by_reset) WHERE resets_at <= {} LIMIT {}", NOW, limit);
    let old @ [_, ..] = &db.all::<Fingerprint>(select).await?[..] else { return Ok(0) };
    let rows = sql!("guesser IN ({}) AND resets_at <= {}", List(old), NOW);
    db.execute(sql!("DELETE g FROM guesses g FORCE INDEX (PRIMARY) WHERE {}", rows)).await
}
