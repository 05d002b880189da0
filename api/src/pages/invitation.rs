//! The page behind an invitation's link. Mail scanners open links, so only its button claims.

use askama::Template;
use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use firstcome_shared::{
    domain::{Campaign, Invitation, Refusal, Timestamp},
    store::{campaigns, invitations},
};
use serde::Deserialize;

use super::{Notice, PRIVATE, render};
use crate::{
    app::App,
    http::{Id, Query},
    intake::{Ask, Given, Request},
};

#[derive(Template)]
#[template(path = "invitation.html")]
struct Page {
    campaign: String,
    offer: Option<String>,
    expires: String,
    /// Why it cannot be claimed now.
    obstacle: Option<String>,
    /// The button's idempotency key, so that a double tap claims once. No button without it.
    attempt: Option<u64>,
}

#[derive(Deserialize)]
pub struct Attempt {
    #[serde(default)]
    attempt: u64,
}

async fn find(app: &App, token: &str) -> Result<(Invitation, Campaign, Timestamp), Notice> {
    let id = app.links.open_invitation(token).ok_or_else(Notice::bad_link)?;
    let db = &mut app.service.reading.db().await?;
    let invitation = invitations::by_ids(db, &[id]).await?.pop().ok_or_else(Notice::bad_link)?;
    app.guard.check_rate(&invitation.customer)?;
    if invitation.clicked_at.is_none() {
        invitations::record_click(db, id).await?;
    }
    let campaign = campaigns::by_stocks(db, &[invitation.stock]).await?.pop().ok_or_else(Notice::bad_link)?;
    Ok((invitation, campaign, db.now().await?))
}

fn describe(app: &App, invitation: &Invitation, campaign: Campaign, now: Timestamp) -> Page {
    let zone = app.settings.service.time_zone;
    let opens = campaign.stock.terms.starts_at.filter(|start| now < *start);
    let obstacle = match (invitation.consumed_at, campaign.check_open(now), opens) {
        (Some(_), ..) => Some("This invitation has been used, and its coupon has been issued.".to_owned()),
        _ if !invitation.is_usable(now) => Some("This invitation has expired.".to_owned()),
        (_, Err(Refusal::NotStarted), Some(start)) => Some(format!("This starts on {}.", start.in_words(zone))),
        (_, Err(refusal), _) => Some(refusal.explanation().to_owned()),
        (_, Ok(()), _) => None,
    };
    // Someone who waits for the start keeps the button, and needs no reload.
    let may_try = invitation.is_usable(now) && campaign.check_open(now) != Err(Refusal::Ended);
    let offer = campaign.discount.and_then(|discount| {
        let percent = discount.percent.map(|percent| format!("{percent}%"));
        percent.or(discount.amount.map(|amount| app.settings.currency.format(amount)))
    });
    let expires = invitation.expires_at.in_words(zone);
    Page { campaign: campaign.name, offer, expires, obstacle, attempt: may_try.then(rand::random) }
}

pub async fn page(State(app): State<App>, Id(token): Id<String>) -> Result<Response, Notice> {
    let (invitation, campaign, now) = find(&app, &token).await?;
    Ok(render(StatusCode::OK, &describe(&app, &invitation, campaign, now)))
}

pub async fn claim(
    State(app): State<App>,
    Id(token): Id<String>,
    Query(form): Query<Attempt>,
) -> Result<Response, Notice> {
    let (invitation, campaign, now) = find(&app, &token).await?;
    let ask = Ask::Claim { campaign: campaign.id, invitation: Given::Valid(invitation.id) };
    let key = format!("invitation {} {}", invitation.id, form.attempt);
    match app.intake.submit(Request::new(invitation.customer.clone(), &key, ask)).await {
        Ok(stored) => {
            let token = app.links.status_token(stored.record.id, Timestamp::local_now());
            Ok((PRIVATE, Redirect::to(&format!("../status/{token}"))).into_response())
        }
        Err(problem) => {
            let mut page = describe(&app, &invitation, campaign, now);
            page.obstacle.get_or_insert_with(|| match problem.0.code.parse() {
                Ok(Refusal::SoldOut) => "All the coupons have been claimed.".to_owned(),
                Ok(refusal) => refusal.explanation().to_owned(),
                Err(_) => "We are very busy. Please press the button again.".to_owned(),
            });
            if problem.status().is_server_error() {
                // Its fate is unknown, so the next press must be the same request.
                page.attempt = Some(form.attempt);
            }
            Ok(render(problem.status(), &page))
        }
    }
}
