use firstcome_tests::{Shop, address};
use serde_json::json;

use super::{page_of, people::enter_at};
use crate::console::Operator;

#[tokio::test]
async fn an_operator_publishes_previews_shares_and_takes_down_a_page() {
    let shop = Shop::open().await;
    let (operator, visitor) = (Operator::of(&shop).await, &shop.apis[0].client);
    let campaign = format!("/v1/campaigns/{}", shop.add_campaign(5, json!({})).await);
    for path in [shop.add_drop(&[("S", 1)], json!({})).await, campaign] {
        let tab = format!("/admin{}/page", page_of(&path));
        let html = operator.page(&tab).await.text;
        let preview = html.split(r#"class="preview" src=""#).nth(1).unwrap().split('"').next().unwrap();
        assert_eq!([visitor.get(preview).await.status, visitor.get(&page_of(&path)).await.status], [200, 404]);

        assert_eq!(operator.send(&tab, &tab, &[("page.image_url", "javascript:alert(1)")]).await.status, 422);
        assert_eq!(operator.send(&tab, &tab, &[]).await.status, 303);
        assert_eq!(operator.send(&tab, &tab, &[("page.description", "Hello")]).await.status, 303);
        assert_eq!(shop.admin().get(&path).await.json["page"]["description"], "Hello");
        assert!(operator.page(&format!("{tab}?format=svg")).await.text.contains("<svg"));
        assert_eq!(operator.send(&tab, &format!("{tab}/delete"), &[]).await.status, 303);
        assert!(shop.admin().get(&path).await.json["page_url"].is_null());
    }
    shop.close().await;
}

#[tokio::test]
async fn support_admits_a_duplicate_corrects_an_address_and_sends_an_order() {
    let shop = Shop::open().await;
    let (operator, drop) =
        (Operator::of(&shop).await, shop.add_drop(&[("S", 1)], json!({ "one_per": ["address"] })).await);
    enter_at(&shop, &drop, "ada", "12 Oak Street").await;
    let duplicate = enter_at(&shop, &drop, "bob", "12 Oak St").await;
    let page = duplicate.path().replace("/v1", "/admin");
    assert_eq!(operator.send(&page, &format!("{page}/admit"), &[]).await.status, 303);
    assert_eq!(shop.admin().reread(&duplicate).await.json["duplicate"], false);

    shop.add_product("GIFT", 5, json!({ "price": 0 })).await;
    let asked = json!({ "lines": [{ "sku": "GIFT", "quantity": 1 }], "shipping": address("12 Oak Street") });
    let order = shop.customer("ada").post_until_final("/v1/orders?wait=30", asked).await;
    let page = order.path().replace("/v1", "/admin");
    assert!(operator.page("/admin/orders?fulfilled=false").await.text.contains(order.id()));
    let corrected = [
        ("shipping.name", "Ada Example"),
        ("shipping.line1", "14 Oak Street"),
        ("shipping.city", "Springfield"),
        ("shipping.postal_code", "12345"),
        ("shipping.country", "us"),
    ];
    assert_eq!(operator.send(&page, &format!("{page}/shipping"), &corrected).await.status, 303);
    assert_eq!(operator.send(&page, &format!("{page}/fulfil"), &[("parcel", "1Z")]).await.status, 303);
    let sent = shop.admin().reread(&order).await.json;
    assert_eq!((&sent["shipping"], &sent["fulfilment_reference"]), (&address("14 Oak Street"), &json!("1Z")));
    assert!(!operator.page("/admin/orders?fulfilled=false").await.text.contains(order.id()));
    shop.close().await;
}
