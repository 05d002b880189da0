//! The settings of a drop.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::{
    FieldError, FieldErrors, NewSalePage,
    fields::{
        CustomerLimit, Name, Object, OfferRate, Price, PublicText, Seconds, TypedCode, Units, count_error, window_error,
    },
};
use crate::domain::{AccessCode, DropItem, DropSettings, DropTerms, EarlyAccess, OnePer, Sku, Timestamp};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "name": "Tour cap", "skus": ["CAP"], "limit_per_customer": 2,
    "entries_open_at": "2020-01-01T00:00:00Z", "starts_at": "2098-01-01T00:00:00Z", "ends_at": "2099-01-01T00:00:00Z"
})))]
pub struct NewDrop {
    name: Name,
    /// The drop's products, each with an optional price and cap. Send either this or `skus`.
    #[schema(value_type = Option<Vec<NewItem>>, min_items = 1, max_items = 200)]
    items: Option<Vec<Object<NewItem>>>,
    /// The short form of `items`, for products without a price or a cap of their own.
    #[schema(min_items = 1, max_items = 200)]
    skus: Option<Vec<Sku>>,
    starts_at: Timestamp,
    ends_at: Timestamp,
    /// The most units that one customer may have, counted over all products of the drop.
    limit_per_customer: Option<CustomerLimit>,
    /// The most units that may be held and sold, counted over all products of the drop.
    capacity: Option<Units>,
    /// Until this time, customers get 404 for the drop, and cannot see its prices.
    visible_from: Option<Timestamp>,
    /// With `true`, a waiting entry that needs more units than are free keeps the entries behind it from that product.
    strict_order: Option<bool>,
    /// The rate at which offers are made.
    offers_per_second: Option<OfferRate>,
    /// When the drop begins to take entries. The default is `starts_at`. Entries that arrive before the start are put
    /// in order by a draw.
    entries_open_at: Option<Timestamp>,
    /// How long an offer lasts. The default is 600 seconds.
    offer_seconds: Option<Seconds>,
    #[schema(value_type = Option<NewEarlyAccess>)]
    early_access: Option<Object<NewEarlyAccess>>,
    /// Describes a public value that will not be known until after the start. The draw waits for that value. Without a
    /// source, the draw takes its value from the beacon.
    public_source: Option<PublicText>,
    /// What makes two customers one person. The default is `identity`, and also `mailbox` if the drop has a page.
    one_per: Option<BTreeSet<OnePer>>,
    /// Publishes the drop at its `page_url`, where anyone can sign in and take part.
    #[schema(value_type = Option<NewSalePage>)]
    page: Option<Object<NewSalePage>>,
}

/// In a patch, a field that is left out keeps its value, and `null` clears it.
#[serde_with::apply(Option<Option<_>> => #[serde(default, with = "double_option")])]
#[derive(Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewItem {
    pub sku: Sku,
    /// Replaces the product's price.
    pub price: Option<Option<Price>>,
    /// The most units of this product that may be held and sold through the drop. The rest of the stock is kept back.
    pub units: Option<Option<Units>>,
}

impl NewItem {
    pub fn unchanged(sku: Sku) -> Self {
        Self { sku, price: None, units: None }
    }

    fn apply(self, old: Option<&DropItem>) -> DropItem {
        let price = self.price.map_or(old.and_then(|old| old.price), |it| it.map(|price| price.0));
        let units = self.units.map_or(old.and_then(|old| old.units), |it| it.map(|units| units.0));
        DropItem { sku: old.map_or(self.sku, |old| old.sku.clone()), price, units }
    }
}

/// Send either `group` or `code`.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewEarlyAccess {
    group: Option<Name>,
    /// Customers send this code as `access_code`. Letter case, spaces and dashes make no difference.
    code: Option<TypedCode>,
    starts_at: Timestamp,
    units: Units,
}

