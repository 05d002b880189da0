//! The text values of a form or a query string, and their conversion to and from JSON.

use std::{collections::BTreeMap, fmt};

use firstcome_core::input::{FieldError, FieldErrors};
use serde_json::{Map, Value};
use url::form_urlencoded;

use super::{Control, Field, Notation, lists, numbers, times};

/// Text values by field name. The values of a repeated name are joined into one text, with one value on each line.
#[derive(Clone, Default)]
pub struct Typed(BTreeMap<String, String>);

impl Typed {
    pub fn parse(encoded: impl AsRef<[u8]>) -> Self {
        let mut values = BTreeMap::<String, String>::new();
        for (name, value) in form_urlencoded::parse(encoded.as_ref()) {
            values.entry(name.into()).and_modify(|lines| lines.extend(["\n", &value])).or_insert(value.into());
        }
        Self(values)
    }

    /// Converts these fields of `json` into the text that an operator would type for them.
    pub fn of(fields: &[Field], json: &Value, notation: Notation) -> Self {
        let typed = |field: &Field| {
            let text = match (field.name.split('.').fold(json, |json, name| &json[name]), field.control) {
                (Value::Number(amount), Control::Money) => notation.currency.decimal(amount.as_i64()?),
                (Value::String(time), Control::Time) => times::write(time.parse().ok()?, notation.zone),
                (Value::String(text), _) => text.clone(),
                (Value::Array(entries), _) => Vec::from_iter(entries.iter().filter_map(Value::as_str)).join("\n"),
                (Value::Null | Value::Bool(false), _) => return None,
                (other, _) => other.to_string(),
            };
            Some((field.name.clone(), text))
        };
        Self(fields.iter().filter_map(typed).collect())
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn exact(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// Returns the trimmed value, or `None` if the value is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        Some(self.exact(name).trim()).filter(|text| !text.is_empty())
    }

    pub fn with(mut self, name: &str, value: Option<&str>) -> Self {
        self.0.remove(name);
        self.0.extend(value.map(|value| (name.to_owned(), value.to_owned())));
        self
    }

    /// Passes the fields to `check` as JSON, with null for a blank field. Returns the errors of parsing and of `check`.
    pub fn read<T>(
        &self,
        fields: &[Field],
        notation: Notation,
        check: impl FnOnce(Map<String, Value>) -> Result<T, FieldErrors>,
    ) -> Result<T, FieldErrors> {
        let (mut json, mut field_errors) = (Map::new(), Vec::new());
        for field in fields {
            match (self.value(field, notation), field.name.split_once('.')) {
                (Err(message), _) => field_errors.push(FieldError::new(&field.name, message)),
                (Ok(value), None) => drop(json.insert(field.name.clone(), value)),
                (Ok(value), Some((object, name))) => {
                    let object = json.entry(object).or_insert(Value::Null);
                    if !value.is_null() {
                        object[name] = value;
                    }
                }
            }
        }
        match check(json) {
            checked if field_errors.is_empty() => checked,
            Ok(_) => Err(FieldErrors(field_errors)),
            // A field shows only its first error. Parse errors come first, because `check` would report an unparsable
            // field as missing.
            Err(FieldErrors(others)) => Err(FieldErrors([field_errors, others].concat())),
        }
    }

    pub(super) fn value(&self, field: &Field, notation: Notation) -> Result<Value, String> {
        Ok(match (self.get(&field.name), field.control) {
            (text, Control::Switch) => text.is_some().into(),
            (None, _) if field.is_required => return Err("is required".into()),
            (None, _) => Value::Null,
            (Some(text @ ("true" | "false")), Control::YesOrNo) => (text == "true").into(),
            (Some(text), Control::Text | Control::YesOrNo | Control::Date | Control::OneOf) => text.into(),
            // A browser sends each line break as two characters.
            (Some(text), Control::Prose) => text.replace("\r\n", "\n").into(),
            (Some(text), Control::Number) => numbers::whole(text)?.into(),
            (Some(text), Control::Percent) => (numbers::hundredths(text)? as f64 / 100.0).into(),
            (Some(text), Control::Money) => numbers::amount(text, notation.currency)?.into(),
            (Some(text), Control::Time) => times::read(text, notation.zone)?.to_string().into(),
            (Some(text), Control::List | Control::AnyOf) => lists::read(text)?.into(),
        })
    }
}

/// Encodes the values that are not empty as a query string.
impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let filled = self.0.iter().filter(|(_, value)| !value.is_empty());
        f.write_str(&form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish())
    }
}
