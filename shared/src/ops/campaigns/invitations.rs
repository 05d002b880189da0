use std::{collections::HashMap, time::Duration};

use firstcome_core::{
    domain::{
        Actor, Ask, Campaign, CampaignId, ChannelId, CustomerId, CustomerStatus, Funnel, Given, Invitation,
        InvitationId, InvitationRun, Letter, RunStatus, StockId, Task, Timestamp,
    },
    input::{Invitees, NewInvitations},
};
use tokio::time::timeout;

use super::CampaignFigures;
use crate::{
    ops::{
        Error, Result, Service,
        error::{log_failure, require_staff},
        events::{self, Message},
        isolation::one_by_one,
        paging::{List, Paging},
        sale::{self, Intake, Stored},
    },
    runtime::ids,
    store::{self, Page, Tx, Workload, campaigns, customers, invitations, retry_conflicts},
};

/// Customers in one commit, when all are invited.
const CHUNK: usize = 1_000;
const RUNS_AT_A_TIME: usize = 100;
/// How long an invitation's page waits for its click to be noted.
const CLICK_PATIENCE: Duration = Duration::from_millis(500);

pub enum Invited {
    These(Vec<Invitation>),
    /// A worker is inviting all customers.
    Underway(Box<CampaignFigures>),
}

/// A customer who has a live or a consumed invitation keeps it, and gets no second mail.
pub async fn invite(service: &Service, actor: &Actor, id: CampaignId, new: &NewInvitations) -> Result<Invited> {
    require_staff(actor)?;
    let campaign = super::read(service, id).await?;
    let mut db = service.store.connect(Workload::Change).await?;
    let customers = match new.check(db.now().await?, service.sends_mail)? {
        Invitees::These(customers) => customers,
        Invitees::All => {
            invitations::start_run(&mut db, campaign.stock.id, new.expires_at, new.send_email()).await?;
            return Ok(Invited::Underway(Box::new(super::get(service, actor, id).await?)));
        }
    };
    drop(db);
    let attempt = || async {
        let mut tx = service.store.begin(Workload::Change).await?;
        let (invitations, _) = issue(&mut tx, &campaign, &customers, new.expires_at, new.send_email()).await?;
        tx.commit().await.map(|()| invitations)
    };
    Ok(Invited::These(retry_conflicts(|| async { attempt().await.map_err(store::Error::duplicate_as_race) }).await?))
}

/// Newest first.
pub async fn list(service: &Service, actor: &Actor, id: CampaignId, paging: &Paging) -> Result<List<Invitation>> {
    require_staff(actor)?;
    let page = paging.page()?;
    let stock = super::read(service, id).await?.stock.id;
    let found = invitations::list(&mut service.store.connect(Workload::Report).await?, stock, &page).await?;
    Ok(List::of(found, &page, |invitation| invitation.id))
}

/// It reads all of the campaign's invitations.
pub async fn funnel(service: &Service, actor: &Actor, id: CampaignId) -> Result<Funnel> {
    require_staff(actor)?;
    let stock = super::read(service, id).await?.stock.id;
    Ok(invitations::funnel(&mut service.store.connect(Workload::Report).await?, stock).await?)
}

/// An invitation whose link someone has shown.
#[non_exhaustive]
pub struct Opened {
    pub invitation: Invitation,
    pub campaign: Campaign,
    pub now: Timestamp,
}

/// Notes the first click, and claims nothing.
pub async fn open(service: &Service, actor: &Actor, id: InvitationId) -> Result<Opened> {
    const NOT_FOUND: Error = Error::NotFound("invitation");
    let opened = {
        let db = &mut service.store.connect(Workload::Lookup).await?;
        let invitation =
            invitations::by_ids(db, &[id]).await?.pop().filter(|it| actor.may_open(it)).ok_or(NOT_FOUND)?;
        let campaign = campaigns::by_stock(db, invitation.stock).await?.ok_or(NOT_FOUND)?;
        Opened { invitation, campaign, now: db.now().await? }
    };
    if opened.invitation.clicked_at.is_none() {
        // A count for the funnel must not keep a customer from the page.
        let _ = timeout(CLICK_PATIENCE, service.supervisor.tasks.spawn(note_click(service.clone(), id))).await;
    }
    Ok(opened)
}

async fn note_click(service: Service, id: InvitationId) {
    let noting = async { invitations::record_click(&mut service.store.connect(Workload::Change).await?, id).await };
    if let Err(error) = noting.await {
        log_failure("could not note that an invitation was opened", &error);
    }
}

