//! Addresses of puzz.link, both ways.

use crate::runner::{Folder, Outcome, command, puzzlec, spec};
use puzzlec::{Example, Language, Spec};
use std::collections::HashSet;

const HOST: &str = "https://puzz.link/p?";

fn linked() -> impl Iterator<Item = &'static Example> {
    puzzlec::examples().filter(|example| example.link_names().next().is_some())
}

fn exported(spec: &Spec, language: Language) -> Result<String, puzzlec::Error> {
    spec.export(language).map(|export| export.text)
}

fn given(arguments: &str, clues: &str) -> Outcome {
    Outcome::of(&mut command(&format!("{arguments} --given -")), clues)
}

/// An address is only written if it reads back as the same clues, so equal addresses mean equal clues.
#[test]
fn every_linked_spec_comes_back_from_its_address_and_from_the_spec_of_that() {
    let round_trip = |example: &Example| {
        let address = exported(&Spec::new(example.name, example.source)?, Language::Link)?;
        let read = Spec::new("address", &address)?;
        let written = Spec::new("written", &exported(&read, Language::Puz)?)?;
        Ok::<_, puzzlec::Error>(read.title() == Some(example.title()) && exported(&written, Language::Link)? == address)
    };
    let outcomes = linked().map(|example| (example.name, round_trip(example))).filter(|outcome| outcome.1 != Ok(true));
    let failures: Vec<_> = outcomes
        .map(|(name, outcome)| format!("{name}: {}", outcome.err().map_or("it differs".into(), |it| it.to_string())))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(linked().count() >= 30);
}

#[test]
fn a_wall_within_a_room_is_honoured_or_dropped_or_refused_as_the_spec_says() {
    let count = |genre: &str| puzzlec(&format!("count {HOST}{genre}/3/2/g0"));
    assert_eq!(puzzlec(&format!("count {HOST}lits/3/2/00")).succeeds(), "8\n");
    assert_eq!(count("lits").succeeds(), "4\n");
    assert_eq!(count("norinori").succeeds(), "7\n");
    puzzlec(&format!("count {HOST}nuritwin/3/2/g0g")).fails(2, "the wall between (1, 1) and (1, 2)");
}

#[test]
fn each_name_in_an_address_is_of_one_spec() {
    let mut seen = HashSet::new();
    for example in linked() {
        assert!(example.link_names().next().is_some(), "{} has no name on its `link`'s first line", example.name);
        for name in example.link_names() {
            assert!(seen.insert(name), "two specs are for `{name}`");
        }
    }
}

#[test]
fn addresses_mean_the_clues_that_the_format_says() {
    for (arguments, clues, address) in [
        ("akari", "X . 1 // . . .", "akari/3/2/.gbg"),
        ("battleships --set 'fleet=[2]'", "< . 2 // . ~ . // 1 . .", "battleship/2/2/1g2g3h0/1/21o"),
        ("battleships --set 'fleet=[[(1, 1), (1, 2), (2, 1)]]'", "◜ . . // . . . // . . .", "battleship/2/2/j7i/1/22s"),
        ("fillomino --set 'fences=[((1, 1), (1, 2))]'", "1 . // . .", "fillomino/2/2/1ig0"),
        ("galaxies", "o | . // - + - // . | o", "tentaisho/2/2/ee"),
        ("heyawake --set 'partitions=[((1, 1), (1, 2))]'", "A A // A A // // 1 . // . .", "heyawake/2/2/g01"),
        ("hitori", "1 12 // . 40", "hitori/2/2/1c.-14"),
        ("kakuro", "X 3\\ 21\\ // \\4 . . // \\5 . X", "kakuro/2/2/m.3B45"),
        ("magnets", ". 1 . . // . < > 1 // . . 0 .", "magnets/2/1/g10g1g0"),
        ("masyu --set full=true", "W . B //", "mashu/f/3/1/b"),
        ("nonogram", "[[[1, 1]], [[1], [], [1]]]", "nonogram/3/1/1g111"),
        ("ripple_effect", "A # // B B // // 1 . // . 2", "ripple/2/2/go1h28"),
        ("skyscrapers", ". 1 . . // . . . 2 // . . . . // . . . .", "skyscrapers/2/2/1k2g"),
        ("star_battle --set stars=1", "A B // A B", "starbattle/2/2/1/o0"),
        ("sudoku --set box=2 --set box_width=3", &format!("6{}", ".".repeat(35)), "sudoku/6/6/6zu"),
        ("tapa", "0 . 1? // 113 1111 7", "tapa/3/2/0ga6bn97"),
        ("tents", "T . 1 // . . . // . 1 .", "tents/2/2/g11g3"),
        ("yajilin --set outside=true", "1> . . // . . ?", "yajilin/o/3/2/41d0./"),
    ] {
        let typed = |command: &str| given(&format!("{command} {arguments}"), clues).succeeds();
        assert_eq!(typed("export --to link"), format!("{HOST}{address}\n"));
        assert_eq!(
            puzzlec(&format!("count {HOST}{address} --limit 99")).succeeds(),
            typed("count --limit 99"),
            "{address}"
        );
    }
}

