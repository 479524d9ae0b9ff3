//! Gaussian elimination of the variables that have too many values to read.

use super::Rewritten;
use crate::engine::count::meter::{CHECK, Meter, Metered};
use crate::model::{Constraint, Linear, Mode, Origin, Relation, Role, Shape, Var};

/// A variable as the sum of a constant and some terms.
struct Definition {
    var: Var,
    terms: Vec<(i64, Var)>,
    constant: i64,
}

impl Rewritten {
    /// Says whether there were any.
    pub(super) fn eliminate_wide(&mut self, narrow: u64, meter: &mut Meter) -> Metered<bool> {
        let mut has_gained = false;
        for var in (0..self.model.variables.len() as Var).rev() {
            let domain = self.model.domain(var);
            if domain.len() <= narrow || domain.runs().len() > 1 {
                continue;
            }
            let mut users = vec![];
            for (at, constraint) in self.model.constraints.iter().enumerate() {
                let scope = constraint.scope();
                meter.spend(CHECK + scope.len() as u64)?;
                users.extend(scope.contains(&var).then_some(at));
            }
            let definition = |&at: &usize| Some((at, self.definition(var, &self.model.constraints[at], narrow)?));
            let definitions = users.iter().filter_map(definition);
            if let Some((at, definition)) = definitions.max_by_key(|entry| entry.1.terms.len()) {
                users.retain(|&user| user != at);
                has_gained |= self.substitute(&definition, at, &users).is_some();
            }
        }
        Ok(has_gained)
    }

    /// Solves an equation for a variable, if that leaves narrow ones, or just one.
    fn definition(&self, var: Var, constraint: &Constraint, narrow: u64) -> Option<Definition> {
        let (Shape::Linear(sum), Mode::Always) = (&constraint.shape, constraint.mode) else { return None };
        let sign = sum.terms.iter().find(|term| term.1 == var && term.0.abs() == 1)?.0;
        let terms: Vec<_> =
            sum.terms.iter().filter(|term| term.1 != var).map(|term| (-sign * term.0, term.1)).collect();
        let is_simpler = terms.len() == 1 || terms.iter().all(|term| self.model.domain(term.1).len() <= narrow);
        (sum.relation == Relation::Equal && sum.lits.is_empty() && is_simpler).then(|| Definition {
            var,
            terms,
            constant: sign * sum.total,
        })
    }

    /// Replaces a variable in its users, and its equation by its bounds; or changes nothing.
    fn substitute(&mut self, definition: &Definition, equation: usize, users: &[usize]) -> Option<()> {
        let (var, domain) = (definition.var, self.model.domain(definition.var));
        let restated = |&user: &usize| {
            let Constraint { shape: Shape::Linear(sum), mode, origin } = &self.model.constraints[user] else {
                return None;
            };
            let is_condition = matches!(mode, Mode::If(lit) | Mode::Iff(lit) if lit.var == var);
            let sum = self
                .substituted(definition, sum)
                .filter(|sum| !is_condition && sum.lits.iter().all(|it| it.1.var != var))?;
            Some(Constraint { shape: Shape::Linear(sum), mode: *mode, origin: *origin })
        };
        let bound = |(sign, total)| {
            let limit = Linear { terms: vec![(sign, var)], lits: vec![], relation: Relation::AtMost, total };
            let shape = Shape::Linear(self.substituted(definition, &limit)?);
            Some(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) })
        };
        let restated: Vec<Constraint> = users.iter().map(restated).collect::<Option<_>>()?;
        let bounds = [bound((-1, -domain.min()))?, bound((1, domain.max()))?];

        for (&user, constraint) in users.iter().zip(restated) {
            self.model.constraints[user] = constraint;
        }
        self.model.constraints.remove(equation);
        self.model.constraints.extend(bounds);
        // Its digits are now what is chosen.
        for &(_, digit) in definition.terms.iter().filter(|term| term.1 > var) {
            self.model.variables[digit as usize].role = Role::Visible;
        }
        self.retire(var);
        Some(())
    }

    fn substituted(&self, definition: &Definition, sum: &Linear) -> Option<Linear> {
        let factor = i128::from(sum.terms.iter().find(|term| term.1 == definition.var).map_or(0, |term| term.0));
        let kept = sum.terms.iter().filter(|term| term.1 != definition.var).map(|term| (term.0.into(), term.1));
        let added = definition.terms.iter().map(|term| (factor * i128::from(term.0), term.1));
        self.gathered(kept.chain(added), sum, factor * i128::from(definition.constant))
    }
}
