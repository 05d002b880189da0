//! The operator's console. Its pages call the handlers of the JSON routes, so both follow one set of rules.

mod campaigns;
mod customers;
mod discrepancies;
mod form;
mod invitations;
mod login;
mod overview;
mod passes;
mod pools;
mod products;
mod record;
mod records;
mod report;
mod visit;
mod webhooks;
mod wording;

use askama::Template;
use axum::{
    Router,
    body::to_bytes,
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::map_response,
    response::{Html, IntoResponse, Redirect, Response},
    routing::{any, get},
};
use serde::Deserialize;

pub use self::passes::Passes;
use crate::{app::App, http::Problem, pages::asset};

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (HeaderName::from_static("x-robots-tag"), "noindex"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
];

const ASSETS: [(&str, &str, &str); 5] = [
    ("/admin/assets/console.css", "text/css", include_str!("../../assets/console.css")),
    ("/admin/assets/parts.css", "text/css", include_str!("../../assets/parts.css")),
    ("/admin/assets/console.js", "text/javascript", include_str!("../../assets/console.js")),
    ("/admin/assets/chart.js", "text/javascript", include_str!("../../assets/chart.js")),
    ("/admin/assets/icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
];

pub fn routes() -> Router<App> {
    let assets = ASSETS.into_iter().fold(Router::new(), |router, (path, media_type, content)| {
        router.route(path, get(async move || asset(media_type, content)))
    });
    assets
        .merge(login::routes())
        .merge(overview::routes())
        .merge(products::routes())
        .merge(records::routes())
        .merge(record::routes())
        .merge(customers::routes())
        .merge(campaigns::routes())
        .merge(pools::routes())
        .merge(invitations::routes())
        .merge(report::routes())
        .merge(discrepancies::routes())
        .merge(webhooks::routes())
        .route("/admin/", get(async || Redirect::to("/admin")))
        .route("/admin/{*unknown}", any(async || Problem::not_found("page")))
        .method_not_allowed_fallback(async || Problem::not_found("page"))
        .layer(map_response(problem_as_page))
        .layer(map_response(protect))
}

fn render(status: StatusCode, page: &impl Template) -> Response {
    (status, Html(page.render().expect("writing to memory cannot fail"))).into_response()
}

async fn protect(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

#[derive(Deserialize, Template)]
#[template(path = "console/problem.html")]
struct ProblemPage {
    title: String,
    detail: String,
}

/// Lets handlers and extractors fail as they do in the JSON routes.
async fn problem_as_page(response: Response) -> Response {
    if response.headers().get(header::CONTENT_TYPE).is_none_or(|it| it != "application/problem+json") {
        return response;
    }
    let status = response.status();
    let document = to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    serde_json::from_slice(&document).map_or(status.into_response(), |page: ProblemPage| render(status, &page))
}
