//! A request's fields, and the spec and the board that it is about.

use crate::replies::{self, NAME};
use crate::send;
use puzzlec::{Board, Error, Event, Spec};
use serde_json::{Value, json};
use std::cell::RefCell;

thread_local! {
    /// The last that was loaded, with its source. Most requests are about the same one as the request before.
    static SPEC: RefCell<Option<(String, Spec)>> = const { RefCell::new(None) };
    static BOARD: RefCell<Option<(String, Option<Board>)>> = const { RefCell::new(None) };
}

/// A missing field reads as empty, false or `None`.
pub struct Request(pub Value);

impl Request {
    pub fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_default()
    }

    pub fn texts(&self, field: &str) -> impl Iterator<Item = &str> {
        self.0[field].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn flag(&self, field: &str) -> bool {
        self.0[field] == true
    }

    pub fn number(&self, field: &str) -> Option<u64> {
        self.0[field].as_u64()
    }

    pub fn size(&self) -> Option<(usize, usize)> {
        let side = |side: usize| usize::try_from(self.0["size"][side].as_u64()?).ok();
        side(0).zip(side(1))
    }

    pub fn source(&self) -> &str {
        self.text("source")
    }

    pub fn spec(&self) -> Result<Spec, Error> {
        let kept = SPEC.take().filter(|kept| kept.0 == self.source());
        let spec = kept.map_or_else(|| Spec::new(NAME, self.source()), |kept| Ok(kept.1))?;
        SPEC.set(Some((self.source().into(), spec.clone())));
        Ok(spec)
    }

    /// The same, and it sends its warnings.
    pub fn observed_spec(&self) -> Result<Spec, Error> {
        Ok(observed(self.spec()?))
    }

    /// Lends the board, with those of the request's entries that it has a place for. `work` may change only entries.
    pub fn with_board<T>(&self, work: impl FnOnce(Option<&mut Board>) -> Result<T, Error>) -> Result<T, Error> {
        let kept = BOARD.take().filter(|kept| kept.0 == self.source());
        let mut board = kept.map_or_else(|| self.spec()?.board(), |kept| Ok(kept.1))?;
        if let Some(board) = &mut board {
            board.clear_entries();
            for (site, mark) in self.0["entries"].as_object().into_iter().flatten() {
                // The clues may have changed since the entry was made.
                let _ = board.enter(site, mark.as_str().unwrap_or_default());
            }
        }
        let outcome = work(board.as_mut());
        BOARD.set(Some((self.source().into(), board)));
        outcome
    }

    /// The board, to write clues on.
    pub fn take_board(&self) -> Result<Board, Error> {
        self.with_board(|_| Ok(()))?;
        BOARD.take().and_then(|kept| kept.1).ok_or_else(replies::no_board)
    }
}

pub fn observed(mut spec: Spec) -> Spec {
    spec.set_observer(|event| {
        if let Event::Warning(warning) = event {
            replies::warn(warning);
        }
    });
    spec.set_progress(&puzzlec::Progress::telling_of_best(|best| {
        send(&json!({"kind": "best", "value": best.to_string()}));
    }));
    spec
}
