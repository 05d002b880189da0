use axum::{
    Json,
    response::{IntoResponse, Response},
};
use firstcome_shared::{
    domain::{CampaignId, CustomerId, Kind, Record, Sku, Status, Timestamp},
    store::{campaigns, products, search},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::App,
    http::{Caller, FieldError, List, Problem, Result, csv::Format, fields::PageLimit, list::page},
};

#[derive(Clone, Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Search {
    #[param(inline)]
    pub status: Option<Status>,
    /// For orders and holds.
    #[param(inline)]
    pub sku: Option<Sku>,
    /// For claims.
    #[param(inline)]
    pub campaign_id: Option<CampaignId>,
    #[param(inline)]
    pub customer_id: Option<CustomerId>,
    /// Created at or after this time.
    #[param(inline)]
    pub from: Option<Timestamp>,
    /// Created before this time.
    #[param(inline)]
    pub to: Option<Timestamp>,
    #[param(inline)]
    pub limit: Option<PageLimit>,
    pub after: Option<String>,
    #[param(inline)]
    pub format: Option<Format>,
}

pub async fn respond(app: App, caller: Caller, kind: Kind, search: Search) -> Result<Response> {
    if search.format == Some(Format::Csv) {
        return super::export::csv(app, caller, kind, search).await;
    }
    let records = find_page(&app, &caller, kind, &search).await?;
    Ok(Json(records.map(|record| super::view(&app, &record))).into_response())
}

/// Newest first. A customer finds only their own.
pub async fn find_page(app: &App, caller: &Caller, kind: Kind, search: &Search) -> Result<List<Record>> {
    let foreign_status = search.status.filter(|status| !kind.statuses().contains(status));
    let foreign_filter = match kind {
        Kind::Claim => search.sku.as_ref().map(|_| "sku"),
        _ => search.campaign_id.map(|_| "campaign_id"),
    };
    let faults = foreign_status.map(|_| "status").into_iter().chain(foreign_filter);
    Problem::check(faults.map(|field| FieldError::new(field, format!("does not apply to {kind}s"))))?;
    let page = page(search.limit, search.after.as_deref())?;

    let db = &mut app.service.reading.db().await?;
    let stock = match (&search.sku, search.campaign_id) {
        (Some(sku), _) => Some(products::by_sku(db, sku).await?.map(|product| product.stock.id)),
        (_, Some(id)) => Some(campaigns::by_id(db, id).await?.map(|campaign| campaign.stock.id)),
        _ => None,
    };
    if stock == Some(None) || search.customer_id.as_ref().is_some_and(|customer| !caller.may_see(customer)) {
        return Ok(List::whole(Vec::new()));
    }
    let customer = match caller {
        Caller::Admin => search.customer_id.clone(),
        Caller::Customer(own) => Some(own.clone()),
    };
    let Search { status, from, to, .. } = *search;
    let filter = search::Filter { kind, status, stock: stock.flatten(), customer, from, to };
    Ok(List::of(search::records(db, &filter, &page).await?, &page, |record| record.id))
}
