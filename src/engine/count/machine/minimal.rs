//! The smallest machine that accepts the same values as another: it has no state without a future, and no two with
//! the same one.

use super::{Letter, Machine, Reading, State};
use crate::engine::count::classes::Classes;
use crate::engine::count::meter::{Meter, Metered, STEP};
use crate::engine::count::states::States;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// The most steps of the other machine that are tried.
const MOST_STEPS: usize = 200_000;
const DEAD: u32 = u32::MAX;

pub struct Minimal {
    places: Vec<Place>,
}

struct Place {
    /// Ascending.
    values: Vec<i64>,
    /// For each value, its column in `rows`.
    columns: Vec<u32>,
    /// For each state, the next states.
    rows: Vec<Vec<u32>>,
}

impl Minimal {
    /// Whether even a machine that remembers every value is small enough.
    pub fn can_list(reading: &Reading) -> bool {
        reading.domains.iter().map(|domain| domain.len() as f64).product::<f64>() * 2.0 <= MOST_STEPS as f64
    }

    /// `None` if the machine has too many states.
    pub fn of(machine: &dyn Machine, reading: &Reading, meter: &mut Meter) -> Metered<Option<Self>> {
        let (mut places, mut states, mut steps) = (vec![], States::only(&machine.start()), 0);
        let (mut before, mut after) = (vec![], vec![]);
        for (place, domain) in reading.domains.iter().enumerate() {
            let values: Vec<i64> = domain.iter().collect();
            let mut classes = Classes::new(values.len());
            classes.refine(|at| machine.letter(place, values[at]));
            steps += states.len() * classes.len();
            if steps > MOST_STEPS {
                return Ok(None);
            }
            meter.spend(2 * STEP * (states.len() * classes.len() + values.len()) as u64)?;
            let (mut next, mut rows, members) = (States::default(), vec![], classes.members());
            for id in 0..states.len() {
                states.read(id, &mut before);
                let follow = |class: &Vec<usize>| {
                    after.clone_from(&before);
                    if machine.step(place, values[class[0]], &mut after) { next.number(&after) } else { DEAD }
                };
                rows.push(members.iter().map(follow).collect());
            }
            places.push(Place { values, columns: classes.into_numbers(), rows });
            states = next;
        }
        let mut renamed = vec![0; states.len()];
        for place in places.iter_mut().rev() {
            renamed = place.merge(&renamed);
        }
        Ok(Some(Self { places }))
    }

    /// For each state before a place, the next state for each of its values in order, unless the value is rejected.
    pub fn transitions(&self, place: usize) -> impl Iterator<Item = Vec<Option<usize>>> {
        let Place { columns, rows, .. } = &self.places[place];
        let target = |next: u32| (next != DEAD).then_some(next as usize);
        rows.iter().map(move |row| columns.iter().map(|&column| target(row[column as usize])).collect())
    }
}

impl Place {
    /// Given the new names of the next states, merges equal rows and columns, and gives the new names of the rows.
    fn merge(&mut self, renamed: &[u32]) -> Vec<u32> {
        let (mut names, mut kept) = (FxHashMap::default(), vec![]);
        let name = |row: &Vec<u32>| {
            let row: Vec<u32> = row.iter().map(|&next| renamed.get(next as usize).copied().unwrap_or(DEAD)).collect();
            if row.iter().all(|&next| next == DEAD) {
                return DEAD;
            }
            *names.entry(row).or_insert_with_key(|row| {
                kept.push(row.clone());
                kept.len() as u32 - 1
            })
        };
        let names = self.rows.iter().map(name).collect();
        let mut classes = Classes::new(kept.first().map_or(self.values.len(), Vec::len));
        classes.refine(|column| kept.iter().map(|row| row[column]).collect::<Vec<_>>());
        let members = classes.members();
        self.rows = kept.iter().map(|row| members.iter().map(|class| row[class[0]]).collect()).collect();
        let numbers = classes.into_numbers();
        for column in &mut self.columns {
            *column = numbers[*column as usize];
        }
        names
    }

    fn column(&self, value: i64) -> u32 {
        self.columns[self.values.partition_point(|&other| other < value)]
    }
}

impl Machine for Minimal {
    fn start(&self) -> State {
        vec![0]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let place = &self.places[place];
        let next = place.rows.get(state[0] as usize).map_or(DEAD, |row| row[place.column(value) as usize]);
        state[0] = next.into();
        next != DEAD
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        smallvec![self.places[place].column(value).into()]
    }
}
