//! A whole build: settle the steps, publish their outputs, remember what was done.

use super::cache::Index;
use super::outputs::{self, OutputFolder, Publication};
use super::pass::{Outcome, Pass};
use super::{Build, Event, Mode, Report, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;

impl Build<'_> {
    /// The stack that a thread needs to evaluate a recipe or run a step.
    pub const STACK_BYTES: usize = super::schedule::STACK_BYTES;

    /// Builds. `index` is what the last build of this recipe left.
    pub fn run(&self, mut index: Index) -> Report {
        let folder = (!self.mode.dry_run)
            .then(|| OutputFolder::lock(self.out, &|| (self.observer)(Event::Waiting)));
        let folder = match folder.transpose() {
            Ok(folder) => folder,
            Err(error) => return Report::failure(error),
        };
        (self.observer)(Event::Planned(self.selected.iter().filter(|selected| **selected).count()));

        let mut report = Report::default();
        let (mut outcomes, mut lost) = Pass::run(self, &index, false);
        let mut published = if lost {
            Ok(())
        } else {
            self.publish(folder.as_ref(), &outcomes, &mut report, &mut lost)
        };
        if lost {
            // Damage is a miss: go again, trusting no blob unread.
            self.store.distrust();
            let build = Build {
                graph: self.graph.clone(),
                selected: self.selected.clone(),
                inputs: self.inputs.clone(),
                store: self.store.clone(),
                mode: Mode { force: false, ..self.mode },
                ..*self
            };
            let (mut second, lost_again) = Pass::run(&build, &index, true);
            for (first, second) in outcomes.iter_mut().zip(&mut second) {
                if first.as_ref().is_some_and(|first| first.report.status == Status::Built)
                    && second.as_ref().is_some_and(|second| second.report.status == Status::Cached)
                {
                    *second = first.take();
                }
            }
            (outcomes, lost, report) = (second, lost_again, Report::default());
            published = if lost {
                Ok(())
            } else {
                self.publish(folder.as_ref(), &outcomes, &mut report, &mut lost)
            };
        }

        let mut findings = Vec::new();
        let mut has_news = self.inputs.stamps.has_news() || index.options != self.graph.options;
        for (step, outcome) in self.graph.steps.iter().zip(outcomes) {
            let outcome = outcome.unwrap_or_else(|| {
                let mut skipped = Outcome::new(
                    &step.name,
                    Status::Skipped,
                    if step.manual {
                        "it runs only when it is named"
                    } else {
                        "it was not asked for"
                    },
                );
                skipped.report.selected = false;
                skipped
            });
            if let Some(last_run) = outcome.last_run {
                index.steps.insert(step.name.to_string(), last_run);
                has_news = true;
            }
            findings.extend(outcome.findings);
            report.steps.push(outcome.report);
        }
        report.diagnostics.splice(..0, findings);
        report.diagnostics.extend(published.err());
        if lost {
            let error =
                Diagnostic::error("CACHE_DAMAGED", "the cache keeps losing what is put into it");
            report
                .diagnostics
                .push(error.remedy("check the disk, or choose another folder with --cache"));
        }
        if !self.mode.dry_run {
            if has_news {
                index.steps.retain(|name, _| self.graph.index_of(name).is_some());
                (index.options, index.stamps) =
                    (self.graph.options.clone(), self.inputs.stamps.current());
            }
            self.store.finish(has_news.then_some(&index));
        }
        rayon::spawn(|| drop(index));
        report.ok = !report.diagnostics.iter().any(Diagnostic::is_error);
        report
    }

    /// Brings the output folder up to date, if every selected step succeeded.
    fn publish(
        &self,
        folder: Option<&OutputFolder>,
        outcomes: &[Option<Outcome>],
        report: &mut Report,
        lost: &mut bool,
    ) -> Result<()> {
        self.cancel.check()?;
        let succeeded =
            |outcome: &Outcome| matches!(outcome.report.status, Status::Built | Status::Cached);
        if !outcomes.iter().flatten().all(succeeded) {
            return Ok(());
        }
        let records = self
            .graph
            .steps
            .iter()
            .zip(outcomes)
            .filter_map(|(step, outcome)| Some((step, &**outcome.as_ref()?.record.as_ref()?)));
        let files = outputs::gather(records)?;
        let untouched =
            |step: &str| self.graph.index_of(step).is_some_and(|step| !self.selected[step]);
        let is_manual = |step: &str| {
            self.graph.index_of(step).is_some_and(|step| self.graph.steps[step].manual)
        };
        let publication = Publication {
            is_manual: &is_manual,
            files: &files,
            untouched: &untouched,
            origin: self.origin,
            force: self.mode.force,
            store: &self.store,
            stamps: &self.inputs.stamps,
        };
        match folder {
            Some(folder) => *lost = !folder.publish(&publication, report)?,
            None => outputs::preview(self.out, &publication, report)?,
        }
        if !report.diagnostics.iter().any(Diagnostic::is_error) {
            report.outputs = files.into_values().map(|file| file.path).collect();
            report.outputs.order_by(Ord::cmp);
        }
        Ok(())
    }
}
