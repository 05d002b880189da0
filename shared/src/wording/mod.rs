//! All text that customers read, in their language. A page and a mail about the same thing show the same [`Summary`].

mod color;
mod entries;
mod language;
mod summary;
#[cfg(test)]
mod tests;
mod vocabulary;

use chrono::{Datelike, Offset};
use chrono_tz::Tz;
use firstcome_core::domain::{Currency, Timestamp};
use fluent_bundle::{FluentArgs, FluentValue};

pub use self::{
    color::Color,
    language::Language,
    summary::{Countdown, Summary, Tone},
    vocabulary::VOCABULARY,
};

/// The language and the time zone in which texts are written for one reader.
#[derive(Clone, Copy, Default)]
pub struct Wording {
    pub language: Language,
    pub zone: Tz,
}

impl Wording {
    pub fn text(&self, key: &str) -> String {
        self.fill(key, [])
    }

    fn fill<const N: usize>(&self, key: &str, arguments: [(&str, FluentValue); N]) -> String {
        self.language.format(key, &FluentArgs::from_iter(arguments))
    }

    /// Returns the message `key`, with this text as its `value` variable.
    pub fn with(&self, key: &str, value: impl ToString) -> String {
        self.fill(key, [("value", value.to_string().into())])
    }

    /// Returns the message `key`, with this time as its `time` variable.
    pub fn at(&self, key: &str, time: Timestamp) -> String {
        self.fill(key, [("time", self.time(time).into())])
    }

    pub fn number(&self, number: i64) -> String {
        let (mut digits, mark) = (number.to_string(), self.text("group-mark"));
        for place in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert_str(place, &mark);
        }
        digits
    }

    pub fn money(&self, minor_units: i64, currency: Currency) -> String {
        let mut amount = self.number(minor_units / 10_i64.pow(currency.decimals()));
        if let Some((_, fraction)) = currency.decimal(minor_units).split_once('.') {
            amount.extend([&self.text("decimal-mark"), fraction]);
        }
        self.fill("money", [("amount", amount.into()), ("currency", currency.to_string().into())])
    }

    /// Writes a local time with its offset from UTC. Unlike the name of a time zone, an offset needs no translation.
    pub fn time(&self, time: Timestamp) -> String {
        let local = time.in_zone(self.zone);
        let zone = match local.offset().fix().local_minus_utc() {
            0 => "UTC".to_owned(),
            seconds if seconds % 3600 == 0 => format!("UTC{:+}", seconds / 3600),
            _ => local.format("UTC%:z").to_string(),
        };
        let clock = local.format("%H:%M").to_string();
        let [year, month, day] = [local.year() as u32, local.month(), local.day()].map(FluentValue::from);
        self.fill(
            "time",
            [("year", year), ("month", month), ("day", day), ("clock", clock.into()), ("zone", zone.into())],
        )
    }
}
