//! Boxes that must not overlap, found from the clauses that keep each pair apart. Seen along either axis they are tasks
//! on a cumulative resource, and in one dimension on a disjunctive one.

use crate::cnf::linear::steps;
use crate::cnf::{Bit, Encoder, Global, MODEST, Resource, Task, cliques, is_modest};
use crate::model::{IntSet, Linear, Lit, Mode, Model, Relation, Shape, Var};
use crate::stop::{Stop, Stopped};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The most pairs of a task and a time for which a resource is time-tabled, and the most tasks in all resources.
const MOST_CELLS: i64 = 50_000;
const MOST_TASKS: usize = 2000;
/// How many boxes may share a resource. Overload checking takes quadratic time.
const BOXES: std::ops::RangeInclusive<usize> = 3..=128;

/// A box's position along each axis. In one dimension it has the same variable twice.
type Corner = [Var; 2];

/// For two boxes that are kept apart, the earlier first, their sizes along each axis.
type Separations = BTreeMap<[Corner; 2], [[i64; 2]; 2]>;

/// Two variables, the earlier first, and the values that the first less the second may have.
type Difference = ([Var; 2], IntSet);

impl Encoder {
    pub(super) fn pack_boxes(&mut self, model: &Model, stop: &Stop) -> Result<(), Stopped> {
        let mut separations: Separations = disjunctions(model).iter().filter_map(|it| separation(it)).collect();
        lift(&mut separations);
        let mut tasks = 0;
        for clique in
            cliques(&separations.keys().copied().collect::<Vec<_>>()).iter().filter(|it| BOXES.contains(&it.len()))
        {
            stop.check()?;
            let size = |&corner: &Corner| {
                let against = |&other: &Corner| {
                    separations
                        .get(&[corner.min(other), corner.max(other)])
                        .map(|sizes| sizes[usize::from(other < corner)])
                };
                clique
                    .iter()
                    .filter_map(against)
                    .fold([MODEST; 2], |least, size| [0, 1].map(|axis| least[axis].min(size[axis])))
            };
            tasks += clique.len();
            if tasks <= MOST_TASKS {
                self.project(clique, &clique.iter().map(size).collect::<Vec<_>>());
            }
        }
        Ok(())
    }

    fn project(&mut self, corners: &[Corner], sizes: &[[i64; 2]]) -> Option<()> {
        let mut axes = [vec![], vec![]];
        for (corner, size) in corners.iter().zip(sizes) {
            for (axis, tasks) in axes.iter_mut().enumerate() {
                let start = self.ladder(corner[axis]).filter(|it| is_modest([it.min(), it.max()]))?;
                tasks.push(Task { start, length: size[axis], usage: size[1 - axis] });
            }
        }
        let [across, down] = axes;
        if corners[0][0] == corners[0][1] {
            self.share(across, 1);
        } else {
            let [width, height] = [&across, &down].map(|tasks| horizon(tasks)).map(|times| times.end - times.start);
            self.share(across, height);
            self.share(down, width);
        }
        Some(())
    }

    /// Time-tabling: the use at each time is at most the capacity, and falls short by no more than is to spare in all.
    fn share(&mut self, tasks: Vec<Task>, capacity: i64) {
        let times = horizon(&tasks);
        let spare = capacity * (times.end - times.start) - tasks.iter().map(Task::energy).sum::<i64>();
        let is_tight = spare < capacity;
        if (is_tight || capacity > 1) && (times.end - times.start) * tasks.len() as i64 <= MOST_CELLS {
            for time in times {
                let usage = |task: &Task| {
                    let covers =
                        self.formula.and([task.start.at_most(time), task.start.at_least(time - task.length + 1)]);
                    (task.usage, covers)
                };
                let terms = steps(&tasks.iter().map(usage).collect::<Vec<_>>());
                if is_tight {
                    let terms = terms.iter().map(|term| term.times(-1)).collect();
                    self.defer(Global::Sum { guard: Bit::TRUE, terms, limit: spare - capacity });
                }
                self.defer(Global::Sum { guard: Bit::TRUE, terms, limit: capacity });
            }
        }
        self.defer(Global::Resource(Resource { tasks, capacity, is_tight }));
    }
}

fn horizon(tasks: &[Task]) -> std::ops::Range<i64> {
    let first = tasks.iter().map(|task| task.start.min()).min().unwrap_or(0);
    first..tasks.iter().map(|task| task.start.max() + task.length).max().unwrap_or(0)
}

