//! The meaning of `move` and `goal`.

use super::{Evaluated, Evaluator, Fault, Frame, Instance, Interpreter, Puzzle};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::limits;
use crate::program::{Clause, Expr, Move};
use crate::value::{self, Value};
use smallvec::SmallVec;

/// What one pass of a move does. The next state is within the domains, but may break a rule.
pub struct Transition {
    pub next: Vec<i64>,
    pub cost: u64,
}

/// Takes each transition, with the frame of its pass.
pub type Found<'f, 'a> = dyn FnMut(&mut Evaluator<'a>, &mut Frame, Transition) -> Evaluated<()> + 'f;

/// Unknowns, and the codes that a pass gives them.
pub(super) type Changes = SmallVec<[(u32, i64); 4]>;
/// The same with values, which are yet to be checked, and the places of their targets.
pub(super) type Settings = SmallVec<[(u32, Value, Span); 4]>;

/// One `target = value` of one pass of a `set`.
struct Assignment<'m> {
    /// An unknown, or a sequence of them.
    target: Value,
    span: Span,
    value: &'m Expr,
    frame: Frame,
}

/// An undefined operation in a target, a value or a cost makes the move illegal.
fn if_defined<T>(result: Evaluated<T>) -> Evaluated<Option<T>> {
    match result {
        Err(Fault::Undefined(_)) => Ok(None),
        result => result.map(Some),
    }
}

impl Puzzle {
    /// The key in `values` of what a sequence of targets gives to the unknown at some position in it.
    pub fn key_for_target(&self, (targets, position): (&Value, usize), unknown: u32, values: &Value) -> Value {
        match (values, &self.unknowns[unknown as usize].key) {
            (Value::Map(_), Some(own)) if !matches!(targets, Value::Map(_)) => own.clone(),
            (Value::Map(_), _) => targets.key(position),
            _ => values.key(position),
        }
    }

    /// Adds the state to a fault that arose in it.
    pub fn in_state(&self, fault: Fault, state: &[i64]) -> Halt {
        match fault.into() {
            Halt::Mistake(mistake) => mistake.note(format!("in the state {}", self.describe(state))).into(),
            stopped @ Halt::Stopped(_) => stopped,
        }
    }
}

impl<'a> Evaluator<'a> {
    /// Runs a move's passes in order, from clause `first` on. `state` is the evaluator's own assignment.
    pub fn transitions(
        &mut self,
        state: &[i64],
        of: &Move,
        first: usize,
        frame: &mut Frame,
        found: &mut Found<'_, 'a>,
    ) -> Evaluated<()> {
        let mut pass = |this: &mut Self, frame: &mut Frame| {
            if let Some((changes, cost)) = this.effect(of, frame)? {
                let mut next = state.to_vec();
                changes.into_iter().for_each(|(unknown, code)| next[unknown as usize] = code);
                found(this, frame, Transition { next, cost })?;
            }
            Ok(true)
        };
        self.passes(&of.clauses[first..], frame, &mut pass).map(drop)
    }

    /// Runs only the passes that take the items at these positions, from 0, in the first `for`s from clause `first` on.
    pub fn transitions_at(
        &mut self,
        state: &[i64],
        (of, first): (&Move, usize),
        positions: &[u32],
        frame: &mut Frame,
        found: &mut Found<'_, 'a>,
    ) -> Evaluated<()> {
        match (of.clauses.get(first), positions) {
            (None, _) | (_, []) => self.transitions(state, of, first, frame, found),
            (Some(Clause::For(pattern, expr)), [position, rest @ ..]) => {
                let (sequence, varies) = self.sequence(expr, false, frame)?;
                let Some(item) = sequence.item(*position as usize) else { return Ok(()) };
                self.bind(pattern, item, varies, frame)?;
                let ran = self.transitions_at(state, (of, first + 1), rest, frame, found);
                ran.map_err(|fault| fault.during(pattern, frame))
            }
            (Some(clause), _) => {
                let mut go_on = |this: &mut Self, frame: &mut Frame| {
                    this.transitions_at(state, (of, first + 1), positions, frame, found).map(|()| true)
                };
                self.passes(std::slice::from_ref(clause), frame, &mut go_on).map(drop)
            }
        }
    }

