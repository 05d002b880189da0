//! Creating and changing customers, one or a thousand at a time.

use std::collections::{HashMap, HashSet};

use axum::{Json, extract::State};
use firstcome_shared::{
    domain::{Customer, CustomerId, CustomerStatus, Email},
    store::{self, Lock, Store, customers, retry_conflicts},
};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    app::App,
    http::{
        Admin, Body, Id, Input, List, Problem, Result,
        fields::{GivenCustomerId, Object, Phone, clearable, count_fault},
    },
};

const MAX_BATCH: usize = 1_000;

/// A field that is left out keeps its value; `null` clears it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomerFields {
    #[serde(default, deserialize_with = "clearable")]
    email: Option<Option<Email>>,
    #[serde(default, deserialize_with = "clearable")]
    phone: Option<Option<Phone>>,
    status: Option<CustomerStatus>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BatchEntry {
    id: GivenCustomerId,
    #[serde(default, deserialize_with = "clearable")]
    email: Option<Option<Email>>,
    #[serde(default, deserialize_with = "clearable")]
    phone: Option<Option<Phone>>,
    status: Option<CustomerStatus>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomerBatch {
    #[schema(value_type = Vec<BatchEntry>, min_items = 1, max_items = 1000)]
    customers: Vec<Object<BatchEntry>>,
}

impl Input for CustomerFields {}
impl Input for CustomerBatch {}

/// Create or change a customer
#[utoipa::path(put, path = "/v1/customers/{id}", tag = "customers", security(("admin" = [])),
    params(("id" = CustomerId, Path)), request_body = CustomerFields, responses((status = 200, body = Customer)))]
pub async fn put_customer(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<CustomerId>,
    Body(fields): Body<CustomerFields>,
) -> Result<Json<Customer>> {
    let entry = BatchEntry { id: GivenCustomerId(id), email: fields.email, phone: fields.phone, status: fields.status };
    let mut saved = save(&app.service.store, &[entry]).await?.map_err(|_| email_taken("email"))?;
    Ok(Json(saved.remove(0)))
}

/// Create or change up to 1,000 customers, all or none
#[utoipa::path(post, path = "/v1/customers/batch", tag = "customers", security(("admin" = [])),
    request_body = CustomerBatch, responses((status = 200, body = List<Customer>)))]
pub async fn put_customers(
    _: Admin,
    State(app): State<App>,
    Body(batch): Body<CustomerBatch>,
) -> Result<Json<List<Customer>>> {
    Problem::check(count_fault("customers", batch.customers.len(), MAX_BATCH))?;
    let entries: Vec<_> = batch.customers.into_iter().map(|Object(entry)| entry).collect();
    let mut ids = HashSet::new();
    if let Some(index) = entries.iter().position(|entry| !ids.insert(&entry.id.0)) {
        return Err(Problem::invalid_field(format!("customers[{index}].id"), "repeats an earlier customer"));
    }
    let saved = save(&app.service.store, &entries).await?;
    Ok(Json(List::whole(saved.map_err(|EmailTaken(index)| email_taken(&format!("customers[{index}].email")))?)))
}

/// The index of the entry at fault.
struct EmailTaken(usize);

fn email_taken(field: &str) -> Problem {
    let problem = Problem::conflict("already_exists", format!("The address in `{field}` belongs to another customer."));
    problem.on_field(field, "belongs to another customer")
}

async fn save(store: &Store, entries: &[BatchEntry]) -> store::Result<Result<Vec<Customer>, EmailTaken>> {
    retry_conflicts(|| async { try_save(store, entries).await.map_err(store::Error::duplicate_as_race) }).await
}

async fn try_save(store: &Store, entries: &[BatchEntry]) -> store::Result<Result<Vec<Customer>, EmailTaken>> {
    let mut tx = store.begin().await?;
    let ids: Vec<_> = entries.iter().map(|entry| &entry.id.0).collect();
    let stored = customers::by_ids(&mut tx, &ids, Lock::Wait).await?;
    let stored: HashMap<_, _> = stored.into_iter().map(|customer| (customer.id.clone(), customer)).collect();
    let now = tx.now().await?;
    let merge = |entry: &BatchEntry| {
        let old = stored.get(&entry.id.0);
        Customer {
            id: entry.id.0.clone(),
            email: entry.email.clone().unwrap_or_else(|| old?.email.clone()),
            phone: entry.phone.clone().map_or_else(|| old?.phone.clone(), |phone| phone.map(|phone| phone.0)),
            status: entry.status.or(old.map(|old| old.status)).unwrap_or(CustomerStatus::Active),
            created_at: old.map_or(now, |old| old.created_at),
            updated_at: now,
        }
    };
    let saved: Vec<_> = entries.iter().map(merge).collect();

    let emails: Vec<_> = saved.iter().filter_map(|customer| customer.email.as_ref()).collect();
    let owners = customers::by_emails(&mut tx, &emails).await?;
    let others = owners.iter().filter(|owner| !stored.contains_key(&owner.id));
    if others.clone().any(|owner| ids.contains(&&owner.id)) {
        // One of these customers was created by another call just now.
        return Err(store::Error::Duplicate);
    }
    let mut taken: HashSet<_> = others.filter_map(|owner| owner.email.as_ref()).collect();
    if let Some(index) = saved.iter().position(|it| it.email.as_ref().is_some_and(|email| !taken.insert(email))) {
        return Ok(Err(EmailTaken(index)));
    }
    customers::save(&mut tx, &Vec::from_iter(stored.keys()), &saved).await?;
    tx.commit().await?;
    Ok(Ok(saved))
}
