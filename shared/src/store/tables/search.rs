//! Finds orders, holds and claims by stock, customer, status and time.

use std::cmp::Reverse;

use firstcome_core::domain::{CustomerId, Kind, Record, RecordId, Status, StockId, Timestamp};

use super::{Page, records};
use crate::store::db::{
    Db, Lock, Result,
    sql::{Fragment, Sql, join, optional},
};

/// The most index entries that one statement tries.
const MAX_STRIDE: usize = 8_192;

#[derive(Clone, Debug)]
pub struct Filter {
    pub kind: Kind,
    pub status: Option<Status>,
    pub stock: Option<StockId>,
    pub customer: Option<CustomerId>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
}

/// Newest first.
///
/// No index has two of stock, customer and status, and one may match a million records where another matches none. So
/// they are walked in turns, each from where the last stopped, and the shortest ends the search.
pub async fn records(db: &mut Db, filter: &Filter, page: &Page<RecordId>) -> Result<Vec<Record>> {
    let mut stride = Page { after: page.after.into_iter().chain(filter.to.map(RecordId::first_at)).min(), ..*page };
    let mut found = Vec::new();
    for index in filter.indexes().into_iter().cycle() {
        let select = match index {
            Index::Customer(customer) => filter.by_customer(customer, &stride),
            Index::Stock(stock) => filter.by_stock(stock, &stride),
            Index::Status => filter.by_status(&stride),
        };
        let mut tried: Vec<(RecordId, bool)> = db.all(select).await?;
        tried.sort_unstable_by_key(|(id, _)| Reverse(*id));
        tried.dedup();
        tried.truncate(stride.limit);
        found.extend(tried.iter().filter_map(|&(id, matches)| matches.then_some(id)));
        if tried.len() < stride.limit || found.len() >= page.limit {
            break;
        }
        stride = Page { after: tried.last().map(|(id, _)| *id), limit: (stride.limit * 2).min(MAX_STRIDE) };
    }
    found.truncate(page.limit);
    Ok(records::by_ids(db, &found, Lock::None).await?.into_iter().rev().collect())
}

#[derive(Clone, Copy)]
enum Index<'a> {
    Customer(&'a CustomerId),
    Stock(StockId),
    Status,
}

/// Each `by_…` selects the next ids of one index, and whether the rest of the filter holds for them.
impl Filter {
    /// The likeliest to be short comes first.
    fn indexes(&self) -> Vec<Index<'_>> {
        let status = (self.status.is_some() || self.customer.is_none()).then_some(Index::Status);
        [self.customer.as_ref().map(Index::Customer), self.stock.map(Index::Stock), status]
            .into_iter()
            .flatten()
            .collect()
    }

    fn by_customer(&self, customer: &CustomerId, stride: &Page<RecordId>) -> Sql {
        sql!(
            "SELECT r.id, {} AND {} FROM records r FORCE INDEX (by_customer) WHERE r.customer_id = {} AND r.kind = {} {}",
            self.has_status(self.status),
            self.has_stock(),
            customer,
            self.kind,
            self.within(Fragment("r.id"), stride)
        )
    }

    fn by_stock(&self, stock: StockId, stride: &Page<RecordId>) -> Sql {
        sql!(
            "SELECT l.record_id, {} AND {} FROM record_lines l STRAIGHT_JOIN records r ON r.id = l.record_id \
             WHERE l.stock_id = {} {}",
            self.has_status(self.status),
            self.has_customer(),
            stock,
            self.within(Fragment("l.record_id"), stride)
        )
    }

    fn by_status(&self, stride: &Page<RecordId>) -> Sql {
        let statuses = self.status.as_ref().map_or(self.kind.statuses(), std::slice::from_ref);
        let ranges = statuses.iter().map(|&status| {
            sql!(
                "(SELECT r.id, {} AND {} FROM records r FORCE INDEX (by_status) WHERE {} {})",
                self.has_customer(),
                self.has_stock(),
                self.has_status(Some(status)),
                self.within(Fragment("r.id"), stride)
            )
        });
        join(" UNION ALL ", ranges)
    }

    fn has_status(&self, status: Option<Status>) -> Sql {
        sql!("r.kind = {} {}", self.kind, optional(status, |status| sql!("AND r.status = {}", status)))
    }

    fn has_customer(&self) -> Sql {
        self.customer.as_ref().map_or(sql!("TRUE"), |customer| sql!("r.customer_id = {}", customer))
    }

    /// A scalar subquery, which stays one look-up a row. MariaDB may turn `EXISTS` into a copy of the whole range.
    fn has_stock(&self) -> Sql {
        let line =
            |stock| sql!("(SELECT 1 FROM record_lines WHERE stock_id = {} AND record_id = r.id) IS NOT NULL", stock);
        self.stock.map_or(sql!("TRUE"), line)
    }

    fn within(&self, id: Fragment, stride: &Page<RecordId>) -> Sql {
        let from = optional(self.from, |from| sql!("AND {} >= {}", id, RecordId::first_at(from)));
        let end = optional(stride.after, |end| sql!("AND {} < {}", id, end));
        sql!("{} {} ORDER BY {} DESC LIMIT {}", from, end, id, stride.limit)
    }
}
