//! Finds orders, holds and claims with only the indexes that a sale needs anyway.

use std::cmp::Reverse;

use super::{
    Db, Lock, Page, Result, requests,
    sql::{Fragment, Sql, join, optional},
};
use crate::domain::{CustomerId, Kind, Record, RecordId, RequestKey, Status, StockId, Timestamp};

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
/// No index has both stock and status, and either may match a million records where the other matches none. So the
/// two are walked in turns, each from where the other stopped, and the shorter one ends the search.
pub async fn records(db: &mut Db, filter: &Filter, page: &Page<RecordId>) -> Result<Vec<Record>> {
    let mut stride = Page { after: page.after.into_iter().chain(filter.to.map(RecordId::first_at)).min(), ..*page };
    let mut found = Vec::new();
    for is_stocks_turn in [true, false].into_iter().cycle() {
        let select = match (&filter.customer, filter.stock) {
            (Some(customer), _) => filter.by_customer(customer, &stride),
            (None, Some(stock)) if is_stocks_turn => filter.by_stock(stock, &stride),
            (None, _) => filter.by_status(&stride),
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
    Ok(requests::by_ids(db, &found, Lock::None).await?.into_iter().rev().collect())
}

/// Each `by_…` selects the next ids of one index, and whether the rest of the filter holds for them.
impl Filter {
    fn by_customer(&self, customer: &CustomerId, stride: &Page<RecordId>) -> Sql {
        let keys = RequestKey::range_of(customer);
        sql!(
            "SELECT r.id, TRUE FROM requests r FORCE INDEX (by_key) \
             WHERE r.request_key BETWEEN {} AND {} AND r.customer_id = {} AND {} AND {} {}",
            keys.start(),
            keys.end(),
            customer,
            self.has_status(self.status),
            self.has_stock(),
            self.within(Fragment("r.id"), stride)
        )
    }

    fn by_stock(&self, stock: StockId, stride: &Page<RecordId>) -> Sql {
        sql!(
            "SELECT l.request_id, {} FROM request_lines l STRAIGHT_JOIN requests r ON r.id = l.request_id \
             WHERE l.stock_id = {} {}",
            self.has_status(self.status),
            stock,
            self.within(Fragment("l.request_id"), stride)
        )
    }

    fn by_status(&self, stride: &Page<RecordId>) -> Sql {
        let statuses = self.status.as_ref().map_or(self.kind.statuses(), std::slice::from_ref);
        let ranges = statuses.iter().map(|&status| {
            sql!(
                "(SELECT r.id, {} FROM requests r FORCE INDEX (by_status) WHERE {} {})",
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

    /// A scalar subquery, which stays one look-up a row. MariaDB may turn `EXISTS` into a copy of the whole range.
    fn has_stock(&self) -> Sql {
        let line =
            |stock| sql!("(SELECT 1 FROM request_lines WHERE stock_id = {} AND request_id = r.id) IS NOT NULL", stock);
        self.stock.map_or(sql!("TRUE"), line)
    }

    fn within(&self, id: Fragment, stride: &Page<RecordId>) -> Sql {
        let from = optional(self.from, |from| sql!("AND {} >= {}", id, RecordId::first_at(from)));
        let end = optional(stride.after, |end| sql!("AND {} < {}", id, end));
        sql!("{} {} ORDER BY {} DESC LIMIT {}", from, end, id, stride.limit)
    }
}
