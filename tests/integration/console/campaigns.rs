use firstcome_tests::{Shop, until};
use serde_json::json;

use super::{Operator, assert_shows, between, error_of, shop_in_berlin, value_of};

const NEW: &str = "/admin/campaigns/new";

#[tokio::test]
async fn the_campaign_form_names_its_zone_and_each_fault_and_keeps_what_was_typed() {
    let shop = shop_in_berlin().await;
    let operator = Operator::of(&shop).await;
    assert_shows(&operator.page(NEW).await, &["Start <small>Europe/Berlin</small>"]);

    let backwards = [("name", ""), ("quota", "0"), ("starts_at", "2030-05-02T09:00"), ("ends_at", "2030-05-01T09:00")];
    let page = operator.send(NEW, NEW, &backwards).await;
    assert_eq!(page.status, 422);
    assert_eq!(
        [error_of(&page, "name"), error_of(&page, "ends_at")],
        ["Name is required.", "End must be after the start."]
    );
    assert!(error_of(&page, "quota").starts_with("Quota must be a whole number from 1"));
    assert!(backwards.iter().all(|(name, value)| value_of(&page, name) == *value));

    let typed = |start, end| vec![("name", "Autumn"), ("quota", "5"), ("starts_at", start), ("ends_at", end)];
    let page = operator.send(NEW, NEW, &typed("2030-03-31T02:30", "2030-10-27T02:30")).await;
    assert_eq!(error_of(&page, "starts_at"), "Start does not exist in Europe/Berlin, where the clocks skip that time.");
    assert!(error_of(&page, "ends_at").ends_with("add +02:00 for the first time or +01:00 for the second."));
    let sound = typed("2030-03-31T03:30", "2030-10-27T02:30 +01:00");
    let page =
        operator.send(NEW, NEW, &[&sound[..], &[("discount.percent", "5"), ("discount.amount", "5")]].concat()).await;
    assert_eq!(error_of(&page, "discount.percent"), "The discount must have either a percent or an amount.");

    operator.send_thrice(NEW, NEW, &sound).await;
    let campaigns = &shop.admin().get("/v1/campaigns").await.json["data"];
    assert_eq!(campaigns.as_array().unwrap().len(), 1);
    assert_eq!(
        [&campaigns[0]["starts_at"], &campaigns[0]["ends_at"]],
        ["2030-03-31T01:30:00Z", "2030-10-27T01:30:00Z"]
    );
    shop.close().await;
}

#[tokio::test]
async fn the_pool_page_offers_only_campaigns_without_a_pool_and_lists_them_all() {
    let shop = Shop::open().await;
    let operator = Operator::of(&shop).await;
    shop.add_campaign(5, json!({ "name": "Stocked" })).await;
    let typed =
        [("name", "Bare"), ("quota", "1 200"), ("starts_at", "2020-01-01T00:00"), ("ends_at", "2999-01-01T00:00")];
    operator.send_thrice(NEW, NEW, &typed).await;

    let pools = "/admin/pools";
    let page = operator.page(pools).await;
    let choices = between(&page.text, "Choose…", "</select>");
    assert!(choices.contains("Bare") && !choices.contains("Stocked"));
    assert_eq!(operator.rows(pools).await.len(), 2);
    assert_eq!(
        error_of(&operator.send(pools, pools, &[("campaign_id", "")]).await, "campaign_id"),
        "Campaign is required."
    );

    let page = operator.send_thrice(pools, pools, &[("campaign_id", between(choices, "value=\"", "\""))]).await;
    assert!(!page.text.contains("<select"));
    until("the pool is full", async || operator.rows(pools).await[0].contains(r#"value="1200" max="1200""#)).await;
    shop.close().await;
}

#[tokio::test]
async fn invitations_show_in_the_funnel_and_their_claims_can_be_revoked() {
    let shop = Shop::open().await;
    let operator = Operator::of(&shop).await;
    tokio::join!(shop.add_product("MUG", 1, json!({})), shop.add_product("CAP", 1, json!({})));
    let discount = json!({ "amount": 550, "skus": ["MUG", "CAP"] });
    let id = shop.add_campaign(5, json!({ "invitation_required": true, "discount": discount })).await;
    let path = format!("/admin/campaigns/{id}");
    let (invite, expiry) = (format!("{path}/invitations"), ("expires_at", "2999-01-01T00:00"));

    let too_long = format!("ada,{}", "x".repeat(129));
    for (ids, error) in [("", "must be given"), ("Ada L\nbo", "one entry or several"), (&too_long, "Entry 2 must be")] {
        let page = operator.send(&invite, &invite, &[("customer_ids", ids), expiry]).await;
        assert!(error_of(&page, "customer_ids").contains(error), "{}", error_of(&page, "customer_ids"));
    }
    operator.send_thrice(&invite, &invite, &[("customer_ids", "ada\r\n bo, 007;ada\r\n"), expiry]).await;
    shop.admin().put("/v1/customers/cy", json!({})).await.expect(200);
    operator.send_thrice(&invite, &invite, &[("all_customers", "on"), expiry]).await;
    until("all are invited", async || operator.rows(&invite).await.len() == 4).await;

    let invitations = shop.admin().get(&format!("/v1/campaigns/{id}/invitations")).await.json;
    let [ada, bo] = [3, 2].map(|index| &invitations["data"][index]);
    for invitation in [ada, bo] {
        operator.client.get(invitation["url"].as_str().unwrap()).await;
    }
    let claims = format!("/v1/campaigns/{id}/claims?wait=30");
    let claim = shop.customer("ada").post(&claims, json!({ "invitation": ada["token"] })).await;
    let funnel = operator.page(&format!("{path}/funnel")).await;
    assert_shows(&funnel, &[r#""invited">4<"#, r#""opened">2<"#, r#""claimed">1<"#]);

    let page = operator.page(&path).await;
    let unchanged = ["name", "starts_at", "ends_at", "discount.amount"].map(|name| (name, value_of(&page, name)));
    let skus = ("discount.skus", between(&page.text, r#"spellcheck="false">"#, "<"));
    operator.send_thrice(&path, &path, &[&unchanged[..], &[skus, ("quota", "9")]].concat()).await;
    operator.send_thrice(&path, &format!("{path}/active"), &[]).await;
    let campaign = shop.admin().get(&format!("/v1/campaigns/{id}")).await.json;
    assert_eq!(json!([campaign["quota"], campaign["active"], campaign["discount"]]), json!([9, false, discount]));

    assert!(operator.rows(&format!("/admin/claims?campaign_id={id}")).await[0].contains(claim.id()));
    let claim = format!("/admin/claims/{}", claim.id());
    assert_shows(&operator.send_thrice(&claim, &format!("{claim}/revoke"), &[]).await, &["badge revoked"]);
    shop.close().await;
}
