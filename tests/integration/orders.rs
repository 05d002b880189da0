//! Placing orders, singly and concurrently, and finding them again.

use std::{collections::HashSet, time::Instant};

use firstcome_tests::{Program, Setup, Shop, assert_fields, buyers, cart, column, tally, time, until};
use futures_util::future::join_all;
use serde_json::json;

async fn total(programs: &[Program], series: &str) -> f64 {
    join_all(programs.iter().map(|program| program.metric(series))).await.iter().sum()
}

#[tokio::test]
async fn fifty_buyers_race_for_five_units_and_five_win() {
    let shop = Shop::with(Setup { apis: 2, workers: 2, ..Setup::default() }).await;
    shop.add_product("A", 5, json!({})).await;

    let replies = shop.rush("/v1/orders", buyers(50, cart(&[("A", 1)]))).await;
    assert_eq!(tally(&replies), json!({ "confirmed": 5, "sold_out": 45 }));
    assert_eq!(shop.counts("A").await, [0, 0, 5]);
    let told = replies.iter().filter(|reply| reply.outcome() == "confirmed").map(|reply| reply.json["id"].clone());
    let stored = column(&shop.admin().list("/v1/orders?status=confirmed").await, "id");
    assert_eq!(HashSet::<_>::from_iter(told), HashSet::from_iter(stored));

    // Each buyer is counted once: refused, which stores nothing, or settled by a worker.
    let settled = shop.admin().list("/v1/orders").await.len() as f64;
    assert_eq!(total(&shop.apis, r#"firstcome_refused_total{code="sold_out"}"#).await, 50.0 - settled);
    until("they are counted", async || total(&shop.workers, "firstcome_settled_total").await == settled).await;
    shop.close().await;
}

#[tokio::test]
async fn orders_that_name_two_products_in_opposite_order_all_win() {
    let shop = Shop::with(Setup { apis: 2, workers: 2, ..Setup::default() }).await;
    shop.add_product("A", 200, json!({})).await;
    shop.add_product("B", 200, json!({})).await;

    let [forward, backward] = [[("A", 1), ("B", 1)], [("B", 1), ("A", 1)]].map(|lines| buyers(100, cart(&lines)));
    let replies = shop.rush("/v1/orders", forward.zip(backward).flat_map(<[_; 2]>::from)).await;
    assert_eq!(tally(&replies), json!({ "confirmed": 200 }));
    assert_eq!([shop.counts("A").await, shop.counts("B").await], [[0, 0, 200]; 2]);
    shop.close().await;
}

#[tokio::test]
async fn an_order_wins_all_of_its_lines_or_none() {
    let shop = Shop::open().await;
    let ada = shop.customer("ada");
    shop.add_product("A", 5, json!({ "payment_seconds": 900 })).await;
    shop.add_product("B", 1, json!({ "price": 250, "payment_seconds": 600 })).await;
    let place = async |body| ada.post("/v1/orders?wait=30", body).await;

    place(cart(&[("A", 3), ("A", 3)])).await.expect_problem(409, "sold_out");
    place(cart(&[("A", 5), ("B", 2)])).await.expect_problem(409, "sold_out");
    place(cart(&[("A", 5), ("C", 1)])).await.expect_problem(422, "unknown_sku");
    for quantity in [json!(-1), json!(0), json!(1.5), json!(10_001), json!(1_u64 << 63)] {
        place(json!({ "lines": [{ "sku": "A", "quantity": quantity }] }))
            .await
            .expect_field_errors(&["lines[0].quantity"]);
    }
    place(cart(&[])).await.expect_field_errors(&["lines"]);
    place(cart(&[("A", 1); 51])).await.expect_field_errors(&["lines"]);
    assert!(ada.list("/v1/orders").await.is_empty());

    let mut everything = cart(&[("A", 2), ("B", 1), ("A", 3)]);
    everything["metadata"] = json!({ "note": "'; ğüş 선물" });
    let order = place(everything).await;
    assert_eq!(order.header("location"), Some(&*order.path()));
    let order = order.expect(200);
    let expected = json!({
        "customer_id": "ada", "status": "confirmed", "reason": null, "version": 2, "discount": 0, "total": 5250,
        "currency": "USD", "payment_reference": null, "paid_at": null, "refunded_at": null,
        "lines": [
            { "sku": "A", "name": "A", "quantity": 5, "unit_price": 1000, "discount": 0, "refunded_quantity": 0, "exchanged_quantity": 0, "drop_id": null },
            { "sku": "B", "name": "B", "quantity": 1, "unit_price": 250, "discount": 0, "refunded_quantity": 0, "exchanged_quantity": 0, "drop_id": null },
        ],
        "metadata": { "note": "'; ğüş 선물" },
    });
    assert_fields(&order, expected);
    let time_to_pay = time(&order["expires_at"]) - time(&order["updated_at"]);
    assert_eq!(time_to_pay.num_milliseconds(), 600_000);
    assert_eq!([shop.counts("A").await, shop.counts("B").await], [[0, 0, 5], [0, 0, 1]]);
    shop.close().await;
}

#[tokio::test]
async fn a_wait_ends_with_the_outcome_or_when_its_time_is_up() {
    let mut shop = Shop::without_workers().await;
    let ada = shop.customer("ada");
    shop.add_product("A", 2, json!({})).await;
    shop.add_product("B", 1, json!({})).await;

    let started = Instant::now();
    let first = ada.post("/v1/orders?wait=1", cart(&[("A", 1)])).await;
    assert_eq!((first.status, first.outcome(), first.header("location")), (202, "pending", Some(&*first.path())));
    assert_eq!(ada.get(&format!("{}?wait=1", first.path())).await.outcome(), "pending");
    assert!(started.elapsed().as_secs() >= 2, "both waits ran their time");
    ada.get(&format!("{}?wait=31", first.path())).await.expect_field_errors(&["wait"]);

    // The gate removes the mark on A when it refuses B, so the last A is still available for the order below.
    ada.post("/v1/orders", cart(&[("B", 1)])).await.expect(202);
    ada.post("/v1/orders", cart(&[("A", 1), ("B", 1)])).await.expect_problem(409, "sold_out");

    let (read, placed, ()) = tokio::join!(ada.reread(&first), ada.order("A", 1), shop.add_worker());
    assert_eq!([read.outcome(), placed.outcome()], ["confirmed"; 2]);
    assert_eq!(placed.status, 200);
    shop.close().await;
}

#[tokio::test]
async fn lists_filter_and_page_without_gaps_or_repeats() {
    let shop = Shop::open().await;
    let (admin, ada, bob) = (shop.admin(), shop.customer("ada"), shop.customer("Ada"));
    shop.add_product("A", 99, json!({})).await;
    shop.add_product("B", 99, json!({})).await;
    ada.hold("A", 1).await.expect(200);
    let mut orders = Vec::new();
    for (customer, skus) in [(&ada, &["A"][..]), (&bob, &["A", "B"]), (&ada, &["B"]), (&bob, &["A"]), (&ada, &["A"])] {
        let lines: Vec<_> = skus.iter().map(|sku| (*sku, 1)).collect();
        orders.push(customer.post("/v1/orders?wait=30", cart(&lines)).await);
    }
    for cancelled in [1, 4] {
        admin.post(&orders[cancelled].action("cancel"), json!({})).await.expect(200);
    }

    let created = |index: usize| orders[index].json["created_at"].as_str().unwrap();
    let period = format!("from={}&to={}", created(1), created(4));
    let searches: [(_, &str, &[usize]); 13] = [
        (&admin, "", &[4, 3, 2, 1, 0]),
        (&admin, "status=cancelled", &[4, 1]),
        (&admin, "status=paid", &[]),
        (&admin, "sku=b", &[2, 1]),
        (&admin, "sku=unknown", &[]),
        (&admin, "sku=A&status=confirmed", &[3, 0]),
        (&admin, "customer_id=Ada", &[3, 1]),
        (&admin, "customer_id=ada&sku=A&status=confirmed", &[0]),
        (&admin, &period, &[3, 2, 1]),
        (&admin, &format!("{period}&sku=A"), &[3, 1]),
        (&ada, "", &[4, 2, 0]),
        (&ada, &period, &[2]),
        (&ada, "customer_id=Ada", &[]),
    ];
    for (caller, filter, expected) in searches {
        let expected: Vec<_> = expected.iter().map(|&index| orders[index].id()).collect();
        for limit in [1, 1000] {
            let found = caller.list(&format!("/v1/orders?limit={limit}&{filter}")).await;
            assert_eq!(column(&found, "id"), expected, "{filter}");
        }
    }

    // An order that arrives between two pages shifts nothing.
    let first_page = admin.get("/v1/orders?limit=3").await.expect(200);
    ada.order("A", 1).await.expect(200);
    let rest = admin.get(&format!("/v1/orders?limit=2&after={}", first_page["next"].as_str().unwrap())).await;
    assert_eq!(column(rest.json["data"].as_array().unwrap(), "id"), [orders[1].id(), orders[0].id()]);
    assert_fields(&rest.json, json!({ "next": null }));
    admin.get("/v1/orders?status=held&limit=1").await.expect_field_errors(&["status"]);
    shop.close().await;
}
