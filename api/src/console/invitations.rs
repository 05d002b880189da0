use askama::Template;
use axum::{Router, routing::get};
use firstcome_core::{
    domain::{CampaignId, Funnel, RunStatus},
    input::Faults,
};
use firstcome_shared::{
    ops::{
        campaigns::{self, invitations},
        paging::List,
    },
    runtime::clock,
};
use serde_json::json;

use super::{
    answer::{Answer, Id},
    context::PageContext,
    form::{Control::*, Field, Form},
    submission::Submission,
    wording::Done,
};
use crate::{
    http::App,
    views::{CampaignView, InvitationView},
};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/campaigns/{id}/invitations", get(list).post(create))
        .route("/admin/campaigns/{id}/funnel", get(funnel))
}

fn fields() -> Vec<Field> {
    vec![
        List.field("customer_ids", "Customer ids").hint("Up to 1,000: a pasted column, or with commas or spaces."),
        Time.field("expires_at", "Expiry").required(),
        Switch.field("all_customers", "Invite all active customers instead"),
        Switch.field("send_email", "Mail each their link"),
    ]
}

fn stage(invitation: &InvitationView) -> &'static str {
    match (invitation.consumed_at, invitation.clicked_at) {
        (Some(_), _) => "claimed",
        _ if invitation.expires_at <= clock::now() => "expired",
        (_, Some(_)) => "opened",
        (_, None) => "invited",
    }
}

#[derive(Template)]
#[template(path = "console/invitations.html")]
struct ListPage<'a> {
    page: &'a PageContext,
    campaign: CampaignView,
    invitations: List<InvitationView>,
    form: Form,
}

async fn list(page: PageContext, Id(id): Id<CampaignId>) -> Answer {
    let campaign = CampaignView::from(campaigns::get(page.service(), &page.actor, id).await?);
    let invitations = invitations::list(page.service(), &page.actor, id, &page.paging()).await?;
    let invitations = invitations.map(|invitation| InvitationView::new(&page.app, invitation));
    let form = page.form(fields(), json!({ "expires_at": campaign.ends_at }));
    page.render(&ListPage { page: &page, campaign, invitations, form })
}

async fn create(Id(id): Id<CampaignId>, form: Submission) -> Answer {
    let invited = async {
        if form.get("customer_ids").is_some() == form.get("all_customers").is_some() {
            return Err(Faults::on("customer_ids", "must be given, or else all customers invited, not both").into());
        }
        invitations::invite(form.service(), &form.actor, id, &form.input(&fields())?).await
    };
    let (invited, path) = (invited.await, form.path.clone());
    form.conclude(invited, (&path, Done::Invited), |page| list(page, Id(id))).await
}

#[derive(Template)]
#[template(path = "console/funnel.html")]
struct FunnelPage<'a> {
    page: &'a PageContext,
    campaign: CampaignView,
    funnel: Funnel,
}

impl FunnelPage<'_> {
    fn steps(&self) -> [(&'static str, i64, i64); 3] {
        let Funnel { issued, clicked, consumed } = self.funnel;
        let steps = [("Invited", issued), ("Opened", clicked), ("Claimed", consumed)];
        steps.map(|(label, count)| (label, count, count * 100 / issued.max(1)))
    }
}

/// It reads all of a campaign's invitations, so the list does not wait for it, but fetches it afterwards.
async fn funnel(page: PageContext, Id(id): Id<CampaignId>) -> Answer {
    let campaign = CampaignView::from(campaigns::get(page.service(), &page.actor, id).await?);
    let funnel = invitations::funnel(page.service(), &page.actor, id).await?;
    page.render(&FunnelPage { page: &page, campaign, funnel })
}
