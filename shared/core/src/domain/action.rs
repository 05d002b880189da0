use super::{Record, Status};

/// What can be done to a record after it was accepted.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Pay { reference: String, amount: Option<i64> },
    Extend { seconds: i64 },
    Cancel,
    Refund { restock: bool },
    Release,
    Revoke,
    Expire,
}

impl Action {
    /// Whether a customer may do this to a record of their own.
    pub fn is_open_to_customers(&self) -> bool {
        matches!(self, Self::Cancel | Self::Release)
    }

    /// Whether doing this to the record can return units, and so needs their stocks locked.
    pub fn needs_stock(&self, record: &Record) -> bool {
        match (self, record.state.status) {
            (Self::Pay { .. } | Self::Extend { .. }, _) => false,
            (Self::Refund { restock }, status) => *restock && status == Status::Paid,
            (_, status) => status == record.kind.won(),
        }
    }
}
