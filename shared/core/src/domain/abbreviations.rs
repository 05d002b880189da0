//! Shortens the JSON of a record's details, because field names would otherwise take most of its bytes.
//!
//! Each frequent piece of text is replaced with one control character. JSON always escapes control characters, so
//! the replacement can be reversed, whatever the texts of users are.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

/// Stored rows depend on this table, so an entry must never change. No entry starts with the character that ends a
/// number, so that a search for a number can include that character.
const ABBREVIATIONS: [(u8, &str); 17] = [
    (0x0f, r#""drop_id":""#),
    (0x10, r#"{"v":2,"lines":["#),
    (0x11, r#"{"stock":"#),
    (0x12, r#""sku":""#),
    (0x13, r#"","name":""#),
    (0x14, r#"","quantity":"#),
    (0x15, r#""price":"#),
    (0x16, r#""held":"#),
    (0x17, r#""limit":"#),
    (0x18, r#""seconds":"#),
    (0x19, r#""drop":"#),
    (0x1a, r#"],"currency":""#),
    (0x1b, r#"","metadata":"#),
    (0x1c, r#"],"holds":[""#),
    (0x1d, r#"],"campaign":""#),
    (0x1e, r#"","stock":"#),
    (0x1f, r#"],"commitment":""#),
];

pub fn abbreviate(json: &[u8]) -> Vec<u8> {
    static TEXTS: LazyLock<AhoCorasick> =
        LazyLock::new(|| AhoCorasick::new(ABBREVIATIONS.map(|(_, text)| text)).expect("the table is small"));
    TEXTS.replace_all_bytes(json, &ABBREVIATIONS.map(|(byte, _)| [byte]))
}

pub fn expand(stored: &[u8]) -> Vec<u8> {
    let mut json = Vec::with_capacity(stored.len() + 128);
    for &byte in stored {
        match ABBREVIATIONS.get(usize::from(byte.wrapping_sub(ABBREVIATIONS[0].0))) {
            Some((_, text)) => json.extend(text.as_bytes()),
            None => json.push(byte),
        }
    }
    json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_of_a_user_is_restored_exactly() {
        let pieces = ABBREVIATIONS.iter().flat_map(|&(byte, text)| [text.to_owned(), char::from(byte).into()]);
        let texts = serde_json::to_string(&Vec::from_iter(pieces)).unwrap();
        let json = ABBREVIATIONS.map(|(_, text)| text).join(" ") + &texts;
        let stored = abbreviate(json.as_bytes());
        assert_eq!(stored.len(), 2 * ABBREVIATIONS.len() - 1 + texts.len());
        assert_eq!(expand(&stored), json.as_bytes());
    }
}
