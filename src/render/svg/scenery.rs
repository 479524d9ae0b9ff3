//! What belongs in a picture of a grid of unknowns besides their values, as far as the form of the spec tells.

use super::backdrop::Backdrop;
use super::lattice::{Areas, is_connected};
use crate::eval::{Evaluator, Frame, Group, Puzzle};
use crate::library::Entry;
use crate::program::{Connective, Expr, Kind, Role};
use crate::value::{Board, Comparison, Point, Shape, Value};
use std::collections::BTreeMap;

pub struct Scenery {
    /// The rows and columns of the grid.
    pub size: Point,
    /// The coarsest way in which the `distinct`s of one rule divide the grid, other than into lines.
    pub boxes: Option<Areas>,
    /// The numbers that a rule such as `count(row) == 3` asks of a row or a column, by the point just before its start.
    pub totals: BTreeMap<Point, Vec<i64>>,
    pub backdrop: Backdrop,
}

impl Scenery {
    /// For the first map of unknowns over a grid's cells, or else over its edges.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let groups = puzzle.groups.iter().filter(|group| group.role == Role::Visible);
        let grids = groups.filter_map(|group| {
            let Value::Map(map) = &group.value else { return None };
            let keys = map.board()?;
            let board = keys.edges_of().unwrap_or(keys);
            (board.shape() == Shape::Grid && board.axes().is_none()).then_some((
                group,
                board,
                keys.edges_of().is_some(),
            ))
        });
        let (group, board, over_edges) = grids.min_by_key(|&(_, _, over_edges)| over_edges)?;
        let (rows, columns) = board.size();
        let size = (rows as i64 - i64::from(board.is_corners()), columns as i64 - i64::from(board.is_corners()));
        let mut survey = Survey { group, board, size, parts: BTreeMap::new(), totals: BTreeMap::new() };
        if !over_edges {
            survey.read_rules(puzzle);
        }
        let (boxes, mut totals) = (survey.boxes(), survey.totals);
        // A total that is the same for every line is a rule of the genre, and no clue.
        if totals.len() as i64 >= size.0.min(size.1) && totals.values().min() == totals.values().max() {
            totals.clear();
        }
        let backdrop = Backdrop::of(puzzle, group, size);
        Some(Self { size, boxes, totals, backdrop })
    }
}

struct Survey<'a> {
    group: &'a Group,
    board: &'a Board,
    size: Point,
    /// For each rule, the connected sets of cells that it makes distinct, whole rows and columns aside.
    parts: BTreeMap<u32, Vec<Vec<Point>>>,
    totals: BTreeMap<Point, Vec<i64>>,
}

impl Survey<'_> {
    /// A rule that fails here adds nothing; it is the solver that reports mistakes.
    fn read_rules(&mut self, puzzle: &Puzzle) {
        let mut evaluator = Evaluator::new(puzzle, &[]);
        for mut instance in puzzle.instances().unwrap_or_default() {
            let rule = &puzzle.program.rules[instance.rule as usize].body;
            if instance.expanded as usize == rule.clauses.len() {
                self.read(instance.rule, &rule.expr, &mut evaluator, &mut instance.frame);
            }
        }
    }

    fn read(&mut self, rule: u32, expr: &Expr, evaluator: &mut Evaluator, frame: &mut Frame) -> Option<()> {
        match &expr.kind {
            Kind::Logic(Connective::And, parts) => {
                for part in parts {
                    self.read(rule, part, evaluator, frame);
                }
            }
            Kind::CallBuiltin(Entry { name: "distinct", .. }, _) => {
                let cells = self.first_argument(expr, evaluator, frame)?;
                if self.line_start(&cells).is_none() && is_connected(&cells) {
                    self.parts.entry(rule).or_default().push(cells);
                }
            }
            Kind::Chain(call, links) => {
                let [(Comparison::Equal, total)] = &links[..] else { return None };
                let start = self.line_start(&self.first_argument(call, evaluator, frame)?)?;
                let total = evaluator.whole(total, frame).ok()?;
                let items = if total.is_sequence() { total.iter().collect() } else { vec![total] };
                let numbers = items.iter().map(|item| if let Value::Int(number) = item { Some(*number) } else { None });
                self.totals.entry(start).or_insert(numbers.collect::<Option<_>>()?);
            }
            _ => {}
        }
        Some(())
    }

    /// The cells of a call's first argument, if that holds nothing but unknowns of the grid.
    fn first_argument(&self, call: &Expr, evaluator: &mut Evaluator, frame: &mut Frame) -> Option<Vec<Point>> {
        let argument = match &call.kind {
            Kind::CallBuiltin(_, arguments) => arguments.first()?.as_ref()?,
            Kind::Call { arguments, .. } => arguments.first()?,
            _ => return None,
        };
        let unknowns = &self.group.unknowns;
        let point = |item| match item {
            Value::Unknown(it) if unknowns.contains(&it) => Some(self.board.point((it - unknowns.start) as usize)),
            _ => None,
        };
        evaluator.evaluate(argument, frame).ok().filter(Value::is_sequence)?.iter().map(point).collect()
    }

    /// If the cells are a whole row or column in order, the point before the first.
    fn line_start(&self, cells: &[Point]) -> Option<Point> {
        let &(row, column) = cells.first()?;
        let is_row = cells.iter().copied().eq((1..=self.size.1).map(|column| (row, column)));
        let is_column = cells.iter().copied().eq((1..=self.size.0).map(|row| (row, column)));
        is_row.then_some((row, 0)).or(is_column.then_some((0, column)))
    }

    fn boxes(&self) -> Option<Areas> {
        let is_bent = |part: &&Vec<Point>| {
            part.iter().any(|cell| cell.0 != part[0].0) && part.iter().any(|cell| cell.1 != part[0].1)
        };
        let division = |parts: &Vec<Vec<Point>>| {
            let (mut areas, mut taken) = (Areas::new(), vec![]);
            for part in parts {
                if part.iter().all(|cell| !areas.contains_key(cell)) {
                    areas.extend(part.iter().map(|&cell| (cell, taken.len())));
                    taken.push(part);
                }
            }
            let divides = areas.len() == self.board.len() && taken.len() > 1 && taken.iter().any(is_bent);
            divides.then_some((taken.len(), areas))
        };
        self.parts.values().filter_map(division).min_by_key(|(count, _)| *count).map(|(_, areas)| areas)
    }
}
