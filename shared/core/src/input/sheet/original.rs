//! The last column of a download holds a hash of each cell in the row, so that an import can detect edited cells.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::Value;

use super::{Cell, Column, Dialect, Row, cell::Content, columns};
use crate::domain::{Fingerprint, ImportKind};

pub const ORIGINAL_COLUMN: &str = "downloaded_as";
pub(super) const COLUMN: Column = (ORIGINAL_COLUMN, Content::Text);
/// This prefix keeps spreadsheets from reading the cell as a number or a formula.
const PREFIX: &str = "was:";
/// One edit in four billion goes undetected. Longer hashes would leave less of a file's 100 MB for the data.
const HASH_BYTES: usize = 4;
/// The columns in which a product or a customer can be without a value.
const CLEARABLE: [&str; 7] =
    ["limit_per_customer", "starts_at", "ends_at", "payment_seconds", "email", "phone", "locale"];

/// Returns the text of the [`ORIGINAL_COLUMN`] for a row with these cells.
///
/// The parsed values are hashed, so a value that a spreadsheet only formats differently does not count as edited.
pub fn original_of<'a>(kind: ImportKind, cells: impl Iterator<Item = &'a str>, dialect: Dialect) -> String {
    let values = columns(kind).iter().zip(cells).map(|(column, text)| Cell::text(text).read(column.1, dialect));
    let hashes = Vec::from_iter(values.flat_map(|value| hash(&value.unwrap_or_default())));
    format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(hashes))
}

fn hash(value: &Value) -> [u8; HASH_BYTES] {
    *Fingerprint::of(value).0.first_chunk().expect("a fingerprint is longer")
}

impl Row {
    /// Returns the hashes. New columns are added at the end, so an older download lacks both those columns and their hashes.
    fn decode(&self, kind: ImportKind, original: &Value) -> Option<Vec<u8>> {
        let hashes = URL_SAFE_NO_PAD.decode(original.as_str()?.strip_prefix(PREFIX)?).ok()?;
        let mut without_hash = columns(kind).get(hashes.len() / HASH_BYTES..)?.iter();
        let lacks_hash = without_hash.any(|(name, _)| self.fields.contains_key(*name) || self.blanks.contains(name));
        (!hashes.is_empty() && hashes.len().is_multiple_of(HASH_BYTES) && !lacks_hash).then_some(hashes)
    }

    /// Removes the fields that are unchanged since the download, and sets the fields that were emptied to null.
    /// `exists` says whether the row's product or customer exists.
    ///
    /// Returns true if that product or customer was removed after the download. The row must not recreate it.
    pub fn keep_only_edits(&mut self, kind: ImportKind, exists: bool) -> bool {
        let Some(original) = self.fields.remove(ORIGINAL_COLUMN) else { return false };
        let Some(hashes) = self.decode(kind, &original) else {
            self.refuse(ORIGINAL_COLUMN, "has been edited: restore it, or clear it to import every cell of the row");
            return false;
        };
        let (of_key, of_fields) = hashes.split_at(HASH_BYTES);
        if *of_key != hash(&Value::from(self.key.clone())) {
            // A copy of a row under a new SKU or id is a new row, and all of its cells count.
            if exists {
                self.refuse(ORIGINAL_COLUMN, "belongs to another row: clear it to import every cell of this row");
            }
            return false;
        }
        for (&(name, _), was) in columns(kind)[1..].iter().zip(of_fields.chunks(HASH_BYTES)) {
            let value = self.fields.get(name).or(self.blanks.contains(&name).then_some(&Value::Null));
            match value.filter(|value| *was != hash(value)).map(Value::is_null) {
                None => _ = self.fields.remove(name),
                Some(false) => {}
                Some(true) if CLEARABLE.contains(&name) => _ = self.fields.insert(name.into(), Value::Null),
                Some(true) => self.refuse(name, "was emptied, but needs a value: enter one, or delete the column"),
            }
        }
        if !exists && !self.fields.is_empty() {
            self.refuse(columns(kind)[0].0, "has been deleted or erased since the download: delete the row");
        }
        !exists
    }
}
