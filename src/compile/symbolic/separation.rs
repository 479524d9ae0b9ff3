//! Finds the `distinct`s in a rule such as `abs(x[a] - x[b]) != b - a for a, b in pairs(xs)` without going through the
//! pairs. If it can be rearranged into `f(a) != f(b)`, then `f` is worked out once for each item.

use super::{Symbolic, provided};
use crate::compile::term::Id;
use crate::eval::{Frame, Interpreter};
use crate::program::{Clause, Expr, Kind, Pattern, Rule};
use crate::value::{Comparison, Operator, Value};

/// With fewer items the pairs cost little, and each is an instance of its own. Small random specs are to have enough.
const FEWEST_ITEMS: usize = if cfg!(test) { 3 } else { 64 };

/// A rule `left != right for first, second in pairs(items)`.
pub struct Pairwise<'p> {
    items: &'p Expr,
    names: [&'p Pattern; 2],
    sides: [Side<'p>; 2],
    slots: u32,
}

/// A sum, or the absolute value of one.
struct Side<'p> {
    is_absolute: bool,
    /// With their signs: those that do not mention the second of a pair, and those that mention only that.
    addends: [Vec<(i64, &'p Expr)>; 2],
}

impl<'p> Pairwise<'p> {
    pub fn of(rule: &'p Rule) -> Option<Self> {
        let [Clause::For(Pattern::Parts(names, _), pairs)] = &rule.body.clauses[..] else { return None };
        let Kind::Chain(left, links) = &rule.body.expr.kind else { return None };
        let ([first, second], [(Comparison::NotEqual, right)]) = (&names[..], &links[..]) else { return None };
        let names = [first, second];
        let sides = [Side::of(left, names)?, Side::of(right, names)?];
        Some(Self { items: argument_of(pairs, "pairs")?, names, sides, slots: rule.body.slots })
    }
}

fn argument_of<'p>(call: &'p Expr, builtin: &str) -> Option<&'p Expr> {
    let Kind::CallBuiltin(entry, arguments) = &call.kind else { return None };
    arguments.first()?.as_ref().filter(|_| entry.name == builtin)
}

impl<'p> Side<'p> {
    fn of(expr: &'p Expr, names: [&Pattern; 2]) -> Option<Self> {
        let inner = argument_of(expr, "abs");
        let (mut addends, mut pending) = ([vec![], vec![]], vec![(1, inner.unwrap_or(expr))]);
        while let Some((sign, expr)) = pending.pop() {
            match &expr.kind {
                Kind::Negate(operand) => pending.push((-sign, operand)),
                Kind::Operation(first, rest)
                    if rest.iter().all(|link| matches!(link.0, Operator::Add | Operator::Subtract)) =>
                {
                    pending.push((sign, first));
                    pending.extend(rest.iter().map(|(op, it)| (if *op == Operator::Add { sign } else { -sign }, it)));
                }
                _ => match names.map(|names| mentions(expr, names)) {
                    [true, true] => return None,
                    [_, of_second] => addends[usize::from(of_second)].push((sign, expr)),
                },
            }
        }
        Some(Self { is_absolute: inner.is_some(), addends })
    }
}

fn mentions(expr: &Expr, names: &Pattern) -> bool {
    let mut is_found = false;
    names.for_each_name(&mut |slot| {
        expr.walk(&mut |part| is_found |= matches!(part.kind, Kind::Local(local) if local == slot));
    });
    is_found
}

/// For each item, what it adds to a side as the first of a pair, and as the second.
type Shares = Vec<[Id; 2]>;

impl Symbolic<'_> {
    /// The truth of the whole rule, if it has that form and nothing in it can fail. It begins a statement.
    pub fn separated(&mut self, rule: &Pairwise) -> Option<Id> {
        self.begin();
        let [left, right] = self.shares(rule)?;
        let is_total = self.needs.iter().all(|&need| need == Id::TRUE) && !self.trace.opaque && !self.trace.may_fail;
        provided(is_total)?;
        let signs: &[i64] = match rule.sides.each_ref().map(|side| side.is_absolute) {
            [false, false] => &[-1],
            [true, false] if !self.is_never_negative(&right) => return None,
            [false, true] if !self.is_never_negative(&left) => return None,
            _ => &[-1, 1],
        };
        let mut truths = vec![];
        for &sign in signs {
            let image = |(left, right): (&[Id; 2], &[Id; 2])| {
                let first = self.terms.sum([(1, left[0]), (sign, right[0])], 0)?;
                let both = self.terms.sum([(1, first), (1, left[1]), (sign, right[1])], 0)?;
                (self.terms.fixed(both) == Some(0)).then_some(first)
            };
            let images = left.iter().zip(&right).map(image).collect::<Option<_>>()?;
            truths.push(self.terms.all_differ(images)?);
        }
        Some(self.terms.all(truths))
    }

    fn shares(&mut self, rule: &Pairwise) -> Option<[Shares; 2]> {
        let (frame, mut shares) = (&mut Frame::new(rule.slots), [vec![], vec![]]);
        let before = self.touches;
        let sequence = self.outline(rule.items, frame).ok().filter(|it| it.is_sequence() && self.touches == before)?;
        provided(sequence.len() >= FEWEST_ITEMS)?;
        for item in self.plain_items(&sequence)? {
            self.step().ok()?;
            rule.names.iter().try_for_each(|names| self.bind(names, item.clone(), false, frame)).ok()?;
            for (side, shares) in rule.sides.iter().zip(&mut shares) {
                shares.push([self.added_up(&side.addends[0], frame)?, self.added_up(&side.addends[1], frame)?]);
            }
        }
        Some(shares)
    }

    fn added_up(&mut self, addends: &[(i64, &Expr)], frame: &mut Frame) -> Option<Id> {
        let mut terms = vec![];
        for &(sign, addend) in addends {
            terms.push(match self.whole(addend, frame).ok()? {
                Value::Int(constant) => (sign, self.terms.integer(constant)),
                other => (sign, self.integer_symbol(&other)?),
            });
        }
        self.terms.sum(terms, 0)
    }

    fn is_never_negative(&self, shares: &Shares) -> bool {
        let mut least_first = i64::MAX;
        shares.iter().all(|pair| {
            let [first, second] = pair.map(|id| self.terms[id].range.min());
            let least_sum = least_first.saturating_add(second);
            least_first = least_first.min(first);
            least_sum >= 0
        })
    }
}
