//! Numbers as their digits.

use super::Kernel;
use super::arguments::{Given, reading, size};
use super::entry::{Arguments, Entry, Topic, named, outline, whole};
use super::host::Host;
use crate::value::{Failure, Kind, Operator, Outcome, Packed, Value, check_length, operate};

const T: Topic = Topic("digits");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("digits", &[whole("n"), named("base", "10"), named("width", "1")], digits)
        .kernel(Kernel::Expand { append: decimal_digits, takes_lists: true })
        .doc(
            "The digits of `n`, most significant first, padded with zeros to `width`. \
             Of a sequence of numbers, their digits in turn. Undefined below 0.",
        )
        .example("digits(42, width = 3) == [0, 4, 2] and digits([12, 3]) == [1, 2, 3]"),
    T.function("number", &[outline("ds"), named("base", "10")], number)
        .kernel(Kernel::Total(decimal_number))
        .doc("The number with these digits. Undefined if an item is no digit of the base.")
        .example("number([1, 0, 1], base = 2) == 5"),
];

fn base(given: Option<&Value>) -> Outcome<&Value> {
    given.map_or(Ok(&Value::Int(10)), |base| size(base, 2).map(|_| base))
}

fn digits(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let (base, width) = (base(a.given(1))?, a.given(2).map_or(Ok(1), |width| size(width, 0))?);
    let mut digits = Vec::with_capacity(16);
    if a.at(0).kind() == Kind::Sequence {
        for n in a.at(0).items()?.iter() {
            append_digits(host, &mut digits, n, base, width)?;
        }
    } else {
        append_digits(host, &mut digits, a.at(0), base, width)?;
    }
    Ok(digits.into())
}

fn append_digits(host: &mut dyn Host, digits: &mut Vec<Value>, n: &Value, base: &Value, width: usize) -> Outcome<()> {
    if n.clamped_integer()? < 0 {
        return Err(Failure::undefined("a negative number has no digits").help("take `abs` of it first"));
    }
    let start = digits.len();
    if let (Some(word), Some(radix)) = (n.as_i64(), base.as_i64()) {
        digits.extend(lowest_first(word.unsigned_abs(), radix.unsigned_abs()).map(Value::Int));
    } else if let (Value::Big(big), &Value::Int(radix @ ..=256)) = (n, base) {
        host.poll()?;
        digits.extend(big.to_radix_le(radix as u32).1.into_iter().map(|digit| Value::Int(digit.into())));
    } else {
        let mut rest = n.clone();
        while rest.as_i64() != Some(0) {
            host.poll()?;
            digits.push(operate(Operator::Remainder, &rest, base)?);
            rest = operate(Operator::FloorDivide, &rest, base)?;
        }
    }
    let end = start.saturating_add(width.max(1)).max(digits.len());
    check_length(end)?;
    digits.resize(end, Value::Int(0));
    digits[start..].reverse();
    Ok(())
}

/// The digits of a word. There is none for 0.
#[inline]
fn lowest_first(mut rest: u64, radix: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        // Dividing by a constant is several times as fast, and nearly every base is 10. The black box keeps
        // the optimiser from merging the two divisions.
        let higher = if radix == 10 { rest / 10 } else { rest / std::hint::black_box(radix) };
        let whole = std::mem::replace(&mut rest, higher);
        (whole != 0).then_some((whole - higher * radix) as i64)
    })
}

fn decimal_digits(n: i64, digits: &mut Vec<i64>) -> Option<()> {
    let (natural, start) = (n.try_into().ok()?, digits.len());
    if let Some(Packed { characters, length }) = Packed::of_natural(natural) {
        // A fixed number of them is the quicker to write.
        digits.extend(characters.to_le_bytes().iter().map(|character| i64::from(character & 15)));
        digits.truncate(start + usize::from(length));
    } else {
        digits.extend(lowest_first(natural, 10));
        digits[start..].reverse();
    }
    Some(())
}

fn decimal_number(digits: &[i64]) -> Option<i64> {
    let append =
        |number: i64, &digit: &i64| number.checked_mul(10)?.checked_add(digit).filter(|_| (0..10).contains(&digit));
    digits.iter().try_fold(0, append)
}

fn number(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let base = base(a.given(1))?;
    reading(host, a.at(0))?.try_fold(Value::Int(0), |number, digit| {
        let digit = digit?;
        if !digit.is_number() || digit.clamped_integer()? < 0 || digit >= *base {
            return Err(Failure::undefined(format!("{} is no digit in base {}", digit.brief(), base.brief())));
        }
        operate(Operator::Add, &operate(Operator::Multiply, &number, base)?, &digit)
    })
}
