//! What the mails say.

use askama::Template;
use firstcome_shared::{
    domain::{Campaign, Currency, CustomerStatus, Email, Letter, Record, Refusal, Status, Timestamp},
    store::{self, Db, Lock, Store, campaigns, customers, products, requests},
};

use super::Mailer;

pub struct Mail {
    pub to: Email,
    pub content: Content,
}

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
    /// As text and as HTML.
    pub fn render_both(&self) -> askama::Result<(String, String)> {
        Ok((Text { mail: self }.render()?, Html { mail: self }.render()?))
    }
}

/// `None` if the customer has since been blocked or has lost their address, or an invitation has expired.
pub async fn compose(store: &Store, mailer: &Mailer, letter: Letter) -> store::Result<Option<Mail>> {
    let db = &mut store.db().await?;
    let (Letter::Outcome { customer, .. } | Letter::Invitation { customer, .. }) = &letter;
    let customer = customers::by_ids(db, &[customer], Lock::None).await?.pop();
    let Some(to) = customer.filter(|it| it.status == CustomerStatus::Active).and_then(|it| it.email) else {
        return Ok(None);
    };
    let content = match letter {
        Letter::Outcome { record, status, .. } => match requests::by_ids(db, &[record], Lock::None).await?.pop() {
            Some(claim) if status == Status::Issued => {
                let campaign = campaigns::by_ids(db, claim.details.campaign.as_slice()).await?.pop();
                campaign.map(|campaign| coupon(mailer, &campaign, &claim))
            }
            Some(record) => Some(order(db, mailer, &record, status).await?),
            None => None,
        },
        Letter::Invitation { campaign, invitation, expires_at, .. } => {
            let now = db.now().await?;
            campaigns::by_id(db, campaign).await?.filter(|_| now < expires_at).map(|campaign| Content {
                subject: format!("You are invited: {}", campaign.name),
                paragraphs: vec![
                    format!("You can claim a coupon from {} while they last.", campaign.name),
                    format!("This link is yours alone. It works once, until {}.", expires_at.in_words(mailer.zone)),
                ],
                link: Some(("Claim your coupon", mailer.links.invitation_url(invitation))),
                ..Content::default()
            })
        }
    };
    Ok(content.map(|content| Mail { to, content }))
}

fn coupon(mailer: &Mailer, campaign: &Campaign, claim: &Record) -> Content {
    let valid_until = campaign.discount.as_ref().and_then(|discount| discount.valid_until);
    let until = valid_until.map(|end| format!("You can use it until {}.", end.in_words(mailer.zone)));
    Content {
        subject: format!("Your coupon: {}", campaign.name),
        paragraphs: [format!("Here is your coupon from {}.", campaign.name)].into_iter().chain(until).collect(),
        code: claim.state.code.map(|code| code.to_string()),
        ..Content::default()
    }
}

async fn order(db: &mut Db, mailer: &Mailer, order: &Record, status: Status) -> store::Result<Content> {
    let (subject, news) = match status {
        Status::Confirmed => (
            "Your order is confirmed",
            match order.state.deadline() {
                Some(deadline) => format!("The items are yours if you pay by {}.", deadline.in_words(mailer.zone)),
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

    let details = &order.details;
    let currency = details.currency.parse::<Currency>();
    let money = |amount: i64| currency.map_or(amount.to_string(), |currency| currency.format(amount));
    let skus: Vec<_> = details.lines.iter().filter_map(|line| line.sku.as_ref()).collect();
    let products = products::by_skus(db, &skus).await?;
    let mut rows = Vec::new();
    for line in &details.lines {
        let name = products.iter().find(|product| product.stock.id == line.stock).map_or("", |product| &product.name);
        rows.push((format!("{} × {name}", line.quantity), money(line.amount())));
    }
    if details.discount > 0 {
        rows.push(("Coupon".into(), format!("−{}", money(details.discount))));
    }
    rows.push(("Total".into(), money(details.total())));

    Ok(Content {
        subject: subject.into(),
        paragraphs: vec![news, format!("Order {}", order.id)],
        rows,
        code: None,
        link: Some(("See your order", mailer.links.status_url(order.id, Timestamp::local_now()))),
    })
}
