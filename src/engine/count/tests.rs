use super::*;
use crate::model::{Constraint, IntSet, Mode, Origin, Shape};
use crate::testing::Dice;
use crate::testing::models::for_cases;

/// Counts with budgets that start at nothing, and gives `None` if the counter declines.
fn count(model: &Arc<Model>, assume: &[Lit], narrow: u64) -> Option<BigUint> {
    let mut counter = Counter { narrow, ..Counter::new(model, assume, None) };
    let progress = (0..60).map(|round| counter.advance((1 << round) - 1, &Stop::default()).unwrap());
    progress.map_while(|progress| (progress != Progress::Declined).then_some(progress)).find_map(|progress| {
        match progress {
            Progress::Done(total) => Some(total),
            _ => None,
        }
    })
}

#[test]
fn counts_agree_with_brute_force() {
    for_cases(1280, |case| {
        let suits = |variable: &crate::model::Variable| variable.role != Role::Hidden && variable.domain.len() < 5000;
        for assume in [vec![], case.assumptions(&mut Dice::new(case.seed))] {
            let right = case.visible_solutions(&assume).len();
            // With a low limit, small variables are eliminated and split as wide ones are.
            for narrow in [NARROW, 12, 3] {
                let counted = count(&case.model, &assume, narrow);
                let may_decline = !case.model.variables.iter().all(suits);
                if counted != Some(right.into()) && !(may_decline && counted.is_none()) {
                    return Err(format!("counted {counted:?}, not {right}, assuming {assume:?}, narrow to {narrow}"));
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_long_chain_is_soon_seen_to_be_promising() {
    let mut model = Model::default();
    let vars: Vec<_> = (0..1000).map(|_| model.add_variable(IntSet::range(1, 5), Role::Visible)).collect();
    for pair in vars.windows(2) {
        let shape = Shape::Distinct(vec![(pair[0], 0), (pair[1], 1)]);
        model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
    }
    let mut counter = Counter::new(&Arc::new(model), &[], None);
    assert_eq!(counter.advance(600, &Stop::default()), Ok(Progress::Promising));
}
