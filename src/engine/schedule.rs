//! Visits the selected steps on several threads, each after its needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex, PoisonError};

use super::{Graph, Step, lock};

/// Parsers and the conversion of nested tables recurse, and Windows gives a thread only 1 MiB.
pub(super) const STACK_BYTES: usize = 32 << 20;

struct Queue {
    /// The steps that can run. The one with the longest chain of dependents goes first, then the
    /// one declared first.
    ready: BinaryHeap<(u32, Reverse<usize>)>,
    unmet: Vec<usize>,
    left: usize,
    idle: usize,
}

/// Calls `visit`, which must not panic, once for each selected step. A need that is not selected
/// counts as visited.
pub(super) fn in_dependency_order(
    graph: &Graph,
    selected: &[bool],
    jobs: usize,
    visit: &(dyn Fn(usize) + Sync),
) {
    let steps = || (0..selected.len()).filter(|&step| selected[step]);
    let mut dependents = vec![Vec::new(); selected.len()];
    let mut chain = vec![0; selected.len()];
    for step in steps().rev() {
        for &need in &graph.steps[step].needs {
            dependents[need].push(step);
            chain[need] = chain[need].max(chain[step] + 1);
        }
    }
    let waiting = |step: &Step| step.needs.iter().filter(|&&need| selected[need]).count();
    let unmet: Vec<usize> = graph.steps.iter().map(waiting).collect();
    let ready =
        steps().filter(|&step| unmet[step] == 0).map(|step| (chain[step], Reverse(step))).collect();
    let (queue, changed) =
        (Mutex::new(Queue { ready, unmet, left: steps().count(), idle: 0 }), Condvar::new());

    let work = || {
        let mut state = lock(&queue);
        while state.left > 0 {
            let Some((_, Reverse(step))) = state.ready.pop() else {
                state.idle += 1;
                state = changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.idle -= 1;
                continue;
            };
            drop(state);
            visit(step);
            state = lock(&queue);
            state.left -= 1;
            for &dependent in &dependents[step] {
                state.unmet[dependent] -= 1;
                if state.unmet[dependent] == 0 {
                    state.ready.push((chain[dependent], Reverse(dependent)));
                }
            }
            if state.idle > 0 && (state.left == 0 || state.ready.len() > 1) {
                changed.notify_all();
            }
        }
    };
    std::thread::scope(|scope| {
        let spawn = |_: &usize| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_ok()
        };
        if steps().take(jobs).filter(spawn).count() == 0 {
            work();
        }
    });
}
