//! What the domains alone say about one constraint.

use super::meter::{CHECK, Meter, Metered};
use super::problem::{Finding, Problem};
use crate::model::{Constraint, IntSet, Linear, Lit, Mode, Relation, Shape, Var};

/// The most values of one variable, or pairs of values of two, that are tried.
const MOST_TRIED: u64 = 1 << 16;

/// Whether a literal holds, if its variable's domain decides that.
pub fn truth(lit: Lit, domain: &IntSet) -> Option<bool> {
    let admitted = domain.intersection(&lit.values());
    (admitted.is_empty() || admitted == *domain).then_some(!admitted.is_empty())
}

impl Problem {
    /// Narrows domains by a constraint. `scope` is its variables that have a choice.
    pub fn apply(&mut self, constraint: &Constraint, scope: &[Var], meter: &mut Meter) -> Metered<Finding> {
        let settled = |holds| if holds { Finding::Holds } else { Finding::Fails };
        let unless_empty = |is_left| if is_left { Finding::Open } else { Finding::Fails };
        let (shape, verdict) = (&constraint.shape, self.verdict(&constraint.shape));
        let mode = match constraint.mode {
            Mode::If(lit) | Mode::Iff(lit) if self.truth(lit) == Some(true) => Mode::Always,
            Mode::If(lit) if self.truth(lit) == Some(false) => return Ok(Finding::Holds),
            mode => mode,
        };
        Ok(match (shape, mode, scope, verdict) {
            (_, _, [], _) => settled(self.trying([], |values| constraint.holds(values))),
            (_, Mode::Always, _, Some(holds)) => settled(holds),
            (_, Mode::If(_), _, Some(true)) => Finding::Holds,
            (_, Mode::If(lit) | Mode::Iff(lit), _, Some(holds)) => {
                settled(self.narrow(lit.var, &if holds { lit } else { !lit }.values()))
            }
            (Shape::In(var, set), Mode::Always, ..) => settled(self.narrow(*var, set)),
            (_, _, &[var], _) if self.domain(var).len() <= MOST_TRIED => {
                meter.spend(CHECK * self.domain(var).len())?;
                let holds = |&value: &i64| self.trying([(var, value)], |values| constraint.holds(values));
                let allowed = self.domain(var).iter().filter(holds).collect();
                settled(self.narrow(var, &allowed))
            }
            (Shape::Linear(sum), Mode::Always, ..) => unless_empty(self.narrow_terms(sum)),
            (&Shape::Product { left, right, result }, Mode::Always, ..) => unless_empty(
                self.narrow_factor(left, right, result, meter)? && self.narrow_factor(right, left, result, meter)?,
            ),
            (Shape::Distinct(items), Mode::Always, ..) if items.len() > scope.len() => {
                let taken: Vec<i64> =
                    items.iter().filter_map(|(var, offset)| Some(self.domain(*var).only()? + offset)).collect();
                meter.spend(CHECK * (items.len() * taken.len()) as u64)?;
                let are_apart = taken.iter().copied().collect::<IntSet>().len() == taken.len() as u64;
                let others = |offset: i64| taken.iter().map(|sum| sum - offset).collect::<IntSet>().complement();
                let mut open = items.iter().filter(|item| scope.binary_search(&item.0).is_ok());
                unless_empty(are_apart && open.all(|&(var, offset)| self.narrow(var, &others(offset))))
            }
            (Shape::Cover(cover), Mode::Always, ..) => {
                meter.spend(CHECK * cover.parts.iter().map(|part| part.1.len() as u64).sum::<u64>())?;
                let mut parts = cover.parts.iter();
                unless_empty(
                    parts.all(|(var, options)| self.narrow(*var, &options.iter().map(|option| option.0).collect())),
                )
            }
            _ => Finding::Open,
        })
    }

    fn truth(&self, lit: Lit) -> Option<bool> {
        truth(lit, self.domain(lit.var))
    }

    /// Whether a clause or a sum holds, if that is plain whatever the variables choose.
    fn verdict(&self, shape: &Shape) -> Option<bool> {
        match shape {
            Shape::Clause(lits) if lits.iter().any(|&lit| self.truth(lit) == Some(true)) => Some(true),
            Shape::Clause(lits) => lits.iter().all(|&lit| self.truth(lit) == Some(false)).then_some(false),
            Shape::Linear(sum) => {
                let ((least, most), total) = (self.bounds(sum), i128::from(sum.total));
                let is_decided = least == most || total < least || total > most;
                (is_decided || sum.relation == Relation::AtMost && total == most)
                    .then(|| sum.relation.holds(most.cmp(&total) as i64, 0))
            }
            _ => None,
        }
    }

    fn term_bounds(&self, weight: i64, var: Var) -> (i128, i128) {
        let [a, b] = [self.domain(var).min(), self.domain(var).max()].map(|end| i128::from(weight) * i128::from(end));
        (a.min(b), a.max(b))
    }

    fn bounds(&self, sum: &Linear) -> (i128, i128) {
        let of_lit = |&(weight, lit): &(i64, Lit)| {
            let (weight, truth) = (i128::from(weight), self.truth(lit));
            truth.map_or((weight.min(0), weight.max(0)), |holds| if holds { (weight, weight) } else { (0, 0) })
        };
        let terms = sum.terms.iter().map(|term| self.term_bounds(term.0, term.1)).chain(sum.lits.iter().map(of_lit));
        terms.fold((0, 0), |(least, most), term| (least + term.0, most + term.1))
    }

    /// Bounds propagation. Says whether every variable has a value left.
    fn narrow_terms(&mut self, sum: &Linear) -> bool {
        let ((least, most), total) = (self.bounds(sum), i128::from(sum.total));
        let (up, down) = match sum.relation {
            Relation::Equal => (total - least, most - total),
            Relation::AtMost => (total - least, most - least),
            Relation::NotEqual => return true,
        };
        sum.terms.iter().all(|&(weight, var)| {
            let (min, max) = (i128::from(self.domain(var).min()), i128::from(self.domain(var).max()));
            let (rise, fall) = if weight > 0 { (up, down) } else { (down, up) };
            let [rise, fall] = [rise, fall].map(|room| (room / i128::from(weight).abs()).min(max - min));
            rise.min(fall) == max - min || self.narrow(var, &IntSet::range((max - fall) as i64, (min + rise) as i64))
        })
    }

    /// Keeps the values of a factor that divide a result, if there are few results. Says whether any is left.
    fn narrow_factor(&mut self, factor: Var, other: Var, result: Var, meter: &mut Meter) -> Metered<bool> {
        let (others, results) = (self.domain(other), self.domain(result));
        let pairs = others.len().saturating_mul(results.len());
        if pairs > MOST_TRIED || results.contains(0) && others.contains(0) {
            return Ok(true);
        }
        meter.spend(CHECK * pairs)?;
        let pairs = results.iter().flat_map(|result| others.iter().map(move |other| (result, other)));
        let allowed = pairs.filter(|pair| pair.0.checked_rem(pair.1) == Some(0)).map(|pair| pair.0 / pair.1).collect();
        Ok(self.narrow(factor, &allowed))
    }
}
