//! The gate is the admission check in Redis. It admits requests only for units that are not reserved yet, so that the
//! queue holds only requests that are likely to win.
//!
//! The gate keeps no count of its own. Each stock's hash holds a copy of MySQL's count, and a mark for each admitted
//! request that is still pending. The gate can refuse a request, but never sells a unit. The repair loop fixes drift.

mod channel;
mod claims;
mod connection;
mod link;
mod presence;
mod repair;
mod scripts;
mod wake;

use std::{collections::BTreeMap, sync::Arc};

pub use connection::Servers;
use firstcome_core::{
    domain::{ProductDrop, Record, Refusal, Status, Stock, StockId, Supply, SupplyId},
    rules::{Books, Change, Committed},
};
use futures_util::future::join_all;
pub use link::Unavailable;
pub use presence::Heartbeats;
use redis::{FromRedisValue, RedisResult, Script, ScriptInvocation};

use self::{
    claims::Claim,
    link::Link,
    scripts::{ADMIT, UNMARK},
};
use crate::runtime::{Supervisor, settings::Namespace};

/// The most rounds of marking for one batch. If an order is refused after some of its units were marked, the gate frees
/// those units and runs another round, because other requests may have been refused for lack of those units.
const ROUNDS: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Admission {
    #[default]
    Admitted,
    /// The request's key already has all its marks. So its first attempt is being stored, or has failed without
    /// removing the marks.
    Retry,
    /// The reason, and the stock that caused it.
    Refused(Refusal, StockId),
}

#[derive(Clone)]
pub struct Gate {
    link: Arc<Link>,
    namespace: Namespace,
}

impl Gate {
    /// Returns after the first attempt to connect. The gate keeps reconnecting for as long as the program runs.
    pub async fn connect(servers: Servers, namespace: Namespace, supervisor: &Supervisor) -> Self {
        let link = Arc::new(Link::new(servers, &namespace));
        link.keep_open(supervisor).await;
        Self { link, namespace }
    }

    /// Connects once, and fails with the reason if Redis cannot serve as the gate.
    pub async fn probe(servers: Servers, namespace: &Namespace) -> RedisResult<()> {
        Link::new(servers, namespace).connect_once().await.map(drop)
    }

    /// Deletes the Redis keys of the namespace, including the gates of these stocks.
    pub async fn remove(servers: Servers, namespace: Namespace, stocks: &[StockId]) -> RedisResult<()> {
        let gate = Self { link: Arc::new(Link::new(servers, &namespace)), namespace };
        let mut connection = gate.link.connect_once().await?;
        for key in
            stocks.iter().map(|&stock| gate.key(stock.into())).chain([gate.asked_key(), presence::key(&gate.namespace)])
        {
            link::within(link::CONNECT_TIMEOUT, redis::cmd("DEL").arg(key).exec_async(&mut connection)).await?;
        }
        Ok(())
    }

    /// Marks the requests in order. While Redis is unavailable, all requests are admitted.
    pub async fn admit(&self, books: &Books, requests: &[&Record]) -> Vec<Admission> {
        let mut admissions = vec![Admission::default(); requests.len()];
        let mut asking: Vec<_> = (0..requests.len()).collect();
        for _ in 0..ROUNDS {
            let round: Vec<_> = asking.iter().map(|&index| requests[index]).collect();
            let answers = self.mark(books, &round).await;
            let half_marked =
                round.iter().zip(&answers).filter(|(_, answer)| answer.refusal.is_some() && answer.is_marked());
            let half_marked: Vec<_> = half_marked.map(|(request, _)| *request).collect();
            self.withdraw(books, &half_marked).await;
            asking.iter().zip(&answers).for_each(|(&index, answer)| admissions[index] = answer.admission());
            // Retry the refused requests that came after the first withdrawn order. The withdrawn orders go last.
            let Some(first) = half_marked.first() else { break };
            asking
                .retain(|&index| matches!(admissions[index], Admission::Refused(..)) && requests[index].id > first.id);
            asking.sort_by_key(|&index| half_marked.iter().any(|request| request.id == requests[index].id));
        }
        admissions
    }

