//! Exchanges of paid units.

use firstcome_tests::{ADMIN_KEY, Reply, Setup, Shop, assert_fields, cart, column, until};
use serde_json::{Value, json};

use super::{available, id_of};
use crate::{
    drops::{leave_entry, once, restock},
    mail::shop_with_mail,
    refunds::{buy, buy_with_coupon, units},
    sales::assert_agrees_with_orders,
};

fn swap(reference: &str, from: &str, to: &str, quantity: i64) -> Value {
    json!({ "reference": reference, "from": from, "to": to, "quantity": quantity, "restock": true })
}

async fn exchange(shop: &Shop, order: &Reply, body: Value) -> Reply {
    shop.admin().post_until_final(&order.action("exchanges"), body).await
}

#[tokio::test]
async fn the_money_follows_the_size_that_ships_and_nothing_calls_it_a_refund() {
    let (shop, mail) = shop_with_mail(&["ada"], &[]).await;
    let (order, admin) = (buy_with_coupon(&shop).await, shop.admin());
    shop.add_product("boot", 3, json!({ "price": 5_000, "active": false })).await;
    let new = exchange(&shop, &order, swap("x1", "SHOE", "boot", 2)).await;
    let expected = json!({ "status": "paid", "exchange_of": order.id(), "total": 1_933, "payment_reference": order.json["payment_reference"] });
    assert_fields(&new.clone().expect(201), expected);
    assert_eq!(exchange(&shop, &order, swap("x1", "shoe", "BOOT", 2)).await.expect(201)["id"], new.id());
    exchange(&shop, &order, swap("x1", "shoe", "boot", 1)).await.expect_problem(409, "already_exists");
    exchange(&shop, &order, swap("x2", "shoe", "boot", 2)).await.expect_field_errors(&["quantity"]);
    exchange(&shop, &order, swap("x2", "boot", "cap", 1)).await.expect_field_errors(&["from"]);
    exchange(&shop, &order, swap("x2", "shoe", "none", 1)).await.expect_problem(422, "unknown_sku");

    let old = admin.get(&order.path()).await.json;
    assert_fields(&old, json!({ "status": "paid", "refunded_amount": 0, "refunds": [], "exchanged_amount": 1_933 }));
    assert_fields(&old["lines"][1], json!({ "refunded_quantity": 2, "exchanged_quantity": 2 }));
    assert_eq!(
        [shop.ledger("shoe").await.pop(), shop.ledger("boot").await.pop()].map(Option::unwrap),
        ["exchange 2", "exchange -2"]
    );
    let report = admin.list("/v1/reports/sales").await;
    assert_eq!([column(&report, "net"), column(&report, "refunded")], [[1_933, 500, 967], [0; 3]]);

    for from in ["shoe", "cap"] {
        exchange(&shop, &order, swap(from, from, "cap", 1)).await.expect(201);
    }
    admin.post(&order.action("refund"), json!({ "restock": true })).await.expect_problem(409, "invalid_state");
    until("the customer is told", async || {
        mail.mails().iter().filter(|it| it.text().contains("in exchange for")).count() == 3
    })
    .await;
    let page = admin.get(&old["status_url"].as_str().unwrap().replace(crate::mail::PUBLIC_URL, "")).await.text;
    assert!(page.contains("Your order was exchanged"), "{page}");
    let types = Value::from(column(&admin.list("/v1/events").await, "type")).to_string();
    assert_eq!(types.matches("order.exchanged").count(), 3);
    for text in mail.mails().iter().map(|it| it.text()).chain([page, types]) {
        assert!(!text.to_lowercase().contains("refund"), "{text}");
    }
    assert_eq!(admin.post(&new.action("refund"), json!({ "restock": true })).await.json["refunded_amount"], 1_933);
    assert_agrees_with_orders(&shop, "").await;
    shop.close().await;
}

