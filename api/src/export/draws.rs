//! A draw's list, as the text whose hash is published.

use std::io;

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use firstcome_core::domain::{DropId, list_text};
use firstcome_shared::ops::{Result, drops::draws};
use futures_util::{StreamExt, stream};

use crate::http::{App, Problem};

/// If a later page fails, the download breaks off and is seen to.
pub async fn draw_list(app: App, id: DropId) -> Result<Response> {
    let first = draws::list(&app.service, id, None).await?;
    let rest = stream::try_unfold(first.last().copied(), move |last| {
        let app = app.clone();
        async move {
            let Some(last) = last else { return Ok(None) };
            let ids = draws::list(&app.service, id, Some(last)).await;
            let ids = ids.map_err(|error| io::Error::other(Problem::from(error).logged().0.detail))?;
            io::Result::Ok(Some((list_text(&ids), ids.last().copied())))
        }
    });
    // A closed list never changes, so a cache in front can take the crowd.
    let headers =
        [(header::CONTENT_TYPE, "text/plain; charset=utf-8"), (header::CACHE_CONTROL, "public, max-age=86400")];
    Ok((headers, Body::from_stream(stream::iter([Ok(list_text(&first))]).chain(rest))).into_response())
}
