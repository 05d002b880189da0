//! Audits the books, and opens, updates and closes discrepancies to match the findings.

use std::time::{Duration, Instant};

use firstcome_core::{
    domain::{Difference, Discrepancy, Owner, Resolution, StockId, Task, Timestamp},
    rules::LedgerSum,
};

use super::inspection::{self, Inspection};
use crate::{
    ops::{Database, Service, journal, schema},
    runtime::ids,
    store::{Class, Error, Lock, Result, Store, Workload, audit, discrepancies, retry_conflicts, stocks},
    work::isolation::{attempt, run_each_isolated},
};

const FULL_AUDIT_EVERY: Duration = Duration::from_secs(24 * 60 * 60);
/// After this time, a pass leaves the remaining daily audits to the next pass, so that changed stocks need not wait.
const TIME_FOR_FULL_AUDITS: Duration = Duration::from_secs(30);
/// A daily audit is followed by a pause of this many times its duration. A year of deals has tens of thousands of
/// stocks, and auditing them without a pause would slow a sale by a third.
const REST_FACTOR: u32 = 9;
const MAX_REST: Duration = Duration::from_millis(500);
const STOCKS_PER_PAGE: usize = 1_000;

/// What the `audit` command found.
#[derive(Default)]
pub struct Audited {
    pub stocks: usize,
    pub entries: i64,
    pub differences: Vec<(Owner, Difference)>,
    /// The stocks that could not be checked, and why.
    pub failures: Vec<(Owner, String)>,
}

