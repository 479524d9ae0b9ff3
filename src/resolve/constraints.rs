//! Resolves the statements that name a list of constraints: `clue LIST on MAP` and `link "fpuzzles": MAP = LIST`.

use super::Resolver;
use super::definition::global;
use super::site::Site;
use super::sort::Sort;
use super::trace::Trace;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Body, Clause, Constraints, Definition, Draw, Expr, GlobalId, Imposed, Kind, Pattern, Repeated, Role, Rule,
};
use crate::syntax::ast::{self, Clues, Name};

/// The name in the `link` statement of a variant Sudoku.
pub const FORMAT: &str = "fpuzzles";

impl Resolver {
    /// The names of the list and the map, if the statement is a `clue LIST on MAP`.
    pub(super) fn names_of_constraints<'a>(&self, written: &'a Clues) -> Option<(&'a Name, &'a Name)> {
        let Clues { names, marks: None, written: None, holes: None, from: None } = written else { return None };
        let [only] = &names[..] else { return None };
        let map = only.on.as_ref()?;
        let is_map = matches!(self.symbols[self.scope.get(&map.text)? as usize].sort, Sort::MapOfUnknowns(_));
        is_map.then_some((&only.name, map))
    }

    /// Adds one rule with an instance for each test of each constraint, and one `draw` for their marks.
    pub(super) fn impose(&mut self, (list, map): (&Name, &Name), span: Span) {
        let help = "declare it first, as in `param constraints = [sudoku(), cage(\"r1c1 r1c2\", 12)]`";
        let is_list = |sort| matches!(sort, Sort::Param | Sort::Sequence | Sort::Other);
        let (Some(id), Some(map)) = (self.target(list, is_list, "a list of constraints", help), self.grid(map, span))
        else {
            return;
        };
        if self.program.globals[id as usize].varies {
            return self.refuse(Diagnostic::error("a list of constraints cannot depend on unknowns").at(list.span));
        }
        let [list, copy] = [(); 2].map(|()| Body { expr: global(id, span), slots: 0 });
        let placed = self.add_nameless(span, Definition::Let(copy), Trace::default());
        let rules = self.program.rules.len()..self.program.rules.len() + 1;
        let maps = self.scope.visible().into_iter().filter(|&id| self.is_grid(id));
        let maps = maps.map(|id| (self.symbols[id as usize].name.clone(), id)).collect::<Vec<_>>();
        let at = |kind| Expr { kind, span };
        let text = |text: &str| at(Kind::Constant(text.into()));
        let part = |index| at(Kind::Part { whole: global(placed, span).into(), index, count: 2 });
        let call = |function: Expr, arguments| at(Kind::Call { function: function.into(), arguments, named: vec![] });
        // The loop values have no names, so that no message shows them.
        let slot = |slot| Pattern::Name(slot, "".into());
        let pair = || Pattern::Parts(vec![slot(0), slot(1)], span);

        let maps = at(Kind::Map(maps.iter().map(|(name, id)| (text(name), global(*id, span))).collect()));
        let expr = call(at(Kind::Local(1)), vec![global(map, span), maps]);
        let body = Repeated { clauses: vec![Clause::For(pair(), part(1))], expr, slots: 2 };
        self.program.rules.push(Rule { name: None, span, body, is_of_domains: false });

        let marks = call(at(Kind::Index(at(Kind::Local(2)).into(), vec![text("marks")])), vec![part(0)]);
        let clauses = vec![Clause::For(slot(2), global(id, span)), Clause::For(pair(), marks)];
        let (subjects, looks) = (vec![at(Kind::Local(0))], vec![at(Kind::Local(1))]);
        self.program.draws.push(Draw { span, subjects, on: None, looks, clauses, slots: 3 });
        self.program.constraints =
            Some(Constraints { span, map, list, rules, imposed: Some(Imposed { list: id, placed }) });
    }

    pub(super) fn link_constraints(&mut self, written: &ast::Link, span: Span) {
        let ([(names, list)], [_], None) = (&written.parts[..], &written.names[..], &written.host) else {
            let help = format!("write `link \"{FORMAT}\": g = [sudoku(), …]`");
            return self
                .refuse(Diagnostic::error("this takes one map and its list of constraints").at(span).help(help));
        };
        let (map, list, rules) = (
            self.grid(&names[0], span),
            self.body(list, Site::constant("a list of constraints")),
            0..self.program.rules.len(),
        );
        if let Some(map) = map {
            self.program.constraints = Some(Constraints { span, map, list, rules, imposed: None });
        }
    }

    pub(super) fn is_grid(&self, id: GlobalId) -> bool {
        matches!(self.symbols[id as usize].sort, Sort::MapOfUnknowns(role) if role != Role::State)
    }

    fn grid(&mut self, name: &Name, span: Span) -> Option<GlobalId> {
        if let Some(earlier) = &self.program.constraints {
            let mistake = Diagnostic::error("a spec can have only one list of constraints").at(span);
            self.refuse(mistake.label(earlier.span, "the other is here").help("join them with `++`, or remove one"));
            return None;
        }
        let help = "declare the digits as in `var g[grid(9)] in 1..9`";
        self.target(name, |sort| sort == Sort::MapOfUnknowns(Role::Visible), "a map of visible unknowns", help)
    }
}
