//! Texts and words.

use super::Kernel;
use super::arguments::{Given, reading};
use super::calculator::calculate;
use super::entry::{Arguments, Entry, Topic, named, outline, whole};
use super::host::Host;
use super::words::words;
use crate::value::{Failure, Outcome, Text, Value, check_length, check_text_bytes, composed, integer_of_digits};

const T: Topic = Topic("text");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("text", &[whole("v")], |_, a| text(a.at(0)))
        .kernel(Kernel::Text)
        .doc("A value as it prints.")
        .example("text(2 / 3) == \"2/3\""),
    T.function("undefined", &[whole("x"), whole("reason")], |_, a| {
        Err(Failure::undefined(format!("{} {}", a.at(0).brief(), a.at(1).string()?)))
    })
    .doc("No value: for a `def` to refuse `x`. If `x` depends on no unknown, it is an error that gives `x` and the reason.")
    .example("(n => if n >= 0 then isqrt(n) else undefined(n, \"is negative\"))(9) == 3"),
    T.function("upper", &[whole("s")], |_, a| checked(a.at(0).string()?.to_uppercase()))
        .doc("The text in capitals.")
        .example("upper(\"Ab\") == \"AB\""),
    T.function("lower", &[whole("s")], |_, a| checked(a.at(0).string()?.to_lowercase()))
        .doc("The text in small letters.")
        .example("lower(\"Ab\") == \"ab\""),
    T.function("join", &[outline("xs"), named("separator", "\"\"")], join)
        .doc("The items as one text, with truths as 1 and 0.")
        .example("join(1..3, \"-\") == \"1-2-3\""),
    T.function("split", &[whole("s"), named("separator", "whitespace")], |_, a| split(a.at(0).string()?, a.given(1)))
        .doc("The pieces between separators. Empty ones are kept only if a separator is given.")
        .example("split(\" a  b \") == [\"a\", \"b\"] and split(\"a,,b\", \",\") == [\"a\", \"\", \"b\"]"),
    T.function("numbers", &[whole("s")], |_, a| numbers(a.at(0).string()?))
        .doc("The runs of digits in a text, as integers.")
        .example("numbers(\"12+ and 3x\") == [12, 3]"),
    T.function("calculate", &[whole("s")], |host, a| calculate(host, a.at(0).string()?))
        .doc(
            "The exact value of a text of integers, `+ - * / ^`, brackets and spaces. \
             Undefined if it is malformed or inexact.",
        )
        .example("calculate(\"8 / (3 - 8/3)\") == 24"),
    T.function("ord", &[whole("x")], |_, a| ord(a.at(0)))
        .doc("A member's position in its enum, or a letter's in the alphabet, from 1.")
        .example("ord(\"c\") == ord(\"C\") == 3"),
    T.function("words", &[named("length", "any")], |_, a| words(a.given(0)))
        .doc("The built-in English words, or those of one length: sorted, and of the letters a to z.")
        .example("\"cat\" in words(3)"),
    T.function("read", &[whole("path")], |host, a| Ok(Value::text(&composed(&host.read_file(a.at(0).string()?)?))))
        .doc("The text of a file in or under the spec's folder.")
        .example("split(read(\"colours.txt\")) == [\"red\", \"green\"]"),
];

/// Appends an item as `join` and `matches` spell it.
pub fn append_joined(item: &Value, text: &mut String) -> Outcome<()> {
    match item {
        Value::Bool(truth) => text.push(if *truth { '1' } else { '0' }),
        Value::Text(piece) => text.push_str(piece.as_str()),
        _ => item.print_to(text)?,
    }
    check_text_bytes(text.len())
}

fn checked(text: String) -> Outcome {
    check_text_bytes(text.len())?;
    Ok(text.into())
}

fn text(value: &Value) -> Outcome {
    if let Value::Int(integer @ 0..) = value {
        return Ok(Value::Text(Text::of_natural(integer.unsigned_abs())));
    }
    let mut text = String::new();
    value.print_to(&mut text)?;
    Ok(text.into())
}

fn join(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let separator = a.given(1).map_or(Ok(""), Value::string)?;
    let mut text = String::new();
    for (position, item) in reading(host, a.at(0))?.enumerate() {
        if position > 0 {
            text.push_str(separator);
        }
        append_joined(&item?, &mut text)?;
    }
    Ok(text.into())
}

fn split(text: &str, separator: Option<&Value>) -> Outcome {
    match separator.map(Value::string).transpose()? {
        None => collect(text.split_whitespace(), |piece| Ok(piece.into())),
        Some("") => Err(Failure::undefined("the separator is empty").help("`list(s)` gives a text's characters")),
        Some(separator) => collect(text.split(separator), |piece| Ok(piece.into())),
    }
}

fn numbers(text: &str) -> Outcome {
    collect(text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()), integer_of_digits)
}

fn collect<'a>(pieces: impl Iterator<Item = &'a str> + Clone, convert: fn(&str) -> Outcome) -> Outcome {
    check_length(pieces.clone().count())?;
    pieces.map(convert).collect::<Outcome<_>>().map(Value::List)
}

fn ord(value: &Value) -> Outcome {
    match value {
        Value::Member(member) => Ok(Value::Int(i64::from(member.index) + 1)),
        Value::Text(text) => match text.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Ok(Value::Int((letter.to_ascii_lowercase() - b'a' + 1).into())),
            _ => Err(Failure::undefined(format!("{} is not one letter from a to z", value.brief()))),
        },
        _ => Err(Failure::expected("a letter, or a member of an enum", value)),
    }
}
