//! Imports. An API replica stores the file, and a worker checks the whole file and then applies it.

mod calendar;
mod chunk;
mod codes;
mod customers;
mod drops;
mod effects;
mod file;
mod kept_files;
mod lost_workers;
mod preview;
mod products;
mod repeats;
mod run;

use std::{pin::pin, time::Duration};

use firstcome_core::{
    domain::{
        Actor, ColumnMapping, Creation, FileColumns, Findings, Fingerprint, Hash, Import, ImportId, ImportKind,
        ImportOptions, ImportStatus, MappingEffects, RunId, RunKind, Timestamp,
    },
    input::{FieldErrors, sheet::check_mapping},
};
use futures_util::{Stream, StreamExt};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep};

pub use self::kept_files::prune;
pub(super) use self::run::process;
use super::{
    Created, Error, Result, Service, campaigns, creation,
    paging::{List, Paging},
    require, require_reading, require_staff,
};
use crate::{
    runtime::{clock, ids},
    sheets,
    store::{Lock, Tx, Workload, imports},
    work::runs::{self, Start},
};

const NOT_FOUND: Error = Error::NotFound("import");
const PART_BYTES: usize = 512 * 1024;
pub const LONGEST_UPLOAD: Duration = Duration::from_mins(10);
const KEEP_PREVIEW: Duration = Duration::from_hours(1);
const POLL_EVERY: Duration = Duration::from_millis(50);

/// Stores the file and starts its run. With `is_preview`, the file is kept after the dry run, so that it can be
/// confirmed.
pub async fn upload<E: From<Error>>(
    service: &Service,
    actor: &Actor,
    (options, is_preview): (ImportOptions, bool),
    once: Option<Creation>,
    file: impl Stream<Item = Result<impl AsRef<[u8]>, E>>,
) -> Result<Created<Import>, E> {
    admit(service, actor, &options).await?;
    let id = ids::generate(clock::now());
    let queued = async {
        let hash = store_file(service, id, file).await?;
        let once = once.map(|once| Creation { fingerprint: Fingerprint::of(&(&options, hash)), ..once });
        Ok(queue(service, actor, id, (options, is_preview), once).await?)
    };
    let queued: Result<Created<Import>, E> = queued.await;
    // Delete the file if no import uses it. After a MySQL error, the import may have been committed anyway. If this
    // check fails too, the prune job removes an unused file later.
    if !queued.as_ref().is_ok_and(|import| !import.replayed)
        && let Ok(mut db) = service.store.connect(Workload::Report).await
        && let Ok(None) = imports::by_id(&mut db, id, Lock::Wait).await
    {
        let _ = imports::delete_file(&mut db, id).await;
    }
    queued
}

async fn queue(
    service: &Service,
    actor: &Actor,
    id: ImportId,
    (options, is_preview): (ImportOptions, bool),
    once: Option<Creation>,
) -> Result<Created<Import>> {
    let mut tx = service.store.begin(Workload::Change).await?;
    if let Some(earlier) = creation::earlier(&mut tx, once, &id).await? {
        return Ok(Created::earlier(imports::by_id(&mut tx, earlier, Lock::None).await?.ok_or(NOT_FOUND)?));
    }
    let import = Import {
        id,
        author: actor.into(),
        options,
        status: ImportStatus::Checking,
        kept_until: is_preview.then(|| clock::now().plus(KEEP_PREVIEW)),
        is_pinned: false,
        revision: 0,
        rows: 0,
        processed: 0,
        ignored_columns: Vec::new(),
        file_columns: FileColumns::default(),
        possible_header: Vec::new(),
        mapping_effects: MappingEffects::default(),
        findings: Findings::default(),
    };
    imports::insert(&mut tx, &import).await?;
    start_run(&mut tx, &import).await?;
    tx.commit().await?;
    Ok(Created::now(import))
}

async fn start_run(tx: &mut Tx, import: &Import) -> Result<RunId> {
    let kind = if import.options.dry_run { RunKind::DryRun } else { RunKind::Import };
    Ok(runs::start(tx, kind.of_item(import.id.to_bytes()), (), Start::Now).await?)
}

async fn admit(service: &Service, actor: &Actor, options: &ImportOptions) -> Result<()> {
    require(actor, options.kind.scope())?;
    if options.encoding.as_deref().is_some_and(|label| !sheets::is_encoding(label)) {
        let rule = "must name an encoding, such as windows-1252, euc-kr, gbk or windows-1254";
        return Err(FieldErrors::on("encoding", rule).into());
    }
    check_mapping(options.kind, &options.mapping)?;
    match (options.kind == ImportKind::Codes, options.campaign) {
        (true, None) => return Err(FieldErrors::on("campaign_id", "is required").into()),
        (true, Some(id)) => _ = campaigns::get(service, actor, id).await?,
        (false, _) => {}
    }
    if kept_files::make_room(service).await? { Ok(()) } else { Err(Error::TooManyImports(kept_files::MAX_FILES)) }
}

