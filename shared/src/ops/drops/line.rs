//! Serves the lines: offers available units to waiting entries, and ends the entries that still wait at a drop's end.

use std::{collections::BTreeSet, time::Duration};

use firstcome_core::{
    domain::{ChannelId, Kind, ProductDrop, Refusal, Status, StockId, Task},
    rules::{Catalogue, LineHead, LineWork, Round},
};

use crate::{
    ops::{
        Service,
        books::locked::LockedBooks,
        sale::{MAX_SETTLED, first_left_out},
    },
    runtime::ids,
    store::{
        Error, Page, Result, Workload, choices, customers, drops, installation, outbox, products, retry_conflicts,
        search, uptime,
    },
    work::isolation::run_each_isolated,
};

/// How many more entries are read than there are units to offer, because some entries will turn out to have lost.
const SPARE_ENTRIES: usize = 8;
/// Backpressure from mail: no more offer mails may wait than were sent in the latest period of this length. So each
/// mail waits about this long.
const MAIL_DELAY: Duration = Duration::from_secs(1);
/// This many offer mails may always wait, so that offers can begin when no mail has been sent yet.
const FEWEST_MAILS: i64 = 4;
/// One mail that waits for a retry does not block offers. But offers stop after this many mails have failed in a row.
const MOST_FAILURES: usize = 16;

/// The result of one attempt to serve a line.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Idle,
    /// The line has work, but must wait for an API replica, the mail server, the drop's pace or a pending request.
    Waiting,
    Moved,
    /// The line has moved, but the entries that were read did not use all the available units.
    MovedTooLittle,
}

/// Serves the due lines one after another, until none moves. Returns how many times a line moved.
pub async fn serve_lines(service: &Service) -> Result<usize> {
    let mut turns = 0;
    loop {
        let mut db = service.store.connect(Workload::Sale).await?;
        let due = Vec::from_iter(drops::due_lines(&mut db).await?.into_iter().map(|(stock, _)| stock));
        // The rules make no offers during an outage, so there is no need to take any lock.
        if due.is_empty() || uptime::read(&mut db).await.map(|(now, uptime)| !uptime.is_serving(now))? {
            return Ok(turns);
        }
        drop(db);
        match run_each_isolated(service, Task::Serve, &due, |stock| serve_line(service, stock)).await? {
            0 => return Ok(turns),
            more => turns += more,
        }
    }
}

/// Returns 1 if the line has moved.
pub(in crate::ops) async fn serve_line(service: &Service, stock: StockId) -> Result<usize> {
    let progress = retry_conflicts(|| move_once(service, stock, SPARE_ENTRIES)).await?;
    if progress == Progress::MovedTooLittle {
        // Many entries at the front of the line have lost or want another product, so read further.
        retry_conflicts(|| move_once(service, stock, MAX_SETTLED)).await?;
    }
    Ok(matches!(progress, Progress::Moved | Progress::MovedTooLittle).into())
}

async fn move_once(service: &Service, stock: StockId, spare_entries: usize) -> Result<Progress> {
    let (mut locked, drop) = LockedBooks::of_drop(service, stock).await?;
    let now = locked.books.now;
    let progress = match drop.line_work(now) {
        None => Progress::Idle,
        Some(LineWork::Close(reason)) => close_line(&mut locked, &drop, reason).await?,
        Some(LineWork::Offer { is_last }) => match make_offers(&mut locked, &drop, spare_entries).await? {
            Progress::Idle if is_last => {
                // A pending entry that was accepted before the drop's end may still get an offer.
                let pending = first_left_out(service, &mut locked.tx, &[stock], &[], drop.terms.ends_at).await?;
                if pending.is_empty() {
                    close_line(&mut locked, &drop, Refusal::Ended).await?
                } else {
                    Progress::Waiting
                }
            }
            progress => progress,
        },
    };
    match progress {
        Progress::Idle => drops::set_due_at(&mut locked.tx, stock, drop.line_due_at(now)).await?,
        Progress::Waiting => {}
        Progress::Moved | Progress::MovedTooLittle => drops::set_due_at(&mut locked.tx, stock, Some(now)).await?,
    }
    locked.commit(service).await.map(|_| progress)
}

