//! Turns the rows of a spreadsheet into the named fields that the API takes.

mod cell;
mod filler;
mod format;
mod mapping;
mod original;
mod suggestion;
mod text;

use serde_json::{Map, Value};

use self::cell::Content;
pub use self::{
    cell::{Cell, Dialect},
    filler::Filler,
    format::{Format, Pattern},
    mapping::{Mapper, check_mapping, flag_names, ignore_unmapped},
    original::{ORIGINAL_COLUMN, original_of},
    suggestion::HeaderGuess,
    text::{looks_like_formula, needs_guard},
};
use super::{FieldErrors, Input, from_fields, reading::REQUIRED, typed::numbers::DecimalMark};
use crate::domain::{ImportKind, RowError};

/// These limits bound how much an import stores about the columns of its file.
const MAX_IGNORED_COLUMNS: usize = 100;
const MAX_NAMES: usize = 200;
const MAX_OPT_OUTS: usize = 20;
const MAX_NAME_CHARACTERS: usize = 100;

type Column = (&'static str, Content);

/// The columns of an import. The first column is the key, which identifies the row's product, customer or code.
const fn columns(kind: ImportKind) -> &'static [Column] {
    use Content::*;
    match kind {
        ImportKind::Products => &[
            ("sku", Id),
            ("name", Text),
            ("price", Money),
            ("stock", Count),
            ("limit_per_customer", Count),
            ("starts_at", Start),
            ("ends_at", End),
            ("active", Flag),
            ("hold_seconds", Count),
            ("payment_seconds", Count),
            ("archived", Flag),
            ("sold_between_drops", Flag),
        ],
        ImportKind::Drops => &[
            ("sku", Id),
            ("name", Text),
            ("starts_at", Start),
            ("ends_at", End),
            ("price", Money),
            ("units", Count),
            ("capacity", Count),
            ("limit_per_customer", Count),
            ("visible_from", Start),
            ("entries_open_at", Start),
            ("offer_seconds", Count),
            ("offers_per_second", Count),
            ("strict_order", Flag),
        ],
        ImportKind::Customers => {
            &[("id", Id), ("email", Text), ("phone", Id), ("status", Word), ("locale", Word), ("unsubscribed", Flag)]
        }
        ImportKind::Codes => &[("code", Id)],
    }
}

/// An export uses this as the length of its rows, so that the export cannot have a column that the import lacks.
pub const fn column_count(kind: ImportKind) -> usize {
    columns(kind).len()
}

pub fn column_names(kind: ImportKind) -> Vec<&'static str> {
    columns(kind).iter().map(|(name, _)| *name).collect()
}

/// Puts a column's name on one line and truncates it. Names are stored, shown and mapped in this form.
fn short_name(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARACTERS).map(|it| if it.is_whitespace() { ' ' } else { it }).collect()
}

pub struct Header {
    pub row: u32,
    mapper: Mapper,
    pub width: usize,
    /// The known columns, each with its index among the cells, from left to right.
    known_columns: Vec<(usize, Column)>,
    /// The first known column that appears twice in the header.
    repeated: Option<Column>,
    pub ignored: Vec<String>,
    names: Vec<String>,
    opt_outs: Vec<String>,
    /// The columns that look like an opt-out, and that the mapping neither reads nor ignores.
    open_opt_outs: Vec<String>,
}

impl Header {
    /// The header must be within this many rows from the top. Titles and notes may come before it.
    pub const WITHIN_ROWS: usize = 100;

    /// Reads any row as a possible header. The row can be the header only if it [has the key column](Self::has_key).
    pub fn read(mapper: &Mapper, row: u32, cells: impl Iterator<Item = Cell>) -> Self {
        let mut header = Self {
            row,
            mapper: mapper.clone(),
            width: 0,
            known_columns: Vec::new(),
            repeated: None,
            ignored: Vec::new(),
            names: Vec::new(),
            opt_outs: Vec::new(),
            open_opt_outs: Vec::new(),
        };
        for cell in cells {
            if let Cell::Text(name) = cell {
                header.add(&short_name(&name));
            }
            header.width += 1;
        }
        header
    }

    fn add(&mut self, name: &str) {
        let meant = self.mapper.columns_for(name);
        for &column in &meant {
            if self.has(column) {
                self.repeated = self.repeated.or(Some(column));
            } else {
                self.known_columns.push((self.width, column));
            }
        }
        let is_opt_out = self.mapper.looks_like_opt_out(name);
        let is_open = is_opt_out && meant.is_empty() && !self.mapper.ignores(name);
        for (belongs, list, limit) in [
            (true, &mut self.names, MAX_NAMES),
            (meant.is_empty(), &mut self.ignored, MAX_IGNORED_COLUMNS),
            (is_opt_out, &mut self.opt_outs, MAX_OPT_OUTS),
            (is_open, &mut self.open_opt_outs, MAX_OPT_OUTS),
        ] {
            if belongs && list.len() < limit {
                list.push(name.to_owned());
            }
        }
    }

