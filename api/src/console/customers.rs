use askama::Template;
use axum::{
    Router,
    routing::{get, post},
};
use firstcome_core::{
    domain::{Customer, CustomerId, CustomerStatus},
    input::CustomerFields,
};
use firstcome_shared::ops::{
    self, Error,
    customers::{self, CustomerSearch},
    paging::List,
};
use strum::VariantArray;

use super::{
    answer::Answer,
    context::PageContext,
    form::{Control::*, Field, Form, Typed},
    submission::Submission,
    wording::Done,
};
use crate::http::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/customers", get(list))
        .route("/admin/customers/one", get(show).post(edit))
        .route("/admin/customers/status", post(block_or_unblock))
}

/// An id may be any text, such as `..`, so it travels in the query.
fn asked_id(page: &PageContext) -> ops::Result<CustomerId> {
    page.query.exact("id").parse().map_err(|_| Error::NotFound("customer"))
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
    page: &'a PageContext,
    search: Form,
    customers: List<Customer>,
    /// What was searched for, if no record here has it as its id. Buyers need no record, but can be blocked.
    unlisted: Option<CustomerId>,
}

async fn list(mut page: PageContext) -> Answer {
    let search = page.search(&filters());
    let shared_email = page.query.get("shared_email").map(|_| true);
    let found =
        async { customers::list(page.service(), &page.actor, &CustomerSearch { shared_email, ..search? }).await }.await;
    let customers = page.or_nothing(found)?;
    let searched = page.query.get("search").and_then(|id| id.parse().ok());
    let unlisted = searched.filter(|id| customers.data.iter().all(|customer| customer.id != *id));
    page.render(&ListPage { page: &page, search: page.search_form(filters()), customers, unlisted })
}

#[derive(Template)]
#[template(path = "console/customer.html")]
struct CustomerPage<'a> {
    page: &'a PageContext,
    id: CustomerId,
    status: CustomerStatus,
    contact: Form,
}

async fn show(page: PageContext) -> Answer {
    let id = asked_id(&page)?;
    let customer = match customers::get(page.service(), &page.actor, &id).await {
        Err(Error::NotFound(_)) => None,
        found => Some(found?),
    };
    let status = customer.as_ref().map_or(CustomerStatus::Active, |customer| customer.status);
    page.render(&CustomerPage { page: &page, id, status, contact: page.form(contact(), customer) })
}

async fn edit(form: Submission) -> Answer {
    let id = asked_id(&form)?;
    let saved = async { customers::save(form.service(), &form.actor, id.clone(), form.input(&contact())?).await }.await;
    form.conclude(saved, (&path(&id), Done::Saved), show).await
}

async fn block_or_unblock(form: Submission) -> Answer {
    let status: CustomerFields = form.input(&[OneOf.field("status", "Status")])?;
    let customer = customers::save(form.service(), &form.actor, asked_id(&form)?, status).await?;
    Ok(Done::Saved.at(&path(&customer.id)))
}
