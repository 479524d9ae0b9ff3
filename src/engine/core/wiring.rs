//! Which propagators watch which variables.

use super::Event;
use super::propagator::Propagator;
use crate::engine::lists::Lists;
use crate::model::Var;
use crate::stop::{Stop, Stopped};

const EVENTS: usize = Event::Never as usize + 1;

#[derive(Default)]
pub struct Wiring {
    /// By propagator.
    scopes: Lists<Var>,
    /// By [`slot`], so that those which an event wakes are contiguous.
    watchers: Lists<u32>,
}

#[inline]
fn slot(var: Var, event: Event) -> usize {
    EVENTS * var as usize + event as usize
}

impl Wiring {
    /// Watches for [`Event::Never`] are left out unless it `has_mentions`.
    pub fn new(
        propagators: &[Box<dyn Propagator>],
        variables: usize,
        has_mentions: bool,
        stop: &Stop,
    ) -> Result<Self, Stopped> {
        let (mut scopes, mut watches) = (Lists::default(), vec![]);
        for (number, propagator) in (0..).zip(propagators) {
            stop.check()?;
            let start = watches.len();
            propagator.watch(&mut |var, event| {
                watches.extend((has_mentions || event != Event::Never).then_some((slot(var, event) as u32, number)));
            });
            scopes.push(watches[start..].iter().map(|watch| watch.0 / EVENTS as u32));
        }
        Ok(Self { scopes, watchers: Lists::grouped(EVENTS * variables, &watches) })
    }

    pub fn scope(&self, propagator: u32) -> &[Var] {
        &self.scopes[propagator as usize]
    }

    #[inline]
    pub fn woken_by(&self, var: Var, event: Event) -> &[u32] {
        self.watchers.joined(slot(var, Event::Changed)..slot(var, event) + 1)
    }

    /// All the propagators that name the variable.
    pub fn mentions(&self, var: Var) -> &[u32] {
        self.woken_by(var, Event::Never)
    }
}
