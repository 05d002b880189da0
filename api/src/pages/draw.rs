//! The public page of a draw. The page explains the draw, and its script verifies the draw in the reader's browser.

use askama::Template;
use axum::{http::StatusCode, response::Response};
use firstcome_core::domain::{DrawStatus, DropId, Locale, ProductDrop, RecordId};
use firstcome_shared::{
    ops::drops,
    runtime::{BadLink, clock},
};
use serde::Deserialize;

use super::reader::Reader;
use crate::{
    http::{Id, Query, Result},
    views::DrawView,
};

#[derive(Default, Deserialize)]
pub struct Visitor {
    /// `entry`, `rank` and `commitment` prefill the form with the values from the entry's waiting page.
    entry: Option<RecordId>,
    rank: Option<String>,
    commitment: Option<String>,
    language: Option<Locale>,
}

#[derive(Template)]
#[template(path = "draw.html")]
struct Page<'a> {
    reader: &'a Reader,
    drop: &'a ProductDrop,
    draw: DrawView,
    visitor: Visitor,
}

impl Page<'_> {
    fn text(&self, key: &str) -> String {
        self.reader.wording.text(key)
    }

    fn state(&self) -> String {
        match self.draw.status {
            _ if self.drop.is_draw_abandoned()
                || self.drop.lacks_value() && self.drop.stage(clock::now()).is_over() =>
            {
                self.text("draw-abandoned")
            }
            DrawStatus::Open => self.reader.wording.at("draw-open", self.drop.terms.starts_at),
            DrawStatus::Closed if self.drop.lacks_value() && self.draw.beacon_round.is_some() => {
                self.text("draw-awaits-beacon")
            }
            DrawStatus::Closed if self.drop.lacks_value() => self.text("draw-awaits-value"),
            DrawStatus::Closed => self.text("draw-closed"),
            DrawStatus::Drawn => self.text("draw-drawn"),
        }
    }

    /// Returns the message keys of the reasons why the draw rests on the shop's honesty.
    fn doubts(&self) -> impl Iterator<Item = &'static str> {
        let DrawView { public_source, beacon_time, beacon_public_key, closed_at, .. } = &self.draw;
        let doubts = [
            ("draw-trust", public_source.is_none() && beacon_time.is_none()),
            ("draw-closed-late", closed_at.zip(*beacon_time).is_some_and(|(closed_at, round)| closed_at >= round)),
            ("draw-other-key", beacon_public_key.is_some_and(|key| !key.is_quicknet())),
        ];
        doubts.into_iter().filter_map(|(key, applies)| applies.then_some(key))
    }

    /// Returns the draw's figures that are already public, each with the message key of its label.
    fn figures(&self) -> impl Iterator<Item = (&'static str, String)> {
        let DrawView {
            commitment,
            public_source,
            beacon_round,
            beacon_time,
            duplicates,
            entries,
            entries_hash,
            closed_at,
            secret,
            public_value,
            seed,
            ..
        } = &self.draw;
        let figures = [
            ("draw-commitment", Some(commitment.clone())),
            ("draw-source", public_source.clone()),
            ("draw-entries", entries.map(|count| self.reader.wording.number(count))),
            ("draw-duplicates", (*duplicates > 0).then(|| self.reader.wording.number(*duplicates))),
            ("draw-entries-hash", entries_hash.clone()),
            ("draw-closed-at", closed_at.map(|time| time.to_string())),
            ("draw-round", beacon_round.map(|round| round.to_string())),
            ("draw-round-time", beacon_time.map(|time| time.to_string())),
            ("draw-value", public_value.clone()),
            ("draw-secret", secret.clone()),
            ("draw-seed", seed.clone()),
        ];
        figures.into_iter().filter_map(|(label, figure)| Some((label, figure?)))
    }
}

pub async fn page(
    mut reader: Reader,
    id: Result<Id<DropId>>,
    visitor: Result<Query<Visitor>>,
) -> Result<Response, Response> {
    let visitor = visitor.map_or_else(|_| Visitor::default(), |Query(visitor)| visitor);
    reader.prefer(visitor.language.as_ref());
    let Id(id) = id.map_err(|_| reader.bad_link(BadLink::Broken))?;
    let drop = &drops::get_visible(&reader.app.service, id).await.map_err(|error| reader.failure(error))?.drop;
    let page = Page { reader: &reader, drop, draw: DrawView::new(&reader.app, drop), visitor };
    Ok(reader.render(StatusCode::OK, &page))
}
