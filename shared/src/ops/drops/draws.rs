//! A draw as the public sees it, and the value that an operator gives it.

use std::time::Duration;

use firstcome_core::{
    domain::{Actor, ChangeType, DrawStatus, DropId, RecordId, Scope},
    input::DrawValue,
};
use serde_json::json;
use tokio::time::sleep;

use super::{NOT_FOUND, get};
use crate::{
    ops::{
        Error, Result, Service,
        error::require,
        journal::{self, Fact},
    },
    store::{Page, Workload, draws, drops},
};

const IDS_AT_A_TIME: usize = 5_000;
/// How often, and how many times, the operator's call looks whether a worker has finished.
const WAIT: (Duration, usize) = (Duration::from_millis(100), 30);

/// Why a draw is not at the stage that a call needs.
#[derive(Clone, Copy, Debug)]
pub enum DrawConflict {
    NotClosed,
    NoSource,
    HasValue,
    Ended,
}

/// The next ids of a closed draw's list, sorted. There are none at its end.
pub async fn list(service: &Service, id: DropId, after: Option<RecordId>) -> Result<Vec<RecordId>> {
    let drop = &get(service, id).await?.drop;
    if drop.draw.status == DrawStatus::Open {
        return Err(Error::Draw(DrawConflict::NotClosed));
    }
    let (db, page) = (&mut service.store.connect(Workload::Report).await?, Page { after, limit: IDS_AT_A_TIME });
    Ok(draws::tickets(db, drop.stock, &page).await?.into_iter().map(|(id, _)| id).collect())
}

/// The same value again is a repeat. It waits a moment for a worker to make the draw.
pub async fn give_value(service: &Service, actor: &Actor, id: DropId, given: &DrawValue) -> Result<()> {
    require(actor, Scope::Admin)?;
    let (stock, value) = (get(service, id).await?.drop.stock, &given.public_value.0);
    let mut tx = service.store.begin(Workload::Change).await?;
    draws::lock(&mut tx, stock).await?;
    let drop = drops::by_stocks(&mut tx, &[stock]).await?.pop().ok_or(NOT_FOUND)?;
    let conflict = match (&drop.draw.public_value, drop.draw.status) {
        (Some(known), _) if known == value => None,
        _ if drop.awaits_value(tx.now().await?) => {
            draws::set_public_value(&mut tx, stock, value).await?;
            let fact = Fact::new(json!({ "id": id, "public_value": value }));
            journal::note(&mut tx, actor, ChangeType::DrawValueGiven, [fact]).await?;
            None
        }
        _ if drop.terms.public_source.is_none() => Some(DrawConflict::NoSource),
        (_, DrawStatus::Open) => Some(DrawConflict::NotClosed),
        (None, DrawStatus::Closed) if drop.draw.size > 0 => Some(DrawConflict::Ended),
        _ => Some(DrawConflict::HasValue),
    };
    conflict.map_or(Ok(()), |conflict| Err(Error::Draw(conflict)))?;
    tx.commit().await?;

    for _ in 0..WAIT.1 {
        if get(service, id).await?.drop.draw.status == DrawStatus::Drawn {
            break;
        }
        sleep(WAIT.0).await;
    }
    Ok(())
}
