use std::collections::HashSet;

use axum::{
    Json,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use firstcome_shared::{
    domain::{CampaignId, CustomerId, Invitation, InvitationId, Timestamp},
    store::{campaigns, invitations},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CampaignView, get_campaign, not_found};
use crate::{
    app::App,
    http::{
        Admin, Body, Caller, FieldError, Id, Input, List, Problem, Query, Result,
        fields::{GivenCustomerId, count_fault},
        list::Paging,
    },
};

const MAX_CUSTOMERS: usize = 1_000;

/// Either `customer_ids` or `all_customers`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewInvitations {
    #[schema(min_items = 1, max_items = 1000)]
    customer_ids: Option<Vec<GivenCustomerId>>,
    /// Every active customer who has a record.
    all_customers: Option<bool>,
    expires_at: Timestamp,
    send_email: Option<bool>,
}

impl Input for NewInvitations {}

#[derive(Serialize, ToSchema)]
#[schema(as = Invitation)]
pub struct InvitationView {
    pub id: InvitationId,
    pub customer_id: CustomerId,
    pub token: String,
    /// A page that needs no other login, and whose button claims.
    pub url: String,
    pub issued_at: Timestamp,
    pub expires_at: Timestamp,
    pub clicked_at: Option<Timestamp>,
    pub consumed_at: Option<Timestamp>,
}

fn view(app: &App, invitation: Invitation) -> InvitationView {
    let Invitation { id, customer, expires_at, clicked_at, consumed_at, .. } = invitation;
    let (token, url) = (app.links.invitation_token(id), app.links.invitation_url(id));
    InvitationView { id, customer_id: customer, token, url, issued_at: id.time(), expires_at, clicked_at, consumed_at }
}

pub enum Invited {
    These(List<InvitationView>),
    /// A worker is inviting all customers.
    Underway(Box<CampaignView>),
}

impl IntoResponse for Invited {
    fn into_response(self) -> Response {
        match self {
            Self::These(invitations) => Json(invitations).into_response(),
            Self::Underway(campaign) => (StatusCode::ACCEPTED, Json(campaign)).into_response(),
        }
    }
}

/// Invite customers
///
/// A customer who has a live or a consumed invitation keeps it, and gets no second mail.
#[utoipa::path(post, path = "/v1/campaigns/{id}/invitations", tag = "campaigns", security(("admin" = [])),
    params(("id" = CampaignId, Path)), request_body = NewInvitations,
    responses((status = 200, body = List<InvitationView>), (status = 202, body = CampaignView)))]
pub async fn invite(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<CampaignId>,
    Body(new): Body<NewInvitations>,
) -> Result<Invited> {
    let store = &app.service.store;
    let campaign = campaigns::by_id(&mut store.db().await?, id).await?.ok_or_else(not_found)?;
    let now = store.db().await?.now().await?;
    let send_email = new.send_email.unwrap_or(false);
    let whom = match (&new.customer_ids, new.all_customers.unwrap_or(false)) {
        (Some(ids), false) => count_fault("customer_ids", ids.len(), MAX_CUSTOMERS),
        (None, true) => None,
        _ => Some(FieldError::new("customer_ids", "or else `all_customers` must be given, not both")),
    };
    let when = (new.expires_at <= now).then(|| FieldError::new("expires_at", "must be in the future"));
    let how = (send_email && app.settings.service.smtp_url().is_none())
        .then(|| FieldError::new("send_email", "needs a mail server, and FIRSTCOME_SMTP_URL is not set"));
    Problem::check([whom, when, how].into_iter().flatten())?;

    let Some(ids) = &new.customer_ids else {
        invitations::start_run(&mut store.db().await?, campaign.stock.id, new.expires_at, send_email).await?;
        return Ok(Invited::Underway(Box::new(get_campaign(Caller::Admin, State(app), Id(id)).await?.0)));
    };
    let mut seen = HashSet::new();
    let customers: Vec<_> = ids.iter().map(|id| &id.0).filter(|id| seen.insert(*id)).collect();
    let invited = store.invite(&campaign, &customers, new.expires_at, send_email).await?;
    Ok(Invited::These(List::whole(invited).map(|invitation| view(&app, invitation))))
}

/// List a campaign's invitations, newest first
#[utoipa::path(get, path = "/v1/campaigns/{id}/invitations", tag = "campaigns", security(("admin" = [])),
    params(("id" = CampaignId, Path), Paging), responses((status = 200, body = List<InvitationView>)))]
pub async fn list_invitations(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<CampaignId>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<InvitationView>>> {
    let page = paging.page()?;
    let db = &mut app.service.reading.db().await?;
    let campaign = campaigns::by_id(db, id).await?.ok_or_else(not_found)?;
    let found = invitations::list(db, campaign.stock.id, &page).await?;
    Ok(Json(List::of(found, &page, |invitation| invitation.id).map(|invitation| view(&app, invitation))))
}
