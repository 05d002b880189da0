//! Reads the current situation of a record or an invitation, for use in a page, a mail or the console.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use firstcome_core::domain::{
    Campaign, CouponTerms, CustomerId, DropWithProducts, Invitation, Invitee, Kind, ProductDrop, Record, Refusal,
    Situation, Sku, Status, StockId,
};

use crate::{
    runtime::clock,
    store::{self, Db, Lock, campaigns, coupons, customers, drops, installation, products, records, search, uptime},
};

/// The most products that are named in the description of a discount that applies only to some products.
const NAMED_PRODUCTS: usize = 5;
/// To find a hold's checkout, this many of the customer's orders are searched, backwards from the time of the checkout.
const ORDERS_SEARCHED: usize = 100;

pub async fn read_situation(db: &mut Db, record: Record) -> store::Result<Situation> {
    Ok(read_situations(db, &[record]).await?.remove(0))
}

/// Returns one situation for each record, in order. The number of statements does not grow with the batch.
pub async fn read_situations(db: &mut Db, batch: &[Record]) -> store::Result<Vec<Situation>> {
    let codes = BTreeSet::from_iter(batch.iter().filter_map(|record| record.state.code));
    let coupons = coupons::by_codes(db, &codes, Lock::None).await?;
    let stocks = Vec::from_iter(BTreeSet::from_iter(coupons.iter().map(|coupon| coupon.stock)));
    let issuers = campaigns::by_stocks(db, &stocks).await?;
    let all_terms = read_all_coupon_terms(db, issuers).await?;
    let successors = read_successors(db, batch).await?;
    let stocks = Vec::from_iter(BTreeSet::from_iter(batch.iter().flat_map(relevant_drops)));
    let found = drops::by_stocks(db, &stocks).await?;
    let found: Vec<_> = with_products(db, found).await?.into_iter().map(Arc::new).collect();
    let (now, uptime) = uptime::read(db).await?;

    let mut situations = Vec::new();
    for (record, successor) in batch.iter().zip(successors) {
        let coupon = match coupons.iter().find(|coupon| Some(coupon.code) == record.state.code) {
            Some(coupon) => {
                let terms = all_terms.iter().find(|terms| terms.campaign.stock.id == coupon.stock);
                Some((coupon.clone(), terms.ok_or(store::Error::MissingRow)?.clone()))
            }
            None => None,
        };
        situations.push(Situation {
            record: uptime.with_deadline(record.clone(), now),
            now,
            coupon,
            successor: successor.map(|successor| uptime.with_deadline(successor, now)),
            drop: drop_of(record, &found),
        });
    }
    Ok(situations)
}

fn was_called_off(record: &Record) -> bool {
    record.state.reason == Some(Refusal::CalledOff)
}

fn relevant_drops(record: &Record) -> Vec<StockId> {
    record.drops().filter(|_| was_called_off(record) || record.kind == Kind::Entry).collect()
}

fn drop_of(record: &Record, among: &[Arc<DropWithProducts>]) -> Option<Arc<DropWithProducts>> {
    let stocks = relevant_drops(record);
    let mut own = among.iter().filter(|found| stocks.contains(&found.drop.stock));
    // An order can belong to several drops. If the order was called off, pick a drop that was called off.
    own.rfind(|found| !was_called_off(record) || found.drop.terms.called_off.is_some()).cloned()
}

/// Returns each record's successor: the order that the record has become, or else the hold of its offer.
async fn read_successors(db: &mut Db, batch: &[Record]) -> store::Result<Vec<Option<Record>>> {
    let ids = Vec::from_iter(batch.iter().filter_map(|record| Some(record.state.offer?.hold)));
    let offered = records::by_ids(db, &ids, Lock::None).await?;
    let checked_out = batch.iter().filter(|record| record.state.status == Status::Ordered);
    let holds = Vec::from_iter(checked_out.filter_map(|record| hold_of(record, &offered)));
    let orders = search::orders_settled_with(db, &holds, ORDERS_SEARCHED).await?;

    let successor = |record: &Record| {
        let hold = hold_of(record, &offered)?;
        match record.state.status {
            Status::Ordered => orders.iter().rfind(|order| is_checkout_of(order, hold)).cloned(),
            _ => record.state.offer.map(|_| hold.clone()),
        }
    };
    Ok(batch.iter().map(successor).collect())
}

