//! The requests for a sign-in mail, and the sessions that they become.

use firstcome_core::domain::{Customer, CustomerId, Fingerprint, SignIn, SignInId, Timestamp};

use crate::store::db::{
    Db, NOW, Result, Tx,
    row::Columns,
    sql::{List, upsert},
};

columns!(SignIn {
    id: "s.id",
    email: "s.email",
    locale: "s.locale",
    next: "s.next_page",
    customer: "s.customer_id",
    used_by: "s.used_by",
});

/// Stores new sign-ins, or the use of existing ones.
pub async fn save(tx: &mut Tx, sign_ins: &[SignIn], expires_at: Timestamp) -> Result<()> {
    let rows = sign_ins.iter().map(|SignIn { id, email, locale, next, customer, used_by }| {
        (id, email, email.key(), locale, next, customer, used_by, expires_at)
    });
    let table = "sign_ins (id, email, email_key, locale, next_page, customer_id, used_by, expires_at)";
    let update = "customer_id = VALUES(customer_id), used_by = VALUES(used_by), expires_at = VALUES(expires_at)";
    tx.defer(upsert(table, rows, update)).await
}

/// Returns the sign-ins of these addresses that were asked for since `since`.
pub async fn of_addresses(db: &mut Db, keys: &[Fingerprint], since: Timestamp) -> Result<Vec<SignIn>> {
    let rows = sql!("email_key IN ({}) AND s.id >= {}", List(keys), SignInId::first_at(since));
    db.all_for(keys, || sql!("SELECT {} FROM sign_ins s FORCE INDEX (by_address) WHERE {}", SignIn::columns(), rows))
        .await
}

/// Returns each sign-in that has not expired, and whether its address belongs to a blocked customer.
pub async fn by_ids(db: &mut Db, ids: &[SignInId]) -> Result<Vec<(SignIn, bool)>> {
    let is_blocked =
        sql!("EXISTS (SELECT 1 FROM customers c WHERE c.email_key = s.email_key AND c.status = 'blocked')");
    let rows = sql!("FROM sign_ins s FORCE INDEX (PRIMARY) WHERE s.id IN ({}) AND s.expires_at > {}", List(ids), NOW);
    db.all_for(ids, || sql!("SELECT {}, {} {}", SignIn::columns(), is_blocked, rows)).await
}

/// Returns the customer of each live session. A session ends when its customer's address changes.
pub async fn customers(db: &mut Db, ids: &[SignInId]) -> Result<Vec<(SignInId, Customer)>> {
    let sessions = sql!(
        "SELECT id AS session, customer_id, email_key AS used_key FROM sign_ins FORCE INDEX (PRIMARY) \
         WHERE id IN ({}) AND expires_at > {}",
        List(ids),
        NOW
    );
    let join = sql!("STRAIGHT_JOIN customers FORCE INDEX (PRIMARY) ON id = s.customer_id AND email_key = s.used_key");
    db.all_for(ids, || sql!("SELECT s.session, {} FROM ({}) s {}", Customer::columns(), sessions, join)).await
}

pub async fn remove(db: &mut Db, ids: &[SignInId]) -> Result<usize> {
    db.execute(sql!("DELETE s FROM sign_ins s FORCE INDEX (PRIMARY) WHERE id IN ({})", List(ids))).await
}

/// Removes the customer's sessions, and the unused sign-ins of their address.
pub async fn erase(tx: &mut Tx, customer: &CustomerId, address: Option<Fingerprint>) -> Result<()> {
    tx.defer(sql!("DELETE s FROM sign_ins s FORCE INDEX (by_customer) WHERE customer_id = {}", customer)).await?;
    tx.defer(address.map(|key| sql!("DELETE s FROM sign_ins s FORCE INDEX (by_address) WHERE email_key = {}", key)))
        .await
}

pub async fn expired(db: &mut Db, limit: usize) -> Result<Vec<SignInId>> {
    db.all(sql!("SELECT id FROM sign_ins FORCE INDEX (by_expiry) WHERE expires_at <= {} LIMIT {}", NOW, limit)).await
}
