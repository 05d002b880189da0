//! Gives free units to the first waiting entries that they can serve, and ends a line.

use std::{collections::BTreeMap, sync::Arc};

use super::{Books, Catalogue};
use crate::domain::{
    Details, Fingerprint, HoldDetails, Kind, Line, Offered, Product, ProductDrop, Record, RecordId, Refusal,
    RequestKey, State, Status, Wish,
};

/// The first wishes for one stock and quantity, in order.
pub struct Queue {
    pub wishes: Vec<Wish>,
    /// Whether more may follow.
    pub is_cut: bool,
}

impl Books {
    /// Goes down the line as far as these queues show it whole. `hold_ids` must have one for each of their entries.
    pub fn make_offers(&mut self, drop: &ProductDrop, catalogue: &Catalogue, queues: &[Queue], hold_ids: &[RecordId]) {
        let mut line: BTreeMap<_, Vec<Wish>> = BTreeMap::new();
        for wish in queues.iter().flat_map(|queue| &queue.wishes) {
            line.entry((wish.place, wish.entry)).or_default().push(*wish);
        }
        let mut cuts: Vec<_> = queues.iter().filter(|queue| queue.is_cut).filter_map(|it| it.wishes.last()).collect();
        for (((place, id), wishes), hold) in line.into_iter().zip(hold_ids) {
            // Beyond a cut, an entry that has not been read may come first.
            cuts.retain(|last| self.stocks[&last.stock].available >= last.quantity);
            if cuts.iter().any(|last| last.place < place) {
                return;
            }
            match self.entries.get(&id).filter(|entry| entry.state.status == Status::Waiting).cloned() {
                Some(entry) => self.serve(drop, catalogue, &entry, *hold),
                // It left while the draw was writing its wishes.
                None => self.changes.ended_wishes.extend(wishes),
            }
        }
    }

    fn serve(&mut self, drop: &ProductDrop, catalogue: &Catalogue, entry: &Record, hold: RecordId) {
        let (Some(details), customer) = (entry.details.as_entry(), &entry.customer) else { return };
        let quantity = details.line.quantity;
        let products =
            (0..).zip(&details.choices).filter_map(|(choice, it)| Some((choice, catalogue.products.get(&it.sku)?)));
        let has_enough = |product: &Product| {
            self.stocks.get(&product.stock.id).is_some_and(|stock| stock.terms.active && stock.available >= quantity)
        };
        let free: Vec<_> = products.filter(|(_, product)| has_enough(product)).collect();
        let may_have = self.entrant(drop.stock, customer).may_have(quantity, drop.terms.limit_per_customer);
        match free.iter().find(|(_, it)| may_have && self.is_within_own_limit(it.stock.id, customer, quantity)) {
            _ if free.is_empty() => {}
            _ if catalogue.blocked.contains(customer) => self.lose(entry, Refusal::CustomerBlocked),
            None => self.lose(entry, Refusal::LimitReached),
            Some(&(choice, product)) => {
                let line =
                    Line { seconds: Some(drop.terms.offer_seconds), drop: Some(drop.stock), ..product.line(quantity) };
                let details =
                    HoldDetails { line, currency: Some(catalogue.currency.to_string()), entry: Some(entry.id) };
                let expires_at = self.hold_for(entry, hold, details).state.expires_at;
                let offer = Some(Offered { hold, choice });
                self.change(entry, State { status: Status::Offered, offer, expires_at, ..entry.state.clone() });
            }
        }
    }

    /// An offer is an ordinary hold, which is stored and wins in one commit.
    fn hold_for(&mut self, entry: &Record, id: RecordId, details: HoldDetails) -> Record {
        let hold = Record {
            id,
            kind: Kind::Hold,
            customer: entry.customer.clone(),
            // No header can hold a line break, so no customer can have used this key.
            key: RequestKey::new(&entry.customer, &format!("offer\n{}", entry.id)),
            fingerprint: Fingerprint::of(&entry.id),
            details: Arc::new(Details::Hold(details)),
            state: State::PENDING,
        };
        self.changes.new_records.push(hold.clone());
        self.decide(&hold, Ok(()))
    }

    /// Takes an entry out of the line, if it waits.
    pub fn lose(&mut self, entry: &Record, reason: Refusal) {
        if entry.state.status == Status::Waiting {
            self.change(entry, State { status: Status::Lost, reason: Some(reason), ..entry.state.clone() });
        }
    }
}
