//! Says each constraint of a model as sets of options.

use super::Matrix;
use super::chains::Circuit;
use super::naming::{Naming, Tile};
use super::relation::Relation;
use super::switches::Survey;
use crate::engine::core::Store;
use crate::engine::lists::Lists;
use crate::engine::search::tuples::Tabulator;
use crate::model::{self, Constraint, Cover, Linear, Lit, Mode, Model, Origin, Role, Shape, Var};
use crate::stop::Stop;

/// Values in all domains together.
const FACTS: u64 = 1 << 16;
/// Pairs of values in all relations together.
const PAIRS: u64 = 1 << 20;
/// Members in all sets together.
const MEMBERS: usize = 1 << 20;

/// `None` if some constraint cannot be said so, or the flag is raised.
pub fn matrix(model: &Model, store: &Store, stop: &Stop) -> Option<Matrix> {
    let vars = 0..model.variables.len() as Var;
    if vars.clone().any(|var| !store.is_listed(var)) || vars.clone().map(|var| store.size(var)).sum::<u64>() > FACTS {
        return None;
    }
    let (mut tiles, mut grouped, mut paired, mut pairs) = (vec![], vec![], vec![], 0);
    for constraint in model.constraints.iter().filter(|constraint| constraint.origin != Origin::Implied) {
        stop.check().ok()?;
        match (&constraint.shape, constraint.mode) {
            (Shape::Choice { selector, lits, subsets }, Mode::Always) => {
                tiles.push(Tile { selector: *selector, lits, subsets });
            }
            _ if is_grouped(constraint, store) => grouped.push(&constraint.shape),
            _ => {
                let mut open = constraint.scope();
                open.retain(|&var| !store.is_fixed(var));
                let vars = match open[..] {
                    [] => continue,
                    [only] => [only, only],
                    [first, second] => [first, second],
                    _ => return None,
                };
                pairs += store.size(vars[0]) * store.size(vars[1]);
                paired.push(Some((constraint, vars)).filter(|_| pairs <= PAIRS)?);
            }
        }
    }
    let mut tabulator = Tabulator::new(store);
    let relation = |(constraint, vars)| stop.check().ok().and(Relation::new(constraint, vars, store, &mut tabulator));
    let mut relations: Vec<Relation> = paired.into_iter().map(relation).collect::<Option<_>>()?;
    let is_switch = switches(store, &grouped, &relations, &tiles);
    let naming = Naming::new(store, &mut relations, &tiles, is_switch)?;
    let mut extractor = Extractor::new(&naming);
    for var in vars.filter(|&var| !naming.follows[var as usize] && !naming.is_switch[var as usize]) {
        extractor.add(naming.options_of(var), (1, 1));
    }
    grouped.into_iter().try_for_each(|shape| stop.check().ok().and(extractor.add_shape(shape, store)))?;
    relations.iter().try_for_each(|relation| stop.check().ok().and(extractor.add_relation(relation)))?;
    let Extractor { sets, needs, excludes, dead, circuit, .. } = extractor;
    let members = (0..).zip(&needs).flat_map(|(need, &set)| {
        (0..).zip(&sets[set as usize]).map(move |(position, &option)| (option, (need, position)))
    });
    let meets = Lists::grouped(naming.makes.len(), &members.collect::<Vec<_>>());
    let excludes = Lists::grouped(naming.makes.len(), &excludes);
    let is_visible = model.variables.iter().map(|variable| variable.role == Role::Visible).collect();
    Some(Matrix { naming, sets, needs, excludes, dead, meets, circuit, is_visible })
}

fn switches(store: &Store, grouped: &[&Shape], relations: &[Relation], tiles: &[Tile]) -> Vec<bool> {
    let mut survey = Survey::new(store);
    for shape in grouped {
        match shape {
            Shape::Clause(lits) => survey.note_group(lits, false),
            Shape::Linear(sum) => {
                let (lits, counts) = as_group(sum, store).unwrap_or_default();
                survey.note_group(&lits, counts == (1, 1));
            }
            _ => survey.rule_out(shape.scope()),
        }
    }
    for relation in relations {
        survey.note_relation(relation);
    }
    survey.rule_out(tiles.iter().flat_map(|tile| tile.lits.iter().map(|lit| lit.var).chain([tile.selector])));
    survey.finish()
}

/// Whether the constraint is a number of groups, each with at most one or at least one member picked.
fn is_grouped(constraint: &Constraint, store: &Store) -> bool {
    constraint.mode == Mode::Always
        && match &constraint.shape {
            Shape::Distinct(_) | Shape::Circuit { .. } => true,
            Shape::Clause(lits) => lits.len() > 2,
            Shape::Cover(cover) => cover.counts.iter().all(|count| count.1 <= 1),
            Shape::Linear(sum) => as_group(sum, store).is_some(),
            _ => false,
        }
}

