//! From the codes of the parts to the list that they spell, and back.

use super::{Layout, Scheme, Slots, blocks};
use crate::value::{Family, Routes, Value};

/// The code of a part, by its place among them.
type Codes<'a> = dyn FnMut(usize) -> Option<i64> + 'a;

/// So many blocks are passed over at once if none is chosen.
const STRETCH: usize = if cfg!(test) { 2 } else { 16 };

impl Layout {
    /// `None` if the parts spell no member, or if one has no code. It stops asking as soon as it knows that.
    pub fn read(&self, code: &mut Codes) -> Option<Value> {
        let picks = match (&self.scheme, &self.collection.family) {
            (Scheme::Labels, _) => return self.read_labels(code),
            (Scheme::Slots(slots), Family::Lists) => return self.read_list(slots, code),
            (Scheme::Blocks(all), _) => {
                let is_chosen = |part| Some(code(part)? != 0);
                let labels = blocks::labels(all, self.collection.items.len(), 0..all.len(), is_chosen)?;
                return self.read_labels(&mut |position| Some(labels[position] as i64 + 1));
            }
            (Scheme::Slots(slots), _) => self.read_slots(slots, code),
            (Scheme::Steps, Family::Paths(routes)) => read_steps(routes, code),
            _ => self.read_tallies(code),
        }?;
        self.collection.is_whole(&picks).then(|| self.collection.member(&picks))
    }

    /// Any item may follow any other, so there is no need to find their picks.
    fn read_list(&self, slots: &Slots, code: &mut Codes) -> Option<Value> {
        let (collection, mut items) = (&self.collection, Vec::with_capacity(self.parts()));
        for slot in 0..self.parts() {
            let item = slots.item(code(slot)?, collection);
            (if item.is_some() { items.len() == slot } else { collection.sizes.contains(items.len() as i64) })
                .then(|| items.extend(item))?;
        }
        Some(items.into())
    }

    /// The same, from the code of every part. It is much quicker on thousands of blocks.
    pub fn read_all(&self, codes: &[i64]) -> Option<Value> {
        let Scheme::Blocks(all) = &self.scheme else { return self.read(&mut |part| Some(codes[part])) };
        let stretches = codes.chunks(STRETCH).enumerate().filter(|it| it.1 != [0; STRETCH]);
        let candidates = stretches.flat_map(|(number, own)| number * STRETCH..number * STRETCH + own.len());
        let labels = blocks::labels(all, self.collection.items.len(), candidates, |part| Some(codes[part] != 0))?;
        self.read_labels(&mut |position| Some(labels[position] as i64 + 1))
    }

    fn read_slots(&self, slots: &Slots, code: &mut Codes) -> Option<Vec<usize>> {
        let (collection, mut picks) = (&self.collection, Vec::with_capacity(self.parts()));
        for slot in 0..self.parts() {
            let code = code(slot)?;
            let Some(item) = slots.item(code, collection) else {
                collection.is_whole(&picks).then_some(())?;
                continue;
            };
            let is_it = |&pick: &usize| picks.len() == slot && (!slots.holds_positions || pick as i64 + 1 == code);
            picks.push(collection.pick_of(&picks, &item).filter(is_it)?);
        }
        Some(picks)
    }

    fn read_tallies(&self, code: &mut Codes) -> Option<Vec<usize>> {
        let (collection, mut picks) = (&self.collection, vec![]);
        for position in 0..self.parts() {
            for _ in 0..code(position)? {
                picks.push(collection.pick_of(&picks, &collection.item(position)).filter(|&pick| pick == position)?);
            }
        }
        Some(picks)
    }

    fn read_labels(&self, code: &mut Codes) -> Option<Value> {
        let (collection, mut labels, mut groups) = (&self.collection, vec![], Vec::<Vec<Value>>::new());
        for position in 0..collection.items.len() {
            let label = code(position)? as usize - 1;
            groups.extend((label == groups.len()).then(Vec::new));
            groups.get_mut(label)?.push(collection.item(position));
            labels.push(label);
        }
        let partition =
            collection.sizes.contains(groups.len() as i64).then(|| Value::list(groups.into_iter().map(Value::from)));
        partition.filter(|it| !collection.has_repeats() || collection.labels_of(it) == Some(labels))
    }

    /// The codes of the parts that spell a value, if it is a member.
    pub fn spell(&self, list: &Value) -> Option<Vec<i64>> {
        let (collection, mut codes) = (&self.collection, vec![0; self.parts()]);
        match (&self.scheme, &collection.family) {
            (Scheme::Labels, _) => codes = collection.labels_of(list)?.iter().map(|&label| label as i64 + 1).collect(),
            (Scheme::Blocks(all), _) => {
                blocks::chosen(all, &collection.labels_of(list)?)?.into_iter().for_each(|part| codes[part] = 1);
            }
            (Scheme::Slots(slots), _) => {
                let code = |pick: usize| {
                    let own = if slots.holds_positions { (pick + 1).into() } else { collection.item(pick) };
                    // A `blank` among the items is like the one that stands for an empty slot.
                    Some(slots.domain.coding.encode(&own)?.max(slots.domain.codes.min()))
                };
                codes = collection.picks_of(list)?.into_iter().map(code).collect::<Option<_>>()?;
                codes.resize(self.parts(), slots.absent.unwrap_or(0));
            }
            (Scheme::Steps, Family::Paths(routes)) => {
                let nodes = [&routes.ends[..1], &collection.picks_of(list)?, &routes.ends[1..]].concat();
                for pair in nodes.windows(2) {
                    routes.links[pair[0]].iter().filter(|link| link.0 == pair[1]).for_each(|link| codes[link.1] = 1);
                }
            }
            _ => collection.picks_of(list)?.into_iter().for_each(|pick| codes[pick] += 1),
        }
        Some(codes)
    }
}

/// Follows the one step that leads on from each node, and then sees that there are no others.
fn read_steps(routes: &Routes, code: &mut Codes) -> Option<Vec<usize>> {
    let (mut nodes, mut is_read) = (vec![routes.ends[0]], vec![false; routes.edges.len()]);
    while let Some(&node) = nodes.last().filter(|&&node| node != routes.ends[1]) {
        let mut onward = None;
        for &(next, edge) in &routes.links[node] {
            if !std::mem::replace(&mut is_read[edge], true) && code(edge)? != 0 && onward.replace(next).is_some() {
                return None;
            }
        }
        nodes.push(onward?);
    }
    nodes.retain(|&node| node < routes.cells);
    (0..is_read.len()).all(|edge| is_read[edge] || code(edge) == Some(0)).then_some(nodes)
}
