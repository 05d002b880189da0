//! The draw's page says what it has checked, and no more.

use firstcome_tests::{Beacon, Browser, Relay, Setup, Shop, buyers};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Fills in the form, and returns the ids of the verdicts that the page then shows.
async fn verdicts(browser: &Browser, fields: [&str; 3]) -> Value {
    for (name, text) in ["entry", "rank", "commitment"].into_iter().zip(fields) {
        browser.fill(name, text).await;
    }
    browser.click("Repeat the draw").await;
    browser.read("#check [role=status]", |text| !text.is_empty() && !text.contains("Working it out")).await;
    browser
        .run(
            "return [...document.querySelectorAll('#check [role=status] p:not([hidden])')].map(it => it.id)",
            json!([]),
        )
        .await
}

/// Makes the page receive figures that agree with this list and value, as a dishonest server would send them.
async fn forge(browser: &Browser, draw: &Value, ids: &[&str], value: &str) -> Value {
    let (mut draw, list) = (draw.clone(), String::from_iter(ids.iter().map(|id| format!("{id}\n"))));
    let (secret, hash) = (hex::decode(draw["secret"].as_str().unwrap()).unwrap(), Sha256::digest(&list));
    draw["seed"] = hex::encode(Sha256::digest([&secret, &hash[..], value.as_bytes()].concat())).into();
    (draw["entries_hash"], draw["entries"], draw["public_value"]) =
        (hex::encode(hash).into(), ids.len().into(), value.into());
    let script = "const [draw, list] = arguments; window.fetch = async url => new Response(url.endsWith('entries') ? list : draw)";
    browser.run(script, json!([draw.to_string(), list])).await;
    draw
}

#[tokio::test]
async fn the_page_compares_an_entrys_rank_and_commitment_and_sees_through_forged_figures() {
    let shop = Shop::open().await;
    let drop = shop.add_drop(&[("S", 0)], json!({})).await;
    shop.rush(&format!("{drop}/entries"), buyers(9, json!({ "skus": ["S"] }))).await;
    let entered = shop.customer("ada").enter(&drop, &["S"]).await;
    shop.start_drop().await;
    let draw = shop.await_draw(&drop, "drawn").await;
    let entry = shop.admin().reread(&entered).await;
    let (id, rank, commitment) =
        (entry.id(), entry.json["rank"].to_string(), entry.json["commitment"].as_str().unwrap());

    let browser = Browser::start().await;
    browser.open(&format!("http://127.0.0.1:{}{}", shop.apis[0].port, drop.replace("/v1/drops", "/draws"))).await;
    for (fields, expected) in [
        ([id, &rank, commitment], json!(["right", "same-rank", "ranked"])),
        ([id, "11", ""], json!(["right", "other-rank", "ranked"])),
        ([id, "", &"0".repeat(64)], json!(["other-commitment"])),
        (["hello", "", ""], json!(["right", "no-id"])),
        (["01ARZ3NDEKTSV4RRFFQ69G5FAV", "", ""], json!(["right", "unlisted"])),
    ] {
        assert_eq!(verdicts(&browser, fields).await, expected, "{fields:?}");
    }

    let list = shop.admin().get(&format!("{drop}/draw/entries")).await.text;
    let ids = Vec::from_iter(list.lines());
    for (ids, value, expected) in [
        (ids.clone(), "7a", "right"),
        (ids.clone(), "7A\u{200b}", "odd-value"),
        (vec![ids[1], ids[0]], "", "wrong"),
        (vec![ids[0], ids[0]], "", "wrong"),
    ] {
        forge(&browser, &draw, &ids, value).await;
        assert_eq!(verdicts(&browser, [""; 3]).await, json!([expected]), "{ids:?} {value}");
    }
    browser.close().await;
    shop.close().await;
}

/// Runs `examples/verify_draw.py`, and returns what it says about the draw besides the ranks.
async fn verifier_says(draw: &Value, list: &str) -> String {
    let folder = firstcome_local::TempDir::new().unwrap();
    let files = [("draw.json", draw.to_string()), ("entries.txt", list.to_owned())].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    // The Python beside the linters has py-ecc.
    let python = crate::clients::home_of("mypy").join("python3");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/verify_draw.py");
    let output = tokio::process::Command::new(python).arg(script).args(files).output().await.unwrap();
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn the_page_and_the_verifier_check_the_beacons_signature_its_key_and_when_the_list_closed() {
    let relay = Beacon::start(Relay::Honest).await;
    let shop = Shop::with(Setup { settings: Beacon::settings(&[&relay]), ..Setup::default() }).await;
    let (drop, _) = crate::sale_pages::beacon::closed_raffle(&shop).await;
    let draw = shop.await_draw(&drop, "drawn").await;
    let list = shop.admin().get(&format!("{drop}/draw/entries")).await.text;
    let browser = Browser::start().await;
    browser.open(draw["url"].as_str().unwrap()).await;

    // This is quicknet's real round 1000, which was due at 15:59:24.
    let real = "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39";
    let on_quicknet = |starts_at: &str, closed_at: &str| {
        let mut draw = draw.clone();
        (draw["beacon_round"], draw["beacon_public_key"]) =
            (1000.into(), firstcome_core::domain::BeaconKey::QUICKNET.into());
        (draw["starts_at"], draw["closed_at"]) =
            (format!("2023-08-23T{starts_at}Z").into(), format!("2023-08-23T{closed_at}Z").into());
        draw
    };
    let round = draw["beacon_round"].as_i64().unwrap();
    for (draw, value, expected, said) in [
        (draw.clone(), Beacon::sign(round), json!(["right", "other-key"]), "not quicknet's"),
        (draw.clone(), Beacon::sign(round + 1), json!(["unsigned"]), "not the signature"),
        (on_quicknet("15:59:14", "15:59:15"), real.into(), json!(["right", "signed"]), "before the round"),
        (
            on_quicknet("15:59:14", "15:59:24"),
            real.into(),
            json!(["right", "signed", "closed-late"]),
            "after the round",
        ),
        (on_quicknet("15:59:00", "15:59:01"), real.into(), json!(["unsigned"]), "not the signature"),
    ] {
        let forged = forge(&browser, &draw, &Vec::from_iter(list.lines()), &value).await;
        assert_eq!(verdicts(&browser, [""; 3]).await, expected, "{said}");
        let says = verifier_says(&forged, &list).await;
        assert!(says.contains(said), "{says}");
    }
    browser.close().await;
    shop.close().await;
}
