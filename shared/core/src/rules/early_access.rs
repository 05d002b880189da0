//! Who may order and hold before a drop's start.

use super::{Books, Catalogue, Declined};
use crate::domain::{Kind, Pass, ProductDrop, Refusal, Request};

impl Books {
    /// Checks that the customer may buy from a drop that has not started.
    pub(super) fn check_early_access(&self, drop: &ProductDrop, pass: &Pass) -> Result<(), Declined> {
        let early = drop.terms.early_access_at(self.now).ok_or(Refusal::NotStarted)?;
        match (&early.group, early.code.as_ref().zip(pass.code.as_ref())) {
            (Some(group), _) if pass.groups.contains(group) => Ok(()),
            (_, Some((code, typed))) if code.matches(typed) => Ok(()),
            (_, Some(_)) => Err(Declined::WrongAccessCode { drop: drop.id }),
            _ => Err(Refusal::NotStarted.into()),
        }
    }

    /// Whether the answer to this request could reveal that its access code is right or wrong.
    pub fn is_guess(&self, catalogue: &Catalogue, Request { ask, pass, .. }: &Request) -> bool {
        let drops = ask.skus().filter_map(|sku| catalogue.products.get(sku)?.drop_in_force(self.now));
        let mut codes = drops.filter_map(|drop| drop.terms.early_access_at(self.now)?.code.as_ref());
        pass.code.is_some() && ask.kind() != Kind::Entry && codes.next().is_some()
    }
}
