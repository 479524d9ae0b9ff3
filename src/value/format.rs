//! The format after `:` in an f-text.

use super::{Failure, Message, Outcome, Value, check_text_bytes, logarithm, power_of_ten};
use crate::limits::FORMAT_WIDTH;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

/// As in Python: `[[fill]align][+][0][width][,][.Nf | .Ne | d]`.
#[derive(Clone, Debug, Default)]
pub struct Format {
    fill: Option<char>,
    align: Option<char>,
    shows_plus: bool,
    pads_with_zeros: bool,
    width: usize,
    groups_thousands: bool,
    notation: Option<Notation>,
}

#[derive(Clone, Copy, Debug)]
enum Notation {
    Integer,
    /// With this many digits after the dot.
    Fixed(usize),
    Scientific(usize),
}

impl Format {
    pub fn parse(source: &str) -> Result<Self, Message> {
        let is_align = |c: &char| matches!(c, '<' | '^' | '>');
        let mut format = Self::default();
        let mut characters = source.chars();
        let (first, second) = (characters.next(), characters.next());
        let mut rest = source;
        if second.as_ref().is_some_and(is_align) {
            (format.fill, format.align, rest) = (first, second, characters.as_str());
        } else if first.as_ref().is_some_and(is_align) {
            (format.align, rest) = (first, &source[1..]);
        }
        format.shows_plus = take(&mut rest, '+');
        format.pads_with_zeros = take(&mut rest, '0');
        format.width = take_number(&mut rest).unwrap_or(0);
        format.groups_thousands = take(&mut rest, ',');
        let places = take(&mut rest, '.').then(|| take_number(&mut rest));
        format.notation = match (places.unwrap_or(Some(6)), rest) {
            (_, "") if places.is_none() => None,
            (_, "d") if places.is_none() => Some(Notation::Integer),
            (Some(places), "f") => Some(Notation::Fixed(places)),
            (Some(places), "e") => Some(Notation::Scientific(places)),
            _ => {
                return Err(Message::new(format!("`{source}` is not a format")).help(
                    "a format is fill, align (`<`, `^` or `>`), width, `,`, then `.2f` or `.2e`, as in `{x:>8.2f}`",
                ));
            }
        };
        if format.width.max(places.flatten().unwrap_or(0)) > FORMAT_WIDTH {
            return Err(Message::new(format!("this format is too wide: the limit is {FORMAT_WIDTH}")));
        }
        Ok(format)
    }

    pub fn apply(&self, value: &Value) -> Outcome<String> {
        let needs_a_number = self.notation.is_some() || self.groups_thousands || self.shows_plus;
        let is_number = needs_a_number || (value.is_number() && !matches!(value, Value::Bool(_)));
        let mut text = String::new();
        if is_number {
            text = self.number(value)?;
        } else {
            value.print_to(&mut text)?;
        }
        let padding = self.width.saturating_sub(text.chars().count());
        let before = match self.align.unwrap_or(if is_number { '>' } else { '<' }) {
            '<' => 0,
            '^' => padding / 2,
            _ => padding,
        };
        let fill = self.fill.unwrap_or(if self.pads_with_zeros { '0' } else { ' ' }).to_string();
        check_text_bytes(text.len() + padding * fill.len())?;
        Ok([fill.repeat(before), text, fill.repeat(padding - before)].concat())
    }

    fn number(&self, value: &Value) -> Outcome<String> {
        if !value.is_number() {
            return Err(Failure::expected("a number for this format", value));
        }
        let exact = value.rational()?;
        let (numerator, denominator) = (exact.numer().abs(), exact.denom());
        let magnitude = match self.notation {
            None if !matches!(value, Value::Bool(_)) => value.to_string().trim_start_matches('-').to_owned(),
            None | Some(Notation::Integer) => value.integer()?.magnitude().to_string(),
            Some(Notation::Fixed(places)) => with_dot(&scaled(&numerator, denominator, places as i64), places),
            Some(Notation::Scientific(places)) => scientific(&numerator, denominator, places)?,
        };
        let sign = match (exact.is_negative(), self.shows_plus) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        };
        let (whole, rest) =
            magnitude.split_at(magnitude.find(|c: char| !c.is_ascii_digit()).unwrap_or(magnitude.len()));
        let zero_padded = self.pads_with_zeros && self.align.is_none();
        let width = if zero_padded { self.width.saturating_sub(sign.len() + rest.len()) } else { 0 };
        Ok([sign, &self.whole_part(whole, width), rest].concat())
    }

    /// Adds commas if they are asked for, and zeros up to `width`.
    fn whole_part(&self, digits: &str, width: usize) -> String {
        let mut backwards = vec![];
        for (count, digit) in digits.chars().rev().chain(std::iter::repeat('0')).enumerate() {
            if count >= digits.len() && backwards.len() >= width {
                break;
            }
            if self.groups_thousands && count > 0 && count % 3 == 0 {
                backwards.push(',');
            }
            backwards.push(digit);
        }
        backwards.into_iter().rev().collect()
    }
}

fn take(rest: &mut &str, mark: char) -> bool {
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}

/// Saturates.
fn take_number(rest: &mut &str) -> Option<usize> {
    let digits;
    (digits, *rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

/// The integer nearest to the quotient times ten to a power. Halves go to the even one.
fn scaled(numerator: &BigInt, denominator: &BigInt, power: i64) -> BigInt {
    let scale = power_of_ten(power.unsigned_abs() as usize);
    let (numerator, denominator) =
        if power < 0 { (numerator.clone(), denominator * scale) } else { (numerator * scale, denominator.clone()) };
    let (quotient, remainder) = numerator.div_rem(&denominator);
    let twice = remainder * 2;
    let rounds_up = twice > denominator || (twice == denominator && quotient.is_odd());
    quotient + u8::from(rounds_up)
}

fn with_dot(digits: &BigInt, places: usize) -> String {
    let digits = digits.to_string();
    let mut text = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    text
}

fn scientific(numerator: &BigInt, denominator: &BigInt, places: usize) -> Outcome<String> {
    let mut exponent = 0;
    if !numerator.is_zero() {
        let estimate = logarithm(&numerator.clone().into())? - logarithm(&denominator.clone().into())?;
        exponent = (estimate / std::f64::consts::LN_10).floor() as i64 - 1;
    }
    // The estimate is never too high, and rounding may carry into another digit.
    loop {
        let digits = with_dot(&scaled(numerator, denominator, places as i64 - exponent), places);
        if digits.find('.').unwrap_or(digits.len()) == 1 {
            return Ok(format!("{digits}e{exponent:+03}"));
        }
        exponent += 1;
    }
}
