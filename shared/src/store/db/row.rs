//! Reading values from a row, left to right.

use std::sync::Arc;

use firstcome_core::domain::*;
use serde::de::DeserializeOwned;
use sqlx::{Column, Row as _, mysql::MySqlRow};

use super::{
    Error, Result,
    sql::{Json, Sql},
};

pub struct Row {
    columns: MySqlRow,
    next: usize,
}

impl Row {
    pub(super) fn new(columns: MySqlRow) -> Self {
        Self { columns, next: 0 }
    }

    pub fn read<T: Read>(&mut self) -> Result<T> {
        T::read(self)
    }

    fn column<T>(&mut self, parse: impl FnOnce(&[u8]) -> Option<T>) -> Result<Option<T>> {
        let bytes: Option<&[u8]> = self.columns.try_get_unchecked(self.next)?;
        self.next += 1;
        bytes.map(|bytes| parse(bytes).ok_or_else(|| self.damaged())).transpose()
    }

    /// Returns an error that names the last column read. The value is left out, because it may be a secret.
    fn damaged(&self) -> Error {
        Error::Damaged(format!("a `{}` that cannot be read", self.columns.column(self.next - 1).name()))
    }
}

pub struct Bytes(pub Vec<u8>);

/// A value made of the next one or more columns.
pub trait Read: Sized {
    fn read(row: &mut Row) -> Result<Self>;
}

/// A struct that knows what to `SELECT` in order to be read.
pub trait Columns {
    fn columns() -> Sql;
}

/// Pairs each field of a struct with its column, or with a struct that has columns of its own. The `SELECT` and the
/// reading both come from this one list, so they cannot disagree. A field after `without` keeps its default.
macro_rules! columns {
    ($type:ident { $($field:ident: $source:tt),+ $(,)? } $(without $unread:ident)?) => {
        impl $crate::store::db::row::Read for $type {
            fn read(row: &mut $crate::store::db::row::Row) -> $crate::store::Result<Self> {
                Ok(Self { $($field: row.read()?,)+ $($unread: Default::default())? })
            }
        }

        impl $crate::store::db::row::Columns for $type {
            fn columns() -> $crate::store::db::sql::Sql {
                $crate::store::db::sql::join(", ", [$(columns!(@of $source)),+])
            }
        }
    };
    (@of $column:literal) => { sql!($column) };
    (@of $inner:ident) => { <$inner as $crate::store::db::row::Columns>::columns() };
}

pub(super) fn json<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes).ok()
}

/// A value that has one column. The module `values` lists these types.
pub trait FromColumn: Sized {
    /// Returns `None` if the bytes are not a valid value.
    fn from_column(bytes: &[u8]) -> Option<Self>;
}

impl<T: FromColumn> Read for Option<T> {
    fn read(row: &mut Row) -> Result<Self> {
        row.column(T::from_column)
    }
}

impl<T: FromColumn> Read for T {
    fn read(row: &mut Row) -> Result<Self> {
        row.column(T::from_column)?.ok_or_else(|| row.damaged())
    }
}

impl<T: DeserializeOwned> FromColumn for Json<T> {
    fn from_column(bytes: &[u8]) -> Option<Self> {
        json(bytes).map(Json)
    }
}

/// Reads two columns: the record's kind, and then the JSON.
impl Read for Arc<Details> {
    fn read(row: &mut Row) -> Result<Self> {
        let kind = row.read()?;
        let details = row.column(|json| Some(Details::decode(kind, json)))?.ok_or_else(|| row.damaged())?;
        details.map(Arc::new).map_err(|unknown| Error::Damaged(unknown.to_string()))
    }
}

impl Read for Vec<Refund> {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(row.column(json)?.unwrap_or_default())
    }
}

/// An unreadable history counts as empty, because it must not stop the delivery.
impl Read for Vec<Attempt> {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(row.column(|bytes| Some(json(bytes)))?.flatten().unwrap_or_default())
    }
}

/// Keeps a damaged row from failing the whole query. It must be the last value that is read from a row.
impl<T: Read> Read for Result<T> {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(row.read())
    }
}

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Read, $($rest: Read),+> Read for ($first, $($rest),+) {
            fn read(row: &mut Row) -> Result<Self> {
                Ok((row.read()?, $(row.read::<$rest>()?),+))
            }
        }
        tuples!($($rest)+);
    };
}

tuples!(A B C D);
