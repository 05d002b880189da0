//! Compares the rules with a simple model, over seeded random histories.

mod catalogue;
mod damage;
mod drop_model;
mod drop_steps;
mod drops;
mod invitations;
mod late_payments;
mod lockstep;
mod membership;
mod model;
mod money;
mod steps;

use std::{cell::RefCell, collections::BTreeSet};

use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::lockstep::Lockstep;
use crate::domain::{Kind::*, Refusal::*, Status::*};

#[test]
fn the_rules_agree_with_the_model_from_acceptance_through_every_transition() {
    let config = Config { cases: 1_500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let (seen, declined) = (RefCell::new(BTreeSet::new()), RefCell::new(BTreeSet::new()));
    let agreed = TestRunner::new(config).run(&steps::histories(), |history| {
        let mut lockstep = Lockstep::new();
        history.iter().for_each(|step| lockstep.take(step));
        seen.borrow_mut().append(&mut lockstep.seen);
        declined.borrow_mut().append(&mut lockstep.declined);
        Ok(())
    });
    agreed.unwrap();

    // The histories reach every transition of the contract, and no other.
    let transitions: [(_, _, &[_]); 8] = [
        (Order, Pending, &[Confirmed, Paid, Cancelled]),
        (Order, Confirmed, &[Confirmed, Paid, Cancelled, Expired]),
        (Order, Paid, &[Paid, Refunded, Cancelled]),
        (Order, Expired, &[Paid]),
        (Hold, Pending, &[Held]),
        (Hold, Held, &[Held, Ordered, Released, Expired]),
        (Claim, Pending, &[Issued]),
        (Claim, Issued, &[Revoked]),
    ];
    let rejections: [(_, &[_]); 3] = [
        (Order, &[SoldOut, LimitReached, HoldInvalid, CouponInvalid]),
        (Hold, &[SoldOut, LimitReached]),
        (Claim, &[SoldOut, AlreadyClaimed]),
    ];
    let mut expected = BTreeSet::new();
    for (kind, from, next) in transitions {
        expected.extend(next.iter().map(|&to| (kind, from, to, None)));
    }
    for (kind, reasons) in rejections {
        expected.extend(reasons.iter().map(|&reason| (kind, Pending, Rejected, Some(reason))));
    }
    assert_eq!(seen.into_inner(), expected);

    let particular: [(_, &[_]); 3] = [
        (Order, &[LimitReached, HoldInvalid, CouponInvalid]),
        (Hold, &[LimitReached]),
        (Claim, &[AlreadyClaimed, InvitationInvalid]),
    ];
    let common = &[CustomerBlocked, Inactive, NotStarted, Ended, SoldOut];
    let expected = particular.into_iter().flat_map(|(kind, own)| own.iter().chain(common).map(move |&it| (kind, it)));
    assert_eq!(declined.into_inner(), expected.collect());
}
