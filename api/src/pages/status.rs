//! The waiting page, which shows that a record is pending and then shows its outcome, without a reload.

use std::time::Duration;

use askama::Template;
use axum::{
    http::{HeaderMap, StatusCode},
    response::Response,
};
use firstcome_core::{
    domain::{Actor, Customer, Kind, Locale, Record, Status},
    rules::Conflict,
};
use firstcome_shared::{
    ops::{
        Error, drops,
        sale::{self, situations},
        sale_pages,
    },
    runtime::{BadLink, StatusLink, clock},
};
use serde::Deserialize;

use super::{
    card::Card,
    reader::{Reader, Refresh, Token, redirect},
};
use crate::{
    http::{Problem, Query, Result},
    stream,
};

const CHECKOUT_WAIT: Duration = Duration::from_secs(5);

/// A valid status link, and the record that it refers to.
struct Visit {
    link: StatusLink,
    actor: Actor,
    record: Record,
    /// The customer, if the link was mailed. The address check has already read this row, so the page reuses it.
    addressee: Option<Customer>,
}

/// Refuses a link that was mailed to an address that the customer no longer has, since someone else may have the link.
async fn check_address(reader: &Reader, link: &StatusLink, record: &Record) -> Result<Option<Customer>, Response> {
    if !link.was_mailed() {
        return Ok(None);
    }
    let customer = situations::customer_of(&reader.app.service, record).await.map_err(|error| reader.failure(error))?;
    let address = customer.as_ref().and_then(|customer| customer.email.as_ref());
    let is_current = address.is_some_and(|address| reader.app.links.was_mailed_to(link, address));
    if is_current { Ok(customer) } else { Err(reader.bad_link(BadLink::AddressChanged)) }
}

async fn find(reader: &Reader, token: &str) -> Result<Visit, Response> {
    let link = reader.app.links.open_status(token).ok_or_else(|| reader.bad_link(BadLink::Broken))?;
    let (service, actor, now) = (&reader.app.service, Actor::StatusLink(link.record), clock::now());
    let record = sale::get(service, &actor, None, link.record).await.map_err(|error| reader.failure(error))?;
    // The address is checked first, so that a revoked link cannot use up the customer's rate limit.
    let addressee = check_address(reader, &link, &record).await?;
    reader.app.authenticator.check_rate(&record.customer).map_err(|problem| reader.busy(problem))?;
    if !link.is_fresh(now) {
        // Few links are this old. The future is boxed, so that this rare case does not enlarge every request's future.
        let situation = Box::pin(situations::of_record(service, &actor, record.clone())).await;
        if !link.works(situation.map_err(|error| reader.failure(error))?.finished_at(), now) {
            return Err(reader.bad_link(BadLink::Expired));
        }
    }
    Ok(Visit { link, actor, record, addressee })
}

pub async fn page(reader: Reader, Token(token): Token) -> Result<Response, Response> {
    let visit = find(&reader, &token).await?;
    show(reader, visit, None).await
}

/// `warning` is a message key.
async fn show(mut reader: Reader, visit: Visit, warning: Option<&str>) -> Result<Response, Response> {
    let Visit { actor, record, addressee, .. } = visit;
    let customer = match addressee {
        Some(customer) => Some(customer),
        // A page in another language is better than no page, so an error is ignored.
        None => situations::customer_of(&reader.app.service, &record).await.ok().flatten(),
    };
    reader.prefer(customer.and_then(|customer| customer.locale).as_ref());
    let situation =
        situations::of_record(&reader.app.service, &actor, record).await.map_err(|error| reader.failure(error))?;
    let mut card = Card::of_record(&reader.app, reader.wording, &situation);
    card.warning = warning.map(|key| reader.wording.text(key));
    let refresh = match &card.summary.countdown {
        _ if situation.record.state.status == Status::Pending => Refresh::WithoutScripts(2),
        Some(countdown) => Refresh::WithoutScripts(countdown.seconds.min(30)),
        None if situation.record.state.status == Status::Waiting => Refresh::WithoutScripts(15),
        None => Refresh::Never,
    };
    Ok(reader.show(StatusCode::OK, card, refresh))
}

