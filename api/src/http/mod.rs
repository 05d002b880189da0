//! The conventions that all routes share: who is calling, how input is read, and how errors and lists look.

pub mod auth;
pub mod body;
pub mod csv;
pub mod fields;
pub mod list;
pub mod params;
pub mod problem;

pub use self::{
    auth::{Admin, Buyer, Caller},
    body::{Body, Input},
    list::List,
    params::{Id, IdempotencyKey, Query},
    problem::{FieldError, Problem},
};

pub type Result<T, E = Problem> = std::result::Result<T, E>;
