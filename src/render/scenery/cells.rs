//! Which cells of a grid of unknowns an expression is about, and from which end it looks along a line of them.

use super::demands::{self, Entered};
use crate::eval::{Evaluator, Frame, Group, Puzzle};
use crate::program::{Clause, Expr, Kind};
use crate::value::{Board, Point, Value};
use std::cell::RefCell;
use std::collections::BTreeSet;

pub struct Cells<'a> {
    pub puzzle: &'a Puzzle,
    pub group: &'a Group,
    pub board: &'a Board,
    /// The rows and columns.
    pub size: Point,
}

impl Cells<'_> {
    /// The cells in a sequence that holds nothing but unknowns of the grid.
    pub fn of(&self, sequence: &Expr, evaluator: &mut Evaluator, frame: &mut Frame) -> Option<Vec<Point>> {
        let point = |item| if let Value::Unknown(unknown) = item { self.point(unknown) } else { None };
        evaluator.evaluate(sequence, frame).ok().filter(Value::is_sequence)?.iter().map(point).collect()
    }

    fn point(&self, unknown: u32) -> Option<Point> {
        let unknowns = &self.group.unknowns;
        unknowns.contains(&unknown).then(|| self.board.point((unknown - unknowns.start) as usize))
    }

    /// If the cells are a whole row or column, in order from either end, the point before the first.
    pub fn line_start(&self, cells: &[Point]) -> Option<Point> {
        let (&(row, column), (rows, columns)) = (cells.first()?, self.size);
        let (across, down) = ((1..=columns).map(|column| (row, column)), (1..=rows).map(|row| (row, column)));
        let given = || cells.iter().copied();
        let starts = [
            (given().eq(across.clone()), (row, 0)),
            (given().eq(down.clone()), (0, column)),
            (given().eq(across.rev()), (row, columns + 1)),
            (given().eq(down.rev()), (rows + 1, column)),
        ];
        starts.into_iter().find_map(|(fits, start)| fits.then_some(start))
    }

    /// If the expression measures a whole row or column, the point outside the end that it looks from.
    pub fn viewpoint(&self, measure: &Expr, evaluator: &mut Evaluator, frame: &mut Frame) -> Option<Point> {
        self.viewpoint_within(measure, &mut vec![], evaluator, frame)
    }

    fn viewpoint_within(
        &self,
        measure: &Expr,
        entered: &mut Entered,
        evaluator: &mut Evaluator,
        frame: &mut Frame,
    ) -> Option<Point> {
        if let Some((lambda, mut inner)) = demands::enter(measure, entered, evaluator, frame) {
            entered.push(lambda.clone());
            if let Some(point) = self.viewpoint_within(&lambda.body, entered, evaluator, &mut inner) {
                return Some(point);
            }
        }
        let arguments: Vec<&Expr> = match &measure.kind {
            Kind::CallBuiltin(_, arguments) => arguments.iter().flatten().collect(),
            Kind::Call { arguments, named, .. } => arguments.iter().chain(named.iter().map(|it| &it.1)).collect(),
            Kind::Quantified(_, clauses, body) => return self.end_dwelt_on(clauses, body, frame),
            _ => return None,
        };
        let line = arguments.iter().find_map(|argument| self.line_start(&self.of(argument, evaluator, frame)?));
        line.or_else(|| {
            let Kind::ListOf(clauses, body) = &arguments.first()?.kind else { return None };
            self.end_dwelt_on(clauses, body, frame)
        })
    }

    /// Passes that compare each cell with those before it read most at the end that they look from. Where neither end
    /// is read more, it is the one that is read first.
    fn end_dwelt_on(&self, clauses: &[Clause], body: &Expr, frame: &Frame) -> Option<Point> {
        let along = |position: fn(Point) -> i64, length: i64| {
            let rising = self.reads(clauses, body, frame, &|cell| position(cell) - 1)?;
            let reads = [rising, self.reads(clauses, body, frame, &|cell| length - position(cell))?].concat();
            let leaning = |&cell: &Point| 2 * position(cell) - length - 1;
            let leaning =
                Some(reads.iter().map(leaning).sum()).filter(|&sum| sum != 0).or(reads.first().map(leaning))?;
            let mut line: Vec<Point> = BTreeSet::from_iter(reads).into_iter().collect();
            if leaning > 0 {
                line.reverse();
            }
            self.line_start(&line).filter(|_| line.first().copied().map(position) != line.last().copied().map(position))
        };
        along(|cell| cell.1, self.size.1).or_else(|| along(|cell| cell.0, self.size.0))
    }

    /// The cells that each pass of the first clause reads, one pass after another, when every cell has the value of
    /// that rank in its domain, or the last. `None` if a pass fails, or reads another unknown.
    fn reads(&self, clauses: &[Clause], body: &Expr, frame: &Frame, rank: &dyn Fn(Point) -> i64) -> Option<Vec<Point>> {
        let (in_pass, mut reads) = (RefCell::new(BTreeSet::new()), vec![]);
        let code = |unknown: u32| {
            let cell = self.point(unknown)?;
            in_pass.borrow_mut().insert(cell);
            self.puzzle.unknowns[unknown as usize].domain.codes.iter().take(rank(cell) as usize + 1).last()
        };
        let (first, rest) = clauses.split_at_checked(1)?;
        let passes =
            Evaluator::partial(self.puzzle, &code).passes(first, &mut frame.clone(), &mut |evaluator, frame| {
                evaluator.passes(rest, frame, &mut |evaluator, frame| evaluator.whole(body, frame).map(|_| true))?;
                reads.extend(in_pass.take());
                Ok(true)
            });
        passes.ok().map(|_| reads)
    }
}
