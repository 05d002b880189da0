//! Tells a newcomer where everything is, and gives them a raffle to enter and an order to place.

use anyhow::Result;
use chrono::TimeDelta;
use reqwest::Method;
use serde_json::json;

use super::prize::Prize;
use crate::{
    Process, Servers, Source,
    installation::{Fleet, Settings, Shop},
    setting,
};

const CUSTOMER: &str = "newcomer";
const ADDRESS: &str = "newcomer@example.com";

/// Lists the servers that were started, and the source of their programs.
pub fn servers(servers: &Servers) -> String {
    let names: Vec<_> = servers.processes().into_iter().map(Process::name).collect();
    let origin = match servers.site().source() {
        Source::Path => "found on PATH",
        Source::Conda => "from conda-forge",
        Source::Apt => "from Debian's packages",
    };
    if names.is_empty() {
        "none: all are named by their URLs".to_owned()
    } else {
        format!("{} ({origin})", names.join(", "))
    }
}

pub async fn print(shop: &Shop, servers: &Servers, fleet: &Fleet, settings: &Settings, page_url: &str) -> Result<()> {
    let curl = sample_order(shop, settings).await?;
    let line = |label: &str, value: &str| println!("  {label:<15}{value}");
    let api = &Settings::url_of(settings.apis[0]);

    println!("\nFirstcome is up.\n");
    line("API", api);
    line("API reference", &format!("{api}/docs"));
    line("Console", &format!("{api}/admin  (log in with the admin key)"));
    if let Some(rabbitmq) = servers.rabbitmq() {
        let dashboard = rabbitmq.dashboard();
        line("RabbitMQ", &format!("{}  (user {}, password {})", dashboard.url, dashboard.user, dashboard.password));
    }
    if let Some(mailpit) = servers.mailpit() {
        line("Mail", &mailpit.web_url());
    }
    for (index, replica) in fleet.replicas().enumerate() {
        let (url, process) = (replica.metrics_url(), replica.process());
        line(if index == 0 { "Metrics" } else { "" }, &format!("{url}  ({}, pid {})", process.name(), process.pid()));
    }
    line("Logs", &servers.site().path().join("logs").to_string_lossy());
    println!();
    line("Admin key", &if_generated("ADMIN_KEY", &settings.admin_key));
    line("Token secret", &if_generated("TOKEN_SECRET", &settings.token_secret));

    let then = if servers.mailpit().is_some() { ", then look for its mail" } else { "" };
    println!("\nPlace an order{then}. For a second order, change the Idempotency-Key.\n\n{curl}");
    if let Some(mailpit) = servers.mailpit() {
        println!("\nEnter a raffle as a fan, with any e-mail address. Your code arrives at {}", mailpit.web_url());
    } else {
        println!("\nEnter a raffle as a fan. Signing in needs a mail server.");
    }
    println!("\n  {page_url}");
    println!("\nCtrl-C stops everything, and keeps the data.");
    Ok(())
}

/// Hides a key that the user has set, because that key may be in real use.
fn if_generated(name: &str, value: &str) -> String {
    if setting(name).is_some() { format!("as in FIRSTCOME_{name}") } else { value.to_owned() }
}

/// Creates a product and a customer with a mail address, and returns a `curl` command that orders the product.
async fn sample_order(shop: &Shop, settings: &Settings) -> Result<String> {
    let prize = Prize::product(shop, "mug", "Firstcome mug", 100, None).await?;
    shop.admin(Method::PUT, &format!("/v1/customers/{CUSTOMER}"), Some(json!({"email": ADDRESS}))).await?;
    let token = shop.token(CUSTOMER, TimeDelta::days(30))?;
    Ok(format!(
        "  curl '{}{}?wait=10' \\
    -H 'Authorization: Bearer {token}' \\
    -H 'Idempotency-Key: my-first-{}' \\
    -H 'Content-Type: application/json' \\
    -d '{}'",
        Settings::url_of(settings.apis[0]),
        prize.path,
        prize.key,
        prize.body,
    ))
}
