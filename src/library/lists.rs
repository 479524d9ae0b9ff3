//! Lists made from other sequences.

use super::arguments::{Given, collect_groups, pace, size};
use super::collections::collection;
use super::entry::{Arguments, Arity, Depth, Entry, Topic, named, optional, outline, whole};
use super::host::Host;
use super::surface::Surface;
use super::totals::rank;
use super::{Arrangement, Callback, Kernel, arrangements, groups};
use crate::value::{Failure, Family, Kind, Outcome, Shape, Value, check_length};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;

const T: Topic = Topic("lists");

const FIRST: Entry = T
    .function("first", &[outline("xs")], |_, a| a.at(0).sequence()?.item(0).ok_or_else(no_items))
    .kernel(Kernel::First)
    .doc("The first item. Undefined if there is none. `first(… for …)` stops at its first pass.")
    .example("first([7, 8]) == 7 and first(n for n in 1..infinity if n^2 > 50) == 8");

/// What `first(… for …)` calls. Its address tells the interpreters to make no pass after the first.
pub static FIRST_OF_PASSES: Entry = FIRST;

pub(super) static ENTRIES: &[Entry] = &[
    T.constant("bool", |_, _| Ok(Value::list([false.into(), true.into()])))
        .doc("The two truths, as a domain.")
        .example("bool == [false, true]"),
    T.function("list", &[outline("xs")], |_, a| a.at(0).shared_items().map(Value::List))
        .kernel(Kernel::List)
        .doc("The items of any sequence, as a list.")
        .example("list(\"ab\") == [\"a\", \"b\"]"),
    T.function("tuple", &[outline("xs")], |_, a| a.at(0).shared_items().map(Value::Tuple))
        .kernel(Kernel::Tuple)
        .doc("The items of any sequence, as a tuple, which can be a key.")
        .example("tuple(1..2) + (1, 1) == (2, 3)"),
    T.function("reverse", &[outline("xs")], |_, a| reverse(a.at(0)))
        .kernel(Kernel::Reverse)
        .doc("The items from last to first. A text gives a text, and a tuple a tuple.")
        .example("reverse(\"stop\") == \"pots\""),
    FIRST,
    T.function("last", &[outline("xs")], |host, a| last(host, a.at(0)))
        .kernel(Kernel::Last)
        .doc("The last item. Undefined if there is none.")
        .example("last([7, 8]) == 8"),
    T.function("sorted", &[outline("xs"), named("key", "the item")], sorted)
        .kernel(Kernel::Rearrange(|xs| xs.sort_unstable()))
        .callback(Callback::Each)
        .doc(
            "The items in ascending order, or in that of `key(item)`. Equals keep their order. \
             Unlike kinds go `blank`, numbers, members, texts, sequences.",
        )
        .example("sorted([3, -5, 1], key = abs) == [1, 3, -5]"),
    T.function("unique", &[whole("xs")], |host, a| unique(host, a.at(0)))
        .kernel(Kernel::Rearrange(unique_words))
        .doc("The first occurrence of each item.")
        .example("unique([3, 1, 3, 2]) == [3, 1, 2]"),
    T.function("flatten", &[whole("xs").depth(Depth::Items)], |_, a| flatten(a.at(0)))
        .doc("The items of the items, as one list.")
        .example("flatten([[1], [2, 3]]) == [1, 2, 3]"),
    T.function("zip", &[whole("xs").depth(Depth::Items)], |host, a| zip(host, a.at(0)))
        .arity(Arity::Gathered)
        .doc(
            "A tuple of the first items of several sequences, one of their second items, and so on. \
             Undefined if their lengths differ.",
        )
        .example("zip(1..2, \"ab\") == [(1, \"a\"), (2, \"b\")]"),
    T.function("pairs", &[outline("xs")], |host, a| arrangements::listed(host, Arrangement::Pairs, a))
        .kernel(Kernel::Arrange(Arrangement::Pairs))
        .doc("Every two items, as tuples, the earlier first.")
        .example("pairs(1..3) == [(1, 2), (1, 3), (2, 3)]"),
    T.function("windows", &[outline("xs"), whole("k"), optional("w")], windows)
        .doc(
            "Every run of `k` items, round the end on a ring. \
             `windows(b, h, w)` gives every rectangle of `h` by `w` on a board that has no gap in it, \
             going round the edges of a wrapping grid.",
        )
        .example("windows(1..3, 2) == [[1, 2], [2, 3]] and len(windows(grid(3), 2, 2)) == 4"),
    T.function("chunks", &[outline("xs"), whole("k")], |_, a| chunks(a.at(0), size(a.at(1), 1)?))
        .doc("The sequence cut into pieces of `k` items. The last may be short.")
        .example("chunks(\"abcde\", 2) == [\"ab\", \"cd\", \"e\"]"),
    T.function("combinations", &[outline("xs"), whole("k")], |host, a| {
        size(a.at(1), 0).and_then(|_| collection(host, Family::Subsets, a.at(0), a.given(1)))
    })
    .kernel(Kernel::Arrange(Arrangement::Combinations))
    .doc("Every way to pick `k` of the items, keeping their order.")
    .example("combinations(1..3, 2) == [[1, 2], [1, 3], [2, 3]]"),
    T.function("permutations", &[outline("xs")], |host, a| collection(host, Family::Permutations, a.at(0), None))
        .kernel(Kernel::Arrange(Arrangement::Permutations))
        .doc("Every order of the items. Equal items are not merged.")
        .example("permutations(1..2) == [[1, 2], [2, 1]]"),
    T.function("inverse", &[whole("p")], |_, a| inverse(a.at(0)))
        .doc("The list of the positions of 1, 2, … in a permutation of `1..n`. Undefined for anything else.")
        .example("inverse([2, 3, 1]) == [3, 1, 2]"),
];

