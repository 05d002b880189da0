//! E-mail, to a server on loopback.

use std::time::{Duration, Instant};

use firstcome_tests::{MailServer, Setup, Shop, until};
use serde_json::{Value, json};

const FAR_OFF: &str = "2999-01-01T00:00:00Z";
const PUBLIC_URL: &str = "https://sale.shop.example";

/// Each customer has the address `<id>@home.example`.
async fn shop_with_mail(customers: &[&str], rate: u32) -> (Shop, MailServer) {
    let server = MailServer::start().await;
    let settings = vec![
        ("SMTP_URL", server.url.clone()),
        ("MAIL_FROM", "가게 Şirket <sale@shop.example>".into()),
        ("MAIL_RATE", rate.to_string()),
        ("PUBLIC_URL", PUBLIC_URL.into()),
    ];
    let shop = Shop::with(Setup { settings, ..Setup::default() }).await;
    let customers: Vec<_> =
        customers.iter().map(|id| json!({ "id": id, "email": format!("{id}@home.example") })).collect();
    shop.admin().post("/v1/customers/batch", json!({ "customers": customers })).await.expect(200);
    (shop, server)
}

async fn invite(shop: &Shop, campaign: &str, customers: &[&str]) -> Value {
    let invitations = json!({ "customer_ids": customers, "expires_at": FAR_OFF, "send_email": true });
    shop.admin().post(&format!("/v1/campaigns/{campaign}/invitations"), invitations).await.expect(200)
}

async fn await_empty_outbox(shop: &Shop) {
    let unsent = "SELECT COUNT(*) FROM outbox WHERE status = 'pending'";
    until("the outbox is empty", async || shop.number(unsent).await == 0).await;
}

#[tokio::test]
async fn a_refused_address_holds_up_neither_expiry_nor_other_mail() {
    let (shop, server) = shop_with_mail(&["ada", "bob", "cem"], 100).await;
    server.refuse("ada@home.example", 550);
    shop.add_product("shoe", 3, json!({ "payment_seconds": 1 })).await;
    for customer in ["ada", "bob", "cem"] {
        shop.customer(customer).leave_order("shoe").await;
    }

    for address in ["bob@home.example", "cem@home.example"] {
        server.mail(address, "Your order has expired").await;
    }
    until("all three have expired", async || shop.counts("shoe").await == [3, 0, 0]).await;
    await_empty_outbox(&shop).await;
    assert_eq!(server.times_refused("ada@home.example"), 2, "once for each of her two mails");
    assert_eq!(server.mails().len(), 4);
    shop.close().await;
}

#[tokio::test]
async fn names_in_any_script_stay_text_in_subject_and_body() {
    const NAME: &str = "첫 세일 双十一 İğne <b>&\"x\"</b> =?utf-8?b?SGk=?= Bcc: eve@home.example 😀";
    const ASCII_NAME: &str = "Sale =?utf-8?b?SGk=?=";
    let (shop, server) = shop_with_mail(&["ada"], 100).await;
    let ada = shop.customer("ada");
    shop.add_product("shoe", 2, json!({ "name": NAME, "payment_seconds": 600 })).await;
    let order = ada.order("shoe", 2).await;
    let claim = ada.claim(&shop.add_campaign(1, json!({ "name": NAME })).await).await;
    invite(&shop, &shop.add_campaign(1, json!({ "name": ASCII_NAME })).await, &["ada"]).await;

    let confirmed = server.mail("ada@home.example", "Your order is confirmed").await;
    let coupon = server.mail("ada@home.example", "Your coupon").await;
    assert_eq!(coupon.subject(), format!("Your coupon: {NAME}"));
    let invitation = server.mail("ada@home.example", "You are invited").await;
    assert_eq!(invitation.subject(), format!("You are invited: {ASCII_NAME}"));
    assert_eq!(coupon.message.from().unwrap().first().unwrap().name(), Some("가게 Şirket"));
    for (mail, field) in [(&confirmed, &order.json["status_url"]), (&coupon, &claim.json["code"])] {
        let (text, html, field) = (mail.text(), mail.html(), field.as_str().unwrap());
        assert!(text.contains(NAME) && text.contains(field), "{text}");
        assert!(html.contains("첫 세일 双十一 İğne") && !html.contains("<b>") && html.contains(field), "{html}");
    }
    assert!(confirmed.text().contains("20.00") && confirmed.text().contains("if you pay by"));
    assert!(!shop.workers[0].logs().contains(claim.json["code"].as_str().unwrap()));
    shop.close().await;
}

