//! What the rules and the objective do with a list-valued unknown, as far as their text shows. It only affects speed.

use super::sieve::Sieves;
use crate::library::Entry;
use crate::program::{Clause, Definition, Expr, GlobalId, Kind, Lambda, Pattern, Program, Slot};
use crate::value::Comparison;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "any of them may go with any other")]
pub struct Uses {
    /// Something depends on where the items lie, or is best done with few of them, as a product is.
    pub order: bool,
    /// Its first or last item is used.
    pub ends: bool,
    pub membership: bool,
    pub equality: bool,
    /// The most items that a test takes at a time, as one on `pairs` takes two.
    pub selected: usize,
    /// What is made of its pairs or triples is added up, counted or kept distinct, in whatever order.
    pub pools_selections: bool,
    /// Its items are compared with one another, or a pass over them may go through it or another unknown list.
    pub relates_items: bool,
    /// It is a lone unknown, and a rule puts each of its items to a test that is no mere bound. See [`Sieves`].
    pub sieves: bool,
}

/// What becomes of the passes of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passes {
    /// Each gives a truth of its own.
    Tested,
    /// They go to a built-in that takes no note of their order.
    Pooled,
    Listed,
}

/// How many levels down in a value the list lies, if it does. A list that is made from it item by item counts as it.
type Level = Option<u8>;

type Names = FxHashMap<Slot, Level>;

/// Definitions that lie deeper than this are not followed.
pub(super) const DEEPEST: usize = 32;

struct Finder<'p> {
    program: &'p Program,
    uses: Uses,
    /// The level of a global, or of a call of it with arguments at some levels.
    known: FxHashMap<(GlobalId, Vec<Level>), Level>,
    depth: usize,
    /// Whether this is within a pass over the list.
    is_in_pass: bool,
}

impl Uses {
    pub fn of(program: &Program, unknown: GlobalId, is_map: bool) -> Self {
        let known = FxHashMap::from_iter([((unknown, vec![]), Some(is_map.into()))]);
        let mut finder = Finder { program, uses: Self::default(), known, depth: 0, is_in_pass: false };
        let mut sieves = Sieves::of(program, unknown);
        // The codes of a solution must mean the same with a denial as without.
        let own = &program.rules[..program.rules.len() - usize::from(program.has_denial)];
        for rule in own.iter().filter(|rule| !rule.is_of_domains) {
            finder.repeated(&rule.body.clauses, &rule.body.expr, Passes::Tested, &mut Names::default());
            finder.uses.sieves |= !is_map && sieves.is_in(&rule.body.clauses, &rule.body.expr);
        }
        finder.uses.sieves &= !sieves.are_costly;
        if let Some(objective) = &program.objective {
            finder.level(&objective.body.expr, &mut Names::default());
        }
        finder.uses
    }
}

