use axum::{Json, extract::State};
use firstcome_shared::{
    domain::{Discrepancy, DiscrepancyId, Resolution},
    store::discrepancies,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    app::App,
    http::{
        Admin, Body, Id, Input, List, Problem, Query, Result,
        fields::{Note, PageLimit},
        list::page,
    },
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DiscrepancySearch {
    /// Only those that await an operator, or only the others.
    pub open: Option<bool>,
    #[param(inline)]
    pub limit: Option<PageLimit>,
    pub after: Option<String>,
}

/// List what repair and audit have found, newest first
#[utoipa::path(get, path = "/v1/discrepancies", tag = "books", security(("admin" = [])),
    params(DiscrepancySearch), responses((status = 200, body = List<Discrepancy>)))]
pub async fn list_discrepancies(
    _: Admin,
    State(app): State<App>,
    Query(search): Query<DiscrepancySearch>,
) -> Result<Json<List<Discrepancy>>> {
    let page = page(search.limit, search.after.as_deref())?;
    let found = discrepancies::list(&mut app.service.reading.db().await?, search.open, &page).await?;
    Ok(Json(List::of(found, &page, |discrepancy| discrepancy.id)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    trust: Trust,
    /// Goes into the ledger's `correction` entry.
    note: Note,
}

impl Input for Ruling {}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Trust {
    /// The ledger and the records are right, and the count is set to agree.
    Ledger,
    /// The count in MySQL is right, and the books are brought to it.
    Counter,
}

/// Resolve a difference inside MySQL
#[utoipa::path(post, path = "/v1/discrepancies/{id}/resolve", tag = "books", security(("admin" = [])),
    params(("id" = DiscrepancyId, Path)), request_body = Ruling, responses((status = 200, body = Discrepancy)))]
pub async fn resolve_discrepancy(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<DiscrepancyId>,
    Body(ruling): Body<Ruling>,
) -> Result<Json<Discrepancy>> {
    let store = &app.service.reading;
    let read = || async {
        let found = discrepancies::by_id(&mut store.db().await?, id).await?;
        found.ok_or_else(|| Problem::not_found("discrepancy"))
    };
    let trust = match ruling.trust {
        Trust::Ledger => Resolution::Ledger,
        Trust::Counter => Resolution::Counter,
    };
    let mut discrepancy = read().await?;
    if discrepancy.resolution.is_none() {
        store.resolve(&discrepancy, trust, &ruling.note.0).await?;
        discrepancy = read().await?;
    }
    match discrepancy.resolution {
        Some(other) if other != trust => {
            Err(Problem::conflict("invalid_state", format!("It is already resolved: {other}.")))
        }
        _ => Ok(Json(discrepancy)),
    }
}
