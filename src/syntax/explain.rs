//! Says why a statement does not parse, in the terms of the person who wrote it.

use super::grammar::Rule;
use super::layout::{closer, is_text};
use super::token::{RESERVED, Token, TokenKind};
use super::{habits, keywords};
use crate::diagnostic::{Diagnostic, Span, nearest};

const COMMENTS: &str = "a comment starts with `#`";

/// A text or bracket that is left open may only be the result of a foreign quote or comment before it.
pub fn flaw(flaw: Diagnostic, tokens: &[Token], file: u32) -> Diagnostic {
    let is_foreign = |token: &Token| token.kind == TokenKind::Symbol && "“”‘’'\\".contains(token.text);
    let cause = if matches!(tokens[0].text, "//" | "/*" | "%") { Some(0) } else { tokens.iter().position(is_foreign) };
    cause.map_or(flaw, |at| Failure { tokens, at, wanted: &[Rule::statement_word], file }.explain())
}

/// The grammar could not get past `offset`, where it tried the rules `wanted`.
pub fn failure(tokens: &[Token], offset: usize, wanted: &[Rule], file: u32) -> Diagnostic {
    let at = tokens.partition_point(|token| token.end() <= offset);
    if tokens
        .get(at)
        .is_some_and(|token| token.text.get(offset.saturating_sub(token.start)..).is_some_and(is_lone_brace))
        && wanted.contains(&Rule::hole)
    {
        let span = Span { file, start: offset as u32, end: offset as u32 + 1 };
        return Diagnostic::error("this `}` in a text closes nothing").at(span).help("write `}}` for a brace");
    }
    Failure { tokens, at, wanted, file }.explain()
}

fn is_lone_brace(text: &str) -> bool {
    text.starts_with('}')
}

struct Failure<'a> {
    tokens: &'a [Token<'a>],
    /// The token that the grammar could not take, which may be one past the last.
    at: usize,
    wanted: &'a [Rule],
    file: u32,
}

