//! Every change of stock goes this way: lock the rows, let the rules decide, and write it all in one commit.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use firstcome_core::{
    domain::{Author, CustomerId, Kind, Record, RecordId, Refusal, Status, Stock, StockId},
    rules::{Books, Committed},
};

use crate::{
    ops::{Service, journal, letters},
    runtime::METRICS,
    store::{
        Error, Lock, Result, Tx, Workload, campaigns, codes, coupons, customers, deadlines, invitations, ledger,
        payments, pending, records, stocks, usage,
    },
};

/// Books whose rows are locked. Nothing is written until `commit`.
pub struct LockedBooks {
    pub books: Books,
    pub tx: Tx,
    /// The stocks that were wanted, and that another transaction does not let go of.
    pub stuck: BTreeSet<StockId>,
    /// Who asked for each record's change, where that is not the system.
    pub authors: HashMap<RecordId, Author>,
    /// Those of the records' customers who can be mailed.
    mailable: HashSet<CustomerId>,
}

impl LockedBooks {
    /// For books whose rows this transaction has locked.
    pub fn new(tx: Tx, books: Books) -> Self {
        Self { books, tx, stuck: BTreeSet::new(), authors: HashMap::new(), mailable: HashSet::new() }
    }

    /// Locks one stock, to change its count or its settings.
    pub async fn of_stock(service: &Service, id: StockId, workload: Workload) -> Result<Self> {
        let mut tx = service.store.begin(workload).await?;
        match lock_stocks(service, &mut tx, [id].into()).await? {
            (stocks, _) if !stocks.is_empty() => Self::around(tx, stocks).await,
            (_, stuck) if !stuck.is_empty() => Err(Error::Locked),
            _ => Err(Error::MissingRow),
        }
    }

    /// For stocks that this transaction has locked or made.
    pub async fn around(mut tx: Tx, stocks: Vec<Stock>) -> Result<Self> {
        let books =
            Books { stocks: stocks.into_iter().map(|stock| (stock.id, stock)).collect(), ..Books::at(tx.now().await?) };
        Ok(Self::new(tx, books))
    }

    /// Locks all that these records, themselves locked, could take or give back. Removes from `batch` those whose
    /// rows are stuck in another transaction.
    pub async fn of_records(service: &Service, mut tx: Tx, batch: &mut Vec<Record>, lock: Lock) -> Result<Self> {
        let to_mail: Vec<_> = batch.iter().filter(|_| service.sends_mail).map(|record| &record.customer).collect();
        // Before any stock is locked, to keep that lock short.
        let mailable = customers::mailable_among(&mut tx, &to_mail).await?;
        let mut books = Books::default();

        let hold_ids: Vec<_> = pending(batch).flat_map(|order| order.details.holds()).copied().collect();
        books.holds =
            records::by_ids(&mut tx, &hold_ids, lock).await?.into_iter().map(|hold| (hold.id, hold)).collect();
        if lock == Lock::Skip {
            let has_holds = |order: &Record| order.details.holds().iter().all(|id| books.holds.contains_key(id));
            batch.retain(|record| record.state.status != Status::Pending || has_holds(record));
        }

        let (stocks, stuck) = lock_stocks(service, &mut tx, batch.iter().flat_map(Record::stocks).collect()).await?;
        books.stocks = stocks.into_iter().map(|stock| (stock.id, stock)).collect();
        batch.retain(|record| !record.stocks().any(|stock| stuck.contains(&stock)));

        let mut codes: BTreeSet<_> = batch.iter().filter_map(Record::coupon).collect();
        books.coupons = coupons::by_codes(&mut tx, &codes, lock).await?.into_iter().map(|it| (it.code, it)).collect();
        if lock == Lock::Skip {
            codes.retain(|code| !books.coupons.contains_key(code));
            let skipped = coupons::by_codes(&mut tx, &codes, Lock::None).await?;
            batch.retain(|record| skipped.iter().all(|coupon| record.coupon() != Some(coupon.code)));
        }

        read_under_stock_locks(&mut tx, &mut books, batch).await?;
        books.now = tx.now().await?;
        Ok(Self { stuck, mailable, ..Self::new(tx, books) })
    }

    /// Writes all that the rules have decided, and tells Redis.
    pub async fn commit(mut self, service: &Service) -> Result<Committed> {
        let committed = self.write().await?;
        self.tx.commit().await?;
        METRICS.count_outcomes(&committed.records);
        service.gate.tell(&committed).await;
        Ok(committed)
    }

