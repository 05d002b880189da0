use super::{Record, RefundRequest, Status};

/// What can be done to a record after it was accepted.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Pay {
        reference: String,
        amount: Option<i64>,
        /// Whether a payment for an expired order should take the order's units again.
        reinstate: bool,
    },
    Extend {
        seconds: i64,
    },
    Cancel,
    /// Refunds all units and all money that have not been refunded yet.
    Refund {
        restock: bool,
        reference: Option<String>,
    },
    RefundPart(RefundRequest),
    Release,
    Revoke,
    Expire,
    /// Takes a waiting entry out of its line. To give up an offer, the customer releases the offer's hold instead.
    Leave,
    /// Lets a duplicate entry take part in the draw.
    Admit,
    Fulfil {
        reference: String,
        tracking_url: Option<String>,
    },
}

impl Action {
    /// Whether a customer may do this to a record of their own.
    pub fn is_open_to_customers(&self) -> bool {
        matches!(self, Self::Cancel | Self::Release | Self::Leave)
    }

    /// Whether this action is meant to give back units or a place in a line.
    pub fn returns_units(&self) -> bool {
        match self {
            Self::Pay { .. } | Self::Extend { .. } | Self::Fulfil { .. } => false,
            Self::Refund { restock, .. } => *restock,
            Self::RefundPart(ask) => ask.lines.iter().any(|line| line.restock),
            _ => true,
        }
    }

    pub fn reinstates(&self) -> bool {
        matches!(self, Self::Pay { reinstate: true, .. })
    }

    /// Whether this action on the record can move units. If so, the record's stocks must be locked first.
    pub fn needs_stock(&self, record: &Record) -> bool {
        match self {
            Self::Pay { reinstate, .. } => *reinstate && record.state.status == Status::Expired,
            Self::Refund { .. } | Self::RefundPart(_) => self.returns_units() && record.state.status == Status::Paid,
            // An offer's deadline is also stored in its entry, and an entry changes only under its drop's lock.
            Self::Extend { .. } => record.details.offered_to().is_some() && record.state.status == Status::Held,
            Self::Cancel if record.state.status == Status::Paid => record.can_be_cancelled(),
            _ => self.returns_units() && record.state.status == record.kind.won(),
        }
    }
}