    async fn mark(&self, books: &Books, requests: &[&Record]) -> Vec<Answer> {
        let mut by_gate: BTreeMap<SupplyId, Vec<(usize, Claim)>> = BTreeMap::new();
        for (index, request) in requests.iter().enumerate() {
            for claim in claims::to_mark(books, request) {
                by_gate.entry(claim.id).or_default().push((index, claim));
            }
        }
        let calls: Vec<_> = by_gate
            .iter()
            .map(|(&id, claims)| {
                let mut call = self.call(&ADMIT, id, claims[0].1.snapshot);
                for (index, claim) in claims {
                    let Record { key, customer, .. } = requests[*index];
                    call.arg(key.to_string()).arg(claim.units);
                    match claim.limit {
                        Some((limit, used, None)) => call.arg(format!("{limit}:{used}:{customer}")),
                        Some((limit, used, Some(drop))) => call.arg(format!("{limit}:{used}:{}\n{customer}", drop.0)),
                        None => call.arg(""),
                    };
                }
                call
            })
            .collect();

        let mut answers = vec![Answer::default(); requests.len()];
        for (claims, verdicts) in by_gate.values().zip(self.run_all::<String>(&calls).await) {
            for (&(index, Claim { stock, .. }), verdict) in claims.iter().zip(verdicts.unwrap_or_default().chars()) {
                match verdict {
                    'S' => answers[index].refusal = answers[index].refusal.or(Some((Refusal::SoldOut, stock))),
                    'L' => answers[index].refusal = Some((requests[index].kind.over_limit(), stock)),
                    'R' => answers[index].has_old_mark = true,
                    _ => answers[index].has_new_mark = true,
                }
            }
        }
        answers
    }

    /// Removes the marks of requests that were not stored after all.
    pub async fn withdraw(&self, books: &Books, requests: &[&Record]) {
        self.unmark(&[], &books.drops, requests).await;
    }

    /// Sends a commit's new counts to Redis, removes the marks of its settled requests, and notifies the waiters.
    pub async fn publish_commit(&self, committed: &Committed) {
        let was_pending = |change: &&Change| change.from.status == Status::Pending;
        let ended: Vec<_> = committed.records.iter().filter(was_pending).map(|change| &change.record).collect();
        tokio::join!(self.unmark(&committed.stocks, &committed.drops, &ended), self.wake(&committed.records));
    }

    async fn unmark(&self, stocks: &[Stock], drops: &BTreeMap<StockId, ProductDrop>, records: &[&Record]) {
        let supplies = stocks.iter().map(Stock::supply);
        let mut calls: BTreeMap<_, _> = supplies.map(|it| (it.id, self.call(&UNMARK, it.id, Some(it)))).collect();
        for record in records {
            let has_won = record.state.has_units();
            for Claim { id, snapshot, units, .. } in claims::to_unmark(drops, record) {
                let call = calls.entry(id).or_insert_with(|| self.call(&UNMARK, id, snapshot));
                call.arg(record.key.to_string()).arg(if has_won { units } else { 0 });
            }
        }
        self.run_all::<()>(&calls.into_values().collect::<Vec<_>>()).await;
    }

    fn key(&self, id: SupplyId) -> String {
        format!("{}:gate:{id}", self.namespace)
    }

    /// Builds a call whose first arguments are a snapshot of the supply. The script adopts the snapshot if it is newer
    /// than the one in the gate.
    fn call(&self, script: &'static Script, id: SupplyId, snapshot: Option<Supply>) -> ScriptInvocation<'static> {
        let mut call = script.key(self.key(id));
        call.arg(snapshot.map_or((0, -1, 0), |it| (it.available, it.version, it.taken)));
        call
    }

    async fn run<T: FromRedisValue>(&self, call: &ScriptInvocation<'_>) -> Result<T, Unavailable> {
        self.link.run(move |mut connection| async move { call.invoke_async(&mut connection).await }).await
    }

    /// Each gate has its own call, as Redis Cluster requires. The calls share one connection and one round trip.
    async fn run_all<T: FromRedisValue>(&self, calls: &[ScriptInvocation<'_>]) -> Vec<Result<T, Unavailable>> {
        let mut running = Vec::new();
        for call in calls {
            running.push(self.run(call));
        }
        join_all(running).await
    }
}

/// The combined verdicts of all the gates of one request.
#[derive(Clone, Copy, Default)]
struct Answer {
    refusal: Option<(Refusal, StockId)>,
    has_new_mark: bool,
    has_old_mark: bool,
}

impl Answer {
    fn is_marked(self) -> bool {
        self.has_new_mark || self.has_old_mark
    }

    fn admission(self) -> Admission {
        match self.refusal {
            Some((refusal, stock)) => Admission::Refused(refusal, stock),
            None if self.has_old_mark && !self.has_new_mark => Admission::Retry,
            None => Admission::Admitted,
        }
    }
}