/// Claims in the name of the invited customer. The same `attempt` again is a repeat.
pub async fn claim(intake: &Intake, Opened { invitation, campaign, .. }: &Opened, attempt: u64) -> Result<Stored> {
    let ask = Ask::Claim { campaign: campaign.id, invitation: Given::Valid(invitation.id) };
    let key = format!("invitation {} {attempt}", invitation.id);
    sale::submit(intake, &Actor::Customer(invitation.customer.clone()), &key, ask).await
}

/// Works through the campaigns that invite all customers, a chunk of each in turn. Returns how many chunks that took.
pub async fn continue_runs(service: &Service) -> store::Result<usize> {
    let mut chunks = 0;
    loop {
        let stocks = invitations::running(&mut service.store.connect(Workload::Change).await?, RUNS_AT_A_TIME).await?;
        match one_by_one(service, Task::InviteAll, &stocks, |stock| continue_run(service, stock)).await? {
            0 => return Ok(chunks),
            more => chunks += more,
        }
    }
}

/// Invites the next chunk of customers, unless another worker has the run in hand.
pub(in crate::ops) async fn continue_run(service: &Service, stock: StockId) -> store::Result<usize> {
    let attempt = || async {
        let mut tx = service.store.begin(Workload::Change).await?;
        let Some(run) = invitations::lock_run(&mut tx, stock).await? else { return Ok(0) };
        let campaign = campaigns::by_stock(&mut tx, stock).await?.ok_or(store::Error::MissingRow)?;
        let active = customers::Filter { status: Some(CustomerStatus::Active), ..Default::default() };
        let chunk = customers::list(&mut tx, &active, &Page { after: run.last_customer.clone(), limit: CHUNK }).await?;
        let ids: Vec<_> = chunk.iter().map(|customer| &customer.id).collect();
        let (_, invited) = issue(&mut tx, &campaign, &ids, run.expires_at, run.send_email).await?;
        let run = InvitationRun {
            status: if ids.len() < CHUNK { RunStatus::Done } else { RunStatus::Running },
            invited: run.invited + invited as i64,
            last_customer: ids.last().copied().cloned(),
            ..run
        };
        invitations::update_run(&mut tx, stock, &run).await?;
        tx.commit().await.map(|()| 1)
    };
    // The second attempt's error stays as it is, so that a key which is always taken is seen to last.
    match retry_conflicts(attempt).await {
        Err(store::Error::Duplicate(_)) => retry_conflicts(attempt).await,
        done => done,
    }
}

/// Gives each of these distinct customers an invitation, unless they have a live or consumed one. Returns them all,
/// and how many are new.
async fn issue(
    tx: &mut Tx,
    campaign: &Campaign,
    customers: &[&CustomerId],
    expires_at: Timestamp,
    send_email: bool,
) -> store::Result<(Vec<Invitation>, usize)> {
    let (stock, now) = (campaign.stock.id, tx.now().await?);
    let latest = invitations::latest(tx, stock, customers).await?;
    let (lapsed, kept): (Vec<_>, Vec<_>) = latest.into_iter().partition(|invitation| invitation.has_lapsed(now));
    let kept: HashMap<_, _> = kept.iter().map(|invitation| (&invitation.customer, invitation)).collect();

    let all =
        customers.iter().zip(ids::ascending(now, customers.len())).map(|(&customer, id)| match kept.get(customer) {
            Some(&kept) => kept.clone(),
            None => {
                Invitation { id, stock, customer: customer.clone(), expires_at, clicked_at: None, consumed_at: None }
            }
        });
    let all: Vec<_> = all.collect();
    let new: Vec<_> = all.iter().filter(|invitation| !kept.contains_key(&invitation.customer)).collect();
    invitations::insert(tx, &new, &Vec::from_iter(lapsed.iter().map(|invitation| invitation.id))).await?;

    if send_email {
        let mailable = customers::mailable_among(tx, customers).await?;
        let letters = new.iter().filter(|new| mailable.contains(&new.customer)).map(|new| {
            let letter = Letter::Invitation {
                customer: new.customer.clone(),
                campaign: campaign.id,
                invitation: new.id,
                expires_at,
            };
            Message::mail(ChannelId::INVITATION_MAIL, "invitation", &letter)
        });
        events::write(tx, &Vec::from_iter(letters), now).await?;
    }
    let count = new.len();
    Ok((all, count))
}
