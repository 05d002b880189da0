//! A month of drops, by the day on which they start.

use askama::Template;
use chrono::{Datelike, Days, Months, NaiveDate};
use firstcome_core::{domain::Timestamp, input::FieldErrors};
use firstcome_shared::{
    ops::drops::calendar::{self, Appointment},
    runtime::clock,
};

use super::{Answer, PageContext};

/// A day of the month shows this many drops, and links to a list of all its drops.
const DROPS_IN_A_CELL: usize = 4;

#[derive(Template)]
#[template(path = "console/calendar.html")]
struct Page<'a> {
    page: &'a PageContext,
    /// The first day that is shown.
    first: NaiveDate,
    /// Whether the page shows one day with all of its drops, instead of a month.
    is_one_day: bool,
    today: NaiveDate,
    days: Vec<(NaiveDate, &'a [Appointment])>,
    is_cut: bool,
}

impl Page<'_> {
    fn shown<'b>(&self, drops: &'b [Appointment]) -> &'b [Appointment] {
        if self.is_one_day { drops } else { &drops[..drops.len().min(DROPS_IN_A_CELL)] }
    }

    /// The previous, the current and the next month.
    fn months(&self) -> [String; 3] {
        let months = [self.first - Months::new(1), self.first, self.first + Months::new(1)];
        months.map(|month| month.format("%Y-%m").to_string())
    }

    /// The end has its date only if that is another day.
    fn span(&self, drop: &Appointment) -> String {
        let [start, end] = [drop.starts_at, drop.ends_at].map(|time| time.in_zone(self.page.notation().zone));
        let until = end.format(if start.date_naive() == end.date_naive() { "%H:%M" } else { "%-d %b %H:%M" });
        format!("{} – {until}", start.format("%H:%M"))
    }
}

pub async fn show(page: PageContext) -> Answer {
    let (zone, day) = (page.notation().zone, page.query.get("day"));
    let today = clock::now().in_zone(zone).date_naive();
    let month = page.query.get("month").map_or_else(|| today.format("%Y-%m").to_string(), str::to_owned);
    let first = day.map_or(format!("{month}-01"), str::to_owned).parse::<NaiveDate>().ok();
    let first = first.filter(|first| (1970..=9998).contains(&first.year()));
    let first = first.ok_or(FieldErrors::on(
        day.map_or("month", |_| "day"),
        "must be like 2030-01 for a month, or 2030-01-31 for a day",
    ))?;
    let end = if day.is_some() { first + Days::new(1) } else { first + Months::new(1) };

    let start_of = |day| Timestamp::start_of(day, zone);
    let drops = calendar::between(page.service(), &page.actor, start_of(first)..start_of(end)).await?;
    let index_of = |day| drops.partition_point(|drop| drop.starts_at < start_of(day));
    let days = first.iter_days().take_while(|day| *day < end);
    let days = days.map(|day| (day, &drops[index_of(day)..index_of(day + Days::new(1))])).collect();
    page.render(&Page {
        page: &page,
        first,
        is_one_day: day.is_some(),
        today,
        days,
        is_cut: drops.len() == calendar::MAX_DROPS,
    })
}
