//! Spreads a drop's offers over time, so that the shop's checkout gets the winners at a rate that it can handle.

use crate::domain::{ProductDrop, Timestamp};

const MICROS_PER_SECOND: i64 = 1_000_000;
/// A worker comes only about every 50 ms, so it may catch up on the offers that became due within this time.
const CATCH_UP_MICROS: i64 = 200_000;

impl ProductDrop {
    /// Returns the time between two offers and the time at which the next offer is due, both in microseconds. There is no
    /// pace after the drop's end, because the last offers would otherwise go on for hours.
    fn pace(&self, now: Timestamp) -> Option<(i64, i64)> {
        let rate = self.terms.offers_per_second.filter(|_| now < self.terms.ends_at)?;
        let (interval, now) = (MICROS_PER_SECOND / rate, now.millis() * 1_000);
        let earliest = now - (CATCH_UP_MICROS - interval).max(0);
        // The upper bound matters after the clock has stepped back.
        Some((interval, self.tally.next_offer_micros.unwrap_or(now).clamp(earliest, now + interval)))
    }

    /// Returns how many offers the pace allows now.
    pub fn offers_allowed(&self, now: Timestamp) -> usize {
        let allowed = |(interval, due): (i64, i64)| ((now.millis() * 1_000 - due).div_euclid(interval) + 1) as usize;
        self.pace(now).map_or(usize::MAX, allowed)
    }

    pub(super) fn count_offer(&mut self, now: Timestamp) {
        self.tally.next_offer_micros = self.pace(now).map(|(interval, due)| due + interval);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{Draw, DropId, DropTerms, StockId};

    #[test]
    fn a_worker_that_comes_every_70_ms_keeps_close_to_the_rate_and_never_far_above_it() {
        for rate in [1, 3, 10, 250, 10_000] {
            let terms = DropTerms {
                offers_per_second: Some(rate),
                ends_at: Timestamp::from_millis(10_000),
                ..DropTerms::default()
            };
            let mut drop =
                ProductDrop::new(DropId::from_bytes([1; 16]), StockId(1), String::new(), terms, Draw::new([0; 32]));
            let mut times = Vec::new();
            for now in (0..10_000).step_by(70).map(Timestamp::from_millis) {
                while drop.offers_allowed(now) > 0 {
                    drop.count_offer(now);
                    times.push(now.millis());
                }
            }
            assert!((rate * 9..=rate * 10 + 1).contains(&(times.len() as i64)), "{} at {rate}", times.len());
            let within_a_second =
                |start: &i64| times.partition_point(|it| *it < start + 1_000) - times.partition_point(|it| it < start);
            assert!(times.iter().map(within_a_second).max().unwrap() as i64 <= rate + rate / 5, "{rate}");
            assert_eq!(drop.offers_allowed(drop.terms.ends_at), usize::MAX);
        }
    }
}
