use std::collections::HashMap;

use firstcome_core::domain::{
    CustomerId, Funnel, Invitation, InvitationId, InvitationRun, RunStatus, StockId, Timestamp,
};

use super::Page;
use crate::store::db::{
    Db, Lock, NOW, Result, Tx,
    row::Columns,
    sql::{List, insert as insert_rows, optional},
};

columns!(Invitation {
    id: "id",
    stock: "stock_id",
    customer: "customer_id",
    expires_at: "expires_at",
    clicked_at: "clicked_at",
    consumed_at: "consumed_at",
});
columns!(InvitationRun {
    status: "status",
    invited: "invited",
    expires_at: "expires_at",
    send_email: "send_email",
    last_customer: "last_customer_id",
});
columns!(Funnel { issued: "COUNT(*)", clicked: "COUNT(clicked_at)", consumed: "COUNT(consumed_at)" });

pub async fn by_ids(db: &mut Db, ids: &[InvitationId]) -> Result<Vec<Invitation>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    db.all(sql!("SELECT {} FROM invitations FORCE INDEX (PRIMARY) WHERE id IN ({})", Invitation::columns(), List(ids)))
        .await
}

/// Newest first.
pub async fn list(db: &mut Db, stock: StockId, page: &Page<InvitationId>) -> Result<Vec<Invitation>> {
    db.all(sql!(
        "SELECT {} FROM invitations FORCE INDEX (by_stock) WHERE stock_id = {} {} ORDER BY id DESC LIMIT {}",
        Invitation::columns(),
        stock,
        optional(page.after, |after| sql!("AND id < {}", after)),
        page.limit
    ))
    .await
}

pub async fn funnel(db: &mut Db, stock: StockId) -> Result<Funnel> {
    db.one(sql!("SELECT {} FROM invitations WHERE stock_id = {}", Funnel::columns(), stock)).await
}

pub async fn record_click(db: &mut Db, id: InvitationId) -> Result<()> {
    db.execute(sql!("UPDATE invitations SET clicked_at = {} WHERE id = {} AND clicked_at IS NULL", NOW, id))
        .await
        .map(drop)
}

pub async fn consume(tx: &mut Tx, ids: &[InvitationId], now: Timestamp) -> Result<()> {
    let update =
        || sql!("UPDATE invitations FORCE INDEX (PRIMARY) SET consumed_at = {} WHERE id IN ({})", now, List(ids));
    tx.defer((!ids.is_empty()).then(update)).await
}

/// The last invitation of each of these customers.
pub async fn latest(db: &mut Db, stock: StockId, customers: &[&CustomerId]) -> Result<Vec<Invitation>> {
    db.all(sql!(
        "SELECT {} FROM invitations FORCE INDEX (one_live) WHERE stock_id = {} AND customer_id IN ({}) AND latest = 1",
        Invitation::columns(),
        stock,
        List(customers)
    ))
    .await
}

/// A customer's last invitation must be among those `replaced`, or this is `Error::Duplicate`.
pub async fn insert(tx: &mut Tx, new: &[&Invitation], replaced: &[InvitationId]) -> Result<()> {
    tx.defer(sql!("UPDATE invitations FORCE INDEX (PRIMARY) SET latest = NULL WHERE id IN ({})", List(replaced)))
        .await?;
    let rows = new.iter().map(|new| (new.id, new.stock, &new.customer, new.expires_at));
    tx.defer(insert_rows("invitations (id, stock_id, customer_id, expires_at)", rows)).await
}

/// The stocks of campaigns that are inviting all customers.
pub async fn running(db: &mut Db, limit: usize) -> Result<Vec<StockId>> {
    db.all(sql!("SELECT stock_id FROM invitation_runs WHERE status = 'running' LIMIT {}", limit)).await
}

/// `None` if it is done, or another worker has it in hand.
pub async fn lock_run(tx: &mut Tx, stock: StockId) -> Result<Option<InvitationRun>> {
    tx.optional(sql!(
        "SELECT {} FROM invitation_runs FORCE INDEX (PRIMARY) WHERE stock_id = {} AND status = 'running' {}",
        InvitationRun::columns(),
        stock,
        Lock::Skip
    ))
    .await
}

pub async fn update_run(tx: &mut Tx, stock: StockId, run: &InvitationRun) -> Result<()> {
    tx.defer(sql!(
        "UPDATE invitation_runs SET status = {}, invited = {}, last_customer_id = {} WHERE stock_id = {}",
        run.status,
        run.invited,
        run.last_customer,
        stock
    ))
    .await
}

/// Starts from the first customer again. Those who have an invitation are passed over.
pub async fn start_run(db: &mut Db, stock: StockId, expires_at: Timestamp, send_email: bool) -> Result<()> {
    db.execute(sql!(
        "INSERT INTO invitation_runs (stock_id, status, expires_at, send_email, invited) VALUES {} \
         ON DUPLICATE KEY UPDATE invited = IF(status = 'running', invited, 0), status = 'running', \
           expires_at = VALUES(expires_at), send_email = VALUES(send_email), last_customer_id = NULL",
        (stock, RunStatus::Running, expires_at, send_email, 0_i64)
    ))
    .await
    .map(drop)
}

pub async fn runs(db: &mut Db, stocks: &[StockId]) -> Result<HashMap<StockId, InvitationRun>> {
    let select =
        sql!("SELECT stock_id, {} FROM invitation_runs WHERE stock_id IN ({})", InvitationRun::columns(), List(stocks));
    Ok(db.all::<(StockId, InvitationRun)>(select).await?.into_iter().collect())
}
