//! Imports: choose a file, see what it would do, confirm, and watch.

use std::time::Duration;

use askama::Template;
use axum::{
    extract::{DefaultBodyLimit, Multipart, multipart},
    http::HeaderMap,
    response::{IntoResponse, Redirect},
};
use firstcome_core::{
    domain::{ColumnMapping, Import, ImportId, ImportKind, ImportOptions, ImportStatus},
    input::{FieldErrors, sheet::column_names},
};
use firstcome_shared::{
    ops::{self, campaigns, imports, paging::List},
    runtime::clock,
};

use super::{
    Answer, Control::*, Done, ErrorPage, Field, Form, Id, PageContext, Submission, Typed, answer::ensure_own_page,
};
use crate::{export, http::Problem};

/// The size limit of the form's fields other than the file. The file's own limit is enforced while the file is read.
const FORM_BYTES: usize = 64 * 1024;
pub const BODY_LIMIT: DefaultBodyLimit = DefaultBodyLimit::max(Import::MAX_BYTES + FORM_BYTES);
const FORM_TIMEOUT: Duration = Duration::from_secs(10);
/// How long to wait before showing the preview. A small file is checked within this time, so its page needs no refresh.
const PREVIEW_WAIT: Duration = Duration::from_secs(2);

pub fn path(id: &ImportId) -> String {
    format!("/admin/imports/{id}")
}

fn stage(import: &Import) -> &'static str {
    match import.status {
        ImportStatus::Done if import.can_be_confirmed(clock::now()) => "to_confirm",
        ImportStatus::Done if import.options.dry_run => "only_checked",
        status => status.into(),
    }
}

fn fields(kind: ImportKind) -> Vec<Field> {
    let encodings = [
        ("", "UTF-8, or an xlsx file"),
        ("windows-1252", "Western"),
        ("euc-kr", "Korean"),
        ("gb18030", "Simplified Chinese"),
        ("windows-1254", "Turkish"),
    ];
    let encoding = OneOf.field("encoding", "Encoding").choices(encodings).hint("For a CSV file from an older Excel.");
    let lowering =
        Switch.field("allow_decrease", "Allow a stock to be lowered").hint("Error messages call this allow_decrease.");
    let resubscribing = Switch
        .field("allow_resubscribe", "Allow opt-outs to be lifted")
        .hint("Error messages call this allow_resubscribe.");
    let unblocking =
        Switch.field("allow_unblock", "Allow blocks to be lifted").hint("Error messages call this allow_unblock.");
    match kind {
        ImportKind::Products => vec![encoding, lowering],
        ImportKind::Customers => vec![encoding, resubscribing, unblocking],
        ImportKind::Codes | ImportKind::Drops => vec![encoding],
    }
}

#[derive(Template)]
#[template(path = "console/imports.html")]
struct ListPage<'a> {
    page: &'a PageContext,
    imports: List<Import>,
}

pub async fn list(page: PageContext) -> Answer {
    page.render(&ListPage { page: &page, imports: imports::list(page.service(), &page.actor, &page.paging()).await? })
}

#[derive(Template)]
#[template(path = "console/new_import.html")]
struct NewPage<'a> {
    page: &'a PageContext,
    kind: ImportKind,
    campaign: Option<String>,
    form: Form,
}

pub async fn new(page: PageContext, Id(kind): Id<ImportKind>) -> Answer {
    if page.wants_csv() {
        return Ok(export::template(kind).await?);
    }
    ops::require(&page.actor, kind.scope())?;
    let campaign = match (kind, page.query.get("campaign_id").and_then(|id| id.parse().ok())) {
        (ImportKind::Codes, None) => return Err(ops::Error::NotFound("campaign").into()),
        (_, Some(id)) => Some(campaigns::get(page.service(), &page.actor, id).await?.campaign.name),
        (_, None) => None,
    };
    page.render(&NewPage { page: &page, kind, campaign, form: page.blank_form(fields(kind)) })
}

/// The file is the form's last field, so all other fields are known before any part of the file is stored.
pub async fn upload(page: PageContext, Id(kind): Id<ImportKind>, headers: HeaderMap, mut parts: Multipart) -> Answer {
    ensure_own_page(&headers)?;
    let (mut typed, broken) =
        (Typed::default(), || Problem::malformed("The upload was interrupted, or the form has no file."));
    for _ in 0..10 {
        let next = tokio::time::timeout(FORM_TIMEOUT, parts.next_field()).await;
        let part = next.ok().and_then(|part| part.ok()?).ok_or_else(broken)?;
        let name = part.name().unwrap_or_default().to_owned();
        if name != "file" {
            typed = typed.with(&name, Some(&short_text(part).await.ok_or_else(broken)?));
            continue;
        }
        let form = Submission::accept(page, typed)?;
        if part.file_name().is_none_or(str::is_empty) {
            return form.show_again(FieldErrors::on("file", "is required").into(), |page| new(page, Id(kind))).await;
        }
        let options = ImportOptions {
            kind,
            dry_run: true,
            allow_decrease: form.get("allow_decrease").is_some(),
            allow_resubscribe: form.get("allow_resubscribe").is_some(),
            allow_unblock: form.get("allow_unblock").is_some(),
            campaign: form.query.get("campaign_id").and_then(|id| id.parse().ok()),
            encoding: form.get("encoding").map(str::to_owned),
            mapping: ColumnMapping::default(),
            time_zone: form.notation().zone.to_string(),
        };
        let file = form.app.uploads.receive(0, part)?;
        let uploaded = imports::upload(form.service(), &form.actor, (options, true), None, file).await;
        // If too many files are waiting, the operator can discard previews from the list of imports.
        let import =
            uploaded.map_err(|problem| ErrorPage { problem, next_link: ("/admin/imports", "To the imports") })?;
        return to_preview(&form, import.thing.id).await;
    }
    Err(broken().into())
}

