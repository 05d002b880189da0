use firstcome_tests::{Reply, Shop};
use serde_json::json;

use super::{MARKUP, Operator, assert_shows, error_of, shop_in_berlin, value_of};

const NEW: &str = "/admin/products/new";

#[tokio::test]
async fn a_product_is_created_edited_paused_and_adjusted_once_however_often_its_forms_are_sent() {
    let shop = shop_in_berlin().await;
    let (operator, admin) = (Operator::of(&shop).await, shop.admin());
    let typed = [
        ("sku", " new "),
        ("name", MARKUP),
        ("stock", "1,000"),
        ("price", "$1,299.5"),
        ("ends_at", "2040-07-01T12:00"),
        ("hold_seconds", "600"),
        ("limit_per_customer", "2"),
        ("active", "on"),
    ];
    let page = operator.send_thrice(NEW, NEW, &typed).await;
    assert_shows(&page, &["Created.", "1,299.50 USD", "&#60;img src=x"]);
    assert!(!page.text.contains("<img src=x"));
    assert_eq!([value_of(&page, "price"), value_of(&page, "ends_at")], ["1299.50", "2040-07-01T12:00"]);
    let product = admin.get("/v1/products/new").await.json;
    let stored = ["name", "available", "price", "ends_at"].map(|field| &product[field]);
    assert_eq!(json!(stored), json!([MARKUP, 1000, 129_950, "2040-07-01T10:00:00Z"]));
    assert_eq!(error_of(&operator.send(NEW, NEW, &typed).await, "sku"), "SKU belongs to another product.");

    let path = "/admin/products/NEW";
    operator.send_thrice(path, &format!("{path}/active"), &[]).await;
    shop.customer("ada").order("new", 1).await.expect_problem(409, "inactive");
    operator.send_thrice(path, path, &[("name", "Mug"), ("price", "19,99"), ("hold_seconds", "60")]).await;
    let product = admin.get("/v1/products/new").await.json;
    let stored = ["price", "ends_at", "limit_per_customer", "active"].map(|field| &product[field]);
    assert_eq!(json!(stored), json!([1999, null, null, false]));
    operator.send_thrice(path, &format!("{path}/active"), &[]).await;
    assert_eq!(shop.customer("ada").order("new", 3).await.outcome(), "confirmed");

    let adjust = format!("{path}/adjust");
    for _ in 0..2 {
        operator.send_thrice(path, &adjust, &[("delta", "-100"), ("note", "broken")]).await;
    }
    let form = operator.fill(path, &adjust, &[("delta", "-798")]).await;
    let refused = Reply::to(form.try_clone().unwrap()).await;
    assert_eq!(value_of(&refused, "once"), value_of(&Reply::to(form).await, "once"), "a retry is the same form");
    assert_eq!(error_of(&refused, "delta"), "Change would remove more units than are available.");
    assert_eq!(value_of(&refused, "name"), "Mug");
    assert_eq!(shop.counts("new").await, [797, 0, 3]);
    shop.close().await;
}

#[tokio::test]
async fn every_fault_of_a_product_stands_beside_its_field_and_what_was_typed_is_kept() {
    let shop = Shop::open().await;
    let typed = [
        ("sku", "two words", "SKU must be 1 to 64 of"),
        ("name", " ", "Name is required."),
        ("stock", "-1", "Units must be a whole number from 0"),
        ("price", "1.299", "Price could be thousands or decimals"),
        ("starts_at", "01/02/2030 09:00", "write the year first"),
        ("hold_seconds", "ten", "Seconds to hold must be a whole number"),
    ];
    let page = Operator::of(&shop).await.send(NEW, NEW, &typed.map(|(name, value, _)| (name, value))).await;
    assert_eq!(page.status, 422);
    for (name, value, error) in typed {
        assert!(error_of(&page, name).contains(error), "{}", error_of(&page, name));
        assert_eq!(value_of(&page, name), value);
    }
    assert_eq!(shop.admin().get("/v1/products").await.json["data"], json!([]));
    shop.close().await;
}

#[tokio::test]
async fn the_ledger_pages_from_its_newest_entry_to_its_first() {
    let shop = Shop::open().await;
    shop.add_product("MUG", 1, json!({})).await;
    for entry in 2..=52 {
        let adjustment = json!({ "delta": 1, "note": format!("entry {entry}.") });
        shop.admin().post("/v1/products/MUG/adjustments", adjustment).await.expect(200);
    }
    let operator = Operator::of(&shop).await;
    let rows = operator.rows("/admin/products/MUG/ledger").await;
    assert_eq!(rows.len(), 52);
    assert!(rows.iter().zip((2..=52).rev()).all(|(row, entry)| row.contains(&format!("entry {entry}."))));
    assert_eq!(operator.page("/admin/products/MUG/ledger?format=csv").await.text.lines().count(), 53);
    shop.close().await;
}
