//! Builds ever larger pattern databases, each when the search has taken about as long as it will.

use super::breakpoints::Breakpoints;
use super::database::{Database, unit_ticks};
use super::features::{BARRED, Features};
use super::{Block, Estimator, LANES, Slot};
use crate::diagnostic::Halt;
use crate::engine::plan::analysis::Tokens;
use crate::engine::plan::space::Space;
use crate::engine::plan::turn::Turn;
use crate::engine::workers;

/// The most entries in all the tables together. They may take one part in so many of the memory.
const ENTRIES: u64 = 600 << 20;
const MEMORY_SHARE: u64 = 4;
/// The most tables.
const TABLES: usize = 4 * LANES;
/// Tables are built when they would take no longer than the search so far, or than this.
const FIRST_TICKS: u64 = 200_000;
/// After tables that were of no use, the search has to take so many times as long again.
const DOUBT: u64 = 8;

/// The best estimator so far, and what it takes to make a better.
pub struct Estimating {
    pub estimator: Estimator,
    /// The ticks of the search that it serves.
    pub searched: u64,
    features: Option<Features>,
    goals: Vec<Vec<u64>>,
    /// The sizes of group that are still to be tried, each with about what it takes to build. The smallest is last.
    sizes: Vec<(usize, u64)>,
    building: Vec<(Vec<usize>, Database)>,
    doubt: u64,
}

impl Estimating {
    /// None if the model gives no lower bounds. There must be a goal.
    pub fn new(space: &Space, tokens: &Tokens, goals: &[Vec<u64>], memory: Option<u64>) -> Option<Self> {
        let (model, firsts) = (&space.model, space.model.first_facts()?);
        let (features, breakpoints) =
            (Features::of(model, tokens, &goals[0]), Breakpoints::of(model, goals, &space.layout));
        let room = memory.map_or(ENTRIES, |bytes| ENTRIES.min(bytes / MEMORY_SHARE));
        let sizes = features.as_ref().map_or(vec![], |features| sizes(features, room));
        let slots: Vec<Slot> = space.layout.fields.iter().copied().zip(firsts).collect();
        let changed =
            model.actions.iter().map(|action| Some(action.outcome.targets()?.iter().map(|&it| slots[it]).collect()));
        let (changed, ticks) =
            (changed.collect::<Option<_>>()?, 4 + breakpoints.as_ref().map_or(0, Breakpoints::links));
        let estimator = Estimator { breakpoints, slots, changed, databases: vec![], divisor: None, ticks };
        (estimator.breakpoints.is_some() || !sizes.is_empty()).then(|| Estimating {
            estimator,
            searched: 0,
            features,
            goals: goals.to_vec(),
            sizes,
            building: vec![],
            doubt: 1,
        })
    }

    pub fn bytes(&self) -> u64 {
        let built = self.estimator.databases.iter().flat_map(|block| &block.costs);
        built.chain(self.building.iter().map(|it| &it.1.costs)).map(|costs| costs.len() as u64).sum()
    }

    /// Spends the turn on larger tables if they are due, and says whether the estimator has changed.
    pub fn improve(&mut self, space: &Space, turn: &mut Turn) -> Result<bool, Halt> {
        let (Some(features), context) = (&self.features, turn.context) else { return Ok(false) };
        if self.building.is_empty() {
            let affordable = self.sizes.iter().position(|size| size.1 <= (self.searched / self.doubt).max(FIRST_TICKS));
            let Some(at) = affordable else { return Ok(false) };
            for group in features.groups(self.sizes[at].0) {
                context.stop.check()?;
                self.building.extend(Database::new(features, &group, &self.goals).map(|database| (group, database)));
            }
            turn.spend(self.building.iter().map(|it| it.1.setup_ticks()).sum());
            self.sizes.truncate(at);
        }
        while turn.left() > 0 {
            let open: Vec<&mut Database> =
                self.building.iter_mut().map(|it| &mut it.1).filter(|it| !it.is_done()).collect();
            let Some(budget) = turn.left().checked_div(open.len() as u64) else { return Ok(self.adopt(space)) };
            let threads = if turn.left() > FIRST_TICKS { context.threads } else { 1 };
            for ticks in workers::map(threads, open, |database| database.fill(budget + 1, &context.stop)) {
                turn.spend(ticks?);
            }
        }
        Ok(false)
    }

