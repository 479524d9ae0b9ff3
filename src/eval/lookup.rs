//! `m[k]`.

use super::{Evaluated, Evaluator, Frame};
use crate::diagnostic::Span;
use crate::program::{Expr, Kind};
use crate::value::{self, Map, Value};
use smallvec::SmallVec;

/// The items of a list or map that is written out in place, of which a lookup evaluates only those it chooses.
pub fn written_items(container: &Expr) -> Option<Vec<&Expr>> {
    match &container.kind {
        Kind::List(items) => Some(items.iter().collect()),
        Kind::Map(entries) => Some(entries.iter().map(|entry| &entry.1).collect()),
        _ => None,
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn index(&mut self, container: &Expr, keys: &[Expr], span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches;
        // The commonest case, which need not copy the map.
        if let Kind::Global(global) = container.kind
            && let Some(map @ Value::Map(_)) = self.puzzle.constant(global)
            && let [_] | [_, _] = keys
        {
            let first = self.whole(&keys[0], frame)?;
            let found = match keys.get(1) {
                Some(second) => value::lookup(map, &[first, self.whole(second, frame)?]),
                None => value::lookup(map, &[first]),
            };
            return self.placed(found, span, self.touches != before);
        }
        let written = written_items(container);
        let mut found = match &written {
            Some(items) => self.positions(container, items.len(), frame)?,
            None => self.outline(container, frame)?,
        };
        let mut values: SmallVec<[Value; 2]> = SmallVec::new();
        for key in keys {
            values.push(self.whole(key, frame)?);
        }
        let keys = &values[..];
        let (first, rest) = keys.split_at(if matches!(found, Value::Map(_)) { keys.len() } else { 1 });
        found = self.placed(value::lookup(&found, first), span, self.touches != before)?;
        if let Some(items) = written {
            found = self.chosen(&found, &items, frame)?;
        }
        for key in rest {
            let row = self.read_outline(found)?;
            found = self.placed(value::lookup(&row, std::slice::from_ref(key)), span, self.touches != before)?;
        }
        Ok(found)
    }

    /// A list or map with the keys of the written one, holding positions from 0 in place of its items.
    fn positions(&mut self, container: &Expr, length: usize, frame: &mut Frame) -> Evaluated {
        let positions = (0..length as i64).map(Value::Int);
        let Kind::Map(entries) = &container.kind else { return Ok(Value::List(positions.collect())) };
        let before = self.touches;
        let keys = entries.iter().map(|entry| self.whole(&entry.0, frame)).collect::<Evaluated<Vec<_>>>()?;
        let map = Map::from_pairs(keys.into_iter().zip(positions).collect(), None);
        self.placed(map, container.span, self.touches != before).map(Value::from)
    }

    fn chosen(&mut self, position: &Value, items: &[&Expr], frame: &mut Frame) -> Evaluated {
        match position {
            Value::Int(position) => self.evaluate(items[*position as usize], frame),
            gathered => gathered
                .iter()
                .map(|position| self.chosen(&position, items, frame))
                .collect::<Evaluated<_>>()
                .map(Value::List),
        }
    }
}
