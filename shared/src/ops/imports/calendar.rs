//! What the earlier rows of a file of drops have planned. A check writes nothing, so it must remember those plans to find
//! the rows that contradict each other.

use std::collections::{BTreeMap, HashMap};

use firstcome_core::{
    domain::{DropSettings, Sku, Timestamp},
    input::sheet::Row,
};
use serde_json::Value;

/// Identifies a drop in a file: its name in lower case, and its start.
pub type Key = (String, Timestamp);

#[derive(Default)]
pub struct Calendar {
    pub drops: HashMap<Key, DropSettings>,
    /// The values that rows have given to the settings of a whole drop, each with the row's number.
    values: HashMap<Key, Vec<(String, Value, u32)>>,
    /// For each product, the end and the row of each of its selling periods, by the period's start.
    periods: HashMap<Sku, BTreeMap<Timestamp, (Timestamp, u32)>>,
}

impl Calendar {
    /// Refuses the row if it gives the drop another value for a setting than an earlier row did.
    pub fn compare_settings(&mut self, key: &Key, row: &mut Row) {
        let known = self.values.entry(key.clone()).or_default();
        for (name, value) in row.fields.clone() {
            match known.iter().find(|(other, ..)| *other == name) {
                Some((_, earlier, _)) if *earlier == value => {}
                Some((.., number)) => {
                    row.refuse(&name, format!("differs from row {number}, which is of the same drop"))
                }
                None => known.push((name, value, row.number)),
            }
        }
    }

    /// Refuses the row if an earlier row sells the same product at the same time.
    pub fn reserve_period(&mut self, sku: &Sku, settings: &DropSettings, row: &mut Row) {
        let (periods, from, until) =
            (self.periods.entry(sku.clone()).or_default(), settings.terms.sells_from(), settings.terms.ends_at);
        match periods.range(..until).next_back().filter(|(_, (end, _))| *end > from) {
            Some((_, (_, number))) => {
                row.refuse("sku", format!("is also in row {number}, whose selling period would overlap"))
            }
            None => _ = periods.insert(from, (until, row.number)),
        }
    }
}
