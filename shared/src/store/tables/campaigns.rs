use std::collections::{BTreeMap, HashMap};

use firstcome_core::domain::{Campaign, CampaignId, PoolStatus, Stock, StockId};

use super::{Page, stocks};
use crate::store::db::{
    Db, Result, Tx,
    row::Columns,
    sql::{Json, List, Sql, and_equals, contains, upsert},
};

columns!(Campaign {
    id: "c.id",
    name: "c.name",
    quota: "c.quota",
    invitation_required: "c.invitation_required",
    discount: "c.discount",
    code_format: "c.code_format",
    is_imported: "c.is_imported",
    pool: "c.pool",
    opened: "c.opened",
    archived: "c.archived",
    page: "c.page",
    stock: Stock,
});

fn select(rest: Sql) -> Sql {
    sql!("SELECT {} FROM campaigns c STRAIGHT_JOIN stocks s ON s.id = c.stock_id WHERE {}", Campaign::columns(), rest)
}

pub async fn by_ids(db: &mut Db, ids: &[CampaignId]) -> Result<Vec<Campaign>> {
    db.all_for(ids, || select(sql!("c.id IN ({})", List(ids)))).await
}

pub async fn by_id(db: &mut Db, id: CampaignId) -> Result<Option<Campaign>> {
    Ok(by_ids(db, &[id]).await?.pop())
}

pub async fn by_stocks(db: &mut Db, stocks: &[StockId]) -> Result<Vec<Campaign>> {
    db.all_for(stocks, || select(sql!("c.stock_id IN ({})", List(stocks)))).await
}

/// Newest first.
pub async fn list(
    db: &mut Db,
    archived: bool,
    pool: Option<PoolStatus>,
    page: &Page<CampaignId>,
) -> Result<Vec<Campaign>> {
    db.all(select(sql!("c.archived = {} {} {}", archived, and_equals("c.pool", pool), page.descending("c.id")))).await
}

/// Returns the campaigns whose name contains this text, newest first.
pub async fn containing(db: &mut Db, text: &str, limit: usize) -> Result<Vec<Campaign>> {
    db.all(select(sql!("{} ORDER BY c.id DESC LIMIT {}", contains("c.name", text), limit))).await
}

pub async fn by_stock(db: &mut Db, stock: StockId) -> Result<Option<Campaign>> {
    Ok(by_stocks(db, &[stock]).await?.pop())
}

/// Fails if the campaign does not exist.
pub async fn get(db: &mut Db, stock: StockId) -> Result<Campaign> {
    db.one(select(sql!("c.stock_id = {}", stock))).await
}

/// The pattern names every field, so that a new field does not compile until it is stored.
fn settings(campaign: &Campaign) -> Sql {
    let Campaign {
        id: _,
        name,
        quota,
        invitation_required,
        discount,
        code_format,
        is_imported,
        pool,
        opened,
        archived,
        page,
        stock: _,
    } = campaign;
    let (discount, page) = (discount.as_ref().map(Json), page.as_ref().map(Json));
    assignments!(name, quota, invitation_required, discount, code_format, is_imported, pool, opened, archived, page)
}

/// A duplicate id causes `Error::Duplicate`.
pub async fn insert(tx: &mut Tx, campaign: &Campaign) -> Result<()> {
    let keys = sql!("id = {}, stock_id = {}", campaign.id, campaign.stock.id);
    tx.defer(sql!("INSERT INTO campaigns SET {}, {}", keys, settings(campaign))).await
}

/// Writes every setting and the pool's status, but not the stock's counts.
pub async fn update(tx: &mut Tx, campaign: &Campaign) -> Result<()> {
    tx.defer(sql!("UPDATE campaigns SET {} WHERE id = {}", settings(campaign), campaign.id)).await?;
    stocks::set_terms(tx, campaign.stock.id, campaign.stock.terms).await
}

/// The campaign's stock stays, for the reason given at [`super::products::delete`].
pub async fn delete(tx: &mut Tx, stock: StockId) -> Result<()> {
    tx.defer(sql!("DELETE FROM campaigns WHERE stock_id = {}", stock)).await?;
    tx.defer(sql!("DELETE FROM runs WHERE kind = 'invite_all' AND stock_id = {}", stock)).await
}

pub async fn count_duplicates(tx: &mut Tx, counts: &BTreeMap<StockId, usize>) -> Result<()> {
    tx.defer(upsert("duplicate_claims (stock_id, blocked)", counts, "blocked = blocked + VALUES(blocked)")).await
}

pub async fn duplicates(db: &mut Db, stocks: &[StockId]) -> Result<HashMap<StockId, i64>> {
    db.all_for(stocks, || sql!("SELECT stock_id, blocked FROM duplicate_claims WHERE stock_id IN ({})", List(stocks)))
        .await
}
