//! Identifiers for a spec's names.

use rustc_hash::FxHashSet;

/// The keywords of FlatZinc, and of MiniZinc, whose parser some tools use for both.
const RESERVED: &str = "ann annotation any array bool case constraint default diff div else elseif endif enum false \
    float function if in include infinity int intersect let list maximize minimize mod not of op opt output par \
    predicate record satisfy set show show_cond solve string subset superset symdiff test then true tuple type union \
    var variant_record where xor output_var output_array var_is_introduced";

/// Different identifiers, each as near to its name as FlatZinc allows. None starts as the writer's own names do.
pub fn identifiers<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: FxHashSet<String> = RESERVED.split_whitespace().map(String::from).collect();
    let identifier = |name: &str| {
        let mut identifier: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) || identifier.starts_with("X_") {
            identifier.insert(0, 'x');
        }
        while !taken.insert(identifier.clone()) {
            identifier.push('_');
        }
        identifier
    };
    names.map(identifier).collect()
}

#[test]
fn names_that_flatzinc_cannot_take_are_changed_and_kept_apart() {
    let names = ["total", "int", "int_", "été", "ètè", "X_1"];
    assert_eq!(identifiers(names.into_iter()), ["total", "int_", "int__", "x_t_", "x_t__", "xX_1"]);
}
