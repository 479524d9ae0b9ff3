//! How the work of a round is shared out, and when a search is divided. docs/scheduling.md gives the reasons.

use super::roster::{Favourite, Kind};
use crate::engine::method::{Goal, MILLISECOND, Prospect};

const MS: f64 = MILLISECOND as f64;
/// A rival's weight, beside the favourite's 1. It grows with the doubt, and would be 1 at `FULL_DOUBT`.
const LEAST_TRUST: f64 = 1.0 / 8.0;
const MOST_TRUST: f64 = 0.6;
const FULL_DOUBT: f64 = 400.0 * MS;
/// The weight of a method that is outdone by another's estimate, and of one that is outdone beyond doubt.
const BEHIND: f64 = 1.0 / 16.0;
const FAR_BEHIND: f64 = 1.0 / 64.0;
/// The weight of layers that are saving up for their plan, which is soon made and often wins.
const UNPLANNED: f64 = 3.0;
/// A search that would take longer than this starts to lose weight.
const HORIZON: f64 = 10_000.0 * MS;
/// The end of a search is near, or in sight, if it needs at most so many times the work so far.
const NEAR: f64 = 4.0;
const IN_SIGHT: f64 = 1000.0;
/// With this many solutions met, methods are compared by their work for each.
const PLENTY: f64 = 4.0;
/// Learning takes this much work for each solution, however easy they are to find.
const LEARNING_PACE: f64 = 2.0;
/// A search that goes faster than this for each solution leaves its rivals ever less.
const SLOW_PACE: f64 = 500.0;
/// The weight of a count that is going well, until it has had as much as a search needs.
const PROMISING_COUNT: f64 = 8.0;
/// The most that the counter, or the search for symmetries, is given ahead of its share.
const MOST_ADVANCE: f64 = 100.0 * MS;
/// The work within which core-guided search is to show that it is closing the gap.
const RAISING_TRIAL: f64 = 10.0 * MS;
/// A divided search can use every core, so its rivals get ever less once they have had this much.
const RIVALS_DUE: f64 = 4000.0 * MS;

/// A search is divided if it has this much left. One that meets few solutions loses what its restarts and bounds would
/// bring, so it first has `PATIENCE` whole.
const WORTH_DIVIDING: f64 = 30.0 * MS;
const PATIENCE: f64 = 1000.0 * MS;

/// How a method stands.
#[derive(Clone, Copy)]
pub struct Runner {
    pub kind: Kind,
    pub spent: f64,
    pub found: f64,
    pub prospect: Prospect,
    pub is_divided: bool,
}

/// How the race stands.
pub struct Field {
    pub runners: Vec<Runner>,
    pub goal: Goal,
    /// The work that has been shared out.
    pub clock: f64,
    pub favourite: Favourite,
    /// How many earlier tasks in a row the favourite has won.
    pub streak: u32,
}

/// The runner that is expected to finish first, and the work that it needs.
#[derive(Clone, Copy, Default)]
pub struct Leader {
    pub place: usize,
    pub needs: f64,
    /// Where solutions are plentiful, the work that it needs for each of those that are left.
    pub pace: Option<f64>,
}

impl Runner {
    /// Whether it is layers that have yet to make their first plan.
    fn is_untried(&self) -> bool {
        is_unplanned(self) && self.spent < MS / 5.0
    }

    fn pace(&self) -> f64 {
        let pace = self.spent.max(MS / 5.0) / (self.found + 1.0);
        if self.kind.learns() { pace.max(LEARNING_PACE) } else { pace }
    }

    /// By its own estimate.
    fn needs(&self, wanted: f64) -> Option<f64> {
        let Prospect::Needs { work, solutions } = self.prospect else { return None };
        if solutions <= wanted || !work.is_finite() {
            return Some(work);
        }
        let expected = (self.spent + work) * wanted / solutions;
        Some(work_left(expected, self.spent).min(work))
    }
}

/// Of work that was expected to take so much. The more it has overrun, the less the guess is worth.
pub fn work_left(expected: f64, spent: f64) -> f64 {
    (expected - spent).max(spent * spent / (4.0 * expected.max(1.0)))
}

/// The part of its weight that a method keeps if it needs so much work.
fn hope_of(needs: f64) -> f64 {
    (HORIZON / needs).sqrt().sqrt().clamp(BEHIND, 1.0)
}