#[test]
fn clues_that_count_up_are_not_taken_for_headings() {
    for address in [
        "hitori/4/2/12342211",
        "hitori/2/4/12223241",
        "norinori/4/2/vg0",
        "heyawake/4/2/vg01234",
        "hitori/4/3/123422113412",
    ] {
        assert_eq!(puzzlec(&format!("export {HOST}{address} --to link")).succeeds(), format!("{HOST}{address}\n"));
    }
    assert_eq!(given("count shikaku", "col1 col2 col3 col4\n1 2 3 4\n. . . .").succeeds(), "0\n");
}

#[test]
fn a_variant_is_honoured() {
    for (address, count) in [
        ("slither/2/1/h", 3),
        ("slither/f/2/1/h", 1),
        ("masyu/3/2/00", 3),
        ("masyu/f/3/2/00", 1),
        ("yajilin/3/3/i", 5),
        ("yajilin/b/3/3/i", 5),
        ("yajilin/o/3/3/i", 4),
        ("fillomino/4/1/j", 4),
        ("fillomino/t/4/1/j", 3),
        ("fillomino/2/1/h", 1),
        ("fillomino/2/1/hg", 0),
        ("heyawake/3/2/00g", 11),
        ("heyawake/3/2/o0g", 6),
        ("battleship/3/2/kl/1/22u", 2),
        ("battleship/3/2/kl/2/11g/22u", 0),
        ("battleship/3/2/k7k/1/22s", 1),
    ] {
        assert_eq!(puzzlec(&format!("count {HOST}{address}")).succeeds(), format!("{count}\n"), "{address}");
    }
}

#[test]
fn a_damaged_address_is_refused_with_the_cause() {
    for (address, cause) in [
        ("nurikbe/2/2/j", "did you mean `nurikabe`"),
        ("zzz/2/2/j", "the genre `zzz`"),
        ("nurikabe", "a width, a height"),
        ("nurikabe/0/2/j", "a width, a height"),
        ("nurikabe/2/2/i", "3 places for `chart`"),
        ("nurikabe/2/2/k", "5 places for `chart`"),
        ("nurikabe/2/2/j1", "goes on after"),
        ("nurikabe/2/2/g!h", "`!` cannot stand here"),
        ("nurikabe/2/2/i-1", "`-` cannot stand here"),
        ("nurikabe/2/2/i0", "0 at (2, 2) is not a clue"),
        ("nurikabe/x/2/2/j", "flag `x`"),
        ("nurikabe/v:/2/2/j", "`v:`"),
        ("nurikabe/99999999999999999999/9/j", "the limit"),
        ("starbattle/2/2/x/00", "`stars`"),
        ("battleship/1/1/hg//q", "`fleet`"),
        ("sudoku/8/2/g1k23k3g", "8 cells wide and 2 high"),
        ("tentaisho/2/1/4g", "on a hole"),
        ("magnets/3/1/n0", "no domino"),
    ] {
        puzzlec(&format!("count {HOST}{address}")).fails(2, cause);
    }
}

#[test]
fn what_is_left_out_of_an_address_is_warned_of() {
    assert_eq!(puzzlec(&format!("count {HOST}nurikabe/2/1/1g).")).fails(0, "`).` after").stdout, "1\n");
    let address = format!("{HOST}starbattle/1/1/2/");
    assert_eq!(
        puzzlec(&format!("count star_battle --set stars=1 --given {address}")).fails(0, "`stars` has been set").stdout,
        "1\n"
    );
}

