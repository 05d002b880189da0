//! Drops: the draw, the line, the limit across sizes, and the races between them.

mod audit;
mod draw;
pub mod judge;
mod limits;
mod line;
mod pages;
mod races;
mod settings;

use firstcome_tests::{Reply, Shop, eventually};
use serde_json::{Value, json};

/// Waits until the entry has this status, and returns it.
async fn once(shop: &Shop, entry: &Reply, status: &str) -> Value {
    let read = async || Some(shop.admin().get(&entry.path()).await.json).filter(|now| now["status"] == status);
    eventually(&format!("an entry is {status}"), read).await
}

async fn check_out(shop: &Shop, entry: &Value) -> Reply {
    let customer = shop.customer(entry["customer_id"].as_str().unwrap());
    customer.insist("/v1/orders?wait=30", json!({ "holds": [entry["hold_id"]] })).await
}

async fn restock(shop: &Shop, sku: &str, units: i64) {
    shop.admin().insist(&format!("/v1/products/{sku}/adjustments"), json!({ "delta": units })).await.expect(200);
}

/// The drop's entries, by rank. Those that have none come first.
async fn by_rank(shop: &Shop, drop: &str) -> Vec<Value> {
    let id = drop.rsplit('/').next().unwrap();
    let mut entries = shop.admin().list(&format!("/v1/entries?drop_id={id}&limit=1000")).await;
    entries.sort_by_key(|entry| entry["rank"].as_i64());
    entries
}
