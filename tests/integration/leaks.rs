//! A server that stops answering must not make connections pile up.

use std::{sync::Arc, time::Duration};

use firstcome_local::{Options, Servers};
use firstcome_tests::{Leg, Proxy, Setup, Shop, until};
use serde_json::json;
use tokio::time::timeout;

const MYSQL_PING: &[&str] = &["\x01\0\0\0\x0e"];
const MORE_THAN_A_POOL: usize = 32;

async fn add_api_behind(shop: &mut Shop, variable: &str, proxy: &Proxy) {
    shop.apis.push(shop.spawn("api", &[(variable, &proxy.url)]));
    shop.apis[0].ready().await;
    shop.add_product("shoe", 10, json!({})).await;
}

#[tokio::test]
async fn connections_that_fall_silent_on_their_way_back_to_the_pool_are_replaced() {
    let mut shop = Shop::with(Setup { apis: 0, ..Setup::default() }).await;
    let proxy = Proxy::in_front_of(&format!("{}?ssl-mode=disabled", shop.database_url)).await;
    add_api_behind(&mut shop, "FIRSTCOME_DATABASE_URL", &proxy).await;

    // Each probe uses a connection, until the pool has none left.
    let mut silent = Vec::new();
    let catch_next = async || tokio::join!(proxy.catch(MYSQL_PING, Leg::Request), shop.apis[0].ready()).0;
    while silent.len() < MORE_THAN_A_POOL
        && let Ok(caught) = timeout(Duration::from_secs(2), catch_next()).await
    {
        silent.push(caught);
    }
    proxy.lose();

    until("an order is confirmed", async || shop.customer("ada").order("shoe", 1).await.outcome() == "confirmed").await;
    shop.close().await;
}

#[tokio::test]
async fn the_api_waits_out_a_broker_alarm_on_one_connection() {
    let servers = Arc::new(Servers::temporary(Options { private: true, ..Options::default() }).await.unwrap());
    let mut shop = Shop::with(Setup { apis: 0, servers: Some(servers.clone()), ..Setup::default() }).await;
    let proxy = Proxy::in_front_of(servers.amqp_url()).await;
    add_api_behind(&mut shop, "FIRSTCOME_AMQP_URL", &proxy).await;
    let is_publishing = async || shop.apis[0].metric(r#"firstcome_server_up{server="rabbitmq"}"#).await == 1.0;
    until("the API reaches the broker", is_publishing).await;

    servers.rabbitmq().unwrap().raise_memory_alarm().await.unwrap();
    // Each waits for the sweeper, which is as long as the API waits for a confirm.
    for _ in 0..3 {
        assert_eq!(shop.customer("ada").order("shoe", 1).await.outcome(), "confirmed");
    }
    until("the API has one connection", async || proxy.connections() == 1).await;
    until("the API reports the broker as down", async || !is_publishing().await).await;

    servers.rabbitmq().unwrap().clear_memory_alarm().await.unwrap();
    until("the API publishes again", is_publishing).await;
    shop.close().await;
}
