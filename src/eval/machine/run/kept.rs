//! Expressions that may have the same value each time, or often. Their instructions rewrite themselves once that is known.

use crate::eval::Evaluator;
use crate::eval::machine::Machine;
use crate::eval::machine::code::{Address, Op, Register, enter};
use crate::eval::machine::word::Word;

impl Machine {
    /// Whether the value has been kept.
    pub(super) fn recall(
        &mut self,
        to: Register,
        mark: Register,
        (site, target): (usize, Address),
        evaluator: &Evaluator,
    ) -> bool {
        let Some(value) = evaluator.kept(site) else {
            self.set(mark, Word((evaluator.touches << 1) as i64));
            return false;
        };
        let word = if evaluator.puzzle.sites.is_for_each_instance(site) {
            self.heap.import(value)
        } else {
            let word = self.heap.import_whole(value);
            self.code.ops[self.pc - 1] = Op::Fetch { to, constant: enter(&mut self.heap.constants, word), target };
            word
        };
        self.set(to, word);
        true
    }

    pub(super) fn keep(&mut self, a: Register, mark: Register, recall: Address, evaluator: &mut Evaluator) {
        let (word, here) = (self.get(a), self.pc - 1);
        if let Op::Recall { to, has_one_frame, target, site, .. } = self.code.ops[recall as usize] {
            let is_fixed = self.get(mark) == Word((evaluator.touches << 1) as i64);
            let is_for_each = evaluator.puzzle.sites.is_for_each_instance(site);
            self.code.ops[recall as usize] = match self.result(word) {
                Ok(_) if is_fixed && is_for_each && has_one_frame => {
                    Op::Fetch { to, constant: enter(&mut self.heap.constants, word), target }
                }
                Ok(value) if is_fixed && (!is_for_each || value.is_sequence()) && evaluator.keep(site, &value) => {
                    return;
                }
                _ => Op::Jump { target: recall + 1 },
            };
        }
        self.code.ops[here] = Op::Jump { target: self.pc as Address };
    }

    /// `consult` is the address of the instruction that missed.
    pub(super) fn note(&mut self, table: u32, [key, value]: [Word; 2], consult: Address) {
        // An unknown that has not been read is another in each instance that shares the table.
        let is_plain = value.is_integer() || self.result(value).is_ok_and(|value| !value.has_unknowns());
        let (ticks, table) = (self.ticks(), &mut self.heap.tables[table as usize]);
        if table.is_whole {
            self.tabled += ticks - table.missed_at;
        }
        if !(is_plain && table.set(key, value)) {
            for address in [consult, self.pc as Address - 1] {
                self.code.ops[address as usize] = Op::Jump { target: address + 1 };
            }
        }
    }
}
