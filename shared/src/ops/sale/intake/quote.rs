//! Prices an order, or finds the reason to refuse it, with the same rules as intake. Nothing is stored.

use firstcome_core::domain::{Actor, Ask, Pass, Record, Request};

use super::{Intake, Pipeline, precheck};
use crate::{
    ops::{Error, Result},
    store::{self, Workload},
};

/// Returns the order as it would be stored.
pub async fn quote(intake: &Intake, actor: &Actor, pass: Pass, ask: Ask) -> Result<Record> {
    let Actor::Customer(customer) = actor else { return Err(Error::Forbidden) };
    intake.quotes.ask(Request { pass, ..Request::new(customer.clone(), "", ask) }).await?
}

/// Uses the connections for lookups, so that quotes never delay an order.
pub(super) async fn price(pipeline: &Pipeline, batch: &[Request]) -> store::Result<Vec<Result<Record>>> {
    Ok(precheck::check(pipeline, &mut pipeline.service.store.connect(Workload::Lookup).await?, batch).await?.answers)
}
