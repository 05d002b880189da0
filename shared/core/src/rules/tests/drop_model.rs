//! A simple model of two consecutive drops of the same products. It keeps no counts and no queues, and scans all records
//! for each answer.

use std::collections::{BTreeMap, BTreeSet};

use crate::domain::{Status::*, *};

#[derive(Default)]
pub struct Model {
    /// The records in order of arrival, which is also the order of each line.
    pub records: Vec<Record>,
    /// The exchanges whose old units went back to a drop's capacity, so that the new units take their place there.
    pub replacements: BTreeSet<RecordId>,
}

/// What one drop could still give out.
pub struct Room<'a> {
    drop: &'a ProductDrop,
    is_strict: bool,
    stocks: BTreeMap<StockId, Stock>,
    /// The units of each product that were held or sold through the drop, without the exchanges.
    given: BTreeMap<StockId, i64>,
    replacements: i64,
}

/// An entry's status, its reason, and the choice that it is offered.
pub type Outcome = (Status, Option<Refusal>, Option<u8>);

impl Room<'_> {
    pub fn given(&self, stock: StockId) -> i64 {
        self.given[&stock]
    }

    pub fn given_in_all(&self) -> i64 {
        self.given.values().sum::<i64>() + self.replacements
    }

    fn left_in_all(&self) -> i64 {
        self.drop.terms.capacity.map_or(1_000, |capacity| capacity - self.given_in_all())
    }

    fn left(&self, stock: StockId) -> i64 {
        let of_item = self.drop.item(stock).units.map_or(1_000, |units| units - self.given[&stock]);
        self.stocks[&stock].available.min(of_item).min(self.left_in_all())
    }

    /// Whether an entry could get these units now or, under strict order, once the drop's other units have come back.
    fn is_claimed_by(&self, Choice { stock, quantity, .. }: &Choice) -> bool {
        let limits = [
            self.drop.item(*stock).units,
            self.drop.terms.capacity,
            Some(self.stocks[stock].available + self.given[stock]),
        ];
        let could_ever_fit = limits.into_iter().flatten().all(|limit| *quantity <= limit);
        *quantity <= self.left(*stock) || self.is_strict && self.left(*stock) > 0 && could_ever_fit
    }
}

impl Model {
    pub fn with(&self, status: Status) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(move |record| record.state.status == status)
    }

    pub fn waiting_in(&self, drop: StockId) -> impl Iterator<Item = &Record> {
        self.with(Waiting).filter(move |entry| entry.drops().eq([drop]))
    }

    fn units(&self, drop: StockId, counts: impl Fn(&Record, &OrderLine) -> bool) -> i64 {
        let lines =
            self.records.iter().flat_map(|record| record.details.lines().iter().map(move |line| (record, line)));
        let own = lines
            .filter(|(record, line)| line.drop == Some(drop) && record.kind != Kind::Entry && counts(record, line));
        own.map(|(record, line)| record.units_of(line.stock)).sum()
    }

    pub fn room<'a>(&self, drop: &'a ProductDrop, stocks: &BTreeMap<StockId, Stock>, now: Timestamp) -> Room<'a> {
        let given = |&stock: &StockId| {
            (
                stock,
                self.units(drop.stock, |record, line| line.stock == stock && record.details.exchange_of().is_none()),
            )
        };
        Room {
            drop,
            is_strict: drop.terms.strict_order && now < drop.terms.ends_at,
            stocks: stocks.clone(),
            given: drop.members.iter().map(given).collect(),
            replacements: self.units(drop.stock, |record, _| self.replacements.contains(&record.id)),
        }
    }

    /// The customer's units in the drop, and whether they have let two of its holds or orders expire.
    pub fn share(&self, drop: StockId, customer: &CustomerId) -> (i64, bool) {
        let lapses = self.with(Expired).filter(|it| it.customer == *customer && it.drops().any(|own| own == drop));
        (self.units(drop, |record, _| record.customer == *customer), lapses.count() >= 2)
    }

    /// The free units of the stock that the drop's waiting entries have a claim on.
    pub fn claimed(&self, room: &Room, stock: StockId) -> i64 {
        let choices = self.waiting_in(room.drop.stock).flat_map(Record::choices);
        let claims = choices.filter(|choice| choice.stock == stock && room.is_claimed_by(choice));
        claims.map(|choice| choice.quantity).sum::<i64>().min(room.left(stock))
    }

    /// Whether these order lines of one drop fit into what its caps and its line leave.
    pub fn has_room_for(&self, room: &Room, lines: &[OrderLine]) -> bool {
        let on_sale = room.stocks.values().filter(|stock| stock.terms.active);
        let claimed_in_all: i64 = on_sale.map(|stock| self.claimed(room, stock.id)).sum();
        let wanted = || lines.iter().filter(|line| line.wanted() > 0);
        wanted().all(|line| {
            line.wanted() <= room.left(line.stock) - self.claimed(room, line.stock)
                && wanted().map(OrderLine::wanted).sum::<i64>() <= room.left_in_all() - claimed_in_all
        })
    }

    /// Returns what becomes of each waiting entry when the drop offers all that it can.
    pub fn offers(&self, mut room: Room) -> Vec<(RecordId, Outcome)> {
        let (mut kept_back, mut outcomes) = (BTreeSet::new(), Vec::new());
        for entry in self.waiting_in(room.drop.stock) {
            let (units, is_out) = self.share(room.drop.stock, &entry.customer);
            let is_claimed = |it: &Choice| {
                room.stocks[&it.stock].terms.active && !kept_back.contains(&it.stock) && room.is_claimed_by(it)
            };
            let claims = Vec::from_iter((0..).zip(entry.choices()).filter(|(_, choice)| is_claimed(choice)));
            let outcome = match claims.iter().find(|(_, choice)| choice.quantity <= room.left(choice.stock)) {
                _ if claims.is_empty() => (Waiting, None, None),
                _ if is_out => (Lost, Some(Refusal::TooManyStrikes), None),
                _ if Some(units + claims[0].1.quantity) > room.drop.terms.limit_per_customer => {
                    (Lost, Some(Refusal::LimitReached), None)
                }
                None if room.left_in_all() < claims[0].1.quantity => {
                    kept_back.extend(&room.drop.members);
                    (Waiting, None, None)
                }
                None => {
                    kept_back.extend(claims.iter().map(|(_, choice)| choice.stock));
                    (Waiting, None, None)
                }
                Some((index, choice)) => {
                    room.stocks.get_mut(&choice.stock).unwrap().available -= choice.quantity;
                    *room.given.get_mut(&choice.stock).unwrap() += choice.quantity;
                    (Offered, None, Some(*index))
                }
            };
            outcomes.push((entry.id, outcome));
        }
        outcomes
    }
}
