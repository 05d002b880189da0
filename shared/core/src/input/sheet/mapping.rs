//! Finds which of Firstcome's columns a name in a header stands for, and validates a mapping.

use std::sync::Arc;

use super::{Cell, Column, MAX_NAME_CHARACTERS, cell::Content, column_names, columns, original};
use crate::{
    domain::{ColumnMapping, ImportKind},
    input::{
        FieldError, FieldErrors,
        typed::{Vocabulary, folded},
    },
};

/// The `ignore` list is bounded, because it is stored with the import and each name in a header is compared with it.
const MAX_IGNORED: usize = 200;

/// Everything that determines how the header of one file is read.
#[derive(Clone)]
pub struct Mapper {
    pub(super) kind: ImportKind,
    pub(super) mapping: Arc<ColumnMapping>,
    pub(super) vocabulary: &'static Vocabulary,
    /// The vocabulary's words for an opt-out, as [`letters`] gives them. Only customers can opt out.
    opt_outs: Vec<String>,
}

impl Mapper {
    pub fn new(kind: ImportKind, mapping: ColumnMapping, vocabulary: &'static Vocabulary) -> Self {
        let opt_outs = match kind {
            ImportKind::Customers => vocabulary.opt_outs.iter().map(|word| letters(word)).collect(),
            ImportKind::Products | ImportKind::Codes | ImportKind::Drops => Vec::new(),
        };
        Self { kind, mapping: Arc::new(mapping), vocabulary, opt_outs }
    }

    /// One column of a file can fill several of Firstcome's columns. For example, an email address can also be the id.
    pub(super) fn columns_for(&self, name: &str) -> Vec<Column> {
        let sources = &self.mapping.columns;
        let is_mapped = |column: &Column| sources.get(column.0).is_some_and(|source| is_same_name(source, name));
        let mapped = Vec::from_iter(columns(self.kind).iter().copied().filter(is_mapped));
        if !mapped.is_empty() || self.ignores(name) {
            return mapped;
        }
        let can_be_downloaded = matches!(self.kind, ImportKind::Products | ImportKind::Customers);
        if can_be_downloaded && is_spelling_of(&letters(name), original::ORIGINAL_COLUMN) {
            return vec![original::COLUMN];
        }
        Vec::from_iter(column_named(self.kind, name).filter(|column| !sources.contains_key(column.0)))
    }

    pub(super) fn ignores(&self, name: &str) -> bool {
        self.mapping.ignore.iter().any(|ignored| is_same_name(ignored, name))
    }

    pub(super) fn looks_like_opt_out(&self, name: &str) -> bool {
        if self.opt_outs.is_empty() {
            return false;
        }
        let name = letters(name);
        // A column of links, such as `unsubscribe_url` in a download of invitations, does not record an opt-out.
        !name.ends_with("url") && self.opt_outs.iter().any(|word| name.contains(word.as_str()))
    }
}

pub(super) fn letters(name: &str) -> String {
    folded(name).filter(|it| it.is_alphanumeric()).collect()
}

/// Punctuation counts here, so that a mapping can tell `Price` from `Price ($)`.
fn is_same_name(one: &str, other: &str) -> bool {
    folded(one).filter(|it| !it.is_whitespace()).eq(folded(other).filter(|it| !it.is_whitespace()))
}

/// The column that has this name without a mapping. Letter case, spaces and punctuation make no difference.
pub(super) fn column_named(kind: ImportKind, name: &str) -> Option<Column> {
    let given = letters(name);
    // Firstcome's other downloads call a customer's id `customer_id`.
    let given = if kind == ImportKind::Customers && given == "customerid" { "id" } else { given.as_str() };
    columns(kind).iter().copied().find(|(name, _)| is_spelling_of(given, name))
}

/// `given` is a name as [`letters`] gives it.
fn is_spelling_of(given: &str, column: &str) -> bool {
    column.bytes().filter(|&it| it != b'_').eq(given.bytes())
}

/// The columns that hold yes or no.
pub fn flag_names(kind: ImportKind) -> Vec<&'static str> {
    columns(kind).iter().filter(|(_, content)| *content == Content::Flag).map(|(name, _)| *name).collect()
}

/// Makes the mapping read only the columns that it names, even if other columns of the file have Firstcome's names.
pub fn ignore_unmapped(kind: ImportKind, mapping: &mut ColumnMapping, names: &[String]) {
    for name in names {
        let is_source = mapping.columns.values().any(|source| is_same_name(source, name));
        if !is_source && column_named(kind, name).is_some_and(|column| !mapping.columns.contains_key(column.0)) {
            mapping.ignore.insert(name.clone());
        }
    }
}

/// Finds the errors in a mapping that can be detected without reading the file.
pub fn check_mapping(kind: ImportKind, mapping: &ColumnMapping) -> Result<(), FieldErrors> {
    let ColumnMapping { columns: sources, values, inherit, skip_without, invert, ignore } = mapping;
    let (known, flags, mut messages) = (column_names(kind), flag_names(kind), Vec::new());
    for name in sources.keys().chain(values.keys()).chain(inherit).chain(skip_without).chain(invert) {
        if !known.contains(&name.as_str()) {
            messages.push(format!("names `{name}`, but the columns of {kind} are: {}", known.join(", ")));
        }
    }
    // A calendar may well sell the same product every day.
    if kind != ImportKind::Drops && (values.contains_key(known[0]) || inherit.contains(known[0])) {
        messages.push(format!("cannot give `{}` one value or inherit it, because each row needs its own", known[0]));
    }
    for name in invert.iter().filter(|name| !flags.contains(&name.as_str())) {
        messages.push(format!("cannot invert `{name}`, which does not hold yes or no"));
    }
    for name in inherit.intersection(skip_without) {
        messages.push(format!("cannot both inherit `{name}` and skip the rows without it"));
    }
    for (name, value) in values {
        if !matches!(Cell::text(value), Cell::Text(_)) {
            messages.push(format!("needs a value of 1 to 4,096 bytes for `{name}`"));
        }
        if skip_without.contains(name) || invert.contains(name) {
            messages.push(format!("gives `{name}` a value, so it cannot also invert it or skip the rows without it"));
        }
    }
    if sources.values().chain(ignore).any(|name| name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARACTERS) {
        messages.push(format!("must use column names that are 1 to {MAX_NAME_CHARACTERS} characters long"));
    }
    if ignore.len() > MAX_IGNORED {
        messages.push(format!("can ignore at most {MAX_IGNORED} columns"));
    }
    for source in sources.values().filter(|source| ignore.iter().any(|ignored| is_same_name(ignored, source))) {
        messages.push(format!("both reads and ignores the column `{source}`"));
    }
    FieldErrors::check(messages.into_iter().map(|message| FieldError::new("mapping", message)))
}
