//! Finds the cells of a model, which of them differ, and the equations on them.

use super::board::Grid;
use super::marks::{Cells, Layout, MOST_CELLS, MOST_HOUSES, MOST_VALUES, Marks, Values, each};
use super::sum::Sum;
use crate::bits;
use crate::engine::core::Store;
use crate::model::innies::{self, Cage};
use crate::model::{Constraint, Linear, Mode, Model, Origin, Relation, Role, Shape, Var};

/// Greater weights and values are left to the core, so that nothing here can overflow.
const MODEST: i64 = 1 << 20;

pub struct Extractor<'a> {
    /// With the domains at the root, and no constraints.
    pub model: Model,
    store: &'a Store,
    pub grid: Grid,
    pub layout: Layout,
    pub marks: Marks,
    /// The cells of each equation with their weights, and its total.
    equations: Vec<(Vec<(i64, usize)>, i64)>,
}

/// The variables that a constraint makes all differ, if that is all that it says.
pub fn differing(constraint: &Constraint) -> Option<Vec<Var>> {
    match &constraint.shape {
        _ if constraint.mode != Mode::Always => None,
        Shape::Distinct(items) => items.iter().map(|item| (item.1 == items[0].1).then_some(item.0)).collect(),
        Shape::Linear(Linear { terms, lits, relation: Relation::NotEqual, total: 0 }) => match terms[..] {
            [(a, x), (b, y)] if a.checked_neg() == Some(b) && lits.is_empty() => Some(vec![x, y]),
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Extractor<'a> {
    /// The cells are the open unknowns that must differ from others. `None` if they do not fit.
    pub fn new(model: &Model, store: &'a Store) -> Option<Self> {
        let is_cell = |&var: &Var| model.variables[var as usize].role == Role::Visible && !store.is_fixed(var);
        let mut vars: Vec<Var> = model.constraints.iter().filter_map(differing).flatten().filter(is_cell).collect();
        vars.sort_unstable();
        vars.dedup();
        let min = vars.iter().map(|&var| store.min(var)).min().filter(|min| (-MODEST..MODEST).contains(min))?;
        let max = vars.iter().map(|&var| store.max(var)).max().filter(|&max| max < min + MOST_VALUES as i64)?;
        // The store's own base saves a shift.
        let base = bits::base_for(min, max).filter(|base| max < base + MOST_VALUES as i64).unwrap_or(min);
        let span = max - base;
        if vars.len() > MOST_CELLS || !vars.iter().all(|&var| store.is_listed(var)) {
            return None;
        }
        let mut marks = Marks { values: [0; _], open: 0, places: [0; _], wanting: [0; _] };
        for (cell, &var) in vars.iter().enumerate() {
            marks.open |= 1 << cell;
            marks.values[cell] = store.window(var, base) as u16;
            bits::ones(store.window(var, base)).for_each(|value| marks.places[value] |= 1 << cell);
        }
        let mut model = Model { variables: model.variables.clone(), ..Model::default() };
        (0..).zip(&mut model.variables).for_each(|(var, it)| it.domain = it.domain.intersection(&store.to_set(var)));
        let (grid, layout) =
            (Grid { vars, base, span: span as usize + 1 }, Layout { peers: [0; _], houses: vec![], homes: [0; _] });
        Some(Self { model, store, grid, layout, marks, equations: vec![] })
    }

    pub fn is_open(&self, var: Var) -> bool {
        !self.store.is_fixed(var)
    }

    pub fn cell(&self, var: Var) -> Option<usize> {
        self.grid.vars.binary_search(&var).ok()
    }

    /// `None` if one of the open variables is no cell.
    fn cells(&self, vars: &[Var]) -> Option<Cells> {
        vars.iter().filter(|&&var| self.is_open(var)).try_fold(0, |all, &var| Some(all | 1 << self.cell(var)?))
    }

    fn pool(&self, cells: Cells) -> Values {
        each(cells).fold(0, |pool, cell| pool | Values::from(self.marks.values[cell]))
    }

    /// Takes in a constraint that makes cells differ, and says whether it was one.
    pub fn take_differences(&mut self, constraint: &Constraint) -> bool {
        let Some(vars) = differing(constraint) else { return false };
        let open = vars.iter().filter(|&&var| self.is_open(var)).count() as u32;
        let Some(cells) = self.cells(&vars).filter(|cells| cells.count_ones() == open) else { return false };
        let (pool, number) = (self.pool(cells), self.layout.houses.len());
        each(cells).for_each(|cell| self.layout.peers[cell] |= cells ^ 1 << cell);
        if open > 1 && pool.count_ones() == open && number < MOST_HOUSES && !self.layout.houses.contains(&cells) {
            each(cells).for_each(|cell| self.layout.homes[cell] |= 1 << number);
            bits::ones(pool).for_each(|value| self.marks.wanting[value] |= 1 << number);
            self.layout.houses.push(cells);
        }
        true
    }

    /// Whether a constraint is only implied, and says no more than the houses and the sums will.
    pub fn is_redundant(&self, constraint: &Constraint) -> bool {
        let is_house = |cells: Cells| self.layout.houses.contains(&cells);
        match &constraint.shape {
            _ if constraint.origin != Origin::Implied => false,
            Shape::DistinctSum { vars, .. } => self.cells(vars).is_some(),
            Shape::Linear(_) => self.cells(&constraint.scope()).is_some_and(is_house),
            _ => false,
        }
    }

    /// `None` unless it is an equation on cells, of more than a table takes better.
    pub fn take_equation(&mut self, constraint: &Constraint) -> Option<Sum> {
        let (Shape::Linear(sum), Mode::Always) = (&constraint.shape, constraint.mode) else { return None };
        let (terms, total) = self.on_cells(sum).filter(|it| it.0.len() > 2)?;
        let sum = Sum::new(&terms, total, &self.layout)?;
        self.equations.push((terms, total));
        Some(sum)
    }

    /// An equation's cells with their weights, and the total for values that are counted from the base.
    fn on_cells(&self, sum: &Linear) -> Option<(Vec<(i64, usize)>, i64)> {
        let (mut terms, mut total) = (vec![], sum.total);
        for &(weight, var) in &sum.terms {
            match self.store.fixed(var) {
                Some(value) => total = total.checked_sub(weight.checked_mul(value)?)?,
                None if (-MODEST..MODEST).contains(&weight) => {
                    terms.push((weight, self.cell(var)?));
                    total = total.checked_sub(weight * self.grid.base)?;
                }
                None => return None,
            }
        }
        (sum.relation == Relation::Equal && sum.lits.is_empty() && total.unsigned_abs() < 1 << 40)
            .then_some((terms, total))
    }

    /// The sums that the houses and the equations imply.
    pub fn innies(&self) -> Vec<Sum> {
        let vars = |cells: Cells| each(cells).map(|cell| cell as Var).collect();
        let house = |&cells: &Cells| (vars(cells), bits::ones(self.pool(cells)).sum::<usize>() as i64);
        let cage = |(terms, total): &(Vec<(i64, usize)>, i64)| {
            let is_plain = terms.iter().all(|term| term.0 == terms[0].0 && term.0.abs() == 1);
            is_plain.then(|| (vars(terms.iter().fold(0, |all, term| all | 1 << term.1)), total * terms[0].0))
        };
        let cages: Vec<Cage> = self.equations.iter().filter_map(cage).collect();
        if cages.is_empty() {
            return vec![];
        }
        let houses: Vec<Cage> = self.layout.houses.iter().map(house).collect();
        let sum = |it: Linear| {
            let terms: Vec<_> = it.terms.iter().map(|&(weight, cell)| (weight, cell as usize)).collect();
            Sum::new(&terms, it.total, &self.layout)
        };
        innies::remainders(&houses, &cages, &mut 0).into_iter().filter_map(sum).collect()
    }
}
