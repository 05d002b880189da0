//! Which scope each form needs. It decides both what a page offers and what is let through.

use firstcome_core::domain::{Author, ImportKind, Scope};

use super::context::PageContext;

impl PageContext {
    /// For the forms at this address. One that is not listed needs `admin`.
    pub fn scope(&self) -> Scope {
        match Vec::from_iter(self.path.split('/').skip(2))[..] {
            ["imports", "new", kind] => kind.parse().map_or(Scope::Admin, ImportKind::scope),
            // The import's own kind decides.
            ["logout"] | ["imports", ..] => Scope::Read,
            ["drops", _, "draw"] | ["customers", "erase"] => Scope::Admin,
            ["campaigns", _, "invitations" | "funnel", ..] | ["customers" | "mail", ..] => Scope::Customers,
            ["products" | "drops" | "campaigns" | "pools", ..] => Scope::Catalogue,
            ["orders" | "holds" | "claims" | "entries", ..] => Scope::Orders,
            _ => Scope::Admin,
        }
    }

    pub fn may_change(&self) -> bool {
        self.actor.has(self.scope())
    }

    pub fn may_change_catalogue(&self) -> bool {
        self.actor.has(Scope::Catalogue)
    }

    pub fn is_admin(&self) -> bool {
        self.actor.has(Scope::Admin)
    }

    pub fn author(&self) -> Author {
        (&self.actor).into()
    }
}
