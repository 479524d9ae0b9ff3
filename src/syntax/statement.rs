//! Builds statements from what the grammar matched.

use super::ast::{
    ClueName, Clues, Declared, Def, Draw, Expr, Letters, Link, Move, Name, Over, Role, Set, Statement, StatementKind,
    Unknowns,
};
use super::expression::{PATTERN, clauses, expr, pattern};
use super::grammar::{Children, Node, Rule};
use super::token::{Token, TokenKind};
use super::{Parsed, matching, text};
use crate::diagnostic::{Diagnostic, Span};

pub fn parse(source: &str, tokens: &[Token], file: u32) -> Parsed<Statement> {
    let keyword = Name { text: tokens[0].text.into(), span: tokens[0].span(file) };
    let span = Span { end: tokens[tokens.len() - 1].end() as u32, ..keyword.span };
    let (tokens, ending) = tokens.split_at(letters_ending(tokens).unwrap_or(tokens.len()));
    let mut kind = build(matching::run(Rule::statement, source, tokens, file)?.required())?;
    if let (StatementKind::Letters(letters), [_, ..]) = (&mut kind, ending) {
        let mut parts = matching::run(Rule::letters_ending, source, ending, file)?;
        letters.domain = Some(expr(parts.required())?);
        if let Some(base) = base(&mut parts)?
            && let Some(earlier) = letters.base.replace(base)
        {
            return Err(Diagnostic::error("`letters` has only one base").at(earlier.span).help("write it last"));
        }
    }
    Ok(Statement { kind, span, keyword })
}

/// The position of the last `in` outside brackets, in a `letters` statement.
fn letters_ending(tokens: &[Token]) -> Option<usize> {
    if tokens[0].text != "letters" {
        return None;
    }
    let mut depth = 0;
    (1..tokens.len()).rfind(|&at| {
        depth += i32::from(tokens[at].kind == TokenKind::Close) - i32::from(tokens[at].kind == TokenKind::Open);
        depth == 0 && tokens[at].text == "in" && tokens[at - 1].text != "not"
    })
}

fn build(node: Node) -> Parsed<StatementKind> {
    let (rule, maximize) = (node.rule(), node.text().starts_with("maximize"));
    let parts = &mut node.children();
    Ok(match rule {
        Rule::title => StatementKind::Title(text::plain(&parts.required())?),
        Rule::import => match parts.required() {
            module if module.rule() == Rule::name => StatementKind::UseModule(module.name()),
            path => StatementKind::UseFile(text::plain(&path)?, path.span()),
        },
        Rule::param => named(parts.required()).map(|(name, value)| StatementKind::Param(name, value))?,
        Rule::given => named(parts.required()).map(|(name, value)| StatementKind::Given(name, value))?,
        Rule::clues => StatementKind::Clues(Box::new(clue_statement(parts)?)),
        Rule::clue_rule => {
            StatementKind::ClueRule(text::plain(&parts.required())?, expr(parts.required())?, clauses(parts)?)
        }
        Rule::link => StatementKind::Link(link(parts)?),
        Rule::clue_wish => {
            StatementKind::ClueWish(text::plain(&parts.required())?, expr(parts.required())?, clauses(parts)?)
        }
        Rule::binding => StatementKind::Let(pattern(parts.required()), expr(parts.required())?),
        Rule::definition => StatementKind::Def(definition(parts)?),
        Rule::enumeration => StatementKind::Enum(parts.required().name(), parts.map(|name| name.name()).collect()),
        Rule::unknowns => {
            let role = if parts.optional(&[Rule::key_hidden]).is_some() { Role::Hidden } else { Role::Visible };
            StatementKind::Unknowns(unknowns(role, parts)?)
        }
        Rule::states => StatementKind::Unknowns(unknowns(Role::State, parts)?),
        Rule::letters => {
            let items = parts.each(&[Rule::expression], expr)?;
            StatementKind::Letters(Letters { items, domain: None, base: base(parts)? })
        }
        Rule::constraint => {
            let name = parts.optional(&[Rule::text, Rule::long_text]).as_ref().map(text::plain).transpose()?;
            StatementKind::Rule(name, expr(parts.required())?, clauses(parts)?)
        }
        Rule::objective => StatementKind::Objective { maximize, value: expr(parts.required())? },
        Rule::filter => StatementKind::Then(expr(parts.required())?),
        Rule::answer => StatementKind::Answer(expr(parts.required())?),
        Rule::symmetry => StatementKind::Symmetry(parts.each(&[Rule::change], named)?, clauses(parts)?),
        Rule::show => StatementKind::Show(expr(parts.required())?, clauses(parts)?),
        Rule::draw => StatementKind::Draw(Box::new(Draw {
            subjects: parts.each(&[Rule::expression], expr)?,
            on: name_after(parts, Rule::clue_on),
            look: expr_after(parts, Rule::draw_as)?,
            clauses: clauses(parts)?,
        })),
        Rule::find => StatementKind::Find(expr(parts.required())?),
        Rule::expect => {
            let over = match parts.optional(&[Rule::key_some, Rule::key_every]).map(|word| word.rule()) {
                Some(Rule::key_some) => Over::Some,
                Some(_) => Over::Every,
                None => Over::Totals,
            };
            StatementKind::Expect(over, expr(parts.required())?, parts.each(&[Rule::setting], named)?)
        }
        Rule::step => StatementKind::Move(Move {
            label: expr(parts.required())?,
            clauses: clauses(parts)?,
            sets: parts.each(&[Rule::set], set)?,
            cost: optional_expr(parts)?,
        }),
        Rule::goal => StatementKind::Goal(expr(parts.required())?),
        _ => unreachable!("the grammar has no other statement"),
    })
}