/// The literals that a sum counts, and the least and the most of them that may hold.
fn as_group(sum: &Linear, store: &Store) -> Option<(Vec<Lit>, (u32, u32))> {
    let (mut total, mut counted) = (sum.total, vec![]);
    for &(weight, var) in &sum.terms {
        total -= weight * store.min(var);
        match store.max(var) - store.min(var) {
            0 => {}
            1 => counted.push((weight, Lit::is(var, store.max(var)))),
            _ => return None,
        }
    }
    for &(weight, lit) in &sum.lits {
        match store.truth(lit) {
            Some(truth) => total -= weight * i64::from(truth),
            None => counted.push((weight, lit)),
        }
    }
    let weight = counted.first()?.0;
    let counts = match (sum.relation, weight, total) {
        (model::Relation::Equal, ..) if weight == total => (1, 1),
        (model::Relation::AtMost, 1, 1) => (0, 1),
        (model::Relation::AtMost, -1, -1) => (1, u32::MAX),
        _ => return None,
    };
    counted.iter().all(|term| term.0 == weight).then(|| (counted.iter().map(|term| term.1).collect(), counts))
}

struct Extractor<'a> {
    naming: &'a Naming,
    sets: Lists<u32>,
    needs: Vec<u32>,
    excludes: Vec<(u32, u32)>,
    dead: Vec<u32>,
    circuit: Option<Circuit>,
}

impl<'a> Extractor<'a> {
    fn new(naming: &'a Naming) -> Self {
        Self { naming, sets: Lists::default(), needs: vec![], excludes: vec![], dead: vec![], circuit: None }
    }

    /// Between `min` and `max` of the options are picked, where `min` is 0 or 1 and a `max` above 1 is no limit.
    fn add(&mut self, options: impl IntoIterator<Item = u32>, (min, max): (u32, u32)) {
        let mut options: Vec<u32> = options.into_iter().collect();
        options.sort_unstable();
        let copies = options.chunk_by(PartialEq::eq).filter(|copies| copies.len() > max as usize);
        self.dead.extend(copies.map(|copies| copies[0]));
        options.dedup();
        let set = self.sets.push(options.iter().copied());
        self.needs.extend((min > 0).then_some(set));
        if max == 1 {
            self.excludes.extend(options.iter().map(|&option| (option, set)));
        }
    }

    fn add_shape(&mut self, shape: &Shape, store: &Store) -> Option<()> {
        let naming = self.naming;
        match shape {
            Shape::Distinct(items) => self.add_distinct(items.iter().copied()),
            Shape::Clause(lits) => self.add(lits.iter().flat_map(|&lit| naming.supporters(lit)), (1, u32::MAX)),
            Shape::Linear(sum) => {
                let (lits, counts) = as_group(sum, store)?;
                self.add(lits.iter().flat_map(|&lit| naming.supporters(lit)), counts);
            }
            Shape::Cover(cover) => self.add_cover(cover),
            Shape::Circuit { next, codes } if self.circuit.is_none() => {
                self.add_distinct(next.iter().map(|&var| (var, 0)));
                self.circuit = Some(Circuit::new(next, codes, naming)?);
            }
            _ => return None,
        }
        (self.sets.total() <= MEMBERS).then_some(())
    }

    fn add_distinct(&mut self, items: impl ExactSizeIterator<Item = (Var, i64)>) {
        let (naming, count) = (self.naming, items.len());
        let valued =
            |(var, offset)| naming.facts_of(var).map(move |fact| (naming.facts[fact as usize].1 + offset, fact));
        let mut facts: Vec<(i64, u32)> = items.flat_map(valued).collect();
        facts.sort_unstable();
        let values = facts.chunk_by(|a, b| a.0 == b.0);
        let is_tight = values.clone().count() <= count;
        // A value with one taker excludes nothing, and is no need if the taker is fixed.
        let is_open = |fact: u32| naming.facts_of(naming.facts[fact as usize].0).len() > 1;
        for takers in values.filter(|takers| takers.len() > 1 || is_tight && is_open(takers[0].1)) {
            self.add(takers.iter().flat_map(|taker| naming.makers(taker.1)).copied(), (is_tight.into(), 1));
        }
    }

    fn add_cover(&mut self, cover: &Cover) {
        let mut bringers = vec![];
        for (var, options) in &cover.parts {
            for (fact, items) in
                options.iter().filter_map(|(value, items)| Some((self.naming.fact(*var, *value)?, items)))
            {
                bringers.extend(
                    self.naming.makers(fact).iter().flat_map(|&option| items.iter().map(move |&item| (item, option))),
                );
            }
        }
        for (options, &counts) in Lists::grouped(cover.counts.len(), &bringers).iter().zip(&cover.counts) {
            self.add(options.iter().copied(), counts);
        }
    }

    /// Each fact of either variable excludes the facts of the other that it does not go with.
    fn add_relation(&mut self, relation: &Relation) -> Option<()> {
        let naming = self.naming;
        for side in 0..2 {
            let others = naming.facts_of(relation.vars[1 - side]).start;
            for (rank, fact) in naming.facts_of(relation.vars[side]).enumerate() {
                let clashing = relation.partners(side, rank).filter(|partner| !partner.1);
                let set = self.sets.push(clashing.flat_map(|partner| naming.makers(others + partner.0)).copied());
                let clashing = &self.sets[set as usize];
                for &option in naming.makers(fact).iter().filter(|_| !clashing.is_empty()) {
                    self.excludes.push((option, set));
                    self.dead.extend(clashing.contains(&option).then_some(option));
                }
            }
        }
        (self.sets.total() <= MEMBERS).then_some(())
    }
}
