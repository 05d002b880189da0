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
    batch_size::keep_what_fits,
    expire::expire_batch,
    read::start_reading,
    repair::repair_gate,
    settle::{Source, rehearse, settle_batch},
};
pub use self::{
    expire::expire_overdue,
    intake::{Intake, Stored, quote, submit},
    read::{Placed, get, get_placed},
    repair::repair_gates,
    settle::{MAX_SETTLED, settle_queued, sweep},
    transition::{Transitions, transition},
    watcher::{Follower, Watcher},
};
