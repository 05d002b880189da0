//! An idempotency key creates at most one record.

use std::collections::HashSet;

use firstcome_tests::{Reply, Setup, Shop, cart, tally, token_for};
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

const ORDERS: &str = "/v1/orders?wait=30";

#[tokio::test]
async fn a_key_replays_its_record_whatever_has_happened_since() {
    let shop = Shop::open().await;
    let (admin, ada) = (shop.admin(), shop.customer("ada"));
    shop.add_product("A", 2, json!({ "limit_per_customer": 2 })).await;
    let order = ada.post_with_key(ORDERS, "key", cart(&[("A", 2)])).await;
    assert_eq!(order.header("idempotent-replayed"), None);
    let assert_replays = async |status| {
        let again = ada.post_with_key("/v1/orders", "\"key\"", cart(&[("a", 1), (" A", 1)])).await;
        assert_eq!((again.status, again.id(), again.outcome()), (200, order.id(), status));
        assert_eq!(again.header("idempotent-replayed"), Some("true"));
        assert_eq!(again.header("location"), order.header("location"));
    };

    assert_replays("confirmed").await;
    admin.patch("/v1/products/A", json!({ "ends_at": "2020-01-01T00:00:00Z", "price": 1 })).await.expect(200);
    assert_replays("confirmed").await;
    admin.post(&order.action("cancel"), json!({})).await.expect(200);
    admin.put("/v1/customers/ada", json!({ "status": "blocked" })).await.expect(200);
    assert_replays("cancelled").await;
    assert_eq!(shop.ledger("A").await, ["increase 2", "order -2", "cancel 2"]);
    shop.close().await;
}

#[tokio::test]
async fn a_key_belongs_to_one_customer_and_one_stored_request() {
    let mut shop = Shop::without_workers().await;
    let (admin, ada, bob) = (shop.admin(), shop.customer("ada"), shop.customer("bob"));
    shop.add_product("A", 0, json!({})).await;
    let adjust = async |delta| admin.post("/v1/products/A/adjustments", json!({ "delta": delta })).await.expect(200);
    let (one, hold) = (|| cart(&[("A", 1)]), json!({ "sku": "A", "quantity": 1 }));

    // A refusal stores nothing, so its key can be used again.
    ada.post_with_key("/v1/orders", "key", one()).await.expect_problem(409, "sold_out");
    adjust(2).await;
    let adas = ada.post_with_key("/v1/orders", "key", one()).await;
    let bobs = bob.post_with_key("/v1/orders", "key", one()).await;
    assert_ne!(adas.id(), bobs.id());
    let pending = ada.post_with_key("/v1/orders", "key", one()).await;
    assert_eq!((pending.status, pending.id(), pending.header("idempotent-replayed")), (202, adas.id(), Some("true")));

    let annotated = json!({ "lines": one()["lines"], "metadata": { "gift": "yes" } });
    for (path, other) in [("/v1/orders", cart(&[("A", 2)])), ("/v1/orders", annotated), ("/v1/holds", hold.clone())] {
        ada.post_with_key(path, "key", other).await.expect_problem(422, "idempotency_key_reused");
    }
    for (path, body) in [("/v1/orders", one()), ("/v1/holds", hold)] {
        Reply::to(ada.request(Method::POST, path).json(&body)).await.expect_problem(400, "idempotency_key_missing");
    }

    // One unit is written off, so the later of the two orders is rejected. A rejection is final for its key.
    adjust(-1).await;
    shop.add_worker().await;
    assert_eq!([ada.reread(&adas).await.verdict(), bob.reread(&bobs).await.verdict()], ["confirmed", "sold_out"]);
    adjust(1).await;
    let rejected = bob.post_with_key(ORDERS, "key", one()).await;
    assert_eq!((rejected.status, rejected.id(), rejected.outcome()), (200, bobs.id(), "rejected"));
    shop.close().await;
}

#[tokio::test]
async fn twins_that_race_through_two_replicas_share_one_record() {
    let shop = Shop::with(Setup { apis: 2, workers: 2, ..Setup::default() }).await;
    shop.add_product("A", 100, json!({ "limit_per_customer": 2 })).await;
    shop.add_product("Last", 1, json!({ "limit_per_customer": 1 })).await;
    let send = async |customer: usize, twin: usize, body| {
        let client = shop.apis[twin % 2].client.with_bearer(&token_for(&customer.to_string()));
        client.post_until_final_with_key(ORDERS, "key", body).await
    };

    // A duplicate request must not be refused because of the last unit or the limit.
    let twins = join_all((0..20).map(|twin| send(99, twin, cart(&[("Last", 1)])))).await;
    assert_eq!(tally(&twins), json!({ "confirmed": 20 }));
    assert_eq!(twins.iter().map(Reply::id).collect::<HashSet<_>>().len(), 1);

    // Each key is sent with two different requests, in batches that are full of other customers' duplicates.
    let rivals = (0..10).map(|customer| {
        join_all((0..8).map(move |twin| send(customer, twin, cart(&[("A", if twin < 4 { 1 } else { 2 })]))))
    });
    let mut sold = 0;
    for replies in join_all(rivals).await {
        assert_eq!(tally(&replies), json!({ "confirmed": 4, "idempotency_key_reused": 4 }));
        sold += if replies[0].status == 200 { 1 } else { 2 };
    }
    assert_eq!(shop.counts("A").await, [100 - sold, 0, sold]);
    assert_eq!(shop.admin().list("/v1/orders").await.len(), 11);
    shop.close().await;
}

