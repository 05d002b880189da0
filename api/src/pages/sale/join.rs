//! The form with which a visitor who has signed in enters a drop, buys in it, or claims a coupon.

use askama::Template;
use axum::{http::StatusCode, response::Response};
use firstcome_core::{
    domain::{CampaignId, CouponTerms, DropId, DropWithProducts, Record, Refusal, countries},
    input::FieldError,
    rules::Declined,
};
use firstcome_shared::{
    ops::{self, Error, sale_pages},
    runtime::clock,
};

use super::{
    Reader,
    questions::{self, Act, Field},
    showcase::Showcase,
    typed::Typed,
    visitor::Visitor,
};
use crate::http::{Id, Problem};

#[derive(Template)]
#[template(path = "sale/join.html")]
struct Page<'a> {
    reader: &'a Reader,
    visitor: Visitor,
    showcase: Showcase,
    act: Act,
    /// The message key of the button's label.
    button: &'static str,
    fields: Vec<Field>,
    most_units: Option<i64>,
    prices: String,
    typed: Typed,
    errors: Vec<FieldError>,
    warning: Option<String>,
}

impl<'a> Page<'a> {
    fn new(reader: &'a Reader, visitor: Visitor, showcase: Showcase, typed: Typed) -> Self {
        let (fields, errors) = Default::default();
        Self {
            reader,
            visitor,
            showcase,
            act: Act::Claim,
            button: "claim",
            fields,
            most_units: None,
            prices: String::new(),
            typed,
            errors,
            warning: None,
        }
    }

    fn of_campaign(reader: &'a Reader, visitor: Visitor, terms: &CouponTerms, typed: Typed) -> Self {
        Self::new(reader, visitor, Showcase::of_campaign(reader, terms, clock::now()), typed)
    }

    fn of_drop(reader: &'a Reader, visitor: Visitor, found: &DropWithProducts, act: Act, typed: Typed) -> Self {
        let (terms, now) = (&found.drop.terms, clock::now());
        let button = match act {
            Act::Enter if now.max(terms.entries_open_at()) < terms.starts_at => "enter",
            Act::Enter => "join-line",
            _ => "place-order",
        };
        let mut showcase = Showcase::of_drop(reader, found, now);
        showcase.is_early |= act == Act::Buy && now < terms.starts_at;
        let page = Self { prices: questions::prices(found), ..Self::new(reader, visitor, showcase, typed) };
        Self { act, button, fields: questions::fields(found, act), most_units: terms.limit_per_customer, ..page }
    }

    fn error(&self, field: &Field) -> Option<String> {
        let key = if self.typed.get(field.name).is_empty() { "field-missing" } else { "field-invalid" };
        self.errors.iter().any(|error| field.owns(error)).then(|| self.reader.text(key))
    }

    /// A sale that is over has no form, and its public page says why.
    fn show(self, status: StatusCode) -> Response {
        match self.showcase.button {
            Some(_) => self.reader.render(status, &self),
            None => self.reader.go_to(&self.showcase.path),
        }
    }

    fn refuse(mut self, error: Error) -> Response {
        let wording = self.reader.wording;
        self.warning = Some(match &error {
            Error::Declined(Declined::Refused(refusal)) => wording.refusal(*refusal),
            Error::Declined(Declined::SoldOut { drop: Some(_), .. }) => wording.text("sold-out-join-line"),
            Error::Declined(Declined::SoldOut { .. }) => wording.refusal(Refusal::SoldOut),
            Error::Declined(Declined::TooLargeEntry { .. }) => wording.refusal(Refusal::LimitReached),
            Error::Declined(Declined::CodesNotReady) => wording.text("codes-not-ready"),
            Error::Declined(Declined::Throwaway) => wording.text("throwaway"),
            Error::Declined(Declined::WrongAccessCode { .. }) => wording.text("access-code-wrong"),
            Error::TooManyGuesses(_) => wording.text("access-code-locked"),
            Error::Invalid(_) | Error::Declined(_) => wording.text("check-form"),
            _ => wording.text("try-again"),
        });
        let problem = Problem::from(error).logged();
        self.errors.clone_from(&problem.0.errors);
        self.show(problem.status())
    }
}

