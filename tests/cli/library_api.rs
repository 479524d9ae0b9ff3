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
    assert_eq!(spec.count(Which::default()), Ok(8_u32.into()));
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
