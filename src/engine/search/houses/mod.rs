//! The general method for Sudoku and its kin: few small unknowns, in houses that overlap. docs/search.md tells how.

mod board;
mod clusters;
mod extract;
mod marks;
mod rules;
mod scores;
mod sum;
mod table;

use super::general::General;
use crate::engine::core::Store;
use crate::model::{Constraint, IntSet, Lit, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use board::{Board, Fixtures, Grid};
use extract::{Extractor, differing};
use marks::{Layout, MOST_CELLS, each};
use rules::{MOST_RULES, Rule, Rules};

/// A glance, which spares most models a place in the race. Houses do without helpers, and so without an objective.
pub fn may_suit(model: &Model) -> bool {
    let is_cell = |&var: &Var| model.variables[var as usize].role == Role::Visible;
    let mut on_cells = model.constraints.iter().filter_map(differing).filter(|vars| vars.iter().any(is_cell));
    model.objective.is_none() && on_cells.nth(1).is_some()
}

pub struct Housed {
    general: General,
    /// The helpers that it does without, ascending. Their values mean nothing.
    spare: Vec<Var>,
}

impl Housed {
    /// `store` is the model's at the root. `None` if the model does not suit, or is found to have no solution.
    pub fn new(model: &Model, store: &Store, stop: &Stop) -> Result<Option<Self>, Stopped> {
        let Some(mut extractor) = Extractor::new(model, store) else {
            return Ok(None);
        };
        let is_open = |it: &&Constraint| it.scope().into_iter().any(|var| !store.is_fixed(var));
        let mut rest: Vec<_> = model.constraints.iter().filter(is_open).collect();
        rest.retain(|constraint| !extractor.take_differences(constraint));
        if extractor.layout.homes.iter().all(|homes| homes.count_ones() < 2) {
            return Ok(None);
        }
        let mut rules = vec![];
        rest.retain(|constraint| !extractor.is_redundant(constraint));
        rest.retain(|constraint| {
            let sum = extractor.take_equation(constraint).filter(|_| rules.len() < MOST_RULES);
            sum.map(|sum| rules.push(Rule::Sum(sum))).is_none()
        });
        let Some(mut tabulated) = extractor.tabulate(&rest, MOST_RULES - rules.len(), stop)? else { return Ok(None) };
        rules.extend(tabulated.tables.into_iter().map(Rule::Table));
        rules.extend(extractor.innies().into_iter().map(Rule::Sum).take(MOST_RULES - rules.len()));

        let Extractor { mut model, grid, layout, marks, .. } = extractor;
        model.constraints = tabulated.rest.into_iter().cloned().collect();
        for &var in &tabulated.spare {
            model.variables[var as usize].domain = IntSet::single(store.min(var));
        }
        let weights = weights(&layout, &rules, &model, &grid);
        let fixtures = Fixtures { rules: Rules::new(rules, grid.span), grid, layout, weights };
        let general = General::new(&model, stop)?.map(|it| it.guided(|store| Board::new(fixtures, marks, store)));
        tabulated.spare.sort_unstable();
        // A rule whose evaluation was stopped may have been misjudged.
        stop.check()?;
        Ok(general.map(|general| Self { general, spare: tabulated.spare }))
    }

    /// `None` if it cannot assume the facts.
    pub fn under(&self, facts: &[Lit]) -> Option<&General> {
        facts.iter().all(|fact| self.spare.binary_search(&fact.var).is_err()).then_some(&self.general)
    }
}

/// By cell, how much it is constrained. A short rule says more about each of its cells than a long one.
fn weights(layout: &Layout, rules: &[Rule], rest: &Model, grid: &Grid) -> [f32; MOST_CELLS] {
    let mut weights = [1.0; _];
    let houses = layout.houses.iter().map(|&cells| (cells, cells.count_ones() as f32 / grid.span as f32));
    let rules =
        rules.iter().map(Rule::scope).map(|it| (it, (2.0 - it.count_ones() as f32 / grid.span as f32).max(1.0)));
    houses.chain(rules).for_each(|(cells, weight)| each(cells).for_each(|cell| weights[cell] += weight));
    let others = rest.constraints.iter().flat_map(Constraint::scope);
    others.filter_map(|var| grid.vars.binary_search(&var).ok()).for_each(|cell| weights[cell] += 0.1);
    weights
}
