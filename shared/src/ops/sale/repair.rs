//! Repairs the gate from MySQL while the sale runs, and records each drift as a discrepancy.

use std::{collections::HashSet, time::Duration};

use firstcome_core::domain::{Status, StockId, Supply, SupplyId, Task};

use crate::{
    ops::{Service, books::record_repair},
    runtime::METRICS,
    store::{self, Lock, Workload, drops, records, stocks},
    work::isolation::run_each_isolated,
};

/// The age at which a mark is checked. Intake always takes less than this between marking a request and storing it.
const STALE_AFTER: Duration = Duration::from_secs(10);

/// Checks the gates of the stocks that intake has recently asked about. Returns the number of repairs.
pub async fn repair_gates(service: &Service) -> store::Result<usize> {
    // While Redis is unavailable, there is no gate to repair.
    let stocks = service.gate.recently_asked().await.unwrap_or_default();
    run_each_isolated(service, Task::RepairGate, &stocks, |stock| repair_gate(service, stock)).await
}

/// Repairs a stock's gate, or the gates of a drop's caps. Returns the number of repairs.
pub(in crate::ops) async fn repair_gate(service: &Service, stock: StockId) -> store::Result<usize> {
    let found = drops::by_stocks(&mut service.store.connect(Workload::Change).await?, &[stock]).await?.pop();
    let Some(drop) = found else { return repair_one(service, stock.into(), false).await };
    let mut repairs = 0;
    for id in Vec::from_iter(drop.supplies().map(|supply| supply.id)) {
        repairs += repair_one(service, id, true).await?;
    }
    Ok(repairs)
}

async fn read_supply(db: &mut store::Db, id: SupplyId, is_cap: bool) -> store::Result<Option<Supply>> {
    Ok(match is_cap {
        true => drops::by_stocks(db, &[id.stock]).await?.iter().flat_map(|it| it.supplies()).find(|it| it.id == id),
        false => stocks::by_ids(db, &[id.stock], Lock::None).await?.pop().map(|stock| stock.supply()),
    })
}

/// Returns the number of repairs, or 0 if Redis fails. The gate is read before MySQL, so that a gate that only lags is
/// never mistaken for a gate that is ahead of MySQL.
async fn repair_one(service: &Service, id: SupplyId, is_cap: bool) -> store::Result<usize> {
    let (gate, stock) = (&service.gate, id.stock);
    let Ok(now) = gate.now().await else { return Ok(0) };
    // The range has an end, because a mark with a timestamp in the future would otherwise never become stale.
    let fresh = now.minus(STALE_AFTER)..now.plus(STALE_AFTER * 6);
    let (mut cursor, mut repairs) = (0, 0);
    loop {
        let Ok(mut seen) = gate.scan(id, cursor, &fresh).await else { return Ok(0) };

        let mut db = service.store.connect(Workload::Change).await?;
        let keys: Vec<_> = seen.old_marks.iter().map(|mark| mark.key).collect();
        let records = records::by_keys(&mut db, &keys).await?;
        // A record that was settled just now counts as in flight, because its mark is about to be removed anyway.
        let recently = db.now().await?.minus(Duration::from_secs(2));
        let in_flight = records.iter().filter(|it| it.state.status == Status::Pending || it.updated_at() > recently);
        let in_flight: HashSet<_> =
            in_flight.filter(|it| it.stocks().chain(it.drops()).any(|own| own == stock)).map(|it| it.key).collect();
        seen.old_marks.retain(|mark| !in_flight.contains(&mark.key));
        let Some(truth) = read_supply(&mut db, id, is_cap).await? else { return Ok(repairs) };
        drop(db);

        let Ok(drifts) = gate.repair(truth, &seen).await else { return Ok(0) };
        for drift in drifts {
            METRICS.gate_repairs.inc();
            record_repair(service, stock, drift).await?;
            repairs += 1;
        }
        if seen.next == 0 {
            return Ok(repairs);
        }
        cursor = seen.next;
    }
}
