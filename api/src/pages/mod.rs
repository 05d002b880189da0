//! The two pages that customers see. Their links are their only credential, so nothing may pass a link on.

mod invitation;
mod status;

use askama::Template;
use axum::{
    Router,
    http::{HeaderName, StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use firstcome_shared::ops;

use crate::http::{App, Problem, asset};

const PRIVATE: [(HeaderName, &str); 5] = [
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (HeaderName::from_static("x-robots-tag"), "noindex"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
];

pub fn routes() -> Router<App> {
    Router::new()
        .route("/status/{token}", get(status::page))
        .route("/status/{token}/events", get(status::events))
        .route("/invitations/{token}", get(invitation::page).post(invitation::claim))
        .route("/assets/page.css", get(async || asset("text/css", include_str!("../../assets/page.css"))))
        .route("/assets/status.js", get(async || asset("text/javascript", include_str!("../../assets/status.js"))))
}

fn render(status: StatusCode, page: &impl Template) -> Response {
    (status, PRIVATE, Html(page.render().unwrap_or_default())).into_response()
}

/// A page that only says something.
#[derive(Template)]
#[template(path = "notice.html")]
pub struct Notice {
    status: StatusCode,
    headline: String,
    explanation: &'static str,
    tries_again: bool,
}

impl Notice {
    fn bad_link() -> Self {
        let explanation = "It has expired, or part of it is missing.";
        Self {
            status: StatusCode::NOT_FOUND,
            headline: "This link does not work".into(),
            explanation,
            tries_again: false,
        }
    }
}

/// What can go wrong behind a valid link is passing, so the page loads itself again.
impl From<Problem> for Notice {
    fn from(problem: Problem) -> Self {
        let problem = problem.logged();
        let explanation = "We are very busy. This page will try again in a moment.";
        Self { status: problem.status(), headline: "One moment, please".into(), explanation, tries_again: true }
    }
}

impl From<ops::Error> for Notice {
    fn from(error: ops::Error) -> Self {
        match error {
            ops::Error::NotFound(_) => Self::bad_link(),
            error => Problem::from(error).into(),
        }
    }
}

impl IntoResponse for Notice {
    fn into_response(self) -> Response {
        let retry_after = self.tries_again.then_some([(header::RETRY_AFTER, "1")]);
        (retry_after, render(self.status, &self)).into_response()
    }
}
