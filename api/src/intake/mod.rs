//! The way in, for orders, holds and claims alike, a batch at a time: look up, gate, reserve, publish.

mod ask;
mod backlog;
mod door;
mod notes;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use firstcome_shared::{
    domain::{Currency, Record, RequestKey, Status},
    queue::{MAX_IDS, Publisher},
    rules::Books,
    runtime::Service,
    store::{self, requests},
    telemetry::METRICS,
};

pub use self::ask::{Ask, Given, Request};
use self::{backlog::Backlog, notes::Notes};
use crate::{
    batcher::{Batcher, Limits},
    http::{Problem, Result},
    settings::Settings,
};

/// Two lanes let one batch be looked up while another commits. What waits is a fraction of a second's work.
const LIMITS: Limits = Limits { lanes: 2, batch: MAX_IDS, waiting: 8 * MAX_IDS };

/// A request that is on disk.
pub struct Stored {
    pub record: Record,
    /// Whether an earlier request with this key put it there.
    pub replayed: bool,
}

/// Where a request stands on its way through a batch.
enum Stage {
    /// It may still win, as this record.
    Candidate(Record),
    Answered(Result<Stored>),
}

impl Stage {
    fn refused(problem: impl Into<Problem>) -> Self {
        Self::Answered(Err(problem.into()))
    }

    /// The answer to a request whose key already has this record.
    fn replay(request: &Request, stored: &Record) -> Self {
        match stored.fingerprint == request.fingerprint {
            true => Self::Answered(Ok(Stored { record: stored.clone(), replayed: true })),
            false => Self::refused(Problem::key_reused()),
        }
    }

    fn candidate(&self) -> Option<&Record> {
        match self {
            Self::Candidate(record) => Some(record),
            Self::Answered(_) => None,
        }
    }
}

pub struct Intake {
    batcher: Batcher<Request, Result<Stored>>,
    line: Arc<Line>,
}

struct Line {
    service: Service,
    publisher: Publisher,
    currency: Currency,
    backlog: Backlog,
    notes: Arc<Notes>,
}

impl Intake {
    pub fn start(service: &Service, settings: &Settings, publisher: Publisher) -> Self {
        let line = Arc::new(Line {
            service: service.clone(),
            publisher,
            currency: settings.currency,
            backlog: Backlog::new(settings.max_pending),
            notes: Notes::start(service.clone()),
        });
        let working = line.clone();
        Self { batcher: Batcher::start(&service.tasks, LIMITS, move |batch| working.clone().take(batch)), line }
    }

    pub async fn submit(&self, request: Request) -> Result<Stored> {
        let answer = self.batcher.ask(request).await.flatten();
        match &answer {
            Ok(Stored { replayed: true, .. }) => {}
            Ok(Stored { record, .. }) => METRICS.accepted.with_label_values(&[<&str>::from(record.kind)]).inc(),
            Err(problem) => METRICS.refused.with_label_values(&[problem.0.code]).inc(),
        }
        answer
    }

    pub async fn flush_notes(&self) {
        self.line.notes.flush().await;
    }
}

impl Line {
    async fn take(self: Arc<Self>, batch: Vec<Request>) -> Vec<Result<Stored>> {
        let _timer = METRICS.intake_seconds.start_timer();
        let (books, mut stages) = match self.look_up(&batch).await {
            Ok(found) => found,
            Err(error) => {
                let _logged = Problem::from(error);
                return Vec::new();
            }
        };
        self.pass_gate(&books, &batch, &mut stages).await;
        self.reserve(&batch, &mut stages).await;
        self.notes.count_duplicate_claims(&batch, &stages);
        let answer = |stage| match stage {
            Stage::Answered(answer) => answer,
            Stage::Candidate(_) => Err(Problem::unavailable()),
        };
        stages.into_iter().map(answer).collect()
    }

