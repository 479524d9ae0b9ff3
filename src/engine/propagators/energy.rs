//! Overload checking: the tasks that must lie within a window of time cannot need more of a resource than it has there.
//! It also guides the search to fill the resource from its earliest end.

use super::{Outcome, Propagator, State, Status, Tier, Trail};
use crate::cnf::{Bit, Resource, Task};

#[derive(Clone)]
pub struct Energy {
    /// The largest first.
    tasks: Vec<Task>,
    capacity: i64,
    is_tight: bool,
    /// Each task's latest end, earliest start and number.
    windows: Vec<(i64, i64, usize)>,
}

impl Energy {
    pub fn new(Resource { mut tasks, capacity, is_tight }: Resource) -> Self {
        tasks.sort_by_cached_key(|task| -task.energy());
        Self { tasks, capacity, is_tight, windows: vec![] }
    }
}

impl Propagator for Energy {
    fn bits(&self) -> Option<Vec<Bit>> {
        Some(self.tasks.iter().flat_map(|task| &task.start.rungs[1..]).flat_map(|rung| [rung.1, !rung.1]).collect())
    }

    fn tier(&self) -> Tier {
        Tier::Sweeping
    }

    fn is_guide(&self) -> bool {
        self.is_tight
    }

    fn suggest(&mut self, trail: &mut Trail) -> Option<Bit> {
        trail.work += 8 * self.tasks.len() as u64;
        let earliest = |task: &Task| {
            let start = trail.floor(&task.start).0;
            Some((start, task.start.at_most(start))).filter(|it| !trail.holds(it.1))
        };
        self.tasks.iter().filter_map(earliest).min_by_key(|it| it.0).map(|it| it.1)
    }

    fn propagate(&mut self, State { trail, .. }: &mut State) -> Outcome {
        let window =
            |(at, task): (usize, &Task)| (trail.ceiling(&task.start).0 + task.length, trail.floor(&task.start).0, at);
        self.windows.clear();
        self.windows.extend(self.tasks.iter().enumerate().map(window));
        self.windows.sort_unstable();
        trail.work += (self.tasks.len() * (self.tasks.len() / 2 + 16)) as u64;
        for &(_, from, _) in &self.windows {
            let (later, mut energy) = (self.windows.iter().filter(|window| window.1 >= from), 0);
            for (count, &(end, _, task)) in later.clone().enumerate() {
                energy += self.tasks[task].energy();
                if energy > self.capacity * (end - from) {
                    // The reason gives the widest window that is still too small.
                    let until = from + (energy - 1) / self.capacity;
                    let inside = later.take(count + 1).map(|window| &self.tasks[window.2]);
                    let bounds = |task: &Task| [task.start.at_least(from), task.start.at_most(until - task.length)];
                    return trail.imply_because(Bit::FALSE, inside.flat_map(bounds)).map(|()| Status::Open);
                }
            }
        }
        Ok(Status::Open)
    }
}
