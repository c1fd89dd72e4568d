//! The resource limits of a recipe, and the watchdog that enforces the time limit.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Build, Cancel};

/// The interval between the watchdog's checks. Time is counted in checks, so that time spent asleep
/// does not count.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// How many more checks the code gets to stop after its time is up. If it stops, the error has a
/// line number.
const GRACE: u32 = 10;

/// What the top level of a recipe, and each step, may use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The bytes of Lua strings and tables. The same limit applies to a copy of them that is passed
    /// to Rust.
    pub memory: usize,
    /// The bytes of pictures, maps and other userdata that are held at once, by their encoded size.
    pub userdata: usize,
    /// The number of Lua instructions. Two billion take about ten seconds.
    pub instructions: u64,
    /// The total time. Lua code may take a tenth of it, and one string pattern a hundredth.
    ///
    /// Nothing can interrupt a pattern, so its thread is left to run until it or the process ends.
    pub time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory: 1 << 30,
            userdata: usize::try_from(4_u64 << 30).unwrap_or(usize::MAX),
            instructions: 2_000_000_000,
            time: Duration::from_secs(1000),
        }
    }
}

/// The state that running code shares with its watchdog.
pub(super) struct Monitor {
    pub limits: Limits,
    cancel: Cancel,
    beats: AtomicU64,
    in_lua: AtomicBool,
    /// Set while a prompt waits for its next line, which starts with all of its time.
    is_idle: AtomicBool,
    expired: OnceLock<Diagnostic>,
}

impl Monitor {
    fn new(limits: Limits, cancel: &Cancel) -> Self {
        Self {
            limits,
            cancel: cancel.clone(),
            beats: AtomicU64::new(0),
            in_lua: AtomicBool::new(false),
            is_idle: AtomicBool::new(false),
            expired: OnceLock::new(),
        }
    }

    /// Records that the code is making progress. Fails if it has to stop.
    pub fn beat(&self) -> Result<()> {
        self.beats.fetch_add(1, Ordering::Relaxed);
        self.cancel.check()?;
        self.expired.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs `work`, and counts its time as Lua's.
    pub fn in_lua<T>(&self, work: impl FnOnce() -> T) -> T {
        self.charging(true, work)
    }

    /// Runs `work`, and counts its time as Rust's, even inside `in_lua`.
    pub fn in_rust<T>(&self, work: impl FnOnce() -> T) -> T {
        self.charging(false, work)
    }

    pub fn set_idle(&self, is_idle: bool) {
        self.is_idle.store(is_idle, Ordering::Relaxed);
    }

    fn charging<T>(&self, in_lua: bool, work: impl FnOnce() -> T) -> T {
        let before = self.in_lua.swap(in_lua, Ordering::Relaxed);
        let result = work();
        self.in_lua.store(before, Ordering::Relaxed);
        result
    }
}

#[derive(Default)]
struct Clock {
    total: Duration,
    lua: Duration,
    stalled: Duration,
    beats: u64,
}

impl Clock {
    /// Makes one check. Fails if the time is up.
    fn check(&mut self, monitor: &Monitor) -> Result<()> {
        if monitor.is_idle.load(Ordering::Relaxed) {
            *self = Self::default();
            return Ok(());
        }
        let (beats, in_lua) =
            (monitor.beats.load(Ordering::Relaxed), monitor.in_lua.load(Ordering::Relaxed));
        let spent = if in_lua { CHECK_INTERVAL } else { Duration::ZERO };
        self.total += CHECK_INTERVAL;
        self.lua += spent;
        self.stalled = if beats == self.beats { self.stalled + spent } else { Duration::ZERO };
        self.beats = beats;

        let time = monitor.limits.time;
        let endless = "look for a loop that never ends";
        let pattern = "simplify a string pattern with several `*` or `-`, or match line by line";
        for (used, limit, what, remedy) in [
            (self.stalled, time / 100, "a call of Lua's own libraries", pattern),
            (self.lua, time / 10, "the Lua code", endless),
            (self.total, time, "the work", endless),
        ] {
            if used > limit {
                let message = format!("{what} did not end within {} s", limit.as_secs_f64());
                return Err(Diagnostic::error("LIMIT_TIME", message)
                    .remedy(format!("{remedy}, or raise --max-time")));
            }
        }
        Ok(())
    }
}

/// Runs `work` on a new thread, and abandons that thread if it exceeds the time limit.
pub(super) fn supervise<T: Send + 'static>(
    limits: Limits,
    cancel: &Cancel,
    work: impl FnOnce(Arc<Monitor>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let monitor = Arc::new(Monitor::new(limits, cancel));
    let (held, (sender, receiver)) = (monitor.clone(), mpsc::sync_channel(1));
    std::thread::Builder::new()
        .stack_size(Build::STACK_BYTES)
        .spawn(move || drop(sender.send(work(held))))
        .map_err(|error| {
            Diagnostic::error("LIMIT_THREADS", format!("cannot start a thread: {error}"))
                .remedy("close other programs, or use fewer cores with -j")
        })?;

    let (mut clock, mut grace) = (Clock::default(), GRACE);
    loop {
        match receiver.recv_timeout(CHECK_INTERVAL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Diagnostic::error("INTERNAL", "it met a fault in icbm-run itself")
                    .remedy("please report it, with the recipe and its sources"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(error) = clock.check(&monitor) {
            monitor.expired.get_or_init(|| error);
        }
        if let Some(error) = monitor.expired.get() {
            grace = grace.checked_sub(1).ok_or_else(|| error.clone())?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_in_rust_is_no_stalled_pattern() {
        let monitor = Monitor::new(Limits::default(), &Cancel::default());
        let mut clock = Clock::default();
        let mut a_minute = || (0..1200).try_for_each(|_| clock.check(&monitor));
        monitor.in_lua(|| {
            monitor.in_rust(&mut a_minute).unwrap();
            assert!(a_minute().unwrap_err().message.contains("Lua's own libraries"));
        });
    }
}
