//! Each command, its options and its exit statuses.

use crate::runner::{Folder, Outcome, command, puzzlec, spec};

const SUM: &str = "param total = 5\nvar a, b in 1..4\nrule a + b == total\nsymmetry a -> b, b -> a";

#[test]
fn run_prints_results_on_standard_output_and_a_summary_on_standard_error() {
    let outcome = spec(SUM, "run --sort").fails(0, "4 solutions in ");
    assert_eq!(outcome.stdout, "a = 1, b = 4\na = 2, b = 3\na = 3, b = 2\na = 4, b = 1\n");
    assert!(!outcome.stderr.contains('\x1b'));
}

#[test]
fn no_solution_is_status_1_for_run_and_0_for_count() {
    assert_eq!(spec(SUM, "run --set total=9").fails(1, "no solution").stdout, "");
    let counted = spec(SUM, "count --set total=9").exits(0);
    assert_eq!((&*counted.stdout, &*counted.stderr), ("0\n", ""));
}

#[test]
fn limit_and_all_override_find() {
    let source = "var x in 1..5\nfind 2";
    for (options, solutions) in [("", 2), ("--limit 3", 3), ("--all", 5), ("--limit 9", 5)] {
        assert_eq!(spec(source, &format!("run {options}")).succeeds().lines().count(), solutions);
    }
    assert_eq!(spec(source, "count").succeeds(), "5\n");
    assert_eq!(spec(source, "count --limit 3").succeeds(), "3\n");
    spec(source, "run").fails(0, "there may be more");
}

#[test]
fn an_objective_prints_one_best_solution_unless_all_are_wanted() {
    let source = "var x in -3..3\nmaximize x * x";
    assert_eq!(spec(source, "run").fails(0, "maximum, 9").stdout.lines().count(), 1);
    assert_eq!(spec(source, "run --all --sort").succeeds(), "x = -3\nx = 3\n");
}

#[test]
fn up_to_symmetry_keeps_the_first_of_each_class() {
    assert_eq!(spec(SUM, "run --up-to-symmetry --sort --format line").succeeds(), "1 4\n2 3\n");
    assert_eq!(spec(SUM, "count --up-to-symmetry").succeeds(), "2\n");
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let on = |threads| puzzlec(&format!("run queens --set n=9 --format line --threads {threads}")).succeeds();
    assert_eq!(on(1).lines().count(), 352);
    assert_eq!(on(1), on(3));
}

#[test]
fn set_takes_a_text_as_typed_and_anything_else_as_an_expression() {
    let source = "param word = \"a\"\nparam n = 1\nparam m = 1\nshow f\"{word} {m}\"";
    assert_eq!(spec(source, "run --set word=2+3 --set n=2+3 --set 'm=n * 2'").succeeds(), "2+3 10\n");
    let folder = Folder::with(&[("s.puz", source), ("word", "from a file\r\n"), ("m", "[1,\n 2]\n")]);
    assert_eq!(folder.puzzlec("run s.puz --set word=@word --set m=@m").succeeds(), "from a file [1, 2]\n");
}

#[test]
fn a_faulty_setting_is_named() {
    spec(SUM, "run --set totl=3").fails(2, "did you mean `total`?");
    spec(SUM, "run --set a=3").fails(2, "a `param` can");
    spec(SUM, "run --set total=3+").fails(2, "--set total:1:");
    spec(SUM, "run --set total=@missing").fails(2, "cannot read missing");
}

#[test]
fn a_faulty_option_is_status_2() {
    let options = ["--set n", "--limit 0", "--limit 1 --all", "--threads 0", "--timeout -1", "--timeout nan"];
    for option in options.into_iter().chain(["--memory 4X", "--shard 0/2", "--shard 3/2", "--engine x", "--format x"]) {
        assert_eq!(puzzlec(&format!("run queens {option}")).fails(2, "error").stdout, "");
    }
    puzzlec("").fails(2, "Usage");
}

#[test]
fn a_file_comes_before_a_bundled_spec_of_its_name() {
    assert_eq!(Folder::with(&[]).puzzlec("count queens").succeeds(), "92\n");
    assert_eq!(Folder::with(&[("queens", "var x in 1..3")]).puzzlec("count queens").succeeds(), "3\n");
    puzzlec("count queen").fails(2, "did you mean the bundled spec `queens`?");
}

#[test]
fn standard_input_serves_one_purpose() {
    spec("var g[1..2] in 1..2", "run --given -").fails(2, "only one thing");
}

#[test]
fn stats_name_the_phases_the_engine_and_the_shapes() {
    let outcome = puzzlec("count queens --stats --engine search").exits(0);
    assert_eq!(outcome.stdout, "92\n");
    for word in ["parse", "compile", "solve", "search", "nodes", "rule abs("] {
        assert!(outcome.stderr.contains(word), "no {word} in {}", outcome.stderr);
    }
}

