//! The staff's activity: their payments, refunds, cancellations and changes of settings.

use std::ops::Range;

use chrono::{Datelike, Days, NaiveDate};
use chrono_tz::Tz;
use firstcome_core::{
    domain::{Actor, Author, ChangeType, EventType, Kind, Scope, Status, Timestamp, Topic},
    input::FieldErrors,
};
use serde::Deserialize;

use super::{FeedEvent, feed::views, number_for_reader};
use crate::{
    ops::{
        Result, Service,
        paging::{List, Paging},
        require,
    },
    store::{Workload, api_keys, journal},
};

/// A type of activity that an operator can filter by. It is not a [`Topic`], because refunds have two topics.
#[derive(Clone, Copy, Deserialize, strum::Display)]
#[serde(try_from = "String")]
#[strum(serialize_all = "snake_case")]
pub enum ActivityType {
    Everything,
    Payments,
    Refunds,
    Exchanges,
    Fulfilments,
    Cancellations,
    #[strum(transparent)]
    Change(ChangeType),
}

impl ActivityType {
    pub fn all() -> impl Iterator<Item = Self> {
        let changes = Topic::all().filter_map(|topic| match topic {
            Topic::Change(change) => Some(Self::Change(change)),
            Topic::Outcome(_) => None,
        });
        [Self::Everything, Self::Payments, Self::Refunds, Self::Exchanges, Self::Fulfilments, Self::Cancellations]
            .into_iter()
            .chain(changes)
    }

    /// Whether this type is routine, which means that a shop's back end or an import causes it for every order or
    /// customer. Routine events would hide all others, so they are listed only in a search for their type or actor.
    fn is_routine(self) -> bool {
        use ChangeType::*;
        match self {
            Self::Everything | Self::Payments | Self::Fulfilments => true,
            Self::Refunds | Self::Exchanges | Self::Cancellations => false,
            Self::Change(change) => matches!(
                change,
                OrderExtended
                    | OrderMadeFinal
                    | HoldExtended
                    | CustomerCreated
                    | CustomerUpdated
                    | InvitationCreated
                    | CouponRedeemed
            ),
        }
    }

    fn topics(self) -> Vec<Topic> {
        let order = |status| Topic::Outcome(EventType::Record(Kind::Order, status));
        match self {
            Self::Everything => {
                Self::all().filter(|kind| !matches!(kind, Self::Everything)).flat_map(Self::topics).collect()
            }
            Self::Payments => vec![order(Status::Paid)],
            Self::Refunds => vec![order(Status::Refunded), Topic::Outcome(EventType::PartlyRefunded)],
            Self::Exchanges => vec![Topic::Outcome(EventType::Exchanged)],
            Self::Fulfilments => vec![Topic::Outcome(EventType::Fulfilled)],
            Self::Cancellations => vec![order(Status::Cancelled)],
            Self::Change(change) => vec![Topic::Change(change)],
        }
    }
}

impl TryFrom<String> for ActivityType {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, &'static str> {
        Self::all().find(|known| known.to_string() == text).ok_or("must be one of the choices")
    }
}

#[derive(Deserialize)]
pub struct ActivitySearch {
    actor: Option<Author>,
    #[serde(rename = "type")]
    kind: Option<ActivityType>,
    /// A date, such as 2030-01-02.
    day: Option<String>,
}

/// Lists the activity, newest first. The search's `day` is interpreted in the time zone `zone`.
pub async fn activity(
    service: &Service,
    actor: &Actor,
    search: &ActivitySearch,
    paging: &Paging,
    zone: Tz,
) -> Result<List<FeedEvent>> {
    require(actor, Scope::Read)?;
    let page = paging.page::<i64>()?;
    let filter = journal::Filter {
        topics: match search.kind {
            Some(kind) => kind.topics(),
            // A search for one actor must also show that actor's routine events.
            None if search.actor.is_some() => ActivityType::Everything.topics(),
            None => ActivityType::all().filter(|kind| !kind.is_routine()).flat_map(ActivityType::topics).collect(),
        },
        author: search.actor.clone(),
        period: search.day.as_deref().map(|day| period_of(day, zone)).transpose()?,
    };
    number_for_reader(service).await;
    let db = &mut service.store.connect(Workload::Report).await?;
    let last = page.after.map_or(i64::MAX, |after| after.saturating_sub(1));
    let events = List::of(journal::activity(db, &filter, last, page.limit).await?, &page, |event| event.number);
    Ok(List { data: views(db, actor, &events.data, 0).await?, next: events.next })
}

fn period_of(day: &str, zone: Tz) -> std::result::Result<Range<Timestamp>, FieldErrors> {
    let day = day.parse::<NaiveDate>().ok().filter(|day| (1970..=9998).contains(&day.year()));
    let day = day.ok_or_else(|| FieldErrors::on("day", "must be a date such as 2030-01-02"))?;
    Ok(Timestamp::start_of(day, zone)..Timestamp::start_of(day + Days::new(1), zone))
}

/// Returns the admin and every key that has ever existed.
pub async fn staff(service: &Service, actor: &Actor) -> Result<Vec<Author>> {
    require(actor, Scope::Read)?;
    let names = api_keys::names(&mut service.store.connect(Workload::Report).await?).await?;
    Ok([Author::Admin].into_iter().chain(names.into_iter().map(Author::Key)).collect())
}
