//! Who a file is for.

use std::fmt::Display;

use chrono_tz::Tz;
use firstcome_core::domain::{Currency, Timestamp};

use super::csv::{self, Cell};

#[derive(Clone, Copy)]
pub enum Style {
    /// Values as in JSON.
    Program,
    /// Values as on the console's pages, with times in this zone.
    Spreadsheet(Tz),
}

impl Style {
    pub(super) fn time(self, time: impl Into<Option<Timestamp>>) -> Cell {
        match self {
            Self::Program => csv::optional(time.into()),
            Self::Spreadsheet(zone) => {
                csv::optional(time.into().map(|it| it.in_zone(zone).format("%Y-%m-%d %H:%M:%S")))
            }
        }
    }

    /// The start or the end of a report's period, whose days are those of `zone`.
    pub(super) fn bound(self, time: Timestamp, zone: Tz) -> Cell {
        match self {
            Self::Program => csv::text(time.in_zone(zone).to_rfc3339()),
            Self::Spreadsheet(_) => self.time(time),
        }
    }

    pub(super) fn money(self, minor_units: i128, currency: Currency) -> Cell {
        match self {
            Self::Program => csv::number(minor_units),
            Self::Spreadsheet(_) => csv::decimal(minor_units, currency),
        }
    }

    /// An id, a SKU or a name, which a spreadsheet must not take for a number or a date.
    pub(super) fn label(self, label: impl Display) -> Cell {
        match self {
            Self::Program => csv::text(label),
            Self::Spreadsheet(_) => csv::verbatim(label.to_string()),
        }
    }

    pub(super) fn label_if(self, label: Option<impl Display>) -> Cell {
        self.label(label.map(|label| label.to_string()).unwrap_or_default())
    }
}
