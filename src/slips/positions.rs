//! Lookups, and unknown positions that count from 0.

use super::sketch::{Form, Sketch};
use super::walk::Walker;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::Expr;
use crate::value::{Coding, Value};

impl<'p> Walker<'p> {
    pub fn index(&mut self, container: &'p Expr, keys: &'p [Expr]) -> Sketch {
        let mut found = self.sketch(container);
        let sketches: Vec<Sketch> = keys.iter().map(|key| self.sketch(key)).collect();
        for (axis, (key, sketch)) in keys.iter().zip(&sketches).enumerate() {
            self.allow_empty_slice(key);
            let slip = self.counted_from_zero(&found, (axis, keys.len()), sketch, key.span);
            self.judge((container.span.to(key.span), key.span), slip);
        }
        let varies = sketches.iter().any(|key| key.varies);
        let gathers = sketches.iter().any(Sketch::gathers);
        found = match (found.value(), &sketches[..]) {
            (Some(Value::Text(_)), [_]) if gathers => Sketch::new(Form::Text, false),
            (Some(Value::Map(_)), _) | (_, [_]) if gathers => found.item().repeated(),
            (Some(Value::Map(_)), _) => found.item(),
            (_, [key]) => match key.value() {
                Some(&Value::Int(position @ 1..)) => found.part(position as usize - 1),
                _ => found.item(),
            },
            (Some(_), [_, _]) if !gathers => found.item().item(),
            _ => Sketch::anything(found.varies),
        };
        found.varying_if(varies)
    }

    /// A position that can be 0 and cannot be the last. With a condition around it, 0 may stand for "none", so it must
    /// also have just as many values as there are positions.
    fn counted_from_zero(
        &self,
        container: &Sketch,
        axis: (usize, usize),
        key: &Sketch,
        span: Span,
    ) -> Option<Diagnostic> {
        let highest = key.varies.then(|| self.highest_from_zero(key))??;
        let length = positions(container, axis)?;
        (highest == length - 1 || highest < length && !self.is_guarded_by_unknowns()).then(|| {
            Diagnostic::warning(format!("this runs from 0 to {highest}, but the positions run from 1 to {length}"))
                .at(span)
                .note("at 0 the lookup is undefined, which makes the test around it false")
                .help("add 1 to it; or, if 0 is meant to find nothing, write `get(xs, i, default)`")
        })
    }

    /// The greatest value of an integer whose least is 0.
    fn highest_from_zero(&self, key: &Sketch) -> Option<i64> {
        if let Form::UpTo(highest) = key.form {
            return Some(highest).filter(|_| highest > 0);
        }
        let domains = self.spread(key).domains(self.puzzle)?;
        let are_integers = domains.iter().all(|domain| !matches!(domain.coding, Coding::Palette(_)));
        let lowest = domains.iter().map(|domain| domain.codes.min()).min()?;
        let highest = domains.iter().map(|domain| domain.codes.max()).max()?;
        (are_integers && lowest == 0 && highest > 0).then_some(highest)
    }
}

/// The `n` of a container whose keys run from 1 to `n` along one of so many axes.
fn positions(container: &Sketch, (axis, axes): (usize, usize)) -> Option<i64> {
    let length = match (&container.form, container.value(), axis) {
        (Form::List(items) | Form::Tuple(items), _, 0) => items.len(),
        (_, Some(Value::Map(map)), _) => {
            let coordinate = |key: &Value| match key {
                Value::Tuple(parts) if parts.len() == axes => parts[axis].as_i64(),
                _ => key.as_i64().filter(|_| axes == 1),
            };
            let widen = |(low, high): (i64, i64), key| coordinate(key).map(|at| (low.min(at), high.max(at)));
            let (low, high) = map.keys().as_slice().iter().try_fold((i64::MAX, i64::MIN), widen)?;
            return (low == 1).then_some(high);
        }
        (_, Some(sequence), 0) if sequence.is_sequence() => sequence.len(),
        (_, Some(rows), 1) => {
            rows.as_slice()?.iter().filter(|row| !matches!(row, Value::Map(_))).map(Value::len).max()?
        }
        _ => return None,
    };
    length.try_into().ok()
}
