//! An import changes the cells that the user edited and the preview showed, whatever else changes meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use firstcome_core::{domain::ImportKind, input::sheet::column_names};
use firstcome_tests::{Reply, Shop, until};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use super::{Operator, assert_shows, imports::choose};

/// The value of every column of an import, for each product or customer, by its SKU or id.
type State = BTreeMap<String, Value>;

struct Edit {
    row: u64,
    key: String,
    field: &'static str,
    value: Value,
}

struct List<'a> {
    shop: &'a Shop,
    kind: &'static str,
    /// The first column is the SKU or the id.
    columns: Vec<&'static str>,
    dice: StdRng,
    serial: u32,
}

impl List<'_> {
    /// Returns a new value for a cell that now holds `present`. No cell has had that value before, unless the column
    /// has only two possible values.
    fn other_value(&mut self, field: &str, present: &str) -> Option<Value> {
        self.serial += 1;
        let serial = self.serial;
        let time = |year: u32| {
            json!(format!("{year}-01-{:02}T{:02}:{:02}:00Z", 1 + serial / 1_440, serial / 60 % 24, serial % 60))
        };
        Some(match field {
            "name" | "phone" => json!(format!("555 {serial:04}")),
            "email" => json!(format!("fan{serial}@home.example")),
            "locale" => json!(format!("en-x{serial}")),
            // These values only rise, because an import needs an extra option to lower a stock.
            "price" | "stock" | "limit_per_customer" | "hold_seconds" | "payment_seconds" => json!(1_000 + serial),
            "starts_at" => time(2091),
            "ends_at" => time(2092),
            "active" | "sold_between_drops" => json!(present != "true"),
            // An import also needs an extra option to lift a block or an opt-out.
            "status" if present == "active" => json!("blocked"),
            "unsubscribed" if present == "false" => json!(true),
            // Archiving changes `active` as well, and takes the product out of the list.
            "status" | "unsubscribed" | "archived" => return None,
            _ => panic!("the column `{field}` needs a value here"),
        })
    }

    async fn state(&self) -> State {
        let all = self.shop.admin().list(&format!("/v1/{}", self.kind)).await;
        let cell = |item: &Value, column: &str| match column {
            "stock" => json!(["available", "held", "sold"].map(|it| item[it].as_i64().unwrap()).iter().sum::<i64>()),
            _ => item.get(column).unwrap_or_else(|| panic!("no `{column}` in {item}")).clone(),
        };
        let cells = |item: &Value| Value::from_iter(self.columns.iter().map(|&column| (column, cell(item, column))));
        all.iter().map(|item| (plain(&item[self.columns[0]]), cells(item))).collect()
    }

    /// Changes about half of the products or customers. It never erases the customers that `spared` names.
    async fn disturb(&mut self, spared: &[Edit]) {
        let admin = self.shop.admin();
        for (key, present) in self.state().await {
            let (path, choice) = (format!("/v1/{}/{key}", self.kind), self.dice.random_range(0..9_usize));
            let field = self.columns[self.dice.random_range(1..self.columns.len())];
            let Some(value) = self.other_value(field, &plain(&present[field])) else { continue };
            let reply = match (self.kind, choice) {
                ("products", 0..=4) if field == "stock" => {
                    admin.post(&format!("{path}/adjustments"), json!({ "delta": -5 })).await
                }
                ("products", 0..=4) => admin.patch(&path, json!({ field: value })).await,
                ("customers", 0..=3) => admin.put(&path, json!({ field: value })).await,
                ("customers", 4) if spared.iter().all(|edit| edit.key != key) => {
                    admin.post(&format!("{path}/erase"), json!({ "unblock": true })).await
                }
                _ => continue,
            };
            reply.expect(200);
        }
    }

    fn edit(&mut self, download: &str) -> (String, Vec<Edit>) {
        let mut reader = csv::Reader::from_reader(download.trim_start_matches('\u{feff}').as_bytes());
        let (header, mut writer) = (reader.headers().unwrap().clone(), csv::Writer::from_writer(Vec::new()));
        writer.write_record(&header).unwrap();
        let mut edits = Vec::new();
        for (row, record) in (2..).zip(reader.records()) {
            let mut cells = Vec::from_iter(record.unwrap().iter().map(str::to_owned));
            for field in self.columns.clone().into_iter().skip(1) {
                let place = header.iter().position(|name| name == field).unwrap();
                if self.dice.random_bool(0.3)
                    && let Some(value) = self.other_value(field, &cells[place])
                {
                    cells[place] = typed(field, &value);
                    edits.push(Edit { row, key: cells[0].clone(), field, value });
                }
            }
            writer.write_record(&cells).unwrap();
        }
        (String::from_utf8(writer.into_inner().unwrap()).unwrap(), edits)
    }

    /// Returns the columns of the edits that were applied, and how many rows were skipped.
    async fn round(&mut self, operator: &Operator) -> (Vec<&'static str>, usize) {
        let (file, edits) = self.edit(&operator.page(&format!("/admin/{}?format=csv", self.kind)).await.text);
        self.disturb(&edits).await;

        let (shown, preview) = (self.state().await, choose(self.shop, operator, self.kind, &file).await);
        let (admin, id) = (self.shop.admin(), preview.rsplit('/').next().unwrap());
        let found = admin.await_import(id).await;
        // Somebody else may have made the same change since the download.
        let effective = Vec::from_iter(edits.iter().filter(|edit| shown[&edit.key][edit.field] != edit.value));
        let rows = BTreeSet::from_iter(effective.iter().map(|edit| edit.row));
        assert_eq!(rows_of(&found["changes"]), rows, "{found}");
        for Edit { row, key, field, value } in effective {
            let change = found["changes"].as_array().unwrap().iter().find(|change| change["row"] == *row).unwrap();
            let text = plain(&change["description"]);
            let both = format!("{field} {} → {}", told(field, &shown[key][*field]), told(field, value));
            assert!(text.starts_with(key.as_str()) && text.contains(&both), "no `{both}` in `{text}`");
        }
        self.disturb(&[]).await;

        let mut expected = self.state().await;
        let is_stale =
            |edit: &&Edit| expected.get(&edit.key).is_none_or(|now| now[edit.field] != shown[&edit.key][edit.field]);
        let skipped = BTreeSet::from_iter(edits.iter().filter(is_stale).map(|edit| edit.row));
        let applied = Vec::from_iter(edits.iter().filter(|edit| !skipped.contains(&edit.row)));
        for edit in &applied {
            expected.get_mut(&edit.key).unwrap()[edit.field] = edit.value.clone();
        }
        assert_eq!(operator.send(&preview, &format!("{preview}/confirm"), &[]).await.status, 303);
        let done = admin.await_import(id).await;
        assert_eq!(rows_of(&done["errors"]), skipped, "{done}");
        assert_eq!(self.state().await, expected, "{done}");
        (applied.iter().map(|edit| edit.field).collect(), skipped.len())
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Formats the value as a user would type it into a cell.
fn typed(field: &str, value: &Value) -> String {
    match (field, value.as_i64(), value.as_str()) {
        ("price", Some(cents), _) => format!("{}.{:02}", cents / 100, cents % 100),
        ("starts_at" | "ends_at", _, Some(time)) => time[..16].replace('T', " "),
        _ => plain(value),
    }
}

/// Formats the value as a preview shows it.
fn told(field: &str, value: &Value) -> String {
    match field {
        "price" => format!("{} USD", typed(field, value)),
        "starts_at" | "ends_at" => typed(field, value).replace(' ', "T"),
        _ => plain(value),
    }
}

fn rows_of(list: &Value) -> BTreeSet<u64> {
    list.as_array().unwrap().iter().map(|item| item["row"].as_u64().unwrap()).collect()
}

#[tokio::test]
async fn an_import_changes_exactly_the_cells_that_were_edited_and_shown() {
    let shop = Shop::open().await;
    let operator = Operator::of(&shop).await;
    for (kind, import) in [("products", ImportKind::Products), ("customers", ImportKind::Customers)] {
        let mut list =
            List { shop: &shop, kind, columns: column_names(import), dice: StdRng::seed_from_u64(1), serial: 0 };
        let (mut applied, mut skipped) = (BTreeSet::new(), 0);
        for round in 0..4 {
            for number in 0..8 {
                let name = format!("item-{round}-{number}");
                if kind == "products" {
                    shop.add_product(&name, 100, json!({})).await;
                } else {
                    shop.admin().put(&format!("/v1/customers/{name}"), json!({ "locale": "ko" })).await.expect(200);
                }
            }
            let (columns, rows) = list.round(&operator).await;
            applied.extend(columns);
            skipped += rows;
        }
        let editable = BTreeSet::from_iter(list.columns[1..].iter().copied().filter(|column| *column != "archived"));
        assert_eq!(applied, editable, "the seed must lead to an edit of each column");
        assert!(skipped > 0, "the seed must lead to a skipped row of {kind}");
    }
    assert_eq!(shop.number("SELECT COUNT(*) FROM import_previews").await, 0);
    shop.close().await;
}

#[tokio::test]
async fn a_row_that_the_preview_left_alone_undoes_no_later_change() {
    let shop = Shop::open().await;
    let (operator, admin) = (Operator::of(&shop).await, shop.admin());
    shop.add_product("CAP", 9, json!({})).await;
    let file =
        "sku,name,price,stock,active,limit_per_customer,starts_at\nCAP,,,9,yes,,\nMUG,Mug,3,4,,2,2030-02-13 10:30\n";
    let preview = choose(&shop, &operator, "products", file).await;
    assert_shows(&operator.page(&preview).await, &["limit_per_customer 2", "starts_at 2030-02-13"]);
    admin.patch("/v1/products/CAP", json!({ "active": false })).await.expect(200);
    admin.post("/v1/products/CAP/adjustments", json!({ "delta": -5 })).await.expect(200);

    assert_eq!(operator.send(&preview, &format!("{preview}/confirm"), &[]).await.status, 303);
    let done = admin.await_import(preview.rsplit('/').next().unwrap()).await;
    assert_eq!(rows_of(&done["errors"]), BTreeSet::from([2]), "{done}");
    assert_eq!((shop.counts("CAP").await, shop.counts("MUG").await), ([4, 0, 0], [4, 0, 0]));
    assert_eq!(admin.get("/v1/products/CAP").await.json["active"], false);
    shop.close().await;
}

#[tokio::test]
async fn a_tab_cannot_confirm_a_mapping_that_it_has_not_shown() {
    let shop = Shop::open().await;
    let (operator, admin) = (Operator::of(&shop).await, shop.admin());
    let preview = choose(&shop, &operator, "customers", "id,other\nada,bob\n").await;
    let (confirm, mapping) = (format!("{preview}/confirm"), format!("{preview}/mapping"));
    let old_tab = operator.fill(&preview, &confirm, &[]).await;
    assert_eq!(operator.send(&mapping, &mapping, &[("columns.id", "other")]).await.status, 303);
    let id = preview.rsplit('/').next().unwrap();
    admin.await_import(id).await;

    assert_shows(&Reply::to(old_tab).await, &["mapped again since this preview"]);
    assert_eq!(admin.await_import(id).await["dry_run"], true);
    assert_eq!(operator.send(&preview, &confirm, &[]).await.status, 303);
    admin.await_import(id).await;
    admin.get("/v1/customers/bob").await.expect(200);
    shop.close().await;
}

#[tokio::test]
async fn the_oldest_failed_preview_gives_its_place_to_a_new_file() {
    let shop = Shop::open().await;
    let operator = Operator::of(&shop).await;
    let (sound, mut failed) = (choose(&shop, &operator, "customers", "id\nada\n").await, Vec::new());
    for _ in 0..20 {
        failed.push(choose(&shop, &operator, "customers", "id,email\nbob,nowhere\n").await);
    }
    assert_eq!(shop.number("SELECT COUNT(*) FROM import_parts").await, 20);
    assert!(!operator.page(&failed[0]).await.text.contains("Map columns"));
    assert_shows(&operator.page(&failed[1]).await, &["Map columns"]);
    assert_shows(&operator.page(&sound).await, &["You can confirm this until"]);
    shop.close().await;
}

#[tokio::test]
async fn a_preview_whose_file_was_pruned_cannot_be_confirmed() {
    let shop = Shop::open().await;
    let operator = Operator::of(&shop).await;
    let preview = choose(&shop, &operator, "customers", "id\nada\n").await;
    let old_tab = operator.fill(&preview, &format!("{preview}/confirm"), &[]).await;
    shop.sql("UPDATE imports SET kept_until = 1").await;
    shop.workers[0].restart().await;
    until("the file is gone", async || shop.number("SELECT COUNT(*) FROM import_parts").await == 0).await;

    assert_shows(&Reply::to(old_tab).await, &["Choose the file again"]);
    assert_eq!(shop.number("SELECT COUNT(*) FROM import_previews").await, 0);
    shop.close().await;
}

/// Runs `meanwhile` after the worker has read the customers for a preview, and before it stores the results.
async fn during_a_check<T>(shop: &Shop, file: &str, meanwhile: impl Future<Output = T>) -> T {
    let operator = Operator::of(shop).await;
    let lock = shop.lock("LOCK TABLES import_previews READ").await;
    let interruption = async {
        shop.await_blocked_statement().await;
        let result = meanwhile.await;
        drop(lock);
        result
    };
    tokio::join!(choose(shop, &operator, "customers", file), interruption).1
}

#[tokio::test]
async fn a_customer_who_is_erased_during_the_check_is_not_described() {
    let shop = Shop::open().await;
    let admin = shop.admin();
    admin.put("/v1/customers/ada-7", json!({ "email": "old@home.example" })).await.expect(200);
    let erasure = admin.post("/v1/customers/ada-7/erase", json!({}));
    during_a_check(&shop, "id,email\nada-7,new@home.example\n", erasure).await.expect(200);

    let imports = admin.get("/v1/imports").await.text;
    assert!(!imports.contains("ada-7") && !imports.contains("home.example"), "{imports}");
    shop.close().await;
}

#[tokio::test]
async fn the_hour_of_a_preview_starts_when_its_check_ends() {
    let shop = Shop::open().await;
    let deadline = "SELECT kept_until FROM imports";
    let at_upload = during_a_check(&shop, "id\nada\n", shop.number(deadline)).await;
    assert!(shop.number(deadline).await > at_upload);
    shop.close().await;
}
