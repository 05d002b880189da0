//! Derives from the records what each drop has sold.

use std::collections::BTreeMap;

use chrono::{DateTime, SecondsFormat};
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::Row;
use ulid::Ulid;

use super::{
    Next,
    details::{Details, Line},
    records::ABBREVIATED,
};
use crate::sql::{Chunk, Db, id_in, list, literal, run, upsert};

/// The bytes that stand for `"drop":` and `"drop_id":"` in a record's details.
const DROP: char = '\x19';
const DROP_ID: char = '\x0f';

/// An order or a hold that has an order line in a drop.
struct Record {
    id: Ulid,
    stored_details: String,
    details: Details,
    status: String,
    paid_at: Option<i64>,
    updated_at: i64,
    refunds: Vec<Refund>,
}

#[derive(Deserialize)]
struct Refund {
    at: String,
    version: i64,
    parts: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    item: usize,
    quantity: i64,
    restocked: i64,
    amount: i64,
}

type Refunded<'a> = Vec<(&'a Refund, &'a Part)>;

impl Record {
    /// Returns each order line that is in a drop, with that drop's stock and the order line's refunds.
    fn lines_in_drops(&self) -> Vec<(&Line, i64, Refunded<'_>)> {
        let (mut found, mut next_item) = (Vec::new(), 0);
        for line in &self.details.lines {
            let items = next_item..next_item + line.paid_by_price().len();
            next_item = items.end;
            let parts = self.refunds.iter().flat_map(|refund| refund.parts.iter().map(move |part| (refund, part)));
            let parts = parts.filter(|(_, part)| items.contains(&part.item));
            found.extend(line.drop().map(|drop| (line, drop, parts.collect())));
        }
        found
    }
}

