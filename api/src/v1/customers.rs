use axum::routing::get;
use firstcome_core::{
    domain::{Actor, Author, Customer, CustomerId, Timestamp},
    input::{CustomerBatch, CustomerFields, Erasure, NewToken},
};
use firstcome_shared::{
    ops::customers::{
        self, CustomerSearch,
        erasure::{self, Erased},
    },
    runtime::clock,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::prelude::*;

pub fn routes() -> Routes {
    // The batch route would otherwise hide the customer whose id is `batch`.
    let id = || "batch".parse().expect("it is a valid id");
    let named_batch =
        get(move |call| get_customer(call, Id(id()))).put(move |call, body| put_customer(call, ChosenId(id()), body));
    let routes =
        routes!("customers": put_customers, list_customers, get_customer, put_customer, create_token, erase_customer);
    routes.route("/v1/customers/batch", named_batch)
}

/// Create or change up to 1,000 customers
///
/// The call is atomic: it saves either all of the customers or none.
#[utoipa::path(post, path = "/v1/customers/batch", responses((status = 200, body = List<Customer>)))]
async fn put_customers(call: ForCustomers, Body(batch): Body<CustomerBatch>) -> Reply<List<Customer>> {
    Ok(Json(List::whole(customers::save_batch(&call.service, &call.actor, batch).await?)))
}

/// List customers, sorted by id
///
/// Customers that match `search` only by their e-mail address come last, sorted by address.
#[utoipa::path(get, path = "/v1/customers", responses((status = 200, body = List<Customer>)))]
async fn list_customers(call: ReadsCustomers, query: Listing<CustomerSearch>) -> Reply<List<Customer>> {
    Ok(Json(customers::list(&call.service, &call.actor, &query.search, &query.paging).await?))
}

/// Read a customer
#[utoipa::path(get, path = "/v1/customers/{id}", responses((status = 200, body = Customer)))]
async fn get_customer(call: ReadsCustomers, Id(id): Id<CustomerId>) -> Reply<Customer> {
    Ok(Json(customers::get(&call.service, &call.actor, &id).await?))
}

/// Create or change a customer
#[utoipa::path(put, path = "/v1/customers/{id}", responses((status = 200, body = Customer)))]
async fn put_customer(
    call: ForCustomers,
    ChosenId(id): ChosenId,
    Body(fields): Body<CustomerFields>,
) -> Reply<Customer> {
    Ok(Json(customers::save(&call.service, &call.actor, id, fields).await?))
}

#[derive(Serialize, ToSchema)]
struct Token {
    token: String,
    expires_at: Timestamp,
}

/// Create a token for a customer
///
/// If you create the token with a key, the token stops working when that key expires or is deleted. A shop that has the
/// token secret can also sign tokens itself.
#[utoipa::path(post, path = "/v1/customers/{id}/tokens", responses((status = 200, body = Token)))]
async fn create_token(call: ForTokens, ChosenId(id): ChosenId, Body(new): Body<NewToken>) -> Reply<Token> {
    new.check()?;
    let (made_by, key_ends_at) =
        if let Actor::Key(key) = &call.actor { (Some(key.id), key.expires_at) } else { (None, None) };
    let asked = new.expires_at(clock::now());
    let expires_at = key_ends_at.map_or(asked, |end| end.min(asked));
    tracing::debug!(by = %Author::from(&call.actor), "signed a token");
    Ok(Json(Token { token: call.authenticator.tokens.sign(&id, &new, expires_at, made_by), expires_at }))
}

/// Erase a customer permanently
///
/// The customer's records are kept under a random id. From then on, the original id counts as a new customer, whose
/// per-customer limits are unused.
#[utoipa::path(post, path = "/v1/customers/{id}/erase", responses((status = 200, body = Erased)))]
async fn erase_customer(call: Admin, Id(id): Id<CustomerId>, Body(asked): Body<Erasure>) -> Reply<Erased> {
    Ok(Json(erasure::erase(&call.service, &call.actor, &id, &asked).await?))
}
