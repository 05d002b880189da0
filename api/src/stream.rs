//! Server-sent events: a record's present state, then each change.

use std::{convert::Infallible, future::ready, time::Duration};

use axum::{
    http::{HeaderMap, StatusCode},
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use firstcome_core::domain::Record;
use firstcome_shared::ops::sale::Watcher;
use futures_util::{StreamExt, stream};

/// Below the idle timeout of common proxies.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// After this a client connects again, and so shows its token again.
const LONGEST: Duration = Duration::from_secs(15 * 60);

/// An event's id is the record's version. The stream ends with a status that nothing can follow.
///
/// It also ends if `render` fails. The client then connects again, and gets what it missed.
pub fn changes<F: Future<Output = Option<String>> + Send + 'static>(
    watcher: &Watcher,
    record: Record,
    headers: &HeaderMap,
    render: impl Fn(Record) -> F + Send + 'static,
) -> Response {
    let seen = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse::<i64>().ok());
    if record.state.status.is_last() && seen == Some(record.state.version) {
        // This is how a browser is told not to connect again.
        return StatusCode::NO_CONTENT.into_response();
    }
    let present = since(seen.unwrap_or(record.state.version), record.clone());
    let changes = stream::unfold((watcher.follow(&record), record.state), |(mut follower, known)| async move {
        if known.status.is_last() {
            return None;
        }
        let changed = follower.next_change().await?;
        let state = changed.state.clone();
        Some((stream::iter(since(known.version, changed)), (follower, state)))
    });
    let records = stream::iter(present).chain(changes.flatten()).take_until(tokio::time::sleep(LONGEST));
    let events = records.then(move |record| {
        let (event, data) = (Event::default().id(record.state.version.to_string()), render(record));
        async { data.await.map(|data| Ok::<_, Infallible>(event.data(data))) }
    });
    let events = events.scan((), |(), event| ready(event));
    // nginx would otherwise hold the events back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new().interval(KEEP_ALIVE))).into_response()
}

/// The record, after any status that came and went since `version`.
fn since(version: i64, record: Record) -> Vec<Record> {
    let mut states = record.earlier_states();
    states.retain(|earlier| earlier.state.version > version);
    states.push(record);
    states
}
