//! Dividing a model's solutions by the values of its variables.

use super::{IntSet, Lit, Model, Role, Var};

impl Model {
    /// Assumptions for about `parts` disjoint parts, which cut the first visible variables' domains into runs.
    pub fn divide(&self, domains: &[IntSet], parts: usize) -> Vec<Vec<Lit>> {
        let mut cubes = vec![vec![]];
        for (var, domain) in (0..).zip(domains).filter(|&(var, _)| self.variables[var as usize].role == Role::Visible) {
            let pieces = pieces(var, domain, parts.div_ceil(cubes.len()));
            cubes = cubes.iter().flat_map(|cube| pieces.iter().map(|piece| [&cube[..], piece].concat())).collect();
            if cubes.len() >= parts {
                break;
            }
        }
        cubes
    }
}

/// Bounds that divide a variable's values into up to `most` runs of about equal size.
fn pieces(var: Var, domain: &IntSet, most: usize) -> Vec<Vec<Lit>> {
    let count = domain.len().min(most as u64).max(1);

    let last_of = |piece: u64| (u128::from(domain.len()) * u128::from(piece) / u128::from(count)) as u64 - 1;
    let cuts: Vec<Lit> = (1..count).filter_map(|piece| Some(Lit::at_most(var, domain.nth(last_of(piece))?))).collect();
    let between = |piece: usize| {
        let above = piece.checked_sub(1).map(|before| !cuts[before]);
        above.into_iter().chain(cuts.get(piece).copied()).collect()
    };
    (0..=cuts.len()).map(between).collect()
}
