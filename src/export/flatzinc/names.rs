//! Identifiers for a spec's names.

use rustc_hash::FxHashSet;

/// The keywords of FlatZinc, and of MiniZinc, whose parser some tools use for both.
const RESERVED: &str = "ann annotation any array bool case constraint default diff div else elseif endif enum false \
    float function if in include infinity int intersect let list maximize minimize mod not of op opt output par \
    predicate record satisfy set show show_cond solve string subset superset symdiff test then true tuple type union \
    var variant_record where xor";
/// What MiniZinc's standard library declares, and so refuses to see declared again.
const DECLARED: &str = "add_to_output annotated_expression anti_first_fail array_check_form bounds bounds_propagation \
    cache_result complete debug_mode dom_w_deg domain domain_change_constraint domain_propagation empty_annotation \
    first_fail impact indomain input_order is_defined_var is_reverse_map largest max_regret maybe_partial \
    most_constrained no_cse no_output occurrence output_array output_only output_var restart_none smallest \
    value_propagation var_is_introduced";
/// How the writer's own names start, and the families of names in that library.
const PREFIXES: [&str; 6] = ["X_", "ctx_", "indomain_", "mzn_", "outdomain_", "promise_"];

/// Different identifiers, each as near to its name as FlatZinc allows.
pub fn identifiers<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: FxHashSet<String> =
        [RESERVED, DECLARED].into_iter().flat_map(str::split_whitespace).map(String::from).collect();
    let identifier = |name: &str| {
        let mut identifier: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let is_claimed = PREFIXES.iter().any(|prefix| identifier.starts_with(prefix));
        if is_claimed || !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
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
    let names = ["total", "int", "int_", "été", "ètè", "X_1", "largest"];
    assert_eq!(identifiers(names.into_iter()), ["total", "int_", "int__", "x_t_", "x_t__", "xX_1", "largest_"]);
}
