//! Gives schemathesis an API with some records in it. The script beside this file installs it and runs this.

use firstcome_local::TempDir;
use firstcome_tests::{ADMIN_KEY, Setup, Shop, token_for};
use serde_json::json;
use tokio::process::Command;

#[tokio::test]
async fn the_admin_meets_no_5xx_and_no_breach_of_the_schema() {
    try_generated_requests(ADMIN_KEY).await;
}

#[tokio::test]
async fn a_customer_meets_no_5xx_and_no_breach_of_the_schema() {
    try_generated_requests(&token_for("ada")).await;
}

async fn try_generated_requests(bearer: &str) {
    let mut shop = Shop::with(Setup { settings: vec![("CUSTOMER_RATE", "0".into())], ..Setup::default() }).await;
    let ada = shop.customer("ada");
    shop.add_product("shoe", 1_000_000, json!({ "payment_seconds": 3600 })).await;
    for _ in 0..5 {
        ada.order("shoe", 1).await.expect(200);
        ada.hold("shoe", 1).await.expect(200);
        ada.claim(&shop.add_campaign(5, json!({ "discount": { "percent": 10 } })).await).await.expect(200);
    }
    let ended = ada.order("shoe", 1).await;
    ada.post(&format!("/v1/orders/{}/cancel", ended.id()), json!({})).await.expect(200);
    // Only workers call webhooks. From here on none may run, for schemathesis makes up URLs.
    shop.workers.clear();

    let scratch = TempDir::new().unwrap();
    let status = Command::new("schemathesis")
        .args(["--config-file", concat!(env!("CARGO_MANIFEST_DIR"), "/schemathesis.toml"), "run"])
        .arg(format!("http://127.0.0.1:{}/openapi.json", shop.apis[0].port))
        .args(["--header", &format!("Authorization: Bearer {bearer}")])
        .args(std::env::var("SCHEMATHESIS_OPTIONS").unwrap_or_default().split_whitespace())
        .envs([("LAST_STATE_ID", ended.id()), ("no_proxy", "*")])
        .current_dir(scratch.path())
        .status()
        .await;

    let (audit, logs) = (shop.audit().await, shop.apis[0].logs());
    shop.sql(&format!("DROP DATABASE {}", shop.name)).await;
    assert!(status.unwrap().success() && !logs.contains("panicked"));
    assert_eq!(audit["differences"], json!([]));
}
