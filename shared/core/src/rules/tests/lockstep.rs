//! Takes the rules and the model through the same steps, and compares them after each step. A step is one transaction.

use std::{collections::BTreeSet, mem::take};

use super::{
    catalogue::{self, customer, moment, sku, stock},
    model::{CAMPAIGN, Model, Request, STOCKS, Units},
    steps::{CUSTOMERS, Step},
};
use crate::{
    domain::{self, *},
    rules::{Books, Change, Declined},
};

#[derive(Default)]
pub struct Lockstep {
    model: Model,
    books: Books,
    /// The records, in the same order as the model's requests.
    records: Vec<Record>,
    /// For each stock, the number of its ledger entries, and their sums: available, held and sold.
    ledgers: [(i64, [i64; 3]); 3],
    /// Every change that a record has made.
    pub seen: BTreeSet<(Kind, Status, Status, Option<Refusal>)>,
    /// Every reason for which a request was refused.
    pub declined: BTreeSet<(Kind, Refusal)>,
}

impl Lockstep {
    pub fn new() -> Self {
        let mut lockstep = Self::default();
        let codes = (0..CUSTOMERS).map(|number| Code::new(moment(0), number as u128));
        lockstep.books.codes.insert(stock(CAMPAIGN), codes.collect());
        for (item, terms) in STOCKS.iter().enumerate() {
            let terms = Terms { active: true, starts_at: None, ends_at: None, limit: terms.limit };
            lockstep.books.stocks.insert(stock(item), Stock::empty(stock(item), terms));
        }
        // This simulates a product that is about to get its first limit, and whose usage is only partly counted.
        lockstep.books.stocks.get_mut(&stock(1)).unwrap().usage_before = moment(5);
        (0..STOCKS.len()).for_each(|item| lockstep.take(&Step::Adjust { item, delta: [6, 6, 2][item] }));
        lockstep
    }

    pub fn take(&mut self, step: &Step) {
        let before = self.books.stocks.clone();
        let holds = self.records.iter().filter(|record| record.kind == Kind::Hold);
        self.books.holds = holds.map(|hold| (hold.id, hold.clone())).collect();
        self.perform(step);

        let changes = take(&mut self.books.changes);
        changes.records.into_iter().for_each(|change| self.store(change));
        self.books.coupons.extend(changes.issued_coupons.into_iter().map(|coupon| (coupon.code, coupon)));
        for (id, entry) in changes.ledger {
            let (entries, [available, held, sold]) = &mut self.ledgers[id.0 as usize];
            assert_eq!((entry.sequence, entry.before), (*entries + 1, *available), "the ledger chains");
            assert_eq!(entry.after, entry.before + entry.delta);
            (*entries, *available) = (entry.sequence, entry.after);
            (*held, *sold) = (*held + entry.held_delta, *sold + entry.sold_delta);
        }
        for (id, stock) in &self.books.stocks {
            let has_changed = *stock != before[id];
            assert_eq!(changes.stocks.contains(id), has_changed, "exactly the changed stocks are written");
            assert_eq!(stock.version, before[id].version + i64::from(has_changed));
        }
        self.compare();
    }

    fn perform(&mut self, step: &Step) {
        match *step {
            Step::Order { customer, units: [a, b], ref holds, coupon } => {
                let holds = holds.iter().filter_map(|&pick| self.pick(pick, |it| it.kind == Kind::Hold));
                let coupon = coupon.and_then(|pick| self.pick(pick, |it| it.state.code.is_some()));
                self.accept(Kind::Order, customer, [a, b, 0], Vec::from_iter(BTreeSet::from_iter(holds)), coupon, None);
            }
            Step::Hold { customer, product, units } => {
                let units = std::array::from_fn(|item| if item == product { units } else { 0 });
                self.accept(Kind::Hold, customer, units, Vec::new(), None, None);
            }
            Step::Claim { customer, invitation } => {
                let invitation = invitation.map(|(owner, seconds)| (owner, self.model.now + seconds));
                self.accept(Kind::Claim, customer, [0, 0, 1], Vec::new(), None, invitation);
            }
            Step::Set(ref settings) => self.model.settings = settings.clone(),
            Step::Settle { at_most } => {
                let pending = self.records.iter().enumerate().filter(|(_, it)| it.state.status == Status::Pending);
                for (place, record) in pending.take(at_most) {
                    self.model.settle(place);
                    self.books.settle(record);
                }
            }
            Step::Act { request, ref action } => {
                let Some(place) = self.pick(request, |it| it.state.status != Status::Rejected) else { return };
                let done = self.books.apply(&self.records[place], action);
                assert_eq!(done.is_ok(), self.model.act(place, action), "{done:?}");
                let has_moved_units = !self.books.changes.stocks.is_empty();
                assert!(!has_moved_units || action.needs_stock(&self.records[place]), "the store would not lock");
            }
            Step::Redeem { claim, ref reference } => {
                let Some(place) = self.pick(claim, |it| it.state.code.is_some()) else { return };
                let done = self.books.redeem(self.records[place].state.code.unwrap(), reference, None);
                assert_eq!(done.is_ok(), self.model.redeem(place, reference));
            }
            Step::Adjust { item, delta } => {
                assert_eq!(self.books.adjust(stock(item), delta, None).is_ok(), self.model.adjust(item, delta));
            }
            Step::Wait { seconds } => {
                self.model.now += seconds;
                self.books.now = moment(self.model.now);
            }
        }
    }

