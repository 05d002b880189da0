use super::{CustomerId, Invitation, InvitationId, Record, RecordId};

/// On whose word an operation runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    /// The holder of the admin key.
    Admin,
    /// Firstcome itself: a job, or a command.
    System,
    Customer(CustomerId),
    /// Whoever has the `status_url` of this record.
    StatusLink(RecordId),
    /// Whoever has the link of this invitation.
    InvitationLink(InvitationId),
}

impl Actor {
    /// Whether they run the shop, and so may see and change everything.
    pub fn is_staff(&self) -> bool {
        matches!(self, Self::Admin | Self::System)
    }

    /// Whether they may see and change what belongs to this customer.
    pub fn speaks_for(&self, customer: &CustomerId) -> bool {
        self.is_staff() || matches!(self, Self::Customer(own) if own == customer)
    }

    pub fn may_see(&self, record: &Record) -> bool {
        self.speaks_for(&record.customer) || *self == Self::StatusLink(record.id)
    }

    pub fn may_open(&self, invitation: &Invitation) -> bool {
        *self == Self::InvitationLink(invitation.id)
    }
}