    /// Whether the row names the key column: the SKU, the customer's id or the code.
    pub fn has_key(&self) -> bool {
        self.has(columns(self.mapper.kind)[0])
    }

    fn has(&self, column: Column) -> bool {
        self.known_columns.iter().any(|(_, known)| *known == column)
    }

    /// If several rows could be the header, the row with the highest likelihood is chosen.
    pub fn likelihood(&self) -> impl Ord + use<> {
        (self.known_columns.len(), std::cmp::Reverse(self.row), self.ignored.len())
    }

    /// The indexes of the known columns among a row's cells.
    pub fn known_indexes(&self) -> impl Iterator<Item = usize> {
        self.known_columns.iter().map(|(index, _)| *index)
    }

    /// The index of the key column among a row's cells.
    pub fn key_index(&self) -> usize {
        let known = self.known_columns.iter().find(|(_, column)| *column == columns(self.mapper.kind)[0]);
        known.expect("a row without that column is not a header").0
    }

    /// The indexes of the columns of counts and amounts.
    fn number_indexes(&self) -> impl Iterator<Item = usize> {
        let numbers =
            self.known_columns.iter().filter(|(_, (_, content))| matches!(content, Content::Count | Content::Money));
        numbers.map(|(index, _)| *index)
    }

    pub fn has_numbers(&self) -> bool {
        self.number_indexes().next().is_some()
    }

    /// Returns the decimal mark that a count or an amount in this row reveals, if that number is unambiguous.
    pub fn decimal_mark_in(&self, row: u32, cells: impl Iterator<Item = Cell>) -> Option<DecimalMark> {
        if row <= self.row {
            return None;
        }
        let mark = cells.enumerate().find_map(|(index, cell)| match cell {
            Cell::Text(text) if self.number_indexes().any(|it| it == index) => DecimalMark::shown_by(&text),
            _ => None,
        })?;
        Some(DecimalMark::Shown { mark, row })
    }

    pub fn missing(mapper: &Mapper) -> RowError {
        let names = column_names(mapper.kind);
        RowError::of_file(format!(
            "None of the first {} rows is a header with the column `{}`. The columns are: {}. \
             If the file has other names, rename or map its columns.",
            Self::WITHIN_ROWS,
            mapper.mapping.columns.get(names[0]).map_or(names[0], String::as_str),
            names.join(", ")
        ))
    }

    pub fn check(&self) -> Result<(), RowError> {
        if let Some((name, _)) = self.repeated {
            return Err(RowError::new(self.row, name, "is in the header twice"));
        }
        let mapping = &self.mapper.mapping;
        for &(name, _) in columns(self.mapper.kind).iter().filter(|column| !self.has(**column)) {
            if let Some(source) = mapping.columns.get(name) {
                return Err(RowError::new(self.row, name, format!("is mapped to `{source}`, which the header lacks")));
            }
            if [&mapping.inherit, &mapping.skip_without, &mapping.invert].iter().any(|names| names.contains(name)) {
                return Err(RowError::new(self.row, name, "has a rule in the mapping, but is not in the file"));
            }
        }
        if self.open_opt_outs.is_empty() {
            return Ok(());
        }
        let message = format!(
            "A column that looks like an opt-out must be mapped to `unsubscribed`, or listed in `ignore`: `{}`. \
             If a yes in that column means that the customer wants mail, `invert` it too.",
            self.open_opt_outs.join("`, `")
        );
        Err(RowError::of_row(self.row, message))
    }

    /// Checks the mapping's fixed values once, so that an invalid value causes one error and not an error in every row.
    pub fn check_values(&self, dialect: Dialect) -> Result<(), RowError> {
        for &(name, content) in columns(self.mapper.kind) {
            if let Some(value) = self.mapper.mapping.values.get(name)
                && let Err(message) = Cell::text(value).read(content, dialect)
            {
                let error = RowError::of_file(format!("The mapping's value {message}."));
                return Err(RowError { column: Some(name.into()), ..error });
            }
        }
        Ok(())
    }

