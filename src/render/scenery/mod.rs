//! What belongs in a picture of a grid of unknowns besides their values, as far as the form of the spec tells.

pub mod areas;
pub mod backdrop;
mod cells;
mod demands;

use crate::diagnostic::Span;
use crate::eval::{Evaluator, Frame, Puzzle};
use crate::library::Entry;
use crate::program::{Expr, Kind, Role};
use crate::value::{Comparison, Point, Shape, Value};
use areas::{Areas, is_connected};
use backdrop::Backdrop;
use cells::Cells;
use std::collections::BTreeMap;

pub struct Scenery {
    /// The rows and columns of the grid.
    pub size: Point,
    /// The coarsest way in which the `distinct`s of one rule divide the grid, other than into lines.
    pub boxes: Option<Areas>,
    /// The numbers that a rule such as `count(row) == 3` asks of a row or a column, by the point just outside the
    /// end that the rule reads it from.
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
        let mut survey = Survey { cells: Cells { puzzle, group, board, size }, parts: BTreeMap::new(), totals: vec![] };
        if !over_edges {
            survey.read_rules(puzzle);
        }
        let (boxes, totals) = (survey.boxes(), survey.clues());
        let backdrop = Backdrop::of(puzzle, group, size);
        Some(Self { size, boxes, totals, backdrop })
    }
}

struct Survey<'a> {
    cells: Cells<'a>,
    /// For each rule, the connected sets of cells that it makes distinct, whole rows and columns aside.
    parts: BTreeMap<u32, Vec<Vec<Point>>>,
    totals: Vec<Total>,
}

/// What one comparison asks of one line.
struct Total {
    place: Point,
    numbers: Vec<i64>,
    /// The expression that gives the numbers, if they are the same on every pass of the rule.
    fixed_at: Option<Span>,
}

impl Survey<'_> {
    /// A rule that fails here adds nothing; it is the solver that reports mistakes.
    fn read_rules(&mut self, puzzle: &Puzzle) {
        let mut evaluator = Evaluator::new(puzzle, &[]);
        // Constraints draw themselves.
        let instances = puzzle.instances().unwrap_or_default();
        for mut instance in instances.into_iter().filter(|it| puzzle.name_of_constraint(it).is_none()) {
            let rule = &puzzle.program.rules[instance.rule as usize].body;
            if instance.expanded as usize == rule.clauses.len() {
                demands::each(&rule.expr, &mut evaluator, &mut instance.frame, &mut |demand, evaluator, frame| {
                    self.read(instance.rule, demand, evaluator, frame);
                });
            }
        }
    }

    fn read(&mut self, rule: u32, demand: &Expr, evaluator: &mut Evaluator, frame: &mut Frame) -> Option<()> {
        match &demand.kind {
            Kind::CallBuiltin(Entry { name: "distinct", .. }, arguments) => {
                let cells = self.cells.of(arguments.first()?.as_ref()?, evaluator, frame)?;
                if self.cells.line_start(&cells).is_none() && is_connected(&cells) {
                    self.parts.entry(rule).or_default().push(cells);
                }
            }
            Kind::Chain(left, links) => {
                let [(Comparison::Equal, right)] = &links[..] else { return None };
                let mut total = |measure, wanted| self.total(measure, wanted, evaluator, frame);
                let total = total(left, right).or_else(|| total(right, left))?;
                self.totals.push(total);
            }
            _ => {}
        }
        Some(())
    }

    fn total(&self, measure: &Expr, wanted: &Expr, evaluator: &mut Evaluator, frame: &mut Frame) -> Option<Total> {
        let value = evaluator.whole(wanted, frame).ok()?;
        let items = if value.is_sequence() { value.iter().collect() } else { vec![value] };
        let numbers = items.iter().map(|item| if let Value::Int(number) = item { Some(*number) } else { None });
        let numbers = numbers.collect::<Option<_>>()?;
        let mut varies = false;
        wanted.walk(&mut |part| varies |= matches!(part.kind, Kind::Local(_)));
        let place = self.cells.viewpoint(measure, evaluator, frame)?;
        Some(Total { place, numbers, fixed_at: (!varies).then_some(wanted.span) })
    }

    /// A total that is the same for every line is a rule of the genre, and no clue.
    fn clues(&self) -> BTreeMap<Point, Vec<i64>> {
        let (rows, columns) = self.cells.size;
        let (mut uses, mut clues) = (BTreeMap::<Span, i64>::new(), BTreeMap::new());
        self.totals.iter().filter_map(|total| total.fixed_at).for_each(|span| *uses.entry(span).or_default() += 1);
        let is_clue = |total: &&Total| total.fixed_at.is_none_or(|span| uses[&span] < rows.min(columns).max(2));
        for total in self.totals.iter().filter(is_clue) {
            clues.entry(total.place).or_insert_with(|| total.numbers.clone());
        }
        let has_far_side = clues.keys().any(|&(row, column)| row > rows || column > columns);
        if !has_far_side && clues.len() as i64 >= rows.min(columns) && clues.values().min() == clues.values().max() {
            clues.clear();
        }
        clues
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
            let divides = areas.len() == self.cells.board.len() && taken.len() > 1 && taken.iter().any(is_bent);
            divides.then_some((taken.len(), areas))
        };
        self.parts.values().filter_map(division).min_by_key(|(count, _)| *count).map(|(_, areas)| areas)
    }
}
