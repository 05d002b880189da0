//! The reads that many customers make at the same time. Concurrent calls share one query. Nothing is cached: a batch is
//! read only after its last call has arrived.

use super::{
    Keyring,
    situations::{read_situations, with_products},
};
use crate::{
    runtime::Supervisor,
    store::{self, Lock, Store, Workload, customers, drops, products, records, sign_ins},
    work::batching::{Batcher, Limits},
};
use firstcome_core::domain::{
    Customer, CustomerId, DropId, DropWithProducts, Product, Record, RecordId, SignIn, SignInId, Situation, Sku,
};
use futures_util::FutureExt;
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

/// A record, and its position if it is an entry in a line that has been drawn.
pub type Placed = (Record, Option<i64>);

pub struct Reads {
    pub records: Batcher<RecordId, Option<Placed>>,
    pub products: Batcher<Sku, Option<Product>>,
    pub drops: Batcher<DropId, Option<Arc<DropWithProducts>>>,
    pub situations: Batcher<Record, Situation>,
    pub customers: Batcher<CustomerId, Option<Customer>>,
    /// Each sign-in that has not expired, and whether its address belongs to a blocked customer.
    pub sign_ins: Batcher<SignInId, Option<(SignIn, bool)>>,
    pub sessions: Batcher<SignInId, Option<Customer>>,
    /// One read at a time serves all callers, so requests with wrong keys cannot overload MySQL.
    pub keyring: Batcher<(), Arc<Keyring>>,
}

impl Reads {
    pub fn start(supervisor: &Supervisor, store: &Store) -> Self {
        /// All open pages poll at about the same time, so `waiting` is large enough for all of them.
        fn limits<Item>(concurrency: u32, items: usize) -> Limits<Item> {
            Limits { concurrency, items, weight: (items, |_| 1), waiting: 65_536 }
        }
        let store = || Arc::new(store.clone());
        let keys = Limits { waiting: 4_096, ..limits(1, 4_096) };
        Self {
            records: Batcher::start(supervisor, "records", limits(2, 256), store(), |it, ids| {
                read_records(it, ids).boxed()
            }),
            products: Batcher::start(supervisor, "products", limits(2, 256), store(), |it, skus| {
                read_products(it, skus).boxed()
            }),
            drops: Batcher::start(supervisor, "drops", limits(2, 1_024), store(), |it, ids| {
                read_drops(it, ids).boxed()
            }),
            situations: Batcher::start(supervisor, "situations", limits(1, 256), store(), |it, records| {
                async { read_situations(&mut it.connect(Workload::Poll).await?, records).await }.boxed()
            }),
            customers: Batcher::start(supervisor, "customers", limits(1, 256), store(), |it, ids| {
                read_customers(it, ids).boxed()
            }),
            sign_ins: Batcher::start(supervisor, "sign-ins", limits(1, 256), store(), |it, ids| {
                read_sign_ins(it, ids).boxed()
            }),
            sessions: Batcher::start(supervisor, "sessions", limits(2, 256), store(), |it, ids| {
                read_sessions(it, ids).boxed()
            }),
            keyring: Batcher::start(supervisor, "keys", keys, store(), |it, calls| {
                async { Ok(vec![Keyring::read(&mut it.connect(Workload::Change).await?).await?; calls.len()]) }.boxed()
            }),
        }
    }
}

async fn read_records(store: &Store, ids: &[RecordId]) -> store::Result<Vec<Option<Placed>>> {
    let db = &mut store.connect(Workload::Poll).await?;
    let found = records::by_ids(db, ids, Lock::None).await?;
    // The drops are read in the same batch, because a second batch would double a poll's latency.
    let lines =
        drops::by_ids(db, &Vec::from_iter(BTreeSet::from_iter(found.iter().filter_map(Record::waits_in)))).await?;
    let find = |id: &RecordId| {
        let record = &found[found.binary_search_by_key(id, |record| record.id).ok()?];
        let drop = lines.iter().find(|drop| Some(drop.id) == record.waits_in());
        Some((record.clone(), drop.and_then(|drop| drop.position(record))))
    };
    Ok(ids.iter().map(find).collect())
}

async fn read_products(store: &Store, skus: &[Sku]) -> store::Result<Vec<Option<Product>>> {
    let distinct = Vec::from_iter(HashSet::<&Sku>::from_iter(skus));
    let found = products::by_skus(&mut store.connect(Workload::Lookup).await?, &distinct).await?;
    let found: HashMap<_, _> = found.iter().map(|product| (&product.sku, product)).collect();
    Ok(skus.iter().map(|sku| found.get(sku).copied().cloned()).collect())
}

async fn read_drops(store: &Store, ids: &[DropId]) -> store::Result<Vec<Option<Arc<DropWithProducts>>>> {
    let db = &mut store.connect(Workload::Lookup).await?;
    let found = drops::by_ids(db, &Vec::from_iter(HashSet::<DropId>::from_iter(ids.iter().copied()))).await?;
    let found: HashMap<_, _> =
        with_products(db, found).await?.into_iter().map(|it| (it.drop.id, Arc::new(it))).collect();
    Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
}

async fn read_customers(store: &Store, ids: &[CustomerId]) -> store::Result<Vec<Option<Customer>>> {
    let found = customers::by_ids(&mut store.connect(Workload::Poll).await?, &Vec::from_iter(ids), Lock::None).await?;
    let found: HashMap<_, _> = found.into_iter().map(|customer| (customer.id.clone(), customer)).collect();
    Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
}

async fn read_sign_ins(store: &Store, ids: &[SignInId]) -> store::Result<Vec<Option<(SignIn, bool)>>> {
    let found = sign_ins::by_ids(&mut store.connect(Workload::Lookup).await?, ids).await?;
    let found: HashMap<_, _> = found.into_iter().map(|found| (found.0.id, found)).collect();
    Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
}

async fn read_sessions(store: &Store, ids: &[SignInId]) -> store::Result<Vec<Option<Customer>>> {
    let found =
        HashMap::<_, _>::from_iter(sign_ins::customers(&mut store.connect(Workload::Lookup).await?, ids).await?);
    Ok(ids.iter().map(|id| found.get(id).cloned()).collect())
}
