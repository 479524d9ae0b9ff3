//! Chooses what to try next: the variable with the fewest values for the conflicts that it has been in (dom/wdeg).

use super::network::Network;
use super::store::Store;
use crate::engine::search::run::Meter;
use crate::model::{Lit, Model, Role, Shape, Var};
use crate::stop::Stopped;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use smallvec::SmallVec;
use std::sync::Arc;

/// Open variables compared at one node, so that a node of a huge model stays cheap.
const CANDIDATES: usize = 2048;
/// Domains larger than this are halved instead of tried value by value.
const ENUMERATED_VALUES: u64 = 128;
/// The most values that are tried to choose between them.
const TRIED_VALUES: u64 = 16;

#[derive(Clone)]
pub struct Brancher {
    /// Every variable that is open at the root. Those before `deciding` tell solutions apart, and the rest only
    /// need a witness.
    order: Arc<[Var]>,
    deciding: usize,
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
    pub fn new(model: &Model, network: &Network) -> Self {
        let mut decides: Vec<bool> = model.variables.iter().map(|variable| variable.role == Role::Visible).collect();
        // Without hidden variables, helpers are functions of the visible ones, so deciding them repeats no solution.
        if model.variables.iter().all(|variable| variable.role != Role::Hidden) {
            for constraint in &model.constraints {
                match &constraint.shape {
                    Shape::Choice { selector, .. } => decides[*selector as usize] = true,
                    Shape::Table(vars, _) if vars.iter().any(|&var| network.store.size(var) > ENUMERATED_VALUES) => {
                        for &var in vars {
                            decides[var as usize] = true;
                        }
                    }
                    _ => {}
                }
            }
        }
        let all = 0..model.variables.len() as Var;
        let open = all.clone().filter(|&var| !network.store.is_fixed(var));
        let (mut order, rest): (Vec<Var>, Vec<Var>) = open.partition(|&var| decides[var as usize]);
        let deciding = order.len();
        order.extend(rest);
        let degrees: Arc<[f32]> = all.map(|var| network.degree(var) as f32 + 0.01).collect();
        Self {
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

    pub fn blame(&mut self, suspects: &[Var], decided: Option<Var>) {
        for &var in suspects.iter().take(CANDIDATES) {
            self.weights[var as usize] += 1.0;
        }
        self.stubborn = decided.or(self.stubborn);
    }

    /// `None` if every variable is fixed. `cursor` is a position before which all are, and is moved on.
    pub fn decide(&mut self, store: &Store, cursor: &mut usize) -> Option<Decision> {
        *cursor += self.order[*cursor..].iter().position(|&var| !store.is_fixed(var))?;
        let is_witness = *cursor >= self.deciding;
        let candidates = &self.order[*cursor..if is_witness { self.order.len() } else { self.deciding }];
        let (mut best, mut least, mut steps) = (candidates[0], f32::INFINITY, 24);
        let is_tight = matches!(self.style, Style::Tightest);
        for &var in candidates.iter().filter(|&&var| !store.is_fixed(var)).take(CANDIDATES) {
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

    /// Under [`Style::Tightest`], tries the variable's values to improve on a decision.
    pub fn refine(&self, lit: Lit, network: &mut Network, meter: &mut Meter) -> Result<Lit, Stopped> {
        let (var, mut best) = (lit.var, ((usize::MAX, None), lit));
        if !matches!(self.style, Style::Tightest) || network.store.size(var) > TRIED_VALUES {
            return Ok(lit);
        }
        for value in network.store.iter(var).collect::<SmallVec<[i64; TRIED_VALUES as usize]>>() {
            let mark = network.mark();
            if network.assume(&[Lit::is(var, value)], meter)? {
                let sizes = self.order[..self.deciding].iter().map(|&var| network.store.size(var));
                let open = sizes.filter(|&size| size > 1);
                best = best.min(((open.clone().count(), open.min()), Lit::is(var, value)));
                meter.spend(self.deciding as u64)?;
            }
            network.undo(mark);
        }
        Ok(best.1)
    }

    fn first_branch(&mut self, store: &Store, var: Var) -> Lit {
        let (min, size) = (store.min(var), store.size(var));
        if let (Style::RandomValue(dice), true) = (&mut self.style, store.is_listed(var)) {
            Lit::is(var, store.iter(var).nth(dice.random_range(0..size) as usize).unwrap_or(min))
        } else if size > ENUMERATED_VALUES {
            lower_half(store, var)
        } else {
            Lit::is(var, min)
        }
    }
}

/// A fact that about half the values of an open variable satisfy.
pub fn lower_half(store: &Store, var: Var) -> Lit {
    let half = (store.size(var) - 1) / 2;
    let middle = store.iter(var).nth(half as usize).unwrap_or(store.min(var).saturating_add_unsigned(half));
    Lit::at_most(var, middle)
}
