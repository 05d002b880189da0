//! What a console route answers: a page, or a page that says what went wrong.

use std::str::FromStr;

use askama::Template;
use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::{Html, IntoResponse, Response},
};

use crate::http::{self, App, Problem};

pub type Answer = Result<Response, ErrorPage>;

#[derive(Template)]
#[template(path = "console/problem.html")]
pub struct ErrorPage {
    problem: Problem,
}

impl<E: Into<Problem>> From<E> for ErrorPage {
    fn from(error: E) -> Self {
        Self { problem: error.into() }
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        render(self.problem.status(), &Self { problem: self.problem.logged() })
    }
}

pub fn render(status: StatusCode, page: &impl Template) -> Response {
    (status, Html(page.render().expect("writing to memory cannot fail"))).into_response()
}

/// [`http::Id`], failing with a page.
pub struct Id<T>(pub T);

impl<T: FromStr> FromRequestParts<App> for Id<T> {
    type Rejection = ErrorPage;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, ErrorPage> {
        Ok(Self(http::Id::from_request_parts(parts, app).await?.0))
    }
}
