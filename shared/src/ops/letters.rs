//! What a mail in the outbox has to tell, read at the moment that it is sent.

use std::collections::HashMap;

use firstcome_core::domain::{Campaign, CustomerStatus, Email, InvitationId, Letter, Record, Sku, Status, Timestamp};

use super::Service;
use crate::store::{Lock, Result, Workload, campaigns, customers, products, records};

pub enum News {
    Order { order: Record, status: Status, names: HashMap<Sku, String> },
    Coupon { claim: Record, campaign: Campaign },
    Invitation { id: InvitationId, campaign: Campaign, expires_at: Timestamp },
}

/// `None` if the customer has since been blocked or has lost their address, or an invitation has expired.
pub async fn read(service: &Service, letter: Letter) -> Result<Option<(Email, News)>> {
    let db = &mut service.store.connect(Workload::Change).await?;
    let (Letter::Outcome { customer, .. } | Letter::Invitation { customer, .. }) = &letter;
    let customer = customers::by_ids(db, &[customer], Lock::None).await?.pop();
    let Some(to) = customer.filter(|it| it.status == CustomerStatus::Active).and_then(|it| it.email) else {
        return Ok(None);
    };
    let news = match letter {
        Letter::Outcome { record, status, .. } => match records::by_ids(db, &[record], Lock::None).await?.pop() {
            Some(claim) if status == Status::Issued => {
                let campaign = campaigns::by_ids(db, claim.details.campaign().as_slice()).await?.pop();
                campaign.map(|campaign| News::Coupon { claim, campaign })
            }
            Some(order) => {
                let skus: Vec<_> = order.details.lines().iter().filter_map(|line| line.sku.as_ref()).collect();
                let names = products::by_skus(db, &skus).await?.into_iter().map(|it| (it.sku, it.name)).collect();
                Some(News::Order { order, status, names })
            }
            None => None,
        },
        Letter::Invitation { campaign, invitation: id, expires_at, .. } => {
            let is_live = db.now().await? < expires_at;
            let campaign = campaigns::by_id(db, campaign).await?.filter(|_| is_live);
            campaign.map(|campaign| News::Invitation { id, campaign, expires_at })
        }
    };
    Ok(news.map(|news| (to, news)))
}
