use serde::Deserialize;
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::{
    FieldError, FieldErrors,
    fields::{CustomerLimit, Delta, Name, Note, Price, Seconds, Units, activity, window_error},
};
use crate::domain::{Product, Sku, Stock, StockId, Terms, Timestamp};

pub const DEFAULT_HOLD_SECONDS: i64 = 600;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "sku": "SNEAKER-42", "name": "Limited sneaker", "stock": 100, "price": 12900, "payment_seconds": 900
})))]
pub struct NewProduct {
    sku: Sku,
    name: Name,
    stock: Units,
    price: Price,
    limit_per_customer: Option<CustomerLimit>,
    starts_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
    /// True by default.
    active: Option<bool>,
    /// How long a hold lasts. The default is 600 seconds.
    hold_seconds: Option<Seconds>,
    /// The time to pay for a confirmed order. Without this field, a confirmed order never expires.
    payment_seconds: Option<Seconds>,
    /// With `true`, a product that has drops sells on its own terms while none of them is selling.
    sold_between_drops: Option<bool>,
}

impl NewProduct {
    /// Returns the product and its initial number of units. The caller must still set the stock's id and `created_at`.
    pub fn check(self) -> Result<(Product, i64), FieldErrors> {
        let is_path_step = matches!(self.sku.as_str(), "." | "..");
        let unreachable =
            is_path_step.then(|| FieldError::new("sku", "must not be . or .., which cannot be used in a URL"));
        FieldErrors::check(unreachable.into_iter().chain(window_error(self.starts_at, self.ends_at)))?;
        let terms = Terms {
            active: self.active.unwrap_or(true),
            starts_at: self.starts_at,
            ends_at: self.ends_at,
            limit: self.limit_per_customer.map(|limit| limit.0),
        };
        let product = Product {
            sku: self.sku,
            name: self.name.0,
            price: self.price.0,
            hold_seconds: self.hold_seconds.map_or(DEFAULT_HOLD_SECONDS, |seconds| seconds.0),
            payment_seconds: self.payment_seconds.map(|seconds| seconds.0),
            created_at: Timestamp::default(),
            sold_between_drops: self.sold_between_drops.unwrap_or(false),
            drop: None,
            archived: false,
            stock: Stock::empty(StockId(0), terms),
        };
        Ok((product, self.stock.0))
    }
}

/// A field that is left out keeps its value. `null` clears an optional field.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option<Option<_>> => #[serde(default, with = "double_option")])]
#[derive(Clone, Default, serde::Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"limit_per_customer": 20})))]
pub struct ProductPatch {
    pub name: Option<Name>,
    pub price: Option<Price>,
    pub limit_per_customer: Option<Option<CustomerLimit>>,
    pub starts_at: Option<Option<Timestamp>>,
    pub ends_at: Option<Option<Timestamp>>,
    pub active: Option<bool>,
    /// `true` pauses the product and hides it from lists.
    pub archived: Option<bool>,
    pub hold_seconds: Option<Seconds>,
    pub payment_seconds: Option<Option<Seconds>>,
    pub sold_between_drops: Option<bool>,
}

impl ProductPatch {
    pub fn sets_limit(&self) -> bool {
        matches!(self.limit_per_customer, Some(Some(_)))
    }

    /// Fails to compile unless it handles every field of the patch.
    #[deny(unused_variables)]
    pub fn apply(self, old: Product) -> Result<Product, FieldErrors> {
        let Self {
            name,
            price,
            limit_per_customer,
            starts_at,
            ends_at,
            active,
            archived,
            hold_seconds,
            payment_seconds,
            sold_between_drops,
        } = self;
        let old_terms = old.stock.terms;
        let (active, archived) = activity((active, archived), (old_terms.active, old.archived))?;
        let sold_between_drops = sold_between_drops.unwrap_or(old.sold_between_drops);
        let (shown, is_bound) = (old.shown_terms(), old.drop.is_some() && !sold_between_drops);
        // A time that is sent back as it was read is no change, although it may be the drop's and not the product's.
        let [starts_at, ends_at] =
            [(starts_at, shown.starts_at), (ends_at, shown.ends_at)].map(|(new, old)| new.filter(|new| *new != old));
        let moved =
            [("starts_at", starts_at), ("ends_at", ends_at)].into_iter().filter(|(_, new)| new.is_some() && is_bound);
        FieldErrors::check(
            moved.map(|(field, _)| FieldError::new(field, "is set by the product's drop; change it there")),
        )?;
        let terms = Terms {
            active,
            starts_at: starts_at.unwrap_or(old_terms.starts_at),
            ends_at: ends_at.unwrap_or(old_terms.ends_at),
            limit: limit_per_customer.map_or(old_terms.limit, |limit| limit.map(|limit| limit.0)),
        };
        FieldErrors::check(window_error(terms.starts_at, terms.ends_at))?;
        Ok(Product {
            name: name.map_or(old.name, |name| name.0),
            price: price.map_or(old.price, |price| price.0),
            hold_seconds: hold_seconds.map_or(old.hold_seconds, |seconds| seconds.0),
            payment_seconds: payment_seconds.map_or(old.payment_seconds, |it| it.map(|seconds| seconds.0)),
            sold_between_drops,
            archived,
            stock: Stock { terms, ..old.stock },
            sku: old.sku,
            created_at: old.created_at,
            drop: old.drop,
        })
    }
}

/// Send `delta` with an `Idempotency-Key`, or `available` with the stock's `version` at the time of counting, or `stock`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"delta": 50, "note": "Second delivery"})))]
pub struct Adjustment {
    delta: Option<Delta>,
    available: Option<Units>,
    version: Option<i64>,
    /// The supply: the available, held and sold units together. It never takes away units that are held or sold.
    pub stock: Option<Units>,
    pub note: Option<Note>,
}

#[derive(Clone, Copy)]
pub enum StockChange {
    By { delta: i64 },
    To { available: i64, version: i64 },
    Supply(i64),
}

impl Adjustment {
    pub fn change(&self) -> Result<StockChange, FieldErrors> {
        if let Some(Units(supply)) = self.stock {
            let is_alone = self.delta.is_none() && self.available.is_none() && self.version.is_none();
            let rule = "cannot be given together with `delta`, `available` or `version`";
            return if is_alone { Ok(StockChange::Supply(supply)) } else { Err(FieldErrors::on("stock", rule)) };
        }
        match (self.delta, self.available, self.version) {
            (Some(Delta(0)), ..) => Err(FieldErrors::on("delta", "must not be 0")),
            (Some(Delta(delta)), None, None) => Ok(StockChange::By { delta }),
            (None, Some(Units(available)), Some(version)) => Ok(StockChange::To { available, version }),
            (None, Some(_), None) => Err(FieldErrors::on("version", "is required with `available`")),
            _ => Err(FieldErrors::on(
                "delta",
                "or else `stock`, or `available` and `version`, must be given, not several",
            )),
        }
    }
}
