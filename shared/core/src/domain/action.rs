use super::{Record, Status};

/// What can be done to a record after it was accepted.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Pay {
        reference: String,
        amount: Option<i64>,
    },
    Extend {
        seconds: i64,
    },
    Cancel,
    Refund {
        restock: bool,
    },
    Release,
    Revoke,
    Expire,
    /// For an entry that waits. An offer is given up by releasing its hold.
    Leave,
}

impl Action {
    /// Whether a customer may do this to a record of their own.
    pub fn is_open_to_customers(&self) -> bool {
        matches!(self, Self::Cancel | Self::Release | Self::Leave)
    }

    /// Whether this is meant to give back units, or a place in a line.
    pub fn returns_units(&self) -> bool {
        !matches!(self, Self::Pay { .. } | Self::Extend { .. } | Self::Refund { restock: false })
    }

    /// Whether doing this to the record can return units, and so needs their stocks locked.
    pub fn needs_stock(&self, record: &Record) -> bool {
        let has_units = if let Self::Refund { .. } = self { Status::Paid } else { record.kind.won() };
        self.returns_units() && record.state.status == has_units
    }
}
