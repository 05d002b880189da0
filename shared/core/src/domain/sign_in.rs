//! Signing in to the sale pages with a code or a link from a mail.

use std::time::Duration;

use super::{CustomerId, Email, Fingerprint, Locale, RateLimit, SignInId, Timestamp};

/// A request for a sign-in mail. Once its code or link has been used, it is the visitor's session.
#[derive(Clone)]
pub struct SignIn {
    pub id: SignInId,
    pub email: Email,
    /// The language in which the visitor asked.
    pub locale: Locale,
    /// The page that the mail's link leads on to.
    pub next: String,
    /// Set once the sign-in has been used.
    pub customer: Option<CustomerId>,
    /// A hash of the form that used the sign-in. Only a repeat of that form, as after a double click, may use it again.
    pub used_by: Option<Fingerprint>,
}

impl SignIn {
    pub const LASTS: Duration = Duration::from_mins(30);
    pub const SESSION_LASTS: Duration = Duration::from_hours(30 * 24);

    /// The limit on the mails to one address. Its period is a mail's lifetime, so the owner of the address either has a
    /// link that works, or can ask for one. Nobody can lock them out.
    pub fn mails_to(email: &Email) -> RateLimit {
        RateLimit::new("sign-in mails", email.key().0, 3, Self::LASTS)
    }

    /// The limit on the mails to all addresses of one mailbox that belong to no customer, such as those with plus tags.
    pub fn mails_to_mailbox(email: &Email) -> RateLimit {
        RateLimit::new("sign-in mails to a mailbox", email.inbox(), 6, Self::LASTS)
    }

    /// The limit on wrong codes. It does not apply to the mail's link, which cannot be guessed.
    pub fn wrong_codes_for(email: &Email) -> RateLimit {
        RateLimit::new("sign-in codes", email.key().0, 10, Duration::from_hours(24))
    }

    pub fn is_usable(&self, form: Fingerprint, now: Timestamp) -> bool {
        now < self.id.time().plus(Self::LASTS) && self.used_by.is_none_or(|earlier| earlier == form)
    }
}
