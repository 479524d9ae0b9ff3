//! Keeps items distinct.

use super::Compiler;
use crate::engine::search::layers::form::Form;
use crate::engine::search::layers::program::{Operation, ZERO};
use crate::model::{IntSet, Var};

impl Compiler<'_> {
    /// The values in use are a set for each lane's width of them.
    pub(super) fn distinct(&mut self, items: &[(Var, i64)]) -> Option<()> {
        let (system, width) = (self.system, self.width);
        let (min, span) = system.extent(items);
        let mut items: Vec<(Var, i64, Form)> =
            items.iter().map(|&(var, offset)| (var, offset, self.forms[var as usize].plus(offset))).collect();
        items.sort_by_cached_key(|item| item.2.level());
        let (constants, items) = items.split_at(items.partition_point(|item| item.2.terms.is_empty()));
        let taken: IntSet = constants.iter().map(|item| item.2.constant).collect();
        if taken.len() < constants.len() as u64 {
            self.digits[0] = 0;
        }
        let starts: Vec<i64> = (min..min + span).step_by(self.width as usize).collect();
        let mut sets = vec![ZERO; starts.len()];
        for group in items.chunk_by(|a, b| a.2.level() == b.2.level()) {
            let (level, earlier) = (group[0].2.level()?, sets.clone());
            for (place, (var, offset, form)) in group.iter().enumerate() {
                let domain = &system.domains[*var as usize];
                let is_masked = form.terms.last()?.1.abs() == 1;
                let is_apart = |other: &Form| other.terms == form.terms && other.constant != form.constant;
                let checked = !is_masked || !group[..place].iter().all(|other| is_apart(&other.2));
                let (least, greatest) = form.range(&self.digits)?;
                let (least, greatest) = (least.max(domain.min() + offset), greatest.min(domain.max() + offset));
                let closed = is_masked && starts.len() == 1 && level > 0 && earlier[0] != ZERO;
                if !closed {
                    self.require(form, &taken.complement())?;
                }
                for (chunk, &from) in
                    starts.iter().enumerate().filter(|(_, from)| (least - width + 1..=greatest).contains(from))
                {
                    let place = form.plus(-from);
                    if is_masked && earlier[chunk] != ZERO {
                        let barred =
                            if closed { !self.window(domain, from - offset) | self.window(&taken, from) } else { 0 };
                        self.ban(&place, earlier[chunk], barred, closed)?;
                        self.bounded[*var as usize] |= closed;
                    }
                    let (result, place) = (self.assembler.new_value(), self.assembler.operand(&place));
                    self.assembler.emit(level, Operation::Insert { result, set: sets[chunk], place, checked });
                    sets[chunk] = result;
                }
                if closed && least > greatest {
                    self.digits[0] = 0;
                }
            }
        }
        Some(())
    }
}
