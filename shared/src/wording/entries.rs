//! Describes an entry's status to its customer.

use firstcome_core::domain::{
    DisplayStatus, Draw, DropMessage, DropWithProducts, EntryDetails, MessageContent, Place, Refusal, Situation,
};

use super::{Summary, Wording};

impl Wording {
    /// Adds the parts of the summary that only an entry has.
    pub(super) fn entry(&self, situation: &Situation, entry: &EntryDetails, summary: &mut Summary) {
        let Situation { record, now, successor, drop: Some(found), .. } = situation else { return };
        let (DropWithProducts { drop, products, messages, .. }, display_status) =
            (&**found, situation.display_status());
        let starts_at = drop.terms.starts_at;
        summary.subject = self
            .fill("entry-subject", [("drop", drop.name.as_str().into()), ("news", summary.headline.as_str().into())]);
        summary.facts.insert(0, (self.text("drop"), drop.name.clone()));

        match (display_status, record.state.expires_at) {
            (DisplayStatus::Entered, _) if record.state.is_duplicate() => {
                summary.explanation = self.text(if *now < starts_at { "duplicate-before-draw" } else { "duplicate" })
            }
            (DisplayStatus::Entered, _) if *now < starts_at => {
                summary.explanation = self.at("entered-before-draw", starts_at);
                summary.countdown = Some(self.countdown("time-to-draw", *now, starts_at));
            }
            (DisplayStatus::Entered, _) if record.created_at() >= starts_at => {
                summary.explanation = self.text("entered-late")
            }
            (DisplayStatus::InLine, _) if found.is_paused() => summary.explanation = self.text("line-paused"),
            (DisplayStatus::InLine, _) => {
                let ahead = drop.position(record).unwrap_or(1) - 1;
                summary.explanation =
                    self.fill("ahead", [("count", ahead.into()), ("number", self.number(ahead).into())]);
            }
            (DisplayStatus::Offered, Some(end)) => {
                summary.explanation = self.at("offered-until", end);
                summary.countdown = Some(self.countdown("time-to-check-out", *now, end));
            }

            _ => {}
        }
        if let Some(successor) = successor {
            summary.receipt = self.receipt(&Situation::of(successor.clone(), *now));
        }
        if matches!(display_status, DisplayStatus::Entered | DisplayStatus::InLine) {
            for choice in &entry.choices {
                let left = match products.iter().find(|product| product.stock.id == choice.stock).map(|it| &it.stock) {
                    Some(stock) if stock.terms.active => {
                        let [left, out] = [drop.available(stock), stock.held].map(|units| self.number(units).into());
                        // `held` excludes unpaid orders, so at zero the text does not claim that no units are reserved.
                        self.fill(
                            if stock.held > 0 { "units-left-and-held" } else { "units-left" },
                            [("left", left), ("held", out)],
                        )
                    }
                    _ => self.refusal(Refusal::Inactive),
                };
                summary.facts.push((self.item(&choice.name, entry.line.quantity), left));
            }
        }
        if display_status == DisplayStatus::InLine && record.state.is_duplicate() && record.created_at() < starts_at {
            summary.explanation = format!("{} {}", summary.explanation, self.text("duplicate"));
        }
        let rank = record.state.place.and_then(Place::rank);
        summary.facts.extend(rank.map(|rank| (self.text("rank"), self.number(rank))));
        if Draw::admits(record.created_at(), starts_at) {
            summary.facts.push((self.text("draw-commitment"), entry.commitment.clone()));
        }
        summary.messages.extend(messages.iter().filter(|it| it.is_for(record)).filter_map(|it| self.text_of(it)));
    }

    /// Returns the summary for the mail that delivers a drop's message to an entrant.
    pub fn message(&self, situation: &Situation, message: &DropMessage) -> Summary {
        let summary = self.record(situation);
        let (news, explanation) = match message.news {
            MessageContent::Text(_) => (self.text("message"), self.text("message-text")),
            MessageContent::Drawn => (self.text("drawn"), self.text("drawn-text")),
            MessageContent::Postponed(start) => (self.text("postponed"), self.at("postponed-text", start)),
        };
        let drop = situation.drop.as_ref().map_or("", |found| &found.drop.name);
        let subject = self.fill("entry-subject", [("drop", drop.into()), ("news", news.into())]);
        Summary { subject, explanation, messages: self.text_of(message).into_iter().collect(), ..summary }
    }

    fn text_of(&self, message: &DropMessage) -> Option<(String, String)> {
        Some((self.at("message-of", message.id.time()), message.text()?.to_owned()))
    }
}
