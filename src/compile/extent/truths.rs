//! The facts that follow from a test being true, or false. With no facts, nothing is said.

use super::Rivals;
use super::interval::Interval;
use super::narrowing::Fact;
use super::polynomial::Polynomial;
use super::reader::{MOST_STEPS, Reader, items_of};
use crate::eval::{Evaluator, Frame, Instance, Task, deeper};
use crate::program::{Clause, Connective, Expr, Kind, Quantifier};
use crate::value::{self, Comparison, Value};

/// Of a longer list that holds a number, only the least and the greatest items are used.
const MOST_CASES: usize = 32;

impl Reader<'_> {
    pub fn rule(&mut self, instance: &Instance) -> Vec<Fact> {
        self.steps_left = MOST_STEPS;
        self.test(self.puzzle.task_of(instance), &instance.frame)
    }

    pub fn test(&mut self, task: Task, frame: &Frame) -> Vec<Fact> {
        self.quantified(true, task.split(), true, &mut frame.clone()).unwrap_or_default()
    }

    pub fn objective(&mut self, Rivals { of: best, are_better }: Rivals) -> Vec<Fact> {
        let Some(objective) = &self.puzzle.program.objective else { return vec![] };
        self.steps_left = MOST_STEPS;
        let value = self.value(&objective.body.expr, &mut Frame::new(objective.body.slots));
        let (mut sides, comparison) = match (&value, best.item(0)) {
            // In dictionary order, a better list may start alike.
            (Value::List(items) | Value::Tuple(items), Some(first)) if !items.is_empty() => {
                ([items[0].clone(), first], Comparison::LessOrEqual)
            }
            _ => ([value, best.clone()], if are_better { Comparison::Less } else { Comparison::LessOrEqual }),
        };
        sides.rotate_left(objective.maximize.into());
        self.compared(comparison, &sides[0], &sides[1]).unwrap_or_default()
    }

    /// A test as a number.
    pub fn truth(&mut self, test: &Expr, frame: &mut Frame) -> Value {
        let cases =
            [false, true].map(|wanted| (self.facts(test, wanted, frame), Polynomial::constant(u8::from(wanted))));
        let truth = self.one_of(cases.into());
        self.symbol(truth)
    }

    pub fn branch(&mut self, [condition, yes, no]: &[Expr; 3], frame: &mut Frame) -> Option<Value> {
        if let Some(truth) = self.constant_truth(condition, frame) {
            return Some(self.value(if truth { yes } else { no }, frame));
        }
        let mut cases = vec![];
        for (branch, wanted) in [(yes, true), (no, false)] {
            let value = self.value(branch, frame);
            cases.push((self.facts(condition, wanted, frame), self.integer(&value)?));
        }
        let result = self.one_of(cases);
        Some(self.symbol(result))
    }

    fn constant_truth(&self, test: &Expr, frame: &Frame) -> Option<bool> {
        Evaluator::new(self.puzzle, &[]).test_in(test, &mut self.without_symbols(frame)).ok()
    }

    fn facts(&mut self, test: &Expr, wanted: bool, frame: &mut Frame) -> Vec<Fact> {
        if self.step().is_none() {
            self.doubts += 1;
            return vec![];
        } else if let Some(truth) = self.constant_truth(test, frame) {
            return decided(truth == wanted);
        }
        deeper(|| match &test.kind {
            Kind::Not(operand) => self.facts(operand, !wanted, frame),
            Kind::Logic(connective @ (Connective::And | Connective::Or | Connective::Implies), operands) => {
                let is_premise = |at: usize| *connective == Connective::Implies && at + 1 < operands.len();
                let parts = operands.iter().enumerate().map(|(at, it)| self.facts(it, wanted != is_premise(at), frame));
                joined((*connective == Connective::And) == wanted, parts.collect())
            }
            Kind::Logic(..) => vec![],
            _ => {
                // A test is also false if something in it is undefined.
                let (doubts, facts) = (self.doubts, self.simple_facts(test, wanted, frame));
                facts.filter(|_| wanted || self.doubts == doubts).unwrap_or_default()
            }
        })
    }

    fn simple_facts(&mut self, test: &Expr, wanted: bool, frame: &mut Frame) -> Option<Vec<Fact>> {
        match &test.kind {
            Kind::Chain(first, rest) => {
                let (mut left, mut before, mut links) = (self.value(first, frame), &**first, vec![]);
                for (comparison, operand) in rest {
                    let comparison = if wanted { *comparison } else { opposite(*comparison) };
                    if let (Comparison::In, Kind::Range { first, last, step: None }) = (comparison, &operand.kind) {
                        let ends = [self.value(first, frame), left.clone(), self.value(last, frame)];
                        links.extend(wanted.then(|| self.in_order(Comparison::LessOrEqual, &ends)));
                    }
                    let right = self.value(operand, frame);
                    let mut facts = self.compared(comparison, &left, &right).unwrap_or_default();
                    for (list, other) in [(before, &right), (operand, &left)] {
                        if comparison == Comparison::Equal && other.is_sequence() {
                            facts.extend(self.few_digits(list, other.len(), frame));
                        }
                    }
                    links.push(facts);
                    (left, before) = (right, operand);
                }
                Some(joined(wanted, links))
            }
            Kind::Quantified(quantifier @ (Quantifier::All | Quantifier::Any), clauses, body) => {
                self.quantified((*quantifier == Quantifier::All) == wanted, (clauses, body), wanted, frame)
            }
            Kind::CallBuiltin(entry, arguments) if entry.gives_truth => {
                let values: Vec<Value> = arguments.iter().flatten().map(|it| self.value(it, frame)).collect();
                match (entry.name, &values[..]) {
                    _ if !wanted => None,
                    ("increasing" | "distinct", [xs]) if !xs.is_sequence() => {
                        Some(self.few_digits(arguments[0].as_ref()?, 10, frame))
                    }
                    ("increasing", [xs, ..]) => Some(self.in_order(Comparison::LessOrEqual, &items_of(xs)?)),
                    ("same", [xs]) => Some(self.in_order(Comparison::Equal, &items_of(xs)?)),
                    ("divides", [divisor, number]) => Some(vec![Fact::Zero(self.divided(number, divisor)?.1)]),
                    // It would seldom bound anything, and only give a proof more to do.
                    ("is_square", [number]) if self.parts.is_some() => {
                        let (number, root) = (self.exact(number)?, self.new_atom(Interval::NATURALS));
                        Some(vec![Fact::Zero(root.times(&root)?.times(&number.under)?.minus(&number.over))])
                    }
                    _ => None,
                }
            }
            _ => {
                let truth = self.value(test, frame);
                Some(vec![Fact::Zero(self.integer(&truth)?.plus_constant(-i64::from(wanted)))])
            }
        }
    }

    /// That the test is as wanted in every pass, or else in some.
    fn quantified(
        &mut self,
        is_in_every_pass: bool,
        (clauses, test): (&[Clause], &Expr),
        wanted: bool,
        frame: &mut Frame,
    ) -> Option<Vec<Fact>> {
        let mut parts = vec![];
        self.passes(clauses, true, frame, &mut |this, frame, is_sure| {
            parts.extend((is_sure || !is_in_every_pass).then(|| this.facts(test, wanted, frame)));
            Some(())
        })?;
        Some(joined(is_in_every_pass, parts))
    }

    fn in_order(&mut self, comparison: Comparison, items: &[Value]) -> Vec<Fact> {
        items.windows(2).filter_map(|pair| self.compared(comparison, &pair[0], &pair[1])).flatten().collect()
    }

    fn compared(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Option<Vec<Fact>> {
        match (comparison, a, b) {
            (Comparison::Equal, Value::List(xs) | Value::Tuple(xs), Value::List(ys) | Value::Tuple(ys)) => {
                let pairs = xs.iter().zip(ys.iter());
                return Some(pairs.filter_map(|(x, y)| self.compared(comparison, x, y)).flatten().collect());
            }
            (Comparison::In, ..) => return self.among(a, b),
            _ => {}
        }
        let excess = self.number(a)?.minus(&self.number(b)?)?.over;
        let [above, below] = [excess.clone(), excess.negated()].map(|gap| Fact::Natural(gap.plus_constant(-1)));
        Some(vec![match comparison {
            Comparison::Equal => Fact::Zero(excess),
            Comparison::NotEqual => Fact::Either(vec![vec![below], vec![above]]),
            Comparison::Less => below,
            Comparison::LessOrEqual => Fact::Natural(excess.negated()),
            Comparison::Greater => above,
            Comparison::GreaterOrEqual => Fact::Natural(excess),
            Comparison::In | Comparison::NotIn => return None,
        }])
    }

    fn among(&mut self, item: &Value, container: &Value) -> Option<Vec<Fact>> {
        let mut ends = match container {
            Value::Range(range) => vec![range.item(0)?, range.last()?],
            // It would be searched for a run of characters, or for a key.
            Value::Text(_) | Value::Board(_) => return None,
            Value::Map(_) if item.is_sequence() => return None,
            _ => items_of(container)?,
        };
        if !matches!(container, Value::Range(_)) && (ends.len() <= MOST_CASES || container.has_unknowns()) {
            let cases = ends.iter().map(|other| self.compared(Comparison::Equal, item, other).unwrap_or_default());
            return Some(joined(false, cases.collect()));
        }
        ends.retain(|end| end.kind() == value::Kind::Number);
        let (least, greatest) = (ends.iter().min()?.clone(), ends.iter().max()?.clone());
        Some(self.in_order(Comparison::LessOrEqual, &[least, item.clone(), greatest]))
    }
}

fn decided(holds: bool) -> Vec<Fact> {
    if holds { vec![] } else { vec![Fact::Either(vec![])] }
}

/// That all the parts hold, or else that one does.
fn joined(are_all_true: bool, parts: Vec<Vec<Fact>>) -> Vec<Fact> {
    match parts.len() {
        count if are_all_true || count == 1 => parts.concat(),
        _ if parts.iter().any(Vec::is_empty) => vec![],
        _ => vec![Fact::Either(parts)],
    }
}

fn opposite(comparison: Comparison) -> Comparison {
    use Comparison::{Equal, Greater, GreaterOrEqual, In, Less, LessOrEqual, NotEqual, NotIn};
    let pairs = [(Equal, NotEqual), (Less, GreaterOrEqual), (Greater, LessOrEqual), (In, NotIn)];
    let other = |(a, b)| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == comparison).map(|pair| pair.1);
    pairs.into_iter().find_map(other).expect("each has an opposite")
}
