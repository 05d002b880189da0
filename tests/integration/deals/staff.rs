//! Orders that staff place, setting a supply, and releasing a coupon.

use firstcome_tests::{Reply, Shop, assert_fields, cart, column};
use serde_json::{Value, json};

use super::available;
use crate::drops::{leave_entry, once};

fn gift(sku: &str, quantity: i64) -> Value {
    json!({ "lines": [{ "sku": sku, "quantity": quantity, "price": 0 }], "note": "For a guest" })
}

async fn give(shop: &Shop, sku: &str, quantity: i64) -> Reply {
    shop.admin().post_until_final("/v1/customers/guest/orders?wait=30", gift(sku, quantity)).await
}

#[tokio::test]
async fn a_staff_order_ignores_windows_pauses_limits_and_caps_and_can_be_retried() {
    let shop = Shop::open().await;
    shop.add_product("S", 6, json!({ "limit_per_customer": 1, "active": false })).await;
    let terms = json!({ "starts_at": "2098-01-01T00:00:00Z", "capacity": 1, "limit_per_customer": 1 });
    let deal = shop.add_deal(json!([{ "sku": "S", "price": 1, "units": 1 }]), terms).await;
    let (support, path) =
        (shop.admin().with_bearer(&shop.add_key("Support", "orders").await), "/v1/customers/guest/orders?wait=30");

    let order = support.post_with_key(path, "k", gift("s", 3)).await;
    assert_fields(
        &order.json,
        json!({ "status": "paid", "total": 0, "customer_id": "guest", "placed_by_staff": true }),
    );
    assert_eq!(support.post_with_key(path, "k", gift("S", 3)).await.id(), order.id());
    support.post_with_key(path, "k", gift("S", 2)).await.expect_problem(422, "idempotency_key_reused");
    let bought = support.post(path, json!({ "lines": [{ "sku": "S", "quantity": 2 }], "note": "By phone" })).await;
    assert_fields(&bought.json, json!({ "status": "confirmed", "total": 2_000 }));
    assert_eq!((available(&shop, &deal).await, give(&shop, "S", 2).await.verdict()), (vec![json!(1)], "sold_out"));

    let own = shop.customer("guest").get(&order.path()).await;
    assert!(own.status == 200 && !own.text.contains("For a guest"), "{}", own.text);
    let event = shop.admin().list("/v1/events?type=order.placed_by_staff").await.remove(0);
    assert_eq!(
        json!([event["actor"], event["data"]["note"], event["data"]["order_id"]]),
        json!(["Support", "For a guest", order.id()])
    );
    shop.customer("guest").post(path, gift("S", 1)).await.expect_problem(403, "forbidden");
    support.post(path, cart(&[("S", 1)])).await.expect_field_errors(&["note"]);
    shop.close().await;
}

#[tokio::test]
async fn a_staff_order_leaves_the_units_of_waiting_and_pending_entries() {
    let mut shop = Shop::open().await;
    shop.add_product("S", 4, json!({})).await;
    let raffle = shop.post_drop(&[], json!({ "skus": null, "items": [{ "sku": "S", "units": 2 }] })).await;
    let raffle = format!("/v1/drops/{}", raffle.id());
    let first = shop.customer("ada").enter(&raffle, &["S"]).await;
    shop.stop_workers().await;
    let too_many = shop.admin().post("/v1/customers/guest/orders", gift("S", 3)).await;
    let second = leave_entry(&shop.customer("bob"), &raffle, "S").await;
    shop.add_worker().await;
    assert_eq!(shop.admin().reread(&too_many).await.verdict(), "sold_out");

    // However many entries wait, they cannot get more than the cap.
    let third = shop.customer("cem").enter(&raffle, &["S"]).await;
    shop.admin().post(&third.action("leave"), json!({})).await.expect(200);
    assert_eq!([give(&shop, "S", 2).await.verdict(), give(&shop, "S", 1).await.verdict()], ["paid", "sold_out"]);
    shop.start_drop().await;
    for entry in [first, second] {
        once(&shop, &entry, "offered").await;
    }
    shop.close().await;
}

#[tokio::test]
async fn setting_the_supply_needs_no_version_and_stops_at_what_is_held_and_sold() {
    let shop = Shop::open().await;
    shop.add_product("S", 10, json!({})).await;
    shop.customer("ada").order("S", 3).await.expect(200);
    shop.customer("bob").hold("S", 1).await.expect(200);
    let set = async |body| shop.admin().post("/v1/products/S/adjustments", body).await;
    for (stock, available, shortfall) in [(20, 16, 0), (20, 16, 0), (1, 0, 3), (4, 0, 0), (5, 1, 0)] {
        assert_fields(
            &set(json!({ "stock": stock })).await.json,
            json!({ "available": available, "shortfall": shortfall }),
        );
    }
    set(json!({ "stock": 5, "delta": 1 })).await.expect_field_errors(&["stock"]);
    assert_eq!(shop.ledger("S").await[3..], ["increase 10", "decrease -16", "increase 1"]);
    shop.close().await;
}

#[tokio::test]
async fn a_coupon_is_redeemed_only_for_its_owner_and_released_only_with_its_reference() {
    let shop = Shop::open().await;
    let campaign = shop.add_campaign(1, json!({})).await;
    let code = shop.customer("ada").claim(&campaign).await.json["code"].take();
    let act = async |action: &str, body| {
        shop.admin().post(&format!("/v1/coupons/{}/{action}", code.as_str().unwrap()), body).await
    };
    act("redeem", json!({ "reference": "a", "customer_id": "bob" })).await.expect_problem(409, "coupon_invalid");
    assert_eq!(act("redeem", json!({ "reference": "a", "customer_id": "ada" })).await.outcome(), "redeemed");
    act("release", json!({ "reference": "b" })).await.expect_problem(409, "invalid_state");
    for _ in 0..2 {
        assert_eq!(act("release", json!({ "reference": "a" })).await.outcome(), "issued");
    }
    assert_eq!(act("redeem", json!({ "reference": "b" })).await.outcome(), "redeemed");
    act("release", json!({ "reference": "a" })).await.expect_problem(409, "invalid_state");
    let events = shop.admin().list("/v1/events?type=coupon.released").await;
    assert_eq!(column(&column(&events, "data"), "reference"), ["a"]);
    shop.close().await;
}
