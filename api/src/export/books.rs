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

use super::csv::{self, number, optional, text};
use crate::http::App;

pub async fn ledger(app: App, actor: Actor, sku: Sku) -> Result<Response> {
    let columns = ["sequence", "kind", "delta", "before", "after", "reference", "note", "created_at"];
    csv::export(&format!("ledger-{sku}"), &columns, move |after| {
        let (app, actor, sku) = (app.clone(), actor.clone(), sku.clone());
        async move {
            let entries = books::ledger::list(&app.service, &actor, &sku, &Paging { limit: csv::PAGE, after }).await?;
            Ok(entries.map(|entry| {
                let [sequence, delta, before, after] =
                    [entry.sequence, entry.delta, entry.before, entry.after].map(number);
                let (reference, note) = (optional(entry.reference), optional(entry.note));
                vec![sequence, text(entry.kind), delta, before, after, reference, note, text(entry.created_at)]
            }))
        }
    })
    .await
}

pub async fn stock_report(app: App, actor: Actor, query: ReportQuery) -> Result<Response> {
    let zone = app.settings.service.time_zone;
    // A period that ends "now" must end at the same moment on every page.
    let first_row = ReportQuery { limit: Some(PageLimit(1)), after: None, ..query };
    let period = books::report::stock_report(&app.service, &actor, &first_row, zone).await?;
    let query = ReportQuery { from: Some(period.from.to_string()), to: Some(period.to.to_string()), ..first_row };

    let columns = [&["sku", "name", "from", "to", "opening"][..], &KINDS.map(<&str>::from), &["closing"]].concat();
    csv::export("stock", &columns, move |after| {
        let (app, actor, query) =
            (app.clone(), actor.clone(), ReportQuery { limit: csv::PAGE, after, ..query.clone() });
        async move {
            let report = books::report::stock_report(&app.service, &actor, &query, zone).await?;
            Ok(List { data: report.data, next: report.next }.map(|row| {
                let [from, to] = [row.from, row.to].map(|time| text(time.in_zone(zone).to_rfc3339()));
                let counts = [row.opening].into_iter().chain(row.by_kind.into_values()).chain([row.closing]);
                [text(row.sku), text(row.name), from, to].into_iter().chain(counts.map(number)).collect()
            }))
        }
    })
    .await
}
