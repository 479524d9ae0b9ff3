//! Until a kernel finds a solution, the general method gets turns beside it: with its restarts and stronger pruning
//! it can finish where a kernel is lost in a barren subtree.

use crate::engine::search::general::General;
use crate::engine::search::run::{Cut, Estimate, Harvest, Kernel, MILLISECOND, Meter};
use crate::model::Lit;

/// The kernel's first turn. Each is `GROWTH` times as long as the last.
const FIRST_TURN: u64 = 4 * MILLISECOND;
const GROWTH: u64 = 4;

/// Starts afresh, and pauses after `steps` if it can.
pub fn run_general(
    general: &mut General,
    facts: &[Lit],
    steps: u64,
    meter: &mut Meter,
    harvest: &mut Harvest,
) -> Result<(), Cut> {
    meter.pause_after(steps);
    if general.start(facts, meter)? { general.explore(meter, harvest) } else { Ok(()) }
}

/// Runs a kernel that has been started. The less hope there is that it will finish, the more it shares its time.
pub fn take_turns(
    kernel: &mut dyn Kernel,
    estimate: Option<Estimate>,
    general: &mut General,
    facts: &[Lit],
    meter: &mut Meter,
    harvest: &mut Harvest,
) -> Result<(), Cut> {
    let handicap = match estimate {
        Some(estimate) if estimate.is_long() && !harvest.wants_all() => 1,
        None => 4,
        Some(_) => 16,
    };
    let mut turn = FIRST_TURN;
    loop {
        meter.pause_after(if harvest.found == 0 { turn } else { u64::MAX });
        match kernel.resume(meter, harvest) {
            Err(Cut::Paused) if harvest.found > 0 => continue,
            Err(Cut::Paused) => {}
            outcome => return outcome,
        }
        match run_general(general, facts, turn / handicap, meter, harvest) {
            Err(Cut::Paused) => harvest.found = 0,
            outcome => return outcome,
        }
        turn = turn.saturating_mul(GROWTH);
    }
}
