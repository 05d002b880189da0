//! Gathers work while earlier work is under way: one item at once when quiet, hundreds under load.

use std::{
    iter,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    sync::{Semaphore, mpsc, oneshot},
    time::timeout,
};
use tokio_util::task::TaskTracker;

use crate::http::Problem;

/// An item that has waited this long is refused untried, so that a stall leaves no long queue behind it.
const MAX_WAIT: Duration = Duration::from_secs(2);

/// How long a batch waits to grow as large as the one ahead of it.
const MAX_GATHERING: Duration = Duration::from_millis(20);

/// After a batch of this size more is surely on its way, so the next gathers even if nothing else is under way.
const CROWD: usize = 64;

pub struct Limits {
    /// Batches under way at once.
    pub lanes: u32,
    pub batch: usize,
    /// Items that may wait. Any more are refused at once.
    pub waiting: usize,
}

pub struct Batcher<Item, Answer>(mpsc::Sender<Job<Item, Answer>>);

struct Job<Item, Answer> {
    item: Item,
    reply: oneshot::Sender<Answer>,
    since: Instant,
}

impl<Item: Send + 'static, Answer: Send + 'static> Batcher<Item, Answer> {
    /// `work` gives one answer an item, in order, or none at all for "unavailable". It runs in a task of its own, so
    /// a client that leaves cannot interrupt it.
    pub fn start<F>(tasks: &TaskTracker, limits: Limits, work: impl Fn(Vec<Item>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Vec<Answer>> + Send + 'static,
    {
        let (sender, mut receiver) = mpsc::channel::<Job<Item, Answer>>(limits.waiting);
        let (tasks, lanes) = (tasks.clone(), Arc::new(Semaphore::new(limits.lanes as usize)));
        tokio::spawn(async move {
            let (mut jobs, mut ahead) = (Vec::new(), 0);
            while receiver.recv_many(&mut jobs, limits.batch).await > 0 {
                // A smaller batch beside the one ahead would only make the next smaller still.
                let as_large = async {
                    while let room @ 1.. = usize::saturating_sub(ahead, jobs.len())
                        && receiver.recv_many(&mut jobs, room).await > 0
                    {}
                };
                tokio::select! {
                    biased;
                    _all_idle = lanes.acquire_many(limits.lanes), if ahead < CROWD => {}
                    _ = timeout(MAX_GATHERING, as_large) => {}
                }
                let lane = lanes.clone().acquire_owned().await;
                let room = limits.batch - jobs.len();
                jobs.extend(iter::from_fn(|| receiver.try_recv().ok()).take(room));
                // Any larger, and the lanes would take turns where they could overlap.
                ahead = jobs.len().min(limits.batch / 2);

                let now = Instant::now();
                let wanted = jobs.drain(..).filter(|job| !job.reply.is_closed() && now - job.since < MAX_WAIT);
                let (items, replies): (Vec<_>, Vec<_>) = wanted.map(|job| (job.item, job.reply)).unzip();
                if !items.is_empty() {
                    let answers = work(items);
                    tasks.spawn(async move {
                        replies.into_iter().zip(answers.await).for_each(|(reply, answer)| drop(reply.send(answer)));
                        drop(lane);
                    });
                }
            }
        });
        Self(sender)
    }

    pub async fn ask(&self, item: Item) -> Result<Answer, Problem> {
        let (reply, answer) = oneshot::channel();
        self.0.try_send(Job { item, reply, since: Instant::now() }).map_err(|_| Problem::overloaded())?;
        answer.await.map_err(|_| Problem::unavailable())
    }
}