/// Returns the hold of an entry's offer, or the record itself if it has no offer.
fn hold_of<'a>(record: &'a Record, offered: &'a [Record]) -> Option<&'a Record> {
    match record.state.offer {
        Some(offer) => offered.iter().find(|hold| hold.id == offer.hold),
        None => Some(record),
    }
}

/// A hold's checkout is the order that was settled in the commit that last changed the hold.
fn is_checkout_of(order: &Record, hold: &Record) -> bool {
    order.details.holds().contains(&hold.id)
        && order.state.settled_at == hold.state.updated_at
        && order.state.status != Status::Rejected
}

pub async fn read_coupon_terms(db: &mut Db, campaign: Campaign) -> store::Result<CouponTerms> {
    Ok(read_all_coupon_terms(db, vec![campaign]).await?.remove(0))
}

async fn read_all_coupon_terms(db: &mut Db, campaigns: Vec<Campaign>) -> store::Result<Vec<CouponTerms>> {
    if campaigns.is_empty() {
        return Ok(Vec::new());
    }
    let skus = Vec::from_iter(campaigns.iter().flat_map(named_skus));
    let names: HashMap<_, _> = products::by_skus(db, &skus).await?.into_iter().map(|it| (it.sku, it.name)).collect();
    let currency = installation::currency(db).await?;
    let name = |sku: &Sku| names.get(sku).cloned().unwrap_or_else(|| sku.to_string());
    let terms = |campaign: Campaign| {
        let products = named_skus(&campaign).into_iter().map(name).collect();
        CouponTerms { currency, products, campaign }
    };
    Ok(campaigns.into_iter().map(terms).collect())
}

fn named_skus(campaign: &Campaign) -> Vec<&Sku> {
    campaign.discount.iter().flat_map(|discount| discount.skus.iter().flatten()).take(NAMED_PRODUCTS).collect()
}

/// Reads the invitees of invitations that all belong to the campaign of `terms`.
pub async fn read_invitees(
    db: &mut Db,
    terms: &Arc<CouponTerms>,
    invitations: Vec<Invitation>,
) -> store::Result<Vec<Invitee>> {
    let ids: Vec<&CustomerId> = invitations.iter().map(|invitation| &invitation.customer).collect();
    let customers = customers::by_ids(db, &ids, Lock::None).await?;
    let customers: HashMap<_, _> = customers.into_iter().map(|customer| (customer.id.clone(), customer)).collect();
    let stock = terms.campaign.stock.id;
    let claims = coupons::claims_of(db, &Vec::from_iter(ids.into_iter().map(|id| (stock, id)))).await?;
    let now = db.now().await?;
    let invitees = invitations.into_iter().map(|invitation| Invitee {
        customer: customers.get(&invitation.customer).cloned(),
        claim: claims.get(&(stock, invitation.customer.clone())).copied(),
        terms: terms.clone(),
        invitation: invitation.following(terms.campaign.stock.terms.starts_at),
        now,
    });
    Ok(invitees.collect())
}

pub async fn read_invitee(db: &mut Db, invitation: Invitation) -> store::Result<Invitee> {
    let campaign = campaigns::get(db, invitation.stock).await?;
    let terms = Arc::new(read_coupon_terms(db, campaign).await?);
    Ok(read_invitees(db, &terms, vec![invitation]).await?.remove(0))
}

pub async fn with_products(db: &mut Db, drops: Vec<ProductDrop>) -> store::Result<Vec<DropWithProducts>> {
    let stocks: Vec<_> = drops.iter().flat_map(|drop| &drop.members).copied().collect();
    let all: HashMap<_, _> =
        products::without_drops(db, &stocks).await?.into_iter().map(|it| (it.stock.id, it)).collect();
    let mut texts = store::messages::texts(db, &Vec::from_iter(drops.iter().map(|drop| drop.stock))).await?;
    let now = clock::now();
    let in_doubt = drops.iter().filter(|drop| drop.depends_on_backlog(now)).map(|drop| drop.stock);
    let backlogs = store::pending_in_drops::among(db, &Vec::from_iter(in_doubt)).await?;
    let whole = |drop: ProductDrop| DropWithProducts {
        has_backlog: backlogs.contains(&drop.stock),
        products: drop.members.iter().filter_map(|stock| all.get(stock)).cloned().collect(),
        messages: texts.extract_if(.., |(stock, _)| *stock == drop.stock).map(|(_, text)| text).collect(),
        drop,
    };
    Ok(drops.into_iter().map(whole).collect())
}
