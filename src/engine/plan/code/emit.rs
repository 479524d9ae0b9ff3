//! Writes the routines of a program. Each formula has a register of its own.

use super::machine::{Op, Program, Register, Stretch};
use crate::engine::plan::packing::{CHUNK_BITS, Field, Layout};
use crate::int_set::IntSet;
use crate::model::moves::{Formula, Formulas, Node, Var};
use rustc_hash::FxHashMap;

/// A branch costs about as much as this many operations, so fewer are not jumped over.
const BRANCH: u32 = 6;
/// What is worked out in a branch may have to be again after it, so a routine this long has no more of them.
const LONG_ROUTINE: usize = 1 << 12;
const ZERO: Register = 0;

pub struct Emitter<'a> {
    formulas: &'a Formulas,
    layout: &'a Layout,
    program: Program,
    registers: FxHashMap<Formula, Register>,
    constants: FxHashMap<i64, Register>,
    /// By the formula that they are of.
    tables: FxHashMap<Formula, Stretch>,
    /// By register, whether it holds its formula's value when the next operation runs.
    is_ready: Vec<bool>,
    /// The registers that the present routine has made ready, in order.
    readied: Vec<Register>,
    start: usize,
}

impl<'a> Emitter<'a> {
    pub fn new(formulas: &'a Formulas, layout: &'a Layout) -> Self {
        Emitter {
            formulas,
            layout,
            program: Program { registers: vec![0], ..Program::default() },
            registers: FxHashMap::default(),
            constants: FxHashMap::from_iter([(0, ZERO)]),
            tables: FxHashMap::default(),
            is_ready: vec![true],
            readied: vec![],
            start: 0,
        }
    }

    pub fn finish(self) -> Program {
        self.program
    }

    /// Ends a routine that always runs before the later ones, which may use its results.
    pub fn end_prelude(&mut self) -> Stretch {
        self.readied.clear();
        self.end_routine()
    }

    pub fn end_routine(&mut self) -> Stretch {
        self.forget_since(0);
        let start = std::mem::replace(&mut self.start, self.program.ops.len());
        Stretch { start: start as u32, length: (self.start - start) as u32 }
    }

    /// The operations of the present routine so far.
    pub fn length(&self) -> usize {
        self.program.ops.len() - self.start
    }

    pub fn require(&mut self, truth: Formula) {
        let truth = self.value(truth);
        self.program.ops.push(Op::Require(truth));
    }

    pub fn require_among(&mut self, variable: Var, values: &[u64]) {
        let (to, set) = (self.register(0), values.iter().map(|&value| value as i64).collect());
        self.program.ops.push(Op::Read { to, field: self.layout.fields[variable] });
        self.test(to, [to, ZERO], &set, (i64::MIN, i64::MAX));
        self.program.ops.push(Op::Require(to));
    }

    pub fn store(&mut self, variable: Var, value: Formula) {
        let of = self.value(value);
        self.program.ops.push(Op::Store { field: self.layout.fields[variable], of });
    }

    /// The register that holds a formula's value from here on.
    pub fn value(&mut self, formula: Formula) -> Register {
        if let Some(constant) = self.formulas.fixed(formula) {
            return self.constant(constant);
        }
        let to = self.registers.get(&formula).copied().unwrap_or_else(|| self.register(0));
        if !self.is_ready[to as usize] {
            self.registers.insert(formula, to);
            self.work_out(formula, to);
            self.is_ready[to as usize] = true;
            self.readied.push(to);
        }
        to
    }

    fn register(&mut self, initial: i64) -> Register {
        self.program.registers.push(initial);
        self.is_ready.push(false);
        self.is_ready.len() as Register - 1
    }

    fn constant(&mut self, value: i64) -> Register {
        let register = self.constants.get(&value).copied().unwrap_or_else(|| self.register(value));
        self.constants.insert(value, register);
        register
    }

    fn has(&self, formula: Formula) -> bool {
        self.registers.get(&formula).is_some_and(|&register| self.is_ready[register as usize])
    }

    fn forget_since(&mut self, mark: usize) {
        self.readied.drain(mark..).for_each(|register| self.is_ready[register as usize] = false);
    }

    fn list(&mut self, items: &[Formula]) -> Stretch {
        let registers: Vec<Register> = items.iter().map(|&item| self.value(item)).collect();
        Stretch::append(&mut self.program.lists, registers)
    }

