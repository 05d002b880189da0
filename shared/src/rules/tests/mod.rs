//! The rules against a simple model, over seeded random histories.

mod model;
mod steps;
mod twins;

use std::{cell::RefCell, collections::BTreeSet};

use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::twins::Twins;
use crate::domain::{Kind::*, Refusal::*, Status::*};

#[test]
fn the_rules_agree_with_the_model_through_every_transition() {
    let config = Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let seen = RefCell::new(BTreeSet::new());
    let agreed = TestRunner::new(config).run(&steps::histories(), |history| {
        let mut twins = Twins::new();
        history.iter().for_each(|step| twins.take(step));
        seen.borrow_mut().append(&mut twins.seen);
        Ok(())
    });
    agreed.unwrap();

    // The histories reach every transition of the contract, and no other.
    let transitions: [(_, _, &[_]); 7] = [
        (Order, Pending, &[Confirmed, Cancelled]),
        (Order, Confirmed, &[Confirmed, Paid, Cancelled, Expired]),
        (Order, Paid, &[Refunded]),
        (Hold, Pending, &[Held]),
        (Hold, Held, &[Ordered, Released, Expired]),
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
}