#[tokio::test]
async fn every_post_that_creates_something_honours_the_key() {
    let shop = Shop::open().await;
    let admin = shop.admin();
    let document = admin.get("/openapi.json").await.json;
    let example = |path: &str| {
        let schema = &document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]["$ref"];
        document.pointer(&schema.as_str().unwrap()[1..]).unwrap()["examples"][0].clone()
    };
    let creating =
        document["paths"].as_object().unwrap().iter().filter(|(_, it)| it["post"]["responses"]["201"].is_object());
    let mut paths = Vec::from_iter(creating.map(|(path, _)| path.as_str()));
    // An exchange is identified by its `reference`, as a refund is.
    paths.retain(|path| !path.ends_with("/exchanges"));
    paths.sort_by_key(|path| (*path != "/v1/products", path.len()));
    assert!(paths.len() >= 5, "{paths:?}");

    // The example request for a drop names this product.
    shop.add_product("CAP", 1, json!({})).await;
    let mut drop = String::new();
    for template in paths {
        let (path, body) = (template.replace("{id}", &drop), example(template));
        let (first, twin) =
            tokio::join!(admin.post_with_key(&path, "k", body.clone()), admin.post_with_key(&path, "k", body.clone()));
        let again = admin.post_with_key(&path, "k", body.clone()).await;
        assert_eq!([first.status, twin.status, again.status], [201; 3], "{path}: {twin:?}");
        assert_eq!([&twin.json, &again.json], [&first.json; 2], "{path}");
        assert_eq!([&first, &twin, &again].iter().filter(|it| it.header("idempotent-replayed").is_some()).count(), 2);

        let mut other = body;
        let field = ["name", "text", "url"].into_iter().find(|field| other[field].is_string()).unwrap();
        other[field] = format!("{}2", other[field].as_str().unwrap()).into();
        admin.post_with_key(&path, "k", other).await.expect_problem(422, "idempotency_key_reused");
        drop = if path == "/v1/drops" { first.id().into() } else { drop };
    }

    let webhook = admin.list("/v1/webhooks").await.remove(0);
    let rotate = format!("/v1/webhooks/{}/secret", webhook["id"].as_str().unwrap());
    let secret = async |key| admin.post_with_key(&rotate, key, json!({})).await.expect(200)["secret"].take();
    let secrets = [secret("a").await, secret("a").await, secret("b").await];
    assert!(secrets[0] == secrets[1] && secrets[1] != secrets[2]);
    admin.delete(rotate.trim_end_matches("/secret")).await.expect(204);

    let upload = async |file: &'static str| {
        let request =
            admin.request(reqwest::Method::POST, "/v1/imports/customers?wait=30").header("idempotency-key", "k");
        firstcome_tests::Reply::to(request.body(file)).await
    };
    assert_eq!(upload("id\nada\n").await.id(), upload("id\nada\n").await.id());
    upload("id\nbob\n").await.expect_problem(422, "idempotency_key_reused");
    assert_eq!(shop.number("SELECT COUNT(*) FROM import_parts").await, 0);

    // A request that is refused does not use up its key.
    let product = |sku| json!({ "sku": sku, "name": "Cap", "stock": 1, "price": 1 });
    admin.post_with_key("/v1/products", "new", product("SNEAKER-42")).await.expect_problem(409, "already_exists");
    admin.post_with_key("/v1/products", "new", product("HAT")).await.expect(201);
    shop.close().await;
}

#[tokio::test]
async fn inviting_again_under_one_key_undoes_neither_a_withdrawal_nor_a_stop() {
    let shop = Shop::open().await;
    let (admin, path) = (shop.admin(), format!("/v1/campaigns/{}/invitations", shop.add_campaign(5, json!({})).await));
    let one = json!({ "customer_ids": ["ada"], "expires_at": "2998-01-01T00:00:00Z" });
    let all = json!({ "all_customers": true, "expires_at": "2998-01-01T00:00:00Z" });
    let invited = admin.post_with_key(&path, "one", one.clone()).await.expect(200);
    let withdraw = format!("/v1/invitations/{}/withdraw", invited["data"][0]["id"].as_str().unwrap());
    admin.post(&withdraw, json!({})).await.expect(200);
    admin.post_with_key(&path, "all", all.clone()).await.expect(202);

    for (key, body) in [("one", one), ("all", all.clone())] {
        assert_eq!(admin.post_with_key(&path, key, body).await.header("idempotent-replayed"), Some("true"));
    }
    admin.post_with_key(&path, "one", all).await.expect_problem(422, "idempotency_key_reused");
    for topic in ["invitation.created", "campaign.all_invited"] {
        assert_eq!(admin.list(&format!("/v1/events?type={topic}")).await.len(), 1);
    }
    shop.close().await;
}
