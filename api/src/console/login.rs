use askama::Template;
use axum::{
    extract::{RawQuery, Request, State},
    http::{HeaderMap, StatusCode, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use firstcome_core::domain::{Actor, ErrorCode};

use super::{
    answer::{Answer, ensure_own_page, render},
    form::Typed,
    unsent::Unsent,
};
use crate::http::{App, Network, sessions::Purpose};

#[derive(Template)]
#[template(path = "console/login.html")]
struct Page<'a> {
    next: &'a str,
    error: Option<&'a str>,
    /// A form that was sent to `next` after its session had ended, encoded as a query string.
    unsent: Option<&'a str>,
}

/// Returns the path to open after logging in. The path is always inside the console.
fn next(typed: &Typed) -> &str {
    let is_inside = |path: &&str| {
        path.starts_with("/admin/") && !path.contains("..") && path.bytes().all(|byte| byte.is_ascii_graphic())
    };
    typed.get("next").filter(is_inside).unwrap_or("/admin")
}

pub async fn show(RawQuery(query): RawQuery) -> Response {
    render(StatusCode::OK, &Page { next: next(&Typed::parse(query.unwrap_or_default())), error: None, unsent: None })
}

/// Shows the login page for a form whose session has ended, and keeps the form's values so that it can be sent again.
pub fn before_sending(action: &str, form: &Typed) -> Response {
    render(StatusCode::FORBIDDEN, &Page { next: action, error: None, unsent: Some(&form.to_string()) })
}

pub async fn log_in(State(app): State<App>, network: Network, headers: HeaderMap, request: Request) -> Answer {
    ensure_own_page(&headers)?;
    let typed = Typed::parse(app.bodies.read(request).await?);
    let refuse =
        |status, error| render(status, &Page { next: next(&typed), error: Some(error), unsent: typed.get("unsent") });
    if !app.sessions.allow_attempt(network, &headers) {
        let page = refuse(StatusCode::TOO_MANY_REQUESTS, "Too many attempts. Wait a few seconds, then try again.");
        return Ok(([(header::RETRY_AFTER, "6")], page).into_response());
    }
    let key = match app.authenticator.identify_key(typed.get("key").unwrap_or_default()).await {
        Ok(Some(Actor::Key(key))) => Some(key),
        Ok(Some(_)) => None,
        Err(problem) if problem.0.code == ErrorCode::Unavailable => {
            return Ok(refuse(
                problem.logged().status(),
                "The keys cannot be read at the moment. The admin key still works.",
            ));
        }
        _ => {
            tracing::warn!(peer = %network.0, "refused a login to the console");
            return Ok(refuse(StatusCode::FORBIDDEN, "That key is unknown, deleted or expired."));
        }
    };
    tracing::info!(peer = %network.0, key = key.as_ref().map_or("admin", |key| &key.name), "logged in to the console");

    // A proxy terminates TLS, so only the browser's `Origin` shows whether TLS is in use. The public URL is only a
    // fallback, because an operator may bypass the proxy through a tunnel.
    let origin = headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
    let over_tls = origin.filter(|origin| *origin != "null").unwrap_or(app.links.base()).starts_with("https:");
    let [(session, id), (browser, _)] =
        [Purpose::Session, Purpose::Browser].map(|it| app.sessions.issue(it, key.as_ref().map(|key| key.id), over_tls));
    let cookies = AppendHeaders([session, browser].map(|cookie| (header::SET_COOKIE, cookie)));
    let (action, reason) = (next(&typed), "Your session had ended, so this form has not been acted on.");
    let response =
        match typed.get("unsent").map(Typed::parse).filter(|_| !["/admin", "/admin/logout"].contains(&action)) {
            Some(form) => render(StatusCode::OK, &Unsent { reason, action, csrf: id, typed: &form }),
            None => Redirect::to(action).into_response(),
        };
    Ok((cookies, response).into_response())
}
