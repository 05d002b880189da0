//! Authorization of routes. The type of a handler's first argument declares who may call the route, and the OpenAPI
//! document is derived from that type. Operations also check their actor, but these types refuse a caller before the
//! body is read.

use std::{convert::Infallible, ops::Deref};

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, request::Parts},
};
use firstcome_core::domain::{AccessCode, Actor, ErrorCode, Pass, Scope};
use firstcome_shared::ops;

use super::{
    app::App,
    network::Network,
    problem::{Problem, Result},
};

/// A request whose caller has been admitted.
#[derive(Clone)]
pub struct Call {
    pub app: App,
    pub actor: Actor,
}

impl Deref for Call {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

/// The callers that a route admits.
pub trait Audience {
    const ADMITS_CUSTOMERS: bool;
    /// A key needs one of these scopes, and the error names the first scope. If the list is empty, any key is admitted.
    const SCOPES: &'static [Scope];
}

async fn admit<A: Audience>(app: &App, headers: &HeaderMap) -> Result<Call> {
    let (actor, _) = app.authenticator.identify(headers).await?;
    match A::SCOPES.iter().find(|&&scope| actor.has(scope)).or(A::SCOPES.first()) {
        _ if A::ADMITS_CUSTOMERS && matches!(actor, Actor::Customer(_)) => {}
        Some(&scope) => ops::require(&actor, scope)?,
        None => ops::require_staff(&actor)?,
    }
    Ok(Call { app: app.clone(), actor })
}

macro_rules! audiences {
    ($($name:ident { customers: $customers:literal, scopes: [$($scope:ident),*] })*) => {$(
        pub struct $name(pub Call);

        impl Audience for $name {
            const ADMITS_CUSTOMERS: bool = $customers;
            const SCOPES: &'static [Scope] = &[$(Scope::$scope),*];
        }

        impl FromRequestParts<App> for $name {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
                admit::<Self>(app, &parts.headers).await.map(Self)
            }
        }

        impl Deref for $name {
            type Target = Call;

            fn deref(&self) -> &Call {
                &self.0
            }
        }
    )*};
}

audiences! {
    Caller         { customers: true,  scopes: [] }
    ReadsRecords   { customers: true,  scopes: [Read, Orders] }
    CancelsRecords { customers: true,  scopes: [Orders] }
    Staff          { customers: false, scopes: [] }
    ReadsCustomers { customers: false, scopes: [Read, Customers] }
    ReadsEvents    { customers: false, scopes: [Read] }
    ForOrders      { customers: false, scopes: [Orders] }
    ForCatalogue   { customers: false, scopes: [Catalogue] }
    ForCustomers   { customers: false, scopes: [Customers] }
    ForTokens      { customers: false, scopes: [Tokens] }
    Admin          { customers: false, scopes: [Admin] }
}

/// A customer who has a valid token and is within the rate limit. Keys are not admitted.
pub struct Buyer {
    pub call: Call,
    pass: Pass,
}

impl Buyer {
    /// Returns the call, and what the customer's token says about them, together with their access code.
    pub fn with_code(self, code: Option<AccessCode>) -> (Call, Pass) {
        (self.call, Pass { code, ..self.pass })
    }
}

impl FromRequestParts<App> for Buyer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let detail = "This request needs a customer's token. Create one with POST /v1/customers/{id}/tokens.";
        match app.authenticator.identify(&parts.headers).await? {
            (actor @ Actor::Customer(_), pass) => Ok(Self { call: Call { app: app.clone(), actor }, pass }),
            _ => Err(Problem::new(ErrorCode::Forbidden, detail)),
        }
    }
}

impl FromRequestParts<App> for Network {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let peer = *parts.extensions.get().expect("the accept loop adds the peer's address");
        Ok(Self::of(peer, &parts.headers, &app.settings.trusted_proxies))
    }
}
