//! The inputs that callers send, and their validation. JSON routes and forms fill the same types, so both accept the
//! same values.

mod books;
mod campaigns;
mod customers;
mod drop_course;
mod drops;
pub mod fields;
mod imports;
mod invitations;
mod keys;
mod products;
mod reading;
mod records;
mod sale_page;
pub mod sheet;
mod shipping;
pub mod typed;
mod webhooks;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::{PartialSchema, ToSchema};

pub use self::{
    books::*, campaigns::*, customers::*, drop_course::*, drops::*, imports::*, invitations::*, keys::*, products::*,
    reading::*, records::*, sale_page::*, shipping::*, webhooks::*,
};

/// The fields of a request body or a form. The types of the fields do most of the validation.
pub trait Input: DeserializeOwned + PartialSchema {}

impl<T: DeserializeOwned + PartialSchema> Input for T {}

/// The input of an operation that has no fields. Any field is refused, because the caller expects it to be used.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NoFields {}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct FieldError {
    /// The path of the field, such as `name` or `lines[0].quantity`.
    pub field: String,
    pub message: String,
}

impl FieldError {
    pub fn new(field: impl ToString, message: impl ToString) -> Self {
        Self { field: field.to_string(), message: message.to_string() }
    }
}

/// All the field errors of one input.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldErrors(pub Vec<FieldError>);

impl FieldErrors {
    pub fn on(field: impl ToString, message: impl ToString) -> Self {
        Self(vec![FieldError::new(field, message)])
    }

    /// Returns `Ok` if `errors` is empty.
    pub fn check(errors: impl IntoIterator<Item = FieldError>) -> Result<(), Self> {
        let errors = Vec::from_iter(errors);
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }
}
