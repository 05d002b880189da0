//! Early access with a code.

use firstcome_tests::{Client, Reply, Setup, Shop, in_seconds, tally, token_for};
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::id_of;

async fn presale(shop: &Shop) -> String {
    shop.add_product("SEAT", 9, json!({})).await;
    let early = json!({ "code": "Fan-Club 27", "starts_at": in_seconds(-1), "units": 2 });
    shop.add_deal(
        json!([{ "sku": "SEAT", "price": 500 }]),
        json!({ "starts_at": in_seconds(3_600), "early_access": early }),
    )
    .await
}

async fn send(customer: &Client, path: &str, code: &str) -> Reply {
    customer.post(path, json!({ "lines": [{ "sku": "SEAT", "quantity": 1 }], "access_code": code })).await
}

#[tokio::test]
async fn the_code_opens_early_access_however_it_is_typed_and_only_the_catalogue_can_read_it() {
    let shop = Shop::open().await;
    let (drop, ada, admin) = (presale(&shop).await, shop.customer("ada"), shop.admin());
    send(&ada, "/v1/orders", " ").await.expect_problem(409, "not_started");
    let problem = send(&ada, "/v1/orders", "fanclub28").await.expect_problem(409, "access_code_invalid");
    assert_eq!(problem["drop_id"], id_of(&drop));
    assert_eq!(send(&ada, "/v1/orders?wait=30", " FANCLUB-27 ").await.json["total"], 500);
    let hold =
        ada.post("/v1/holds?wait=30", json!({ "sku": "SEAT", "quantity": 1, "access_code": "ｆａｎ club27" })).await;
    assert_eq!(ada.post("/v1/orders?wait=30", json!({ "holds": [hold.id()] })).await.outcome(), "confirmed");
    send(&ada, "/v1/orders", "fanclub27").await.expect_problem(409, "sold_out");

    let mut early: Value = admin.get(&drop).await.json["early_access"].take();
    assert_eq!(early["code"], "Fan-Club 27");
    early["code"] = "Fan-Club 99".into();
    admin.patch(&drop, json!({ "early_access": early })).await.expect(200);
    send(&ada, "/v1/quotes", "fanclub27").await.expect_problem(409, "access_code_invalid");
    let (support, events) =
        (admin.with_bearer(&shop.add_key("Support", "read").await), admin.get("/v1/events").await.text);
    assert!(events.contains(r#""access_code_changed":true"#), "{events}");
    for text in [ada.get(&drop).await.text, support.get(&drop).await.text, events] {
        assert!(!text.contains("Fan-Club"), "{text}");
    }
    shop.close().await;
}

#[tokio::test]
async fn guesses_are_limited_for_each_customer_across_replicas_and_quotes() {
    let shop = Shop::with(Setup { apis: 2, ..Setup::default() }).await;
    presale(&shop).await;
    let guessers = Vec::from_iter(shop.apis.iter().map(|api| api.client.with_bearer(&token_for("eve"))));
    for number in 0..10 {
        let path = ["/v1/orders", "/v1/quotes"][number / 5];
        send(&guessers[number % 2], path, "wrong").await.expect_problem(409, "access_code_invalid");
    }
    let refusal = send(&guessers[0], "/v1/quotes", "fanclub27").await;
    assert!(refusal.header("retry-after").unwrap().parse::<u32>().unwrap() > 500);
    refusal.expect_problem(429, "rate_limited");
    assert_eq!(send(&shop.customer("ada"), "/v1/orders?wait=30", "fanclub27").await.outcome(), "confirmed");

    // Two batches can count at the same time, so a burst gets at most twice the limit.
    let mallory = shop.customer("mallory");
    let burst = join_all((0..35).map(|_| send(&mallory, "/v1/orders", "wrong"))).await;
    assert!(tally(&burst)["access_code_invalid"].as_i64().unwrap() <= 20, "{}", tally(&burst));

    shop.sql("UPDATE rate_counts SET resets_at = 1").await;
    assert_eq!(send(&guessers[1], "/v1/orders?wait=30", "fanclub27").await.outcome(), "confirmed");
    shop.close().await;
}
