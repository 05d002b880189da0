use askama::Template;
use axum::{Json, Router, response::Response, routing::get};
use firstcome_shared::{
    domain::{Discrepancy, DiscrepancyId, Resolution, Subject},
    store::discrepancies,
};

use super::{
    form::{Control::*, Field, Form},
    visit::{Sent, Visit},
    wording::Done,
};
use crate::{
    app::App,
    books::discrepancies::{DiscrepancySearch, list_discrepancies, resolve_discrepancy},
    http::{Admin, Id, List, Problem, Query, Result},
};

pub fn routes() -> Router<App> {
    Router::new().route("/admin/discrepancies", get(list)).route("/admin/discrepancies/{id}", get(show).post(resolve))
}

fn ruling() -> Vec<Field> {
    let sides = [("ledger", "The ledger: set the count to agree"), ("counter", "The count: bring the books to it")];
    vec![
        OneOf.field("trust", "Side to trust").required().choices(sides),
        Text.field("note", "Note").required().hint("What happened. It goes into the ledger."),
    ]
}

fn meaning(subject: &Subject) -> &'static str {
    match subject {
        Subject::Available => "Available units against the ledger",
        Subject::Held => "Held units against the live holds",
        Subject::Sold => "Sold units against the live orders or claims",
        Subject::Usage => "Customers whose usage differs from their records",
        Subject::Chain => "Ledger entries that do not follow from the last",
        Subject::Coupons => "Live coupons against the issued claims",
        Subject::Pool => "Unissued codes against those on offer",
        Subject::Quota => "Codes against the quota",
        Subject::GateCount => "Redis's count against MySQL's",
        Subject::GateVersion => "Redis's version against MySQL's",
        Subject::GateMarks => "Units that Redis held back",
    }
}

fn stage(discrepancy: &Discrepancy) -> &'static str {
    match discrepancy.resolution {
        None => "unresolved",
        Some(Resolution::Ledger) => "ledger_trusted",
        Some(Resolution::Counter) => "count_trusted",
        Some(Resolution::Repaired) => "repaired",
    }
}

#[derive(Template)]
#[template(path = "console/discrepancies.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    open: Option<bool>,
    discrepancies: List<Discrepancy>,
}

async fn list(visit: Visit) -> Result<Response> {
    let open = visit.query.get("open").and_then(|open| open.parse().ok());
    let search = DiscrepancySearch { open, ..visit.search(&[])? };
    let Json(discrepancies) = list_discrepancies(Admin, visit.state(), Query(search)).await?;
    visit.render(&ListPage { visit: &visit, open, discrepancies })
}

#[derive(Template)]
#[template(path = "console/discrepancy.html")]
struct DiscrepancyPage<'a> {
    visit: &'a Visit,
    discrepancy: Discrepancy,
    ruling: Form,
}

async fn show(visit: Visit, Id(id): Id<DiscrepancyId>) -> Result<Response> {
    let found = discrepancies::by_id(&mut visit.app.service.reading.db().await?, id).await?;
    let discrepancy = found.ok_or_else(|| Problem::not_found("discrepancy"))?;
    visit.render(&DiscrepancyPage { visit: &visit, discrepancy, ruling: visit.form(ruling(), ()) })
}

async fn resolve(Id(id): Id<DiscrepancyId>, sent: Sent) -> Result<Response> {
    let resolved = async { resolve_discrepancy(Admin, sent.state(), Id(id), sent.body(&ruling())?).await }.await;
    sent.conclude(resolved, (&format!("/admin/discrepancies/{id}"), Done::Saved), |visit| show(visit, Id(id))).await
}
