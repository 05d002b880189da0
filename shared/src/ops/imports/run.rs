//! Checks an import and then applies it, one chunk of rows at a time.
//!
//! A chunk's changes are committed together with the import's progress, so any worker can continue after a crash.

use std::time::Duration;

use firstcome_core::{
    domain::{ChangeType, Findings, Import, ImportId, ImportKind, ImportStatus, Next, RowError, Run, Task},
    rules::Books,
};
use serde_json::json;
use tokio::time::sleep;

use super::{
    KEEP_PREVIEW,
    calendar::Calendar,
    chunk::Chunk,
    codes, customers, drops,
    file::{File, RunError},
    lost_workers::{self, OpenAttempt},
    preview::{self, Previewed},
    products,
    repeats::Repeats,
};
use crate::{
    ops::{
        Service,
        books::locked::LockedBooks,
        journal::{self, EventPayload},
    },
    runtime::clock,
    store::{Class, Error, Lock, Result, Workload, imports},
    work::{
        isolation::{attempt, cause_of, is_transient},
        runs,
    },
};

/// The most failures without progress. Locks and conflicts cause retries, but must not block later imports forever.
const MAX_STALLS: i64 = 10;
const STALL_PAUSE: Duration = Duration::from_millis(100);

/// Works on an import until it has ended. The cursor is the import's own count of processed rows.
pub(in crate::ops) async fn process(service: &Service, run: &mut Run) -> Result<()> {
    let (id, mut stalls, mut applied) = (ImportId::from_bytes(run.key.item), 0, 0);
    // Imports are applied in order, so that an older file never overwrites a newer one.
    let due = crate::store::runs::due(&mut service.store.connect(Workload::Change).await?, run.key.kind).await?;
    if due.iter().any(|&other| other < run.id && !service.is_set_aside(Task::Run(other))) {
        return Ok(());
    }
    // Saving raises the run's version. That stops any earlier worker from committing, and numbers this attempt.
    runs::save_alone(service, run, 0, Next::more_if(true)).await?;
    let (attempt_number, lost) = (run.version, lost_workers::reason_to_give_up(service, id).await?);
    let mut importer = Importer { service, import: read(service, id).await?, run, attempt_number };
    if let Some(reason) = lost {
        return importer.abort(reason).await;
    }
    let _open = OpenAttempt::record(service, id, attempt_number).await?;
    loop {
        let Err(error) = attempt(importer.all()).await else { return Ok(()) };
        // A MySQL outage, or a takeover by another worker, does not count as a failure of the import.
        if is_transient(service, &error).await || runs::is_superseded(service, importer.run).await? {
            return Err(error);
        }
        importer.import = read(service, id).await?;
        if importer.import.status == ImportStatus::Applying && importer.import.processed > applied {
            (stalls, applied) = (0, importer.import.processed);
        }
        stalls += 1;
        let may_retry = error.class() != Class::Permanent || matches!(error, Error::Duplicate(_) | Error::VersionMiss);
        if importer.import.status.has_ended() {
            return Ok(());
        } else if !may_retry || stalls == MAX_STALLS {
            tracing::error!(%id, cause = cause_of(&error), "aborted an import");
            return importer.abort(RowError::of_file("The import was aborted. The worker's log has the cause.")).await;
        }
        sleep(STALL_PAUSE).await;
    }
}

async fn read(service: &Service, id: ImportId) -> Result<Import> {
    imports::by_id(&mut service.store.connect(Workload::Change).await?, id, Lock::None).await?.ok_or(Error::MissingRow)
}

struct Importer<'a> {
    service: &'a Service,
    /// The import as it was last saved.
    import: Import,
    run: &'a mut Run,
    attempt_number: i64,
}

