//! Whole lists as CSV files.

mod books;
mod csv;
mod records;

pub use self::{
    books::{ledger, stock_report},
    records::records,
};
