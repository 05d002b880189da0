//! Closes a draw's list and ranks its entries. Every step is idempotent, so any worker may repeat it.

use std::collections::HashMap;

use firstcome_core::domain::{
    Choice, DrawStatus, DropMessage, Kind, Next, Place, ProductDrop, Record, RecordId, Run, Status, StockId, Task,
    hash_of_list, order_by_lot,
};

use super::mailing::publish;
use crate::{
    ops::{
        Service,
        books::locked::LockedBooks,
        sale::{MAX_SETTLED, Source, keeps_its_position, settle_batch},
    },
    runtime::{clock, ids},
    store::{
        Class, Error, Lock, Page, Result, Tx, Workload, choices,
        draws::{self, Wanted},
        drops, installation, pending, pending_in_drops, records, retry_conflicts,
    },
    work::{isolation::attempt, runs},
};

/// The number of entries per commit and per read.
const CHUNK: usize = 5_000;
const CALLED_OFF: Next = Next::Stopped("The drop was called off.");

/// Advances the draw as far as possible. The cursor counts the entries whose rank and choices are stored.
pub(in crate::ops) async fn make_draw(service: &Service, run: &mut Run) -> Result<()> {
    if finish_if_empty(service, run).await? {
        return Ok(());
    }
    let stock = run.key.stock;
    let (mut drop, mut list) = (read(service, stock).await?, None);
    if drop.draw.status == DrawStatus::Open && !drop.is_draw_abandoned() {
        let closed = match attempt(close(service, stock)).await {
            Ok(Some(closed)) => closed,
            Ok(None) => return abandon_if_called_off(service, run, Ok(())).await,
            Err(error) if error.class() == Class::Permanent => {
                return abandon_if_called_off(service, run, Err(error)).await;
            }
            Err(error) => return Err(error),
        };
        (drop, list) = (read(service, stock).await?, Some(closed));
    }
    if drop.is_draw_abandoned() {
        return stop(service, run, CALLED_OFF).await;
    }
    let Some(seed) = drop.draw.seed().filter(|_| !drop.lacks_value()) else {
        let next = match drop.value_needed_by() {
            end if end > run.due_at.unwrap_or(end).max(clock::now()) => {
                Next::Wait("The draw waits for its public value.", end)
            }
            _ => Next::Stopped("The drop ended before the draw got its public value."),
        };
        return stop(service, run, next).await;
    };
    let list = match list {
        Some(list) => list,
        None => List::read(service, stock).await?,
    };
    let entries_hash = drop.draw.entries_hash;
    let order = move || (entries_hash == Some(hash_of_list(&list.ids))).then(|| (order_by_lot(&seed, &list.ids), list));
    let ordered = tokio::task::spawn_blocking(order).await.map_err(|panic| Error::Panic(panic.to_string()))?;
    let Some((order, list)) = ordered else {
        let damage = Error::Damaged("tickets that differ from the published list of the draw".into());
        return abandon_if_called_off(service, run, Err(damage)).await;
    };

    let mut ranks = vec![0_u32; order.len()];
    order.iter().zip(1..).for_each(|(&index, rank)| ranks[index as usize] = rank);
    run.total = Some(order.len() as i64);
    for start in (run.cursor()?.unwrap_or(0)..order.len()).step_by(CHUNK) {
        let chunk = start..order.len().min(start + CHUNK);
        tokio::try_join!(
            write_ranks(service, &list.ids[chunk.clone()], &ranks[chunk.clone()]),
            write_choices(service, stock, &list, &order[chunk.clone()], start)
        )?;
        run.done = start as i64;
        runs::save_alone(service, run, chunk.len(), Next::at(chunk.end)).await?;
    }
    let mut tx = begin_and_wake_line(service, stock).await?;
    if !order.is_empty() && installation::sends_mail(&mut tx).await? {
        let message = DropMessage::after_draw(ids::generate(tx.now().await?));
        publish(&mut tx, stock, &message).await?;
    }
    draws::finish(&mut tx, stock).await?;
    run.done = order.len() as i64;
    runs::commit(tx, run, 0, Next::Done).await?;
    tracing::info!(id = %drop.id, entries = order.len(), "made the draw of a drop");
    Ok(())
}

