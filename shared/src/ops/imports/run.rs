//! Takes an import through its check and then applies it, a chunk of rows at a time.
//!
//! A chunk's changes and the import's progress are one commit, so any worker can go on where another was killed.

use std::sync::Arc;

use firstcome_core::{
    domain::{ChangeType, Effect, Findings, Import, ImportKind, ImportStatus, RowError},
    input::{sheet::Row, typed::Notation},
    rules::Books,
};
use serde_json::json;
use tokio::{sync::mpsc, task::spawn_blocking};

use super::{codes, customers, products, repeats::Repeats};
use crate::{
    ops::{
        Service,
        books::locked::LockedBooks,
        isolation::{attempt, cause_of},
        journal::{self, Fact},
    },
    sheets::File,
    store::{Class, Error, Result, Workload, imports, installation},
};

/// So that a file which kills its worker does not kill one after another for ever.
const MAX_STALLS: i64 = 10;

/// Some rows, and the transaction in which they are checked or applied.
pub struct Chunk<'a> {
    pub service: &'a Service,
    pub import: &'a Import,
    pub locked: LockedBooks,
    pub notation: Notation,
    /// Only while it is checked.
    pub repeats: Option<&'a mut Repeats>,
}

pub type Verdict = Result<Effect, Vec<RowError>>;

impl Chunk<'_> {
    pub fn applies(&self) -> bool {
        self.repeats.is_none()
    }

    pub fn must_not_repeat(&mut self, column: &'static str, row: &Row, value: &impl serde::Serialize) {
        self.repeats.iter_mut().for_each(|repeats| repeats.note(column, row.number, value));
    }
}

/// A sale of the same product or campaign waits for a chunk's commit.
fn rows_per_chunk(kind: ImportKind) -> usize {
    match kind {
        ImportKind::Products => 100,
        ImportKind::Customers => 2_000,
        ImportKind::Codes => 5_000,
    }
}

/// Works on the oldest dry run, or the oldest of the others, until it has ended.
pub async fn run_next(service: &Service, dry_run: bool) -> Result<usize> {
    let taken = imports::take_up(&mut service.store.connect(Workload::Change).await?, dry_run).await?;
    let Some((import, number, stalls)) = taken else { return Ok(0) };
    let mut run = Run { service, import, number };
    let cause = match if stalls < MAX_STALLS {
        attempt(run.all()).await
    } else {
        Err(Error::Panic("it was tried ten times".into()))
    } {
        Err(error) if error.class() == Class::Lasting && !matches!(error, Error::Duplicate(_) | Error::VersionMiss) => {
            cause_of(&error)
        }
        done => return done.map(|()| 1),
    };
    tracing::error!(id = %run.import.id, cause, "gave up an import");
    let message = format!(
        "The import broke off after {} rows, and a worker's log says why. It is safe to send the file again.",
        run.import.processed
    );
    run.import.findings.add_error(RowError::of_file(message));
    run.end().await.map(|()| 1)
}

struct Run<'a> {
    service: &'a Service,
    /// As it was last saved.
    import: Import,
    number: i64,
}

