//! A costly part of a test is worked out once for each choice of its own unknowns, if they are fewer than the test's, or if
//! other instances of the rule have the same part on other unknowns.

use super::{Lowering, Task};
use crate::eval::machine::code::{Op, Place, Register, enter};
use crate::eval::machine::key::Key;
use crate::eval::machine::table::Table;
use crate::eval::machine::word::Word;
use crate::library::Kernel;
use crate::program::{Definition, Expr, Kind};
use crate::value::{Coding, Value};

const MOST_UNKNOWNS: usize = 3;
/// The most entries of a table on one unknown. One on several mostly spares an inner loop what the outer ones decide,
/// and needs room for a whole loop only if it serves several instances.
const LARGEST: usize = if cfg!(test) { 8 } else { 1 << 16 };
const LARGEST_JOINT: usize = if cfg!(test) { 4 } else { 1 << 10 };
const LARGEST_SHARED: usize = if cfg!(test) { 32 } else { 1 << 14 };
/// No key is further than this from 0.
const LARGEST_KEY: u64 = 1 << 60;
/// The parts of an expression, and of the `let`s that it names, that are looked at for its unknowns.
const MOST_PARTS: u32 = 200;

/// All that the value of an expression depends on.
struct Sources {
    /// In the order in which they are met.
    unknowns: Vec<u32>,
    /// The address and the value of each constant part, with its unknowns numbered by that order.
    constants: Vec<Value>,
    parts_left: u32,
}

/// The number of a table, and the unknowns of its key.
pub(super) type Tabled = (u32, Vec<u32>);

fn address(expr: &Expr) -> Value {
    std::ptr::from_ref(expr).addr().into()
}

pub(super) fn calls_or_loops(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |part| found |= matches!(part.kind, Kind::Call { .. } | Kind::ListOf(..) | Kind::Quantified(..)));
    found
}

