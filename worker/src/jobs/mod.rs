//! Background jobs. Each is a `run_once` that returns how much it did; this module owns sleeping and stopping.

mod audit;
mod expire;
mod invite;
mod pools;
mod prune;
mod repair;
mod sweep;

use std::time::Duration;

use firstcome_shared::{runtime::Service, telemetry::Server};
use tokio::time::sleep;

use crate::lease;

/// How long a pass may go on after the signal to stop. Cutting it short loses nothing: it rolls back.
const LAST_PASS: Duration = Duration::from_secs(2);

struct Job {
    name: &'static str,
    pause: Duration,
    runs_on: Workers,
}

enum Workers {
    All,
    One,
    OneWithRedis,
}

pub fn start(service: &Service) {
    spawn(service, sweep::JOB, sweep::run_once);
    spawn(service, expire::JOB, expire::run_once);
    spawn(service, repair::JOB, repair::run_once);
    spawn(service, pools::JOB, pools::run_once);
    spawn(service, invite::JOB, invite::run_once);
    spawn(service, audit::JOB, audit::run_once);
    spawn(service, prune::JOB, prune::run_once);
}

fn spawn<F: Future<Output = anyhow::Result<usize>> + Send + 'static>(
    service: &Service,
    job: Job,
    run_once: fn(Service) -> F,
) {
    let (tasks, service) = (&service.tasks, service.clone());
    tasks.spawn(async move {
        let passes = || repeat(&service, &job, run_once);
        match job.runs_on {
            Workers::All => passes().await,
            Workers::One => lease::hold(&service, job.name, &service.stop, passes).await,
            Workers::OneWithRedis => {
                lease::hold_if(&service, job.name, &service.stop, || Server::Redis.is_up(), passes).await
            }
        }
    });
}

async fn repeat<F: Future<Output = anyhow::Result<usize>>>(service: &Service, job: &Job, run_once: fn(Service) -> F) {
    while !service.stop.is_cancelled() {
        let out_of_time = async {
            service.stop.cancelled().await;
            sleep(LAST_PASS).await;
        };
        tokio::select! {
            done = run_once(service.clone()) => match done {
                Ok(0) => {}
                Ok(count) => tracing::debug!(job = job.name, count, "did some work"),
                // An outage is logged once, not by every pass of every job.
                Err(_) if !Server::Mysql.is_up() => {}
                Err(error) => tracing::warn!(job = job.name, %error, "a pass failed; the next will try again"),
            },
            () = out_of_time => return,
        }
        service.stop.run_until_cancelled(sleep(job.pause)).await;
    }
}
