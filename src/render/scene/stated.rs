//! The marks that `draw` statements make.

use super::gather::{Gatherer, Layer, if_known};
use super::place::{Chart, Place, Sort};
use super::plain;
use crate::clues::declared;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{Callable, Evaluated, Evaluator, Frame};
use crate::limits;
use crate::program::{Clause, Draw, Expr, Kind};
use crate::render::picture::is_drawn;
use crate::render::text::cell_text;
use crate::symbol::{self, Form, Subject, Symbol};
use crate::value::{Point, Value};

/// What follows `as`, and each `or`.
struct Looks(Vec<(Value, Span)>);

impl Gatherer<'_> {
    pub(super) fn statement(&mut self, draw: &Draw, evaluator: &mut Evaluator) -> Evaluated<()> {
        let _busy = self.puzzle.activity.on(draw.span);
        self.passes(draw, &draw.clauses, evaluator, &mut Frame::new(draw.slots)).map(drop)
    }

    /// Takes the clauses one at a time, so that a pass which needs an unknown does not end the others.
    fn passes(
        &mut self,
        draw: &Draw,
        clauses: &[Clause],
        evaluator: &mut Evaluator,
        frame: &mut Frame,
    ) -> Evaluated<bool> {
        if let Some((first, rest)) = clauses.split_at_checked(1) {
            if_known(
                evaluator.passes(first, frame, &mut |evaluator, frame| self.passes(draw, rest, evaluator, frame)),
            )?;
            return Ok(true);
        }
        let looks = draw.looks.iter().map(|look| Ok((evaluator.whole(look, frame)?, look.span)));
        let Some(looks) = if_known(looks.collect())?.map(Looks) else { return Ok(true) };
        for subject in &draw.subjects {
            if_known(self.subject(subject, draw.on, &looks, evaluator, frame))?;
            if self.scene.marks.len() > limits::MARKS {
                return Err(Diagnostic::error(format!("a picture may have at most {} marks", limits::MARKS))
                    .at(draw.span)
                    .into());
            }
        }
        Ok(true)
    }

    fn subject(
        &mut self,
        subject: &Expr,
        on: Option<declared::Place>,
        looks: &Looks,
        evaluator: &mut Evaluator,
        frame: &mut Frame,
    ) -> Evaluated<()> {
        if matches!(looks.0[..], [(Value::Blank, _)]) {
            return Ok(());
        }
        let declared = if let Kind::Global(id) = subject.kind { self.puzzle.layer_of(id) } else { None };
        let declared = declared.map(|(declared, layer)| &declared.form.layers[layer]);
        let on = on.or(declared.map(|layer| layer.place)).unwrap_or(declared::Place::Cells);
        let (value, chart) = (evaluator.outline(subject, frame)?, self.chart(on));
        let is_placed = if looks.is_bank() {
            pieces(&evaluator.read(&value)?, chart).map(|pieces| self.scene.bank.extend(pieces)).is_some()
        } else if let (Value::Text(caption), []) = (&value, &looks.0[..]) {
            self.scene.captions.extend(caption.as_str().lines().map(String::from));
            true
        } else if !value.is_sequence() || matches!(value, Value::Text(_)) || value.len() > limits::MARKS {
            value == Value::Blank
        } else if matches!(value, Value::Map(_)) || chart.outward().is_some() {
            let layer = Layer { value: &value, on, spelling: declared.map(|layer| &layer.spelling) };
            self.layer(&layer, evaluator, &mut |evaluator, subject, place| {
                let stated = looks.symbols(evaluator, subject, place)?;
                Ok(stated.unwrap_or_else(|| plain::of(subject, place, declared.map(|_| on))))
            })?
        } else {
            let (places, subject) =
                (places(&evaluator.read(&value)?, chart), Subject { value: &true.into(), written: "" });
            for place in places.iter().flatten() {
                let symbols = looks.symbols(evaluator, &subject, place)?;
                let symbols = symbols.unwrap_or_else(|| plain::of(&subject, place, None));
                let is_apart =
                    |it: &Symbol| place.sort == Sort::List && matches!(it.shape.form, Form::Wall | Form::Spoke);
                let (apart, together): (Vec<_>, Vec<_>) = symbols.into_iter().partition(is_apart);
                for &point in place.points.iter().filter(|_| !apart.is_empty()) {
                    self.add(Place::point(point), "", apart.clone());
                }
                self.add(place.clone(), "", together);
            }
            places.is_some()
        };
        if is_placed {
            return Ok(());
        }
        let help = "draw cells, edges or lists of cells, a map over them, or a list `on` a margin";
        let shown = if value.has_unknowns() { "this".into() } else { value.brief().to_string() };
        Err(Diagnostic::error(format!("{shown} has no place on a square grid")).at(subject.span).help(help).into())
    }
}