/// Waits briefly for a worker to check the file, and then redirects to the import's page.
pub async fn to_preview(page: &PageContext, id: ImportId) -> Answer {
    imports::get(page.service(), &page.actor, id, PREVIEW_WAIT).await?;
    Ok(Redirect::to(&path(&id)).into_response())
}

async fn short_text(mut part: multipart::Field<'_>) -> Option<String> {
    let mut text = Vec::new();
    while let Some(more) = tokio::time::timeout(FORM_TIMEOUT, part.chunk()).await.ok()?.ok()? {
        text.extend(Some(more).filter(|more| text.len() + more.len() <= FORM_BYTES)?);
    }
    String::from_utf8(text).ok()
}

#[derive(Template)]
#[template(path = "console/import.html")]
struct ImportPage<'a> {
    page: &'a PageContext,
    import: &'a Import,
}

impl ImportPage<'_> {
    fn may_change(&self) -> bool {
        self.page.actor.has(self.import.options.kind.scope())
    }

    fn may_map(&self) -> bool {
        self.may_change() && self.import.can_be_mapped(clock::now())
    }

    fn rows_that_change(&self) -> usize {
        self.import.findings.created + self.import.findings.updated
    }

    fn again(&self) -> String {
        let ImportOptions { kind, campaign, .. } = self.import.options;
        format!("/admin/imports/new/{kind}{}", campaign.map(|id| format!("?campaign_id={id}")).unwrap_or_default())
    }

    /// Whether the import's counts say what would happen, instead of what has happened.
    fn is_forecast(&self) -> bool {
        self.import.options.dry_run || self.import.status == ImportStatus::Checking
    }
}

/// Describes the import's mapping, with one sentence for each of its rules.
fn mapping_notes(import: &Import) -> Vec<String> {
    let (mapping, effects, mut notes) = (&import.options.mapping, &import.mapping_effects, Vec::new());
    let rows = |count: usize| if count == 1 { "1 row".to_owned() } else { format!("{count} rows") };
    for (column, source) in &mapping.columns {
        let inverted = if mapping.invert.contains(column) { ", with yes and no swapped" } else { "" };
        notes.push(format!("{column} is read from “{source}”{inverted}."));
    }
    for (column, count) in &effects.inherited {
        notes.push(format!("{column} is taken from a row above in {}.", rows(*count)));
    }
    for (column, value) in &mapping.values {
        if let Some(count) = effects.filled.get(column) {
            notes.push(format!("{column} is “{value}” in {} that had none.", rows(*count)));
        }
    }
    if effects.skipped > 0 {
        let lacking = Vec::from_iter(mapping.skip_without.iter().map(String::as_str)).join(" or ");
        let numbers = Vec::from_iter(effects.skipped_rows.iter().map(u32::to_string)).join(", ");
        let more = if effects.skipped_rows.len() < effects.skipped { " and more" } else { "" };
        notes.push(format!("Skips {} without {lacking}: {numbers}{more}.", rows(effects.skipped)));
    }
    for name in import.file_columns.opt_outs.iter().filter(|name| mapping.ignore.contains(name.as_str())) {
        notes.push(format!("“{name}” looks like an opt-out, and is dismissed."));
    }
    notes
}

pub async fn show(page: PageContext, Id(id): Id<ImportId>) -> Answer {
    let import = imports::get(page.service(), &page.actor, id, Duration::ZERO).await?;
    page.render(&ImportPage { page: &page, import: &import })
}

pub async fn confirm(Id(id): Id<ImportId>, form: Submission) -> Answer {
    // A page from an earlier release sends no revision. Such a page always shows a preview with revision 0.
    let revision = form.get("revision").and_then(|revision| revision.parse().ok()).unwrap_or(0);
    let confirmed = imports::confirm(form.service(), &form.actor, id, revision).await;
    form.conclude(confirmed, (&path(&id), Done::Confirmed), |page| show(page, Id(id))).await
}

pub async fn discard(Id(id): Id<ImportId>, form: Submission) -> Answer {
    let discarded = imports::discard(form.service(), &form.actor, id).await;
    form.conclude(discarded, (&path(&id), Done::Discarded), |page| show(page, Id(id))).await
}
