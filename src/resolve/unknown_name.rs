//! Reports a name that is not declared, with the likeliest reason.

use super::Resolver;
use super::expr::FIGURES;
use super::reasoners::{REASONERS, reasoner};
use crate::bundled::Example;
use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::ast::Name;
use crate::syntax::token::Token;
use crate::syntax::{Broken, habits};
use crate::{bundled, library, syntax};

impl Resolver {
    pub(super) fn refuse_name(&mut self, name: &Name, is_called: bool) {
        if self.scope.excuses_every_name || self.has_enough_mistakes() {
            return;
        }
        let text = &*name.text;
        let import = || module_declaring(text).map(|name| format!("add `use {name}` above this"));
        let (message, help) = if text == "_" {
            ("`_` stands for a value that is ignored, so it cannot be read".into(), "give the value a name".into())
        } else if text == "infinity" {
            ("`infinity` can only be the end of a range".into(), "write `1..infinity`, or leave the bound out".into())
        } else if let Some(reasoner) = reasoner(text) {
            (format!("`{text}` must be called"), format!("it is written `{}`", reasoner.signature))
        } else if is_called {
            let help = import().or_else(|| self.guess(text));
            (format!("unknown function `{text}`"), help.unwrap_or("`puzzlec doc` lists the built-in functions".into()))
        } else {
            let declare = || {
                let is_word = text.chars().count() > 1 && text.chars().all(char::is_uppercase);
                let other_way = if is_word {
                    "start the statement with `letters` if it is a word of an alphametic".into()
                } else {
                    format!("loop over it with `for {text} in …`")
                };
                format!("declare it with `var`, `let` or `param`, or {other_way}")
            };
            (format!("unknown name `{text}`"), self.guess(text).or_else(import).unwrap_or_else(declare))
        };
        self.scope.excused.insert(name.text.clone());
        self.scope.reported.push((name.text.clone(), self.mistakes.len()));
        self.mistakes.push(Diagnostic::error(message).at(name.span).help(help));
    }

    fn guess(&self, name: &str) -> Option<String> {
        if FIGURES.iter().any(|&(figure, ..)| figure == name) {
            return Some(format!("the built-in `{name}` can only stand directly in an `expect` or a `show`"));
        }
        let did_you_mean = |meant: &str| format!("did you mean `{meant}`?");
        let visible = self.scope.visible();
        let globals = visible.iter().map(|&id| &*self.symbols[id as usize].name);
        let own = self.frame.locals.iter().rev().map(|local| &*local.name.text).chain(globals);
        let figures = FIGURES.iter().map(|&(figure, ..)| figure).filter(|_| self.frame.allows_figures);
        let words = REASONERS.iter().map(|reasoner| reasoner.name).chain(figures).chain(["true", "false", "blank"]);
        let builtin = library::entries().map(|entry| entry.name).chain(words);
        let is_declared = |letter: char| own.clone().any(|other| other.chars().eq([letter]));
        (habits::name(name).map(String::from))
            .or_else(|| nearest(name, own.clone()).map(did_you_mean))
            .or_else(|| is_product(name, is_declared).then(|| spell_out(name)))
            .or_else(|| nearest(name, builtin.map(|word| -> &str { word })).map(did_you_mean))
    }

    /// Notes a statement that does not parse, and lets the names that it may have declared pass from here on.
    pub(super) fn excuse(&mut self, Broken { mistake, tokens }: Broken) {
        const DECLARES_NOTHING: [&str; 8] = ["draw", "rule", "show", "expect", "given", "then", "move", "goal"];
        // The statement above lacks the names of a `for` that should have been indented, which is not its own fault.
        while let Some((name, position)) = self.scope.reported.last()
            && *position + 1 == self.mistakes.len()
            && tokens.windows(2).any(|pair| matches!(pair[0].text, "for" | ",") && *pair[1].text == **name)
            && tokens[0].text == "for"
        {
            self.scope.reported.pop();
            self.mistakes.pop();
        }
        self.refuse(mistake);
        self.scope.excuses_every_name |= matches!(tokens[0].text, "use" | "letters");
        let is_indented_statement =
            |token: &Token| token.indent.is_some() && syntax::keywords::find(token.text).is_some();
        if !DECLARES_NOTHING.contains(&tokens[0].text) || tokens[1..].iter().any(is_indented_statement) {
            self.scope.excused.extend(tokens.iter().filter(|token| token.is_name()).map(|token| token.text.into()));
        }
    }

    /// At the end of a file, corrects the reports of names that turned out to be declared further on.
    pub(super) fn explain_late_declarations(&mut self) {
        for (name, position) in std::mem::take(&mut self.scope.reported) {
            if let Some(&id) = self.scope.own.get(&name) {
                self.mistakes[position] = Diagnostic::error(format!("`{name}` is used before it is declared"))
                    .at(self.mistakes[position].0.labels[0].0)
                    .label(self.symbols[id as usize].span, "declared here")
                    .help("move the declaration above its first use; only a `def` may call itself or a later `def`");
            }
        }
    }
}

/// Whether `name` is several one-letter names run together, as a product is in algebra.
fn is_product(name: &str, is_declared: impl Fn(char) -> bool) -> bool {
    (2..=10).contains(&name.chars().count()) && name.chars().all(is_declared)
}

fn spell_out(name: &str) -> String {
    let letters: Vec<_> = name.chars().map(String::from).collect();
    format!(
        "write `{}` for a product, or `number([{}])` for digits side by side",
        letters.join(" * "),
        letters.join(", ")
    )
}

fn module_declaring(name: &str) -> Option<&'static str> {
    let starts = [format!("def {name}("), format!("let {name} =")];
    let declares = |source: &str| source.lines().any(|line| starts.iter().any(|start| line.starts_with(start)));
    // The decoders' helpers are not for specs, and would hide a built-in that is a near miss.
    let is_for_specs = |module: &&Example| module.name != "decoding" && !module.source.contains("\nuse decoding");
    let mut modules = bundled::modules().filter(is_for_specs);
    modules.find(|module| !name.starts_with('_') && declares(module.source)).map(|module| module.name)
}