impl Failure<'_> {
    fn explain(&self) -> Diagnostic {
        let recognised = (self.invisible_character().or_else(|| self.start_of_statement()))
            .or_else(|| self.foreign_comment())
            .or_else(|| self.foreign_symbol())
            .or_else(|| self.misused_keyword())
            .or_else(|| self.malformed_number());
        recognised.unwrap_or_else(|| {
            let found = self.found().map_or("the statement ends".into(), |token| format!("found {}", quote(token)));
            let mistake = self.error(format!("expected {}, but {found}", self.expectation()));
            let example = keywords::find(self.keyword()).map(|keyword| format!("for example, `{}`", keyword.example));
            let help = self.advice_in_statement().or_else(|| self.advice_in_expression()).map(String::from);
            help.or(example).into_iter().fold(mistake, Diagnostic::help)
        })
    }

    fn found(&self) -> Option<&Token<'_>> {
        self.tokens.get(self.at)
    }

    /// The text of the token `offset` places from the one found, or nothing.
    fn near(&self, offset: isize) -> &str {
        self.at.checked_add_signed(offset).and_then(|at| self.tokens.get(at)).map_or("", |token| token.text)
    }

    fn keyword(&self) -> &str {
        self.tokens[0].text
    }

    fn wants(&self, rule: Rule) -> bool {
        self.wanted.contains(&rule)
    }

    fn wants_value(&self) -> bool {
        [Rule::expression, Rule::prefix, Rule::keys, Rule::assignment].iter().any(|&rule| self.wants(rule))
    }

    fn wants_name(&self) -> bool {
        let starts_with_name =
            [Rule::name, Rule::patterns, Rule::setting, Rule::declared, Rule::parameter, Rule::change];
        !self.wants_value() && starts_with_name.iter().any(|&rule| self.wants(rule))
    }

    fn after_value(&self) -> bool {
        self.wants(Rule::infix)
    }

    /// The innermost bracket that is open at the failure, and the token before it.
    fn bracket(&self) -> Option<(&Token<'_>, Option<&Token<'_>>)> {
        let mut depth = 0;
        let at = self.tokens[..self.at].iter().rposition(|token| {
            depth += i32::from(token.kind == TokenKind::Close) - i32::from(token.kind == TokenKind::Open);
            depth < 0
        })?;
        Some((&self.tokens[at], self.tokens[..at].last()))
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        let span = self.tokens[self.at.min(self.tokens.len() - 1)].span(self.file);
        Diagnostic::error(message).at(span)
    }

    fn expectation(&self) -> String {
        if self.wants_value() {
            return "a value".into();
        }
        if self.wants_name() {
            return "a name".into();
        }
        let essential = [
            (Rule::key_then, "`then`"),
            (Rule::key_else, "`else`"),
            (Rule::key_in, "`in`"),
            (Rule::key_var, "`var`"),
            (Rule::key_set, "`set`"),
            (Rule::arrow, "`->`"),
            (Rule::open_round, "`(`"),
            (Rule::colon, "`:`"),
            (Rule::text, "a text in double quotes"),
        ];
        let finished = self.wants(Rule::EOI) || self.bracket().is_some_and(|(bracket, _)| bracket.text == "(");
        let essential = essential.iter().find(|(rule, _)| self.wants(*rule) && !self.wants(Rule::EOI));
        if let Some((_, words)) =
            essential.or(Some(&(Rule::equals, "`=`")).filter(|_| self.wants(Rule::equals) && !finished))
        {
            return (*words).into();
        }
        let end = self.bracket().map_or("the end of the statement".into(), |(open, _)| format!("`{}`", closer(open)));
        match (self.after_value(), self.wants(Rule::comma)) {
            (true, true) => format!("an operator, `,` or {end}"),
            (true, false) => format!("an operator or {end}"),
            (false, true) => format!("`,` or {end}"),
            (false, false) => end,
        }
    }

    fn invisible_character(&self) -> Option<Diagnostic> {
        let c = self.found().filter(|token| token.kind == TokenKind::Symbol)?.text.chars().next()?;
        if c == char::REPLACEMENT_CHARACTER {
            return Some(self.error("this character is not valid UTF-8").help("save the file as UTF-8"));
        }
        (c.is_whitespace() || c.is_control() || pest::unicode::FORMAT(c)).then(|| {
            self.error(format!("there is an invisible character here, U+{:04X}", u32::from(c)))
                .help("replace it with an ordinary space; word processors and web pages put these in")
        })
    }

    fn start_of_statement(&self) -> Option<Diagnostic> {
        if self.at > 0 || !self.wants(Rule::statement_word) {
            return None;
        }
        let first = &self.tokens[0];
        let continues = "to go on with the statement above, indent this line";
        let known = keywords::STATEMENTS.iter().map(|keyword| keyword.word);
        let help = match first.text {
            "//" | "/*" | "%" | ";" => COMMENTS.into(),
            "-" if self.near(1) == "-" => COMMENTS.into(),
            "for" | "if" => format!("{continues}; clauses follow their rule, as in `rule x[i] > 0 for i in 1..n`"),
            _ if first.is_name() && self.near(1) == "=" => format!("to name a value, write `let {} = …`", first.text),
            "set" | "cost" | "with" | "by" if self.near(1) != "of" => continues.into(),
            _ if first.kind == TokenKind::Word && !first.is_name() && first.text != "not" => continues.into(),
            _ if first.kind == TokenKind::Symbol => continues.into(),
            word => match (habits::statement(word), nearest(word, known).filter(|_| first.is_name())) {
                (Some(help), _) => help.into(),
                (None, Some(keyword)) => format!("did you mean `{keyword}`?"),
                (None, None) => format!("start it with a word such as `rule`, `var`, `let` or `show`; {continues}"),
            },
        };
        Some(self.error(format!("a statement cannot start with {}", quote(first))).help(help))
    }

    /// Prose after a `//` or `%` reads as a division until its second word.
    fn foreign_comment(&self) -> Option<Diagnostic> {
        let is_prose = self.found().is_some_and(|token| token.kind == TokenKind::Word && token.indent.is_none());
        let marker = self.tokens[..self.at].iter().rev().take(3).find(|token| token.kind != TokenKind::Word)?;
        (is_prose && matches!(marker.text, "//" | "%") && habits::operator_word(self.near(0)).is_none()).then(|| {
            let message = format!("`{}` is an operator, and does not start a comment", marker.text);
            Diagnostic::error(message).at(marker.span(self.file)).help(COMMENTS)
        })
    }

    fn foreign_symbol(&self) -> Option<Diagnostic> {
        let symbol = self.found().filter(|token| token.kind == TokenKind::Symbol)?.text;
        if symbol == "=" && self.after_value() && !self.wants(Rule::key_set) {
            return Some(self.error("`=` only gives a name its value").help("write `==` to compare"));
        }
        let help = habits::symbol(symbol)?;
        Some(self.error(format!("`{symbol}` has no meaning here")).help(help))
    }

    fn misused_keyword(&self) -> Option<Diagnostic> {
        let found = self.found()?;
        let is_declared = self.wants_name() && (found.text != "in" || self.near(1) == "in");
        if is_declared && RESERVED.contains(&found.text) {
            let message = format!("`{}` is a reserved word, so it cannot be a name", found.text);
            return Some(self.error(message).help("choose another name"));
        }
        let could_end = self.wants(Rule::EOI) || self.bracket().is_some();
        if found.indent.is_some() && could_end && found.text != "let" && keywords::find(found.text).is_some() {
            let message = format!("this `{}` is indented, so it is read as part of the statement above", found.text);
            return self.bracket().is_none().then(|| self.error(message).help("start it at the margin, like that one"));
        }
        None
    }

    fn malformed_number(&self) -> Option<Diagnostic> {
        let (found, before) = (self.found()?, self.tokens[..self.at].last());
        let touches = before.is_some_and(|before| before.kind == TokenKind::Number && before.end() == found.start);
        let digit_follows = self.near(1).starts_with(|c: char| c.is_ascii_digit());
        let (message, help) = match found.text {
            "." if touches || digit_follows => {
                ("a dot needs digits on both sides", "write `0.5` or `5.0`, or `1..9` for a range")
            }
            "," if touches && digit_follows && self.near(1).len() == 3 => {
                ("a number cannot hold a comma", "group its digits with `_`, as in `1_000`")
            }
            word if touches && self.near(-1) == "0" && word.len() > 1 && word.starts_with(['x', 'b', 'o']) => {
                ("numbers are written in decimal", "for another base, write `number([1, 0, 1], base = 2)`")
            }
            _ if touches && found.is_name() && self.after_value() => {
                ("a number and a name need an operator between them", "write `*` to multiply, as in `2 * a`")
            }
            _ => return None,
        };
        Some(self.error(message).help(help))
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
            (_, "==") if self.wants(Rule::equals) => "a single `=` gives a name its value",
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
            _ if self.near(-1) == "lambda" => "a function is written `x => x + 1`",
            _ if self.near(-1) == "return" => habits::statement("return")?,
            _ if self.near(-1) == "NOT" => "write `not`",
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

fn quote(token: &Token) -> String {
    match token.kind {
        TokenKind::Text | TokenKind::UnclosedText => "a text".into(),
        TokenKind::Open if is_text(token) => "a text".into(),
        TokenKind::Close | TokenKind::Between => format!("`{}`", &token.text[..1]),
        _ => format!("`{}`", token.text),
    }
}
