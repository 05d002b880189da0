//! How many requests a receiver gets at once: as many as it keeps up with, within a bound.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep_until},
};

/// What a receiver starts with. Slow answers alone never bring it lower.
pub const USUAL: usize = 16;
/// A receiver keeps up while its answers take no more than twice as long as at their best, and this much.
const LEEWAY: Duration = Duration::from_millis(25);

pub struct Throttle {
    most: usize,
    slots: Semaphore,
    state: Mutex<State>,
}

struct State {
    limit: usize,
    /// Slots that are in use, and are not to be used again.
    surplus: usize,
    paused_until: Instant,
    /// Only requests that began since the limit last changed say anything about it.
    round: Round,
    /// The shortest mean time of a round.
    best: Duration,
}

struct Round {
    began: Instant,
    answers: u32,
    took: Duration,
    was_full: bool,
}

impl Round {
    fn new() -> Self {
        Self { began: Instant::now(), answers: 0, took: Duration::ZERO, was_full: false }
    }
}

/// One request's leave to be under way.
pub struct Slot<'a>(&'a Throttle);

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        match &mut self.0.state.lock().surplus {
            0 => self.0.slots.add_permits(1),
            surplus => *surplus -= 1,
        }
    }
}

impl Throttle {
    pub fn new(most: usize) -> Self {
        let state =
            State { limit: USUAL, surplus: 0, paused_until: Instant::now(), round: Round::new(), best: Duration::MAX };
        Self { most: most.max(USUAL), slots: Semaphore::new(USUAL), state: Mutex::new(state) }
    }

    pub fn limit(&self) -> usize {
        self.state.lock().limit
    }

    /// Slots are given in the order that they were asked for.
    pub async fn slot(&self) -> Slot<'_> {
        loop {
            self.slots.acquire().await.expect("it is never closed").forget();
            let (slot, until) = (Slot(self), self.state.lock().paused_until);
            if until <= Instant::now() {
                return slot;
            }
            drop(slot);
            sleep_until(until).await;
        }
    }

    /// For a request that was taken.
    pub fn succeeded(&self, began: Instant) {
        let state = &mut *self.state.lock();
        let (round, limit) = (&mut state.round, state.limit);
        if began < round.began {
            return;
        }
        (round.answers, round.took) = (round.answers + 1, round.took + began.elapsed());
        round.was_full |= self.slots.available_permits() == 0;
        if (round.answers as usize) < limit {
            return;
        }
        let (mean, was_full) = (round.took / round.answers, round.was_full);
        // With so few under way, a slow answer is the receiver's own pace and no queue.
        state.best = if limit <= USUAL { mean } else { state.best.min(mean) };
        let next = match mean <= state.best * 2 + LEEWAY {
            true if was_full => limit * 2,
            true => limit,
            false => (limit * 2 / 3).max(USUAL),
        };
        self.set_limit(state, next.min(self.most));
    }

    /// For a request that was too much. Those that were under way together count as one.
    pub fn pushed_back(&self, began: Instant, pause: Duration) {
        let state = &mut *self.state.lock();
        state.paused_until = state.paused_until.max(Instant::now() + pause);
        if began >= state.round.began {
            self.set_limit(state, (state.limit / 2).max(1));
        }
    }

    fn set_limit(&self, state: &mut State, limit: usize) {
        let existing = state.limit + state.surplus;
        self.slots.add_permits(limit.saturating_sub(existing));
        let too_many = existing.saturating_sub(limit);
        (state.limit, state.surplus, state.round) =
            (limit, too_many - self.slots.forget_permits(too_many), Round::new());
    }
}
