//! Returns the units of holds and unpaid orders that have run out.

use firstcome_core::domain::{Action, RecordId, Task};

use super::{
    batch_size::{Progress, in_turns, keep_what_fits},
    settle::{MAX_SETTLED, around_damaged_stocks, can_move},
};
use crate::{
    ops::{Service, books::locked::LockedBooks, isolation::work_through},
    store::{Lock, Page, Result, Workload, deadlines, records, retry_conflicts},
};

/// Returns how many it expired.
pub async fn expire_overdue(service: &Service) -> Result<usize> {
    // The cursor steps over what another worker has in hand, and over what has to wait.
    let (mut page, mut expired) = (Page::first(MAX_SETTLED), 0);
    loop {
        let overdue = deadlines::overdue(&mut service.store.connect(Workload::Sale).await?, &page).await?;
        let ids: Vec<_> = overdue.iter().map(|&(_, id)| id).collect();
        expired += work_through(service, Task::Expire, &ids, |ids| expire_batch(service, ids)).await?;
        if overdue.len() < page.limit {
            return Ok(expired);
        }
        page.after = overdue.last().copied();
    }
}

pub(in crate::ops) async fn expire_batch(service: &Service, ids: Vec<RecordId>) -> Result<usize> {
    let transaction = |ids: Vec<RecordId>| async move { retry_conflicts(|| expire_once(service, &ids)).await };
    around_damaged_stocks(service, &ids, || in_turns(ids.clone(), transaction)).await
}

async fn expire_once(service: &Service, ids: &[RecordId]) -> Result<Progress> {
    let mut tx = service.store.begin(Workload::Sale).await?;
    let mut batch = records::by_ids(&mut tx, ids, Lock::Skip).await?;
    batch.retain(|record| record.state.deadline().is_some() && can_move(service, record));
    if batch.is_empty() {
        return Ok(Progress::default());
    }
    // A checkout is stored under its holds' locks. So it is seen here, or else it will find its hold expired.
    let in_checkout = records::holds_in_checkout(&mut tx, ids).await?;
    batch.retain(|record| !in_checkout.contains(&record.id));
    let left = keep_what_fits(&mut batch);
    let mut locked = LockedBooks::of_records(service, tx, &mut batch, Lock::Skip).await?;
    // A conflict means that the record was extended since it was found.
    let done = batch.iter().filter(|record| locked.books.apply(record, &Action::Expire).is_ok()).count();
    locked.commit(service).await?;
    Ok(Progress { done, left })
}
