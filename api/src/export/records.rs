//! Orders, holds and claims. No row has a `status_url`.

use axum::response::Response;
use firstcome_core::domain::{Actor, Kind, OrderView, Record, RecordView};
use firstcome_shared::ops::{
    Result,
    sale::search::{self, ClaimFacts, RecordSearch},
};

use super::csv::{self, Cell, number, optional, text};
use crate::http::App;

const COMMON: [&str; 6] = ["id", "customer_id", "status", "reason", "created_at", "updated_at"];

fn columns(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Order => &[
            "lines",
            "units",
            "discount",
            "total",
            "currency",
            "coupon_code",
            "expires_at",
            "payment_reference",
            "paid_at",
            "refunded_at",
            "metadata",
        ],
        Kind::Hold => &["sku", "quantity", "expires_at"],
        Kind::Claim => &["campaign_id", "code", "invitation_id", "campaign_name", "email", "redeemed_at"],
    }
}

pub async fn records(app: App, actor: Actor, kind: Kind, query: RecordSearch) -> Result<Response> {
    csv::export(&format!("{kind}s"), &[&COMMON, columns(kind)].concat(), move |after| {
        let (app, actor, query) =
            (app.clone(), actor.clone(), RecordSearch { after, limit: csv::PAGE, ..query.clone() });
        async move {
            Ok(match kind {
                Kind::Claim => search::list_claims_with_facts(&app.service, &actor, &query).await?.map(claim_row),
                _ => search::list(&app.service, &actor, kind, &query).await?.map(|record| row(&record)),
            })
        }
    })
    .await
}

fn row(record: &Record) -> Vec<Cell> {
    let Record { id, customer, state, .. } = record;
    let mut row = vec![text(id), text(customer), text(state.status), optional(state.reason)];
    row.extend([text(record.created_at()), text(record.updated_at())]);
    row.extend(match RecordView::new(record, None) {
        RecordView::Order(order) => order_cells(order),
        RecordView::Hold(hold) => vec![optional(hold.sku), number(hold.quantity), optional(hold.expires_at)],
        RecordView::Claim(claim) => {
            vec![optional(claim.campaign_id), optional(claim.code), optional(claim.invitation_id)]
        }
    });
    row
}

fn order_cells(order: OrderView) -> Vec<Cell> {
    let lines = order.lines.iter().map(|line| format!("{} x {} at {}", line.quantity, line.sku, line.unit_price));
    vec![
        text(Vec::from_iter(lines).join(", ")),
        number(order.lines.iter().map(|line| line.quantity).sum()),
        number(order.discount),
        number(order.total),
        text(order.currency),
        optional(order.coupon_code),
        optional(order.expires_at),
        optional(order.payment_reference),
        optional(order.paid_at),
        optional(order.refunded_at),
        optional(serde_json::to_string(&order.metadata).ok().filter(|_| !order.metadata.is_empty())),
    ]
}

/// A marketer's list: with the campaign's name, the customer's address, and whether the coupon has been used.
fn claim_row(ClaimFacts { claim, campaign_name, email, redeemed_at }: ClaimFacts) -> Vec<Cell> {
    row(&claim).into_iter().chain([optional(campaign_name), optional(email), optional(redeemed_at)]).collect()
}
