//! Counts and amounts as people type them. What could mean two numbers is refused.

use crate::domain::Currency;

enum Fault {
    NotANumber,
    TooManyDecimals,
    /// One mark with three digits after it.
    Ambiguous,
    TooLarge,
}

const TOO_LARGE: &str = "is too large";

pub fn whole(text: &str) -> Result<i64, String> {
    let text = narrowed(text);
    let (sign, digits) = match text.strip_prefix(['-', '−', '–']) {
        Some(digits) => (-1, digits),
        None => (1, text.strip_prefix('+').unwrap_or(&text)),
    };
    scaled(digits, 0).map(|number| sign * number).map_err(|fault| match fault {
        Fault::Ambiguous => "could be thousands or a fraction: leave out the point".into(),
        Fault::TooLarge => TOO_LARGE.into(),
        Fault::NotANumber | Fault::TooManyDecimals => "must be a whole number, such as 1000".into(),
    })
}

/// In minor units.
pub fn amount(text: &str, currency: Currency) -> Result<i64, String> {
    let text = narrowed(text).to_uppercase();
    let signs = [currency.to_string(), currency.symbol().to_uppercase()];
    // As in US$.
    let signs = [&signs[..], &[format!("{}{}", &signs[0][..2], signs[1])]].concat();
    let bare = signs
        .iter()
        .rev()
        .fold(text.as_str(), |text, sign| text.strip_prefix(sign).or(text.strip_suffix(sign)).unwrap_or(text).trim());
    let (decimals, example) = (currency.decimals(), currency.decimal(129_950));
    scaled(bare, decimals as usize).map_err(|fault| match fault {
        Fault::NotANumber => format!("must be an amount of {currency}, such as {example}"),
        Fault::TooManyDecimals => format!("has too many decimals: {currency} has {decimals}"),
        Fault::Ambiguous => format!("could be thousands or decimals: write it like {example}"),
        Fault::TooLarge => TOO_LARGE.into(),
    })
}

/// Of a percentage.
pub fn hundredths(text: &str) -> Result<i64, String> {
    scaled(narrowed(text).trim_matches('%'), 2)
        .map_err(|_| "must be a number with at most two decimals, such as 12.5".into())
}

/// East Asian keyboards type full-width digits and signs.
fn narrowed(text: &str) -> String {
    let narrow = |c| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    text.trim().chars().map(narrow).collect()
}

/// The number times ten to the power of `decimals`.
fn scaled(text: &str, decimals: usize) -> Result<i64, Fault> {
    let text = text.trim();
    let is_group_mark = |c: char| c.is_whitespace() || ".,'’_".contains(c);
    if !text.contains(|c: char| c.is_ascii_digit()) || !text.chars().all(|c| c.is_ascii_digit() || is_group_mark(c)) {
        return Err(Fault::NotANumber);
    }
    let (whole, fraction) = match text.rfind(['.', ',']).map(|at| (&text[..at], &text[at..=at], &text[at + 1..])) {
        Some((before, mark, _)) if before.contains(mark) => (text, ""),
        Some((before, mark, after)) if after.len() == 3 && could_lead_thousands(before) => match (mark, decimals) {
            (",", 0..=2) => (text, ""),
            (".", 3..) => (before, after),
            _ => return Err(Fault::Ambiguous),
        },
        Some((before, _, after)) => (before, after),
        None => (text, ""),
    };
    let groups: Vec<_> = whole.split(is_group_mark).collect();
    // India groups by two, but ends with three like everyone else.
    let is_grouped_well = match groups[..] {
        [first, ref middle @ .., last] => {
            could_lead_thousands(first) && middle.iter().all(|it| (2..=3).contains(&it.len())) && last.len() == 3
        }
        _ => true,
    };
    if !is_grouped_well || fraction.contains(is_group_mark) {
        return Err(Fault::NotANumber);
    }
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > decimals {
        return Err(Fault::TooManyDecimals);
    }
    format!("0{}{fraction:0<decimals$}", groups.concat()).parse().map_err(|_| Fault::TooLarge)
}

fn could_lead_thousands(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, currency: &str) -> Result<i64, String> {
        amount(text, currency.parse().unwrap())
    }

    #[test]
    fn every_usual_spelling_of_an_amount_gives_the_same_minor_units() {
        for text in ["1299.5", "1,299.50", "1.299,50", "1 299,5", "1'299.50", "$1299.50", "1299.50 usd", "１２９９．５"]
        {
            assert_eq!(read(text, "USD"), Ok(129_950), "{text}");
        }
        assert_eq!([read("1,299", "USD"), read(".5", "USD"), read("0", "USD")], [Ok(129_900), Ok(50), Ok(0)]);
        assert_eq!([read("₩12,000", "KRW"), read("1.200.000", "KRW")], [Ok(12_000), Ok(1_200_000)]);
        assert_eq!([read("1.299", "KWD"), read("0,299", "KWD")], [Ok(1_299), Ok(299)]);
    }

    #[test]
    fn a_doubtful_amount_is_refused_with_its_cause() {
        let cases = [
            ("1.299", "USD", "thousands or decimals"),
            ("1,299", "KWD", "thousands or decimals"),
            ("12.000", "KRW", "thousands or decimals"),
            ("0.001", "USD", "too many decimals"),
            ("19.5", "KRW", "too many decimals"),
            ("€5", "USD", "amount of USD"),
            ("-5", "USD", "amount of USD"),
            ("19 99", "USD", "amount of USD"),
            ("1.2.3", "USD", "amount of USD"),
            ("99999999999999999999", "USD", "too large"),
        ];
        for (text, currency, cause) in cases {
            assert!(read(text, currency).is_err_and(|message| message.contains(cause)), "{text}");
        }
    }

    #[test]
    fn a_count_takes_a_sign_and_grouping_but_no_fraction() {
        assert_eq!(["+1,000", "− 5", "1,00,000"].map(whole), [Ok(1_000), Ok(-5), Ok(100_000)]);
        assert!(["1.5", "1.000", "1e3", "-"].map(whole).iter().all(Result::is_err));
    }
}
