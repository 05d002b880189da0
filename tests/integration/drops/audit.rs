//! The audit of a drop.

use firstcome_tests::{Shop, assert_fields};
use serde_json::json;

use super::{once, restock};

#[tokio::test]
async fn each_planted_fault_of_a_drop_is_caught_and_mended_from_the_records() {
    let shop = Shop::open().await;
    let drop = shop.add_open_drop(&[("S", 1)], json!({})).await;
    let offered = shop.customer("ada").enter(&drop, &["S"]).await;
    once(&shop, &offered, "offered").await;
    let left = shop.customer("bob").enter(&drop, &["S"]).await;
    let waiting = shop.customer("cem").enter(&drop, &["S"]).await;
    shop.admin().post(&left.action("leave"), json!({})).await.expect(200);

    let end_hold = "UPDATE records SET status = 'ordered' WHERE kind = 'hold'; UPDATE entrants SET units = 0; \
                    UPDATE drops SET tally = REPLACE(tally, '\"used\":{\"1\":1}', '\"used\":{}')";
    for (subject, fault) in [
        ("entries", r#"UPDATE drops SET tally = REPLACE(tally, '"waiting":1', '"waiting":5')"#),
        ("line", "DELETE FROM choices"),
        ("usage", "UPDATE entrants SET units = 0"),
        ("usage", r#"UPDATE drops SET tally = REPLACE(tally, '"early_units":0', '"early_units":3')"#),
        ("caps", r#"UPDATE drops SET tally = REPLACE(tally, '"exchanged":0', '"exchanged":2')"#),
        ("offers", end_hold),
    ] {
        shop.sql(fault).await;
        let report = shop.audit().await;
        let of_drop = report["differences"].as_array().unwrap().iter().filter(|it| it["drop_id"].is_string());
        let [found] = Vec::from_iter(of_drop).try_into().unwrap_or_else(|_| panic!("{report}"));
        assert_fields(found, json!({ "subject": subject, "found": 1 }));
        for open in shop.admin().list("/v1/discrepancies?open=true").await {
            let resolve = format!("/v1/discrepancies/{}/resolve", open["id"].as_str().unwrap());
            shop.admin().post_until_final(&resolve, json!({ "trust": "counter", "note": "By hand" })).await.expect(200);
        }
        assert_eq!(shop.audit().await["differences"], json!([]), "{subject}");
    }
    once(&shop, &offered, "ordered").await;
    restock(&shop, "S", 1).await;
    once(&shop, &waiting, "offered").await;
    shop.close().await;
}
