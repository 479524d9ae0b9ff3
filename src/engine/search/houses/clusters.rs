//! Makes tables of the rules that read only a few cells, whatever constraints and helpers they were compiled to.

use super::extract::Extractor;
use super::marks::{Cells, each};
use super::table::{MOST_ROWS, Table};
use crate::engine::search::general::{General, Wanted};
use crate::engine::search::run::{MILLISECOND, Meter};
use crate::model::{Constraint, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use crate::union_find::DisjointSets;
use std::collections::BTreeMap;

const MOST_COLUMNS: u32 = 7;
/// For listing the rows of all the tables.
const MOST_STEPS: u64 = 10 * MILLISECOND;
/// After so many rules have had too many rows, no other of that width is tried.
const MOST_FAILURES: u32 = 2;
/// With more constraints than this left to the core, learning is nearly always the quicker.
const MOST_LEFT: usize = 128;

/// Constraints that share helpers, and all their open variables.
#[derive(Default)]
struct Cluster<'a> {
    constraints: Vec<&'a Constraint>,
    cells: Cells,
    helpers: Vec<Var>,
}

#[derive(Default)]
pub struct Tabulated<'a> {
    pub tables: Vec<Table>,
    /// The helpers that the tables do without, and the constraints that they do not stand for.
    pub spare: Vec<Var>,
    pub rest: Vec<&'a Constraint>,
}

impl Extractor<'_> {
    /// `None` if too much would be left.
    pub fn tabulate<'a>(
        &self,
        constraints: &[&'a Constraint],
        most_tables: usize,
        stop: &Stop,
    ) -> Result<Option<Tabulated<'a>>, Stopped> {
        let first_helper = self.model.variables.iter().rposition(|it| it.role != Role::Helper).map_or(0, |at| at + 1);
        let is_small = |cluster: &Cluster| {
            (1..=MOST_COLUMNS).contains(&cluster.cells.count_ones())
                && cluster.helpers.iter().all(|&var| var as usize >= first_helper)
                && cluster.constraints.iter().all(|it| !it.shape.is_about_graph())
        };
        let (mut small, large): (Vec<_>, Vec<_>) = self.clusters(constraints).into_iter().partition(is_small);
        let mut done = Tabulated { rest: large.into_iter().flat_map(|it| it.constraints).collect(), ..<_>::default() };
        if done.rest.len() > MOST_LEFT {
            return Ok(None);
        }
        let own = small.iter().flat_map(|cluster| &cluster.constraints).map(|&it| it.clone()).collect();
        let mut general = General::new(&Model { constraints: own, ..self.model.clone() }, stop)?;
        let (meter, mut failures) = (&mut Meter::new(MOST_STEPS, stop), [0; MOST_COLUMNS as usize + 1]);
        // The widest come last and are taken first, with all those inside them.
        small.sort_by_key(|cluster| cluster.cells.count_ones());
        while let Some(widest) = small.pop() {
            let inside = small.iter().filter(|it| it.cells & !widest.cells == 0).chain([&widest]);
            let helpers: Vec<Var> = inside.flat_map(|it| it.helpers.iter().copied()).collect();
            let failures = &mut failures[widest.cells.count_ones() as usize];
            let table = match general.as_mut().filter(|_| done.tables.len() < most_tables && *failures < MOST_FAILURES)
            {
                Some(general) => self.table(widest.cells, &helpers, general, meter)?,
                None => None,
            };
            if let Some(table) = table {
                small.retain(|it| it.cells & !widest.cells != 0);
                done.tables.push(table);
                done.spare.extend(helpers);
            } else {
                *failures += 1;
                done.rest.extend(widest.constraints);
            }
            if done.rest.len() > MOST_LEFT {
                return Ok(None);
            }
        }
        Ok(Some(done))
    }

    fn clusters<'a>(&self, constraints: &[&'a Constraint]) -> Vec<Cluster<'a>> {
        let (mut sets, mut first_users) = (DisjointSets::new(constraints.len()), BTreeMap::new());
        let mut cells = vec![0; constraints.len()];
        for (at, constraint) in (0..).zip(constraints) {
            for var in constraint.scope().into_iter().filter(|&var| self.is_open(var)) {
                match self.cell(var) {
                    Some(cell) => cells[at as usize] |= 1 << cell,
                    None => sets.join(at, *first_users.entry(var).or_insert(at)),
                }
            }
        }
        let mut clusters = BTreeMap::<u32, Cluster>::new();
        for (at, &constraint) in (0..).zip(constraints) {
            let cluster = clusters.entry(sets.least(at)).or_default();
            cluster.constraints.push(constraint);
            cluster.cells |= cells[at as usize];
        }
        for (var, at) in first_users {
            clusters.entry(sets.least(at)).or_default().helpers.push(var);
        }
        clusters.into_values().collect()
    }

    fn table(
        &self,
        cells: Cells,
        helpers: &[Var],
        general: &mut General,
        meter: &mut Meter,
    ) -> Result<Option<Table>, Stopped> {
        let cells: Vec<usize> = each(cells).collect();
        let columns: Vec<Var> = cells.iter().map(|&cell| self.grid.vars[cell]).collect();
        let differ = &|a: usize, b: usize| self.layout.peers[cells[a]] >> cells[b] & 1 == 1;
        let (wanted, mut rows) = (Wanted { columns: &columns, differ, helpers, most_rows: MOST_ROWS }, vec![]);
        if meter.steps >= meter.pause || !general.list_rows(&wanted, &mut rows, meter)? {
            return Ok(None);
        }
        let values: Vec<u8> = rows.into_iter().map(|value| (value - self.grid.base) as u8).collect();
        Ok(Some(Table::new(cells, &values, self.grid.span)))
    }
}
