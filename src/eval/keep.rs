//! Keeping values that would otherwise be worked out again: of fixed expressions, and of costly calls.

use super::sites::{self, Fixed};
use super::weight::weight;
use super::{Argument, Evaluated, Evaluator, Fault, Frame, Instance, Puzzle};
use crate::library::Kernel;
use crate::program::{Expr, Kind, Lambda, Program};
use crate::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// The most that one puzzle keeps of fixed expressions, and one evaluator of calls, by [`weight`].
const ROOM: usize = 1 << 22;
/// What it costs to keep any value, by the same measure.
const OVERHEAD: usize = 8;
/// A rule instance keeps only values of at least this weight, as there may be millions of instances.
const LIGHTEST_IN_INSTANCE: usize = 8;
/// A call is remembered if it made at least this many others.
const FEWEST_CALLS: u64 = 32;

/// Whether two sequences are plainly the same, without going through them.
pub fn are_one(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => a.is(b),
        (Value::Map(a), Value::Map(b)) => Arc::ptr_eq(a, b),
        (Value::Collection(a), Value::Collection(b)) => Arc::ptr_eq(a, b),
        (Value::Board(a), Value::Board(b)) => Arc::ptr_eq(a, b),
        (Value::Range(_), Value::Range(_)) | (Value::Text(_), Value::Text(_)) => a == b,
        _ => false,
    }
}

/// Expressions and functions are known by their addresses, which last as long as the puzzle holds its program.
fn address<T>(part: &T) -> usize {
    std::ptr::from_ref(part).addr()
}

struct Site {
    fixed: Fixed,
    /// `None` once it has proved to read an unknown, or to be too heavy. An instance keeps its own values.
    value: OnceLock<Option<Value>>,
}

/// The fixed expressions of a puzzle.
pub struct Sites {
    by_address: FxHashMap<usize, Site>,
    room: AtomicUsize,
    /// The addresses of the program's statements, and of the expressions in them that may loop.
    owned: OnceLock<FxHashSet<usize>>,
}

impl Sites {
    pub fn of(program: &Program) -> Self {
        let sites = sites::find(program).map(|(expr, fixed)| (address(expr), Site { fixed, value: OnceLock::new() }));
        Self { by_address: sites.collect(), room: ROOM.into(), owned: OnceLock::new() }
    }

    /// The same sites, with no value kept.
    pub fn emptied(&self) -> Self {
        let sites = self.by_address.iter().map(|(&at, site)| (at, Site { fixed: site.fixed, value: OnceLock::new() }));
        Self { by_address: sites.collect(), room: ROOM.into(), owned: self.owned.clone() }
    }

    /// Whether a statement or a loop is part of the program, so that its address can stand for it.
    pub fn belongs(&self, expr: &Expr, program: &Program) -> bool {
        let find = || {
            let mut owned = FxHashSet::default();
            for root in program.expressions() {
                owned.insert(address(root));
                root.walk(&mut |part| owned.extend(sites::is_costly(&part.kind).then(|| address(part))));
            }
            owned
        };
        self.owned.get_or_init(find).contains(&address(expr))
    }

    /// False once an expression has proved not to be fixed. One integer for each instance is not worth keeping.
    pub fn may_keep(&self, expr: &Expr) -> bool {
        let gives_one = matches!(expr.kind, Kind::CallBuiltin(entry, _) if matches!(entry.kernel, Kernel::Integer(_) | Kernel::Length));
        let site = sites::is_costly(&expr.kind).then(|| self.by_address.get(&address(expr))).flatten();
        site.is_some_and(|site| {
            !(matches!(site.value.get(), Some(None)) || gives_one && site.fixed == Fixed::InInstance)
        })
    }

    pub fn is_for_each_instance(&self, address: usize) -> bool {
        self.by_address[&address].fixed == Fixed::InInstance
    }

    /// Takes room for a value, if there is enough.
    fn admit(&self, value: &Value) -> bool {
        let take = |room: usize| room.checked_sub(weight(value) + OVERHEAD);
        self.room.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok()
    }
}

impl Puzzle {
    /// The result of an expression that needs no local name and no unknown's value, if this is known to be one.
    /// `slots` is the size of the frame that it belongs in.
    #[inline]
    pub fn fixed_value(&self, expr: &Expr, slots: usize) -> Option<Evaluated> {
        let site = sites::is_costly(&expr.kind).then(|| self.sites.by_address.get(&address(expr)))??;
        let evaluate = || Evaluator::new(self, &[]).evaluate(expr, &mut Frame::new(slots as u32));
        match (site.value.get(), site.fixed) {
            (Some(Some(value)), _) => Some(Ok(value.clone())),
            (_, Fixed::Constant) => Some(evaluate()),
            (None, Fixed::InSpec) => evaluate().ok().map(Ok),
            _ => None,
        }
    }
}

