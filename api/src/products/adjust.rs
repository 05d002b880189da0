use axum::{Json, extract::State};
use firstcome_shared::{
    domain::{Fingerprint, Sku},
    store::products,
};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{ProductView, not_found, view};
use crate::{
    app::App,
    http::{
        Admin, Body, Caller, Id, IdempotencyKey, Input, Problem, Result,
        fields::{Delta, Note, Units},
    },
};

/// Either `delta`, with an `Idempotency-Key`, or `available` with the `version` that it was counted at.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    delta: Option<Delta>,
    available: Option<Units>,
    version: Option<i64>,
    note: Option<Note>,
}

impl Input for Adjustment {}

enum Change {
    By { delta: i64, key: String },
    To { available: i64, version: i64 },
}

/// Add or remove units
#[utoipa::path(post, path = "/v1/products/{sku}/adjustments", tag = "products", security(("admin" = [])),
    params(("sku" = Sku, Path), ("Idempotency-Key" = Option<String>, Header, description = "Required with `delta`.")),
    request_body = Adjustment, responses((status = 200, body = ProductView)))]
pub async fn adjust_stock(
    _: Admin,
    State(app): State<App>,
    Id(sku): Id<Sku>,
    key: Result<IdempotencyKey>,
    Body(adjustment): Body<Adjustment>,
) -> Result<Json<ProductView>> {
    let change = match (adjustment.delta, adjustment.available, adjustment.version) {
        (Some(Delta(0)), ..) => return Err(Problem::invalid_field("delta", "must not be 0")),
        (Some(Delta(delta)), None, None) => Change::By { delta, key: key?.0 },
        (None, Some(Units(available)), Some(version)) => Change::To { available, version },
        (None, Some(_), None) => return Err(Problem::invalid_field("version", "is required with `available`")),
        _ => return Err(Problem::invalid_field("delta", "or else `available` and `version` must be given, not both")),
    };
    let note = adjustment.note.map(|note| note.0);

    let (mut locked, mut product) = products::lock(&app.service.store, &sku).await?.ok_or_else(not_found)?;
    let delta = match change {
        Change::By { delta, key } => {
            let fingerprint = Fingerprint::of(&(product.stock.id, delta, &note));
            match products::take_adjustment_key(&mut locked.tx, &key, fingerprint).await? {
                None => delta,
                Some(earlier) if earlier == fingerprint => 0,
                Some(_) => return Err(Problem::key_reused()),
            }
        }
        Change::To { available, version } if version == product.stock.version => available - product.stock.available,
        Change::To { .. } => {
            let detail =
                format!("The product has changed since it was read; its version is {}.", product.stock.version);
            return Err(Problem::conflict("version_conflict", detail));
        }
    };
    locked.books.adjust(product.stock.id, delta, note)?;
    product.stock = locked.books.stocks[&product.stock.id].clone();
    app.service.gate.tell(&locked.commit().await?).await;
    Ok(Json(view(&app, &Caller::Admin, product)))
}
