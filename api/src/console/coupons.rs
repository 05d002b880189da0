//! Recording and undoing a coupon's use at a checkout outside Firstcome. The forms are on the claim's page.

use firstcome_core::domain::{Code, Kind, RecordId};
use firstcome_shared::ops::{self, Error, campaigns::coupons, sale};

use super::{Answer, Done, Id, Submission, record};

async fn code_of(form: &Submission, claim: RecordId) -> ops::Result<Code> {
    sale::get(form.service(), &form.actor, Some(Kind::Claim), claim).await?.state.code.ok_or(Error::NotFound("coupon"))
}

pub async fn redeem(Id(id): Id<RecordId>, form: Submission) -> Answer {
    let redeemed = async {
        coupons::redeem(
            form.service(),
            &form.actor,
            code_of(&form, id).await?,
            &form.input(&record::outside_checkout())?,
        )
        .await
    };
    let redeemed = redeemed.await;
    record::conclude(form, Kind::Claim, id, redeemed, Done::Saved).await
}

pub async fn release(Id(id): Id<RecordId>, form: Submission) -> Answer {
    let released = async {
        coupons::release(
            form.service(),
            &form.actor,
            code_of(&form, id).await?,
            &form.input(&record::outside_checkout())?,
        )
        .await
    };
    let released = released.await;
    record::conclude(form, Kind::Claim, id, released, Done::Saved).await
}
