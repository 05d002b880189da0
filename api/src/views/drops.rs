use std::collections::{BTreeMap, BTreeSet};

use firstcome_core::{
    domain::*,
    rules::{DropStage, DropWarning},
};
use firstcome_shared::runtime::clock;
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::App;

#[derive(Serialize, ToSchema)]
#[schema(as = Drop)]
pub struct DropView {
    pub id: DropId,
    pub name: String,
    pub skus: Vec<Sku>,
    pub items: Vec<ItemView>,
    pub capacity: Option<i64>,
    pub visible_from: Option<Timestamp>,
    pub strict_order: bool,
    pub offers_per_second: Option<i64>,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub limit_per_customer: Option<i64>,
    pub entries_open_at: Timestamp,
    pub offer_seconds: i64,
    pub early_access: Option<EarlyAccess>,
    pub public_source: Option<String>,
    /// What makes two customers one person.
    pub one_per: BTreeSet<OnePer>,
    pub page: Option<SalePage>,
    /// The URL of the drop's public page, if it has one.
    pub page_url: Option<String>,
    pub stage: DropStage,
    /// Whether offers and direct sales are stopped, because the drop is paused or all of its products are.
    pub paused: bool,
    /// The time when the drop was called off. `cancel_message` is the message that its customers got.
    pub cancelled_at: Option<Timestamp>,
    pub cancel_message: Option<String>,
    pub archived: bool,
    pub draw_status: DrawStatus,
    /// The URL of a public page that explains the draw, and recomputes it in the browser.
    pub draw_url: String,
    /// The drop's products, one for each SKU.
    pub products: Vec<DropProduct>,
    /// The number of entries with each status except `pending`. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, i64>>)]
    pub entries: Option<BTreeMap<Status, i64>>,
    /// The number of units that are held or sold through early access. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub early_units: Option<i64>,
    /// The reasons why the drop would sell nothing, or less than expected. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<DropWarning>>,
    /// The messages that were sent to the drop's entrants, oldest first. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub messages: Option<Vec<MessageView>>,
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[schema(as = DropItem)]
pub struct ItemView {
    pub sku: Sku,
    /// The price that replaces the product's own.
    pub price: Option<i64>,
    /// The most units that may be held and sold through the drop.
    pub units: Option<i64>,
    /// The units that the drop can still sell, within the stock, `units` and `capacity`.
    pub available: i64,
    /// The units that count toward `units`. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_and_sold: Option<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct DropProduct {
    pub sku: Sku,
    pub name: String,
    /// The price in this drop, in the currency's minor units, such as cents.
    pub price: i64,
    pub active: bool,
    /// The units that the drop can still sell.
    pub available: i64,
    /// The number of waiting entries that have this product among their choices. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting: Option<i64>,
}

impl DropView {
    pub fn new(app: &App, actor: &Actor, found: &DropWithProducts) -> Self {
        let (DropWithProducts { drop, products, messages, .. }, now) = (found, clock::now());
        let (ProductDrop { id, stock: _, name, members: _, item_terms: _, terms, draw, tally }, is_staff) =
            (drop, actor.is_staff());
        let DropTerms {
            starts_at,
            ends_at,
            limit_per_customer,
            capacity,
            visible_from,
            strict_order,
            offers_per_second,
            entries_open_at: _,
            offer_seconds,
            early_access,
            public_source,
            beacon: _,
            one_per: _,
            page,
            paused: _,
            called_off,
            archived,
        } = if actor.has(Scope::Catalogue) { terms.clone() } else { terms.clone().without_code() };
        let item = |Product { sku, stock, .. }: &Product| {
            let (ItemTerms { price, units }, held_and_sold) = (drop.item(stock.id), tally.caps.of_item(stock.id));
            ItemView {
                sku: sku.clone(),
                price,
                units,
                available: drop.available(stock),
                held_and_sold: is_staff.then_some(held_and_sold),
            }
        };
        let product = |product @ Product { sku, name, stock, .. }: &Product| DropProduct {
            sku: sku.clone(),
            name: name.clone(),
            price: drop.price_of(product),
            active: stock.terms.active,
            available: drop.available(stock),
            waiting: is_staff.then(|| tally.waiting_for(stock.id)),
        };
        let statuses = Kind::Entry.statuses().iter().filter(|&&status| status != Status::Pending);
        Self {
            id: *id,
            name: name.clone(),
            skus: products.iter().map(|product| product.sku.clone()).collect(),
            items: products.iter().map(item).collect(),
            capacity,
            visible_from,
            strict_order,
            offers_per_second,
            starts_at,
            ends_at,
            limit_per_customer,
            entries_open_at: terms.entries_open_at(),
            offer_seconds,
            early_access,
            public_source,
            one_per: terms.one_per(),
            page_url: page.is_some().then(|| app.links.drop_page_url(*id)),
            page,
            stage: found.stage(now),
            paused: found.is_paused(),
            cancelled_at: called_off.as_ref().map(|it| it.at),
            cancel_message: called_off.and_then(|it| it.message),
            warnings: is_staff.then(|| found.warnings(now, app.service.sends_mail())),
            messages: is_staff.then(|| messages.iter().map(MessageView::from).collect()),
            archived,
            draw_status: draw.status,
            draw_url: app.links.draw_url(*id),
            products: products.iter().map(product).collect(),
            entries: is_staff.then(|| statuses.map(|&status| (status, tally.count(status))).collect()),
            early_units: is_staff.then_some(tally.early_units),
            created_at: id.time(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = DropMessage)]
pub struct MessageView {
    pub id: MessageId,
    pub text: String,
    /// The message is for the entries that have one of these statuses.
    pub statuses: Vec<Status>,
    pub created_at: Timestamp,
}

impl From<&DropMessage> for MessageView {
    fn from(message: &DropMessage) -> Self {
        let (id, text) = (message.id, message.text().unwrap_or_default().to_owned());
        Self { id, text, statuses: message.statuses.clone(), created_at: id.time() }
    }
}

/// One customer's strikes and disqualification in a drop.
#[derive(Serialize, ToSchema)]
#[schema(as = Entrant)]
pub struct EntrantView {
    pub customer_id: CustomerId,
    /// A customer with two strikes gets no more units in this drop.
    pub strikes: i64,
    pub disqualified: bool,
}

impl EntrantView {
    pub fn new(customer_id: CustomerId, entrant: Entrant) -> Self {
        Self { customer_id, strikes: entrant.strikes(), disqualified: entrant.is_disqualified }
    }
}

/// A drop's draw. The hashes and the secret are in hexadecimal.
#[derive(Serialize, ToSchema)]
#[schema(as = Draw)]
pub struct DrawView {
    pub status: DrawStatus,
    /// The SHA-256 of the secret.
    pub commitment: String,
    pub public_source: Option<String>,
    /// The drop's start. Entries that are made before this time take part in the draw.
    pub starts_at: Timestamp,
    /// The round of drand's quicknet whose signature is the public value. It is the first round that is at least 10
    /// seconds after `starts_at`. `beacon_time` is the time of that round, and `beacon_public_key` verifies it.
    pub beacon_round: Option<i64>,
    pub beacon_time: Option<Timestamp>,
    #[schema(value_type = Option<String>)]
    pub beacon_public_key: Option<BeaconKey>,
    /// The number of entries that stand behind the draw, because an earlier entry has the same address or phone.
    pub duplicates: i64,
    /// The number of entries in the draw's list. `entries_hash` is the SHA-256 of the list's text. Both are null while
    /// the draw is open.
    pub entries: Option<i64>,
    pub entries_hash: Option<String>,
    /// The time when the list became public. The public value must not be known until after this time.
    pub closed_at: Option<Timestamp>,
    /// `secret`, `public_value` and `seed` are null until the draw has been made.
    pub secret: Option<String>,
    pub public_value: Option<String>,
    pub seed: Option<String>,
    /// The URL of a page that explains the draw, and recomputes it in the browser.
    pub url: String,
}

impl DrawView {
    pub fn new(app: &App, ProductDrop { id, terms, draw, tally, .. }: &ProductDrop) -> Self {
        let made = Some(draw).filter(|draw| draw.status == DrawStatus::Drawn);
        Self {
            status: draw.status,
            commitment: hex::encode(draw.commitment()),
            public_source: terms.public_source.clone(),
            starts_at: terms.starts_at,
            beacon_round: terms.beacon.map(|it| it.round),
            beacon_time: terms.beacon.map(|it| it.time()),
            beacon_public_key: terms.beacon.map(|it| it.public_key),
            duplicates: tally.duplicates,
            entries: draw.entries_hash.map(|_| draw.size),
            entries_hash: draw.entries_hash.map(hex::encode),
            closed_at: draw.closed_at,
            secret: made.map(|draw| hex::encode(draw.secret)),
            public_value: made.and_then(|draw| draw.public_value.clone()),
            seed: made.and_then(Draw::seed).map(hex::encode),
            url: app.links.draw_url(*id),
        }
    }
}
