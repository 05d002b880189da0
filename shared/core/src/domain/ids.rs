use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ulid::Ulid;

use super::{Invalid, Timestamp};

/// The row that counts a product or a campaign, or is the lock of a drop. Users never see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StockId(pub i64);

fn parse_ulid(text: &str) -> Result<Ulid, Invalid> {
    let text = text.trim();
    // The parser would wrap a first character above 7, giving one id several spellings.
    let fits = text.starts_with(|first| ('0'..='7').contains(&first));
    Ulid::from_string(text).ok().filter(|_| fits).ok_or(Invalid("must be a ULID of 26 letters and digits"))
}

/// People mistake O for 0, and I or L for 1, and copy a long code in groups. Crockford's alphabet allows for both.
fn parse_code(text: &str) -> Result<Ulid, Invalid> {
    let is_gap = |it: char| it.is_whitespace() || matches!(it, '-' | '\u{2010}'..='\u{2015}');
    let meant = text.chars().filter(|&it| !is_gap(it)).map(|it| match it {
        'O' | 'o' => '0',
        'I' | 'i' | 'L' | 'l' => '1',
        other => other,
    });
    parse_ulid(&String::from_iter(meant))
}

/// An id that is made of a time and 80 random bits.
pub trait TimedId: Ord {
    fn new(at: Timestamp, random: u128) -> Self;
}

macro_rules! ulid {
    ($(#[$meta:meta])* $name:ident, $parse:ident, $pattern:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(Ulid);

        impl TimedId for $name {
            fn new(at: Timestamp, random: u128) -> Self {
                Self(Ulid::from_parts(at.millis().max(0) as u64, random))
            }
        }

        impl $name {
            /// The lowest id of that moment.
            pub fn first_at(at: Timestamp) -> Self {
                Self::new(at, 0)
            }

            pub fn time(self) -> Timestamp {
                Timestamp::from_millis(self.0.timestamp_ms() as i64)
            }

            pub const fn from_bytes(bytes: [u8; 16]) -> Self {
                Self(Ulid::from_bytes(bytes))
            }

            pub const fn to_bytes(self) -> [u8; 16] {
                self.0.to_bytes()
            }
        }

        impl FromStr for $name {
            type Err = Invalid;

            fn from_str(text: &str) -> Result<Self, Invalid> {
                $parse(text).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        json_string!($name, |schema| schema.pattern(Some($pattern)));
    };
}

macro_rules! public_ulids {
    ($($(#[$meta:meta])* $name:ident),*) => {$(
        ulid!($(#[$meta])* $name, parse_ulid, "^ *[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25} *$");

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

public_ulids!(
    /// An order, a hold, a claim or an entry.
    RecordId,
    CampaignId,
    DropId,
    KeyId,
    /// One login to the console.
    SessionId,
    InvitationId,
    /// A webhook, or one of the two kinds of mail.
    ChannelId,
    DeliveryId,
    DiscrepancyId,
    /// Stands for a customer in one event.
    MentionId,
    /// One run of one program.
    ReplicaId
);

impl RecordId {
    /// The first moment that has no lower id.
    pub fn end_of_those_below(self) -> Timestamp {
        if self == Self::first_at(self.time()) { self.time() } else { self.time().next() }
    }
}

ulid!(
    /// A coupon's code. It is worth money, so `Debug` hides it.
    Code,
    parse_code,
    "^[ -]*([0-9A-TV-Za-tv-z][ -]*){26}$"
);

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Code(hidden)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_people_type_it() {
        let code: Code = "01ARZ3NDEKTSV4RRFFQ69G5FAV".parse().unwrap();
        assert_eq!(" 01arz3ndektsv4rrffq69g5fav\n".parse(), Ok(code));
        assert_eq!("Ol-ARZ3-NDEK TSV4–RRFFQ69G5FAV".parse(), Ok(code));
        assert!("81ARZ3NDEKTSV4RRFFQ69G5FAV".parse::<Code>().is_err());
        assert!(!format!("{code:?}").contains("01ARZ"));
    }
}
