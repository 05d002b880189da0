use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use firstcome_shared::{
    domain::{LedgerEntry, Sku},
    store::{ledger, products},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::App,
    http::{
        Admin, Id, List, Query, Result,
        csv::{self, Format, number, optional, text},
        fields::PageLimit,
        list::Paging,
    },
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LedgerQuery {
    #[param(inline)]
    pub limit: Option<PageLimit>,
    pub after: Option<String>,
    #[param(inline)]
    pub format: Option<Format>,
}

/// Read a product's ledger, oldest first
#[utoipa::path(get, path = "/v1/products/{sku}/ledger", tag = "products", security(("admin" = [])),
    params(("sku" = Sku, Path), LedgerQuery),
    responses((status = 200, content((List<LedgerEntry> = "application/json"), (String = "text/csv")))))]
pub async fn list_ledger(
    _: Admin,
    State(app): State<App>,
    Id(sku): Id<Sku>,
    Query(query): Query<LedgerQuery>,
) -> Result<Response> {
    if query.format != Some(Format::Csv) {
        return Ok(Json(entries(&app, &sku, Paging { limit: query.limit, after: query.after }).await?).into_response());
    }
    let columns = ["sequence", "kind", "delta", "before", "after", "reference", "note", "created_at"];
    csv::export(&format!("ledger-{sku}"), &columns, move |after| {
        let (app, sku) = (app.clone(), sku.clone());
        async move {
            Ok(entries(&app, &sku, Paging { limit: csv::PAGE, after }).await?.map(|entry| {
                let [sequence, delta, before, after] =
                    [entry.sequence, entry.delta, entry.before, entry.after].map(number);
                let (reference, note) = (optional(entry.reference), optional(entry.note));
                vec![sequence, text(entry.kind), delta, before, after, reference, note, text(entry.created_at)]
            }))
        }
    })
    .await
}

pub async fn entries(app: &App, sku: &Sku, paging: Paging) -> Result<List<LedgerEntry>> {
    let page = paging.page()?;
    let db = &mut app.service.reading.db().await?;
    let product = products::by_sku(db, sku).await?.ok_or_else(super::not_found)?;
    Ok(List::of(ledger::list(db, product.stock.id, &page).await?, &page, |entry| entry.sequence))
}
