//! `var` and `state` statements.

use super::{Evaluated, Evaluator, Fault, Frame, Group, Interpreter, Puzzle, Unknown, are_one, parts_of};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::limits;
use crate::program::{Declaration, Expr, GlobalId};
use crate::value::{Coding, Domain, Keys, Map, Value};

impl Puzzle {
    /// Adds the unknowns of one name, and gives the name's value.
    pub(super) fn declare(&mut self, global: GlobalId, declaration: &Declaration) -> Result<Value, Halt> {
        let source = &self.program.globals[global as usize];
        let (mut evaluator, frame) = (Evaluator::new(self, &[]), &mut Frame::new(declaration.slots));
        let keys = evaluator.keys(declaration, frame)?;
        let count = keys.as_ref().map_or(1, Keys::len);
        if self.unknowns.len() + count > limits::UNKNOWNS {
            return Err(too_many().at(source.span).into());
        }
        let mut stored = self.stored_in_domains;
        let domains = match &keys {
            Some(keys) if declaration.keys.iter().any(|axis| axis.0.is_some()) => {
                evaluator.domains_by_key(declaration, keys, frame, &mut stored)?
            }
            _ => {
                let values = evaluator.constant(&declaration.domain, frame)?;
                vec![evaluator.domain(&values, declaration.domain.span, &mut stored)?; count]
            }
        };
        drop(evaluator);
        self.stored_in_domains = stored;
        let unknowns = self.unknowns.len() as u32..(self.unknowns.len() + count) as u32;
        let group = self.groups.len() as u32;
        let key = |position: usize| keys.as_ref().map(|keys| keys.as_slice()[position].clone());
        self.unknowns.extend(domains.into_iter().enumerate().map(|(position, domain)| Unknown {
            group,
            key: key(position),
            domain,
        }));
        let value = match keys {
            Some(keys) => Map::new(keys, unknowns.clone().map(Value::Unknown).collect::<Vec<_>>()).into(),
            None => Value::Unknown(unknowns.start),
        };
        self.groups.push(Group {
            global,
            name: source.name.clone(),
            role: declaration.role,
            unknowns,
            value: value.clone(),
        });
        Ok(value)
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
        keys.map_err(|fault| self.puzzle.not_constant(fault, expr.span))
    }

    /// `stored` counts what all domains hold between them.
    fn domain(&mut self, values: &Value, span: Span, stored: &mut usize) -> Evaluated<Domain> {
        let domain = self.placed(Domain::of(values), span, false)?;
        *stored +=
            if let Coding::Palette(palette) = &domain.coding { palette.len() } else { domain.codes.runs().len() };
        if *stored > limits::DOMAIN_VALUES {
            let text = format!("the domains of a spec may hold at most {} values between them", limits::DOMAIN_VALUES);
            let help = "consecutive integers count as one value, and a domain that does not use its key counts once";
            return Err(Diagnostic::error(text).at(span).help(help).into());
        }
        Ok(domain)
    }

    fn domains_by_key(
        &mut self,
        declaration: &Declaration,
        keys: &Keys,
        frame: &mut Frame,
        stored: &mut usize,
    ) -> Evaluated<Vec<Domain>> {
        let (source, mut domains, mut latest) = (&declaration.domain, Vec::<Domain>::new(), Value::Blank);
        let patterns = || declaration.keys.iter().filter_map(|axis| axis.0.as_ref());
        for key in keys.as_slice() {
            self.puzzle.stop.check()?;
            self.bind_key(declaration, key, frame)?;
            let domain = self.constant(source, frame).and_then(|values| match domains.last() {
                Some(domain) if are_one(&values, &latest) => Ok(domain.clone()),
                _ => self.domain(&values, source.span, stored).inspect(|_| latest = values),
            });
            let with_key = |fault| patterns().fold(fault, |fault: Fault, pattern| fault.during(pattern, frame));
            domains.push(domain.map_err(with_key)?);
        }
        Domain::unify(&mut domains);
        Ok(domains)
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
