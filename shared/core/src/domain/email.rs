use std::{collections::HashSet, str::FromStr, sync::LazyLock};

use email_address::EmailAddress;
use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};

use super::{Fingerprint, Invalid};

const MAX_BYTES: usize = 254;
/// Providers whose domains lead to the same mailboxes, with the characters that each ignores before the `@`.
const PROVIDERS: [(&[&str], &str); 3] = [
    (&["gmail.com", "googlemail.com"], "."),
    (&["proton.me", "protonmail.com", "protonmail.ch", "pm.me"], "._-"),
    (&["icloud.com", "me.com", "mac.com"], ""),
];

/// An e-mail address, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Email(String);

impl Email {
    /// Wraps a stored address without validation, because today's rules might refuse an older address.
    pub fn from_stored(text: String) -> Self {
        Self(text)
    }

    /// Returns the text without invisible characters, in lower case and in Unicode normalization form NFKC.
    pub fn tidy(text: &str) -> String {
        let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
        let nfkc = ComposingNormalizerBorrowed::new_nfkc();
        let visible: String = text.chars().filter(|&it| !invisible.contains(it)).collect();
        // Unicode's lower case of the Turkish İ is an i with a second dot, which no real address contains.
        let lower = nfkc.normalize(visible.trim()).to_lowercase().replace("i\u{307}", "i");
        nfkc.normalize(&lower).into_owned()
    }

    /// Returns the address to send to. The domain is in punycode, which every mail relay accepts.
    pub fn mailbox(&self) -> String {
        let tidy = Self::tidy(&self.0);
        let ascii = tidy.rsplit_once('@').and_then(|(user, domain)| Some(format!("{user}@{}", ascii_domain(domain)?)));
        ascii.unwrap_or(tidy)
    }

    /// Returns a text that is the same for all addresses that lead to one mailbox, such as those with plus tags.
    pub fn inbox(&self) -> String {
        let address = self.mailbox();
        let (user, domain) = address.rsplit_once('@').unwrap_or_default();
        let provider = PROVIDERS.into_iter().find(|(domains, _)| domains.contains(&domain));
        let (domain, ignored) = provider.map_or((domain, ""), |(domains, ignored)| (domains[0], ignored));
        // A mail server reads a quoted name as the same name without the quotes and backslashes.
        let user = user.replace(|it| ignored.contains(it) || it == '"' || it == '\\', "");
        format!("{}@{domain}", user.split('+').next().unwrap_or_default())
    }

    /// Returns the plainest of the spellings that share this address's key, such as `ali@…` for `alı@…`.
    pub fn plainest(&self) -> Self {
        Self(self.mailbox().to_uppercase().to_lowercase())
    }

    /// Whether the address is at a service that gives mailboxes to anyone for a short time.
    pub fn is_throwaway(&self) -> bool {
        static DOMAINS: LazyLock<HashSet<&str>> = LazyLock::new(|| mailchecker::blacklist().into_iter().collect());
        let address = self.mailbox();
        let mut parents = std::iter::successors(address.rsplit('@').next(), |domain| Some(domain.split_once('.')?.1));
        parents.any(|domain| DOMAINS.contains(domain))
    }

    /// Returns a key that is the same for all spellings of the address. A dot or a plus tag makes a different address.
    pub fn key(&self) -> Fingerprint {
        let mailbox = self.mailbox();
        let (user, domain) = mailbox.rsplit_once('@').unwrap_or((&mailbox, ""));
        // Upper case unifies the letters that have two lower-case forms, such as σ and ς.
        Fingerprint::of(&(user.to_uppercase(), domain))
    }
}

fn ascii_domain(domain: &str) -> Option<String> {
    match domain.is_ascii() {
        true => Some(domain.to_owned()),
        false => {
            url::Host::parse(domain).ok().filter(|host| matches!(host, url::Host::Domain(_))).map(|it| it.to_string())
        }
    }
}

fn can_be_mailed(address: &str) -> bool {
    let is_host_name = |domain: &str| domain.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
    let is_domain = |domain: String| {
        let literal = domain.strip_prefix('[').and_then(|domain| domain.strip_suffix(']'));
        literal.is_some_and(|it| it.trim_start_matches("ipv6:").parse::<std::net::IpAddr>().is_ok())
            || is_host_name(&domain) && EmailAddress::is_valid_domain(&domain)
    };
    address.len() <= MAX_BYTES
        && !address.contains(|it: char| it.is_control() || it == char::REPLACEMENT_CHARACTER)
        && !address.contains(|it: char| it.is_whitespace() && it != ' ')
        && address.rsplit_once('@').is_some_and(|(user, domain)| {
            EmailAddress::is_valid_local_part(user) && ascii_domain(domain).is_some_and(is_domain)
        })
}

impl FromStr for Email {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // The length is checked first, so that no time is wasted on normalizing a huge text.
        let address = (text.len() <= 8 * MAX_BYTES).then(|| Self::tidy(text)).filter(|address| can_be_mailed(address));
        address.map(Self).ok_or(Invalid("must be an e-mail address such as name@example.com, of at most 254 bytes"))
    }
}

string_newtype!(Email, |schema| schema.examples(["name@example.com"]));

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str) -> Fingerprint {
        text.parse::<Email>().unwrap().key()
    }

    #[test]
    fn every_spelling_of_an_address_has_one_key() {
        let spellings: [&[&str]; 5] = [
            &[
                "zw@example.test",
                "\u{200b}zw@example.test",
                "z\u{ad}w@example.test\u{feff}",
                "ｚｗ＠ＥＸＡＭＰＬＥ.test",
            ],
            &["ipek@example.com", "İPEK@example.com", "i\u{307}pek@example.com"],
            &["josé@example.com", "JOSE\u{301}@example.com"],
            &["u@bücher.test", "U@BU\u{308}CHER.test", "u@xn--bcher-kva.test"],
            &["οδος@example.com", "οδοσ@example.com"],
        ];
        for same in spellings {
            assert!(same.iter().all(|text| key(text) == key(same[0])), "{same:?}");
        }
        assert_eq!("İPEK@example.com".parse::<Email>().unwrap().to_string(), "ipek@example.com");
    }

    #[test]
    fn dots_plus_tags_and_accents_make_another_address() {
        for other in ["a.da@example.com", "ada+1@example.com", "áda@example.com"] {
            assert_ne!(key(other), key("ada@example.com"));
        }
    }

    #[test]
    fn an_inbox_is_the_same_without_what_its_provider_ignores() {
        let of = |text: &str| text.parse::<Email>().unwrap().inbox();
        for same in ["a.d.a+7@gmail.com", "ADA@googlemail.com", "\"ada\"@gmail.com"] {
            assert_eq!(of(same), "ada@gmail.com");
        }
        assert_eq!([of("a.da+x@home.example"), of("a-da@pm.me")], ["a.da@home.example", "ada@proton.me"]);
        let throwaway = ["a@mailinator.com", "a@sub.mailinator.com", "a@gmail.com", "a@example.com", "a@qq.com"];
        assert_eq!(throwaway.map(|it| it.parse::<Email>().unwrap().is_throwaway()), [true, true, false, false, false]);
    }

    #[test]
    fn what_cannot_be_mailed_is_refused() {
        for text in
            ["a b@example.com", "a\u{a0}b@example.com", "\u{200b}@example.com", "a@exa!mple.com", "a\u{fffd}@b.c"]
        {
            assert!(text.parse::<Email>().is_err(), "{text}");
        }
    }
}
