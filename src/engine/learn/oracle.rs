//! Many related questions about one model, each helped by what was learnt from those before.

use super::session::{Encoding, Reply, Session};
use crate::cnf::{Bit, Integer};
use crate::engine::Query;
use crate::engine::core::State;
use crate::engine::method::Figure;
use crate::model::{IntSet, Lit, Model, Var};
use crate::stop::{Stop, Stopped};
use std::sync::Arc;

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    /// The value of every variable.
    Solution(Vec<i64>),
    /// Assumptions that no solution has together, in the order given. They need not be the fewest.
    Core(Vec<Lit>),
}

/// Literals for one oracle to lean towards, as far as they agree with each other.
pub struct Preference {
    lits: Vec<Lit>,
    /// All that follows from them, if that has been worked out, and the number of bits that there were at the time.
    bits: Option<(Vec<Bit>, usize)>,
}

impl Preference {
    pub fn of(lits: impl IntoIterator<Item = Lit>) -> Self {
        Self { lits: lits.into_iter().collect(), bits: None }
    }
}

pub struct Oracle {
    pub(super) session: Session,
}

impl Oracle {
    pub fn new(model: &Arc<Model>, stop: &Stop) -> Result<Self, Stopped> {
        Ok(Self { session: Session::new(Encoding::new(model, stop)?) })
    }