    fn table(&mut self, formula: Formula, entries: &[i64]) -> Stretch {
        *self
            .tables
            .entry(formula)
            .or_insert_with(|| Stretch::append(&mut self.program.tables, entries.iter().copied()))
    }

    fn work_out(&mut self, formula: Formula, to: Register) {
        let formulas = self.formulas;
        let op = match &formulas[formula].node {
            Node::Constant(_) => unreachable!("a constant is in its register from the start"),
            Node::Value(variable) => Op::Read { to, field: self.layout.fields[*variable] },
            Node::Table(of, first, entries) => match (formulas.sole_variable(formula), self.table(formula, entries)) {
                (Some(variable), table) => {
                    Op::Lookup { to, field: self.layout.fields[variable], table: table.start, plus: ZERO }
                }
                (None, table) => Op::Table { to, of: self.value(*of), first: *first, table },
            },
            Node::Rank(of, steps) => Op::Rank { to, of: self.value(*of), steps: self.table(formula, steps) },
            Node::Sum(terms, constant) => return self.sum(to, terms, *constant),
            Node::In(of, set) => {
                let sides = match formulas[*of].node {
                    Node::Sum(ref terms, 0) if !self.has(*of) => match terms[..] {
                        [(1, a), (-1, b)] | [(-1, b), (1, a)] => Some([a, b]),
                        _ => None,
                    },
                    _ => None,
                };
                let sides = sides.filter(|_| as_one_run(set, formulas[*of].bounds).is_some());
                let sides = sides.unwrap_or([*of, Formula::FALSE]).map(|side| self.value(side));
                return self.test(to, sides, set, formulas[*of].bounds);
            }
            Node::All(truths) if self.are_worth_skipping(&truths[1..]) => {
                let (exits, one): (Vec<_>, _) = (truths.iter().map(|&truth| (truth, ZERO)).collect(), self.constant(1));
                return self.exit_at_first(to, &exits, true, one);
            }
            Node::All(items) | Node::Extreme { largest: false, items } => {
                return self.fold(to, items, |to, a, b| Op::Least { to, a, b });
            }
            Node::Extreme { items, .. } => return self.fold(to, items, |to, a, b| Op::Greatest { to, a, b }),
            Node::Arithmetic(operation, a, b) => {
                Op::Arithmetic { to, a: self.value(*a), b: self.value(*b), operation: *operation }
            }
            Node::Element(index, items) if formulas[*index].bounds == (0, 1) && self.are_worth_skipping(items) => {
                return self.branch(to, *index, [items[0], items[1]]);
            }
            Node::Element(index, items) => Op::Pick { to, index: self.value(*index), items: self.list(items) },
            Node::First(truths) => return self.position_of_first(to, truths),
            Node::Holds(relation, items) => {
                self.program.relations.push(relation.clone());
                Op::Holds { to, relation: self.program.relations.len() as u32 - 1, items: self.list(items) }
            }
        };
        self.program.ops.push(op);
    }

    /// Whether `a - b` is in a set. `b` must be [`ZERO`] unless the set is one run.
    fn test(&mut self, to: Register, [a, b]: [Register; 2], set: &IntSet, bounds: (i64, i64)) {
        self.program.ops.push(if let Some((low, high)) = as_one_run(set, bounds) {
            Op::Within { to, a, b, low, span: high.wrapping_sub(low) as u64 }
        } else {
            self.program.sets.push(set.clone());
            Op::Member { to, of: a, set: self.program.sets.len() as u32 - 1 }
        });
    }

    fn fold(&mut self, to: Register, items: &[Formula], op: fn(Register, Register, Register) -> Op) {
        let mut so_far = self.value(items[0]);
        for &item in &items[1..] {
            let item = self.value(item);
            self.program.ops.push(op(to, std::mem::replace(&mut so_far, to), item));
        }
    }

