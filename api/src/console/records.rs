//! The lists of orders, holds and claims.

use askama::Template;
use axum::{
    Router,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use firstcome_shared::{
    domain::{Campaign, Kind, Record},
    store::campaigns,
};
use strum::VariantArray;

use super::{
    form::{Control::*, Field, Form},
    visit::Visit,
};
use crate::{
    app::App,
    http::{Caller, List, Problem, Result, csv::Format},
    records::list::{Search, find_page, respond},
};

pub fn routes() -> Router<App> {
    Kind::VARIANTS.iter().fold(Router::new(), |router, &kind| {
        router.route(&format!("/admin/{kind}s"), get(move |visit| list(visit, kind)))
    })
}

fn filters(kind: Kind) -> Vec<Field> {
    vec![
        Text.field("customer_id", "Customer id"),
        if kind == Kind::Claim { Text.field("campaign_id", "Campaign id") } else { Text.field("sku", "SKU") },
        OneOf.field("status", "Status").words(kind.statuses()),
        Time.field("from", "From"),
        Time.field("to", "Before"),
    ]
}

#[derive(Template)]
#[template(path = "console/records.html")]
struct Page<'a> {
    visit: &'a Visit,
    kind: Kind,
    search: Form,
    records: List<Record>,
    campaigns: Vec<Campaign>,
}

impl Page<'_> {
    fn campaign_of(&self, claim: &Record) -> Option<&Campaign> {
        self.campaigns.iter().find(|campaign| Some(campaign.id) == claim.details.campaign)
    }
}

async fn list(mut visit: Visit, kind: Kind) -> Result<Response> {
    let search = visit.search::<Search>(&filters(kind));
    let found = match (visit.query.get("id").map(str::parse), search) {
        (Some(Ok(id)), _) => match visit.app.watcher.read(id).await? {
            Some(record) => return Ok(Redirect::to(&super::record::path(&record)).into_response()),
            None => Ok(List::whole(Vec::new())),
        },
        (Some(Err(invalid)), _) => Err(Problem::invalid_field("id", invalid)),
        (None, Ok(search)) if visit.wants_csv() => {
            return respond(visit.app, Caller::Admin, kind, Search { format: Some(Format::Csv), ..search }).await;
        }
        (None, Ok(search)) => find_page(&visit.app, &Caller::Admin, kind, &search).await,
        (None, Err(problem)) => Err(problem),
    };
    let records = visit.or_nothing(found)?;
    let claimed: Vec<_> = records.data.iter().filter_map(|record| record.details.campaign).collect();
    let campaigns = campaigns::by_ids(&mut visit.app.service.reading.db().await?, &claimed).await?;
    let search = visit.search_form([Text.field("id", "Id")].into_iter().chain(filters(kind)).collect());
    visit.render(&Page { visit: &visit, kind, search, records, campaigns })
}
