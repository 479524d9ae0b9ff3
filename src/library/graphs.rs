//! Edges, areas, loops and paths.

use super::Network;
use super::arguments::{Given, known, pace, point, reading};
use super::entry::{Arguments, Entry, Topic, named, optional, outline, whole};
use super::groups::STEPS;
use super::host::Host;
use super::surface::{Surface, off_board};
use crate::union_find::DisjointSets;
use crate::value::{Failure, Outcome, Shape, Value, equal};
use rustc_hash::FxHashSet;

const T: Topic = Topic("graphs");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("edges", &[outline("board"), optional("cell"), STEPS], edges)
        .doc(
            "Every edge of a board, or those at one cell. An edge is a tuple of two cells, the earlier first. \
             A map over `edges(board)` answers to either order, but `in edges(board)` finds only that one.",
        )
        .example("edges(ring(3)) == [(1, 2), (1, 3), (2, 3)]"),
    T.function("corners", &[outline("board")], |_, a| Ok(Surface::grid(a.at(0))?.board.corners()?.into()))
        .doc(
            "The board of the cells' corners, whose edges are the cells' sides. The top left of cell (r, c) is (r, c).",
        )
        .example("corners(grid(2, 3)) == grid(3, 4)"),
    T.function("sides", &[whole("cell")], |_, a| sides(a.at(0)))
        .doc("The four edges of `corners` round a cell: top, left, right and bottom.")
        .example("sides((1, 1)) == edges(corners(grid(1)))"),
    T.test("connected", &[outline("m"), named("v", "true"), STEPS], |host, a| connected(host, a).map(Value::Bool))
        .doc(
            "Whether the cells that hold `v` form one area, or none. \
             Over edges, whether those that hold `v` join all the board's cells.",
        )
        .example("connected(picture(\"ab\\naa\"), \"a\")"),
    T.function("regions", &[whole("m"), optional("v"), STEPS], regions)
        .doc(
            "The connected areas of equal value, or those of the value `v`, as lists of cells. \
             Over edges, the areas that the true ones join, or those that hold `v`.",
        )
        .example("regions(picture(\"aba\"), \"a\") == [[(1, 1)], [(1, 3)]]"),
    T.function("region", &[outline("m"), whole("cell"), STEPS], region)
        .doc("The cells of the connected area of equal value that holds a cell. Over edges, those that the true ones join to it.")
        .example("region(picture(\"aab\"), (1, 2)) == [(1, 1), (1, 2)]"),
    T.test("is_division", &[outline("m"), named("v", "true")], |host, a| {
        Ok(Chosen::of(host, a.at(0), a.or_true(1))?.is_division().into())
    })
    .doc(
        "Whether, in a map keyed by pairs, the edges that hold `v` divide the board into regions: \
         every other edge parts two different regions, so no wall has a loose end.",
    )
    .example("not is_division({(1, 2): true, (2, 3): true, (1, 3): false})"),
    T.test("single_loop", &[outline("m"), named("v", "true")], |host, a| {
        Ok(Chosen::of(host, a.at(0), a.or_true(1))?.is_loop().into())
    })
    .doc("Whether, in a map keyed by pairs, the edges that hold `v` are exactly one closed loop.")
    .example("single_loop({(1, 2): true, (2, 3): true, (1, 3): true, (3, 4): false})"),
    T.test("single_path", &[outline("m"), whole("a"), whole("b"), named("v", "true")], |host, a| {
        Ok(Chosen::of(host, a.at(0), a.or_true(3))?.is_path(a.at(1), a.at(2)).into())
    })
    .doc("Whether, in a map keyed by pairs, the edges that hold `v` are exactly one path from `a` to `b`.")
    .example("single_path({(1, 2): true, (2, 3): true, (1, 3): false}, 1, 3)"),
    T.test("acyclic", &[outline("m"), named("v", "true")], |host, a| {
        Ok((Chosen::of(host, a.at(0), a.or_true(1))?.loops() == 0).into())
    })
    .doc("Whether, in a map keyed by pairs, the edges that hold `v` are free of loops.")
    .example("acyclic({(1, 2): true, (2, 3): true, (1, 3): false})"),
];

fn edges(_: &mut dyn Host, a: &Arguments) -> Outcome {
    let surface = Surface::stepping(a.at(0), a.given(2))?;
    let Some(cell) = a.given(1) else { return Ok(surface.board.edges()?.into()) };
    let at = match surface.board.position(cell) {
        Some(at) => at,
        None if surface.board.spans(cell) => return Ok(Value::list([])),
        None => return Err(off_board(cell)),
    };
    let edge = |other: usize| Value::tuple(surface.cells([at.min(other), at.max(other)]).iter());
    Ok(Value::list(surface.board.adjacent(at).into_iter().map(edge)))
}

fn sides(cell: &Value) -> Outcome {
    let (row, column) = point(cell)?;
    let corner = |n: i128| Value::pair((i128::from(row) + n / 2).into(), (i128::from(column) + n % 2).into());
    Ok(Value::list([(0, 1), (0, 2), (1, 3), (2, 3)].map(|(from, to)| Value::pair(corner(from), corner(to)))))
}

/// A map over the cells of a board.
fn coloured<'a>(map: &'a Value, steps: Option<&Value>) -> Outcome<Surface<'a>> {
    if matches!(map, Value::Board(_)) {
        return Err(Failure::mistake("expected a map over a board, but this is the board alone")
            .help("`map(board, c => true)` gives every cell a value"));
    }
    Surface::stepping(map, steps)
}

