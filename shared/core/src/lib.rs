//! All of Firstcome's decisions. This crate does no I/O. Its callers pass in the time and any random values.
//!
//! [`domain`] defines the types, [`input`] validates what callers send, and [`rules`] decides the outcomes.

pub mod domain;
pub mod input;
pub mod matching;
pub mod rules;
