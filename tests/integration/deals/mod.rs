//! Drops with their own prices and caps, a product's calendar of drops, staff orders and exchanges.

mod access_codes;
mod calendar;
mod caps;
mod exchanges;
mod imports;
mod line;
mod staff;

use firstcome_tests::{Shop, column};
use serde_json::Value;

fn id_of(drop: &str) -> &str {
    drop.rsplit('/').next().unwrap()
}

/// Returns how many units of each item the drop can still sell.
async fn available(shop: &Shop, drop: &str) -> Vec<Value> {
    column(shop.admin().get(drop).await.expect(200)["items"].as_array().unwrap(), "available")
}
