//! The rows of a drop's form, with one row for each product.

use firstcome_core::{
    domain::DropSettings,
    input::{FieldError, FieldErrors, NewProduct, from_fields},
};
use serde_json::{Map, Value, json};

use super::{Control::*, Field, Typed, form::Table};

pub const TABLE: Table = Table { name: "items", heading: "Item", max_rows: DropSettings::MAX_ITEMS };
/// The field for pasting many SKUs at once.
pub const PASTED: &str = "skus";
/// The columns that describe a new product, each with its name in [`NewProduct`].
const OF_NEW_PRODUCT: [(&str, &str); 3] = [("name", "name"), ("stock", "stock"), ("regular_price", "price")];

pub fn fields(filled: usize, submitted: &Typed, with_new_products: bool) -> Vec<Field> {
    let columns = || {
        let of_item =
            [Text.field("sku", "SKU"), Money.field("price", "Price here"), Number.field("units", "Units here")];
        let of_product = [
            Text.field("name", "New: name"),
            Number.field("stock", "New: stock"),
            Money.field("regular_price", "New: price"),
        ];
        of_item.into_iter().chain(of_product.into_iter().filter(|_| with_new_products)).collect()
    };
    let pasted = List
        .field(PASTED, "More SKUs")
        .hint("Paste products that exist and need no price or cap here, such as the sizes of a shoe.");
    TABLE.fields(columns, filled, submitted).into_iter().chain([pasted]).collect()
}

/// What the rows of a submitted form contain.
#[derive(Default)]
pub struct Items {
    /// For each item that came from a row, the number of that row. The pasted items follow those items.
    pub rows: Vec<usize>,
    pub new_products: Vec<NewProduct>,
}

impl Items {
    /// Replaces the rows and the pasted SKUs among a form's values with the list `items`.
    pub fn gather(&mut self, values: &mut Map<String, Value>) -> Result<(), FieldErrors> {
        let (mut items, mut field_errors) = (Vec::new(), Vec::new());
        for (row, mut cells) in TABLE.take(values) {
            let mut product = Map::from_iter(
                OF_NEW_PRODUCT.iter().filter_map(|(column, name)| Some((name.to_string(), cells.remove(*column)?))),
            );
            if !product.is_empty() {
                product.extend(cells.get_key_value("sku").map(|(name, sku)| (name.clone(), sku.clone())));

                match from_fields(product) {
                    Ok(product) => self.new_products.push(product),
                    Err(FieldErrors(errors)) => field_errors.extend(errors.into_iter().map(|it| at_column(row, it))),
                }
            }
            // An empty cell clears the price or the cap, and so must be sent as null.
            ["price", "units"].into_iter().for_each(|name| _ = cells.entry(name).or_insert(Value::Null));
            items.push(Value::Object(cells));
            self.rows.push(row);
        }
        let pasted = values.remove(PASTED).unwrap_or_default();
        items.extend(pasted.as_array().into_iter().flatten().map(|sku| json!({ "sku": sku })));
        values.insert(TABLE.name.into(), items.into());
        FieldErrors::check(field_errors)
    }
}

fn at_column(row: usize, FieldError { field, message }: FieldError) -> FieldError {
    let column = OF_NEW_PRODUCT.iter().find(|(_, name)| *name == field).map_or("sku", |(column, _)| column);
    FieldError::new(format!("{}{row}.{column}", TABLE.name), message)
}
