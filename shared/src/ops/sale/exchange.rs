//! Exchanges paid units for another product, in one commit.

use firstcome_core::{
    domain::{Actor, ExchangeRequest, Kind, Record, RecordId, Scope, Task},
    input::FieldErrors,
    rules::{Conflict, Declined},
};

use super::{rival_lines, set_aside::can_move};
use crate::{
    ops::{Created, Error, Result, Service, books::locked::LockedBooks, error::retry_conflicts, require},
    runtime::ids,
    store::{self, Lock, Workload, products, records},
};

const NOT_FOUND: Error = Error::NotFound("order");

/// Returns the new order. Repeating an exchange returns the same order again.
pub async fn exchange(
    service: &Service,
    actor: &Actor,
    id: RecordId,
    ask: &ExchangeRequest,
) -> Result<Created<Record>> {
    require(actor, Scope::Orders)?;
    retry_conflicts(|| exchange_once(service, actor, id, ask)).await.map_err(|error| match error {
        Error::Conflict(Conflict::NotInOrder { .. }) => FieldErrors::on("from", "is not in this order").into(),
        Error::Conflict(Conflict::TooManyUnits { left, .. }) => {
            FieldErrors::on("quantity", format!("must be at most the {left} that are left")).into()
        }
        error => error,
    })
}

async fn exchange_once(
    service: &Service,
    actor: &Actor,
    id: RecordId,
    ask: &ExchangeRequest,
) -> Result<Created<Record>> {
    let mut tx = service.store.begin(Workload::Change).await?;
    let order = records::by_ids(&mut tx, &[id], Lock::Wait).await?.pop();
    let order = order.filter(|record| record.kind == Kind::Order).ok_or(NOT_FOUND)?;
    if let Some(earlier) = order.earlier_exchange(ask)? {
        return Ok(Created::earlier(records::by_ids(&mut tx, &[earlier], Lock::None).await?.pop().ok_or(NOT_FOUND)?));
    }
    let unknown = || Error::Declined(Declined::UnknownSku(ask.to.clone()));
    let to = products::by_sku(&mut tx, &ask.to).await?.ok_or_else(unknown)?;
    if !can_move(service, &order) || service.is_set_aside(Task::Sell(to.stock.id)) {
        return Err(store::Error::StockSetAside.into());
    }
    let mut batch = vec![order.clone()];
    let mut locked = LockedBooks::of_records_and(service, tx, &mut batch, Some(to.stock.id), Lock::Wait).await?;
    if !locked.stuck.is_empty() {
        return Err(store::Error::Locked.into());
    } else if !rival_lines::read(&mut locked, &[to.stock.id]).await? {
        return Err(Error::Overloaded);
    }
    let new = locked.books.exchange(&order, ask, &to, ids::generate(locked.books.now))?;
    locked.authors.extend([id, new.id].map(|id| (id, actor.into())));
    locked.commit(service).await?;
    Ok(Created::now(new))
}
