use firstcome_tests::{Proxy, Setup, Shop, until};
use serde_json::json;

use super::Operator;

pub async fn until_overview_shows(operator: &Operator, texts: &[&str]) {
    until(&format!("the overview shows {texts:?}"), async || {
        let page = operator.page("/admin").await;
        texts.iter().all(|text| page.text.contains(text))
    })
    .await;
}

#[tokio::test]
async fn the_overview_follows_the_backlog_and_the_workers() {
    let settings = vec![("DASHBOARD_URL", "https://rabbit.example/".into())];
    let mut shop = Shop::with(Setup { workers: 0, settings, ..Setup::default() }).await;
    shop.add_product("MUG", 1500, json!({})).await;
    let operator = Operator::of(&shop).await;
    shop.customer("ada").post("/v1/orders", json!({ "lines": [{ "sku": "MUG", "quantity": 2 }] })).await.expect(202);
    until_overview_shows(&operator, &[r#""backlog">1<"#, "oldest", r#""workers">0<"#, "https://rabbit.example/"]).await;
    shop.add_worker().await;
    until_overview_shows(&operator, &[r#""backlog">0<"#, r#""workers">1<"#, r#""units-left">1,498<"#]).await;
    shop.close().await;
}

#[tokio::test]
async fn the_overview_names_the_servers_that_are_down_even_if_one_is_mysql() {
    let mut shop = Shop::with(Setup { apis: 0, workers: 0, ..Setup::default() }).await;
    let (mysql, redis) =
        (Proxy::in_front_of(&shop.database_url).await, Proxy::in_front_of(shop.servers.redis_url()).await);
    shop.apis.push(shop.spawn("api", &[("FIRSTCOME_DATABASE_URL", &mysql.url), ("FIRSTCOME_REDIS_URL", &redis.url)]));
    shop.apis[0].ready().await;
    let operator = Operator::of(&shop).await;
    until_overview_shows(&operator, &["MySQL up", "RabbitMQ up", "Redis up"]).await;

    for proxy in [&mysql, &redis] {
        proxy.stall();
        proxy.cut();
    }
    until_overview_shows(&operator, &["MySQL down", "RabbitMQ up", "Redis down", "there are no figures"]).await;
    mysql.resume();
    until_overview_shows(&operator, &["MySQL up", "Redis down", "Units left"]).await;
    shop.close().await;
}
