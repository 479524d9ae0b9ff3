//! Groups of cells. Each function takes a board and gives cells, or takes a map over a board and gives values.

use super::arguments::{Given, collect_groups, size};
use super::entry::{Arguments, Entry, Parameter, Topic, named, optional, outline, whole};
use super::host::Host;
use super::surface::{Surface, off_board, point_for, unsuited};
use crate::value::{Board, Failure, Outcome, Point, Shape, Value, check_nested_length, raised};

const T: Topic = Topic("groups of cells");

pub(super) const STEPS: Parameter = named("steps", "the board's");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("neighbours", &[outline("b"), optional("cell"), STEPS], neighbours)
        .doc("Every adjacent pair once, as tuples; or those next to one cell. A board gives cells, and a map its values.")
        .example("neighbours(picture(\"12\\n34\"), (1, 1)) == [2, 3] and len(neighbours(grid(2))) == 4"),
    T.function("neighbors", &[outline("b"), optional("cell"), STEPS], neighbours)
        .doc("Another spelling of `neighbours`.")
        .example("neighbors(grid(1, 2)) == [((1, 1), (1, 2))]"),
    T.function("rows", &[outline("b")], |_, a| Ok(partition(&Surface::with_rows(a.at(0))?, |(row, _)| (row, 0))))
        .doc("Each row as a list, skipping gaps, and in a cuboid layer by layer. A board gives cells, and a map its values.")
        .example("rows(picture(\"12\\n34\")) == [[1, 2], [3, 4]]"),
    T.function("cols", &[outline("b")], |_, a| Ok(partition(&Surface::with_rows(a.at(0))?, |at| (raised(at)[0], at.1))))
        .doc("Each column as a list, skipping gaps, and in a cuboid layer by layer. A board gives cells, and a map its values.")
        .example("cols(picture(\"12\\n34\")) == [[1, 3], [2, 4]]"),
    T.function("diagonals", &[outline("b")], |_, a| diagonals(&Surface::grid(a.at(0))?))
        .doc("The two long diagonals of a square grid: from the top left, then from the top right.")
        .example("diagonals(picture(\"12\\n34\")) == [[1, 4], [2, 3]]"),
    T.function("boxes", &[outline("b"), whole("h"), whole("w")], boxes)
        .doc("The rectangles of `h` rows by `w` columns that tile a grid.")
        .example("boxes(picture(\"1234\\n5678\"), 2, 2) == [[1, 2, 5, 6], [3, 4, 7, 8]]"),
    T.function("lines", &[outline("b"), optional("k"), named("both", "false"), STEPS], lines)
        .doc(
            "The longest straight lines, which stop at gaps; or every straight run of `k` cells. \
             With `both`, each is followed by its reverse. On a wrapping grid, the runs of `k` go round the edge.",
        )
        .example("lines(picture(\"123\"), 2, both = true) == [[1, 2], [2, 1], [2, 3], [3, 2]]"),
    T.function("ray", &[outline("b"), whole("cell"), whole("step")], ray)
        .doc("The line from beside a cell, which may be off the board, to the edge or the first gap.")
        .example("ray(picture(\"123\"), (1, 1), (0, 1)) == [2, 3]"),
];

fn neighbours(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let surface = Surface::stepping(a.at(0), a.given(2))?;
    let board = &surface.board;
    if let Some(cell) = a.given(1) {
        // A gap has neighbours too, as a clue cell between the cells to be filled does.
        let point = board.locate(cell).filter(|_| board.spans(cell)).ok_or_else(|| off_board(cell))?;
        return Ok(surface.gather(board.neighbours(point)));
    }
    let (items, pairs) = (surface.items(), board.pairs()?);
    let tuples = pairs.iter().map(|&(a, b)| Value::pair(items[a as usize].clone(), items[b as usize].clone()));
    collect_groups(host, pairs.len(), 2, tuples)
}

/// Groups the cells that have the same label, in ascending order of labels.
fn partition(surface: &Surface, label: impl Fn(Point) -> Point) -> Value {
    let mut labelled: Vec<_> = (0..surface.board.len()).map(|at| (label(surface.board.point(at)), at)).collect();
    labelled.sort_unstable();
    Value::list(labelled.chunk_by(|a, b| a.0 == b.0).map(|group| surface.gather(group.iter().map(|cell| cell.1))))
}

fn diagonals(surface: &Surface) -> Outcome {
    let (rows, columns) = surface.board.size();
    if rows != columns {
        return Err(Failure::mistake(format!("`diagonals` needs a square grid, but this is {rows} by {columns}"))
            .help("`lines(b, steps = diagonal)` gives every diagonal line of any grid"));
    }
    let side = rows as i64;
    let falling = surface.gather((1..=side).filter_map(|row| surface.board.at((row, row))));
    let rising = surface.gather((1..=side).filter_map(|row| surface.board.at((row, side + 1 - row))));
    Ok(Value::list([falling, rising]))
}

