//! The steps that are the same whether unknowns have values, as in the evaluator, or are left open, as in the compiler.

use super::fault::limited;
use super::{Evaluated, Frame, Local, Puzzle};
use crate::diagnostic::Span;
use crate::program::{Expr, Kind, Lambda, Pattern, Piece};
use crate::value::{self, Failure, Items, Outcome, Value, check_length};
use smallvec::SmallVec;

/// A value, and whether it depends on the values of unknowns.
pub type Argument = (Value, bool);

/// The arguments of a call: by position, and by name.
pub type Arguments = (Vec<Argument>, Vec<(String, Argument)>);

/// The items that a pattern takes from a value.
pub type Parts = SmallVec<[Value; 3]>;

/// Wherever a method takes `before`, that is what [`Self::touches`] was before its operands were evaluated.
pub trait Interpreter<'p> {
    fn puzzle(&self) -> &'p Puzzle;

    /// Goes up whenever a result comes to depend on the values of unknowns.
    fn touches(&self) -> u64;

    /// The value may be, or hold, unknowns that have not been read.
    fn evaluate(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated;

    /// Evaluates an expression and reads every unknown in its value.
    fn whole(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated;

    /// The value itself read, but not its items.
    fn read_outline(&mut self, value: Value) -> Evaluated;

    /// The `count` items of a value whose outline has been read. `varies` says whether it depends on unknowns.
    fn parts(&mut self, whole: &Value, count: usize, span: Span, varies: bool) -> Evaluated<Parts>;

    /// A map, which keeps the board of `source` if it has every cell of that.
    fn map_from(&mut self, pairs: Vec<(Value, Value)>, source: &Value, span: Span, before: u64) -> Evaluated;

    fn may_be_a_map(&self, value: &Value) -> bool;

    /// The container's outline has been read, and the whole of the keys.
    fn lookup(&mut self, container: &Value, keys: &[Value], span: Span, before: u64) -> Evaluated;

    /// Evaluates the item at a position from 0, or those at a list of positions.
    fn chosen(&mut self, position: &Value, items: &[&Expr], frame: &mut Frame) -> Evaluated;

    /// Runs code that a value picked. `varies` says whether that value depends on unknowns, even if it is now fixed.
    #[inline]
    fn picked(&mut self, _varies: bool, work: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        work(self)
    }

    /// Evaluates an expression for a name to hold.
    #[inline]
    fn local_value(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<Argument> {
        let before = self.touches();
        let value = self.evaluate(expr, frame)?;
        Ok((value, self.touches() != before))
    }

    /// `varies` says whether the value was worked out from the values of unknowns.
    #[inline]
    fn bind(&mut self, pattern: &Pattern, value: Value, varies: bool, frame: &mut Frame) -> Evaluated<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(slot, _) => frame.locals[*slot as usize] = Local::new(value, varies),
            Pattern::Parts(patterns, span) => {
                let varies = varies || matches!(value, Value::Unknown(_));
                let whole = self.read_outline(value)?;
                for (pattern, part) in patterns.iter().zip(self.parts(&whole, patterns.len(), *span, varies)?) {
                    self.bind(pattern, part, varies, frame)?;
                }
            }
        }
        Ok(())
    }

    /// The item at `index` of a sequence that must have `count` items.
    #[inline(never)]
    fn part(&mut self, whole: &Expr, index: u32, count: u32, span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches();
        let whole = self.evaluate(whole, frame).and_then(|whole| self.read_outline(whole))?;
        Ok(self.parts(&whole, count as usize, span, self.touches() != before)?.swap_remove(index as usize))
    }

    /// A list or tuple that is written out.
    #[inline(never)]
    fn each(&mut self, kind: fn(Items) -> Value, items: &[Expr], span: Span, frame: &mut Frame) -> Evaluated {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(self.evaluate(item, frame)?);
        }
        limited(kind(values.into()).within_limits(), span)
    }

    /// A map that is written out.
    fn map(&mut self, entries: &[(Expr, Expr)], span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches();
        let pairs = entries.iter().map(|entry| self.entry(entry, frame)).collect::<Evaluated<_>>()?;
        self.map_from(pairs, &Value::Blank, span, before)
    }

    fn entry(&mut self, (key, value): &(Expr, Expr), frame: &mut Frame) -> Evaluated<(Value, Value)> {
        Ok((self.whole(key, frame)?, self.evaluate(value, frame)?))
    }

    /// `container[keys…]`. Most often that is a global map, which need not be copied.
    #[inline(never)]
    fn index(&mut self, container: &Expr, keys: &[Expr], span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches();
        let global = if let Kind::Global(global) = container.kind { self.puzzle().constant(global) } else { None };
        match (global, keys) {
            (Some(map @ Value::Map(_)), [key]) => {
                let keys = [self.key(key, frame)?];
                self.lookup(map, &keys, span, before)
            }
            (Some(map @ Value::Map(_)), [row, column]) => {
                let keys = [self.key(row, frame)?, self.key(column, frame)?];
                self.lookup(map, &keys, span, before)
            }
            _ => self.any_index(container, keys, span, frame),
        }
    }

    #[inline]
    fn key(&mut self, key: &Expr, frame: &mut Frame) -> Evaluated {
        self.puzzle().word(key, frame).map_or_else(|| self.whole(key, frame), |integer| Ok(Value::Int(integer)))
    }

    /// Of a list or map that is written out in place, only the chosen items are evaluated.
    #[inline(never)]
    fn any_index(&mut self, container: &Expr, keys: &[Expr], span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches();
        let position = |at: usize| Value::Int(at as i64);
        let (mut found, written): (Value, Option<Vec<&Expr>>) = match &container.kind {
            Kind::List(items) => (Value::list((0..items.len()).map(position)), Some(items.iter().collect())),
            Kind::Map(entries) => {
                let pair = |(at, entry): (usize, &(Expr, Expr))| Ok((self.whole(&entry.0, frame)?, position(at)));
                let pairs = entries.iter().enumerate().map(pair).collect::<Evaluated<_>>()?;
                let positions = self.map_from(pairs, &Value::Blank, container.span, before)?;
                (positions, Some(entries.iter().map(|entry| &entry.1).collect()))
            }
            _ => (self.evaluate(container, frame).and_then(|found| self.read_outline(found))?, None),
        };
        let mut values: SmallVec<[Value; 2]> = SmallVec::new();
        for key in keys {
            values.push(self.key(key, frame)?);
        }
        let (first, rest) = values.split_at(if keys.len() > 1 && self.may_be_a_map(&found) { keys.len() } else { 1 });
        found = self.lookup(&found, first, span, before)?;
        if let Some(items) = written {
            found = self.picked(self.touches() != before, |this| this.chosen(&found, &items, frame))?;
        }
        for key in rest {
            let row = self.read_outline(found)?;
            found = self.lookup(&row, std::slice::from_ref(key), span, before)?;
        }
        Ok(found)
    }

    fn arguments(&mut self, positional: &[Expr], named: &[(String, Expr)], frame: &mut Frame) -> Evaluated<Arguments> {
        let positional = positional.iter().map(|expr| self.local_value(expr, frame)).collect::<Evaluated<_>>()?;
        let named = named.iter().map(|(name, expr)| Ok((name.clone(), self.local_value(expr, frame)?)));
        Ok((positional, named.collect::<Evaluated<_>>()?))
    }

    /// Runs a function in its frame, on one argument for each parameter.
    fn enter(&mut self, lambda: &Lambda, frame: &mut Frame, arguments: Vec<Option<Argument>>) -> Evaluated {
        for ((pattern, default), argument) in lambda.parameters.iter().zip(arguments) {
            let (value, varies) = match (argument, default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => self.local_value(default, frame)?,
                (None, None) => continue,
            };
            self.bind(pattern, value, varies, frame)?;
        }
        self.evaluate(&lambda.body, frame)
    }
}

