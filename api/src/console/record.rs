//! One order, hold, claim or entry, and what an operator can do to it.

use askama::Template;
use axum::{
    Router,
    routing::{get, post},
};
use firstcome_core::{
    domain::{Action, Coupon, Kind, LineView, Record, RecordId, Situation, Status},
    input::{Faults, Payment, Refund},
};
use firstcome_shared::ops::{drops, sale, situations};

use super::{
    answer::{Answer, Id},
    context::PageContext,
    form::{Control::*, Field, Form},
    submission::Submission,
    wording::Done,
};
use crate::http::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/admin/orders/{id}", get(show))
        .route("/admin/orders/{id}/pay", post(pay))
        .route("/admin/orders/{id}/cancel", post(|Id(id), form| act(form, Kind::Order, id, Ok(Action::Cancel))))
        .route("/admin/orders/{id}/refund", post(refund))
        .route("/admin/holds/{id}", get(show))
        .route("/admin/holds/{id}/release", post(|Id(id), form| act(form, Kind::Hold, id, Ok(Action::Release))))
        .route("/admin/claims/{id}", get(show))
        .route("/admin/claims/{id}/revoke", post(|Id(id), form| act(form, Kind::Claim, id, Ok(Action::Revoke))))
        .route("/admin/entries/{id}", get(show))
        .route("/admin/entries/{id}/withdraw", post(withdraw))
}

pub fn path(record: &Record) -> String {
    format!("/admin/{}/{}", record.kind.plural(), record.id)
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
    page: &'a PageContext,
    record: Record,
    coupon: Option<Coupon>,
    position: Option<i64>,
    payment: Form,
    refunding: Form,
}

impl Page<'_> {
    fn stage(&self) -> &'static str {
        let is_redeemed = self.coupon.as_ref().is_some_and(|coupon| coupon.redeemed_at.is_some());
        if is_redeemed { "redeemed" } else { self.record.state.status.into() }
    }

    /// The action that would end the record, and the question to ask first.
    fn ending(&self) -> Option<(&'static str, &'static str)> {
        match (self.record.kind, self.record.state.status) {
            (Kind::Order, Status::Pending | Status::Confirmed) => Some(("cancel", "Cancel this order for good?")),
            (_, Status::Held) => Some(("release", "Put these units back on sale?")),
            (_, Status::Waiting | Status::Offered) => Some(("withdraw", "Take this entry out of the line for good?")),
            (_, Status::Issued) if self.stage() != "redeemed" => {
                Some(("revoke", "Revoke this coupon? Its code will never work again."))
            }
            _ => None,
        }
    }
}

async fn show(page: PageContext, Id(id): Id<RecordId>) -> Answer {
    let record = sale::get(page.service(), &page.actor, None, id).await?;
    let Situation { record, coupon, drop, .. } = situations::of_record(page.service(), &page.actor, record).await?;
    let position = drop.and_then(|found| found.drop.position(&record));
    let (payment, refunding) = (page.form(payment(), ()), page.form(refunding(), ()));
    page.render(&Page { page: &page, record, coupon: coupon.map(|(coupon, _)| coupon), position, payment, refunding })
}

async fn act(form: Submission, kind: Kind, id: RecordId, action: Result<Action, Faults>) -> Answer {
    let outcome = async { sale::transition(&form.app.transitions, &form.actor, kind, id, action?).await }.await;
    form.conclude(outcome, (&format!("/admin/{}/{id}", kind.plural()), Done::Saved), |page| show(page, Id(id))).await
}

async fn withdraw(Id(id): Id<RecordId>, form: Submission) -> Answer {
    let left = drops::leave(form.service(), &form.app.transitions, &form.actor, id).await;
    form.conclude(left, (&format!("/admin/entries/{id}"), Done::Saved), |page| show(page, Id(id))).await
}

async fn pay(Id(id): Id<RecordId>, form: Submission) -> Answer {
    let action = form.input::<Payment>(&payment()).map(Action::from);
    act(form, Kind::Order, id, action).await
}

async fn refund(Id(id): Id<RecordId>, form: Submission) -> Answer {
    let action = form.input::<Refund>(&refunding()).map(Action::from);
    act(form, Kind::Order, id, action).await
}