fn boxes(_: &mut dyn Host, a: &Arguments) -> Outcome {
    let (surface, height, width) = (Surface::grid(a.at(0))?, size(a.at(1), 1)?, size(a.at(2), 1)?);
    let (rows, columns) = surface.board.size();
    if rows % height != 0 || columns % width != 0 {
        return Err(Failure::mistake(format!(
            "boxes of {height} by {width} do not tile a grid of {rows} by {columns}"
        ))
        .help("`windows(b, h, w)` gives rectangles that overlap"));
    }
    Ok(partition(&surface, |(row, column)| ((row - 1) / height as i64, (column - 1) / width as i64)))
}

/// Every rectangle of this size with no gap in it, round the edges if the board wraps.
pub(super) fn rectangles(host: &mut dyn Host, surface: &Surface, height: usize, width: usize) -> Outcome {
    let board = &surface.board;
    let (rows, columns) = board.size();
    if height > rows || width > columns {
        return Ok(Value::list([]));
    }
    let offsets = (0..height as i64).flat_map(|down| (0..width as i64).map(move |right| (down, right)));
    let mut found = vec![];
    for corner in (0..board.len()).map(|at| board.point(at)) {
        host.poll()?;
        let cell = |offset| board.at(board.advance(corner, offset));
        if cell((height as i64 - 1, width as i64 - 1)).is_some()
            && let Some(positions) = offsets.clone().map(cell).collect::<Option<Vec<_>>>()
        {
            check_nested_length(found.len() + 1, positions.len())?;
            found.push(surface.gather(positions));
        }
    }
    Ok(found.into())
}

/// The positions met going on from a point, until a gap, the edge, or a cell met before.
fn onward(board: &Board, from: Point, step: Point) -> impl Iterator<Item = usize> {
    let first = board.advance(from, step);
    let later = move |&point: &Point| Some(board.advance(point, step)).filter(|&next| next != first);
    let points = std::iter::successors(Some(first), later).take_while(move |&point| point != from);
    points.map_while(|point| board.at(point))
}

/// A board whose cells have directions between them.
fn check_directions(board: &Board) -> Outcome<()> {
    if board.shape() == Shape::Graph { Err(unsuited("straight lines", board)) } else { Ok(()) }
}

fn ray(_: &mut dyn Host, a: &Arguments) -> Outcome {
    let (surface, cell) = (Surface::of(a.at(0))?, a.at(1));
    let board = &surface.board;
    check_directions(board)?;
    let from = match board.locate(cell) {
        Some(from) => from,
        None if board.shape() != Shape::Ring && board.axes().is_none() => point_for(board, cell)?,
        None => return Err(off_board(cell)),
    };
    Ok(surface.gather(onward(board, from, point_for(board, a.at(2))?)))
}

fn lines(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let surface = Surface::stepping(a.at(0), a.given(3))?;
    let (board, length, both) = (&surface.board, a.given(1).map(|k| size(k, 1)).transpose()?, a.flag(2, false)?);
    check_directions(board)?;
    let (rows, columns) = board.size();
    if length > Some(if board.wraps() { board.len() } else { rows.max(columns).max(board.layers()) }) {
        return Ok(Value::list([]));
    }
    let mut found = vec![];
    let mut add = |line: Vec<usize>| {
        found.push(surface.gather(line.iter().copied()));
        found.extend(both.then(|| surface.gather(line.iter().rev().copied())));
        check_nested_length(found.len(), length.unwrap_or(1))
    };
    for step in directions(board) {
        let run = |start: usize| std::iter::once(start).chain(onward(board, board.point(start), step));
        if let Some(length) = length {
            for start in 0..board.len() {
                host.poll()?;
                let line: Vec<_> = run(start).take(length).collect();
                if line.len() == length {
                    add(line)?;
                }
            }
        } else {
            host.poll()?;
            longest_lines(board, step, |start| run(start).collect()).into_iter().try_for_each(&mut add)?;
        }
    }
    Ok(found.into())
}

/// One of each two opposite steps: the one that leads on in reading order.
fn directions(board: &Board) -> Vec<Point> {
    let forward = |&step: &Point| step.max(opposite(step));
    let mut directions: Vec<_> = board.steps().iter().filter(|&&step| step != (0, 0)).map(forward).collect();
    directions.sort_unstable();
    directions.dedup();
    directions
}

fn opposite((down, right): Point) -> Point {
    (down.saturating_neg(), right.saturating_neg())
}

/// A line starts after an edge or a gap. One that goes right round a wrapping board starts at its earliest cell.
fn longest_lines(board: &Board, step: Point, line_from: impl Fn(usize) -> Vec<usize>) -> Vec<Vec<usize>> {
    let is_start = |&at: &usize| board.at(board.advance(board.point(at), opposite(step))).is_none();
    let (mut covered, mut lines) = (vec![false; board.len()], vec![]);
    for start in (0..board.len()).filter(is_start).chain(0..board.len()) {
        if !covered[start] {
            let line = line_from(start);
            for &at in &line {
                covered[at] = true;
            }
            lines.push(line);
        }
    }
    lines.sort_unstable();
    lines
}
