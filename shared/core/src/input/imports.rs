//! What a row of an import does to a product.

use serde_json::{Map, Value};

use super::{Faults, NewProduct, ProductPatch, fields::Units, sheet::Row};
use crate::domain::{Counts, Product, Sku};

/// The product as it would be, and by how many units its stock would change.
pub fn plan_product(row: &mut Row, sku: &Sku, old: Option<&Product>, allow_decrease: bool) -> Option<(Product, i64)> {
    let Some(old) = old else {
        let rest = Map::from_iter(row.fields.remove_entry("archived"));
        row.fields.insert("sku".into(), sku.as_str().into());
        let new = row.input::<NewProduct>()?;
        let (product, units) = row.note(new.check())?;
        row.fields = rest;
        let patch = row.input::<ProductPatch>()?;
        return Some((row.note(patch.apply(product))?, units));
    };
    let supply = row.fields.remove("stock").map(|supply| change_of_stock(supply, old.stock.counts(), allow_decrease));
    let (delta, patch) = (row.note(supply.unwrap_or(Ok(0))), row.input::<ProductPatch>()?);
    Some((row.note(patch.apply(old.clone()))?, delta?))
}

/// `supply` counts held and sold units too, so a sale does not change what it means.
fn change_of_stock(supply: Value, counts: Counts, allow_decrease: bool) -> Result<i64, Faults> {
    let Units(supply) = serde_json::from_value(supply).map_err(|error| Faults::on("stock", error))?;
    match (supply - counts.total(), counts.held + counts.sold) {
        (_, out) if supply < out => {
            Err(Faults::on("stock", format!("is below the {out} units that are held and sold")))
        }
        (..0, _) if !allow_decrease => Err(Faults::on(
            "stock",
            format!("is below the {} units supplied so far; lowering it needs `allow_decrease`", counts.total()),
        )),
        (delta, _) => Ok(delta),
    }
}
