//! How an entry stands, in a customer's words.

use firstcome_core::domain::{DropWithProducts, EntryDetails, Place, Refusal, Situation, Standing};

use super::{Account, Wording};

impl Wording {
    /// Adds what only an entry has to its account.
    pub(super) fn entry(&self, situation: &Situation, entry: &EntryDetails, account: &mut Account) {
        let Situation { record, now, sequel, drop: Some(found), .. } = situation else { return };
        let (DropWithProducts { drop, products }, standing) = (&**found, situation.standing());
        let starts_at = drop.terms.starts_at;
        account.subject = self
            .fill("entry-subject", [("drop", drop.name.as_str().into()), ("news", account.headline.as_str().into())]);
        account.facts.insert(0, (self.text("drop"), drop.name.clone()));

        match (standing, record.state.expires_at) {
            (Standing::Entered, _) if *now < starts_at => {
                account.explanation = self.at("entered-before-draw", starts_at);
                account.countdown = Some(self.countdown("time-to-draw", *now, starts_at));
            }
            (Standing::Entered, _) if record.created_at() >= starts_at => {
                account.explanation = self.text("entered-late")
            }
            (Standing::InLine, _) => {
                let ahead = drop.position(record).unwrap_or(1) - 1;
                account.explanation =
                    self.fill("ahead", [("count", ahead.into()), ("number", self.number(ahead).into())]);
            }
            (Standing::Offered, Some(end)) => {
                account.explanation = self.at("offered-until", end);
                account.countdown = Some(self.countdown("time-to-check-out", *now, end));
            }
            (Standing::Lost, _) => {
                let reason = record.state.reason.filter(|reason| *reason != Refusal::Ended);
                account.explanation = reason.map_or(self.text("lost-text"), |reason| self.refusal(reason));
            }
            _ => {}
        }
        if let Some(sequel) = sequel {
            account.receipt = self.receipt(&Situation::of(sequel.clone(), *now));
        }
        if matches!(standing, Standing::Entered | Standing::InLine) {
            for choice in &entry.choices {
                let left = match products.iter().find(|product| product.stock.id == choice.stock).map(|it| &it.stock) {
                    Some(stock) if stock.terms.active => {
                        let [left, out] = [stock.available, stock.held].map(|units| self.number(units).into());
                        self.fill("units-left", [("left", left), ("held", out)])
                    }
                    _ => self.refusal(Refusal::Inactive),
                };
                account.facts.push((self.item(&choice.name, entry.line.quantity), left));
            }
        }
        let rank = record.state.place.and_then(Place::rank);
        account.facts.extend(rank.map(|rank| (self.text("rank"), self.number(rank))));
    }
}
