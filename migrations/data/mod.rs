//! The migrations that are written in Rust.
//!
//! Each migration runs on the schema that the earlier migrations left, regardless of later changes to the programs. So
//! a migration has its own statements and its own structs for JSON, and does not share them with the programs.

pub mod currency;
pub mod customers;
mod details;
pub mod drops;
pub mod invitations;
pub mod orders;
pub mod outbox;
pub mod records;
pub mod refunds;

/// The cursor for the next step, or `None` if the migration is done.
pub type Next = anyhow::Result<Option<String>>;
