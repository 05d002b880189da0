//! Moves the lines: makes offers of free units, and at a drop's end tells those who still wait.

use std::collections::HashMap;

use firstcome_core::{
    domain::{DrawStatus, DropId, Kind, ProductDrop, Refusal, Status, StockId, Task, Timestamp},
    rules::{Catalogue, Queue},
};

use crate::{
    ops::{Service, books::locked::LockedBooks, isolation::one_by_one, sale::MAX_SETTLED},
    runtime::ids,
    store::{
        Db, Error, Lock, Page, Result, Workload, customers, drops, installation, products, retry_conflicts, search,
        stocks, wishes,
    },
};

/// A queue is read this far beyond its free units, since some of its entries will take another of their choices.
const SPARE_WISHES: usize = 8;

/// Serves the lines that are due, a commit of each in turn, until none is. Returns how many commits that took.
pub async fn serve_lines(service: &Service) -> Result<usize> {
    let mut commits = 0;
    loop {
        let waiting = drops::with_waiting(&mut service.store.connect(Workload::Sale).await?).await?;
        match one_by_one(service, Task::Serve, &waiting, |stock| serve_line(service, stock)).await? {
            0 => return Ok(commits),
            more => commits += more,
        }
    }
}

/// One commit's worth. Returns 1 if the line has moved.
pub(in crate::ops) async fn serve_line(service: &Service, stock: StockId) -> Result<usize> {
    // Nearly always there is nothing to do, and that is seen without a lock.
    let mut db = service.store.connect(Workload::Sale).await?;
    let (found, now) = (drops::by_stocks(&mut db, &[stock]).await?.pop().ok_or(Error::MissingRow)?, db.now().await?);
    if !is_due(&mut db, &found, now).await? {
        return Ok(0);
    }
    drop(db);
    retry_conflicts(|| async {
        let (mut locked, drop) = LockedBooks::of_drop(service, stock).await?;
        match locked.books.now >= drop.terms.ends_at {
            true => end_line(service, &mut locked, &drop).await?,
            false => make_offers(service, &mut locked, &drop).await?,
        }
        let changes = &locked.books.changes;
        let has_moved = !changes.records.is_empty() || !changes.ended_wishes.is_empty();
        locked.commit(service).await.map(|_| usize::from(has_moved))
    })
    .await
}

async fn is_due(db: &mut Db, drop: &ProductDrop, now: Timestamp) -> Result<bool> {
    let members = if drop.makes_offers(now) { &drop.members[..] } else { &[] };
    Ok(drop.is_due(now, stocks::by_ids(db, members, Lock::None).await?.iter()))
}

/// Reads only the queues that free units can serve.
async fn make_offers(service: &Service, locked: &mut LockedBooks, drop: &ProductDrop) -> Result<()> {
    let on_sale = drop.members.iter().filter_map(|id| locked.books.stocks.get(id)).filter(|stock| stock.terms.active);
    let servable = on_sale.flat_map(|stock| drop.tally.servable(stock).map(move |(quantity, _)| (stock, quantity)));
    let servable: Vec<_> = servable.collect();
    let most = (MAX_SETTLED / servable.len().max(1)).max(1);
    let limit = |available: i64, quantity| most.min((available / quantity) as usize + SPARE_WISHES);
    let wanted: Vec<_> =
        servable.iter().map(|(it, quantity)| (it.id, *quantity, limit(it.available, *quantity))).collect();

    let first = wishes::first(&mut locked.tx, drop.stock, &wanted).await?;
    let queues = first.chunk_by(|one, other| (one.stock, one.quantity) == (other.stock, other.quantity));
    let queues = queues.map(|all| Queue {
        wishes: all.to_vec(),
        is_cut: wanted.contains(&(all[0].stock, all[0].quantity, all.len())),
    });
    let queues: Vec<_> = queues.collect();
    locked.read_entries(service, &Vec::from_iter(first.iter().map(|wish| wish.entry))).await?;

    let LockedBooks { tx, books, .. } = locked;
    let products = products::by_stocks(tx, &drop.members).await?;
    let catalogue = Catalogue {
        currency: installation::currency(tx).await?.ok_or(Error::MissingRow)?,
        products: products.into_iter().map(|product| (product.sku.clone(), product)).collect(),
        campaigns: HashMap::new(),
        blocked: customers::blocked_among(tx, &Vec::from_iter(books.entries.values().map(|it| &it.customer))).await?,
    };
    books.make_offers(drop, &catalogue, &queues, &ids::ascending(books.now, first.len()));
    Ok(())
}

async fn end_line(service: &Service, locked: &mut LockedBooks, drop: &ProductDrop) -> Result<()> {
    // A draw that is under way is finished first, so that no entry gets its rank after it has lost.
    if drop.draw.status != DrawStatus::Drawn && !drop.lacks_value() {
        return Ok(());
    }
    let filter =
        search::Filter { status: Some(Status::Waiting), stock: Some(drop.stock), ..search::Filter::of(Kind::Entry) };
    let waiting = search::ids(&mut locked.tx, &filter, &Page::first(MAX_SETTLED)).await?;
    locked.read_entries(service, &waiting).await?;
    for entry in Vec::from_iter(locked.books.entries.values().cloned()) {
        locked.books.lose(&entry, Refusal::Ended);
    }
    Ok(())
}

/// How all lines stand, for the heartbeat.
#[derive(Clone, Default)]
pub struct Lines {
    pub waiting: i64,
    /// The drops that sell nothing until an operator gives their draw its value, with their names and starts.
    pub awaiting_value: Vec<(DropId, String, Timestamp)>,
    /// The drops on which a worker should be at work, each with how many had gone from its line, and since when.
    unmoved: HashMap<StockId, (i64, Timestamp)>,
}

impl Lines {
    pub(in crate::ops) async fn read(db: &mut Db, before: &Self, now: Timestamp) -> Result<Self> {
        let (mut lines, stocks) =
            (Self::default(), [drops::with_waiting(db).await?, drops::undrawn(db).await?].concat());
        let found = match drops::by_stocks(db, &stocks).await {
            // The job that meets it sets it aside, and names it.
            Err(Error::Damaged(_)) => return Ok(before.clone()),
            found => found?,
        };
        for drop in found {
            lines.waiting += drop.tally.count(Status::Waiting);
            let is_drawing =
                now >= drop.terms.starts_at && drop.draw.status != DrawStatus::Drawn && !drop.lacks_value();
            if drop.awaits_value(now) {
                lines.awaiting_value.push((drop.id, drop.name, drop.terms.starts_at));
            } else if is_drawing || is_due(db, &drop, now).await? {
                let served = [Status::Offered, Status::Ordered, Status::Lapsed, Status::Lost];
                let served = served.into_iter().map(|status| drop.tally.count(status)).sum();
                let known = before.unmoved.get(&drop.stock).filter(|(then, _)| *then == served);
                lines.unmoved.insert(drop.stock, known.copied().unwrap_or((served, now)));
            }
        }
        Ok(lines)
    }

    /// Since when the line that has stood longest has had work for a worker, and not moved.
    pub fn stalled_since(&self) -> Option<Timestamp> {
        self.unmoved.values().map(|(_, since)| *since).min()
    }
}
