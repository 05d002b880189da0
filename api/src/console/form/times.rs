//! Times as they are typed in the service's time zone.

use chrono::{DateTime, Datelike, MappedLocalTime, NaiveDateTime};
use chrono_tz::Tz;
use firstcome_core::domain::Timestamp;

/// With the year first or the month by name, day and month cannot be mixed up.
const DATES: [&str; 6] = ["%Y-%m-%dT", "%Y-%m-%d ", "%Y/%m/%d ", "%Y.%m.%d ", "%d %B %Y, ", "%d %B %Y "];
const CLOCKS: [&str; 3] = ["%H:%M", "%H:%M:%S%.f", "%I:%M %p"];
const PICKER: [&str; 2] = ["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"];

pub fn read(text: &str, zone: Tz) -> Result<Timestamp, String> {
    let formats = || DATES.iter().flat_map(|date| CLOCKS.map(|clock| format!("{date}{clock}")));
    let has_full_year = |time: &NaiveDateTime| (1000..=9999).contains(&time.year());
    let with_offset = formats().find_map(|format| DateTime::parse_from_str(text, &format!("{format} %#z")).ok());
    if let Some(time) = with_offset.filter(|time| has_full_year(&time.naive_local())) {
        return Ok(Timestamp::from_millis(time.timestamp_millis()));
    }
    let local = formats().find_map(|format| NaiveDateTime::parse_from_str(text, &format).ok()).filter(has_full_year);
    let local = local.ok_or("must be a date and a time with the year first, such as 2030-01-31 09:00")?;
    match local.and_local_timezone(zone) {
        MappedLocalTime::Single(time) => Ok(Timestamp::from_millis(time.timestamp_millis())),
        MappedLocalTime::None => Err(format!("does not exist in {zone}, where the clocks skip that time")),
        MappedLocalTime::Ambiguous(first, second) => Err(format!(
            "happens twice in {zone}, where the clocks go back: add {} for the first time or {} for the second",
            first.format("%:z"),
            second.format("%:z")
        )),
    }
}

/// The shortest text that reads back as this very moment.
pub fn write(time: Timestamp, zone: Tz) -> String {
    let local = time.in_zone(zone);
    let mut texts = PICKER.into_iter().map(|format| local.format(format).to_string());
    texts.find(|text| read(text, zone) == Ok(time)).unwrap_or_else(|| local.to_rfc3339())
}

pub fn suits_picker(text: &str) -> bool {
    let is_in =
        |format| NaiveDateTime::parse_from_str(text, format).is_ok_and(|it| it.format(format).to_string() == text);
    PICKER.into_iter().any(is_in)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BERLIN: Tz = Tz::Europe__Berlin;

    #[test]
    fn every_unmistakable_spelling_gives_the_same_moment() {
        let texts = ["2030-01-02T15:00", "2030/1/2 3:00 pm", "2 Jan 2030, 15:00:00", "2030-01-02T14:00:00Z"];
        for text in texts {
            assert_eq!(read(text, BERLIN).unwrap().to_string(), "2030-01-02T14:00:00Z", "{text}");
        }
        for text in ["01/02/2030 15:00", "01/02/30 15:00", "2030-01-02", "2030-02-30 15:00"] {
            assert!(read(text, BERLIN).unwrap_err().contains("year first"), "{text}");
        }
    }

    #[test]
    fn a_stored_time_survives_its_form_even_in_the_doubled_hour() {
        for text in ["2030-10-27T00:30:00Z", "2030-10-27T01:30:00Z", "2030-01-02T14:00:07Z", "2030-01-02T14:00:07.250Z"]
        {
            let time = text.parse().unwrap();
            assert_eq!(read(&write(time, BERLIN), BERLIN), Ok(time));
        }
    }
}
