//! Drops: the draw, the line, the limit across sizes, and the races between them.

mod acceptance;
mod audit;
mod course;
mod deadlines;
mod disqualifying;
mod draw;
pub mod judge;
mod limits;
mod line;
mod lists;
mod load;
mod messages;
mod pages;
mod races;
mod settings;
mod stages;
mod strikes;

use firstcome_tests::{Client, Mail, MailServer, Reply, Shop, eventually, until};
use serde_json::{Value, json};

/// Waits until the entry has this status, and returns it.
pub async fn once(shop: &Shop, entry: &Reply, status: &str) -> Value {
    let read = async || Some(shop.admin().get(&entry.path()).await.json).filter(|now| now["status"] == status);
    eventually(&format!("an entry is {status}"), read).await
}

/// Enters for one unit, and does not wait for a worker.
pub async fn leave_entry(customer: &Client, drop: &str, sku: &str) -> Reply {
    let entry = customer.post_until_final(&format!("{drop}/entries"), json!({ "skus": [sku] })).await;
    assert!(entry.status < 300, "{}", entry.text);
    entry
}

/// Returns the path of a record's waiting page.
fn link(record: &Reply) -> String {
    format!("/status/{}", record.json["status_url"].as_str().unwrap().rsplit('/').next().unwrap())
}

async fn assert_shows(browser: &Client, path: &str, words: &[&str]) {
    let page = browser.get(path).await.text;
    words.iter().for_each(|words| assert!(page.contains(words), "`{words}` is not in {page}"));
}

/// Counts the customer's mails that contain these words.
fn mails_with(server: &MailServer, customer: &str, words: &str) -> usize {
    let address = format!("{customer}@home.example");
    let is_it = |mail: &&Mail| mail.recipients.concat().eq_ignore_ascii_case(&address) && mail.text().contains(words);
    server.mails().iter().filter(is_it).count()
}

async fn await_mail(server: &MailServer, customer: &str, words: &str) {
    until(&format!("{customer} has a mail with `{words}`"), async || mails_with(server, customer, words) > 0).await;
}

pub async fn check_out(shop: &Shop, entry: &Value) -> Reply {
    let customer = shop.customer(entry["customer_id"].as_str().unwrap());
    customer.post_until_final("/v1/orders?wait=30", json!({ "holds": [entry["hold_id"]] })).await
}

pub async fn restock(shop: &Shop, sku: &str, units: i64) {
    shop.admin()
        .post_until_final(&format!("/v1/products/{sku}/adjustments"), json!({ "delta": units }))
        .await
        .expect(200);
}

/// Returns the drop's entries, sorted by rank. Entries without a rank come first.
async fn by_rank(shop: &Shop, drop: &str) -> Vec<Value> {
    let id = drop.rsplit('/').next().unwrap();
    let mut entries = shop.admin().list(&format!("/v1/entries?drop_id={id}&limit=1000")).await;
    entries.sort_by_key(|entry| entry["rank"].as_i64());
    entries
}
