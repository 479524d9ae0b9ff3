//! Tables and choices: the state is the range of sorted rows that agree with the values so far.

use super::{Letter, Machine, Reading, State, seen_through};
use crate::model::{IntSet, Lit, Rows, Var};

pub struct Trie {
    /// For each place, its columns: their numbers in a row, and the literal whose truth stands there, if not the value.
    columns: Vec<Vec<(usize, Option<Lit>)>>,
    /// Ascending by the columns in the order of reading.
    rows: Vec<Vec<i64>>,
}

impl Trie {
    pub fn of_table(vars: &[Var], rows: &Rows, reading: &Reading) -> Self {
        let domains: Vec<_> = vars.iter().map(|&var| &reading.domains[reading.place(var)]).collect();
        let possible =
            rows.iter().filter(|row| row.iter().zip(&domains).all(|(&value, domain)| domain.contains(value)));
        Self::new(vars.iter().map(|&var| (var, None)), possible.map(<[i64]>::to_vec).collect(), reading)
    }

    /// The selector need not be read.
    pub fn of_choice(selector: Var, allowed: &IntSet, lits: &[Lit], subsets: &[Vec<u32>], reading: &Reading) -> Self {
        let row = |(number, subset): (i64, &Vec<u32>)| {
            let mut row = vec![0; lits.len()];
            for &held in subset {
                row[held as usize] = 1;
            }
            row.push(number);
            row
        };
        let rows = (0..).zip(subsets).filter(|entry| allowed.contains(entry.0)).map(row).collect();
        let columns = lits.iter().map(|&lit| (lit.var, Some(lit)));
        Self::new(columns.chain(reading.find(selector).map(|_| (selector, None))), rows, reading)
    }

    fn new(columns: impl Iterator<Item = (Var, Option<Lit>)>, mut rows: Vec<Vec<i64>>, reading: &Reading) -> Self {
        let columns = reading.by_place(columns.enumerate().map(|(column, (var, lit))| (var, (column, lit))));
        let order: Vec<usize> = columns.iter().flatten().map(|column| column.0).collect();
        rows.sort_unstable_by(|a, b| order.iter().map(|&at| a[at]).cmp(order.iter().map(|&at| b[at])));
        Self { columns, rows }
    }
}

impl Machine for Trie {
    fn start(&self) -> State {
        vec![0, self.rows.len() as i64]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        for &(column, lit) in &self.columns[place] {
            let (rows, wanted) = (&self.rows[state[0] as usize..state[1] as usize], seen_through(lit, value));
            state[1] = state[0] + rows.partition_point(|row| row[column] <= wanted) as i64;
            state[0] += rows.partition_point(|row| row[column] < wanted) as i64;
        }
        state[0] < state[1]
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        self.columns[place].iter().map(|column| seen_through(column.1, value)).collect()
    }
}
