//! Working out the form that `clue` statements declare.

use crate::clues::declared::{Form, Layer, Marks, Spelling};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Puzzle, explain};
use crate::program::{Body, ClueForm, ClueLayer, GlobalId, MarksExpr};
use crate::value::{Domain, Failure, Keys, Outcome, Value};

impl Puzzle {
    /// Needs the globals before the form's.
    pub(in crate::eval) fn form(&self, declared: &ClueForm) -> Result<Form, Halt> {
        let (mut layers, mut holes) = (vec![], vec![]);
        for (id, layer) in declared.globals().zip(&declared.layers) {
            layers.push(self.layer(id, layer)?);
            if let Some(body) = &layer.statement.holes {
                holes.extend(placed(ways_to_write(&self.worked_out(body)?), body)?);
            }
        }
        Ok(Form::new(layers, holes))
    }

    fn layer(&self, id: GlobalId, ClueLayer { place, keys, statement }: &ClueLayer) -> Result<Layer, Halt> {
        let marks = statement.marks.as_ref().map_or(Ok(Marks::Names), |marks| self.marks(marks))?;
        let (mut written, mut span) = (vec![], statement.span);
        if let Some(body) = &statement.written {
            let ways = self.worked_out(body)?;
            let Value::Map(ways) = &ways else {
                return placed(Err(Failure::expected("a map from values to ways of writing them", &ways)), body);
            };
            let each = ways.iter().map(|(value, ways)| Ok((value.clone(), ways_to_write(ways)?)));
            (written, span) = (placed(each.collect(), body)?, body.expr.span);
        }
        let spelling = Spelling::new(marks, &written).map_err(|reason| Diagnostic::error(reason).at(span))?;
        let keys = keys.as_ref().map(|body| placed(Keys::of(&self.worked_out(body)?), body)).transpose()?;
        Ok(Layer { name: self.program.globals[id as usize].name.clone(), place: *place, spelling, keys })
    }

    fn marks(&self, marks: &MarksExpr) -> Result<Marks, Halt> {
        let each = |inner: &[MarksExpr]| inner.iter().map(|marks| self.marks(marks)).collect::<Result<_, _>>();
        Ok(match marks {
            MarksExpr::Either(choices) => Marks::Either(each(choices)?),
            MarksExpr::Parts(parts) => Marks::Parts(each(parts)?),
            MarksExpr::Lists(items) => Marks::Lists(Box::new(self.marks(items)?)),
            MarksExpr::From(body) => match self.worked_out(body)? {
                Value::Int(min) => Marks::Integers(min, i64::MAX),
                other => return placed(Err(Failure::expected("an integer", &other)), body),
            },
            MarksExpr::Sequence(body) => match self.worked_out(body)? {
                Value::Range(range) if range.bounds().is_some() => {
                    range.bounds().map_or(Marks::Listed(vec![]), |(min, max)| Marks::Integers(min, max))
                }
                values if values.is_sequence() => {
                    placed(Domain::of(&values), body)?;
                    Marks::Listed(values.iter().collect())
                }
                value => Marks::Listed(vec![value]),
            },
        })
    }
}

/// Each character of a text, or each text in a list.
fn ways_to_write(ways: &Value) -> Outcome<Vec<String>> {
    ways.sequence()?.items()?.iter().map(|way| way.string().map(Into::into)).collect()
}

fn placed<T>(outcome: Outcome<T>, body: &Body) -> Result<T, Halt> {
    outcome.map_err(|failure| match failure {
        Failure::Mistake(message) | Failure::Undefined(message) => explain(message, body.expr.span).into(),
        Failure::Abandoned => unreachable!("nothing here calls a function"),
    })
}
