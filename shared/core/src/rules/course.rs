//! The lifecycle of a drop: its stages, what an operator may do in each, and what its line needs from a worker.
//!
//! ```text
//! not_started ─► taking_entries ─► starting ─► (needs_value) ─► drawing ─► open ─► closing ─► ended ─► archived
//!                                     └─► missed, if no worker comes before the end                       ▲
//! any stage ─► called_off ────────────────────────────────────────────────────────────────────────────────┘
//! ```

use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{
    Draw, DrawStatus, DropSettings, DropTerms, DropWithProducts, OnePer, ProductDrop, Refusal, Status, Timestamp,
};

/// An end more than this far in the past counts as a typing error. A more recent end means "now" on an inexact clock.
const LONGEST_BACKDATING: Duration = Duration::from_mins(5);
/// A running worker closes a draw's list within this time, even if the list is very long.
const LONGEST_CLOSING: Duration = Duration::from_mins(1);
/// Without this time, a short drop could end before its round, or during a brief failure of the beacon.
const LEAST_WAIT_FOR_BEACON: Duration = Duration::from_mins(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DropStage {
    NotStarted,
    TakingEntries,
    /// The start time has passed, but no worker has closed the draw's list yet.
    Starting,
    /// The end time has passed too, and still no worker has closed the draw's list.
    Missed,
    /// The draw's list is closed, and the draw waits for its public value.
    NeedsValue,
    Drawing,
    Open,
    /// The end time has passed, but a worker has not yet made the last offers to the line.
    Closing,
    Ended,
    CalledOff,
    Archived,
}

/// The actions that depend on a drop's stage. An operator can send messages and call off a drop in every stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DropAction {
    Postpone,
    MoveEnd,
    ChangeSkus,
    PauseOrResume,
    GiveValue,
    Archive,
}

impl DropStage {
    pub fn allows(self, action: DropAction) -> bool {
        use DropStage::*;
        match action {
            DropAction::Postpone => matches!(self, NotStarted | TakingEntries | Starting | Missed),
            DropAction::MoveEnd | DropAction::ChangeSkus | DropAction::PauseOrResume => !self.is_over(),
            DropAction::GiveValue => self == NeedsValue,
            DropAction::Archive => matches!(self, Missed | Closing) || self.is_over(),
        }
    }

    /// Whether the drop will never make another offer.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Ended | Self::CalledOff | Self::Archived)
    }

    pub fn has_started(self) -> bool {
        !matches!(self, Self::NotStarted | Self::TakingEntries)
    }
}

/// What a worker has to do for a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineWork {
    /// Offer the free units. If `is_last` is true, close the line once no waiting entry can use any of them.
    Offer { is_last: bool },
    /// Mark the waiting entries as lost.
    Close(Refusal),
}

/// A reason why a drop that is not over would sell nothing, or less than the operator expects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DropWarning {
    Paused,
    /// None of the products that are on sale has a free unit.
    NoUnits,
    SomeProductsPaused,
    /// The drop has a page, but nobody can sign in there, because mail is turned off.
    NoMail,
}

/// A field of a drop's settings, and why it cannot have its new value.
pub type Objection = (String, String);

impl ProductDrop {
    pub fn stage(&self, now: Timestamp) -> DropStage {
        use DropStage::*;
        let Self { terms, draw, tally, .. } = self;
        // Stored facts take precedence over the clock, because the clock can step back.
        let has_ended = now >= terms.ends_at || tally.is_closed;
        let is_list_open = !draw.is_sealed && draw.status == DrawStatus::Open && tally.arrivals == tally.early_arrivals;
        match draw.status {
            _ if terms.archived => Archived,
            _ if terms.called_off.is_some() => CalledOff,
            _ if is_list_open && has_ended => Missed,
            _ if is_list_open && now >= terms.starts_at => Starting,
            _ if is_list_open && now >= terms.entries_open_at() => TakingEntries,
            _ if is_list_open => NotStarted,
            _ if self.lacks_value() && now < self.value_needed_by() && !tally.is_closed => NeedsValue,
            _ if self.lacks_value() || tally.is_closed => Ended,
            DrawStatus::Drawn if has_ended && tally.count(Status::Waiting) == 0 => Ended,
            _ if has_ended => Closing,
            DrawStatus::Drawn => Open,
            _ => Drawing,
        }
    }

    /// Whether pending requests could change the drop's stage, or the actions that the stage allows.
    pub fn depends_on_backlog(&self, now: Timestamp) -> bool {
        match self.stage(now) {
            DropStage::Starting | DropStage::Missed => !self.awaits_draw(),
            DropStage::Ended => self.draw.status == DrawStatus::Drawn && !self.tally.is_closed,
            _ => false,
        }
    }

    /// The deadline for the public value. It is the drop's end, plus the delay if a worker closed the draw's list late.
    pub fn value_needed_by(&self) -> Timestamp {
        let DropTerms { starts_at, ends_at, .. } = self.terms;
        let is_late = |at: &Timestamp| *at >= ends_at || at.since(starts_at) > LONGEST_CLOSING;
        let end = self.draw.closed_at.filter(is_late).map_or(ends_at, |at| ends_at.plus(at.since(starts_at)));
        self.terms.beacon.map_or(end, |beacon| end.max(beacon.time().plus(LEAST_WAIT_FOR_BEACON)))
    }