/// Reads the chunk's orders and holds that are in a drop. A damaged record is skipped.
async fn read(db: &mut Db, chunk: &Chunk) -> anyhow::Result<Vec<Record>> {
    let select = format!(
        "SELECT id, details, status, paid_at, updated_at, refunds FROM records FORCE INDEX (PRIMARY) \
         WHERE {} AND kind IN ('order', 'hold') AND LOCATE({}, details) > 0",
        chunk.contains("id"),
        literal(DROP.to_string())
    );
    let mut records = Vec::new();
    for row in run(db, &select).await? {
        let Ok(stored) = str::from_utf8(row.try_get_unchecked("details")?) else { continue };
        let expand = |json: String, (text, byte): (&str, u8)| json.replace(char::from(byte), text);
        let json = ABBREVIATED.into_iter().zip(0x10..).fold(stored.replace(DROP_ID, r#""drop_id":""#), expand);
        let Some(details) = Details::parse(json.as_bytes()) else { continue };
        let refunds = row.try_get_unchecked::<Option<&[u8]>, _>("refunds")?;
        records.push(Record {
            id: id_in(&row, "id")?,
            stored_details: stored.to_owned(),
            details,
            status: row.try_get_unchecked("status")?,
            paid_at: row.try_get_unchecked("paid_at")?,
            updated_at: row.try_get_unchecked("updated_at")?,
            refunds: refunds.and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default(),
        });
    }
    Ok(records)
}

async fn has_drops(db: &mut Db) -> sqlx::Result<bool> {
    Ok(!run(db, "SELECT 1 FROM drops LIMIT 1").await?.is_empty())
}

/// Adds the drop's id to each order line that is in a drop, and gives the drops their own rows in `sales`.
pub async fn name_in_records(db: &mut Db, cursor: Option<String>) -> Next {
    let chunk = if has_drops(db).await? { Chunk::next(db, "records", "TRUE", cursor).await? } else { None };
    let Some(chunk) = chunk else { return Ok(None) };
    let records = read(db, &chunk).await?;
    let lines = records.iter().flat_map(|record| &record.details.lines);
    let stocks = Vec::from_iter(lines.filter_map(|line| Some(line.drop()?.to_string())));
    let drops = run(db, &format!("SELECT stock_id, id FROM drops WHERE stock_id IN ({})", list(&stocks))).await?;
    let drops = drops.iter().map(|row| Ok((row.try_get_unchecked("stock_id")?, id_in(row, "id")?)));
    let drops: BTreeMap<i64, Ulid> = drops.collect::<anyhow::Result<_>>()?;

    let (mut renamed, mut sales) = (Vec::new(), Vec::new());
    for record in &records {
        // The id goes before `"drop":`, so that a search for the drop's stock finds the same bytes as before.
        let mut pieces = record.stored_details.split(DROP);
        let mut details = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let stock = piece.split([',', '}']).next().and_then(|digits| digits.parse().ok());
            details.extend(stock.and_then(|stock| drops.get(&stock)).map(|id| format!("{DROP_ID}{id}\",")));
            details += &format!("{DROP}{piece}");
        }
        let id = literal(record.id.to_bytes());
        if !record.stored_details.contains(DROP_ID) {
            renamed.push(format!("{id}, 'order', '', '', '', {}", literal(details)));
        }
        for (line, drop, parts) in record.lines_in_drops() {
            // The versions 0 and 1 belong to no change of a record, so these keys cannot be those of a refund.
            let mut rows = BTreeMap::<(i64, i64), [i64; 5]>::new();
            let paid = |sign: i64| [sign * line.quantity, 0, sign * line.gross(), sign * line.discount, 0];
            rows.extend(record.paid_at.map(|at| ((at, 0), paid(1))));
            let is_cancelled = record.paid_at.is_some() && record.status == "cancelled";
            rows.extend(is_cancelled.then(|| ((record.updated_at, 1), paid(-1))));
            for (refund, part) in parts {
                let at = DateTime::parse_from_rfc3339(&refund.at)?.timestamp_millis();
                let row = rows.entry((at, refund.version)).or_default();
                (row[1], row[4]) = (row[1] + part.quantity, row[4] + part.amount);
            }
            for ((at, version), sums) in rows {
                let sums = sums.map(|sum| sum.to_string()).join(", ");
                sales.push(format!("{}, {drop}, {at}, {id}, {version}, {sums}", line.stock));
            }
        }
    }
    let into = "records (id, kind, customer_id, request_key, fingerprint, details)";
    upsert(db, into, &renamed, "details = VALUES(details)").await?;
    let into = "sales (stock_id, drop_stock_id, at, record_id, version, units_paid, units_refunded, gross, discount, refunded)";
    upsert(db, into, &sales, "version = version").await?;
    Ok(Some(chunk.cursor()))
}

/// Counts each drop's held and sold units. This is a single step, because sums cannot be resumed from a cursor.
pub async fn count_caps(db: &mut Db, _: Option<String>) -> Next {
    if !has_drops(db).await? {
        return Ok(None);
    }
    let (mut used, mut accepted) = (BTreeMap::<i64, BTreeMap<i64, i64>>::new(), BTreeMap::<i64, [Ulid; 2]>::new());
    let mut cursor = None;
    while let Some(chunk) = Chunk::next(db, "records", "TRUE", cursor).await? {
        for record in read(db, &chunk).await? {
            let has_units = ["held", "confirmed", "paid", "refunded"].contains(&record.status.as_str());
            for (line, drop, parts) in record.lines_in_drops() {
                let period = accepted.entry(drop).or_insert([record.id; 2]);
                *period = [period[0].min(record.id), period[1].max(record.id)];
                let units = line.quantity - parts.iter().map(|(_, part)| part.restocked).sum::<i64>();
                *used.entry(drop).or_default().entry(line.stock).or_default() += if has_units { units } else { 0 };
            }
        }
        cursor = Some(chunk.cursor());
    }
    let time = |id: Ulid| {
        let time = DateTime::from_timestamp_millis(id.timestamp_ms() as i64).unwrap_or_default();
        time.to_rfc3339_opts(SecondsFormat::Millis, true)
    };
    for row in run(db, "SELECT stock_id, tally FROM drops").await? {
        let stock: i64 = row.try_get_unchecked("stock_id")?;
        let Ok(mut tally @ Value::Object(_)) = serde_json::from_slice(row.try_get_unchecked("tally")?) else {
            continue;
        };
        let used = used.remove(&stock).unwrap_or_default();
        tally["caps"] = json!({ "used": used, "exchanged": 0, "taken": used, "version": 0 });
        tally["accepted"] = json!(accepted.get(&stock).map(|ids| ids.map(time)));
        run(db, &format!("UPDATE drops SET tally = {} WHERE stock_id = {stock}", literal(tally.to_string()))).await?;
    }
    Ok(None)
}
