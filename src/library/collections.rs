//! Subsets, multisets, lists, partitions and paths, which are never listed.

use super::arguments::{Given, collect_groups, size};
use super::entry::{Arguments, Entry, Topic, named, outline, whole};
use super::host::Host;
use super::path_count::count_paths;
use super::surface::Surface;
use crate::value::{Collection, Failure, Family, Outcome, Routes, Value};
use std::sync::Arc;

/// A collection with no more members than this is made a plain list. As a domain it then fits a word of bits, and every
/// rule on it a small table. Small random specs are to have collections too.
const FEW_MEMBERS: usize = if cfg!(test) { 2 } else { 64 };

const T: Topic = Topic("collections");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("subsets", &[outline("xs"), named("size", "any")], |host, a| sized(host, Family::Subsets, a))
        .doc("Every choice of items, keeping their order.")
        .example("subsets(1..2) == [[], [1], [1, 2], [2]] and len(subsets(1..100, size = 2..3)) == 166_650"),
    T.function("multisets", &[outline("xs"), whole("size").or_by_name()], |host, a| sized(host, Family::Multisets, a))
        .doc("Every choice of items, keeping their order, where an item may be chosen again.")
        .example("multisets(1..2, 2) == [[1, 1], [1, 2], [2, 2]]"),
    T.function("lists", &[outline("xs"), whole("length").or_by_name()], |host, a| sized(host, Family::Lists, a))
        .doc("Every list of items of `xs`.")
        .example("lists([0, 1], 1..2) == [[0], [0, 0], [0, 1], [1], [1, 0], [1, 1]]"),
    T.function("partitions", &[outline("xs"), named("parts", "any")], |host, a| sized(host, Family::Partitions, a))
        .doc("Every way to share the items among non-empty groups, with the groups in the order of their first items.")
        .example("partitions(1..3, parts = 2) == [[[1], [2, 3]], [[1, 2], [3]], [[1, 3], [2]]]"),
    T.function("paths", &[outline("board"), whole("from"), whole("to"), named("length", "any")], |_, a| paths(a))
        .doc(
            "Every list of adjacent cells from one to the other that repeats none. \
             `length` counts cells, and a `blank` end is any cell.",
        )
        .example("paths(ring(4), 1, 3) == [[1, 2, 3], [1, 4, 3]] and len(paths(grid(3), (1, 1), blank, 9)) == 8"),
];

fn sized(host: &mut dyn Host, family: Family, a: &Arguments) -> Outcome {
    let sizes = a.given(1).map(naturals).transpose()?;
    if matches!(family, Family::Multisets | Family::Lists) && sizes.is_some_and(Value::is_endless) {
        let failure =
            Failure::mistake("these lists need a greatest length, as no list would come after all the [a, a, …]");
        return Err(failure.help("give a range with two ends, such as `0..30`"));
    }
    collection(host, family, a.at(0), sizes)
}

/// One that holds unknowns or functions is listed if it can be, so that they are only moved.
pub(super) fn collection(host: &mut dyn Host, family: Family, xs: &Value, sizes: Option<&Value>) -> Outcome {
    let mut collection = Collection::new(family, xs, sizes)?;
    let moves_items = xs.has_unknowns() || xs.holds_a_function();
    if (moves_items || collection.len() <= FEW_MEMBERS) && collection.check_listable().is_ok() {
        return collect_groups(host, collection.len(), 0, collection.members());
    }
    if xs.has_unknowns() {
        collection.items = host.read(&collection.items)?;
    }
    Ok(Value::Collection(Arc::new(collection)))
}

/// A size, or a range of them.
fn naturals(sizes: &Value) -> Outcome<&Value> {
    match sizes {
        Value::Range(range) if !range.is_of_characters() => {
            range.item(0).into_iter().chain(range.last()).try_for_each(|end| size(&end, 0).map(drop))?;
        }
        _ if sizes.is_number() => _ = size(sizes, 0)?,
        _ => return Err(Failure::expected("an integer or a range of them, such as `2..4`", sizes)),
    }
    Ok(sizes)
}

fn paths(a: &Arguments) -> Outcome {
    let (board, lengths) = (Surface::of(a.at(0))?.board, a.given(3).map(naturals).transpose()?);
    let end = |cell: &Value| {
        let missing = || Failure::undefined(format!("{} is not a cell of this board", cell.brief()));
        (*cell != Value::Blank).then(|| board.position(cell).ok_or_else(missing)).transpose()
    };
    let (from, to, cells) = (end(a.at(1))?, end(a.at(2))?, Value::list(board.cells().iter().cloned()));
    let stays = from.filter(|_| from == to);
    let routes = Routes::new(&board, [from, to.filter(|_| stays.is_none())], count_paths)?;
    let paths = Collection::new(Family::Paths(routes), &cells, lengths)?;
    Ok(match stays {
        Some(cell) => Value::list(paths.sizes.contains(1).then(|| paths.member(&[cell]))),
        None if paths.longest() == 0 => Value::list([]),
        None => Value::Collection(Arc::new(paths)),
    })
}