/// Makes a draw without entries in one commit, because hundreds of deals may start together. Returns false for any other
/// draw.
async fn finish_if_empty(service: &Service, run: &mut Run) -> Result<bool> {
    let stock = run.key.stock;
    let LockedBooks { mut tx, books, .. } = LockedBooks::of_stock(service, stock, Workload::Change).await?;
    draws::lock(&mut tx, stock).await?;
    let ProductDrop { terms, draw, tally, .. } = drops::get(&mut tx, stock).await?;
    if draw.status != DrawStatus::Open
        || books.now < terms.starts_at
        || terms.called_off.is_some()
        || !pending_in_drops::before(&mut tx, &[stock], terms.starts_at).await?.is_empty()
        || !draws::tickets(&mut tx, stock, &Page::first(1)).await?.is_empty()
    {
        return tx.roll_back().await.map(|()| false);
    }
    draws::seal(&mut tx, stock).await?;
    draws::close(&mut tx, stock, 0, hash_of_list(&[])).await?;
    draws::finish(&mut tx, stock).await?;
    if tally.count(Status::Waiting) > 0 {
        drops::wake_lines(&mut tx, &[stock]).await?;
    }
    runs::commit(tx, run, 0, Next::Done).await.map(|()| true)
}

/// Handles a draw that cannot continue. Stops the run if an operator has called the drop off, and otherwise returns
/// `outcome`.
async fn abandon_if_called_off(service: &Service, run: &mut Run, outcome: Result<()>) -> Result<()> {
    let is_called_off = read(service, run.key.stock).await?.terms.called_off.is_some();
    if is_called_off { stop(service, run, CALLED_OFF).await } else { outcome }
}

async fn stop(service: &Service, run: &mut Run, next: Next) -> Result<()> {
    let mut tx = begin_and_wake_line(service, run.key.stock).await?;
    draws::clear_work_flag(&mut tx, run.key.stock).await?;
    runs::commit(tx, run, 0, next).await
}

/// Begins a transaction that changes the draw's status. It also makes the line due, because the change may create work.
async fn begin_and_wake_line(service: &Service, stock: StockId) -> Result<Tx> {
    let mut tx = LockedBooks::of_stock(service, stock, Workload::Change).await?.tx;
    drops::wake_lines(&mut tx, &[stock]).await.map(|()| tx)
}

async fn read(service: &Service, stock: StockId) -> Result<ProductDrop> {
    drops::get(&mut service.store.connect(Workload::Change).await?, stock).await
}

/// Closes the draw's list and returns it. Returns `None` if the list cannot be closed yet.
async fn close(service: &Service, stock: StockId) -> Result<Option<List>> {
    // Locking the drop waits for entrants who are leaving. Locking the draw waits for entries that are being stored.
    let seal = || async {
        let LockedBooks { mut tx, books, .. } = LockedBooks::of_stock(service, stock, Workload::Change).await?;
        let drop = drops::get(&mut tx, stock).await?;
        // The drop may have been postponed or called off just now.
        let has_started = drop.draw.is_sealed || books.now >= drop.terms.starts_at && !drop.is_draw_abandoned();
        if has_started && !drop.draw.is_sealed {
            draws::seal(&mut tx, stock).await?;
        }
        tx.commit().await.map(|()| has_started.then_some(drop))
    };
    let Some(drop) = retry_conflicts(seal).await? else { return Ok(None) };
    if !settle_pending(service, &drop).await? {
        return Ok(None);
    }
    let list = List::read(service, stock).await?;
    let (entries_hash, mut tx) = (hash_of_list(&list.ids), begin_and_wake_line(service, stock).await?);
    draws::close(&mut tx, stock, list.ids.len(), entries_hash).await?;
    tx.commit().await?;
    Ok(Some(list))
}

