//! A drop's results: how quickly it sold, what it earned, and the demand that it could not meet.

use askama::Template;
use firstcome_core::domain::{DropId, ProductDrop, Sales, Status, Timestamp};
use firstcome_shared::ops::drops::{
    self,
    results::{self, DropResults},
};

use super::{Answer, Id, PageContext};

#[derive(Template)]
#[template(path = "console/drop_results.html")]
struct Page<'a> {
    page: &'a PageContext,
    drop: &'a ProductDrop,
    results: DropResults,
    total: Sales,
}

impl Page<'_> {
    fn held_and_sold(&self) -> i64 {
        self.drop.tally.caps.of_capacity()
    }

    fn percent(&self) -> i128 {
        i128::from(self.held_and_sold()) * 100 / i128::from(self.results.units_offered.max(1))
    }

    fn sold_out_requests(&self) -> i64 {
        self.results.items.iter().map(|item| item.sold_out_requests).sum()
    }

    fn unserved_entries(&self) -> i64 {
        self.results.items.iter().map(|item| item.unserved_entries).sum()
    }

    /// The chart runs from the start of the sale to the last order. It is `None` if nothing is sold.
    fn span(&self) -> Option<(Timestamp, Timestamp)> {
        let (first, last) = (self.results.sell_through.first()?.at, self.results.sell_through.last()?.at);
        Some((self.drop.terms.sells_from().max(self.drop.id.time()).min(first), last))
    }

    fn highest(&self) -> i64 {
        self.results.sell_through.iter().map(|point| point.units).fold(self.results.units_offered.max(1), i64::max)
    }

    /// Returns the corners of the chart's line, in a square of 100 by 100. The line rises in steps.
    fn corners(&self) -> String {
        let (start, end) = self.span().unwrap_or_default();
        let (mut corners, mut level) = ("0,100".to_owned(), 100.0);
        for point in &self.results.sell_through {
            let across = 99.0 * point.at.since(start).as_secs_f64() / end.since(start).as_secs_f64().max(0.001);
            let next = 100.0 - 100.0 * point.units as f64 / self.highest() as f64;
            corners += &format!(" {across:.2},{level:.2} {across:.2},{next:.2}");
            level = next;
        }
        format!("{corners} 100,{level:.2}")
    }
}

pub async fn show(page: PageContext, Id(id): Id<DropId>) -> Answer {
    let (found, results) = (drops::get(page.service(), id).await?, results::of(page.service(), &page.actor, id).await?);
    let mut total = Sales::default();
    results.items.iter().for_each(|item| total += item.sales);
    page.render(&Page { page: &page, drop: &found.drop, results, total })
}
