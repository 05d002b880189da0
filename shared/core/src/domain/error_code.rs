use super::Refusal;

words! {
    /// A machine-readable code for the cause of an error.
    pub enum ErrorCode {
        Malformed,
        IdempotencyKeyMissing,
        Unauthorized,
        Forbidden,
        CustomerBlocked,
        NotFound,
        MethodNotAllowed,
        Timeout,
        CursorExpired,
        TooLarge,
        SoldOut,
        LimitReached,
        NotStarted,
        Ended, CalledOff, Disqualified, TooManyStrikes, Inactive, AlreadyClaimed,
        AlreadyEntered,
        InvitationInvalid,
        CouponInvalid,
        HoldInvalid,
        AccessCodeInvalid,
        ThrowawayMailbox,
        InvalidState,
        AlreadyPaid,
        AlreadyRefunded,
        AlreadyExists,
        InsufficientStock,
        VersionConflict,
        Invalid,
        UnknownSku,
        IdempotencyKeyReused,
        RateLimited,
        Unavailable,
    }
}

impl From<Refusal> for ErrorCode {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::SoldOut => Self::SoldOut,
            Refusal::LimitReached => Self::LimitReached,
            Refusal::NotStarted => Self::NotStarted,
            Refusal::Ended => Self::Ended,
            Refusal::CalledOff => Self::CalledOff,
            Refusal::Disqualified => Self::Disqualified,
            Refusal::TooManyStrikes => Self::TooManyStrikes,
            Refusal::Inactive => Self::Inactive,
            Refusal::AlreadyClaimed => Self::AlreadyClaimed,
            Refusal::AlreadyEntered => Self::AlreadyEntered,
            Refusal::InvitationInvalid => Self::InvitationInvalid,
            Refusal::CouponInvalid => Self::CouponInvalid,
            Refusal::HoldInvalid => Self::HoldInvalid,
            Refusal::CustomerBlocked => Self::CustomerBlocked,
            Refusal::UnknownSku => Self::UnknownSku,
            Refusal::InternalError => Self::Unavailable,
        }
    }
}