impl From<Object<NewEarlyAccess>> for EarlyAccess {
    fn from(Object(NewEarlyAccess { group, code, starts_at, units }): Object<NewEarlyAccess>) -> Self {
        Self { group: group.map(|it| it.0), code: code.map(|it| AccessCode(it.0)), starts_at, units: units.0 }
    }
}

impl NewDrop {
    /// Returns settings that have only a name and a window, and the patch that adds the rest.
    pub fn into_parts(self) -> (DropSettings, DropPatch) {
        let terms = DropTerms::between(self.starts_at, self.ends_at);
        let patch = DropPatch {
            // A new drop without products gets the error about an empty list.
            skus: self.skus.or(self.items.is_none().then(Vec::new)),
            items: self.items,
            limit_per_customer: Some(self.limit_per_customer),
            capacity: Some(self.capacity),
            visible_from: Some(self.visible_from),
            strict_order: self.strict_order,
            offers_per_second: Some(self.offers_per_second),
            entries_open_at: Some(self.entries_open_at),
            offer_seconds: self.offer_seconds,
            early_access: Some(self.early_access),
            public_source: Some(self.public_source),
            one_per: Some(self.one_per),
            page: Some(self.page),
            ..DropPatch::default()
        };
        (DropSettings { name: self.name.0, items: Vec::new(), terms }, patch)
    }
}

impl DropSettings {
    fn field_errors(&self) -> Vec<FieldError> {
        let DropTerms { starts_at, ends_at, early_access, .. } = &self.terms;
        let early = |is_wrong: &dyn Fn(&EarlyAccess) -> bool| early_access.as_ref().is_some_and(is_wrong);
        let is_short = |code: &AccessCode| code.characters().len() < AccessCode::MIN_CHARACTERS;
        let rules = [
            (
                "entries_open_at",
                self.terms.entries_open_at() >= *ends_at && starts_at < ends_at,
                "must be before the end",
            ),
            (
                "visible_from",
                !self.terms.is_visible(self.terms.sells_from()),
                "must not be after the start or after early access begins",
            ),
            ("early_access.starts_at", early(&|it| it.starts_at >= *starts_at), "must be before the drop's start"),
            (
                "early_access.group",
                early(&|it| it.group.is_some() == it.code.is_some()),
                "or else `code` must be given, not both",
            ),
            (
                "early_access.code",
                early(&|it| it.code.as_ref().is_some_and(is_short)),
                "must have at least 4 characters besides spaces and dashes",
            ),
        ];
        let broken = rules
            .into_iter()
            .filter(|(_, is_broken, _)| *is_broken)
            .map(|(field, _, rule)| FieldError::new(field, rule));
        window_error(Some(*starts_at), Some(*ends_at)).into_iter().chain(broken).collect()
    }
}

pub(super) fn list_error(field: &str, skus: &[&Sku], most: usize) -> Option<FieldError> {
    let mut seen = HashSet::new();
    let repeat = skus.iter().position(|sku| !seen.insert(sku));
    let member = if field == "items" { ".sku" } else { "" };
    count_error(field, skus.len(), most)
        .or(repeat.map(|at| FieldError::new(format!("{field}[{at}]{member}"), "repeats an earlier SKU")))
}

impl FieldErrors {
    /// Renames the errors about `items`, for a caller who has sent the short form `skus`.
    pub fn about_skus(&mut self) {
        for FieldError { field, .. } in &mut self.0 {
            if let Some(rest) = field.strip_prefix("items") {
                *field = format!("skus{}", rest.trim_end_matches(".sku"));
            }
        }
    }
}