impl Looks {
    fn is_bank(&self) -> bool {
        let subject = Subject { value: &Value::Blank, written: "" };
        let symbols = self.0.first().and_then(|look| symbol::of_look(&look.0, &subject).ok());
        symbols.iter().flatten().any(|symbol| symbol.shape.form == Form::Bank)
    }

    /// By the first look that is for this value, if any is.
    fn symbols(&self, evaluator: &mut Evaluator, subject: &Subject, place: &Place) -> Evaluated<Option<Vec<Symbol>>> {
        let value = subject.value;
        for (look, span) in &self.0 {
            let chosen = match look {
                Value::Map(looks) => looks.get(value).cloned(),
                _ if *value == Value::Blank => None,
                Value::Function(_) => {
                    let function = Callable::of(look, *span)?;
                    arguments(function, value)
                        .map(|arguments| evaluator.call(function, arguments, *span))
                        .transpose()?
                }
                _ if matches!(value, Value::Bool(false)) || (place.is_edge() && !is_drawn(value)) => None,
                _ => Some(look.clone()),
            };
            if let Some(chosen) = chosen {
                let symbols = symbol::of_look(&evaluator.read(&chosen)?, subject).map_err(|mistake| {
                    let mistake = mistake.at(*span);
                    if subject.written.is_empty() { mistake } else { mistake.note(format!("for {}", cell_text(value))) }
                });
                return Ok(Some(symbols?));
            }
        }
        Ok(None)
    }
}

/// A function of several parameters is for the values that have as many parts.
fn arguments(function: &Callable, value: &Value) -> Option<Vec<Value>> {
    match (function, value) {
        (Callable::Closure(lambda, _), _) if lambda.parameters.iter().filter(|it| it.1.is_none()).count() > 1 => {
            let parts = value.as_slice().filter(|parts| parts.len() == lambda.parameters.len());
            parts.map(<[Value]>::to_vec)
        }
        _ => Some(vec![value.clone()]),
    }
}

/// A point, a pair of points, a list of points, or a list of any of those.
fn places(value: &Value, chart: Chart) -> Option<Vec<Place>> {
    if !value.is_sequence() || matches!(value, Value::Text(_)) || value.len() > limits::MARKS {
        return None;
    }
    let place = chart.place(value).filter(|place| place.sort == Sort::Point || matches!(value, Value::Tuple(_)));
    let list = || {
        let points = value.iter().map(|item| chart.point(&item)).collect::<Option<Vec<_>>>()?;
        (!points.is_empty()).then_some(Place { sort: Sort::List, points })
    };
    let each = || Some(value.iter().map(|item| places(&item, chart)).collect::<Option<Vec<_>>>()?.concat());
    place.or_else(list).map(|place| vec![place]).or_else(each)
}

/// Each item is the length of a straight piece, or a piece's cells.
fn pieces(value: &Value, chart: Chart) -> Option<Vec<Vec<Point>>> {
    let piece = |item: Value| {
        if let Value::Int(length @ 1..=1000) = item {
            return Some((1..=length).map(|column| (1, column)).collect());
        }
        let cells: Vec<_> = places(&item, chart)?.iter().flat_map(Place::cells).collect();
        let (top, left) = (cells.iter().map(|cell| cell.0).min()?, cells.iter().map(|cell| cell.1).min()?);
        Some(cells.iter().map(|cell| (cell.0 - top + 1, cell.1 - left + 1)).collect())
    };
    Some(value).filter(|it| it.is_sequence() && it.len() <= limits::MARKS)?.iter().map(piece).collect()
}
