//! The breakpoint bound, for moves that carry whole runs of a row along, as reversals and rotations do.
//!
//! A *link* is two neighbours in a row of variables, or one of its ends alone. It is *sound* if it holds values that some
//! link of a goal state does, or that moves can carry there. Each action carries most links to links, and so can mend
//! only the few others.

use crate::engine::plan::packing::{Field, Layout};
use crate::model::moves::{Change, MoveModel, Source, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The most values of a variable, and the most entries to go through, for which it is tried.
const VALUES: usize = 1 << 7;
const WORK: usize = 1 << 20;

pub struct Breakpoints {
    /// The two fields, which are the same for an end, and the first of the link's entries in `is_broken`.
    links: Vec<(Field, Field, usize)>,
    values: usize,
    is_broken: Vec<u8>,
    /// By the number of broken links, the least cost of mending them.
    costs: Vec<u64>,
}

/// How an action carries a link: the table for each of the later values, and whether they have changed sides.
type Carriage<'a> = ([Option<&'a [u64]>; 2], bool);

impl Breakpoints {
    /// The best bound for the start, among the families and the ways of ending a row.
    pub fn of(model: &MoveModel, goals: &[Vec<u64>], layout: &Layout) -> Option<Self> {
        let (changes, mut rows) = (model.changes()?, BTreeMap::<usize, Vec<Var>>::new());
        for (index, variable) in model.variables.iter().enumerate().filter(|it| it.1.top < VALUES as u64) {
            rows.entry(variable.family).or_default().push(index);
        }
        let (changes, start): (Vec<&Change>, Box<[u64]>) =
            (changes.iter().map(|it| it.1).collect(), layout.pack(&model.start));
        let effects: usize = changes.iter().map(|change| change.effects.len()).sum();
        let is_fit = |row: &Vec<Var>| row.len() > 2 && effects * model.variables[row[0]].top as usize <= WORK;
        let candidates = rows.into_values().filter(is_fit).flat_map(|row| {
            let (first, last) = (row[0], row[row.len() - 1]);
            let endings = [
                vec![],
                vec![(first, first)],
                vec![(last, last)],
                vec![(first, first), (last, last)],
                vec![(last, first)],
            ];
            endings.map(|ends| row.windows(2).map(|pair| (pair[0], pair[1])).chain(ends).collect::<Vec<_>>())
        });
        let bounds = candidates.filter_map(|links| Self::new(&links, &changes, model, goals, layout));
        bounds.max_by_key(|it| (it.bound(&start), it.costs.last().copied())).filter(|best| best.bound(&start) > 1)
    }

    fn new(
        links: &[(Var, Var)],
        changes: &[&Change],
        model: &MoveModel,
        goals: &[Vec<u64>],
        layout: &Layout,
    ) -> Option<Self> {
        let (carriages, (cost, mended)) = carriages(links, changes)?;
        let values = model.variables[links[0].0].top as usize + 1;
        (carriages.len() * values * values <= WORK).then_some(())?;
        // The links within the row share a table, and each end has one after that.
        let mut tables = (1..).map(|table| table * values * values);
        let firsts: Vec<usize> =
            links.iter().map(|link| if link.0 == link.1 { tables.next() } else { Some(0) }).collect::<Option<_>>()?;
        let mut is_broken = vec![1; tables.next()?];
        for (goal, (link, first)) in goals.iter().flat_map(|goal| links.iter().zip(&firsts).map(move |it| (goal, it))) {
            is_broken[first + goal[link.0] as usize * values + goal[link.1] as usize] = 0;
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (&(tables, is_turned), pair) in
                carriages.iter().flat_map(|it| (0..values * values).map(move |pair| (it, pair)))
            {
                let sides = if is_turned { [pair % values, pair / values] } else { [pair / values, pair % values] };
                let [a, b] = [0, 1].map(|side| tables[side].map_or(sides[side], |table| table[sides[side]] as usize));
                if is_broken[pair] > is_broken[a * values + b] {
                    (is_broken[pair], has_grown) = (0, true);
                }
            }
        }
        let least_cost =
            |broken: usize| (broken as u128 * u128::from(cost)).div_ceil(mended.into()).try_into().unwrap_or(u64::MAX);
        let fields =
            links.iter().zip(firsts).map(|(link, first)| (layout.fields[link.0], layout.fields[link.1], first));
        Some(Breakpoints {
            links: fields.collect(),
            values,
            is_broken,
            costs: (0..=links.len()).map(least_cost).collect(),
        })
    }

    pub fn links(&self) -> u64 {
        self.links.len() as u64
    }

    #[inline]
    pub fn bound(&self, state: &[u64]) -> u64 {
        let entry = |&(a, b, first): &(Field, Field, usize)| {
            first + a.get(state) as usize * self.values + b.get(state) as usize
        };
        self.costs[self.links.iter().map(|link| usize::from(self.is_broken[entry(link)])).sum::<usize>()]
    }
}

/// The ways in which the changes carry links, and the least cost for so many links mended. None if they mend none.
fn carriages<'a>(links: &[(Var, Var)], changes: &[&'a Change]) -> Option<(FxHashSet<Carriage<'a>>, (u64, u64))> {
    let numbers: FxHashMap<(Var, Var), usize> = links.iter().copied().zip(0..).collect();
    let (mut carriages, mut cheapest) = (FxHashSet::default(), None::<(u64, u64)>);
    for change in changes {
        let origin =
            |target: Var| match change.effects.binary_search_by_key(&target, |it| it.0).map(|at| &change.effects[at].1)
            {
                Err(_) => Some((target, None)),
                Ok(Source::Copy(from)) => Some((*from, None)),
                Ok(Source::Table(from, table)) => Some((*from, Some(&**table))),
                Ok(Source::Constant(_)) => None,
            };
        let mut is_carried = vec![false; links.len()];
        for (link, (a, b)) in links.iter().filter_map(|link| Some((link, (origin(link.0)?, origin(link.1)?)))) {
            let is_turned = !numbers.contains_key(&(a.0, b.0));
            let Some(&earlier) = numbers.get(&if is_turned { (b.0, a.0) } else { (a.0, b.0) }) else { continue };
            if link.0 != link.1 && a.0 != b.0 {
                carriages.insert(([a.1, b.1], is_turned));
                is_carried[earlier] = true;
            } else {
                is_carried[earlier] |= (a, b) == ((link.0, None), (link.1, None));
            }
        }
        let mended = is_carried.iter().filter(|&&is_carried| !is_carried).count() as u64;
        let is_cheaper = |(cost, links): (u64, u64)| {
            u128::from(change.cost) * u128::from(links) < u128::from(cost) * u128::from(mended)
        };
        if mended > 0 && cheapest.is_none_or(is_cheaper) {
            cheapest = Some((change.cost, mended));
        }
    }
    Some((carriages, cheapest?))
}
