//! The small facts that a batch needs besides its own rows. They share one statement, because in a quiet shop the
//! number of statements decides how long a customer waits.

use firstcome_core::domain::{Request, Timestamp, Uptime};

use super::{customers, installation::SENDS_MAIL, records};
use crate::store::db::{Db, NOW, Result, row::Columns, sql::Sql};

/// What a batch of requests may have to read. A false value is certain.
pub struct MayHave {
    pub blocked_customers: bool,
    pub retries: bool,
}

/// Also returns whether the installation sends mail, and whether entries wait in any drop.
pub async fn for_changes(db: &mut Db) -> Result<(Timestamp, Uptime, bool, bool)> {
    db.one(select(sql!("{}, EXISTS (SELECT 1 FROM drops FORCE INDEX (by_waiting) WHERE waiting > 0)", SENDS_MAIL)))
        .await
}

pub async fn for_requests(db: &mut Db, batch: &[Request]) -> Result<(Timestamp, Uptime, MayHave)> {
    let mut questions = sql!("TRUE, TRUE");
    // A large batch would lose more by sending its lists twice than it gains from saving a statement.
    if batch.len() < customers::LARGE_BATCH {
        let blocked = customers::blocked(&Vec::from_iter(batch.iter().map(|it| &it.customer)));
        let known = records::with_keys(&Vec::from_iter(batch.iter().map(|it| it.key)));
        questions = sql!("EXISTS (SELECT 1 {}), EXISTS (SELECT 1 {})", blocked, known);
    }
    let (now, uptime, blocked_customers, retries) = db.one(select(questions)).await?;
    Ok((now, uptime, MayHave { blocked_customers, retries }))
}

fn select(further: Sql) -> Sql {
    sql!("SELECT {}, {}, {} FROM uptime WHERE id = 1", NOW, Uptime::columns(), further)
}