    /// Workers finish a started draw even in a called-off drop, unless the draw lacks its public value or is damaged.
    pub fn is_draw_abandoned(&self) -> bool {
        let Draw { status, is_sealed, has_work, .. } = self.draw;
        self.terms.called_off.is_some() && status != DrawStatus::Drawn && !(is_sealed && has_work)
    }

    /// Postpones early access by as much as the start, unless early access has begun or the new terms already move it.
    fn postpone_early_access(&self, new: &mut DropTerms, now: Timestamp) {
        if let (Some(old), Some(early)) = (&self.terms.early_access, &mut new.early_access)
            && early.starts_at == old.starts_at
            && !self.sells_early(now)
        {
            early.starts_at = old.starts_at.plus(new.starts_at.since(self.terms.starts_at));
        }
    }

    /// Adjusts the terms that follow from other terms, for a change of the drop at the time `now`.
    pub fn complete_change(&self, new: &mut DropTerms, has_entries: bool, now: Timestamp) {
        self.postpone_early_access(new, now);
        // Taking the page down must not end the matching of mailboxes, which is the default only with a page.
        if self.has_fixed_terms(has_entries, now)
            && new.one_per.is_none()
            && !new.one_per().is_superset(&self.terms.one_per())
        {
            new.one_per = Some(self.terms.one_per());
        }
    }

    pub fn line_work(&self, now: Timestamp) -> Option<LineWork> {
        let (stage, is_drawn) = (self.stage(now), self.draw.status == DrawStatus::Drawn);
        // The draw must finish first, so that no entry gets its rank after it has lost.
        let is_draw_to_come = !is_drawn && !self.lacks_value() && !self.is_draw_abandoned();
        match stage {
            _ if self.tally.count(Status::Waiting) == 0 || is_draw_to_come => None,
            _ if self.terms.called_off.is_some() => Some(LineWork::Close(Refusal::CalledOff)),
            _ if stage.is_over() => Some(LineWork::Close(Refusal::Ended)),
            DropStage::Open | DropStage::Closing => Some(LineWork::Offer { is_last: stage == DropStage::Closing }),
            _ => None,
        }
    }

    /// The next time at which the line will need a worker even if nothing else happens.
    pub fn line_due_at(&self, now: Timestamp) -> Option<Timestamp> {
        match self.stage(now) {
            DropStage::NeedsValue => Some(self.value_needed_by()),
            DropStage::Open if self.tally.count(Status::Waiting) > 0 => Some(self.terms.ends_at),
            _ => None,
        }
    }

    /// Whether customers rely on the drop's terms, because someone has entered or the drop has begun to sell.
    pub fn has_fixed_terms(&self, has_entries: bool, now: Timestamp) -> bool {
        has_entries || self.stage(now).has_started() || self.sells_early(now)
    }

    fn sells_early(&self, now: Timestamp) -> bool {
        self.terms.early_access.as_ref().is_some_and(|early| now >= early.starts_at)
    }
}

impl DropWithProducts {
    pub fn stage(&self, now: Timestamp) -> DropStage {
        match self.drop.stage(now) {
            DropStage::Ended if self.has_backlog => DropStage::Closing,
            stage => stage,
        }
    }