impl Field {
    pub fn leader(&self) -> Option<Leader> {
        let rest = self.leader_of_the_rest();
        let is_fair =
            |generator: &Leader| generator.needs < NEAR * NEAR * self.clock || self.is_outpaced(rest, generator.needs);
        let generator = self.generator().filter(is_fair);
        let rest = rest.filter(|_| !generator.is_some_and(|it| self.is_outpaced(rest, it.needs)));
        generator.into_iter().chain(rest).min_by(|a, b| a.needs.total_cmp(&b.needs))
    }

    /// Whether a leader that is no kernel has plenty of solutions to go through, and needs well over so much for that.
    fn is_outpaced(&self, leader: Option<Leader>, needs: f64) -> bool {
        let is_slow = |it: Leader| {
            let rival = &self.runners[it.place];
            (it.needs > 2.0 * needs || self.is_belied(rival, needs))
                && matches!(rival.kind, Kind::General | Kind::Houses | Kind::Learn)
        };
        self.goal != Goal::Minimize && self.runners.iter().any(|it| it.found >= PLENTY) && leader.is_some_and(is_slow)
    }

    /// Whether generate and test, which needs so much, is near its end, and meets more solutions faster than a rival.
    /// That outweighs the rival's own estimate.
    fn is_belied(&self, rival: &Runner, needs: f64) -> bool {
        let is_ahead = |it: &Runner| it.found >= PLENTY && it.found > rival.found && 2.0 * it.pace() < rival.pace();
        needs < NEAR * NEAR * self.clock && self.runners.iter().any(|it| it.kind == Kind::Generate && is_ahead(it))
    }

    /// Whether a method that may be the best for a listing has not had its chance.
    pub fn awaits_a_trial(&self) -> bool {
        let is_unsampled = |it: &Runner| it.kind == Kind::Generate && it.prospect == Prospect::Unknown;
        self.runners.iter().any(Runner::is_untried)
            || self.runners.iter().any(is_unsampled) && self.is_outpaced(self.leader_of_the_rest(), 0.0)
    }

    /// Generate and test knows its work well, but that says nothing of how the methods that reason will fare.
    fn generator(&self) -> Option<Leader> {
        let place = self.runners.iter().position(|runner| runner.kind == Kind::Generate)?;
        Some(Leader { place, needs: self.runners[place].needs(self.wanted())?, pace: None })
    }

    fn leader_of_the_rest(&self) -> Option<Leader> {
        let wanted = self.wanted();
        let visits = |runner: &Runner| runner.kind.backtracks() || runner.kind == Kind::Learn;
        let busiest = self.runners.iter().filter(|runner| visits(runner)).max_by(|a, b| a.found.total_cmp(&b.found));
        let solutions = busiest.filter(|it| it.found >= PLENTY && self.goal != Goal::Minimize).map(|busiest| {
            let projected = busiest.needs(wanted).map(|work| busiest.found * (1.0 + work / busiest.spent.max(1.0)));
            let guesses = self.runners.iter().map(|runner| runner.prospect.solutions());
            let layers = self.runners.iter().find(|runner| runner.kind == Kind::Layers);
            let sampled = layers.map(|it| it.prospect.solutions()).filter(|&sampled| sampled > busiest.found / 2.0);
            let sampled = sampled.map(|sampled| sampled.max(1.25 * busiest.found));
            sampled.or(projected).unwrap_or_else(|| guesses.fold(2.0 * busiest.found, f64::max)).min(wanted)
        });
        let is_unsampled = |runner: &Runner| runner.kind == Kind::Options && runner.prospect == Prospect::Unknown;
        let needs = |runner: &Runner| match solutions {
            // Layers go through a tree level by level, so their pace says little and their sample much.
            Some(solutions) if runner.kind != Kind::Layers && visits(runner) => {
                Some((solutions - runner.found).max(1.0) * runner.pace())
            }
            // Until options have sampled their tree, they are taken to be the faster.
            _ if runner.kind == Kind::General && self.runners.iter().any(is_unsampled) => None,
            _ if runner.kind == Kind::Generate => None,
            _ => runner.needs(wanted),
        };
        let known = self.runners.iter().enumerate().filter_map(|(place, runner)| Some((place, needs(runner)?)));
        let (place, needs) = known.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let pace = solutions.map(|solutions| needs / (solutions - self.runners[place].found).max(1.0));
        Some(Leader { place, needs, pace })
    }

