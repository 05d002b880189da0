//! One order, hold or claim, and what an operator can do to it.

use askama::Template;
use axum::{
    Json, Router,
    response::Response,
    routing::{get, post},
};
use firstcome_shared::domain::{Kind, Record, RecordId, RecordView, Status};

use super::{
    form::{Control::*, Field, Form},
    visit::{Sent, Visit},
    wording::Done,
};
use crate::{
    app::App,
    http::{Admin, Caller, Id, Problem, Result},
    records::{
        claims::revoke_claim,
        holds::release_hold,
        orders::{cancel_order, pay_order, refund_order},
    },
};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/orders/{id}", get(show))
        .route("/admin/orders/{id}/pay", post(pay))
        .route("/admin/orders/{id}/cancel", post(cancel))
        .route("/admin/orders/{id}/refund", post(refund))
        .route("/admin/holds/{id}", get(show))
        .route("/admin/holds/{id}/release", post(release))
        .route("/admin/claims/{id}", get(show))
        .route("/admin/claims/{id}/revoke", post(revoke))
}

pub fn path(record: &Record) -> String {
    format!("/admin/{}s/{}", record.kind, record.id)
}

fn payment() -> Vec<Field> {
    vec![Text.field("reference", "Payment reference").required().hint("The payment provider's id.")]
}

fn refunding() -> Vec<Field> {
    vec![Switch.field("restock", "Put the units back on sale")]
}

#[derive(Template)]
#[template(path = "console/record.html")]
struct Page<'a> {
    visit: &'a Visit,
    record: Record,
    payment: Form,
    refunding: Form,
}

impl Page<'_> {
    /// The action that would end the record, and the question to ask first.
    fn ending(&self) -> Option<(&'static str, &'static str)> {
        match (self.record.kind, self.record.state.status) {
            (Kind::Order, Status::Pending | Status::Confirmed) => Some(("cancel", "Cancel this order for good?")),
            (_, Status::Held) => Some(("release", "Put these units back on sale?")),
            (_, Status::Issued) => Some(("revoke", "Revoke this coupon? Its code will never work again.")),
            _ => None,
        }
    }
}

async fn show(visit: Visit, Id(id): Id<RecordId>) -> Result<Response> {
    let record = visit.app.watcher.read(id).await?.ok_or_else(|| Problem::not_found("order, hold or claim"))?;
    let (payment, refunding) = (visit.form(payment(), ()), visit.form(refunding(), ()));
    visit.render(&Page { visit: &visit, record, payment, refunding })
}

async fn conclude(sent: Sent, kind: Kind, id: RecordId, outcome: Result<Json<RecordView>>) -> Result<Response> {
    sent.conclude(outcome, (&format!("/admin/{kind}s/{id}"), Done::Saved), |visit| show(visit, Id(id))).await
}

async fn pay(Id(id): Id<RecordId>, sent: Sent) -> Result<Response> {
    let paid = async { pay_order(Admin, sent.state(), Id(id), sent.body(&payment())?).await }.await;
    conclude(sent, Kind::Order, id, paid).await
}

async fn cancel(Id(id): Id<RecordId>, sent: Sent) -> Result<Response> {
    let cancelled = cancel_order(Caller::Admin, sent.state(), Id(id)).await;
    conclude(sent, Kind::Order, id, cancelled).await
}

async fn refund(Id(id): Id<RecordId>, sent: Sent) -> Result<Response> {
    let refunded = refund_order(Admin, sent.state(), Id(id), sent.body(&refunding())?).await;
    conclude(sent, Kind::Order, id, refunded).await
}

async fn release(Id(id): Id<RecordId>, sent: Sent) -> Result<Response> {
    let released = release_hold(Caller::Admin, sent.state(), Id(id)).await;
    conclude(sent, Kind::Hold, id, released).await
}

async fn revoke(Id(id): Id<RecordId>, sent: Sent) -> Result<Response> {
    let revoked = revoke_claim(Admin, sent.state(), Id(id)).await;
    conclude(sent, Kind::Claim, id, revoked).await
}
