//! The middle of a page, which is also what an event replaces.

use askama::Template;
use firstcome_core::domain::{RecordId, Situation, Standing, Status};
use firstcome_shared::wording::{Account, Mood, Wording};

use crate::http::App;

#[derive(Template)]
#[template(path = "card.html")]
pub struct Card {
    wording: Wording,
    pub account: Account,
    /// A line above the headline, by its name in the catalogue.
    pub above: Option<&'static str>,
    pub warning: Option<String>,
    pub button: Option<Button>,
    record: Option<RecordState>,
}

pub enum Button {
    /// Posts to the page's own address.
    Send {
        label: &'static str,
        query: String,
    },
    Onward {
        url: String,
        by_itself: bool,
    },
}

/// For the page's script.
struct RecordState {
    id: RecordId,
    status: Status,
    standing: Standing,
    version: i64,
    /// Whether it is worth a stream of events.
    is_unfinished: bool,
}

impl Card {
    pub fn new(wording: Wording, account: Account) -> Self {
        Self { wording, account, above: None, warning: None, button: None, record: None }
    }

    pub fn of_record(app: &App, wording: Wording, situation: &Situation) -> Self {
        let (record, standing) = (&situation.record, situation.standing());
        let (id, status, version) = (record.id, record.state.status, record.state.version);
        let has_work_left = matches!(standing, Standing::ToPay | Standing::Held);
        let card = Self::new(wording, wording.record(situation));
        let return_url = app.settings.return_url.as_ref().filter(|_| card.account.mood == Mood::Good);
        let url = return_url.map(|url| url.replace("{id}", &id.to_string()).replace("{kind}", record.kind.into()));
        let is_unfinished = matches!(status, Status::Pending | Status::Confirmed | Status::Held);
        Self {
            button: url.map(|url| Button::Onward { url, by_itself: has_work_left }),
            record: Some(RecordState { id, status, standing, version, is_unfinished }),
            ..card
        }
    }
}