impl Lowering<'_> {
    /// Lets the parts of a task have tables, if the machine has room for any.
    pub(super) fn allow_tables(&mut self, task: Task) {
        if self.code.room_for_tables > 0 {
            let sources = self.sources_of(&mut task.parts());
            self.unknowns_around = sources.map_or(self.puzzle.unknowns.len(), |it| it.unknowns.len());
            self.may_have_likes = !self.names.is_empty();
        }
    }

    /// Leaves the value in a register by way of a table.
    pub(super) fn tabulate(&mut self, expr: &Expr, (table, unknowns): Tabled, to: Register) {
        let (key, part) = (self.register(), self.register());
        self.emit(Op::Read { to: key, unknown: unknowns[0] });
        for &unknown in &unknowns[1..] {
            self.ops.extend([
                Op::MultiplyConstant { to: key, a: key, word: Word::count(self.radix(unknown) as usize) },
                Op::Read { to: part, unknown },
                Op::Add { to: key, a: key, b: part },
            ]);
        }
        let (consult, done) = (self.label(), self.label());
        self.land(consult);
        self.emit(Op::Consult { to, key, table, target: done });
        let outer = (self.unknowns_around, self.may_have_likes);
        (self.unknowns_around, self.may_have_likes) = (unknowns.len(), false);
        self.dispatch(expr, to);
        (self.unknowns_around, self.may_have_likes) = outer;
        self.emit(Op::Note { a: to, key, table, target: consult });
        self.land(done);
    }

    /// It is odd, so that keys which differ in one unknown spread over all of a table.
    fn radix(&self, unknown: u32) -> u64 {
        let codes = &self.puzzle.unknowns[unknown as usize].domain.codes;
        codes.max().abs_diff(codes.min()).saturating_add(1) | 1
    }

    /// `None` unless one may be worth having. A table that only sharing would justify has no room until it is shared.
    pub(super) fn table_for(&mut self, expr: &Expr) -> Option<Tabled> {
        let is_costly = match &expr.kind {
            Kind::CallBuiltin(entry, _) => !matches!(entry.kernel, Kernel::Integer(_) | Kernel::Length),
            kind => matches!(kind, Kind::Call { .. } | Kind::Global(_) | Kind::ListOf(..) | Kind::Quantified(..)),
        };
        let may_be_shared = is_costly && self.may_have_likes && calls_or_loops(expr);
        let is_constant = |slot| self.names.get(slot).is_some_and(|name| matches!(name.place, Place::Constant(_)));
        let is_wanted = may_be_shared || is_costly && self.unknowns_around >= 2;
        (is_wanted && Task::Value(expr).inputs(None).iter().all(is_constant)).then_some(())?;
        let Sources { unknowns, mut constants, .. } = self.sources_of(&mut [expr].into_iter())?;
        let has_fewer = unknowns.len() < self.unknowns_around;
        ((has_fewer || may_be_shared) && (1..=MOST_UNKNOWNS).contains(&unknowns.len())).then_some(())?;
        let (mut span, mut reach) = (1_u64, 1_u64);
        for &unknown in &unknowns {
            let domain = &self.puzzle.unknowns[unknown as usize].domain;
            let size = domain.codes.min().unsigned_abs().max(domain.codes.max().unsigned_abs());
            span = span.saturating_mul(self.radix(unknown));
            reach = reach.saturating_mul(self.radix(unknown)).saturating_add(size);
            (domain.coding == Coding::Integer && reach <= LARGEST_KEY).then_some(())?;
            constants.extend([domain.codes.min(), domain.codes.max()].map(Value::Int));
        }
        constants.push(address(expr));
        let (number, is_shared) = self.table_of(&constants);
        let joint = if has_fewer { LARGEST_JOINT } else { LARGEST_SHARED };
        let table = Table::new(span, if unknowns.len() == 1 { LARGEST } else { joint });
        let own = &mut self.heap.tables[number as usize];
        if (has_fewer || is_shared) && own.most_entries() == 0 {
            self.code.room_for_tables = self.code.room_for_tables.checked_sub(table.most_entries())?;
            *own = table;
        }
        Some((number, unknowns))
    }

    /// The number of the table of all the parts that have these constants, and whether an earlier one had.
    fn table_of(&mut self, constants: &[Value]) -> (u32, bool) {
        let (words, mut key): (Vec<Word>, _) =
            (constants.iter().map(|it| self.heap.import(it)).collect(), Key::default());
        let is_spelled = key.append(0, &words, self.heap).is_some() && key.pinned.is_empty();
        if let Some(&known) = self.code.table_at.get(&key.words).filter(|_| is_spelled) {
            return (known, true);
        }
        let number = enter(&mut self.heap.tables, Table::default());
        self.code.table_at.extend(is_spelled.then_some((key.words, number)));
        (number, false)
    }

    /// Of expressions whose local names are constants or their own. `None` if that is hard to tell.
    fn sources_of(&mut self, exprs: &mut dyn Iterator<Item = &Expr>) -> Option<Sources> {
        let mut sources = Sources { unknowns: vec![], constants: vec![], parts_left: MOST_PARTS };
        for expr in exprs {
            self.add_sources(expr, &mut sources)?;
        }
        Some(sources)
    }

    fn add_sources(&mut self, expr: &Expr, sources: &mut Sources) -> Option<()> {
        sources.parts_left = sources.parts_left.checked_sub(1)?;
        let globals = &self.puzzle.program.globals;
        match (&expr.kind, self.constant(expr)) {
            (Kind::Global(global), _) if !globals[*global as usize].varies => Some(()),
            (Kind::Builtin(_) | Kind::Constant(_), _) => Some(()),
            // A function may name any unknown.
            (_, Some(value)) if value.holds_a_function() => None,
            (_, Some(value)) => {
                let numbered = value.replace_unknowns(&mut |unknown| sources.number(unknown).ok_or(())).ok()?;
                sources.constants.extend([address(expr), numbered]);
                Some(())
            }
            (Kind::Global(global), None) => {
                let Definition::Let(body) = &globals[*global as usize].definition else { return None };
                let names = std::mem::take(&mut self.names);
                let added = self.add_sources(&body.expr, sources);
                self.names = names;
                added
            }
            (Kind::Figure(_) | Kind::Across(_) | Kind::Reason { .. }, _) => None,
            _ => {
                let mut added = Some(());
                expr.for_each_part(|part| added = added.and_then(|()| self.add_sources(part, sources)));
                added
            }
        }
    }
}

impl Sources {
    fn number(&mut self, unknown: u32) -> Option<Value> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        let known = self.unknowns.iter().position(|&known| known == unknown);
        Some(Value::Unknown(known.map_or_else(|| enter(&mut self.unknowns, unknown), |place| place as u32)))
    }
}
