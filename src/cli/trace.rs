//! `--trace`: a build's steps in time, in the Trace Event Format that Perfetto opens.

use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use serde_json::{Value, json};

use crate::Event;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::files::{io_error, write_atomic};
use crate::order::Order;

/// The first bytes of every trace that this writes.
const START: &[u8] = br#"{"displayTimeUnit":"#;

/// Times are in microseconds from the start of the build.
struct Span {
    name: String,
    start: u64,
    end: u64,
    details: Value,
}

pub(super) struct Trace {
    started: Instant,
    /// The time at which the recipe's top level ended, and the steps that have finished since.
    seen: Mutex<(Option<u64>, Vec<Span>)>,
}

impl Trace {
    pub fn start() -> Self {
        Self { started: Instant::now(), seen: Mutex::default() }
    }

    fn now(&self) -> u64 {
        self.started.elapsed().as_micros() as u64
    }

    pub fn note(&self, event: &Event<'_>) {
        let end = self.now();
        match *event {
            Event::Planned(_) => lock(&self.seen).0 = Some(end),
            Event::Finished(step) => lock(&self.seen).1.push(Span {
                name: step.name.clone(),
                start: end.saturating_sub((step.seconds * 1e6) as u64),
                end,
                details: json!({ "status": step.status, "reason": step.reason }),
            }),
            _ => {}
        }
    }

    /// Writes the trace. The build's phases are on one track, and overlapping steps are on separate
    /// tracks.
    pub fn write(&self, file: &Path) -> Result<()> {
        let is_other = |old: Vec<u8>| !old.is_empty() && !old.starts_with(START);
        if file.is_file() && std::fs::read(file).is_ok_and(is_other) {
            return Err(Diagnostic::error(
                "OUTPUT_FOREIGN",
                "this file is not a trace, so it was not replaced",
            )
            .in_file(file.display().to_string())
            .remedy("give --trace a new name"));
        }
        let (end, (planned, mut steps)) = (self.now(), std::mem::take(&mut *lock(&self.seen)));
        let slice = |track: usize, name: &str, [start, end]: [u64; 2], details: &Value| {
            let kind = details["status"].as_str().unwrap_or("phase");
            json!({ "ph": "X", "pid": 1, "tid": track + 1, "name": name, "cat": kind, "ts": start, "dur": end - start, "args": details })
        };
        let planned = planned.unwrap_or(end);
        let finished = steps.iter().map(|step| step.end).max().unwrap_or(planned);
        let phases = [
            ("recipe", [0, planned]),
            ("steps", [planned, finished]),
            ("publish", [finished, end]),
        ];
        let mut events = Vec::from(phases.map(|(name, times)| slice(0, name, times, &json!({}))));
        steps.order_by_key(|step| step.start);
        let mut free_from = Vec::new();
        for step in &steps {
            let lane =
                free_from.iter().position(|&free| free <= step.start).unwrap_or(free_from.len());
            free_from.resize(free_from.len().max(lane + 1), 0);
            free_from[lane] = step.end;
            events.push(slice(lane + 1, &step.name, [step.start, step.end], &step.details));
        }
        let label = |what: &str, track: usize, name: &str| json!({ "ph": "M", "pid": 1, "tid": track + 1, "name": what, "args": { "name": name } });
        events.push(label("process_name", 0, "icbm-run"));
        let track = |track| label("thread_name", track, if track == 0 { "build" } else { "steps" });
        events.extend((0..=free_from.len()).map(track));
        write_atomic(
            file,
            json!({ "displayTimeUnit": "ms", "traceEvents": events }).to_string().as_bytes(),
        )
        .map_err(|error| io_error("write the trace", file.display().to_string(), &error))
    }
}
