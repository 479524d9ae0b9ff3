//! Working out terms for given values of their inputs.

use super::{Id, Node, Terms};
use crate::int_set::IntSet;
use num_integer::Integer;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The terms between some inputs and some outputs, in an order in which they can be worked out.
pub struct Probe<'t> {
    terms: &'t Terms,
    /// Each term, with the places of its own inputs in `values`.
    steps: Vec<(&'t Node, SmallVec<[usize; 4]>)>,
    /// The inputs, and then the result of each step.
    values: Vec<i64>,
    places: FxHashMap<Id, usize>,
}

impl<'t> Probe<'t> {
    /// Every path down from an output must end at an input or a constant.
    pub fn new(terms: &'t Terms, inputs: &[Id], outputs: &[Id]) -> Self {
        let mut places: FxHashMap<Id, usize> = inputs.iter().copied().zip(0..).collect();
        let (mut between, mut pending) = (vec![], outputs.to_vec());
        while let Some(id) = pending.pop() {
            places.entry(id).or_insert_with(|| {
                between.push(id);
                pending.extend(terms[id].node.inputs());
                0
            });
        }
        between.sort_unstable();
        places.extend(between.iter().copied().zip(inputs.len()..));
        let step = |&id: &Id| (&terms[id].node, terms[id].node.inputs().iter().map(|input| places[input]).collect());
        Self { terms, steps: between.iter().map(step).collect(), values: vec![0; inputs.len() + between.len()], places }
    }

    /// Where the code of an input or output lies in what [`Self::run`] gives.
    pub fn place(&self, id: Id) -> usize {
        self.places[&id]
    }

    pub fn run(&mut self, inputs: &[i64]) -> &[i64] {
        self.values[..inputs.len()].copy_from_slice(inputs);
        for (at, (node, places)) in self.steps.iter().enumerate() {
            let values = &self.values;
            let (input, mut all) = (|n: usize| values[places[n]], places.iter().map(|&place| values[place]));
            self.values[inputs.len() + at] = match node {
                Node::Constant(value) => *value,
                Node::Sum(terms, constant) => {
                    terms.iter().zip(all).map(|(term, value)| term.0 * value).sum::<i64>() + constant
                }
                Node::In(_, set) => set.contains(input(0)).into(),
                Node::All(_) => all.all(|truth| truth != 0).into(),
                Node::Abs(_) => input(0).abs(),
                Node::Product(..) => input(0) * input(1),
                // One input may depend on another, and values that they cannot have together can make a divisor 0.
                Node::Quotient(..) | Node::Remainder(..) if input(1) == 0 => 0,
                Node::Quotient(..) => Integer::div_floor(&input(0), &input(1)),
                Node::Remainder(..) => input(0).mod_floor(&input(1)),
                Node::Digit { base, place, .. } => input(0) / base.pow(*place) % base,
                Node::Extreme { largest: true, .. } => all.max().unwrap_or(0),
                Node::Extreme { largest: false, .. } => all.min().unwrap_or(0),
                Node::Element(_, items) => input(1 + items.binary_search_by_key(&input(0), |item| item.0).unwrap_or(0)),
                Node::First(truths) => all.position(|truth| truth != 0).unwrap_or(truths.len()) as i64,
                Node::Table(_, table) => self.terms.tables[*table as usize].at(all),
                other => unreachable!("{other:?} has no support, so it can only be an input"),
            };
        }
        &self.values
    }
}

impl Terms {
    /// The ascending codes of each term.
    pub fn axes(&self, ids: &[Id]) -> Vec<Arc<[i64]>> {
        ids.iter().map(|&id| self[id].range.iter().collect()).collect()
    }

    /// A term's code for each combination of the inputs, with the last changing fastest.
    pub fn outputs(&self, id: Id, inputs: &[Id]) -> Vec<i64> {
        let (mut probe, mut outputs) = (Probe::new(self, inputs, &[id]), vec![]);
        let place = probe.place(id);
        let _ = each_combination::<()>(&self.axes(inputs), |codes| {
            outputs.push(probe.run(codes)[place]);
            ControlFlow::Continue(())
        });
        outputs
    }

    /// A truth on one unknown, as that unknown and the codes for which it holds. It tries at most `most` codes.
    pub fn as_filter(&self, truth: Id, most: u64) -> Option<(Id, IntSet)> {
        if let Node::In(base, set) = &self[truth].node
            && let Node::Unknown(_) = self[*base].node
        {
            return Some((*base, set.intersection(&self[*base].range)));
        }
        let unknown = self.sole_unknown(truth, most)?;
        Some((unknown, self[unknown].range.iter().filter(self.test(truth, unknown)).collect()))
    }

    /// The value of a truth, if its logic plainly settles it when some terms have these codes.
    pub fn decided(&self, truth: Id, ids: &[Id], codes: &[i64]) -> Option<bool> {
        let code = |id: Id| ids.iter().position(|&known| known == id).map(|at| codes[at]);
        let test =
            |id: Id| if let Node::In(base, set) = &self[id].node { Some(set.contains(code(*base)?)) } else { None };
        let fails =
            |id: Id| matches!(&self[id].node, Node::All(parts) if parts.iter().any(|&it| test(it) == Some(false)));
        match &self[truth].node {
            Node::In(base, set) if fails(*base) => Some(set.contains(0)),
            _ => test(truth).or(fails(truth).then_some(false)),
        }
    }

    /// Says whether a truth on one unknown holds for a code.
    pub fn test(&self, truth: Id, unknown: Id) -> impl FnMut(&i64) -> bool {
        let mut probe = Probe::new(self, &[unknown], &[truth]);
        let place = probe.place(truth);
        move |&code| probe.run(&[code])[place] != 0
    }
}

/// Visits each choice of one value from every axis, with the last changing fastest.
pub fn each_combination<B>(axes: &[Arc<[i64]>], mut visit: impl FnMut(&[i64]) -> ControlFlow<B>) -> ControlFlow<B> {
    let Some(mut values) = axes.iter().map(|axis| axis.first().copied()).collect::<Option<Vec<_>>>() else {
        return ControlFlow::Continue(());
    };
    let mut places = vec![0; axes.len()];
    loop {
        visit(&values)?;
        let Some(turning) = (0..axes.len()).rfind(|&at| places[at] + 1 < axes[at].len()) else {
            return ControlFlow::Continue(());
        };
        for at in turning..axes.len() {
            places[at] = if at == turning { places[at] + 1 } else { 0 };
            values[at] = axes[at][places[at]];
        }
    }
}
