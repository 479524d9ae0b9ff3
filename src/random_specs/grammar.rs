//! Random derivations in a grammar of specs.
//!
//! A line `name: a | b` gives a symbol its simplest forms, which end a derivation. Each indented line `3: c | d` after
//! it adds other forms, with a weight for the line. In a form:
//!
//! - `$name` is a symbol, `;` ends a statement, and `~` is nothing;
//! - `@i` is a new local name, and `$name+i` is a symbol that may use it;
//! - `` `i `` is any such name that starts with that letter.
//!
//! A form is passed over if it needs a symbol that the scene lacks, or a local name that is not there.

use crate::testing::Dice;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

#[derive(Clone, Copy)]
enum Token {
    Text(&'static str),
    /// With the new names that it may use, each after a `+`.
    Symbol(&'static str, &'static str),
    NewName(&'static str),
    OldName(&'static str),
}

type Form = Vec<Token>;

#[derive(Clone, Default)]
struct Forms {
    simplest: Vec<Form>,
    weighted: Vec<(usize, Vec<Form>)>,
}

#[derive(Clone)]
pub struct Grammar(BTreeMap<&'static str, Forms>);

/// A derivation. A node with no children is its text.
#[derive(Clone)]
pub struct Tree {
    pub symbol: &'static str,
    text: String,
    pub children: Vec<Tree>,
}

impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)?;
        self.children.iter().try_for_each(|child| child.fmt(out))
    }
}

fn parse_form(mut rest: &'static str) -> Form {
    let mut form = vec![];
    let length = |text: &str, also| text.find(|c: char| !c.is_ascii_lowercase() && c != also).unwrap_or(text.len());
    while let Some(at) = rest.find(['$', '@', '`']) {
        form.push(Token::Text(&rest[..at]));
        let (name, after) = rest[at + 1..].split_at(length(&rest[at + 1..], '_'));
        let (names, after) = after.split_at(length(after, '+'));
        form.push(match &rest[at..=at] {
            "$" => Token::Symbol(name, names),
            "@" => Token::NewName(name),
            _ => Token::OldName(name),
        });
        rest = after;
    }
    form.push(Token::Text(rest.trim_end_matches('~')));
    form
}

impl Grammar {
    /// A grammar for each part of `scenes` that starts with `== `, and one more for each `+` that ends its title.
    pub fn scenes(common: &'static str, scenes: &'static str) -> Vec<Self> {
        let copies = |scene: &str| 1 + scene.lines().next().map_or(0, |title| title.matches('+').count());
        scenes.split("\n== ").skip(1).flat_map(|scene| vec![Self::new(common, scene); copies(scene)]).collect()
    }

    /// The scene's first line is its title. Its simplest forms replace the common ones, and its others add to them.
    fn new(common: &'static str, scene: &'static str) -> Self {
        let (mut symbols, mut current) = (BTreeMap::<_, Forms>::new(), "");
        for line in
            common.lines().chain(scene.lines().skip(1)).filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let (head, forms) = line.split_once(": ").expect("a name or a weight");
            let forms: Vec<Form> = forms.split(" | ").map(parse_form).collect();
            if let Ok(weight) = head.trim().parse() {
                symbols.entry(current).or_default().weighted.push((weight, forms));
                continue;
            }
            current = head;
            let known = symbols.entry(head).or_default();
            if !known.weighted.is_empty() {
                known.weighted.push((2, forms.clone()));
            }
            known.simplest = forms;
        }
        let mut grammar = Self(symbols);
        grammar.drop_impossible_forms();
        grammar
    }

    fn drop_impossible_forms(&mut self) {
        let is_possible = |form: &Form, possible: &BTreeSet<&str>| {
            form.iter().all(|token| !matches!(token, Token::Symbol(name, _) if !possible.contains(name)))
        };
        let mut possible = BTreeSet::new();
        for _ in 0..self.0.len() {
            for (&name, forms) in &self.0 {
                let needs_no_name = |form: &&Form| !form.iter().any(|token| matches!(token, Token::OldName(_)));
                if forms.simplest.iter().filter(needs_no_name).any(|form| is_possible(form, &possible)) {
                    possible.insert(name);
                }
            }
        }
        for forms in self.0.values_mut() {
            for line in forms.weighted.iter_mut().map(|line| &mut line.1).chain([&mut forms.simplest]) {
                line.retain(|form| is_possible(form, &possible));
            }
        }
    }

    /// `fuel` is how many forms other than the simplest may be nested.
    pub fn derive(&self, symbol: &'static str, fuel: usize, dice: &mut Dice) -> Tree {
        Derivation { grammar: self, dice, locals: vec![], nodes: 0 }.derive(symbol, fuel)
    }
}

struct Derivation<'a> {
    grammar: &'a Grammar,
    dice: &'a mut Dice,
    locals: Vec<String>,
    nodes: usize,
}

impl<'a> Derivation<'a> {
    fn locals_like(&self, kind: &str) -> Vec<String> {
        self.locals.iter().filter(|name| name.starts_with(kind)).cloned().collect()
    }

    fn usable(&self, forms: &'a [Form]) -> Vec<&'a Form> {
        let is_missing = |token: &Token| matches!(token, Token::OldName(kind) if self.locals_like(kind).is_empty());
        forms.iter().filter(|form| !form.iter().any(is_missing)).collect()
    }

    fn derive(&mut self, symbol: &'static str, fuel: usize) -> Tree {
        let forms = &self.grammar.0[symbol];
        let lines: Vec<_> = forms.weighted.iter().flat_map(|line| std::iter::repeat_n(&line.1, line.0)).collect();
        let others = if fuel > 0 && !lines.is_empty() {
            let line = self.dice.pick(&lines);
            self.usable(line)
        } else {
            vec![]
        };
        let (choices, fuel) = if others.is_empty() { (self.usable(&forms.simplest), fuel) } else { (others, fuel - 1) };
        self.nodes += 1;
        let (form, node) = (self.dice.pick(&choices), self.nodes);
        let text = |text: String| Tree { symbol: "", text, children: vec![] };
        let child = |token: &Token| match *token {
            Token::Text(written) => text(written.replace("; ", "\n")),
            Token::NewName(name) => text(format!("{name}{node}")),
            Token::OldName(kind) => text(self.dice.pick(&self.locals_like(kind))),
            Token::Symbol(symbol, names) => {
                let outer = self.locals.len();
                self.locals.extend(names.split('+').skip(1).map(|name| format!("{name}{node}")));
                let tree = self.derive(symbol, fuel);
                self.locals.truncate(outer);
                tree
            }
        };
        Tree { symbol, text: String::new(), children: form.iter().map(child).collect() }
    }
}
