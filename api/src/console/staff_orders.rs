//! Placing an order for a customer.

use std::time::Duration;

use askama::Template;
use firstcome_core::{
    domain::{CustomerId, Email, Kind, Record, Status},
    input::{FieldErrors, NewStaffOrder, from_fields},
    rules::Declined,
};
use firstcome_shared::ops::{
    self, Error, customers,
    sale::{
        self,
        search::{self, RecordSearch},
    },
};
use serde_json::{Value, json};

use super::{Answer, Control::*, Done, Field, Form, PageContext, Submission, form::Table, record};

const LINES: Table = Table { name: "lines", heading: "Product", max_rows: 50 };
/// The order's page shows the outcome at once if a worker decides within this time.
const WAIT: Duration = Duration::from_secs(3);

fn fields(page: &PageContext) -> Vec<Field> {
    let columns =
        || vec![Text.field("sku", "SKU"), Number.field("quantity", "Units"), Money.field("price", "Unit price")];
    let customer = Text.field("customer_id", "Customer").required().hint("Their id, or their e-mail address.");
    let note = Text.field("note", "Why").required().hint("Shown to staff. The customer does not see it.");
    [customer].into_iter().chain(LINES.fields(columns, 0, &page.submitted)).chain([note]).collect()
}

#[derive(Template)]
#[template(path = "console/new_order.html")]
struct Page<'a> {
    page: &'a PageContext,
    form: Form,
}

pub async fn new(page: PageContext) -> Answer {
    page.require_scope()?;
    let form = page.form(fields(&page), json!({ "customer_id": page.query.get("customer_id") }));
    page.render(&Page { page: &page, form })
}

pub async fn create(form: Submission) -> Answer {
    if form.wants_more_rows() {
        return new(form.unsaved()).await;
    }
    let (key, mut rows) = (format!("console {}", hex::encode(form.once()?.key.0)), Vec::new());
    let placed = place(&form, &key, &mut rows).await.map_err(|error| {
        let error = match error {
            Error::Declined(Declined::UnknownSku(sku)) => at_sku(&form, &rows, sku.as_str(), "is not a product"),
            Error::Declined(Declined::SoldOut { sku, .. }) => {
                at_sku(&form, &rows, sku.as_str(), "has too few units left")
            }
            error => error,
        };
        LINES.place_errors(error, &rows, "lines0.sku")
    });
    let path = placed.as_ref().map(record::path).unwrap_or_default();
    let done = if placed.as_ref().is_ok_and(|it| it.state.status == Status::Rejected) {
        Done::NotPlaced
    } else {
        Done::Placed
    };
    form.conclude(placed, (&path, done), new).await
}

fn at_sku(form: &Submission, rows: &[usize], sku: &str, message: &str) -> Error {
    let names = rows.iter().map(|row| format!("{}{row}.sku", LINES.name));
    let mut own = names.filter(|name| form.get(name).is_some_and(|typed| typed.eq_ignore_ascii_case(sku)));
    FieldErrors::on(own.next().unwrap_or_default(), message).into()
}

/// Whether the customer has a customer record or an order.
async fn is_known(form: &Submission, customer: &CustomerId) -> ops::Result<bool> {
    let query = RecordSearch { customer_id: Some(customer.clone()), ..RecordSearch::default() };
    let orders = search::list(form.service(), &form.actor, Kind::Order, &query, &Default::default()).await?;
    Ok(!orders.data.is_empty() || customers::get(form.service(), &form.actor, customer).await.is_ok())
}

/// Puts the numbers of the filled rows into `rows`.
async fn place(form: &Submission, key: &str, rows: &mut Vec<usize>) -> ops::Result<Record> {
    let order: NewStaffOrder = form.read(&fields(form), |mut values| {
        let lines: Vec<_>;
        (*rows, lines) = LINES.take(&mut values).into_iter().map(|(row, line)| (row, Value::Object(line))).unzip();
        values.remove("customer_id");
        values.insert(LINES.name.into(), lines.into());
        if rows.is_empty() { Err(FieldErrors::on("lines0.sku", "is required")) } else { from_fields(values) }
    })?;
    let typed: CustomerId =
        form.get("customer_id").unwrap_or_default().parse().map_err(|it| FieldErrors::on("customer_id", it))?;
    let customer = form.identify(Some(typed.clone())).await?.unwrap_or(typed);
    // A mistyped address would otherwise become the id of a new customer, who would get the units.
    if customer.as_str().parse::<Email>().is_ok() && !is_known(form, &customer).await? {
        let rule = "is not the address of a customer. Check it, or add the customer first";
        return Err(FieldErrors::on("customer_id", rule).into());
    }
    let order = sale::submit_for(&form.app.intake, &form.actor, customer, key, order).await?.record;
    Ok(if order.state.status == Status::Pending { form.app.watcher.outcome(order, WAIT).await } else { order })
}
