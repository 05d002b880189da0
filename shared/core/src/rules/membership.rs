//! Which products a drop may have, and what its settings do to them.

use crate::domain::{DropSettings, DropTerms, Product, ProductDrop, Timestamp};

/// A product's other drops, as far as they matter to one drop. Drops that are archived or called off are not among them.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    /// The first of those drops that ends after this drop begins to sell. No later one can overlap unless it does.
    pub next: Option<ProductDrop>,
    pub has_any: bool,
}

impl DropTerms {
    /// Returns the drop whose selling period would overlap with these terms, and the reason in words.
    pub fn overlap_with<'a>(&self, neighbours: &'a Neighbours) -> Option<(&'a ProductDrop, String)> {
        let is_live = !self.archived && self.called_off.is_none();
        let other = neighbours.next.as_ref().filter(|other| is_live && self.overlaps(&other.terms))?;
        let (id, name, from, until) = (other.id, &other.name, other.terms.sells_from(), other.terms.ends_at);
        Some((
            other,
            format!("is in the drop {id} (“{name}”), whose selling period from {from} to {until} would overlap"),
        ))
    }
}

impl Product {
    /// Whether the product has something else to sell in or by, so that one drop's end must not take it off sale.
    fn outlives_drop(&self, neighbours: &Neighbours) -> bool {
        neighbours.has_any || self.sold_between_drops
    }

    /// Returns the product after it has left a drop with these terms. If that was its only drop, the product is paused
    /// and gets the drop's window, because it would otherwise go on sale without the drop's limit.
    pub fn removed_from_drop(&self, terms: &DropTerms, neighbours: &Neighbours) -> Self {
        let mut product = self.clone();
        if !self.outlives_drop(neighbours) {
            let own = &mut product.stock.terms;
            (own.active, own.starts_at, own.ends_at) = (false, Some(terms.starts_at), Some(terms.ends_at));
        }
        product
    }

    /// Returns the product as a member of a drop with these settings, and whether that drop is still one of the
    /// product's drops. If `resumes` is true, a paused product is resumed.
    pub fn as_member(
        &self,
        DropSettings { terms, .. }: &DropSettings,
        neighbours: &Neighbours,
        resumes: bool,
        now: Timestamp,
    ) -> (Self, bool) {
        let (mut product, is_over) = (self.clone(), terms.archived || terms.called_off.is_some());
        // Resuming a later drop must not put a product on sale that was paused in today's sale.
        let sells_sooner = self.drop.as_ref().is_some_and(|it| (now..terms.ends_at).contains(&it.terms.ends_at));
        let is_next_sale = terms.sells_at(now) || !self.sold_between_drops && !sells_sooner;
        let own = &mut product.stock.terms;
        own.active |= resumes && is_next_sale && !self.archived && !is_over;
        if self.outlives_drop(neighbours) {
            return (product, !is_over);
        }
        own.active &= terms.called_off.is_none();
        if terms.archived {
            // The window ends now, or else a resumed product of a called-off drop could sell without a limit.
            let end = terms.ends_at.min(now);
            (own.starts_at, own.ends_at) = ((terms.starts_at < end).then_some(terms.starts_at), Some(end));
        }
        (product, !terms.archived)
    }
}
