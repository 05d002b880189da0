//! Creating, copying and reviewing deals, and what support can do from an order's page.

use firstcome_tests::{Shop, assert_fields, cart};
use serde_json::json;

use super::{Operator, assert_shows, error_of, shop_in_berlin, value_of};
use crate::refunds::buy;

const NEW: &str = "/admin/drops/new";

#[tokio::test]
async fn one_form_creates_a_drop_with_its_new_products_or_nothing_and_a_copy_keeps_the_time_of_day() {
    let shop = shop_in_berlin().await;
    let (operator, admin) = (Operator::of(&shop).await, shop.admin());
    shop.add_product("OLD", 9, json!({})).await;
    let typed = |sku| {
        [
            ("name", "Gig"),
            ("starts_at", "2031-03-01T10:00"),
            ("ends_at", "2031-03-01T22:00"),
            ("offer_seconds", "60"),
            ("items0.sku", "FRONT"),
            ("items0.price", "45"),
            ("items0.units", "20"),
            ("items0.name", "Front row"),
            ("items0.stock", "30"),
            ("items0.regular_price", "90"),
            ("items2.sku", sku),
        ]
    };
    assert_eq!(
        error_of(&operator.send(NEW, NEW, &typed("NONE")).await, "items2.sku"),
        "SKU is NONE, and there is no such product."
    );
    admin.get("/v1/products/FRONT").await.expect(404);
    let longer = operator.send(NEW, NEW, &[&typed("OLD")[..], &[("more_rows", "on")]].concat()).await;
    assert_eq!([value_of(&longer, "items2.sku"), value_of(&longer, "items5.sku")], ["OLD", ""]);
    assert_shows(&operator.send_thrice(NEW, NEW, &typed("OLD")).await, &["Created.", "Front row", "45.00 USD"]);
    let [drop] = admin.list("/v1/drops").await.try_into().unwrap();
    assert_fields(&drop["items"][0], json!({ "sku": "FRONT", "price": 4_500, "units": 20 }));
    assert_eq!(shop.counts("FRONT").await, [30, 0, 0]);
    assert!(error_of(&operator.send(NEW, NEW, &typed("OLD")).await, "items0.sku").contains("cannot be a new product"));

    let copy = operator.page(&format!("{NEW}?copy={}&date=2031-07-01", drop["id"].as_str().unwrap())).await;
    let shown =
        ["starts_at", "ends_at", "items0.price", "items1.sku", "items0.name"].map(|field| value_of(&copy, field));
    assert_eq!(shown, ["2031-07-01T10:00", "2031-07-01T22:00", "45.00", "OLD", ""]);
    assert_shows(&operator.page("/admin/calendar?month=2031-03").await, &["March 2031", "</small> <bdi>Gig</bdi>"]);
    assert!(!operator.page("/admin/calendar?day=2031-03-02").await.text.contains("Gig"));
    assert_eq!(operator.get("/admin/calendar?month=soon").await.status, 422);
    shop.close().await;
}

#[tokio::test]
async fn support_exchanges_a_size_and_places_an_order_and_the_results_follow() {
    let shop = Shop::open().await;
    let drop = shop.add_open_drop(&[("S", 2), ("M", 2)], json!({})).await.replace("/v1/", "/admin/");
    let order = format!("/admin/orders/{}", buy(&shop, "ada", cart(&[("S", 1)])).await.id());
    let support = Operator::with_key(&shop, &shop.add_key("Support", "orders").await).await;
    let (action, swap) = (format!("{order}/exchanges"), |to| [("from", "S"), ("to", to), ("quantity", "1")]);
    assert_eq!(
        error_of(&support.send(&order, &action, &swap("XL")).await, "to"),
        "SKU to get instead is not a product."
    );
    assert_shows(&support.send_thrice(&order, &action, &swap("m")).await, &["The units are exchanged.", "Exchange of"]);
    let old = support.page(&order).await;
    assert_shows(&old, &["1 exchanged", "Exchanged for", "/admin/orders/new?customer_id=ada"]);
    assert!(!old.text.to_lowercase().contains("refund"), "{}", old.text);

    let (new, gift) = ("/admin/orders/new", |units| {
        [
            ("customer_id", "guest"),
            ("lines1.sku", "M"),
            ("lines1.quantity", units),
            ("lines1.price", "0"),
            ("note", "Press"),
        ]
    });
    assert_eq!(error_of(&support.send(new, new, &gift("2")).await, "lines1.sku"), "SKU has too few units left.");
    assert_shows(
        &support.send_thrice(new, new, &gift("1")).await,
        &["The order is placed.", "<bdi>Support</bdi>: <bdi>Press</bdi>"],
    );
    assert_eq!(shop.counts("M").await, [0, 0, 2]);
    assert_shows(&support.page(&format!("{drop}/results")).await, &[r#"id="net">10.00<"#, "<polyline"]);
    shop.close().await;
}
