//! The published lists of draws. A closed list never changes, so each replica reads it once and caches it.

use std::sync::Arc;

use firstcome_core::domain::{DrawStatus, DropId, ProductDrop, list_text};

use super::get_visible;
use crate::{
    ops::{DrawConflict, Error, PublishedList, Result, Service},
    store::{Page, Workload, draws},
};

const IDS_AT_A_TIME: usize = 5_000;
/// The length of one id and its line feed.
const LINE_BYTES: usize = 27;

pub async fn published_list(service: &Service, id: DropId) -> Result<PublishedList> {
    let lists = &service.draw_lists;
    if let Some(list) = lists.find(id) {
        return Ok(list);
    }
    let drop = &get_visible(service, id).await?.drop;
    if drop.draw.status == DrawStatus::Open {
        return Err(Error::Draw(DrawConflict::NotClosed));
    }
    let _guard = lists.reading.lock().await;
    if let Some(list) = lists.find(id) {
        return Ok(list);
    }
    lists.make_room(drop.draw.size as usize * LINE_BYTES)?;
    let list = read(service, drop).await?;
    lists.kept.lock().push((id, list.clone()));
    Ok(list)
}

async fn read(service: &Service, drop: &ProductDrop) -> Result<PublishedList> {
    let (mut text, mut page) =
        (String::with_capacity(drop.draw.size as usize * LINE_BYTES), Page::first(IDS_AT_A_TIME));
    loop {
        let tickets = draws::tickets(&mut service.store.connect(Workload::Report).await?, drop.stock, &page).await?;
        let ids = Vec::from_iter(tickets.into_iter().map(|(id, _)| id));
        let Some(&last) = ids.last() else { return Ok(PublishedList(Arc::new(text))) };
        text += &list_text(&ids);
        page.after = Some(last);
    }
}
