use std::collections::{BTreeMap, BTreeSet};

use axum::{Json, extract::State, http::HeaderMap, response::Response};
use firstcome_shared::{
    domain::{Kind, RecordId, RecordView, Sku},
    rules::Action,
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Wait,
    events::events,
    list::{self, Search},
    show, submit, transition,
};
use crate::{
    app::App,
    http::{
        Admin, Body, Buyer, Caller, Id, IdempotencyKey, Input, List, Problem, Query, Result,
        fields::{Metadata, Object, Quantity, Reference, Seconds},
    },
    intake::{Ask, Given, Request},
};

const MAX_LINES: usize = 50;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(place_order, list_orders))
        .routes(routes!(get_order))
        .routes(routes!(follow_order))
        .routes(routes!(pay_order))
        .routes(routes!(extend_order))
        .routes(routes!(cancel_order))
        .routes(routes!(refund_order))
}

/// 1 to 50 lines and holds, all won or none.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewOrder {
    /// Repeated SKUs are summed.
    #[schema(value_type = Option<Vec<NewLine>>, max_items = 50)]
    lines: Option<Vec<Object<NewLine>>>,
    /// The caller's own holds, to check out.
    #[schema(max_items = 50)]
    holds: Option<Vec<RecordId>>,
    coupon_code: Option<String>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewLine {
    pub sku: Sku,
    pub quantity: Quantity,
}

impl Input for NewOrder {}
impl Input for NewLine {}

impl NewOrder {
    fn into_ask(self) -> Result<Ask> {
        let (given_lines, given_holds) = (self.lines.unwrap_or_default(), self.holds.unwrap_or_default());
        if !(1..=MAX_LINES).contains(&(given_lines.len() + given_holds.len())) {
            return Err(Problem::invalid_field(
                "lines",
                format!("and `holds` must have 1 to {MAX_LINES} entries together"),
            ));
        }
        let mut lines = BTreeMap::new();
        for Object(line) in given_lines {
            *lines.entry(line.sku.normalised()).or_default() += line.quantity.0;
        }
        let mut holds = BTreeSet::new();
        if let Some(index) = given_holds.into_iter().position(|hold| !holds.insert(hold)) {
            return Err(Problem::invalid_field(format!("holds[{index}]"), "repeats an earlier hold"));
        }
        let coupon = Given::read(self.coupon_code.as_deref(), |code| code.parse().ok());
        Ok(Ask::Order { lines, holds, coupon, metadata: self.metadata.unwrap_or_default().0 })
    }
}

/// Place an order
#[utoipa::path(post, path = "/v1/orders", tag = "orders", security(("customer" = [])),
    params(IdempotencyKey, Wait), request_body = NewOrder,
    responses((status = 202, description = "Pending", body = RecordView), (status = 200, body = RecordView)))]
async fn place_order(
    Buyer(customer): Buyer,
    State(app): State<App>,
    key: IdempotencyKey,
    Query(wait): Query<Wait>,
    Body(order): Body<NewOrder>,
) -> Result<Response> {
    submit(&app, Request::new(customer, &key.0, order.into_ask()?), wait).await
}

/// Read an order
#[utoipa::path(get, path = "/v1/orders/{id}", tag = "orders", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path), Wait), responses((status = 200, body = RecordView)))]
async fn get_order(
    caller: Caller,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    Query(wait): Query<Wait>,
) -> Result<Json<RecordView>> {
    show(&app, &caller, Kind::Order, id, wait).await
}

/// List orders, newest first
#[utoipa::path(get, path = "/v1/orders", tag = "orders", security(("customer" = []), ("admin" = [])), params(Search),
    responses((status = 200, content((List<RecordView> = "application/json"), (String = "text/csv")))))]
async fn list_orders(caller: Caller, State(app): State<App>, Query(search): Query<Search>) -> Result<Response> {
    list::respond(app, caller, Kind::Order, search).await
}

/// Follow an order: its present state, then each change
#[utoipa::path(get, path = "/v1/orders/{id}/events", tag = "orders", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path)), responses((status = 200, content_type = "text/event-stream"), (status = 204)))]
async fn follow_order(
    caller: Caller,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    headers: HeaderMap,
) -> Result<Response> {
    events(app, &caller, Kind::Order, id, &headers).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Payment {
    /// The payment provider's id. The same one again is a repeat.
    reference: Reference,
    /// If given, it must be the order's total.
    amount: Option<i64>,
}

impl Input for Payment {}

/// Record that an order is paid
#[utoipa::path(post, path = "/v1/orders/{id}/pay", tag = "orders", security(("admin" = [])),
    params(("id" = RecordId, Path)), request_body = Payment, responses((status = 200, body = RecordView)))]
pub async fn pay_order(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    Body(body): Body<Payment>,
) -> Result<Json<RecordView>> {
    transition(&app, &Caller::Admin, Kind::Order, id, Action::Pay { reference: body.reference.0, amount: body.amount })
        .await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    seconds: Seconds,
}

impl Input for Extension {}

/// Make a confirmed order last at least this long from now
#[utoipa::path(post, path = "/v1/orders/{id}/extend", tag = "orders", security(("admin" = [])),
    params(("id" = RecordId, Path)), request_body = Extension, responses((status = 200, body = RecordView)))]
pub async fn extend_order(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    Body(body): Body<Extension>,
) -> Result<Json<RecordView>> {
    transition(&app, &Caller::Admin, Kind::Order, id, Action::Extend { seconds: body.seconds.0 }).await
}

/// Cancel a pending or confirmed order
#[utoipa::path(post, path = "/v1/orders/{id}/cancel", tag = "orders", security(("customer" = []), ("admin" = [])),
    params(("id" = RecordId, Path)), responses((status = 200, body = RecordView)))]
pub async fn cancel_order(caller: Caller, State(app): State<App>, Id(id): Id<RecordId>) -> Result<Json<RecordView>> {
    transition(&app, &caller, Kind::Order, id, Action::Cancel).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Refund {
    /// Whether the units go back on sale.
    restock: bool,
}

impl Input for Refund {}

/// Record that a paid order is refunded in full
#[utoipa::path(post, path = "/v1/orders/{id}/refund", tag = "orders", security(("admin" = [])),
    params(("id" = RecordId, Path)), request_body = Refund, responses((status = 200, body = RecordView)))]
pub async fn refund_order(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<RecordId>,
    Body(body): Body<Refund>,
) -> Result<Json<RecordView>> {
    transition(&app, &Caller::Admin, Kind::Order, id, Action::Refund { restock: body.restock }).await
}
