use super::*;
use crate::model::random::for_cases;
use crate::testing::Dice;

/// Counts with budgets that start at nothing, and gives `None` if the counter declines.
fn count(model: &Arc<Model>, assume: &[Lit], memory: Option<u64>) -> Option<BigUint> {
    let mut counter = Counter::new(model, assume, memory);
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
            let (counted, right) = (count(&case.model, &assume, None), case.visible_solutions(&assume).len());
            let may_decline = !case.model.variables.iter().all(suits);
            if counted != Some(right.into()) && !(may_decline && counted.is_none()) {
                return Err(format!("counted {counted:?}, not {right}, assuming {assume:?}"));
            }
        }
        Ok(())
    });
}
