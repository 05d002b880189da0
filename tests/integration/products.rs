//! Products, their settings, and adjustments of their stock.

use firstcome_tests::{Reply, Setup, Shop, assert_fields, cart, column, token_for};
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

#[tokio::test]
async fn a_product_has_its_defaults_and_customers_see_only_what_is_on_offer() {
    let shop = Shop::open().await;
    let (admin, ada) = (shop.admin(), shop.customer("ada"));
    let shoe = shop.add_product("Shoe", 5, json!({ "name": " 운동화 👟 " })).await;
    let defaults = json!({
        "sku": "Shoe", "name": "운동화 👟", "price": 1000, "available": 5, "held": 0, "sold": 0, "active": true,
        "hold_seconds": 600, "payment_seconds": null, "limit_per_customer": null, "starts_at": null, "ends_at": null,
    });
    assert_fields(&shoe, defaults);
    assert_eq!(admin.get("/v1/products/Shoe").await.expect(200), shoe);

    shop.add_product("hat", 0, json!({ "active": false })).await;
    shop.add_product("bag", 1, json!({})).await;
    assert_eq!(column(&admin.list("/v1/products?limit=1").await, "sku"), ["bag", "hat", "Shoe"]);
    let on_offer = ada.list("/v1/products?limit=1").await;
    assert_eq!(column(&on_offer, "sku"), ["bag", "Shoe"]);
    assert_eq!(ada.get("/v1/products/Shoe").await.expect(200), on_offer[1]);
    assert_eq!((on_offer[1].get("held"), on_offer[1].get("sold")), (None, None));
    ada.get("/v1/products/hat").await.expect_problem(404, "not_found");

    let settings = json!({ "price": 0, "limit_per_customer": 2, "hold_seconds": 5, "payment_seconds": 60 });
    let changed = admin.patch("/v1/products/Shoe", settings.clone()).await.expect(200);
    assert_fields(&changed, settings);
    assert_eq!(admin.get("/v1/products/Shoe").await.expect(200), changed);
    let cleared = admin.patch("/v1/products/Shoe", json!({ "limit_per_customer": null })).await.expect(200);
    assert_fields(&cleared, json!({ "limit_per_customer": null, "payment_seconds": 60, "available": 5 }));
    admin.patch("/v1/products/Shoe", json!({ "stock": 9 })).await.expect_field_errors(&["stock"]);
    shop.close().await;
}

#[tokio::test]
async fn an_edit_from_a_stale_read_never_brings_sold_units_back() {
    let shop = Shop::open().await;
    let admin = shop.admin();
    let stale = shop.add_product("A", 10, json!({})).await;
    let order = shop.customer("ada").order("A", 3).await;

    let renamed = admin.patch("/v1/products/A", json!({ "name": "Renamed" })).await.expect(200);
    assert_fields(&renamed, json!({ "name": "Renamed", "available": 7, "sold": 3 }));
    let adjust = async |body| admin.post("/v1/products/A/adjustments", body).await;
    adjust(json!({ "available": 10, "version": stale["version"] })).await.expect_problem(409, "version_conflict");
    adjust(json!({ "delta": -8 })).await.expect_problem(409, "insufficient_stock");
    assert_eq!(shop.counts("A").await, [7, 0, 3]);

    let counted = adjust(json!({ "available": 4, "version": renamed["version"], "note": "Counted" })).await;
    assert_eq!(counted.expect(200), admin.get("/v1/products/A").await.expect(200));
    assert_eq!(shop.ledger("A").await, ["increase 10", "order -3", "decrease -3"]);
    let entries = admin.list("/v1/products/A/ledger?limit=2").await;
    assert_fields(&entries[1], json!({ "reference": order.id(), "note": null }));
    assert_fields(&entries[2], json!({ "reference": null, "note": "Counted" }));
    shop.close().await;
}

