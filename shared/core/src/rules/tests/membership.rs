//! What the settings of a drop do to its products.

use super::catalogue::{moment, plain_product, stock};
use crate::{domain::*, rules::Neighbours};

fn terms() -> DropTerms {
    DropTerms::between(moment(100), moment(200))
}

fn called_off() -> DropTerms {
    DropTerms { called_off: Some(CallOff { at: moment(40), message: None }), ..terms() }
}

fn with_other_drop(terms: DropTerms) -> Neighbours {
    let other = ProductDrop::new(DropId::from_bytes([2; 16]), stock(9), String::new(), terms, Draw::new([0; 32]));
    Neighbours { next: Some(other), has_any: true }
}

/// Returns the product's own terms after the drop's terms are applied at second 50, and whether it stays in the drop.
fn after(product: &Product, terms: DropTerms, neighbours: &Neighbours) -> (Terms, bool) {
    let settings = DropSettings { name: String::new(), items: Vec::new(), terms };
    let (product, stays) = product.as_member(&settings, neighbours, false, moment(50));
    (product.stock.terms, stays)
}

#[test]
fn a_product_that_leaves_its_only_drop_is_paused_and_keeps_the_window() {
    let left = plain_product(0).removed_from_drop(&terms(), &Neighbours::default());
    let paused = Terms { active: false, starts_at: Some(moment(100)), ends_at: Some(moment(200)), limit: None };
    assert_eq!(left.stock.terms, paused);
}

#[test]
fn calling_off_and_archiving_a_products_only_drop_take_it_off_sale() {
    let (product, alone) = (plain_product(0), Neighbours::default());
    assert_eq!(after(&product, called_off(), &alone), (Terms { active: false, ..product.stock.terms }, true));
    let ended = Terms { active: false, starts_at: None, ends_at: Some(moment(50)), limit: None };
    assert_eq!(after(&product, DropTerms { archived: true, ..called_off() }, &alone), (ended, false));
}

#[test]
fn the_end_of_one_drop_leaves_a_product_alone_that_has_another_drop_or_sells_between_drops() {
    let between = Product { sold_between_drops: true, ..plain_product(0) };
    let tomorrow = with_other_drop(DropTerms::between(moment(200), moment(300)));
    for (product, neighbours) in [(plain_product(0), tomorrow), (between, Neighbours::default())] {
        for terms in [called_off(), DropTerms { archived: true, ..terms() }] {
            assert_eq!(after(&product, terms, &neighbours), (product.stock.terms, false));
        }
        assert_eq!(product.removed_from_drop(&terms(), &neighbours).stock.terms, product.stock.terms);
    }
}

#[test]
fn selling_periods_may_touch_but_not_overlap_and_they_include_early_access() {
    let early = |seconds| Some(EarlyAccess { group: None, code: None, starts_at: moment(seconds), units: 1 });
    for (start, early_access, overlaps) in
        [(200, None, false), (199, None, true), (250, early(200), false), (250, early(199), true)]
    {
        let other = with_other_drop(DropTerms { early_access, ..DropTerms::between(moment(start), moment(300)) });
        assert_eq!(terms().overlap_with(&other).is_some(), overlaps);
        assert!(called_off().overlap_with(&other).is_none());
    }
}
