use firstcome_tests::{Beacon, Relay, Setup, Shop, buyers, in_seconds, time, until};
use serde_json::{Value, json};

/// Creates a raffle with five entries, and moves its start to a moment from now. Returns its path and its closed draw.
pub async fn closed_raffle(shop: &Shop) -> (String, Value) {
    let drop = shop.add_drop(&[("S", 2)], json!({})).await;
    shop.rush(&format!("{drop}/entries"), buyers(5, json!({ "skus": ["S"] }))).await;
    shop.await_entries(&drop, "waiting", 5).await;
    // A drop that has entries can only be postponed, so the stored start is moved.
    let round = shop.await_draw(&drop, "open").await["beacon_round"].clone();
    shop.start_drop().await;
    let start = time(&shop.admin().get(&drop).await.json["starts_at"]).timestamp_millis();
    let earlier = (start + 10_000 - 1_692_803_367_000 + 2_999) / 3_000 + 1;
    shop.sql(&format!("UPDATE drops SET terms = REPLACE(terms, '{round}', '{earlier}')")).await;
    let draw = shop.await_draw(&drop, "closed").await;
    (drop, draw)
}

#[tokio::test]
async fn the_draw_waits_for_the_true_round_while_its_relays_are_late_down_or_lying() {
    let (relay, liar) = (Beacon::start(Relay::Late).await, Beacon::start(Relay::Lying).await);
    let shop = Shop::with(Setup { workers: 2, settings: Beacon::settings(&[&liar, &relay]), ..Setup::default() }).await;
    let (drop, closed) = closed_raffle(&shop).await;
    for trouble in [Relay::Late, Relay::Down, Relay::Lying] {
        relay.behave(trouble);
        until("the relay is asked again", async || relay.times_asked() >= 2).await;
        let draw = shop.admin().get(&format!("{drop}/draw")).await.json;
        assert_eq!([&draw["status"], &draw["secret"]], [&json!("closed"), &Value::Null]);
    }
    relay.behave(Relay::Honest);
    let draw = shop.await_draw(&drop, "drawn").await;
    assert_eq!(draw["public_value"], Beacon::sign(closed["beacon_round"].as_i64().unwrap()));
    shop.await_entries(&drop, "offered", 2).await;
    assert!(shop.admin().get(draw["url"].as_str().unwrap()).await.text.contains("does not use drand"));
    shop.close().await;
}

#[tokio::test]
async fn an_operator_can_give_only_the_rounds_own_signature() {
    let relay = Beacon::start(Relay::Down).await;
    let shop = Shop::with(Setup { settings: Beacon::settings(&[&relay]), ..Setup::default() }).await;
    let (drop, closed) = closed_raffle(&shop).await;
    let give = async |value: String| shop.admin().post(&format!("{drop}/draw"), json!({ "public_value": value })).await;
    let round = closed["beacon_round"].as_i64().unwrap();
    for value in ["7a".into(), Beacon::sign(round + 1)] {
        give(value).await.expect_problem(422, "invalid");
    }
    assert!(give(Beacon::sign(round)).await.status < 300);
    shop.await_entries(&drop, "offered", 2).await;
    shop.close().await;
}

#[tokio::test]
async fn the_round_follows_the_start_and_only_a_draw_without_a_source_has_one() {
    let relay = Beacon::start(Relay::Honest).await;
    let shop = Shop::with(Setup { settings: Beacon::settings(&[&relay]), ..Setup::default() }).await;
    let draw = async |drop: &str| shop.admin().get(&format!("{drop}/draw")).await.json;
    let drop = shop.add_drop(&[("S", 1)], json!({ "starts_at": in_seconds(600) })).await;
    shop.customer("ada").enter(&drop, &["S"]).await;
    shop.admin().patch(&drop, json!({ "public_source": "My dice" })).await.expect_problem(422, "invalid");
    shop.admin().patch(&drop, json!({ "starts_at": in_seconds(7_200) })).await.expect(200);
    let postponed = draw(&drop).await;
    assert!((10..13).contains(&(time(&postponed["beacon_time"]) - time(&postponed["starts_at"])).num_seconds()));
    for (sku, further) in [("M", json!({ "public_source": "The lottery" })), ("L", json!({ "entries_open_at": null }))]
    {
        assert!(draw(&shop.add_drop(&[(sku, 1)], further).await).await["beacon_round"].is_null());
    }
    assert_eq!(relay.times_asked(), 0);
    shop.close().await;
}

#[tokio::test]
async fn a_shop_that_stops_its_workers_cannot_postpone_once_the_round_is_known() {
    let relay = Beacon::start(Relay::Honest).await;
    let mut shop = Shop::with(Setup { workers: 0, settings: Beacon::settings(&[&relay]), ..Setup::default() }).await;
    let drop = shop.add_drop(&[("S", 1)], json!({})).await;
    crate::drops::leave_entry(&shop.customer("ada"), &drop, "S").await;
    let round = shop.await_draw(&drop, "open").await["beacon_round"].clone();
    shop.start_drop().await;
    shop.sql(&format!("UPDATE drops SET terms = REPLACE(terms, '{round}', '1000')")).await;
    let refused = shop.admin().patch(&drop, json!({ "starts_at": in_seconds(600) })).await;
    assert!(refused.status == 422 && refused.text.contains("after the beacon's round"), "{}", refused.text);
    shop.add_worker().await;
    shop.close().await;
}
