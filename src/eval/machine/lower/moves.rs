//! The passes of a move, which leave the [`Part`]s that they work out on the pile, each after its number.

use super::Lowering;
use super::names::inputs_of;
use super::tables::calls_or_loops;
use crate::eval::machine::code::{AN_UNKNOWN, Address, BAIL, Catch, Landing, Op, Place};
use crate::eval::successors::Part;
use crate::eval::{Frame, Local, deeper};
use crate::program::{Clause, Expr, Move, Slot};
use crate::value::Value;

/// The local names that a move takes from the clauses before `first`.
pub fn inputs_of_move(of: &Move, first: usize) -> Vec<Slot> {
    let clauses = || of.clauses[first..].iter().chain(of.sets.iter().flat_map(|set| &set.clauses));
    let assigned = of.sets.iter().flat_map(|set| &set.assignments).flat_map(|(target, value)| [target, value]);
    inputs_of(clauses().map(Clause::expr).chain(assigned).chain(&of.cost), clauses().filter_map(Clause::pattern), None)
}

impl Lowering<'_> {
    /// The code gives the mark of the parts. It serves the frames in which the same inputs vary as in this one.
    pub fn moves(mut self, (of, first): (&Move, usize), inputs: &[Slot], frame: &Frame) -> Address {
        // The walker spares an illegal move its cost, which might never end.
        if of.cost.as_ref().is_some_and(calls_or_loops) {
            return BAIL;
        }
        self.take_inputs(inputs, true);
        for slot in inputs.iter().filter(|&&slot| matches!(frame.locals[slot as usize], Local::Varying(_))) {
            self.names.entry(*slot).and_modify(|name| name.cause = AN_UNKNOWN);
        }
        deeper(|| {
            let to = self.register();
            self.mark(to);
            self.each_pass(&of.clauses[first..], &mut |this, skip| this.pass_of_move(of, skip));
            self.emit(Op::Return { a: to });
            self.finish()
        })
    }

    /// As for the walker, all the targets come before any value.
    fn pass_of_move(&mut self, of: &Move, skip: Address) {
        let undefined = self.label();
        for part in [Part::Target, Part::Value] {
            for set in &of.sets {
                self.each_pass(&set.clauses, &mut |this, _| {
                    for (target, value) in &set.assignments {
                        this.push_part(part, if part == Part::Target { target } else { value }, undefined);
                    }
                });
            }
        }
        match &of.cost {
            Some(cost) => self.push_part(Part::Cost, cost, undefined),
            None => self.push_tagged(Part::Cost, &Place::Constant(Value::Int(1))),
        }
        self.emit(Op::Jump { target: skip });
        self.land(undefined);
        self.push_tagged(Part::Undefined, &Place::Constant(Value::Blank));
    }

    fn push_part(&mut self, part: Part, expr: &Expr, undefined: Address) {
        let (top, outer) = (self.top, self.catch);
        self.catch = Catch { landing: Landing::Test(undefined, None), mark: None };
        let place = self.place(expr);
        self.push_tagged(part, &place);
        (self.top, self.catch) = (top, outer);
    }

    fn push_tagged(&mut self, part: Part, place: &Place) {
        for place in [&Place::Constant(Value::Int(part as i64)), place] {
            let a = self.in_register(place);
            self.emit(Op::Push { a });
        }
    }
}
