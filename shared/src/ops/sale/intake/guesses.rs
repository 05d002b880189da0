//! Limits how many wrong access codes a customer may send.

use std::iter::zip;

use firstcome_core::{
    domain::{AccessCode, Record, Request},
    rules::{Books, Catalogue, Declined},
};

use crate::{
    ops::{Error, Result, Service, rate_limits::Counts},
    store::{self, Workload},
};

/// Counts the wrong codes. A customer who is over the limit gets the same answer for a right code as for a wrong one.
pub async fn limit(
    service: &Service,
    (books, catalogue): (&Books, &Catalogue),
    batch: &[Request],
    answers: &mut [Result<Record>],
) -> store::Result<()> {
    let guesses = zip(batch, answers).filter(|(request, _)| books.is_guess(catalogue, request));
    let guesses =
        Vec::from_iter(guesses.map(|(request, answer)| (AccessCode::wrong_guesses(&request.customer), answer)));
    if guesses.is_empty() {
        return Ok(());
    }
    let mut tx = service.store.begin(Workload::Change).await?;
    let mut counts = Counts::lock(&mut tx, Vec::from_iter(guesses.iter().map(|(limit, _)| *limit)), books.now).await?;
    let mut has_wrong = false;
    for (limit, answer) in guesses {
        if let Err(wait) = counts.check(&limit) {
            *answer = Err(Error::TooManyGuesses(wait));
        } else if let Err(Error::Declined(Declined::WrongAccessCode { .. })) = answer {
            counts.add_use(&limit);
            has_wrong = true;
        }
    }
    counts.save(&mut tx).await?;
    // A rollback needs no write to disk.
    if has_wrong { tx.commit().await } else { tx.roll_back().await }
}