    /// A weight for each runner.
    pub fn weights(&self, leader: Option<Leader>) -> Vec<f64> {
        let is_generating = |leader: &Leader| self.runners[leader.place].kind == Kind::Generate;
        let leader = leader.and_then(|it| if is_generating(&it) { self.leader_of_the_rest() } else { Some(it) });
        let needs = leader.map(|leader| leader.needs);
        let estimated = leader
            .filter(|it| !matches!(self.runners[it.place].prospect, Prospect::Unknown | Prospect::Sluggish))
            .map(|it| it.needs);
        let is_fruitful = self.runners.iter().any(|runner| runner.found >= PLENTY);
        let hope = needs.map_or(1.0, hope_of);
        // What may save the most has early on the share that it would get in the end.
        let advance = needs.map_or(MS, |needs| (BEHIND * needs).min(MOST_ADVANCE));
        let advance = if advance < MS || self.runners.iter().any(Runner::is_untried) { 0.0 } else { advance };
        let weigh = |(place, runner): (usize, &Runner)| match (runner.kind, runner.prospect, leader) {
            (Kind::Generate, ..) => self.generating_weight(leader),
            (Kind::Count, Prospect::Promising, _) if runner.spent < estimated.unwrap_or(f64::INFINITY) => {
                PROMISING_COUNT
            }
            (Kind::Count, Prospect::Promising, _) => 0.25,
            // While nothing else visits solutions.
            (Kind::Orbits | Kind::Narrowing, Prospect::Promising | Prospect::Needs { .. }, _) => hope,
            (Kind::Narrowing, ..) if self.is_saving_up() => 2.0 * BEHIND,
            (Kind::Narrowing, ..) => 0.0,
            (Kind::Orbits, ..) if needs.is_some_and(|needs| needs < NEAR * self.clock) => 0.0,
            (Kind::Orbits, ..) if runner.spent < advance => 0.5,
            (Kind::Count, ..) if is_fruitful && runner.spent < advance => 2.0,
            (Kind::Count, _, Some(_)) if is_fruitful && advance == 0.0 => FAR_BEHIND,
            (Kind::Count | Kind::Orbits, ..) => BEHIND,
            (.., Some(leader)) if leader.pace.is_some() => hope * self.paced_weight(place, leader, advance),
            (Kind::Raising, ..) => self.learning_weight(runner, leader) * raising_weight(runner),
            (Kind::Houses, ..) => self.housing_weight(runner) * hope,
            (Kind::General, ..) if self.is_housed() => FAR_BEHIND,
            (Kind::Learn | Kind::Leaders, ..) => self.learning_weight(runner, leader) * self.part_of_learning(runner),
            _ => self.search_weight(leader, hope) * self.part_of_search(place, leader),
        };
        self.runners.iter().enumerate().map(weigh).collect()
    }

    /// `rival` leads the other methods.
    fn generating_weight(&self, rival: Option<Leader>) -> f64 {
        let Some(Leader { needs, .. }) = self.generator() else {
            return if self.is_outpaced(rival, 2.0 * MS) { 1.0 } else { LEAST_TRUST };
        };
        // On a deep tree its estimate is often far too low, so it may not hold up a favourite that has yet to start.
        let most = if !self.favourite.is_search() && self.is_saving_up() { MOST_TRUST } else { PROMISING_COUNT };
        let weight = (2.0 * NEAR * self.clock / needs.max(1.0)).clamp(FAR_BEHIND / 4.0, most);
        match rival.map(|rival| rival.needs) {
            _ if self.is_outpaced(rival, needs) => PROMISING_COUNT * hope_of(needs),
            Some(rival) if rival < needs => weight.min(MOST_TRUST) * (rival / needs).max(BEHIND),
            _ => weight,
        }
    }

    /// Houses are as likely to win as learning, so their own estimate tips the balance.
    fn housing_weight(&self, runner: &Runner) -> f64 {
        let needs = runner.needs(self.wanted()).filter(|_| !self.is_saving_up());
        needs.map_or(1.0, |needs| (2.0 * self.clock / needs.max(1.0)).clamp(0.5, 2.0))
    }

