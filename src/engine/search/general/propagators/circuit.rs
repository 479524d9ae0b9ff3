//! One cycle through all nodes: successors differ, and no chain of them closes early.

use super::{Builder, Conflict, Event, Outcome, Propagator, Scratch, Status, Store, Watch, distinct, member::Member};
use crate::model::{IntSet, Var};

pub fn post(next: &[Var], codes: &[i64], builder: &mut Builder) {
    let set: IntSet = codes.iter().copied().collect();
    for &var in next {
        builder.add(Member { var, set: set.clone() });
    }
    distinct::post(next.iter().map(|&var| (var, 0)).collect(), builder);
    let mut nodes: Vec<(i64, u32)> = codes.iter().copied().zip(0..).collect();
    nodes.sort_unstable();
    builder.add(Chains { next: next.to_vec(), codes: codes.to_vec(), nodes });
}

struct Chains {
    next: Vec<Var>,
    codes: Vec<i64>,
    /// By code.
    nodes: Vec<(i64, u32)>,
}

impl Propagator for Chains {
    fn watch(&self, watch: &mut Watch) {
        self.next.iter().for_each(|&var| watch(var, Event::Fixed));
    }

    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome {
        let count = self.next.len();
        // Each end of a chain knows the other end, and the first knows the number of links.
        let [other_end, links, entered] = scratch.arrays(count);
        other_end.iter_mut().zip(0..).for_each(|(end, node)| *end = node);
        for (from, &var) in self.next.iter().enumerate() {
            let Some(code) = store.fixed(var) else { continue };
            let to =
                self.nodes[self.nodes.binary_search_by_key(&code, |node| node.0).map_err(|_| Conflict)?].1 as usize;
            let (first, last) = (other_end[from] as usize, other_end[to] as usize);
            if std::mem::replace(&mut entered[to], 1) == 1 {
                return Err(Conflict);
            } else if first == to {
                return if links[first] as usize + 1 == count { Ok(Status::Entailed) } else { Err(Conflict) };
            }
            (other_end[first], other_end[last]) = (last as u32, first as u32);
            links[first] += links[to] + 1;
        }
        for first in (0..count).filter(|&node| entered[node] == 0 && links[node] as usize + 1 < count) {
            store.remove(self.next[other_end[first] as usize], self.codes[first])?;
        }
        Ok(Status::Open)
    }

    fn steps(&self, watched: usize) -> usize {
        3 * watched
    }
}
