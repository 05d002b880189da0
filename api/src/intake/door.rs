//! Turns each request into the record that it would become, at today's prices and terms, and asks the rules about it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use firstcome_shared::{
    domain::{Campaign, CampaignId, Currency, Details, Kind, Line, Product, Record, RecordId, Refusal, Sku, State},
    rules::Books,
    store::{self, Db, Lock, books::read_related, campaigns, coupons, customers, products, requests},
};

use super::{Ask, Request, Stage};
use crate::http::{Problem, Result};

/// Nothing is locked, so this is advice: the worker decides.
pub async fn judge(db: &mut Db, batch: &[Request], currency: Currency) -> store::Result<(Books, Vec<Stage>)> {
    let mut shelf = Shelf::read(db, batch, currency).await?;
    let customers: Vec<_> = batch.iter().map(|request| &request.customer).collect();
    let blocked = customers::blocked_among(db, &customers).await?;

    let draft = |(request, id): (&Request, RecordId)| match blocked.contains(&request.customer) {
        true => Err(Refusal::CustomerBlocked.into()),
        false => shelf.draft(request, id),
    };
    let ids = RecordId::ascending(shelf.books.now, batch.len());
    let mut drafts: Vec<_> = batch.iter().zip(ids).map(draft).collect();
    read_related(db, &mut shelf.books, &drafts.iter().flatten().collect::<Vec<_>>(), Lock::None).await?;
    let books = shelf.books;

    let issuers: Vec<_> = books.coupons.values().map(|coupon| coupon.stock).collect();
    let issuers = campaigns::by_stocks(db, &issuers).await?;
    let mut duplicates = Vec::new();
    for (index, draft) in drafts.iter_mut().enumerate() {
        if let Ok(record) = draft
            && let Err(refusal) = books.check(record).and_then(|()| apply_discount(record, &books, &issuers))
        {
            if refusal == Refusal::AlreadyClaimed {
                duplicates.push((index, (record.details.lines[0].stock, &batch[index].customer)));
            }
            *draft = Err(refusal.into());
        }
    }

    let owners: Vec<_> = duplicates.iter().map(|&(_, owner)| owner).collect();
    let winners: HashMap<_, _> = coupons::claims_of(db, &owners).await?.into_iter().collect();
    for (index, (stock, customer)) in duplicates {
        if let Err(problem) = &mut drafts[index] {
            problem.0.claim_id = winners.get(&(stock, customer.clone())).copied();
        }
    }
    Ok((books, drafts.into_iter().map(|draft| draft.map_or_else(Stage::refused, Stage::Candidate)).collect()))
}

fn apply_discount(order: &mut Record, books: &Books, issuers: &[Campaign]) -> Result<(), Refusal> {
    let Some(code) = order.details.coupon else { return Ok(()) };
    let issuer = issuers.iter().find(|campaign| campaign.stock.id == books.coupons[&code].stock);
    if let Some(discount) = issuer.and_then(|campaign| campaign.discount.as_ref()) {
        let amount = discount.on(&order.details.lines).filter(|_| discount.is_valid(books.now));
        Arc::make_mut(&mut order.details).discount = amount.ok_or(Refusal::CouponInvalid)?;
    }
    Ok(())
}

/// The products and campaigns that a batch names. Nothing is cached, so a change governs the very next request.
struct Shelf {
    books: Books,
    products: HashMap<Sku, Product>,
    campaigns: HashMap<CampaignId, Campaign>,
    currency: Currency,
}

impl Shelf {
    async fn read(db: &mut Db, batch: &[Request], currency: Currency) -> store::Result<Self> {
        let (mut skus, mut hold_ids, mut campaign_ids) = (HashSet::new(), Vec::new(), BTreeSet::new());
        for request in batch {
            match &request.ask {
                Ask::Order { lines, holds, .. } => {
                    skus.extend(lines.keys());
                    hold_ids.extend(holds);
                }
                Ask::Hold { sku, .. } => skus.extend([sku]),
                Ask::Claim { campaign, .. } => campaign_ids.extend([*campaign]),
            }
        }
        let mut holds = requests::by_ids(db, &hold_ids, Lock::None).await?;
        holds.retain(|record| record.kind == Kind::Hold);
        skus.extend(holds.iter().flat_map(|hold| &hold.details.lines).filter_map(|line| line.sku.as_ref()));
        let products = products::by_skus(db, &Vec::from_iter(skus)).await?;
        let campaigns = campaigns::by_ids(db, &Vec::from_iter(campaign_ids)).await?;

        let mut books = Books::at(db.now().await?);
        let stocks = products.iter().map(|product| &product.stock).chain(campaigns.iter().map(|it| &it.stock));
        books.stocks = stocks.map(|stock| (stock.id, stock.clone())).collect();
        books.holds = holds.into_iter().map(|hold| (hold.id, hold)).collect();
        Ok(Self {
            books,
            products: products.into_iter().map(|product| (product.sku.clone(), product)).collect(),
            campaigns: campaigns.into_iter().map(|campaign| (campaign.id, campaign)).collect(),
            currency,
        })
    }

