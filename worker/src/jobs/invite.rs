//! Works through campaigns that invite all customers.

use std::time::Duration;

use firstcome_shared::runtime::Service;

use super::{Job, Workers};

pub const JOB: Job = Job { name: "invite", pause: Duration::from_millis(500), runs_on: Workers::All };

pub async fn run_once(service: Service) -> anyhow::Result<usize> {
    let mut chunks = 0;
    while service.store.continue_invitation_run().await? {
        chunks += 1;
    }
    Ok(chunks)
}
