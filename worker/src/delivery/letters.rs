//! What the mails say.

use std::collections::HashMap;

use askama::Template;
use chrono_tz::Tz;
use firstcome_core::domain::{Campaign, Currency, LineView, OrderDetails, Record, Refusal, Sku, Status};
use firstcome_shared::{
    ops::letters::News,
    runtime::{Links, clock},
};

#[derive(Default)]
pub struct Content {
    pub subject: String,
    paragraphs: Vec<String>,
    /// An order's lines and sums.
    rows: Vec<(String, String)>,
    code: Option<String>,
    /// A label and its URL.
    link: Option<(&'static str, String)>,
}

#[derive(Template)]
#[template(path = "mail.txt")]
struct Text<'a> {
    mail: &'a Content,
}

#[derive(Template)]
#[template(path = "mail.html")]
struct Html<'a> {
    mail: &'a Content,
}

impl Content {
    pub fn new(news: &News, links: &Links, zone: Tz) -> Self {
        match news {
            News::Order { order: record, status, names } => Self {
                rows: record.details.as_order().map(|details| receipt(details, names)).unwrap_or_default(),
                link: Some(("See your order", links.status_url(record.id, clock::now()))),
                ..order(record, *status, zone)
            },
            News::Coupon { claim, campaign } => coupon(campaign, claim, zone),
            News::Invitation { id, campaign, expires_at } => Self {
                subject: format!("You are invited: {}", campaign.name),
                paragraphs: vec![
                    format!("You can claim a coupon from {} while they last.", campaign.name),
                    format!("This link is yours alone. It works once, until {}.", expires_at.in_words(zone)),
                ],
                link: Some(("Claim your coupon", links.invitation_url(*id))),
                ..Self::default()
            },
        }
    }

    /// As text and as HTML.
    pub fn render_both(&self) -> askama::Result<(String, String)> {
        Ok((Text { mail: self }.render()?, Html { mail: self }.render()?))
    }
}

fn coupon(campaign: &Campaign, claim: &Record, zone: Tz) -> Content {
    let valid_until = campaign.discount.as_ref().and_then(|discount| discount.valid_until);
    let until = valid_until.map(|end| format!("You can use it until {}.", end.in_words(zone)));
    Content {
        subject: format!("Your coupon: {}", campaign.name),
        paragraphs: [format!("Here is your coupon from {}.", campaign.name)].into_iter().chain(until).collect(),
        code: claim.state.code.map(|code| code.to_string()),
        ..Content::default()
    }
}

fn order(order: &Record, status: Status, zone: Tz) -> Content {
    let (subject, news) = match status {
        Status::Confirmed => (
            "Your order is confirmed",
            match order.state.deadline() {
                Some(deadline) => format!("The items are yours if you pay by {}.", deadline.in_words(zone)),
                None => "The items have been set aside for you.".into(),
            },
        ),
        Status::Expired => {
            ("Your order has expired", "It was not paid in time, so the items are on sale again.".into())
        }
        _ => {
            ("Your order did not go through", order.state.reason.unwrap_or(Refusal::InternalError).explanation().into())
        }
    };
    Content { subject: subject.into(), paragraphs: vec![news, format!("Order {}", order.id)], ..Content::default() }
}

fn receipt(details: &OrderDetails, names: &HashMap<Sku, String>) -> Vec<(String, String)> {
    let currency = details.currency.parse::<Currency>();
    let money = |amount: i64| currency.map_or(amount.to_string(), |currency| currency.format(amount));
    let mut rows = Vec::new();
    for line in LineView::all(&details.lines) {
        let name = names.get(&line.sku).map_or(line.sku.as_str(), String::as_str);
        rows.push((format!("{} × {name}", line.quantity), money(line.amount())));
    }
    if details.discount > 0 {
        rows.push(("Coupon".into(), format!("−{}", money(details.discount))));
    }
    rows.push(("Total".into(), money(details.total())));
    rows
}