/// Under strict order, the first entries may only keep their products from the entries behind them. The line is then
/// read again without those products, so that a long queue for one product does not hide the queues for the others.
async fn make_offers(locked: &mut LockedBooks, drop: &ProductDrop, spare_entries: usize) -> Result<Progress> {
    let mut round = Round::default();
    loop {
        let kept_back = round.kept_back.len();
        match offer_to_head(locked, drop, spare_entries, &mut round).await? {
            Progress::Idle if round.kept_back.len() > kept_back => {}
            progress => return Ok(progress),
        }
    }
}

/// Reads the queues only for the products and quantities that the available units can serve.
async fn offer_to_head(
    locked: &mut LockedBooks,
    drop: &ProductDrop,
    spare_entries: usize,
    round: &mut Round,
) -> Result<Progress> {
    let (servable, pace) = (locked.books.servable_queues(drop, round), drop.offers_allowed(locked.books.now));
    let queues = Vec::from_iter(servable.iter().map(|(stock, quantity)| (stock.id, *quantity)));
    let by_stock = servable.chunk_by(|one, other| one.0.id == other.0.id);
    let units: i64 = by_stock.map(|queues| drop.available(queues[0].0)).sum();
    if queues.is_empty() {
        return Ok(Progress::Idle);
    } else if !locked.books.uptime.is_serving(locked.books.now) || pace == 0 {
        return Ok(Progress::Waiting);
    }
    round.mails = mail_budget(locked).await?;
    let mut head = LineHead::new(&queues, MAX_SETTLED.min(round.mails.min(pace).min(units as usize) + spare_entries));
    while let parts @ [_, ..] = head.to_read() {
        let read = choices::in_parts(&mut locked.tx, drop.stock, parts).await?;
        head.add(read);
    }
    let head = head.into_choices();
    let entries = Vec::from_iter(BTreeSet::from_iter(head.iter().map(|choice| choice.entry)));
    locked.read_entries(&entries).await?;

    let LockedBooks { tx, books, mailable, .. } = locked;
    let products = products::without_drops(tx, &drop.members).await?;
    let currency = installation::currency(tx).await?.ok_or(Error::MissingRow)?;
    let catalogue = Catalogue {
        blocked: customers::blocked_among(tx, &Vec::from_iter(books.entries.values().map(|it| &it.customer))).await?,
        ..Catalogue::of(currency, products)
    };
    round.mailable = mailable.clone();
    let hold_ids = Vec::from_iter(ids::consecutive(books.now).take(entries.len()));
    books.make_offers(drop.stock, &catalogue, &head, &hold_ids, round);
    let has_moved = !books.changes.records.is_empty() || !books.changes.ended_choices.is_empty();
    let has_more = !books.servable_queues(&books.drops[&drop.stock], round).is_empty();
    Ok(match (has_moved, round.is_throttled) {
        (false, false) => Progress::Idle,
        (false, true) => Progress::Waiting,
        (true, false) if has_more => Progress::MovedTooLittle,
        (true, _) => Progress::Moved,
    })
}

/// How many more offers can be mailed without waiting long.
async fn mail_budget(LockedBooks { tx, books, .. }: &mut LockedBooks) -> Result<usize> {
    if !installation::sends_mail(tx).await? {
        return Ok(MAX_SETTLED);
    } else if outbox::have_failed_in_a_row(tx, ChannelId::OFFER_MAIL, MOST_FAILURES).await? {
        return Ok(0);
    }
    let (waiting, sent) =
        outbox::count_due_and_delivered(tx, ChannelId::OFFER_MAIL, books.now.minus(MAIL_DELAY), MAX_SETTLED).await?;
    Ok((sent.max(FEWEST_MAILS) - waiting).max(0) as usize)
}

async fn close_line(locked: &mut LockedBooks, drop: &ProductDrop, reason: Refusal) -> Result<Progress> {
    let filter =
        search::Filter { status: Some(Status::Waiting), stock: Some(drop.stock), ..search::Filter::of(Kind::Entry) };
    let waiting @ [_, ..] = &search::ids(&mut locked.tx, &filter, &Page::first(MAX_SETTLED)).await?[..] else {
        return Ok(Progress::Idle);
    };
    locked.read_entries(waiting).await?;
    let entries = Vec::from_iter(waiting.iter().filter_map(|id| locked.books.entries.get(id)).cloned());
    locked.books.close_line(drop, &entries, reason);
    Ok(Progress::Moved)
}
