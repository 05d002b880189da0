//! Settles requests that the queue has not delivered: a crash before publishing, a purged queue, a dead broker.

use std::time::Duration;

use firstcome_shared::{
    domain::{Kind, RecordId, Timestamp},
    runtime::Service,
    store::{Page, requests},
};

use super::{Job, Workers};
use crate::consumer::{self, MAX_SETTLED, Source};

pub const JOB: Job = Job { name: "sweep", pause: Duration::from_millis(500), runs_on: Workers::One };

/// Far longer than the queue takes, so that a healthy sale leaves the sweeper nothing.
const LEFT_BEHIND_AFTER: Duration = Duration::from_secs(5);

pub async fn run_once(service: Service) -> anyhow::Result<usize> {
    let before = service.store.db().await?.now().await?.minus(LEFT_BEHIND_AFTER);
    // The cursor steps over records whose stock is stuck.
    let mut page = Page::first(MAX_SETTLED);
    let mut settled = 0;
    loop {
        let ids = oldest(&service, before, &page).await?;
        if ids.is_empty() {
            if settled > 0 {
                tracing::warn!(settled, "the sweeper settled requests that the queue had not delivered in time");
            }
            return Ok(settled);
        }
        settled += consumer::settle(&service, &ids, Source::Sweeper).await?;
        page.after = ids.last().copied();
    }
}

/// Of all kinds together, since orders and holds compete for the same units.
async fn oldest(service: &Service, before: Timestamp, page: &Page<RecordId>) -> anyhow::Result<Vec<RecordId>> {
    let db = &mut service.store.db().await?;
    let mut ids = Vec::new();
    for kind in [Kind::Order, Kind::Hold, Kind::Claim] {
        ids.extend(requests::pending_before(db, kind, before, page).await?);
    }
    ids.sort_unstable();
    ids.truncate(page.limit);
    Ok(ids)
}
