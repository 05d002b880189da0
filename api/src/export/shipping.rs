//! The columns about a record's address, and about how an order was sent.

use firstcome_core::domain::{Kind, Record, Shipping};

use super::{
    Style,
    csv::{Cell, optional, text},
};

const ADDRESS: [&str; Shipping::FIELDS.len()] = [
    "shipping_name",
    "shipping_line1",
    "shipping_line2",
    "shipping_city",
    "shipping_region",
    "shipping_postal_code",
    "shipping_country",
    "shipping_phone",
];

pub fn columns(kind: Kind) -> Vec<&'static str> {
    match kind {
        Kind::Order => [&ADDRESS[..], &["fulfilled_at", "fulfilment_reference", "tracking_url"]].concat(),
        Kind::Entry => [&ADDRESS[..], &["duplicate"]].concat(),
        Kind::Hold | Kind::Claim => Vec::new(),
    }
}

pub fn cells(Record { kind, details, state, .. }: &Record, style: Style) -> Vec<Cell> {
    let address = details.shipping().map(Shipping::values).unwrap_or_default().map(|part| style.label_if(part));
    let sent = state.fulfilment.as_deref();
    let rest = match kind {
        Kind::Order => vec![
            style.time(sent.map(|it| it.at)),
            style.label_if(sent.map(|it| &it.reference)),
            optional(sent.and_then(|it| it.tracking_url.as_ref())),
        ],
        Kind::Entry => vec![text(state.is_duplicate())],
        Kind::Hold | Kind::Claim => return Vec::new(),
    };
    address.into_iter().chain(rest).collect()
}
