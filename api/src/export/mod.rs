//! Whole lists as CSV files.

mod books;
mod csv;
mod invitations;
mod order_lines;
mod records;
mod style;

pub use self::{
    books::{ledger, stock_report},
    invitations::invitations,
    records::records,
    style::Style,
};
