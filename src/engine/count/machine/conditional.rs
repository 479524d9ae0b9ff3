//! A machine under a condition, or negated.

use super::{Letter, Machine, Reading, State};
use crate::model::Lit;

// The state is the inner machine's, and then one of these.
/// The condition has not been read.
const UNDECIDED: i64 = 0;
/// The inner machine has to accept.
const ACCEPT: i64 = 1;
/// The inner machine has to reject.
const REJECT: i64 = 2;
/// The inner machine no longer matters, but the condition must not turn out true.
const SETTLED: i64 = 3;

pub struct Conditional {
    inner: Box<dyn Machine>,
    /// `None` is a condition that is false from the start.
    condition: Option<(usize, Lit)>,
    is_equivalence: bool,
    last: usize,
}

impl Conditional {
    pub fn new(inner: Box<dyn Machine>, reading: &Reading, lit: Lit, is_equivalence: bool) -> Self {
        Self { inner, condition: Some((reading.place(lit.var), lit)), is_equivalence, last: reading.len() - 1 }
    }

    pub fn negation(inner: Box<dyn Machine>, reading: &Reading) -> Self {
        Self { inner, condition: None, is_equivalence: true, last: reading.len() - 1 }
    }

    fn truth(&self, place: usize, value: i64) -> Option<bool> {
        self.condition.filter(|condition| condition.0 == place).map(|condition| condition.1.admits(value))
    }
}

impl Machine for Conditional {
    fn start(&self) -> State {
        let mut state = self.inner.start();
        state.push(if self.condition.is_some() { UNDECIDED } else { REJECT });
        state
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let truth = self.truth(place, value);
        if state.last() == Some(&SETTLED) {
            return truth != Some(true);
        }
        let before = state.pop().unwrap_or(UNDECIDED);
        let asked = truth.map_or(before, |truth| if truth { ACCEPT } else { REJECT });
        let is_excused = asked == REJECT && !self.is_equivalence;
        if is_excused || !self.inner.step(place, value, state) {
            state.clear();
            state.push(SETTLED);
            return asked != ACCEPT;
        }
        state.push(asked);
        place < self.last || asked == ACCEPT
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        let mut letter = self.inner.letter(place, value);
        letter.extend(self.truth(place, value).map(i64::from));
        letter
    }
}