impl Importer<'_> {
    async fn all(&mut self) -> Result<()> {
        match self.check_and_apply().await {
            Ok(()) => self.end().await,
            Err(RunError::File(reason)) => self.abort(reason).await,
            Err(RunError::Store(error)) => Err(error),
        }
    }

    async fn check_and_apply(&mut self) -> Result<(), RunError> {
        let needs_check = self.import.status == ImportStatus::Checking;
        if needs_check {
            (self.import.processed, self.import.findings) = (0, Findings::default());
        }
        let file = File::fetch(self.service, &mut self.import).await?;
        if needs_check {
            // A confirmed preview has already been checked. Each row is compared with the preview as it is applied.
            if self.import.options.dry_run || !self.import.is_pinned {
                self.check(&file).await?;
            }
            if self.import.options.dry_run || self.import.findings.error_count > 0 {
                return Ok(());
            }
            let applying = Import {
                status: ImportStatus::Applying,
                processed: 0,
                findings: Findings::default(),
                ..self.import.clone()
            };
            self.save(applying, Some(ChangeType::ImportStarted), self.begin().await?).await?;
        }
        self.process_rows(&file, None).await
    }

    /// Counts the rows first, so that a file that exceeds the limits is refused before any row is looked up.
    async fn check(&mut self, file: &File) -> Result<(), RunError> {
        (self.import.rows, self.import.mapping_effects) = file.count_rows().await?;
        self.import.ignored_columns = file.ignored_columns();
        self.import.is_pinned = self.import.kept_until.is_some();
        let mut repeats = Repeats::default();
        self.process_rows(file, Some(&mut repeats)).await?;
        repeats.report(&mut self.import.findings);
        Ok(())
    }

    /// Checks or applies the rows, starting at the first unprocessed row.
    async fn process_rows(&mut self, file: &File, mut repeats: Option<&mut Repeats>) -> Result<(), RunError> {
        let (mut chunks, mut calendar) = (file.chunks(self.import.processed), Calendar::default());
        while let Some(rows) = chunks.recv().await {
            let rows = rows.map_err(RunError::File)?;
            let mut import = Import { processed: self.import.processed + rows.len(), ..self.import.clone() };
            let (mut locked, numbers) = (self.begin().await?, Vec::from_iter(rows.iter().map(|row| row.number)));
            let previewed = Previewed::read(&mut locked.tx, &self.import).await?;
            let mut chunk = Chunk {
                service: self.service,
                import: &import,
                locked,
                notation: file.notation,
                repeats: repeats.as_deref_mut(),
                previewed,
                calendar: &mut calendar,
            };
            let verdicts = match import.options.kind {
                ImportKind::Products => products::take(&mut chunk, rows).await?,
                ImportKind::Customers => customers::take(&mut chunk, rows).await?,
                ImportKind::Drops => drops::take(&mut chunk, rows).await?,
                ImportKind::Codes => codes::take(&mut chunk, rows).await?,
            };
            let mut locked = chunk.locked;
            preview::pin(&mut locked.tx, &self.import, &numbers, &verdicts).await?;
            numbers.into_iter().zip(verdicts).for_each(|(number, verdict)| import.findings.add(number, verdict));
            self.save(import, None, locked).await?;
        }
        if self.import.processed == self.import.rows {
            Ok(())
        } else {
            Err(Error::Damaged("a file that has changed".into()).into())
        }
    }

    async fn abort(&mut self, mut reason: RowError) -> Result<()> {
        if self.import.status == ImportStatus::Applying {
            reason.message += &format!(
                " The first {} rows keep their changes, and no later row was applied. It is safe to send the file again.",
                self.import.processed
            );
        }
        self.import.findings.add_error(reason);
        self.end().await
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
            import.findings = Findings { errors, error_count, ..Findings::default() };
        }
        // A failed preview keeps its file if it has columns, because another mapping may remove the errors.
        let has_use = import.status != ImportStatus::Failed || !import.names_to_map().is_empty();
        if import.kept_until.is_some() && has_use {
            // The retention period starts now, because the file may have waited a long time for a worker.
            import.kept_until = Some(clock::now().plus(KEEP_PREVIEW));
        } else {
            import.give_up_file();
        }
        self.save(import, has_applied.then_some(ChangeType::ImportFinished), self.begin().await?).await
    }

    async fn begin(&self) -> Result<LockedBooks> {
        let mut tx = self.service.store.begin(Workload::Report).await?;
        let books = Books::at(tx.now().await?);
        Ok(LockedBooks::new(tx, books))
    }

    async fn save(&mut self, mut import: Import, event: Option<ChangeType>, mut locked: LockedBooks) -> Result<()> {
        if import.options.kind == ImportKind::Customers {
            // An erasure takes this lock too. So either this commit sees the erasure, or the erasure sees this commit.
            imports::by_id(&mut locked.tx, import.id, Lock::Wait).await?;
            let erasures = imports::erasures(&mut locked.tx, import.id).await?;
            if !erasures.is_empty() {
                import.erase(|customer| erasures.contains(customer));
            }
        }
        let (Import { id, options, rows, findings, .. }, tx) = (&import, &mut locked.tx);
        if let Some(event) = event {
            let mut payload = EventPayload::new(
                json!({ "id": id, "kind": options.kind, "campaign_id": options.campaign, "rows": rows }),
            );
            if event == ChangeType::ImportFinished {
                payload = payload
                    .with("created", findings.created)
                    .with("updated", findings.updated)
                    .with("errors", findings.error_count);
            }
            journal::record(tx, import.author.clone(), event, [payload]).await?;
        }
        imports::save(tx, &import).await?;
        // Progress resets the count of lost workers. Checking is not progress, because a check restarts at the first
        // row.
        match import.status {
            ImportStatus::Checking => {}
            ImportStatus::Applying => imports::close_attempts(tx, *id, 0..self.attempt_number).await?,
            _ => imports::close_attempts(tx, *id, 0..i64::MAX).await?,
        }
        // A failed commit is retried, so the run in memory changes only after the commit.
        let mut run = Run { done: import.processed as i64, total: Some(import.rows as i64), ..self.run.clone() };
        let next = match import.status {
            ImportStatus::Failed => Next::Stopped("The import failed and changed nothing. See its errors."),
            status => Next::more_if(!status.has_ended()),
        };
        runs::save(tx, &mut run, 0, next).await?;
        locked.commit(self.service).await?;
        (self.import, *self.run) = (import, run);
        Ok(())
    }
}
