//! An implied constraint on permutations: values that may not be neighbours must still all find room.

use super::minimal::Minimal;
use super::{Letter, Machine, Reading, State};
use crate::engine::count::meter::{CHECK, Meter, Metered};
use crate::engine::count::problem::Problem;
use crate::model::{Constraint, IntSet, Var};
use smallvec::smallvec;

/// A word has a bit for each place.
const MOST_PLACES: usize = 64;

/// The state is how many of the values are placed, and the bits of the later places that are beside one.
struct Crowd {
    values: IntSet,
    /// For each place, the bits of the later places that cannot hold one of the values if it does.
    neighbours: Vec<i64>,
}

impl Machine for Crowd {
    fn start(&self) -> State {
        vec![0, 0]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        if self.values.contains(value) {
            if state[1] >> place & 1 == 1 {
                return false;
            }
            state[0] += 1;
            state[1] |= self.neighbours[place];
        }
        state[1] &= !(1 << place);
        let missing = self.values.len() as i64 - state[0];
        (0..(self.neighbours.len() - place) as i64).contains(&missing)
    }

    fn letter(&self, _place: usize, value: i64) -> Letter {
        smallvec![self.values.contains(value).into()]
    }
}

/// Machines that reject a partial permutation as soon as some large set of values can no longer be kept apart.
/// The variables of `reading` all differ, and `pairs` are constraints on two variables.
pub fn crowding(
    problem: &Problem,
    pairs: &[([Var; 2], &Constraint)],
    reading: &Reading,
    meter: &mut Meter,
) -> Metered<Vec<Box<dyn Machine>>> {
    let values = reading.values();
    if reading.len() > MOST_PLACES || values.len() != reading.len() as u64 {
        return Ok(vec![]);
    }
    let values: Vec<i64> = values.iter().collect();
    let pairs: Vec<_> = pairs.iter().filter(|pair| pair.0.iter().all(|&var| reading.find(var).is_some())).collect();
    let allows = |([x, y], constraint): &([Var; 2], &Constraint), a: i64, b: i64| {
        let is_possible = problem.domain(*x).contains(a) && problem.domain(*y).contains(b);
        is_possible && problem.trying([(*x, a), (*y, b)], |values| constraint.holds(values))
    };
    let mut machines: Vec<Box<dyn Machine>> = vec![];
    let Some(sample) = pairs.get(pairs.len() / 2) else {
        return Ok(machines);
    };
    meter.spend(4 * CHECK * values.len().pow(2) as u64)?;
    for crowd in crowds(&values, |a, b| a != b && !allows(sample, a, b) && !allows(sample, b, a)) {
        meter.spend(CHECK * (pairs.len() * crowd.len().pow(2)) as u64)?;
        let mut neighbours = vec![0; reading.len()];
        for pair in
            pairs.iter().filter(|pair| crowd.iter().all(|&a| crowd.iter().all(|&b| a == b || !allows(pair, a, b))))
        {
            let [x, y] = pair.0.map(|var| reading.place(var));
            neighbours[x.min(y)] |= 1 << x.max(y);
        }
        // The machine prunes only once minimised, which removes the states that lead nowhere.
        if let Some(minimal) = Minimal::of(&Crowd { values: crowd.into_iter().collect(), neighbours }, reading, meter)?
        {
            machines.push(Box::new(minimal));
        }
    }
    Ok(machines)
}

/// Greedily finds sets in which every two values clash, and keeps those with over a quarter of all values.
fn crowds(values: &[i64], clash: impl Fn(i64, i64) -> bool) -> Vec<Vec<i64>> {
    let mut ranked = values.to_vec();
    ranked.sort_by_cached_key(|&a| values.iter().filter(|&&b| !clash(a, b)).count());
    let mut found: Vec<Vec<i64>> = vec![];
    for &seed in &ranked {
        if found.iter().any(|crowd| crowd.contains(&seed)) {
            continue;
        }
        let mut crowd = vec![seed];
        for &value in &ranked {
            if crowd.iter().all(|&member| clash(member, value)) {
                crowd.push(value);
            }
        }
        found.push(crowd);
    }
    found.retain(|crowd| crowd.len() > 1 && crowd.len() * 4 > values.len());
    found
}
