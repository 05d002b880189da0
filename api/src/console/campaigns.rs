use askama::Template;
use axum::{
    Json, Router,
    response::Response,
    routing::{get, post},
};
use firstcome_shared::domain::{CampaignId, PoolStatus};

use super::{
    form::{Control::*, Field, Form},
    visit::{Sent, Visit, setting},
    wording::Done,
};
use crate::{
    app::App,
    campaigns::{
        CampaignView,
        edit::{add_campaign, patch_campaign},
        get_campaign, list_campaigns,
    },
    http::{Admin, Caller, Id, List, Query, Result},
};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/campaigns", get(list))
        .route("/admin/campaigns/new", get(new).post(create))
        .route("/admin/campaigns/{id}", get(show).post(edit))
        .route("/admin/campaigns/{id}/active", post(pause_or_resume))
}

fn path(id: &CampaignId) -> String {
    format!("/admin/campaigns/{id}")
}

fn settings() -> Vec<Field> {
    vec![
        Text.field("name", "Name").required().hint("Customers see it on their invitation."),
        Number.field("quota", "Quota").required().hint("How many coupons there are, one to a customer."),
        Time.field("starts_at", "Start").required(),
        Time.field("ends_at", "End").required(),
        Number.field("discount.percent", "Percent off").hint("Either a percentage or an amount."),
        Money.field("discount.amount", "Amount off").hint("The discount is fixed once a coupon is out."),
        Time.field("discount.valid_until", "Coupon expiry").hint("Empty: coupons never expire."),
        List.field("discount.skus", "SKUs").hint("The products that the discount applies to. Empty: all."),
        Switch.field("invitation_required", "Only invited customers may claim"),
    ]
}

#[derive(Template)]
#[template(path = "console/campaigns.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    campaigns: List<CampaignView>,
}

async fn list(visit: Visit) -> Result<Response> {
    let Json(campaigns) = list_campaigns(Admin, visit.state(), Query(visit.search(&[])?)).await?;
    visit.render(&ListPage { visit: &visit, campaigns })
}

async fn new(visit: Visit) -> Result<Response> {
    visit.render_new("campaign", visit.form(settings(), ()))
}

async fn create(sent: Sent) -> Result<Response> {
    let id = CampaignId::from_bytes(sent.once()?.to_bytes());
    let created = async { add_campaign(&sent.0.app, Some(id), sent.body(&settings())?.0).await }.await;
    sent.conclude(created, (&path(&id), Done::Created), new).await
}

#[derive(Template)]
#[template(path = "console/campaign.html")]
struct CampaignPage<'a> {
    visit: &'a Visit,
    campaign: &'a CampaignView,
    settings: Form,
}

async fn show(visit: Visit, id: Id<CampaignId>) -> Result<Response> {
    let Json(campaign) = &get_campaign(Caller::Admin, visit.state(), id).await?;
    visit.render(&CampaignPage { visit: &visit, campaign, settings: visit.form(settings(), campaign) })
}

async fn edit(Id(id): Id<CampaignId>, sent: Sent) -> Result<Response> {
    let saved = async { patch_campaign(Admin, sent.state(), Id(id), sent.body(&settings())?).await }.await;
    sent.conclude(saved, (&path(&id), Done::Saved), |visit| show(visit, Id(id))).await
}

async fn pause_or_resume(id: Id<CampaignId>, sent: Sent) -> Result<Response> {
    let active = setting("active", sent.get("active") == Some("true"))?;
    let Json(campaign) = patch_campaign(Admin, sent.state(), id, active).await?;
    Ok(Done::Saved.at(&path(&campaign.id)))
}
