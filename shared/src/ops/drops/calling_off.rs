//! Calls a drop off. One commit stops its sale, and workers then end its entries, holds and unpaid orders.

use std::sync::Arc;

use firstcome_core::{
    domain::{
        Actor, CallOff, ChangeType, DropId, DropWithProducts, Kind, Next, Refusal, Run, RunKind, Scope, Status, StockId,
    },
    input::Cancellation,
};
use serde_json::json;

use super::{get, settings, wait_for_worker};
use crate::{
    ops::{
        Error, Result, Service,
        journal::{self, EventPayload},
        require,
        sale::{MAX_SETTLED, withdraw},
    },
    store::{self, Page, Workload, drops, search},
    work::runs::{self, Start},
};

/// This is idempotent. It waits briefly for the workers to finish, so that the response can show the result.
pub async fn call_off(
    service: &Service,
    actor: &Actor,
    id: DropId,
    asked: Cancellation,
) -> Result<Arc<DropWithProducts>> {
    require(actor, Scope::Catalogue)?;
    let (mut locked, found) = settings::lock(service, id).await?;
    let key = RunKind::CallOff.of_stock(found.drop.stock);
    let (mut new, message) = (found.settings(), asked.message.map(|text| text.0));
    match &new.terms.called_off {
        Some(earlier) if message.is_some() && message != earlier.message => return Err(Error::AlreadyCalledOff),
        Some(_) => drop(locked),
        None => {
            let payload = EventPayload::new(json!({ "id": id, "name": new.name, "message": message }));
            journal::record(&mut locked.tx, actor, ChangeType::DropCancelled, [payload]).await?;
            new.terms.called_off = Some(CallOff { at: locked.books.now, message });
            runs::start(&mut locked.tx, key, (), Start::Now).await?;
            settings::save(service, &actor.into(), locked, found.drop, new, false).await?;
        }
    }
    wait_for_worker(|| async {
        let run = store::runs::running(&mut service.store.connect(Workload::Change).await?, key).await?;
        Ok(run.is_none() && get(service, id).await?.drop.tally.count(Status::Waiting) == 0)
    })
    .await?;
    get(service, id).await
}

/// Ends the next chunk of holds or unpaid orders, product by product. No new request can win in the drop, so one pass
/// finds them all. The job that serves the lines ends the waiting entries.
pub(in crate::ops) async fn withdraw_more(service: &Service, run: &mut Run) -> store::Result<()> {
    let (stock, mut db) = (run.key.stock, service.store.connect(Workload::Report).await?);
    let found = drops::get(&mut db, stock).await?;
    let lists = [Kind::Hold, Kind::Order].into_iter().flat_map(|kind| found.members.iter().map(move |&it| (kind, it)));
    let lists = Vec::from_iter(lists);
    let cursor: Option<((Kind, StockId), _)> = run.cursor()?;
    // If the drop's products have changed, the list that the cursor names may be gone. Starting again is safe.
    let resumed = cursor.and_then(|(list, after)| Some((lists.iter().position(|it| *it == list)?, after)));
    let (index, after) = resumed.unwrap_or((0, None));
    let &(kind, member) = lists.get(index).ok_or(store::Error::MissingRow)?;

    let (status, from) = (Some(kind.won()), Some(found.period_of_records().start));
    let filter = search::Filter { status, stock: Some(member), from, ..search::Filter::of(kind) };
    let records = search::records(&mut db, &filter, &Page { after, limit: MAX_SETTLED }).await?;
    drop(db);
    let own = records.iter().filter(|record| record.drops().any(|it| it == stock)).map(|it| it.id);
    let ended = withdraw(service, own.collect(), Refusal::CalledOff).await?;
    let last = records.last().map(|record| record.id);
    let next = lists.get(index + usize::from(last.is_none())).map_or(Next::Done, |list| Next::at((list, last)));
    runs::save_alone(service, run, ended, next).await
}