    /// The assignments of one pass. None if a target is undefined.
    fn assignments<'m>(&mut self, of: &'m Move, frame: &mut Frame) -> Evaluated<Option<Vec<Assignment<'m>>>> {
        let mut assignments = vec![];
        for set in &of.sets {
            let defined = self.passes(&set.clauses, frame, &mut |this, frame| {
                for (place, value) in &set.assignments {
                    let Some(target) = if_defined(this.evaluate(place, frame))? else { return Ok(false) };
                    check_target(&target, place.span)?;
                    let assignment = Assignment { target, span: place.span, value, frame: frame.clone() };
                    super::interpreter::push_item(&mut assignments, assignment, place.span)?;
                }
                Ok(true)
            })?;
            if !defined {
                return Ok(None);
            }
        }
        Ok(Some(assignments))
    }

    /// Adds each unknown of a target with its value, and says whether those are defined. The spans are those of the
    /// target and the value, and `before` is the number of touches before that was evaluated.
    #[inline]
    pub(super) fn pair_off(
        &mut self,
        target: &Value,
        value: &Value,
        at: ([Span; 2], u64),
        settings: &mut Settings,
    ) -> Evaluated<bool> {
        let Value::Unknown(unknown) = target else { return self.pair_off_items(target, value, at, settings) };
        settings.push((*unknown, self.read(value)?, at.0[0]));
        Ok(true)
    }

    fn pair_off_items(
        &mut self,
        target: &Value,
        value: &Value,
        ([span, value_span], before): ([Span; 2], u64),
        settings: &mut Settings,
    ) -> Evaluated<bool> {
        let values = self.read_outline(value.clone())?;
        if !values.is_sequence() || values.len() != target.len() {
            let given = if values.is_sequence() { format!("{} values", values.len()) } else { values.described() };
            let mistake = Diagnostic::error(format!("this sets {} targets, but it is given {given}", target.len()));
            let help = "give a value for each, or set them one at a time: `set m[k] = … for k in …`";
            return Err(mistake.at(span).at(value_span).help(help).into());
        }
        let mut pairs = vec![];
        for (position, item) in target.iter().enumerate() {
            let Value::Unknown(unknown) = item else { return Err(not_a_target(span)) };
            let key = self.puzzle.key_for_target((target, position), unknown, &values);
            let Some(value) =
                if_defined(self.placed(value::lookup(&values, &[key]), value_span, self.touches != before))?
            else {
                return Ok(false);
            };
            pairs.push((unknown, value));
        }
        for (unknown, value) in pairs {
            settings.push((unknown, self.read(&value)?, span));
        }
        Ok(true)
    }

    /// The changes and the cost of one pass. None if the move is illegal.
    pub(super) fn effect(&mut self, of: &Move, frame: &mut Frame) -> Evaluated<Option<(Changes, u64)>> {
        let Some(assignments) = self.assignments(of, frame)? else { return Ok(None) };
        let mut settings = Settings::new();
        for Assignment { target, span, value: expr, mut frame } in assignments {
            let before = self.touches;
            let Some(value) = if_defined(self.evaluate(expr, &mut frame))? else { return Ok(None) };
            if !self.pair_off(&target, &value, ([span, expr.span], before), &mut settings)? {
                return Ok(None);
            }
        }
        let Some(changes) = self.changes(&mut settings)? else { return Ok(None) };
        let (before, Some(expr)) = (self.touches, &of.cost) else { return Ok(Some((changes, 1))) };
        let Some(value) = if_defined(self.evaluate(expr, frame))? else { return Ok(None) };
        Ok(self.checked_cost(&value, expr.span, before)?.map(|cost| (changes, cost)))
    }

    /// None if a value is outside its domain.
    #[inline]
    pub(super) fn changes(&self, settings: &mut Settings) -> Evaluated<Option<Changes>> {
        settings.sort_by_key(|setting| setting.0);
        for pair in settings.windows(2) {
            if let [(unknown, one, first), (again, other, second)] = pair
                && unknown == again
                && !value::equal(one, other)
            {
                let mistake =
                    Diagnostic::error(format!("this move sets `{}` to two values", self.puzzle.name_of(*unknown)))
                        .label(*second, format!("to {} here", other.brief()))
                        .label(*first, format!("to {} here", one.brief()));
                return Err(mistake
                    .help("every assignment of a move happens at once, from the state before it")
                    .into());
            }
        }
        let mut changes = Changes::new();
        for (unknown, value, _) in settings.iter() {
            if self.puzzle.spell(*unknown, value, |unknown, code| changes.push((unknown, code))).is_none() {
                return Ok(None);
            }
        }
        Ok(Some(changes))
    }

    /// None if the cost is undefined. `before` is the number of touches before it was evaluated.
    #[inline]
    pub(super) fn checked_cost(&mut self, value: &Value, span: Span, before: u64) -> Evaluated<Option<u64>> {
        let Some(value) = if_defined(self.read(value))? else { return Ok(None) };
        let Some(cost) = if_defined(self.placed(value.clamped_integer(), span, self.touches != before))? else {
            return Ok(None);
        };
        let problem = match u64::try_from(cost) {
            Ok(cost @ 1..=limits::MOVE_COST) => return Ok(Some(cost)),
            Ok(1..) => format!("a cost may be at most {}", limits::MOVE_COST),
            _ => "a cost must be at least 1".into(),
        };
        Err(Diagnostic::error(format!("{problem}, but this is {}", value.brief())).at(span).into())
    }

    /// A mistake in one of these instances counts only if none of them is false.
    pub fn keeps(&mut self, rules: &[Instance]) -> Evaluated<bool> {
        let mut verdict = Ok(true);
        for instance in rules {
            match self.holds(instance) {
                Ok(false) => return Ok(false),
                held => verdict = verdict.and(held),
            }
        }
        verdict
    }

    /// A puzzle with no goal is never at one.
    pub fn is_at_goal(&mut self) -> Evaluated<bool> {
        for goal in &self.puzzle.program.goals {
            if !self.test(goal)? {
                return Ok(false);
            }
        }
        Ok(!self.puzzle.program.goals.is_empty())
    }
}

pub(super) fn check_target(target: &Value, span: Span) -> Evaluated<()> {
    let is_unknown = |item: &Value| matches!(item, Value::Unknown(_));
    let is_target = is_unknown(target) || target.is_sequence() && target.iter().all(|item| is_unknown(&item));
    if is_target { Ok(()) } else { Err(not_a_target(span)) }
}

fn not_a_target(span: Span) -> Fault {
    Diagnostic::error("only a state, a lookup in one or a gather can be set").at(span).into()
}
