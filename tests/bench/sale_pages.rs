//! Measures the sale pages, and matching people.

use std::{
    cell::RefCell,
    sync::Arc,
    time::{Duration, Instant},
};

use firstcome_core::domain::{Email, SignInId};
use firstcome_shared::runtime::{Links, clock, ids};
use firstcome_tests::{MailServer, Setup, Shop, TOKEN_SECRET, sign_in_code, until};
use serde_json::{Value, json};

use crate::{
    Yardsticks, compare, drain,
    load::Load,
    median, per_second,
    request::{Caller, Request},
    row, sale_rate, shop_with, times, winners_per_second,
};

const VISITORS_IN_A_ROUND: usize = 40_000;
const SIGN_INS_IN_A_ROUND: usize = 5_000;
const STREETS: [&str; 5] = ["Oak Street", "N. Maple Ave", "Martin Luther King Jr Blvd", "5th Avenue", "Lake View Rd"];

fn any_email() -> String {
    format!("fan.{:x}@home.example", rand::random::<u64>())
}

fn any_shipping() -> Value {
    let line1 = format!("{} {}", rand::random_range(1..20_000), STREETS[rand::random_range(0..STREETS.len())]);
    json!({
        "name": "Ada Example", "line1": line1, "line2": format!("Apt {}", rand::random_range(1..200)), "city": "Springfield",
        "postal_code": rand::random_range(10_000..99_999).to_string(), "country": "US",
        "phone": format!("({}) {}", rand::random_range(201..990), rand::random_range(2_000_000..9_999_999)),
    })
}

fn anonymous(request: Request) -> Request {
    request.by(Caller::Visitor("".into()))
}

/// Sends the requests, each once, as fast as they are answered.
fn each_once(shop: &Shop, requests: Vec<Request>) -> (Load, impl Fn() -> Request) {
    let load = Load { at_most: requests.len(), lasts: Duration::from_secs(120), ..Load::flat_out(shop.apis[0].port) };
    let requests = RefCell::new(requests);
    (load, move || requests.borrow_mut().pop().unwrap())
}

/// Stores customers who have signed in, and returns their sessions. Signing in has a figure of its own.
async fn add_visitors(shop: &Shop, count: usize) -> Vec<Arc<str>> {
    let (links, now) = (Links::new(&"http://localhost".parse().unwrap(), TOKEN_SECRET, None), clock::now());
    let (mut customers, mut sign_ins, mut sessions) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..count {
        let (id, email) = (ids::generate::<SignInId>(now), any_email());
        let (key, millis) = (hex::encode(email.parse::<Email>().unwrap().key().0), now.millis());
        customers.push(format!("('fan-{id}', '{email}', x'{key}', 'active', {millis}, {millis})"));
        let (row_id, end) = (hex::encode(id.to_bytes()), millis + 3_600_000);
        sign_ins.push(format!("(x'{row_id}', '{email}', x'{key}', 'en', '', 'fan-{id}', x'{key}', {end})"));
        sessions.push(links.session_token(id).into());
    }
    shop.sql(&format!(
        "INSERT INTO customers (id, email, email_key, status, created_at, updated_at) VALUES {}",
        customers.join(",")
    ))
    .await;
    shop.sql(&format!("INSERT INTO sign_ins VALUES {}", sign_ins.join(","))).await;
    sessions
}

pub async fn pages(yardsticks: &Yardsticks) {
    let show = |work, rate| row(work, per_second(rate), times(rate / yardsticks.baseline));
    let shop = shop_with(2).await;
    let further = json!({ "page": { "description": "Sixty pairs. ".repeat(20) }, "one_per": ["identity", "mailbox", "phone", "address"] });
    let page =
        shop.add_drop(&["40", "41", "42", "43", "44", "45"].map(|size| (size, 100)), further).await.replace("/v1", "");
    let views =
        async || Load::flat_out(shop.apis[0].port).send(|| anonymous(Request::get(&page))).await.per_second(200);
    show("Views of a drop's public page", median(views).await);

    let entry = |session| {
        let mut form =
            url::form_urlencoded::Serializer::new(format!("act=enter&sku=42&form={:032x}", rand::random::<u128>()));
        form.extend_pairs(
            any_shipping().as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap())),
        );
        Request::post(format!("{page}/join"), form.finish()).by(Caller::Visitor(session))
    };
    let entries = median(async || {
        let (load, next) =
            each_once(&shop, add_visitors(&shop, VISITORS_IN_A_ROUND).await.into_iter().map(entry).collect());
        winners_per_second(&shop, load, next).await
    });
    show("Entries through the page, with an address, a phone and every `one_per`", entries.await);
    shop.close().await;
    show("Sign-ins completed, from the request for a mail to the session", sign_ins().await);
}

async fn sign_ins() -> f64 {
    let server = MailServer::start().await;
    // All of the load comes from one network.
    let limits = ["SIGN_INS_PER_NETWORK", "SIGN_INS_IN_ALL"].map(|name| (name, "1000000"));
    let mail = [("SMTP_URL", &*server.url), ("MAIL_FROM", "shop@shop.example"), ("PUBLIC_URL", "http://shop.example")];
    let settings = limits.into_iter().chain(mail).map(|(name, value)| (name, value.to_owned())).collect();
    let shop = Shop::with(Setup { workers: 2, settings, ..Setup::default() }).await;
    let send = async |forms: Vec<String>, status| {
        let (load, next) =
            each_once(&shop, forms.into_iter().map(|form| anonymous(Request::post("/sign-in", form))).collect());
        load.send(next).await.statuses.get(&status).copied().unwrap_or(0)
    };
    let ask = async |count| send((0..count).map(|_| format!("email={}", any_email())).collect(), 200).await;
    until("mail is on", async || ask(1).await == 1).await;
    let rate = median(async || {
        let (started, mut completed) = (Instant::now(), 0);
        let asked = ask(SIGN_INS_IN_A_ROUND).await;
        while completed < asked {
            assert!(started.elapsed() < Duration::from_secs(120), "only {completed} have signed in");
            tokio::time::sleep(Duration::from_millis(20)).await;
            let mails = server.take_mails();
            let forms =
                mails.iter().map(|mail| format!("email={}&code={}", mail.recipients[0], sign_in_code(mail).unwrap()));
            completed += if mails.is_empty() { 0 } else { send(forms.collect(), 303).await };
        }
        completed as f64 / started.elapsed().as_secs_f64()
    });
    let rate = rate.await;
    shop.close().await;
    rate
}

pub async fn a_million_people() {
    let shop = shop_with(2).await;
    let entries = shop.add_drop(&[("42", 100)], json!({ "one_per": ["phone", "address"] })).await + "/entries";
    let entry = || Request::post(&entries, json!({ "skus": ["42"], "shipping": any_shipping() }).to_string());
    let first = sale_rate(&shop, entry).await;
    while let missing @ 1.. = 1_000_000 - shop.number("SELECT COUNT(*) FROM records").await {
        Load { at_most: missing as usize, lasts: Duration::from_secs(60), ..Load::flat_out(shop.apis[0].port) }
            .send(entry)
            .await;
        drain(&shop).await;
    }
    compare(
        "Entries once 1,000,000 people are matched by address and phone, against the first",
        sale_rate(&shop, entry).await,
        first,
    );
}
