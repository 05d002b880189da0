//! Saves a product's settings, and records the event for the change.

use firstcome_core::domain::{Author, ChangeType, Product, Terms};
use serde_json::json;

use crate::{
    ops::{
        books::locked::LockedBooks,
        journal::{self, EventPayload},
    },
    store::{self, products},
};

/// The stock must be locked. If the change sets a first limit, the customers' usage must already be counted.
pub async fn change(locked: &mut LockedBooks, author: &Author, old: &Product, new: &Product) -> store::Result<()> {
    journal::record(&mut locked.tx, author.clone(), ChangeType::ProductUpdated, settings(new).since(settings(old)))
        .await?;
    locked.books.set_terms(new.stock.id, new.stock.terms);
    products::update(&mut locked.tx, new).await
}

pub fn settings(product: &Product) -> EventPayload {
    let Product {
        sku,
        name,
        price,
        hold_seconds,
        payment_seconds,
        created_at: _,
        sold_between_drops,
        drop,
        archived,
        stock: _,
    } = product;
    let (Terms { active, starts_at, ends_at, limit }, drop) = (product.shown_terms(), drop.as_ref().map(|it| it.id));
    EventPayload::new(json!({
        "sku": sku, "name": name, "price": price, "limit_per_customer": limit, "starts_at": starts_at,
        "ends_at": ends_at, "active": active, "hold_seconds": hold_seconds, "payment_seconds": payment_seconds,
        "drop_id": drop, "archived": archived, "sold_between_drops": sold_between_drops,
    }))
}
