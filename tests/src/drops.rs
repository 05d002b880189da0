//! Setting up drops, and entering them.

use serde_json::{Value, json};

use crate::{Client, Reply, Shop, eventually, shop::merged, until};

/// The start of a drop that takes entries until [`Shop::start_drop`].
const FAR_START: &str = "2099-01-01T00:00:00Z";

impl Shop {
    /// Creates products with these SKUs and units, and a drop of them that takes entries for its draw. Returns the
    /// drop's path.
    pub async fn add_drop(&self, sizes: &[(&str, i64)], further: Value) -> String {
        for (sku, units) in sizes {
            self.add_product(sku, *units, json!({})).await;
        }
        let drop = self.post_drop(&Vec::from_iter(sizes.iter().map(|(sku, _)| *sku)), further).await.expect(201);
        format!("/v1/drops/{}", drop["id"].as_str().unwrap())
    }

    /// Works like [`Self::add_drop`], but the drop has already started, without a draw.
    pub async fn add_open_drop(&self, sizes: &[(&str, i64)], further: Value) -> String {
        self.add_drop(sizes, merged(json!({ "starts_at": "2020-01-01T00:00:00Z" }), further)).await
    }

    pub async fn post_drop(&self, skus: &[&str], further: Value) -> Reply {
        let drop = json!({
            "name": "Runner", "skus": skus, "limit_per_customer": 1,
            "entries_open_at": "2020-01-01T00:00:00Z", "starts_at": FAR_START, "ends_at": "2999-01-01T00:00:00Z",
        });
        self.admin().post("/v1/drops", merged(drop, further)).await
    }

    /// Sends the request to create a drop of these items that is selling now, with any further fields.
    pub async fn post_deal(&self, items: Value, further: Value) -> Reply {
        let deal = json!({ "name": "Deal", "items": items, "starts_at": "2020-01-01T00:00:00Z", "ends_at": "2999-01-01T00:00:00Z" });
        self.admin().post("/v1/drops", merged(deal, further)).await
    }

    /// Like [`Self::post_deal`], but returns the drop's path.
    pub async fn add_deal(&self, items: Value, further: Value) -> String {
        format!("/v1/drops/{}", self.post_deal(items, further).await.expect(201)["id"].as_str().unwrap())
    }

    /// Waits until `count` of the drop's entries have this status.
    pub async fn await_entries(&self, drop: &str, status: &str, count: usize) {
        let has_them = async || self.admin().get(drop).await.json["entries"][status] == count;
        until(&format!("{count} entries are {status}"), has_them).await;
    }

    /// Moves the start of every drop that starts at `FAR_START` to now, so that a test need not wait.
    pub async fn start_drop(&self) {
        let (far, now) = (crate::time(&json!(FAR_START)).timestamp_millis(), crate::in_seconds(0));
        let millis = crate::time(&now).timestamp_millis();
        self.sql(&format!(
            r#"BEGIN; 
               UPDATE drops SET terms = REPLACE(terms, '"{FAR_START}"', '{now}');
               UPDATE draws SET closes_at = {millis} WHERE closes_at = {far};
               UPDATE runs SET due_at = {millis} WHERE kind = 'draw' AND due_at = {far}; COMMIT"#
        ))
        .await;
    }

    /// Waits until the drop's draw has this status, and returns it.
    pub async fn await_draw(&self, drop: &str, status: &str) -> Value {
        let read = async || {
            Some(self.apis[0].client.get(&format!("{drop}/draw")).await.json).filter(|it| it["status"] == status)
        };
        eventually(&format!("the draw is {status}"), read).await
    }
}

impl Client {
    /// Enters for one unit, and waits for the outcome.
    pub async fn enter(&self, drop: &str, skus: &[&str]) -> Reply {
        self.post_until_final(&format!("{drop}/entries?wait=30"), json!({ "skus": skus })).await
    }
}
