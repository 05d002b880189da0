//! Limits how many wrong access codes a customer may send. The count is in MySQL, so that all replicas share it.

use std::{collections::BTreeMap, iter::zip};

use firstcome_core::{
    domain::{AccessCode, Fingerprint, Record, RecordId, Request},
    rules::{Books, Catalogue, Declined},
};

use crate::{
    ops::{Error, Result, Service},
    store::{self, Db, Workload, guesses},
};

const PRUNED_PER_PASS: usize = 10_000;

/// Returns the record that each request would become, or its refusal. A customer who is over the limit gets the same
/// answer for a right code as for a wrong one.
pub async fn accept_all(
    db: &mut Db,
    (books, catalogue): (&Books, &Catalogue),
    batch: &[Request],
    ids: impl Iterator<Item = RecordId>,
) -> store::Result<Vec<Result<Record>>> {
    let guesser = |it: &Request| books.is_guess(catalogue, it).then(|| AccessCode::guesser(&it.customer));
    let guessers = Vec::from_iter(batch.iter().map(guesser));
    let mut counts = guesses::of(db, &Vec::from_iter(guessers.iter().flatten().copied())).await?;
    let (mut wrong, resets_at) = (BTreeMap::new(), books.now.plus(AccessCode::GUESSING_PERIOD));
    let answer = |((request, guesser), id): ((_, Option<Fingerprint>), _)| {
        let accepted = books.accept(catalogue, request, id);
        if let Some(guesser) = guesser {
            let (count, until) = counts.entry(guesser).or_insert((0, resets_at));
            if *count >= AccessCode::MAX_GUESSES {
                return Err(Error::TooManyGuesses(until.since(books.now)));
            } else if let Err(Declined::WrongAccessCode { .. }) = accepted {
                *count += 1;
                *wrong.entry(guesser).or_default() += 1;
            }
        }
        accepted.map_err(Error::Declined)
    };
    let mut answers = Vec::from_iter(zip(zip(batch, guessers.clone()), ids).map(answer));
    guesses::add(db, &wrong, resets_at).await?;
    // Another batch may have used up the same attempts meanwhile.
    let stored = guesses::of(db, &Vec::from_iter(wrong.into_keys())).await?;
    for (answer, guesser) in zip(&mut answers, guessers) {
        if let Some((_, until)) = guesser.and_then(|it| stored.get(&it)).filter(|it| it.0 > AccessCode::MAX_GUESSES) {
            *answer = Err(Error::TooManyGuesses(until.since(books.now)));
        }
    }
    Ok(answers)
}

pub async fn prune_guesses(service: &Service) -> store::Result<usize> {
    guesses::prune(&mut service.store.connect(Workload::Report).await?, PRUNED_PER_PASS).await
}
