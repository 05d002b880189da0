//! The waiting page: pending, then the result, without a reload.

use askama::Template;
use axum::{
    http::{HeaderMap, StatusCode},
    response::Response,
};
use firstcome_core::domain::{Actor, Locale, Record, Status};
use firstcome_shared::{
    ops::{sale, situations},
    runtime::clock,
};
use serde::Deserialize;

use super::{
    card::Card,
    reader::{Reader, Refresh, Token},
};
use crate::{
    http::{Query, Result},
    stream,
};

async fn find(reader: &Reader, token: &str) -> Result<(Actor, Record), Response> {
    let id = reader.app.links.open_status(token, clock::now()).map_err(|how| reader.bad_link(how))?;
    let actor = Actor::StatusLink(id);
    let record = sale::get(&reader.app.service, &actor, None, id).await.map_err(|error| reader.failure(error))?;
    reader.app.authenticator.check_rate(&record.customer).map_err(|problem| reader.busy(problem))?;
    Ok((actor, record))
}

pub async fn page(mut reader: Reader, Token(token): Token) -> Result<Response, Response> {
    let (actor, record) = find(&reader, &token).await?;
    reader.prefer(situations::locale_of(&reader.app.service, &record).await.as_ref());
    let situation =
        situations::of_record(&reader.app.service, &actor, record).await.map_err(|error| reader.failure(error))?;
    let card = Card::of_record(&reader.app, reader.wording, &situation);
    let refresh = match &card.account.countdown {
        _ if situation.record.state.status == Status::Pending => Refresh::WithoutScripts(2),
        Some(countdown) => Refresh::WithoutScripts(countdown.seconds.min(30)),
        None => Refresh::Never,
    };
    Ok(reader.show(StatusCode::OK, card, refresh))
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
    let (actor, record) = find(&reader, &token).await?;
    reader.prefer(page.language.as_ref());
    Ok(stream::changes(reader.app.clone(), record, &headers, move |record| {
        let (Reader { app, wording }, actor) = (reader.clone(), actor.clone());
        async move {
            Card::of_record(&app, wording, &situations::of_record(&app.service, &actor, record).await.ok()?)
                .render()
                .ok()
        }
    }))
}
