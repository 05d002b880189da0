//! What the URLs of Redis and RabbitMQ may hold.

use firstcome_tests::{PATIENCE, Shop};
use tokio::{process::Command, time::timeout};

#[tokio::test]
async fn an_unknown_parameter_is_refused_by_its_name_and_no_password_is_quoted() {
    let mut shop = Shop::unstaffed().await;
    for (variable, url, named) in [
        ("FIRSTCOME_REDIS_URL", "redis://:hunter2@127.0.0.1:1?ssl=true", "`ssl`"),
        ("FIRSTCOME_REDIS_URL", "redis://127.0.0.1:1,redis://127.0.0.1:2?protocol=3&pass=hunter2", "`pass`"),
        ("FIRSTCOME_REDIS_URL", "redis://localhost:1?hunter2@127.0.0.1:1", "%3F"),
        ("FIRSTCOME_AMQP_URL", "amqps://shop:hunter2@127.0.0.1:1/%2f?heartbeat=5&cacertfile=ca.pem", "`cacertfile`"),
        ("FIRSTCOME_AMQP_URL", "amqp://localhost:1?hunter2=x@127.0.0.1:1", "%3F"),
    ] {
        let output = Command::from(shop.command(&["worker"])).env(variable, url).kill_on_drop(true).output();
        let output = timeout(PATIENCE, output).await.unwrap_or_else(|_| panic!("it ran with {url}")).unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(variable) && said.contains(named), "{url}: {said}");
        assert!(!said.contains("hunter2"), "{said}");
    }

    let redis = format!("{}?protocol=resp3", shop.servers.redis_url().split(',').next().unwrap());
    let rabbitmq = format!("{}?heartbeat=10&connection_timeout=9000", shop.servers.amqp_url());
    shop.start("api", &[("FIRSTCOME_REDIS_URL", &redis), ("FIRSTCOME_AMQP_URL", &rabbitmq)]).await;
    shop.apis[0].await_server("redis", true).await;
    shop.apis[0].await_server("rabbitmq", true).await;
    shop.close().await;
}
