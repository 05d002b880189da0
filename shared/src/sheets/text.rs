//! CSV, with any of the usual separators.

use std::{borrow::Cow, io::Read};

use encoding_rs::{Encoding, UTF_8};
use firstcome_core::{domain::RowError, input::sheet::Cell};

use super::{MAX_ROW_BYTES, Visit};

/// The likeliest comes first.
pub const SEPARATORS: [u8; 4] = *b",;\t|";
/// No text has it. Put behind the last line, it shows a quote that was never closed.
const END: &str = "\0";

pub fn is_encoding(label: &str) -> bool {
    Encoding::for_label(label.as_bytes()).is_some()
}

pub fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>, RowError> {
    match label.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8).decode(bytes) {
        (text, _, false) if !text.contains(END) => Ok(text),
        (_, encoding, _) => Err(RowError::of_file(format!(
            "The file is neither xlsx nor text in {}. Save it as xlsx or as CSV UTF-8, or name its `encoding`, such as \
             windows-1252, euc-kr, gbk or windows-1254.",
            encoding.name()
        ))),
    }
}

pub fn read(text: &str, separator: u8, visit: Visit) -> Result<(), RowError> {
    let source = text.as_bytes().chain(&b"\n"[..]).chain(END.as_bytes()).take(0);
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(source);
    let (mut record, mut number) = (csv::StringRecord::new(), 0);
    loop {
        number += 1 + empty_lines(text, reader.position().byte() as usize);
        reader.get_mut().set_limit(MAX_ROW_BYTES as u64);
        let has_row = reader.read_record(&mut record);
        if reader.get_ref().limit() == 0 || has_row.is_err() {
            return Err(RowError::of_row(number, "The row is longer than 1 MiB, or has a quote that is never closed."));
        } else if record.as_slice() == END && record.len() == 1 {
            return Ok(());
        } else if record.is_empty() || record.as_slice().contains(END) {
            return Err(RowError::of_row(number, "The row has a quote that is never closed."));
        } else if !visit(number, &Vec::from_iter(record.iter().map(|text| Cell::Text(text.into())))) {
            return Ok(());
        }
    }
}

/// The reader passes over them, and a spreadsheet counts them. A row that ends in CR LF is read up to the CR.
fn empty_lines(text: &str, from: usize) -> u32 {
    let bytes = text.as_bytes();
    let breaks = (from..bytes.len()).take_while(|&at| matches!(bytes[at], b'\r' | b'\n'));
    breaks.filter(|&at| at == 0 || bytes[at - 1..=at] != *b"\r\n").count() as u32
}
