//! The sales report, with its totals and a chart.

use askama::Template;
use firstcome_core::domain::{Sales, Timestamp};
use firstcome_shared::ops::{
    books::{
        report::Step,
        sales::{self, SalesQuery, SalesRow},
    },
    paging::List,
};

use super::{Answer, Control, Field, Form, PageContext, report::period};
use crate::export;

fn filters() -> Vec<Field> {
    period().into_iter().chain([Control::Text.field("drop_id", "Drop id")]).collect()
}

#[derive(Template)]
#[template(path = "console/sales.html")]
struct Page<'a> {
    page: &'a PageContext,
    search: Form,
    rows: List<SalesRow>,
    total: Sales,
    /// The start of each day, and the sales of all products on that day.
    days: Vec<(Timestamp, Sales)>,
}

/// One day's bars for payments and refunds. Positions and sizes are percentages of the chart's size.
struct Bar {
    day: String,
    sales: Sales,
    left: f64,
    width: f64,
    paid: f64,
    refunded: f64,
}

impl Page<'_> {
    fn highest(&self) -> i128 {
        self.days.iter().map(|(_, it)| it.refunded.max(it.gross - it.discount)).max().unwrap_or(0)
    }

    /// Lays out the chart, with the two bars of each day side by side.
    fn bars(&self) -> Vec<Bar> {
        let (slot, highest) = (100.0 / self.days.len() as f64, self.highest().max(1) as f64);
        let (width, height) = ((0.4 * slot).min(6.0), |amount: i128| 100.0 * amount as f64 / highest);
        let bar = |(index, (start, sales)): (usize, &(Timestamp, Sales))| Bar {
            day: start.in_zone(self.page.notation().zone).format("%-d %b %Y").to_string(),
            sales: *sales,
            left: (index as f64 + 0.5) * slot - width,
            width,
            paid: height(sales.gross - sales.discount),
            refunded: height(sales.refunded),
        };
        self.days.iter().enumerate().map(bar).collect()
    }
}

pub async fn show(mut page: PageContext) -> Answer {
    let (zone, mut days) = (page.notation().zone, Vec::new());
    let found = match page.search::<SalesQuery>(&filters()) {
        Ok(query) if page.wants_csv() => {
            let style = page.export_style();
            return Ok(export::sales_report(page.app, page.actor, query, style).await?);
        }
        Ok(query) => {
            let read = async {
                let report =
                    sales::report_without_zeros(page.service(), &page.actor, &query, &page.paging(), zone).await?;
                // The totals cover the same period as the rows. They are split by day if the period is under a year.
                let (from, to) = (Some(report.from.to_string()), Some(report.to.to_string()));
                let by = (report.to.since(report.from).as_secs() < 365 * 24 * 60 * 60).then_some(Step::Day);
                days = sales::totals(page.service(), &page.actor, &SalesQuery { from, to, by, ..query }, zone).await?;
                Ok(List { data: report.data, next: report.next })
            };
            read.await
        }
        Err(field_errors) => Err(field_errors.into()),
    };
    let (rows, mut total) = (page.or_nothing(found)?, Sales::default());
    days.iter().for_each(|(_, sales)| total += *sales);
    page.render(&Page { page: &page, search: page.search_form(filters()), rows, total, days })
}
