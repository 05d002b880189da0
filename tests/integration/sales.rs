//! The sales report.

use std::collections::BTreeMap;

use firstcome_tests::{Setup, Shop, cart, column, until};
use serde_json::{Value, json};

use crate::{
    console::Operator,
    refunds::{buy, buy_with_coupon, units},
};

/// Asserts that the sales report agrees with the orders. `period` must include all payments and refunds.
pub async fn assert_agrees_with_orders(shop: &Shop, period: &str) {
    let (number, mut by_sku, mut net) = (|value: &Value| value.as_i64().unwrap(), BTreeMap::new(), 0);
    for order in shop.admin().list("/v1/orders").await.iter().filter(|order| order["paid_at"].is_string()) {
        net += number(&order["total"]) - number(&order["refunded_amount"]) - number(&order["exchanged_amount"]);
        // An exchange takes back the price of its units, less the amount that has moved to the new order.
        for exchange in order["exchanges"].as_array().unwrap() {
            let sums: &mut [i64; 4] = by_sku.entry(exchange["from"].to_string()).or_default();
            sums[3] += number(&exchange["amount"]);
        }
        for line in order["lines"].as_array().unwrap() {
            let [units, refunded, exchanged, price, discount] =
                ["quantity", "refunded_quantity", "exchanged_quantity", "unit_price", "discount"]
                    .map(|it| number(&line[it]));
            let sums: &mut [i64; 4] = by_sku.entry(line["sku"].to_string()).or_default();
            let figures =
                [units - exchanged, refunded - exchanged, (units - exchanged) * price, discount - exchanged * price];
            sums.iter_mut().zip(figures).for_each(|(sum, more)| *sum += more);
        }
    }
    assert!(net > 0);
    for row in shop.admin().list(&format!("/v1/reports/sales?{period}")).await {
        let figures = ["units_paid", "units_refunded", "gross", "discount"].map(|name| number(&row[name]));
        assert_eq!(figures, by_sku.remove(&row["sku"].to_string()).unwrap_or_default(), "{row}");
        net -= number(&row["net"]);
    }
    assert_eq!((net, by_sku), (0, BTreeMap::new()));
}

#[tokio::test]
async fn the_report_agrees_with_the_orders_before_and_after_it_is_summed_up() {
    let mut shop = Shop::open().await;
    let (order, admin) = (buy_with_coupon(&shop).await, shop.admin());
    let (other, _unpaid) = (buy(&shop, "bob", cart(&[("cap", 2)])).await, shop.customer("cem").order("cap", 1).await);
    shop.stop_workers().await;
    admin.post(&order.action("refunds"), units("r1", "shoe", 1, true)).await.expect(200);
    admin.post(&order.action("refunds"), json!({ "reference": "r2", "amount": 77 })).await.expect(200);
    admin.post(&other.action("refund"), json!({ "restock": false })).await.expect(200);
    for _ in 0..2 {
        for period in ["", "from=2020-01-01&to=2999-01-01&limit=1"] {
            assert_agrees_with_orders(&shop, period).await;
        }
        shop.add_worker().await;
        until("all is summed", async || shop.number("SELECT COUNT(*) FROM sales WHERE NOT is_summed").await == 0).await;
    }
    let since_refund = admin
        .list(&format!(
            "/v1/reports/sales?from={}",
            admin.get(&other.path()).await.json["refunded_at"].as_str().unwrap()
        ))
        .await;
    assert_eq!(since_refund[0]["net"], -1_000);

    let operator = Operator::of(&shop).await;
    let page = operator.page("/admin/sales").await.text;
    assert!(page.contains(r#"id="net">23.57<"#) && page.contains("<rect"), "{page}");
    assert!(operator.page("/admin/sales?format=csv").await.text.contains(r#",3,1,30.00,1.00,10.28,18.72,"USD""#));
    assert!(admin.get("/v1/reports/sales?format=csv").await.text.contains(r#",3,1,3000,100,1028,1872,"USD""#));
    shop.close().await;
}

#[tokio::test]
async fn days_begin_at_midnight_in_the_time_zone_and_the_largest_sums_do_not_overflow() {
    let shop = Shop::with(Setup { settings: vec![("TIME_ZONE", "Asia/Kathmandu".into())], ..Setup::default() }).await;
    shop.add_product("gold", 1, json!({})).await;
    // In the shop's time zone, 2030-01-02 begins at this millisecond.
    let midnight = 1_893_521_700_000_i64;
    let row = |at: i64| format!("(1, 0, {at}, x'00', 1, 1, 0, 9000000000000000000, 0, 0, FALSE)");
    shop.sql(&format!(
        "INSERT INTO sales VALUES {}",
        [midnight - 1, midnight, midnight + 1, midnight + 2].map(row).join(",")
    ))
    .await;
    until("all is summed", async || shop.number("SELECT COUNT(*) FROM sales WHERE NOT is_summed").await == 0).await;
    let report = shop.admin().get("/v1/reports/sales?from=2030-01-01&to=2030-01-03&by=day").await;
    assert_eq!(column(report.json["data"].as_array().unwrap(), "units_paid"), [1, 3]);
    assert!(report.text.contains(r#""net":27000000000000000000"#), "{}", report.text);
    shop.close().await;
}
