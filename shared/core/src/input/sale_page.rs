use std::collections::BTreeSet;

use serde::Deserialize;
use utoipa::ToSchema;

use super::fields::{MessageText, Object, WebUrl};
use crate::domain::{Question, SalePage};

/// The settings of a public page. `{}` is enough to publish the page.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSalePage {
    /// Plain text, which may have several paragraphs.
    description: Option<MessageText>,
    /// A large picture. Link previews show it too.
    image_url: Option<WebUrl>,
    /// The terms that a customer accepts by taking part.
    terms_url: Option<WebUrl>,
    /// What a drop's page asks each customer for.
    ask: Option<BTreeSet<Question>>,
}

impl From<Object<NewSalePage>> for SalePage {
    fn from(Object(NewSalePage { description, image_url, terms_url, ask }): Object<NewSalePage>) -> Self {
        let [image_url, terms_url] = [image_url, terms_url].map(|url| url.map(|it| it.0));
        Self { description: description.map(|text| text.0), image_url, terms_url, ask: ask.unwrap_or_default() }
    }
}
