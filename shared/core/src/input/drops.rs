use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Map, Value};
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::{
    Faults, FieldError, Input,
    fields::{
        CustomerLimit, Name, Object, PublicText, Quantity, Seconds, Units, count_fault, raw_window_fault, window_fault,
    },
};
use crate::domain::{Ask, DropId, DropTerms, EarlyAccess, Sku, Timestamp};

pub const DEFAULT_OFFER_SECONDS: i64 = 600;
const MAX_SKUS: usize = 200;
const MAX_CHOICES: usize = 5;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "name": "Limited sneaker", "skus": ["SNEAKER-42"], "limit_per_customer": 2,
    "entries_open_at": "2020-01-01T00:00:00Z", "starts_at": "2098-01-01T00:00:00Z", "ends_at": "2099-01-01T00:00:00Z"
})))]
pub struct NewDrop {
    name: Name,
    #[schema(min_items = 1, max_items = 200)]
    skus: Vec<Sku>,
    starts_at: Timestamp,
    ends_at: Timestamp,
    /// Over all its products together.
    limit_per_customer: Option<CustomerLimit>,
    /// The start by default. Entries from before the start are put in order by a draw.
    entries_open_at: Option<Timestamp>,
    /// How long an offer lasts: 600 by default.
    offer_seconds: Option<Seconds>,
    #[schema(value_type = Option<NewEarlyAccess>)]
    early_access: Option<Object<NewEarlyAccess>>,
    /// Names a value that is first published after the start. The draw waits for it.
    public_source: Option<PublicText>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewEarlyAccess {
    group: Name,
    starts_at: Timestamp,
    units: Units,
}

impl From<Object<NewEarlyAccess>> for EarlyAccess {
    fn from(Object(NewEarlyAccess { group, starts_at, units }): Object<NewEarlyAccess>) -> Self {
        Self { group: group.0, starts_at, units: units.0 }
    }
}

impl Input for NewDrop {
    fn further_faults(fields: &Map<String, Value>) -> Option<FieldError> {
        raw_window_fault(fields)
    }
}

/// All that an operator sets of a drop.
#[derive(Clone, PartialEq)]
pub struct DropSettings {
    pub name: String,
    pub skus: Vec<Sku>,
    pub terms: DropTerms,
}

impl NewDrop {
    pub fn check(self) -> Result<DropSettings, Faults> {
        let terms = DropTerms {
            starts_at: self.starts_at,
            ends_at: self.ends_at,
            limit_per_customer: self.limit_per_customer.map(|limit| limit.0),
            entries_open_at: self.entries_open_at,
            offer_seconds: self.offer_seconds.map_or(DEFAULT_OFFER_SECONDS, |seconds| seconds.0),
            early_access: self.early_access.map(EarlyAccess::from),
            public_source: self.public_source.map(|source| source.0),
            archived: false,
        };
        let settings = DropSettings { name: self.name.0, skus: self.skus, terms };
        Faults::check(settings.faults()).map(|()| settings)
    }
}

impl DropSettings {
    fn faults(&self) -> Vec<FieldError> {
        let DropTerms { starts_at, ends_at, early_access, .. } = &self.terms;
        let opens_late = self.terms.entries_open_at() >= *ends_at && starts_at < ends_at;
        let is_early_late = early_access.as_ref().is_some_and(|early| early.starts_at >= *starts_at);
        let faults = [
            list_fault(&self.skus, MAX_SKUS),
            window_fault(Some(*starts_at), Some(*ends_at)),
            opens_late.then(|| FieldError::new("entries_open_at", "must be before the end")),
            is_early_late.then(|| FieldError::new("early_access.starts_at", "must be before the drop's start")),
        ];
        faults.into_iter().flatten().collect()
    }
}

fn list_fault(skus: &[Sku], most: usize) -> Option<FieldError> {
    let mut seen = HashSet::new();
    let repeat = skus.iter().position(|sku| !seen.insert(sku));
    count_fault("skus", skus.len(), most)
        .or(repeat.map(|at| FieldError::new(format!("skus[{at}]"), "repeats an earlier SKU")))
}

/// A field that is left out keeps its value; `null` clears an optional one.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"offer_seconds": 300})))]
pub struct DropPatch {
    name: Option<Name>,
    #[schema(min_items = 1, max_items = 200)]
    pub skus: Option<Vec<Sku>>,
    starts_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
    #[serde(default, with = "double_option")]
    #[schema(value_type = Option<CustomerLimit>)]
    limit_per_customer: Option<Option<CustomerLimit>>,
    #[serde(default, with = "double_option")]
    #[schema(value_type = Option<Timestamp>)]
    entries_open_at: Option<Option<Timestamp>>,
    offer_seconds: Option<Seconds>,
    #[serde(default, with = "double_option")]
    #[schema(value_type = Option<NewEarlyAccess>)]
    early_access: Option<Option<Object<NewEarlyAccess>>>,
    #[serde(default, with = "double_option")]
    #[schema(value_type = Option<PublicText>)]
    public_source: Option<Option<PublicText>>,
    /// For a drop that has ended. It frees its products, and cannot be undone.
    archived: Option<bool>,
}

impl Input for DropPatch {}

impl DropPatch {
    pub fn archive() -> Self {
        Self { archived: Some(true), ..Self::default() }
    }

