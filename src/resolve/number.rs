//! The values of number literals.

use crate::limits;
use crate::value::{Message, Value};
use num_bigint::BigInt;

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
    let too_long =
        || Message::new(format!("this number needs more than {} bits, which is the limit", limits::INTEGER_BITS));
    // A digit takes more than three bits.
    if written.len() as u64 > limits::INTEGER_BITS / 3 {
        return Err(too_long());
    }
    let (whole, decimals) = written.split_once('.').unwrap_or((written, ""));
    if decimals.len() > limits::DECIMAL_PLACES {
        return Err(Message::new(format!(
            "this number has more than {} decimal places, which is the limit",
            limits::DECIMAL_PLACES
        )));
    }
    Value::quotient(integer(&[whole, decimals].concat()), power_of_ten(decimals.len())).map_err(|_| too_long())
}

/// Works by halves, since a digit at a time takes quadratic time.
fn integer(digits: &str) -> BigInt {
    if digits.len() < 1000 {
        return digits.parse().expect("the grammar allows only digits");
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    integer(high) * power_of_ten(low.len()) + integer(low)
}

fn power_of_ten(exponent: usize) -> BigInt {
    BigInt::from(10).pow(exponent as u32)
}