#[test]
fn test_reports_each_spec_and_fails_if_any_expectation_does() {
    let folder = Folder::with(&[
        ("a/good.puz", "expect 1 == 1\nexpect 2 == 2"),
        ("a/b/none.puz", "var x in 1..2"),
        ("a/notes.txt", "not a spec"),
        ("bad.puz", "var x in 1..2\nexpect solutions == 3"),
        ("broken.puz", "expect 1 =="),
    ]);
    let report = "a/b/none.puz: nothing to check: it has no `expect`\na/good.puz: ok, 2 expects\n";
    assert_eq!(folder.puzzlec("test a").succeeds(), report);
    assert!(folder.puzzlec("test bad.puz a").fails(1, "this is 2").stdout.ends_with(report));
    assert!(folder.puzzlec("test broken.puz a").fails(2, "3 specs, 1 with mistakes").stdout.ends_with(report));
    folder.puzzlec("test a/b").fails(1, "nothing was checked");
}

#[test]
fn check_reports_every_mistake_at_once() {
    spec("var x in 1..3\nrule y == 1\nrule x = 2", "check").fails(2, ":2:").fails(2, ":3:");
    spec("var x[1..3] in 1..3\nrule x[4] == 1\nrule x[1] == 1\nrule x[0] == 2", "check")
        .fails(2, ":2:")
        .fails(2, ":4:");
}

#[test]
fn check_warns_of_what_is_probably_a_slip() {
    let source = "let spare = 3\nvar a in 1..3\nvar b in 1..3\nrule a > 1\nrule a != i for i in 1..3 if i > 3";
    spec(source, "check").fails(0, "3 warnings").fails(0, ":1:").fails(0, ":3:").fails(0, ":5:");
    assert!(!spec(source, "run").exits(0).stderr.contains("warning"));
}

#[test]
fn check_does_not_solve() {
    puzzlec("check queens --set n=40").fails(0, "all is well");
}

#[test]
fn eval_prints_a_value() {
    assert_eq!(puzzlec("eval '-2^70'").succeeds(), "-1180591620717411303424\n");
    assert_eq!(puzzlec("eval 'n * 2' --spec queens --set n=5").succeeds(), "10\n");
    puzzlec("eval column --spec queens").exits(2);
    puzzlec("eval 1/0").fails(2, "<expression>:1:");
}

#[test]
fn examples_lists_specs_and_prints_one_that_runs() {
    assert!(puzzlec("examples").succeeds().lines().any(|line| line.split_whitespace().eq(["queens", "Queens"])));
    assert_eq!(spec(&puzzlec("examples queens").succeeds(), "count").succeeds(), "92\n");
    puzzlec("examples sudoko").fails(2, "`sudoku`");
}

#[test]
fn doc_has_an_index_and_a_page_for_built_ins_and_modules() {
    let index = puzzlec("doc").succeeds();
    for name in ["is_prime", "single_loop", "knows", "polyfit"] {
        assert!(index.split_whitespace().any(|word| word == name));
        assert!(puzzlec(&format!("doc {name}")).succeeds().starts_with(&format!("{name}(")));
    }
    puzzlec("doc distnct").fails(2, "`distinct`");
}

#[test]
fn completions_and_the_man_page_cover_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(puzzlec(&format!("completions {shell}")).succeeds().contains("up-to-symmetry"));
    }
    let page = puzzlec("man").succeeds();
    assert!(page.contains(".TH puzzlec 1") && page.contains("PUZZLEC COUNT") && page.contains("checkpoint"));
}

#[test]
fn fmt_rewrites_only_what_parses_and_keeps_line_endings() {
    let folder = Folder::with(&[("a.puz", "var  x in 1..2\r\n"), ("b.puz", "var  x in (\n")]);
    assert_eq!(folder.puzzlec("fmt --check a.puz").exits(1).stdout, "a.puz\n");
    assert_eq!(folder.read("a.puz"), "var  x in 1..2\r\n");
    folder.puzzlec("fmt .").exits(2);
    assert_eq!((&*folder.read("a.puz"), &*folder.read("b.puz")), ("var x in 1..2\r\n", "var  x in (\n"));
    folder.puzzlec("fmt --check a.puz").succeeds();
    assert_eq!(spec("var  x in 1..2", "fmt").succeeds(), "var x in 1..2\n");
}

#[test]
fn fmt_keeps_a_byte_order_mark_and_what_is_in_texts() {
    let (before, after) = ("\u{feff}show  \"\u{1}\"\r\nshow 2\n", "\u{feff}show \"\u{1}\"\r\nshow 2\r\n");
    let folder = Folder::with(&[("a.puz", before), ("old_mac.puz", "show  1\rshow 2\r")]);
    folder.puzzlec("fmt .").succeeds();
    assert_eq!((&*folder.read("a.puz"), &*folder.read("old_mac.puz")), (after, "show 1\nshow 2\n"));
    assert_eq!(spec(before, "fmt").succeeds(), after);
}

#[cfg(unix)]
#[test]
fn fmt_writes_through_a_link_and_keeps_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.puz", "var  x in 1..2\n")]);
    fs::set_permissions(folder.path("real.puz"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.puz", folder.path("link.puz")).unwrap();
    folder.puzzlec("fmt link.puz").succeeds();
    assert_eq!(folder.read("real.puz"), "var x in 1..2\n");
    assert!(folder.path("link.puz").is_symlink());
    assert_eq!(folder.path("real.puz").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn the_environment_can_choose_the_vector_instructions() {
    let with = |name| Outcome::of(command("count queens").env("PUZZLEC_VECTORS", name), "");
    assert_eq!(with("portable").succeeds(), "92\n");
    with("abacus").fails(2, "PUZZLEC_VECTORS");
}
