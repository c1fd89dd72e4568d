//! Shows a build as it goes: a bar on a terminal, plain lines elsewhere.

use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::render::{printable, seconds};
use crate::engine::lock;
use crate::{Event, Host, Status, StepReport};

pub(super) struct Progress {
    /// Draws nothing unless standard error is a terminal.
    bar: ProgressBar,
    running: Mutex<Vec<String>>,
    /// Also show the steps that did not run.
    explain: bool,
}

impl Progress {
    pub fn new(explain: bool) -> Self {
        let style = ProgressStyle::with_template("{spinner} [{bar:24}] {pos}/{len} {wide_msg}")
            .map(|style| style.progress_chars("=> ").tick_chars("|/-\\ "));
        let bar = ProgressBar::no_length()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), running: Mutex::default(), explain }
    }

    /// Shows only the lines, for a command that builds several times.
    pub fn without_bar() -> Self {
        Self { bar: ProgressBar::hidden(), running: Mutex::default(), explain: false }
    }

    fn say(&self, text: &str) {
        self.bar.suspend(|| {
            drop(std::io::stderr().write_all(format!("{}\n", printable(text)).as_bytes()))
        });
    }

    fn finished(&self, step: &StepReport) {
        let (status, time) = match step.status {
            Status::Built => ("built", seconds(step.seconds)),
            Status::Failed => ("FAILED", seconds(step.seconds)),
            Status::Cached => ("cached", String::new()),
            Status::Skipped => ("skipped", String::new()),
        };
        let mut lines = Vec::new();
        if self.explain {
            lines.push(format!("{status:>7} {time:>8}  {}: {}", step.name, step.reason));
        } else if !time.is_empty() {
            lines.push(format!("{status:>7} {time:>8}  {}", step.name));
        }
        lines.extend(step.log.iter().map(|line| format!("[{}] {line}", step.name)));
        if !lines.is_empty() {
            self.say(&lines.join("\n"));
        }
    }

    pub fn show(&self, event: &Event<'_>) {
        let mut running = lock(&self.running);
        match *event {
            Event::Waiting => self.say("Waiting for another build into the same folder to end..."),
            Event::Printed(line) => self.say(line),
            Event::Planned(steps) => {
                self.bar.set_length(steps as u64);
                if !self.bar.is_hidden() {
                    self.bar.enable_steady_tick(Duration::from_millis(100));
                }
            }
            Event::Started(name) => running.push(printable(name)),
            Event::Finished(step) => {
                running.retain(|name| *name != step.name);
                self.bar.inc(1);
                self.finished(step);
            }
        }
        if !self.bar.is_hidden() {
            self.bar.set_message(running.join(", "));
        }
    }

    /// Calls `build` with a host whose builds are shown, and clears the bar after it.
    pub fn during<T>(host: Host, build: impl FnOnce(Host) -> T) -> T {
        let progress = Arc::new(Self::new(false));
        let shown = progress.clone();
        let result = build(host.on_event(move |event| shown.show(&event)));
        progress.clear();
        result
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
