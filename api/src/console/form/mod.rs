//! Forms. The same list of fields renders a form and parses the typed values into the input of an operation.

mod changes;
mod lists;
mod table;
mod typed;

use std::fmt::Display;

use askama::{Template, filters::HtmlSafe};
pub use firstcome_core::input::typed::Notation;
use firstcome_core::input::{
    FieldError,
    typed::{numbers, times},
};

pub use self::{changes::WAS, table::Table, typed::Typed};
use crate::http::Problem;

#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Text,
    /// Text of several lines.
    Prose,
    Number,
    Money,
    Percent,
    Time,
    Date,
    Switch,
    /// A text area for a pasted list.
    List,
    OneOf,
    AnyOf,
    /// A choice between `true` and `false`, which can also be left empty.
    YesOrNo,
}

pub struct Field {
    /// The field's name in the JSON route. A dot separates an object from its member, as in `discount.amount`.
    pub name: String,
    label: String,
    control: Control,
    is_required: bool,
    hint: &'static str,
    /// The heading of the row of a table that the field is in, such as "Item 2".
    group: Option<String>,
    /// The options to choose from, each as a value and its label.
    choices: Vec<(String, String)>,
}

impl Control {
    pub fn field(self, name: impl Into<String>, label: impl Into<String>) -> Field {
        let (name, label) = (name.into(), label.into());
        Field { name, label, control: self, is_required: false, hint: "", group: None, choices: Vec::new() }
    }
}

impl Field {
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub fn in_group(self, heading: String) -> Self {
        Self { group: Some(heading), ..self }
    }

    pub fn choices(self, choices: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        let choices = choices.into_iter().map(|(value, label)| (value.to_string(), label.to_string())).collect();
        Self { choices, ..self }
    }

    /// Sets choices whose labels are the same as their values.
    pub fn words(self, words: impl IntoIterator<Item = impl Display + Copy>) -> Self {
        self.choices(words.into_iter().map(|word| (word, word)))
    }

    /// Whether an error is about this field, one of its entries, or the object that it is part of.
    fn owns_error(&self, error: &FieldError) -> bool {
        let name = error.field.split('[').next().unwrap_or_default();
        self.name == name || self.name.split_once('.').is_some_and(|(object, _)| object == name)
    }

    fn sentence(&self, error: &FieldError) -> String {
        let index = error.field.split(['[', ']']).nth(1).and_then(|index| index.parse::<usize>().ok());
        match index {
            Some(index) => format!("Entry {} {}.", index + 1, error.message),
            // The API's message gives the bounds in minor units, but the operator types major units.
            None if self.control == Control::Money && error.message.starts_with("must be a whole number") => {
                format!("{} is too small or too large.", self.label)
            }
            None if error.field != self.name => format!("The {} {}.", error.field, error.message),
            None => format!("{} {}.", self.label, error.message),
        }
    }
}

/// The fields of a form, without the `<form>` tag and the submit button.
#[derive(Template)]
#[template(path = "console/parts/fields.html")]
pub struct Form {
    rows: Vec<Row>,
    /// Errors that belong to none of the fields.
    other_errors: Vec<String>,
    is_search: bool,
    /// Whether the fields are disabled, because the operator's key may read the values but not change them.
    is_locked: bool,
    /// In an edit form, the stored values at the time of rendering, encoded as a query string.
    was: Option<String>,
}

impl HtmlSafe for Form {}

struct Row {
    field: Field,
    value: String,
    unit: Option<String>,
    error: Option<String>,
}

impl Form {
    pub fn new(fields: Vec<Field>, typed: &Typed, problem: Option<&Problem>, notation: Notation) -> Self {
        let mut errors = problem.map_or(Vec::new(), |problem| problem.0.errors.clone());
        let row = |field: Field| {
            let own: Vec<_> = errors.extract_if(.., |error| field.owns_error(error)).collect();
            let unit = match field.control {
                Control::Money => Some(notation.currency.to_string()),
                Control::Time | Control::Date => Some(notation.zone.to_string()),
                _ => None,
            };
            let error = own.first().map(|error| field.sentence(error));
            Row { value: typed.exact(&field.name).to_owned(), unit, error, field }
        };
        let rows = fields.into_iter().map(row).collect();
        let other_errors = errors.iter().map(|error| format!("`{}` {}.", error.field, error.message)).collect();
        Self { rows, other_errors, is_search: false, is_locked: false, was: None }
    }

    pub fn editing(self, current: &Typed, may_change: bool) -> Self {
        Self { was: Some(current.to_string()), is_locked: !may_change, ..self }
    }

    fn groups(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|one, other| one.field.group == other.field.group)
    }

    pub fn for_search(self) -> Self {
        Self { is_search: true, ..self }
    }
}

impl Row {
    /// Falls back to a text input if a date picker would lose the value. A picker also cannot show a UTC offset.
    fn input_type(&self) -> &'static str {
        let fits = |picker_can_show: bool| self.value.is_empty() || picker_can_show && self.error.is_none();
        match self.field.control {
            Control::Time if fits(times::suits_picker(&self.value)) => "datetime-local",
            Control::Date if fits(self.value.len() == "2030-01-02".len()) => "date",
            _ => "text",
        }
    }

    fn has_seconds(&self) -> bool {
        self.input_type() == "datetime-local" && self.value.matches(':').count() == 2
    }

    fn has_blank_choice(&self) -> bool {
        self.field.choices.iter().any(|(value, _)| value.is_empty())
    }

    fn has_chosen(&self, choice: &str) -> bool {
        self.value.lines().any(|chosen| chosen == choice)
    }
}
