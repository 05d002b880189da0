//! Writes the codes of campaigns whose pool is generating, a chunk of each in turn.

use std::time::Duration;

use firstcome_shared::{
    domain::PoolStatus,
    runtime::Service,
    store::{Page, campaigns},
};

use super::{Job, Workers};

/// A second worker would only wait for the campaign's lock, and keep claims waiting too.
pub const JOB: Job = Job { name: "pools", pause: Duration::from_millis(100), runs_on: Workers::One };

const CAMPAIGNS_AT_A_TIME: usize = 100;

pub async fn run_once(service: Service) -> anyhow::Result<usize> {
    let mut chunks = 0;
    loop {
        let page = Page::first(CAMPAIGNS_AT_A_TIME);
        let generating = campaigns::list(&mut service.store.db().await?, Some(PoolStatus::Generating), &page).await?;
        let chunks_before = chunks;
        for campaign in generating {
            match service.store.grow_pool(campaign.id).await {
                Ok(committed) => {
                    service.gate.tell(&committed).await;
                    chunks += 1;
                }
                // One campaign's trouble holds up no other.
                Err(error) => tracing::warn!(campaign = %campaign.id, %error, "could not add codes; trying again"),
            }
        }
        if chunks == chunks_before {
            return Ok(chunks);
        }
    }
}
