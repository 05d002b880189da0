//! The response of a console route: the requested page, or an error page.

use std::str::FromStr;

use askama::Template;
use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, StatusCode, request::Parts},
    response::{Html, IntoResponse, Response},
};
use firstcome_core::domain::ErrorCode;

use crate::http::{self, App, Problem};

pub type Answer = Result<Response, ErrorPage>;

#[derive(Template)]
#[template(path = "console/problem.html")]
pub struct ErrorPage {
    pub problem: Problem,
    /// The path and the label of the page's one link.
    pub next_link: (&'static str, &'static str),
}

impl<E: Into<Problem>> From<E> for ErrorPage {
    fn from(error: E) -> Self {
        Self { problem: error.into(), next_link: ("/admin", "To the overview") }
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        render(self.problem.status(), &Self { problem: self.problem.logged(), next_link: self.next_link })
    }
}

pub fn render(status: StatusCode, page: &impl Template) -> Response {
    (status, Html(page.render().expect("writing to memory cannot fail"))).into_response()
}

/// Like [`http::Id`], but rejects an invalid id with an error page.
pub struct Id<T>(pub T);

impl<T: FromStr> FromRequestParts<App> for Id<T> {
    type Rejection = ErrorPage;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, ErrorPage> {
        Ok(Self(http::Id::from_request_parts(parts, app).await?.0))
    }
}

pub fn foreign_form() -> ErrorPage {
    let detail = "This form did not come from your session, so nothing was done. Open its page again.";
    Problem::new(ErrorCode::Forbidden, detail).into()
}

/// Refuses a request that a page of another origin sent. The CSRF token is not enough, because the login form has no
/// session to bind a token to.
pub fn ensure_own_page(headers: &HeaderMap) -> Result<(), ErrorPage> {
    if http::is_from_other_origin(headers) { Err(foreign_form()) } else { Ok(()) }
}
