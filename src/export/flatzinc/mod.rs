//! FlatZinc, in the standard built-in constraints alone, so that any solver can read it.

mod names;
mod shapes;

use super::legend::Legend;
use crate::cnf::{Bit, Encoder, Integer, Obstacle};
use crate::model::{Constraint, IntSet, Lit, Mode, Model, Origin, Role, Shape, Test, Var};
use crate::stop::Stop;
use rustc_hash::FxHashMap;
use std::fmt::Display;

/// The most values that are written out as a set. A larger set is written as its bounds and gaps.
const SET_VALUES: u64 = 1 << 20;

pub fn write(model: &Model, legend: &Legend, stop: &Stop) -> Result<String, Obstacle> {
    let group_names = names::identifiers(legend.groups.iter().map(|group| &group.name[..]));
    let mut writer = Writer {
        model,
        names: (0..model.variables.len()).map(|var| format!("X_{var}")).collect(),
        parameters: vec![],
        variables: vec![],
        constraints: vec![],
        truths: FxHashMap::default(),
        counters: FxHashMap::default(),
        columns: FxHashMap::default(),
    };
    for (group, name) in legend.groups.iter().zip(&group_names).filter(|(group, _)| !group.is_map) {
        writer.names[group.vars.start as usize].clone_from(name);
    }
    writer.declare_variables(legend);
    let mut as_clauses = model.clone();
    for (constraint, remaining) in model.constraints.iter().zip(&mut as_clauses.constraints) {
        stop.check()?;
        if constraint.origin == Origin::Implied || writer.constraint(constraint) {
            // Positions are kept, since they name the constraint in an obstacle.
            *remaining = Constraint { shape: Shape::Distinct(vec![]), mode: Mode::Always, ..*constraint };
        }
    }
    writer.clauses(as_clauses, stop)?;
    let arrays = writer.outputs(legend, &group_names);
    let goal = model.objective.map_or("satisfy".into(), |var| format!("minimize {}", writer.name(var)));
    let sections =
        [comments(model, legend, &group_names), writer.parameters, writer.variables, arrays, writer.constraints];
    Ok(sections.into_iter().flatten().chain([format!("solve {goal};\n")]).collect::<Vec<_>>().join("\n"))
}

/// What each output stands for, and each code that is not its own value.
fn comments(model: &Model, legend: &Legend, group_names: &[String]) -> Vec<String> {
    let mut lines = legend.remarks.clone();
    for (group, name) in legend.groups.iter().zip(group_names) {
        for (place, var) in
            (1..).zip(group.vars.clone()).filter(|it| model.variables[it.1 as usize].role == Role::Visible)
        {
            let unknown = &legend.unknowns[var as usize];
            let output = if group.is_map { format!("{name}[{place}]") } else { name.clone() };
            let coded = unknown.coded(model.domain(var));
            let codes: Vec<String> = coded.map(|code| format!("{code} for {}", unknown.value(code))).collect();
            if !codes.is_empty() {
                lines.push(format!("{output} is {}, with {}", unknown.name, codes.join(", ")));
            } else if output != unknown.name {
                lines.push(format!("{output} is {}", unknown.name));
            }
        }
    }
    lines.iter().map(|line| format!("% {line}")).collect()
}

/// The items of a file, by section.
struct Writer<'a> {
    model: &'a Model,
    /// By variable.
    names: Vec<String>,
    parameters: Vec<String>,
    variables: Vec<String>,
    constraints: Vec<String>,
    /// The Boolean variable for a literal, and the 0 or 1 for it.
    truths: FxHashMap<Lit, String>,
    counters: FxHashMap<Lit, String>,
    /// The names of arrays of constants.
    columns: FxHashMap<Vec<i64>, String>,
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", joined(items))
}

fn joined<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

/// `None` for a set that is empty, or too large to write.
fn set(values: &IntSet) -> Option<String> {
    match values.runs() {
        [] => None,
        [(min, max)] => Some(format!("{min}..{max}")),
        _ => (values.len() <= SET_VALUES).then(|| format!("{{{}}}", joined(values.iter()))),
    }
}