#[tokio::test]
async fn a_restock_that_is_sent_many_times_counts_once_and_sells_at_once() {
    let shop = Shop::open().await;
    let (admin, ada, path) = (shop.admin(), shop.customer("ada"), "/v1/products/A/adjustments");
    shop.add_product("A", 1, json!({})).await;
    shop.add_product("B", 1, json!({})).await;
    assert_eq!(ada.order("A", 1).await.outcome(), "confirmed");
    ada.order("A", 1).await.expect_problem(409, "sold_out");

    for reply in
        join_all((0..10).map(|_| admin.post_until_final_with_key(path, "delivery-1", json!({ "delta": 2 })))).await
    {
        assert_eq!(reply.expect(200)["available"], 2);
    }
    for (path, delta) in [(path, 3), ("/v1/products/B/adjustments", 2)] {
        let other = admin.post_with_key(path, "delivery-1", json!({ "delta": delta })).await;
        other.expect_problem(422, "idempotency_key_reused");
    }
    let keyless = admin.request(Method::POST, path).json(&json!({ "delta": 2 }));
    Reply::to(keyless).await.expect_problem(400, "idempotency_key_missing");
    assert_eq!(ada.order("A", 2).await.outcome(), "confirmed");

    // A refused adjustment does not use up its key.
    let write_off = async || admin.post_with_key(path, "breakage", json!({ "delta": -1 })).await;
    write_off().await.expect_problem(409, "insufficient_stock");
    admin.post(path, json!({ "delta": 1 })).await.expect(200);
    write_off().await.expect(200);
    let entries = ["increase 1", "order -1", "increase 2", "order -2", "increase 1", "decrease -1"];
    assert_eq!(shop.ledger("A").await, entries);
    shop.close().await;
}

#[tokio::test]
async fn every_spelling_of_a_sku_is_one_product_with_one_gate() {
    let mut shop = Shop::without_workers().await;
    let (admin, ada) = (shop.admin(), shop.customer("ada"));
    shop.add_product(" ab1", 3, json!({})).await;
    let twin = json!({ "sku": "AB1 ", "name": "Twin", "stock": 9, "price": 1 });
    admin.post("/v1/products", twin).await.expect_problem(409, "already_exists");

    // Without a worker MySQL still has all three units, so only the gate can refuse the fourth.
    ada.post("/v1/orders", cart(&[("ab1", 1), ("AB1 ", 1)])).await.expect(202);
    ada.post("/v1/holds", json!({ "sku": "AB1", "quantity": 1 })).await.expect(202);
    ada.post("/v1/orders", cart(&[("Ab1", 1)])).await.expect_problem(409, "sold_out");

    shop.add_worker().await;
    shop.drain().await;
    assert_eq!(shop.counts("AB1%20").await, [0, 1, 2]);
    let orders = admin.list("/v1/orders?sku=+AB1").await;
    let line = json!({ "sku": "ab1", "name": "ab1", "quantity": 2, "unit_price": 1000, "discount": 0, "refunded_quantity": 0, "exchanged_quantity": 0, "drop_id": null });
    assert_eq!(column(&orders, "lines"), [json!([line])]);
    shop.close().await;
}

#[tokio::test]
async fn a_change_governs_the_next_request_on_every_replica_and_spares_accepted_ones() {
    let mut shop = Shop::with(Setup { apis: 2, workers: 0, ..Setup::default() }).await;
    let (admin, ada) = (shop.admin(), shop.apis[1].client.with_bearer(&token_for("ada")));
    shop.add_product("A", 10, json!({})).await;
    let accepted = ada.post("/v1/orders", cart(&[("A", 3)])).await;

    let changes = [
        (json!({ "limit_per_customer": 1, "price": 5000, "payment_seconds": 1 }), "limit_reached"),
        (json!({ "ends_at": "2020-01-01T00:00:00Z" }), "ended"),
        (json!({ "active": false }), "inactive"),
    ];
    for (change, refusal) in changes {
        admin.patch("/v1/products/A", change).await.expect(200);
        ada.post("/v1/orders", cart(&[("A", 2)])).await.expect_problem(409, refusal);
    }

    shop.add_worker().await;
    let spared = json!({ "status": "confirmed", "total": 3000, "expires_at": null });
    assert_fields(&ada.reread(&accepted).await.json, spared);
    shop.close().await;
}
