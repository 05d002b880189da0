//! One product in one drop after another.

use firstcome_tests::{Setup, Shop, assert_fields, cart, column, in_seconds, time, until_past};
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{available, id_of};
use crate::drops::once;

/// Adds a product and two deals of it. The second starts when the first ends, at `change`.
async fn two_deals(shop: &Shop, units: i64, change: &Value) -> [String; 2] {
    shop.add_product("TV", 100_000, json!({})).await;
    let item = |price| json!([{ "sku": "TV", "price": price, "units": units }]);
    [
        shop.add_deal(item(500), json!({ "ends_at": change, "limit_per_customer": 1 })).await,
        shop.add_deal(item(700), json!({ "starts_at": change, "limit_per_customer": 1 })).await,
    ]
}

/// Ends the first deal, and starts the second at the same moment. Returns once that moment has passed.
async fn change_over(shop: &Shop, [first, second]: &[String; 2]) {
    let change = in_seconds(1);
    shop.admin().patch(first, json!({ "ends_at": change })).await.expect(200);
    shop.admin().patch(second, json!({ "starts_at": change })).await.expect(200);
    until_past(time(&change)).await;
}

#[tokio::test]
async fn an_order_that_was_accepted_in_one_deal_and_is_settled_in_the_next_counts_only_in_its_own() {
    let mut shop = Shop::without_workers().await;
    let deals = two_deals(&shop, 1, &in_seconds(3_600)).await;
    let ada = shop.customer("ada");
    let yesterday = ada.leave_order("TV").await;
    change_over(&shop, &deals).await;
    let today = ada.leave_order("TV").await;
    shop.add_worker().await;
    for (order, deal, price) in [(&yesterday, &deals[0], 500), (&today, &deals[1], 700)] {
        ada.await_status(order, "confirmed").await;
        assert_fields(&ada.get(order).await.json["lines"][0], json!({ "unit_price": price, "drop_id": id_of(deal) }));
        let listed = shop.admin().list(&format!("/v1/orders?drop_id={}", id_of(deal))).await;
        assert_eq!(column(&listed, "id"), [id_of(order)]);
    }

    // Yesterday's unit returns to the stock, and not to today's deal.
    ada.post(&format!("{yesterday}/cancel"), json!({})).await.expect(200);
    assert_eq!([available(&shop, &deals[0]).await, available(&shop, &deals[1]).await], [[1], [0]]);
    shop.customer("bob").order("TV", 1).await.expect_problem(409, "sold_out");
    ada.post(&format!("{today}/cancel"), json!({})).await.expect(200);
    assert_eq!(shop.customer("bob").order("TV", 1).await.json["total"], 700);
    shop.close().await;
}

#[tokio::test]
async fn around_the_millisecond_of_the_change_every_order_gets_the_deal_of_its_time_and_none_is_refused() {
    let shop = Shop::with(Setup { apis: 2, ..Setup::default() }).await;
    let deals = two_deals(&shop, 50_000, &in_seconds(3_600)).await;
    let buyer = async |number: usize| {
        for attempt in 0.. {
            let client =
                shop.apis[number % 2].client.with_bearer(&firstcome_tests::token_for(&format!("{number}-{attempt}")));
            let order = client.post_until_final("/v1/orders", cart(&[("TV", 1)])).await.expect(202);
            if order["total"] == 700 {
                return;
            }
        }
    };

    let change = in_seconds(3);
    shop.admin().patch(&deals[0], json!({ "ends_at": change })).await.expect(200);
    shop.admin().patch(&deals[1], json!({ "starts_at": change })).await.expect(200);
    join_all((0..16).map(buyer)).await;
    let orders = shop.admin().list("/v1/orders?limit=1000").await;
    for order in &orders {
        let deal = &deals[usize::from(time(&order["created_at"]) >= time(&change))];
        assert_eq!(order["lines"][0]["drop_id"], id_of(deal), "{order}");
    }
    assert!(orders.iter().any(|order| order["total"] == 500), "the first deal got no order");
    shop.close().await;
}

