//! A disjunction in which each option uses up all that a count allows, as the places of a ship do with its cells.
//! Whatever is counted then belongs to an option that holds, which unit propagation would not see until one did.

use super::{Bit, Encoder};
use crate::model::{Constraint, Linear, Lit, Mode, Shape, Var};
use crate::stop::{Stop, Stopped};
use rustc_hash::{FxHashMap, FxHashSet};

impl Encoder {
    pub(super) fn exhaust_limits(&mut self, constraints: &[Constraint], stop: &Stop) -> Result<(), Stopped> {
        // For a literal, those that it denies.
        let mut denials = FxHashMap::<Lit, &[Lit]>::default();
        let (mut clauses, mut sums) = (vec![], FxHashMap::<Var, Vec<&Linear>>::default());
        for constraint in constraints {
            match (&constraint.shape, constraint.mode) {
                (Shape::Clause(lits), Mode::Iff(lit)) if lits.len() > 1 => _ = denials.insert(!lit, lits),
                (Shape::Clause(lits), Mode::Always) if lits.len() > 1 => clauses.push(lits),
                (Shape::Linear(sum), Mode::Always) if self.is_of_bits(sum) => {
                    let vars = sum.terms.iter().map(|term| term.1).chain(sum.lits.iter().map(|term| term.1.var));
                    vars.for_each(|var| sums.entry(var).or_default().push(sum));
                }
                _ => {}
            }
        }
        for options in clauses.into_iter().filter(|lits| lits.iter().all(|lit| denials.contains_key(lit))) {
            stop.check()?;
            // Such a count has some variable of every option.
            let reads = |sum: &Linear, option: &Lit| {
                let has_sum =
                    |lit: &Lit| sums.get(&lit.var).is_some_and(|it| it.iter().any(|&it| std::ptr::eq(it, sum)));
                denials[option].iter().any(has_sum)
            };
            let near = denials[&options[0]].iter().filter_map(|lit| sums.get(&lit.var)).flatten().copied();
            let mut seen = FxHashSet::default();
            for sum in near.filter(|&sum| seen.insert(std::ptr::from_ref(sum))) {
                if options.iter().all(|option| reads(sum, option)) {
                    let spelt = |&lit: &Lit| (self.bit(lit), denials[&lit].iter().map(|&it| self.bit(!it)).collect());
                    let options: Vec<_> = options.iter().map(spelt).collect();
                    self.exhaust(sum, &options);
                }
            }
        }
        Ok(())
    }

    /// One of the options holds. Each comes with the bits that it implies.
    fn exhaust(&mut self, sum: &Linear, options: &[(Bit, FxHashSet<Bit>)]) {
        for count in self.limited_counts(sum).into_iter().filter(|count| count.others.is_empty()) {
            let mut users: FxHashMap<Bit, Vec<Bit>> = count.bits.iter().map(|&bit| (bit, vec![])).collect();
            let mut exhausts = |(option, parts): &(Bit, FxHashSet<Bit>)| {
                let used = parts.iter().filter_map(|part| users.get_mut(part).map(|users| users.push(*option)));
                used.count() as i64 >= count.limit
            };
            if options.iter().filter(|option| self.formula.fold(option.0) != Bit::FALSE).all(&mut exhausts) {
                for bit in count.bits {
                    self.formula.some(bit, users[&bit].iter().copied());
                }
            }
        }
    }
}
