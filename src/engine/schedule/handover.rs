//! The rest of a listing with many solutions, in parts that the caller can share among its own threads.

use super::findings::{Seen, room};
use super::roster::Roster;
use crate::engine::Visitor;
use crate::engine::method::{Known, MILLISECOND, Method, Report, Resources, Status, Turn};
use crate::stop::{Stop, Stopped};
use std::sync::Arc;

/// The longest that a solution is held back.
const TURN: u64 = 10 * MILLISECOND;

pub struct Handover {
    pub(super) roster: Arc<Roster>,
    pub(super) seen: Seen,
}

impl Handover {
    /// Visits the part's solutions, less those that were listed before.
    pub fn list(&self, mut part: Box<dyn Method>, stop: &Stop, visit: &mut Visitor) -> Result<(), Stopped> {
        let (known, mut key) = (&Known::default(), vec![]);
        let outcome = loop {
            let report = Report::new(room(&self.roster, u64::MAX - 1, None));
            let mut turn = Turn { budget: TURN, resources: Resources::default(), known, stop, report };
            let status = part.resume(&mut turn);
            let mut new = turn.report.solutions.iter().filter(|values| !self.seen.has(&self.roster, values, &mut key));
            if new.try_for_each(&mut *visit).is_break() {
                break Ok(());
            } else if status != Ok(Status::Unfinished) {
                break status.and_then(|_| stop.check());
            }
        };
        self.roster.record().add(part.figures());
        outcome
    }
}
