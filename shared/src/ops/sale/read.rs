//! Reads records by id, in batches, so that a crowd of polls costs few statements.

use std::sync::Arc;

use firstcome_core::domain::{Actor, Kind, Record, RecordId};
use futures_util::FutureExt;

use crate::{
    ops::{
        Error, Result, Service,
        batcher::{Batcher, Limits},
    },
    runtime::Supervisor,
    store::{self, Lock, Store, Workload, records},
};

/// Every waiter re-reads at the same moment, so there is room for all of them.
const LIMITS: Limits<RecordId> = Limits { concurrency: 2, items: 256, weight: (256, |_| 1), waiting: 65_536 };

/// A record of this kind, or with `None` of any.
pub async fn get(service: &Service, actor: &Actor, kind: Option<Kind>, id: RecordId) -> Result<Record> {
    let record = service.record_reads.ask(id).await?;
    let record = record.filter(|record| kind.is_none_or(|kind| kind == record.kind) && actor.may_see(record));
    record.ok_or(Error::NotFound(kind.map_or("order, hold, claim or entry", Kind::into)))
}

pub(in crate::ops) fn start_reading(supervisor: &Supervisor, store: Store) -> Batcher<RecordId, Option<Record>> {
    Batcher::start(supervisor, "reading", LIMITS, Arc::new(store), |store, ids| read_all(store, ids).boxed())
}

async fn read_all(store: &Store, ids: &[RecordId]) -> store::Result<Vec<Option<Record>>> {
    let found = records::by_ids(&mut store.connect(Workload::Poll).await?, ids, Lock::None).await?;
    let find =
        |id: &RecordId| found.binary_search_by_key(id, |record| record.id).ok().map(|index| found[index].clone());
    Ok(ids.iter().map(find).collect())
}
