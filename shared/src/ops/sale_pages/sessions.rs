//! A visitor's session, from the request for a mail to signing out.

use std::sync::Arc;

use firstcome_core::domain::{Customer, Email, Fingerprint, SignIn, SignInId};
use futures_util::{FutureExt, TryFutureExt};

pub use super::asking::Rates;
use super::{
    asking::{MailRequest, queue_mails},
    proving::{self, Attempt, Proof, SignedIn},
};
use crate::{
    ops::{Error, Result, Service},
    runtime::{Links, clock},
    store::{self, Workload, retry_conflicts, sign_ins},
    work::batching::{Batcher, Limits},
};

const ROWS_PER_COMMIT: usize = 1_000;

/// One batch runs at a time, because all requests for a mail lock the same count.
fn limits<Item>() -> Limits<Item> {
    Limits { concurrency: 1, items: 256, weight: (256, |_| 1), waiting: 4_096 }
}

pub struct SignIns {
    service: Service,
    requests: Batcher<MailRequest, Result<()>>,
    attempts: Batcher<Attempt, Result<SignedIn>>,
}

impl SignIns {
    pub fn start(service: &Service, links: &Links, rates: Rates) -> Self {
        let (supervisor, context) = (&service.supervisor, Arc::new((service.clone(), links.clone(), rates)));
        let requests =
            Batcher::start(supervisor, "sign-in mails", limits(), context.clone(), |(service, _, rates), batch| {
                retry_conflicts(move || queue_mails(service, *rates, batch)).boxed()
            });
        let attempts = Batcher::start(supervisor, "sign-in codes", limits(), context, |(service, links, _), batch| {
            // The shop may create a customer with the same address at the same time.
            retry_conflicts(move || proving::check(service, links, batch).map_err(store::Error::duplicate_as_race))
                .boxed()
        });
        Self { service: service.clone(), requests, attempts }
    }

    pub async fn ask_for_mail(&self, request: MailRequest) -> Result<()> {
        self.requests.ask(request).await?
    }

    /// `form` is the random value in the visitor's form. Sending the same form again gives the same session.
    pub async fn prove(&self, email: Email, proof: Proof, form: &str) -> Result<SignedIn> {
        self.attempts.ask(Attempt { email, proof, form: Fingerprint::of(&form) }).await?
    }

    /// Returns the sign-in behind a mail's link, even if it has been used.
    pub async fn find(&self, id: SignInId) -> Result<SignIn> {
        let found = self.service.reads.sign_ins.ask(id).await?.filter(|_| clock::now() < id.time().plus(SignIn::LASTS));
        Ok(found.ok_or(Error::NotFound("sign-in"))?.0)
    }

    /// Returns `None` if the session has ended.
    pub async fn customer(&self, session: SignInId) -> Result<Option<Customer>> {
        Ok(self.service.reads.sessions.ask(session).await?)
    }

    pub async fn sign_out(&self, session: SignInId) -> Result<()> {
        sign_ins::remove(&mut self.service.store.connect(Workload::Change).await?, &[session]).await?;
        Ok(())
    }
}

pub async fn prune(service: &Service) -> store::Result<usize> {
    let mut pruned = 0;
    loop {
        let db = &mut service.store.connect(Workload::Report).await?;
        let expired @ [_, ..] = &sign_ins::expired(db, ROWS_PER_COMMIT).await?[..] else { return Ok(pruned) };
        pruned += sign_ins::remove(db, expired).await?;
    }
}
