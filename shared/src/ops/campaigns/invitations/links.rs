//! What the holder of an invitation's link can do.

use std::time::Duration;

use firstcome_core::{
    domain::{Actor, Ask, Given, InvitationId, Invitee, Obstacle, Refusal},
    rules::Declined,
};
use tokio::time::timeout;

use super::NOT_FOUND;
use crate::{
    ops::{
        Error, Result, Service, customers,
        sale::{self, Intake, Stored},
        service::situations::read_invitee,
    },
    store::{Lock, Workload, invitations},
    work::log_failure,
};

/// How long an invitation's page waits for the click to be recorded.
const CLICK_TIMEOUT: Duration = Duration::from_millis(500);

/// Reads the invitation and records its first click. It does not claim a coupon.
pub async fn open(service: &Service, actor: &Actor, id: InvitationId) -> Result<Invitee> {
    let invitee = read(service, actor, id).await?;
    if invitee.invitation.clicked_at.is_none() {
        // The click is only a statistic for the funnel, so recording it must not block the customer's page.
        let _ = timeout(CLICK_TIMEOUT, service.supervisor.tasks.spawn(record_click(service.clone(), id))).await;
    }
    Ok(invitee)
}

async fn read(service: &Service, actor: &Actor, id: InvitationId) -> Result<Invitee> {
    let db = &mut service.store.connect(Workload::Lookup).await?;
    let invitation = invitations::by_id(db, id, Lock::None).await?.filter(|it| actor.may_open(it)).ok_or(NOT_FOUND)?;
    let invitee = read_invitee(db, invitation).await?;
    if invitee.invitation.was_mailed_to_old_address(invitee.email()) {
        // Someone else may now own the old address, and must not get the customer's coupon or unsubscribe the customer.
        return Err(Error::InvitationObstacle(Obstacle::AddressChanged));
    }
    Ok(invitee)
}

async fn record_click(service: Service, id: InvitationId) {
    let recording = async { invitations::record_click(&mut service.store.connect(Workload::Change).await?, id).await };
    if let Err(error) = recording.await {
        log_failure("could not record that an invitation was opened", &error);
    }
}

/// Claims a coupon for the invited customer. `attempt` is part of the idempotency key.
pub async fn claim(
    intake: &Intake,
    actor: &Actor,
    Invitee { invitation, terms, .. }: &Invitee,
    attempt: u64,
) -> Result<Stored> {
    if !actor.may_open(invitation) {
        return Err(NOT_FOUND);
    }
    if invitation.withdrawn_at.is_some() {
        return Err(Error::Declined(Declined::Refused(Refusal::InvitationInvalid)));
    }
    let ask = Ask::Claim { campaign: terms.campaign.id, invitation: Given::Valid(invitation.id) };
    let key = format!("invitation {} {attempt}", invitation.id);
    sale::submit(intake, &Actor::Customer(invitation.customer.clone()), Default::default(), &key, ask).await
}

/// Unsubscribes this invitation's customer from all invitation mails. Without `is_confirmed`, it changes nothing.
pub async fn unsubscribe(service: &Service, actor: &Actor, id: InvitationId, is_confirmed: bool) -> Result<Invitee> {
    let mut invitee = read(service, actor, id).await?;
    if let Some(customer) = invitee.customer.as_mut().filter(|_| is_confirmed) {
        customers::unsubscribe(service, &actor.into(), &customer.id).await?;
        customer.unsubscribed = true;
    }
    Ok(invitee)
}
