//! Exports orders, holds, claims and entries. The rows never contain a `status_url`.

use std::collections::BTreeSet;

use axum::response::Response;
use firstcome_core::domain::{Actor, Kind, LineView, OrderView, Record, RecordView, Sku};
use firstcome_shared::ops::{
    Result,
    paging::List,
    sale::search::{self, ClaimFacts, RecordSearch},
};

use super::{
    Style,
    csv::{self, Cell, number, optional, text},
    order_lines, shipping,
};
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
            "refunded_lines",
            "refunded_units",
            "refunded_amount",
            "exchanged_lines",
            "exchanged_amount",
            "exchange_of",
            "drop_ids",
        ],
        Kind::Hold => &["sku", "quantity", "expires_at", "drop_id"],
        Kind::Claim => &["campaign_id", "code", "invitation_id", "campaign_name", "email", "redeemed_at"],
        Kind::Entry => &["drop_id", "skus", "quantity", "rank", "hold_id", "sku", "expires_at"],
    }
}

pub async fn records(app: App, actor: Actor, kind: Kind, query: RecordSearch, style: Style) -> Result<Response> {
    let by_line = kind == Kind::Order && matches!(style, Style::Spreadsheet(_));
    let columns =
        [&COMMON[..], if by_line { &order_lines::COLUMNS[..] } else { columns(kind) }, &shipping::columns(kind)]
            .concat();
    csv::export(kind.plural(), &columns, move |paging| async move {
        if kind == Kind::Claim {
            let claims = search::list_claims_with_facts(&app.service, &actor, &query, &paging).await?;
            return Ok(claims.map(|facts| claim_row(ClaimFacts { claim: facts.claim.seen_by(&actor), ..facts }, style)));
        }
        let List { data, next } = search::list(&app.service, &actor, kind, &query, &paging).await?;
        let rows = |record| if by_line { rows_by_line(record, style) } else { vec![row(&record, style)] };
        let seen = data.into_iter().map(|record| app.service.with_deadline(record).seen_by(&actor));
        Ok(List { data: seen.flat_map(rows).collect(), next })
    })
    .await
}

fn common_cells(record: &Record, style: Style) -> Vec<Cell> {
    let Record { id, customer, state, .. } = record;
    let times = [record.created_at(), record.updated_at()].map(|time| style.time(time));
    [text(id), style.label(customer), text(state.status), optional(state.reason)].into_iter().chain(times).collect()
}

fn rows_by_line(order: Record, style: Style) -> Vec<Vec<Cell>> {
    let (common, shipping) = (common_cells(&order, style), shipping::cells(&order, style));
    order_lines::rows(order, style).into_iter().map(|own| [common.clone(), own, shipping.clone()].concat()).collect()
}

fn row(record: &Record, style: Style) -> Vec<Cell> {
    let mut row = common_cells(record, style);
    row.extend(match RecordView::new(record, None) {
        RecordView::Order(order) => order_cells(order),
        RecordView::Hold(hold) => {
            vec![style.label_if(hold.sku), number(hold.quantity), style.time(hold.expires_at), optional(hold.drop_id)]
        }
        RecordView::Claim(claim) => {
            vec![optional(claim.campaign_id), optional(claim.code), optional(claim.invitation_id)]
        }
        RecordView::Entry(entry) => vec![
            optional(entry.drop_id),
            style.label(Vec::from_iter(entry.skus.iter().map(Sku::as_str)).join(", ")),
            number(entry.quantity),
            optional(entry.rank),
            optional(entry.hold_id),
            style.label_if(entry.sku),
            style.time(entry.expires_at),
        ],
    });
    row.extend(shipping::cells(record, style));
    row
}

fn order_cells(order: OrderView) -> Vec<Cell> {
    let describe = |units: fn(&LineView) -> i64| {
        let lines = order.lines.iter().filter(|line| units(line) > 0);
        text(
            Vec::from_iter(lines.map(|line| format!("{} x {} at {}", units(line), line.sku, line.unit_price)))
                .join(", "),
        )
    };
    // As in the JSON, exchanged units are included, so that a warehouse can ship the units minus the refunded units.
    let refunded = |line: &LineView| line.refunded_quantity;
    let drop_ids = BTreeSet::from_iter(order.lines.iter().filter_map(|line| Some(line.drop_id?.to_string())));
    vec![
        describe(|line| line.quantity),
        number(order.lines.iter().map(|line| line.quantity).sum::<i64>()),
        number(order.discount),
        number(order.total),
        text(order.currency),
        optional(order.coupon_code),
        optional(order.expires_at),
        optional(order.payment_reference),
        optional(order.paid_at),
        optional(order.refunded_at),
        optional(serde_json::to_string(&order.metadata).ok().filter(|_| !order.metadata.is_empty())),
        describe(refunded),
        number(order.lines.iter().map(refunded).sum::<i64>()),
        number(order.refunded_amount),
        describe(|line| line.exchanged_quantity),
        number(order.exchanged_amount),
        optional(order.exchange_of),
        text(Vec::from_iter(drop_ids).join(", ")),
    ]
}

/// Adds what a marketer needs to a claim's row: the campaign's name, the customer's address, and the redemption time.
fn claim_row(ClaimFacts { claim, campaign_name, email, redeemed_at }: ClaimFacts, style: Style) -> Vec<Cell> {
    row(&claim, style)
        .into_iter()
        .chain([style.label_if(campaign_name), optional(email), style.time(redeemed_at)])
        .collect()
}