fn no_items() -> Failure {
    Failure::undefined("an empty sequence has no first or last item")
}

fn last(host: &mut dyn Host, xs: &Value) -> Outcome {
    let length = xs.exact_len(&mut || host.poll())?;
    xs.as_slice().map_or_else(|| xs.get(&length), |items| items.last().cloned()).ok_or_else(no_items)
}

fn reverse(xs: &Value) -> Outcome {
    match xs {
        Value::Text(text) => Ok(Value::Text(text.reversed())),
        Value::Tuple(_) => Ok(Value::tuple(xs.iter().rev())),
        _ => Ok(Value::list(xs.items()?.iter().rev().cloned())),
    }
}

fn sorted(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let (items, key) = (a.at(0).items()?, a.given(1));
    let mut ranked = Vec::with_capacity(items.len());
    for (position, item) in items.iter().enumerate() {
        pace(host, position)?;
        ranked.push((rank(host, item, key)?, item));
    }
    ranked.sort_by(|a, b| sorting_order(&a.0, &b.0));
    Ok(Value::list(ranked.into_iter().map(|(rank, item)| if key.is_some() { item.clone() } else { rank })))
}

/// The language's `<`, with unlike kinds in the order of sorted output.
fn sorting_order(a: &Value, b: &Value) -> Ordering {
    if a.kind() != Kind::Sequence || b.kind() != Kind::Sequence || !(a.holds_a_map() || b.holds_a_map()) {
        return a.cmp(b);
    }
    let mut orders = a.iter().zip(b.iter()).map(|(x, y)| sorting_order(&x, &y));
    orders.find(|order| order.is_ne()).unwrap_or_else(|| a.len().cmp(&b.len()))
}

fn unique(host: &mut dyn Host, xs: &Value) -> Outcome {
    let items = xs.items()?;
    let (mut seen, mut firsts) = (FxHashSet::default(), vec![]);
    for (position, item) in items.iter().enumerate() {
        pace(host, position)?;
        if seen.insert(item) {
            firsts.push(item.clone());
        }
    }
    Ok(firsts.into())
}

/// For a short list.
fn unique_words(items: &mut Vec<i64>) {
    let mut kept = 0;
    for at in 0..items.len() {
        if !items[..kept].contains(&items[at]) {
            items[kept] = items[at];
            kept += 1;
        }
    }
    items.truncate(kept);
}

fn flatten(xs: &Value) -> Outcome {
    let parts = xs.items()?;
    let mut length: usize = 0;
    for part in parts.iter() {
        length = length.saturating_add(part.sequence()?.len());
    }
    check_length(length)?;
    Ok(Value::list(parts.iter().flat_map(Value::iter)))
}

fn zip(host: &mut dyn Host, sequences: &Value) -> Outcome {
    let sequences = sequences.items()?;
    let length = sequences.first().map_or(0, Value::len);
    for sequence in sequences.iter() {
        if sequence.sequence()?.len() != length {
            let other = sequence.len();
            return Err(Failure::undefined(format!("`zip` needs equal lengths, but these are {length} and {other}")));
        }
    }
    let tuples = (0..length).map(|at| Value::tuple(sequences.iter().filter_map(|sequence| sequence.item(at))));
    collect_groups(host, length, sequences.len(), tuples)
}

/// Some of the items of `whole`: a text if that is one, and otherwise a list.
fn piece(whole: &Value, items: &[Value]) -> Value {
    match whole {
        Value::Text(_) => items.iter().flat_map(Value::string).collect::<String>().into(),
        _ => Value::List(items.into()),
    }
}

fn windows(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let (xs, k) = (a.at(0), size(a.at(1), 1)?);
    if let Some(width) = a.given(2) {
        return groups::rectangles(host, &Surface::planar(xs)?, k, size(width, 1)?);
    }
    match Surface::find(xs) {
        Some(ring) if ring.board.shape() == Shape::Ring => groups::rectangles(host, &ring, 1, k),
        Some(other) if other.board.shape() != Shape::Edges => Err(Failure::mistake(
            "`windows` with one size does not apply to this board",
        )
        .help("use `lines(b, k)` for straight runs, `windows(b, h, w)` for rectangles, or `windows(list(b), k)`")),
        _ => {
            let items = xs.items()?;
            collect_groups(host, items.windows(k).len(), k, items.windows(k).map(|run| piece(xs, run)))
        }
    }
}

fn chunks(xs: &Value, k: usize) -> Outcome {
    Ok(Value::list(xs.items()?.chunks(k).map(|chunk| piece(xs, chunk))))
}

fn inverse(p: &Value) -> Outcome {
    let items = p.items()?;
    let mut inverse = vec![Value::Blank; items.len()];
    for (position, item) in items.iter().enumerate() {
        let place = item.as_i64().and_then(|n| inverse.get_mut(usize::try_from(n).ok()?.checked_sub(1)?));
        let Some(place @ Value::Blank) = place else {
            return Err(Failure::undefined("only a permutation of 1..n has an inverse"));
        };
        *place = (position + 1).into();
    }
    Ok(inverse.into())
}
