//! A customer needs no record to buy. One is for an address to mail, or for a block.

pub mod save;

use axum::{Json, extract::State, routing::get};
use firstcome_shared::{
    domain::{Customer, CustomerId, CustomerStatus, Timestamp},
    store::{Lock, customers},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{
        Admin, Body, Id, Input, List, Problem, Query, Result,
        fields::{PageLimit, Seconds},
        list::page,
    },
};

const DEFAULT_TOKEN_SECONDS: i64 = 3_600;

pub fn routes() -> OpenApiRouter<App> {
    // The batch route would otherwise hide the customer whose id is `batch`.
    let id = || Id("batch".parse().expect("it is a valid id"));
    let named_batch = get(move |admin, app| get_customer(admin, app, id()))
        .put(move |admin, app, body| save::put_customer(admin, app, id(), body));
    OpenApiRouter::new()
        .routes(routes!(list_customers))
        .routes(routes!(get_customer, save::put_customer))
        .routes(routes!(save::put_customers))
        .route("/v1/customers/batch", named_batch)
        .routes(routes!(create_token))
}

/// Read a customer
#[utoipa::path(get, path = "/v1/customers/{id}", tag = "customers", security(("admin" = [])),
    params(("id" = CustomerId, Path)), responses((status = 200, body = Customer)))]
pub async fn get_customer(_: Admin, State(app): State<App>, Id(id): Id<CustomerId>) -> Result<Json<Customer>> {
    let customer = customers::by_ids(&mut app.service.reading.db().await?, &[&id], Lock::None).await?.pop();
    customer.map(Json).ok_or_else(|| Problem::not_found("customer"))
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CustomerSearch {
    /// The start of an id or of an e-mail address.
    pub search: Option<String>,
    #[param(inline)]
    pub status: Option<CustomerStatus>,
    #[param(inline)]
    pub limit: Option<PageLimit>,
    pub after: Option<String>,
}

/// List customers, by id
///
/// Those that `search` finds only by their address come last, by address.
#[utoipa::path(get, path = "/v1/customers", tag = "customers", security(("admin" = [])),
    params(CustomerSearch), responses((status = 200, body = List<Customer>)))]
pub async fn list_customers(
    _: Admin,
    State(app): State<App>,
    Query(query): Query<CustomerSearch>,
) -> Result<Json<List<Customer>>> {
    let page = page(query.limit, query.after.as_deref())?;
    let search = query.search.map(|start| start.trim().to_owned()).filter(|start| !start.is_empty());
    let filter = customers::Filter { status: query.status, search };
    let found = customers::list(&mut app.service.reading.db().await?, &filter, &page).await?;
    Ok(Json(List::of(found, &page, |customer| customer.id.clone())))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewToken {
    /// An hour by default.
    ttl_seconds: Option<Seconds>,
}

impl Input for NewToken {}

#[derive(Serialize, ToSchema)]
struct Token {
    token: String,
    expires_at: Timestamp,
}

/// Make a token for a customer
///
/// A shop that has the token secret can sign the same token itself.
#[utoipa::path(post, path = "/v1/customers/{id}/tokens", tag = "customers", security(("admin" = [])),
    params(("id" = CustomerId, Path)), request_body = NewToken, responses((status = 200, body = Token)))]
async fn create_token(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<CustomerId>,
    Body(new): Body<NewToken>,
) -> Json<Token> {
    let lasts = new.ttl_seconds.map_or(DEFAULT_TOKEN_SECONDS, |seconds| seconds.0);
    // A token's `exp` is in whole seconds.
    let expires_at = Timestamp::default().plus_seconds(Timestamp::local_now().seconds() + lasts);
    Json(Token { token: app.guard.token_for(&id, expires_at), expires_at })
}
