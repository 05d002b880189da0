//! The pages in headless Chromium.

mod console;
mod customers;
mod draw;
mod following;
mod sale_pages;