fn optional_expr(parts: &mut Children) -> Parsed<Option<Expr>> {
    parts.optional(&[Rule::expression]).map(expr).transpose()
}

fn named(node: Node) -> Parsed<(Name, Expr)> {
    let mut parts = node.children();
    Ok((parts.required().name(), expr(parts.required())?))
}

fn base(parts: &mut Children) -> Parsed<Option<Expr>> {
    expr_after(parts, Rule::base)
}

/// The expression in an optional part that starts with a word.
fn expr_after(parts: &mut Children, rule: Rule) -> Parsed<Option<Expr>> {
    parts.optional(&[rule]).map(|part| expr(part.children().required())).transpose()
}

fn name_after(parts: &mut Children, rule: Rule) -> Option<Name> {
    parts.optional(&[rule]).map(|part| part.children().required().name())
}

fn clue_statement(parts: &mut Children) -> Parsed<Clues> {
    let names = parts.each(&[Rule::clue_name], |node| {
        let parts = &mut node.children();
        let (name, keys) = (parts.required().name(), optional_expr(parts)?);
        Ok(ClueName { name, keys, on: name_after(parts, Rule::clue_on), division: name_after(parts, Rule::clue_as) })
    })?;
    Ok(Clues {
        names,
        marks: expr_after(parts, Rule::clue_marks)?,
        written: expr_after(parts, Rule::clue_written)?,
        holes: expr_after(parts, Rule::clue_holes)?,
        from: name_after(parts, Rule::clue_from),
    })
}

fn link(parts: &mut Children) -> Parsed<Link> {
    let names = parts.each(&[Rule::text], |name| Ok((text::plain(&name)?, name.span())))?;
    let host = parts.optional(&[Rule::link_host]).map(|host| text::plain(&host.children().required())).transpose()?;
    let parts = parts.each(&[Rule::link_part], |part| {
        let mut sides = part.children();
        Ok((sides.each(&[Rule::name], |name| Ok(name.name()))?, expr(sides.required())?))
    })?;
    Ok(Link { names, host, parts })
}

fn definition(parts: &mut Children) -> Parsed<Def> {
    let name = parts.required().name();
    let parameters = parts.required().children().each(&[Rule::parameter], |parameter| {
        let mut parts = parameter.children();
        Ok((pattern(parts.required()), optional_expr(&mut parts)?))
    })?;
    Ok(Def { name, parameters, body: expr(parts.required())?, wheres: parts.each(&[Rule::setting], named)? })
}

fn unknowns(role: Role, parts: &mut Children) -> Parsed<Unknowns> {
    let names = parts.each(&[Rule::declared], declared)?;
    let domain = expr(parts.required())?;
    let distinct_before = parts.optional(&[Rule::key_distinct]).is_some();
    let start = optional_expr(parts)?;
    let distinct = distinct_before || parts.optional(&[Rule::key_distinct]).is_some();
    Ok(Unknowns { role, names, domain, distinct, start })
}

fn declared(node: Node) -> Parsed<Declared> {
    let mut parts = node.children();
    let name = parts.required().name();
    let keys = parts.each(&[Rule::keys], |keys| {
        let mut parts = keys.children();
        Ok((parts.optional(PATTERN).map(pattern), expr(parts.required())?))
    })?;
    Ok(Declared { name, keys })
}

fn set(node: Node) -> Parsed<Set> {
    let mut parts = node.children();
    let assignments = parts.each(&[Rule::assignment], |assignment| {
        let mut sides = assignment.children();
        Ok((expr(sides.required())?, expr(sides.required())?))
    })?;
    Ok(Set { assignments, clauses: clauses(&mut parts)? })
}