#[derive(Deserialize)]
pub struct ButtonQuery {
    /// The version of the entry that the page showed.
    version: Option<i64>,
    /// Whether the button was the one that cancels a free order.
    #[serde(default)]
    cancel: bool,
    /// The idempotency key of the button that checks out an offer.
    check_out: Option<u64>,
}

pub async fn press(
    reader: Reader,
    Token(token): Token,
    Query(press): Query<ButtonQuery>,
) -> Result<Response, Response> {
    let visit = find(&reader, &token).await?;
    match press.check_out {
        Some(attempt) => check_out(reader, visit, &token, attempt).await,
        None => give_up(reader, visit, &token, press).await,
    }
}

async fn check_out(reader: Reader, mut visit: Visit, token: &str, attempt: u64) -> Result<Response, Response> {
    let app = &reader.app;
    let ordered = async {
        let entry = situations::of_record(&app.service, &visit.actor, visit.record.clone()).await?;
        let order = sale_pages::check_out_offer(&app.intake, &visit.actor, &entry, &attempt.to_string()).await?;
        // Without this wait, the page would still show the offer and its button.
        Ok(app.watcher.outcome(order, CHECKOUT_WAIT).await)
    };
    let warning = match ordered.await {
        Ok(order) if order.state.status == Status::Rejected => "check-out-refused",
        Ok(_) => return Ok(redirect(&format!("./{token}"))),
        // The offer was checked out in another tab.
        Err(Error::Declined(_) | Error::Forbidden) if visit.record.state.status == Status::Ordered => {
            return Ok(redirect(&format!("./{token}")));
        }
        Err(Error::Declined(_) | Error::Forbidden) => "check-out-refused",
        Err(error) => {
            Problem::from(error).logged();
            "try-again"
        }
    };
    visit.record =
        sale::get(&app.service, &visit.actor, None, visit.record.id).await.map_err(|error| reader.failure(error))?;
    show(reader, visit, Some(warning)).await
}

/// Leaves the line, declines an offer or cancels a free order. It gives up only what the page showed, so that a press
/// in an outdated tab does not discard an offer or an order.
async fn give_up(reader: Reader, visit: Visit, token: &str, press: ButtonQuery) -> Result<Response, Response> {
    let Visit { link, actor, record, addressee } = visit;
    let (service, transitions, id) = (&reader.app.service, &reader.app.transitions, record.id);
    let outcome = match record.state.status {
        _ if press.cancel => sale::cancel_by_link(service, transitions, &actor, record).await,
        status if record.kind != Kind::Entry || status == Status::Left => Ok(record),
        current if press.version != Some(record.state.version) => Err(Conflict::InvalidState { current }.into()),
        Status::Waiting => drops::leave_line(transitions, &actor, &record).await,
        _ => drops::leave(service, transitions, &actor, id).await,
    };
    match outcome {
        Ok(_) => Ok(redirect(&format!("./{token}"))),
        Err(Error::Conflict(_) | Error::Forbidden) => {
            let record = sale::get(service, &actor, None, id).await.map_err(|error| reader.failure(error))?;
            let warning = if press.cancel { "cancel-refused" } else { "leave-changed" };
            show(reader, Visit { link, actor, record, addressee }, Some(warning)).await
        }
        Err(error) => Err(reader.failure(error)),
    }
}

#[derive(Deserialize)]
pub struct PageLanguage {
    language: Option<Locale>,
}

pub async fn events(
    mut reader: Reader,
    Token(token): Token,
    Query(page): Query<PageLanguage>,
    headers: HeaderMap,
) -> Result<Response, Response> {
    let Visit { link, actor, record, .. } = find(&reader, &token).await?;
    reader.prefer(page.language.as_ref());
    Ok(stream::changes(reader.app.clone(), record, &headers, move |record| {
        let (reader, actor) = (reader.clone(), actor.clone());
        async move {
            // A stream that was opened before the customer's address changed must send nothing more.
            check_address(&reader, &link, &record).await.ok()?;
            let Reader { app, wording, .. } = reader;
            let situation = situations::of_record(&app.service, &actor, record).await.ok()?;
            Card::of_record(&app, wording, &situation).render().ok()
        }
    }))
}
