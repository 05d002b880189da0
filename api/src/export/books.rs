use axum::response::Response;
use firstcome_core::domain::{Actor, Sku};
use firstcome_shared::ops::{
    Result,
    books::{
        self,
        report::{KINDS, ReportQuery},
        sales::{SalesQuery, SalesRow},
    },
    paging::List,
};

use super::{
    Style,
    csv::{self, number, optional, text},
};
use crate::http::App;

pub async fn ledger(app: App, actor: Actor, sku: Sku, style: Style) -> Result<Response> {
    let columns = ["sequence", "kind", "delta", "before", "after", "reference", "note", "created_at"];
    csv::export(&format!("ledger-{sku}"), &columns, move |paging| async move {
        let entries = books::ledger::list(&app.service, &actor, &sku, &paging).await?;
        Ok(entries.map(|entry| {
            let [sequence, delta, before, after] = [entry.sequence, entry.delta, entry.before, entry.after].map(number);
            let (reference, note) = (optional(entry.reference), style.label_if(entry.note));
            vec![sequence, text(entry.kind), delta, before, after, reference, note, style.time(entry.created_at)]
        }))
    })
    .await
}

pub async fn stock_report(app: App, actor: Actor, query: ReportQuery, style: Style) -> Result<Response> {
    let zone = app.settings.service.time_zone;
    let query = pinned(&app, &actor, query).await?;
    let movements = match style {
        Style::Program => KINDS.map(<&str>::from).into(),
        Style::Spreadsheet(_) => vec!["added", "sold", "held"],
    };
    // Kinds that were added after the first release come last, so that no column moves.
    let before_closing = movements.iter().take_while(|kind| **kind != "exchange").count();
    let (early, late) = movements.split_at(before_closing);
    let columns = [&["sku", "name", "from", "to", "opening"][..], early, &["closing"], late].concat();
    csv::export("stock", &columns, move |paging| async move {
        let report = books::report::stock_report(&app.service, &actor, &query, &paging, zone).await?;
        Ok(List { data: report.data, next: report.next }.map(|row| {
            let [from, to] = [row.from, row.to].map(|time| style.bound(time, zone));
            let mut movements = match style {
                Style::Program => row.by_kind.into_values().collect(),
                Style::Spreadsheet(_) => vec![row.added(), row.sold, row.held],
            };
            movements.insert(before_closing, row.closing);
            let counts = [row.opening].into_iter().chain(movements);
            [style.label(row.sku), style.label(row.name), from, to].into_iter().chain(counts.map(number)).collect()
        }))
    })
    .await
}

pub async fn sales_report(app: App, actor: Actor, query: SalesQuery, style: Style) -> Result<Response> {
    let ReportQuery { from, to, .. } = pinned(&app, &actor, query.period()).await?;
    let (zone, currency, query) =
        (app.settings.service.time_zone, app.settings.currency, SalesQuery { from, to, ..query });
    let columns = [
        "sku",
        "name",
        "from",
        "to",
        "units_paid",
        "units_refunded",
        "gross",
        "discount",
        "refunded",
        "net",
        "currency",
    ];
    csv::export("sales", &columns, move |paging| async move {
        let report = books::sales::report(&app.service, &actor, &query, &paging, zone).await?;
        Ok(List { data: report.data, next: report.next }.map(|SalesRow { sku, name, from, to, sales, net }| {
            let mut row = vec![style.label(sku), style.label(name), style.bound(from, zone), style.bound(to, zone)];
            row.extend([sales.units_paid, sales.units_refunded].map(number));
            row.extend([sales.gross, sales.discount, sales.refunded, net].map(|amount| style.money(amount, currency)));
            row.push(text(currency));
            row
        }))
    })
    .await
}

/// Replaces the query's period with fixed times, so that a period that ends "now" is the same on every page.
async fn pinned(app: &App, actor: &Actor, query: ReportQuery) -> Result<ReportQuery> {
    let [from, to] = books::report::period(&app.service, actor, &query, app.settings.service.time_zone).await?;
    Ok(ReportQuery { from: Some(from.to_string()), to: Some(to.to_string()), ..query })
}
