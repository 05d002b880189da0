//! Which fault strikes when. Every seed deals out every kind; it decides their order, victims and lengths.

use std::time::Duration;

use firstcome_tests::{Leg, until};
use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use tokio::time::sleep;

use super::{
    crowd::Crowd,
    faults::{ReplicaFault, ServerFault},
    history::unknown_outcomes,
    stage::{Link, Role, Stage},
};

/// The class and method of AMQP's `basic.ack`.
const ACK: &[&str] = &["\0\x3c\0\x50"];
/// The pauses between one victim's faults add up to about this.
const CALM_MILLIS: u64 = 16_000;

/// Brings about a sweep, a redelivery and an unknown outcome, while no other fault can get in their way.
pub async fn opening(stage: &Stage, crowd: &Crowd) {
    let (apis, workers) = (stage.replicas(Role::Api), stage.replicas(Role::Worker));
    let sweep = stage.suffer("Api: RabbitMq connections stalled".into(), Some(apis[0].program.port), async {
        apis[0].proxy(Link::RabbitMq).stall();
        until("the sweeper settles what was never published", async || stage.swept().await > 0).await;
        apis[0].proxy(Link::RabbitMq).resume();
    });
    let redelivery_and_unknown_outcome = async {
        let lose_ack = async {
            workers[0].proxy(Link::RabbitMq).catch(ACK, Leg::Request).await.cut();
            until("the settled message comes again", async || stage.redeliveries().await > 0).await;
        };
        stage.suffer("Worker: ack cut on its way".into(), Some(workers[0].program.port), lose_ack).await;
        // A strike may catch a commit that stores nothing, such as the second of a double click.
        until("a request is stored although its caller hears nothing", async || {
            ReplicaFault::KillAfterCommit.strike(stage, apis[1], Duration::ZERO).await;
            crowd.resolve_doubts().await;
            unknown_outcomes(&crowd.history()) > 0
        })
        .await;
    };
    tokio::join!(sweep, redelivery_and_unknown_outcome);
}

/// Each program and each server suffers its faults one after another, and all of them at the same time.
pub async fn storm(stage: &Stage, seed: u64) {
    use ServerFault::*;

    let dice = &mut StdRng::seed_from_u64(seed);
    let mut replicas = Vec::new();
    for role in [Role::Api, Role::Worker] {
        let (mut deck, victims) = (ReplicaFault::all(), stage.replicas(role));
        deck.shuffle(dice);
        for (hand, replica) in deck.chunks(deck.len().div_ceil(victims.len())).zip(victims) {
            replicas.push(play(plan(hand, dice), move |fault, lasts| fault.strike(stage, replica, lasts)));
        }
    }
    let servers: [&[_]; 3] = [
        &[KillMysql, ReadLock],
        &[KillRabbitMq, MemoryAlarm, PurgeQueue, DeleteQueue, DoubleMessages, PublishGarbage],
        &[KillRedis, FlushRedis, FlushRedis, RollBackRedis, RollBackRedis],
    ];
    let servers = servers.map(|hand| play(plan(hand, dice), |fault, lasts| fault.strike(stage, lasts)));
    tokio::join!(join_all(replicas), join_all(servers));
}

struct Planned<Fault> {
    pause: Duration,
    fault: Fault,
    lasts: Duration,
}

fn plan<Fault: Copy>(hand: &[Fault], dice: &mut StdRng) -> Vec<Planned<Fault>> {
    let longest_pause = 2 * CALM_MILLIS / (hand.len() as u64 + 1);
    let time = |&fault| {
        let lasts = match dice.random_range(0..10) {
            // Past MySQL's patience with a silent client, and the broker's with a missing heartbeat.
            0 => 12_000,
            // Past a statement's timeout, a lease, and the sweeper's wait.
            1 | 2 => 6_000,
            _ => dice.random_range(200..2_500),
        };
        let [pause, lasts] = [dice.random_range(0..longest_pause), lasts].map(Duration::from_millis);
        Planned { pause, fault, lasts }
    };
    let mut plan: Vec<_> = hand.iter().map(time).collect();
    plan.shuffle(dice);
    plan
}

async fn play<Fault, F: Future<Output = ()>>(plan: Vec<Planned<Fault>>, strike: impl Fn(Fault, Duration) -> F) {
    for Planned { pause, fault, lasts } in plan {
        sleep(pause).await;
        strike(fault, lasts).await;
    }
}
