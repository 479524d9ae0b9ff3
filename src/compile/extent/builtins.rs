//! The built-ins whose results bound their arguments.

use super::interval::Interval;
use super::narrowing::Fact;
use super::polynomial::{HIGHEST_DEGREE, Polynomial};
use super::ratio::Ratio;
use super::reader::{Reader, items_of};
use crate::diagnostic::Span;
use crate::eval::{Evaluator, Frame};
use crate::library::Entry;
use crate::program::{Clause, Expr, Kind};
use crate::value::Value;

impl Reader<'_> {
    /// It is not for those that give a truth.
    pub fn builtin(
        &mut self,
        entry: &Entry,
        arguments: &[Option<Expr>],
        span: Span,
        frame: &mut Frame,
    ) -> Option<Value> {
        match (entry.name, arguments.first()?.as_ref().map(|first| &first.kind)) {
            ("sum", Some(Kind::ListOf(clauses, item))) => return self.sum_of_passes(clauses, item, frame),
            ("len", Some(Kind::CallBuiltin(inner, given))) if matches!(inner.name, "digits" | "text") => {
                if let [Some(number), rest @ ..] = &given[..]
                    && rest.iter().all(Option::is_none)
                {
                    let number = self.value(number, frame);
                    return self.length_in_digits(&number, inner.name == "text");
                }
            }
            _ => {}
        }
        let mut values: Vec<_> = arguments.iter().map(|it| it.as_ref().map(|expr| self.value(expr, frame))).collect();
        let given = || values.iter().flatten();
        // A function would show the evaluator symbols.
        let is_safe = !given().any(Value::holds_a_function) || !given().any(|value| self.holds_symbols(value));
        let moved = is_safe.then(|| Evaluator::new(self.puzzle, &[]).run(entry, &mut values.clone(), span).ok());
        moved.flatten().or_else(|| self.shape(entry.name, &values[0].take()?, values.get(1).and_then(Option::as_ref)))
    }

    fn shape(&mut self, name: &str, first: &Value, second: Option<&Value>) -> Option<Value> {
        let (zero, one) = (Ratio::from(Polynomial::default()), Polynomial::constant(1));
        let result = match (name, second) {
            ("sum", None) => items_of(first)?.iter().try_fold(zero, |sum, item| sum.plus(&self.exact(item)?))?,
            ("product", None) => {
                items_of(first)?.iter().try_fold(Ratio::from(one), |product, item| product.times(&self.exact(item)?))?
            }
            ("count", _) => return Some(self.count_up_to(items_of(first)?.len())),
            ("abs", None) => {
                let number = self.integer(first)?;
                self.greatest(&[number.negated(), number])?.into()
            }
            ("min" | "max", None) => {
                let signed = |number: Polynomial| if name == "min" { number.negated() } else { number };
                let items: Vec<_> =
                    items_of(first)?.iter().map(|item| self.integer(item).map(signed)).collect::<Option<_>>()?;
                signed(self.greatest(&items)?).into()
            }
            ("gcd" | "lcm", None) => {
                let items: Vec<_> = items_of(first)?.iter().map(|item| self.positive(item)).collect::<Option<_>>()?;
                let product =
                    items.iter().try_fold(one, |product, item| product.times(item)).filter(|_| !items.is_empty())?;
                let result = self.new_atom(Interval::starting_at(1.into()));
                let gap =
                    |item: Polynomial| if name == "gcd" { item.minus(&result) } else { result.clone().minus(&item) };
                self.define(items.into_iter().map(gap).chain([product.minus(&result)]).map(Fact::Natural).collect());
                result.into()
            }
            ("isqrt", None) => {
                let (number, root) = (self.natural(first)?, self.new_atom(Interval::NATURALS));
                let excess = number.minus(&root.times(&root)?);
                self.define(vec![Fact::Natural(root.clone().plus(&root).minus(&excess)), Fact::Natural(excess)]);
                root.into()
            }
            ("choose", Some(&Value::Int(picks))) if (0..=HIGHEST_DEGREE as i64).contains(&picks) => {
                let items = self.natural(first)?;
                let factor =
                    |at: i64| Ratio { over: items.clone().plus_constant(-at), under: Polynomial::constant(at + 1) };
                (0..picks).try_fold(Ratio::from(one), |ways, at| ways.times(&factor(at)))?
            }
            ("choose", Some(picks)) => {
                let (items, picks) = (self.natural(first)?, self.natural(picks)?);
                let ways = self.new_atom(Interval::NATURALS);
                let (spare, extra) = (items.clone().minus(&picks), ways.clone().minus(&items));
                // There is no way, or one, or at least one for each item.
                self.define(vec![Fact::Either(vec![
                    vec![Fact::Zero(ways.clone())],
                    vec![Fact::Natural(spare.clone()), Fact::Zero(ways.clone().plus_constant(-1))],
                    vec![Fact::Natural(spare), Fact::Natural(extra)],
                ])]);
                ways.into()
            }
            _ => return None,
        };
        Some(self.symbol(result))
    }

    fn sum_of_passes(&mut self, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Option<Value> {
        let mut total = Some(Ratio::from(Polynomial::default()));
        self.passes(clauses, true, frame, &mut |this, frame, is_sure| {
            let item = this.value(item, frame);
            let share = if is_sure {
                this.exact(&item)?
            } else {
                let cases = vec![(vec![], this.integer(&item)?), (vec![], Polynomial::default())];
                this.one_of(cases).into()
            };
            total = total.take()?.plus(&share);
            Some(())
        })?;
        Some(self.symbol(total?))
    }

    fn greatest(&mut self, items: &[Polynomial]) -> Option<Polynomial> {
        (!items.is_empty()).then_some(())?;
        let result = self.one_of(items.iter().map(|item| (vec![], item.clone())).collect());
        self.define(items.iter().map(|item| Fact::Natural(result.clone().minus(item))).collect());
        Some(result)
    }
}
