//! Runs a whole build: brings the steps up to date, publishes their outputs and saves the index.

use super::cache::{Index, LastBuild};
use super::outputs::{self, OutputFolder, Publication};
use super::pass::{Outcome, Pass};
use super::summary::{StepSummary, Summary};
use super::{Build, Digest, Event, Mode, Report, Status};
use crate::diagnostic::{Diagnostic, Result, Severity};

/// How often one step may change a lock in one build. Once is usual.
const MOST_OFFERS: usize = 8;

impl Build<'_> {
    /// The stack that a thread needs to evaluate a recipe or run a step.
    pub const STACK_BYTES: usize = super::schedule::STACK_BYTES;

    /// Builds. `index` is what the last build of this recipe left. `held` is the output folder, if
    /// the caller has taken it already.
    pub fn run(&self, mut index: Index, held: Option<OutputFolder>) -> Report {
        let take = || OutputFolder::lock(self.out, &|| (self.observer)(Event::Waiting));
        let folder =
            (!self.mode.dry_run && !self.mode.only_looks).then(|| held.map_or_else(take, Ok));
        let folder = match folder.transpose() {
            Ok(folder) => folder,
            Err(error) => return Report::failure(error),
        };
        (self.observer)(Event::Planned(self.selected.iter().filter(|selected| **selected).count()));

        let mut report = Report::default();
        let (mut outcomes, mut lost) = self.settle(&index, false);
        let mut published = if lost {
            Ok(Vec::new())
        } else {
            self.publish(folder.as_ref(), &outcomes, &mut report, &mut lost)
        };
        if lost {
            // Treat damage as a cache miss. Run again, and verify every blob before using it.
            self.store.distrust();
            let build = Build {
                graph: self.graph.clone(),
                selected: self.selected.clone(),
                inputs: self.inputs.clone(),
                store: self.store.clone(),
                mode: Mode { force: false, ..self.mode },
                ..*self
            };
            let (mut second, lost_again) = build.settle(&index, true);
            for (first, second) in outcomes.iter_mut().zip(&mut second) {
                if first.as_ref().is_some_and(|first| first.report.status == Status::Built)
                    && second.as_ref().is_some_and(|second| second.report.status == Status::Cached)
                {
                    *second = first.take();
                }
            }
            (outcomes, lost, report) = (second, lost_again, Report::default());
            published = if lost {
                Ok(Vec::new())
            } else {
                self.publish(folder.as_ref(), &outcomes, &mut report, &mut lost)
            };
        }

        let mut findings = Vec::new();
        let mut needs_saving = index.options != self.graph.options;
        // What publishing says, it says only once.
        let mut is_repeatable = report.diagnostics.is_empty();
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
            // A run that left no record must run again.
            is_repeatable &= outcome.report.status != Status::Built || outcome.last_run.is_some();
            if let Some(last_run) = outcome.last_run {
                index.steps.insert(step.name.to_string(), last_run);
                needs_saving = true;
            }
            findings.extend(outcome.findings);
            report.results.extend(outcome.result);
            report.steps.push(outcome.report);
        }
        report.diagnostics.splice(..0, findings);
        let files = published.unwrap_or_else(|error| {
            report.diagnostics.push(error);
            Vec::new()
        });
        report.outputs = files.iter().map(|(path, _)| path.clone()).collect();
        if lost {
            let error =
                Diagnostic::error("CACHE_DAMAGED", "the cache keeps losing what is put into it");
            report
                .diagnostics
                .push(error.remedy("check the disk, or choose another folder with --cache"));
        }
        if self.mode.only_looks {
            self.store.finish(None, None);
        } else if let Some(folder) = &folder {
            let is_ok = !report.diagnostics.iter().any(Diagnostic::is_error);
            let summary =
                if is_ok && is_repeatable { self.summary(&report, files, folder) } else { None };
            if is_ok && !self.mode.holds_locks {
                self.write_locks(&mut report);
            }
            if needs_saving {
                index.steps.retain(|name, _| self.graph.index_of(name).is_some());
                index.options = self.graph.options.clone();
            }
            let stamps = &self.inputs.stamps;
            let last_build = (summary.is_some() || needs_saving || stamps.needs_saving())
                .then(|| LastBuild { stamps: stamps.current(), summary });
            self.store.finish(needs_saving.then_some(&index), last_build.as_ref());
        }
        rayon::spawn(|| drop(index));
        report.ok = !report.diagnostics.iter().any(Diagnostic::is_error);
        report
    }

    /// The summary of a build that has just published `outputs`, if it may leave one.
    fn summary(
        &self,
        report: &Report,
        outputs: Vec<(String, Digest)>,
        folder: &OutputFolder,
    ) -> Option<Summary> {
        let (request, reads, list) = (self.request?, self.inputs.reads()?, folder.list_digest()?);
        let steps = report.steps.iter().map(|step| StepSummary {
            name: step.name.clone(),
            skipped: (!step.selected).then(|| step.reason.clone()),
            log: step.log.clone(),
        });
        let (opening, findings) = (self.opening.to_vec(), report.diagnostics.clone());
        Some(Summary { request, opening, reads, steps: steps.collect(), findings, outputs, list })
    }

    /// Walks over the steps until none offers to change a lock. Returns the last walk's outcomes, and
    /// whether a blob that was needed is lost.
    fn settle(&self, index: &Index, verify_blobs: bool) -> (Vec<Option<Outcome>>, bool) {
        let mut earlier: Vec<Option<Outcome>> = Vec::new();
        // What the steps said as they made their offers.
        let mut said = Vec::new();
        let mut held = Vec::new();
        let mut walks = vec![0; self.graph.steps.len()];
        loop {
            let (mut outcomes, mut lost) =
                Pass::run(self, index, verify_blobs, &earlier, &mut held);
            for (now, before) in outcomes.iter_mut().zip(earlier) {
                if let (Some(now), Some(before)) = (now, before) {
                    now.follow(before.report);
                }
            }
            let mut has_changed = false;
            for (step, outcome) in outcomes.iter_mut().enumerate() {
                let Some(outcome) =
                    outcome.as_mut().filter(|outcome| outcome.report.status != Status::Failed)
                else {
                    continue;
                };
                let Some(record) =
                    outcome.record.clone().filter(|record| !record.offers.is_empty())
                else {
                    continue;
                };
                walks[step] += 1;
                if let Some(refusal) = self.refusal(walks[step]) {
                    outcome.report.status = Status::Failed;
                    outcome.findings.push(refusal.in_file(&record.offers[0].path));
                    continue;
                }
                for offer in &record.offers {
                    match self.store.get(&offer.text).map(String::from_utf8) {
                        Some(Ok(text)) => {
                            self.inputs.replace_section(&offer.path, &offer.section, text)
                        }
                        _ => lost = true,
                    }
                }
                said.push((step, std::mem::take(&mut outcome.findings)));
                has_changed = true;
            }
            // After a whole walk, another serves only to leave the cache with nothing to do.
            let is_whole = outcomes
                .iter()
                .zip(&self.selected)
                .all(|(outcome, selected)| outcome.is_some() || !selected);
            let has_failed =
                outcomes.iter().flatten().any(|outcome| outcome.report.status == Status::Failed);
            let is_settled = !has_changed || is_whole && (has_failed || !self.store.is_lasting());
            if is_settled || lost {
                for (step, findings) in said.into_iter().rev() {
                    if let Some(outcome) = &mut outcomes[step] {
                        outcome.findings.splice(..0, findings);
                    }
                }
                return (outcomes, lost);
            }
            earlier = outcomes;
        }
    }

    /// Why a step that makes an offer for the `nth` time may not change its lock.
    fn refusal(&self, nth: usize) -> Option<Diagnostic> {
        if self.mode.locked {
            let message = "this build would change the lock, which --locked forbids";
            let remedy = "build without --locked, and commit the lock with the sources";
            return Some(Diagnostic::error("LOCK_OUTDATED", message).remedy(remedy));
        }
        (nth > MOST_OFFERS).then(|| {
            Diagnostic::error("LOCK_UNSETTLED", "the lock changes again each time that it is read")
                .remedy("please report it, with the recipe, its sources and the lock")
        })
    }

    /// A lock that cannot be written is no reason to fail: the next build decides the same again.
    fn write_locks(&self, report: &mut Report) {
        for result in self.inputs.write_locks() {
            match result {
                Ok(path) => report.locks.push(path),
                Err(error) => {
                    let message = format!(
                        "{}; the result is built, but its new IDs and names are not kept",
                        error.message
                    );
                    let (severity, code) = (Severity::Warning, "LOCK_NOT_WRITTEN".into());
                    report.diagnostics.push(Diagnostic { severity, code, message, ..error });
                }
            }
        }
    }

    /// Brings the output folder up to date, if every selected step succeeded. Returns the outputs,
    /// sorted.
    fn publish(
        &self,
        folder: Option<&OutputFolder>,
        outcomes: &[Option<Outcome>],
        report: &mut Report,
        lost: &mut bool,
    ) -> Result<Vec<(String, Digest)>> {
        self.cancel.check()?;
        let succeeded =
            |outcome: &Outcome| matches!(outcome.report.status, Status::Built | Status::Cached);
        if self.mode.only_looks || !outcomes.iter().flatten().all(succeeded) {
            return Ok(Vec::new());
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
        if report.diagnostics.iter().any(Diagnostic::is_error) {
            return Ok(Vec::new());
        }
        let mut files = Vec::from_iter(files.into_values().map(|file| (file.path, file.digest)));
        files.sort_unstable();
        Ok(files)
    }
}
