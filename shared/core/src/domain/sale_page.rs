//! The public page of a drop or a campaign.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

use super::{DropTerms, OnePer};

words! {
    /// Something that a page asks its customers for.
    pub enum Question {
        Address,
        Phone,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SalePage {
    pub description: Option<String>,
    #[schema(value_type = Option<String>)]
    pub image_url: Option<Url>,
    #[schema(value_type = Option<String>)]
    pub terms_url: Option<Url>,
    pub ask: BTreeSet<Question>,
}

impl DropTerms {
    /// Whether every entry must answer this question, because the drop matches people by the answer.
    pub fn matches_by(&self, question: Question) -> bool {
        let kind = match question {
            Question::Address => OnePer::Address,
            Question::Phone => OnePer::Phone,
        };
        self.one_per.as_ref().is_some_and(|kinds| kinds.contains(&kind))
    }

    pub fn page_asks(&self, question: Question) -> bool {
        self.matches_by(question) || self.page.as_ref().is_some_and(|page| page.ask.contains(&question))
    }
}
