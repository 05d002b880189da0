//! Who is calling. Operations check their actor too; these turn the wrong one away before its body is read.

use axum::{extract::FromRequestParts, http::request::Parts};
use firstcome_core::domain::{Actor, ErrorCode};

use super::{
    app::App,
    problem::{Problem, Result},
};

/// The holder of the admin key.
pub struct Admin(pub Actor);

/// A customer with a valid token, within their rate, and the groups that it names.
pub struct Buyer(pub Actor, pub Vec<String>);

/// Either.
pub struct Caller(pub Actor);

impl FromRequestParts<App> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        app.authenticator.identify(&parts.headers).map(|(actor, _)| Self(actor))
    }
}

impl FromRequestParts<App> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        match app.authenticator.identify(&parts.headers)? {
            (Actor::Admin, _) => Ok(Self(Actor::Admin)),
            _ => Err(Problem::new(ErrorCode::Forbidden, "This needs the admin key.")),
        }
    }
}

impl FromRequestParts<App> for Buyer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let detail = "This needs a customer's token; POST /v1/customers/{id}/tokens makes one.";
        match app.authenticator.identify(&parts.headers)? {
            (customer @ Actor::Customer(_), groups) => Ok(Self(customer, groups)),
            _ => Err(Problem::new(ErrorCode::Forbidden, detail)),
        }
    }
}
