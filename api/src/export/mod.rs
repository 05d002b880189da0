//! Downloads of whole lists as files.

mod books;
mod catalogue;
mod csv;
mod draws;
mod invitations;
mod order_lines;
mod records;
mod shipping;
mod style;

pub use self::{
    books::{ledger, sales_report, stock_report},
    catalogue::{codes, customers, products, template},
    draws::draw_list,
    invitations::invitations,
    records::records,
    style::Style,
};
