use super::Next;
use crate::sql::{Chunk, Db, literal, run};

/// The pieces of JSON that the bytes from 0x10 to 0x1f stand for in a record's details.
pub(super) const ABBREVIATED: [&str; 16] = [
    r#"{"v":2,"lines":["#,
    r#"{"stock":"#,
    r#""sku":""#,
    r#"","name":""#,
    r#"","quantity":"#,
    r#""price":"#,
    r#""held":"#,
    r#""limit":"#,
    r#""seconds":"#,
    r#""drop":"#,
    r#"],"currency":""#,
    r#"","metadata":"#,
    r#"],"holds":[""#,
    r#"],"campaign":""#,
    r#"","stock":"#,
    r#"],"commitment":""#,
];

/// Copies the records into their smaller form. The request key loses its first 8 bytes, which were a hash of the
/// customer. The details are abbreviated, and a zero that stood for no value becomes NULL.
pub async fn compact(db: &mut Db, cursor: Option<String>) -> Next {
    let Some(chunk) = Chunk::next(db, "records", "TRUE", cursor).await? else { return Ok(None) };
    let replace =
        |details, (text, byte): (&str, u8)| format!("REPLACE({details}, {}, {})", literal(text), literal([byte]));
    let details = ABBREVIATED.into_iter().zip(0x10..).fold("details".to_owned(), replace);
    let same = "id, kind, customer_id, fingerprint, status, reason, version, updated_at, settled_at, paid_at, \
                payment_reference, offer, refunds";
    let copy = format!(
        "REPLACE INTO records_new ({same}, request_key, details, expires_at, code, place) \
         SELECT {same}, RIGHT(request_key, 16), {details}, NULLIF(expires_at, 0), NULLIF(code, {}), NULLIF(place, 0) \
         FROM records FORCE INDEX (PRIMARY) WHERE {}",
        literal([0; 16]),
        chunk.contains("id")
    );
    run(db, &copy).await?;
    Ok(Some(chunk.cursor()))
}