    /// The terms on small variables that lie close together take one look-up between them.
    fn sum(&mut self, to: Register, terms: &[(i64, Formula)], constant: i64) {
        let (formulas, mut near, mut others) = (self.formulas, vec![], vec![]);
        for &(weight, term) in terms {
            match formulas.sole_variable(term) {
                Some(variable) => near.push((self.layout.fields[variable], weight, term)),
                None => others.push((weight, term)),
            }
        }
        near.sort_by_key(|term| (term.0.word, term.0.shift));
        let first = others.iter().position(|term| term.0 == 1 && constant == 0 && terms.len() > 1);
        let mut so_far =
            if let Some(first) = first { self.value(others.remove(first).1) } else { self.constant(constant) };
        let mut rest = &near[..];
        while let Some(&(start, ..)) = rest.first() {
            let windows = rest.iter().map_while(|term| start.up_to(term.0).filter(|it| it.bits() <= CHUNK_BITS));
            let (count, field) = (1..).zip(windows).last().unwrap_or((1, start));
            let entry = |bits: u64| {
                let value = |own: Field| (bits >> (own.shift - field.shift) & own.mask) as i64;
                let terms = rest[..count]
                    .iter()
                    .map(|&(own, weight, term)| weight.wrapping_mul(formulas.given(term, value(own))));
                terms.fold(0, i64::wrapping_add)
            };
            let table = Stretch::append(&mut self.program.tables, (0..=field.mask).map(entry)).start;
            self.program.ops.push(Op::Lookup { to, field, table, plus: std::mem::replace(&mut so_far, to) });
            rest = &rest[count..];
        }
        for (weight, term) in others {
            let b = self.value(term);
            self.program.ops.push(Op::Add { to, a: std::mem::replace(&mut so_far, to), b, weight });
        }
    }

    fn are_worth_skipping(&self, items: &[Formula]) -> bool {
        self.length() < LONG_ROUTINE && items.iter().fold(0, |work, &item| self.work_left(item, work)) > BRANCH
    }

    /// Adds the operations that a formula still needs to a count, but only until that is more than a branch costs.
    fn work_left(&self, formula: Formula, so_far: u32) -> u32 {
        if so_far > BRANCH || self.formulas[formula].weight == 0 || self.has(formula) {
            return so_far;
        }
        let inputs = self.formulas[formula].node.inputs();
        let inputs = inputs.iter().filter(|_| self.formulas.sole_variable(formula).is_none());
        inputs.fold(so_far + 1, |work, &input| self.work_left(input, work))
    }

    fn position_of_first(&mut self, to: Register, truths: &[Formula]) {
        if !self.are_worth_skipping(truths) {
            self.list(truths);
        }
        let exits: Vec<_> = (0..).zip(truths).map(|(at, &truth)| (truth, self.constant(at))).collect();
        let otherwise = self.constant(truths.len() as i64);
        self.exit_at_first(to, &exits, false, otherwise);
    }

    /// Copies the register beside the first truth that is 0, or that is not, and works out none after it.
    fn exit_at_first(&mut self, to: Register, exits: &[(Formula, Register)], if_zero: bool, otherwise: Register) {
        let (mut skips, mut mark) = (vec![], None);
        for &(truth, of) in exits.iter().filter(|exit| if_zero || exit.0 != Formula::FALSE) {
            let test = self.value(truth);
            mark.get_or_insert(self.readied.len());
            skips.push(self.program.ops.len());
            self.program.ops.push(Op::Skip { to, of, test, if_zero, length: 0 });
        }
        self.copy(to, otherwise);
        skips.into_iter().for_each(|skip| self.land(skip));
        self.forget_since(mark.unwrap_or(self.readied.len()));
    }

    fn branch(&mut self, to: Register, condition: Formula, [no, yes]: [Formula; 2]) {
        let (test, mark, past_yes) = (self.value(condition), self.readied.len(), self.program.ops.len());
        self.program.ops.push(Op::Skip { to, of: ZERO, test, if_zero: true, length: 0 });
        let (of, past_no) = (self.value(yes), self.program.ops.len());
        self.program.ops.push(Op::Skip { to, of, test: ZERO, if_zero: true, length: 0 });
        self.land(past_yes);
        self.forget_since(mark);
        let of = self.value(no);
        self.copy(to, of);
        self.land(past_no);
        self.forget_since(mark);
    }

    fn copy(&mut self, to: Register, of: Register) {
        self.program.ops.push(Op::Add { to, a: of, b: ZERO, weight: 0 });
    }

    /// Has an earlier skip go to the next operation.
    fn land(&mut self, skip: usize) {
        let end = self.program.ops.len();
        if let Op::Skip { length, .. } = &mut self.program.ops[skip] {
            *length = (end - skip - 1) as u32;
        }
    }
}

/// The ends of a set of numbers within some bounds, if it is one run when the greatest is followed by the least.
fn as_one_run(set: &IntSet, (min, max): (i64, i64)) -> Option<(i64, i64)> {
    match *set.runs() {
        [run] => Some(run),
        [below, above] if below.0 <= min && max <= above.1 => Some((above.0, below.1)),
        _ => None,
    }
}
