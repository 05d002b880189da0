//! What only entries have: a position, and a way to leave.

use std::collections::{BTreeSet, HashMap};

use firstcome_core::{
    domain::{Action, Actor, Kind, Record, RecordId, Scope, Status},
    rules::Conflict,
};

use super::get;
use crate::ops::{
    Error, Result, Service, require,
    sale::{self, Transitions, transition},
};

/// Of each record that is an entry in a line that has been drawn.
pub async fn positions(service: &Service, records: &[Record]) -> Result<Vec<Option<i64>>> {
    let mut drops = HashMap::new();
    for id in BTreeSet::from_iter(records.iter().filter_map(Record::waits_in)) {
        drops.insert(id, get(service, id).await?);
    }
    Ok(records.iter().map(|record| drops[&record.waits_in()?].drop.position(record)).collect())
}

/// Gives up the place of an entry that waits, and nothing else. The entry's own link may do this too.
pub async fn leave_line(via: &Transitions, actor: &Actor, entry: &Record) -> Result<Record> {
    transition(via, &acting_for(actor, entry), Kind::Entry, entry.id, Action::Leave).await
}

fn acting_for(actor: &Actor, entry: &Record) -> Actor {
    if *actor == Actor::StatusLink(entry.id) { Actor::Customer(entry.customer.clone()) } else { actor.clone() }
}

/// Gives up the place, or the offer.
pub async fn leave(service: &Service, via: &Transitions, actor: &Actor, id: RecordId) -> Result<Record> {
    if actor.is_staff() {
        require(actor, Scope::Orders)?;
    }
    let read = || sale::get(service, actor, Some(Kind::Entry), id);
    let entry = read().await?;
    match leave_line(via, actor, &entry).await {
        Err(Error::Conflict(Conflict::InvalidState { current: Status::Offered })) => {}
        answer => return answer,
    }
    // An offer ends with its hold, whose lock comes before the drop's.
    let offer = read().await?.state.offer.ok_or(Error::Unavailable(None))?;
    match transition(via, &acting_for(actor, &entry), Kind::Hold, offer.hold, Action::Release).await {
        Ok(_) | Err(Error::Conflict(_)) => {}
        Err(error) => return Err(error),
    }
    match read().await? {
        entry if entry.state.status == Status::Left => Ok(entry),
        entry => Err(Conflict::InvalidState { current: entry.state.status }.into()),
    }
}