/// A field that is left out keeps its value. `null` clears an optional field.
#[serde_with::apply(Option<Option<_>> => #[serde(default, with = "double_option")])]
#[derive(Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"offer_seconds": 300})))]
pub struct DropPatch {
    pub name: Option<Name>,
    /// All of the drop's products. A cap can be lowered to what is held and sold.
    #[schema(value_type = Option<Vec<NewItem>>, min_items = 1, max_items = 200)]
    pub items: Option<Vec<Object<NewItem>>>,
    /// The short form of `items`. The products that stay keep their prices and caps.
    #[schema(min_items = 1, max_items = 200)]
    pub skus: Option<Vec<Sku>>,
    /// The start can be postponed until the draw's list has closed. Entrants are then mailed the new time.
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub limit_per_customer: Option<Option<CustomerLimit>>,
    pub capacity: Option<Option<Units>>,
    pub visible_from: Option<Option<Timestamp>>,
    pub strict_order: Option<bool>,
    pub offers_per_second: Option<Option<OfferRate>>,
    pub entries_open_at: Option<Option<Timestamp>>,
    pub offer_seconds: Option<Seconds>,
    #[schema(value_type = Option<NewEarlyAccess>)]
    pub early_access: Option<Option<Object<NewEarlyAccess>>>,
    pub public_source: Option<Option<PublicText>>,
    pub one_per: Option<Option<BTreeSet<OnePer>>>,
    /// Replaces the page's settings as a whole. `null` takes the page down.
    #[schema(value_type = Option<NewSalePage>)]
    pub page: Option<Option<Object<NewSalePage>>>,
    /// Stops or resumes offers and direct sales. If all of a drop's products are paused, resuming also resumes them.
    pub paused: Option<bool>,
    /// `true` archives a drop that has ended or was called off. This frees the drop's products, and cannot be undone.
    pub archived: Option<bool>,
}

impl DropPatch {
    /// Returns the patched settings, and the field errors that do not depend on the drop's stage.
    pub fn apply(self, old: &DropSettings) -> (DropSettings, Vec<FieldError>) {
        let was = old.terms.clone();
        let terms = DropTerms {
            starts_at: self.starts_at.unwrap_or(was.starts_at),
            ends_at: self.ends_at.unwrap_or(was.ends_at),
            limit_per_customer: self.limit_per_customer.map_or(was.limit_per_customer, |it| it.map(|limit| limit.0)),
            capacity: self.capacity.map_or(was.capacity, |it| it.map(|units| units.0)),
            visible_from: self.visible_from.unwrap_or(was.visible_from),
            strict_order: self.strict_order.unwrap_or(was.strict_order),
            offers_per_second: self.offers_per_second.map_or(was.offers_per_second, |it| it.map(|rate| rate.0)),
            entries_open_at: self.entries_open_at.unwrap_or(was.entries_open_at),
            offer_seconds: self.offer_seconds.map_or(was.offer_seconds, |seconds| seconds.0),
            early_access: self.early_access.map_or(was.early_access, |early| early.map(EarlyAccess::from)),
            public_source: self.public_source.map_or(was.public_source, |it| it.map(|source| source.0)),
            beacon: was.beacon,
            one_per: self.one_per.unwrap_or(was.one_per),
            page: self.page.map_or(was.page, |page| page.map(Into::into)),
            paused: self.paused.unwrap_or(was.paused),
            called_off: was.called_off,
            archived: self.archived.unwrap_or(was.archived),
        };
        let name = self.name.map_or(old.name.clone(), |name| name.0);
        let both = (self.items.is_some() && self.skus.is_some())
            .then(|| FieldError::new("skus", "cannot be given together with `items`"));
        let given = self.items.map(|items| Vec::from_iter(items.into_iter().map(|Object(item)| item)));
        let given = given.or(self.skus.map(|skus| skus.into_iter().map(NewItem::unchanged).collect()));
        // A drop that is over may have lost all of its products, which must not keep it from being archived.
        let has_list = given.is_some();
        let apply = |item: NewItem| item.clone().apply(old.item(&item.sku));
        let new = DropSettings {
            name,
            items: given.map_or(old.items.clone(), |it| it.into_iter().map(apply).collect()),
            terms,
        };
        let list = list_error("items", &new.skus(), DropSettings::MAX_ITEMS).filter(|_| has_list);
        let field_errors = list.into_iter().chain(new.field_errors()).chain(both).collect();
        (new, field_errors)
    }
}
