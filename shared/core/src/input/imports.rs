//! Plans how a row of an import changes a product or a drop, and refuses the changes that a row must not make to a customer.

use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{
    DropPatch, FieldError, FieldErrors, NewItem, NewProduct, ProductPatch,
    fields::{Name, Object, Price, Units},
    reading::REQUIRED,
    sheet::Row,
};
use crate::domain::{
    Counts, Customer, CustomerId, CustomerStatus, DropSettings, DropTerms, ImportOptions, Product, Sku, Timestamp,
};

/// Returns the product after the row is applied, and the change in its number of units.
pub fn plan_product(row: &mut Row, sku: &Sku, old: Option<&Product>, allow_decrease: bool) -> Option<(Product, i64)> {
    let Some(old) = old else {
        let rest = Map::from_iter(row.fields.remove_entry("archived"));
        row.fields.insert("sku".into(), sku.as_str().into());
        let new = row.input::<NewProduct>()?;
        let (product, units) = row.keep_errors(new.check())?;
        row.fields = rest;
        let patch = row.input::<ProductPatch>()?;
        return Some((row.keep_errors(patch.apply(product))?, units));
    };
    let supply = row.fields.remove("stock").map(|supply| change_of_stock(supply, old.stock.counts(), allow_decrease));
    let (delta, patch) = (row.keep_errors(supply.unwrap_or(Ok(0))), row.input::<ProductPatch>()?);
    Some((row.keep_errors(patch.apply(old.clone()))?, delta?))
}

/// The cells of a row that identify its drop, and the terms of its item. The row's other cells are settings of the drop.
#[derive(Deserialize, ToSchema)]
pub struct RowOfDrop {
    pub name: Name,
    pub starts_at: Timestamp,
    price: Option<Price>,
    units: Option<Units>,
}

impl RowOfDrop {
    /// Takes these cells out of the row.
    pub fn take_from(row: &mut Row) -> Option<Self> {
        let own = ["name", "starts_at", "price", "units"].into_iter().filter_map(|name| row.fields.remove_entry(name));
        let own = super::from_fields(Map::from_iter(own));
        row.keep_errors(own)
    }

    /// Returns the drop's settings after the row is applied. `old` is `None` for the first row of a new drop.
    pub fn apply(self, row: &mut Row, sku: &Sku, old: Option<&DropSettings>) -> Option<DropSettings> {
        let mut patch = row.input::<DropPatch>()?;
        if old.is_none() && patch.ends_at.is_none() {
            row.refuse("ends_at", REQUIRED);
            return None;
        }
        let terms = DropTerms::between(self.starts_at, self.starts_at);
        let old = old.cloned().unwrap_or(DropSettings { name: self.name.0, items: Vec::new(), terms });
        let own = NewItem { sku: sku.clone(), price: self.price.map(Some), units: self.units.map(Some) };
        let mut items = Vec::from_iter(old.items.iter().map(|item| NewItem::unchanged(item.sku.clone())));
        match items.iter_mut().find(|item| item.sku == *sku) {
            Some(item) => *item = own,
            None => items.push(own),
        }
        patch.items = Some(items.into_iter().map(Object).collect());
        let (new, field_errors) = patch.apply(&old);
        row.keep_errors(FieldErrors::check(field_errors.into_iter().map(Self::at_column))).map(|()| new)
    }

    /// Renames an error about the drop's `items` after the column that it concerns.
    pub fn at_column(FieldError { field, message }: FieldError) -> FieldError {
        match field.strip_prefix("items") {
            Some("") => FieldError::new("sku", format!("cannot be added, because the drop's items {message}")),
            Some(member) => FieldError::new(member.rsplit('.').next().unwrap_or_default(), message),
            None => FieldError { field, message },
        }
    }
}

/// A file is often older than an opt-out or a block, so a row lifts neither unless an option of the import allows it.
pub fn refuse_lifting(row: &mut Row, old: &Customer, new: &Customer, options: &ImportOptions) {
    if old.unsubscribed && !new.unsubscribed && !options.allow_resubscribe {
        row.refuse("unsubscribed", "would lift the customer's opt-out, which needs `allow_resubscribe`");
    }
    if old.status == CustomerStatus::Blocked && new.status != old.status && !options.allow_unblock {
        row.refuse("status", "would lift the customer's block, which needs `allow_unblock`");
    }
}

/// In a spreadsheet, a control character is an invisible typing mistake. This check is only for new customers, because
/// the API accepts any id, so an existing id may contain such a character.
pub fn refuse_control_characters(row: &mut Row, id: &CustomerId) {
    if id.as_str().contains(char::is_control) {
        row.refuse("id", "holds a line break, a tab or another control character: type it again");
    }
}

/// `supply` includes held and sold units, so its value stays correct if units are sold after the file was written.
fn change_of_stock(supply: Value, counts: Counts, allow_decrease: bool) -> Result<i64, FieldErrors> {
    let Units(supply) = serde_json::from_value(supply).map_err(|error| FieldErrors::on("stock", error))?;
    let (total, out) = (counts.total(), counts.held + counts.sold);
    let message = match supply - total {
        _ if supply < out => format!("is below the {out} units that are held and sold"),
        ..0 if !allow_decrease => {
            format!("is below the {total} units supplied so far; lowering it needs `allow_decrease`")
        }
        delta => return Ok(delta),
    };
    Err(FieldErrors::on("stock", message))
}
