//! Mends the gate from MySQL while the sale runs, and records what had drifted.

use std::{collections::HashSet, time::Duration};

use firstcome_shared::{
    domain::{Status, StockId},
    gate::Unavailable,
    runtime::Service,
    store::{Lock, requests, stocks},
    telemetry::METRICS,
};

use super::{Job, Workers};

pub const JOB: Job = Job { name: "repair", pause: Duration::from_secs(5), runs_on: Workers::OneWithRedis };

/// Longer than intake can take between marking a request and storing it.
const STALE_AFTER: Duration = Duration::from_secs(10);

pub async fn run_once(service: Service) -> anyhow::Result<usize> {
    match repair_all(&service).await {
        // Without Redis there is no gate to mend.
        Err(error) if error.is::<Unavailable>() => Ok(0),
        repaired => repaired,
    }
}

async fn repair_all(service: &Service) -> anyhow::Result<usize> {
    let mut repairs = 0;
    for stock in service.gate.lately_asked().await? {
        repairs += repair(service, stock).await?;
    }
    Ok(repairs)
}

/// The gate is read before MySQL, so a gate that merely lags is never taken for one that is ahead.
async fn repair(service: &Service, stock: StockId) -> anyhow::Result<usize> {
    let Service { gate, store, .. } = service;
    let now = gate.now().await?;
    // A mark from the future would otherwise never grow old.
    let fresh = now.minus(STALE_AFTER)..now.plus(STALE_AFTER * 6);
    let (mut cursor, mut repairs) = (0, 0);
    loop {
        let seen = gate.read_snapshot(stock).await?;
        let (next, mut marks) = gate.old_marks(stock, cursor, &fresh).await?;

        let mut db = store.db().await?;
        let keys: Vec<_> = marks.iter().map(|mark| mark.key).collect();
        let records = requests::by_keys(&mut db, &keys).await?;
        // A record that has only just been settled is about to lose its mark anyway.
        let recently = db.now().await?.minus(Duration::from_secs(2));
        let in_flight = records.iter().filter(|it| it.state.status == Status::Pending || it.updated_at() > recently);
        let in_flight: HashSet<_> = in_flight.filter(|it| it.stocks().any(|id| id == stock)).map(|it| it.key).collect();
        marks.retain(|mark| !in_flight.contains(&mark.key));
        let Some(truth) = stocks::by_ids(&mut db, &[stock], Lock::None).await?.pop() else { return Ok(repairs) };
        drop(db);

        for drift in gate.mend(&truth, seen, &marks).await? {
            METRICS.gate_repairs.inc();
            store.record_repair(stock, drift).await?;
            repairs += 1;
        }
        if next == 0 {
            return Ok(repairs);
        }
        cursor = next;
    }
}
