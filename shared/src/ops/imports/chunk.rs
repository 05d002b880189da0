use firstcome_core::{
    domain::{Import, Sku},
    input::{sheet::Row, typed::Notation},
};

use super::{
    calendar::Calendar,
    preview::{Previewed, Verdict},
    repeats::Repeats,
};
use crate::ops::{Service, books::locked::LockedBooks};

/// The transaction and the context in which one chunk of rows is checked or applied.
pub struct Chunk<'a> {
    pub service: &'a Service,
    pub import: &'a Import,
    pub locked: LockedBooks,
    pub notation: Notation,
    /// `Some` while the file is checked, and `None` while it is applied.
    pub repeats: Option<&'a mut Repeats>,
    pub previewed: Option<Previewed>,
    /// While a file of drops is checked, what its earlier rows have planned.
    pub calendar: &'a mut Calendar,
}

impl Chunk<'_> {
    pub fn applies(&self) -> bool {
        self.repeats.is_none()
    }

    /// Whether changes need descriptions. A preview hashes all descriptions, but other imports list only the first few.
    pub fn needs_texts(&self) -> bool {
        self.import.is_pinned || self.import.findings.lists_more_changes()
    }

    /// After a preview is confirmed, refuses a row that would now do something other than the preview showed.
    pub fn compare_with_preview(&self, row: u32, sku: Option<&Sku>, verdict: Verdict) -> Verdict {
        match &self.previewed {
            Some(previewed) => previewed.check(row, sku, verdict?),
            None => verdict,
        }
    }

    pub fn must_not_repeat(&mut self, column: &'static str, row: &Row, value: &impl serde::Serialize) {
        self.repeats.iter_mut().for_each(|repeats| repeats.record(column, row.number, value));
    }
}
