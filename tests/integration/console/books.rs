//! The overview, the books and the webhooks.

use firstcome_tests::{Behaviour, Receiver, Reply, Setup, Shop, eventually, until};
use serde_json::json;

use super::{Operator, assert_shows, between, error_of};

async fn until_overview_shows(operator: &Operator, texts: &[&str]) {
    until(&format!("the overview shows {texts:?}"), async || {
        let page = operator.page("/admin").await;
        texts.iter().all(|text| page.text.contains(text))
    })
    .await;
}

#[tokio::test]
async fn the_overview_follows_the_backlog_the_workers_and_the_servers() {
    let settings = vec![("DASHBOARD_URL", "https://rabbit.example/".into())];
    let mut shop = Shop::with(Setup { workers: 0, settings, ..Setup::default() }).await;
    shop.add_product("MUG", 1500, json!({})).await;
    let operator = Operator::of(&shop).await;
    shop.customer("ada").post("/v1/orders", json!({ "lines": [{ "sku": "MUG", "quantity": 2 }] })).await.expect(202);
    until_overview_shows(&operator, &[r#""backlog">1<"#, "oldest", r#""workers">0<"#, "https://rabbit.example/"]).await;
    shop.add_worker().await;
    until_overview_shows(&operator, &[r#""backlog">0<"#, r#""workers">1<"#, r#""units-left">1,498<"#]).await;
    until_overview_shows(&operator, &["MySQL up", "RabbitMQ up", "Redis up"]).await;
    shop.close().await;
}

#[tokio::test]
async fn the_report_adds_up_and_a_discrepancy_is_resolved_once() {
    let shop = Shop::open().await;
    shop.add_product("MUG", 10, json!({})).await;
    shop.customer("ada").order("MUG", 3).await.expect(200);
    let operator = Operator::of(&shop).await;
    assert_shows(&operator.page("/admin/report?from=&to=&by=").await, &[">+10<", ">-3<", "<b>7</b>"]);
    assert_eq!(operator.rows("/admin/report?from=2020-01-01&to=2020-01-04&by=day").await.len(), 3);
    assert!(
        error_of(&operator.get("/admin/report?from=2020-01-02&to=2020-01-01").await, "to").contains("must be after")
    );
    assert_shows(&operator.page("/admin/report?format=csv").await, &["\"opening\"", "\"MUG\""]);

    shop.sql("UPDATE stocks SET available = available + 5").await;
    assert_eq!(shop.audit().await["ok"], false);
    let open = "/admin/discrepancies?open=true";
    let row = eventually("it is on record", async || operator.rows(open).await.pop()).await;
    until_overview_shows(&operator, &[r#""open-discrepancies">1<"#]).await;
    let path = between(&row, "href=\"", "\"");
    let refused = operator.send(path, path, &[("trust", "ledger"), ("note", "")]).await;
    assert_eq!(error_of(&refused, "note"), "Note is required.");
    assert_shows(&refused, &[r#"value="ledger" selected"#]);
    assert_shows(
        &operator.send_thrice(path, path, &[("trust", "ledger"), ("note", "A typo")]).await,
        &["ledger trusted"],
    );
    assert_eq!((shop.counts("MUG").await, operator.rows(open).await.len()), ([7, 0, 3], 0));
    shop.close().await;
}

#[tokio::test]
async fn a_webhook_is_created_once_with_one_secret_and_can_be_changed_and_deleted() {
    let shop = Shop::open().await;
    let (operator, new) = (Operator::of(&shop).await, "/admin/webhooks/new");
    let refused = operator.send(new, new, &[("url", "shop.example"), ("events", "order.paid")]).await;
    assert!(error_of(&refused, "url").starts_with("URL must be a URL that starts with http"));
    assert_shows(&refused, &[r#"value="order.paid" checked"#]);

    let url = format!("http://127.0.0.1:{}/hook", shop.apis[0].port);
    let form = operator.fill(new, new, &[("url", &url), ("events", "order.paid"), ("events", "hold.held")]).await;
    let send = || Reply::to(form.try_clone().unwrap());
    let (first, second) = tokio::join!(send(), send());
    let secret = between(&first.text, "whsec_", "\"");
    assert_shows(&second, &[secret]);
    assert_shows(&send().await, &[secret]);
    let webhooks = &shop.admin().get("/v1/webhooks").await.json["data"];
    assert_eq!((webhooks.as_array().unwrap().len(), &webhooks[0]["events"]), (1, &json!(["order.paid", "hold.held"])));

    let path = format!("/admin/webhooks/{}", webhooks[0]["id"].as_str().unwrap());
    assert!(!operator.send_thrice(&path, &path, &[("url", &url)]).await.text.contains(secret));
    operator.send_thrice(&path, &format!("{path}/active"), &[]).await;
    let row = &operator.rows("/admin/webhooks").await[0];
    assert!(row.contains(">all<") && row.contains("badge off"));
    assert_shows(&operator.send_thrice(&path, &format!("{path}/delete"), &[]).await, &["There are no webhooks yet."]);
    shop.close().await;
}

#[tokio::test]
async fn a_failing_delivery_shows_its_attempts_and_is_sent_again() {
    let shop = Shop::open().await;
    let receiver = Receiver::subscribe(&shop, json!(["order.confirmed"]), Behaviour::Answer(500)).await;
    shop.add_product("MUG", 10, json!({})).await;
    let order = shop.customer("ada").order("MUG", 1).await;
    let (operator, path) = (Operator::of(&shop).await, receiver.path().replace("/v1", "/admin"));
    let deliveries = format!("{path}/deliveries");
    until("an attempt has failed", async || operator.page(&deliveries).await.text.contains("HTTP 500")).await;

    receiver.behave(Behaviour::Answer(200));
    let page = operator.send_thrice(&deliveries, &format!("{path}/retry"), &[]).await;
    assert_shows(&page, &["will be sent again", order.id()]);
    until("it is delivered", async || operator.rows(&format!("{deliveries}?status=delivered")).await.len() == 1).await;
    shop.close().await;
}
