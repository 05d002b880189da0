//! Returns the units of holds and unpaid orders that have run out.

use std::time::Duration;

use firstcome_shared::{
    runtime::Service,
    store::{Page, requests},
};

use super::{Job, Workers};
use crate::consumer::MAX_SETTLED;

pub const JOB: Job = Job { name: "expire", pause: Duration::from_millis(250), runs_on: Workers::All };

/// Time for a checkout that was accepted just before its hold's deadline to reach the database.
const GRACE_MILLIS: i64 = 250;

pub async fn run_once(service: Service) -> anyhow::Result<usize> {
    // The cursor steps over what another worker has in hand, and over holds whose checkout is pending.
    let mut page = Page::first(MAX_SETTLED);
    let mut expired = 0;
    loop {
        let overdue = requests::overdue(&mut service.store.db().await?, GRACE_MILLIS, &page).await?;
        if overdue.is_empty() {
            return Ok(expired);
        }
        let ids: Vec<_> = overdue.iter().map(|&(_, id)| id).collect();
        let committed = service.store.expire(&ids).await?;
        service.gate.tell(&committed).await;
        expired += committed.records.len();
        if overdue.len() < page.limit {
            return Ok(expired);
        }
        page.after = overdue.last().copied();
    }
}
