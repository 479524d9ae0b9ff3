//! The values of `clue` statements: a param's text read in its declared form, or its value checked against that.

use super::{Evaluator, Fault, Frame, Puzzle, Setting, explain};
use crate::clues::declared::{Form, Layer, Marks, Place, Reading, Spelling};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::program::{Body, ClueForm, ClueLayer, Definition, Expr, GlobalId, Kind, MarksExpr};
use crate::value::{Domain, Failure, Keys, Map, Outcome, Value};

/// The clues of one param.
pub struct Declared {
    pub form: Form,
    /// None unless the param is a text.
    pub reading: Option<Reading>,
    /// By layer.
    pub values: Vec<Value>,
    /// Where the param's value was written.
    pub(super) span: Span,
    /// By layer: where each of the reading's slots was written.
    pub(super) places: Vec<Vec<Span>>,
}

impl Puzzle {
    /// Needs the globals before the form's.
    pub(super) fn form(&self, declared: &ClueForm) -> Result<Form, Halt> {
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

    /// `setting` is what replaced the param's default, if anything did.
    pub(super) fn read_clues(&self, declared: &ClueForm, setting: Option<&Setting>) -> Result<Declared, Halt> {
        let (form, param) = (self.form(declared)?, &self.program.globals[declared.param as usize]);
        let default = match &param.definition {
            Definition::Param(body) | Definition::Let(body) => body,
            _ => unreachable!("clues are read from a param, which is a `let` to a file that uses it"),
        };
        let (source, span) = match setting {
            Some(Setting::Typed { expression, span, .. }) => (expression.as_ref().ok().map(|body| &body.expr), *span),
            Some(Setting::Value(_)) => (None, param.span),
            None => (Some(&default.expr), default.expr.span),
        };
        let value = self.constant(declared.param).unwrap_or(&Value::Blank);
        let Value::Text(text) = value else {
            let values = checked(&form, value, source, span)?;
            return Ok(Declared { form, reading: None, values, span, places: vec![] });
        };
        let place = self.placer(text.as_str(), &Expr { kind: Kind::Global(declared.param), span });
        let reading = match self.empty_board(&form, text.as_str(), default) {
            Some(empty) => form.read(&empty).map_err(|error| error.into_diagnostic(|_| span))?,
            None => form.read(text.as_str()).map_err(|error| error.into_diagnostic(&place))?,
        };
        let within =
            |bytes: &std::ops::Range<usize>| if text.as_str().trim().is_empty() { span } else { place(bytes.clone()) };
        let places = reading.slots.iter().map(|slots| slots.iter().map(|slot| within(&slot.bytes)).collect()).collect();
        Ok(Declared { form, values: reading.values.clone(), reading: Some(reading), span, places })
    }

    /// An empty text stands for the default's board with no clues, if that has no rooms.
    fn empty_board(&self, form: &Form, text: &str, default: &Body) -> Option<String> {
        if !text.trim().is_empty() || form.layers.iter().any(|layer| layer.place == Place::Rooms) {
            return None;
        }
        Some(form.read(self.worked_out(default).ok()?.string().ok()?).ok()?.emptied().lines())
    }

    /// Checks the `clue rule`s that follow this many globals.
    pub(super) fn check_clue_rules(&self, after: GlobalId) -> Result<(), Halt> {
        let rules = &self.program.clue_rules;
        for rule in
            rules[rules.partition_point(|rule| rule.after < after)..].iter().take_while(|rule| rule.after == after)
        {
            let (body, mut failed) = (&rule.body, None);
            let passes =
                Evaluator::new(self, &[]).passes(&body.clauses, &mut Frame::new(body.slots), &mut |this, frame| {
                    let holds = this.test_in(&body.expr, frame)?;
                    failed = (!holds).then(|| frame.clone());
                    Ok(holds)
                });
            passes.map_err(|fault: Fault| self.not_constant(fault, body.expr.span))?;
            let Some(frame) = failed else { continue };
            let layers = self.program.needed(body.clauses.iter().map(|clause| clause.expr()).chain([&body.expr]));
            let values = || frame.locals.iter().filter_map(|local| local.value());
            let at = values().find_map(|key| {
                self.place_of_clue(&layers, key).or_else(|| self.place_of_clue(&layers, &key.item(0)?))
            });
            let whole = layers.iter().find_map(|&id| self.layer_of(id));
            let mistake = Diagnostic::error(format!("these clues break the rule that {}", rule.text));
            let mistake = at
                .or(whole.map(|(declared, _)| Span { end: declared.span.start, ..declared.span }))
                .into_iter()
                .fold(mistake, Diagnostic::at);
            return Err(mistake.label(body.expr.span, "the rule is here").into());
        }
        Ok(())
    }

    /// The clues that a global is a layer of, and its position among them.
    pub fn layer_of(&self, global: GlobalId) -> Option<(&Declared, usize)> {
        let form = self.program.form_with(global)?;
        Some((self.declared.get(form)?, (global - self.program.clue_forms[form].first) as usize))
    }

    /// Where the clue at a key was written, in the last of these globals that has one there, or else a place for one.
    pub(super) fn place_of_clue(&self, globals: &std::collections::BTreeSet<GlobalId>, key: &Value) -> Option<Span> {
        let slots = globals.iter().filter_map(|&id| {
            let (declared, layer) = self.layer_of(id)?;
            let Value::Map(map) = &declared.values[layer] else { return None };
            let slots = &declared.reading.as_ref()?.slots[layer];
            let usual =
                Some(map.keys().position(key)?).filter(|&at| slots.get(at).is_some_and(|slot| slot.key == *key));
            let at = usual.or_else(|| slots.iter().position(|slot| slot.key == *key))?;
            Some((slots[at].value != Value::Blank, declared.places[layer][at]))
        });
        slots.max_by_key(|slot| slot.0).map(|slot| slot.1)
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

/// The layers of a value that is no text: the whole for one, or an item each. `source` is how it was written.
fn checked(form: &Form, value: &Value, source: Option<&Expr>, span: Span) -> Result<Vec<Value>, Diagnostic> {
    let names = || form.layers.iter().map(|layer| format!("`{}`", layer.name)).collect::<Vec<_>>().join(", ");
    let is_whole = form.layers.len() == 1;
    if !is_whole && (!value.is_sequence() || value.len() != form.layers.len()) {
        return Err(
            Diagnostic::error(format!("these clues must be a list with an item for each of {}", names())).at(span)
        );
    }
    let values = if is_whole { vec![value.clone()] } else { value.iter().collect() };
    for (position, (layer, value)) in form.layers.iter().zip(&values).enumerate() {
        let Some((path, message, help)) = fault_in(layer, value) else { continue };
        let path = (!is_whole).then_some(position).into_iter().chain(path);
        return Err(Diagnostic::error(message).at(source.map_or(span, |source| within(source, path))).help(help));
    }
    Ok(values)
}

/// The way down to what is wrong with a layer's value, a message, and help. A map has a clue or `blank` at each key.
fn fault_in(layer: &Layer, value: &Value) -> Option<(Vec<usize>, String, String)> {
    let misfit = |value: &Value, above: &[usize]| {
        let (path, item, wanted) = layer.spelling.marks.misfit(value)?;
        let help = format!("it must be {}", wanted.describe(&|value| value.brief().to_string()));
        Some(([above, &path].concat(), format!("{} is not a clue that this puzzle has here", item.brief()), help))
    };
    let in_map = |map: &Map| {
        map.iter().enumerate().find_map(|(position, (key, value))| match &layer.keys {
            Some(keys) if keys.position(key).is_none() => {
                let help = format!("the keys of `{}` are {}", layer.name, keys.to_value().brief());
                Some((vec![position], format!("{} is no place for a clue", key.brief()), help))
            }
            _ => misfit(value, &[position]).filter(|_| *value != Value::Blank),
        })
    };
    if let Value::Map(map) = value { in_map(map) } else { misfit(value, &[]) }
}

/// As far down a path of positions as the expression is written out.
fn within(mut expr: &Expr, path: impl Iterator<Item = usize>) -> Span {
    for position in path {
        expr = match &expr.kind {
            Kind::List(items) | Kind::Tuple(items) => &items[position],
            Kind::Map(entries) => &entries[position].1,
            _ => break,
        };
    }
    expr.span
}
