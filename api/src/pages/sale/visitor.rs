//! A visitor who has signed in, and the cookie that names their session.

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, request::Parts},
    response::Response,
};
use cookie::{Cookie, SameSite, time::Duration};
use firstcome_core::domain::{Customer, SignIn, SignInId};
use url::form_urlencoded;

use super::Reader;
use crate::http::{App, sessions::cookies_named};

const COOKIE: &str = "firstcome_visitor";

pub struct Visitor(pub Customer);

impl Visitor {
    pub fn greeting(&self, reader: &Reader) -> String {
        reader.wording.with("signed-in-as", self.0.email.as_ref().map(ToString::to_string).unwrap_or_default())
    }
}

/// Installations on one host share the cookie's name, so the first cookie that this installation has signed counts.
pub fn session(app: &App, headers: &HeaderMap) -> Option<SignInId> {
    cookies_named(COOKIE, headers).find_map(|cookie| app.links.open_session(cookie.value()))
}

/// Returns a `Set-Cookie` value. Without a session, it removes the cookie.
pub fn cookie(app: &App, session: Option<SignInId>) -> String {
    let (value, lasts) =
        session.map(|id| (app.links.session_token(id), SignIn::SESSION_LASTS.as_secs())).unwrap_or_default();
    let prefix = app.links.base().splitn(4, '/').nth(3).unwrap_or_default();
    // With `Strict`, a visitor who follows a link from a mail or a post would have to sign in again.
    let cookie = Cookie::build((COOKIE, value)).path(format!("/{prefix}")).http_only(true).same_site(SameSite::Lax);
    cookie.max_age(Duration::seconds(lasts as i64)).secure(app.links.base().starts_with("https:")).to_string()
}

/// Sends anyone who has no session to the sign-in page, which then leads back.
impl FromRequestParts<App> for Visitor {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Response> {
        let Ok(reader) = Reader::from_request_parts(parts, app).await;
        let customer = match session(app, &parts.headers) {
            Some(session) => app.sign_ins.customer(session).await.map_err(|error| reader.busy(error.into()))?,
            None => None,
        };
        let customer = customer.ok_or_else(|| {
            let next = parts.uri.path_and_query().map_or("", |it| it.as_str().trim_start_matches('/'));
            reader
                .go_to(&format!("sign-in?next={}", String::from_iter(form_urlencoded::byte_serialize(next.as_bytes()))))
        })?;
        app.authenticator.check_rate(&customer.id).map_err(|problem| reader.busy(problem))?;
        Ok(Self(customer))
    }
}
