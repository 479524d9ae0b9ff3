//! A register machine for formulas on packed states.

use crate::engine::plan::packing::Field;
use crate::int_set::IntSet;
use crate::model::moves::{Operation, Relation, position};

pub type Register = u32;

/// Some of a program's operations, or of its tables or lists.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub start: u32,
    pub length: u32,
}

#[derive(Clone, Copy)]
pub enum Op {
    Read {
        to: Register,
        field: Field,
    },
    /// The entry for a field, added to a register.
    Lookup {
        to: Register,
        field: Field,
        table: u32,
        plus: Register,
    },
    Table {
        to: Register,
        of: Register,
        first: i64,
        table: Stretch,
    },
    Rank {
        to: Register,
        of: Register,
        steps: Stretch,
    },
    /// `a + weight * b`.
    Add {
        to: Register,
        a: Register,
        b: Register,
        weight: i64,
    },
    /// Whether `a - b` is at most `span` past `low`, going round from the greatest word to the least.
    Within {
        to: Register,
        a: Register,
        b: Register,
        low: i64,
        span: u64,
    },
    Member {
        to: Register,
        of: Register,
        set: u32,
    },
    Least {
        to: Register,
        a: Register,
        b: Register,
    },
    Greatest {
        to: Register,
        a: Register,
        b: Register,
    },
    Arithmetic {
        to: Register,
        a: Register,
        b: Register,
        operation: Operation,
    },
    Pick {
        to: Register,
        index: Register,
        items: Stretch,
    },
    Holds {
        to: Register,
        relation: u32,
        items: Stretch,
    },
    /// Copies a register, and then passes over some operations if whether `test` is 0 is as said.
    Skip {
        to: Register,
        of: Register,
        test: Register,
        if_zero: bool,
        length: u32,
    },
    /// Ends the routine with false if the register is 0.
    Require(Register),
    /// Sets a field of the next state.
    Store {
        field: Field,
        of: Register,
    },
}

#[derive(Default)]
pub struct Program {
    pub ops: Vec<Op>,
    /// What the registers hold before any routine has run, which is all the constants.
    pub registers: Vec<i64>,
    pub tables: Vec<i64>,
    pub lists: Vec<Register>,
    pub sets: Vec<IntSet>,
    pub relations: Vec<Relation>,
}

impl Stretch {
    #[inline(always)]
    pub fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.start as usize..][..self.length as usize]
    }

    /// Adds some items to the end of others.
    pub fn append<T>(items: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Self {
        let start = items.len();
        items.extend(more);
        Stretch { start: start as u32, length: (items.len() - start) as u32 }
    }
}

impl Program {
    /// Says whether all that the routine requires holds. It never goes back, so it cannot run for long.
    #[inline]
    pub fn run(&self, routine: Stretch, state: &[u64], next: &mut [u64], registers: &mut [i64]) -> bool {
        routine.length == 0 || self.execute(routine.of(&self.ops), state, next, registers)
    }

    fn execute(&self, ops: &[Op], state: &[u64], next: &mut [u64], registers: &mut [i64]) -> bool {
        let mut ops = ops.iter();
        while let Some(op) = ops.next() {
            let get = |register: Register| registers[register as usize];
            let (to, value) = match *op {
                Op::Read { to, field } => (to, field.get(state) as i64),
                Op::Lookup { to, field, table, plus } => {
                    (to, self.tables[table as usize + field.get(state) as usize].wrapping_add(get(plus)))
                }
                Op::Table { to, of, first, table } => {
                    (to, self.tables[table.start as usize + position(get(of), first, table.length as usize)])
                }
                Op::Rank { to, of, steps } => (to, steps.of(&self.tables).partition_point(|&it| it <= get(of)) as i64),
                Op::Add { to, a, b, weight } => (to, get(a).wrapping_add(weight.wrapping_mul(get(b)))),
                Op::Within { to, a, b, low, span } => {
                    (to, (get(a).wrapping_sub(get(b)).wrapping_sub(low) as u64 <= span).into())
                }
                Op::Member { to, of, set } => (to, self.sets[set as usize].contains(get(of)).into()),
                Op::Least { to, a, b } => (to, get(a).min(get(b))),
                Op::Greatest { to, a, b } => (to, get(a).max(get(b))),
                Op::Arithmetic { to, a, b, operation } => (to, operation.apply(get(a), get(b))),
                Op::Pick { to, index, items } => {
                    (to, get(self.lists[items.start as usize + position(get(index), 0, items.length as usize)]))
                }
                Op::Holds { to, relation, items } => (to, self.holds(relation, items, registers).into()),
                Op::Skip { to, of, test, if_zero, length } => {
                    if (get(test) == 0) == if_zero {
                        ops = ops.as_slice()[length as usize..].iter();
                    }
                    (to, get(of))
                }
                Op::Require(truth) if get(truth) == 0 => return false,
                Op::Require(_) => continue,
                Op::Store { field, of } => {
                    field.set(next, get(of) as u64);
                    continue;
                }
            };
            registers[to as usize] = value;
        }
        true
    }

    #[inline(never)]
    fn holds(&self, relation: u32, items: Stretch, registers: &[i64]) -> bool {
        let values: Vec<i64> = items.of(&self.lists).iter().map(|&item| registers[item as usize]).collect();
        self.relations[relation as usize].0.holds(&values)
    }
}
