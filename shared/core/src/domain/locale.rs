use std::{fmt, str::FromStr};

use super::Invalid;

/// A language tag such as `ko` or `zh-cn`, in lower case. It need not be of a language that Firstcome has.
#[derive(Clone, Debug, PartialEq)]
pub struct Locale(String);

impl Locale {
    /// The language, and then any script and region.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.0.split('-')
    }
}

impl FromStr for Locale {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let locale = Self(text.trim().replace('_', "-").to_ascii_lowercase());
        let is_word = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric());
        let has_language = locale.parts().next().is_some_and(|language| (2..=3).contains(&language.len()));
        let is_tag = has_language && locale.0.len() <= 35 && locale.parts().all(is_word);
        is_tag.then_some(locale).ok_or(Invalid("must be a language tag, such as en, ko, zh-CN or tr"))
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

json_string!(Locale, |schema| schema.max_length(Some(35)).examples(["ko"]));
