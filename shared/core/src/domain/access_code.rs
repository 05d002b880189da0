use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use super::{CustomerId, RateLimit};

/// A presale code. People type it from a poster or a mail, so letter case, spaces and dashes make no difference.
#[derive(Clone, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct AccessCode(pub String);

impl AccessCode {
    /// A code needs at least this many characters besides spaces and dashes.
    pub const MIN_CHARACTERS: usize = 4;

    /// The limit on the wrong codes that a customer may send.
    pub fn wrong_guesses(customer: &CustomerId) -> RateLimit {
        RateLimit::new("access code", customer, 10, Duration::from_mins(10))
    }

    pub fn matches(&self, typed: &Self) -> bool {
        self.characters() == typed.characters()
    }

    /// Returns the characters that count, in lower case.
    pub fn characters(&self) -> Vec<char> {
        let plain = icu_normalizer::ComposingNormalizer::new_nfkc().normalize(&self.0).to_lowercase();
        plain.chars().filter(|it| !it.is_whitespace() && !"-‐–—".contains(*it)).collect()
    }
}

/// The code is left out, so that it cannot reach a log.
impl fmt::Debug for AccessCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AccessCode")
    }
}
