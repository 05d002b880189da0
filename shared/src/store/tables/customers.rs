use std::collections::{HashMap, HashSet};

use firstcome_core::domain::{Customer, CustomerId, CustomerStatus, Email, Fingerprint};

use super::Page;
use crate::store::db::{
    Db, Lock, NOW, Result, Tx,
    sql::{Fragment, List, Sql, and_equals, insert, optional, starts_with},
};

/// In a batch of at least this many requests, a second statement adds little cost.
pub(super) const LARGE_BATCH: usize = 32;

columns!(Customer {
    id: "id",
    email: "email",
    shares_email: "owns_email IS NULL",
    phone: "phone",
    locale: "locale",
    unsubscribed: "unsubscribed",
    status: "status",
    created_at: "created_at",
    updated_at: "updated_at",
});

pub async fn by_ids(db: &mut Db, ids: &[&CustomerId], lock: Lock) -> Result<Vec<Customer>> {
    db.select(sql!("FROM customers FORCE INDEX (PRIMARY) WHERE id IN ({}) ORDER BY id {}", List(ids), lock)).await
}

/// Returns the customers who have one of these addresses, in any spelling.
pub async fn by_email_keys(db: &mut Db, keys: &[Fingerprint]) -> Result<Vec<(CustomerId, Fingerprint)>> {
    db.all(sql!("SELECT id, email_key FROM customers WHERE email_key IN ({})", List(keys))).await
}

/// Returns the customer who owns each of these addresses.
pub async fn owners(db: &mut Db, keys: &[Fingerprint]) -> Result<HashMap<Fingerprint, CustomerId>> {
    // An earlier release let customers share an address. The owner comes last, so that it replaces the others.
    db.all_for(keys, || {
        sql!("SELECT email_key, id FROM customers WHERE email_key IN ({}) ORDER BY owns_email", List(keys))
    })
    .await
}

pub async fn addresses(db: &mut Db, ids: &[&CustomerId]) -> Result<HashMap<CustomerId, Email>> {
    db.all_for(ids, || sql!("SELECT id, email {}", among(ids, Fragment("email IS NOT NULL")))).await
}

pub async fn blocked_among(db: &mut Db, ids: &[&CustomerId]) -> Result<HashSet<CustomerId>> {
    // For a large batch, it is faster to read all blocked customers, as long as they are few.
    if ids.len() >= LARGE_BATCH {
        let select =
            sql!("SELECT id FROM customers FORCE INDEX (by_status) WHERE status = 'blocked' LIMIT {}", ids.len());
        let all: HashSet<CustomerId> = db.all(select).await?.into_iter().collect();
        if all.len() < ids.len() {
            return Ok(ids.iter().filter_map(|&id| all.get(id).cloned()).collect());
        }
    }
    db.all_for(ids, || sql!("SELECT id {}", blocked(ids))).await
}

pub(super) fn blocked(ids: &[&CustomerId]) -> Sql {
    among(ids, Fragment("status = 'blocked'"))
}

/// Returns the given customers who can get mail if the installation sends mail.
pub async fn mailable_among(db: &mut Db, ids: &[&CustomerId]) -> Result<HashSet<CustomerId>> {
    db.all_for(ids, || sql!("SELECT id {}", among(ids, Fragment("status = 'active' AND email IS NOT NULL")))).await
}

fn among(ids: &[&CustomerId], condition: Fragment) -> Sql {
    sql!("FROM customers FORCE INDEX (PRIMARY) WHERE customers.id IN ({}) AND {}", List(ids), condition)
}

/// Selects the ids of all customers who share an address. It starts from the few customers who do not own their
/// address.
const SHARED_EMAIL: Fragment = Fragment(
    "SELECT id FROM (SELECT DISTINCT a.id FROM customers later \
       STRAIGHT_JOIN customers a ON a.email_key = later.email_key \
       STRAIGHT_JOIN customers b ON b.email_key = a.email_key \
       WHERE later.owns_email IS NULL AND a.id <> b.id) sharing",
);

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub status: Option<CustomerStatus>,
    /// The start of an id or of an e-mail address.
    pub search: Option<String>,
    /// Selects only the customers who share their address with another customer.
    pub shared_email: bool,
}

/// Lists customers by id. Customers that a search finds only by their address come last, ordered by address, so that
/// each part of the list reads one index.
pub async fn list(db: &mut Db, filter: &Filter, page: &Page<CustomerId>) -> Result<Vec<Customer>> {
    let shared = optional(filter.shared_email.then_some(SHARED_EMAIL), |shared| sql!("AND id IN ({})", shared));
    let rows = sql!("FROM customers WHERE TRUE {} {}", and_equals("status", filter.status), shared);
    let Some(start) = &filter.search else { return db.select(sql!("{} {}", rows, page.ascending("id"))).await };

    let by_id = starts_with("id", start);
    let (mut found, after_email) = match page.after.as_ref().filter(|after| !after.as_str().starts_with(start)) {
        None => (db.select::<Customer>(sql!("{} AND {} {}", rows, by_id, page.ascending("id"))).await?, None),
        Some(after) => (Vec::new(), by_ids(db, &[after], Lock::None).await?.pop().and_then(|customer| customer.email)),
    };
    let rest = Page { after: after_email, limit: page.limit - found.len() };
    // This uses `IS FALSE`, because with `NOT` the optimiser could choose a range of the primary key.
    let by_email = sql!("{} AND {} IS FALSE", starts_with("email", &Email::tidy(start)), by_id);
    found.extend(db.select::<Customer>(sql!("{} AND {} {}", rows, by_email, rest.ascending("email"))).await?);
    Ok(found)
}

/// Deletes the rows of the `existing` customers, which the caller has locked, and inserts `customers`. An address can
/// therefore move between customers within one batch. A duplicate id or address causes `Error::Duplicate`.
pub async fn save(tx: &mut Tx, existing: &[&CustomerId], customers: &[Customer]) -> Result<()> {
    let delete = || sql!("DELETE c FROM customers c FORCE INDEX (PRIMARY) WHERE id IN ({})", List(existing));
    tx.defer((!existing.is_empty()).then(delete)).await?;
    let rows = customers.iter().map(|customer| {
        let Customer { id, email, shares_email, phone, locale, unsubscribed, status, created_at, updated_at } =
            customer;
        let (key, owns_email) = (email.as_ref().map(Email::key), (!shares_email).then_some(true));
        (id, email, key, owns_email, phone, locale, unsubscribed, status, created_at, updated_at)
    });
    let table =
        "customers (id, email, email_key, owns_email, phone, locale, unsubscribed, status, created_at, updated_at)";
    tx.defer(insert(table, rows)).await
}

pub async fn unsubscribe(db: &mut Db, id: &CustomerId) -> Result<()> {
    db.run(sql!("UPDATE customers SET unsubscribed = TRUE, updated_at = {} WHERE id = {}", NOW, id)).await
}
