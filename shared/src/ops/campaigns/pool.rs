//! Keeps a campaign's codes in step with its quota.

use firstcome_core::domain::{Campaign, PoolStatus, Stock, StockId, Task, Timestamp};

use crate::{
    ops::{Service, books::locked::LockedBooks, isolation::one_by_one},
    runtime::ids,
    store::{Error, Result, Tx, Workload, campaigns, codes, retry_conflicts},
};

/// Codes in one commit. Claims wait for the campaign's lock meanwhile, some tens of milliseconds.
const CHUNK: i64 = 5_000;
const CAMPAIGNS_AT_A_TIME: usize = 100;

/// Writes the codes of every pool that is generating, a chunk of each in turn. Returns how many chunks that took.
pub async fn grow_pools(service: &Service) -> Result<usize> {
    let mut chunks = 0;
    loop {
        let stocks =
            campaigns::generating(&mut service.store.connect(Workload::Change).await?, CAMPAIGNS_AT_A_TIME).await?;
        match one_by_one(service, Task::GrowPool, &stocks, |stock| grow_pool(service, stock)).await? {
            0 => return Ok(chunks),
            more => chunks += more,
        }
    }
}

/// Adds one chunk. What is missing is counted under the lock, so any number of workers may do this at once, or die at
/// any point.
pub(in crate::ops) async fn grow_pool(service: &Service, stock: StockId) -> Result<usize> {
    retry_conflicts(|| async {
        let mut locked = LockedBooks::of_stock(service, stock, Workload::Change).await?;
        let campaign = campaigns::by_stock(&mut locked.tx, stock).await?.ok_or(Error::MissingRow)?;
        if campaign.pool != PoolStatus::Generating {
            return Ok(0);
        }
        let missing = campaign.quota - campaign.generated();
        locked.books.adjust(stock, missing.clamp(0, CHUNK), None).expect("a quota is far below the most stock");
        mint_missing(&mut locked.tx, &locked.books.stocks[&stock], locked.books.now).await?;
        if missing <= CHUNK {
            save_fitted(&mut locked, campaign).await?;
        }
        locked.commit(service).await.map(|_| 1)
    })
    .await
}

/// Writes codes until there is one for each available unit. Spares left by a lowered quota are used first.
pub(in crate::ops) async fn mint_missing(tx: &mut Tx, stock: &Stock, now: Timestamp) -> Result<()> {
    let missing = codes::end(tx, stock).await?..stock.taken + stock.available;
    let new: Vec<_> = missing.take(CHUNK as usize).map(|position| (position, ids::generate(now))).collect();
    codes::insert(tx, stock.id, &new).await
}

/// Saves the campaign's settings, with no more on offer than its quota and its codes allow.
pub(in crate::ops) async fn save_fitted(locked: &mut LockedBooks, mut campaign: Campaign) -> Result<()> {
    let id = campaign.stock.id;
    locked.books.set_terms(id, campaign.stock.terms);
    campaign.stock = locked.books.stocks[&id].clone();
    let unissued = codes::end(&mut locked.tx, &campaign.stock).await? - campaign.stock.taken;
    let surplus = campaign.fit_to_quota(unissued);
    locked.books.adjust(id, -surplus, None).expect("the surplus is part of what is available");
    campaigns::update(&mut locked.tx, &campaign).await
}
