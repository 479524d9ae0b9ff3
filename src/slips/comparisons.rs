//! Comparisons that can never hold, or that chain where brackets were meant.

use super::origin::Origin;
use super::sketch::{Form, Sketch};
use super::spread::Spread;
use super::walk::Walker;
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::program::{self, Expr};
use crate::value::{Comparison, Domain, Kind, Value, contains};

/// The most values of a domain to quote, and to search for the one that was meant.
const MOST_QUOTED: usize = 8;
const MOST_SEARCHED: usize = 10_000;

impl<'p> Walker<'p> {
    pub fn chain(&mut self, first: &'p Expr, rest: &'p [(Comparison, Expr)], span: Span) -> Sketch {
        let operands: Vec<&Expr> = [first].into_iter().chain(rest.iter().map(|link| &link.1)).collect();
        let sketches: Vec<Sketch> = operands.iter().map(|operand| self.sketch(operand)).collect();
        let varies = sketches.iter().any(|sketch| sketch.varies);
        if let [(opening, _), .., (closing, _)] = rest {
            let (last, links) = (rest.len(), rest.len() - 1);
            let at_start = self.is_chained_truth([*opening, rest[1].0], &sketches[0], &sketches[1]);
            let at_end = self.is_chained_truth([*closing, rest[links - 1].0], &sketches[last], &sketches[links]);
            let end = if at_start { Some(0) } else { at_end.then_some(last) };
            let slip = end.filter(|_| varies).map(|end| self.chained_truth(operands[end], &sketches[end], span));
            self.judge((span, Span { end: span.start, ..span }), slip);
        }
        for (at, (comparison, right)) in rest.iter().enumerate() {
            let (a, b, span) = (&sketches[at], &sketches[at + 1], operands[at].span.to(right.span));
            match comparison {
                Comparison::Equal | Comparison::NotEqual => self.check_equality(a, b, span),
                Comparison::In | Comparison::NotIn => self.check_membership(a, b, right, span),
                _ => {}
            }
        }
        Sketch::new(Form::Truth, varies)
    }

    /// Whether a truth at one end of a chain is said to equal the next operand, which is no truth.
    fn is_chained_truth(&self, [outer, inner]: [Comparison; 2], end: &Sketch, next: &Sketch) -> bool {
        let is_no_truth =
            |next: Spread| if inner == Comparison::Equal { !next.may_be_truth() } else { !next.is_truth() };
        outer == Comparison::Equal && self.spread(end).is_truth() && is_no_truth(self.spread(next))
    }

    fn chained_truth(&self, truth: &Expr, sketch: &Sketch, chain: Span) -> Diagnostic {
        let written = self.puzzle.program.text.get(truth.span.start as usize..truth.span.end as usize);
        let name = written.filter(|text| text.len() < 30 && !text.contains('\n') && truth.span.file == 0);
        let name = name.or_else(|| self.spread(sketch).name(self.puzzle)).unwrap_or("p");
        let message = format!("comparisons chain, so this compares the truth `{name}` with the value beside it");
        Diagnostic::error(message).at(chain).help(format!(
            "to compare it with a comparison, write `{name} iff a < b` or `{name} == (a < b)`; \
             for the chain, write `{name} == a and a < b`"
        ))
    }

    fn check_membership(&mut self, item: &Sketch, container: &Sketch, written: &Expr, span: Span) {
        match (&container.form, &written.kind) {
            (Form::Written(text @ Value::Text(_), place), _) => {
                let slip = self.unlike_kinds(item, container, span).or_else(|| self.none_within(item, text, *place));
                self.judge((span, *place), slip);
            }
            // In a text, `in` finds parts that are longer than its items.
            _ if self.spread(container).may_be(Kind::Text) && self.spread(item).may_be(Kind::Text) => {
                self.check_equality(item, &Sketch::default(), span);
            }
            (Form::List(items) | Form::Tuple(items), program::Kind::List(_) | program::Kind::Tuple(_)) => {
                self.check_equality(item, &container.item(), span);
                items.iter().for_each(|candidate| self.check_spelling(item, candidate, span));
            }
            _ => self.check_equality(item, &container.item(), span),
        }
    }

    /// Judges an operation that tests these for equality.
    pub fn check_equality(&mut self, a: &Sketch, b: &Sketch, span: Span) {
        let slip = self.unlike_kinds(a, b, span).or_else(|| self.unlike_kinds(b, a, span));
        self.judge((span, span), slip);
        self.check_spelling(a, b, span);
        self.check_spelling(b, a, span);
    }

