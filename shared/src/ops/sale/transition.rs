//! Pays, extends, cancels, refunds, releases or revokes one record. Each is safe to do again.

use firstcome_core::{
    domain::{Action, Actor, Kind, Record, RecordId},
    rules::{Books, Conflict},
};

use super::settle::can_move;
use crate::{
    ops::{Error, Result, Service, books::locked::LockedBooks, campaigns::mint_missing},
    store::{self, Lock, Workload, records, retry_conflicts},
};

/// Returns the record as it then stands.
pub async fn transition(service: &Service, actor: &Actor, kind: Kind, id: RecordId, action: Action) -> Result<Record> {
    let record = super::get(service, actor, Some(kind), id).await?;
    if !(actor.is_staff() || action.is_open_to_customers() && actor.speaks_for(&record.customer)) {
        return Err(Error::Forbidden);
    }
    // In a task of its own, so that Redis hears of the commit even if the client has left.
    let (own, is_own_doing) = (service.clone(), !actor.is_staff());
    let done = service
        .supervisor
        .tasks
        .spawn(async move { retry_conflicts(|| transition_once(&own, id, &action, is_own_doing)).await });
    let answer = done.await.map_err(|panic| store::Error::Panic(panic.to_string()))??;
    Ok(answer?)
}

/// Even a conflict may come with a commit: an overdue order is expired on the spot, so that "expired" in the answer
/// is true from then on.
async fn transition_once(
    service: &Service,
    id: RecordId,
    action: &Action,
    is_own_doing: bool,
) -> store::Result<Result<Record, Conflict>> {
    let mut tx = service.store.begin(Workload::Change).await?;
    let mut batch = records::by_ids(&mut tx, &[id], Lock::Wait).await?;
    let record = batch.first().cloned().ok_or(store::Error::MissingRow)?;
    let now = tx.now().await?;
    let is_overdue = record.kind == Kind::Order && record.state.is_overdue(now);
    let step = if is_overdue { &Action::Expire } else { action };

    let mut locked = match step.needs_stock(&record) {
        true if !can_move(service, &record) => return Err(store::Error::StockSetAside),
        true => LockedBooks::of_records(service, tx, &mut batch, Lock::Wait).await?,
        false => LockedBooks::without_stock(tx, Books::at(now)).await?,
    };
    if batch.is_empty() {
        return Err(store::Error::Locked);
    }
    locked.audience.is_own_doing = is_own_doing;
    let mut answer = locked.books.apply(&record, step);
    if is_overdue {
        answer = answer.and_then(|expired| locked.books.apply(&expired, action));
    }
    if *action == Action::Revoke {
        for stock in locked.books.stocks.values() {
            mint_missing(&mut locked.tx, stock, now).await?;
        }
    }
    locked.commit(service).await?;
    Ok(answer)
}