#[tokio::test]
async fn a_hold_is_checked_out_on_the_terms_of_its_own_deal_and_each_deal_has_its_own_report() {
    let shop = Shop::open().await;
    let (deals, ada, admin) = (two_deals(&shop, 1, &in_seconds(3_600)).await, shop.customer("ada"), shop.admin());
    let hold = ada.hold("TV", 1).await;
    change_over(&shop, &deals).await;
    let mixed = json!({ "holds": [hold.id()], "lines": [{ "sku": "TV", "quantity": 1 }] });
    ada.post("/v1/orders", mixed).await.expect_field_errors(&["holds"]);
    for (body, deal, total) in [(json!({ "holds": [hold.id()] }), &deals[0], 500), (cart(&[("TV", 1)]), &deals[1], 700)]
    {
        crate::refunds::buy(&shop, "ada", body).await.expect(200);
        let report = admin.list(&format!("/v1/reports/sales?drop_id={}", id_of(deal))).await;
        assert_eq!(column(&report, "net"), [total]);
    }
    assert_eq!(column(&admin.list("/v1/reports/sales").await, "net"), [1_200]);
    shop.close().await;
}

#[tokio::test]
async fn overlapping_periods_are_refused_with_the_other_drop_and_calling_one_off_frees_its_period() {
    let shop = Shop::open().await;
    let (change, admin) = (in_seconds(3_600), shop.admin());
    let [today, tomorrow] = two_deals(&shop, 5, &change).await;
    let early = json!({ "early_access": { "group": "club", "starts_at": in_seconds(3_000), "units": 1 } });
    let again = async || shop.post_deal(json!([{ "sku": "TV" }]), json!({ "starts_at": in_seconds(7_200) })).await;
    for (refusal, other) in [
        (again().await, &tomorrow),
        (admin.patch(&today, json!({ "ends_at": in_seconds(3_700) })).await, &tomorrow),
        (admin.patch(&tomorrow, early).await, &today),
    ] {
        let problem = refusal.expect_problem(422, "invalid");
        let detail = problem["detail"].as_str().unwrap();
        assert!(
            problem["drop_id"] == id_of(other) && detail.contains(id_of(other)) && detail.contains("overlap"),
            "{problem}"
        );
    }
    admin.post(&format!("{tomorrow}/cancel"), json!({})).await.expect(200);
    assert_eq!(shop.customer("ada").order("TV", 1).await.json["total"], 500);
    let replacement = again().await.expect(201);
    admin.delete(&format!("/v1/drops/{}", replacement["id"].as_str().unwrap())).await.expect(204);
    assert_eq!(shop.customer("bob").order("TV", 1).await.json["total"], 500);
    shop.close().await;
}

#[tokio::test]
async fn only_one_of_two_overlapping_drops_that_are_created_together_exists() {
    let shop = Shop::with(Setup { apis: 2, ..Setup::default() }).await;
    shop.add_product("TV", 1, json!({})).await;
    let create = |number: i64| shop.post_deal(json!([{ "sku": "TV" }]), json!({ "ends_at": in_seconds(600 + number) }));
    let statuses = Vec::from_iter(join_all((0..6).map(create)).await.iter().map(|reply| reply.status));
    assert_eq!(statuses.iter().filter(|status| **status == 201).count(), 1, "{statuses:?}");
    shop.close().await;
}

