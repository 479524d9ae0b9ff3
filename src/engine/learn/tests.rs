use crate::model::random::harness;

#[test]
fn agrees_with_brute_force() {
    harness::examine(184, super::prepare);
}