/// Audits every stock in full. A stock that cannot be read is reported, and the audit continues with the others.
pub async fn audit_all(Database(store): &Database) -> anyhow::Result<Audited> {
    schema::read(&mut store.connect(Workload::Report).await?).await?.ensure_current()?;
    let (mut audited, mut after) = (Audited::default(), StockId(0));
    loop {
        let page = stocks::ids_after(&mut store.connect(Workload::Report).await?, after, STOCKS_PER_PAGE).await?;
        let Some(&last) = page.last() else { return Ok(audited) };
        for stock in page {
            match attempt(inspect_and_record(store, stock)).await {
                Ok(found) => {
                    audited.stocks += 1;
                    audited.entries += found.figures.ledger.sequence;
                    audited.differences.extend(found.differences().into_iter().map(|it| (found.owner.clone(), it)));
                }
                Err(error) if error.class() == Class::Permanent => {
                    let owner = stocks::owner(&mut store.connect(Workload::Report).await?, stock).await?;
                    audited.failures.push((owner, error.to_string()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        after = last;
    }
}

/// Audits each stock that has changed since its checkpoint. Also audits every stock in full once a day.
pub async fn audit_changed(service: &Service) -> Result<usize> {
    let (store, started) = (&service.store, Instant::now());
    let (mut after, mut audited) = (StockId(0), 0);
    loop {
        let has_time = started.elapsed() < TIME_FOR_FULL_AUDITS;
        let full_every = if has_time { FULL_AUDIT_EVERY.as_millis() as i64 } else { Timestamp::END.millis() };
        let due = audit::due(&mut store.connect(Workload::Report).await?, full_every, after, STOCKS_PER_PAGE).await?;
        if due.is_empty() {
            return Ok(audited);
        }
        for (stock, in_full) in due {
            let check = |stock| async move {
                match if in_full { None } else { inspection::since_checkpoint(store, stock).await? } {
                    Some(sum) => {
                        audit::save_checkpoint(&mut store.connect(Workload::Report).await?, stock, &sum, None).await?
                    }
                    // Only a full audit can say what is wrong.
                    None => drop(inspect_and_record(store, stock).await?),
                }
                Ok(1)
            };
            let began = Instant::now();
            audited += run_each_isolated(service, Task::Audit, &[stock], check).await?;
            after = stock;
            if in_full {
                tokio::time::sleep((began.elapsed() * REST_FACTOR).min(MAX_REST)).await;
                if started.elapsed() >= TIME_FOR_FULL_AUDITS {
                    break;
                }
            }
        }
    }
}

/// Audits the stocks that have an open discrepancy, so that the discrepancy shows current figures and closes when the
/// difference is gone. Also audits the stocks that are set aside, so that their damage is reported.
pub async fn audit_suspects(service: &Service) -> Result<usize> {
    let mut suspects = discrepancies::stocks_with_open(&mut service.store.connect(Workload::Report).await?).await?;
    let unsellable = |task: &Task| if let Task::Sell(stock) = task { Some(*stock) } else { None };
    suspects.extend(service.set_aside.read().iter().filter_map(unsellable));
    suspects.sort_unstable();
    suspects.dedup();
    run_each_isolated(service, Task::Audit, &suspects, |stock| audit_in_full(service, stock)).await
}

pub(in crate::ops) async fn audit_in_full(service: &Service, stock: StockId) -> Result<usize> {
    inspect_and_record(&service.store, stock).await.map(|_| 1)
}

async fn inspect_and_record(store: &Store, stock: StockId) -> Result<Inspection> {
    let found = Inspection::of(store, stock).await?;
    let differences = found.differences();
    if !differences.is_empty() || !found.open.is_empty() {
        retry_conflicts(|| async { record(store, &found, &differences).await.map_err(Error::duplicate_as_race) })
            .await?;
    }
    let ledger = found.figures.ledger;
    let sum =
        if differences.is_empty() { LedgerSum { counts: found.figures.stock.counts(), ..ledger } } else { ledger };
    audit::save_checkpoint(&mut store.connect(Workload::Report).await?, stock, &sum, Some(found.at)).await?;
    Ok(found)
}

/// Opens a discrepancy for each new difference. Updates each open discrepancy, or closes it if its difference is gone.
async fn record(store: &Store, found: &Inspection, differences: &[Difference]) -> Result<()> {
    let stock = found.figures.stock.id;
    let mut tx = store.begin(Workload::Report).await?;
    let open = discrepancies::open_of(&mut tx, stock, Lock::Wait).await?;
    if discrepancies::last_ruling(&mut tx, stock).await? != found.last_ruling {
        // An operator has corrected the books since the snapshot.
        return Ok(());
    }
    let (now, mut new) = (tx.now().await?, Vec::new());
    for &difference in differences {
        let known = open.iter().find(|(_, subject)| *subject == difference.subject).map(|(id, _)| *id);
        let mut discrepancy =
            Discrepancy::open(known.unwrap_or_else(|| ids::generate(now)), stock, found.owner.clone(), difference);
        discrepancy.choices = Some(found.choices());
        match known {
            Some(_) => discrepancies::update_figures(&mut tx, &discrepancy).await?,
            None => new.push(discrepancy),
        }
    }
    for discrepancy in &new {
        discrepancies::insert(&mut tx, discrepancy).await?;
        journal::record_discrepancy(&mut tx, discrepancy).await?;
    }
    // A discrepancy that was opened after the snapshot comes from a more recent audit, so it stays open.
    let is_gone = |seen: &&(_, _)| open.contains(seen) && differences.iter().all(|it| it.subject != seen.1);
    let gone: Vec<_> = found.open.iter().filter(is_gone).map(|(id, _)| *id).collect();
    discrepancies::close(&mut tx, &gone, Resolution::Gone, None, now).await?;
    tx.commit().await?;

    for Discrepancy { id, owner, difference, .. } in new {
        tracing::error!(%id, "the books of {owner} differ: {difference}");
    }
    for id in gone {
        tracing::info!(%id, "a difference in the books of {} is gone", found.owner);
    }
    Ok(())
}

/// Records a drift of the gate as a discrepancy that is already repaired.
pub(in crate::ops) async fn record_repair(service: &Service, stock: StockId, difference: Difference) -> Result<()> {
    let mut tx = service.store.begin(Workload::Change).await?;
    let (now, owner) = (tx.now().await?, stocks::owner(&mut tx, stock).await?);
    let repaired = Discrepancy {
        resolution: Some(Resolution::Repaired),
        resolved_at: Some(now),
        ..Discrepancy::open(ids::generate(now), stock, owner, difference)
    };
    discrepancies::insert(&mut tx, &repaired).await?;
    journal::record_discrepancy(&mut tx, &repaired).await?;
    tx.commit().await?;
    tracing::warn!(id = %repaired.id, "repaired the gate of {}: {difference}", repaired.owner);
    Ok(())
}