#[tokio::test]
async fn between_its_drops_a_product_sells_only_if_it_says_so_and_a_hidden_drop_shows_nowhere() {
    let shop = Shop::open().await;
    let (admin, ada) = (shop.admin(), shop.customer("ada"));
    shop.add_product("TV", 9, json!({})).await;
    let hidden =
        json!({ "starts_at": in_seconds(3_600), "entries_open_at": in_seconds(0), "visible_from": in_seconds(1_800) });
    let deal = shop.add_deal(json!([{ "sku": "TV", "price": 777, "units": 1 }]), hidden).await;
    for path in
        [deal.clone(), format!("{deal}/draw"), format!("{deal}/draw/entries"), format!("/draws/{}", id_of(&deal))]
    {
        assert_eq!(ada.get(&path).await.status, 404, "{path}");
    }
    ada.enter(&deal, &["TV"]).await.expect_problem(404, "not_found");
    assert_fields(&ada.list("/v1/products").await[0], json!({ "price": 1000, "drop_id": null, "starts_at": null }));
    ada.order("TV", 1).await.expect_problem(409, "not_started");

    admin.patch("/v1/products/TV", json!({ "sold_between_drops": true })).await.expect(200);
    let order = ada.order("TV", 3).await.expect(200);
    assert_eq!(json!([order["total"], order["expires_at"], order["lines"][0]["drop_id"]]), json!([3_000, null, null]));
    admin.patch(&deal, json!({ "visible_from": null })).await.expect(200);
    let entry = ada.enter(&deal, &["TV"]).await;
    once(&shop, &entry, "waiting").await;
    assert_eq!(ada.get(&deal).await.json["products"][0]["price"], 777);
    assert_eq!(ada.get("/v1/products/TV").await.json["price"], 1000);
    admin.patch(&deal, json!({ "visible_from": in_seconds(60) })).await.expect_field_errors(&["visible_from"]);
    shop.close().await;
}

#[tokio::test]
async fn entries_for_tomorrow_are_open_while_today_sells_and_get_tomorrows_price() {
    let shop = Shop::open().await;
    shop.add_product("TV", 9, json!({})).await;
    let today = shop
        .add_deal(
            json!([{ "sku": "TV", "units": 1 }]),
            json!({ "ends_at": in_seconds(3_600), "limit_per_customer": 1 }),
        )
        .await;
    let item = json!({ "skus": null, "items": [{ "sku": "TV", "price": 1_500, "units": 1 }] });
    let raffle = format!("/v1/drops/{}", shop.post_drop(&[], item).await.id());
    let ada = shop.customer("ada");
    assert_eq!(ada.order("TV", 1).await.outcome(), "confirmed");
    let entry = ada.enter(&raffle, &["TV"]).await;
    ada.enter(&raffle, &["TV"]).await.expect_problem(409, "already_entered");
    shop.admin().patch(&today, json!({ "ends_at": in_seconds(0) })).await.expect(200);
    shop.start_drop().await;
    let order = crate::drops::check_out(&shop, &once(&shop, &entry, "offered").await).await;
    assert_fields(&order.json, json!({ "status": "confirmed", "total": 1_500 }));
    shop.close().await;
}

#[tokio::test]
async fn the_next_deal_leaves_the_units_for_the_last_offers_of_the_deal_before() {
    let mut shop = Shop::without_workers().await;
    shop.add_product("TV", 1, json!({})).await;
    let change = in_seconds(3_600);
    let deals = [
        shop.add_deal(json!([{ "sku": "TV" }]), json!({ "ends_at": change })).await,
        shop.add_deal(json!([{ "sku": "TV" }]), json!({ "starts_at": change })).await,
    ];
    let entry = shop.customer("ada").post(&format!("{}/entries", deals[0]), json!({ "skus": ["TV"] })).await;
    change_over(&shop, &deals).await;
    let order = shop.customer("bob").leave_order("TV").await;
    shop.add_worker().await;
    once(&shop, &entry, "offered").await;
    shop.admin().await_status(&order, "rejected").await;
    shop.close().await;
}

#[tokio::test]
async fn a_later_deal_takes_its_presale_along_and_does_not_resume_a_product_in_todays_deal() {
    let shop = Shop::without_workers().await;
    let ([_, later], admin) = (two_deals(&shop, 1, &in_seconds(3_600)).await, shop.admin());
    let early = json!({ "code": "FANS", "starts_at": "2090-01-01T09:00:00Z", "units": 1 });
    admin.patch(&later, json!({ "starts_at": "2090-01-01T10:00:00Z", "early_access": early })).await.expect(200);
    admin.patch("/v1/products/TV", json!({ "active": false })).await.expect(200);
    let moved = admin.patch(&later, json!({ "starts_at": "2090-01-08T10:00:00Z", "paused": false })).await.expect(200);
    assert_eq!(time(&moved["early_access"]["starts_at"]), time(&json!("2090-01-08T09:00:00Z")));
    shop.customer("ada").order("TV", 1).await.expect_problem(409, "inactive");
    shop.close().await;
}
