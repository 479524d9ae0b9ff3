//! Work shared among threads, with results in the order that one thread would give.

use crate::engine::workers;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};

/// Outputs of one task that may wait their turn before its worker has to.
const WAITING_OUTPUTS: usize = 32;
/// Tasks for each thread that may be handed out beyond the first unfinished one.
const TASKS_AHEAD: usize = 16;
/// The most entries that travel to a worker together.
const BATCH: usize = 64;
/// Batches grow by an entry when each thread has had this many.
const BATCHES_OF_A_SIZE: usize = 4;

/// Passes on one output of a task. It breaks when no more are wanted.
pub type Outlet<'a, T> = dyn FnMut(T) -> ControlFlow<()> + 'a;

/// Does each task with a worker's own `state`, and gives their outputs to `take` in order, on the calling thread.
/// It returns only when the tasks in hand have, so a `take` that breaks should also tell long ones to stop.
pub fn stream_in_order<Task: Send, State, Output: Send>(
    threads: usize,
    tasks: impl Iterator<Item = Task>,
    state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Task, &mut Outlet<Output>) -> ControlFlow<()> + Sync,
    mut take: impl FnMut(Output) -> ControlFlow<()>,
) {
    let mut tasks = tasks.fuse();
    let first: Vec<Task> = tasks.by_ref().take(threads).collect();
    let wanted = if first.len() > 1 { first.len() } else { 0 };
    let mut tasks = first.into_iter().chain(tasks);
    let (hand_out, queue) = channel::<(Task, SyncSender<Output>)>();
    // Only the workers hold the queue. If they all panic, the tasks in it are dropped and nothing waits for them.
    let queue = Arc::new(Mutex::new(queue));
    let serve = |queue: &Mutex<Receiver<(Task, SyncSender<Output>)>>| {
        let mut state = state();
        while let Some((task, outputs)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            let mut send = |output| outputs.send(output).map_or(ControlFlow::Break(()), ControlFlow::Continue);
            if work(&mut state, task, &mut send).is_break() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        let spawn = |queue: Arc<_>| workers::spawn(scope, move || serve(&queue)).then_some(());
        let workers = std::iter::repeat_n(queue, wanted).map_while(spawn).count();
        if workers == 0 {
            let mut state = state();
            let _ = tasks.try_for_each(|task| work(&mut state, task, &mut take));
            return;
        }
        let hand_out = hand_out;
        let mut pending: VecDeque<Receiver<Output>> = VecDeque::new();
        loop {
            for task in tasks.by_ref().take(workers * TASKS_AHEAD - pending.len()) {
                let (sender, receiver) = sync_channel(WAITING_OUTPUTS);
                pending.push_back(receiver);
                // This fails only when the workers have ended, and then so does waiting for the task.
                let _ = hand_out.send((task, sender));
            }
            if pending.pop_front().is_none_or(|head| head.into_iter().try_for_each(&mut take).is_break()) {
                return;
            }
        }
    });
}

/// Answers each entry with a worker's own `state`, and emits the answers in order, in constant memory.
pub fn map_in_order_with<Entry: Send, State, Answer: Send>(
    threads: usize,
    mut entries: impl Iterator<Item = Entry>,
    state: impl Fn() -> State + Sync,
    answer: impl Fn(&mut State, Entry) -> Answer + Sync,
    mut emit: impl FnMut(Answer) -> ControlFlow<()>,
) {
    if threads <= 1 {
        let mut state = state();
        let _ = entries.try_for_each(|entry| emit(answer(&mut state, entry)));
        return;
    }
    // Batches start small, so that a few slow entries are still shared out.
    let sizes = (0..).map(|number: usize| (1 + number / threads / BATCHES_OF_A_SIZE).min(BATCH));
    let batches = sizes.map(|size| entries.by_ref().take(size).collect::<Vec<_>>());
    stream_in_order(
        threads,
        batches.take_while(|batch| !batch.is_empty()),
        state,
        |state, batch, send| send(batch.into_iter().map(|entry| answer(state, entry)).collect::<Vec<_>>()),
        |answers| answers.into_iter().try_for_each(&mut emit),
    );
}

/// Answers each entry, and emits the answers in order, in constant memory.
pub fn map_in_order<Entry: Send, Answer: Send>(
    threads: usize,
    entries: impl Iterator<Item = Entry>,
    answer: impl Fn(Entry) -> Answer + Sync,
    emit: impl FnMut(Answer) -> ControlFlow<()>,
) {
    map_in_order_with(threads, entries, || (), |(), entry| answer(entry), emit);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_keep_their_order_on_any_number_of_threads() {
        let expected: Vec<(u32, u32)> = (0..100).flat_map(|task| (0..task).map(move |n| (task, n))).collect();
        for threads in 0..4 {
            let mut taken = vec![];
            let take = |output| {
                taken.push(output);
                ControlFlow::Continue(())
            };
            stream_in_order(threads, 0..100, || (), |(), task, send| (0..task).try_for_each(|n| send((task, n))), take);
            assert_eq!(taken, expected);
        }
    }

    #[test]
    #[should_panic = "a scoped thread panicked"]
    fn a_panic_in_every_worker_is_passed_on_and_not_waited_for() {
        map_in_order(2, 0..100, |entry: u32| assert!(entry > 100), |()| ControlFlow::Continue(()));
    }

    #[test]
    fn breaking_off_ends_an_endless_supply() {
        for threads in [1, 3] {
            let mut sum = 0;
            let emit = |square| {
                sum += square;
                if square < 1_000_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            map_in_order(threads, 1_u64.., |n| n * n, emit);
            assert_eq!(sum, 333_833_500);
        }
    }
}
