//! Importing a calendar of drops.

use firstcome_tests::{Shop, assert_fields, column, csv_of};
use serde_json::{Value, json};

const HEADER: &str = "name,starts_at,ends_at,sku,price,units,capacity";

async fn shop_with_products() -> Shop {
    let shop = Shop::open().await;
    let file = csv_of("sku,name,price,stock", 60, |number| format!("P{number},Product,10.00,100"));
    assert_eq!(shop.admin().import("products", file).await["status"], "done");
    shop
}

fn errors(import: &Value) -> Vec<String> {
    let describe =
        |it: &Value| format!("{} {} {}", it["row"], it["column"].as_str().unwrap(), it["message"].as_str().unwrap());
    import["errors"].as_array().unwrap().iter().map(describe).collect()
}

#[tokio::test]
async fn rows_with_the_same_name_and_start_are_one_drop_wherever_they_stand_and_a_repeat_changes_nothing() {
    let shop = shop_with_products().await;
    let line = |row: usize| {
        let (name, day, product) = (["Deal", "DEAL"][row / 2 % 2], row % 2 + 1, row / 2);
        let (end, capacity) = if row < 2 { (format!("2097-01-0{day}"), "40") } else { (String::new(), "") };
        format!("{name},2097-01-0{day} 10:00,{end},P{product},5.00,9,{capacity}")
    };
    let (admin, file) = (shop.admin(), csv_of(HEADER, 120, line));
    assert_fields(&admin.import("drops?dry_run=true", file.clone()).await, json!({ "status": "done", "created": 120 }));
    assert!(admin.list("/v1/drops").await.is_empty());
    assert_fields(&admin.import("drops", file.clone()).await, json!({ "status": "done", "created": 120 }));
    let drops = admin.list("/v1/drops").await;
    assert_eq!([column(&drops, "name"), column(&drops, "capacity")], [vec![json!("Deal"); 2], vec![json!(40); 2]]);
    assert_fields(&drops[0]["items"][59], json!({ "sku": "P59", "price": 500, "units": 9 }));

    assert_fields(&admin.import("drops", file).await, json!({ "status": "done", "unchanged": 120 }));
    let edit = admin.import("drops", "Our deals\n\nSKU;Name;Starts at;Price\np3;deal;2097-01-02T10:00;4,50\n").await;
    assert_eq!(
        edit["changes"][0]["description"], "p3 in “Deal” at 2097-01-02T10:00: price 5.00 USD → 4.50 USD",
        "{edit}"
    );
    shop.close().await;
}

#[tokio::test]
async fn a_calendar_with_a_fault_names_the_row_and_the_other_drop_and_changes_nothing() {
    let shop = shop_with_products().await;
    let live = shop.add_deal(json!([{ "sku": "P9", "units": 5 }]), json!({})).await;
    shop.customer("ada").order("P9", 3).await.expect(200);
    let rows = [
        "A,2097-01-01,2097-01-01,P1,,,",
        "B,2097-01-01 12:00,2097-01-02,P1,,,",
        "A,2097-01-01,2097-01-03,P2,,,",
        "C,2097-01-01,,P3,,,",
        "D,2097-01-01,2097-01-01,NONE,,,",
        "E,2097-01-01,2097-01-01,P9,,,",
        "Deal,2020-01-01,,P9,,2,",
        "A,2097-01-01,,P1,,,",
    ];
    let import = shop.admin().import("drops", csv_of(HEADER, rows.len(), |row| rows[row].into())).await;
    let expected = [
        "3 sku is also in row 2",
        "4 ends_at differs from row 2",
        "5 ends_at is required",
        "6 sku is NONE, and there is no such product",
        &format!("7 sku is P9, which is in the drop {}", super::id_of(&live)),
        "8 units must be at least 3",
        "9 sku is also in row 2",
    ];
    let found = errors(&import);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(it, start)| it.starts_with(start)),
        "{found:#?}"
    );
    assert_eq!((import["status"].as_str(), shop.admin().list("/v1/drops").await.len()), (Some("failed"), 1));
    shop.close().await;
}
