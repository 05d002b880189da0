//! Checks the code or the link from a sign-in mail, and finds or creates the customer who has that address.

use std::collections::HashMap;

use firstcome_core::domain::{
    Author, Customer, CustomerId, CustomerStatus, Email, Fingerprint, SignIn, SignInId, Timestamp,
};

use crate::{
    ops::{Error, Result, Service, customers::record_saved, rate_limits::Counts},
    runtime::{Links, METRICS, ids},
    store::{self, Workload, customers, sign_ins},
};

pub enum Proof {
    /// A code from any live mail to the address will do, because a visitor who asked twice may read either mail.
    Code(String),
    Link(SignInId),
}

pub struct Attempt {
    pub email: Email,
    pub proof: Proof,
    /// A hash of the random value in the visitor's form.
    pub form: Fingerprint,
}

pub struct SignedIn {
    pub session: SignInId,
    pub next: String,
}

/// A visitor has only asked to take part in a sale, so they get no invitations until the shop has their consent.
fn new_customer(SignIn { email, locale, .. }: &SignIn, now: Timestamp) -> Customer {
    Customer {
        id: format!("fan-{}", ids::generate::<SignInId>(now)).parse().expect("it is short enough"),
        email: Some(email.clone()),
        shares_email: false,
        phone: None,
        locale: Some(locale.clone()),
        unsubscribed: true,
        status: CustomerStatus::Active,
        created_at: now,
        updated_at: now,
    }
}

pub async fn check(service: &Service, links: &Links, batch: &[Attempt]) -> store::Result<Vec<Result<SignedIn>>> {
    let mut tx = service.store.begin(Workload::Change).await?;
    let (keys, now) = (Vec::from_iter(batch.iter().map(|attempt| attempt.email.key())), tx.now().await?);
    // The locks on the counts also make sure that only one replica at a time uses an address's sign-ins.
    let limits = batch.iter().flat_map(|it| [SignIn::wrong_codes_for(&it.email), SignIn::mails_to(&it.email)]);
    let mut counts = Counts::lock(&mut tx, Vec::from_iter(limits), now).await?;
    let mut live = HashMap::<_, Vec<_>>::new();
    for sign_in in sign_ins::of_addresses(&mut tx, &keys, now.minus(SignIn::LASTS)).await? {
        live.entry(sign_in.email.key()).or_default().push(sign_in);
    }
    let mut owners: HashMap<_, CustomerId> = customers::owners(&mut tx, &keys).await?;

    let (mut used, mut created) = (Vec::new(), Vec::new());
    let mut answer = |(Attempt { email, proof, form }, key): (&Attempt, Fingerprint)| {
        let wrong_codes = SignIn::wrong_codes_for(email);
        if let Proof::Code(_) = proof {
            counts.check(&wrong_codes).map_err(Error::TooManyGuesses)?;
        }
        let has_mail = live.contains_key(&key);
        let is_proved = |it: &&mut SignIn| match proof {
            Proof::Code(code) => links.is_sign_in_code(it.id, code),
            Proof::Link(id) => *id == it.id,
        };
        let Some(sign_in) =
            live.get_mut(&key).into_iter().flatten().filter(|it| it.is_usable(*form, now)).find(is_proved)
        else {
            // Without a mail there is nothing to guess. Counting anyway would store a row for any invented address.
            if matches!(proof, Proof::Code(_)) && has_mail {
                counts.add_use(&wrong_codes);
            }
            return Err(Error::NotFound("sign-in"));
        };
        let customer = owners.entry(key).or_insert_with(|| created.push_mut(new_customer(sign_in, now)).id.clone());
        (sign_in.customer, sign_in.used_by) = (Some(customer.clone()), Some(*form));
        // The visitor has used up this mail, so they must be able to ask for another one.
        counts.reset(&SignIn::mails_to(email));
        used.push(sign_in.clone());
        Ok(SignedIn { session: sign_in.id, next: sign_in.next.clone() })
    };
    let answers = Vec::from_iter(batch.iter().zip(keys).map(&mut answer));
    counts.save(&mut tx).await?;
    sign_ins::save(&mut tx, &used, now.plus(SignIn::SESSION_LASTS)).await?;
    customers::save(&mut tx, &[], &created).await?;
    record_saved(&mut tx, &Author::Customer, &[], &created).await?;
    tx.commit().await?;
    METRICS.count_sign_ins("completed", used.len());
    METRICS.count_sign_ins("refused", batch.len() - used.len());
    Ok(answers)
}
