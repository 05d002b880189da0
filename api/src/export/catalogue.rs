//! Exports products, customers and codes with the columns of an import, so that each file can be imported unchanged.

use axum::response::Response;
use firstcome_core::{
    domain::{Actor, CampaignId, Customer, ImportKind, Product, Terms, Timestamp},
    input::{
        sheet::{Dialect, ORIGINAL_COLUMN, column_count, column_names, original_of},
        typed::{Notation, numbers::DecimalMark, times},
    },
};
use firstcome_shared::{
    ops::{
        Result,
        campaigns::coupons,
        catalogue::products,
        customers::{self, CustomerSearch},
        paging::{CatalogueSearch, List},
    },
    wording::VOCABULARY,
};

use super::csv::{self, Cell, decimal, number, optional, text, verbatim};
use crate::http::App;

/// Returns a file that contains only the header.
pub async fn template(kind: ImportKind) -> Result<Response> {
    csv::export(&format!("{kind}-template"), &column_names(kind), |_| async { Ok(List::whole(Vec::new())) }).await
}

fn header_with_original(kind: ImportKind) -> Vec<&'static str> {
    [column_names(kind), vec![ORIGINAL_COLUMN]].concat()
}

/// Appends a cell with hashes of the other cells. A later import uses the hashes to detect which cells were edited.
fn with_original(app: &App, kind: ImportKind, mut row: Vec<Cell>) -> Vec<Cell> {
    let notation = Notation { zone: app.settings.service.time_zone, currency: app.settings.currency };
    let dialect = Dialect { notation, decimal_mark: DecimalMark::LikelyPoint, vocabulary: &VOCABULARY };
    let original = original_of(kind, row.iter().map(Cell::as_str), dialect);
    row.push(text(original));
    row
}

pub async fn products(app: App, actor: Actor, search: CatalogueSearch) -> Result<Response> {
    csv::export("products", &header_with_original(ImportKind::Products), move |paging| async move {
        Ok(products::list(&app.service, &actor, &search, &paging).await?.map(|product| product_row(&app, product)))
    })
    .await
}

fn product_row(app: &App, product: Product) -> Vec<Cell> {
    let Terms { active, starts_at, ends_at, limit } = product.shown_terms();
    let Product {
        sku,
        name,
        price,
        hold_seconds,
        payment_seconds,
        created_at: _,
        sold_between_drops,
        drop: _,
        archived,
        stock,
    } = product;
    let time = |time: Option<Timestamp>| {
        optional(time.map(|it| times::write(it, app.settings.service.time_zone).replace('T', " ")))
    };
    let row: [Cell; column_count(ImportKind::Products)] = [
        verbatim(sku.to_string()),
        verbatim(name),
        decimal(price, app.settings.currency),
        number(stock.counts().total()),
        optional(limit),
        time(starts_at),
        time(ends_at),
        text(active),
        number(hold_seconds),
        optional(payment_seconds),
        text(archived),
        text(sold_between_drops),
    ];
    with_original(app, ImportKind::Products, row.into())
}

pub async fn customers(app: App, actor: Actor, search: CustomerSearch) -> Result<Response> {
    let row = |customer: Customer| {
        let Customer { id, email, shares_email: _, phone, locale, unsubscribed, status, created_at: _, updated_at: _ } =
            customer;
        let (id, phone) = (verbatim(id.to_string()), verbatim(phone.unwrap_or_default()));
        let row: [Cell; column_count(ImportKind::Customers)] =
            [id, optional(email), phone, text(status), optional(locale), text(unsubscribed)];
        Vec::from(row)
    };
    csv::export("customers", &header_with_original(ImportKind::Customers), move |paging| async move {
        let found = customers::list(&app.service, &actor, &search, &paging).await?;
        Ok(found.map(|customer| with_original(&app, ImportKind::Customers, row(customer))))
    })
    .await
}

/// Exports all of a campaign's codes, including the codes that have been issued.
pub async fn codes(app: App, actor: Actor, id: CampaignId) -> Result<Response> {
    csv::export("codes", &column_names(ImportKind::Codes), move |paging| async move {
        Ok(coupons::codes(&app.service, &actor, id, &paging).await?.map(|code| vec![verbatim(code.to_string())]))
    })
    .await
}
