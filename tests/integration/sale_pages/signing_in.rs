use firstcome_tests::{Fan, Mail, Reply, Setup, sign_in_code};
use futures_util::future::join_all;
use serde_json::json;

use super::Sale;

const ADA: &str = "ada@home.example";

fn link(mail: &Mail) -> String {
    let text = mail.text();
    format!("/sign-in/{}", text.split("/sign-in/").nth(1).unwrap().split_whitespace().next().unwrap())
}

#[tokio::test]
async fn a_code_works_once_on_any_replica_and_finds_the_shops_own_customer() {
    let sale = Sale::open(Setup { apis: 2, ..Setup::default() }).await;
    sale.shop.admin().put("/v1/customers/ada", json!({ "email": "Ada@Home.example" })).await;
    let mail = sale.stranger().ask_for_mail(&sale.mail, ADA).await;
    let code = sign_in_code(&mail).unwrap();
    let pasted = format!(" {} {} ", &code[..3], &code[3..]);
    let form = |key: &str| json!({ "email": ADA, "code": pasted, "form": key.repeat(32), "next": "//other.example" });

    let mut fan = Fan::new(&sale.shop.apis[1].client);
    let (first, double_click) = (fan.post("/sign-in", &form("a")).await, fan.post("/sign-in", &form("a")).await);
    assert_eq!(first.header("location"), Some("./account"));
    assert_eq!(first.header("set-cookie"), double_click.header("set-cookie"));
    assert!(first.header("set-cookie").unwrap().contains("HttpOnly"));
    assert_eq!(fan.post("/sign-in", &form("b")).await.status, 422, "a replay is refused");
    assert_eq!(fan.post(&link(&mail), &json!({})).await.status, 404, "the link was used up with the code");
    fan.keep_cookie(&first);
    fan.see("/account", "You have no entries").await;
    assert_eq!(sale.shop.admin().list("/v1/customers").await.len(), 1);

    let foreign = Reply::to(fan.form("/sign-out", &json!({})).header("sec-fetch-site", "same-site")).await;
    assert_eq!(foreign.status, 403);
    fan.post("/sign-out", &json!({})).await.next_page();
    assert_eq!(fan.get("/account").await.next_page(), "/sign-in?next=account", "a copy of the cookie is worthless");
    let logs = sale.shop.apis.iter().chain(&sale.shop.workers).map(|program| program.logs()).collect::<String>();
    assert!(!logs.contains(ADA) && !logs.contains(&link(&mail)));
    sale.shop.close().await;
}

#[tokio::test]
async fn guesses_on_all_replicas_share_one_limit_and_the_owner_still_has_the_link() {
    let sale = Sale::open(Setup { apis: 2, ..Setup::default() }).await;
    let (mut fan, mail) = (sale.stranger(), sale.stranger().ask_for_mail(&sale.mail, ADA).await);
    let code: usize = sign_in_code(&mail).unwrap().parse().unwrap();
    let guess = async |offset: usize| {
        let fields = json!({ "email": ADA, "code": format!("{:06}", (code + offset) % 1_000_000) });
        Fan::new(&sale.shop.apis[offset % 2].client).post("/sign-in", &fields).await.status
    };
    let statuses = join_all((1..=40).map(guess)).await;
    assert_eq!([422, 429].map(|status| statuses.iter().filter(|it| **it == status).count()), [10, 30]);
    assert_eq!(guess(0).await, 429);

    for _scanner in 0..2 {
        assert_eq!(fan.get(&link(&mail)).await.header("set-cookie"), None);
    }
    fan.keep_cookie(&fan.post(&link(&mail), &json!({})).await);
    assert_eq!(fan.get(&link(&mail)).await.next_page(), "/account");
    assert!(sale.stranger().get(&link(&mail)).await.text.contains("That link is used or expired"));
    sale.shop.close().await;
}

#[tokio::test]
async fn an_address_gets_three_mails_and_every_request_gets_the_same_answer() {
    let sale = Sale::open(Setup { apis: 2, ..Setup::default() }).await;
    sale.shop.admin().put("/v1/customers/ada", json!({ "email": ADA })).await;
    let ask = async |(index, email): (usize, String)| {
        let fields = json!({ "email": email, "form": "a".repeat(32) });
        let reply = Fan::new(&sale.shop.apis[index % 2].client).post("/sign-in", &fields).await;
        (reply.status, reply.text.replace(&email, ""))
    };
    let addresses = (0..10).flat_map(|tag| [ADA.into(), "bob@home.example".into(), format!("eve+{tag}@home.example")]);
    let answers = join_all(addresses.enumerate().map(ask)).await;
    assert!(answers.iter().all(|answer| *answer == answers[0] && answer.0 == 200));
    for (name, mails) in [("ada", 3), ("bob", 3), ("eve", 6)] {
        assert_eq!(sale.shop.number(&format!("SELECT COUNT(*) FROM sign_ins WHERE email LIKE '{name}%'")).await, mails);
    }
    sale.shop.close().await;
}

#[tokio::test]
async fn a_forwarded_address_counts_only_behind_a_trusted_proxy() {
    let mut sale = Sale::open(Setup { settings: vec![("SIGN_INS_PER_NETWORK", "3".into())], ..Setup::default() }).await;
    sale.shop.apis.push(sale.shop.spawn("api", &[("FIRSTCOME_TRUSTED_PROXIES", "127.0.0.1")]));
    sale.shop.apis[1].ready().await;
    let ask = async |api: usize, number: usize, forwarded: String| {
        let form = Fan::new(&sale.shop.apis[api].client)
            .form("/sign-in", &json!({ "email": format!("fan{number}@home.example") }));
        Reply::to(form.header("x-forwarded-for", forwarded)).await.status
    };
    firstcome_tests::until("mail is on", async || ask(1, 99, "192.0.2.99".into()).await == 200).await;
    let refused = |statuses: Vec<u16>| statuses.into_iter().filter(|status| *status == 429).count();
    // Opening the sale has used one request of loopback's three.
    assert_eq!(refused(join_all((0..5).map(|n| ask(0, n, format!("192.0.2.{n}")))).await), 3);
    assert_eq!(refused(join_all((0..5).map(|n| ask(1, n, format!("192.0.2.{n}")))).await), 0);
    assert_eq!(refused(join_all((0..5).map(|n| ask(1, n, format!("192.0.2.{n}, 198.51.100.1")))).await), 2);
    sale.shop.close().await;
}

#[tokio::test]
async fn a_session_ends_when_the_customers_address_changes() {
    let sale = Sale::open(Setup::default()).await;
    sale.shop.admin().put("/v1/customers/ada", json!({ "email": ADA })).await;
    let fan = sale.fan(ADA).await;
    assert_eq!(fan.get("/account").await.status, 200);
    sale.shop.admin().put("/v1/customers/ada", json!({ "email": "new@home.example" })).await.expect(200);
    assert_eq!(fan.get("/account").await.status, 303);
    sale.shop.close().await;
}

#[tokio::test]
async fn another_spelling_of_an_address_never_gets_that_address_s_code() {
    let sale = Sale::open(Setup::default()).await;
    sale.shop.admin().put("/v1/customers/ali", json!({ "email": "ali@home.example" })).await;
    for (typed, recipient) in
        [("alı@home.example", "ali@home.example"), ("strauß@home.example", "strauss@home.example")]
    {
        sale.stranger().post("/sign-in", &json!({ "email": typed })).await.expect(200);
        assert!(sign_in_code(&sale.mail.mail(recipient, "").await).is_some());
    }
    sale.shop.close().await;
}