    /// An oracle for the same model, with no memory of earlier calls.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self { session: Session::new(self.session.encoding.clone()) }
    }

    pub fn solve(&mut self, mut query: Query) -> Result<Answer, Stopped> {
        self.solve_within(&mut query)
    }

    /// Takes the work done from the query's budget.
    pub fn solve_within(&mut self, query: &mut Query) -> Result<Answer, Stopped> {
        self.session.tidy();
        self.answer(query, Bit::TRUE)
    }

    /// Looks for a solution in which one of `any_of` holds. A core takes that for granted.
    pub fn solve_with(&mut self, mut query: Query, any_of: &[Lit]) -> Result<Answer, Stopped> {
        self.solve_within_with(&mut query, any_of)
    }

    /// The same, and takes the work done from the query's budget.
    pub fn solve_within_with(&mut self, query: &mut Query, any_of: &[Lit]) -> Result<Answer, Stopped> {
        self.session.tidy();
        let switch = self.session.switch();
        self.session.add_clause_under(switch, any_of);
        let answer = self.answer(query, switch);
        self.session.retire(switch);
        answer
    }

    /// For every variable, the values that the assumptions leave it without any guess. `None` if they clash. Clauses
    /// learnt in earlier calls take part, so a probe of a fresh [`fork`](Self::fork) may rule out less.
    pub(super) fn probe(&mut self, query: Query) -> Result<Option<Vec<IntSet>>, Stopped> {
        let (encoding, mut domains) = (self.session.encoding.clone(), None);
        self.propagate(query, &mut |state| {
            let variables = (0..).zip(encoding.integers().iter().zip(&encoding.encoder.domains));
            domains = Some(
                variables.map(|(var, (integer, domain))| remaining(var, integer, domain, state)).collect::<Vec<_>>(),
            );
        })?;
        let Some(mut domains) = domains else { return Ok(None) };
        for lit in query.assume {
            domains[lit.var as usize] = domains[lit.var as usize].intersection(&lit.values());
        }
        Ok(Some(domains))
    }

    /// Makes later calls lean that way.
    pub fn prefer(&mut self, preference: &mut Preference, stop: &Stop) -> Result<(), Stopped> {
        let core = self.session.core(stop)?;
        if let Some((bits, _)) = preference.bits.as_ref().filter(|known| known.1 == core.variables()) {
            core.lean_towards(bits);
            return Ok(());
        }
        // The core first tries each bit as it last was.
        let mut bits = None;
        let query = Query { assume: &preference.lits, budget: None, stop };
        self.propagate(query, &mut |state| bits = Some(state.trail.bits.clone()))?;
        preference.bits = bits.zip(Some(self.session.core(stop)?.variables()));
        Ok(())
    }

    /// Makes later calls try these values first, whether or not they agree with each other.
    pub fn lean(&mut self, values: impl Iterator<Item = (Var, i64)>, stop: &Stop) -> Result<(), Stopped> {
        let (encoding, mut leaning) = (self.session.encoding.clone(), vec![]);
        for (var, value) in values {
            if let Integer::Listed { values, bits, .. } = &encoding.integers()[var as usize]
                && values.contains(&value)
            {
                leaning.extend(values.iter().zip(bits.iter()).map(|(&own, bit)| bit.negated_if(own != value)));
            }
        }
        self.session.core(stop)?.lean_towards(&leaning);
        Ok(())
    }

    /// The assumptions that do not follow by propagation from those before them. There are none if they clash.
    pub fn guesses(&mut self, query: Query) -> Result<Vec<Lit>, Stopped> {
        self.session.tidy();
        let (bits, mut guesses) = (self.session.bits(query.assume), vec![]);
        self.propagate(query, &mut |State { trail, .. }| {
            let levels = (1..).zip(bits.iter().zip(query.assume));
            guesses.extend(levels.filter(|(level, (bit, _))| trail.level_of(**bit) == *level).map(|it| *it.1.1));
        })?;
        Ok(guesses)
    }

    /// The variable's values, if it has a bit for each.
    pub fn listed_values(&self, var: Var) -> Option<&[i64]> {
        if let Integer::Listed { values, .. } = self.session.encoding.integers().get(var as usize)? {
            Some(values)
        } else {
            None
        }
    }

    /// Drops the literals that are known to fail in every solution. Of the rest, it gives the one that has lately been
    /// in the most conflicts.
    pub fn most_contested(&mut self, lits: &mut Vec<Lit>, stop: &Stop) -> Result<Option<Lit>, Stopped> {
        let (bits, core) = (self.session.bits(lits), self.session.core(stop)?);
        let open: Vec<(Lit, Bit)> = lits.drain(..).zip(bits).filter(|it| !core.is_fact(!it.1)).collect();
        lits.extend(open.iter().map(|it| it.0));
        Ok(open.iter().max_by(|a, b| core.activity(a.1).total_cmp(&core.activity(b.1))).map(|it| it.0))
    }

    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        self.session.statistics().into_iter().map(|(name, figure)| ("learn", name, figure))
    }

    /// The number of clauses that it began with.
    pub fn size(&self) -> usize {
        self.session.encoding.clauses.len()
    }

    /// Makes the assumptions and no guess, and shows the result unless they clash.
    fn propagate(&mut self, mut query: Query, look: &mut dyn FnMut(&State)) -> Result<(), Stopped> {
        self.session.tidy();
        let bits = self.session.bits(query.assume);
        self.session.core(query.stop)?.assume(&bits, &mut query, look)
    }

    /// Solves under the query's assumptions and then `switch`.
    fn answer(&mut self, query: &mut Query, switch: Bit) -> Result<Answer, Stopped> {
        let bits = self.session.bits(query.assume);
        Ok(match self.session.solve_assuming([&bits[..], &[switch]].concat(), query)? {
            Reply::Solution(values) => Answer::Solution(values),
            Reply::Clash(mut core) => Answer::Core(
                query.assume.iter().zip(&bits).filter(|(_, bit)| core.remove(bit)).map(|(&lit, _)| lit).collect(),
            ),
        })
    }
}

fn remaining(var: Var, integer: &Integer, domain: &IntSet, State { trail, store, .. }: &State) -> IntSet {
    match integer {
        Integer::Bounded => store.to_set(var),
        Integer::Listed { values, bits, .. } => {
            values.iter().zip(bits.iter()).filter(|(_, bit)| !trail.fails(**bit)).map(|(&value, _)| value).collect()
        }
        Integer::Binary { .. } | Integer::View => {
            integer.read(|bit| trail.holds(bit)).map_or_else(|| domain.clone(), IntSet::single)
        }
    }
}
