//! Excel's xlsx.

use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use firstcome_core::{domain::RowError, input::sheet::Cell};
use zip::ZipArchive;

use super::{MAX_ROW_BYTES, Visit};

/// Sheets are streamed. A million rows of every column take about 500 MB.
const MAX_SHEET_BYTES: u64 = 800 << 20;
/// All else is kept in memory, above all the shared texts.
const MAX_OTHER_BYTES: u64 = 160 << 20;
const MAX_SHEETS: usize = 100;
/// Cells further right are passed over.
const MAX_COLUMNS: usize = 1_000;

fn unreadable(error: impl std::fmt::Display) -> RowError {
    RowError::of_file(format!("The file is no xlsx workbook that can be read: {:.200}", error.to_string()))
}

/// By what the archive says of itself, which is quick. Then it is unpacked to nowhere, since that may be a lie.
pub fn check_size(bytes: &[u8]) -> Result<(), RowError> {
    let too_large = || {
        RowError::of_file(
            "The workbook unpacks to too much: over 800 MB of sheets, 160 MB of texts, or 1 MiB in a cell. Save it as CSV.",
        )
    };
    let (mut archive, mut sheets, mut others) =
        (ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?, 0_u64, 0_u64);
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(unreadable)?;
        let name = part.name_raw().to_ascii_lowercase();
        let sum = if name.starts_with(b"xl/worksheets/sheet") { &mut sheets } else { &mut others };
        *sum = sum.saturating_add(part.size());
    }
    if sheets > MAX_SHEET_BYTES || others > MAX_OTHER_BYTES {
        return Err(too_large());
    }
    let mut buffer = vec![0; 64 * 1024];
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?;
        let (is_xml, mut left, mut since_tag) = (part.name_raw().ends_with(b".xml"), part.size(), 0);
        while let count @ 1.. = part.read(&mut buffer).map_err(unreadable)? {
            since_tag = if buffer[..count].contains(&b'<') || !is_xml { 0 } else { since_tag + count };
            left = left.checked_sub(count as u64).filter(|_| since_tag <= MAX_ROW_BYTES).ok_or_else(too_large)?;
        }
    }
    Ok(())
}

pub struct Workbook<'a>(Xlsx<Cursor<&'a [u8]>>);

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, RowError> {
        Xlsx::new(Cursor::new(bytes)).map(Self).map_err(unreadable)
    }

    /// The names of those that a person sees.
    pub fn sheets(&self) -> Vec<String> {
        let sheets = self
            .0
            .sheets_metadata()
            .iter()
            .filter(|it| (it.typ, it.visible) == (SheetType::WorkSheet, SheetVisible::Visible));
        sheets.map(|sheet| sheet.name.clone()).take(MAX_SHEETS).collect()
    }

    pub fn read(&mut self, sheet: &str, visit: Visit) -> Result<(), RowError> {
        let mut reader = self.0.worksheet_cells_reader(sheet).map_err(unreadable)?;
        // A format such as `000` shows the number 7 as 007, which is then what its author means.
        let zeros = |code: &str| if code.len() <= 64 && code.bytes().all(|it| it == b'0') { code.len() } else { 0 };
        let widths = Vec::from_iter(
            reader.styles().iter().map(|it| it.number_format.as_ref().map_or(0, |it| zeros(&it.format_code))),
        );
        let (mut number, mut cells) = (0, Vec::new());
        while let Some((found, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let (row, column) = found.get_position();
            if row.saturating_add(1) != number {
                if !cells.is_empty() && !visit(number, &cells) {
                    return Ok(());
                }
                number = row.saturating_add(1);
                cells.clear();
            }
            let (cell, column) = (cell(found.get_value(), widths.get(style).copied().unwrap_or(0)), column as usize);
            if column < MAX_COLUMNS && !cell.is_blank() {
                cells.resize(cells.len().max(column + 1), Cell::Empty);
                cells[column] = cell;
            }
        }
        visit(number, &cells);
        Ok(())
    }
}

fn cell(value: &DataRef, width: usize) -> Cell {
    match *value {
        DataRef::Empty => Cell::Empty,
        DataRef::Int(number) => cell(&DataRef::Float(number as f64), width),
        DataRef::Float(number) if number.fract() == 0.0 && number.to_string().len() < width => {
            Cell::Text(format!("{number:0width$}"))
        }
        DataRef::Float(number) => Cell::Number(number),
        DataRef::SharedString(text) => Cell::Text(text.into()),
        DataRef::String(ref text) | DataRef::DateTimeIso(ref text) | DataRef::DurationIso(ref text) => {
            Cell::Text(text.clone())
        }
        DataRef::Bool(flag) => Cell::Flag(flag),
        DataRef::DateTime(time) => time.as_datetime().map_or(Cell::Error, Cell::Time),
        DataRef::Error(_) => Cell::Error,
    }
}
