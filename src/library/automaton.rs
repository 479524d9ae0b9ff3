//! The automaton behind `matches`.

use crate::limits;
use crate::value::{Failure, Outcome};
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson;
use regex_automata::util::alphabet::{ByteClasses, Unit};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// A deterministic automaton that accepts the texts that a regular expression matches from end to end.
pub struct Automaton {
    /// Bytes of one class lead to the same states.
    classes: ByteClasses,
    /// A row for each state, with the next state for each class.
    table: Vec<State>,
    accepting: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State(u32);

/// Fails if the job has been told to stop.
type Poll<'a> = &'a mut dyn FnMut() -> Outcome<()>;

/// Where a byte leads that no match could have.
const DEAD: State = State(u32::MAX);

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
    pub fn of(regex: &str, poll: Poll) -> Outcome<Rc<Self>> {
        CACHE.with_borrow_mut(|cache| {
            if let Some(built) = cache.built.get(regex) {
                return built.clone();
            }
            if cache.bytes > limits::REGEX_BYTES {
                *cache = Cache::default();
            }
            let built = lazy_automaton(regex).and_then(|lazy| Self::explore(&lazy, poll)).map(Rc::new);
            if matches!(built, Err(Failure::Abandoned)) {
                return built;
            }
            cache.bytes += regex.len()
                + built.as_ref().map_or(0, |automaton| size_of::<Self>() + size_of_val(&automaton.table[..]));
            cache.built.insert(regex.to_owned(), built.clone());
            built
        })
    }

    /// The state before any text.
    pub const START: State = State(0);

    /// The state after more text, or `None` if nothing further could match.
    pub fn step(&self, state: State, text: &str) -> Option<State> {
        // The last class is the end of the text, which has no column.
        let width = self.classes.alphabet_len() - 1;
        text.bytes().try_fold(state, |State(row), byte| {
            Some(self.table[row as usize * width + usize::from(self.classes.get(byte))]).filter(|&next| next != DEAD)
        })
    }

    pub fn accepts(&self, state: State) -> bool {
        self.accepting[state.0 as usize]
    }

    /// Visits every state of a lazy automaton. The crate's eager builder does the same, but cannot be stopped.
    fn explore(lazy: &DFA, poll: Poll) -> Outcome<Self> {
        let (mut cache, classes) = (lazy.create_cache(), *lazy.byte_classes());
        let start = lazy.start_state(&mut cache, &start::Config::new().anchored(Anchored::Yes));
        let mut found: Vec<LazyStateID> = vec![start.map_err(|_| too_large())?];
        let mut numbers = FxHashMap::from_iter([(found[0], Self::START)]);
        let (mut table, mut accepting) = (vec![], vec![]);
        let bytes: Vec<u8> = classes.representatives(..).filter_map(Unit::as_u8).collect();
        while let Some(&state) = found.get(accepting.len()) {
            poll()?;
            for &byte in &bytes {
                let next = lazy.next_state(&mut cache, state, byte).map_err(|_| too_large())?;
                let number = || {
                    found.push(next);
                    State(found.len() as u32 - 1)
                };
                table.push(if next.is_dead() { DEAD } else { *numbers.entry(next).or_insert_with(number) });
            }
            accepting.push(lazy.next_eoi_state(&mut cache, state).map_err(|_| too_large())?.is_match());
        }
        Ok(Self { classes, table, accepting })
    }
}

/// It fails, where it would otherwise forget its states, when they pass the limit.
fn lazy_automaton(regex: &str) -> Outcome<DFA> {
    if regex.len() > limits::REGEX_TEXT_BYTES {
        let limit = limits::REGEX_TEXT_BYTES >> 20;
        return Err(Failure::mistake(format!("this regular expression is too long: the limit is {limit} MiB")));
    }
    let syntax = syntax::parse(regex).map_err(|error| malformed(&error.to_string()))?;
    let config =
        thompson::Config::new().nfa_size_limit(Some(limits::REGEX_BYTES)).which_captures(thompson::WhichCaptures::None);
    let nfa = thompson::Compiler::new().configure(config).build_from_hir(&syntax).map_err(|_| too_large())?;
    if nfa.look_set_any().contains_word_unicode() {
        return Err(malformed("word boundaries are not supported"));
    }
    let config =
        DFA::config().match_kind(MatchKind::All).cache_capacity(limits::REGEX_BYTES).minimum_cache_clear_count(Some(0));
    DFA::builder().configure(config).build_from_nfa(nfa).map_err(|_| too_large())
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