    fn draft(&self, request: &Request, id: RecordId) -> Result<Record> {
        let details = match &request.ask {
            Ask::Order { lines, holds, coupon, metadata } => Details {
                lines: self.order_lines(request, lines, holds)?,
                holds: holds.iter().copied().collect(),
                coupon: coupon.or_refuse(Refusal::CouponInvalid)?,
                currency: self.currency.to_string(),
                metadata: metadata.clone(),
                ..Details::default()
            },
            Ask::Hold { sku, quantity } => {
                let product = self.product(sku)?;
                let line = Line { seconds: Some(product.hold_seconds), price: 0, ..self.line(product, *quantity, 0)? };
                Details { lines: vec![line], ..Details::default() }
            }
            Ask::Claim { campaign, invitation } => {
                let campaign = self.campaigns.get(campaign).ok_or_else(|| Problem::not_found("campaign"))?;
                campaign.check_open(self.books.now)?;
                let invitation = invitation.or_refuse(Refusal::InvitationInvalid)?;
                if campaign.invitation_required && invitation.is_none() {
                    return Err(Refusal::InvitationInvalid.into());
                }
                let stock = campaign.stock.id;
                let line = Line { stock, sku: None, quantity: 1, held: 0, price: 0, limit: Some(1), seconds: None };
                Details { lines: vec![line], campaign: Some(campaign.id), invitation, ..Details::default() }
            }
        };
        let Request { customer, key, fingerprint, ask } = request;
        let (customer, details) = (customer.clone(), Arc::new(details));
        Ok(Record {
            id,
            kind: ask.kind(),
            customer,
            key: *key,
            fingerprint: *fingerprint,
            details,
            state: State::PENDING,
        })
    }

    /// One line a product, holding its plain and its held units together.
    fn order_lines(
        &self,
        request: &Request,
        plain: &BTreeMap<Sku, i64>,
        holds: &BTreeSet<RecordId>,
    ) -> Result<Vec<Line>> {
        let mut units: BTreeMap<&Sku, (i64, i64)> = plain.iter().map(|(sku, wanted)| (sku, (*wanted, 0))).collect();
        for id in holds {
            let hold = self.books.holds.get(id).filter(|hold| hold.customer == request.customer);
            let line = hold.and_then(|hold| hold.details.lines.first()).ok_or(Refusal::HoldInvalid)?;
            units.entry(line.sku.as_ref().ok_or(Refusal::HoldInvalid)?).or_default().1 += line.quantity;
        }
        // A mistyped SKU is reported ahead of any other line's closed window.
        let products: Vec<_> = units.keys().map(|sku| self.product(sku)).collect::<Result<_>>()?;
        products
            .into_iter()
            .zip(units.values())
            .map(|(product, &(wanted, held))| self.line(product, wanted, held))
            .collect()
    }

    fn product(&self, sku: &Sku) -> Result<&Product> {
        let unknown = || Problem::from(Refusal::UnknownSku).saying(format!("There is no product with the SKU {sku}."));
        self.products.get(sku).ok_or_else(unknown)
    }

    fn line(&self, product: &Product, wanted: i64, held: i64) -> Result<Line> {
        if wanted > 0 {
            product.stock.terms.check_open(self.books.now)?;
        }
        Ok(Line {
            stock: product.stock.id,
            sku: Some(product.sku.clone()),
            quantity: wanted + held,
            held,
            price: product.price,
            limit: product.stock.terms.limit,
            seconds: product.payment_seconds,
        })
    }
}
