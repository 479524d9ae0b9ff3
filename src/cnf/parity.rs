//! Systems of equations modulo 2, which take clause learning exponential time, solved by Gaussian elimination.
//!
//! If the system leaves only a few variables free, each of the others is tied to just those.

use super::{Bit, Encoder};
use crate::bits::members;
use crate::model::{Constraint, IntSet, Linear, Mode, Relation, Shape, Var};
use crate::stop::{Stop, Stopped};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The most variables on which constraints are tried out, to see whether together they say just a parity.
const MOST_TRIED: usize = 8;
/// A smaller system is quickly solved by learning.
const FEWEST_EQUATIONS: usize = 64;
/// The most free variables, and the most gates that might be needed to tie the others to them.
const MOST_FREE: usize = 127;
const MOST_GATES: usize = 2_000_000;
/// The most words that elimination may go through.
const MOST_WORK: usize = 50_000_000;

/// An odd or an even number of the variables, each with two values, have the higher one.
struct Equation {
    vars: Vec<Var>,
    is_odd: bool,
}

impl Encoder {
    pub(super) fn solve_parities(&mut self, constraints: &[Constraint], stop: &Stop) -> Result<(), Stopped> {
        let equations = self.equations(constraints, stop)?;
        if equations.len() < FEWEST_EQUATIONS {
            return Ok(());
        }
        let mut vars: Vec<Var> = equations.iter().flat_map(|equation| &equation.vars).copied().collect();
        vars.sort_unstable();
        vars.dedup();
        let mut system = Echelon { pivots: vec![None; vars.len()], is_consistent: true, work: 0 };
        for equation in &equations {
            stop.check()?;
            if system.work > MOST_WORK {
                return Ok(());
            }
            let columns = equation.vars.iter().map(|var| vars.partition_point(|other| other < var));
            system.insert(Row::new(&columns.collect::<Vec<_>>(), equation.is_odd));
        }
        if system.is_consistent {
            self.tie_to_free_variables(&vars, &system);
        } else {
            self.formula.clause([]);
        }
        Ok(())
    }

    fn equations(&self, constraints: &[Constraint], stop: &Stop) -> Result<Vec<Equation>, Stopped> {
        let (mut equations, mut by_scope) = (vec![], BTreeMap::<Vec<Var>, SmallVec<[&Constraint; 4]>>::new());
        let size = |var: Var| self.domains[var as usize].len();
        for constraint in constraints.iter().filter(|it| matches!(it.shape, Shape::Linear(_) | Shape::Table(..))) {
            stop.check()?;
            let mut scope = constraint.scope();
            scope.retain(|&var| size(var) > 1);
            if scope.iter().all(|&var| size(var) == 2) && (2..=MOST_TRIED).contains(&scope.len()) {
                by_scope.entry(scope).or_default().push(constraint);
            } else if let (Shape::Linear(sum), Mode::Always) = (&constraint.shape, constraint.mode) {
                equations.extend(self.remainder_of(sum));
            }
        }
        let mut values: Vec<i64> = self.domains.iter().map(IntSet::min).collect();
        for (vars, constraints) in by_scope {
            stop.check()?;
            let mut allows = |choice: u32| {
                for (place, &var) in vars.iter().enumerate() {
                    let domain = &self.domains[var as usize];
                    values[var as usize] = if choice >> place & 1 == 1 { domain.max() } else { domain.min() };
                }
                constraints.iter().all(|constraint| constraint.holds(&values))
            };
            let is_odd = !allows(0);
            if (1..1u32 << vars.len()).all(|choice| allows(choice) == (is_odd == (choice.count_ones() % 2 == 1))) {
                equations.push(Equation { vars, is_odd });
            }
        }
        Ok(equations)
    }

