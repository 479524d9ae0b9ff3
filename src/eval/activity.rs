//! Which statement each thread is working on, for another thread to sample.

use crate::diagnostic::Span;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// Threads beyond this many share their notes, which only blurs the samples.
const DESKS: usize = 16;
/// A statement is named if it was in hand at a third of the latest samples.
const LATEST: usize = 24;
const FEWEST_SAMPLES: usize = 3;
const QUOTED: usize = 40;

/// One more than an offset in the spec, or 0. It has a cache line of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Desk(AtomicU32);

#[derive(Debug, Default)]
pub struct Activity {
    desks: [Desk; DESKS],
    /// The spec, and the notes on the desks at each of the latest samples.
    samples: Mutex<(Arc<str>, VecDeque<Vec<u32>>)>,
}

/// Puts back the earlier note when it is dropped.
pub struct Busy<'a>(&'a Desk, u32);

thread_local! {
    static DESK: usize = {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        NEXT.fetch_add(1, Ordering::Relaxed) % DESKS
    };
}

impl Drop for Busy<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.0.store(self.1, Ordering::Relaxed);
    }
}

impl Activity {
    pub(super) fn set_spec(&self, text: &Arc<str>) {
        self.samples.lock().unwrap_or_else(PoisonError::into_inner).0 = text.clone();
    }

    /// A statement of a used file goes unnamed.
    #[inline]
    pub fn on(&self, statement: Span) -> Busy<'_> {
        let desk = &self.desks[DESK.with(|desk| *desk)];
        let busy = Busy(desk, desk.0.load(Ordering::Relaxed));
        desk.0.store(if statement.file == 0 { statement.start + 1 } else { 0 }, Ordering::Relaxed);
        busy
    }

    /// Takes a sample. It gives the number and the start of the line that has lately taken the time, if one has.
    pub fn sample(&self) -> Option<(usize, String)> {
        let (text, samples) = &mut *self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        samples.truncate(LATEST - 1);
        samples.push_front(
            self.desks.iter().map(|desk| desk.0.load(Ordering::Relaxed)).filter(|&note| note != 0).collect(),
        );
        let times = |note: &u32| samples.iter().filter(|sample| sample.contains(note)).count();
        let busiest = samples.iter().flatten().max_by_key(|note| times(note))?;
        let before =
            text.get(..*busiest as usize - 1).filter(|_| times(busiest) >= FEWEST_SAMPLES.max(samples.len() / 3))?;
        let number = before.matches('\n').count();
        let line = text.lines().nth(number)?.trim();
        Some((number + 1, line.chars().take(QUOTED).chain(line.chars().nth(QUOTED).map(|_| '…')).collect()))
    }
}
