use askama::Template;
use axum::{
    Json, Router,
    response::Response,
    routing::{get, post},
};
use firstcome_shared::domain::{Customer, CustomerId, CustomerStatus};
use serde::Deserialize;
use strum::VariantArray;

use super::{
    form::{Control::*, Field, Form, Typed},
    visit::{Sent, Visit, setting},
    wording::Done,
};
use crate::{
    app::App,
    customers::{get_customer, list_customers, save::put_customer},
    http::{Admin, Id, List, Query, Result},
};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/customers", get(list))
        .route("/admin/customers/one", get(show).post(edit))
        .route("/admin/customers/status", post(block_or_unblock))
}

/// An id may be any text, such as `..`, so it travels in the query.
#[derive(Deserialize)]
struct Who {
    id: CustomerId,
}

pub fn path(id: &CustomerId) -> String {
    format!("/admin/customers/one?{}", Typed::default().with("id", Some(id.as_str())))
}

fn filters() -> Vec<Field> {
    vec![
        Text.field("search", "Start of an id or an e-mail address"),
        OneOf.field("status", "Status").words(CustomerStatus::VARIANTS),
    ]
}

fn contact() -> Vec<Field> {
    vec![Text.field("email", "E-mail address"), Text.field("phone", "Phone")]
}

#[derive(Template)]
#[template(path = "console/customers.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    search: Form,
    customers: List<Customer>,
    /// What was searched for, if no record here has it as its id. Buyers need no record, but can be blocked.
    unlisted: Option<CustomerId>,
}

async fn list(mut visit: Visit) -> Result<Response> {
    let found = async { Ok(list_customers(Admin, visit.state(), Query(visit.search(&filters())?)).await?.0) }.await;
    let customers = visit.or_nothing(found)?;
    let searched = visit.query.get("search").and_then(|id| id.parse().ok());
    let unlisted = searched.filter(|id| customers.data.iter().all(|customer| customer.id != *id));
    visit.render(&ListPage { visit: &visit, search: visit.search_form(filters()), customers, unlisted })
}

#[derive(Template)]
#[template(path = "console/customer.html")]
struct CustomerPage<'a> {
    visit: &'a Visit,
    id: CustomerId,
    status: CustomerStatus,
    contact: Form,
}

async fn show(visit: Visit, Query(Who { id }): Query<Who>) -> Result<Response> {
    let customer = match get_customer(Admin, visit.state(), Id(id.clone())).await {
        Err(problem) if problem.0.code == "not_found" => None,
        found => Some(found?.0),
    };
    let status = customer.as_ref().map_or(CustomerStatus::Active, |customer| customer.status);
    visit.render(&CustomerPage { visit: &visit, id, status, contact: visit.form(contact(), customer) })
}

async fn edit(Query(who): Query<Who>, sent: Sent) -> Result<Response> {
    let saved = async { put_customer(Admin, sent.state(), Id(who.id.clone()), sent.body(&contact())?).await }.await;
    sent.conclude(saved, (&path(&who.id), Done::Saved), |visit| show(visit, Query(who))).await
}

async fn block_or_unblock(Query(who): Query<Who>, sent: Sent) -> Result<Response> {
    let Json(customer) = put_customer(Admin, sent.state(), Id(who.id), setting("status", sent.get("status"))?).await?;
    Ok(Done::Saved.at(&path(&customer.id)))
}
