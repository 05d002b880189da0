//! A customer's held and sold units of a product, which count toward its limit.

use std::collections::{BTreeMap, HashMap};

use firstcome_core::domain::{CustomerId, StockId};

use super::stocks::pairs;
use crate::store::db::{Db, Result, Tx, sql::insert};

pub async fn of(db: &mut Db, owners: &[(StockId, &CustomerId)]) -> Result<HashMap<(StockId, CustomerId), i64>> {
    if owners.is_empty() {
        return Ok(HashMap::new());
    }
    let select =
        sql!("SELECT stock_id, customer_id, units FROM customer_units FORCE INDEX (PRIMARY) WHERE {}", pairs(owners));
    Ok(db.all(select).await?.into_iter().collect())
}

pub async fn add(tx: &mut Tx, deltas: &BTreeMap<(StockId, CustomerId), i64>) -> Result<()> {
    let rows: Vec<_> = deltas.iter().map(|((stock, customer), units)| (stock, customer, units)).collect();
    let rows = insert("customer_units (stock_id, customer_id, units)", &rows);
    tx.defer(rows.map(|rows| sql!("{} ON DUPLICATE KEY UPDATE units = units + VALUES(units)", rows))).await
}