    /// What a sum says modulo 2, if some term of it varies only by even steps, as the quotient of a division does.
    fn remainder_of(&self, sum: &Linear) -> Option<Equation> {
        let (mut equation, mut has_quotient) = (Equation { vars: vec![], is_odd: sum.total & 1 == 1 }, false);
        let terms = sum.terms.iter().map(|&(weight, var)| (weight, var, None));
        for (weight, var, lit) in terms.chain(sum.lits.iter().map(|&(weight, lit)| (weight, lit.var, Some(lit)))) {
            let domain = &self.domains[var as usize];
            let is_odd = |value: i64| weight & lit.map_or(value, |lit| lit.admits(value).into()) & 1 == 1;
            let first = is_odd(domain.min());
            equation.is_odd ^= first;
            if domain.len() == 2 && is_odd(domain.max()) != first {
                equation.vars.push(var);
            } else if weight & 1 == 0 || domain.runs().iter().all(|run| run.0 == run.1 && is_odd(run.0) == first) {
                has_quotient |= domain.len() > 1;
            } else {
                return None;
            }
        }
        (sum.relation == Relation::Equal && has_quotient).then_some(equation)
    }

    fn tie_to_free_variables(&mut self, vars: &[Var], system: &Echelon) {
        let Some(solution) = system.solution() else { return };
        let bits: Vec<Bit> = vars.iter().map(|&var| self.is(var, self.domains[var as usize].max())).collect();
        let free = bits.iter().zip(&system.pivots).rev().filter(|(_, pivot)| pivot.is_none());
        let terms: Vec<Bit> = [Bit::TRUE].into_iter().chain(free.map(|(&bit, _)| bit)).collect();
        for (bit, mask) in bits.into_iter().zip(solution) {
            let chosen = terms.iter().enumerate().filter(|(place, _)| mask >> place & 1 == 1);
            let parity = chosen.fold(Bit::FALSE, |parity, (_, &term)| self.formula.xor(parity, term));
            if parity != bit {
                self.formula.equate(Bit::TRUE, bit, parity);
            }
        }
    }
}

/// An equation as a bitset of columns, without the empty words at its start. On a board, most words are empty.
#[derive(Clone)]
struct Row {
    first_word: usize,
    words: Vec<u64>,
    is_odd: bool,
}

impl Row {
    fn new(columns: &[usize], is_odd: bool) -> Self {
        let first_word = columns.iter().min().map_or(0, |first| first / 64);
        let mut words = vec![0; columns.iter().max().map_or(0, |last| last / 64 + 1 - first_word)];
        for column in columns {
            words[column / 64 - first_word] ^= 1 << (column % 64);
        }
        Self { first_word, words, is_odd }
    }

    /// Ascending.
    fn columns(&self) -> impl Iterator<Item = usize> {
        members(&self.words).map(|member| 64 * self.first_word + member)
    }

    /// Drops the empty words at the start, and gives the first column.
    fn lead(&mut self) -> Option<usize> {
        let empty = self.words.iter().position(|&word| word != 0)?;
        self.words.drain(..empty);
        self.first_word += empty;
        self.columns().next()
    }

    /// Both rows start at the same word.
    fn add(&mut self, other: &Self) {
        self.words.resize(self.words.len().max(other.words.len()), 0);
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word ^= other);
        self.is_odd ^= other.is_odd;
    }
}

struct Echelon {
    /// For each column, the row that starts there.
    pivots: Vec<Option<Row>>,
    is_consistent: bool,
    work: usize,
}

impl Echelon {
    fn insert(&mut self, mut row: Row) {
        while let Some(column) = row.lead() {
            self.work += row.words.len();
            let Some(pivot) = &self.pivots[column] else { return self.pivots[column] = Some(row) };
            row.add(pivot);
        }
        self.is_consistent &= !row.is_odd;
    }

    /// Each column as a sum, by back substitution: bit 0 stands for 1, and the next bits for the free columns, last
    /// first. `None` if those are too many.
    fn solution(&self) -> Option<Vec<u128>> {
        let (mut sums, mut free) = (vec![0; self.pivots.len()], 0);
        for (column, pivot) in self.pivots.iter().enumerate().rev() {
            sums[column] = if let Some(row) = pivot {
                row.columns().skip(1).fold(row.is_odd.into(), |sum, later| sum ^ sums[later])
            } else {
                free += 1;
                (free <= MOST_FREE.min(MOST_GATES / self.pivots.len())).then(|| 1 << free)?
            };
        }
        Some(sums)
    }
}
