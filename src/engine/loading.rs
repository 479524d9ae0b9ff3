//! Puts a model into the core.

use super::core::{Core, Layout, Store};
use super::propagators::{for_constraints, for_global};
use crate::cnf::{Encoder, Global, Integer};
use crate::model::{Constraint, Model};
use crate::stop::{Stop, Stopped};

/// A core to be searched with learning off. Only rules on graphs get bits. No domain of the model may be empty.
pub fn for_backtracking(model: &Model, stop: &Stop) -> Result<Core, Stopped> {
    if !model.constraints.iter().any(|constraint| constraint.shape.is_about_graph()) {
        let mut core = Core::default();
        *core.store_mut() = Store::new(&Layout::choose(model, model.variables.iter().map(|it| &it.domain)));
        add_constraints(&mut core, model.constraints.iter(), true, stop)?;
        return Ok(core);
    }
    let mut encoder = Encoder::of_graphs(model, stop)?;
    let mut core = Core::new(encoder.formula.variables(), &encoder.formula.clauses, stop)?;
    *core.store_mut() = Store::new(&Layout::choose(model, encoder.domains.iter()));
    let listed = (0..).zip(&encoder.integers).filter(|it| matches!(it.1, Integer::Listed { .. }));
    listed.for_each(|(var, integer)| core.link(var, integer));
    let whole = add_listeners(&mut core, model, &encoder.globals, stop)?;
    add_constraints(&mut core, whole.into_iter(), true, stop)?;
    add_floors(&mut core, &mut encoder);
    Ok(core)
}

/// Adds an encoder's globals, for learning. Variables get domains only if something needs those.
pub fn add_globals(
    core: &mut Core,
    model: &Model,
    encoder: &Encoder,
    globals: &[(usize, Global)],
    stop: &Stop,
) -> Result<(), Stopped> {
    let whole = add_listeners(core, model, globals, stop)?;
    if core.store().variables() == 0 && !(whole.is_empty() && encoder.bounded().next().is_none()) {
        let is_listed = encoder.integers.iter().map(|integer| matches!(integer, Integer::Listed { .. }));
        *core.store_mut() = Store::new(&encoder.domains.iter().zip(is_listed).collect::<Vec<_>>());
        encoder.bounded().for_each(|var| core.link(var, &Integer::Bounded));
    } else if whole.is_empty() {
        return Ok(());
    }
    for constraint in &whole {
        stop.check()?;
        constraint.scope().into_iter().for_each(|var| core.link(var, &encoder.integers[var as usize]));
    }
    add_constraints(core, whole.into_iter(), false, stop)
}

/// Hands over the bits that the encoder has made for bounds since the last call.
pub fn add_floors(core: &mut Core, encoder: &mut Encoder) {
    for (var, floor, bit) in encoder.new_floors.drain(..) {
        core.link(var, &Integer::Bounded);
        core.add_floor(var, floor, bit);
    }
}

/// Gives the constraints that are to be propagated whole.
fn add_listeners<'a>(
    core: &mut Core,
    model: &'a Model,
    globals: &[(usize, Global)],
    stop: &Stop,
) -> Result<Vec<&'a Constraint>, Stopped> {
    let mut whole = vec![];
    for (position, global) in globals {
        stop.check()?;
        match for_global(global) {
            Some(listener) => _ = core.add_propagator(listener, None),
            None => whole.push(&model.constraints[*position]),
        }
    }
    Ok(whole)
}

fn add_constraints<'a>(
    core: &mut Core,
    constraints: impl Iterator<Item = &'a Constraint>,
    has_mentions: bool,
    stop: &Stop,
) -> Result<(), Stopped> {
    for propagator in for_constraints(constraints, core.store_mut(), stop)? {
        core.add_propagator(propagator, None);
    }
    core.wire(has_mentions, stop)
}