#[test]
fn clues_that_an_address_cannot_hold_are_refused() {
    for (arguments, clues, cause) in [
        ("hitori", "A 1 // 1 2", "`numbers`"),
        ("numberlink", "A . // . A", "\"A\" in `ends` at (1, 1)"),
        ("norinori", "A A // # A", "a hole"),
        ("minesweeper --set mines=1", "1 . // . .", "`mines`"),
        ("nonogram", "[[[1], \"?\"], [[1]]]", "`clues`"),
        ("kakuro", "X ?\\ // \\1 .", "`sheet`"),
        ("kenken", "A // // 1", "`link` statement"),
    ] {
        given(&format!("export {arguments} --to link"), clues).fails(2, cause);
    }
    let folder = Folder::with(&[("sea", &format!("#{}", ".".repeat(48)))]);
    folder.puzzlec("export nurikabe --to link --given sea=sea").fails(2, "`sea`");
}

#[test]
fn each_address_of_a_file_has_its_own_size_and_params() {
    let file = format!("# three\n{HOST}slither/f/2/1/h\n{HOST}slither/2/1/h\n{HOST}mashu/3/1/b\n{HOST}slither/1/1/g\n");
    let outcome = Outcome::of(&mut command("count slitherlink --each -"), &file).fails(2, "<stdin>:4:");
    assert_eq!(outcome.stdout, "1\n3\nerror\n1\n");
}

#[test]
fn a_later_address_undoes_an_earlier_one() {
    let mut spec = Spec::new("address", &format!("{HOST}slither/f/2/1/h")).unwrap();
    spec.set_clues(None, &format!("{HOST}slither/2/1/h")).unwrap();
    assert_eq!(spec.count(puzzlec::Which::default()).unwrap().to_string(), "3");
}

#[test]
fn generated_addresses_are_unique_puzzles() {
    for options in ["sudoku --set box=2", "akari --thin clues"] {
        let made = puzzlec(&format!("generate {options} --number 2 --format link")).succeeds();
        assert_eq!(
            made.lines().map(|address| puzzlec(&format!("count {address}")).succeeds()).collect::<String>(),
            "1\n1\n"
        );
    }
    puzzlec("generate binairo --set n=4 --format link").fails(2, "`link` statement");
}

#[test]
fn an_exported_spec_has_the_settings_written_in() {
    let source = "param name = \"\"\nparam n = (1) + (2)\nvar g[1..n] in 1..2\nexpect solutions == 8\nshow name\n";
    let folder = Folder::with(&[("s.puz", source), ("g", "Monday\n1 .\n")]);
    let written = folder.puzzlec("export s.puz --to puz --set n=2 --set 'name= a\"b' --given g").succeeds();
    assert_eq!(written, "param name = \" a\\\"b\"\nparam n = 2\nvar g[1..n] in 1..2\nshow name\ngiven g = {1: 1}\n");
    assert_eq!(folder.puzzlec("export s.puz --to puz").succeeds(), source);
}

#[test]
fn a_faulty_link_statement_is_pointed_at() {
    let start =
        "use links\nparam clues = \"A B\\n\\n1 .\"\nclue rooms as rooms\nclue counts on rooms in 0..9\nlet link = 1\n";
    for (statement, cause) in [
        ("link \"Big\": rooms = in_borders()", "no name for a genre"),
        ("link \"a\": counts = in_hex()", "after its rooms"),
        ("link \"a\": link = in_hex()", "is not a clue"),
        ("link \"a\": rooms = in_bits(counts[1, 1])", "cannot depend on"),
        ("link \"a\": rooms = in_borders", "must be a layout"),
        ("link \"a\": rooms = in_borders()", "cannot hold this puzzle's `counts`"),
        ("link \"a\" rooms = in_borders()", "`:`"),
    ] {
        spec(&format!("{start}{statement}"), "export --to link").fails(2, cause).fails(2, ":6:");
    }
    spec(&format!("{start}link \"a\": rooms = 3"), "check").fails(2, "must be a layout");
}

#[test]
fn the_help_tells_of_addresses() {
    let help = puzzlec("export --help").succeeds();
    assert!(["an address of puzz.link", "a spec (`puz`)"].iter().all(|words| help.contains(words)), "{help}");
}

#[test]
fn any_character_of_an_address_may_be_percent_encoded() {
    assert_eq!(puzzlec(&format!("count {HOST}nurikabe%2F3%2f3/%32m2")).succeeds(), "2\n");
    for (body, cause) in [("g%C3%A9h", "`é` cannot stand here"), ("g%zh", "`%` cannot"), ("g%0Ah", "cannot stand")] {
        puzzlec(&format!("count {HOST}nurikabe/2/2/{body}")).fails(2, cause);
    }
}
