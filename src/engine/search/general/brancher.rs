//! Chooses what to try next: the variable with the fewest values for the conflicts that it has been in (dom/wdeg).

use super::propagate;
use crate::engine::core::{Core, Store};
use crate::engine::search::run::Meter;
use crate::model::{Lit, Model, Role, Shape, Var};
use crate::stop::Stopped;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use smallvec::SmallVec;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The open variables compared at one node. There are fewer in a huge model, so that a whole descent compares about
/// `COMPARED_IN_DESCENT`.
const COMPARED: RangeInclusive<usize> = 16..=2048;
const COMPARED_IN_DESCENT: usize = 1 << 24;
/// For each variable that may be compared, this many are looked at in case they are open.
const SCANNED_PER_COMPARED: usize = 8;
/// The steps of a decision, besides one for each variable compared.
const DECISION_STEPS: u64 = 24;
/// Keeps the weight of a variable without constraints above 0.
const LEAST_WEIGHT: f32 = 0.01;
/// Domains larger than this are halved instead of tried value by value.
const ENUMERATED_VALUES: u64 = 128;
/// The most values that are tried to choose between them.
const TRIED_VALUES: u64 = 16;
/// The most steps for trying one, as bounds may creep for ever.
const TRIAL_STEPS: u64 = 1 << 22;

#[derive(Clone)]
pub struct Brancher {
    /// Every variable that is open at the root. Those before `deciding` tell solutions apart, and the rest only
    /// need a witness.
    order: Arc<[Var]>,
    deciding: usize,
    /// See [`COMPARED`].
    compared: usize,
    degrees: Arc<[f32]>,
    /// By variable.
    weights: Vec<f32>,
    /// The variable of the last decision that failed at once.
    stubborn: Option<Var>,
    style: Style,
}

/// Restarts change the style, as each has models on which the others get lost.
#[derive(Clone)]
enum Style {
    LeastValue,
    RandomValue(Pcg32),
    /// The variable with the fewest values whatever its conflicts, and the value that leaves the next such variable
    /// the fewest. For a path through a graph, this is Warnsdorff's rule.
    Tightest,
}

pub struct Decision {
    pub lit: Lit,
    /// Whether every visible variable is fixed already.
    pub is_witness: bool,
    pub steps: u64,
}

impl Brancher {
    pub fn new(model: &Model, core: &Core) -> Self {
        let mut decides: Vec<bool> = model.variables.iter().map(|variable| variable.role == Role::Visible).collect();
        // Without hidden variables, helpers are functions of the visible ones, so deciding them repeats no solution.
        if model.variables.iter().all(|variable| variable.role != Role::Hidden) {
            for constraint in &model.constraints {
                match &constraint.shape {
                    Shape::Choice { selector, .. } => decides[*selector as usize] = true,
                    Shape::Table(vars, _) if vars.iter().any(|&var| core.store().size(var) > ENUMERATED_VALUES) => {
                        for &var in vars {
                            decides[var as usize] = true;
                        }
                    }
                    _ => {}
                }
            }
        }
        let all = 0..model.variables.len() as Var;
        let open = all.clone().filter(|&var| !core.store().is_fixed(var));
        let (mut order, rest): (Vec<Var>, Vec<Var>) = open.partition(|&var| decides[var as usize]);
        let deciding = order.len();
        order.extend(rest);
        let degrees: Arc<[f32]> = all.map(|var| core.degree(var) as f32 + LEAST_WEIGHT).collect();
        Self {
            compared: (COMPARED_IN_DESCENT / order.len().max(1)).clamp(*COMPARED.start(), *COMPARED.end()),
            order: order.into(),
            deciding,
            weights: degrees.to_vec(),
            degrees,
            stubborn: None,
            style: Style::LeastValue,
        }
    }

    /// Forgets all conflicts, so that one call cannot change the order of the next.
    pub fn reset(&mut self) {
        self.weights.copy_from_slice(&self.degrees);
        (self.stubborn, self.style) = (None, Style::LeastValue);
    }

