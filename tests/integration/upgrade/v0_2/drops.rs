//! Each old drop takes its next step.

use firstcome_tests::{Client, Shop, assert_fields};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{access::holder, issued, record};
use crate::upgrade::fixture::text;

fn drop_path(name: &str) -> String {
    format!("/v1/drops/{}", issued(&format!("drops/{name}")))
}

async fn owner(shop: &Shop, entry: &str) -> Client {
    shop.customer(text(&shop.admin().get(entry).await.expect(200)["customer_id"]))
}

/// Repeats the draw by the published algorithm, and returns its entries in order of rank.
async fn verify_draw(shop: &Shop, drop: &str) -> Vec<Value> {
    let draw = shop.await_draw(drop, "drawn").await;
    let list = shop.apis[0].client.get(&format!("{drop}/draw/entries")).await.text;
    let secret = hex::decode(text(&draw["secret"])).unwrap();
    let value = draw["public_value"].as_str().unwrap_or_default();
    let seed = Sha256::new().chain_update(&secret).chain_update(Sha256::digest(&list)).chain_update(value).finalize();
    assert_eq!(text(&draw["commitment"]), hex::encode(Sha256::digest(&secret)));
    assert_eq!(text(&draw["entries_hash"]), hex::encode(Sha256::digest(&list)));
    assert_eq!(text(&draw["seed"]), hex::encode(seed));

    let mut ids = Vec::from_iter(list.lines());
    ids.sort_by_key(|id| Sha256::new().chain_update(seed).chain_update(id).finalize());
    let mut entries = Vec::new();
    for id in ids {
        let entry = shop.admin().get(&format!("/v1/entries/{id}")).await.expect(200);
        assert_eq!(entry["rank"], entries.len() + 1, "{entry}");
        entries.push(entry);
    }
    entries
}

pub async fn check_upcoming(shop: &Shop) {
    let (drop, ada) = (drop_path("upcoming"), shop.customer("ada"));
    assert_eq!(ada.enter(&drop, &["upcoming-s"]).await.verdict(), "not_started");
    shop.admin().patch(&drop, json!({ "entries_open_at": "2020-01-01T00:00:00Z" })).await.expect(200);
    assert_eq!(ada.enter(&drop, &["upcoming-s"]).await.verdict(), "waiting");
}

pub async fn check_open(shop: &Shop) {
    let drop = drop_path("open");
    let second = shop.customer("ada").enter(&drop, &["open-s"]).await.expect_problem(409, "already_entered");
    assert_eq!(second["entry_id"], issued("records/open-entry"));
    // This customer had left the line.
    assert_eq!(shop.customer("cem").enter(&drop, &["open-m"]).await.verdict(), "waiting");
    // The button on the page behind an old link leaves the line.
    let button = format!("{}?version=2", issued("status_links/pair-entry"));
    assert_eq!(shop.apis[0].client.post(&button, json!({})).await.status, 303);
    assert_fields(&shop.admin().get(&drop).await.expect(200)["entries"], json!({ "waiting": 3, "left": 2 }));
}

pub async fn check_early_access(shop: &Shop) {
    assert_eq!(shop.customer("bob").order("early-s", 1).await.verdict(), "not_started");
    assert_eq!(holder(shop, "tokens/vip").order("early-s", 1).await.verdict(), "confirmed");
    // This order and the one from the old release have used up the two units of early access.
    let token = shop.admin().post("/v1/customers/cem/tokens", json!({ "groups": ["vip"] })).await.expect(200);
    assert_eq!(shop.apis[0].client.with_bearer(text(&token["token"])).order("early-s", 1).await.verdict(), "sold_out");
}

/// The old programs had closed and published the draw's list. The saved answers contain its hash and the commitment.
pub async fn check_closed(shop: &Shop) {
    let (admin, drop) = (shop.admin(), drop_path("closed"));
    assert_eq!(shop.customer("quick").order("closed-s", 1).await.verdict(), "not_started");
    let closed = shop.await_draw(&drop, "closed").await;
    let value = "8f1c0a5be4d2977360c1f5ab3e8d4c2b19a7f6e05d3c8b2a4f1e9d7c6b5a4038";
    admin.post(&format!("{drop}/draw"), json!({ "public_value": value })).await.expect(200);
    let drawn = shop.await_draw(&drop, "drawn").await;
    let (commitment, entries_hash) = (&closed["commitment"], &closed["entries_hash"]);
    assert_fields(&drawn, json!({ "commitment": commitment, "entries_hash": entries_hash, "public_value": value }));

    let ranked = verify_draw(shop, &drop).await;
    let mut line = Vec::from_iter(ranked.iter().map(|entry| format!("/v1/entries/{}", text(&entry["id"]))));
    assert_eq!(line.len(), 4);
    line.push(record("entries", "closed-late-entry"));
    // There are two units. The first winner keeps one, and the other is offered to each later entry in turn.
    admin.await_status(&line[0], "offered").await;
    pass_the_offer_down(shop, &line[1..]).await;
}

