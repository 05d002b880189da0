//! Decides at which gates a request is marked.
//!
//! A cap has a gate of its own, so that the pending requests of one drop never count against the cap of the next.

use std::collections::BTreeMap;

use firstcome_core::{
    domain::{Kind, OrderLine, ProductDrop, Record, StockId, Supply, SupplyId},
    rules::Books,
};

/// The units that a request needs from one gate.
pub struct Claim {
    pub id: SupplyId,
    /// MySQL's counts, if they are known.
    pub snapshot: Option<Supply>,
    pub units: i64,
    /// The product to name if the gate refuses.
    pub stock: StockId,
    /// The customer's limit and usage, and the drop in which their pending units count toward that limit.
    pub limit: Option<(i64, i64, Option<StockId>)>,
}

/// Each order line is marked at the gate of its stock or of its item's cap, whichever has less left. A drop's capacity
/// gets one further mark for all of the request's order lines.
pub fn to_mark(books: &Books, record: &Record) -> Vec<Claim> {
    let mut claims = Vec::new();
    for line in gated_order_lines(record) {
        let drop = line.drop.and_then(|drop| books.drops.get(&drop));
        let (cap, stock) = (drop.and_then(|it| it.item_supply(line.stock)), books.stocks.get(&line.stock));
        let snapshot = cap.into_iter().chain(stock.map(|it| it.supply())).min_by_key(|supply| supply.available);
        let limit = books.limit_on(line, &record.customer).map(|(limit, used)| (limit, used, line.drop));
        claims.push(Claim { limit, ..Claim::of(line, snapshot.map_or(line.stock.into(), |it| it.id), snapshot) });
        if let Some(capacity) = drop.and_then(ProductDrop::capacity_supply) {
            add(&mut claims, Claim::of(line, capacity.id, Some(capacity)));
        }
    }
    claims
}

/// Returns every gate at which the record may have a mark. If a drop is not among `drops`, it may have any cap.
pub fn to_unmark(drops: &BTreeMap<StockId, ProductDrop>, record: &Record) -> Vec<Claim> {
    let mut claims = Vec::new();
    for line in gated_order_lines(record) {
        claims.push(Claim::of(line, line.stock.into(), None));
        let Some(stock) = line.drop else { continue };
        let caps = match drops.get(&stock) {
            Some(drop) => [drop.item_supply(line.stock), drop.capacity_supply()].map(|cap| cap.map(|it| (it.id, cap))),
            None => [Some(line.stock), None].map(|item| Some((SupplyId { stock, item }, None))),
        };
        caps.into_iter().flatten().for_each(|(id, snapshot)| add(&mut claims, Claim::of(line, id, snapshot)));
    }
    claims
}

impl Claim {
    fn of(line: &OrderLine, id: SupplyId, snapshot: Option<Supply>) -> Self {
        Self { id, snapshot, units: line.wanted(), stock: line.stock, limit: None }
    }
}

fn add(claims: &mut Vec<Claim>, claim: Claim) {
    match claims.iter_mut().find(|other| other.id == claim.id) {
        Some(other) => other.units += claim.units,
        None => claims.push(claim),
    }
}

/// The order lines that need units from the gate. An entry has none, because it takes no units.
fn gated_order_lines(record: &Record) -> impl Iterator<Item = &OrderLine> {
    record.details.lines().iter().filter(|line| line.wanted() > 0 && record.kind != Kind::Entry)
}
