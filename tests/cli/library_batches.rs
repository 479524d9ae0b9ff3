//! Many sets of clues, shards and checkpoints, through the public Rust interface.

use puzzlec::{Answer, Error, Format, Line, Question, Receipts, Shard, Spec, Which};
use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};

const ROW: &str = "var g[1..3] in 1..3 distinct";
const UNIQUE: Question = Question::Unique { up_to_symmetry: false };

fn answers(
    source: &str,
    question: Question,
    lines: impl IntoIterator<Item = impl Into<Line>>,
) -> (Vec<Answer>, Result<(), Error>) {
    let (mut spec, mut answers) = (Spec::new("mine", source).unwrap(), vec![]);
    spec.set_threads(2);
    let outcome = spec.batch(question, Format::Line).unwrap().answer(None, "many.txt", lines, |answer| {
        answers.push(answer);
        Continue(())
    });
    (answers, outcome)
}

#[test]
fn a_faulty_entry_keeps_its_place_among_the_answers() {
    let (answers, outcome) = answers(ROW, UNIQUE, ["12.", "17.", "1..", "11."]);
    let texts: Vec<_> = answers.iter().map(|answer| answer.text.trim_end()).collect();
    assert_eq!((texts, outcome), (vec!["unique", "error", "not unique", "no solution"], Ok(())));
    let place = answers[1].mistake.as_ref().unwrap().place.as_ref().unwrap();
    assert_eq!((&*place.source, place.line), ("many.txt", 2));
}

#[test]
fn the_values_of_a_param_are_answered_too() {
    let (answers, _) = answers("param clues = 1\nvar x in 1..clues", Question::Solve(Which::default()), ["2", "3"]);
    assert_eq!(answers.iter().map(|answer| answer.solutions).collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn a_failure_to_read_comes_after_the_answers_so_far() {
    let (answers, outcome) = answers(ROW, UNIQUE, ["12.".into(), Line::Failure("it broke".into()), "21.".into()]);
    assert_eq!((answers.len(), outcome.unwrap_err().to_string()), (1, "error: cannot read many.txt: it broke".into()));
}

#[test]
fn a_file_that_is_too_large_for_one_value_may_lack_its_separators() {
    let line = "1".repeat(1 << 20);
    for (first, lacks_them) in [("1", true), ("---", false)] {
        let lines = [first].into_iter().chain([line.as_str(); 66]);
        let error = answers("param clues = [1]", UNIQUE, lines).1.unwrap_err();
        assert!(error.to_string().contains("the limit is 64 MiB"), "{error}");
        assert_eq!(error.problems()[0].help.as_deref(), lacks_them.then_some("put `---` between entries"));
    }
}

#[test]
fn an_endless_file_is_answered_at_each_lull_until_the_caller_breaks() {
    let (mut spec, answered) = (Spec::new("mine", ROW).unwrap(), Cell::new(0));
    spec.set_threads(2);
    let lines = (0..).map(|turn| {
        assert_eq!(answered.get(), turn / 2);
        if turn % 2 == 0 { "12.".into() } else { Line::Lull }
    });
    let outcome = spec.batch(UNIQUE, Format::Text).unwrap().answer(None, "pipe", lines, |_| {
        answered.set(answered.get() + 1);
        if answered.get() < 5 { Continue(()) } else { Break(()) }
    });
    assert_eq!((outcome, answered.get()), (Ok(()), 5));
}

#[test]
fn a_long_run_of_touching_grids_needs_no_scratch_file() {
    let lines = ["1.", ".."].into_iter().cycle().take(2 * 5000);
    let (answers, outcome) = answers("var g[grid(2, 2)] in 1..2", Question::Count(Which::default()), lines);
    assert_eq!((answers.iter().filter(|answer| answer.solutions == 8).count(), outcome), (5000, Ok(())));
}

#[test]
fn shards_add_up_only_when_all_are_there() {
    let (spec, mut receipts) = (Spec::new("mine", "var g[1..5] in 1..5 distinct").unwrap(), Receipts::default());
    let shards = [1, 2].map(|index| Shard::new(index, 2).unwrap());
    let counts = shards.map(|shard| spec.search(Some(shard)).unwrap().count(Which::default()).unwrap());
    assert_eq!(counts.iter().filter_map(puzzlec::Count::to_u64).sum::<u64>(), 120);
    receipts.add("first", spec.receipt(shards[0], false).unwrap().as_bytes()).unwrap();
    assert_eq!(receipts.total().unwrap_err().problems()[0].message, "shard 2 of 2 is missing");
    let mut second = spec.long_count(Some(shards[1])).unwrap();
    second.count(|_| Continue(())).unwrap();
    receipts.add("second", second.checkpoint().as_bytes()).unwrap();
    assert_eq!((receipts.total(), Shard::new(3, 2)), (Ok(120.into()), None));
}

#[test]
fn a_checkpoint_depends_on_the_files_of_its_own_count_only() {
    let source = "param file = \"a\"\nvar x in 1..len(read(file))";
    let load = |text: &'static str| Spec::with_files("mine", source, move |_| Ok(text.into())).unwrap();
    let saved = load("abc").long_count(None).unwrap().checkpoint();
    let resume = |spec: &Spec| spec.long_count(None).unwrap().resume("saved", saved.as_bytes());
    assert!(resume(&load("abd")).unwrap_err().to_string().contains("have changed since it was saved"));
    let spec = load("abc");
    let mut other = spec.clone();
    other.set("file", "b").unwrap();
    assert_eq!((other.count(Which::default()), resume(&spec)), (Ok(3.into()), Ok(())));
}