    /// Takes the tables that are built, unless the breakpoints say more about the start. Only the better is kept.
    fn adopt(&mut self, space: &Space) -> bool {
        let (Some(features), mut built) = (&self.features, std::mem::take(&mut self.building).into_iter().peekable())
        else {
            return false;
        };
        let (estimator, mut blocks) = (&mut self.estimator, vec![]);
        let facts = space.model.variables.iter().map(|variable| variable.top as usize + 1).sum();
        while built.peek().is_some() {
            let mut block = Block { weights: vec![[0; LANES]; facts], costs: vec![] };
            for (lane, (group, Database { mut costs, .. })) in built.by_ref().take(LANES).enumerate() {
                let mut followed = [&features.shared[..], &group].concat();
                // Moves of the shared features alone are free, so little is lost with them, and the table is far smaller.
                if features.divisor.is_some() && !features.shared.is_empty() {
                    let alike = costs.chunks(features.entries(&[]) as usize);
                    (costs, followed) = (alike.filter_map(|costs| costs.iter().copied().min()).collect(), group);
                }
                let mut stride = 1;
                for facts in followed.iter().map(|&feature| &features.all[feature].facts) {
                    for (digit, &(variable, value)) in (0..).zip(facts) {
                        block.weights[estimator.slots[variable].1 + value as usize][lane] = digit * stride;
                    }
                    stride *= facts.len() as u32;
                }
                block.costs.push(costs);
            }
            blocks.push(block);
        }
        let (start, breakpoints) = (space.start::<Box<[u64]>>(), estimator.breakpoints.take());
        (estimator.databases, estimator.divisor) = (blocks, features.divisor);
        let by_patterns = estimator.lower_bound(&start).unwrap_or(u64::MAX);
        estimator.breakpoints = breakpoints.filter(|it| it.bound(&start) >= by_patterns);
        if estimator.breakpoints.is_some() {
            (estimator.databases, self.doubt) = (vec![], DOUBT);
        } else {
            let changed = estimator.changed.iter().map(|it| it.len()).max().unwrap_or(0);
            (estimator.ticks, self.doubt) = ((4 + estimator.blocks() * (6 + 2 * changed)) as u64, 1);
        }
        true
    }
}

/// Each size of group whose tables fit, from the largest, with about what they take to build.
fn sizes(features: &Features, room: u64) -> Vec<(usize, u64)> {
    let own: Vec<usize> = (0..features.all.len()).filter(|feature| !features.shared.contains(feature)).collect();
    let chance =
        |effect: &[u16]| 1.0 - effect.iter().filter(|&&it| it == BARRED).count() as f64 / effect.len().max(1) as f64;
    let chances = |feature: usize| features.operators.iter().map(move |operator| chance(&operator.effects[feature]));
    let (mut applies, mut sizes) = (vec![1.0; features.operators.len()], vec![]);
    for (size, &feature) in (1 - features.shared.len() as isize..).zip(features.shared.iter().chain(&own)) {
        applies.iter_mut().zip(chances(feature)).for_each(|(so_far, chance)| *so_far *= chance);
        let Ok(size @ 1..) = usize::try_from(size) else { continue };
        let entries = own.chunks(size).fold(0, |sum: u64, group| sum.saturating_add(features.entries(group)));
        if features.entries(&own[..size]) > room {
            break;
        } else if entries <= room && own.len().div_ceil(size) <= TABLES {
            let (entry_ticks, step_ticks) = unit_ticks(features.shared.len() + size);
            sizes.push((size, entries * (entry_ticks + step_ticks * applies.iter().sum::<f64>() as u64)));
        }
    }
    sizes.reverse();
    sizes
}
