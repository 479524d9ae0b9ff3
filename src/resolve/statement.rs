//! Resolves statements into the parts of a program.

use super::Resolver;
use super::modules::Loader;
use super::site::{Framed, Site};
use super::sort::Sort;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Body, Expect, Expr, Given, GlobalId, Kind, Move, Objective, Over, Repeated, Role, Rule, Set, Show, Symmetry,
};
use crate::stop::Stopped;
use crate::syntax::ast::{self, Name, Statement, StatementKind as Written};
use rustc_hash::FxHashMap;

impl Resolver {
    pub(super) fn statement(&mut self, statement: &Statement, loader: &mut Loader) -> Result<(), Stopped> {
        let span = statement.span;
        if !self.scope.is_module {
            self.check_conflicts(statement);
        }
        self.scope.ahead.is_declaring = matches!(
            &*statement.keyword.text,
            "param" | "let" | "var" | "hidden" | "state" | "letters" | "clue" | "link"
        );
        match &statement.kind {
            Written::UseFile(path, at) => self.use_file(path, *at, loader)?,
            Written::UseModule(name) => self.use_bundled(name, loader)?,
            Written::Param(name, default) => self.param(name, default),
            Written::Let(pattern, value) => self.let_statement(pattern, value),
            Written::Def(def) => self.def(def),
            Written::Enum(name, members) => self.enumeration(name, members),
            Written::Unknowns(unknowns) => self.unknowns(unknowns, span),
            Written::Letters(letters) => self.letters(letters, span),
            Written::Clues(clues) => self.clue(clues, &statement.keyword, span),
            Written::ClueRule(text, test, clauses) => self.clue_rule(text, test, clauses, false),
            Written::ClueWish(text, test, clauses) => self.clue_rule(text, test, clauses, true),
            // The other statements declare nothing, so they are nothing to the file that uses this one.
            _ if self.scope.is_module => {}
            Written::Title(title) => self.program.title = Some(title.clone()),
            Written::Rule(name, test, clauses) => {
                let body = self.repeated(test, clauses, Site::RULE);
                self.program.rules.push(Rule { name: name.clone(), span, body, is_of_domains: false });
            }
            Written::Link(link) => self.link(link, span),
            Written::Given(name, clues) => self.given(name, clues, span),
            Written::Objective { maximize, value } => {
                self.program.objective =
                    Some(Objective { maximize: *maximize, body: self.body(value, Site::OBJECTIVE) });
            }
            Written::Then(test) => {
                let test = self.test(test, Site::THEN);
                self.program.thens.push(test);
            }
            Written::Answer(value) => self.program.answer = Some(self.body(value, Site::ANSWER)),
            Written::Symmetry(parts, clauses) => self.symmetry(parts, clauses, span),
            Written::Show(value, clauses) => {
                let body = self.repeated(value, clauses, Site::SHOW);
                self.program.shows.push(Show { body, at_end: self.trace.has_figure });
            }
            Written::Draw(draw) => self.draw(draw, span),
            Written::Find(count) => self.find(count),
            Written::Expect(over, test, settings) => self.expect(*over, test, settings, span),
            Written::Move(written) => self.move_statement(written, span),
            Written::Goal(test) => {
                let test = self.test(test, Site::GOAL);
                self.program.goals.push(test);
            }
        }
        Ok(())
    }

    fn find(&mut self, count: &ast::Expr) {
        let body = self.body(count, Site::constant("`find`"));
        if matches!(body.expr.kind, Kind::Builtin(_)) {
            let help = "leave the statement out to get every solution";
            self.refuse(Diagnostic::error("`find` needs a number of solutions").at(count.span).help(help));
        }
        self.program.find = Some(body);
    }

    fn test(&mut self, written: &ast::Expr, site: Site) -> Body {
        let Repeated { expr, slots, .. } = self.repeated(written, &[], site);
        Body { expr, slots }
    }

    pub(super) fn repeated(&mut self, written: &ast::Expr, clauses: &[ast::Clause], site: Site) -> Repeated {
        let Framed { value: (clauses, expr), slots, .. } =
            self.framed(site, |this| (this.clauses(clauses), this.operand(written)));
        Repeated { clauses, expr, slots }
    }

