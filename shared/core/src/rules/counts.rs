//! Every change of a stock's counts is made here, and leaves a ledger entry.

use super::{Books, Conflict, LedgerSum};
use crate::domain::{
    Counts, CustomerId, Kind, LedgerEntry, LedgerKind, MAX_STOCK, OrderLine, Record, RecordId, Stock, StockId, Terms,
};

/// Which of a stock's counts holds a unit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bucket {
    Available,
    Held,
    Sold,
}

impl Bucket {
    fn of(record: &Record) -> Self {
        if record.kind == Kind::Hold { Self::Held } else { Self::Sold }
    }
}

impl Books {
    /// Adds units or writes them off, at an operator's request.
    pub fn adjust(&mut self, stock: StockId, delta: i64, note: Option<String>) -> Result<(), Conflict> {
        match self.stocks[&stock].available + delta {
            ..0 => return Err(Conflict::InsufficientStock),
            after if after > MAX_STOCK && delta > 0 => return Err(Conflict::TooMuchStock),
            _ if delta == 0 => return Ok(()),
            _ => {}
        }
        self.revise(stock).available += delta;
        self.changes.replenished.insert(stock);
        let kind = if delta > 0 { LedgerKind::Increase } else { LedgerKind::Decrease };
        self.enter(stock, kind, delta).note = note;
        Ok(())
    }

    /// Sets the stock's counts, and adds a ledger entry that brings the ledger's sums to the same counts.
    pub fn correct(&mut self, id: StockId, ledger: &LedgerSum, counts: Counts, note: String) {
        self.changes.replenished.insert(id);
        let stock = self.revise(id);
        (stock.available, stock.held, stock.sold) = (counts.available, counts.held, counts.sold);
        (stock.ledger_sequence, stock.ledger_balance) = (ledger.sequence, ledger.counts.available);
        let entry = self.enter(id, LedgerKind::Correction, counts.available - ledger.counts.available);
        entry.held_delta = counts.held - ledger.counts.held;
        entry.sold_delta = counts.sold - ledger.counts.sold;
        entry.note = Some(note);
    }

    /// Records a sale of zero units for each stock, to test whether the stock can be written. It is never committed.
    pub fn probe_sale(&mut self) {
        let reference = RecordId::first_at(self.now);
        for stock in Vec::from_iter(self.stocks.keys().copied()) {
            self.move_units(stock, 0, (Bucket::Available, Bucket::Sold), LedgerKind::Order, reference);
        }
    }

    /// Advances the position of a campaign's next code to at least `position`.
    pub fn skip_codes_to(&mut self, stock: StockId, position: i64) {
        let stock = self.revise(stock);
        stock.taken = stock.taken.max(position);
    }

    /// Sets the stock's terms. This raises the stock's version, as every other change does.
    pub fn set_terms(&mut self, stock: StockId, terms: Terms) {
        self.revise(stock).terms = terms;
        self.changes.replenished.insert(stock);
    }

    pub(super) fn move_units(
        &mut self,
        stock: StockId,
        units: i64,
        (from, to): (Bucket, Bucket),
        kind: LedgerKind,
        reference: RecordId,
    ) {
        let delta = |bucket| units * (i64::from(to == bucket) - i64::from(from == bucket));
        let counts = self.revise(stock);
        counts.available += delta(Bucket::Available);
        // A count is too low only after a manual edit. That must not block the return of units. The audit reports it.
        counts.held = (counts.held + delta(Bucket::Held)).max(0);
        counts.sold = (counts.sold + delta(Bucket::Sold)).max(0);
        if from == Bucket::Available {
            counts.taken += units;
        }
        if to == Bucket::Available {
            self.changes.replenished.insert(stock);
        }
        let entry = self.enter(stock, kind, delta(Bucket::Available));
        entry.reference = Some(reference);
        entry.held_delta = delta(Bucket::Held);
        entry.sold_delta = delta(Bucket::Sold);
    }

    /// Gives the record units of one of its order lines, and counts them toward its customer's limits.
    pub(super) fn give_units(&mut self, record: &Record, line: &OrderLine, units: i64, from: Bucket, kind: LedgerKind) {
        self.move_units(line.stock, units, (from, Bucket::of(record)), kind, record.id);
        self.count_units_of(record, line, units);
        if let Some(drop) = line.drop.filter(|_| from == Bucket::Available).and_then(|drop| self.revise_drop(drop)) {
            *drop.tally.caps.taken.entry(line.stock).or_default() += units;
        }
    }

    /// Puts units of one of the record's order lines back on sale.
    pub(super) fn return_units(&mut self, record: &Record, line: &OrderLine, units: i64, kind: LedgerKind) {
        // A stock's row is missing only if someone deleted it manually.
        if self.stocks.contains_key(&line.stock) {
            self.move_units(line.stock, units, (Bucket::of(record), Bucket::Available), kind, record.id);
            self.count_units_of(record, line, -units);
        }
    }

    /// Adds `units`, which may be negative, to the counts toward the limits and caps of the order line. The product's
    /// usage is tracked only for records that were accepted before the stock's `usage_before`.
    pub(super) fn count_units_of(&mut self, record: &Record, line: &OrderLine, units: i64) {
        if record.created_at() < self.stocks[&line.stock].usage_before {
            self.count_usage(line.stock, &record.customer, units);
        }
        if let Some(drop) = line.drop {
            self.revise_entrant(drop, &record.customer).units += units;
            if let Some(drop) = self.revise_drop(drop) {
                drop.tally.caps.add(line, units);
                drop.tally.early_units += if line.early { units } else { 0 };
            }
        }
    }

    /// Adds `units`, which may be negative, to the units that count toward a customer's limit on a product.
    pub fn count_usage(&mut self, stock: StockId, customer: &CustomerId, units: i64) {
        *self.usage.entry((stock, customer.clone())).or_default() += units;
        *self.changes.usage.entry((stock, customer.clone())).or_default() += units;
    }

    fn revise(&mut self, id: StockId) -> &mut Stock {
        let stock = self.stocks.get_mut(&id).expect("a stock is locked before it is changed");
        if self.changes.stocks.insert(id) {
            stock.version += 1;
        }
        stock
    }

    fn enter(&mut self, id: StockId, kind: LedgerKind, delta: i64) -> &mut LedgerEntry {
        let created_at = self.now;
        let stock = self.revise(id);
        let before = stock.ledger_balance;
        stock.ledger_sequence += 1;
        stock.ledger_balance += delta;
        let entry = LedgerEntry {
            sequence: stock.ledger_sequence,
            kind,
            delta,
            before,
            after: stock.ledger_balance,
            reference: None,
            note: None,
            created_at,
            held_delta: 0,
            sold_delta: 0,
        };
        &mut self.changes.ledger.push_mut((id, entry)).1
    }
}