/// The values that a rule instance keeps, each with the address of its expression.
pub type InstanceValues = Vec<(usize, Value)>;

/// What an evaluator does with the expressions that are fixed within a rule instance.
#[derive(Default)]
pub enum Keeping {
    #[default]
    Nothing,
    Gathering(InstanceValues),
    Using(Arc<InstanceValues>),
}

/// A `def` and its arguments, each with whether it depends on unknowns.
type Call = (usize, SmallVec<[(i64, bool); 3]>);

/// The results of costly calls on small integers. They spare a recursion that compiled code has left to the walker, as it
/// meets undefined operations, from repeating itself.
#[derive(Default)]
pub struct Memo {
    results: FxHashMap<Call, Argument>,
    weight: usize,
    /// The calls made so far, less those within the remembered ones.
    calls: u64,
}

impl Memo {
    #[inline]
    pub fn is_used(&self) -> bool {
        self.calls > 0
    }
}

impl Evaluator<'_> {
    /// The kept value of a costly expression, or else what `work` makes of it.
    #[inline(never)]
    pub(super) fn kept_or(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let (sites, before) = (&self.puzzle.sites, self.touches);
        let Some(site) = sites.by_address.get(&address(expr)) else { return work(self) };
        if let Some(value) = self.kept(address(expr)) {
            return Ok(value.clone());
        }
        let result = work(self);
        match (&result, self.touches == before) {
            (Ok(value), true) => _ = self.keep(address(expr), value),
            (Ok(_) | Err(Fault::Needs(_)), _) => _ = site.value.get_or_init(|| None),
            (Err(_), _) => {}
        }
        result
    }

    /// The kept value of the fixed expression at an address.
    pub(super) fn kept(&self, address: usize) -> Option<&Value> {
        let site = &self.puzzle.sites.by_address[&address];
        let values = match &self.keeping {
            _ if site.fixed != Fixed::InInstance => return site.value.get()?.as_ref(),
            Keeping::Nothing => return None,
            Keeping::Gathering(values) => values,
            Keeping::Using(values) => values,
        };
        values.iter().find(|kept| kept.0 == address).map(|kept| &kept.1)
    }

    /// Offers a value that was worked out without reading an unknown. It says whether a later one may be kept.
    pub(super) fn keep(&mut self, address: usize, value: &Value) -> bool {
        let site = &self.puzzle.sites.by_address[&address];
        if site.fixed != Fixed::InInstance {
            return site.value.get_or_init(|| self.puzzle.sites.admit(value).then(|| value.clone())).is_some();
        }
        if let Keeping::Gathering(values) = &mut self.keeping
            && weight(value) >= LIGHTEST_IN_INSTANCE
            && values.iter().all(|kept| kept.0 != address)
        {
            values.push((address, value.clone()));
        }
        true
    }

    /// Runs `work` on the body of an instance that has all its clauses bound.
    #[inline]
    pub(super) fn keeping_in<T>(&mut self, instance: &Instance, work: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping = instance.kept.get().map_or(Keeping::Gathering(vec![]), |kept| Keeping::Using(kept.clone()));
        let result = work(self);
        if let Keeping::Gathering(mut values) = std::mem::take(&mut self.keeping) {
            values.retain(|kept| self.puzzle.sites.admit(&kept.1));
            if !values.is_empty() {
                instance.kept.get_or_init(|| Arc::new(values));
            }
        }
        result
    }

    /// The remembered result of a call, or else what `enter` makes of its arguments.
    #[inline]
    pub(super) fn remembered_or(
        &mut self,
        lambda: &Lambda,
        arguments: Vec<Option<Argument>>,
        enter: impl FnOnce(&mut Self, Vec<Option<Argument>>) -> Evaluated,
    ) -> Evaluated {
        self.memo.calls += 1;
        let word = |argument: &Option<Argument>| match argument {
            Some((Value::Int(integer), varies)) => Some((*integer, *varies)),
            _ => None,
        };
        let words = lambda.name.as_ref().and_then(|_| arguments.iter().map(word).collect());
        let Some(call) = words.map(|words| (address(lambda), words)) else { return enter(self, arguments) };
        if let Some((value, varies)) = self.memo.results.get(&call) {
            self.touches += u64::from(*varies);
            return Ok(value.clone());
        }
        let (calls, before) = (self.memo.calls, self.touches);
        let value = enter(self, arguments)?;
        if self.memo.calls - calls >= FEWEST_CALLS && self.memo.weight < ROOM {
            self.memo.calls = calls;
            self.memo.weight += weight(&value) + OVERHEAD;
            self.memo.results.insert(call, (value.clone(), self.touches != before));
        }
        Ok(value)
    }
}