#[tokio::test]
async fn a_rejection_is_mailed_with_its_reason_once_a_busy_server_takes_it() {
    let (shop, server) = shop_with_mail(&["ada"], 100).await;
    server.refuse("ada@home.example", 451);
    shop.add_product("shoe", 1, json!({})).await;
    shop.workers[0].kill();
    shop.customer("ada").leave_order("shoe").await;
    shop.admin().post("/v1/products/shoe/adjustments", json!({ "delta": -1 })).await.expect(200);
    shop.workers[0].restart().await;

    until("it was refused", async || server.times_refused("ada@home.example") > 0).await;
    server.accept("ada@home.example");
    let mail = server.mail("ada@home.example", "Your order did not go through").await;
    assert!(mail.text().contains("There is not enough left."));
    shop.close().await;
}

#[tokio::test]
async fn an_invitation_is_mailed_once_and_never_to_a_blocked_customer() {
    let (shop, server) = shop_with_mail(&["ada", "blocked-before", "blocked-since"], 100).await;
    let block =
        async |id| shop.admin().put(&format!("/v1/customers/{id}"), json!({ "status": "blocked" })).await.expect(200);
    let campaign = shop.add_campaign(5, json!({ "invitation_required": true })).await;
    let everyone = ["ada", "blocked-before", "blocked-since", "without-a-record"];
    shop.workers[0].kill();
    block("blocked-before").await;
    let invitations = invite(&shop, &campaign, &everyone).await;
    block("blocked-since").await;
    invite(&shop, &campaign, &everyone).await;
    shop.workers[0].restart().await;

    await_empty_outbox(&shop).await;
    assert_eq!(server.mails().len(), 1);
    let mail = server.mail("ada@home.example", "You are invited").await;
    let url = invitations["data"][0]["url"].as_str().unwrap();
    assert!(mail.text().contains(url) && mail.html().contains(url));
    assert!(shop.apis[0].client.get(url.strip_prefix(PUBLIC_URL).unwrap()).await.text.contains("Claim my coupon"));
    shop.close().await;
}

#[tokio::test]
async fn results_go_ahead_of_bulk_invitations_which_keep_to_the_rate_over_all_workers() {
    const RATE: u32 = 5;
    let customers: Vec<_> = (0..500).map(|number| format!("c{number}")).collect();
    let (mut shop, server) = shop_with_mail(&customers.iter().map(String::as_str).collect::<Vec<_>>(), RATE).await;
    shop.add_worker().await;
    shop.add_product("shoe", 1, json!({})).await;
    let path = format!("/v1/campaigns/{}/invitations", shop.add_campaign(5, json!({})).await);
    let started = Instant::now();
    shop.admin()
        .post(&path, json!({ "all_customers": true, "expires_at": FAR_OFF, "send_email": true }))
        .await
        .expect(202);
    until("invitations are going out", async || server.mails().len() >= 10).await;

    assert_eq!(shop.customer("c0").order("shoe", 1).await.outcome(), "confirmed");
    let sent_before = server.mails().len();
    server.mail("c0@home.example", "Your order is confirmed").await;
    let mails = server.mails();
    let place = mails.iter().position(|mail| mail.subject().starts_with("Your order")).unwrap();
    assert!(place < sent_before + customers.len() / 10, "{sent_before} were out, and it came as number {place}");
    assert!(started.elapsed() >= Duration::from_secs(mails.len() as u64 - 2) / RATE);
    shop.close().await;
}

#[tokio::test]
async fn send_email_without_a_mail_server_is_refused_with_the_reason() {
    let shop = Shop::open().await;
    let path = format!("/v1/campaigns/{}/invitations", shop.add_campaign(1, json!({})).await);
    let invitations = json!({ "customer_ids": ["ada"], "expires_at": FAR_OFF, "send_email": true });
    let fault = &shop.admin().post(&path, invitations).await.expect_problem(422, "invalid")["errors"][0];
    assert_eq!(fault["field"], "send_email");
    assert!(fault["message"].as_str().unwrap().contains("FIRSTCOME_SMTP_URL"));
    assert_eq!(shop.admin().get(&path).await.json["data"], json!([]));
    shop.close().await;
}
