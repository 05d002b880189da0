//! The console for keys with fewer scopes, and how it shows who did what.

use std::collections::BTreeSet;

use firstcome_tests::{Behaviour, Receiver, Reply, Setup, Shop, cart, in_seconds, until};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Operator, assert_shows, between, error_of, value_of};
use crate::refunds::buy;

/// Returns the actions of the page's forms that have a button.
fn offered(page: &Reply) -> impl Iterator<Item = String> {
    let forms = page.text.split("<form").skip(1).map(|form| form.split("</form>").next().unwrap());
    let usable = forms
        .filter(|form| form.contains(r#"method="post""#) && (form.contains("<button") || form.contains(" hidden>")));
    usable.map(|form| between(form, r#"action=""#, "\"").to_owned()).filter(|action| action != "/admin/logout")
}

#[tokio::test]
async fn each_scope_is_offered_exactly_the_forms_that_it_may_send() {
    let shop = Shop::open().await;
    let (receiver, ada) = (Receiver::subscribe(&shop, Value::Null, Behaviour::Answer(200)).await, shop.customer("ada"));
    shop.add_product("shoe", 9, json!({})).await;
    let (drop, campaign) = (shop.add_drop(&[("S", 1)], json!({})).await, shop.add_campaign(5, json!({})).await);
    shop.post_campaign(1, json!({})).await.expect(201);
    let invited = json!({ "customer_ids": ["bob"], "expires_at": in_seconds(600) });
    shop.admin().post(&format!("/v1/campaigns/{campaign}/invitations"), invited).await.expect(200);
    let records = [
        ada.order("shoe", 1).await,
        buy(&shop, "ada", cart(&[("shoe", 1)])).await,
        ada.hold("shoe", 1).await,
        ada.claim(&campaign).await,
        ada.enter(&drop, &["S"]).await,
    ];
    let lists =
        ["products/shoe", "customers/one?id=ada", "pools", "mail", "sales", "activity"].map(|it| format!("/v1/{it}"));
    let others = [
        drop,
        format!("/v1/campaigns/{campaign}"),
        format!("/v1/campaigns/{campaign}/invitations"),
        format!("{}/deliveries", receiver.path()),
        receiver.path(),
    ];
    let pages = Vec::from_iter(
        records.iter().map(Reply::path).chain(lists).chain(others).map(|it| it.replace("/v1/", "/admin/")),
    );
    let forms_of = async |operator: &Operator| {
        let mut forms = BTreeSet::new();
        for page in &pages {
            forms.extend(offered(&operator.page(page).await));
        }
        forms
    };
    let all = forms_of(&Operator::of(&shop).await).await;
    let mut operators = Vec::new();
    for (scope, count) in [("read", 0), ("tokens", 0), ("customers", 5), ("catalogue", 12), ("orders", 15)] {
        let key =
            shop.admin().post("/v1/keys", json!({ "name": format!("for {scope}"), "scopes": ["read", scope] })).await;
        let operator = Operator::with_key(&shop, key.json["key"].as_str().unwrap()).await;
        let own = forms_of(&operator).await;
        assert_eq!(own.len(), count, "{scope}: {own:?}");
        operators.push((operator, own));
    }
    for (operator, own) in operators {
        let home = operator.page("/admin").await;
        assert!(!home.text.contains("/admin/keys") && operator.get("/admin/keys").await.status == 403);
        for action in all.iter().chain([&"/admin/keys/new".to_owned()]) {
            let sent =
                Reply::to(operator.request(Method::POST, action).form(&[("csrf", value_of(&home, "csrf"))])).await;
            assert_eq!(sent.text.contains("needs a key with the scope"), !own.contains(action), "{action}");
        }
    }
    shop.close().await;
}

#[tokio::test]
async fn a_session_ends_everywhere_with_its_logout_or_its_key() {
    let shop = Shop::with(Setup { apis: 2, workers: 0, ..Setup::default() }).await;
    let chief = Operator::of(&shop).await;
    let form = chief.fill("/admin/keys/new", "/admin/keys/new", &[("name", "Grace"), ("scopes", "orders")]).await;
    let (made, again) = tokio::join!(Reply::to(form.try_clone().unwrap()), Reply::to(form));
    let key = between(&made.text, r#"class="copy" value=""#, "\"");
    assert!(again.text.contains(key) && !chief.page("/admin/keys").await.text.contains(key));

    let (one, other) = (Operator::with_key(&shop, key).await, Operator::with_key(&shop, key).await);
    let [copy, second] = [&one, &other].map(|it| Operator { client: shop.apis[1].client.clone(), ..it.clone() });
    assert_shows(&copy.page("/admin").await, &["Grace"]);
    one.send("/admin", "/admin/logout", &[]).await;
    assert_eq!(one.get("/admin").await.status, 303);
    until("the other replica knows", async || copy.get("/admin").await.status == 303).await;
    second.page("/admin").await;

    let id = shop.admin().list("/v1/keys").await[0]["id"].take();
    chief.send_thrice("/admin/keys", &format!("/admin/keys/{}/delete", id.as_str().unwrap()), &[]).await;
    until("the key's other session has ended", async || second.get("/admin").await.status == 303).await;
    assert_shows(&chief.page("/admin/activity").await, &[">Key created<br>", ">Key deleted<br>", "<bdi>Grace"]);
    shop.close().await;
}

#[tokio::test]
async fn an_operator_takes_a_late_payment_refunds_a_part_and_is_named_in_the_history() {
    let shop = Shop::open().await;
    shop.add_product("shoe", 2, json!({ "payment_seconds": 1 })).await;
    let (operator, order) = (
        Operator::with_key(&shop, &shop.add_key("Grace", "admin").await).await,
        shop.customer("ada").order("shoe", 2).await,
    );
    shop.admin().await_status(&order.path(), "expired").await;
    let page = format!("/admin/orders/{}", order.id());
    let (pay, refunds) = (format!("{page}/pay"), format!("{page}/refunds"));
    let hold = shop.customer("bob").hold("shoe", 1).await;
    assert!(
        error_of(&operator.send(&page, &pay, &[("reference", "p")]).await, "reference")
            .contains("too few units are left. Give the money back")
    );
    shop.admin().post(&hold.action("release"), json!({})).await.expect(200);
    operator.send_thrice(&page, &pay, &[("reference", "p")]).await;

    let too_much = operator.send(&page, &refunds, &[("reference", "r"), ("amount", "20,01")]).await;
    assert_eq!(error_of(&too_much, "amount"), "Amount must be at most the 20.00 USD left.");
    let no_units = operator.send(&page, &refunds, &[("reference", "r"), ("amount", "5"), ("back_on_sale", "on")]).await;
    assert!(error_of(&no_units, "line.sku").ends_with("is required to put units back on sale."));
    let fields = [("reference", "r"), ("line.sku", "shoe"), ("line.quantity", "1"), ("back_on_sale", "on")];
    let shown = operator.send_thrice(&page, &refunds, &fields).await;
    assert_shows(
        &shown,
        &["1 refunded", "-10.00 USD", "order.expired", "order.partly_refunded", "by <bdi>Grace", "by <bdi>system"],
    );
    assert_eq!(shop.counts("shoe").await, [1, 0, 1]);

    operator.send_thrice("/admin/customers/one?id=ada", "/admin/customers/erase?id=ada", &[]).await;
    assert_shows(&operator.page(&page).await, &["erased-"]);
    operator.send_thrice("/admin/products/SHOE", "/admin/products/SHOE/archived", &[]).await;
    assert_shows(&operator.page("/admin/activity").await, &[">Customer erased<br>", "archived: no → yes"]);
    assert_eq!(operator.rows("/admin/products?archived=true").await.len(), 1);
    shop.close().await;
}