    /// Returns the reasons why the drop cannot change to these settings now.
    pub fn objections(&self, new: &DropSettings, has_entries: bool, now: Timestamp) -> Vec<Objection> {
        let (old, stage) = (self.settings(), self.stage(now));
        let (was, is) = (&old.terms, &new.terms);
        let is_fixed = self.drop.has_fixed_terms(has_entries, now);
        let is_postponed = is.starts_at > was.starts_at;

        let actions = [
            ("starts_at", is.starts_at != was.starts_at, DropAction::Postpone),
            ("ends_at", is.ends_at != was.ends_at, DropAction::MoveEnd),
            ("items", new.skus() != old.skus(), DropAction::ChangeSkus),
            ("paused", is.paused != was.paused, DropAction::PauseOrResume),
        ];
        let why = match stage {
            _ if was.called_off.is_some() => "the drop is called off",
            _ if stage.is_over() => "the drop has ended",
            _ => "the draw's list has closed",
        };
        let too_late = actions.into_iter().filter(|(_, is_taken, action)| *is_taken && !stage.allows(*action));
        let too_late = too_late.map(|(field, ..)| (field, format!("cannot be changed once {why}")));

        let lowers_limit = is.limit_per_customer.is_some_and(|new| was.limit_per_customer.is_none_or(|old| new < old));
        let moves_opening = is.entries_open_at() != was.entries_open_at() && is.entries_open_at != was.entries_open_at;
        // A postponement may replace the source, because the old source's value would be known before the new start.
        let replaces_source = is.public_source != was.public_source && !(is_postponed && is.public_source.is_some());
        // A page that is published late needs the matching of mailboxes, which asks nothing new of earlier entrants.
        let changes_matching =
            is.one_per() != was.one_per() && is.one_per() != &was.one_per() | &[OnePer::Mailbox].into();
        // A shop that knows the round could compute the winners, and postpone until it likes them.
        let knows_round = has_entries && was.beacon.is_some_and(|round| now >= round.time());
        let promises = [
            (
                "starts_at",
                is_postponed && knows_round && stage.allows(DropAction::Postpone),
                "cannot move after the beacon's round",
            ),
            ("starts_at", is.starts_at < was.starts_at, "cannot move earlier"),
            ("starts_at", is_postponed && is.starts_at <= now, "can only move into the future"),
            ("entries_open_at", moves_opening, "cannot be changed"),
            ("public_source", replaces_source, "can only be replaced together with a later start"),
            ("public_source", was.beacon.is_some() && is.public_source.is_some(), "cannot replace the beacon"),
            ("one_per", changes_matching, "can only gain `mailbox`"),
            ("limit_per_customer", lowers_limit, "cannot be lowered"),
            ("items", old.skus().iter().any(|sku| new.item(sku).is_none()), "cannot lose a SKU"),
            ("visible_from", is.visible_from != was.visible_from && !is.is_visible(now), "cannot move into the future"),
        ];
        let why = if has_entries { "has entries" } else { "has begun to sell" };
        let broken = promises.into_iter().filter(|(_, is_broken, _)| is_fixed && *is_broken);
        let broken = broken.map(|(field, _, rule)| (field, format!("{rule} once the drop {why}")));

        let early_units = |terms: &DropTerms| terms.early_access.as_ref().map(|early| early.units);
        let early_start = |terms: &DropTerms| terms.early_access.as_ref().map(|early| early.starts_at);
        // After a postponement, pending requests would lose their order in a draw, or get units before the new start.
        let moves_backlog = is_postponed && self.has_backlog;
        let changes_sale = (is.starts_at, is.ends_at, new.skus()) != (was.starts_at, was.ends_at, old.skus());
        let backdates_end = is.ends_at != was.ends_at && is.ends_at < now.minus(LONGEST_BACKDATING);
        let adds_early_units = has_entries && early_units(is) > early_units(was);
        let moves_early_access = self.drop.sells_early(now) && early_start(is) != early_start(was);
        let archives_too_soon = is.archived && !stage.allows(DropAction::Archive);
        let others = [
            ("starts_at", moves_backlog, "cannot move once a drop without a draw has taken requests"),
            ("archived", is.archived && !was.archived && changes_sale, "cannot be set together with new times or SKUs"),
            ("ends_at", backdates_end, "is in the past; to end the drop permanently, set it to the current time"),
            ("early_access", adds_early_units, "cannot get more units once the drop has entries"),
            ("early_access", moves_early_access, "cannot be moved or removed once it has begun; set its units to 0"),
            ("archived", archives_too_soon, "needs a drop that has ended or was called off"),
            ("archived", was.archived && !is.archived, "cannot be undone"),
        ];
        let others = others.into_iter().filter(|(_, is_broken, _)| *is_broken);
        let all = too_late.chain(broken).chain(others.map(|(field, _, rule)| (field, rule.to_owned())));
        all.map(|(field, rule)| (field.to_owned(), rule)).chain(self.caps_too_low(new)).collect()
    }

    fn caps_too_low(&self, new: &DropSettings) -> impl Iterator<Item = Objection> {
        let counts = &self.drop.tally.caps;
        let items = new.items.iter().enumerate().filter_map(|(index, item)| {
            let product = self.products.iter().find(|product| product.sku == item.sku)?;
            Some((format!("items[{index}].units"), item.units?, counts.of_item(product.stock.id)))
        });
        let capacity = new.terms.capacity.map(|capacity| ("capacity".to_owned(), capacity, counts.of_capacity()));
        let too_low = items.chain(capacity).filter(|(_, cap, used)| cap < used);
        too_low.map(|(field, _, used)| (field, format!("must be at least {used}, because that many are held and sold")))
    }

    pub fn warnings(&self, now: Timestamp, sends_mail: bool) -> Vec<DropWarning> {
        let stage = self.drop.stage(now);
        let stocks = || self.products.iter().map(|product| &product.stock);
        let may_sell = |active: bool| active || stocks().all(|stock| !stock.terms.active);
        let has_units = stocks().any(|stock| may_sell(stock.terms.active) && self.drop.available(stock) > 0);
        let has_sold = stage.has_started() && self.drop.tally.caps.of_capacity() > 0;
        let warnings = [
            (DropWarning::Paused, self.is_paused()),
            (DropWarning::NoMail, self.drop.terms.page.is_some() && !sends_mail),
            (DropWarning::NoUnits, !has_units && !has_sold),
            (DropWarning::SomeProductsPaused, stocks().any(|stock| !may_sell(stock.terms.active))),
        ];
        warnings.into_iter().filter(|(_, applies)| *applies && !stage.is_over()).map(|(warning, _)| warning).collect()
    }
}
