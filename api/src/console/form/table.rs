//! A list of objects in a form, with one row of fields for each. A row that is left empty does not count.

use firstcome_core::input::FieldError;
use firstcome_shared::ops::Error;
use serde_json::{Map, Value};

use super::{Field, Typed};

/// The number of empty rows below the filled rows.
const SPARE_ROWS: usize = 3;

/// The field `sku` of the third row of the table `items` is named `items2.sku`.
pub struct Table {
    /// The list's name in the operation's input.
    pub name: &'static str,
    pub heading: &'static str,
    pub max_rows: usize,
}

impl Table {
    /// The name of the button that asks for the form again with more rows.
    pub const MORE: &str = "more_rows";

    /// Returns the fields of enough rows for `filled` stored objects and for what was submitted. `columns` names its
    /// fields without the row.
    pub fn fields(&self, columns: impl Fn() -> Vec<Field>, filled: usize, submitted: &Typed) -> Vec<Field> {
        let row_of = |(name, _): (&str, &str)| name.strip_prefix(self.name)?.split('.').next()?.parse::<usize>().ok();
        let sent = submitted.pairs().filter_map(row_of).max().map_or(0, |last| last.min(self.max_rows) + 1);
        let wanted =
            if submitted.has(Self::MORE) { sent + sent.max(SPARE_ROWS) } else { sent.max(filled + SPARE_ROWS) };
        let row = |row: usize| {
            let named = move |field: Field| Field { name: format!("{}{row}.{}", self.name, field.name), ..field };
            columns().into_iter().map(move |field| named(field).in_group(format!("{} {}", self.heading, row + 1)))
        };
        (0..wanted.min(self.max_rows)).flat_map(row).collect()
    }

    /// Puts the objects into `json` under the names of their rows.
    pub fn fill(&self, json: &mut Value, objects: impl IntoIterator<Item = Value>) {
        objects.into_iter().enumerate().for_each(|(row, object)| json[format!("{}{row}", self.name)] = object);
    }

    /// Takes the rows out of a form's values. Returns each row that is not empty, with its number.
    pub fn take(&self, values: &mut Map<String, Value>) -> Vec<(usize, Map<String, Value>)> {
        let row = |row| {
            if let Value::Object(it) = values.remove(&format!("{}{row}", self.name))? { Some((row, it)) } else { None }
        };
        (0..self.max_rows).filter_map(row).collect()
    }

    /// Moves the errors about the list's entries to the rows that those entries came from. An error about an entry
    /// without a row goes to the field `otherwise`.
    pub fn place_errors(&self, mut error: Error, rows: &[usize], otherwise: &str) -> Error {
        let (Error::Invalid(field_errors) | Error::Overlap(field_errors, _)) = &mut error else { return error };
        for FieldError { field, .. } in &mut field_errors.0 {
            let Some(rest) = field.strip_prefix(self.name).filter(|rest| rest.is_empty() || rest.starts_with('['))
            else {
                continue;
            };
            let entry = rest.trim_start_matches('[').split_once(']');
            let in_row = entry.and_then(|(index, member)| {
                Some(format!("{}{}{member}", self.name, rows.get(index.parse::<usize>().ok()?)?))
            });
            *field = in_row.unwrap_or(otherwise.to_owned());
        }
        error
    }
}
