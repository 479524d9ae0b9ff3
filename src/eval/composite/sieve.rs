//! Finding a rule that tests each group of a partition in a way that says little until the group is complete.
//!
//! Bounds on a group's size and totals prune its labels well. `is_prime(sum(group))` does not.

use super::uses::DEEPEST;
use crate::program::{Clause, Definition, Expr, GlobalId, Kind, Pattern, Program, Quantifier, Slot};
use crate::value::{Comparison, Operator};
use rustc_hash::FxHashMap;

/// How an expression depends on a group. Each has the greatest grade of its parts, or a greater one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Constant,
    /// Through its members, totals and extremes, compared or scaled.
    Simple,
    Intricate,
    /// It depends on more than the group.
    Foreign,
}

type Names = FxHashMap<Slot, Grade>;

pub(super) struct Sieves<'p> {
    program: &'p Program,
    partition: GlobalId,
    /// The grade of each `def` whose arguments are simple.
    known: FxHashMap<GlobalId, Grade>,
    depth: usize,
    /// Whether some rule goes through a group's arrangements, which for the largest groups might never end.
    pub are_costly: bool,
}

impl<'p> Sieves<'p> {
    pub fn of(program: &'p Program, partition: GlobalId) -> Self {
        Self { program, partition, known: FxHashMap::default(), depth: 0, are_costly: false }
    }

    /// Whether a rule with these clauses and this body has such a test.
    pub fn is_in(&mut self, clauses: &[Clause], body: &Expr) -> bool {
        match (clauses, &body.kind) {
            ([Clause::For(pattern, source), rest @ ..], _) if self.is_partition(source) => {
                let names = &mut Names::default();
                bind(pattern, Grade::Simple, names);
                self.repeated(rest, body, names) == Grade::Intricate
            }
            ([], Kind::Quantified(Quantifier::All, clauses, body)) => self.is_in(clauses, body),
            _ => false,
        }
    }

    fn is_partition(&self, expr: &Expr) -> bool {
        matches!(expr.kind, Kind::Global(id) if id == self.partition)
    }

    fn repeated(&mut self, clauses: &[Clause], item: &Expr, names: &mut Names) -> Grade {
        let mut grade = Grade::Constant;
        for clause in clauses {
            let own = self.grade(clause.expr(), names);
            match clause {
                // To the compiler, the items of a group are constants with guards.
                Clause::For(pattern, _) => bind(pattern, Grade::Constant, names),
                Clause::Let(pattern, _) => bind(pattern, own, names),
                Clause::If(_) => {}
            }
            grade = grade.max(own);
        }
        grade.max(self.grade(item, names))
    }

    fn grade(&mut self, expr: &Expr, names: &mut Names) -> Grade {
        match &expr.kind {
            Kind::Local(slot) => names.get(slot).copied().unwrap_or(Grade::Constant),
            Kind::Global(id) if self.program.globals[*id as usize].varies => Grade::Foreign,
            Kind::ListOf(clauses, item) | Kind::Quantified(_, clauses, item) => self.repeated(clauses, item, names),
            Kind::Operation(first, rest) => {
                let first = self.grade(first, names);
                rest.iter().fold(first, |left, (operator, operand)| {
                    let right = self.grade(operand, names);
                    let adds = matches!(operator, Operator::Add | Operator::Subtract);
                    left.max(right).intricate_if(!adds && left == right)
                })
            }
            Kind::Chain(first, rest) if matches!(rest[..], [(Comparison::In | Comparison::NotIn, _)]) => {
                let (item, among) = (self.grade(first, names), &rest[0].1);
                let is_written_out = matches!(among.kind, Kind::Range { .. } | Kind::List(_) | Kind::Constant(_));
                item.intricate_if(!is_written_out).max(self.grade(among, names))
            }
            kind => {
                let mut grade = Grade::Constant;
                expr.for_each_part(|part| grade = grade.max(self.grade(part, names)));
                match kind {
                    Kind::CallBuiltin(entry, _) if grade != Grade::Constant => self.builtin(entry.name, grade),
                    Kind::Call { function, .. } if grade != Grade::Constant => self.call(function).max(grade),
                    _ => grade,
                }
            }
        }
    }

    fn builtin(&mut self, name: &str, arguments: Grade) -> Grade {
        self.are_costly |= matches!(name, "permutations" | "partitions" | "subsets" | "multisets" | "lists");
        let is_total = matches!(name, "sum" | "len" | "count" | "min" | "max" | "first" | "last");
        arguments.intricate_if(!is_total && !matches!(name, "abs" | "map" | "list" | "distinct"))
    }

    fn call(&mut self, function: &Expr) -> Grade {
        let Kind::Global(id) = function.kind else { return Grade::Intricate };
        let Definition::Def(def) = &self.program.globals[id as usize].definition else { return Grade::Intricate };
        if self.known.contains_key(&id) || self.depth == DEEPEST {
            return self.known.get(&id).copied().unwrap_or(Grade::Intricate);
        }
        self.known.insert(id, Grade::Intricate);
        self.depth += 1;
        let grade = crate::eval::deeper(|| {
            let names = &mut Names::default();
            def.patterns().for_each(|pattern| bind(pattern, Grade::Simple, names));
            for (slot, expr) in &def.wheres {
                let grade = self.grade(expr, names);
                names.insert(*slot, grade);
            }
            self.grade(&def.body, names)
        });
        self.depth -= 1;
        self.known.insert(id, grade);
        grade
    }
}

impl Grade {
    fn intricate_if(self, condition: bool) -> Self {
        if condition && self == Self::Simple { Self::Intricate } else { self }
    }
}

fn bind(pattern: &Pattern, grade: Grade, names: &mut Names) {
    pattern.for_each_name(&mut |slot| _ = names.insert(slot, grade));
}