    /// Other data, or a condition that sifts this data, may make the comparison sound. So data is suspect only if it
    /// has digits in a text, or is neither text nor sifted.
    fn unlike_kinds(&self, subject: &Sketch, other: &Sketch, span: Span) -> Option<Diagnostic> {
        if subject.is_data() || !(subject.varies || other.varies && other.is_data()) {
            return None;
        }
        let (own, others) = (self.spread(subject), self.spread(other));
        let (kind, other_kind) = (own.only_kind()?, others.only_kind()?);
        let names = (kind_name(kind)?, kind_name(other_kind).filter(|_| other_kind != kind)?);
        let numeral = others.numeral.as_ref().filter(|_| kind == Kind::Number);
        let is_excused = if other.is_data() {
            !subject.varies || other_kind == Kind::Text || self.is_filtered()
        } else {
            other.value().is_some_and(|value| Origin::of(&own, self.puzzle).might_allow(value))
        };
        if is_excused && numeral.is_none() {
            return None;
        }
        let slip = Diagnostic::error(match (kind, other_kind) {
            (Kind::Member(_), Kind::Member(_)) => {
                "this compares members of different enums, which are never equal".into()
            }
            _ => format!("this compares {} with {}, and those are never equal", names.0, names.1),
        });
        let slip =
            numeral.into_iter().fold(slip.at(span), |slip, text| slip.note(format!("{} is a text", text.brief())));
        Some(match (kind.min(other_kind), kind.max(other_kind)) {
            (Kind::Number, Kind::Text) => slip.help(
                "to compare numbers, use `digits(n)` or `numbers(s)`, and no quotes; to compare texts, use `text(n)`",
            ),
            (Kind::Number, _) => slip.help("write the member's name, or use `ord(m)` for its position"),
            (_, Kind::Text) => slip.help("write a member without quotes, or use `text(m)` for its name"),
            _ => slip,
        })
    }

    /// Of several written texts, one is enough to be a value, unless another is a value but for its case.
    fn check_spelling(&mut self, subject: &Sketch, written: &Sketch, span: Span) {
        let text = |option: &Sketch| match &option.form {
            Form::Written(text @ Value::Text(_), place) => Some((text.clone(), *place)),
            _ => None,
        };
        let texts: Vec<(Value, Span)> = written.options().iter().filter_map(text).collect();
        if texts.is_empty() {
            return;
        }
        let spread = self.spread(subject);
        let domains = spread.domains(self.puzzle).filter(|_| spread.only_kind() == Some(Kind::Text));
        let is_value =
            |text: &Value| domains.as_ref().is_none_or(|all| all.iter().any(|it| it.code_of(text).is_some()));
        let all_miss = texts.len() == written.options().len() && !texts.iter().any(|text| is_value(&text.0));
        for (text, place) in &texts {
            let slip = domains.as_ref().filter(|_| !is_value(text)).and_then(|domains| {
                let twin = values(domains).find(|value| folded(value) == folded(text));
                let is_miscased = twin.is_some_and(|twin| texts.iter().all(|other| other.0 != twin));
                let is_slip = is_miscased || all_miss && !Origin::of(&spread, self.puzzle).might_allow(text);
                is_slip.then(|| self.never_equal(&spread, domains, text, *place, span))
            });
            match slip {
                // The same text may be judged both alone and in its list.
                None if texts.len() > 1 && !is_value(text) => {}
                slip => self.judge((span, *place), slip),
            }
        }
    }

    fn none_within(&self, item: &Sketch, text: &Value, place: Span) -> Option<Diagnostic> {
        let spread = self.spread(item);
        let domains = spread.domains(self.puzzle).filter(|_| spread.only_kind() == Some(Kind::Text))?;
        let is_sound = domains.iter().flat_map(|domain| domain.values()).any(|value| contains(text, &value));
        (!is_sound && !Origin::of(&spread, self.puzzle).may_change()).then(|| {
            let message = format!("no value of {} is in {}", self.subject(&spread), text.brief());
            Diagnostic::error(message).at(place).help(listed(&domains))
        })
    }

    fn never_equal(&self, spread: &Spread, domains: &[&Domain], text: &Value, place: Span, span: Span) -> Diagnostic {
        let mut slip =
            Diagnostic::error(format!("{} can never equal {}", self.subject(spread), text.brief())).at(place);
        if span.file != place.file || !(span.start..span.end).contains(&place.start) {
            slip = slip.label(span, "compared here");
        }
        let known: Vec<Value> = values(domains).collect();
        let meant = nearest(text.string().unwrap_or(""), known.iter().filter_map(|value| value.string().ok()));
        let guess =
            meant.map_or_else(|| listed(domains), |meant| format!("did you mean {}?", Value::text(meant).brief()));
        slip.help(guess).note("if the text is meant to be no value of it, make the text a `param`")
    }

    fn subject(&self, spread: &Spread) -> String {
        spread.name(self.puzzle).map_or("these unknowns".into(), |name| format!("`{name}`"))
    }
}

fn kind_name(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Number => Some("a number"),
        Kind::Text => Some("a text"),
        Kind::Member(_) => Some("a member of an enum"),
        _ => None,
    }
}

fn values<'d>(domains: &'d [&Domain]) -> impl Iterator<Item = Value> + 'd {
    domains.iter().flat_map(|domain| domain.values()).take(MOST_SEARCHED)
}

fn folded(text: &Value) -> String {
    text.string().unwrap_or("").to_lowercase()
}

fn listed(domains: &[&Domain]) -> String {
    let mut known: Vec<Value> = values(domains).collect();
    known.sort();
    known.dedup();
    let quoted: Vec<String> = known.iter().take(MOST_QUOTED).map(|value| value.brief().to_string()).collect();
    format!("the values are {}{}", quoted.join(", "), if known.len() > MOST_QUOTED { ", …" } else { "" })
}
