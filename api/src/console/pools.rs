//! The campaigns' pools of codes.

use askama::Template;
use axum::{Json, Router, response::Response, routing::get};
use firstcome_shared::domain::{CampaignId, PoolStatus};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    form::{Control::OneOf, Field, Form},
    visit::{Sent, Visit},
    wording::Done,
};
use crate::{
    app::App,
    campaigns::{CampaignSearch, CampaignView, edit::generate_pool, list_campaigns},
    http::{Admin, Body, Id, Input, List, Query, Result, fields::PageLimit},
};

/// The newest so many are offered here. Every campaign's own page has the button too.
const MAX_CHOICES: i64 = 200;

pub fn routes() -> Router<App> {
    Router::new().route("/admin/pools", get(list).post(generate))
}

#[derive(Deserialize, ToSchema)]
struct Choice {
    campaign_id: CampaignId,
}

impl Input for Choice {}

fn choice(campaigns: &[CampaignView]) -> Vec<Field> {
    let choices = campaigns.iter().map(|campaign| (campaign.id, &campaign.name));
    vec![OneOf.field("campaign_id", "Campaign").required().choices(choices)]
}

#[derive(Template)]
#[template(path = "console/pools.html")]
struct Page<'a> {
    visit: &'a Visit,
    choice: Option<Form>,
    campaigns: List<CampaignView>,
}

async fn list(visit: Visit) -> Result<Response> {
    let search = CampaignSearch { pool: Some(PoolStatus::None), limit: Some(PageLimit(MAX_CHOICES)), after: None };
    let Json(without_pool) = list_campaigns(Admin, visit.state(), Query(search)).await?;
    let Json(campaigns) = list_campaigns(Admin, visit.state(), Query(visit.search(&[])?)).await?;
    let choice = (!without_pool.data.is_empty()).then(|| visit.form(choice(&without_pool.data), ()));
    visit.render(&Page { visit: &visit, choice, campaigns })
}

async fn generate(sent: Sent) -> Result<Response> {
    let started = async {
        let Body(Choice { campaign_id }) = sent.body(&choice(&[]))?;
        generate_pool(Admin, sent.state(), Id(campaign_id)).await
    };
    let started = started.await;
    sent.conclude(started, ("/admin/pools", Done::Generating), list).await
}
