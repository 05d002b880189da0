//! The outbox as an operator sees it, for webhooks and for mail alike.

use std::cmp::Reverse;

use firstcome_core::{
    domain::{ChannelId, Delivery, DeliveryStatus},
    input::fields::PageLimit,
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    ops::{
        Result, Service,
        paging::{List, page},
    },
    store::{Page, Workload, outbox},
};

const RETRIES_PER_COMMIT: usize = 1_000;

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DeliverySearch {
    #[param(inline)]
    pub status: Option<DeliveryStatus>,
    /// With `true`, only those that have failed or are being tried again, whatever `status` says.
    pub failing: Option<bool>,
    #[param(inline)]
    pub limit: Option<PageLimit>,
    pub after: Option<String>,
}

/// Newest first.
pub(in crate::ops) async fn list(
    service: &Service,
    channels: &[ChannelId],
    search: &DeliverySearch,
) -> Result<List<Delivery>> {
    let (page, only_failing) = (page(search.limit, search.after.as_deref())?, search.failing == Some(true));
    let statuses = match only_failing {
        true => vec![Some(DeliveryStatus::Pending), Some(DeliveryStatus::Failed)],
        false => vec![search.status],
    };
    let (db, mut found) = (&mut service.store.connect(Workload::Report).await?, Vec::new());
    for &channel in channels {
        for &status in &statuses {
            found.extend(outbox::list(db, channel, status, only_failing, &page).await?);
        }
    }
    found.sort_unstable_by_key(|delivery| Reverse(delivery.id));
    Ok(List::of(found, &page, |delivery| delivery.id))
}

pub(in crate::ops) async fn retry(service: &Service, channels: &[ChannelId]) -> Result<usize> {
    let (db, mut retried) = (&mut service.store.connect(Workload::Report).await?, 0);
    for &channel in channels {
        let mut page = Page::first(RETRIES_PER_COMMIT);
        while let ids @ [.., last] = &outbox::undelivered(db, channel, &page).await?[..] {
            retried += outbox::retry_now(db, channel, ids).await?;
            page.after = Some(*last);
        }
    }
    Ok(retried)
}
