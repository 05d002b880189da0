//! The sales report: the amounts that were paid and refunded for each product.

use std::collections::HashMap;

use chrono_tz::Tz;
use firstcome_core::domain::{Actor, DropId, Product, Sales, Sku, StockId, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::report::{Report, ReportQuery, Step, begin, list_products, page_of_products};
use crate::{
    ops::{
        Result, Service,
        paging::{List, Paging},
    },
    store::{self, Db, Page, Workload, drops, products, sales},
};

/// The most rows that are summed in one commit, and the most products in one statement.
const CHUNK: usize = 1_000;

#[derive(Clone, Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SalesQuery {
    /// The start of the period, as in the stock report. With `drop_id`, the default is the drop's creation.
    pub from: Option<String>,
    /// The end of the period, which is exclusive. The default is now.
    pub to: Option<String>,
    /// With `day`, the report has one row for each product and day.
    #[param(inline)]
    pub by: Option<Step>,
    /// Only the products of this drop, and only what the drop sold.
    #[param(inline)]
    pub drop_id: Option<DropId>,
}

impl SalesQuery {
    pub fn period(&self) -> ReportQuery {
        let Self { from, to, by, drop_id } = self.clone();
        ReportQuery { from: from.or(drop_id.map(|id| id.time().to_string())), to, by }
    }
}

/// The sales that a report covers: those of all products, or those of one drop and its products.
struct Selection(Option<(StockId, Vec<StockId>)>);

impl Selection {
    /// An unknown drop has no products, so its report is empty.
    async fn of(db: &mut Db, query: &SalesQuery) -> store::Result<Self> {
        let found = drops::by_ids(db, query.drop_id.as_slice()).await?.pop();
        Ok(Self(query.drop_id.map(|_| found.map(|drop| (drop.stock, drop.members)).unwrap_or_default())))
    }

    fn products(&self) -> products::Which<'_> {
        self.0.as_ref().map_or(products::Which::All, |(_, members)| products::Which::Among(members))
    }

    async fn sums(
        &self,
        db: &mut Db,
        products: &[Product],
        bounds: &[Timestamp],
    ) -> store::Result<HashMap<(StockId, usize), Sales>> {
        let stocks = Vec::from_iter(products.iter().map(|product| product.stock.id));
        sales::sums(db, &stocks, self.0.as_ref().map(|(drop, _)| *drop), bounds).await
    }
}

#[derive(Serialize, ToSchema)]
pub struct SalesRow {
    pub sku: Sku,
    pub name: String,
    pub from: Timestamp,
    pub to: Timestamp,
    #[serde(flatten)]
    #[schema(inline)]
    pub sales: Sales,
    /// `gross` minus `discount` and `refunded`.
    #[schema(value_type = i64)]
    pub net: i128,
}

/// Returns the sales report for one page of products. Each payment and refund counts in the period in which it was
/// made. Days begin at midnight in `zone`.
pub async fn report(
    service: &Service,
    actor: &Actor,
    query: &SalesQuery,
    paging: &Paging,
    zone: Tz,
) -> Result<Report<SalesRow>> {
    let (mut db, bounds) = begin(service, actor, &query.period(), zone).await?;
    let selection = Selection::of(&mut db, query).await?;
    let products = list_products(&mut db, selection.products(), paging, &bounds).await?;
    report_of(&mut db, &selection, products, &bounds, zone).await
}

/// Like [`report`], but returns only the rows in which something was paid or refunded.
pub async fn report_without_zeros(
    service: &Service,
    actor: &Actor,
    query: &SalesQuery,
    paging: &Paging,
    zone: Tz,
) -> Result<Report<SalesRow>> {
    let (mut db, bounds) = begin(service, actor, &query.period(), zone).await?;
    let selection = Selection::of(&mut db, query).await?;
    let (page, whole_period) = (page_of_products(paging, &bounds)?, [bounds[0], bounds[bounds.len() - 1]]);
    let (mut chunk, mut sold) = (Page { after: page.after.clone(), limit: CHUNK }, Vec::<Product>::new());
    while sold.len() < page.limit {
        let found = products::list(&mut db, selection.products(), &chunk).await?;
        let Some(last) = found.last() else { break };
        chunk.after = Some(last.sku.clone());
        let sums = selection.sums(&mut db, &found, &whole_period).await?;
        sold.extend(found.into_iter().filter(|product| sums.contains_key(&(product.stock.id, 0))));
    }
    let sold = List::of(sold, &page, |product| product.sku.clone());
    let mut report = report_of(&mut db, &selection, sold, &bounds, zone).await?;
    report.data.retain(|row| row.sales != Sales::default());
    Ok(report)
}

async fn report_of(
    db: &mut Db,
    selection: &Selection,
    products: List<Product>,
    bounds: &[Timestamp],
    zone: Tz,
) -> Result<Report<SalesRow>> {
    let sums = selection.sums(db, &products.data, bounds).await?;
    let mut data = Vec::new();
    for product in products.data {
        data.extend(bounds.array_windows().enumerate().map(|(period, &[from, to])| {
            let sales = sums.get(&(product.stock.id, period)).copied().unwrap_or_default();
            SalesRow { sku: product.sku.clone(), name: product.name.clone(), from, to, sales, net: sales.net() }
        }));
    }
    Ok(Report::new(bounds, zone, data, products.next))
}

/// Returns the start of each period of the report, with the total sales of all products in that period.
pub async fn totals(service: &Service, actor: &Actor, query: &SalesQuery, zone: Tz) -> Result<Vec<(Timestamp, Sales)>> {
    let (mut db, bounds) = begin(service, actor, &query.period(), zone).await?;
    let selection = Selection::of(&mut db, query).await?;
    let mut page = Page::first(CHUNK);
    let mut totals = Vec::from_iter(bounds.array_windows().map(|&[from, _]| (from, Sales::default())));
    while let found @ [.., last] = &products::list(&mut db, selection.products(), &page).await?[..] {
        let sums = selection.sums(&mut db, found, &bounds).await?;
        sums.into_iter().for_each(|((_, period), sales)| totals[period].1 += sales);
        page.after = Some(last.sku.clone());
    }
    Ok(totals)
}

/// Aggregates the sales rows to keep the report fast. The report is correct whether or not this job has run.
pub async fn sum_up(service: &Service) -> store::Result<usize> {
    let mut summed = 0;
    loop {
        let mut tx = service.store.begin(Workload::Report).await?;
        let count = sales::sum_up(&mut tx, CHUNK).await?;
        tx.commit().await?;
        summed += count;
        if count < CHUNK {
            return Ok(summed);
        }
    }
}
