//! Deletes a drop that nobody has entered or bought from. Any other drop can only be archived.

use firstcome_core::domain::{Actor, ChangeType, DropId, Kind, ProductDrop, Scope, Status};
use serde_json::json;

use super::{get, members::Members};
use crate::{
    ops::{
        Error, Result, Service,
        books::locked::LockedBooks,
        journal::{self, EventPayload},
        require,
    },
    store::{self, Db, Page, Workload, draws, drops, products, record_lines, search},
};

/// Also pauses the products that have no other drop, because they would otherwise go on sale without the drop's limit.
pub async fn delete(service: &Service, actor: &Actor, id: DropId) -> Result<()> {
    require(actor, Scope::Catalogue)?;
    let (mut locked, found) = LockedBooks::of_drop(service, get(service, id).await?.drop.stock).await?;
    draws::lock(&mut locked.tx, found.stock).await?;
    Error::if_in_use(used_by(&mut locked.tx, &found).await?)?;
    let products = products::without_drops(&mut locked.tx, &found.members).await?;
    let members = Members::read(&mut locked.tx, &found, &Vec::from_iter(products.iter().map(|it| &it.sku))).await?;
    members.save(&mut locked, &actor.into(), &found, None, false).await?;
    drops::delete(&mut locked.tx, found.stock).await?;
    let payload = EventPayload::new(json!({ "id": id, "name": found.name }));
    journal::record(&mut locked.tx, actor, ChangeType::DropDeleted, [payload]).await?;
    Ok(locked.commit(service).await.map(drop)?)
}

/// Whether [`delete`] would work at this moment.
pub async fn can_delete(service: &Service, actor: &Actor, found: &ProductDrop) -> Result<bool> {
    let db = &mut service.store.connect(Workload::Lookup).await?;
    Ok(actor.has(Scope::Catalogue) && used_by(db, found).await?.is_none())
}

async fn used_by(db: &mut Db, found: &ProductDrop) -> store::Result<Option<&'static str>> {
    if record_lines::has_any(db, found.stock).await? {
        return Ok(Some("entries"));
    }
    if found.tally.accepted.is_some() {
        return Ok(Some("orders or holds"));
    }
    // The tally knows only the records that a worker has settled.
    let (drop, from) = (Some(found.stock), Some(found.period_of_records().start));
    for kind in [Kind::Order, Kind::Hold] {
        for status in [Status::Pending, Status::Cancelled] {
            let filter = search::Filter { status: Some(status), drop, from, ..search::Filter::of(kind) };
            if !search::ids(db, &filter, &Page::first(1)).await?.is_empty() {
                return Ok(Some("orders or holds"));
            }
        }
    }
    Ok(None)
}
