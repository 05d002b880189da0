use firstcome_core::{
    domain::{CampaignId, InvitationId},
    input::{InvitationExtension, NewInvitations},
};
use firstcome_shared::ops::{
    Created,
    campaigns::invitations::{self, InvitationSearch, Invited},
};

use super::prelude::*;
use crate::{
    export::{self, Style},
    views::{CampaignView, InvitationView},
};

pub fn routes() -> Routes {
    routes!("invitations": invite, list_invitations, resend_invitation, extend_invitation, withdraw_invitation,
        stop_mailing)
}

/// Invite customers
///
/// A customer who already has a live or a consumed invitation keeps that invitation. An invitation that has already
/// been mailed to the customer's current address is not mailed again.
#[utoipa::path(post, path = "/v1/campaigns/{id}/invitations",
    responses((status = 200, body = List<InvitationView>), (status = 202, body = CampaignView)))]
async fn invite(
    call: ForCustomers,
    Id(id): Id<CampaignId>,
    Creating(once, new): Creating<NewInvitations>,
) -> Result<Response> {
    let Created { thing, replayed } =
        invitations::invite(&call.service, &call.actor, id, once.by(&call.actor), &new).await?;
    Ok(match thing {
        Invited::These(invited) => {
            let thing = List::whole(invited).map(|it| InvitationView::new(&call, &call.actor, it));
            created(StatusCode::OK, Created { thing, replayed })
        }
        Invited::InProgress(campaign) => {
            created(StatusCode::ACCEPTED, Created { thing: CampaignView::new(&call, *campaign), replayed })
        }
    })
}

/// List a campaign's invitations, newest first
#[utoipa::path(get, path = "/v1/campaigns/{id}/invitations",
    responses((status = 200, content((List<InvitationView> = "application/json"), (String = "text/csv")))))]
async fn list_invitations(
    ReadsCustomers(call): ReadsCustomers,
    Id(id): Id<CampaignId>,
    query: Exportable<InvitationSearch>,
) -> Result<Response> {
    if query.as_csv {
        return Ok(export::invitations(call.app, call.actor, id, query.search, Style::Program).await?);
    }
    let invitees = invitations::list(&call.service, &call.actor, id, &query.search, &query.paging).await?;
    Ok(Json(invitees.map(|it| InvitationView::new(&call, &call.actor, it))).into_response())
}

/// Mail an invitation again
///
/// If the invitation was mailed to a different address before, Firstcome withdraws it and creates a new invitation. The
/// response is then that new invitation.
#[utoipa::path(post, path = "/v1/invitations/{id}/resend", responses((status = 200, body = InvitationView)))]
async fn resend_invitation(call: ForCustomers, Id(id): Id<InvitationId>, _: NoBody) -> Reply<InvitationView> {
    Ok(Json(InvitationView::new(&call, &call.actor, invitations::resend(&call.service, &call.actor, id).await?)))
}

/// Extend an invitation until at least the given time
#[utoipa::path(post, path = "/v1/invitations/{id}/extend", responses((status = 200, body = InvitationView)))]
async fn extend_invitation(
    call: ForCustomers,
    Id(id): Id<InvitationId>,
    Body(extension): Body<InvitationExtension>,
) -> Reply<InvitationView> {
    let invitee = invitations::extend(&call.service, &call.actor, id, &extension).await?;
    Ok(Json(InvitationView::new(&call, &call.actor, invitee)))
}

/// Withdraw an invitation, so that its link can no longer claim a coupon
#[utoipa::path(post, path = "/v1/invitations/{id}/withdraw", responses((status = 200, body = InvitationView)))]
async fn withdraw_invitation(call: ForCustomers, Id(id): Id<InvitationId>, _: NoBody) -> Reply<InvitationView> {
    Ok(Json(InvitationView::new(&call, &call.actor, invitations::withdraw(&call.service, &call.actor, id).await?)))
}

/// Stop inviting all customers, and cancel the invitation mails that are still waiting
#[utoipa::path(post, path = "/v1/campaigns/{id}/invitations/stop", responses((status = 200, body = CampaignView)))]
async fn stop_mailing(call: ForCustomers, Id(id): Id<CampaignId>, _: NoBody) -> Reply<CampaignView> {
    Ok(Json(CampaignView::new(&call, invitations::stop(&call.service, &call.actor, id).await?)))
}
