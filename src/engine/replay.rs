//! A build with nothing to do, which runs no recipe: it checks the last build's [`Summary`], and
//! repeats its report.

use std::sync::atomic::{AtomicBool, Ordering};

use super::cache::{LastBuild, Store};
use super::outputs::OutputFolder;
use super::summary::{NOTHING_CHANGED, StepSummary, Summary};
use super::{Event, Inputs, Report, Status, StepReport};
use crate::parallel;

impl Summary {
    /// Whether every source and every output is as that build left it.
    pub fn holds(&self, inputs: &Inputs, folder: &OutputFolder) -> bool {
        let is_refuted = AtomicBool::new(false);
        let sources = || {
            let holds = inputs.agrees_with(&self.reads);
            is_refuted.store(!holds, Ordering::Relaxed);
            holds
        };
        let outputs = || folder.holds(&self.outputs, self.list, &inputs.stamps, &is_refuted);
        parallel::join(sources, outputs) == (true, true)
    }

    /// Ends a build for which the summary holds.
    pub fn replay(self, inputs: &Inputs, store: &Store, observer: &dyn Fn(Event<'_>)) -> Report {
        let summary = if inputs.stamps.needs_saving() {
            let last = LastBuild { stamps: inputs.stamps.current(), summary: Some(self) };
            store.finish(None, Some(&last));
            last.summary.expect("it was just set")
        } else {
            store.finish(None, None);
            self
        };
        let mut report = Report { ok: true, diagnostics: summary.findings, ..Report::default() };
        observer(Event::Planned(
            summary.steps.iter().filter(|step| step.skipped.is_none()).count(),
        ));
        for StepSummary { name, skipped, log } in summary.steps {
            let selected = skipped.is_none();
            let status = if selected { Status::Cached } else { Status::Skipped };
            let reason = skipped.unwrap_or_else(|| NOTHING_CHANGED.to_owned());
            let step = StepReport { name, status, seconds: 0.0, reason, log, selected };
            if selected {
                observer(Event::Finished(&step));
            }
            report.steps.push(step);
        }
        report.outputs = summary.outputs.into_iter().map(|(path, _)| path).collect();
        report
    }
}
