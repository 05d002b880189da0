use askama::Template;
use firstcome_core::{
    domain::{CampaignId, PoolStatus, RunStatus},
    input::CampaignPatch,
};
use firstcome_shared::ops::{
    self,
    campaigns::{self, CampaignSearch},
    jobs::progress::{self, Progress, RunSearch},
    paging::{List, Paging},
};

use super::{Answer, Control::*, Done, Field, Form, Id, PageContext, Submission};
use crate::{export, views::CampaignView};

pub fn path(id: &CampaignId) -> String {
    format!("/admin/campaigns/{id}")
}

fn settings() -> Vec<Field> {
    vec![
        Text.field("name", "Name").required().hint("Customers see it on their invitation."),
        Number.field("quota", "Quota").required().hint("The number of coupons. Each customer can get one."),
        Time.field("starts_at", "Start").required(),
        Time.field("ends_at", "End").required(),
        Percent.field("discount.percent", "Percent off").hint("Either a percentage or an amount."),
        Money.field("discount.amount", "Amount off").hint("After a coupon is issued, it can only rise."),
        Money.field("discount.min_subtotal", "Minimum spend").hint("The whole order's amount, before the discount."),
        Money.field("discount.max_amount", "Most off").hint("The cap on a percentage discount."),
        Text.field("code_format", "Code format").hint("Such as FALL-####-####. Empty: 26 letters and digits."),
        Time.field("discount.valid_until", "Coupon expiry").hint("Empty: coupons never expire."),
        List.field("discount.skus", "SKUs").hint("The products that the discount applies to. Empty: all."),
        Switch.field("invitation_required", "Only invited customers may claim"),
    ]
}

#[derive(Template)]
#[template(path = "console/campaigns.html")]
struct ListPage<'a> {
    page: &'a PageContext,
    campaigns: List<CampaignView>,
}

pub async fn list(page: PageContext) -> Answer {
    let search = CampaignSearch { archived: Some(page.shows_archived()), pool: None };
    let campaigns = campaigns::list(page.service(), &page.actor, &search, &page.paging())
        .await?
        .map(|it| CampaignView::new(&page.app, it));
    page.render(&ListPage { page: &page, campaigns })
}

pub async fn new(page: PageContext) -> Answer {
    page.render_new("campaign", page.blank_form(settings()))
}

pub async fn create(form: Submission) -> Answer {
    let once = Some(form.once()?);
    let created = async { campaigns::create(form.service(), &form.actor, once, form.input(&settings())?).await }.await;
    form.after_creating(created, |figures| path(&figures.campaign.id), new).await
}

#[derive(Template)]
#[template(path = "console/campaign.html")]
struct CampaignPage<'a> {
    page: &'a PageContext,
    campaign: &'a CampaignView,
    can_delete: bool,
    settings: Form,
    running: Vec<Progress>,
}

/// Reads what the header of a campaign's pages shows: the campaign, and whether it can be deleted.
pub async fn read_head(page: &PageContext, id: CampaignId) -> ops::Result<(CampaignView, bool)> {
    let figures = campaigns::get(page.service(), &page.actor, id).await?;
    let can_delete = campaigns::can_delete(page.service(), &page.actor, &figures.campaign).await?;
    Ok((CampaignView::new(&page.app, figures), can_delete))
}

pub async fn show(page: PageContext, Id(id): Id<CampaignId>) -> Answer {
    if page.wants_csv() {
        return Ok(export::codes(page.app, page.actor, id).await?);
    }
    let (campaign, can_delete) = read_head(&page, id).await?;
    let search = RunSearch { status: Some(RunStatus::Running), sku: None, campaign_id: Some(id) };
    let running = progress::list(page.service(), &page.actor, &search, &Paging::default()).await?.data;
    let settings = page.edit_form(settings(), &campaign);
    page.render(&CampaignPage { page: &page, campaign: &campaign, can_delete, settings, running })
}

pub async fn edit(Id(id): Id<CampaignId>, form: Submission) -> Answer {
    let saved = async {
        let current = CampaignView::new(&form.app, campaigns::get(form.service(), &form.actor, id).await?);
        campaigns::update(form.service(), &form.actor, id, form.patch(&settings(), current)?).await
    };
    let saved = saved.await;
    form.conclude(saved, (&path(&id), Done::Saved), |page| show(page, Id(id))).await
}

pub async fn pause_or_archive(Id(id): Id<CampaignId>, form: Submission) -> Answer {
    let (active, archived, done) = form.catalogue_switch();
    let patch = CampaignPatch { active, archived, ..Default::default() };
    campaigns::update(form.service(), &form.actor, id, patch).await?;
    Ok(done.at(&path(&id)))
}

pub async fn delete(Id(id): Id<CampaignId>, form: Submission) -> Answer {
    form.after_deleting(campaigns::delete(form.service(), &form.actor, id).await, "/admin/campaigns")
}