    fn pick(&self, pick: usize, fits: impl Fn(&Record) -> bool) -> Option<usize> {
        (0..self.records.len()).rev().filter(|&place| fits(&self.records[place])).nth(pick)
    }

    fn accept(
        &mut self,
        kind: Kind,
        number: usize,
        plain: Units,
        holds: Vec<usize>,
        coupon: Option<usize>,
        invitation: Option<(usize, i64)>,
    ) {
        let mut request = Request {
            kind,
            customer: number,
            units: plain,
            holds,
            coupon,
            invitation,
            accepted_at: self.model.now,
            prices: self.model.settings.prices,
            total: 0,
            status: Status::Pending,
            reason: None,
            deadline: None,
            reference: None,
            restocked: false,
        };
        request.units = std::array::from_fn(|item| plain[item] + self.model.held_for(&request, item));
        if request.units == [0; 3] {
            return;
        }
        let id = RecordId::new(self.books.now, self.records.len() as u128);
        let asked = domain::Request::new(customer(number), "key", self.ask(&request, plain));
        let accepted = self.books.accept(&catalogue::of(&self.model.settings, &self.books), &asked, id);
        match (accepted, self.model.accept(request)) {
            (Ok(record), Ok(request)) => {
                assert!(kind != Kind::Order || record.details.total() == request.total, "{record:?} {request:?}");
                self.records.push(record);
                self.model.requests.push(request);
            }
            (Err(Declined::Refused(refusal)), Err(expected)) if refusal == expected => {
                _ = self.declined.insert((kind, refusal))
            }
            (Err(Declined::Coupon(_)), Err(refusal @ Refusal::CouponInvalid))
            | (Err(Declined::SoldOut { .. }), Err(refusal @ Refusal::SoldOut))
            | (Err(Declined::AlreadyClaimed { .. }), Err(refusal @ Refusal::AlreadyClaimed)) => {
                _ = self.declined.insert((kind, refusal))
            }
            answers => panic!("the rules and the model answer differently: {answers:?}"),
        }
    }

    fn ask(&mut self, request: &Request, plain: Units) -> Ask {
        let mut lines =
            (0..CAMPAIGN).filter(|&product| plain[product] > 0).map(|product| (sku(product), plain[product]));
        match request.kind {
            Kind::Order => Ask::Order {
                lines: lines.collect(),
                holds: request.holds.iter().map(|&hold| self.records[hold].id).collect(),
                coupon: request
                    .coupon
                    .and_then(|claim| self.records[claim].state.code)
                    .map_or(Given::Nothing, Given::Valid),
                metadata: Default::default(),
                shipping: None,
            },
            Kind::Hold => lines.next().map(|(sku, quantity)| Ask::Hold { sku, quantity }).unwrap(),
            Kind::Entry => unreachable!("drops have a model of their own"),
            Kind::Claim => {
                let invitation = request.invitation.map(|(owner, end)| self.invite(owner, end));
                Ask::Claim {
                    campaign: catalogue::CAMPAIGN_ID,
                    invitation: invitation.map_or(Given::Nothing, Given::Valid),
                }
            }
        }
    }

    fn invite(&mut self, owner: usize, end: i64) -> InvitationId {
        let id = InvitationId::new(self.books.now, self.books.invitations.len() as u128);
        let (stock, customer, expires_at) = (stock(CAMPAIGN), customer(owner), moment(end));
        // The model never moves its campaign's start. With this `for_start`, no start counts as postponed.
        let invitation = Invitation { for_start: Timestamp::END, ..Invitation::new(id, stock, customer, expires_at) };
        self.books.invitations.insert(id, invitation);
        id
    }

    fn store(&mut self, Change { from, record }: Change) {
        let stored = self.records.iter_mut().find(|stored| stored.id == record.id).unwrap();
        assert_eq!(
            (&from, record.state.version),
            (&stored.state, from.version + 1),
            "a change starts from what is stored"
        );
        self.seen.insert((record.kind, from.status, record.state.status, record.state.reason));
        *stored = record;
    }

    fn compare(&self) {
        for (place, (record, request)) in self.records.iter().zip(&self.model.requests).enumerate() {
            let State { status, reason, expires_at, code, .. } = record.state;
            assert_eq!((status, reason, expires_at), (request.status, request.reason, request.deadline.map(moment)));
            let redeemed = code.is_some_and(|code| self.books.coupons[&code].status() == CouponStatus::Redeemed);
            assert_eq!(redeemed, record.kind == Kind::Claim && self.model.is_redeemed(place));
        }
        for (item, terms) in STOCKS.iter().enumerate() {
            let Stock { id, available, held, sold, usage_before, .. } = self.books.stocks[&stock(item)];
            assert!(available >= 0, "never oversold");
            assert_eq!([[available, held, sold], self.ledgers[item].1], [self.model.counts(item); 2]);
            for number in 0..CUSTOMERS {
                let used = self.books.used(id, &customer(number));
                assert_eq!(used, self.model.used_before(item, number, usage_before.seconds()));
                assert!(terms.limit.is_none_or(|limit| used <= limit), "never over a limit");
            }
        }
    }
}
