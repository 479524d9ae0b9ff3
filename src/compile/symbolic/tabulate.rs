//! Any operation on symbols with few values, as a table made by evaluation.

use super::form::Form;
use super::outlines::Outlines;
use super::{Symbolic, undefined};
use crate::compile::term::{Exact, Id, Probe, Sort, each_combination};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Evaluated, Fault, explain, weight};
use crate::int_set::IntSet;
use crate::library::sqrt;
use crate::value::{Failure, Outcome, Value, range};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::ControlFlow;

/// The most entries in a table of one input. It admits the whole word list.
const LARGEST_FUNCTION: u64 = 1 << 18;
const MOST_CODED_MEMBERS: usize = 1024;
/// The most entries in a table of several inputs, before and after the budget is spent.
const LARGEST_TABLE: [u64; 2] = [1 << 16, 1 << 10];
const BUDGET: u64 = 4_000_000;
/// The most words or items that the entries of one table may hold.
const HEAVIEST_TABLE: usize = 1 << 23;
const LOOKS_PER_ENTRY: usize = 3;
const MOST_LEAVES: usize = 64;

type Leaves = SmallVec<[Id; 4]>;

/// Tells operations apart, so that equal ones share a table: a kind, and a number or address within that kind.
pub type Operation = (&'static str, usize);

#[derive(Clone, Copy)]
struct Tabled {
    values: u32,
    sort: Sort,
    /// The table of where it is defined, if that is not everywhere.
    defined: Option<u32>,
}

/// An operation, its operands with their inputs numbered, and the values of the inputs.
type Key = (Operation, Exact, Vec<(Sort, IntSet)>);

#[derive(Default)]
pub struct Cache {
    known: FxHashMap<Key, Tabled>,
    spent: u64,
    pub(super) outlines: Outlines,
}

impl Cache {
    pub fn largest(&self) -> u64 {
        LARGEST_TABLE[usize::from(self.spent > BUDGET)]
    }
}

impl Symbolic<'_> {
    /// The result of `run` on the settled operands, as a table if it is small enough, and otherwise opaque.
    pub(super) fn tabulate(
        &mut self,
        operation: Operation,
        operands: &[Value],
        run: impl FnMut(&[Value]) -> Evaluated,
    ) -> Evaluated {
        Ok(self.try_table(operation, operands, run)?.unwrap_or_else(|| self.opaque_on(operands)))
    }

    pub(super) fn opaque_on(&mut self, operands: &[Value]) -> Value {
        for operand in operands {
            self.settle(operand);
        }
        let is_code = |value: &Value| {
            value.holds_a_function()
                || self.form(value).is_some_and(|form| form.values().iter().any(Value::holds_a_function))
        };
        if operands.iter().any(is_code) { self.skipped() } else { self.opaque() }
    }

    pub(super) fn try_table(
        &mut self,
        operation: Operation,
        operands: &[Value],
        run: impl FnMut(&[Value]) -> Evaluated,
    ) -> Evaluated<Option<Value>> {
        let Some(leaves) = self.leaves(operands) else { return Ok(None) };
        let Some(inputs) = self.inputs_for(&leaves) else { return Ok(None) };
        let number = &mut |symbol| {
            inputs.iter().position(|input| input.symbol() == symbol).map(|at| Value::Unknown(at as u32)).ok_or(())
        };
        let ranges = || inputs.iter().map(|&id| (self.terms[id].sort, self.terms[id].range.clone())).collect();
        let key = Value::list(operands.iter().cloned())
            .replace_unknowns(number)
            .ok()
            .map(|numbered| (operation, Exact(numbered), ranges()));
        let tabled = if let Some(known) = key.as_ref().and_then(|key| self.tables.known.get(key)) {
            *known
        } else {
            let reliances = self.reliances;
            let Some(entries) = self.entries(&inputs, &leaves, operands, run)? else { return Ok(None) };
            let Some(tabled) = self.store(&inputs, entries)? else { return Ok(None) };
            self.tables.known.extend(key.filter(|_| self.reliances == reliances).map(|key| (key, tabled)));
            tabled
        };
        if let Some(defined) = tabled.defined {
            let defined = self.terms.table(inputs.clone(), Sort::Truth, defined);
            self.need(defined);
        }
        let result = self.terms.table(inputs, tabled.sort, tabled.values);
        Ok(Some(self.value(result)))
    }

    /// One term for a value with symbols, if a table can give it.
    pub(super) fn as_one_symbol(&mut self, value: &Value) -> Evaluated<Option<Id>> {
        if let Some(id) = self.symbol(value) {
            return Ok(Some(id));
        }
        let one = self.try_table(("identity", 0), std::slice::from_ref(value), |operands| Ok(operands[0].clone()))?;
        Ok(one.and_then(|one| self.symbol(&one)))
    }

    pub(super) fn fits_a_table(&self, operands: &[Value]) -> bool {
        self.leaves(operands).and_then(|leaves| self.inputs_for(&leaves)).is_some()
    }

    /// Whether the values depend on a single symbol that is no integer, of which any function is best as a table.
    pub(super) fn has_one_palette_leaf(&self, values: &[Value]) -> bool {
        matches!(self.leaves(values).as_deref(), Some(&[only]) if self.palette_symbol(&only.into()).is_some())
    }

    /// The terms that decide some values, unless they are too many or cannot be given values.
    pub(super) fn leaves(&self, values: &[Value]) -> Option<Leaves> {
        let mut leaves = Leaves::new();
        values.iter().try_for_each(|value| self.add_leaves(value, &mut leaves)).map(|()| leaves)
    }

    fn add_leaves(&self, value: &Value, leaves: &mut Leaves) -> Option<()> {
        let items = match value {
            Value::Unknown(symbol) => return self.add_leaves_of(Id::of_symbol(*symbol), leaves),
            _ if !value.has_unknowns() => return Some(()),
            Value::Picture(layers) => layers,
            _ => value.as_slice()?,
        };
        self.may_go_on()?;
        items.iter().try_for_each(|item| self.add_leaves(item, leaves))
    }

    fn add_leaves_of(&self, id: Id, leaves: &mut Leaves) -> Option<()> {
        let Some(form) = self.form_of(id) else {
            leaves.extend((!leaves.contains(&id) && self.terms.fixed(id).is_none()).then_some(id));
            return (!self.terms[id].opaque && leaves.len() <= MOST_LEAVES).then_some(());
        };
        let mut add = |id: &Id| self.add_leaves_of(*id, leaves);
        match form {
            Form::Ratio(a, b) | Form::Span(a, b) => [a, b].into_iter().try_for_each(add),
            Form::Root(numerator, _) => add(numerator),
            Form::Wide(sum) => sum.weights.keys().flatten().try_for_each(add),
            Form::Blocks(ids) => ids.iter().try_for_each(add),
            Form::Sorted(items) => items.iter().try_for_each(|(guard, item)| add(guard).and_then(|()| add(item))),
            Form::Sparse(items) | Form::Text(items) => items.iter().try_for_each(|(guard, item)| {
                self.add_leaves_of(*guard, leaves)?;
                self.add_leaves(item, leaves)
            }),
            Form::Area { .. } | Form::Gathered { .. } | Form::Areas { .. } | Form::Unordered(_) | Form::Partial(_) => {
                None
            }
        }
    }

    /// The leaves themselves or the unknowns under them, whichever make the smaller table.
    fn inputs_for(&self, leaves: &[Id]) -> Option<Vec<Id>> {
        if self.surveying {
            return None;
        }
        let direct = self.terms.combinations(leaves.iter().copied());
        let inputs = self.terms.small_support(leaves.iter().copied(), direct - 1).unwrap_or_else(|| leaves.to_vec());
        let most = if inputs.len() == 1 { LARGEST_FUNCTION } else { self.tables.largest() };
        (inputs.iter().all(|&id| self.terms.is_narrow(id)) && self.terms.combinations(inputs.iter().copied()) <= most)
            .then_some(inputs)
    }

    /// The result for each combination of the inputs, with `None` where it is undefined, or fails off the path.
    pub(super) fn entries(
        &mut self,
        inputs: &[Id],
        leaves: &[Id],
        operands: &[Value],
        mut run: impl FnMut(&[Value]) -> Evaluated,
    ) -> Evaluated<Option<Vec<Option<Value>>>> {
        let size = self.terms.combinations(inputs.iter().copied());
        self.terms.effort.take_time(LOOKS_PER_ENTRY * size as usize);
        let mut probe = Probe::new(&self.terms, inputs, leaves);
        let places: Vec<usize> = leaves.iter().map(|&leaf| probe.place(leaf)).collect();
        let (mut entries, mut held, mut arguments, mut relies) = (vec![], 0, vec![], false);
        let ended = each_combination(&self.terms.axes(inputs), |codes| {
            let results = probe.run(codes);
            let code = |id: Id| {
                leaves
                    .iter()
                    .position(|&leaf| leaf == id)
                    .map_or_else(|| self.terms[id].range.min(), |at| results[places[at]])
            };
            arguments.clear();
            arguments.extend(operands.iter().map(|operand| self.concrete(operand, &code)));
            match self.terms.effort.check().map_err(Fault::from).and_then(|()| run(&arguments)) {
                Ok(value) if value.has_unknowns() || value.holds_a_function() || held > HEAVIEST_TABLE => {
                    return ControlFlow::Break(None);
                }
                Ok(value) => {
                    held += weight(&value);
                    entries.push(Some(value));
                }
                Err(Fault::Undefined(_)) => entries.push(None),
                Err(Fault::Halt(Halt::Mistake(_))) if self.is_off_path(inputs, codes) => {
                    relies = true;
                    entries.push(None);
                }
                Err(Fault::Needs(_)) => return ControlFlow::Break(None),
                Err(Fault::Halt(halt)) => return ControlFlow::Break(Some(halt)),
            }
            ControlFlow::Continue(())
        });
        self.reliances += u64::from(relies);
        self.tables.spent += entries.len() as u64;
        match ended {
            ControlFlow::Continue(()) => Ok(Some(entries)),
            ControlFlow::Break(None) => Ok(None),
            ControlFlow::Break(Some(Halt::Mistake(mistake))) => {
                self.failed_entry(mistake, entries.is_empty(), operands, leaves).map(|()| None)
            }
            ControlFlow::Break(Some(halt)) => Err(halt.into()),
        }
    }

    /// An error counts only if a solution meets it. One at the first entry is likely a wrong kind, and gets a warning.
    fn failed_entry(&mut self, mistake: Diagnostic, at_once: bool, operands: &[Value], leaves: &[Id]) -> Evaluated<()> {
        self.trace.may_fail = true;
        let has_kind_of_its_own = |id: &Id| !matches!(self.terms[*id].sort, Sort::Palette(_));
        if at_once && leaves.iter().all(has_kind_of_its_own) && !operands.iter().any(Value::holds_a_function) {
            self.conditional = true;
            return Err(mistake.into());
        }
        Ok(())
    }

    fn store(&mut self, inputs: &[Id], entries: Vec<Option<Value>>) -> Evaluated<Option<Tabled>> {
        let filler = entries.iter().flatten().next().cloned().ok_or_else(undefined)?;
        if entries.iter().flatten().any(is_long_collection) {
            return Ok(None);
        }
        let axes = self.terms.axes(inputs);
        let defined = entries
            .iter()
            .any(Option::is_none)
            .then(|| self.terms.add_table(axes.clone(), entries.iter().map(|entry| entry.is_some().into()).collect()));
        let values: Vec<Value> = entries.into_iter().map(|entry| entry.unwrap_or_else(|| filler.clone())).collect();
        let coded = self.terms.encode_all(&values);
        Ok(coded.map(|(sort, codes)| Tabled { values: self.terms.add_table(axes, codes), sort, defined }))
    }

    /// The value, given the code of each of its leaves.
    fn concrete(&self, value: &Value, code: &impl Fn(Id) -> i64) -> Value {
        let decoded = |id: Id| self.terms.coding(self.terms[id].sort).decode(code(id));
        let Ok(value) = value.replace_unknowns(&mut |symbol| {
            let id = Id::of_symbol(symbol);
            Ok::<_, std::convert::Infallible>(match self.form_of(id) {
                Some(Form::Ratio(a, b)) => Value::quotient(code(*a).into(), code(*b).into()).unwrap_or(Value::Blank),
                Some(Form::Root(a, b)) => {
                    Value::quotient(code(*a).max(0).into(), (*b).into()).and_then(|x| sqrt(&x)).unwrap_or(Value::Blank)
                }
                Some(Form::Wide(sum)) => sum.at(code).into(),
                Some(Form::Span(a, b)) => range(&decoded(*a), &decoded(*b), None).unwrap_or(Value::Blank),
                Some(Form::Sparse(items)) => {
                    Value::list(items.iter().filter(|item| code(item.0) != 0).map(|item| self.concrete(&item.1, code)))
                }
                Some(Form::Text(characters)) => characters
                    .iter()
                    .filter(|item| code(item.0) != 0)
                    .map(|item| self.concrete(&item.1, code).to_string())
                    .collect::<String>()
                    .into(),
                Some(Form::Sorted(items)) => {
                    let mut present: Vec<Value> =
                        items.iter().filter(|item| code(item.0) != 0).map(|item| decoded(item.1)).collect();
                    present.sort();
                    present.into()
                }
                Some(Form::Blocks(truths)) => Value::list(
                    truths.split(|&truth| code(truth) == 0).filter(|run| !run.is_empty()).map(|run| run.len().into()),
                ),
                _ => decoded(id),
            })
        });
        value
    }
}

/// A failure of an operation on values that depend on unknowns.
pub fn on_varying(outcome: Outcome, span: Span) -> Evaluated {
    outcome.map_err(|failure| match failure {
        Failure::Mistake(message) => explain(message, span).into(),
        _ => undefined(),
    })
}

/// To give it a code would take a pass over its members, which the rule itself may never make.
fn is_long_collection(value: &Value) -> bool {
    matches!(value, Value::Collection(it) if !it.is_measured() || it.len() > MOST_CODED_MEMBERS)
}
