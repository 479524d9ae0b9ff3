//! Composite unknowns: the list that each stands for, and the truths that make its parts spell one.

use super::Symbolic;
use super::form::{Form, Guarded};
use crate::compile::term::{Id, PredicateKind};
use crate::eval::{Block, Composite, Layout, Scheme, Slots};
use crate::int_set::IntSet;
use crate::model::{Automaton, Figure, Graph, Rows};
use crate::value::{Coding, Collection, Family, Routes, Value};
use std::sync::Arc;

impl Symbolic<'_> {
    /// Makes the symbol of each composite a form over its parts.
    pub(super) fn open_composites(&mut self) {
        let puzzle = self.puzzle;
        let wholes = puzzle.groups.iter().filter(|group| !group.parts.is_empty());
        for unknown in wholes.flat_map(|group| group.unknowns.clone()) {
            if let Some(Composite { layout, parts, .. }) = puzzle.composite(unknown) {
                let form = self.view(layout, &parts.clone().map(Id::of_symbol).collect::<Vec<_>>());
                self.stand_for(Id::of_symbol(unknown), form);
            }
        }
    }

    fn view(&mut self, Layout { collection, scheme }: &Layout, parts: &[Id]) -> Form {
        let mut items: Vec<Guarded> = match (scheme, &collection.family) {
            (Scheme::Slots(slots), _) => {
                let guards = self.filled(slots, parts);
                guards
                    .into_iter()
                    .zip(parts)
                    .map(|(guard, &part)| (guard, self.slot(slots, collection, part)))
                    .collect()
            }
            (Scheme::Labels, _) => self.groups(collection, parts),
            (Scheme::Blocks(blocks), _) => {
                parts.iter().zip(blocks).map(|(&part, block)| (part, block.group(collection))).collect()
            }
            (Scheme::Steps, Family::Paths(routes)) => {
                let visits = (0..routes.cells).map(|cell| (self.visits(routes, parts, cell), collection.item(cell)));
                return Form::Unordered(visits.collect());
            }
            _ => {
                let mut items = vec![];
                for (position, &part) in parts.iter().enumerate() {
                    let times = 1..=self.terms[part].range.max();
                    items.extend(times.map(|times| (self.terms.at_least(part, times), collection.item(position))));
                }
                items
            }
        };
        items.retain(|item| item.0 != Id::FALSE);
        Form::Sparse(items.into())
    }

    /// Whether each slot holds an item.
    fn filled(&mut self, slots: &Slots, parts: &[Id]) -> Vec<Id> {
        let is_filled = |&part: &Id| slots.absent.map_or(Id::TRUE, |absent| self.terms.at_least(part, absent + 1));
        let guards: Vec<Id> = parts.iter().map(is_filled).collect();
        self.terms.note_ladder(&guards);
        guards
    }

    /// The item in a slot, which is arbitrary if there is none.
    fn slot(&mut self, slots: &Slots, collection: &Collection, part: Id) -> Value {
        if !slots.holds_positions && (slots.absent.is_none() || slots.domain.coding == Coding::Integer) {
            return part.into();
        }
        let item = |code| slots.item(code, collection).unwrap_or_else(|| collection.item(0));
        let items: Vec<Value> = self.terms[part].range.iter().map(item).collect();
        self.terms.recoded(part, &items).expect("a layout's equal items are written alike").into()
    }

    fn groups(&mut self, collection: &Collection, labels: &[Id]) -> Vec<Guarded> {
        let mut groups = vec![];
        for label in 1..=collection.sizes.max() {
            let members: Vec<Id> = labels.iter().map(|&part| self.terms.is(part, label)).collect();
            let exists = if label <= collection.sizes.min() { Id::TRUE } else { self.terms.any(members.clone()) };
            groups.push((exists, self.list(members.into_iter().zip(collection.items.iter()).collect())));
        }
        self.terms.note_ladder(&groups.iter().map(|group| group.0).collect::<Vec<_>>());
        groups
    }

    fn visits(&mut self, routes: &Routes, steps: &[Id], cell: usize) -> Id {
        let steps = routes.links[cell].iter().map(|link| steps[link.1]);
        if routes.ends.contains(&cell) { Id::TRUE } else { self.terms.any(steps.collect()) }
    }

    /// Whether the parts spell a member. Like any truth, it may leave the rest to the evaluator.
    pub(super) fn is_spelt(&mut self, Composite { layout, parts, .. }: &Composite) -> Id {
        self.trace.unlisted = true;
        let (Layout { collection, scheme }, parts) = (&**layout, parts.clone().map(Id::of_symbol).collect::<Vec<_>>());
        let truths = match (scheme, &collection.family) {
            (Scheme::Slots(slots), _) => self.spelt_by_slots(slots, collection, &parts),
            (Scheme::Labels, _) => self.spelt_by_labels(collection, &parts),
            (Scheme::Blocks(blocks), _) => self.spelt_by_blocks(blocks, collection, &parts),
            (Scheme::Steps, Family::Paths(routes)) => self.spelt_by_steps(routes, &collection.sizes, &parts),
            _ => self.spelt_by_tallies(collection, &parts),
        };
        let truth = self.terms.all(truths.unwrap_or_else(|| vec![Id::OPAQUE]));
        self.trace.opaque |= self.terms[truth].opaque;
        truth
    }

    fn spelt_by_slots(&mut self, slots: &Slots, collection: &Collection, parts: &[Id]) -> Option<Vec<Id>> {
        let guards = self.filled(slots, parts);
        let mut truths: Vec<Id> = guards.windows(2).map(|pair| self.terms.implies(pair[1], pair[0])).collect();
        truths.push(self.total_within(&guards, 0, &collection.sizes)?);
        match &collection.family {
            Family::Subsets | Family::Multisets => {
                let stride = i64::from(collection.family == Family::Subsets);
                for (at, (&guard, &part)) in guards.iter().zip(parts).enumerate() {
                    // The least position that the slot may hold, which is all that tells it from an equal item.
                    let before = if at == 0 { self.terms.integer(1 - stride) } else { parts[at - 1] };
                    let mut fits = vec![];
                    if at > 0 {
                        fits.push(self.terms.difference_within(part, before, &IntSet::range(stride, i64::MAX))?);
                    }
                    if collection.has_repeats() {
                        let earlier = |code: i64| {
                            collection.earlier_equal(code.max(1) as usize - 1).map_or(0, |at| at as i64 + 1)
                        };
                        let earlier = self.terms.mapped(part, self.terms[part].sort, earlier);
                        fits.push(self.terms.difference_within(
                            before,
                            earlier,
                            &IntSet::range(1 - stride, i64::MAX),
                        )?);
                    }
                    let fits = self.terms.all(fits);
                    truths.push(self.terms.implies(guard, fits));
                }
            }
            Family::Permutations => {
                let mut items: Vec<Value> = collection.items.iter().collect();
                items.sort();
                truths.push(self.sorts_to(&parts.iter().map(|&part| (Id::TRUE, part)).collect::<Vec<_>>(), &items)?);
            }
            Family::Paths(routes) => {
                truths.extend(self.walks(slots, collection, routes, parts)?);
                let cells: Vec<Guarded> =
                    guards.iter().zip(parts).map(|(&guard, &part)| (guard, part.into())).collect();
                truths.push(self.distinct(&cells)?);
            }
            Family::Lists | Family::Partitions => {}
        }
        Some(truths)
    }

    /// That the slots go from cell to cell, and start and end where they should.
    fn walks(&mut self, slots: &Slots, paths: &Collection, routes: &Routes, parts: &[Id]) -> Option<Vec<Id>> {
        let code = |cell: Value| Some(slots.domain.coding.encode(&cell)?.max(slots.domain.codes.min()));
        let codes: Vec<i64> = paths.items.iter().map(code).collect::<Option<_>>()?;
        let last =
            (0..routes.cells).filter(|&cell| routes.may_end(&[cell])).map(|cell| codes[cell]).chain(slots.absent);
        let last: IntSet = last.collect();
        let mut moves: Vec<[i64; 2]> =
            slots.absent.iter().flat_map(|&absent| last.iter().map(move |it| [it, absent])).collect();
        for cell in 0..routes.cells {
            moves.extend(routes.onward(&[cell]).map(|next| [codes[cell], codes[next]]));
        }
        moves.sort_unstable();
        let rows = Arc::new(Rows { width: 2, cells: moves.concat() });
        let first = routes.onward(&[]).map(|cell| codes[cell]).collect();
        let mut truths = vec![self.terms.within(*parts.first()?, &first), self.terms.within(*parts.last()?, &last)];
        for pair in parts.windows(2) {
            let is_move = |this: &mut Self| this.terms.predicate(pair.to_vec(), PredicateKind::Table(rows.clone()));
            truths.push(if moves.is_empty() { Id::FALSE } else { is_move(self) });
        }
        Some(truths)
    }

    /// An item is chosen only if an equal one before it could not have been, with nothing chosen in between.
    fn spelt_by_tallies(&mut self, collection: &Collection, tallies: &[Id]) -> Option<Vec<Id>> {
        let mut truths = vec![self.total_within(tallies, 0, &collection.sizes)?];
        let chosen: Vec<Id> = tallies.iter().map(|&tally| self.terms.at_least(tally, 1)).collect();
        for position in 0..chosen.len() {
            if let Some(earlier) = collection.earlier_equal(position) {
                let excuses = &chosen[earlier + usize::from(collection.family == Family::Multisets)..position];
                let excused = self.terms.any(excuses.to_vec());
                truths.push(self.terms.implies(chosen[position], excused));
            }
        }
        Some(truths)
    }

    /// The labels are a restricted growth string. The automaton's state is the number of groups so far.
    fn spelt_by_labels(&mut self, collection: &Collection, labels: &[Id]) -> Option<Vec<Id>> {
        let most = collection.sizes.max();
        let moves = |groups: i64| (1..=most.min(groups + 1)).map(|label| (label, label.max(groups) as u32)).collect();
        let accepting = (0..=most).map(|groups| collection.sizes.contains(groups)).collect();
        let automaton = Automaton { transitions: (0..=most).map(moves).collect(), accepting };
        let mut truths = vec![self.terms.predicate(labels.to_vec(), PredicateKind::Automaton(Arc::new(automaton)))];
        for position in 0..labels.len() {
            truths.push(match collection.earlier_equal(position) {
                Some(earlier) if earlier + 1 == position => {
                    self.terms.difference_within(labels[position], labels[earlier], &IntSet::range(0, i64::MAX))?
                }
                Some(_) => Id::OPAQUE,
                None => Id::TRUE,
            });
        }
        Some(truths)
    }

    /// An exact cover. Of two equal items side by side, the second is in no earlier group than the first.
    fn spelt_by_blocks(&mut self, blocks: &[Block], collection: &Collection, parts: &[Id]) -> Option<Vec<Id>> {
        let (count, mut truths) = (collection.items.len(), vec![]);
        let holding = |position: usize| blocks.iter().zip(parts).filter(move |it| it.0.has(position));
        for position in 0..count {
            let own: Vec<Id> = holding(position).map(|it| *it.1).collect();
            truths.push(self.total_within(&own, 0, &IntSet::single(1))?);
            match collection.earlier_equal(position) {
                Some(earlier) if earlier + 1 == position => {
                    let start = |at, sign: i64| holding(at).map(move |it| (sign * it.0.first() as i64, *it.1));
                    let lead = self.terms.sum(start(position, 1).chain(start(earlier, -1)), 0)?;
                    truths.push(self.terms.at_least(lead, 0));
                }
                Some(_) => truths.push(Id::OPAQUE),
                None => {}
            }
        }
        if collection.sizes.len() < count as u64 {
            truths.push(self.total_within(parts, 0, &collection.sizes)?);
        }
        Some(truths)
    }

    fn spelt_by_steps(&mut self, routes: &Routes, lengths: &IntSet, steps: &[Id]) -> Option<Vec<Id>> {
        let (graph, [from, to]) = (Arc::new(Graph::new(routes.links.len(), routes.edges.clone())), routes.ends);
        let figure = PredicateKind::Edges(graph, Figure::Path(from as u32, to as u32));
        let mut truths = vec![self.terms.predicate(steps.to_vec(), figure)];
        if lengths.only() == Some(routes.cells as i64) {
            for cell in (0..routes.cells).filter(|cell| !routes.ends.contains(cell)) {
                let own: Vec<Id> = routes.links[cell].iter().map(|link| steps[link.1]).collect();
                truths.push(self.total_within(&own, 0, &IntSet::single(2))?);
            }
        } else if lengths.len() < routes.cells as u64 {
            truths.push(self.total_within(steps, routes.spare_cells(), lengths)?);
        }
        Some(truths)
    }

    fn total_within(&mut self, terms: &[Id], constant: i64, totals: &IntSet) -> Option<Id> {
        let total = self.terms.sum(terms.iter().map(|&term| (1, term)), constant)?;
        Some(self.terms.within(total, totals))
    }
}
