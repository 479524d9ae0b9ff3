//! The values of number literals.

use crate::limits;
use crate::value::{Message, Value, integer_of_digits, power_of_ten};

/// `written` is digits, with perhaps a dot and an exponent.
pub fn parse(written: &str) -> Result<Value, Message> {
    if let Ok(small) = written.parse::<i64>() {
        return Ok(Value::Int(small));
    }
    if written.contains(['e', 'E']) {
        let real = written.parse().ok().and_then(|real| Value::real(real).ok());
        return real.ok_or_else(|| {
            Message::new("this number is too large for a real").help("a power such as `10^400` is exact")
        });
    }
    let (whole, decimals) = written.split_once('.').unwrap_or((written, ""));
    if decimals.len() > limits::DECIMAL_PLACES {
        return Err(Message::new(format!(
            "this number has more than {} decimal places, which is the limit",
            limits::DECIMAL_PLACES
        )));
    }
    integer_of_digits(&[whole, decimals].concat())
        .and_then(|digits| Value::quotient(digits.integer()?.into_owned(), power_of_ten(decimals.len())))
        .map_err(|_| {
            Message::new(format!("this number needs more than {} bits, which is the limit", limits::INTEGER_BITS))
        })
}
