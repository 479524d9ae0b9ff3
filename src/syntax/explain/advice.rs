//! The likely fix for a token that the grammar did not expect.

use super::Failure;
use crate::syntax::grammar::Rule;
use crate::syntax::habits;
use crate::syntax::layout::is_text;
use crate::syntax::token::TokenKind;

impl Failure<'_> {
    pub(super) fn advice(&self) -> Option<&'static str> {
        self.advice_in_statement().or_else(|| self.advice_in_expression())
    }

    fn advice_in_statement(&self) -> Option<&'static str> {
        let outside = self.bracket().is_none();
        Some(match (self.keyword(), self.near(0)) {
            ("rule", ":") if self.at == 2 => "a rule's name is a plain text in quotes: `rule \"order\": a < b`",
            ("rule", _) if self.at == 2 && self.tokens[1].kind == TokenKind::Text => {
                "a `:` follows a rule's name: `rule \"order\": a < b`"
            }
            ("rule" | "goal" | "then" | "expect", ",")
                if outside && !self.tokens.iter().any(|token| token.text == "for") =>
            {
                "join conditions with `and`, or give each a statement of its own"
            }
            ("show" | "answer" | "let" | "param", ",") if outside && self.after_value() => {
                "put several values in brackets, `(a, b)`, or in a text, `f\"{a} {b}\"`"
            }
            ("def", ":" | "{") if self.wants(Rule::equals) => {
                "a `def` is one expression, after `=`: `def area(w, h) = w * h`"
            }
            ("let", "(") if self.at == 2 => "a function is written with `def`: `def area(w, h) = w * h`",
            ("var", "=") if self.wants(Rule::key_in) => {
                "an unknown takes its values from a domain, `var x in 1..9`; a constant is `let x = 5`"
            }
            ("given", "[") if self.at == 2 => {
                "`given` takes clues for a whole map; to fix one unknown, write `rule g[1, 2] == 5`"
            }
            ("state", _) if self.wants(Rule::equals) => "a state needs its start: `state n in 0..9 = 0`",
            ("move", _) if self.near(-1) == "set" && self.at == 2 => {
                "a move starts with its label: `move \"up\" set n = n + 1`"
            }
            ("var" | "hidden" | "state", "[") if self.near(-1) == "]" => "the keys go in one bracket: `g[1..3, 1..3]`",
            ("var" | "hidden" | "state", _) if self.wants(Rule::key_in) && self.near(1) == "in" => {
                "put a `,` between the names"
            }
            (_, "-") if !self.wants_value() => "a name has only letters, digits and `_`",
            _ if self.wants(Rule::equals) && self.tokens.iter().take(self.at + 1).any(|token| token.text == "==") => {
                "a single `=` gives a name its value"
            }
            _ => return None,
        })
    }

    fn advice_in_expression(&self) -> Option<&'static str> {
        let (bracket, before_bracket) = self.bracket().map_or((None, None), |(open, before)| (Some(open), before));
        let follows_value =
            before_bracket.is_some_and(|token| token.ends_operand() && token.start > self.tokens[0].start);
        let opener = bracket.map_or("", |open| open.text);
        let starts_value = self.found().is_some_and(|token| {
            token.is_name()
                || matches!(token.kind, TokenKind::Number | TokenKind::Text)
                || token.text.starts_with("f\"")
        });
        Some(match self.near(0) {
            _ if habits::prefix_word(self.near(-1)).is_some() => habits::prefix_word(self.near(-1))?,
            text if self.near(-1) == "f" && text.starts_with('"') => {
                "an f-text is one line; join several with `++`, or use `\\n`"
            }
            text if self.near(-1) == "r" && text.starts_with('"') => "a text between `\"\"\"` has no escapes",
            word if self.after_value() && habits::operator_word(word).is_some() => habits::operator_word(word)?,
            _ if self.wants(Rule::key_else) => {
                "an `if` needs both `then` and `else`; for a rule that only sometimes applies, write `c implies e`"
            }
            "else" | "then" if !self.wants(Rule::key_then) => {
                "a choice is written `if c then a else b`, with the condition first"
            }
            _ if self.wants(Rule::key_then) => "a choice is written `if c then a else b`",
            "for" | "if" | "let" if self.after_value() => match opener {
                "(" if follows_value => {
                    "only a call's first argument may have clauses; put this one in square brackets"
                }
                "[" if !follows_value => {
                    "a list has either several items, or one with clauses; join two lists with `++`"
                }
                "{" => "there are no sets; write a list, `[e for x in xs]`, or a map, `{k: e for k in ks}`",
                _ => "clauses cannot stand here; put them in `[e for x in xs]`, `all(…)` or `sum(…)`",
            },
            "for" if self.wants_value() => "the value comes first, and its loop after: `x[i] > 0 for i in 1..n`",
            "let" if self.wants_value() => {
                "name a value after it is used: with `where t = e` in a `def`, or a `let t = e` clause"
            }
            "," | "}" if opener == "{" && self.wants(Rule::colon) => {
                "there are no sets; write a list, `[1, 2, 3]`, or a map, `{\"a\": 1}`"
            }
            ":" if opener == "[" => "a part of a list is written `xs[2..4]`, and includes both ends",
            ":" if opener == "(" => "an argument is named with `=`, as in `digits(n, base = 2)`",
            ".." if self.wants_value() => "a range needs both ends, as in `1..9`",
            _ if self.near(-1) == ".." && self.wants_value() => "a range needs both ends, as in `2..len(xs)`",
            "." => "there are no methods or fields; write `f(x)` for `x.f()`, and `x[1]` for a part",
            "," if self.after_value() && self.near(2) == "in" => {
                "each loop has its own `for`: `for a in xs for b in ys`"
            }
            "=" if self.wants(Rule::key_in) => "a loop is written `for i in 1..n`",
            "=" if matches!(self.near(-1), "<" | ">" | "=") => "write `<=`, `>=` and `==` without a space",
            "+" if self.wants_value() => "there is no `+` before a value; leave it out",
            "not" if self.after_value() => "write `!=`, or `not in`",
            _ if self.found().is_none() && self.wants_value() => {
                "finish it here, or indent the line that goes on with it"
            }
            _ if bracket.is_some_and(is_text) && self.wants_value() => {
                "braces in an f-text hold a value; write `{{` and `}}` for the braces themselves"
            }
            _ if starts_value && self.after_value() && !self.wants(Rule::key_set) => match opener {
                "" => "put an operator between the two values, such as `*` to multiply; a call needs brackets, `f(x)`",
                _ => "put a `,` between two items, or an operator such as `*`",
            },
            _ => return None,
        })
    }
}
