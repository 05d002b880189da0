//! Products, customers and codes, in the columns that an import takes, so that each file imports back unchanged.

use axum::response::Response;
use firstcome_core::{
    domain::{Actor, CampaignId, Customer, ImportKind, Product, Timestamp},
    input::{sheet::column_names, typed::times},
};
use firstcome_shared::ops::{
    Result,
    campaigns::coupons,
    customers::{self, CustomerSearch},
    paging::{CatalogueSearch, List, Paging},
    products,
};

use super::csv::{self, Cell, decimal, number, optional, text, verbatim};
use crate::http::App;

/// Only the header.
pub async fn template(kind: ImportKind) -> Result<Response> {
    csv::export(&format!("{kind}-template"), &column_names(kind), |_| async { Ok(List::whole(Vec::new())) }).await
}

pub async fn products(app: App, actor: Actor, search: CatalogueSearch) -> Result<Response> {
    csv::export("products", &column_names(ImportKind::Products), move |after| {
        let (app, actor, search) = (app.clone(), actor.clone(), CatalogueSearch { after, limit: csv::PAGE, ..search });
        async move { Ok(products::list(&app.service, &actor, &search).await?.map(|product| product_row(&app, product))) }
    })
    .await
}

fn product_row(app: &App, product: Product) -> Vec<Cell> {
    let Product { sku, name, price, hold_seconds, payment_seconds, archived, stock, .. } = product;
    let time = |time: Option<Timestamp>| {
        optional(time.map(|it| times::write(it, app.settings.service.time_zone).replace('T', " ")))
    };
    let mut row = vec![
        verbatim(sku.to_string()),
        verbatim(name),
        decimal(price, app.settings.currency),
        number(stock.counts().total()),
    ];
    row.extend([
        optional(stock.terms.limit),
        time(stock.terms.starts_at),
        time(stock.terms.ends_at),
        text(stock.terms.active),
    ]);
    row.extend([number(hold_seconds), optional(payment_seconds), text(archived)]);
    row
}

pub async fn customers(app: App, actor: Actor, search: CustomerSearch) -> Result<Response> {
    let row = |Customer { id, email, phone, status, locale, unsubscribed, .. }| {
        vec![
            verbatim(id.to_string()),
            optional(email),
            verbatim(phone.unwrap_or_default()),
            text(status),
            optional(locale),
            text(unsubscribed),
        ]
    };
    csv::export("customers", &column_names(ImportKind::Customers), move |after| {
        let (app, actor, search) =
            (app.clone(), actor.clone(), CustomerSearch { after, limit: csv::PAGE, ..search.clone() });
        async move { Ok(customers::list(&app.service, &actor, &search).await?.map(row)) }
    })
    .await
}

/// All of a campaign's, issued or not.
pub async fn codes(app: App, actor: Actor, id: CampaignId) -> Result<Response> {
    csv::export("codes", &column_names(ImportKind::Codes), move |after| {
        let (app, actor, paging) = (app.clone(), actor.clone(), Paging { after, limit: csv::PAGE });
        async move {
            Ok(coupons::codes(&app.service, &actor, id, &paging).await?.map(|code| vec![verbatim(code.to_string())]))
        }
    })
    .await
}
