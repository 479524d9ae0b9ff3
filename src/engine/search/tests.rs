use super::*;
use crate::model::random::harness;

#[test]
fn agrees_with_brute_force() {
    harness::examine(300, prepare);
}
