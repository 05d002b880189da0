use askama::Template;
use axum::{Json, Router, response::Response, routing::get};
use firstcome_shared::{
    domain::{CampaignId, RunStatus, Timestamp},
    store::{
        campaigns,
        invitations::{self, Funnel},
    },
};
use serde_json::json;

use super::{
    form::{Control::*, Field, Form},
    visit::{Sent, Visit},
    wording::Done,
};
use crate::{
    app::App,
    campaigns::{
        CampaignView, get_campaign,
        invitations::{InvitationView, invite, list_invitations},
    },
    http::{Admin, Caller, Id, List, Problem, Query, Result},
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
        _ if invitation.expires_at <= Timestamp::local_now() => "expired",
        (_, Some(_)) => "opened",
        (_, None) => "invited",
    }
}

#[derive(Template)]
#[template(path = "console/invitations.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    campaign: CampaignView,
    invitations: List<InvitationView>,
    form: Form,
}

async fn list(visit: Visit, Id(id): Id<CampaignId>) -> Result<Response> {
    let Json(campaign) = get_campaign(Caller::Admin, visit.state(), Id(id)).await?;
    let Json(invitations) = list_invitations(Admin, visit.state(), Id(id), Query(visit.paging())).await?;
    let form = visit.form(fields(), json!({ "expires_at": campaign.ends_at }));
    visit.render(&ListPage { visit: &visit, campaign, invitations, form })
}

async fn create(Id(id): Id<CampaignId>, sent: Sent) -> Result<Response> {
    let invited = async {
        if sent.get("customer_ids").is_some() == sent.get("all_customers").is_some() {
            return Err(Problem::invalid_field(
                "customer_ids",
                "must be given, or else all customers invited, not both",
            ));
        }
        invite(Admin, sent.state(), Id(id), sent.body(&fields())?).await
    };
    let (invited, path) = (invited.await, sent.0.path.clone());
    sent.conclude(invited, (&path, Done::Invited), |visit| list(visit, Id(id))).await
}

#[derive(Template)]
#[template(path = "console/funnel.html")]
struct FunnelPage<'a> {
    visit: &'a Visit,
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
async fn funnel(visit: Visit, Id(id): Id<CampaignId>) -> Result<Response> {
    let Json(view) = get_campaign(Caller::Admin, visit.state(), Id(id)).await?;
    let db = &mut visit.app.service.reading.db().await?;
    let campaign = campaigns::by_id(db, id).await?.ok_or_else(|| Problem::not_found("campaign"))?;
    let funnel = invitations::funnel(db, campaign.stock.id).await?;
    visit.render(&FunnelPage { visit: &visit, campaign: view, funnel })
}
