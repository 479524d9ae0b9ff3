//! Adding up shards with `puzzlec total`.

use crate::runner::{Folder, Outcome};

const SPEC: &str = "param n = 4\nvar g[1..n] in 1..n distinct\nsymmetry g -> reverse(g)";

/// Holds the spec, and the receipts of its three shards as `1`, `2` and `3`.
fn counted() -> Folder {
    let folder = Folder::with(&[("s.puz", SPEC), ("other.puz", &format!("{SPEC}\nrule g[1] > 1")), ("clues", "1...")]);
    for index in 1..=3 {
        folder
            .write(&index.to_string(), folder.puzzlec(&format!("count s.puz --shard {index}/3 --receipt")).succeeds());
    }
    folder
}

#[track_caller]
fn refuses(folder: &Folder, files: &str, message: &str) {
    assert_eq!(folder.puzzlec(&format!("total {files}")).fails(2, message).stdout, "");
}

/// The text of a checkpoint with another value for a field, under a correct checksum.
fn with_field(text: &str, name: &str, value: &str) -> String {
    let line = |line: &str| if line.starts_with(name) { format!("{name} {value}\n") } else { format!("{line}\n") };
    let body: String = text.lines().filter(|line| !line.starts_with("checksum")).map(line).collect();
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{body}checksum {:016x}\n", body.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

#[test]
fn receipts_and_checkpoints_add_up_in_any_order_and_from_one_stream() {
    let folder = counted();
    assert_eq!(folder.puzzlec("total 3 1 2").succeeds(), "24\n");
    let bare = folder.puzzlec("count s.puz --shard 2/3 --checkpoint saved").succeeds();
    assert_eq!(bare, folder.puzzlec("count s.puz --shard 2/3").succeeds());
    let stream = folder.read("3") + &folder.read("1");
    assert_eq!(Outcome::of(&mut folder.command("total saved -"), &stream).succeeds(), "24\n");
}

#[test]
fn classes_add_up_and_so_do_shards_that_have_no_part() {
    let folder = counted();
    for (options, shards, total) in [("--up-to-symmetry", 3, "12\n"), ("--set n=2", 5, "2\n")] {
        let receipt = |index| folder.puzzlec(&format!("count s.puz {options} --shard {index}/{shards} --receipt"));
        folder.write("all", (1..=shards).map(|index| receipt(index).succeeds()).collect::<String>());
        assert_eq!(folder.puzzlec("total all").succeeds(), total);
    }
}

#[test]
fn a_shard_that_is_missing_or_repeated_is_named() {
    let folder = counted();
    refuses(&folder, "1 3", "shard 2 of 3 is missing");
    refuses(&folder, "1", "2 shards of 3 are missing: 2..3");
    refuses(&folder, "1 2 3 4", "cannot read 4");
    folder.write("copy", folder.read("2"));
    refuses(&folder, "1 2 3 copy", "shard 2/3 is repeated: in 2, and again in copy");
}

#[test]
fn a_shard_of_another_count_is_refused() {
    let folder = counted();
    for subject in
        ["other.puz", "s.puz --set n=5", "s.puz --given clues", "s.puz --engine learn", "s.puz --up-to-symmetry"]
    {
        folder.write("odd", folder.puzzlec(&format!("count {subject} --shard 2/3 --receipt")).succeeds());
        refuses(&folder, "1 odd 3", "odd is from another count than 1");
    }
    folder.write("odd", folder.puzzlec("count s.puz --shard 2/4 --receipt").succeeds());
    refuses(&folder, "1 odd 3", "shards 2/4 and 1/3");
    folder.write("odd", with_field(&folder.read("2"), "division", "unrecorded"));
    refuses(&folder, "1 odd 3", "different releases");
}

#[test]
fn a_shard_that_is_unfinished_or_damaged_is_refused() {
    let folder = counted();
    let whole = folder.read("2");
    for (text, message) in [
        (String::new(), "it is empty"),
        ("8\n".into(), "--receipt"),
        (whole.replace("solutions ", "solutions 1"), "damaged"),
        (whole[..whole.len() / 2].into(), "damaged"),
        (with_field(&whole, "division", "none"), "shard 2/3 in 2 is unfinished"),
        (with_field(&whole, "solutions", "1\npart 0=1"), "shard 2/3 in 2 is unfinished"),
    ] {
        folder.write("2", text);
        refuses(&folder, "1 2 3", message);
    }
}

#[test]
fn a_count_that_is_stopped_prints_no_receipt() {
    let stopped = Folder::with(&[]).puzzlec("count queens --set n=24 --shard 1/2 --receipt --timeout 0.3");
    assert_eq!(stopped.fails(3, "incomplete").stdout, "");
}