    /// Shows whether `commit` would work, and changes nothing.
    pub async fn try_and_undo(mut self) -> Result<()> {
        self.write().await?;
        self.tx.roll_back().await
    }

    async fn write(&mut self) -> Result<Committed> {
        let Self { books, tx, authors, mailable, .. } = self;
        let changes = std::mem::take(&mut books.changes);
        let stocks: Vec<_> = changes.stocks.iter().filter_map(|id| books.stocks.remove(id)).collect();
        if !records::update_with_stocks(tx, &changes.records, &stocks).await? {
            METRICS.version_conflicts.inc();
            return Err(Error::VersionMiss);
        }
        ledger::append(tx, &changes.ledger).await?;
        usage::add(tx, &changes.usage).await?;
        payments::add(tx, &changes.records).await?;
        deadlines::add(tx, &changes.records).await?;
        coupons::insert(tx, &changes.issued_coupons).await?;
        for code in &changes.changed_coupons {
            coupons::update(tx, &books.coupons[code]).await?;
        }
        invitations::consume(tx, &changes.consumed_invitations, books.now).await?;
        let changed = changes.records.iter().map(|change| &change.record);
        let duplicates = count_by_stock(changed.filter(|claim| claim.state.reason == Some(Refusal::AlreadyClaimed)));
        campaigns::count_duplicates(tx, &duplicates).await?;
        journal::note_steps(tx, &changes.records, authors, books.now).await?;
        letters::tell_outcomes(tx, &changes.records, mailable, authors, books.now).await?;
        pending::remove(tx, &changes.records).await?;
        Ok(Committed { stocks, records: changes.records })
    }
}

/// Returns the stocks that it could lock, and those that are still stuck. It does not wait for a stock that was part
/// of a lock timeout, so one stuck row holds up no other product.
async fn lock_stocks(
    service: &Service,
    tx: &mut Tx,
    ids: BTreeSet<StockId>,
) -> Result<(Vec<Stock>, BTreeSet<StockId>)> {
    let (mut suspected, trusted): (Vec<_>, Vec<_>) = {
        let stuck = service.stuck_stocks.lock();
        ids.into_iter().partition(|id| stuck.contains(id))
    };
    let locked = stocks::by_ids(tx, &trusted, Lock::Wait).await;
    if let Err(Error::Locked) = locked {
        service.stuck_stocks.lock().extend(&trusted);
    }
    let mut locked = locked?;
    let freed = stocks::by_ids(tx, &suspected, Lock::Skip).await?;
    let freed_ids: BTreeSet<_> = freed.iter().map(|stock| stock.id).collect();
    if !freed.is_empty() {
        service.stuck_stocks.lock().retain(|id| !freed_ids.contains(id));
    }
    locked.extend(freed);
    suspected.retain(|id| !freed_ids.contains(id));
    let stuck = stocks::by_ids(tx, &suspected, Lock::None).await?;
    Ok((locked, stuck.iter().map(|stock| stock.id).collect()))
}

/// Usage, claims, invitations and codes change only under their stock's lock, so they need none of their own.
async fn read_under_stock_locks(tx: &mut Tx, books: &mut Books, batch: &[Record]) -> Result<()> {
    let limited = |of_claims: bool| -> Vec<_> {
        let records = pending(batch).filter(|record| (record.kind == Kind::Claim) == of_claims);
        let lines = records.flat_map(|record| record.details.lines().iter().map(move |line| (line, &record.customer)));
        lines.filter(|(line, _)| line.limit.is_some()).map(|(line, customer)| (line.stock, customer)).collect()
    };
    books.usage = usage::of(tx, &limited(false)).await?;
    books.claims = coupons::claims_of(tx, &limited(true)).await?;

    let ids: Vec<_> = pending(batch).filter_map(|claim| claim.details.invitation()).collect();
    books.invitations = invitations::by_ids(tx, &ids).await?.into_iter().map(|it| (it.id, it)).collect();
    for (stock, claims) in count_by_stock(pending(batch).filter(|record| record.kind == Kind::Claim)) {
        if let Some(stock) = books.stocks.get(&stock) {
            books.codes.insert(stock.id, codes::next(tx, stock, claims).await?.into());
        }
    }
    Ok(())
}

fn pending(records: &[Record]) -> impl Iterator<Item = &Record> {
    records.iter().filter(|record| record.state.status == Status::Pending)
}

fn count_by_stock<'a>(records: impl Iterator<Item = &'a Record>) -> BTreeMap<StockId, usize> {
    let mut counts = BTreeMap::new();
    records.flat_map(Record::stocks).for_each(|stock| *counts.entry(stock).or_default() += 1);
    counts
}
