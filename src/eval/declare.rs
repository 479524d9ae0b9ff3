//! `var` and `state` statements.

use super::composite::Uses;
use super::{
    Composite, Evaluated, Evaluator, Fault, Frame, Group, Interpreter, Layout, Nature, Puzzle, Unknown, are_one,
    parts_of,
};
use crate::diagnostic::{Diagnostic, Halt};
use crate::int_set::IntSet;
use crate::limits;
use crate::program::{Declaration, Expr, GlobalId, Role};
use crate::value::{Coding, Domain, Keys, Map, Value};
use std::cell::OnceCell;
use std::sync::Arc;

/// What a domain is beyond its codes.
#[derive(Clone)]
enum Extent {
    Listed,
    Endless,
    Parts(Arc<Layout>),
}

/// What making the domains of one name needs to know.
struct Needs<'d> {
    global: GlobalId,
    declaration: &'d Declaration,
    /// Clues speak of whole values, so a collection that they are about is listed.
    lists: bool,
    uses: OnceCell<Uses>,
    /// What all domains hold between them.
    stored: usize,
}

impl Puzzle {
    /// Adds the unknowns of one name, and gives the name's value.
    pub(super) fn declare(&mut self, global: GlobalId, declaration: &Declaration, lists: bool) -> Result<Value, Halt> {
        let program = self.program.clone();
        let source = &program.globals[global as usize];
        let (mut evaluator, frame) = (Evaluator::new(self, &[]), &mut Frame::new(declaration.slots));
        let keys = evaluator.keys(declaration, frame)?;
        let count = keys.as_ref().map_or(1, Keys::len);
        if self.unknowns.len() + count > limits::UNKNOWNS {
            return Err(too_many().at(source.span).into());
        }
        let lists = lists || program.givens.iter().any(|given| given.target == global);
        let mut needs = Needs { global, declaration, lists, uses: OnceCell::new(), stored: self.stored_in_domains };
        let (domains, extents) = match &keys {
            Some(keys) if declaration.keys.iter().any(|axis| axis.0.is_some()) => {
                evaluator.domains_by_key(keys, frame, &mut needs)?
            }
            _ => {
                let values = evaluator.constant(&declaration.domain, frame)?;
                std::iter::repeat_n(evaluator.domain(&values, &mut needs)?, count).unzip()
            }
        };
        drop(evaluator);
        self.stored_in_domains = needs.stored;
        let unknowns = self.unknowns.len() as u32..(self.unknowns.len() + count) as u32;
        let group = self.groups.len() as u32;
        let key = |position: usize| keys.as_ref().map(|keys| keys.as_slice()[position].clone());
        let unknown = |(position, domain)| Unknown { group, key: key(position), domain, nature: Nature::Plain };
        self.unknowns.extend(domains.into_iter().enumerate().map(unknown));
        for (unknown, extent) in unknowns.clone().zip(extents) {
            self.unknowns[unknown as usize].nature = match extent {
                Extent::Listed => continue,
                Extent::Endless => Nature::Endless,
                Extent::Parts(layout) => {
                    self.add_parts(unknown, layout, declaration.role).map_err(|it| it.at(declaration.domain.span))?
                }
            };
        }
        let value = match keys {
            Some(keys) => Map::new(keys, unknowns.clone().map(Value::Unknown).collect::<Vec<_>>()).into(),
            None => Value::Unknown(unknowns.start),
        };
        self.groups.push(Group {
            global,
            name: source.name.clone(),
            role: declaration.role,
            parts: unknowns.end..self.unknowns.len() as u32,
            unknowns,
            value: value.clone(),
        });
        Ok(value)
    }

    fn add_parts(&mut self, whole: u32, layout: Arc<Layout>, role: Role) -> Result<Nature, Diagnostic> {
        let (group, first) = (self.unknowns[whole as usize].group, self.unknowns.len());
        if first.saturating_add(layout.parts()) > limits::UNKNOWNS {
            return Err(too_many().note(format!("a list from this collection takes {} of them", layout.parts())));
        }
        let part = |part| Unknown { group, key: None, domain: layout.domain_of(part), nature: Nature::Part(whole) };
        self.unknowns.extend((0..layout.parts()).map(part));
        Ok(Nature::Composite(Composite::new(layout, first as u32..self.unknowns.len() as u32, role).into()))
    }
}

fn too_many() -> Diagnostic {
    Diagnostic::error(format!("a spec may have at most {} unknowns", limits::UNKNOWNS))
}

