//! Word lists as people keep them: with capitals, repeats, mixed lengths and accents in either form.

use crate::runner::{Folder, spec};

fn count(arguments: &str, list: &str) -> String {
    let from_file = "--set 'dictionary=split(read(\"list.txt\"))'";
    Folder::with(&[("list.txt", list)]).puzzlec(&format!("count {arguments} {from_file}")).succeeds()
}

#[test]
fn the_word_specs_take_any_list() {
    assert_eq!(count("anagram", "Listen\r\nSilent\r\nTINSEL\r\nenlist\r\nlisten\r\nlists\r\n"), "4\n");
    assert_eq!(count("anagram --set jumble=ÉFAC", "cafe\u{301}\ncafé\nface\n"), "1\n");
    assert_eq!(count("anagram --set jumble=e\u{301}fac", "Café\nface\n"), "1\n");
    assert_eq!(count("word_square", "BALL ball are\u{301}a Léad lady balls a"), "1\n");
    assert_eq!(count("word_ladder --set start=Thé --set end=DUE", "the\u{301} The the dhe Due dues"), "1\n");
    assert_eq!(count("crossword_fill", "Heart HEART horde amu\u{308}se roüte emend trend trends a"), "1\n");
}

#[test]
fn an_accent_is_one_character_with_its_letter() {
    let source = "show [len(\"e\u{301}\"), \"e\u{301}\" == \"é\", len(f\"e\u{301}{1}\")]";
    assert_eq!(spec(source, "run").succeeds(), "[1, true, 2]\n");
}
