//! A model as local search sees it: helpers are worked out from the unknowns, and each rule has a cost while it fails.

use crate::engine::lists::Lists;
use crate::model::{Constraint, IntSet, Linear, Lit, Mode, Model, Origin, Relation, Role, Shape, Var};

/// The widest span of the values of a `distinct`.
const SPAN: u64 = 1 << 16;
/// A table costs the same however far it is from holding, so one with fewer rows for its choices is hardly ever met.
const LEAST_DENSITY: f64 = 1e-3;

pub struct Landscape {
    pub model: Model,
    /// Each comes after those that define its variables.
    pub rules: Vec<Rule>,
    /// By variable.
    pub watches: Lists<(u32, Effect)>,
    pub definitions: Vec<Option<u32>>,
    /// By unknown, the rules within which it may exchange values with another.
    pub exchanges: Lists<u32>,
    /// By unknown, the `distinct` that moves are to keep true.
    pub groups: Vec<Option<u32>>,
    /// The counters that all the `distinct`s need.
    pub counters: usize,
}

pub struct Rule {
    pub form: Form,
    /// Its place in the model.
    pub constraint: usize,
    pub mode: Mode,
    pub output: Option<Output>,
    /// The open variables that it reads.
    pub inputs: Vec<Var>,
}

pub enum Form {
    /// Its level is the sum, less the term of its output. The cost is how far it is out, in units of a typical weight.
    Sum(Linear, f64),
    /// Its level is the number of repeats. Adding this to a value and its offset gives its counter.
    Distinct(i64),
    /// It is looked at afresh after each change.
    Other,
}

#[derive(Clone, Copy)]
pub enum Output {
    /// The variable of the mode, and its values for the shape failing and holding.
    Truth(Var, [i64; 2]),
    /// A variable of the shape, with its weight if that is a sum.
    Value(Var, i64),
}

/// What a change of a variable does to the level of a rule.
#[derive(Clone, Copy, Default)]
pub enum Effect {
    #[default]
    None,
    Term(i64),
    Lit(i64, Lit),
    /// Adding this to the value gives its counter.
    Item(i64),
}

impl Rule {
    /// Whether it has a mode whose literal is one of its inputs.
    pub fn is_conditional(&self) -> bool {
        self.mode != Mode::Always && self.output.is_none()
    }
}

impl Landscape {
    /// `None` if a rule has no useful measure of how badly it fails, or a helper is not plainly a function.
    pub fn new(model: Model) -> Option<Self> {
        let variables = model.variables.len();
        if model.variables.iter().any(|variable| variable.domain.is_empty()) {
            return None;
        }
        let (mut rules, mut definitions, mut counters) = (vec![], vec![None; variables], 0);
        let (mut watches, mut exchanges) = (vec![], vec![]);
        let constraints = model.constraints.iter().enumerate().filter(|it| it.1.origin != Origin::Implied);
        let (defining, others): (Vec<_>, Vec<_>) = constraints.partition(|it| it.1.origin == Origin::Definition);
        for (number, (place, constraint)) in (0..).zip(defining.into_iter().chain(others)) {
            let mut inputs = constraint.scope();
            inputs.retain(|&var| model.domain(var).len() > 1);
            let is_helper = |var: Var| model.variables[var as usize].role == Role::Helper;
            let undefined: Vec<Var> =
                inputs.extract_if(.., |var| is_helper(*var) && definitions[*var as usize].is_none()).collect();
            let output = match undefined[..] {
                [] => None,
                [var] => Some(output(constraint, var, model.domain(var))?),
                _ => return None,
            };
            for &var in &undefined {
                definitions[var as usize] = Some(number);
            }
            if let (Shape::Table(_, rows), None) = (&constraint.shape, output) {
                let choices: f64 = inputs.iter().map(|&var| model.domain(var).len() as f64).product();
                if (rows.iter().len() as f64) < LEAST_DENSITY * choices {
                    return None;
                }
            }
            let form = form(&model, &constraint.shape, &mut counters)?;
            let mut effects = match (&form, &constraint.shape) {
                (Form::Sum(sum, _), _) => {
                    let terms = sum.terms.iter().map(|&(weight, var)| (var, Effect::Term(weight)));
                    terms.chain(sum.lits.iter().map(|&(weight, lit)| (lit.var, Effect::Lit(weight, lit)))).collect()
                }
                (Form::Distinct(base), Shape::Distinct(items)) => {
                    items.iter().map(|&(var, offset)| (var, Effect::Item(base + offset))).collect()
                }
                _ => inputs.iter().map(|&var| (var, Effect::None)).collect::<Vec<_>>(),
            };
            if let Mode::If(lit) | Mode::Iff(lit) = constraint.mode {
                effects.push((lit.var, Effect::None));
            }
            watches.extend(
                effects.into_iter().filter(|it| !undefined.contains(&it.0)).map(|(var, it)| (var, (number, it))),
            );
            let is_equation = matches!(&form, Form::Sum(sum, _) if sum.relation == Relation::Equal && inputs.len() > 2);
            if constraint.mode == Mode::Always && (is_equation || matches!(form, Form::Distinct(_))) {
                exchanges.extend(inputs.iter().filter(|&&var| !is_helper(var)).map(|&var| (var, number)));
            }
            rules.push(Rule { form, constraint: place, mode: constraint.mode, output, inputs });
        }
        let (watches, exchanges) = (Lists::grouped(variables, &watches), Lists::grouped(variables, &exchanges));
        let groups = groups(&model, &rules);
        Some(Self { model, rules, watches, definitions, exchanges, groups, counters })
    }
}

