//! Limits, progress, events and the tools for a spec's text, through the public Rust interface.

use puzzlec::editor::{Block, Document};
use puzzlec::input::Input;
use puzzlec::{
    Cancel, EngineChoice, Error, Event, Format, Language, Progress, Reason, Spacer, Spec, Tested, Which, manual,
};
use std::ops::ControlFlow;
use std::sync::mpsc;

fn spec(source: &str) -> Spec {
    Spec::new("mine", source).unwrap()
}

#[test]
fn a_stop_keeps_its_reason_and_the_progress_so_far() {
    for reason in [Reason::Interrupt, Reason::Time, Reason::Memory] {
        let (mut spec, cancel, progress) = (spec("var g[1..24] in 1..99"), Cancel::default(), Progress::default());
        spec.set_cancel(&cancel);
        spec.set_progress(&progress);
        let outcome = spec.for_each(Which::default(), |_| {
            cancel.cancel_for(reason);
            ControlFlow::Continue(())
        });
        assert_eq!((outcome.unwrap_err().reason(), cancel.reason()), (Some(reason), Some(reason)));
        assert!(progress.solutions() > 0 && progress.findings().iter().any(|it| it.starts_with("found so far")));
    }
}

#[test]
fn an_observer_hears_of_slips_phases_and_statistics() {
    let (mut spec, (sender, heard)) = (spec("var x in 1..3\nrule x != 2 and x not in 3..1"), mpsc::channel());
    spec.set_engine(EngineChoice::Naive);
    spec.set_observer(move |event| {
        let news = match event {
            Event::PhaseEnded(phase) => phase.into(),
            Event::Statistics(rows) => format!("{}: {}", rows[0].0, rows[0].1),
            Event::Warning(warning) => format!("line {}", warning.place.as_ref().unwrap().line),
            _ => return,
        };
        sender.send(news).unwrap();
    });
    assert_eq!(spec.count(Which::default()), Ok(2.into()));
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), ["line 2", "load", "compile", "solve", "engine: naive"]);
}

#[test]
fn one_search_answers_several_questions() {
    let mut search = spec("var x in 1..4\nminimize x % 2\nshow x\nshow f\"{solutions} in all\"").search(None).unwrap();
    let (mut which, mut texts) = (Which::default(), vec![]);
    which.sorted = true;
    let summary = search.run(which, Format::Text, |text| texts.push(text.to_owned())).unwrap();
    assert_eq!((texts.concat(), summary.closing), ("2\n4\n".into(), "2 in all\n".into()));
    assert_eq!((summary.is_complete, summary.best.unwrap().to_i64()), (true, Some(0)));
    assert_eq!(search.count(which), Ok(2.into()));
}

#[test]
fn pictures_are_held_back_for_one_sheet() {
    let (mut spacer, mut search) = (Spacer::new(Format::Svg), spec("var x in 1..3").search(None).unwrap());
    search.run(Which::default(), Format::Svg, |svg| spacer.add(svg, |_| panic!("written early"))).unwrap();
    assert_eq!(spacer.finish(), crate::runner::spec("var x in 1..3", "run --format svg").succeeds());
}

#[test]
fn params_are_listed_and_a_value_is_pointed_at_by_its_name() {
    let mut spec = spec("param n = 2 + 1\nparam words = [\"a\"]\nvar x[1..n] in words");
    assert_eq!(
        spec.params().map(|it| (it.name, it.default)).collect::<Vec<_>>(),
        [("n", "2 + 1"), ("words", "[\"a\"]")]
    );
    assert_eq!((spec.clue_target(None), spec.param("x").is_err()), (Ok("x"), true));
    spec.set_from("words", Input::file("words.txt", "cat\r\ndog\r\n")).unwrap();
    assert_eq!(spec.count(Which::default()), Ok(8.into()));
    spec.set_from("n", Input::typed("the slider", "1 +")).unwrap();
    assert_eq!(spec.check().unwrap_err().problems()[0].place.as_ref().unwrap().source, "the slider");
}

#[test]
fn each_expect_is_reported() {
    let (spec, mut tested) =
        (spec("var x in 1..2\nexpect solutions == 2\nexpect solutions == 3\nexpect [1][solutions] == 1"), vec![]);
    spec.test(|outcome| tested.push(outcome)).unwrap();
    let [Tested::Met, Tested::Failed(failure), Tested::Faulty(_)] = &tested[..] else { panic!("{tested:?}") };
    assert_eq!(failure.labels[1].text, "this is 2");
}

#[test]
fn an_export_warns_of_what_it_leaves_out() {
    let exported = spec("var x in 1..3\nmaximize x").export(Language::Dimacs).unwrap();
    assert!(exported.text.contains("\np cnf "));
    assert!(exported.warnings[0].message.starts_with("the objective is left out"));
}

#[test]
fn the_manual_suggests_a_name() {
    let help = |error: Error| error.problems()[0].help.clone().unwrap();
    assert_eq!(help(manual::look_up("distinkt").unwrap_err()), "did you mean `distinct`?");
    assert_eq!(help(manual::source("sudokku").unwrap_err()), "did you mean `sudoku`?");
}

#[test]
fn a_hover_shows_a_value_once_the_document_is_checked() {
    let document = Document::new("mine", "let n = 2 * 3\nvar x[1..n] in bool\nrule x[9]", None);
    let last_block = || document.hover(23).unwrap().description.pop().unwrap();
    assert_eq!((last_block(), document.problems()), (Block::Code("let n = 2 * 3".into()), vec![]));
    assert!(!document.check(&Cancel::default()).unwrap()[0].is_warning);
    assert_eq!(last_block(), Block::Code("n == 6".into()));
}

#[test]
fn an_offset_outside_the_text_or_inside_a_character_has_no_answer() {
    let document = Document::new("mine", "let é = 1", None);
    assert_eq!((document.complete(5), document.complete(99)), (None, None));
    assert_eq!((document.hover(99), document.definition(99)), (None, None));
}

#[test]
fn work_in_progress_can_move_to_another_thread() {
    let spec = spec("var x in 1..3\nrule x > 2");
    let (mut search, mut hints, mut long) =
        (spec.search(None).unwrap(), spec.hints().unwrap(), spec.long_count(None).unwrap());
    let finish = move || {
        let counts = [search.count(Which::default()), long.count(|_| ControlFlow::Continue(()))];
        (counts, hints.advance().unwrap().fact().unwrap().value.to_i64())
    };
    assert_eq!(std::thread::spawn(finish).join().unwrap(), ([Ok(1.into()), Ok(1.into())], Some(3)));
}
