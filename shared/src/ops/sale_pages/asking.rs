//! Queues sign-in mails. The answer never depends on the address, so it reveals nothing about who is a customer.

use std::{iter::zip, net::IpAddr, time::Duration};

use firstcome_core::domain::{ChannelId, Email, Locale, QueuedMail, RateLimit, SignIn};

use crate::{
    ops::{Error, Result, Service, journal::mail_outbox, rate_limits::Counts},
    runtime::{METRICS, ids},
    store::{self, Workload, customers, sign_ins},
};

const MINUTE: Duration = Duration::from_mins(1);

pub struct MailRequest {
    pub email: Email,
    pub network: IpAddr,
    pub locale: Locale,
    /// The page that the mail's link leads on to.
    pub next: String,
}

/// The most sign-in mails in a minute: for one network, and in all.
#[derive(Clone, Copy)]
pub struct Rates {
    pub per_network: i64,
    pub in_all: i64,
}

impl Rates {
    fn limits(self, request: &MailRequest) -> [RateLimit; 4] {
        [
            RateLimit::new("sign-ins of a network", request.network, self.per_network, MINUTE),
            RateLimit::new("sign-ins", (), self.in_all, MINUTE),
            SignIn::mails_to(&request.email),
            SignIn::mails_to_mailbox(&request.email),
        ]
    }
}

pub async fn queue_mails(service: &Service, rates: Rates, batch: &[MailRequest]) -> store::Result<Vec<Result<()>>> {
    let mut tx = service.store.begin(Workload::Change).await?;
    let known = customers::owners(&mut tx, &Vec::from_iter(batch.iter().map(|it| it.email.key()))).await?;
    let stored = customers::addresses(&mut tx, &Vec::from_iter(known.values())).await?;
    // A mail server may give two spellings with one key to two people. Only one spelling gets the key's mails, so that the
    // other can neither sign in as its customer nor use up its limit.
    let recipient = |typed: &Email| {
        known.get(&typed.key()).and_then(|owner| stored.get(owner)).cloned().unwrap_or_else(|| typed.plainest())
    };
    let (limits, now) = (Vec::from_iter(batch.iter().map(|request| rates.limits(request))), tx.now().await?);
    let mut counts = Counts::lock(&mut tx, limits.concat(), now).await?;

    let mut new = Vec::new();
    let mut answer = |(request, [network, in_all, address, mailbox]): (&MailRequest, [RateLimit; 4])| {
        counts.check(&network).and(counts.check(&in_all)).map_err(Error::TooManySignIns)?;
        counts.add_use(&network);
        // Requests for other spellings must not lock out a customer, or someone who types the plain address.
        let is_variant = !known.contains_key(&request.email.key()) && request.email.inbox() != request.email.mailbox();
        let own = [address].into_iter().chain(is_variant.then_some(mailbox));
        if own.clone().all(|limit| counts.check(&limit).is_ok()) {
            own.chain([in_all]).for_each(|limit| counts.add_use(&limit));
            let (email, locale, next) = (recipient(&request.email), request.locale.clone(), request.next.clone());
            new.push(SignIn { id: ids::generate(now), email, locale, next, customer: None, used_by: None });
        }
        Ok(())
    };
    let answers = Vec::from_iter(zip(batch, limits).map(&mut answer));
    counts.save(&mut tx).await?;
    sign_ins::save(&mut tx, &new, now.plus(SignIn::LASTS)).await?;
    let mail = |it: &SignIn| (ChannelId::SIGN_IN_MAIL, "sign_in".to_owned(), QueuedMail::SignIn { sign_in: it.id });
    mail_outbox::write(&mut tx, new.iter().map(mail).collect(), now).await?;
    tx.commit().await?;
    METRICS.count_sign_ins("mailed", new.len());
    METRICS.count_sign_ins("limited", batch.len() - new.len());
    Ok(answers)
}
