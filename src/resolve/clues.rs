//! Resolves `clue` and `clue rule`.

use super::Resolver;
use super::site::Site;
use super::sort::Sort;
use super::trace::Trace;
use crate::clues::declared::{Place, Side};
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::program::{
    Body, CLUES_PARAM, ClueForm, ClueLayer, ClueMarks, ClueRule, Connective, Definition, GlobalId, MarksExpr,
};
use crate::syntax::ast::{self, ClueName, Clues, Kind, Name};
use std::sync::Arc;

const SITE: Site = Site::constant("everything in a `clue`");

pub const PLACES: [(&str, Place); 8] = [
    ("cells", Place::Cells),
    ("edges", Place::Edges),
    ("corners", Place::Corners),
    ("points", Place::Points),
    ("top", Place::Margin(Side::Top)),
    ("bottom", Place::Margin(Side::Bottom)),
    ("left", Place::Margin(Side::Left)),
    ("right", Place::Margin(Side::Right)),
];
const DIVISIONS: [(&str, Place); 2] = [("rooms", Place::Rooms), ("cages", Place::Cages)];

impl Resolver {
    pub(super) fn clue(&mut self, written: &Clues, keyword: &Name, span: Span) {
        if let Some(names) = self.names_of_constraints(written) {
            if !self.scope.is_module {
                self.impose(names, span);
            }
            return;
        }
        let Some(form) = self.form_of(written.from.as_ref(), keyword) else {
            return self.scope.excused.extend(written.names.iter().map(|one| one.name.text.clone()));
        };
        let statement = Arc::new(ClueMarks {
            span,
            marks: written.marks.as_ref().map(|marks| self.marks(marks, form)),
            written: written.written.as_ref().map(|ways| self.before_reading(ways, form)),
            holes: written.holes.as_ref().map(|holes| self.before_reading(holes, form)),
        });
        for one in &written.names {
            let place = self.place(one, form);
            if place.is_rooms() == written.marks.is_some() {
                let (message, help) = if place.is_rooms() {
                    (
                        "takes no `in`, since any word may name a room",
                        "declare the other clues in a statement of their own",
                    )
                } else {
                    ("needs the values that a clue may have", "write them after `in`, as in `in 0..4 or \"X\"`")
                };
                self.refuse(Diagnostic::error(format!("`{}` {message}", one.name.text)).at(one.name.span).help(help));
            }
            let keys = one.keys.as_ref().map(|keys| self.before_reading(keys, form));
            self.add_global(&one.name, Definition::Clue, Trace::default());
            self.program.clue_forms[form].layers.push(ClueLayer { place, keys, statement: statement.clone() });
        }
    }

    pub(super) fn clue_rule(&mut self, text: &str, test: &ast::Expr, clauses: &[ast::Clause], is_wish: bool) {
        let body = self.repeated(test, clauses, Site::constant("a `clue rule`"));
        let after = self.program.globals.len() as GlobalId;
        self.program.clue_rules.push(ClueRule { text: text.into(), after, body, is_wish });
    }

    /// The position of the form that a statement adds to.
    fn form_of(&mut self, from: Option<&Name>, keyword: &Name) -> Option<usize> {
        let help = "clues are read from the param `clues`, or from the one that `from` names";
        if from.is_none() && self.scope.get(CLUES_PARAM).is_none() {
            self.refuse(
                Diagnostic::error("there is no `param clues` above this statement").at(keyword.span).help(help),
            );
            return None;
        }
        let usual = Name { text: CLUES_PARAM.into(), span: keyword.span };
        let references = self.references.len();
        let param = self.target(from.unwrap_or(&usual), |sort| sort == Sort::Param, "a param", help)?;
        if from.is_none() {
            self.references.truncate(references);
        }
        let (next, forms) = (self.program.globals.len() as GlobalId, &mut self.program.clue_forms);
        let Some(known) = forms.iter().position(|form| form.param == param) else {
            forms.push(ClueForm { param, first: next, layers: vec![] });
            return Some(forms.len() - 1);
        };
        let end = forms[known].globals().end;
        if end != next || self.program.clue_rules.last().is_some_and(|rule| rule.after == end) {
            let mistake =
                Diagnostic::error("the `clue` statements for one param must follow each other").at(keyword.span);
            let last = self.symbols[end as usize - 1].span;
            self.refuse(
                mistake.label(last, "the one before is here").help("together they say how its text is laid out"),
            );
            return None;
        }
        Some(known)
    }

    fn place(&mut self, written: &ClueName, form: usize) -> Place {
        let (word, table): (_, &[_]) = match (&written.on, &written.division) {
            (Some(word), _) => (word, &PLACES),
            (_, Some(word)) => (word, &DIVISIONS),
            _ => return if written.keys.is_some() { Place::Keys } else { Place::Cells },
        };
        let form = &self.program.clue_forms[form];
        let layer =
            self.scope.get(&word.text).filter(|id| form.globals().contains(id)).map(|id| (id - form.first) as usize);
        if let Some(layer) = layer.filter(|&layer| written.on.is_some() && form.layers[layer].place.is_rooms()) {
            self.name(word, false);
            return Place::InRooms(layer);
        }
        self.place_named(word, table, if written.on.is_some() { ", or the name of rooms declared above" } else { "" })
    }

    /// `rooms` ends the help for a word that is not in the table.
    pub(super) fn place_named(&mut self, word: &Name, table: &[(&'static str, Place)], rooms: &str) -> Place {
        if let Some(&(_, place)) = table.iter().find(|entry| *entry.0 == *word.text) {
            return place;
        }
        let words = || table.iter().map(|entry| entry.0);
        let all = || format!("write one of `{}`{rooms}", words().collect::<Vec<_>>().join("`, `"));
        let help = nearest(&word.text, words()).map_or_else(all, |near| format!("did you mean `{near}`?"));
        self.refuse(Diagnostic::error(format!("`{}` is no place for clues", word.text)).at(word.span).help(help));
        table[0].1
    }

    fn marks(&mut self, written: &ast::Expr, form: usize) -> MarksExpr {
        let is_word = |expr: &ast::Expr, word: &str| {
            matches!(&expr.kind, Kind::Name(name) if *name.text == *word) && self.scope.get(word).is_none()
        };
        match &written.kind {
            Kind::Logic(Connective::Or, choices) => MarksExpr::Either(self.each_marks(choices, form)),
            Kind::Tuple(parts) => MarksExpr::Parts(self.each_marks(parts, form)),
            Kind::Call(call)
                if is_word(&call.function, "lists") && call.arguments.len() == 1 && call.named.is_empty() =>
            {
                MarksExpr::Lists(Box::new(self.marks(&call.arguments[0], form)))
            }
            Kind::Range { first, last, step: None } if is_word(last, "infinity") => {
                MarksExpr::From(self.before_reading(first, form))
            }
            _ => MarksExpr::Sequence(self.before_reading(written, form)),
        }
    }

    fn each_marks(&mut self, written: &[ast::Expr], form: usize) -> Vec<MarksExpr> {
        written.iter().map(|marks| self.marks(marks, form)).collect()
    }

    /// A constant that is needed to read the form's clues, and so cannot use them.
    fn before_reading(&mut self, written: &ast::Expr, form: usize) -> Body {
        let (body, first) = (self.body(written, SITE), self.program.clue_forms[form].first);
        if body.expr.names(|id| id >= first) {
            let help = "allow every value here, as with `1..infinity`, and narrow them in a `clue rule`";
            self.refuse(
                Diagnostic::error("the form of the clues cannot depend on those clues").at(written.span).help(help),
            );
        }
        body
    }
}
