use crate::domain::Shipping;

/// Without a country, a prefix cannot be told from the number. The last digits are the same with any prefix.
const DIGITS_COMPARED: usize = 10;

/// Returns the number without its country code and its trunk prefix, because a customer may or may not type them.
pub fn phone(shipping: &Shipping) -> Option<String> {
    // An extension would let one number enter any number of times.
    let typed = shipping.phone.as_deref()?.split('x').next()?;
    let digits = String::from_iter(typed.chars().filter(char::is_ascii_digit));
    let country = shipping.country.as_deref().and_then(|code| code.parse().ok());
    let international =
        digits.strip_prefix("00").filter(|_| country.is_none()).or(typed.contains('+').then_some(&digits));
    let number = international.map_or(digits.clone(), |digits| format!("+{digits}"));
    let national = phonenumber::parse(country, number).map(|number| number.national().value().to_string());
    let national = national.unwrap_or_else(|_| digits.trim_start_matches('0').to_owned());
    Some(national[national.len().saturating_sub(DIGITS_COMPARED)..].to_owned())
}
