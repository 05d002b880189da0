//! The waiting page: pending, then the result, without a reload.

use askama::Template;
use axum::{
    extract::State,
    http::{HeaderMap, StatusCode},
    response::Response,
};
use firstcome_core::domain::{Actor, Code, Currency, Kind, Record, Refusal, Status};
use firstcome_shared::{ops::sale, runtime::clock};

use super::{Notice, render};
use crate::{
    http::{App, Id},
    stream,
};

#[derive(Template)]
#[template(path = "status.html")]
struct Page {
    version: i64,
    outcome: Outcome,
}

/// The part of the page that an event replaces.
#[derive(Template)]
#[template(path = "outcome.html")]
struct Outcome {
    status: Status,
    mood: Mood,
    headline: &'static str,
    explanation: &'static str,
    total: Option<String>,
    code: Option<Code>,
    time_left: Option<TimeLeft>,
    onward: Option<Onward>,
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Mood {
    Waiting,
    Good,
    Bad,
}

struct TimeLeft {
    label: &'static str,
    seconds: u64,
    until: String,
}

struct Onward {
    url: String,
    /// A coupon's code must stay on the screen until its owner has had time to copy it.
    by_itself: bool,
}

impl TimeLeft {
    fn clock(&self) -> String {
        match (self.seconds / 3600, self.seconds / 60 % 60, self.seconds % 60) {
            (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        }
    }
}

fn words(record: &Record) -> (Mood, &'static str, &'static str) {
    use {Mood::*, Status::*};
    match (record.state.status, record.kind) {
        (Pending, _) => (Waiting, "You are in line", "Your place is saved. This page will show the result by itself."),
        (Rejected, _) => {
            (Bad, "Sorry, not this time", record.state.reason.unwrap_or(Refusal::InternalError).explanation())
        }
        (Confirmed, _) => (Good, "Your order is confirmed", "The items have been set aside for you."),
        (Paid, _) => (Good, "Your order is paid", "Thank you. There is nothing more to do."),
        (Refunded, _) => (Bad, "Your order was refunded", "The shop has returned your payment."),
        (Cancelled, _) => (Bad, "Your order was cancelled", "Nothing is set aside for you."),
        (Expired, Kind::Order) => (Bad, "Your order has expired", "It was not paid in time."),
        (Expired, _) => (Bad, "Your reservation has expired", "The items are on sale again."),
        (Held, _) => (Good, "Reserved for you", "The items are in your cart."),
        (Ordered, _) => (Good, "Your reservation became an order", "The items are yours."),
        (Released, _) => (Bad, "Your reservation was released", "The items are on sale again."),
        (Issued, _) => (Good, "The coupon is yours", "Enter this code when you pay."),
        (Revoked, _) => (Bad, "This coupon was withdrawn", "Its code no longer works."),
    }
}

fn outcome(app: &App, record: &Record) -> Outcome {
    let Record { id, kind, details, state, .. } = record;
    let (mood, headline, explanation) = words(record);
    let currency =
        details.as_order().and_then(|order| order.currency.parse::<Currency>().ok()).filter(|_| mood == Mood::Good);
    let return_url = app.settings.return_url.as_ref().filter(|_| mood == Mood::Good);
    Outcome {
        status: state.status,
        mood,
        headline,
        explanation,
        total: currency.map(|currency| currency.format(details.total())),
        code: state.code.filter(|_| state.status == Status::Issued),
        time_left: state.deadline().map(|deadline| TimeLeft {
            label: if *kind == Kind::Order { "Time left to pay" } else { "Time left to check out" },
            seconds: deadline.since(clock::now()).as_secs(),
            until: deadline.in_words(app.settings.service.time_zone),
        }),
        onward: return_url.map(|url| Onward {
            url: url.replace("{id}", &id.to_string()),
            by_itself: matches!(state.status, Status::Confirmed | Status::Held),
        }),
    }
}

async fn find(app: &App, token: &str) -> Result<Record, Notice> {
    let id = app.links.open_status(token, clock::now()).ok_or_else(Notice::bad_link)?;
    let record = sale::get(&app.service, &Actor::StatusLink(id), None, id).await?;
    app.authenticator.check_rate(&record.customer)?;
    Ok(record)
}

pub async fn page(State(app): State<App>, Id(token): Id<String>) -> Result<Response, Notice> {
    let record = find(&app, &token).await?;
    Ok(render(StatusCode::OK, &Page { version: record.state.version, outcome: outcome(&app, &record) }))
}

pub async fn events(State(app): State<App>, Id(token): Id<String>, headers: HeaderMap) -> Result<Response, Notice> {
    let record = find(&app, &token).await?;
    Ok(stream::changes(app, record, &headers, |app, record| outcome(app, record).render().unwrap_or_default()))
}