impl Piece {
    /// Adds the piece to an f-text. A hole is given its value.
    pub fn write(&self, hole: Option<&Value>, text: &mut String) -> Outcome<()> {
        match (self, hole) {
            (Self::Literal(literal), _) => text.push_str(literal),
            (Self::Hole(_, Some(format)), Some(value)) => text.push_str(&format.apply(value)?),
            (Self::Hole(..), value) => value.map_or(Ok(()), |value| value.print_to(text))?,
        }
        value::check_text_bytes(text.len())
    }

    pub fn hole(&self) -> Option<&Expr> {
        if let Self::Hole(hole, _) = self { Some(hole) } else { None }
    }
}

/// The items that a pattern of `count` names takes from a value.
pub fn parts_of(whole: &Value, count: usize) -> Outcome<Parts> {
    if !whole.is_sequence() {
        let text = format!("this pattern needs {count} items, but it is given {}", whole.described());
        return Err(Failure::mistake(text).help("to get keys as well as values, go through `items(…)`"));
    }
    if whole.len() != count {
        return Err(Failure::mistake(format!("this pattern needs {count} items, but it is given {}", whole.len())));
    }
    Ok(whole.iter().collect())
}

pub(super) fn push_item<T>(items: &mut Vec<T>, item: T, span: Span) -> Evaluated<bool> {
    limited(check_length(items.len() + 1), span)?;
    items.push(item);
    Ok(true)
}