    /// Answers what is known or cannot win, so that it never occupies a unit at the gate.
    async fn look_up(&self, batch: &[Request]) -> store::Result<(Books, Vec<Stage>)> {
        let db = &mut self.service.store.db().await?;
        let (books, mut stages) = door::judge(db, batch, self.currency).await?;
        // Last, so that a retry never mistakes its own order for a sell-out or a used-up limit.
        replay_known(db, batch.iter().zip(&mut stages).collect()).await?;

        let mut candidates: Vec<_> = stages.iter_mut().filter(|stage| stage.candidate().is_some()).collect();
        let room = self.backlog.make_room(db, candidates.len()).await?;
        candidates.drain(room..).for_each(|stage| *stage = Stage::refused(Problem::overloaded()));
        Ok((books, stages))
    }

    async fn pass_gate(&self, books: &Books, batch: &[Request], stages: &mut [Stage]) {
        let candidates: Vec<_> = stages.iter().filter_map(Stage::candidate).collect();
        self.notes.note_asked(&candidates);
        let refusals = self.service.gate.admit(books, &candidates).await;

        let asked = batch.iter().zip(stages).filter(|(_, stage)| stage.candidate().is_some());
        let mut refused = Vec::new();
        for ((request, stage), refusal) in asked.zip(refusals) {
            if let Some(refusal) = refusal {
                *stage = Stage::refused(refusal);
                refused.push((request, stage));
            }
        }
        // A twin of a refused request may have been stored and settled since the look-up, taking its mark with it.
        if !refused.is_empty() {
            let again = refused.iter_mut().map(|(request, stage)| (*request, &mut **stage)).collect();
            if async { replay_known(&mut self.service.store.db().await?, again).await }.await.is_err() {
                refused.into_iter().for_each(|(_, stage)| *stage = Stage::refused(Problem::unavailable()));
            }
        }
    }

    /// Leaves the candidates unanswered if their fate is unknown.
    async fn reserve(&self, batch: &[Request], stages: &mut [Stage]) {
        let candidates: Vec<_> = stages.iter().filter_map(Stage::candidate).collect();
        if candidates.is_empty() {
            return;
        }
        let mut keys = HashSet::new();
        let firsts: Vec<_> = candidates.iter().filter(|record| keys.insert(record.key)).copied().cloned().collect();
        let stored = self.service.store.reserve(&firsts).await.map_err(Problem::from).unwrap_or_default();
        let stored = by_key(stored);

        let new = firsts.iter().filter(|record| stored.get(&record.key).is_some_and(|stored| stored.id == record.id));
        self.publisher.publish(&new.map(|record| record.id).collect::<Vec<_>>());

        // A mark stays only while a worker will come to remove it.
        let is_awaited = |candidate: &Record| {
            let stored = stored.get(&candidate.key);
            stored.is_some_and(|it| it.state.status == Status::Pending && it.fingerprint == candidate.fingerprint)
        };
        let unawaited: Vec<_> = candidates.into_iter().filter(|candidate| !is_awaited(candidate)).collect();
        self.service.gate.withdraw(&unawaited).await;

        for (request, stage) in batch.iter().zip(stages) {
            if let (Some(candidate), Some(stored)) = (stage.candidate(), stored.get(&request.key)) {
                *stage = match stored.id == candidate.id {
                    true => Stage::Answered(Ok(Stored { record: stored.clone(), replayed: false })),
                    false => Stage::replay(request, stored),
                };
            }
        }
    }
}

async fn replay_known(db: &mut store::Db, batch: Vec<(&Request, &mut Stage)>) -> store::Result<()> {
    let keys: Vec<_> = batch.iter().map(|(request, _)| request.key).collect();
    let known = by_key(requests::by_keys(db, &keys).await?);
    for (request, stage) in batch {
        if let Some(stored) = known.get(&request.key) {
            *stage = Stage::replay(request, stored);
        }
    }
    Ok(())
}

fn by_key(records: Vec<Record>) -> HashMap<RequestKey, Record> {
    records.into_iter().map(|record| (record.key, record)).collect()
}