#[tokio::test]
async fn an_exchange_in_a_deal_takes_the_reserve_and_frees_neither_the_limit_nor_a_seat() {
    let shop = Shop::open().await;
    for sku in ["S", "M"] {
        shop.add_product(sku, 5, json!({})).await;
    }
    let items = json!([{ "sku": "S", "price": 500, "units": 2 }, { "sku": "M", "price": 900, "units": 0 }]);
    let deal = shop.add_deal(items, json!({ "capacity": 2, "limit_per_customer": 1 })).await;
    let new = exchange(&shop, &buy(&shop, "ada", cart(&[("S", 1)])).await, swap("x", "S", "M", 1)).await;
    assert_fields(&new.json["lines"][0], json!({ "sku": "M", "unit_price": 500, "drop_id": id_of(&deal) }));
    assert_eq!(available(&shop, &deal).await, [1, 0]);
    shop.customer("ada").order("S", 1).await.expect_problem(409, "limit_reached");
    assert_eq!(
        column(&shop.admin().list(&format!("/v1/reports/sales?drop_id={}", id_of(&deal))).await, "net"),
        [500, 0]
    );
    shop.admin().post(&new.action("refund"), json!({ "restock": true })).await.expect(200);
    assert_eq!(available(&shop, &deal).await, [2, 0]);
    shop.close().await;
}

#[tokio::test]
async fn the_line_has_first_claim_even_while_its_entry_is_pending() {
    let mut shop = Shop::open().await;
    let drop = shop.add_open_drop(&[("S", 1), ("M", 0)], json!({})).await;
    let order = buy(&shop, "ada", cart(&[("S", 1)])).await;
    shop.await_draw(&drop, "drawn").await;
    let wants_small = shop.customer("cem").enter(&drop, &["S"]).await;
    shop.stop_workers().await;
    let entry = leave_entry(&shop.customer("bob"), &drop, "M").await;
    restock(&shop, "M", 1).await;
    exchange(&shop, &order, swap("x", "S", "M", 1)).await.expect_problem(409, "sold_out");
    assert_eq!(shop.admin().get(&order.path()).await.json, order.json);
    restock(&shop, "M", 1).await;
    exchange(&shop, &order, swap("x", "S", "M", 1)).await.expect(201);
    shop.add_worker().await;
    for entry in [entry, wants_small] {
        once(&shop, &entry, "offered").await;
    }
    shop.close().await;
}

#[tokio::test]
async fn of_two_exchanges_and_a_refund_for_the_same_unit_exactly_one_happens() {
    let shop = Shop::with(Setup { apis: 2, ..Setup::default() }).await;
    for sku in ["S", "M", "L"] {
        shop.add_product(sku, 100, json!({})).await;
    }
    let [one, other] = [0, 1].map(|api| shop.apis[api].client.with_bearer(ADMIN_KEY));
    let mut wins = [0; 3];
    for round in 0..24_u64 {
        let order = buy(&shop, "ada", cart(&[("S", 1)])).await;
        let requests = [
            (&one, "exchanges", swap("a", "S", "M", 1)),
            (&other, "exchanges", swap("b", "S", "L", 1)),
            (&one, "refunds", units("c", "S", 1, true)),
        ];
        // Each request gets a head start in turn, from a long one to none.
        let send = async |(number, (client, action, body)): (u64, (&firstcome_tests::Client, &str, Value))| {
            let delay = if number == round % 3 { 0 } else { [300, 20, 3, 0][round as usize / 6] };
            tokio::time::sleep(std::time::Duration::from_millis(delay)).await;
            client.post_until_final(&order.action(action), body).await.status < 300
        };
        let won = futures_util::future::join_all((0..).zip(requests).map(send)).await;
        assert_eq!(won.iter().filter(|has_won| **has_won).count(), 1, "{won:?}");
        wins[won.iter().position(|has_won| *has_won).unwrap()] += 1;
    }
    assert!(!wins.contains(&0), "{wins:?}");
    assert_eq!(
        [shop.counts("M").await[2], shop.counts("L").await[2], shop.counts("S").await[2]],
        [wins[0], wins[1], 0]
    );
    assert_agrees_with_orders(&shop, "").await;
    shop.close().await;
}

#[tokio::test]
async fn two_exchanges_for_the_last_unit_get_it_once_and_the_other_changes_nothing() {
    let shop = Shop::with(Setup { apis: 2, ..Setup::default() }).await;
    shop.add_product("S", 2, json!({})).await;
    shop.add_product("M", 1, json!({})).await;
    let orders = [buy(&shop, "ada", cart(&[("S", 1)])).await, buy(&shop, "bob", cart(&[("S", 1)])).await];
    let replies =
        futures_util::future::join_all(orders.iter().map(|order| exchange(&shop, order, swap("x", "S", "M", 1)))).await;
    assert_eq!(firstcome_tests::tally(&replies), json!({ "paid": 1, "sold_out": 1 }));
    assert_eq!([shop.counts("S").await, shop.counts("M").await], [[1, 0, 1], [0, 0, 1]]);
    shop.close().await;
}
