use askama::Template;
use axum::{Router, response::Response, routing::get};
use firstcome_shared::domain::EntryKind;

use super::{
    form::{Control::*, Field, Form},
    visit::Visit,
};
use crate::{
    app::App,
    books::report::{KINDS, ReportQuery, ReportRow, report_page, stock_report},
    http::{Admin, List, Query, Result, csv::Format},
};

pub fn routes() -> Router<App> {
    Router::new().route("/admin/report", get(show))
}

fn period() -> Vec<Field> {
    vec![
        Date.field("from", "From"),
        Date.field("to", "Before"),
        OneOf.field("by", "Rows").choices([("", "Whole period"), ("day", "By day")]),
    ]
}

#[derive(Template)]
#[template(path = "console/report.html")]
struct Page<'a> {
    visit: &'a Visit,
    search: Form,
    rows: List<ReportRow>,
    /// Only those that moved anything, so that the table fits a screen.
    kinds: Vec<EntryKind>,
}

async fn show(mut visit: Visit) -> Result<Response> {
    let found = match visit.search::<ReportQuery>(&period()) {
        Ok(query) if visit.wants_csv() => {
            return stock_report(Admin, visit.state(), Query(ReportQuery { format: Some(Format::Csv), ..query })).await;
        }
        Ok(query) => report_page(&visit.app, &query).await.map(|report| List { data: report.data, next: report.next }),
        Err(problem) => Err(problem),
    };
    let rows = visit.or_nothing(found)?;
    let kinds = KINDS.into_iter().filter(|kind| rows.data.iter().any(|row| row.by_kind[kind] != 0)).collect();
    visit.render(&Page { visit: &visit, search: visit.search_form(period()), rows, kinds })
}
