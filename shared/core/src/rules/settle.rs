//! Decides which requests win, in order of arrival. Each request gets all of its order lines or none.

use super::{Books, counts::Bucket, require};
use crate::domain::{Coupon, CouponStatus, Kind, LedgerKind, OrderLine, Record, Refusal, State, Status};

impl Books {
    /// Gives a pending record its outcome.
    pub fn settle(&mut self, record: &Record) -> Record {
        let checked = self.check(record);
        if checked == Err(Refusal::SoldOut) {
            let short = self.first_short_order_line(record);
            self.changes.sold_out.extend(short.and_then(|line| Some((line.drop?, line.stock))));
        }
        self.decide(record, checked)
    }

    pub(super) fn decide(&mut self, record: &Record, checked: Result<(), Refusal>) -> Record {
        let decided = State { settled_at: Some(self.now), ..State::PENDING };
        let next = checked.and_then(|()| self.grant(record, decided.clone())).unwrap_or_else(|reason| State {
            status: Status::Rejected,
            reason: Some(reason),
            ..decided
        });
        self.change(record, next)
    }

    /// Checks whether the request would win now. The sale window and `active` were checked when it was accepted.
    pub fn check(&self, record: &Record) -> Result<(), Refusal> {
        self.check_admission(record)?;
        if record.details.as_entry().is_some() {
            return self.check_drop_limits(record);
        }
        let lines = record.details.lines();
        // A record lacks its order lines, or an order line lacks its stock, only if the database is damaged.
        let is_whole = !lines.is_empty() && lines.iter().all(|line| self.stocks.contains_key(&line.stock));
        require(is_whole, Refusal::InternalError)?;
        for line in lines.iter().filter(|line| line.wanted() > 0) {
            let used = self.used(line.stock, &record.customer);
            require(line.limit.is_none_or(|limit| used + line.wanted() <= limit), record.kind.over_limit())?;
        }
        self.check_drop_limits(record)?;
        require(self.invitation_is_good(record), Refusal::InvitationInvalid)?;
        require(self.holds_are_good(record), Refusal::HoldInvalid)?;
        require(self.coupon_is_good(record), Refusal::CouponInvalid)?;
        require(self.first_short_order_line(record).is_none(), Refusal::SoldOut)
    }

    fn invitation_is_good(&self, record: &Record) -> bool {
        record.details.invitation().is_none_or(|id| {
            self.invitations.get(&id).is_some_and(|invitation| {
                invitation.customer == record.customer
                    && record.stocks().eq([invitation.stock])
                    && invitation
                        .clone()
                        .following(self.stocks[&invitation.stock].terms.starts_at)
                        .is_usable(record.created_at())
            })
        })
    }

    fn holds_are_good(&self, order: &Record) -> bool {
        let holds = || order.details.holds().iter().map(|id| self.holds.get(id));
        let is_good = |hold: &Record| {
            hold.customer == order.customer
                && hold.state.status == Status::Held
                && !self.is_overdue(&hold.state, order.created_at())
        };
        let is_covered = |line: &OrderLine| {
            let held = holds().flatten().flat_map(|hold| hold.details.lines()).filter(|held| held.stock == line.stock);
            held.map(|held| held.quantity).sum::<i64>() == line.held
        };
        holds().all(|hold| hold.is_some_and(is_good)) && order.details.lines().iter().all(is_covered)
    }

    pub(super) fn coupon_is_good(&self, order: &Record) -> bool {
        order.details.coupon().is_none_or(|code| {
            let coupon = self.coupons.get(&code);
            coupon.is_some_and(|coupon| coupon.customer == order.customer && coupon.status() == CouponStatus::Issued)
        })
    }

    fn grant(&mut self, record: &Record, decided: State) -> Result<State, Refusal> {
        let expires_at = record.details.lasts_seconds().map(|seconds| self.now.plus_seconds(seconds));
        let mut won = State { status: record.kind.won(), expires_at, ..decided };
        match record.kind {
            Kind::Order => {
                self.check_out_holds(record);
                self.take_units(record, LedgerKind::Order);
                self.spend_coupon(record);
                // A free order is marked as paid now, because no payment will come, and a shop ships only paid orders.
                if record.details.is_free() {
                    (won.status, won.paid_at) = (Status::Paid, Some(self.now));
                }
            }
            Kind::Hold => self.take_units(record, LedgerKind::Hold),
            Kind::Entry => {
                won.duplicate_until = self.is_duplicate(record).then_some(i64::MAX);
                won.place = self.join_line(record, won.is_duplicate());
            }
            Kind::Claim => won.code = Some(self.issue_coupon(record)?.code),
        }
        self.keep_traces(record, won.is_duplicate());
        Ok(won)
    }

    pub(super) fn spend_coupon(&mut self, order: &Record) {
        if let Some(code) = order.details.coupon() {
            let redeemed = (Some(self.now), Some(order.id));
            self.change_coupon(code, |coupon| (coupon.redeemed_at, coupon.order) = redeemed);
        }
    }

    fn take_units(&mut self, record: &Record, kind: LedgerKind) {
        for line in record.details.lines().iter().filter(|line| line.wanted() > 0) {
            self.give_units(record, line, line.wanted(), Bucket::Available, kind);
        }
    }

    fn check_out_holds(&mut self, order: &Record) {
        for id in order.details.holds() {
            // Removing the hold from the books makes it invalid for any later order in this batch.
            if let Some(hold) = self.holds.remove(id) {
                hold.details.lines().iter().for_each(|line| self.count_units_of(&hold, line, -line.quantity));
                self.change(&hold, State { status: Status::Ordered, ..hold.state.clone() });
            }
        }
        for line in order.details.lines().iter().filter(|line| line.held > 0) {
            self.give_units(order, line, line.held, Bucket::Held, LedgerKind::Checkout);
        }
    }

    fn issue_coupon(&mut self, claim: &Record) -> Result<&Coupon, Refusal> {
        let stock = claim.details.lines()[0].stock;
        let code = self.codes.get_mut(&stock).and_then(|codes| codes.pop_front()).ok_or(Refusal::SoldOut)?;
        self.move_units(stock, 1, (Bucket::Available, Bucket::Sold), LedgerKind::Claim, claim.id);
        self.claims.insert((stock, claim.customer.clone()), claim.id);
        if let Some(invitation) = claim.details.invitation().and_then(|id| self.invitations.get_mut(&id)) {
            invitation.consumed_at = Some(self.now);
            self.changes.consumed_invitations.push(invitation.id);
        }
        Ok(self.changes.issued_coupons.push_mut(Coupon {
            code,
            stock,
            customer: claim.customer.clone(),
            claim: claim.id,
            issued_at: self.now,
            revoked_at: None,
            redeemed_at: None,
            order: None,
            reference: None,
        }))
    }
}

impl Kind {
    /// The refusal for a customer who has reached their limit.
    pub fn over_limit(self) -> Refusal {
        if self == Kind::Claim { Refusal::AlreadyClaimed } else { Refusal::LimitReached }
    }
}
