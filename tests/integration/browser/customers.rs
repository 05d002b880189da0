use firstcome_tests::{Browser, Setup, Shop};
use serde_json::json;

use crate::console::MARKUP;

#[tokio::test]
async fn the_waiting_page_goes_from_pending_to_confirmed_without_a_reload() {
    let mut shop = Shop::with(Setup { workers: 0, ..Setup::default() }).await;
    shop.add_product("MUG", 5, json!({ "payment_seconds": 600 })).await;
    let order = json!({ "lines": [{ "sku": "MUG", "quantity": 2 }] });
    let order = shop.customer("ada").post("/v1/orders", order).await.expect(202);
    let browser = Browser::start().await;
    browser.open(order["status_url"].as_str().unwrap()).await;
    browser.see("h1", "You are in line").await;
    browser.run("window.isFirstLoad = true", json!([])).await;

    shop.add_worker().await;
    browser.see("h1", "Your order is confirmed").await;
    browser.see("dl", "20.00 USD").await;
    let time_left = browser.read("[role=timer]", |_| true).await;
    browser.read("[role=timer]", |later| later != time_left).await;
    assert_eq!(browser.run("return window.isFirstLoad", json!([])).await, true);
    browser.close().await;
    shop.close().await;
}

#[tokio::test]
async fn an_invitation_claims_by_its_button_and_shows_the_code() {
    let shop = Shop::open().await;
    let campaign = shop.add_campaign(5, json!({ "name": MARKUP, "invitation_required": true })).await;
    let invitees = json!({ "customer_ids": ["ada"], "expires_at": "2999-01-01T00:00:00Z" });
    let invited = shop.admin().post(&format!("/v1/campaigns/{campaign}/invitations"), invitees).await.expect(200);
    let link = invited["data"][0]["url"].as_str().unwrap();
    let claims = async || shop.admin().get("/v1/claims").await.json["data"].take();
    let browser = Browser::start().await;
    browser.open(link).await;
    browser.see("h1", MARKUP).await;
    assert_eq!(claims().await, json!([]));

    browser.click("Claim my coupon").await;
    let code = browser.read(".code", |_| true).await;
    assert_eq!(claims().await[0]["code"], code);
    browser.open(link).await;
    browser.see(".obstacle", "has been used").await;
    browser.close().await;
    shop.close().await;
}
