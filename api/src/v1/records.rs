//! Code that the routes of orders, holds, claims and entries share.

use std::time::Duration;

use axum::http::header;
use firstcome_core::{
    domain::{Action, Ask, Kind, Pass, Record, RecordId, RecordView, Status},
    input::fields::WaitSeconds,
};
use firstcome_shared::ops::{
    Created,
    sale::{
        self, Stored,
        search::{self, RecordSearch},
    },
};
use serde::Deserialize;
use utoipa::IntoParams;

use super::prelude::*;
use crate::{
    export::{self, Style},
    stream, views,
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Wait {
    /// The maximum wait for the outcome, in seconds. The response is sent as soon as the record is no longer pending,
    /// or the import has ended.
    #[param(inline)]
    pub wait: Option<WaitSeconds>,
}

impl Wait {
    async fn for_outcome(&self, app: &App, record: Record) -> Record {
        match self.wait {
            Some(WaitSeconds(seconds @ 1..)) if record.state.status == Status::Pending => {
                app.watcher.outcome(record, Duration::from_secs(seconds as u64)).await
            }
            _ => record,
        }
    }
}

pub async fn submit((call, pass): (Call, Pass), key: IdempotencyKey, ask: Ask, wait: Wait) -> Result<Response> {
    answer(&call, sale::submit(&call.intake, &call.actor, pass, &key.0, ask).await?, wait).await
}

pub async fn answer(call: &Call, Stored { record, replayed }: Stored, wait: Wait) -> Result<Response> {
    let record = wait.for_outcome(call, record).await;
    let status = if record.state.status == Status::Pending { StatusCode::ACCEPTED } else { StatusCode::OK };
    let location = [(header::LOCATION, format!("/v1/{}/{}", record.kind.plural(), record.id))];
    let thing = view(call, record).await?;
    Ok((location, created(status, Created { thing, replayed })).into_response())
}

pub async fn show(call: &Call, kind: Kind, id: RecordId, wait: Wait) -> Reply<RecordView> {
    Ok(Json(match sale::get_placed(&call.service, &call.actor, Some(kind), id).await? {
        (entry, position @ Some(_)) => views::record(call, &call.actor, &entry).at_position(position),
        (record, None) => view(call, wait.for_outcome(call, record).await).await?,
    }))
}

async fn view(call: &Call, record: Record) -> Result<RecordView> {
    Ok(match record.kind {
        Kind::Entry => views::placed(call, &call.actor, &[record]).await?.remove(0),
        _ => views::record(call, &call.actor, &record),
    })
}

pub async fn list(call: &Call, kind: Kind, query: Exportable<RecordSearch>) -> Result<Response> {
    if query.as_csv {
        return Ok(export::records(call.app.clone(), call.actor.clone(), kind, query.search, Style::Program).await?);
    }
    let List { data, next } = search::list(&call.service, &call.actor, kind, &query.search, &query.paging).await?;
    Ok(Json(List { data: views::placed(call, &call.actor, &data).await?, next }).into_response())
}

pub async fn follow(call: &Call, kind: Kind, id: RecordId, headers: &HeaderMap) -> Result<Response> {
    let record = sale::get(&call.service, &call.actor, Some(kind), id).await?;
    let call = call.clone();
    Ok(stream::changes(call.app.clone(), record, headers, move |record| {
        let call = call.clone();
        // The future is boxed to save memory, because thousands of streams are idle and few render an event at once.
        Box::pin(async move { serde_json::to_string(&view(&call, record).await.ok()?).ok() })
    }))
}

pub async fn transition(call: &Call, kind: Kind, id: RecordId, action: Action) -> Reply<RecordView> {
    let record = sale::transition(&call.transitions, &call.actor, kind, id, action).await?;
    Ok(Json(views::record(call, &call.actor, &record)))
}