    fn wanted(&self) -> f64 {
        self.goal.limit().map_or(f64::INFINITY, |limit| limit as f64)
    }

    /// Whether houses have proved to suit the model.
    fn is_housed(&self) -> bool {
        self.runners.iter().any(|runner| runner.kind == Kind::Houses && runner.spent > 0.0)
    }

    fn paced_weight(&self, place: usize, leader: Leader, advance: f64) -> f64 {
        let runner = &self.runners[place];
        // Learning starts slowly, so its pace is known only after a while.
        let is_untimed = runner.kind == Kind::Learn && runner.spent < advance / 2.0;
        if is_unplanned(runner) {
            UNPLANNED
        } else if place == leader.place {
            1.0
        } else if runner.kind.learns() == self.runners[leader.place].kind.learns() {
            FAR_BEHIND
        } else if is_untimed && leader.pace.is_some_and(|pace| pace > 2.0 * LEARNING_PACE) {
            MOST_TRUST
        } else {
            let trust = self.trust(self.clock) * self.runners[leader.place].pace() / SLOW_PACE;
            trust.clamp(FAR_BEHIND, MOST_TRUST) * self.patience_with(runner, leader)
        }
    }

    fn learning_weight(&self, runner: &Runner, leader: Option<Leader>) -> f64 {
        let doubt = match self.favourite {
            Favourite::Search => leader.map_or(0.0, |leader| leader.needs).max(self.clock),
            Favourite::SearchByLittle => FULL_DOUBT,
            Favourite::Learning | Favourite::LearningByFar => return 1.0,
        };
        let is_sluggish = self.runners.iter().any(|it| it.prospect == Prospect::Sluggish);
        let pace = if is_sluggish && leader.is_some_and(|it| it.needs < IN_SIGHT * self.clock) { 0.25 } else { 1.0 };
        pace * self.trust(doubt) * leader.map_or(1.0, |leader| self.patience_with(runner, leader))
    }

    /// Breaking symmetries shortens a proof, but may as well hide a solution as bring it nearer.
    fn part_of_learning(&self, runner: &Runner) -> f64 {
        let is_symmetric = self.runners.iter().any(|it| it.kind == Kind::Leaders && it.prospect == Prospect::Promising);
        let unbroken = match self.goal {
            _ if !is_symmetric => 7.0 / 8.0,
            goal if goal.limit() == Some(1) => 2.0 / 3.0,
            _ => BEHIND,
        };
        match runner.kind {
            Kind::Leaders if !is_symmetric && runner.spent > 0.0 => BEHIND,
            Kind::Leaders => 1.0 - unbroken,
            _ if is_symmetric => unbroken,
            _ => 1.0,
        }
    }

    /// The size of a tree says little about when its first solution will come.
    fn search_weight(&self, leader: Option<Leader>, hope: f64) -> f64 {
        let is_near = |it: Leader| self.runners[it.place].kind == Kind::Options && it.needs < NEAR * self.clock;
        let wants_one = self.goal.limit() == Some(1);
        match self.favourite {
            Favourite::Search | Favourite::SearchByLittle => hope.max(0.5),
            _ if leader.is_some_and(is_near) && self.streak == 0 => MOST_TRUST,
            // The search starts at once, so it has its chance while the clauses are being saved up for.
            Favourite::Learning if self.is_saving_up() => {
                if wants_one {
                    0.5
                } else {
                    0.25
                }
            }
            Favourite::Learning if wants_one => self.trust(self.clock),
            // It needs its full share only once its end could come within a few times the work so far.
            Favourite::Learning => {
                let urgency = leader.map_or(1.0, |leader| (2.0 * self.clock / leader.needs.max(1.0)).clamp(0.25, 1.0));
                self.trust(self.clock / 4.0) * urgency
            }
            Favourite::LearningByFar => self.trust(self.clock) * 0.25,
        }
    }

