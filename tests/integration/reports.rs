//! The stock report, by the days of the shop's time zone.

use chrono::{NaiveTime, Utc};
use firstcome_tests::{Setup, Shop, assert_fields, column, time};
use serde_json::json;

#[tokio::test]
async fn the_report_explains_each_unit_from_yesterday_until_now() {
    let shop = Shop::open().await;
    let (admin, ada) = (shop.admin(), shop.customer("ada"));
    shop.add_product("A", 100, json!({})).await;
    shop.add_product("Unstocked", 0, json!({})).await;
    admin.post("/v1/products/A/adjustments", json!({ "delta": -1 })).await.expect(200);
    ada.post(&ada.hold("A", 2).await.action("release"), json!({})).await.expect(200);
    ada.post(&ada.order("A", 4).await.action("cancel"), json!({})).await.expect(200);
    let order = ada.order("A", 8).await;
    admin.post(&order.action("pay"), json!({ "reference": "p-1" })).await.expect(200);
    admin.post(&order.action("refund"), json!({ "restock": true })).await.expect(200);
    ada.post("/v1/orders?wait=30", json!({ "holds": [ada.hold("A", 16).await.id()] })).await.expect(200);

    let report = admin.get("/v1/reports/stock").await.expect(200);
    let (from, to) = (time(&report["from"]), time(&report["to"]));
    assert_eq!(from.naive_utc(), to.date_naive().pred_opt().unwrap().and_time(NaiveTime::MIN));
    assert!(to > time(&order.json["created_at"]) && to.timestamp() <= Utc::now().timestamp() + 1);
    let by_kind = json!({
        "increase": 100, "decrease": -1, "order": -12, "hold": -18, "checkout": 0, "release": 2, "expire": 0,
        "cancel": 4, "refund": 8, "correction": 0, "exchange": 0,
    });
    assert_fields(&report["data"][0], json!({ "sku": "A", "opening": 0, "by_kind": by_kind, "closing": 83 }));
    assert_eq!(column(&admin.list("/v1/reports/stock?limit=1").await, "closing"), [83, 0]);
    admin.get("/v1/reports/stock?from=2024-01-02&to=2024-01-02").await.expect_field_errors(&["to"]);
    admin.get("/v1/reports/stock?from=2024-01-02T00:00:00").await.expect_field_errors(&["from"]);
    shop.close().await;
}

#[tokio::test]
async fn report_days_begin_at_the_shops_midnight_also_when_the_clocks_change() {
    let shop = Shop::with(Setup { settings: vec![("TIME_ZONE", "America/New_York".into())], ..Setup::default() }).await;
    let admin = shop.admin();
    shop.add_product("A", 100, json!({})).await;
    for quantity in [1, 2, 4, 8] {
        shop.customer("ada").order("A", quantity).await.expect(200);
    }
    // Only SQL can put ledger entries in the past. They lie just before and after the start and the end of 10 March,
    // which had 23 hours in the shop's time zone.
    let moments = [
        "2024-03-01T12:00:00-05:00",
        "2024-03-09T23:59:59.999-05:00",
        "2024-03-10T00:00:00-05:00",
        "2024-03-10T23:59:59.999-04:00",
        "2024-03-11T00:00:00-04:00",
    ];
    for (moment, sequence) in moments.into_iter().zip(1..) {
        let millis = time(&json!(moment)).timestamp_millis();
        shop.sql(&format!("UPDATE ledger SET created_at = {millis} WHERE sequence = {sequence}")).await;
    }

    let days = admin.list("/v1/reports/stock?from=2024-03-09&to=2024-03-13&by=day").await;
    let midnights = ["2024-03-09T05:00:00Z", "2024-03-10T05:00:00Z", "2024-03-11T04:00:00Z", "2024-03-12T04:00:00Z"];
    assert_eq!(column(&days, "from"), midnights);
    assert_eq!([column(&days, "opening"), column(&days, "closing")], [[100, 99, 93, 85], [99, 93, 85, 85]]);
    assert_eq!(days[1]["by_kind"]["order"], -6);
    for period in ["from=2024-03-10&to=2024-03-11", "from=2024-03-10T14:00:00+09:00&to=2024-03-11T04:00:00Z"] {
        assert_eq!(admin.list(&format!("/v1/reports/stock?{period}")).await, days[1..2]);
    }
    assert_fields(&admin.list("/v1/reports/stock").await[0], json!({ "opening": 85, "closing": 85 }));
    shop.close().await;
}