/// Two boxes that cannot fit side by side are kept apart along the other axis alone. That holds whatever their widths.
fn lift(separations: &mut Separations) {
    let is_flat = |corner: &Corner| corner[0] == corner[1];
    let corners = separations.keys().flatten().filter(|corner| !is_flat(corner));
    let owners: FxHashMap<Var, Corner> = corners.flat_map(|&corner| corner.map(|var| (var, corner))).collect();
    for (pair, lengths) in separations.clone().into_iter().filter(|it| is_flat(&it.0[0])) {
        let [Some(&a), Some(&b)] = pair.map(|corner| owners.get(&corner[0])) else { continue };
        if let Some(axis) = (0..2).find(|&axis| [a[axis], b[axis]] == pair.map(|corner| corner[0]) && a < b) {
            let sizes = lengths.map(|length| [0, 1].map(|at| if at == axis { length[0] } else { MODEST }));
            separations.entry([a, b]).or_insert(sizes);
        }
    }
}

/// The two boxes that a disjunction keeps apart, and their sizes.
fn separation(options: &[Difference]) -> Option<([Corner; 2], [[i64; 2]; 2])> {
    let mut axes = BTreeMap::<[Var; 2], IntSet>::new();
    for (pair, allowed) in options {
        let all = axes.get(pair).map_or_else(|| allowed.clone(), |others| others.union(allowed));
        axes.insert(*pair, all);
    }
    let lengths = |(&pair, allowed): (&[Var; 2], &IntSet)| {
        let &(low, high) = allowed.complement().runs().iter().find(|gap| gap.0 <= 0 && gap.1 >= 0)?;
        Some((pair, [1 - low.max(-MODEST), high.min(MODEST) + 1]))
    };
    match axes.iter().map(lengths).collect::<Option<Vec<_>>>()?[..] {
        [(x, widths)] => Some((x.map(|x| [x, x]), widths.map(|width| [width, 1]))),
        [(x, widths), (y, heights)] if x[0] != y[0] && x[1] != y[1] => {
            Some(([0, 1].map(|at| [x[at], y[at]]), [0, 1].map(|at| [widths[at], heights[at]])))
        }
        _ => None,
    }
}

/// The lists of differences of which one must hold.
fn disjunctions(model: &Model) -> Vec<Vec<Difference>> {
    let shapes = model.constraints.iter().filter(|it| it.mode == Mode::Always).map(|it| &it.shape);
    // The variables that are the first of two others less the second.
    let mut gaps = FxHashMap::<Var, [Var; 2]>::default();
    for shape in shapes.clone() {
        if let Shape::Linear(Linear { terms, lits, relation: Relation::Equal, total: 0 }) = shape
            && let ([(p, a), (q, b), (r, gap)], []) = (&terms[..], &lits[..])
            && *p == -q
            && p.abs() == r.abs()
        {
            gaps.insert(*gap, if p == r { [*b, *a] } else { [*a, *b] });
        }
    }
    let of_gap = |var: Var, set: &IntSet| Some(oriented(*gaps.get(&var)?, set));
    let meaning = |shape: &Shape| match shape {
        Shape::In(var, set) => of_gap(*var, set),
        Shape::Linear(Linear { terms, lits, relation: Relation::AtMost, total }) => match (&terms[..], &lits[..]) {
            (&[(1, a), (-1, b)] | &[(-1, b), (1, a)], []) => Some(oriented([a, b], &IntSet::range(i64::MIN, *total))),
            _ => None,
        },
        _ => None,
    };
    let mut effects = FxHashMap::<Lit, Difference>::default();
    // A truth has two values, and so several ways to be written.
    let plain =
        |lit: Lit| lit.values().intersection(model.domain(lit.var)).only().map_or(lit, |value| Lit::is(lit.var, value));
    let (mut found, mut conditional) = (vec![], vec![]);
    for constraint in &model.constraints {
        let Some((pair, allowed)) = meaning(&constraint.shape) else { continue };
        match constraint.mode {
            Mode::Always => found.push(vec![(pair, allowed)]),
            Mode::If(lit) => {
                conditional.push((!lit, (pair, allowed.clone())));
                effects.entry(plain(lit)).or_insert((pair, allowed));
            }
            Mode::Iff(lit) => {
                effects.extend([(plain(!lit), (pair, allowed.complement())), (plain(lit), (pair, allowed))]);
            }
        }
    }
    if gaps.is_empty() && effects.is_empty() {
        return vec![];
    }
    let effect = |&lit: &Lit| of_gap(lit.var, &lit.values()).or_else(|| effects.get(&plain(lit)).cloned());
    found.extend(conditional.into_iter().filter_map(|(excuse, rule)| Some(vec![effect(&excuse)?, rule])));
    found.extend(
        shapes.filter_map(|it| if let Shape::Clause(lits) = it { lits.iter().map(effect).collect() } else { None }),
    );
    found
}

fn oriented([a, b]: [Var; 2], allowed: &IntSet) -> Difference {
    let negated = |end: i64| if end == i64::MAX { i64::MIN } else { end.saturating_neg() };
    if a < b {
        ([a, b], allowed.clone())
    } else {
        ([b, a], IntSet::from_runs(allowed.runs().iter().map(|run| (negated(run.1), negated(run.0))).collect()))
    }
}