/// Returns the redirect to the visitor's record, or the error if they have none.
fn to_record(reader: &Reader, outcome: ops::Result<Record>) -> ops::Result<Response> {
    let record = match outcome {
        Ok(record) => record.id,
        Err(Error::Declined(Declined::AlreadyEntered { entry: id } | Declined::AlreadyClaimed { winner: id })) => id,
        Err(error) => return Err(error),
    };
    Ok(reader.go_to(&reader.status_path(record)))
}

pub async fn drop_form(
    reader: Reader,
    visitor: Visitor,
    Id(id): Id<DropId>,
    typed: Typed,
) -> Result<Response, Response> {
    let (service, fail) = (&reader.app.service, |error| reader.sale_failure(error));
    let found = sale_pages::drop(service, id, false).await.map_err(fail)?;
    let act = Act::suitable(&found, &typed, clock::now());
    if act == Act::Enter
        && let Some(entry) = sale_pages::live_entry(service, &found, &visitor.0.id).await.map_err(fail)?
    {
        return Ok(reader.go_to(&reader.status_path(entry)));
    }
    Ok(Page::of_drop(&reader, visitor, &found, act, typed).show(StatusCode::OK))
}

pub async fn take_part(
    reader: Reader,
    visitor: Result<Visitor, Response>,
    Id(id): Id<DropId>,
    typed: Typed,
) -> Result<Response, Response> {
    let visitor = visitor.map_err(|response| typed.keep_if_busy(&reader, response))?;
    let found = sale_pages::drop(&reader.app.service, id, false).await;
    let found = found.map_err(|error| typed.keep_if_busy(&reader, reader.sale_failure(error)))?;
    let (act, customer) = (Act::pressed(&found, &typed, clock::now()), visitor.0.id.clone());
    if typed.has("prices") && typed.get("prices") != questions::prices(&found) {
        let page = Page::of_drop(&reader, visitor, &found, act, typed);
        return Ok(Page { warning: Some(reader.text("prices-changed")), ..page }.show(StatusCode::CONFLICT));
    }
    let outcome = async {
        let asked = questions::read(&found, act, &typed)?;
        sale_pages::take_part(&reader.app.intake, &found, customer, typed.form_key(), asked).await
    };
    let outcome = outcome.await;
    Ok(to_record(&reader, outcome).unwrap_or_else(|error| {
        let act = match error {
            Error::Declined(Declined::SoldOut { drop: Some(_), .. }) => Act::Enter,
            // The outcome is unknown, so the next press must repeat the same request.
            Error::Unavailable(_) => act,
            _ => Act::suitable(&found, &typed, clock::now()),
        };
        Page::of_drop(&reader, visitor, &found, act, typed).refuse(error)
    }))
}

pub async fn campaign_form(
    reader: Reader,
    visitor: Visitor,
    Id(id): Id<CampaignId>,
    typed: Typed,
) -> Result<Response, Response> {
    let terms =
        sale_pages::campaign(&reader.app.service, id, false).await.map_err(|error| reader.sale_failure(error))?;
    Ok(Page::of_campaign(&reader, visitor, &terms, typed).show(StatusCode::OK))
}

pub async fn claim(
    reader: Reader,
    visitor: Result<Visitor, Response>,
    Id(id): Id<CampaignId>,
    typed: Typed,
) -> Result<Response, Response> {
    let visitor = visitor.map_err(|response| typed.keep_if_busy(&reader, response))?;
    let terms = sale_pages::campaign(&reader.app.service, id, false).await;
    let terms = terms.map_err(|error| typed.keep_if_busy(&reader, reader.sale_failure(error)))?;
    let outcome = sale_pages::claim(&reader.app.intake, &terms, visitor.0.id.clone(), typed.form_key()).await;
    Ok(to_record(&reader, outcome)
        .unwrap_or_else(|error| Page::of_campaign(&reader, visitor, &terms, typed).refuse(error)))
}
