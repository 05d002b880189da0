//! Simulates a shop's checkout and its payment provider, so that a winner's page leads to a paid order.
//!
//! There is no login: anyone who knows a record's id can check out and pay. So the checkout listens only on loopback.

use std::{net::Ipv4Addr, sync::Arc};

use anyhow::{Context, Result, ensure};
use askama::Template;
use axum::{
    Router,
    extract::{Path, State},
    http::StatusCode,
    response::{Html, Redirect},
    routing::get,
};
use chrono::TimeDelta;
use firstcome_core::domain::{Kind, RecordId};
use futures_util::TryFutureExt;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::{
    installation::{Shop, text},
    setting,
};

/// The route of the checkout page. The same text is the path template in `FIRSTCOME_RETURN_URL`.
const PATH: &str = "/{kind}/{id}";

const PICTURE: &str = "/runner.svg";

pub struct Checkout {
    listener: TcpListener,
    pub return_url: String,
    /// The picture on the raffle's page, which a real shop would serve from its own site.
    pub picture_url: String,
}

impl Checkout {
    /// Opens the checkout's port. Returns `None` if the user has configured a shop of their own.
    pub async fn unless_named() -> Result<Option<Self>> {
        if setting("RETURN_URL").is_some() || setting("SHOP_URL").is_some() {
            return Ok(None);
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot open the pretend checkout")?;
        let base = format!("http://{}", listener.local_addr()?);
        Ok(Some(Self { listener, return_url: format!("{base}{PATH}"), picture_url: base + PICTURE }))
    }

    pub async fn serve(self, shop: Shop) -> Result<()> {
        let page = get(|shop, path| show(shop, path).map_err(error_page));
        let page = page.post(|shop, path| press(shop, path).map_err(error_page));
        let picture = get(async || ([("content-type", "image/svg+xml")], include_str!("runner.svg")));
        let routes = Router::new().route(PATH, page).route(PICTURE, picture).with_state(Arc::new(shop));
        axum::serve(self.listener, routes).await.context("the pretend checkout has stopped")
    }
}

#[derive(Template)]
#[template(path = "checkout.html")]
struct Page<'a> {
    kind: Kind,
    status: &'a str,
    status_url: &'a str,
    deadline: Option<&'a str>,
    button: Option<&'static str>,
}

fn error_page(error: anyhow::Error) -> (StatusCode, String) {
    (StatusCode::BAD_GATEWAY, format!("That did not work: {error:#}"))
}

async fn show(State(shop): State<Arc<Shop>>, Path((kind, id)): Path<(Kind, RecordId)>) -> Result<Html<String>> {
    let record = read(&shop, kind, id).await?;
    let (status, status_url) = (text(&record, "status")?, text(&record, "status_url")?);
    let button = match status {
        "held" => Some("Check out"),
        "confirmed" => Some("Pay"),
        _ => None,
    };
    let page = Page { kind, status, status_url, deadline: button.and(record["expires_at"].as_str()), button };
    Ok(Html(page.render().context("cannot render the page")?))
}

/// Handles the button. It is idempotent, because the idempotency key and the payment reference are derived from the id.
async fn press(State(shop): State<Arc<Shop>>, Path((kind, id)): Path<(Kind, RecordId)>) -> Result<Redirect> {
    let record = read(&shop, kind, id).await?;
    if kind == Kind::Hold {
        let order = check_out(&shop, text(&record, "customer_id")?, id).await?;
        return Ok(Redirect::to(&format!("/order/{}", text(&order, "id")?)));
    }
    let payment = json!({"reference": format!("pretend-{id}"), "amount": record["total"]});
    shop.post(&format!("/v1/orders/{id}/pay"), payment).await?;
    Ok(Redirect::to(text(&record, "status_url")?))
}

async fn read(shop: &Shop, kind: Kind, id: RecordId) -> Result<Value> {
    shop.get(&format!("/v1/{}/{id}?wait=10", kind.plural())).await
}

async fn check_out(shop: &Shop, customer: &str, hold: RecordId) -> Result<Value> {
    let request = shop.request(Method::POST, "/v1/orders").bearer_auth(shop.token(customer, TimeDelta::hours(1))?);
    let request = request.header("idempotency-key", format!("pretend-{hold}")).json(&json!({"holds": [hold]}));
    let response = request.send().await?;
    let (status, answer) = (response.status(), response.json::<Value>().await?);
    ensure!(status.is_success(), "{}", text(&answer, "detail")?);
    Ok(answer)
}
