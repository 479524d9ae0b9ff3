//! Expands `letters` into an unknown for each letter, a `let` for each word, and rules.

use super::Resolver;
use super::definition::global;
use super::site::Site;
use super::trace::Trace;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Body, Clause, Declaration, Definition, Expr, GlobalId, Kind, Pattern, Role};
use crate::syntax::ast::{self, Letters, Name};
use crate::value::{Comparison, Operator, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const DIGITS: Site = Site::constant("the letters' domain and base");

impl Resolver {
    pub(super) fn letters(&mut self, written: &Letters, span: Span) {
        let base = written.base.as_ref().map_or_else(|| integer(10, span), |base| self.shared_constant(base, DIGITS));
        let domain = self.digits(written.domain.as_ref(), &base);
        let words = self.find_words(&written.items);
        let mut letters = FxHashMap::default();
        let mut unknowns = Vec::new();
        for letter in words.iter().flat_map(spell) {
            letters.entry(letter.text.clone()).or_insert_with(|| {
                let declaration = Declaration {
                    role: Role::Visible,
                    keys: Vec::new(),
                    domain: domain.clone(),
                    start: None,
                    slots: 0,
                };
                let id = self.add_global(&letter, Definition::Unknowns(declaration), Trace::default());
                unknowns.push(id);
                id
            });
        }
        self.require_distinct(&unknowns, span);
        let mut leaders = FxHashSet::default();
        for word in &words {
            let spelling: Vec<_> = spell(word).map(|letter| (letters[&letter.text], letter.span)).collect();
            let (leader, at) = spelling[0];
            let id = if spelling.len() == 1 { leader } else { self.word(word, &spelling, &base) };
            if spelling.len() > 1 && leaders.insert(leader) {
                let kind = Kind::Chain(Box::new(global(leader, at)), vec![(Comparison::NotEqual, integer(0, at))]);
                self.imply(Some(format!("{} does not start with 0", word.text)), Expr { kind, span: word.span }, 0);
            }
            if !self.scope.is_module {
                self.program.words.push(id);
            }
        }
        let words: FxHashSet<_> = words.into_iter().map(|word| word.text).collect();
        for item in &written.items {
            if !matches!(&item.kind, ast::Kind::Name(name) if words.contains(&name.text)) {
                let Body { expr, slots } = self.body(item, Site::RULE);
                self.imply(None, expr, slots);
            }
        }
    }

    /// `0..base-1`, or those values of the written domain that are in it.
    fn digits(&mut self, domain: Option<&ast::Expr>, base: &Expr) -> Expr {
        let span = base.span;
        let last = Box::new(operation(base.clone(), Operator::Subtract, integer(1, span)));
        let all = Expr { kind: Kind::Range { first: Box::new(integer(0, span)), last, step: None }, span };
        let Some(domain) = domain else { return all };
        let (Body { expr, slots }, trace) = self.traced_body(domain, DIGITS);
        let span = domain.span;
        let digit = Box::new(Expr { kind: Kind::Local(slots), span });
        let is_digit = Expr { kind: Kind::Chain(digit.clone(), vec![(Comparison::In, all)]), span };
        let clauses = vec![Clause::For(Pattern::Name(slots, "digit".into()), expr), Clause::If(is_digit)];
        let body = Body { expr: Expr { kind: Kind::ListOf(clauses, digit), span }, slots: slots + 1 };
        global(self.add_nameless(span, Definition::Let(body), trace), span)
    }

    /// The names that are neither declared nor called, in order of first mention.
    fn find_words(&mut self, items: &[ast::Expr]) -> Vec<Name> {
        // This reading is only to find them; the one that follows reports and records.
        let noted = (self.mistakes.len(), self.warnings.len(), self.references.len(), self.scope.reported.len());
        let excused = self.scope.excused.clone();
        let framed = self.framed(Site::DEFINITION, |this| {
            this.frame.words = Some(Vec::new());
            for item in items {
                this.expr(item);
            }
            this.frame.words.take().unwrap_or_default()
        });
        self.mistakes.truncate(noted.0);
        self.warnings.truncate(noted.1);
        self.references.truncate(noted.2);
        self.scope.reported.truncate(noted.3);
        self.scope.excused = excused;

        let (mut words, mut seen) = (framed.value, FxHashSet::default());
        words.sort_by_cached_key(|word| word.span);
        words.retain(|word| seen.insert(word.text.clone()) && self.check_word(word));
        words
    }

    fn check_word(&mut self, word: &Name) -> bool {
        let other = word.text.chars().find(|c| !c.is_alphabetic());
        let taken = spell(word).find_map(|letter| Some((*self.scope.own.get(&letter.text)?, letter)));
        let mistake = match (other, taken) {
            (Some(c), _) => {
                Diagnostic::error(format!("`{}` is not declared, and its `{c}` is not a letter", word.text))
                    .at(word.span)
                    .help("a word is made only of letters; add a known digit to it, as in `10 * AB + 3`")
            }
            (None, Some((id, letter))) => Diagnostic::error(format!(
                "the letter `{}` of the word `{}` already names something",
                letter.text, word.text
            ))
            .at(letter.span)
            .label(self.symbols[id as usize].span, "declared here")
            .help("rename that, or write the words in the other case"),
            (None, None) => return true,
        };
        self.refuse(mistake);
        self.scope.excused.extend(spell(word).map(|letter| letter.text).chain([word.text.clone()]));
        false
    }

    /// Declares a word as the sum of its letters, each times the value of its place.
    fn word(&mut self, word: &Name, spelling: &[(GlobalId, Span)], base: &Expr) -> GlobalId {
        let mut terms = spelling.iter().zip((0..spelling.len() as i64).rev()).map(|(&(letter, span), place)| {
            operation(
                global(letter, span),
                Operator::Multiply,
                operation(base.clone(), Operator::Power, integer(place, span)),
            )
        });
        let first = Box::new(terms.next().expect("a word has letters"));
        let expr =
            Expr { kind: Kind::Operation(first, terms.map(|term| (Operator::Add, term)).collect()), span: word.span };
        let trace = self.symbols[spelling[0].0 as usize].trace;
        let id = self.add_global(word, Definition::Let(Body { expr, slots: 0 }), trace);
        self.symbols[id as usize].used = true;
        id
    }
}

fn spell(word: &Name) -> impl Iterator<Item = Name> {
    word.text.char_indices().map(|(at, letter)| {
        let start = word.span.start + at as u32;
        Name {
            text: letter.to_string().into(),
            span: Span { start, end: start + letter.len_utf8() as u32, ..word.span },
        }
    })
}

fn integer(value: i64, span: Span) -> Expr {
    Expr { kind: Kind::Constant(Value::Int(value)), span }
}

fn operation(left: Expr, operator: Operator, right: Expr) -> Expr {
    Expr { span: left.span, kind: Kind::Operation(Box::new(left), vec![(operator, right)]) }
}
