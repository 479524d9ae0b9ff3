//! Takes the walk through each statement.

use super::sketch::{Form, Sketch};
use super::walk::Walker;
use crate::program::{Body, Clause, Declaration, Definition, Expr, Global, GlobalId, Move};

impl<'p> Walker<'p> {
    /// All but the `expect`s.
    pub fn statements(&mut self) {
        let program = &*self.puzzle.program;
        for (id, global) in (0..).zip(&program.globals) {
            let sketch = self.global(id, global);
            self.globals.push(sketch);
        }
        let rules = program.rules.iter().map(|rule| &rule.body);
        for repeated in rules.chain(program.shows.iter().map(|show| &show.body)) {
            self.statement(repeated.slots, &repeated.clauses, [&repeated.expr]);
        }
        let clues = program.givens.iter().map(|given| &given.clues);
        let objective = program.objective.iter().map(|objective| &objective.body);
        for body in clues.chain(objective).chain(&program.thens).chain(&program.answer).chain(&program.goals) {
            self.body(body);
        }
        for symmetry in &program.symmetries {
            self.statement(symmetry.slots, &symmetry.clauses, symmetry.parts.iter().map(|part| &part.1));
        }
        for each in &program.moves {
            self.one_move(each);
        }
    }

    pub fn body(&mut self, body: &'p Body) -> Sketch {
        self.framed(body.slots, |this| this.sketch(&body.expr))
    }

    fn statement(&mut self, slots: u32, clauses: &'p [Clause], parts: impl IntoIterator<Item = &'p Expr>) {
        self.framed(slots, |this| this.under_clauses(clauses, |this| this.visit(parts)));
    }

    fn global(&mut self, id: GlobalId, global: &'p Global) -> Sketch {
        let known = self.puzzle.constant(id).map(Sketch::exactly);
        match &global.definition {
            Definition::Let(body) => {
                let sketch = self.body(body);
                known.filter(|_| !is_written(&sketch)).unwrap_or(sketch)
            }
            Definition::Unknowns(declaration) => {
                self.declaration(declaration);
                known.unwrap_or_default()
            }
            _ => known.unwrap_or_default(),
        }
    }

    fn declaration(&mut self, declaration: &'p Declaration) {
        let keys = declaration.keys.iter().map(|axis| &axis.1);
        self.statement(declaration.slots, &[], keys.chain([&declaration.domain]).chain(&declaration.start));
    }

    fn one_move(&mut self, each: &'p Move) {
        let parts = |this: &mut Self| {
            this.visit([&each.label].into_iter().chain(&each.cost));
            for set in &each.sets {
                let sides = set.assignments.iter().flat_map(|(target, value)| [target, value]);
                this.under_clauses(&set.clauses, |this| this.visit(sides));
            }
        };
        self.framed(each.slots, |this| this.under_clauses(&each.clauses, parts));
    }
}

/// Whether it is a literal or a list of them, which a name does not turn into data.
fn is_written(sketch: &Sketch) -> bool {
    match &sketch.form {
        Form::List(items) | Form::Tuple(items) => items.iter().all(|item| matches!(item.form, Form::Written(..))),
        form => matches!(form, Form::Written(..)),
    }
}
