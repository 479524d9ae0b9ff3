//! The automaton behind `matches`.

use crate::limits;
use crate::value::{Failure, Outcome};
use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::StateID;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// A deterministic automaton that accepts the texts that a regular expression matches from end to end.
pub struct Automaton {
    table: dense::DFA<Vec<u32>>,
    start: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State(StateID);

/// What building gave for each expression, failures included.
#[derive(Default)]
struct Cache {
    built: FxHashMap<String, Outcome<Rc<Automaton>>>,
    bytes: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

impl Automaton {
    pub fn of(regex: &str) -> Outcome<Rc<Self>> {
        CACHE.with_borrow_mut(|cache| {
            if let Some(built) = cache.built.get(regex) {
                return built.clone();
            }
            if cache.bytes > limits::REGEX_BYTES {
                *cache = Cache::default();
            }
            let built = Self::build(regex).map(Rc::new);
            cache.bytes += regex.len() + built.as_ref().map_or(0, |automaton| automaton.table.memory_usage());
            cache.built.insert(regex.to_owned(), built.clone());
            built
        })
    }

    pub fn start(&self) -> State {
        self.start
    }

    /// The state after more text, or `None` if nothing further could match.
    pub fn step(&self, state: State, text: &str) -> Option<State> {
        let end = text.bytes().fold(state.0, |state, byte| self.table.next_state(state, byte));
        (!self.table.is_dead_state(end)).then_some(State(end))
    }

    pub fn accepts(&self, state: State) -> bool {
        self.table.is_match_state(self.table.next_eoi_state(state.0))
    }

    fn build(regex: &str) -> Outcome<Self> {
        let limit = Some(limits::REGEX_BYTES);
        let syntax = syntax::parse(regex).map_err(|error| malformed(&error.to_string()))?;
        let nfa_config = thompson::Config::new().nfa_size_limit(limit).which_captures(thompson::WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(nfa_config).build_from_hir(&syntax).map_err(|_| too_large())?;
        if nfa.look_set_any().contains_word_unicode() {
            return Err(malformed("word boundaries are not supported"));
        }
        let config = dense::Config::new()
            .match_kind(MatchKind::All)
            .start_kind(StartKind::Anchored)
            .accelerate(false)
            .dfa_size_limit(limit)
            .determinize_size_limit(limit);
        let table = dense::Builder::new().configure(config).build_from_nfa(&nfa).map_err(|_| too_large())?;
        let start = table.start_state(&start::Config::new().anchored(Anchored::Yes));
        Ok(Self { start: State(start.expect("the automaton was built for anchored searches")), table })
    }
}

/// The parser's report draws the expression, and ends with the reason.
fn malformed(report: &str) -> Failure {
    let reason = report.rsplit("error: ").next().unwrap_or(report).trim();
    Failure::mistake(format!("this regular expression cannot be used: {reason}"))
}

fn too_large() -> Failure {
    Failure::mistake(format!(
        "this regular expression is too complex: the limit on its automaton is {} MiB",
        limits::REGEX_BYTES >> 20
    ))
    .help("split it into several simpler `matches`, or use smaller repeat counts")
}