impl Evaluator<'_> {
    fn keys(&mut self, declaration: &Declaration, frame: &mut Frame) -> Evaluated<Option<Keys>> {
        let (Some(first), Some(last)) = (declaration.keys.first(), declaration.keys.last()) else { return Ok(None) };
        let span = first.1.span.to(last.1.span);
        let axes = declaration.keys.iter().map(|axis| self.axis(&axis.1, frame)).collect::<Evaluated<Vec<_>>>()?;
        if axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.len())) > limits::UNKNOWNS {
            return Err(too_many().at(span).into());
        }
        let keys = if let [only] = &axes[..] { Keys::of(only) } else { Keys::product(&axes) };
        self.placed(keys, span, false).map(Some)
    }

    /// Another map of unknowns will do, as only its keys are used.
    fn axis(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let keys = self
            .outline(expr, frame)
            .and_then(|keys| if let Value::Map(_) = keys { Ok(keys) } else { self.read(&keys) });
        let keys = keys.map_err(|fault| self.puzzle.not_constant(fault, expr.span))?;
        if keys.is_endless() {
            let mistake = Diagnostic::error("the keys of unknowns must end, but this range goes to `infinity`");
            return Err(mistake.at(expr.span).into());
        }
        Ok(keys)
    }

    fn domain(&mut self, values: &Value, needs: &mut Needs) -> Evaluated<(Domain, Extent)> {
        let (span, program) = (needs.declaration.domain.span, &self.puzzle.program);
        match values {
            Value::Range(range) if values.is_endless() && needs.declaration.role != Role::State => {
                if let (Some(Value::Int(first)), Value::Int(1)) = (range.item(0), range.step()) {
                    let codes = IntSet::range(first, i64::MAX);
                    return Ok((Domain { codes, coding: Coding::Integer }, Extent::Endless));
                }
            }
            Value::Collection(collection) if !needs.lists => {
                let uses = || Uses::of(program, needs.global, !needs.declaration.keys.is_empty());
                let layout = match needs.declaration.role {
                    Role::State => Layout::of_state(collection),
                    _ => Layout::of(collection, *needs.uses.get_or_init(uses)),
                };
                if let Some(layout) = self.placed(layout, span, false)? {
                    return Ok((Composite::stand_in(), Extent::Parts(layout.into())));
                }
            }
            _ => {}
        }
        let (domain, stored) = (self.placed(Domain::of(values), span, false)?, &mut needs.stored);
        *stored +=
            if let Coding::Palette(palette) = &domain.coding { palette.len() } else { domain.codes.runs().len() };
        if *stored > limits::DOMAIN_VALUES {
            let text = format!("the domains of a spec may hold at most {} values between them", limits::DOMAIN_VALUES);
            let help = "consecutive integers count as one value, and a domain that does not use its key counts once";
            return Err(Diagnostic::error(text).at(span).help(help).into());
        }
        Ok((domain, Extent::Listed))
    }

    fn domains_by_key(
        &mut self,
        keys: &Keys,
        frame: &mut Frame,
        needs: &mut Needs,
    ) -> Evaluated<(Vec<Domain>, Vec<Extent>)> {
        let (declaration, mut made, mut latest) = (needs.declaration, Vec::<(Domain, Extent)>::new(), Value::Blank);
        let patterns = || declaration.keys.iter().filter_map(|axis| axis.0.as_ref());
        for key in keys.as_slice() {
            self.puzzle.stop.check()?;
            self.bind_key(declaration, key, frame)?;
            let domain = self.constant(&declaration.domain, frame).and_then(|values| match made.last() {
                Some(domain) if are_one(&values, &latest) => Ok(domain.clone()),
                _ => self.domain(&values, needs).inspect(|_| latest = values),
            });
            let with_key = |fault| patterns().fold(fault, |fault: Fault, pattern| fault.during(pattern, frame));
            made.push(domain.map_err(with_key)?);
        }
        let (mut domains, extents): (Vec<_>, Vec<_>) = made.into_iter().unzip();
        Domain::unify(&mut domains);
        Ok((domains, extents))
    }

    fn bind_key(&mut self, declaration: &Declaration, key: &Value, frame: &mut Frame) -> Evaluated<()> {
        let axes = &declaration.keys;
        let parts =
            if axes.len() == 1 { Ok(std::iter::once(key.clone()).collect()) } else { parts_of(key, axes.len()) };
        for (axis, part) in axes.iter().zip(self.placed(parts, axes[0].1.span, false)?) {
            if let Some(pattern) = &axis.0 {
                self.bind(pattern, part, false, frame)?;
            }
        }
        Ok(())
    }
}
