use std::{
    collections::{BTreeSet, HashSet},
    ops::Deref,
    sync::Arc,
    time::Duration,
};

use firstcome_core::domain::{
    Backlog, CustomerId, DropId, DropWithProducts, Locale, Product, Program, RecordId, ReplicaId, SetAside, Sku,
    StockId, Task,
};
use parking_lot::{Mutex, RwLock};

use super::{batcher::Batcher, drops::Lines, keys::Keyring, sale::Placed};
use crate::{
    gate::Gate,
    queue::Broker,
    runtime::{Supervisor, settings::DatabaseSettings},
    store::Store,
};

/// What a running API or worker has, and operations work with.
#[derive(Clone)]
pub struct Service(pub(super) Arc<Parts>);

pub struct Parts {
    pub supervisor: Supervisor,
    pub broker: Broker,
    pub(super) id: ReplicaId,
    pub(super) program: Program,
    pub(super) store: Store,
    pub(super) gate: Gate,
    /// Whether outcomes leave mail in the outbox.
    pub(super) sends_mail: bool,
    pub(super) trusts_durability: bool,
    pub(super) keep_events: Duration,
    pub(super) record_reads: Batcher<RecordId, Option<Placed>>,
    pub(super) product_reads: Batcher<Sku, Option<Product>>,
    pub(super) drop_reads: Batcher<DropId, Option<Arc<DropWithProducts>>>,
    pub(super) locale_reads: Batcher<CustomerId, Option<Locale>>,
    /// Stocks that were part of a lock timeout. Nobody waits for them until they have been locked again.
    pub(super) stuck_stocks: Mutex<BTreeSet<StockId>>,
    pub(super) set_aside: RwLock<HashSet<Task>>,
    pub(super) keyring: Mutex<Arc<Keyring>>,
    pub(super) keyring_reads: Batcher<(), Arc<Keyring>>,
    pub(super) vitals: Mutex<Vitals>,
}

/// What the last heartbeat found.
#[derive(Clone, Default)]
pub struct Vitals {
    pub backlog: Backlog,
    pub lines: Lines,
    pub open_discrepancies: i64,
    /// The first few, and how many there are.
    pub set_aside: (Vec<SetAside>, usize),
    /// Why MySQL takes no writes.
    pub write_fault: Option<String>,
    /// The setting by which MySQL could lose a commit.
    pub durability_fault: Option<String>,
}

impl Deref for Service {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Parts {
    /// As this replica knew it a second ago at most.
    pub(super) fn is_set_aside(&self, task: Task) -> bool {
        self.set_aside.read().contains(&task)
    }
}

/// All that the commands `migrate` and `audit` need.
pub struct Database(pub(super) Store);

impl Database {
    pub fn open(settings: &DatabaseSettings) -> anyhow::Result<Self> {
        Ok(Self(Store::new(settings.database_url.parse("DATABASE_URL")?)))
    }
}