/// For each item, whether it equals `wanted`.
fn holding(host: &mut dyn Host, map: &Value, wanted: &Value) -> Outcome<Vec<bool>> {
    reading(host, map)?.map(|item| Ok(equal(&item?, wanted))).collect()
}

fn connected(host: &mut dyn Host, a: &Arguments) -> Outcome<bool> {
    let (map, wanted) = (a.at(0), a.or_true(1));
    if a.given(2).is_none() && Surface::find(map).is_some_and(|surface| surface.board.shape() == Shape::Edges) {
        let chosen = Chosen::of(host, map, wanted)?;
        return Ok(chosen.sets.joins() + 1 >= chosen.degrees.len());
    }
    let surface = coloured(map, a.given(2))?;
    let inside = holding(host, map, wanted)?;
    let mut sets = DisjointSets::new(inside.len());
    for &(a, b) in surface.board.pairs()?.iter().filter(|&&(a, b)| inside[a as usize] && inside[b as usize]) {
        sets.join(a, b);
    }
    Ok(sets.joins() + 1 >= inside.iter().filter(|&&inside| inside).count())
}

fn regions(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let lists = |mut sets: DisjointSets, wanted: Vec<usize>, surface: &Surface| {
        let mut cells: Vec<_> = wanted.into_iter().map(|at| (sets.least(at as u32), at)).collect();
        cells.sort_unstable();
        Value::list(cells.chunk_by(|a, b| a.0 == b.0).map(|area| surface.cells(area.iter().map(|cell| cell.1))))
    };
    if let Some((_, base)) = Surface::over_edges(a.at(0)).filter(|_| a.given(2).is_none()) {
        let sets = Chosen::of(host, a.at(0), a.or_true(1))?.sets;
        return Ok(lists(sets, (0..base.len()).collect(), &Surface::of(&Value::Board(base))?));
    }
    let surface = coloured(a.at(0), a.given(2))?;
    let values = surface.items();
    let mut sets = DisjointSets::new(values.len());
    for &(a, b) in surface.board.pairs()?.iter().filter(|&&(a, b)| equal(&values[a as usize], &values[b as usize])) {
        sets.join(a, b);
    }
    let wanted = (0..values.len()).filter(|&at| a.given(1).is_none_or(|wanted| equal(&values[at], wanted)));
    Ok(lists(sets, wanted.collect(), &surface))
}

/// Reads only the area and the cells or edges round it.
fn region(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let over_edges = Surface::over_edges(a.at(0)).filter(|_| a.given(2).is_none());
    let base = over_edges.as_ref().map(|(_, base)| Value::Board(base.clone()));
    let surface = base.as_ref().map_or_else(|| coloured(a.at(0), a.given(2)), Surface::of)?;
    let (values, start) = (a.at(0).as_slice().unwrap_or_default(), surface.position(a.at(1))?);
    let wanted = if base.is_some() { Value::Bool(true) } else { known(host, values[start].clone())? };
    let (mut area, mut seen, mut explored) = (vec![start], FxHashSet::from_iter([start]), 0);
    while let Some(&at) = area.get(explored) {
        pace(host, explored)?;
        for next in surface.board.adjacent(at) {
            let gate = match &over_edges {
                Some((edges, base)) => edges.position_of_pair(&base.cells()[at], &base.cells()[next]),
                None => seen.insert(next).then_some(next),
            };
            if let Some(gate) = gate.filter(|_| base.is_none() || !seen.contains(&next))
                && equal(&known(host, values[gate].clone())?, &wanted)
            {
                seen.insert(next);
                area.push(next);
            }
        }
        explored += 1;
    }
    area.sort_unstable();
    Ok(surface.cells(area))
}

/// The graph of the edges that hold one value.
struct Chosen {
    network: Network,
    count: usize,
    degrees: Vec<u32>,
    sets: DisjointSets,
}

impl Chosen {
    fn of(host: &mut dyn Host, map: &Value, wanted: &Value) -> Outcome<Self> {
        let network = Network::of(map)?;
        let (mut count, mut degrees, mut sets) =
            (0, vec![0; network.nodes.len()], DisjointSets::new(network.nodes.len()));
        for (&(a, b), _) in network.edges.iter().zip(holding(host, map, wanted)?).filter(|(_, chosen)| *chosen) {
            count += 1;
            degrees[a as usize] += 1;
            degrees[b as usize] += 1;
            sets.join(a, b);
        }
        Ok(Self { network, count, degrees, sets })
    }

    /// How many edges closed a loop.
    fn loops(&self) -> usize {
        self.count - self.sets.joins()
    }

    fn is_division(&mut self) -> bool {
        let Self { network, sets, .. } = self;
        network.edges.iter().filter(|&&(a, b)| sets.least(a) == sets.least(b)).count() == self.count
    }

    fn is_loop(&self) -> bool {
        self.loops() == 1 && self.degrees.iter().all(|degree| matches!(degree, 0 | 2))
    }

    fn is_path(&self, from: &Value, to: &Value) -> bool {
        if equal(from, to) {
            return self.count == 0;
        }
        let Some(ends) = self.network.nodes.position(from).zip(self.network.nodes.position(to)) else { return false };
        let fits =
            |(node, &degree)| if node == ends.0 || node == ends.1 { degree == 1 } else { matches!(degree, 0 | 2) };
        self.loops() == 0 && self.degrees.iter().enumerate().all(fits)
    }
}
