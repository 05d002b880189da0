//! Where an order goes, and how it was sent.

use std::{collections::BTreeMap, fmt, sync::LazyLock};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Timestamp;

/// A postal address, a telephone number, or both.
#[serde_with::skip_serializing_none]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Shipping {
    pub name: Option<String>,
    pub line1: Option<String>,
    pub line2: Option<String>,
    pub city: Option<String>,
    pub region: Option<String>,
    pub postal_code: Option<String>,
    /// An ISO 3166 code of two letters.
    pub country: Option<String>,
    pub phone: Option<String>,
}

impl Shipping {
    pub const FIELDS: [&str; 8] = ["name", "line1", "line2", "city", "region", "postal_code", "country", "phone"];

    /// Returns the values in the order of [`Self::FIELDS`].
    pub fn values(&self) -> [Option<&str>; 8] {
        let Self { name, line1, line2, city, region, postal_code, country, phone } = self;
        [name, line1, line2, city, region, postal_code, country, phone].map(Option::as_deref)
    }

    pub fn has_address(&self) -> bool {
        self.line1.is_some()
    }

    /// Returns this address and this phone. Whichever of the two is missing is taken from `other`.
    pub fn or(&self, other: &Self) -> Self {
        let phone = self.phone.clone().or_else(|| other.phone.clone());
        Self { phone, ..if self.has_address() { self } else { other }.clone() }
    }

    /// Returns enough for the customer to recognise the address, and too little for a stranger to find the customer.
    pub fn in_outline(&self) -> String {
        let digits = self.phone.iter().flat_map(|phone| phone.chars()).filter(char::is_ascii_digit);
        let ending = String::from_iter(digits.clone().skip(digits.count().saturating_sub(2)));
        let (phone, Self { city, postal_code, country, .. }) =
            (self.phone.as_ref().map(|_| format!("…{ending}")), self.clone());
        Self { city, postal_code, country, phone, ..Self::default() }.in_one_line()
    }

    pub fn in_one_line(&self) -> String {
        Vec::from_iter(self.values().into_iter().flatten()).join(", ")
    }
}

/// The values are left out, so that they cannot reach a log.
impl fmt::Debug for Shipping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Shipping")
    }
}

/// Returns each country's ISO 3166 code and its English name, sorted by name.
pub fn countries() -> impl Iterator<Item = (&'static str, &'static str)> {
    static ALL: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
        let assigned = iso_country::data::all().into_iter().map(|country| (country.name, country.alpha2));
        // Kosovo has a code that carriers use, although ISO has not assigned it.
        assigned.chain([("Kosovo", "XK")]).collect()
    });
    ALL.iter().map(|(name, code)| (*code, *name))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fulfilment {
    pub reference: String,
    pub tracking_url: Option<String>,
    pub at: Timestamp,
    /// The order's version after it was fulfilled.
    pub version: i64,
}
