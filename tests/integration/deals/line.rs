//! What caps, strict order and pacing do to a line.

use firstcome_tests::{Reply, Shop, buyers, in_seconds, time};
use serde_json::json;

use crate::drops::{check_out, once};

async fn enter(shop: &Shop, customer: &str, drop: &str, sku: &str, quantity: i64) -> Reply {
    let entry = json!({ "skus": [sku], "quantity": quantity });
    shop.customer(customer).post_until_final(&format!("{drop}/entries?wait=30"), entry).await
}

#[tokio::test]
async fn a_seat_that_returns_in_one_tier_goes_to_the_first_entry_of_any_tier() {
    let shop = Shop::open().await;
    for sku in ["FRONT", "BACK"] {
        shop.add_product(sku, 50, json!({})).await;
    }
    let hall = shop.add_deal(json!([{ "sku": "FRONT" }, { "sku": "BACK" }]), json!({ "capacity": 1 }));
    let (hall, ada) = (hall.await, shop.customer("ada"));
    let order = ada.order("FRONT", 1).await;
    let (first, second) = (enter(&shop, "bob", &hall, "BACK", 1).await, enter(&shop, "cem", &hall, "FRONT", 1).await);
    ada.post(&order.action("cancel"), json!({})).await.expect(200);
    assert_eq!(shop.customer("dee").order("FRONT", 1).await.verdict(), "sold_out");
    assert_eq!(check_out(&shop, &once(&shop, &first, "offered").await).await.outcome(), "confirmed");
    assert_eq!(shop.admin().get(&second.path()).await.outcome(), "waiting");
    shop.admin().patch(&hall, json!({ "capacity": 2 })).await.expect(200);
    once(&shop, &second, "offered").await;
    shop.close().await;
}

#[tokio::test]
async fn under_strict_order_a_large_entry_keeps_one_product_from_those_behind_it_until_the_end() {
    let shop = Shop::open().await;
    shop.add_product("S", 3, json!({})).await;
    shop.add_product("M", 1, json!({})).await;
    let terms = json!({ "strict_order": true, "limit_per_customer": 9 });
    let (drop, admin) = (shop.add_deal(json!([{ "sku": "S" }, { "sku": "M" }]), terms).await, shop.admin());
    let (two, last_m) = (shop.customer("ada").order("S", 2).await, shop.customer("ada").order("M", 1).await);
    let (impossible, pair) = (enter(&shop, "bob", &drop, "S", 4).await, enter(&shop, "cem", &drop, "S", 2).await);
    let singles = shop.rush(&format!("{drop}/entries"), buyers(1_100, json!({ "skus": ["S"] }))).await;
    assert_eq!(shop.customer("dee").order("S", 1).await.verdict(), "sold_out");

    // An entry for another product is found behind more entries than a worker reads at once.
    let other = enter(&shop, "eva", &drop, "M", 1).await;
    admin.post(&last_m.action("cancel"), json!({})).await.expect(200);
    once(&shop, &other, "offered").await;
    assert_eq!(shop.counts("S").await, [1, 0, 2]);

    admin.post(&two.action("cancel"), json!({})).await.expect(200);
    once(&shop, &pair, "offered").await;
    shop.await_entries(&drop, "offered", 3).await;
    assert_eq!((admin.get(&impossible.path()).await.outcome(), singles.len()), ("waiting", 1_100));
    shop.close().await;
}

#[tokio::test]
async fn at_the_end_of_a_strict_drop_the_units_that_were_kept_back_go_to_the_next_entry() {
    let shop = Shop::open().await;
    shop.add_product("S", 2, json!({})).await;
    let drop = shop.add_deal(json!([{ "sku": "S" }]), json!({ "strict_order": true, "limit_per_customer": 2 })).await;
    shop.customer("ada").order("S", 1).await.expect(200);
    let (pair, single) = (enter(&shop, "bob", &drop, "S", 2).await, enter(&shop, "cem", &drop, "S", 1).await);
    shop.admin().patch(&drop, json!({ "ends_at": in_seconds(0) })).await.expect(200);
    once(&shop, &single, "offered").await;
    once(&shop, &pair, "lost").await;
    assert_eq!(shop.admin().get(&format!("{drop}/results")).await.json["items"][0]["unserved_entries"], 1);
    shop.close().await;
}

#[tokio::test]
async fn offers_are_spread_over_time_and_no_direct_order_takes_their_units_meanwhile() {
    let shop = Shop::open().await;
    let drop = shop.add_drop(&[("S", 6)], json!({ "offers_per_second": 2 })).await;
    shop.rush(&format!("{drop}/entries"), buyers(6, json!({ "skus": ["S"] }))).await;
    shop.start_drop().await;
    shop.await_draw(&drop, "drawn").await;
    assert_eq!(shop.customer("ada").order("S", 1).await.verdict(), "sold_out");
    shop.await_entries(&drop, "offered", 6).await;
    let times = Vec::from_iter(shop.admin().list("/v1/holds").await.iter().map(|hold| time(&hold["created_at"])));
    assert!(times.windows(2).all(|pair| (pair[0] - pair[1]).num_milliseconds() >= 500), "{times:?}");
    shop.close().await;
}

#[tokio::test]
async fn under_strict_order_no_other_tier_takes_the_seats_that_the_first_entry_waits_for() {
    let shop = Shop::open().await;
    for sku in ["FRONT", "BACK"] {
        shop.add_product(sku, 50, json!({})).await;
    }
    let terms = json!({ "capacity": 2, "limit_per_customer": 2, "strict_order": true });
    let hall = shop.add_deal(json!([{ "sku": "FRONT" }, { "sku": "BACK" }]), terms).await;
    let orders = [shop.customer("ada").order("FRONT", 1).await, shop.customer("bob").order("BACK", 1).await];
    let (pair, single) = (enter(&shop, "cem", &hall, "FRONT", 2).await, enter(&shop, "dee", &hall, "BACK", 1).await);
    shop.admin().post(&orders[0].action("cancel"), json!({})).await.expect(200);
    let is_served =
        async || shop.sql("SELECT 1 FROM drops WHERE due_at > UNIX_TIMESTAMP() * 1000 + 5000").await.len() == 1;
    firstcome_tests::until("a worker has looked at the line", is_served).await;
    shop.admin().post(&orders[1].action("cancel"), json!({})).await.expect(200);
    once(&shop, &pair, "offered").await;
    assert_eq!(shop.admin().get(&single.path()).await.outcome(), "waiting");
    shop.close().await;
}
