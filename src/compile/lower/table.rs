//! Terms on a few small unknowns, as tables.

use super::{Lowered, Lowering};
use crate::compile::term::{Id, Node, Probe, Sort, each_combination};
use crate::int_set::IntSet;
use crate::model::{Rows, Shape, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::ControlFlow;
use std::sync::Arc;

/// The most values of one unknown for which a function of it is tabulated.
pub const LARGEST_FUNCTION: u64 = 1 << 14;
/// The most combinations to try for one table, before and after the budget is spent.
const LARGEST_TABLE: [u64; 2] = [1 << 16, 1 << 8];
/// The most combinations of several unknowns for which a term is tabulated.
pub const LARGEST_VALUED: u64 = 1 << 12;
/// The same, for the operand of `abs` to be no column of its own.
const LARGEST_UNDER_ABS: u64 = 625;
/// The most values of that operand for which `abs` is a table of pairs, and not the greater of two.
const LARGEST_DISTANCE: u64 = 256;
const BUDGET: u64 = 30_000_000;
/// A table on more than two unknowns prunes too slowly if it allows more rows than this.
const MOST_WIDE_ROWS: usize = 5000;
/// The most two-valued unknowns in a truth that is written as clauses, and the most clauses.
const MOST_BINARY: u32 = 6;
const MOST_CLAUSES: usize = 4;

/// All that decides the rows of a table: the address of its entries, the outputs allowed (or `None` if each entry is a
/// row), and the first column with each column's variable, and its domain.
pub type Use = (usize, Option<IntSet>, Vec<(usize, IntSet)>);

impl Lowering {
    /// A truth as one table, if that is likely to prune better than its parts would.
    pub(super) fn tabulated(&mut self, id: Id) -> Lowered<Option<Shape>> {
        if let Some((unknown, values)) = self.terms.as_filter(id, LARGEST_FUNCTION) {
            return Ok(Some(Shape::In(self.var(unknown)?, values)));
        }
        let Some((inputs, rows)) = self.rows_that_hold(id) else { return Ok(None) };
        Ok(Some(Shape::Table(self.vars_of(&inputs)?, self.shared_rows(rows))))
    }

    /// The inputs of a truth, and the values of them for which it holds.
    fn rows_that_hold(&mut self, id: Id) -> Option<(Vec<Id>, Rows)> {
        self.terms.support(id)?;
        let (inputs, nonlinear) = self.inputs(id);
        let size = self.terms.combinations(inputs.iter().copied());
        let small = size <= LARGEST_TABLE[usize::from(self.tried > BUDGET)]
            && inputs.iter().all(|&input| self.terms.is_narrow(input));
        if !small || inputs.len() < 2 || inputs.len() > 3 && !nonlinear {
            return None;
        }
        self.tried += size;
        let (mut probe, mut cells) = (Probe::new(&self.terms, &inputs, &[id]), vec![]);
        let place = probe.place(id);
        let ended = each_combination(&self.terms.axes(&inputs), |row| {
            if probe.run(row)[place] != 0 {
                cells.extend_from_slice(row);
            }
            if row.len() > 2 && cells.len() > MOST_WIDE_ROWS * row.len() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let width = inputs.len();
        ended.is_continue().then_some((inputs, Rows { width, cells }))
    }

    /// A truth on a few unknowns with two values each, as a clause against each way to break it, if those are few.
    pub(super) fn as_clauses(&mut self, id: Id) -> Option<Vec<Vec<Id>>> {
        let unknowns = self.terms.small_support([id], 1 << MOST_BINARY)?;
        if unknowns.len() <= 2 || unknowns.iter().any(|&unknown| self.terms[unknown].range.len() != 2) {
            return None;
        }
        let (mut probe, mut breaches) = (Probe::new(&self.terms, &unknowns, &[id]), vec![]);
        let place = probe.place(id);
        let ended = each_combination(&self.terms.axes(&unknowns), |row| {
            breaches.extend((probe.run(row)[place] == 0).then(|| row.to_vec()));
            if breaches.len() > MOST_CLAUSES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let mut against = |row: Vec<i64>| {
            unknowns
                .iter()
                .zip(row)
                .map(|(&unknown, code)| self.terms.within(unknown, &IntSet::single(code).complement()))
                .collect()
        };
        ended.is_continue().then(|| breaches.into_iter().map(&mut against).collect())
    }

    /// The columns of a table for a term, and whether more than sums and logic lie between. The least or greatest of
    /// many terms is a column of its own: it is seldom used only once, and its table would be wide and loose. So is
    /// a distance between unknowns with many values.
    fn inputs(&self, id: Id) -> (Vec<Id>, bool) {
        let (mut pending, mut seen, mut inputs, mut nonlinear) = (vec![id], FxHashSet::default(), vec![], false);
        while let Some(id) = pending.pop() {
            match &self.terms[id].node {
                Node::Unknown(_) => inputs.push(id),
                _ if self.joint_of(id).is_some() => inputs.push(id),
                &Node::Abs(of) if self.terms.small_support([of], LARGEST_UNDER_ABS).is_none() => {
                    nonlinear = true;
                    inputs.push(of);
                }
                Node::Extreme { items, .. } if items.len() > 2 => inputs.push(id),
                node => {
                    nonlinear |= !matches!(node, Node::Constant(_) | Node::Sum(..) | Node::In(..) | Node::All(_));
                    pending.extend(node.inputs().into_iter().filter(|&input| seen.insert(input)));
                }
            }
        }
        inputs.sort_unstable();
        inputs.dedup();
        (inputs, nonlinear)
    }

    /// A helper for a function of one small unknown, joint or distance, tied to it by a table.
    pub(super) fn tabulated_var(&mut self, id: Id) -> Lowered<Option<Var>> {
        if let Some((joint, outputs)) = self.over_joint(id).filter(|found| found.0 != id) {
            return self.function_of(joint, &outputs).map(Some);
        }
        let is_direct = match &self.terms[id].node {
            Node::Sum(terms, _) => terms.len() == 1,
            // A quotient is defined through its product with the divisor, so if that is tabulated it must be too.
            Node::Quotient(_, divisor) => self.terms.fixed(*divisor).is_some(),
            node => matches!(node, Node::Table(..) | Node::Digit { .. } | Node::First(_)),
        };
        let unknown = self.terms.sole_unknown(id, LARGEST_FUNCTION);
        let input = match (unknown, &self.terms[id].node) {
            (Some(unknown), _) if !is_direct && self.terms.is_narrow(unknown) => unknown,
            (_, &Node::Abs(of)) if self.terms[of].range.len() <= LARGEST_DISTANCE => of,
            _ => return Ok(None),
        };
        let outputs = self.terms.outputs(id, &[input]);
        self.function_of(input, &outputs).map(Some)
    }

    /// A helper that has these values, one for each of a term's codes in order.
    fn function_of(&mut self, input: Id, outputs: &[i64]) -> Lowered<Var> {
        let cells = self.terms[input].range.iter().zip(outputs).flat_map(|(code, &output)| [code, output]).collect();
        let result = self.helper(outputs.iter().copied().collect());
        let shape = Shape::Table(vec![self.var(input)?, result], self.shared_rows(Rows { width: 2, cells }));
        self.define(shape);
        Ok(result)
    }

    /// The variable for a term whose values matter one by one. A small one is a single table, as a chain of helpers
    /// would pass on only bounds. A linear one stays an equation, unless its value gives its parts away.
    pub(super) fn valued_var(&mut self, id: Id) -> Lowered<Var> {
        let is_new = !self.vars.contains_key(&id) && self.joint_of(id).is_none();
        if is_new && self.terms.support(id).is_some_and(|support| support.len() > 1) {
            let (inputs, nonlinear) = self.inputs(id);
            let size = self.terms.combinations(inputs.iter().copied());
            let is_small = size <= LARGEST_VALUED && inputs.iter().all(|&input| self.terms.is_narrow(input));
            if is_small && inputs.len() > 1 && self.tried <= BUDGET {
                self.tried += size;
                let outputs = self.terms.outputs(id, &inputs);
                if nonlinear || outputs.iter().copied().collect::<IntSet>().len() == size {
                    let table = self.terms.tabled(inputs.clone(), Sort::Integer, self.terms.axes(&inputs), outputs);
                    let var = self.var(table)?;
                    self.vars.insert(id, var);
                }
            }
        }
        self.var(id)
    }

    /// Where the result tells the rows apart, each input is a function of it, and tables of pairs say everything.
    pub(super) fn define_table(&mut self, inputs: &[Id], table: u32, result: Var) -> Lowered<()> {
        let vars = [self.vars_of(inputs)?, vec![result]].concat();
        let (vars, rows) = self.rows_of_table(&vars, table, None);
        let table = &self.terms.tables[table as usize];
        if vars.len() <= 2 || table.range.len() < table.outputs.len() as u64 {
            self.define(Shape::Table(vars, rows));
            return Ok(());
        }
        for (column, &var) in vars[..vars.len() - 1].iter().enumerate() {
            let mut pairs: Vec<[i64; 2]> = rows.iter().map(|row| [row[row.len() - 1], row[column]]).collect();
            pairs.sort_unstable();
            let rows = self.shared_rows(Rows { width: 2, cells: pairs.concat() });
            self.define(Shape::Table(vec![result, var], rows));
        }
        Ok(())
    }

    /// The inputs for which a table's value is in the set.
    pub(super) fn allowed_rows(&mut self, inputs: &[Id], table: u32, set: &IntSet) -> Lowered<Shape> {
        let vars = self.vars_of(inputs)?;
        let (vars, rows) = self.rows_of_table(&vars, table, Some(set));
        Ok(Shape::Table(vars, rows))
    }

    /// The entries of a table whose outputs are allowed, or else all of them with the output as the last column.
    fn rows_of_table(&mut self, vars: &[Var], table: u32, allowed: Option<&IntSet>) -> (Vec<Var>, Arc<Rows>) {
        let source = self.terms.tables[table as usize].outputs.as_ptr().addr();
        self.known_rows(vars, source, allowed, |this| {
            let (table, mut cells) = (&this.terms.tables[table as usize], vec![]);
            let mut outputs = table.outputs.iter().copied();
            let _ = each_combination(&table.axes, |row| {
                let Some(output) = outputs.next() else { return ControlFlow::Break(()) };
                if allowed.is_none_or(|allowed| allowed.contains(output)) {
                    cells.extend(row.iter().copied().chain(allowed.is_none().then_some(output)));
                }
                ControlFlow::Continue(())
            });
            this.rows_for(vars, &cells)
        })
    }

    /// The rows must be those of a predicate.
    pub(super) fn shape_of_rows(&mut self, vars: &[Var], rows: &Rows) -> Shape {
        let (vars, rows) =
            self.known_rows(vars, rows.cells.as_ptr().addr(), None, |this| this.rows_for(vars, &rows.cells));
        Shape::Table(vars, rows)
    }

    /// The different variables, and their rows, which are made only once for each [`Use`].
    fn known_rows(
        &mut self,
        vars: &[Var],
        source: usize,
        allowed: Option<&IntSet>,
        make: impl FnOnce(&mut Self) -> Arc<Rows>,
    ) -> (Vec<Var>, Arc<Rows>) {
        let domains = vars.iter().map(|&var| self.model.domain(var).clone());
        let key: Use = (source, allowed.cloned(), first_columns(vars).into_iter().zip(domains).collect());
        let rows = self.table_rows.get(&key).cloned().unwrap_or_else(|| make(self));
        self.table_rows.insert(key, rows.clone());
        (distinct_vars(vars), rows)
    }

    /// Some ascending rows, with one column for each different variable and no row that the domains rule out.
    fn rows_for(&mut self, vars: &[Var], cells: &[i64]) -> Arc<Rows> {
        let firsts = first_columns(vars);
        let kept: Vec<usize> = (0..vars.len()).filter(|&column| firsts[column] == column).collect();
        let fits = |row: &[i64], column: usize| {
            row[column] == row[firsts[column]] && self.model.domain(vars[column]).contains(row[column])
        };
        let possible = cells.chunks(vars.len()).filter(|row| (0..vars.len()).all(|column| fits(row, column)));
        let cells = possible.flat_map(|row| kept.iter().map(|&column| row[column])).collect();
        self.shared_rows(Rows { width: kept.len(), cells })
    }
}

/// For each variable, the first position that has it.
fn first_columns(vars: &[Var]) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    vars.iter().enumerate().map(|(column, var)| *firsts.entry(var).or_insert(column)).collect()
}

/// The variables without their repeats.
pub fn distinct_vars(vars: &[Var]) -> Vec<Var> {
    let mut seen = FxHashSet::default();
    vars.iter().copied().filter(|&var| seen.insert(var)).collect()
}
