//! Turns the rows of a spreadsheet into the named fields that the API takes.

mod cell;

use serde_json::{Map, Value};

use self::cell::Content;
pub use self::cell::{Cell, looks_like_formula};
use super::{Faults, Input, from_fields, typed::Notation};
use crate::domain::{ImportKind, RowError};

const MAX_IGNORED_COLUMNS: usize = 100;

type Column = (&'static str, Content);

/// The first says what a row is about.
fn columns(kind: ImportKind) -> &'static [Column] {
    use Content::*;
    match kind {
        ImportKind::Products => &[
            ("sku", Id),
            ("name", Text),
            ("price", Money),
            ("stock", Count),
            ("limit_per_customer", Count),
            ("starts_at", Time),
            ("ends_at", Time),
            ("active", Flag),
            ("hold_seconds", Count),
            ("payment_seconds", Count),
            ("archived", Flag),
        ],
        ImportKind::Customers => {
            &[("id", Id), ("email", Text), ("phone", Id), ("status", Word), ("locale", Word), ("unsubscribed", Flag)]
        }
        ImportKind::Codes => &[("code", Id)],
    }
}

pub fn column_names(kind: ImportKind) -> Vec<&'static str> {
    columns(kind).iter().map(|(name, _)| *name).collect()
}

/// Letter case, spaces and punctuation make no difference.
fn column_named(kind: ImportKind, cell: &Cell) -> Option<Column> {
    let letters = |name: &str| name.to_lowercase().replace('ı', "i").replace(|it: char| !it.is_alphanumeric(), "");
    let given = if let Cell::Text(name) = cell { letters(name) } else { return None };
    columns(kind).iter().copied().find(|(name, _)| letters(name) == given)
}

pub struct Header {
    pub row: u32,
    kind: ImportKind,
    places: Vec<Option<Column>>,
    pub ignored: Vec<String>,
}

impl Header {
    /// Titles and notes may stand in so many rows above it.
    pub const WITHIN_ROWS: usize = 100;

    /// `None` unless the row names the first column.
    pub fn read(kind: ImportKind, row: u32, cells: &[Cell]) -> Option<Self> {
        let places = Vec::from_iter(cells.iter().map(|cell| column_named(kind, cell)));
        let ignored = cells.iter().zip(&places).filter_map(|(cell, place)| match (cell, place) {
            (Cell::Text(name), None) if !cell.is_blank() => Some(name.trim().chars().take(100).collect()),
            _ => None,
        });
        let ignored = ignored.take(MAX_IGNORED_COLUMNS).collect();
        places.contains(&Some(columns(kind)[0])).then_some(Self { row, kind, places, ignored })
    }

    /// Of several rows that could be the header, it is the one with the highest.
    pub fn likelihood(&self) -> impl Ord + use<> {
        (self.places.iter().flatten().count(), std::cmp::Reverse(self.row), self.ignored.len())
    }

    pub fn width(&self) -> usize {
        self.places.len()
    }

    pub fn missing(kind: ImportKind) -> RowError {
        let names = column_names(kind);
        RowError::of_file(format!(
            "None of the first {} rows is a header with the column `{}`. The columns are: {}.",
            Self::WITHIN_ROWS,
            names[0],
            names.join(", ")
        ))
    }

    pub fn check(&self) -> Result<(), RowError> {
        let twice =
            columns(self.kind).iter().find(|column| self.places.iter().flatten().filter(|it| it == column).count() > 1);
        twice.map_or(Ok(()), |(name, _)| Err(RowError::new(self.row, name, "is in the header twice")))
    }

    /// `None` for a row that is empty, or is the header again.
    pub fn row(&self, number: u32, cells: &[Cell], notation: Notation) -> Option<Row> {
        let filled = || self.places.iter().zip(cells).filter_map(|(place, cell)| Some(((*place)?, cell)));
        let is_header = filled().all(|(column, cell)| {
            matches!(cell, Cell::Text(name) if name.len() < 40) && column_named(self.kind, cell) == Some(column)
        });
        if cells.iter().all(Cell::is_blank) || is_header && cells.len() >= self.width() {
            return None;
        }
        let mut row = Row { number, key: None, fields: Map::new(), errors: Vec::new() };
        for ((name, content), cell) in filled().filter(|(_, cell)| !cell.is_blank()) {
            match cell.read(content, notation) {
                Ok(Value::String(key)) if name == columns(self.kind)[0].0 => row.key = Some(key),
                Ok(value) => _ = row.fields.insert(name.into(), value),
                Err(message) => row.errors.push(RowError::new(number, name, message)),
            }
        }
        if cells.iter().skip(self.width()).any(|cell| !cell.is_blank()) {
            row.errors.push(RowError::of_row(
                number,
                "The row has more cells than the header. Put a value that holds the separator in quotes.",
            ));
        }
        Some(row)
    }
}

/// Its cells that are not blank.
pub struct Row {
    pub number: u32,
    /// Of the first column.
    key: Option<String>,
    pub fields: Map<String, Value>,
    errors: Vec<RowError>,
}

impl Row {
    pub fn key<Key: std::str::FromStr<Err: ToString>>(&mut self, kind: ImportKind) -> Option<Key> {
        let key = self
            .key
            .as_deref()
            .ok_or("is required".into())
            .and_then(|key| key.parse().map_err(|it: Key::Err| it.to_string()));
        self.note(key.map_err(|message| Faults::on(columns(kind)[0].0, message)))
    }

    /// Checked as the API checks it.
    pub fn input<T: Input>(&mut self) -> Option<T> {
        let fields = std::mem::take(&mut self.fields);
        self.note(from_fields(fields))
    }

    /// A column keeps its first error, since one that cannot be read would also count as missing.
    pub fn note<T>(&mut self, checked: Result<T, Faults>) -> Option<T> {
        for fault in checked.as_ref().err().iter().flat_map(|Faults(faults)| faults) {
            if self.errors.iter().all(|error| error.column.as_ref() != Some(&fault.field)) {
                self.errors.push(RowError::new(self.number, &fault.field, &fault.message));
            }
        }
        checked.ok()
    }

    pub fn refuse(&mut self, column: &str, message: impl ToString) {
        self.note::<()>(Err(Faults::on(column, message)));
    }

    /// What the row is to do, unless it has any error.
    pub fn verdict<T>(self, plan: Option<T>) -> Result<T, Vec<RowError>> {
        plan.filter(|_| self.errors.is_empty()).ok_or(self.errors)
    }
}
