//! Orders, holds and claims. What the three share is here; each file beside it has one kind's routes.

pub mod claims;
mod events;
mod export;
pub mod holds;
pub mod list;
pub mod orders;
mod watcher;

use std::time::Duration;

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firstcome_shared::{
    domain::{Kind, Record, RecordId, RecordView, Status, Timestamp},
    rules::Action,
};
use serde::Deserialize;
use tokio::{sync::Semaphore, time::timeout};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

pub use self::{events::stream_changes, watcher::Watcher};
use crate::{
    app::App,
    http::{Caller, Problem, Result, fields::WaitSeconds},
    intake::{Request, Stored},
};

/// Half of the pool. Each keeps its connection while it waits for a stock's lock, and intake needs the rest.
static TRANSITIONS: Semaphore = Semaphore::const_new(8);
const WAIT_FOR_TURN: Duration = Duration::from_secs(5);

pub fn routes() -> OpenApiRouter<App> {
    orders::routes().merge(holds::routes()).merge(claims::routes())
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Wait {
    /// Delays the answer by up to this many seconds, until the record is no longer pending.
    #[param(inline)]
    wait: Option<WaitSeconds>,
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

pub fn view(app: &App, record: &Record) -> RecordView {
    RecordView { status_url: Some(app.links.status_url(record.id, Timestamp::local_now())), ..record.into() }
}

/// Another customer's record is as absent as one that does not exist.
pub async fn find(app: &App, caller: &Caller, kind: Kind, id: RecordId) -> Result<Record> {
    let record = app.watcher.read(id).await?.filter(|record| record.kind == kind && caller.may_see(&record.customer));
    record.ok_or_else(|| Problem::not_found(kind.into()))
}

async fn submit(app: &App, request: Request, wait: Wait) -> Result<Response> {
    let Stored { record, replayed } = app.intake.submit(request).await?;
    let record = wait.for_outcome(app, record).await;
    let status = if record.state.status == Status::Pending { StatusCode::ACCEPTED } else { StatusCode::OK };
    let location = [(header::LOCATION, format!("/v1/{}s/{}", record.kind, record.id))];
    let mut response = (status, location, Json(view(app, &record))).into_response();
    if replayed {
        response.headers_mut().insert("idempotent-replayed", HeaderValue::from_static("true"));
    }
    Ok(response)
}

async fn show(app: &App, caller: &Caller, kind: Kind, id: RecordId, wait: Wait) -> Result<Json<RecordView>> {
    let record = find(app, caller, kind, id).await?;
    Ok(Json(view(app, &wait.for_outcome(app, record).await)))
}

async fn transition(app: &App, caller: &Caller, kind: Kind, id: RecordId, action: Action) -> Result<Json<RecordView>> {
    find(app, caller, kind, id).await?;
    let turn = timeout(WAIT_FOR_TURN, TRANSITIONS.acquire()).await.map_err(|_| Problem::unavailable())?;
    let service = app.service.clone();
    // In a task of its own, so that Redis hears of the commit even if the client has left.
    let done = app.service.tasks.spawn(async move {
        let (answer, committed) = service.store.transition(id, &action).await?;
        drop(turn);
        service.gate.tell(&committed).await;
        Result::<_>::Ok(answer?)
    });
    Ok(Json(view(app, &done.await.map_err(|_| Problem::unavailable())??)))
}
