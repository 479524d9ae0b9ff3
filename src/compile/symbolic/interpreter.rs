//! What the steps shared with the evaluator need of the compiler.

use super::Symbolic;
use super::tabulate::on_varying;
use crate::compile::term::Sort;
use crate::diagnostic::Span;
use crate::eval::{Evaluated, Frame, Interpreter, Parts, Puzzle, parts_of};
use crate::program::Expr;
use crate::value::{Map, Value};

impl<'p> Interpreter<'p> for Symbolic<'p> {
    fn puzzle(&self) -> &'p Puzzle {
        self.puzzle
    }

    fn touches(&self) -> u64 {
        self.touches
    }

    fn evaluate(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        self.evaluate(expr, frame)
    }

    fn whole(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        self.whole(expr, frame)
    }

    fn read_outline(&mut self, value: Value) -> Evaluated {
        Ok(self.look(value))
    }

    fn parts(&mut self, whole: &Value, count: usize, span: Span, varies: bool) -> Evaluated<Parts> {
        if !matches!(whole, Value::Unknown(_)) {
            return self.placed(parts_of(whole, count), span, varies);
        }
        if let Some(items) = self.plain_items(whole).filter(|items| items.len() == count) {
            return Ok(items.into());
        }
        let operands = [self.settle(whole), count.into()];
        let part = |index: usize| {
            self.tabulate(("part", index), &operands, |operands| {
                on_varying(parts_of(&operands[0], count).map(|parts| parts[index].clone()), span)
            })
        };
        (0..count).map(part).collect()
    }

    fn map_from(&mut self, pairs: Vec<(Value, Value)>, source: &Value, span: Span, before: u64) -> Evaluated {
        if pairs.iter().any(|pair| pair.0.has_unknowns()) {
            return Ok(self.skipped());
        }
        let board = if let Value::Board(board) = source { Some(board) } else { None };
        self.placed(Map::from_pairs(pairs, board), span, self.touches != before).map(Value::from)
    }

    fn may_be_a_map(&self, value: &Value) -> bool {
        self.may_be(value, |value| matches!(value, Value::Map(_)))
    }

    fn lookup(&mut self, container: &Value, keys: &[Value], span: Span, before: u64) -> Evaluated {
        self.lookup(container, keys, span, before)
    }

    fn picked(&mut self, varies: bool, work: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let conditional = self.conditional;
        self.conditional |= varies;
        let value = work(self)?;
        self.conditional = conditional;
        Ok(value)
    }

    fn chosen(&mut self, position: &Value, items: &[&Expr], frame: &mut Frame) -> Evaluated {
        match (position, self.symbol(position)) {
            (Value::Int(position), _) => self.evaluate(items[*position as usize], frame),
            (Value::List(gathered), _) => {
                let items = gathered.iter().map(|position| self.chosen(position, items, frame));
                items.collect::<Evaluated<_>>().map(Value::List)
            }
            (_, Some(index)) if self.terms[index].sort == Sort::Integer => {
                self.cases(index, (0..).zip(items), |this, item| this.evaluate(item, frame))
            }
            _ => Ok(self.skipped()),
        }
    }
}
