//! Orders, holds and claims as CSV. No row has a `status_url`.

use std::collections::{BTreeSet, HashMap};

use axum::response::Response;
use firstcome_shared::{
    domain::{Kind, Particulars, Record, RecordView},
    store::{Lock, campaigns, coupons, customers},
};

use super::list::{Search, find_page};
use crate::{
    app::App,
    http::{
        Caller, List, Result,
        csv::{self, Cell, number, optional, text},
    },
};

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

pub async fn csv(app: App, caller: Caller, kind: Kind, search: Search) -> Result<Response> {
    csv::export(&format!("{kind}s"), &[&COMMON, columns(kind)].concat(), move |after| {
        let (app, caller, search) = (app.clone(), caller.clone(), Search { after, limit: csv::PAGE, ..search.clone() });
        async move {
            let records = find_page(&app, &caller, kind, &search).await?;
            match kind {
                Kind::Claim => claim_rows(&app, records).await,
                _ => Ok(records.map(|record| row(&record))),
            }
        }
    })
    .await
}

fn row(record: &Record) -> Vec<Cell> {
    let RecordView { id, customer_id, status, reason, particulars, created_at, updated_at, .. } = record.into();
    let mut row = vec![text(id), text(customer_id), text(status), optional(reason), text(created_at), text(updated_at)];
    match particulars {
        Particulars::Order {
            lines,
            coupon_code,
            discount,
            total,
            currency,
            metadata,
            expires_at,
            payment_reference,
            paid_at,
            refunded_at,
            ..
        } => {
            let listed: Vec<_> =
                lines.iter().map(|it| format!("{} x {} at {}", it.quantity, it.sku, it.unit_price)).collect();
            let units = lines.iter().map(|line| line.quantity).sum();
            row.extend([text(listed.join(", ")), number(units), number(discount), number(total), text(currency)]);
            row.extend([optional(coupon_code), optional(expires_at), optional(payment_reference), optional(paid_at)]);
            let metadata = serde_json::to_string(&metadata).ok().filter(|_| !metadata.is_empty());
            row.extend([optional(refunded_at), optional(metadata)]);
        }
        Particulars::Hold { sku, quantity, expires_at } => {
            row.extend([optional(sku), number(quantity), optional(expires_at)])
        }
        Particulars::Claim { campaign_id, code, invitation_id } => {
            row.extend([optional(campaign_id), optional(code), optional(invitation_id)]);
        }
    }
    row
}

/// A marketer's list: with the campaign's name, the customer's address, and whether the coupon has been used.
async fn claim_rows(app: &App, claims: List<Record>) -> Result<List<Vec<Cell>>> {
    let db = &mut app.service.reading.db().await?;
    let campaign_ids = BTreeSet::from_iter(claims.data.iter().filter_map(|claim| claim.details.campaign));
    let names = campaigns::by_ids(db, &Vec::from_iter(campaign_ids)).await?;
    let names: HashMap<_, _> = names.into_iter().map(|campaign| (Some(campaign.id), campaign.name)).collect();
    let owners: Vec<_> = claims.data.iter().map(|claim| &claim.customer).collect();
    let emails = customers::by_ids(db, &owners, Lock::None).await?;
    let emails: HashMap<_, _> = emails.into_iter().filter_map(|owner| Some((owner.id, owner.email?))).collect();
    let codes = claims.data.iter().filter_map(|claim| claim.state.code).collect();
    let redeemed = coupons::by_codes(db, &codes, Lock::None).await?;
    let redeemed: HashMap<_, _> = redeemed.into_iter().filter_map(|it| Some((it.claim, it.redeemed_at?))).collect();
    Ok(claims.map(|claim| {
        let (name, email) = (names.get(&claim.details.campaign), emails.get(&claim.customer));
        row(&claim).into_iter().chain([optional(name), optional(email), optional(redeemed.get(&claim.id))]).collect()
    }))
}
