//! Follows every link of the console, and tries each field of each search form on the way.

use std::collections::HashSet;

use firstcome_tests::{Reply, cart, in_seconds, time, until};
use reqwest::Method;
use serde_json::json;

use super::{
    super::{Operator, between},
    SAMPLE, SAMPLE_TIME, forms_to_try,
    html::{self, Control, Form},
    is_refusal,
    scenes::Stage,
};

/// A filter has an effect only on a list that has a row.
async fn fill_every_list(stage: &Stage) {
    let (shop, ada) = (&stage.shop, stage.shop.customer("ada"));
    shop.add_product("MUG", 5, json!({})).await;
    shop.add_key("support", "orders").await;
    crate::refunds::buy(shop, "ada", cart(&[("MUG", 1)])).await;
    ada.hold("MUG", 1).await.expect(200);
    ada.enter(&shop.add_drop(&[("CAP", 1)], json!({})).await, &["CAP"]).await;
    let campaign = shop.add_campaign(2, json!({})).await;
    ada.claim(&campaign).await.expect(200);
    let invitation = json!({ "customer_ids": ["bob"], "expires_at": "2099-01-01T00:00:00Z" });
    assert!(shop.admin().post(&format!("/v1/campaigns/{campaign}/invitations"), invitation).await.status < 300);
    for list in ["/v1/mails".to_owned(), format!("{}/deliveries", stage.receiver.path())] {
        until(&format!("{list} has a row"), async || !shop.admin().list(&list).await.is_empty()).await;
    }
}

/// Returns the results of a search, without the hidden `once` fields, which change on every load.
fn findings(page: &Reply) -> String {
    let (start, end) = if page.text.contains("<tbody>") { ("<tbody>", "</tbody>") } else { ("<main>", "</main>") };
    between(&page.text, start, end).split('<').filter(|element| !element.contains(r#"name="once""#)).collect()
}

/// For each field, at least one value must change the results or be refused.
async fn try_search(operator: &Operator, path: &str, form: &Form) {
    // The report starts some days ago, so that grouping by day changes its rows at whatever time the test runs.
    let start = time(&in_seconds(-3 * 86_400)).date_naive().to_string();
    let has_start = form.fields.iter().any(|field| field.name == "from" && matches!(field.control, Control::Date));
    let search = async |filled: Option<(String, String)>| {
        let is_start_filled = filled.as_ref().is_some_and(|(name, _)| name == "from");
        let start = (has_start && !is_start_filled).then(|| ("from".to_owned(), start.clone()));
        Reply::to(operator.request(Method::GET, path).query(&Vec::from_iter(start.into_iter().chain(filled)))).await
    };
    let unfiltered = findings(&search(None).await);
    'fields: for field in &form.fields {
        let values: Vec<String> = match &field.control {
            Control::Text => vec![SAMPLE.into(), "MUG".into()],
            Control::Time => vec!["2001-01-01T00:00".into(), SAMPLE_TIME.into()],
            Control::Date => vec!["2001-01-01".into(), SAMPLE_TIME[..10].into()],
            Control::Switch => vec!["on".into()],
            Control::OneOf(choices) | Control::AnyOf(choices) => choices.clone(),
        };
        for value in values {
            let found = search(Some((field.name.clone(), value))).await;
            if is_refusal(&found) || findings(&found) != unfiltered {
                continue 'fields;
            }
        }
        panic!("the search at {path} ignores `{}`", field.name);
    }
}

#[tokio::test]
async fn each_field_of_a_search_has_an_effect_or_gets_an_error_and_no_page_has_an_unknown_form() {
    let stage = Stage::open().await;
    fill_every_list(&stage).await;
    let (mut links, mut visited, mut searched) = (vec!["/admin".to_owned()], HashSet::new(), HashSet::new());
    while let Some(link) = links.pop() {
        if link.starts_with("/admin/assets") || link.contains("format=csv") || visited.contains(&html::pattern(&link)) {
            continue;
        }
        let page = stage.operator.get(&link).await;
        if let Some(target) = page.header("location") {
            links.push(target.to_owned());
            continue;
        }
        assert_eq!(page.status, 200, "{link}: {}", page.text);
        visited.insert(html::pattern(&link));
        forms_to_try(&page);
        for form in html::forms(&page.text).into_iter().filter(|form| !form.is_post) {
            let path = if form.action.is_empty() { link.split('?').next().unwrap() } else { form.action.as_str() };
            // The form that copies a drop is no search. `console::deals` tests it.
            if path != "/admin/drops/new" && searched.insert(html::pattern(path)) {
                try_search(&stage.operator, path, &form).await;
            }
        }
        let targets = page.text.split('<').filter_map(|element| html::attribute(element, "href"));
        links.extend(targets.filter(|target| target.starts_with("/admin")));
    }
    for path in ["/admin/orders", "/admin/sales", "/admin/campaigns/*/invitations", "/admin/webhooks/*/deliveries"] {
        assert!(searched.contains(path), "no link leads to {path}");
    }
    stage.shop.close().await;
}