/// Stores the file in parts, and returns the file's hash.
async fn store_file<E: From<Error>>(
    service: &Service,
    id: ImportId,
    file: impl Stream<Item = Result<impl AsRef<[u8]>, E>>,
) -> Result<Hash, E> {
    let (mut file, mut part, mut number, mut hash) = (pin!(file), Vec::new(), 0, Sha256::new());
    loop {
        let more = file.next().await.transpose()?.map(|bytes| part.extend_from_slice(bytes.as_ref()));
        if part.len() >= PART_BYTES || more.is_none() {
            let stored = async {
                imports::add_part(&mut service.store.connect(Workload::Report).await?, id, number, &part).await
            };
            stored.await.map_err(Error::from)?;
            hash.update(&part);
            (number, part) = (number + 1, Vec::new());
        }
        if more.is_none() {
            return Ok(hash.finalize().into());
        }
    }
}

/// Returns the import, after waiting up to `wait` for it to end.
pub async fn get(service: &Service, actor: &Actor, id: ImportId, wait: Duration) -> Result<Import> {
    require_staff(actor)?;
    let end = Instant::now() + wait;
    loop {
        let import = imports::by_id(&mut service.store.connect(Workload::Change).await?, id, Lock::None)
            .await?
            .ok_or(NOT_FOUND)?;
        require_reading(actor, import.options.kind.scope())?;
        if import.status.has_ended() || Instant::now() >= end || service.supervisor.stop.is_cancelled() {
            return Ok(import);
        }
        sleep(POLL_EVERY).await;
    }
}

/// Lists the imports newest first, without the kinds of import that the actor may not read.
pub async fn list(service: &Service, actor: &Actor, paging: &Paging) -> Result<List<Import>> {
    require_staff(actor)?;
    let page = paging.page()?;
    let found = imports::list(&mut service.store.connect(Workload::Report).await?, &page).await?;
    let mut found = List::of(found, &page, |import| import.id);
    found.data.retain(|import| actor.may_read(import.options.kind.scope()));
    Ok(found)
}

/// Imports a preview's file. `revision` must be the revision of the preview that the actor has seen.
pub async fn confirm(service: &Service, actor: &Actor, id: ImportId, revision: u32) -> Result<()> {
    change_preview(service, actor, id, |import, now| match import.options.dry_run {
        _ if import.revision != revision => Err(Error::PreviewRemapped),
        true if !import.can_be_confirmed(now) => Err(Error::PreviewGone),
        true => {
            (import.author, import.options.dry_run, import.kept_until) = (actor.into(), false, None);
            (import.status, import.processed, import.findings) = (ImportStatus::Checking, 0, Findings::default());
            Ok(())
        }
        false => Ok(()),
    })
    .await
}

/// Checks the file of a preview again with another mapping, so that nobody has to upload it twice.
pub async fn map_columns(service: &Service, actor: &Actor, id: ImportId, mapping: ColumnMapping) -> Result<()> {
    change_preview(service, actor, id, |import, now| {
        check_mapping(import.options.kind, &mapping)?;
        // After a double click, the second request finds that the same check is already in progress.
        if import.options.dry_run && !import.status.has_ended() && import.options.mapping == mapping {
            return Ok(());
        }
        if !import.can_be_mapped(now) {
            return Err(Error::PreviewGone);
        }
        (import.options.mapping, import.kept_until) = (mapping, Some(now.plus(KEEP_PREVIEW)));
        (import.status, import.rows, import.processed) = (ImportStatus::Checking, 0, 0);
        (import.findings, import.mapping_effects) = (Findings::default(), MappingEffects::default());
        import.ignored_columns.clear();
        import.revision += 1;
        Ok(())
    })
    .await
}

/// Deletes a preview's file.
pub async fn discard(service: &Service, actor: &Actor, id: ImportId) -> Result<()> {
    change_preview(service, actor, id, |import, _| {
        import.give_up_file();
        if import.options.dry_run && import.status.has_ended() { Ok(()) } else { Err(Error::PreviewGone) }
    })
    .await
}

async fn change_preview(
    service: &Service,
    actor: &Actor,
    id: ImportId,
    change: impl FnOnce(&mut Import, Timestamp) -> Result<()>,
) -> Result<()> {
    let mut tx = service.store.begin(Workload::Report).await?;
    let mut import = imports::by_id(&mut tx, id, Lock::Wait).await?.ok_or(NOT_FOUND)?;
    require(actor, import.options.kind.scope())?;
    let had_ended = import.status.has_ended();
    change(&mut import, tx.now().await?)?;
    imports::save(&mut tx, &import).await?;
    if had_ended && !import.status.has_ended() {
        start_run(&mut tx, &import).await?;
    }
    Ok(tx.commit().await?)
}
