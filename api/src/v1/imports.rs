use std::time::Duration;

use axum::body::{Body, HttpBody};
use firstcome_core::{
    domain::{
        Author, CampaignId, ColumnMapping, FileColumns, Findings, Import, ImportId, ImportKind, ImportOptions,
        ImportStatus, MappingEffects, Timestamp,
    },
    input::{FieldError, FieldErrors, fields::WaitSeconds},
};
use firstcome_shared::ops::{imports, paging::Paging};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{prelude::*, records::Wait};

pub fn routes() -> Routes {
    routes!("imports": import_products, import_customers, import_codes, import_drops, list_imports, get_import)
}

#[derive(Serialize, ToSchema)]
#[schema(as = Import)]
struct ImportView {
    id: ImportId,
    kind: ImportKind,
    status: ImportStatus,
    dry_run: bool,
    campaign_id: Option<CampaignId>,
    /// The number of rows in the file, excluding the header and empty rows.
    rows: usize,
    /// The number of rows checked so far. Once the status is `applying`, the number of rows applied so far.
    processed: usize,
    #[serde(flatten)]
    #[schema(inline)]
    findings: Findings,
    ignored_columns: Vec<String>,
    file_columns: FileColumns,
    mapping: ColumnMapping,
    mapping_effects: MappingEffects,
    actor: Author,
    created_at: Timestamp,
}

impl From<Import> for ImportView {
    fn from(import: Import) -> Self {
        let Import { id, author, options, status, rows, processed, ignored_columns, findings, .. } = import;
        let ImportOptions { kind, dry_run, campaign, mapping, .. } = options;
        Self {
            id,
            kind,
            status,
            dry_run,
            campaign_id: campaign,
            rows,
            processed,
            findings,
            ignored_columns,
            file_columns: import.file_columns,
            mapping,
            mapping_effects: import.mapping_effects,
            actor: author,
            created_at: id.time(),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Options {
    /// If `true`, the import changes nothing, and reports what it would do.
    dry_run: Option<bool>,
    /// For products: whether `stock` may be lower than the units supplied so far.
    allow_decrease: Option<bool>,
    /// For customers: whether the file may set `unsubscribed` to false for a customer who has opted out.
    allow_resubscribe: Option<bool>,
    /// For customers: whether the file may set `status` to `active` for a blocked customer.
    allow_unblock: Option<bool>,
    /// The campaign that gets the codes. An import of codes requires this parameter.
    #[param(inline)]
    campaign_id: Option<CampaignId>,
    /// The file's text encoding, such as `euc-kr`. Use it for a file that is not UTF-8 and has no byte order mark.
    encoding: Option<String>,
    /// A `ColumnMapping` as JSON, for a file that does not use Firstcome's column names. An import's `file_columns`
    /// suggests a mapping.
    mapping: Option<String>,
    /// The maximum wait, in seconds. The response is sent as soon as the import has ended.
    #[param(inline)]
    wait: Option<WaitSeconds>,
}

// This type exists only for the OpenAPI document, in which a `Vec<u8>` would be an array of numbers.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct FileBytes(());

macro_rules! uploads {
    ($($(#[$doc:meta])* $name:ident: $path:literal, $kind:ident, $audience:ident, $example:literal;)*) => {$(
        $(#[$doc])*
        #[utoipa::path(post, path = $path,
            request_body(description = "A CSV or xlsx file of up to 1,000,000 rows and 100 MB.",
                content = inline(FileBytes), content_type = "application/octet-stream", example = json!($example)),
            responses((status = 202, description = "Running", body = ImportView), (status = 200, body = ImportView)))]
        async fn $name(call: $audience, Query(options): Query<Options>, once: Once, file: Body) -> Result<Response> {
            upload(&call, ImportKind::$kind, options, once, file).await
        }
    )*};
}

uploads! {
    /// Import products
    import_products: "/v1/imports/products", Products, ForCatalogue, "sku,name,price,stock\nCAP,Tour cap,25.00,100\n";
    /// Import customers
    import_customers: "/v1/imports/customers", Customers, ForCustomers, "id,email\ncustomer-3,third@example.com\n";
    /// Import a campaign's codes
    import_codes: "/v1/imports/codes", Codes, ForCatalogue, "code\nPARTNER-7K2M-Q9XD\n";
    /// Import a calendar of drops
    ///
    /// Each row is one item. Rows with the same `name` and `starts_at` are one drop. The file may have 100,000 rows.
    import_drops: "/v1/imports/drops", Drops, ForCatalogue,
        "name,starts_at,ends_at,sku,price,units\nHalf price,2097-01-01 10:00,2097-01-01 22:00,CAP,12.50,20\n";
}

async fn upload(call: &Call, kind: ImportKind, given: Options, once: Once, file: Body) -> Result<Response> {
    let owners = [
        ("campaign_id", given.campaign_id.is_some(), ImportKind::Codes),
        ("allow_decrease", given.allow_decrease.is_some(), ImportKind::Products),
        ("allow_resubscribe", given.allow_resubscribe.is_some(), ImportKind::Customers),
        ("allow_unblock", given.allow_unblock.is_some(), ImportKind::Customers),
    ];
    let misplaced = owners.into_iter().filter(|&(_, is_given, owner)| is_given && owner != kind);
    FieldErrors::check(misplaced.map(|(name, ..)| FieldError::new(name, format!("does not apply to {kind}"))))?;
    let options = ImportOptions {
        kind,
        dry_run: given.dry_run == Some(true),
        allow_decrease: given.allow_decrease == Some(true),
        allow_resubscribe: given.allow_resubscribe == Some(true),
        allow_unblock: given.allow_unblock == Some(true),
        campaign: given.campaign_id,
        encoding: given.encoding,
        mapping: given.mapping.as_deref().map(read_mapping).transpose()?.unwrap_or_default(),
        time_zone: call.settings.service.time_zone.to_string(),
    };
    let file = call.uploads.receive(file.size_hint().lower(), file.into_data_stream())?;
    let uploaded = imports::upload(&call.service, &call.actor, (options, false), once.by(&call.actor), file).await?;
    let import = imports::get(&call.service, &call.actor, uploaded.thing.id, duration(given.wait)).await?;
    let status = if import.status.has_ended() { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok(created(status, uploaded.map(|_| ImportView::from(import))))
}

fn read_mapping(json: &str) -> Result<ColumnMapping> {
    serde_json::from_str(json)
        .map_err(|error| FieldErrors::on("mapping", format!("is not a valid column mapping in JSON: {error}")).into())
}

fn duration(wait: Option<WaitSeconds>) -> Duration {
    Duration::from_secs(wait.map_or(0, |seconds| seconds.0 as u64))
}

/// List the imports of the last 30 days, newest first
#[utoipa::path(get, path = "/v1/imports", responses((status = 200, body = List<ImportView>)))]
async fn list_imports(call: Staff, Query(paging): Query<Paging>) -> Reply<List<ImportView>> {
    Ok(Json(imports::list(&call.service, &call.actor, &paging).await?.map(ImportView::from)))
}

/// Read an import
///
/// A key needs the scope `read`, or the scope that is needed to create this kind of import.
#[utoipa::path(get, path = "/v1/imports/{id}", responses((status = 200, body = ImportView)))]
async fn get_import(call: Staff, Id(id): Id<ImportId>, Query(Wait { wait }): Query<Wait>) -> Reply<ImportView> {
    Ok(Json(imports::get(&call.service, &call.actor, id, duration(wait)).await?.into()))
}