    /// The global that a statement acts on, if `name` is one and `accepts` its sort. `wanted` describes those.
    pub(super) fn target(
        &mut self,
        name: &Name,
        accepts: impl Fn(Sort) -> bool,
        wanted: &str,
        help: &str,
    ) -> Option<GlobalId> {
        let mistake = Diagnostic::error(format!("`{}` is not {wanted}", name.text)).at(name.span).help(help);
        match self.name(name, false) {
            Kind::Global(id) if accepts(self.symbols[id as usize].sort) => return Some(id),
            Kind::Global(id) => self.refuse(mistake.label(self.symbols[id as usize].span, "declared here")),
            // It has been reported as unknown.
            Kind::Constant(_) => {}
            _ => self.refuse(mistake),
        }
        None
    }

    fn check_named_once<'a>(&mut self, names: impl Iterator<Item = &'a Name>) {
        let mut seen = FxHashMap::default();
        for name in names {
            if let Some(earlier) = seen.insert(&name.text, name.span) {
                let mistake = Diagnostic::error(format!("`{}` is given two values", name.text)).at(name.span);
                self.refuse(mistake.label(earlier, "the first is here"));
            }
        }
    }

    fn given(&mut self, name: &Name, clues: &ast::Expr, span: Span) {
        let help = format!(
            "`given` fills a map such as `var g[grid(9)] in 1..9`; fix one unknown with `rule {} == …`",
            name.text
        );
        let target = self.target(name, |sort| matches!(sort, Sort::MapOfUnknowns(_)), "a map of unknowns", &help);
        let clues = self.body(clues, Site::constant("the clues"));
        self.program.givens.extend(target.map(|target| Given { span, target, clues }));
    }

    fn symmetry(&mut self, parts: &[(Name, ast::Expr)], clauses: &[ast::Clause], span: Span) {
        self.check_named_once(parts.iter().map(|(name, _)| name));
        let Framed { value: (clauses, parts), slots, .. } = self.framed(Site::SYMMETRY, |this| {
            let clauses = this.clauses(clauses);
            let parts = parts.iter().filter_map(|(name, image)| {
                let help = "before each `->` stands a name that `var` or `letters` made an unknown";
                this.target(name, |sort| sort.role().is_some(), "an unknown", help).zip(Some(this.expr(image)))
            });
            (clauses, parts.collect())
        });
        self.program.symmetries.push(Symmetry { span, clauses, parts, slots });
    }

    fn expect(&mut self, over: Over, test: &ast::Expr, settings: &[(Name, ast::Expr)], span: Span) {
        let test = match over {
            Over::Totals => self.test(test, Site::EXPECT_TOTALS),
            Over::Some | Over::Every => self.test(test, Site::EXPECT_EACH),
        };
        self.check_named_once(settings.iter().map(|(name, _)| name));
        let settings = settings.iter().filter_map(|(name, value)| {
            let value = self.body(value, Site::constant("a param"));
            let help = "`with` sets only names that are declared with `param`";
            self.target(name, |sort| sort == Sort::Param, "a param", help).zip(Some(value))
        });
        let settings = settings.collect();
        self.program.expects.push(Expect { span, over, test, settings });
    }

    fn move_statement(&mut self, written: &ast::Move, span: Span) {
        let framed = self.framed(Site::MOVE, |this| {
            let clauses = this.clauses(&written.clauses);
            let label = this.expr(&written.label);
            let sets = written.sets.iter().map(|set| this.scoped(|this| this.set(set))).collect();
            let cost = written.cost.as_ref().map(|cost| this.expr(cost));
            Move { span, label, clauses, sets, cost, slots: this.frame.slots }
        });
        self.program.moves.push(framed.value);
    }

    fn set(&mut self, written: &ast::Set) -> Set {
        let clauses = self.clauses(&written.clauses);
        let assignments = written.assignments.iter().map(|(target, value)| (self.state(target), self.expr(value)));
        Set { clauses, assignments: assignments.collect() }
    }

    fn state(&mut self, written: &ast::Expr) -> Expr {
        let target = self.expr(written);
        let (root, written_root) = match (&target.kind, &written.kind) {
            (Kind::Index(root, _), ast::Kind::Index(written_root, _)) => (&**root, &**written_root),
            _ => (&target, written),
        };
        let is_acceptable = match root.kind {
            Kind::Global(id) => self.symbols[id as usize].sort.role() == Some(Role::State),
            // It has been reported as unknown.
            Kind::Constant(_) => matches!(written_root.kind, ast::Kind::Name(_)),
            _ => false,
        };
        if !is_acceptable {
            let help = "a target is a name that `state` declares, or one lookup in it: `set n = 1, g[r, c] = 2`";
            self.refuse(Diagnostic::error("a move can only set a state").at(root.span).help(help));
        }
        target
    }
}
