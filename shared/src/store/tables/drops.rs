//! Drops, and what each customer has in one.

use std::collections::HashMap;

use firstcome_core::domain::{CustomerId, Draw, DropId, Entrant, ProductDrop, Status, StockId};

use super::{Page, stocks::pairs};
use crate::store::db::{
    Db, NOW, Result, Tx,
    row::Columns,
    sql::{Json, List, Sql, insert as insert_rows, optional},
};

/// The most drops that a worker or the heartbeat looks after at a time.
const MAX_LIVE: usize = 1_000;

columns!(ProductDrop {
    id: "d.id",
    stock: "d.stock_id",
    name: "d.name",
    members: "d.members",
    terms: "d.terms",
    tally: "d.tally",
    draw: Draw,
});
columns!(Entrant { units: "units", entry: "entry_id", lapses: "lapses" });

fn select(key: Sql, rest: Sql) -> Sql {
    sql!(
        "SELECT {} FROM drops d FORCE INDEX ({}) STRAIGHT_JOIN draws w FORCE INDEX (PRIMARY) ON w.stock_id = d.stock_id {}",
        ProductDrop::columns(),
        key,
        rest
    )
}

pub async fn by_ids(db: &mut Db, ids: &[DropId]) -> Result<Vec<ProductDrop>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    db.all(select(sql!("id"), sql!("WHERE d.id IN ({})", List(ids)))).await
}

pub async fn by_stocks(db: &mut Db, stocks: &[StockId]) -> Result<Vec<ProductDrop>> {
    if stocks.is_empty() {
        return Ok(Vec::new());
    }
    db.all(select(sql!("PRIMARY"), sql!("WHERE d.stock_id IN ({})", List(stocks)))).await
}

/// Newest first.
pub async fn list(db: &mut Db, archived: bool, page: &Page<DropId>) -> Result<Vec<ProductDrop>> {
    let after = optional(page.after, |after| sql!("AND d.id < {}", after));
    let is_archived = sql!("JSON_CONTAINS(CONVERT(d.terms USING utf8mb4), 'true', '$.archived')");
    db.all(select(
        sql!("id"),
        sql!("WHERE {} = {} {} ORDER BY d.id DESC LIMIT {}", is_archived, archived, after, page.limit),
    ))
    .await
}

pub async fn with_waiting(db: &mut Db) -> Result<Vec<StockId>> {
    db.all(sql!("SELECT stock_id FROM drops FORCE INDEX (by_has_waiting) WHERE has_waiting = TRUE LIMIT {}", MAX_LIVE))
        .await
}

/// Those that have started, and are not drawn.
pub async fn undrawn(db: &mut Db) -> Result<Vec<StockId>> {
    db.all(sql!(
        "SELECT stock_id FROM draws FORCE INDEX (by_status) WHERE status IN ('open', 'closed') AND closes_at <= {} LIMIT {}",
        NOW,
        MAX_LIVE
    ))
    .await
}

/// A taken id is `Error::Duplicate`.
pub async fn insert(
    tx: &mut Tx,
    ProductDrop { id, stock, name, members, terms, draw, tally }: &ProductDrop,
) -> Result<()> {
    tx.execute(sql!(
        "INSERT INTO drops (stock_id, id, name, members, terms, tally, has_waiting) VALUES {}; \
         INSERT INTO draws (stock_id, secret, closes_at) VALUES {}",
        (stock, id, name, Json(members), Json(terms), Json(tally), false),
        (stock, draw.secret, terms.starts_at)
    ))
    .await
    .map(drop)
}

pub async fn save_settings(tx: &mut Tx, ProductDrop { stock, name, members, terms, .. }: &ProductDrop) -> Result<()> {
    tx.defer(sql!(
        "UPDATE drops SET name = {1}, members = {2}, terms = {3} WHERE stock_id = {0}; \
         UPDATE draws SET closes_at = {4} WHERE stock_id = {0}",
        stock,
        name,
        Json(members),
        Json(terms),
        terms.starts_at
    ))
    .await
}

/// As with a product, its stock stays.
pub async fn delete(tx: &mut Tx, stock: StockId) -> Result<()> {
    tx.defer(sql!("DELETE FROM drops WHERE stock_id = {0}; DELETE FROM draws WHERE stock_id = {0}", stock)).await
}

pub async fn save_tally(tx: &mut Tx, ProductDrop { stock, tally, .. }: &ProductDrop) -> Result<()> {
    let has_waiting = tally.count(Status::Waiting) > 0;
    tx.defer(sql!("UPDATE drops SET tally = {}, has_waiting = {} WHERE stock_id = {}", Json(tally), has_waiting, stock))
        .await
}

pub async fn entrants(db: &mut Db, of: &[(StockId, &CustomerId)]) -> Result<HashMap<(StockId, CustomerId), Entrant>> {
    if of.is_empty() {
        return Ok(HashMap::new());
    }
    let select = sql!(
        "SELECT stock_id, customer_id, {} FROM entrants FORCE INDEX (PRIMARY) WHERE {}",
        Entrant::columns(),
        pairs(of)
    );
    Ok(db.all(select).await?.into_iter().collect())
}

/// By customer: those who hold or have bought units of the drop, and how many.
pub async fn units(db: &mut Db, stock: StockId, page: &Page<CustomerId>) -> Result<Vec<(CustomerId, i64)>> {
    db.all(sql!(
        "SELECT customer_id, units FROM entrants WHERE stock_id = {} AND units <> 0 {} ORDER BY customer_id LIMIT {}",
        stock,
        optional(page.after.as_ref(), |after| sql!("AND customer_id > {}", after)),
        page.limit
    ))
    .await
}

pub async fn save_entrants(tx: &mut Tx, entrants: &[(&(StockId, CustomerId), Entrant)]) -> Result<()> {
    let rows = entrants.iter().map(|((stock, customer), it)| (stock, customer, it.units, it.entry, it.lapses));
    let rows = insert_rows("entrants (stock_id, customer_id, units, entry_id, lapses)", rows);
    let update = sql!("units = VALUES(units), entry_id = VALUES(entry_id), lapses = VALUES(lapses)");
    tx.defer(rows.map(|rows| sql!("{} ON DUPLICATE KEY UPDATE {}", rows, update))).await
}
