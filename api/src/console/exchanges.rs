//! Exchanging units of a paid order. The form is on the order's page.

use firstcome_core::{
    domain::{Kind, RecordId},
    input::{FieldErrors, NewExchange, from_fields},
    rules::{Conflict, Declined},
};
use firstcome_shared::ops::{Error, sale};

use super::{Answer, Done, Id, Submission, record};

pub async fn exchange(Id(id): Id<RecordId>, form: Submission) -> Answer {
    // The same submission has the same reference, so a double click exchanges once.
    let reference = format!("console-{}", hex::encode(&form.once()?.key.0[..8]));
    let asked = form.read(&record::exchange(&[]), |mut values| {
        let restock = values.remove(record::EXCHANGE_RESTOCK).unwrap_or_default();
        values.extend([("reference".into(), reference.into()), ("restock".into(), restock)]);
        from_fields::<NewExchange>(values)
    });
    match async { sale::exchange(form.service(), &form.actor, id, &asked?.into()).await }.await {
        Ok(new) => Ok(Done::Exchanged.at(&record::path(&new.thing))),
        Err(error) => {
            let error = match error {
                Error::Declined(Declined::UnknownSku(_)) => FieldErrors::on("to", "is not a product").into(),
                Error::Conflict(Conflict::SoldOut) => {
                    FieldErrors::on("to", "has too few units that no waiting entry has a claim on").into()
                }
                error => error,
            };
            record::conclude(form, Kind::Order, id, Err::<(), _>(error), Done::Exchanged).await
        }
    }
}
