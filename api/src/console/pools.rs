//! The campaigns' pools of codes.

use askama::Template;
use firstcome_core::{
    domain::{CampaignId, PoolStatus},
    input::fields::PageLimit,
};
use firstcome_shared::ops::{
    campaigns::{self, CampaignSearch},
    paging::{List, Paging},
};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Answer, Control::OneOf, Done, Field, Form, PageContext, Submission};
use crate::views::CampaignView;

/// The form lists at most this many campaigns, newest first. Each campaign's own page can generate its codes too.
const MAX_CHOICES: i64 = 200;

#[derive(Deserialize, ToSchema)]
struct Choice {
    campaign_id: CampaignId,
}

fn choice(campaigns: &[CampaignView]) -> Vec<Field> {
    let choices = campaigns.iter().map(|campaign| (campaign.id, &campaign.name));
    vec![OneOf.field("campaign_id", "Campaign").required().choices(choices)]
}

#[derive(Template)]
#[template(path = "console/pools.html")]
struct Page<'a> {
    page: &'a PageContext,
    choice: Option<Form>,
    /// The number of listed campaigns, and the newest of them. The script redraws the form only when this changes.
    choice_key: String,
    campaigns: List<CampaignView>,
}

pub async fn list(page: PageContext) -> Answer {
    let search = CampaignSearch { pool: Some(PoolStatus::None), archived: None };
    let newest = Paging { limit: Some(PageLimit(MAX_CHOICES)), after: None };
    let without_pool = campaigns::list(page.service(), &page.actor, &search, &newest)
        .await?
        .map(|it| CampaignView::new(&page.app, it));
    let campaigns = campaigns::list(page.service(), &page.actor, &CampaignSearch::default(), &page.paging()).await?;
    let campaigns = campaigns.map(|it| CampaignView::new(&page.app, it));
    let choice = (!without_pool.data.is_empty()).then(|| page.blank_form(choice(&without_pool.data)));
    let choice_key = format!("{} {:?}", without_pool.data.len(), without_pool.data.first().map(|it| it.id.to_string()));
    page.render(&Page { page: &page, choice, choice_key, campaigns })
}

pub async fn generate(form: Submission) -> Answer {
    let started = async {
        let Choice { campaign_id } = form.input(&choice(&[]))?;
        campaigns::generate_pool(form.service(), &form.actor, campaign_id).await
    };
    let started = started.await;
    form.conclude(started, ("/admin/pools", Done::Generating), list).await
}