impl Writer<'_> {
    fn name(&self, var: Var) -> String {
        self.names[var as usize].clone()
    }

    fn post(&mut self, predicate: &str, arguments: &[&dyn Display]) {
        self.constraints.push(format!("constraint {predicate}({});", joined(arguments)));
    }

    fn introduce(&mut self, kind: &str) -> String {
        let name = format!("X_{}", self.variables.len());
        self.variables.push(format!("var {kind}: {name} :: var_is_introduced;"));
        name
    }

    fn declare_variables(&mut self, legend: &Legend) {
        let scalars: IntSet = legend.groups.iter().filter(|it| !it.is_map).map(|it| it.vars.start.into()).collect();
        for ((var, variable), name) in (0..).zip(&self.model.variables).zip(&self.names) {
            let domain = &variable.domain;
            let kind = set(domain).unwrap_or_else(|| format!("{}..{}", domain.min(), domain.max().max(domain.min())));
            let annotation = match variable.role {
                Role::Visible if scalars.contains(var) => " :: output_var",
                Role::Visible => "",
                Role::Hidden | Role::Helper => " :: var_is_introduced",
            };
            self.variables.push(format!("var {kind}: {name}{annotation};"));
        }
        for (var, variable) in (0..).zip(&self.model.variables).filter(|it| set(&it.1.domain).is_none()) {
            if variable.domain.is_empty() {
                self.post("bool_eq", &[&true, &false]);
            }
            for pair in variable.domain.runs().windows(2) {
                let gap = format!("{}..{}", pair[0].1 + 1, pair[1].0 - 1);
                self.post("set_in_reif", &[&self.name(var), &gap, &false]);
            }
        }
    }

    fn outputs(&self, legend: &Legend, group_names: &[String]) -> Vec<String> {
        let is_visible = |var: Var| self.model.variables[var as usize].role == Role::Visible;
        let maps = legend.groups.iter().zip(group_names).filter(|it| it.0.is_map && it.0.vars.clone().any(is_visible));
        maps.map(|(group, name)| {
            let (length, items) = (group.vars.len(), list(group.vars.clone().map(|var| self.name(var))));
            format!("array [1..{length}] of var int: {name} :: output_array([1..{length}]) = {items};")
        })
        .collect()
    }

    fn truth(&mut self, lit: Lit) -> String {
        let domain = self.model.domain(lit.var);
        let admitted = domain.intersection(&lit.values());
        if admitted.is_empty() || admitted == *domain {
            return (!admitted.is_empty()).to_string();
        }
        if let Some(name) = self.truths.get(&lit) {
            return name.clone();
        }
        let (name, var) = (self.introduce("bool"), self.name(lit.var));
        match lit.test {
            Test::Is => self.post("int_eq_reif", &[&var, &lit.value, &name]),
            Test::IsNot => self.post("int_ne_reif", &[&var, &lit.value, &name]),
            Test::AtMost => self.post("int_le_reif", &[&var, &lit.value, &name]),
            Test::Above => self.post("int_lt_reif", &[&lit.value, &var, &name]),
        }
        self.truths.insert(lit, name.clone());
        name
    }

    fn zero_or_one(&mut self, truth: &str) -> String {
        let name = self.introduce("0..1");
        self.post("bool2int", &[&truth, &name]);
        name
    }

    /// Writes a model's constraints as clauses, and ties their bits to the variables.
    fn clauses(&mut self, mut model: Model, stop: &Stop) -> Result<(), Obstacle> {
        let used: IntSet = model.constraints.iter().flat_map(Constraint::scope).map(i64::from).collect();
        for (_, variable) in (0..).zip(&mut model.variables).filter(|it| !used.contains(it.0)) {
            variable.domain = IntSet::single(0);
        }
        let Encoder { formula, integers, .. } = Encoder::expanded(&model, stop)?;
        let bits: Vec<String> =
            (0..formula.variables()).map(|at| if at == 0 { "true".into() } else { self.introduce("bool") }).collect();
        for var in used.iter().map(|var| var as Var) {
            let name = self.name(var);
            match &integers[var as usize] {
                Integer::Listed { values, bits: choices, .. } => {
                    for (value, bit) in values.iter().zip(choices.iter()) {
                        let predicate = if bit.is_negated() { "int_ne_reif" } else { "int_eq_reif" };
                        self.post(predicate, &[&name, value, &bits[bit.variable()]]);
                    }
                }
                Integer::Binary { base, digits } => {
                    let weights = list([1].into_iter().chain((0..digits.len()).map(|place| -1i128 << place)));
                    let digits = digits.iter().map(|digit| self.zero_or_one(&bits[digit.variable()]));
                    let terms = list([name].into_iter().chain(digits));
                    self.post("int_lin_eq", &[&weights, &terms, base]);
                }
            }
        }
        for clause in formula.clauses.iter().filter(|clause| *clause != [Bit::TRUE]) {
            stop.check()?;
            let side =
                |negated| list(clause.iter().filter(|it| it.is_negated() == negated).map(|it| &bits[it.variable()]));
            self.post("bool_clause", &[&side(false), &side(true)]);
        }
        Ok(())
    }
}
