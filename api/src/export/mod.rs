//! Whole lists as files.

mod books;
mod csv;
mod draws;
mod invitations;
mod order_lines;
mod records;
mod style;

pub use self::{
    books::{ledger, sales_report, stock_report},
    draws::draw_list,
    invitations::invitations,
    records::records,
    style::Style,
};
