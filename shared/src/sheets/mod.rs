//! Reads a file of CSV or xlsx a row at a time.

#[cfg(test)]
mod fuzz;
mod text;
mod workbook;

use firstcome_core::{
    domain::{ImportKind, RowError},
    input::{
        sheet::{Cell, Header, Row},
        typed::Notation,
    },
};

pub use self::text::is_encoding;

/// Of one row of text, and of one cell of a workbook.
const MAX_ROW_BYTES: usize = 1 << 20;

/// Is given each row's number and cells, and says whether to go on.
type Visit<'a> = &'a mut dyn FnMut(u32, &[Cell]) -> bool;

pub struct File {
    pub bytes: Vec<u8>,
    pub encoding: Option<String>,
    pub kind: ImportKind,
    pub notation: Notation,
}

impl File {
    /// Refuses a workbook that would unpack to too much. It must come before [`Self::read`].
    pub fn check_size(&self) -> Result<(), RowError> {
        if self.is_workbook() { workbook::check_size(&self.bytes) } else { Ok(()) }
    }

    fn is_workbook(&self) -> bool {
        self.bytes.starts_with(b"PK\x03\x04")
    }

    /// Gives `take` each row for as long as it returns true. Returns the columns that it does not know.
    pub fn read(&self, mut take: impl FnMut(Row) -> bool) -> Result<Vec<String>, RowError> {
        let mut visit = |header: &Header, number, cells: &[Cell]| {
            number <= header.row || header.row(number, cells, self.notation).is_none_or(&mut take)
        };
        let header = if self.is_workbook() {
            let mut book = workbook::Workbook::open(&self.bytes)?;
            let mut sheets = Vec::new();
            for sheet in book.sheets() {
                sheets.extend(self.find_header(|visit| book.read(&sheet, visit))?.map(|header| (header, sheet)));
            }
            if let [(_, one), (_, other), ..] = &sheets[..] {
                return Err(RowError::of_file(format!(
                    "The sheets `{one}` and `{other}` both have such a header. Keep one, or hide the other."
                )));
            }
            let (header, sheet) = sheets.pop().ok_or_else(|| Header::missing(self.kind))?;
            header.check()?;
            // A note beside the table cannot have come from a stray separator.
            book.read(&sheet, &mut |number, cells| visit(&header, number, &cells[..cells.len().min(header.width())]))?;
            header
        } else {
            let text = text::decode(&self.bytes, self.encoding.as_deref())?;
            // With a wrong separator, the text need not be readable at all.
            let with = |separator| {
                Some((self.find_header(|visit| text::read(&text, separator, visit).or(Ok(()))).ok()??, separator))
            };
            let best =
                text::SEPARATORS.into_iter().rev().filter_map(with).max_by_key(|(header, _)| header.likelihood());
            let (header, separator) = best.ok_or_else(|| Header::missing(self.kind))?;
            header.check()?;
            text::read(&text, separator, &mut |number, cells| visit(&header, number, cells))?;
            header
        };
        Ok(header.ignored)
    }

    fn find_header(&self, read: impl FnOnce(Visit) -> Result<(), RowError>) -> Result<Option<Header>, RowError> {
        let (mut candidates, mut seen) = (Vec::new(), 0);
        read(&mut |number, cells| {
            candidates.extend(Header::read(self.kind, number, cells));
            seen += 1;
            seen < Header::WITHIN_ROWS
        })?;
        Ok(candidates.into_iter().max_by_key(Header::likelihood))
    }
}
