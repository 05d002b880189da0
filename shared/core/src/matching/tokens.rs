//! Splits an address into words and numbers, without letter case, width, accents or punctuation.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{DefaultIgnorableCodePoint, GeneralCategory},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Number,
    /// Letters of a script that has spaces between its words.
    Word,
    /// Chinese characters, kana or Hangul.
    EastAsian,
}

pub struct Token {
    pub class: Class,
    pub text: String,
    /// Whether the token touches the previous token, as the letter does in `12B`.
    pub is_attached: bool,
}

/// What remains of an address once its spelling is gone.
#[derive(Default)]
pub struct Parts {
    pub street: String,
    /// The numbers and letters of the house, the block and the flat, in that order.
    pub numbers: Vec<String>,
    pub floor: Option<String>,
}

fn fold(text: &str) -> String {
    let (categories, invisible) =
        (CodePointMapData::<GeneralCategory>::new(), CodePointSetData::new::<DefaultIgnorableCodePoint>());
    let apart = DecomposingNormalizerBorrowed::new_nfkd().normalize(text).to_lowercase();
    let is_kept = |it: &char| categories.get(*it) != GeneralCategory::NonspacingMark && !invisible.contains(*it);
    let plain = String::from_iter(apart.chars().filter(is_kept)).replace('ı', "i").replace('ß', "ss");
    // Decomposing has also split each Hangul syllable into its letters.
    ComposingNormalizerBorrowed::new_nfc().normalize(&plain).into_owned()
}

pub fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut is_attached) = (Vec::<Token>::new(), false);
    for character in fold(text).chars() {
        let class = match character {
            '0'..='9' => Class::Number,
            _ if !character.is_alphanumeric() => {
                is_attached = false;
                continue;
            }
            '\u{3000}'.. => Class::EastAsian,
            _ => Class::Word,
        };
        match tokens.last_mut().filter(|last| is_attached && last.class == class) {
            Some(last) if last.text == "0" => last.text = character.into(),
            Some(last) => last.text.push(character),
            None => tokens.push(Token { class, text: character.into(), is_attached }),
        }
        is_attached = true;
    }
    tokens
}