fn output(constraint: &Constraint, var: Var, domain: &IntSet) -> Option<Output> {
    let is_read = |others: &[Var]| others.contains(&var);
    match (&constraint.shape, constraint.mode) {
        (shape, Mode::Iff(lit)) if !is_read(&shape.scope()) => {
            let value = |holds| domain.iter().take(2).find(|&value| lit.admits(value) == holds);
            Some(Output::Truth(var, [value(false)?, value(true)?])).filter(|_| domain.len() == 2)
        }
        (_, Mode::If(_) | Mode::Iff(_)) => None,
        (Shape::Linear(sum), _) if sum.relation != Relation::NotEqual && sum.lits.iter().all(|it| it.1.var != var) => {
            sum.terms.iter().find(|term| term.1 == var).map(|term| Output::Value(var, term.0))
        }
        (&Shape::Product { left, right, .. }, _) if !is_read(&[left, right]) => Some(Output::Value(var, 1)),
        (Shape::Extreme { items, .. }, _) if !is_read(items) => Some(Output::Value(var, 1)),
        (Shape::Element { index, items, .. }, _) if *index != var && items.iter().all(|item| item.1 != var) => {
            Some(Output::Value(var, 1))
        }
        (Shape::Table(vars, _), _) if vars.last() == Some(&var) => Some(Output::Value(var, 1)),
        _ => None,
    }
}

fn form(model: &Model, shape: &Shape, counters: &mut usize) -> Option<Form> {
    Some(match shape {
        Shape::Clause(lits) => {
            let lits = lits.iter().map(|&lit| (-1, lit)).collect();
            Form::Sum(Linear { terms: vec![], lits, relation: Relation::AtMost, total: -1 }, 1.0)
        }
        Shape::Linear(sum) => {
            let weights = sum.terms.iter().map(|term| term.0).chain(sum.lits.iter().map(|term| term.0));
            let typical = weights.map(|weight| weight.abs() as f64).sum::<f64>() / sum.length().max(1) as f64;
            Form::Sum(sum.clone(), 1.0 / typical.max(1.0))
        }
        Shape::Distinct(items) => {
            let least = items.iter().map(|&(var, offset)| model.domain(var).min() + offset).min().unwrap_or(0);
            let most = items.iter().map(|&(var, offset)| model.domain(var).max() + offset).max().unwrap_or(0);
            let first = std::mem::replace(
                counters,
                *counters + Some(most.abs_diff(least)).filter(|&it| it < SPAN)? as usize + 1,
            );
            Form::Distinct(first as i64 - least)
        }
        Shape::In(..) | Shape::Table(..) | Shape::Product { .. } | Shape::Extreme { .. } | Shape::Element { .. } => {
            Form::Other
        }
        _ => return None,
    })
}

/// Disjoint `distinct`s of unknowns, the largest first.
fn groups(model: &Model, rules: &[Rule]) -> Vec<Option<u32>> {
    let is_plain = |rule: &Rule| {
        let Shape::Distinct(items) = &model.constraints[rule.constraint].shape else { return false };
        let is_unknown = |&var: &Var| model.variables[var as usize].role != Role::Helper;
        rule.mode == Mode::Always && items.iter().all(|item| item.1 == 0) && rule.inputs.iter().all(is_unknown)
    };
    let mut candidates: Vec<(u32, &Rule)> = (0..).zip(rules).filter(|it| is_plain(it.1)).collect();
    candidates.sort_by_cached_key(|it| std::cmp::Reverse(it.1.inputs.len()));
    let mut groups = vec![None; model.variables.len()];
    for (number, rule) in candidates {
        if rule.inputs.iter().all(|&var| groups[var as usize].is_none()) {
            rule.inputs.iter().for_each(|&var| groups[var as usize] = Some(number));
        }
    }
    groups
}