/// Settles the entries and early orders that were accepted before the start and that the queue has not delivered yet.
/// Returns false if any of them is still pending afterwards.
async fn settle_pending(service: &Service, drop: &ProductDrop) -> Result<bool> {
    let own = async |ids: &[RecordId]| {
        let found = readable_among(service, ids).await?;
        let is_own = |it: &&Record| {
            it.competes_in().contains(&drop.stock) && (it.kind == Kind::Entry || keeps_its_position(service, it))
        };
        Ok::<_, Error>(Vec::from_iter(found.iter().filter(is_own).map(|entry| entry.id)))
    };
    let mut page = Page::first(MAX_SETTLED);
    loop {
        let mut db = service.store.connect(Workload::Change).await?;
        let moments = pending::oldest(&mut db, drop.terms.starts_at, &page).await?;
        let Some(&(last, _)) = moments.last() else { return Ok(true) };
        let ids = pending::ids(&mut db, &moments).await?;
        std::mem::drop(db);
        if let entries @ [_, ..] = &own(&ids).await?[..] {
            settle_batch(service, entries.to_vec(), Source::Draw).await?;
            if !own(entries).await?.is_empty() {
                return Ok(false);
            }
        }
        page.after = Some(last);
    }
}

/// Returns the pending records among `ids`. It skips a record that is set aside and unreadable, because that record
/// could belong to any product and would otherwise block every draw.
async fn readable_among(service: &Service, ids: &[RecordId]) -> Result<Vec<Record>> {
    let db = &mut service.store.connect(Workload::Change).await?;
    let (set_aside, others): (Vec<_>, Vec<_>) = ids.iter().partition(|id| service.is_set_aside(Task::Settle(**id)));
    let mut found = records::pending_among(db, &others, Lock::None).await?;
    for id in set_aside {
        match records::pending_among(db, &[id], Lock::None).await {
            Err(Error::Damaged(_)) => {}
            read => found.extend(read?),
        }
    }
    Ok(found)
}

/// A draw's tickets, ordered by id. Many tickets have the same quantity and choices, so each combination is stored
/// once.
#[derive(Default)]
struct List {
    ids: Vec<RecordId>,
    /// For each id, its index in `kinds`.
    wanted: Vec<u32>,
    kinds: Vec<Wanted>,
}

impl List {
    async fn read(service: &Service, stock: StockId) -> Result<Self> {
        let (mut list, mut indexes) = (Self::default(), HashMap::new());
        loop {
            let page = Page { after: list.ids.last().copied(), limit: CHUNK };
            let tickets = draws::tickets(&mut service.store.connect(Workload::Report).await?, stock, &page).await?;
            if tickets.is_empty() {
                return Ok(list);
            }
            for (id, (quantity, mut stocks)) in tickets {
                stocks.sort_unstable();
                let index = indexes.entry((quantity, stocks)).or_insert_with_key(|wanted| {
                    list.kinds.push(wanted.clone());
                    list.kinds.len() as u32 - 1
                });
                list.ids.push(id);
                list.wanted.push(*index);
            }
        }
    }
}

/// Stores the ranks of one chunk. These chunks are in id order, which is the order of the table `records`.
async fn write_ranks(service: &Service, ids: &[RecordId], ranks: &[u32]) -> Result<()> {
    let places = Vec::from_iter(ids.iter().zip(ranks).map(|(&id, &rank)| (id, Place(rank.into()))));
    retry_conflicts(|| async {
        let mut tx = service.store.begin(Workload::Change).await?;
        records::set_places(&mut tx, &places).await?;
        tx.commit().await
    })
    .await
}

/// Stores the choices of one chunk. These chunks are in rank order, which is the order of the table `choices`. `before`
/// is the number of entries that rank ahead of this chunk.
async fn write_choices(service: &Service, drop: StockId, list: &List, order: &[u32], before: usize) -> Result<()> {
    let mut all = Vec::new();
    for (&index, rank) in order.iter().zip(before as i64 + 1..) {
        let (entry, (quantity, stocks)) = (list.ids[index as usize], &list.kinds[list.wanted[index as usize] as usize]);
        all.extend(stocks.iter().map(|&stock| Choice { drop, stock, quantity: *quantity, place: Place(rank), entry }));
    }
    all.sort_unstable();
    retry_conflicts(|| async {
        let mut tx = service.store.begin(Workload::Change).await?;
        choices::add(&mut tx, &all).await?;
        tx.commit().await
    })
    .await
}
