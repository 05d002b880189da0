//! What a customer owes, and what the shop is told to do about it.

use firstcome_tests::{Shop, assert_fields, cart, in_seconds, time, until_past};
use serde_json::json;

#[tokio::test]
async fn the_database_keeps_its_currency() {
    let shop = Shop::open().await;
    for arguments in [&["api"][..], &["api", "--check"]] {
        let said = shop.refusal(arguments, &[("CURRENCY", Some("JPY"))]).await;
        assert!(said.contains("JPY") && said.contains("USD"), "{said}");
    }
    shop.close().await;
}

#[tokio::test]
async fn a_payment_that_is_reported_again_after_its_refund_is_no_reason_to_ship() {
    let shop = Shop::open().await;
    shop.add_product("A", 1, json!({})).await;
    let (order, admin) = (shop.customer("ada").order("A", 1).await, shop.admin());
    admin.post(&order.action("pay"), json!({ "reference": "one" })).await.expect(200);
    admin.post(&order.action("refund"), json!({ "restock": true })).await.expect(200);
    assert_eq!(shop.customer("bob").order("A", 1).await.outcome(), "confirmed");
    admin.post(&order.action("pay"), json!({ "reference": "one" })).await.expect_problem(409, "already_refunded");
    admin.post(&order.action("pay"), json!({ "reference": "two" })).await.expect_problem(409, "already_paid");
    shop.close().await;
}

#[tokio::test]
async fn held_units_cost_the_lower_of_their_own_price_and_todays() {
    let shop = Shop::open().await;
    shop.add_product("A", 10, json!({ "price": 5_000 })).await;
    let ada = shop.customer("ada");
    let holds = [ada.hold("A", 2).await, ada.hold("A", 1).await];
    assert_fields(&holds[0].json, json!({ "unit_price": 5_000, "currency": "USD" }));

    shop.admin().patch("/v1/products/A", json!({ "price": 5_500 })).await.expect(200);
    let order =
        ada.post("/v1/orders?wait=30", json!({ "holds": [holds[0].id()], "lines": cart(&[("A", 1)])["lines"] })).await;
    let line = |quantity, price| json!({ "sku": "A", "name": "A", "quantity": quantity, "unit_price": price, "discount": 0, "refunded_quantity": 0, "exchanged_quantity": 0, "drop_id": null });
    assert_fields(
        &order.json,
        json!({ "status": "confirmed", "total": 15_500, "lines": [line(2, 5_000), line(1, 5_500)] }),
    );

    shop.admin().patch("/v1/products/A", json!({ "price": 4_000 })).await.expect(200);
    assert_eq!(ada.post("/v1/orders?wait=30", json!({ "holds": [holds[1].id()] })).await.json["total"], 4_000);
    shop.close().await;
}

#[tokio::test]
async fn an_order_on_which_nothing_is_owed_has_no_deadline() {
    let shop = Shop::open().await;
    shop.add_product("FREE", 1, json!({ "price": 0, "payment_seconds": 1 })).await;
    shop.add_product("A", 1, json!({ "payment_seconds": 1 })).await;
    let ada = shop.customer("ada");
    let code = &ada.claim(&shop.add_campaign(1, json!({ "discount": { "percent": 100 } })).await).await.json["code"];
    let with_coupon = json!({ "lines": cart(&[("A", 1)])["lines"], "coupon_code": code });
    for order in [ada.order("FREE", 1).await, ada.post("/v1/orders?wait=30", with_coupon).await] {
        assert_fields(&order.json, json!({ "status": "paid", "total": 0, "expires_at": null }));
    }
    shop.close().await;
}

#[tokio::test]
async fn a_coupon_that_would_take_nothing_off_is_refused_and_kept() {
    let shop = Shop::open().await;
    shop.add_product("COVERED", 1, json!({})).await;
    shop.add_product("FREE", 1, json!({ "price": 0 })).await;
    shop.add_product("CENT", 1, json!({ "price": 1 })).await;
    shop.add_product("OTHER", 1, json!({})).await;
    let campaign =
        shop.add_campaign(1, json!({ "discount": { "percent": 10, "skus": ["COVERED", "FREE", "CENT"] } })).await;
    let ada = shop.customer("ada");
    let code = &ada.claim(&campaign).await.json["code"];
    let order =
        |sku| ada.post("/v1/orders?wait=30", json!({ "lines": cart(&[(sku, 1)])["lines"], "coupon_code": code }));
    for sku in ["OTHER", "FREE", "CENT"] {
        order(sku).await.expect_problem(409, "coupon_invalid");
    }
    assert_fields(&order("COVERED").await.json, json!({ "status": "confirmed", "discount": 100 }));
    shop.close().await;
}

#[tokio::test]
async fn no_dead_code_is_issued_and_a_discount_can_always_be_made_more_generous() {
    let shop = Shop::open().await;
    shop.add_product("A", 1, json!({})).await;
    let discount = |until, skus| json!({ "discount": { "percent": 10, "valid_until": until, "skus": skus } });
    shop.post_campaign(1, discount(json!("2019-01-01T00:00:00Z"), json!(["A"])))
        .await
        .expect_field_errors(&["discount.valid_until"]);
    shop.post_campaign(1, discount(json!(null), json!(["A", "TYPO"]))).await.expect_field_errors(&["discount.skus"]);

    let campaign = shop.add_campaign(5, json!({})).await;
    let (path, end) = (format!("/v1/campaigns/{campaign}"), in_seconds(5));
    shop.admin().patch(&path, discount(end.clone(), json!(["A"]))).await.expect(200);
    assert_eq!(shop.customer("ada").claim(&campaign).await.outcome(), "issued");
    until_past(time(&end)).await;
    shop.customer("bob").claim(&campaign).await.expect_problem(409, "ended");

    shop.admin().patch(&path, json!({ "discount": { "percent": 20 } })).await.expect(200);
    assert_eq!(shop.customer("bob").claim(&campaign).await.outcome(), "issued");
    for meaner in
        [json!({ "discount": { "percent": 19 } }), discount(in_seconds(999), json!(null)), json!({ "discount": null })]
    {
        shop.admin().patch(&path, meaner).await.expect_field_errors(&["discount"]);
    }

    let plain = shop.add_campaign(5, json!({})).await;
    let path = format!("/v1/campaigns/{plain}");
    shop.customer("ada").claim(&plain).await;
    for condition in
        [json!({ "discount": { "percent": 10, "min_subtotal": 9 } }), discount(in_seconds(-9), json!(null))]
    {
        shop.admin().patch(&path, condition).await.expect_field_errors(&["discount"]);
    }
    shop.admin().patch(&path, discount(json!(null), json!(["A"]))).await.expect(200);
    shop.close().await;
}
