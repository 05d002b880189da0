use axum::{Json, extract::State, routing::get};
use firstcome_core::{
    domain::{Customer, CustomerId, Timestamp},
    input::{CustomerBatch, CustomerFields, NewToken},
};
use firstcome_shared::{
    ops::{
        customers::{self, CustomerSearch},
        paging::List,
    },
    runtime::clock,
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::http::{Admin, App, Body, Id, Query, Result};

pub fn routes() -> OpenApiRouter<App> {
    // The batch route would otherwise hide the customer whose id is `batch`.
    let id = || Id("batch".parse().expect("it is a valid id"));
    let named_batch = get(move |admin, app| get_customer(admin, app, id()))
        .put(move |admin, app, body| put_customer(admin, app, id(), body));
    OpenApiRouter::new()
        .routes(routes!(put_customers))
        .route("/v1/customers/batch", named_batch)
        .routes(routes!(list_customers))
        .routes(routes!(get_customer, put_customer))
        .routes(routes!(create_token))
}

/// Create or change up to 1,000 customers, all or none
#[utoipa::path(post, path = "/v1/customers/batch", tag = "customers", security(("admin" = [])),
    request_body = CustomerBatch, responses((status = 200, body = List<Customer>)))]
async fn put_customers(
    Admin(actor): Admin,
    State(app): State<App>,
    Body(batch): Body<CustomerBatch>,
) -> Result<Json<List<Customer>>> {
    Ok(Json(List::whole(customers::save_batch(&app.service, &actor, batch).await?)))
}

/// List customers, by id
///
/// Those that `search` finds only by their address come last, by address.
#[utoipa::path(get, path = "/v1/customers", tag = "customers", security(("admin" = [])),
    params(CustomerSearch), responses((status = 200, body = List<Customer>)))]
async fn list_customers(
    Admin(actor): Admin,
    State(app): State<App>,
    Query(search): Query<CustomerSearch>,
) -> Result<Json<List<Customer>>> {
    Ok(Json(customers::list(&app.service, &actor, &search).await?))
}

/// Read a customer
#[utoipa::path(get, path = "/v1/customers/{id}", tag = "customers", security(("admin" = [])),
    params(("id" = CustomerId, Path)), responses((status = 200, body = Customer)))]
async fn get_customer(Admin(actor): Admin, State(app): State<App>, Id(id): Id<CustomerId>) -> Result<Json<Customer>> {
    Ok(Json(customers::get(&app.service, &actor, &id).await?))
}

/// Create or change a customer
#[utoipa::path(put, path = "/v1/customers/{id}", tag = "customers", security(("admin" = [])),
    params(("id" = CustomerId, Path)), request_body = CustomerFields, responses((status = 200, body = Customer)))]
async fn put_customer(
    Admin(actor): Admin,
    State(app): State<App>,
    Id(id): Id<CustomerId>,
    Body(fields): Body<CustomerFields>,
) -> Result<Json<Customer>> {
    Ok(Json(customers::save(&app.service, &actor, id, fields).await?))
}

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
    let expires_at = new.expires_at(clock::now());
    Json(Token { token: app.authenticator.token_for(&id, &new.groups, expires_at), expires_at })
}
