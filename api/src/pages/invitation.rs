//! The page behind an invitation's link. Mail scanners open links, so only its button claims.

use askama::Template;
use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use firstcome_core::{
    domain::{Actor, Refusal},
    rules::Declined,
};
use firstcome_shared::{
    ops::{
        Error,
        campaigns::invitations::{self, Opened},
    },
    runtime::clock,
};
use serde::Deserialize;

use super::{Notice, PRIVATE, render};
use crate::http::{App, Id, Problem, Query};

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

async fn open(app: &App, token: &str) -> Result<Opened, Notice> {
    let id = app.links.open_invitation(token).ok_or_else(Notice::bad_link)?;
    let opened = invitations::open(&app.service, &Actor::InvitationLink(id), id).await?;
    app.authenticator.check_rate(&opened.invitation.customer)?;
    Ok(opened)
}

fn describe(app: &App, Opened { invitation, campaign, now, .. }: Opened) -> Page {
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
    Ok(render(StatusCode::OK, &describe(&app, open(&app, &token).await?)))
}

pub async fn claim(
    State(app): State<App>,
    Id(token): Id<String>,
    Query(form): Query<Attempt>,
) -> Result<Response, Notice> {
    let opened = open(&app, &token).await?;
    match invitations::claim(&app.intake, &opened, form.attempt).await {
        Ok(stored) => {
            let token = app.links.status_token(stored.record.id, clock::now());
            Ok((PRIVATE, Redirect::to(&format!("../status/{token}"))).into_response())
        }
        Err(error) => {
            let mut page = describe(&app, opened);
            let obstacle = match &error {
                Error::Declined(Declined::Refused(Refusal::SoldOut)) => "All the coupons have been claimed.",
                Error::Declined(Declined::Refused(refusal)) => refusal.explanation(),
                Error::Declined(Declined::AlreadyClaimed { .. }) => Refusal::AlreadyClaimed.explanation(),
                _ => "We are very busy. Please press the button again.",
            };
            page.obstacle.get_or_insert_with(|| obstacle.to_owned());
            let problem = Problem::from(error).logged();
            if problem.status().is_server_error() {
                // Its fate is unknown, so the next press must be the same request.
                page.attempt = Some(form.attempt);
            }
            Ok(render(problem.status(), &page))
        }
    }
}
