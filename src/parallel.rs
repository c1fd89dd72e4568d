//! Parallel loops. Each use of rayon's iterators compiles a copy of its scheduler, so the crate
//! calls these instead, which share one copy.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// A value that one task fills or takes. The lock is never contended.
struct Slot<T>(Mutex<Option<T>>);

impl<T> Slot<T> {
    fn replace(&self, value: Option<T>) -> Option<T> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), value)
    }

    fn new(value: Option<T>) -> Self {
        Self(Mutex::new(value))
    }

    fn take(&self) -> T {
        self.replace(None).expect("each task runs exactly once")
    }
}

fn run(count: usize, task: &(dyn Fn(usize) + Sync)) {
    if count < 2 {
        return (0..count).for_each(task);
    }
    // Tasks differ greatly in cost, so keep the batches small enough to balance the load.
    let batch = count.div_ceil(64 * rayon::current_num_threads()).max(1);
    (0..count).into_par_iter().with_max_len(batch).for_each(task);
}

fn gather<T: Send>(count: usize, make: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    let mut slots = Vec::new();
    slots.resize_with(count, || Slot::new(None));
    run(count, &|index| drop(slots[index].replace(Some(make(index)))));
    let mut values = Vec::with_capacity(count);
    for slot in &slots {
        values.push(slot.take());
    }
    values
}

/// The results of `make` for each number below `count`, in order.
pub(crate) fn times<T: Send>(count: usize, make: impl Fn(usize) -> T + Sync) -> Vec<T> {
    gather(count, &make)
}

/// The results of `make` for each item, in order.
pub(crate) fn map<'a, I: Sync, T: Send>(
    items: &'a [I],
    make: impl Fn(&'a I) -> T + Sync,
) -> Vec<T> {
    gather(items.len(), &|index| make(&items[index]))
}

/// Calls `fill` with the number and the contents of each row of `width` items.
pub(crate) fn rows<T: Send>(data: &mut [T], width: usize, fill: impl Fn(usize, &mut [T]) + Sync) {
    fn shared<T: Send>(data: &mut [T], width: usize, fill: &(dyn Fn(usize, &mut [T]) + Sync)) {
        let rows: Vec<_> = data.chunks_mut(width).map(|row| Slot::new(Some(row))).collect();
        run(rows.len(), &|y| fill(y, rows[y].take()));
    }
    shared(data, width, &fill);
}

/// Runs two tasks, at the same time if a thread is free.
pub(crate) fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    fn both(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
        rayon::join(first, second);
    }
    let (mut first, mut second, mut a, mut b) = (Some(first), Some(second), None, None);
    both(&mut || a = first.take().map(|task| task()), &mut || b = second.take().map(|task| task()));
    a.zip(b).expect("both tasks have run")
}
