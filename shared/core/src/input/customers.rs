use std::collections::HashSet;

use serde::Deserialize;
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::{
    FieldError, FieldErrors,
    fields::{GivenCustomerId, Name, Object, Phone, Seconds, count_error},
};
use crate::domain::{Customer, CustomerId, CustomerStatus, Email, Locale, Timestamp};

const MAX_BATCH: usize = 1_000;
const DEFAULT_TOKEN_SECONDS: i64 = 3_600;

/// A field that is left out keeps its value. `null` clears the field.
#[serde_with::apply(Option<Option<_>> => #[serde(default, with = "double_option")])]
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"email": "ada@example.com"})))]
pub struct CustomerFields {
    pub email: Option<Option<Email>>,
    pub phone: Option<Option<Phone>>,
    pub locale: Option<Option<Locale>>,
    pub unsubscribed: Option<bool>,
    pub status: Option<CustomerStatus>,
}

impl CustomerFields {
    /// Returns the customer as they would be stored. `old` is the customer's current data, if the customer exists.
    pub fn apply(&self, id: &CustomerId, old: Option<&Customer>, now: Timestamp) -> Customer {
        let email = self.email.clone().unwrap_or_else(|| old?.email.clone());
        let key = |email: &Option<Email>| email.as_ref().map(Email::key);
        Customer {
            id: id.clone(),
            shares_email: old.is_some_and(|old| old.shares_email && key(&old.email) == key(&email)),
            email,
            phone: self.phone.clone().map_or_else(|| old?.phone.clone(), |phone| phone.map(|phone| phone.0)),
            locale: self.locale.clone().unwrap_or_else(|| old?.locale.clone()),
            unsubscribed: self.unsubscribed.unwrap_or(old.is_some_and(|old| old.unsubscribed)),
            status: self.status.or(old.map(|old| old.status)).unwrap_or(CustomerStatus::Active),
            created_at: old.map_or(now, |old| old.created_at),
            updated_at: now,
        }
    }
}

#[serde_with::apply(Option<Option<_>> => #[serde(default, with = "double_option")])]
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BatchEntry {
    id: GivenCustomerId,
    email: Option<Option<Email>>,
    phone: Option<Option<Phone>>,
    locale: Option<Option<Locale>>,
    unsubscribed: Option<bool>,
    status: Option<CustomerStatus>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"customers": [{"id": "customer-2", "email": "second@example.com"}]})))]
pub struct CustomerBatch {
    #[schema(value_type = Vec<BatchEntry>, min_items = 1, max_items = 1000)]
    customers: Vec<Object<BatchEntry>>,
}

impl CustomerBatch {
    pub fn check(self) -> Result<Vec<(CustomerId, CustomerFields)>, FieldErrors> {
        FieldErrors::check(count_error("customers", self.customers.len(), MAX_BATCH))?;
        let mut ids = HashSet::new();
        if let Some(index) = self.customers.iter().position(|Object(entry)| !ids.insert(&entry.id.0)) {
            return Err(FieldErrors::on(format!("customers[{index}].id"), "repeats an earlier customer"));
        }
        let entries = self.customers.into_iter();
        Ok(entries
            .map(|Object(BatchEntry { id, email, phone, locale, unsubscribed, status })| {
                (id.0, CustomerFields { email, phone, locale, unsubscribed, status })
            })
            .collect())
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"ttl_seconds": 3600})))]
pub struct NewToken {
    /// How long the token is valid. The default is one hour.
    ttl_seconds: Option<Seconds>,
    /// The groups that the customer belongs to. A drop can give early access to a group.
    #[serde(default)]
    pub groups: Vec<Name>,
    /// Up to 16 things that the shop has verified about the customer, such as `phone:+15550100`. In a drop, customers
    /// who share one of them count as one person.
    #[serde(default)]
    #[schema(max_items = 16)]
    pub identities: Vec<Name>,
}

impl NewToken {
    pub fn check(&self) -> Result<(), FieldErrors> {
        let is_too_long = self.identities.len() > crate::domain::Pass::MAX_IDENTITIES;
        FieldErrors::check(is_too_long.then(|| FieldError::new("identities", "must have at most 16 entries")))
    }
    /// The expiry is rounded down to a whole second, because a token's `exp` claim has no fractions.
    pub fn expires_at(&self, now: Timestamp) -> Timestamp {
        let lasts = self.ttl_seconds.map_or(DEFAULT_TOKEN_SECONDS, |seconds| seconds.0);
        Timestamp::default().plus_seconds(now.seconds() + lasts)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({})))]
pub struct Erasure {
    /// An erasure lifts a block or a disqualification, so a customer who has either is erased only if this is `true`.
    pub unblock: Option<bool>,
}