impl Finder<'_> {
    fn level(&mut self, expr: &Expr, names: &mut Names) -> Level {
        match &expr.kind {
            Kind::Local(slot) => {
                let level = names.get(slot).copied().flatten();
                self.uses.relates_items |= self.is_in_pass && level.is_some();
                level
            }
            Kind::Global(id) => self.global(*id, vec![]),
            Kind::Call { function, arguments, .. } => {
                let levels = arguments.iter().map(|argument| self.level(argument, names)).collect();
                if let Kind::Global(id) = function.kind { self.global(id, levels) } else { None }
            }
            Kind::CallBuiltin(entry, arguments) => self.builtin(entry, arguments, Passes::Listed, names),
            Kind::ListOf(clauses, item) => self.repeated(clauses, item, Passes::Listed, names),
            Kind::Quantified(_, clauses, body) => self.repeated(clauses, body, Passes::Tested, names).and(None),
            Kind::Index(container, keys) => {
                let (level, gathers) = (self.level(container, names), self.level(&keys[0], names) == Some(0));
                let is_slice = matches!(keys[0].kind, Kind::Range { .. } | Kind::List(_));
                let item = self.item(level);
                if gathers { Some(level.unwrap_or(0)) } else { item.map(|level| level + u8::from(is_slice)) }
            }
            Kind::Part { whole, .. } => {
                let level = self.level(whole, names);
                self.item(level)
            }
            Kind::Chain(first, rest) => {
                let mut left = self.level(first, names);
                for (comparison, operand) in rest {
                    let right = self.level(operand, names);
                    match comparison {
                        Comparison::In | Comparison::NotIn if right == Some(0) => self.uses.membership = true,
                        Comparison::In | Comparison::NotIn => self.uses.order |= left.is_some(),
                        Comparison::Equal | Comparison::NotEqual => self.uses.equality |= left.or(right).is_some(),
                        _ => self.uses.order |= left.or(right).is_some(),
                    }
                    left = right;
                }
                None
            }
            kind => {
                let mut level = None;
                expr.for_each_part(|part| level = level.max(self.level(part, names)));
                let nests = matches!(kind, Kind::List(_) | Kind::Tuple(_) | Kind::Map(_) | Kind::MapOf(..));
                level.map(|level| level.saturating_add(nests.into()))
            }
        }
    }

    /// The level of an item that is picked by its place.
    fn item(&mut self, level: Level) -> Level {
        self.uses.order |= level == Some(0);
        level?.checked_sub(1)
    }

    fn bind(&mut self, pattern: &Pattern, level: Level, names: &mut Names) {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(slot, _) => _ = names.insert(*slot, level),
            Pattern::Parts(parts, _) => {
                let level = self.item(level);
                for part in parts {
                    self.bind(part, level, names);
                }
            }
        }
    }

    fn repeated(&mut self, clauses: &[Clause], item: &Expr, passes: Passes, names: &mut Names) -> Level {
        let (mut goes_through_it, was_in_pass) = (false, self.is_in_pass);
        for clause in clauses {
            let level = match &clause.expr().kind {
                Kind::CallBuiltin(entry, arguments) => self.builtin(entry, arguments, passes, names),
                _ => self.level(clause.expr(), names),
            };
            match clause {
                Clause::For(pattern, _) => {
                    goes_through_it |= level == Some(0);
                    self.is_in_pass |= goes_through_it;
                    self.bind(pattern, level.and_then(|level| level.checked_sub(1)), names);
                }
                Clause::Let(pattern, _) => self.bind(pattern, level, names),
                Clause::If(_) => {}
            }
        }
        let level = self.level(item, names);
        self.is_in_pass = was_in_pass;
        level.map(|level| level.saturating_add(1)).or(goes_through_it.then_some(0))
    }

    fn builtin(&mut self, entry: &Entry, arguments: &[Option<Expr>], passes: Passes, names: &mut Names) -> Level {
        let pools = matches!(entry.name, "sum" | "len" | "count" | "min" | "max" | "distinct");
        let level = |argument: &Expr| match &argument.kind {
            Kind::ListOf(clauses, item) if pools => self.repeated(clauses, item, Passes::Pooled, names),
            _ => self.level(argument, names),
        };
        let levels: Vec<Level> = arguments.iter().flatten().map(level).collect();
        let (level, uses) = (levels.first().copied()??, &mut self.uses);
        let size = match arguments.get(1) {
            Some(Some(Expr { kind: Kind::Constant(size), .. })) => size.as_i64().and_then(|it| it.try_into().ok()),
            _ => (entry.name == "pairs").then_some(2),
        };
        uses.relates_items |= matches!(entry.name, "distinct" | "same" | "sorted" | "unique")
            || matches!(entry.name, "min" | "max") && levels.len() > 1;
        match (entry.name, level) {
            ("sum" | "len" | "count" | "all" | "any", _) | ("min" | "max" | "distinct" | "same", 0) => {}
            ("list" | "map" | "sorted" | "unique", 0) => return Some(0),
            ("flatten", _) => return Some(level.saturating_sub(1)),
            ("first" | "last", 0) => uses.ends = true,
            ("pairs" | "combinations" | "subsets" | "windows", 0)
                if passes != Passes::Listed && matches!(size, Some(..=3)) =>
            {
                uses.pools_selections |= passes == Passes::Pooled;
                uses.selected = uses.selected.max(size.unwrap_or(0));
                uses.order |= entry.name == "windows" && size != Some(2);
            }
            ("distinct" | "same", _) => uses.equality = true,
            (_, 0) | ("increasing" | "sorted" | "min" | "max" | "zip", 1) => uses.order = true,
            ("first" | "last" | "get", _) => return Some(level - 1),
            ("list" | "reverse" | "zip", _) => return Some(level),
            _ => return Some(level.saturating_add(1)),
        }
        None
    }

    fn global(&mut self, id: GlobalId, arguments: Vec<Level>) -> Level {
        let (global, key) = (&self.program.globals[id as usize], (id, arguments));
        let is_number =
            matches!(&global.definition, Definition::Unknowns(it) if matches!(it.domain.kind, Kind::Range { .. }));
        self.uses.relates_items |= self.is_in_pass && global.varies && !is_number;
        if self.known.contains_key(&key) || self.depth == DEEPEST || !global.varies && key.1.iter().all(Option::is_none)
        {
            return self.known.get(&key).copied().flatten();
        }
        self.known.insert(key.clone(), None);
        self.depth += 1;
        let level = crate::eval::deeper(|| match &global.definition {
            Definition::Let(body) => self.level(&body.expr, &mut Names::default()),
            Definition::Def(def) => self.call(def, &key.1),
            _ => None,
        });
        self.depth -= 1;
        self.known.insert(key, level);
        level
    }

    fn call(&mut self, def: &Lambda, arguments: &[Level]) -> Level {
        let names = &mut Names::default();
        def.patterns().zip(arguments).for_each(|(pattern, &level)| self.bind(pattern, level, names));
        for (slot, expr) in &def.wheres {
            let level = self.level(expr, names);
            names.insert(*slot, level);
        }
        self.level(&def.body, names)
    }
}
