//! Waiting entries have first claim on the units that they could get. Every other request takes only what is left.

use super::Books;
use crate::domain::{OrderLine, ProductDrop, Record, Status, Stock, StockId, Timestamp};

impl ProductDrop {
    /// Returns the largest quantity of the stock that a waiting entry can claim now. Under strict order, an entry also
    /// claims the free units that are too few for it. That stops at the drop's end, when no more units will come back.
    pub(super) fn largest_claim(&self, stock: &Stock, now: Timestamp) -> i64 {
        match self.available(stock) {
            1.. if self.is_strict(now) => self.most_available(stock),
            available => available,
        }
    }

    pub(super) fn is_strict(&self, now: Timestamp) -> bool {
        self.terms.strict_order && now < self.terms.ends_at
    }

    /// Returns the number of the stock's available units that the drop's waiting entries could get.
    pub(super) fn units_owed(&self, stock: &Stock, now: Timestamp) -> i64 {
        let demand = self.tally.demand_up_to(stock.id, self.largest_claim(stock, now));
        demand.map(|(quantity, entries)| quantity * entries).sum::<i64>().min(self.available(stock))
    }
}

impl Books {
    /// Returns the stocks that the books lack to tell how much of a drop's capacity its line claims.
    pub fn stocks_sharing_a_capacity(&self) -> Vec<StockId> {
        let drops = self.drops.values().chain(&self.rival_lines).filter(|drop| drop.terms.capacity.is_some());
        let wanted =
            drops.flat_map(|drop| drop.tally.demand.keys().filter(|&&stock| drop.tally.waiting_for(stock) > 0));
        wanted.copied().filter(|stock| !self.stocks.contains_key(stock)).collect()
    }

    /// Adds the entries among these pending records to the counts of the [rival lines](Self::rival_lines).
    pub fn add_pending_demand(&mut self, pending: &[Record]) {
        for entry in pending.iter().filter_map(|record| record.details.as_entry()) {
            let own = self.rival_lines.iter_mut().find(|drop| drop.stock == entry.line.stock);
            own.into_iter().for_each(|drop| drop.tally.add(entry, Status::Waiting, 1));
        }
    }

    /// Whether one of the [rival lines](Self::rival_lines) is for one of these stocks.
    pub fn has_rivals(&self, mut stocks: impl Iterator<Item = StockId>) -> bool {
        stocks.any(|stock| self.rival_lines.iter().any(|drop| drop.members.contains(&stock)))
    }

    /// Returns the stock's available units that no entry of any drop could get.
    pub(super) fn unclaimed(&self, stock: &Stock) -> i64 {
        stock.available - self.owed_to_rivals(stock, |_| true)
    }

    /// Returns the stock's available units that the entries of the selected [rival lines](Self::rival_lines) could get.
    pub(super) fn owed_to_rivals(&self, stock: &Stock, selects: impl Fn(&ProductDrop) -> bool) -> i64 {
        // The batch's own drops count too, because their entries may have been settled only just now.
        let is_further = |drop: &&ProductDrop| selects(drop) && self.rival_lines.iter().all(|it| it.id != drop.id);
        let lines = self.rival_lines.iter().filter(|drop| selects(drop)).chain(self.drops.values().filter(is_further));
        let lines = lines.filter(|drop| !drop.stage(self.now).is_over());
        lines.map(|drop| drop.units_owed(stock, self.now)).sum()
    }

    /// Whether the drop has `units` of the stock left within its caps. `in_all` are the request's units of all the
    /// drop's products. If `yields` is true, the units that the drop's line claims do not count as left.
    pub(super) fn fits_in(&self, drop: &ProductDrop, stock: &Stock, (units, in_all): (i64, i64), yields: bool) -> bool {
        let owed = |stock: &Stock| if yields { drop.units_owed(stock, self.now) } else { 0 };
        let fits_capacity = drop.capacity_supply().is_none_or(|capacity| {
            let wanted = drop.tally.demand.keys().filter_map(|id| self.stocks.get(id));
            in_all <= capacity.available - wanted.filter(|stock| stock.terms.active).map(owed).sum::<i64>()
        });
        fits_capacity && units <= drop.available(stock) - owed(stock)
    }

    /// Returns the first order line that wants more units than it may take. Before a drop's start, an order line can
    /// take only the early-access units that are left, but the line has no claim on those.
    pub fn first_short_order_line<'a>(&self, record: &'a Record) -> Option<&'a OrderLine> {
        let lines = record.details.lines();
        lines.iter().filter(|line| line.wanted() > 0).find(|line| {
            let Some(stock) = self.stocks.get(&line.stock) else { return false };
            // The next sale must leave the units for the last offers of a drop that has just ended.
            let has_ended = |drop: &ProductDrop| drop.terms.ends_at <= record.created_at();
            let yields_to = |drop: &ProductDrop| record.details.by_staff().is_some() || has_ended(drop);
            if line.wanted() > stock.available - self.owed_to_rivals(stock, yields_to) {
                return true;
            }
            let Some(drop) = line.drop.and_then(|drop| self.drops.get(&drop)) else { return false };
            let in_all: i64 = lines.iter().filter(|other| other.drop == line.drop).map(OrderLine::wanted).sum();
            let early_units = drop.terms.early_access.as_ref().map_or(0, |early| early.units);
            line.early && drop.tally.early_units + in_all > early_units
                || !self.fits_in(drop, stock, (line.wanted(), in_all), !line.early)
        })
    }
}
