//! The way of an order, a hold or a claim: taken in, settled, read, changed, and expired.

mod batch_size;
mod expire;
mod intake;
mod read;
mod repair;
pub mod search;
mod settle;
mod transition;
mod watcher;

pub(super) use self::{
    expire::expire_batch,
    read::start_reading,
    repair::repair_gate,
    settle::{Source, rehearse, settle_batch},
};
pub use self::{
    expire::expire_overdue,
    intake::{Intake, Stored, submit},
    read::get,
    repair::repair_gates,
    settle::{MAX_SETTLED, settle_queued, sweep},
    transition::{Transitions, transition},
    watcher::{Follower, Watcher},
};
