//! Tests of how a sequence's items lie. Each reads no further than it must.

use super::arguments::{Given, known, pace, reading};
use super::entry::{Arguments, Arity, Entry, Topic, named, outline, whole};
use super::host::Host;
use super::{Automaton, Kernel, append_joined};
use crate::value::{Outcome, Value, equal, order};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

const T: Topic = Topic("patterns");

pub(super) static ENTRIES: &[Entry] = &[
    T.test("distinct", &[outline("xs")], |host, a| distinct(host, a.at(0)).map(Value::Bool))
        .arity(Arity::ItemsOrList)
        .kernel(Kernel::Pattern(distinct_words))
        .doc("Whether no two items are equal.")
        .example("distinct(1, 2, 3) and not distinct(\"aba\")"),
    T.test("same", &[outline("xs")], |host, a| each_follows(host, a.at(0), |x, y| Ok(equal(x, y))))
        .arity(Arity::ItemsOrList)
        .kernel(Kernel::Pattern(|xs| xs.is_sorted_by(|a, b| a == b)))
        .doc("Whether all the items are equal.")
        .example("same(2, 4 / 2, 1 + 1)"),
    T.test("increasing", &[outline("xs"), named("strict", "true")], increasing)
        .arity(Arity::ItemsOrList)
        .kernel(Kernel::Pattern(|xs| xs.is_sorted_by(|a, b| a < b)))
        .doc("Whether each item is above the one before; or, with `strict = false`, not below it.")
        .example("increasing(1, 2, 5) and increasing([1, 1, 2], strict = false)"),
    T.function("blocks", &[outline("xs")], |host, a| blocks(host, a.at(0)))
        .doc("The lengths of the runs of `true`.")
        .example("blocks([true, true, false, true]) == [2, 1]"),
    T.test("matches", &[outline("xs"), whole("regex")], |host, a| matches(host, a).map(Value::Bool))
        .doc("Whether a regular expression matches the whole of `join(xs)`. It has no back-references or look-around.")
        .example("matches([true, true, false], \"1+0*\")"),
    T.test("circuit", &[outline("next")], |host, a| circuit(host, a.at(0)).map(Value::Bool))
        .doc("Whether going from each key to its value makes one cycle through all the keys.")
        .example("circuit([2, 3, 1]) and not circuit([2, 1, 3])"),
];

fn distinct(host: &mut dyn Host, xs: &Value) -> Outcome<bool> {
    if matches!(xs, Value::Range(_)) {
        return Ok(true);
    }
    if let Some(answer) = xs.as_slice().and_then(|items| distinct_digits(items.iter().map(Value::as_i64))) {
        return Ok(answer);
    }
    let mut seen = Seen::default();
    for item in reading(host, xs)? {
        if !seen.insert(item?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The answer for integers from 0 to 63. Going on to the end costs less than a branch that cannot be predicted.
fn distinct_digits(items: impl ExactSizeIterator<Item = Option<i64>>) -> Option<bool> {
    let (mut seen, count) = (0u64, items.len());
    for item in items {
        let Some(digit @ 0..64) = item else { return None };
        seen |= 1 << digit;
    }
    Some(seen.count_ones() as usize == count)
}

/// For a short list.
fn distinct_words(items: &[i64]) -> bool {
    let by_pairs = || (1..items.len()).all(|at| !items[..at].contains(&items[at]));
    distinct_digits(items.iter().copied().map(Some)).unwrap_or_else(by_pairs)
}

/// A set under the language's `==`. It takes no allocation for small integers, or for a few of anything.
#[derive(Default)]
struct Seen {
    /// A bit for each integer from -256 to 255.
    small: [u64; 8],
    /// The first few others, and all that hold a map: `==` on maps cannot be hashed.
    listed: SmallVec<[Value; 12]>,
    hashed: FxHashSet<Value>,
}

impl Seen {
    /// Whether the value is new.
    #[inline]
    fn insert(&mut self, value: Value) -> bool {
        let Some(small @ -256..256) = value.equal_i64() else { return self.insert_other(value) };
        let (word, bit) = (&mut self.small[(small + 256) as usize / 64], 1 << (small & 63));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    fn insert_other(&mut self, value: Value) -> bool {
        let (holds_a_map, is_equal) = (value.holds_a_map(), |other| equal(other, &value));
        if self.listed.iter().any(is_equal) || (holds_a_map && self.hashed.iter().any(is_equal)) {
            return false;
        }
        if holds_a_map || self.listed.len() < self.listed.inline_size() {
            self.listed.push(value);
            return true;
        }
        self.hashed.insert(value)
    }
}

/// Whether `follows(item, next item)` holds all along.
fn each_follows(host: &mut dyn Host, xs: &Value, follows: impl Fn(&Value, &Value) -> Outcome<bool>) -> Outcome {
    let mut previous = None;
    for item in reading(host, xs)? {
        let item = item?;
        if let Some(previous) = &previous
            && !follows(previous, &item)?
        {
            return Ok(Value::Bool(false));
        }
        previous = Some(item);
    }
    Ok(Value::Bool(true))
}

fn increasing(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let strict = a.flag(1, true)?;
    each_follows(host, a.at(0), |x, y| order(x, y).map(|order| if strict { order.is_lt() } else { order.is_le() }))
}

fn blocks(host: &mut dyn Host, xs: &Value) -> Outcome {
    let truths = reading(host, xs)?.map(|item| item?.truth()).collect::<Outcome<Vec<_>>>()?;
    Ok(Value::list(truths.split(|truth| !truth).filter(|run| !run.is_empty()).map(|run| run.len().into())))
}

fn matches(host: &mut dyn Host, a: &Arguments) -> Outcome<bool> {
    let automaton = Automaton::of(a.at(1).string()?, &mut || host.poll())?;
    let mut state = Automaton::START;
    if let Value::Text(text) = a.at(0) {
        return Ok(automaton.step(state, text.as_str()).is_some_and(|end| automaton.accepts(end)));
    }
    let mut piece = String::new();
    for item in reading(host, a.at(0))? {
        piece.clear();
        append_joined(&item?, &mut piece)?;
        let Some(next) = automaton.step(state, &piece) else { return Ok(false) };
        state = next;
    }
    Ok(automaton.accepts(state))
}

fn circuit(host: &mut dyn Host, next: &Value) -> Outcome<bool> {
    let next_items = next.items()?;
    let mut at = 0;
    for steps in 1..=next_items.len() {
        pace(host, steps)?;
        match next.position(&known(host, next_items[at].clone())?) {
            Some(0) => return Ok(steps == next_items.len()),
            Some(position) => at = position,
            None => return Ok(false),
        }
    }
    Ok(next_items.is_empty())
}
