//! Everything that Firstcome decides. It does no I/O, and is told the time and any random value.
//!
//! [`domain`] has the things, [`input`] what callers may ask for, and [`rules`] what becomes of it.

pub mod domain;
pub mod input;
pub mod rules;
