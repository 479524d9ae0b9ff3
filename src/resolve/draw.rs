//! Resolves `draw`.

use super::Resolver;
use super::clues::PLACES;
use super::site::{Framed, Site};
use crate::diagnostic::Span;
use crate::program::{Connective, Draw, Expr, Kind};
use crate::symbol;
use crate::syntax::ast;
use crate::value::Value;

impl Resolver {
    pub(super) fn draw(&mut self, written: &ast::Draw, span: Span) {
        let on = written.on.as_ref().map(|word| self.place_named(word, &PLACES, ""));
        let looks = match &written.look {
            Some(ast::Expr { kind: ast::Kind::Logic(Connective::Or, choices), .. }) => &choices[..],
            look => look.as_slice(),
        };
        let Framed { value: (clauses, subjects, looks), slots, .. } = self.framed(Site::DRAW, |this| {
            let clauses = this.clauses(&written.clauses);
            let mut each = |all: &[ast::Expr]| all.iter().map(|one| this.expr(one)).collect::<Vec<_>>();
            (clauses, each(&written.subjects), each(looks))
        });
        for look in &looks {
            self.check_words(look);
        }
        self.program.draws.push(Draw { span, subjects, on, looks, clauses, slots });
    }

    /// Checks the phrases that are written out, so that a slip in one shows before anything is solved.
    fn check_words(&mut self, look: &Expr) {
        let parts: Vec<&Expr> = match &look.kind {
            Kind::Constant(Value::Text(phrases)) => {
                return symbol::check(phrases.as_str()).unwrap_or_else(|mistake| self.refuse(mistake.at(look.span)));
            }
            Kind::Map(entries) => entries.iter().map(|entry| &entry.1).collect(),
            Kind::List(looks) => looks.iter().collect(),
            Kind::Tuple(parts) => parts.iter().take(1).collect(),
            Kind::If(parts) => parts[1..].iter().collect(),
            Kind::ListOf(_, look) => vec![look],
            Kind::Lambda(lambda) => vec![&lambda.body],
            _ => vec![],
        };
        for part in parts {
            self.check_words(part);
        }
    }
}
