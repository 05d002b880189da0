//! The languages of pages and mails. Each language has one message catalogue in `shared/locales`.

use std::{str::FromStr, sync::LazyLock};

use firstcome_core::domain::Locale;
use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};

/// Each language's tag for HTML, and its messages. The other languages are translations of the first.
const LANGUAGES: &[(&str, &str)] = &[
    ("en", include_str!("../../locales/en.ftl")),
    ("ko", include_str!("../../locales/ko.ftl")),
    ("zh-Hans", include_str!("../../locales/zh.ftl")),
    ("tr", include_str!("../../locales/tr.ftl")),
];

static BUNDLES: LazyLock<Vec<FluentBundle<FluentResource>>> = LazyLock::new(|| {
    let load = |&(tag, messages): &(&str, &str)| {
        let mut bundle = FluentBundle::new_concurrent(vec![tag.parse().expect("the tag is valid")]);
        // Unicode's isolation marks would end up in mail headers and in copied text.
        bundle.set_use_isolating(false);
        let messages = FluentResource::try_new(messages.into()).expect("a test reads every file");
        bundle.add_resource(messages).expect("no message is there twice");
        bundle
    };
    LANGUAGES.iter().map(load).collect()
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Language(usize);

impl Language {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    pub fn tag(self) -> &'static str {
        LANGUAGES[self.0].0
    }

    pub fn locale(self) -> Locale {
        self.tag().parse().expect("the tag is valid")
    }

    /// Returns the language of the locale, or `None` if Firstcome does not support that language.
    pub fn of(locale: &Locale) -> Option<Self> {
        let has = |wanted: &[&str]| locale.parts().any(|part| wanted.contains(&part));
        let is_traditional_chinese = has(&["zh"]) && has(&["hant", "tw", "hk", "mo"]) && !has(&["hans"]);
        Self::all().find(|it| it.tag().split('-').next() == locale.parts().next() && !is_traditional_chinese)
    }

    /// Returns the supported language that an `Accept-Language` header prefers.
    pub fn accepted(header: &str) -> Option<Self> {
        accept_language::parse(header).iter().find_map(|tag| tag.parse().ok())
    }

    pub(super) fn format(self, key: &str, arguments: &FluentArgs) -> String {
        let (bundle, mut errors) = (&BUNDLES[self.0], Vec::new());
        let pattern = bundle.get_message(key).and_then(|message| message.value());
        let text = pattern.map(|pattern| bundle.format_pattern(pattern, Some(arguments), &mut errors));
        debug_assert!(text.is_some() && errors.is_empty(), "`{key}` in {}: {errors:?}", self.tag());
        text.map_or_else(|| key.to_owned(), String::from)
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(tag: &str) -> Result<Self, String> {
        let language = tag.parse().ok().as_ref().and_then(Self::of);
        language.ok_or_else(|| format!("must be one of {}", Vec::from_iter(Self::all().map(Self::tag)).join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// Returns each message's name, with the variables that the message uses.
    fn outline(file: &str) -> BTreeMap<&str, BTreeSet<&str>> {
        let (mut outline, mut name) = (BTreeMap::<_, BTreeSet<_>>::new(), "");
        for line in file.lines().filter(|line| !line.starts_with('#')) {
            if line.starts_with(char::is_alphabetic) {
                name = line.split(' ').next().unwrap();
            }
            outline.entry(name).or_default().extend(line.split("{ $").skip(1).filter_map(|it| it.split(' ').next()));
        }
        outline
    }

    #[test]
    fn every_language_has_every_message_with_the_same_variables() {
        assert_eq!(BUNDLES.len(), LANGUAGES.len());
        for (tag, file) in LANGUAGES {
            assert_eq!(outline(file), outline(LANGUAGES[0].1), "{tag}");
        }
    }

    #[test]
    fn a_browser_gets_its_favourite_among_the_languages_that_there_are() {
        for (header, tag) in [
            ("ko-KR,ko;q=0.9,en;q=0.8", Some("ko")),
            ("de,en;q=0.5,tr;q=0.7", Some("tr")),
            ("zh-CN", Some("zh-Hans")),
            ("zh-TW,en;q=0.5", Some("en")),
            ("de, *;q=0.1", None),
            ("", None),
        ] {
            assert_eq!(Language::accepted(header).map(Language::tag), tag, "{header}");
        }
    }
}