pub async fn check_live(shop: &Shop) {
    let (admin, drop) = (shop.admin(), drop_path("live"));
    assert_eq!(verify_draw(shop, &drop).await.len(), 8);
    assert_eq!(shop.customer("quick").order("live-s", 1).await.verdict(), "sold_out");
    let buyer = owner(shop, &record("entries", "ordered-entry")).await;
    assert_eq!(buyer.enter(&drop, &["live-m"]).await.verdict(), "limit_reached");
    let newcomer = shop.customer("newcomer").enter(&drop, &["live-s"]).await;
    assert_fields(&newcomer.json, json!({ "status": "waiting", "rank": null, "position": 7 }));

    let (first, second) = (record("entries", "first-offer"), record("entries", "second-offer"));
    let checkout = json!({ "holds": [issued("records/first-offer-hold")] });
    let order = owner(shop, &first).await.post("/v1/orders?wait=30", checkout).await;
    assert_fields(&order.expect(200), json!({ "status": "confirmed", "total": 15_000 }));
    assert_eq!(admin.get(&first).await.outcome(), "ordered");

    let release = format!("{}/release", record("holds", "second-offer-hold"));
    assert_eq!(owner(shop, &second).await.post(&release, json!({})).await.verdict(), "released");
    let mut line = Vec::from_iter((1..=6).map(|place| record("entries", &format!("line-{place}"))));
    line.push(newcomer.path());
    pass_the_offer_down(shop, &line).await;

    // One offer to this customer lapsed under the old release, so the next lapse is their second strike.
    admin.patch(&drop, json!({ "offer_seconds": 1 })).await.expect(200);
    let customer = owner(shop, &record("entries", "lapsed-entry")).await;
    admin.await_status(&customer.enter(&drop, &["live-s"]).await.path(), "lapsed").await;
    assert_eq!(customer.enter(&drop, &["live-s"]).await.verdict(), "too_many_strikes");
    assert_eq!(shop.counts("live-s").await, [1, 0, 3]);

    // What the old release sold counts toward a cap that is set now, and is in the drop's results.
    let orders = admin.list(&format!("/v1/orders?drop_id={}", issued("drops/live"))).await;
    assert!(orders.len() > 1 && orders.iter().all(|order| order["lines"][0]["drop_id"] == issued("drops/live")));
    let too_low = admin.patch(&drop, json!({ "capacity": 1 })).await.expect_problem(422, "invalid");
    let results = admin.get(&format!("{drop}/results")).await.expect(200);
    let sum = |field| results["items"].as_array().unwrap().iter().map(|it| it[field].as_i64().unwrap()).sum::<i64>();
    assert!(text(&too_low["detail"]).contains(&format!("at least {},", sum("held_and_sold"))), "{too_low}");
    assert_fields(&results["items"][0], json!({ "sku": "live-s", "held_and_sold": 3 }));
}

/// One unit is available for these entries. Each entry gets the offer in the order of the line, and gives it up.
async fn pass_the_offer_down(shop: &Shop, line: &[String]) {
    let admin = shop.admin();
    for (at, entry) in line.iter().enumerate() {
        admin.await_status(entry, "offered").await;
        for behind in &line[at + 1..] {
            assert_eq!(admin.get(behind).await.outcome(), "waiting", "{behind} stands behind {entry}");
        }
        admin.post(&format!("{entry}/leave"), json!({})).await.expect(200);
    }
}

pub async fn check_ended(shop: &Shop) {
    let (admin, drop) = (shop.admin(), drop_path("ended"));
    assert_eq!(verify_draw(shop, &drop).await.len(), 2);
    let refund = format!("{}/refund", record("orders", "ended-order"));
    let refunded = admin.post(&refund, json!({ "restock": true })).await.expect(200);
    let sales = admin.get(&format!("{drop}/results")).await.expect(200)["items"][0].take();
    assert_fields(&sales, json!({ "units_paid": 1, "gross": refunded["total"], "units_refunded": 1, "net": 0 }));
    assert_eq!(shop.customer("ada").enter(&drop, &["ended-s"]).await.verdict(), "ended");
    assert_eq!(shop.customer("ada").order("ended-s", 1).await.verdict(), "ended");
    admin.patch(&drop, json!({ "archived": true })).await.expect(200);

    // Both the drop that was archived just now and the one that the old release archived have freed their products.
    assert_eq!(shop.customer("ada").order("archived-s", 1).await.verdict(), "ended");
    let next = shop.post_drop(&["ended-s", "archived-s"], json!({})).await.expect(201);
    let next = format!("/v1/drops/{}", text(&next["id"]));
    assert_eq!(shop.customer("bob").enter(&next, &["archived-s"]).await.verdict(), "waiting");
}
