//! The contract, as plainly as it can be put. It keeps no counts: it adds up its requests whenever it is asked.

use crate::{
    domain::{Kind, Refusal, Status, Status::*},
    rules::Action,
};

pub struct Offer {
    pub limit: Option<i64>,
    pub payment_seconds: Option<i64>,
}

/// Two products and a campaign.
pub const OFFERS: [Offer; 3] = [
    Offer { limit: Some(3), payment_seconds: Some(10) },
    Offer { limit: None, payment_seconds: None },
    Offer { limit: Some(1), payment_seconds: None },
];
pub const CAMPAIGN: usize = 2;
pub const HOLD_SECONDS: i64 = 10;
pub const PRICE: i64 = 100;

/// Units of each offer.
pub type Units = [i64; 3];

/// Requests refer to each other by their place in the model. Times are in seconds.
#[derive(Clone, Debug)]
pub struct Request {
    pub kind: Kind,
    pub customer: usize,
    /// Those from holds included.
    pub units: Units,
    pub holds: Vec<usize>,
    /// The claim whose coupon it uses.
    pub coupon: Option<usize>,
    pub accepted_at: i64,
    pub status: Status,
    pub reason: Option<Refusal>,
    pub deadline: Option<i64>,
    /// Of an order's payment, or of the outside checkout that used a claim's coupon.
    pub reference: Option<String>,
    pub restocked: bool,
}

#[derive(Default)]
pub struct Model {
    pub now: i64,
    pub supplied: Units,
    pub requests: Vec<Request>,
}

impl Request {
    fn is_sold(&self) -> bool {
        matches!(self.status, Confirmed | Paid | Issued) || self.status == Refunded && !self.restocked
    }
}

impl Model {
    fn sum(&self, offer: usize, counts: impl Fn(&Request) -> bool) -> i64 {
        self.requests.iter().filter(|request| counts(request)).map(|request| request.units[offer]).sum()
    }

    /// Available, held and sold.
    pub fn counts(&self, offer: usize) -> [i64; 3] {
        let (held, sold) = (self.sum(offer, |it| it.status == Held), self.sum(offer, Request::is_sold));
        [self.supplied[offer] - held - sold, held, sold]
    }

    pub fn used(&self, offer: usize, customer: usize) -> i64 {
        self.sum(offer, |it| it.customer == customer && (it.is_sold() || matches!(it.status, Held | Revoked)))
    }

    pub fn held_for(&self, request: &Request, offer: usize) -> i64 {
        request.holds.iter().map(|&hold| self.requests[hold].units[offer]).sum()
    }

    pub fn is_redeemed(&self, claim: usize) -> bool {
        let uses_it = |it: &Request| it.coupon == Some(claim) && matches!(it.status, Confirmed | Paid | Refunded);
        self.requests[claim].reference.is_some() || self.requests.iter().any(uses_it)
    }

    fn refusal(&self, request: &Request) -> Option<Refusal> {
        let wanted = |offer: usize| request.units[offer] - self.held_for(request, offer);
        let over_limit = |offer: usize| {
            let total = self.used(offer, request.customer) + wanted(offer);
            wanted(offer) > 0 && OFFERS[offer].limit.is_some_and(|limit| total > limit)
        };
        let is_own = |other: usize, status| {
            self.requests[other].customer == request.customer && self.requests[other].status == status
        };
        let was_in_time = |hold: usize| Some(request.accepted_at) < self.requests[hold].deadline;
        if over_limit(CAMPAIGN) {
            Some(Refusal::AlreadyClaimed)
        } else if (0..OFFERS.len()).any(over_limit) {
            Some(Refusal::LimitReached)
        } else if !request.holds.iter().all(|&hold| is_own(hold, Held) && was_in_time(hold)) {
            Some(Refusal::HoldInvalid)
        } else if request.coupon.is_some_and(|claim| !is_own(claim, Issued) || self.is_redeemed(claim)) {
            Some(Refusal::CouponInvalid)
        } else {
            (0..OFFERS.len()).any(|offer| wanted(offer) > self.counts(offer)[0]).then_some(Refusal::SoldOut)
        }
    }

    pub fn settle(&mut self, place: usize) {
        let reason = self.refusal(&self.requests[place]);
        let request = &mut self.requests[place];
        let bought = OFFERS.iter().zip(request.units).filter(|(_, units)| *units > 0);
        let (status, seconds) = match request.kind {
            _ if reason.is_some() => (Rejected, None),
            Kind::Order => (Confirmed, bought.filter_map(|(offer, _)| offer.payment_seconds).min()),
            Kind::Hold => (Held, Some(HOLD_SECONDS)),
            Kind::Claim => (Issued, None),
        };
        (request.status, request.reason, request.deadline) = (status, reason, seconds.map(|it| self.now + it));
        if status == Confirmed {
            request.holds.clone().into_iter().for_each(|hold| self.requests[hold].status = Ordered);
        }
    }

    /// Whether it is allowed.
    pub fn act(&mut self, place: usize, action: &Action) -> bool {
        let is_redeemed = self.is_redeemed(place);
        let request = &mut self.requests[place];
        let is_late = request.deadline.is_some_and(|deadline| self.now >= deadline);
        let total = PRICE * request.units.iter().sum::<i64>();
        request.status = match (action, request.status) {
            (Action::Pay { reference, amount }, Confirmed) if !is_late && amount.unwrap_or(total) == total => {
                (request.reference, request.deadline) = (Some(reference.clone()), None);
                Paid
            }
            (Action::Pay { reference, .. }, Paid | Refunded) => return request.reference.as_ref() == Some(reference),
            (Action::Extend { seconds }, Confirmed) if !is_late => {
                request.deadline = request.deadline.map(|deadline| deadline.max(self.now + seconds));
                Confirmed
            }
            (Action::Cancel, Pending | Confirmed | Cancelled) if request.kind == Kind::Order => Cancelled,
            (Action::Refund { restock }, Paid) => {
                request.restocked = *restock;
                Refunded
            }
            (Action::Refund { restock }, Refunded) => return request.restocked == *restock,
            (Action::Release, Held | Released) => Released,
            (Action::Revoke, Issued | Revoked) if !is_redeemed => Revoked,
            (Action::Expire, Confirmed | Held | Expired) if is_late => Expired,
            _ => return false,
        };
        true
    }

    /// Whether it is allowed.
    pub fn redeem(&mut self, claim: usize, reference: &str) -> bool {
        if self.requests[claim].status == Issued && !self.is_redeemed(claim) {
            self.requests[claim].reference = Some(reference.to_owned());
        }
        self.requests[claim].reference.as_deref() == Some(reference)
    }

    /// Whether it is allowed.
    pub fn adjust(&mut self, offer: usize, delta: i64) -> bool {
        let is_allowed = self.counts(offer)[0] + delta >= 0;
        self.supplied[offer] += if is_allowed { delta } else { 0 };
        is_allowed
    }
}