    pub fn restart(&mut self, restarts: u64) {
        self.stubborn = None;
        self.style = match restarts {
            2 => Style::Tightest,
            _ if restarts % 2 == 1 => Style::RandomValue(Pcg32::seed_from_u64(restarts)),
            _ => Style::LeastValue,
        };
    }

    /// Ends the costly style, which only serves to find a first solution.
    pub fn relax(&mut self) {
        if let Style::Tightest = self.style {
            self.style = Style::LeastValue;
        }
    }

    pub fn blame(&mut self, core: &mut Core, decided: Option<Var>) {
        core.suspects(*COMPARED.end(), |var| self.weights[var as usize] += 1.0);
        self.stubborn = decided.or(self.stubborn);
    }

    /// The variables from a position on that compete with the one there.
    fn candidates(&self, cursor: usize) -> &[Var] {
        let end = if cursor < self.deciding { self.deciding } else { self.order.len() };
        &self.order[cursor..end.min(cursor + SCANNED_PER_COMPARED * self.compared)]
    }

    /// `None` if every variable is fixed. `cursor` is a position before which all are, and is moved on.
    pub fn decide(&mut self, store: &Store, cursor: &mut usize) -> Option<Decision> {
        *cursor += self.order[*cursor..].iter().position(|&var| !store.is_fixed(var))?;
        let (is_witness, candidates) = (*cursor >= self.deciding, self.candidates(*cursor));
        let (mut best, mut least, mut steps) = (candidates[0], f32::INFINITY, DECISION_STEPS);
        let is_tight = matches!(self.style, Style::Tightest);
        for &var in candidates.iter().filter(|&&var| !store.is_fixed(var)).take(self.compared) {
            let score = if self.stubborn == Some(var) { 0.0 } else { store.size(var) as f32 };
            let weight = if is_tight { 1.0 } else { self.weights[var as usize] };
            if score < least * weight {
                (best, least) = (var, score / weight);
            }
            steps += 1;
        }
        self.stubborn = None;
        Some(Decision { lit: self.first_branch(store, best), is_witness, steps })
    }

    /// Under [`Style::Tightest`], tries the variable's values to improve on the decision made at `cursor`.
    pub fn refine(&self, lit: Lit, cursor: usize, core: &mut Core, meter: &mut Meter) -> Result<Lit, Stopped> {
        let (var, mut best) = (lit.var, ((usize::MAX, None), lit));
        if !matches!(self.style, Style::Tightest) || core.store().size(var) > TRIED_VALUES {
            return Ok(lit);
        }
        let candidates = self.candidates(cursor);
        for value in core.store().iter(var).collect::<SmallVec<[i64; TRIED_VALUES as usize]>>() {
            let mark = core.open_level();
            if core.impose(&[Lit::is(var, value)]) && propagate(core, meter, meter.steps + TRIAL_STEPS)? == Some(true) {
                let sizes = candidates.iter().map(|&var| core.store().size(var));
                let open = sizes.filter(|&size| size > 1);
                best = best.min(((open.clone().count(), open.min()), Lit::is(var, value)));
                meter.spend(candidates.len() as u64)?;
            }
            core.backtrack(mark);
        }
        Ok(best.1)
    }

    fn first_branch(&mut self, store: &Store, var: Var) -> Lit {
        let size = store.size(var);
        if let (Style::RandomValue(dice), true) = (&mut self.style, store.is_listed(var)) {
            Lit::is(var, store.nth(var, dice.random_range(0..size)))
        } else if size > ENUMERATED_VALUES {
            lower_half(store, var)
        } else {
            Lit::is(var, store.min(var))
        }
    }
}

/// A fact that about half the values of an open variable satisfy.
pub fn lower_half(store: &Store, var: Var) -> Lit {
    Lit::at_most(var, store.nth(var, (store.size(var) - 1) / 2))
}
