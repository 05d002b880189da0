//! Lists drops by their start.

use std::ops::Range;

use firstcome_core::domain::{Actor, DropId, DropTerms, Timestamp};

use crate::{
    ops::{Result, Service, require_staff},
    store::{Workload, drops},
};

/// This is enough for a month with 600 drops a day.
pub const MAX_DROPS: usize = 20_000;

pub struct Appointment {
    pub id: DropId,
    pub name: String,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
}

/// Returns the first [`MAX_DROPS`] drops that start in this period and are not archived, earliest first.
pub async fn between(service: &Service, actor: &Actor, period: Range<Timestamp>) -> Result<Vec<Appointment>> {
    require_staff(actor)?;
    let found = drops::starting_in(&mut service.store.connect(Workload::Report).await?, period, MAX_DROPS).await?;
    Ok(found
        .into_iter()
        .map(|(id, name, DropTerms { starts_at, ends_at, .. })| Appointment { id, name, starts_at, ends_at })
        .collect())
}
