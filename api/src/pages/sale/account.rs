//! The list of a visitor's entries, orders and coupons. Each row leads to the record's own page.

use askama::Template;
use axum::{http::StatusCode, response::Response};
use firstcome_core::domain::{Situation, Timestamp};
use firstcome_shared::ops::sale_pages;

use super::{Reader, visitor::Visitor};

struct Row {
    title: String,
    headline: String,
    created_at: Timestamp,
    path: String,
}

#[derive(Template)]
#[template(path = "sale/account.html")]
struct Page<'a> {
    reader: &'a Reader,
    visitor: Visitor,
    rows: Vec<Row>,
}

pub async fn page(reader: Reader, visitor: Visitor) -> Result<Response, Response> {
    let found = sale_pages::own_records(&reader.app.service, &visitor.0.id).await;
    let row = |situation: &Situation| {
        let (summary, record) = (reader.wording.record(situation), &situation.record);
        let drop = situation.drop.as_ref().map(|found| found.drop.name.clone());
        let campaign = situation.coupon.as_ref().map(|(_, terms)| terms.campaign.name.clone());
        let title = drop.or(campaign).or(summary.receipt.into_iter().next().map(|(item, _)| item));
        let (created_at, path) = (record.created_at(), reader.status_path(record.id));
        Row { title: title.unwrap_or(summary.subject), headline: summary.headline, created_at, path }
    };
    let rows = found.map_err(|error| reader.sale_failure(error))?.iter().map(row).collect();
    Ok(reader.render(StatusCode::OK, &Page { reader: &reader, visitor, rows }))
}
