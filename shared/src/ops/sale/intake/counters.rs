//! Statistics that intake buffers in memory and writes twice a second, so that no request waits for those writes.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    sync::Arc,
    time::Duration,
};

use firstcome_core::{
    domain::{CampaignId, Kind, Record, StockId},
    rules::Books,
};
use parking_lot::Mutex;

use crate::{
    ops::Service,
    store::{self, Workload, campaigns, unmet_demand},
};

const FLUSH_EVERY: Duration = Duration::from_millis(500);

pub struct IntakeCounters {
    service: Service,
    /// The stocks that intake has asked the gate about. The repair loop checks these stocks.
    asked: Mutex<BTreeSet<StockId>>,
    duplicate_claims: Mutex<BTreeMap<CampaignId, usize>>,
    sold_out: Mutex<unmet_demand::Counts>,
}

impl IntakeCounters {
    pub fn start(service: &Service) -> Arc<Self> {
        let counters = Arc::new(Self {
            service: service.clone(),
            asked: Mutex::default(),
            duplicate_claims: Mutex::default(),
            sold_out: Mutex::default(),
        });
        let flushing = counters.clone();
        service.supervisor.spawn_endless("intake counters", async move {
            loop {
                tokio::time::sleep(FLUSH_EVERY).await;
                flushing.flush().await;
            }
        });
        counters
    }

    pub fn record_asked(&self, books: &Books, candidates: &[&Record]) {
        let has_caps = |drop: &StockId| books.drops.get(drop).is_some_and(|drop| drop.supplies().next().is_some());
        let gated = candidates.iter().filter(|it| it.kind != Kind::Entry);
        self.asked.lock().extend(gated.flat_map(|record| record.stocks().chain(record.drops().filter(has_caps))));
    }

    /// Counts a request that was refused because this product was sold out in this drop.
    pub fn count_sold_out(&self, drop: StockId, product: StockId) {
        self.sold_out.lock().entry((drop, product)).or_default().requests += 1;
    }

    pub fn count_duplicate_claim(&self, campaign: CampaignId) {
        *self.duplicate_claims.lock().entry(campaign).or_default() += 1;
    }

    /// Writes the buffered values. Values that cannot be written are kept for the next flush.
    pub async fn flush(&self) {
        let asked = take(&mut *self.asked.lock());
        if !asked.is_empty() && self.service.gate.record_asked(&asked).await.is_err() {
            self.asked.lock().extend(asked);
        }
        let duplicates = take(&mut *self.duplicate_claims.lock());
        if !duplicates.is_empty() && self.save_duplicates(&duplicates).await.is_err() {
            let mut kept = self.duplicate_claims.lock();
            duplicates.into_iter().for_each(|(campaign, count)| *kept.entry(campaign).or_default() += count);
        }
        let sold_out = take(&mut *self.sold_out.lock());
        if !sold_out.is_empty() && self.save_sold_out(&sold_out).await.is_err() {
            let mut kept = self.sold_out.lock();
            sold_out.into_iter().for_each(|(key, unmet)| kept.entry(key).or_default().requests += unmet.requests);
        }
    }

    async fn save_sold_out(&self, counts: &unmet_demand::Counts) -> store::Result<()> {
        let mut tx = self.service.store.begin(Workload::Change).await?;
        unmet_demand::add(&mut tx, counts).await?;
        tx.commit().await
    }

    async fn save_duplicates(&self, counts: &BTreeMap<CampaignId, usize>) -> store::Result<()> {
        let mut tx = self.service.store.begin(Workload::Change).await?;
        let found = campaigns::by_ids(&mut tx, &Vec::from_iter(counts.keys().copied())).await?;
        campaigns::count_duplicates(&mut tx, &found.iter().map(|it| (it.stock.id, counts[&it.id])).collect()).await?;
        tx.commit().await
    }
}