    pub fn apply(self, old: &DropSettings, has_entries: bool, now: Timestamp) -> Result<DropSettings, Faults> {
        let was = old.terms.clone();
        let terms = DropTerms {
            starts_at: self.starts_at.unwrap_or(was.starts_at),
            ends_at: self.ends_at.unwrap_or(was.ends_at),
            limit_per_customer: self.limit_per_customer.map_or(was.limit_per_customer, |it| it.map(|limit| limit.0)),
            entries_open_at: self.entries_open_at.unwrap_or(was.entries_open_at),
            offer_seconds: self.offer_seconds.map_or(was.offer_seconds, |seconds| seconds.0),
            early_access: self.early_access.map_or(was.early_access, |early| early.map(EarlyAccess::from)),
            public_source: self.public_source.map_or(was.public_source, |it| it.map(|source| source.0)),
            archived: self.archived.unwrap_or(was.archived),
        };
        let name = self.name.map_or(old.name.clone(), |name| name.0);
        let new = DropSettings { name, skus: self.skus.unwrap_or(old.skus.clone()), terms };
        Faults::check(new.faults().into_iter().chain(broken_promises(old, &new, has_entries, now))).map(|()| new)
    }
}

/// Whoever has entered, or come for the start, has done so on these terms.
fn broken_promises(old: &DropSettings, new: &DropSettings, has_entries: bool, now: Timestamp) -> Vec<FieldError> {
    let (was, is) = (&old.terms, &new.terms);
    let (has_started, has_ended) = (now >= was.starts_at, now >= was.ends_at);
    let is_selling_early = was.early_access.as_ref().is_some_and(|early| now >= early.starts_at);
    let is_fixed = has_entries || has_started || is_selling_early;
    let early_units = |terms: &DropTerms| terms.early_access.as_ref().map(|early| early.units);
    let early_start = |terms: &DropTerms| terms.early_access.as_ref().map(|early| early.starts_at);
    let lowers_limit = is.limit_per_customer.is_some_and(|limit| was.limit_per_customer.is_none_or(|old| limit < old));
    let rules = [
        ("starts_at", is.starts_at != was.starts_at, "cannot be changed"),
        (
            "entries_open_at",
            is.entries_open_at() != was.entries_open_at() && is.entries_open_at != was.entries_open_at,
            "cannot be changed",
        ),
        ("public_source", is.public_source != was.public_source, "cannot be changed"),
        ("limit_per_customer", lowers_limit, "cannot be lowered"),
        ("skus", !old.skus.iter().all(|sku| new.skus.contains(sku)), "cannot lose a SKU"),
    ];
    let why = if has_entries { "has entries" } else { "has begun to sell" };
    let broken = rules.into_iter().filter(|(_, is_broken, _)| is_fixed && *is_broken);
    let broken = broken.map(|(field, _, rule)| FieldError::new(field, format!("{rule} once the drop {why}")));
    let late = [
        (
            "early_access",
            has_entries && early_units(is) > early_units(was),
            "cannot get more units once the drop has entries",
        ),
        (
            "early_access",
            is_selling_early && early_start(is) != early_start(was),
            "cannot be moved or removed once it has begun; set its units to 0",
        ),
        ("ends_at", has_ended && is.ends_at != was.ends_at, "cannot be changed once the drop has ended"),
        ("skus", has_ended && new.skus != old.skus, "cannot be changed once the drop has ended"),
        ("archived", is.archived && !has_ended, "needs a drop that has ended"),
        ("archived", was.archived && !is.archived, "cannot be undone"),
    ];
    let late = late.into_iter().filter(|(_, is_broken, _)| *is_broken);
    broken.chain(late.map(|(field, _, rule)| FieldError::new(field, rule))).collect()
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"skus": ["SNEAKER-42"]})))]
pub struct NewEntry {
    /// In order of preference.
    #[schema(min_items = 1, max_items = 5)]
    skus: Vec<Sku>,
    /// All of one SKU: 1 by default, and at most the drop's limit.
    quantity: Option<Quantity>,
}

impl Input for NewEntry {}

impl NewEntry {
    pub fn into_ask(self, drop: DropId) -> Result<Ask, Faults> {
        Faults::check(list_fault(&self.skus, MAX_CHOICES))?;
        let skus = self.skus.iter().map(Sku::normalised).collect();
        Ok(Ask::Entry { drop, skus, quantity: self.quantity.map_or(1, |quantity| quantity.0) })
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"public_value": "8f1c…"})))]
pub struct DrawValue {
    /// What the drop's `public_source` has published.
    pub public_value: PublicText,
}

impl Input for DrawValue {}
