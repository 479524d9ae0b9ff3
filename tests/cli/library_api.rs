//! The public Rust interface.

use puzzlec::{Cancel, Error, Format, Spec, Which};
use std::ops::ControlFlow;

#[test]
fn a_mistake_has_its_place() {
    let Err(Error::Mistakes(problems)) = Spec::new("mine", "var é in 1..3\nrule é == yy") else {
        panic!("no mistake")
    };
    let place = problems[0].place.as_ref().unwrap();
    assert_eq!((&*place.source, place.line, place.column, place.bytes.clone()), ("mine", 2, 11, 26..28));
    assert!(problems[0].to_string().contains("rule é == yy"));
}

#[test]
fn check_gives_warnings_or_mistakes() {
    assert!(Spec::new("mine", "let spare = 1\nshow 2").unwrap().check().unwrap()[0].is_warning);
    assert!(Spec::new("mine", "var x[1..2] in 1..2\nrule x[3] == 1").unwrap().check().is_err());
}

#[test]
fn files_are_only_those_that_the_caller_supplies() {
    let source = "use \"part.puz\"\nvar x in 1..n";
    assert!(Spec::new("mine", source).is_err());
    let spec = Spec::with_files("mine", source, |path| Ok(format!("let n = {}", path.len()))).unwrap();
    assert_eq!(spec.count(Which::default()), Ok(8.into()));
}

#[test]
fn an_endless_search_can_be_broken_off_or_cancelled() {
    let (mut spec, cancel) = (Spec::new("mine", "var g[1..24] in 1..99").unwrap(), Cancel::default());
    spec.set_cancel(&cancel);
    spec.set_threads(2);
    assert_eq!(spec.for_each(Which::default(), |_| ControlFlow::Break(())), Ok(()));
    let outcome = spec.for_each(Which::default(), |_| {
        cancel.cancel();
        ControlFlow::Continue(())
    });
    assert_eq!(outcome, Err(Error::Cancelled));
}

#[test]
fn a_plan_can_be_stepped_through() {
    let spec = Spec::new("mine", "state n in 0..9 = 1\nmove \"double\" set n = 2 * n\ngoal n == 4").unwrap();
    let steps = spec.solutions(spec.usual().unwrap()).unwrap()[0].steps(Format::Text).unwrap();
    let steps: Vec<_> = steps.iter().map(|step| (step.label.as_deref(), step.state.as_str())).collect();
    assert_eq!(steps, [(None, "n = 1\n"), (Some("double"), "n = 2\n"), (Some("double"), "n = 4\n")]);
}

#[test]
fn a_hint_is_one_sentence() {
    let mut spec = Spec::new("mine", "var g[1..3] in 1..3\nrule \"row\": distinct(g)").unwrap();
    spec.set_clues(None, "1 2 .").unwrap();
    let hint = spec.hint().unwrap();
    assert!(hint.contains("is 3") && hint.contains("row"), "{hint}");
}

#[test]
fn the_caller_is_asked_only_for_plain_paths_under_the_specs_folder() {
    let read = |path: &str| match path {
        "lib/a.puz" => Ok("use \"./b.puz\"\nuse \"../b.puz\"\nlet n = inner + outer".into()),
        "lib/b.puz" => Ok("let inner = 2".into()),
        "b.puz" => Ok("let outer = 3".into()),
        _ => panic!("asked for {path}"),
    };
    let count = |source: &str| Spec::with_files("mine", source, read)?.count(Which::default());
    assert_eq!(count("use \"lib/a.puz\"\nvar x in 1..n"), Ok(5.into()));
    for source in ["use \"../b.puz\"", "use \"lib/../../b.puz\"", "var x in read(\"/b.puz\")"] {
        assert!(count(source).unwrap_err().to_string().contains("outside the spec's folder"));
    }
}

#[test]
fn files_and_clues_mean_the_same_however_they_were_saved() {
    let source = "param clues = \"\"\nanswer (clues, read(\"notes\"))";
    for saved in ["a\nb", "\u{feff}a\r\nb", "a\rb"] {
        let mut spec = Spec::with_files("mine", source, move |_| Ok(saved.into())).unwrap();
        spec.set_clues(None, saved).unwrap();
        let json = spec.solutions(Which::default()).unwrap()[0].render(Format::Json).unwrap();
        assert_eq!(json.trim_end(), r#"{"answer": ["a\nb", "a\nb"]}"#);
    }
}

#[test]
fn a_count_is_exact_at_any_size() {
    let count = |source| Spec::new("mine", source).unwrap().count(Which::default()).unwrap();
    assert_eq!(count("var x[1..3] in bool").to_u64(), Some(8));
    let large = count("var x[1..64] in bool");
    assert_eq!((large.to_u64(), &*large.to_string()), (None, "18446744073709551616"));
}

#[test]
fn a_limit_of_none_gives_none() {
    let mut which = Which::default();
    which.limit = Some(0);
    for source in ["var x in 1..3", "state n in 0..9 = 1\nmove \"double\" set n = 2 * n\ngoal n == 4"] {
        let spec = Spec::new("mine", source).unwrap();
        assert_eq!((spec.count(which), spec.solutions(which).unwrap().len()), (Ok(0.into()), 0));
    }
}

#[test]
fn the_latest_params_and_clues_count_and_are_pointed_at() {
    let mut spec = Spec::new("mine", "param n = 2\nvar g[1..3] in 1..n").unwrap();
    for (n, clues) in [("9", "7 . ."), ("3", "1 2 .")] {
        spec.set_clues(None, clues).unwrap();
        spec.set("n", n).unwrap();
    }
    assert_eq!(spec.count(Which::default()), Ok(3.into()));
    spec.set_clues(None, "1 8 .").unwrap();
    let Err(Error::Mistakes(problems)) = spec.check() else { panic!("no mistake") };
    let place = problems[0].place.as_ref().unwrap();
    assert_eq!((&*place.source, place.column), ("clues", 3));
}

#[test]
fn the_closing_text_has_the_shows_that_name_a_figure() {
    let closing = |source| Spec::new("mine", source).unwrap().closing().unwrap();
    assert_eq!(closing("var x in 1..2\nshow x\nshow f\"{solutions} in all\""), "2 in all\n");
    assert_eq!(closing("var x in 1..2\nshow x"), "");
}

#[test]
fn deep_values_need_no_large_stack_from_the_caller() {
    let source = "
        def nest(n) = if n == 0 then 0 else {1: nest(n - 1)}
        def wrap(f, n) = if n == 0 then f else wrap(x => f(x), n - 1)
        let deep, wrapped = (nest(990), wrap(abs, 15_000))
        rule deep == nest(990) and wrapped(-1) == 1
        answer deep";
    let solutions = Spec::new("mine", source).unwrap().solutions(Which::default()).unwrap();
    assert_eq!(solutions[0].render(Format::Json).unwrap().matches('[').count(), 990);
}

#[test]
fn specs_and_solutions_can_be_shared_between_threads() {
    let spec = Spec::new("mine", "var x in 1..1").unwrap();
    let solutions = std::thread::scope(|scope| scope.spawn(|| spec.solutions(Which::default())).join()).unwrap();
    assert_eq!(format!("{solutions:?}"), r#"Ok([Solution({"x": 1})])"#);
}
