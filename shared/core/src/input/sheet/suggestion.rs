//! Finds the names of a file's columns, even if the file is refused, and suggests a mapping from those names.

use std::collections::BTreeMap;

use super::{
    Header, Mapper, column_names,
    mapping::{column_named, letters},
};
use crate::{
    domain::{ColumnMapping, FileColumns, ImportKind},
    input::typed::folded,
};

/// How many of the first columns of a product import are required for a new product.
const REQUIRED_OF_PRODUCTS: usize = 4;

/// The row that looks most like a header so far.
#[derive(Default)]
pub struct HeaderGuess {
    /// The number of names that are recognised, and the number of all names.
    score: (usize, usize),
    pub columns: FileColumns,
    /// The names of the likeliest row, if that row could be private data. `columns` is then empty.
    pub possible_header: Vec<String>,
}

impl HeaderGuess {
    /// Makes `row` the guess if it scores higher. If two rows have the same score, the earlier row is kept.
    pub fn consider(&mut self, row: &Header) {
        let columns = columns_of(row);
        let score = (columns.suggested_mapping.columns.len(), columns.names.len());
        if score <= self.score {
            return;
        }
        // If no name is recognised, the row may be data, and an import must not reveal a customer or a code.
        *self = if score.0 > 0 || matches!(row.mapper.kind, ImportKind::Products | ImportKind::Drops) {
            Self { score, columns, possible_header: Vec::new() }
        } else {
            Self { score, columns: FileColumns::default(), possible_header: columns.names }
        };
    }

    /// Ends the guessing, because the header has been found.
    pub fn settle(&mut self, header: &Header) {
        self.columns = columns_of(header);
        self.possible_header.clear();
    }
}

fn columns_of(header: &Header) -> FileColumns {
    let Header { mapper, names, opt_outs, .. } = header;
    FileColumns { names: names.clone(), opt_outs: opt_outs.clone(), suggested_mapping: suggest(mapper, names) }
}

/// Firstcome's own name for a column is the best match. The next best is a synonym from the language catalogues. The
/// weakest match is a name that ends in Firstcome's name or in a synonym.
fn suggest(mapper: &Mapper, names: &[String]) -> ColumnMapping {
    let (kind, mut columns) = (mapper.kind, BTreeMap::new());
    let spellings = Vec::from_iter(names.iter().map(|name| (letters(name), words(name), column_named(kind, name))));
    for (index, column) in column_names(kind).into_iter().enumerate() {
        let synonyms = mapper.vocabulary.column_names.iter().filter(|(meant, _)| meant == column);
        let synonyms = Vec::from_iter(synonyms.map(|(_, synonym)| synonym.as_str()));
        let by_own_name = spellings.iter().position(|(_, _, own)| own.is_some_and(|(own, _)| own == column));
        let by_synonym = synonyms
            .iter()
            .copied()
            .map(letters)
            .find_map(|synonym| spellings.iter().position(|(spelling, _, _)| *spelling == synonym));
        // A match on the end of a name is weak evidence, so it is used only for a product's required columns.
        let endings = std::iter::once(column).chain(synonyms.iter().copied());
        let by_ending = endings
            .filter(|_| kind == ImportKind::Products && index < REQUIRED_OF_PRODUCTS)
            .map(words)
            .filter_map(|ending| spellings.iter().position(|(_, all, _)| all.ends_with(&ending)))
            .min();
        if let Some(found) = by_own_name.or(by_synonym).or(by_ending) {
            columns.insert(column.to_owned(), names[found].clone());
        }
    }
    ColumnMapping { columns, ..ColumnMapping::default() }
}

fn words(name: &str) -> Vec<String> {
    let name = String::from_iter(folded(name));
    name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
