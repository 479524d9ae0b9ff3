//! Making and measuring boards.

use super::arguments::{Given, pace, size};
use super::entry::{Arguments, Entry, Topic, named, outline, whole};
use super::host::Host;
use super::maps::restricted;
use super::network::{ends, nodes_named_by};
use super::surface::{Surface, off_board, unsuited, with_steps};
use crate::value::{Board, Failure, Keys, Outcome, Shape, Value};
use std::collections::VecDeque;

const T: Topic = Topic("boards");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("grid", &[whole("rows"), named("cols", "rows"), named("steps", "orthogonal"), named("wrap", "false")], grid)
        .doc("The cells `(row, column)` of a rectangle, from (1, 1). With `wrap`, opposite edges meet.")
        .example("grid(2, 1) == [(1, 1), (2, 1)]"),
    T.function("triangle", &[whole("n")], |_, a| Ok(Board::triangle(size(a.at(0), 0)?)?.into()))
        .doc("A triangle whose row `r` has the cells `(r, 1..r)`. Its steps are (0, 1), (1, 0), (1, 1) and their opposites.")
        .example("triangle(2) == [(1, 1), (2, 1), (2, 2)]"),
    T.function("hex", &[whole("side")], |_, a| Ok(Board::hex(size(a.at(0), 0)?)?.into()))
        .doc(
            "A hexagon: the cells of a square grid of `2 * side - 1` whose row and column differ by less than `side`. \
             Its steps are a triangle's.",
        )
        .example("map(rows(hex(3)), len) == [3, 4, 5, 4, 3]"),
    T.function("cuboid", &[whole("layers"), whole("rows"), whole("cols")], |_, a| {
        Ok(Board::cuboid(size(a.at(0), 0)?, size(a.at(1), 0)?, size(a.at(2), 0)?)?.into())
    })
    .doc("The cells `(layer, row, column)` of a box, from (1, 1, 1). Its six steps cross the faces of a cell.")
    .example("neighbours(cuboid(2, 2, 2), (1, 1, 1)) == [(1, 1, 2), (1, 2, 1), (2, 1, 1)]"),
    T.function("ring", &[whole("n")], |_, a| Ok(Board::ring(size(a.at(0), 0)?)?.into()))
        .doc("The cells `1..n`, clockwise round a circle.")
        .example("neighbours(ring(5), 1) == [2, 5]"),
    T.function("graph", &[whole("edges"), named("nodes", "those named")], |_, a| graph(a.at(0), a.given(1)))
        .doc("A board whose adjacent cells are the given pairs.")
        .example("neighbours(graph([(\"a\", \"b\"), (\"b\", \"c\")]), \"b\") == [\"a\", \"c\"]"),
    T.function("only", &[outline("board"), whole("cells")], |_, a| only(a.at(0), a.at(1)))
        .doc("The part of a board, or of a map over one, that has just these cells.")
        .example("only(grid(2), [(2, 2), (1, 1)]) == [(1, 1), (2, 2)]"),
    T.function("size", &[outline("b")], |_, a| board_size(a.at(0)))
        .doc("The `(rows, columns)` of the grid that a board lies in, or the `(layers, rows, columns)` of a cuboid.")
        .example("size(grid(2, 3)) == (2, 3)"),
    T.function("distance", &[outline("board"), whole("a"), whole("b")], distance)
        .doc("The fewest steps from one cell to another. Undefined if there is no way.")
        .example("distance(grid(3, steps = knight), (1, 1), (3, 3)) == 4"),
    T.constant("orthogonal", |_, _| Ok(steps(&[1])))
        .doc("The four steps up, left, right and down.")
        .example("orthogonal == [(-1, 0), (0, -1), (0, 1), (1, 0)]"),
    T.constant("diagonal", |_, _| Ok(steps(&[2])))
        .doc("The four diagonal steps.")
        .example("diagonal == [(-1, -1), (-1, 1), (1, -1), (1, 1)]"),
    T.constant("king", |_, _| Ok(steps(&[1, 2])))
        .doc("The eight steps of a chess king.")
        .example("king == sorted(orthogonal ++ diagonal)"),
    T.constant("knight", |_, _| Ok(steps(&[5])))
        .doc("The eight steps of a chess knight.")
        .example("(1, 2) in knight and len(knight) == 8"),
];

/// The short steps with these squared lengths, ascending.
fn steps(squared_lengths: &[i64]) -> Value {
    let near = (-2..=2).flat_map(|down| (-2..=2).map(move |right| (down, right)));
    Value::list(near.filter(|(down, right)| squared_lengths.contains(&(down * down + right * right))).map(Value::cell))
}

fn grid(_: &mut dyn Host, a: &Arguments) -> Outcome {
    let grid = Board::grid(size(a.at(0), 0)?, size(a.given(1).unwrap_or(a.at(0)), 0)?, a.flag(3, false)?)?;
    match a.given(2) {
        Some(steps) => with_steps(&grid, steps).map(Value::from),
        None => Ok(grid.into()),
    }
}

fn graph(edges: &Value, nodes: Option<&Value>) -> Outcome {
    let edges = edges.items()?.iter().map(ends).collect::<Outcome<Vec<_>>>()?;
    let nodes = nodes.map_or_else(|| nodes_named_by(&edges), Keys::of)?;
    let position = |node: &Value| {
        nodes.position(node).ok_or_else(|| Failure::undefined(format!("{} is not among the nodes", node.brief())))
    };
    let links = edges.iter().map(|(a, b)| Ok((position(a)?, position(b)?))).collect::<Outcome<Vec<_>>>()?;
    Ok(Board::graph(nodes, &links)?.into())
}

fn only(whole: &Value, cells: &Value) -> Outcome {
    let board = Surface::of_cells_or_edges(whole)?.board;
    let cells = cells.items()?;
    let mut positions =
        cells.iter().map(|cell| board.position(cell).ok_or_else(|| off_board(cell))).collect::<Outcome<Vec<_>>>()?;
    positions.sort_unstable();
    positions.dedup();
    if matches!(whole, Value::Map(_)) { restricted(whole, positions) } else { Ok(board.only(positions).into()) }
}

fn board_size(b: &Value) -> Outcome {
    let found = Surface::of_cells_or_edges(b)?.board;
    let board = found.edges_of().unwrap_or(&found);
    if board.shape() == Shape::Cuboid {
        return Ok(Value::tuple([board.layers(), board.size().0, board.size().1].map(Value::from)));
    } else if !board.is_planar() {
        return Err(unsuited("rows and columns", board).help("`len(b)` is the number of cells"));
    }
    Ok(Value::pair(board.size().0.into(), board.size().1.into()))
}

fn distance(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let surface = Surface::of(a.at(0))?;
    let (board, start, goal) = (&surface.board, surface.position(a.at(1))?, surface.position(a.at(2))?);
    let mut reached = vec![false; board.len()];
    reached[start] = true;
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((at, distance)) = queue.pop_front() {
        if at == goal {
            return Ok(Value::Int(distance));
        }
        pace(host, at)?;
        for next in board.neighbours(board.point(at)) {
            if !std::mem::replace(&mut reached[next], true) {
                queue.push_back((next, distance + 1));
            }
        }
    }
    Err(Failure::undefined("there is no way between these cells"))
}
