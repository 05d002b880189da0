//! [`Details`] as abbreviated JSON in MySQL. The field `v` is the version of the format. Migrations convert older versions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    CampaignId, ChosenProduct, ClaimDetails, Code, Details, DropId, EntryDetails, HoldDetails, InvitationId, Kind,
    OrderDetails, OrderLine, RecordId, Shipping, StaffNote, StockId,
    abbreviations::{abbreviate, expand},
    details::is_zero,
};

const VERSION: u64 = 2;

/// A later release wrote the details. This release cannot settle the record, because it could miss a new term.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the record's details have version {0}, which this release cannot read")]
pub struct UnknownVersion(pub u64);

#[serde_with::skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    v: Option<u64>,
    lines: Vec<OrderLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    holds: Vec<RecordId>,
    coupon: Option<Code>,
    #[serde(skip_serializing_if = "is_zero")]
    discount: i64,
    currency: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    metadata: BTreeMap<String, String>,
    shipping: Option<Box<Shipping>>,
    by_staff: Option<StaffNote>,
    exchange_of: Option<RecordId>,
    campaign: Option<CampaignId>,
    invitation: Option<InvitationId>,
    entry: Option<RecordId>,
    drop: Option<DropId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<ChosenProduct>,
    commitment: Option<String>,
}

/// The only field that can be read from details in an unknown format.
#[derive(Deserialize)]
struct OnlyVersion {
    v: u64,
}

impl Details {
    pub fn encode(&self) -> Vec<u8> {
        let base = Stored { v: Some(VERSION), ..Stored::default() };
        let stored = match self.clone() {
            Self::Order(OrderDetails {
                lines,
                holds,
                coupon,
                discount,
                currency,
                metadata,
                shipping,
                by_staff,
                exchange_of,
            }) => Stored {
                lines,
                holds,
                coupon,
                discount,
                currency: Some(currency),
                metadata,
                shipping,
                by_staff,
                exchange_of,
                ..base
            },
            Self::Hold(HoldDetails { line, currency, entry }) => {
                Stored { lines: vec![line], currency: Some(currency), entry, ..base }
            }
            Self::Claim(ClaimDetails { line, campaign, invitation }) => {
                Stored { lines: vec![line], campaign: Some(campaign), invitation, ..base }
            }
            Self::Entry(EntryDetails { line, drop, choices, commitment, shipping }) => {
                Stored { lines: vec![line], drop: Some(drop), choices, commitment: Some(commitment), shipping, ..base }
            }
            Self::Damaged => base,
        };
        abbreviate(&serde_json::to_vec(&stored).expect("details have string keys"))
    }

    /// Returns the bytes that the stored details contain if and only if they have an order line of this stock. A user's
    /// text cannot match, because its control characters are escaped.
    pub fn start_of_line(stock: StockId) -> Vec<u8> {
        abbreviate(format!(r#"{{"stock":{},"#, stock.0).as_bytes())
    }

    /// The stored details contain one of the two results if and only if they have an order line of this drop.
    pub fn marks_of_drop(drop: StockId) -> [Vec<u8>; 2] {
        [',', '}'].map(|end| abbreviate(format!(r#""drop":{}{end}"#, drop.0).as_bytes()))
    }

    pub fn decode(kind: Kind, stored: &[u8]) -> Result<Self, UnknownVersion> {
        let json = &expand(stored);
        let stored: Stored = serde_json::from_slice(json).unwrap_or_else(|_| Stored {
            v: serde_json::from_slice(json).ok().map(|OnlyVersion { v }| v),
            ..Stored::default()
        });
        match stored.v {
            Some(VERSION) => Ok(stored.into_details(kind).unwrap_or(Self::Damaged)),
            None => Ok(Self::Damaged),
            Some(unknown) => Err(UnknownVersion(unknown)),
        }
    }
}

impl Stored {
    fn into_details(self, kind: Kind) -> Option<Details> {
        let Self {
            mut lines, holds, coupon, discount, currency, metadata, entry, invitation, choices, shipping, ..
        } = self;
        let is_valid = |(index, line): (usize, &OrderLine)| {
            (1..=i64::from(i32::MAX)).contains(&line.quantity)
                && (0..=line.quantity).contains(&line.held)
                && lines[..index].iter().all(|other| other.stock != line.stock)
        };
        if !lines.iter().enumerate().all(is_valid) {
            return None;
        }
        Some(match (kind, lines.as_slice()) {
            (Kind::Order, [_, ..]) => {
                let (currency, by_staff, exchange_of) = (currency?, self.by_staff, self.exchange_of);
                Details::Order(OrderDetails {
                    lines,
                    holds,
                    coupon,
                    discount,
                    currency,
                    metadata,
                    by_staff,
                    shipping,
                    exchange_of,
                })
            }
            (Kind::Hold, [OrderLine { held: 0, seconds: Some(_), .. }]) => {
                Details::Hold(HoldDetails { line: lines.pop()?, currency: currency?, entry })
            }
            (Kind::Claim, [OrderLine { quantity: 1, held: 0, limit: Some(1), .. }]) => {
                Details::Claim(ClaimDetails { line: lines.pop()?, campaign: self.campaign?, invitation })
            }
            (Kind::Entry, [OrderLine { held: 0, drop: Some(_), .. }]) if !choices.is_empty() => {
                let (drop, commitment) = (self.drop?, self.commitment?);
                Details::Entry(EntryDetails { line: lines.pop()?, drop, choices, commitment, shipping })
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stock_is_found_in_the_stored_form_and_metadata_cannot_pass_for_one() {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let metadata = [("stock".into(), "2,".into()), ("x".into(), text(Details::start_of_line(StockId(3))))].into();
        let order = OrderDetails { lines: vec![OrderLine::of(StockId(12), 1)], metadata, ..OrderDetails::default() };
        let stored = text(Details::Order(order).encode());
        let found = [1, 2, 3, 12].map(|stock| stored.contains(&text(Details::start_of_line(StockId(stock)))));
        assert_eq!(found, [false, false, false, true]);
    }

    #[test]
    fn an_unknown_version_is_refused_whatever_its_shape() {
        for json in [r#"{"v":3,"lines":[{"stock":1,"quantity":1}],"currency":"USD"}"#, r#"{"v":3,"lines":7}"#] {
            assert_eq!(Details::decode(Kind::Order, json.as_bytes()), Err(UnknownVersion(3)));
        }
    }

    #[test]
    fn what_does_not_fit_its_kind_is_damaged() {
        let twice = r#"{"v":2,"lines":[{"stock":1,"quantity":1},{"stock":1,"quantity":1}],"currency":"USD"}"#;
        let no_campaign = r#"{"v":2,"lines":[{"stock":1,"quantity":1,"limit":1}]}"#;
        for (kind, json) in [(Kind::Order, "garbage"), (Kind::Order, twice), (Kind::Claim, no_campaign)] {
            assert_eq!(Details::decode(kind, json.as_bytes()), Ok(Details::Damaged));
        }
    }
}
