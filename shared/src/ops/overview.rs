//! How the shop is doing, at a glance.

use std::time::Duration;

use firstcome_core::domain::{Actor, Campaign, Product, Replica, Scope};

use super::{Result, Service, error::require, heartbeat::Vitals};
use crate::{
    runtime::clock,
    store::{Page, Workload, campaigns, products, replicas},
};

const LATEST: usize = 4;
/// A product counts as selling for this long after a customer last moved its units.
const LATELY: Duration = Duration::from_secs(15 * 60);

pub struct Overview {
    /// Of products whose sale has not ended.
    pub available: i64,
    pub sold: i64,
    /// The heartbeat has just read these, so any number of open consoles adds no count of its own.
    pub vitals: Vitals,
    pub replicas: Vec<Replica>,
    pub products: Vec<Product>,
    pub campaigns: Vec<Campaign>,
}

pub async fn read(service: &Service, actor: &Actor) -> Result<Overview> {
    require(actor, Scope::Read)?;
    let vitals = service.vitals.lock().clone();
    let db = &mut service.store.connect(Workload::Report).await?;
    let (available, sold) = products::totals(db).await?;
    Ok(Overview {
        available,
        sold,
        vitals,
        replicas: replicas::live(db).await?,
        products: products::busiest(db, clock::now().minus(LATELY), LATEST).await?,
        campaigns: campaigns::list(db, false, None, &Page::first(LATEST)).await?,
    })
}
