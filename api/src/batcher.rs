//! Gathers work while earlier work is under way, so batches need no timer: one item when quiet, hundreds under load.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio_util::task::TaskTracker;

use crate::http::Problem;

/// An item that has waited this long is refused untried, so that a stall leaves no long queue behind it.
const MAX_WAIT: Duration = Duration::from_secs(2);

pub struct Limits {
    /// Batches under way at once.
    pub lanes: usize,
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
        let (tasks, lanes) = (tasks.clone(), Arc::new(Semaphore::new(limits.lanes)));
        tokio::spawn(async move {
            let mut jobs = Vec::new();
            while let Ok(lane) = lanes.clone().acquire_owned().await
                && receiver.recv_many(&mut jobs, limits.batch).await > 0
            {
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
