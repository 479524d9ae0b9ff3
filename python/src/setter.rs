//! The results of the setter's tools, as the fields of the package's classes.

use crate::reply::Reply;
use puzzlec::{
    Candidates, Citation, Creation, Error, Explanation, Exploration, Fact, Forced, Format, Grade, Grounds, Hint,
    Solution, Start, Uniqueness, Verdict,
};
use std::sync::Arc;

pub fn uniqueness(mut uniqueness: Uniqueness, redundant: bool) -> Result<Reply, Error> {
    let spare = if redundant { uniqueness.find_redundant()?.map(|found| facts(found.spare.clone())) } else { None };
    Ok(Reply::record(
        "Uniqueness",
        [
            ("verdict", uniqueness.verdict().name().into()),
            ("solutions", Reply::all(uniqueness.solutions(), solution)),
            ("differences", Reply::texts(&uniqueness.differences())),
            ("redundant", spare.into()),
            ("_handle", Reply::handle(uniqueness, Uniqueness::render)),
        ],
    ))
}

pub fn forced(forced: Forced) -> Reply {
    let (candidates, total) = (forced.candidates(), forced.solutions());
    let by_name = |reply: fn(Candidates) -> Reply| {
        Reply::Dict(candidates.iter().map(|one| (one.unknown.as_str().into(), reply(one.clone()))).collect())
    };
    Reply::record(
        "Forced",
        [
            ("verdict", forced.verdict().name().into()),
            ("candidates", by_name(|one| Reply::all(one.values, Reply::from))),
            ("counts", total.as_ref().map(|_| by_name(|one| Reply::all(one.solutions, Reply::from))).into()),
            ("total", total.into()),
            ("_handle", Reply::handle(forced, Forced::render)),
        ],
    )
}

pub fn explanation(explanation: Explanation) -> Reply {
    Reply::record(
        "Explanation",
        [
            ("verdict", explanation.verdict().name().into()),
            ("text", explanation.words().into()),
            ("grounds", explanation.grounds().map(|it| grounds(it, explanation.declared_clues())).into()),
            ("statements", Reply::all(&explanation.statements(), Reply::place)),
            ("solution", explanation.solution().map(solution).into()),
            ("_handle", Reply::handle(explanation, Explanation::render)),
        ],
    )
}

pub fn hint(hint: Hint) -> Result<Reply, Error> {
    let (label, cost) = hint.next_move().unzip();
    Ok(Reply::record(
        "Hint",
        [
            ("text", hint.render(Format::Line)?.trim_end().into()),
            ("fact", hint.fact().map(fact).into()),
            ("eliminations", facts(hint.eliminations())),
            ("grounds", hint.grounds().map(|it| grounds(it, hint.declared_clues())).into()),
            ("move", label.into()),
            ("cost", cost.into()),
            ("verdict", hint.verdict().map(Verdict::name).into()),
            ("grade", hint.grade().map(Grade::name).into()),
            ("_handle", Reply::handle(hint, Hint::render)),
        ],
    ))
}

pub fn creation(creation: Creation) -> Reply {
    let creation = Arc::new(creation);
    Reply::record(
        "Creation",
        [
            ("clues", creation.clues().into()),
            ("solution", solution(creation.solution())),
            ("_link", Reply::handle(creation.clone(), |creation, _| creation.link())),
            ("_handle", Reply::handle(creation, |creation, format| creation.render(format))),
        ],
    )
}

pub fn start(start: Start) -> Reply {
    Reply::record(
        "Start",
        [
            ("state", Reply::Data(start.data())),
            ("plan", start.solution().map(|plan| Reply::solution(plan, true)).into()),
            ("_handle", Reply::handle(start, Start::render)),
        ],
    )
}

pub fn exploration(exploration: Exploration) -> Reply {
    let layers = exploration.layers().iter().map(|&(cost, positions)| (cost.into(), positions.into()));
    Reply::record(
        "Exploration",
        [
            ("positions", exploration.positions().into()),
            ("depth", exploration.depth().into()),
            ("layers", Reply::Dict(layers.collect())),
            ("solvable", exploration.solvable().into()),
            ("hardest_cost", exploration.hardest_cost().into()),
            ("_handle", Reply::handle(exploration, Exploration::render)),
        ],
    )
}

fn solution(solution: Solution) -> Reply {
    Reply::solution(solution, false)
}

fn grounds(grounds: Grounds, declared: Vec<Fact>) -> Reply {
    Reply::record(
        "Grounds",
        [
            ("rules", Reply::all(grounds.rules, citation)),
            ("clues", facts(grounds.clues)),
            ("declared", facts(declared)),
            ("ruled_out", facts(grounds.ruled_out)),
        ],
    )
}

fn citation(rule: Citation) -> Reply {
    Reply::record(
        "Citation",
        [
            ("label", rule.label.into()),
            ("place", Reply::place(&rule.place)),
            ("unknowns", Reply::texts(&rule.unknowns)),
        ],
    )
}

fn facts(facts: Vec<Fact>) -> Reply {
    Reply::all(facts, fact)
}

fn fact(fact: Fact) -> Reply {
    Reply::record("Fact", [("unknown", fact.unknown.into()), ("value", fact.value.into())])
}
