//! The activity page, which shows what staff have done and who did it.

use std::fmt::Display;

use askama::Template;
use firstcome_core::domain::{Author, OrderView, RecordView, RefundedUnits, Status};
use firstcome_shared::ops::{
    journal::{self, ActivitySearch, ActivityType, EventData, FeedEvent},
    paging::List,
};
use serde_json::{Map, Value};

use super::{Answer, Control, Field, Form, PageContext};

/// The fields of events that hold an amount of money.
const MONEY_FIELDS: [&str; 4] = ["price", "amount", "min_subtotal", "max_amount"];

fn filters(staff: &[Author]) -> Vec<Field> {
    let usual = (String::new(), "The usual events".to_owned());
    let kinds = ActivityType::all().map(|kind| (kind.to_string(), in_words(kind)));
    vec![
        Control::OneOf.field("actor", "Who").words(staff),
        Control::OneOf.field("type", "What").choices(std::iter::once(usual).chain(kinds)),
        Control::Date.field("day", "Day"),
    ]
}

#[derive(Template)]
#[template(path = "console/activity.html")]
struct Page<'a> {
    page: &'a PageContext,
    search: Form,
    events: List<FeedEvent>,
}

/// Turns `order.partly_refunded` into `Order partly refunded`.
fn in_words(name: impl Display) -> String {
    let mut words = name.to_string().replace(['.', '_'], " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

/// Returns the most readable name of the thing that an event is about.
fn subject(data: &EventData) -> String {
    let data = serde_json::to_value(data).unwrap_or_default();
    let names: &[_] = if data["version"].is_number() {
        &["id"]
    } else {
        &["sku", "name", "customer_id", "host", "kind", "order_id", "id"]
    };
    names.iter().find_map(|name| data[name].as_str()).unwrap_or_default().to_owned()
}

fn order_path(data: &EventData) -> Option<String> {
    let EventData::Record(record) = data else { return None };
    let RecordView::Order(order) = &**record else { return None };
    Some(format!("/admin/orders/{}", order.id))
}

fn refunded_units(RefundedUnits { sku, quantity, restock }: &RefundedUnits) -> String {
    format!("{quantity} × {sku}, {}", if *restock { "back on sale" } else { "not put back on sale" })
}

impl Page<'_> {
    /// Describes an event. For a change of settings, lists only the changed settings. Otherwise, lists the payload.
    fn details(&self, data: &EventData) -> Vec<String> {
        let data = match data {
            EventData::Other(data) => data,
            EventData::Record(record) => {
                return match &**record {
                    RecordView::Order(order) if order.status != Status::Confirmed => self.money_of(order),
                    extended => vec![self.describe_field("expires_at", &serde_json::json!(extended)["expires_at"])],
                };
            }
        };
        let change = |(name, was): (&String, &Value)| {
            format!("{} → {}", self.describe_field(name, was), self.shown(name, &data[name]))
        };
        match data.get("previous").and_then(Value::as_object) {
            Some(previous) => previous.iter().map(change).collect(),
            None => self.describe_fields(data),
        }
    }

    /// Describes a payment, a refund or an exchange. `order` is the state just after the event, so it has no later refunds.
    fn money_of(&self, order: &OrderView) -> Vec<String> {
        if let Some(exchange) = order.exchanges.last().filter(|exchange| exchange.created_at == order.updated_at) {
            let units =
                RefundedUnits { sku: exchange.from.clone(), quantity: exchange.quantity, restock: exchange.restock };
            let (new, customer) =
                (format!("new order: {}", exchange.order_id), format!("customer: {}", order.customer_id));
            return vec![refunded_units(&units), format!("reference: {}", exchange.reference), new, customer];
        }
        let (amount, reference, lines) = match order.refunds.last() {
            Some(refund) => (refund.amount, &refund.reference, refund.lines.as_slice()),
            None => (order.total, &order.payment_reference, &[][..]),
        };
        let mut details = vec![self.page.money(&amount, &order.currency)];
        details.extend(lines.iter().map(refunded_units));
        details.extend(reference.as_ref().map(|reference| format!("reference: {reference}")));
        details.push(format!("customer: {}", order.customer_id));
        details
    }

    fn describe_fields(&self, fields: &Map<String, Value>) -> Vec<String> {
        fields
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| self.describe_field(name, value))
            .collect()
    }

    fn describe_field(&self, name: &str, value: &Value) -> String {
        format!("{}: {}", name.replace('_', " "), self.shown(name, value))
    }

    fn shown(&self, name: &str, value: &Value) -> String {
        match (value, value.as_i64()) {
            (_, Some(price)) if MONEY_FIELDS.contains(&name) => self.page.notation().currency.format(price),
            (Value::Null, _) => "none".into(),
            (Value::String(time), _) if name.ends_with("_at") || ["valid_until", "visible_from"].contains(&name) => {
                self.page.time_if(&time.parse().ok())
            }
            (Value::String(text), _) => text.clone(),
            (Value::Array(entries), _) => Vec::from_iter(entries.iter().map(|it| self.shown("", it))).join(", "),
            (Value::Object(fields), _) => format!("({})", self.describe_fields(fields).join(", ")),
            (Value::Bool(true), _) => "yes".into(),
            (Value::Bool(false), _) => "no".into(),
            _ => value.to_string(),
        }
    }
}

pub async fn show(mut page: PageContext) -> Answer {
    let fields = filters(&journal::staff(page.service(), &page.actor).await?);
    let (search, zone) = (page.search::<ActivitySearch>(&fields), page.notation().zone);
    let found = async { journal::activity(page.service(), &page.actor, &search?, &page.paging(), zone).await }.await;
    let events = page.or_nothing(found)?;
    page.render(&Page { page: &page, search: page.search_form(fields), events })
}
