//! The pest grammar, and ways to walk what it matched.

use super::Parsed;
use super::ast::Name;
use crate::diagnostic::Span;
use pest::iterators::{Pair, Pairs};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/puz.pest"]
pub struct Grammar;

/// Where the text given to the grammar starts.
#[derive(Clone, Copy)]
pub struct Origin {
    pub file: u32,
    pub offset: usize,
}

/// The text that one rule matched.
pub struct Node<'a> {
    pair: Pair<'a, Rule>,
    origin: Origin,
}

impl<'a> Node<'a> {
    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    /// May include space at the end, if the rule ends with something optional.
    pub fn span(&self) -> Span {
        let (span, Origin { file, offset }) = (self.pair.as_span(), self.origin);
        Span { file, start: (offset + span.start()) as u32, end: (offset + span.end()) as u32 }
    }

    pub fn name(&self) -> Name {
        Name { text: self.text().into(), span: self.span() }
    }

    pub fn children(self) -> Children<'a> {
        Children::new(self.pair.into_inner(), self.origin)
    }
}

/// The nodes within one, without the punctuation and keywords that carry no meaning.
pub struct Children<'a> {
    pairs: Pairs<'a, Rule>,
    origin: Origin,
    ahead: Option<Node<'a>>,
    /// Whether a comma has been passed.
    pub had_comma: bool,
}

impl<'a> Children<'a> {
    pub fn new(pairs: Pairs<'a, Rule>, origin: Origin) -> Self {
        let mut children = Self { pairs, origin, ahead: None, had_comma: false };
        children.next();
        children
    }

    pub fn peek(&self) -> Option<&Node<'a>> {
        self.ahead.as_ref()
    }

    /// The next node, which the grammar guarantees.
    pub fn required(&mut self) -> Node<'a> {
        self.next().expect("the grammar requires this part")
    }

    /// The next node, if it is one of `rules`.
    pub fn optional(&mut self, rules: &[Rule]) -> Option<Node<'a>> {
        if rules.contains(&self.peek()?.rule()) { self.next() } else { None }
    }

    /// Builds each node of the run of `rules` that comes next.
    pub fn each<T>(&mut self, rules: &[Rule], build: impl FnMut(Node<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
        std::iter::from_fn(|| self.optional(rules)).map(build).collect()
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let following = self.pairs.find(|pair| {
            let rule = pair.as_rule();
            self.had_comma |= rule == Rule::comma;
            !is_punctuation(rule)
        });
        std::mem::replace(&mut self.ahead, following.map(|pair| Node { pair, origin: self.origin }))
    }
}

fn is_punctuation(rule: Rule) -> bool {
    use Rule as R;
    matches!(rule, R::comma | R::colon | R::arrow | R::open_round | R::equals | R::EOI)
        || matches!(rule, R::key_base | R::key_cost | R::key_else | R::key_for | R::key_if | R::key_in)
        || matches!(rule, R::key_let | R::key_set | R::key_then | R::key_var | R::key_where | R::key_with)
        || rule == R::key_wish
        || matches!(rule, R::key_as | R::key_from | R::key_holes | R::key_on | R::key_rule | R::key_written)
}