impl Run<'_> {
    async fn all(&mut self) -> Result<()> {
        let file = Arc::new(self.read_file().await?);
        if self.import.status == ImportStatus::Checking {
            self.check(&file).await?;
            if self.import.options.dry_run || self.import.findings.error_count > 0 {
                return self.end().await;
            }
            let applying = Import {
                status: ImportStatus::Applying,
                processed: 0,
                findings: Findings::default(),
                ..self.import.clone()
            };
            self.save(applying, Some(ChangeType::ImportStarted), self.begin().await?).await?;
        }
        self.go_through(&file, None).await?;
        self.end().await
    }

    async fn read_file(&self) -> Result<File> {
        let (db, options) = (&mut self.service.store.connect(Workload::Report).await?, &self.import.options);
        let zone = options.time_zone.parse().map_err(|_| Error::Damaged("an unknown time zone".into()))?;
        let notation = Notation { zone, currency: installation::currency(db).await?.ok_or(Error::MissingRow)? };
        Ok(File {
            bytes: imports::file(db, self.import.id).await?,
            encoding: options.encoding.clone(),
            kind: options.kind,
            notation,
        })
    }

    /// The rows are counted first, so that a file past the limits is refused before any is looked up.
    async fn check(&mut self, file: &Arc<File>) -> Result<()> {
        (self.import.processed, self.import.findings) = (0, Findings::default());
        let counted = file.clone();
        match spawn_blocking(move || count_rows(&counted)).await.map_err(|panic| Error::Panic(panic.to_string()))? {
            Ok(counted) => (self.import.rows, self.import.ignored_columns) = counted,
            Err(error) => {
                self.import.findings.add_error(error);
                return Ok(());
            }
        }
        let mut repeats = Repeats::default();
        self.go_through(file, Some(&mut repeats)).await?;
        repeats.report(|error| self.import.findings.add_error(error));
        Ok(())
    }

    /// From the first row that has not been processed.
    async fn go_through(&mut self, file: &Arc<File>, mut repeats: Option<&mut Repeats>) -> Result<()> {
        let mut chunks = read_in_chunks(file.clone(), self.import.processed);
        while let Some(rows) = chunks.recv().await {
            let mut import = Import { processed: self.import.processed + rows.len(), ..self.import.clone() };
            let (locked, numbers) = (self.begin().await?, Vec::from_iter(rows.iter().map(|row| row.number)));
            let mut chunk = Chunk {
                service: self.service,
                import: &import,
                locked,
                notation: file.notation,
                repeats: repeats.as_deref_mut(),
            };
            let verdicts = match import.options.kind {
                ImportKind::Products => products::take(&mut chunk, rows).await?,
                ImportKind::Customers => customers::take(&mut chunk, rows).await?,
                ImportKind::Codes => codes::take(&mut chunk, rows).await?,
            };
            let locked = chunk.locked;
            numbers.into_iter().zip(verdicts).for_each(|(number, verdict)| import.findings.add(number, verdict));
            self.save(import, None, locked).await?;
        }
        if self.import.processed == self.import.rows {
            Ok(())
        } else {
            Err(Error::Damaged("a file that has changed".into()))
        }
    }

    async fn end(&mut self) -> Result<()> {
        let mut import = self.import.clone();
        let has_applied = import.status == ImportStatus::Applying;
        import.status = match (import.findings.error_count, has_applied) {
            (0, _) => ImportStatus::Done,
            (_, true) => ImportStatus::DoneWithErrors,
            (_, false) => ImportStatus::Failed,
        };
        if import.status == ImportStatus::Failed {
            let Findings { errors, error_count, .. } = import.findings;
            (import.findings, import.kept_until) = (Findings { errors, error_count, ..Findings::default() }, None);
        }
        self.save(import, has_applied.then_some(ChangeType::ImportFinished), self.begin().await?).await
    }

    async fn begin(&self) -> Result<LockedBooks> {
        let mut tx = self.service.store.begin(Workload::Report).await?;
        let books = Books::at(tx.now().await?);
        Ok(LockedBooks::new(tx, books))
    }

    async fn save(&mut self, import: Import, event: Option<ChangeType>, mut locked: LockedBooks) -> Result<()> {
        let (Import { id, options, rows, findings, .. }, tx) = (&import, &mut locked.tx);
        if let Some(event) = event {
            let mut fact =
                Fact::new(json!({ "id": id, "kind": options.kind, "campaign_id": options.campaign, "rows": rows }));
            if event == ChangeType::ImportFinished {
                fact = fact
                    .with("created", findings.created)
                    .with("updated", findings.updated)
                    .with("errors", findings.error_count);
            }
            journal::note(tx, import.author.clone(), event, [fact]).await?;
        }
        if !imports::save(tx, &import, self.number).await? {
            // Another worker has taken it over.
            return Err(Error::VersionMiss);
        }
        locked.commit(self.service).await?;
        self.import = import;
        Ok(())
    }
}

/// With the columns that are ignored.
fn count_rows(file: &File) -> Result<(usize, Vec<String>), RowError> {
    file.check_size()?;
    let mut rows = 0;
    let ignored = file.read(|_| {
        rows += 1;
        rows <= Import::MAX_ROWS
    })?;
    match rows {
        0 => Err(RowError::of_file("The file has no rows below its header.")),
        1..=Import::MAX_ROWS => Ok((rows, ignored)),
        _ => Err(RowError::of_file("The file has more than 1,000,000 rows. Split it.")),
    }
}

/// It reads on a thread of its own, and stops when nobody takes its chunks.
fn read_in_chunks(file: Arc<File>, mut skip: usize) -> mpsc::Receiver<Vec<Row>> {
    let (chunks, receiver) = mpsc::channel(1);
    spawn_blocking(move || {
        let mut rows = Vec::new();
        let read = file.read(|row| {
            match skip {
                0 => rows.push(row),
                _ => skip -= 1,
            }
            rows.len() < rows_per_chunk(file.kind) || chunks.blocking_send(std::mem::take(&mut rows)).is_ok()
        });
        read.is_ok() && !rows.is_empty() && chunks.blocking_send(rows).is_ok()
    });
    receiver
}
