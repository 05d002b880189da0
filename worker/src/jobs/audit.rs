//! Audits each stock that has changed since its checkpoint, and each in full once a day.

use std::time::Duration;

use firstcome_shared::{domain::StockId, runtime::Service, store::audit};

use super::{Job, Workers};

pub const JOB: Job = Job { name: "audit", pause: Duration::from_secs(60), runs_on: Workers::One };

const STOCKS_A_PAGE: usize = 1_000;

pub async fn run_once(service: Service) -> anyhow::Result<usize> {
    let (mut after, mut audited) = (StockId(0), 0);
    loop {
        let due = audit::due(&mut service.reading.db().await?, after, STOCKS_A_PAGE).await?;
        let Some(&(last, _)) = due.last() else { return Ok(audited) };
        for (stock, depth) in due {
            service.reading.audit(stock, depth).await?;
            audited += 1;
        }
        after = last;
    }
}
