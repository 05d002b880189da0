//! The terms of two consecutive drops, and the steps that can happen in them. A `pick` selects a recent suitable record.

use proptest::{collection::vec, option, prelude::*, sample::subsequence};

use crate::domain::{Action, ItemTerms, Kind};

pub const SIZES: usize = 3;
pub const CUSTOMERS: usize = 8;
pub const LIMIT: i64 = 2;

#[derive(Clone, Debug)]
pub struct Deal {
    pub items: [ItemTerms; SIZES],
    pub capacity: Option<i64>,
    pub strict_order: bool,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// `deal` matters only for an entry, because an order or a hold goes to the deal that is in force.
    Ask {
        customer: usize,
        kind: Kind,
        deal: usize,
        sizes: Vec<usize>,
        quantity: i64,
    },
    OrderByStaff {
        customer: usize,
        size: usize,
        quantity: i64,
    },
    CheckOut {
        pick: usize,
    },
    /// Settles all pending requests.
    Settle,
    /// Makes offers, and considers a limited number of entries in one commit.
    Offer {
        depth: usize,
    },
    Act {
        pick: usize,
        action: Action,
    },
    Exchange {
        pick: usize,
        to: usize,
        restock: bool,
    },
    Restock {
        size: usize,
    },
    Pause {
        size: usize,
        is_active: bool,
    },
    /// Sets a cap to what is held and sold, plus `spare`. Without a size, it sets the capacity.
    SetCap {
        deal: usize,
        size: Option<usize>,
        spare: i64,
    },
    Wait,
    /// Moves the time to the start of the second deal.
    NextDeal,
}

fn deals() -> impl Strategy<Value = Deal> {
    let item = || {
        (option::of(1..100_i64), option::weighted(0.4, 0..4_i64)).prop_map(|(price, units)| ItemTerms { price, units })
    };
    let terms = ([item(), item(), item()], option::weighted(0.4, 1..6_i64), any::<bool>());
    terms.prop_map(|(items, capacity, strict_order)| Deal { items, capacity, strict_order })
}

pub fn histories() -> impl Strategy<Value = ([Deal; 2], Vec<Step>)> {
    let kind = prop_oneof![3 => Just(Kind::Entry), 2 => Just(Kind::Order), 1 => Just(Kind::Hold)];
    let sizes = subsequence(Vec::from_iter(0..SIZES), 1..=SIZES).prop_shuffle();
    let action = prop_oneof![
        1 => Just(Action::Leave),
        1 => Just(Action::Release),
        1 => Just(Action::Cancel),
        1 => Just(Action::Expire),
        2 => Just(Action::Pay { reference: "payment".into(), amount: None, reinstate: false }),
        1 => Just(Action::Refund { restock: true, reference: None }),
    ];
    let step = prop_oneof![
        18 => (0..CUSTOMERS, kind, 0..2_usize, sizes, 1..=LIMIT).prop_map(|(customer, kind, deal, sizes, quantity)| Step::Ask { customer, kind, deal, sizes, quantity }),
        2 => (0..CUSTOMERS, 0..SIZES, 1..=LIMIT).prop_map(|(customer, size, quantity)| Step::OrderByStaff { customer, size, quantity }),
        4 => (0..3_usize).prop_map(|pick| Step::CheckOut { pick }),
        9 => Just(Step::Settle),
        6 => (1..4_usize).prop_map(|depth| Step::Offer { depth }),
        18 => (0..3_usize, action).prop_map(|(pick, action)| Step::Act { pick, action }),
        4 => (0..2_usize, 0..SIZES, any::<bool>()).prop_map(|(pick, to, restock)| Step::Exchange { pick, to, restock }),
        5 => (0..SIZES).prop_map(|size| Step::Restock { size }),
        2 => (0..SIZES, proptest::bool::weighted(0.7)).prop_map(|(size, is_active)| Step::Pause { size, is_active }),
        2 => (0..2_usize, option::of(0..SIZES), 0..3_i64).prop_map(|(deal, size, spare)| Step::SetCap { deal, size, spare }),
        3 => Just(Step::Wait),
        1 => Just(Step::NextDeal),
    ];
    ([deals(), deals()], vec(step, 1..150))
}
