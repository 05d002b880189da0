//! Late payments. An expired order gets its units again, but only if a new order would get those units now.

use super::{Books, Conflict, LatePaymentFault, counts::Bucket, require};
use crate::domain::{Action, Kind, LedgerKind, OrderLine, ProductDrop, Record};

impl Books {
    /// Whether the record is an unpaid order that is past its deadline, but that no worker has expired yet.
    pub fn is_overdue_order(&self, record: &Record) -> bool {
        record.kind == Kind::Order && self.is_overdue(&record.state, self.now)
    }

    /// Expires the order and then applies the action, so that an answer of "expired" stays true. A record changes only
    /// once per transaction, so for a late payment this returns `None`, and the caller must use a new transaction.
    pub fn apply_to_overdue(&mut self, order: &Record, action: &Action) -> Option<Result<Record, Conflict>> {
        let expired = self.apply(order, &Action::Expire);
        (!action.reinstates()).then(|| self.apply(&expired?, action))
    }

    /// Gives an expired order its units and its coupon again, or fails and changes nothing. The sale window and
    /// `active` were checked when the order was accepted.
    pub(super) fn reinstate(&mut self, order: &Record) -> Result<(), LatePaymentFault> {
        let lines = order.details.lines();
        require(!lines.is_empty(), LatePaymentFault::Damaged)?;
        self.check_admission(order)?;
        lines.iter().try_for_each(|line| self.recheck_order_line(order, line))?;
        require(self.coupon_is_good(order), LatePaymentFault::CouponInvalid)?;
        for line in lines {
            self.give_units(order, line, line.quantity, Bucket::Available, LedgerKind::Order);
        }
        // An operator may have cleared the strike already.
        self.revise_entrants(order, |entrant| entrant.lapses = (entrant.lapses - 1).max(0));
        self.spend_coupon(order);
        Ok(())
    }

    fn recheck_order_line(&self, order: &Record, line: &OrderLine) -> Result<(), LatePaymentFault> {
        let stock = self.stocks.get(&line.stock).ok_or(LatePaymentFault::Damaged)?;
        let drop = line.drop.and_then(|drop| self.drops.get(&drop));
        let is_by_staff = order.details.by_staff().is_some();
        require(is_by_staff || !self.would_bypass_a_drop(line, drop), LatePaymentFault::InAnotherDrop)?;
        require(
            is_by_staff || self.is_within_own_limit(stock.id, &order.customer, line.quantity),
            LatePaymentFault::LimitReached,
        )?;
        if let Some(drop) = drop {
            let of_drop = order.details.lines().iter().filter(|other| other.drop == line.drop);
            let units: i64 = of_drop.map(|it| it.quantity).sum();
            let mut entrant = self.person(drop.stock, order);
            // The strike for this order's expiry does not count, because the order is being paid after all.
            entrant.lapses -= 1;
            entrant.check_more(units, drop.terms.limit_per_customer)?;
            let early = drop.terms.early_access.as_ref().filter(|_| self.now < drop.terms.starts_at);
            let fits_early_access = early.is_none_or(|early| drop.tally.early_units + units <= early.units);
            require(
                fits_early_access && self.fits_in(drop, stock, (line.quantity, units), false),
                LatePaymentFault::SoldOut,
            )?;
            let own_line = self.rival_lines.iter().find(|it| it.stock == drop.stock).map(|it| it.tally.demand.clone());
            let mut drop = drop.clone();
            drop.tally.demand = own_line.unwrap_or(drop.tally.demand);
            require(self.fits_in(&drop, stock, (line.quantity, units), true), LatePaymentFault::OthersWait)?;
        }
        require(line.quantity <= stock.available, LatePaymentFault::SoldOut)?;
        // Like a new order, the order need not leave units for a later drop that has not started.
        let yields_to = |it: &ProductDrop| is_by_staff || Some(it.stock) == line.drop || it.terms.starts_at <= self.now;
        require(line.quantity <= stock.available - self.owed_to_rivals(stock, yields_to), LatePaymentFault::OthersWait)
    }

    /// Whether the product is now in another drop than `own`, so that the order would bypass that drop's limit and line.
    /// A drop that merely comes next after the order's own drop is no obstacle until it sells.
    fn would_bypass_a_drop(&self, line: &OrderLine, own: Option<&ProductDrop>) -> bool {
        let in_force = self.products.get(&line.stock).and_then(|product| product.drop_in_force(self.now));
        let other = in_force.filter(|drop| Some(drop.stock) != line.drop && self.now < drop.terms.ends_at);
        other.is_some_and(|other| other.terms.sells_at(self.now) || own.is_none_or(|own| own.terms.archived))
    }
}