    fn part_of_search(&self, place: usize, leader: Option<Leader>) -> f64 {
        let first = leader.map(|it| it.place).or_else(|| self.runners.iter().position(|it| it.kind.backtracks()));
        let is_in_sight = leader.is_some_and(|leader| leader.needs < IN_SIGHT * self.clock);
        let rests_on_luck = !is_in_sight && self.goal.limit().is_some();
        let part = |(place, runner): (usize, &Runner)| match runner.kind {
            Kind::Local if runner.prospect == Prospect::Promising => 0.5,
            Kind::Local if self.goal != Goal::Minimize => 0.25 + f64::from(u8::from(rests_on_luck)),
            Kind::Local if runner.spent == 0.0 && !is_in_sight => 0.5,
            Kind::Local => BEHIND / 2.0,
            Kind::Houses => 0.0,
            kind if !kind.backtracks() || is_unplanned(runner) => 0.0,
            _ if Some(place) == first => 1.0,
            _ if rests_on_luck => 0.5,
            _ => BEHIND,
        };
        let runner = &self.runners[place];
        let all: f64 = self.runners.iter().enumerate().map(part).sum();
        match self.favourite.is_search() {
            true if is_unplanned(runner) && runner.kind == Kind::Layers => UNPLANNED,
            true if is_unplanned(runner) => 1.0,
            false if is_unplanned(runner) => 0.25,
            _ if self.is_housed() && Some(place) != first => BEHIND,
            _ => part((place, runner)) / all,
        }
    }

    /// Whether learning has yet to afford its clauses.
    fn is_saving_up(&self) -> bool {
        self.runners.iter().any(|runner| runner.kind == Kind::Learn && runner.spent == 0.0)
    }

    fn trust(&self, doubt: f64) -> f64 {
        let trust = (doubt / FULL_DOUBT).clamp(LEAST_TRUST, MOST_TRUST);
        (trust / (1.0 + f64::from(self.streak) / 4.0)).max(BEHIND)
    }

    fn patience_with(&self, rival: &Runner, leader: Leader) -> f64 {
        let is_steady = self.runners[leader.place].is_divided && leader.needs < IN_SIGHT * self.clock;
        if is_steady { (RIVALS_DUE / rival.spent.max(RIVALS_DUE)).sqrt() } else { 1.0 }
    }

    /// Whether the leader should begin again in parts, which threads can share.
    pub fn is_time_to_divide(&self, leader: Leader) -> bool {
        let Runner { kind, spent, is_divided, .. } = self.runners[leader.place];
        let can_split = kind.backtracks() || kind == Kind::Generate;
        if is_divided || !can_split || self.goal.limit() == Some(1) || leader.needs < WORTH_DIVIDING {
            return false;
        }
        // Until then, another method may yet show that it is better.
        let wait = match kind {
            _ if leader.pace.is_some() => (leader.needs / 64.0).clamp(4.0 * MS, PATIENCE / 10.0),
            Kind::Options | Kind::Layers | Kind::Generate | Kind::Naive => PATIENCE / 10.0,
            _ => PATIENCE,
        };
        spent >= wait && leader.needs > 3.0 * spent && (leader.pace.is_some() || leader.needs < IN_SIGHT * self.clock)
    }
}

/// Beside the rest of learning.
fn raising_weight(runner: &Runner) -> f64 {
    match runner.prospect {
        Prospect::Promising => 1.0,
        _ if runner.spent < RAISING_TRIAL => 0.25,
        _ => BEHIND,
    }
}

/// Layers have no estimate until they are planned, which they wait to be able to afford.
fn is_unplanned(runner: &Runner) -> bool {
    matches!(runner.kind, Kind::Layers | Kind::Probing) && runner.prospect == Prospect::Unknown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_that_meet_solutions_faster_lead_a_search_that_expects_to_be_quicker() {
        let runner = |kind, spent, found, work| Runner {
            kind,
            spent,
            found,
            prospect: Prospect::Needs { work, solutions: 200.0 },
            is_divided: false,
        };
        let leader = |found| {
            let runners = vec![
                runner(Kind::General, 25.0 * MS, 15.0, 100.0 * MS),
                runner(Kind::Generate, 10.0 * MS, found, 200.0 * MS),
            ];
            let field =
                Field { runners, goal: Goal::List(None), clock: 40.0 * MS, favourite: Favourite::Search, streak: 0 };
            field.leader().map(|leader| leader.place)
        };
        assert_eq!([10.0, 120.0].map(leader), [Some(0), Some(1)]);
    }
}