    /// Reads a row of data. Returns `None` if the row is empty, repeats the header, or is skipped by the mapping.
    pub fn row(
        &self,
        number: u32,
        cells: impl Iterator<Item = Cell>,
        dialect: Dialect,
        filler: &mut Filler,
    ) -> Option<Row> {
        let (mut upcoming, mut known) = (self.known_columns.iter().peekable(), Vec::new());
        let (mut width, mut filled_width) = (0, 0);
        for (index, cell) in cells.enumerate() {
            width = index + 1;
            // In an ignored column, a formula is often copied below the data. If uncalculated, it counts as blank.
            let is_known = upcoming.peek().is_some_and(|next| next.0 == index);
            if !cell.is_blank() && (is_known || !matches!(cell, Cell::NotCalculated)) {
                filled_width = width;
            }
            while let Some(&(_, column)) = upcoming.next_if(|next| next.0 == index) {
                known.push((column, cell.clone()));
            }
        }
        let is_header = known.iter().all(|(column, cell)| {
            let Cell::Text(name) = cell else { return false };
            name.len() <= MAX_NAME_CHARACTERS && self.mapper.columns_for(name).contains(column)
        });
        if filled_width == 0 || is_header && width >= self.width {
            return None;
        }
        // A row that is hidden or has too many cells is never skipped, because its error must be reported.
        let may_skip = filled_width <= self.width && !known.iter().any(|(_, cell)| matches!(cell, Cell::InHiddenRow));
        known.retain(|(_, cell)| !cell.is_blank());
        let known = filler.complete(&self.mapper, number, known, may_skip)?;
        let mut row = Row { number, key: None, fields: Map::new(), blanks: Vec::new(), errors: Vec::new() };
        let in_file = self.known_columns.iter().map(|(_, (name, _))| *name);
        row.blanks.extend(in_file.filter(|name| known.iter().all(|((filled, _), _)| filled != name)));
        // An inverted `unsubscribed` column records consent, so a blank cell there means no consent.
        if self.mapper.mapping.invert.contains("unsubscribed") {
            row.fields.insert("unsubscribed".into(), Value::Bool(true));
        }
        for ((name, content), cell) in known {
            match cell.read(content, dialect) {
                Ok(Value::String(key)) if name == columns(self.mapper.kind)[0].0 => row.key = Some(key),
                Ok(Value::Bool(flag)) if self.mapper.mapping.invert.contains(name) => {
                    row.fields.insert(name.into(), Value::Bool(!flag));
                }
                Ok(value) => _ = row.fields.insert(name.into(), value),
                Err(message) => row.errors.push(RowError::new(number, name, message)),
            }
        }
        if filled_width > self.width {
            row.errors.push(RowError::of_row(
                number,
                "The row has more cells than the header. If a value contains the separator, put it in quotes.",
            ));
        }
        Some(row)
    }
}

/// One row of data, with the values of its cells that are not blank.
pub struct Row {
    pub number: u32,
    /// The value of the key column.
    key: Option<String>,
    pub fields: Map<String, Value>,
    /// The columns that the file has, and that this row leaves blank.
    blanks: Vec<&'static str>,
    errors: Vec<RowError>,
}

impl Row {
    /// The total size of the row's texts. Everything else in a row is small and bounded.
    pub fn text_bytes(&self) -> usize {
        self.fields.values().filter_map(Value::as_str).chain(self.key.as_deref()).map(str::len).sum()
    }

    pub fn key<Key: std::str::FromStr<Err: ToString>>(&mut self, kind: ImportKind) -> Option<Key> {
        let key = self.key.as_deref().ok_or(REQUIRED.to_owned());
        let key = key.and_then(|key| key.parse().map_err(|it: Key::Err| it.to_string()));
        self.keep_errors(key.map_err(|message| FieldErrors::on(columns(kind)[0].0, message)))
    }

    /// Takes the row's fields and validates them as the API would. The row keeps any errors.
    pub fn input<T: Input>(&mut self) -> Option<T> {
        let fields = std::mem::take(&mut self.fields);
        self.keep_errors(from_fields(fields))
    }

    /// Records the errors of `checked`. A column keeps only its first error, because an unreadable cell would otherwise
    /// also be reported as missing.
    pub fn keep_errors<T>(&mut self, checked: Result<T, FieldErrors>) -> Option<T> {
        for invalid in checked.as_ref().err().iter().flat_map(|FieldErrors(field_errors)| field_errors) {
            if self.errors.iter().all(|error| error.column.as_ref() != Some(&invalid.field)) {
                self.errors.push(RowError::new(self.number, &invalid.field, &invalid.message));
            }
        }
        checked.ok()
    }

    pub fn refuse(&mut self, column: &str, message: impl ToString) {
        self.keep_errors::<()>(Err(FieldErrors::on(column, message)));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn add_errors(&mut self, errors: Vec<RowError>) {
        self.errors.extend(errors);
    }

    /// Returns `plan`, or the row's errors if it has any.
    pub fn verdict<T>(self, plan: Option<T>) -> Result<T, Vec<RowError>> {
        plan.filter(|_| self.errors.is_empty()).ok_or(self.errors)
    }
}
