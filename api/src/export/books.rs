use axum::response::Response;
use firstcome_core::{
    domain::{Actor, Sku},
    input::fields::PageLimit,
};
use firstcome_shared::ops::{
    Result,
    books::{
        self,
        report::{KINDS, ReportQuery},
    },
    paging::{List, Paging},
};

use super::{
    Style,
    csv::{self, number, optional, text},
};
use crate::http::App;

pub async fn ledger(app: App, actor: Actor, sku: Sku, style: Style) -> Result<Response> {
    let columns = ["sequence", "kind", "delta", "before", "after", "reference", "note", "created_at"];
    csv::export(&format!("ledger-{sku}"), &columns, move |after| {
        let (app, actor, sku) = (app.clone(), actor.clone(), sku.clone());
        async move {
            let entries = books::ledger::list(&app.service, &actor, &sku, &Paging { limit: csv::PAGE, after }).await?;
            Ok(entries.map(|entry| {
                let [sequence, delta, before, after] =
                    [entry.sequence, entry.delta, entry.before, entry.after].map(number);
                let (reference, note) = (optional(entry.reference), style.label_if(entry.note));
                vec![sequence, text(entry.kind), delta, before, after, reference, note, style.time(entry.created_at)]
            }))
        }
    })
    .await
}

pub async fn stock_report(app: App, actor: Actor, query: ReportQuery, style: Style) -> Result<Response> {
    let zone = app.settings.service.time_zone;
    // A period that ends "now" must end at the same moment on every page.
    let first_row = ReportQuery { limit: Some(PageLimit(1)), after: None, ..query };
    let period = books::report::stock_report(&app.service, &actor, &first_row, zone).await?;
    let query = ReportQuery { from: Some(period.from.to_string()), to: Some(period.to.to_string()), ..first_row };

    let movements = match style {
        Style::Program => KINDS.map(<&str>::from).into(),
        Style::Spreadsheet(_) => vec!["added", "sold", "held"],
    };
    let columns = [&["sku", "name", "from", "to", "opening"][..], &movements, &["closing"]].concat();
    csv::export("stock", &columns, move |after| {
        let (app, actor, query) =
            (app.clone(), actor.clone(), ReportQuery { limit: csv::PAGE, after, ..query.clone() });
        async move {
            let report = books::report::stock_report(&app.service, &actor, &query, zone).await?;
            Ok(List { data: report.data, next: report.next }.map(|row| {
                let period = [row.from, row.to];
                let ([from, to], movements) = match style {
                    Style::Program => {
                        (period.map(|it| text(it.in_zone(zone).to_rfc3339())), row.by_kind.into_values().collect())
                    }
                    Style::Spreadsheet(_) => (period.map(|it| style.time(it)), vec![row.added(), row.sold, row.held]),
                };
                let counts = [row.opening].into_iter().chain(movements).chain([row.closing]);
                [style.label(row.sku), style.label(row.name), from, to].into_iter().chain(counts.map(number)).collect()
            }))
        }
    })
    .await
}
