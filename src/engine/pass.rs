//! One walk over the selected steps: each is found in the cache, run, or skipped.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::cache::{Index, LastRun};
use super::finished::Finished;
use super::job::Trace;
use super::record::Record;
use super::summary::NOTHING_CHANGED;
use super::{
    Build, Digest, Event, Hasher, Job, Key, Message, Part, Query, Status, StepReport, Value,
};
use super::{StepResult, codec, digest_of, explain, lock, schedule};
use crate::diagnostic::{Diagnostic, Result};

/// What became of one step.
pub(super) struct Outcome {
    pub report: StepReport,
    pub findings: Vec<Diagnostic>,
    /// The step's new entry for the index, if it has changed.
    pub last_run: Option<LastRun>,
    pub record: Option<Arc<Record>>,
    /// What the step made, if the build's caller wants it.
    pub result: Option<StepResult>,
}

impl Outcome {
    pub fn new(name: &str, status: Status, reason: impl Into<String>) -> Self {
        let report = StepReport {
            name: name.to_owned(),
            status,
            seconds: 0.0,
            reason: reason.into(),
            log: Vec::new(),
            selected: true,
        };
        Self { report, findings: Vec::new(), last_run: None, record: None, result: None }
    }

    /// Counts a run of the same step from before a lock changed.
    pub fn follow(&mut self, before: StepReport) {
        self.report.seconds += before.seconds;
        if before.status == Status::Built
            && matches!(self.report.status, Status::Built | Status::Cached)
        {
            (self.report.status, self.report.reason) = (Status::Built, before.reason);
        }
    }

    fn add_messages(&mut self, messages: &[Message]) {
        for message in messages {
            match message {
                Message::Line(line) => self.report.log.push(line.clone()),
                Message::Finding(finding) => self.findings.push(finding.clone()),
            }
        }
    }
}

/// A step's value, held in memory until its last user has taken it.
#[derive(Default)]
struct Slot {
    value: Mutex<Option<(Digest, Value)>>,
    users: AtomicUsize,
}

/// The values that a walk still held when it ended, by step, each with its digest.
pub(super) type Held = Vec<Option<(Digest, Value)>>;

pub(super) struct Pass<'a> {
    build: &'a Build<'a>,
    index: &'a Index,
    /// An earlier pass found the cache damaged, so a hit counts only if its blobs are intact.
    verify_blobs: bool,
    /// The outcomes from before a lock changed. The observer has heard of these steps.
    earlier: &'a [Option<Outcome>],
    changed_options: Vec<&'a str>,
    finished: Arc<Finished>,
    slots: Vec<Slot>,
    outcomes: Vec<OnceLock<Outcome>>,
    lost_blob: AtomicBool,
}

impl<'a> Pass<'a> {
    /// Returns the outcome of each selected step, and whether a blob that was needed is lost.
    /// The walk ends early at a step that offers to change what other steps have read of a lock.
    pub fn run(
        build: &'a Build<'a>,
        index: &'a Index,
        verify_blobs: bool,
        earlier: &'a [Option<Outcome>],
        held: &mut Held,
    ) -> (Vec<Option<Outcome>>, bool) {
        let steps = &build.graph.steps;

        let mut slots: Vec<Slot> = steps.iter().map(|_| Slot::default()).collect();
        for (step, _) in steps.iter().zip(&build.selected).filter(|(_, selected)| **selected) {
            step.needs.iter().for_each(|&need| *slots[need].users.get_mut() += 1);
        }
        for (slot, value) in slots.iter_mut().zip(held.drain(..)) {
            slot.value = Mutex::new(value);
        }
        build.wanted.iter().for_each(|&step| *slots[step].users.get_mut() += 1);
        let pass = Self {
            build,
            index,
            verify_blobs,
            earlier,
            changed_options: explain::changed_options(&index.options, &build.graph.options),
            finished: Arc::new(Finished::new(build.graph.clone(), build.store.clone())),
            slots,
            outcomes: steps.iter().map(|_| OnceLock::new()).collect(),
            lost_blob: AtomicBool::new(false),
        };
        let visit_all = |is_wanted: &dyn Fn(usize) -> bool| {
            let is_due = |step: usize| is_wanted(step) && pass.outcomes[step].get().is_none();
            let due: Vec<_> = (0..steps.len()).map(is_due).collect();
            schedule::in_dependency_order(&build.graph, &due, build.mode.jobs, &|step| {
                pass.visit(step)
            });
        };
        let mut locking =
            (0..steps.len()).filter(|&step| build.selected[step] && steps[step].locks);
        let is_outdated = locking.any(|step| {
            let wanted = build.graph.with_needs([step]);
            visit_all(&|step| wanted.contains(&step));
            pass.outdates_others(step)
        });
        if !is_outdated {
            visit_all(&|step| build.selected[step]);
        }
        held.extend(pass.slots.iter().map(|slot| lock(&slot.value).take()));
        (pass.outcomes.into_iter().map(OnceLock::into_inner).collect(), pass.lost_blob.into_inner())
    }

    /// Whether a step offers a section that another step has read.
    fn outdates_others(&self, step: usize) -> bool {
        let offers = self.finished.record(step).map_or(&[][..], |record| &record.offers);
        let others = (0..self.outcomes.len()).filter(|&other| other != step && !offers.is_empty());
        let mut reads =
            others.filter_map(|other| self.finished.record(other)).flat_map(|record| &record.reads);
        reads.any(|(query, _)| match query {
            Query::Locked(path, section) => {
                offers.iter().any(|offer| offer.path == *path && offer.section == *section)
            }
            _ => false,
        })
    }

    fn visit(&self, step: usize) {
        let (started, declared) = (Instant::now(), &self.build.graph.steps[step]);
        let mut outcome =
            catch_unwind(AssertUnwindSafe(|| self.settle(step))).unwrap_or_else(|_| {
                let error = Diagnostic::error(
                    "INTERNAL",
                    format!("step `{}` met a fault in icbm-run itself", declared.name),
                );
                let findings = vec![
                    declared
                        .locate(error.remedy("please report it, with the recipe and its sources")),
                ];
                Outcome {
                    findings,
                    ..Outcome::new(&declared.name, Status::Failed, "icbm-run failed")
                }
            });
        for slot in declared.needs.iter().map(|&need| &self.slots[need]) {
            if slot.users.fetch_sub(1, Ordering::AcqRel) == 1 {
                lock(&slot.value).take();
            }
        }
        if let Some(record) = outcome.record.clone() {
            outcome.add_messages(&record.messages);
            if self.build.wanted.contains(&step) {
                outcome.result = self.result(step, &record);
                self.lost_blob.fetch_or(outcome.result.is_none(), Ordering::Relaxed);
            }
            if record.errors() == 0 {
                self.finished.add(step, record);
            } else {
                outcome.report.status = Status::Failed;
                outcome.report.reason += "; it reports an error";
                for error in outcome.findings.iter_mut().filter(|finding| finding.is_error()) {
                    *error = declared.locate(error.clone());
                }
            }
        }
        outcome.report.seconds = started.elapsed().as_secs_f64();
        let repeated = match outcome.report.status {
            Status::Cached => self.verify_blobs || self.earlier_status(step).is_some(),
            Status::Built => self.earlier_status(step) == Some(Status::Built),
            _ => false,
        };
        if !repeated && !self.lost_blob.load(Ordering::Relaxed) {
            (self.build.observer)(Event::Finished(&outcome.report));
        }
        self.outcomes[step].get_or_init(|| outcome);
    }

    /// Returns `None` if the cache has lost a part of the result.
    fn result(&self, step: usize, record: &Record) -> Option<StepResult> {
        let (store, held) = (&self.build.store, lock(&self.slots[step].value).clone());
        let held = held.filter(|held| held.0 == record.value).map(|held| held.1);
        let value = held.or_else(|| codec::load(&record.value, store, self.build.decoders))?;
        let mut files = Vec::new();
        for (path, digest) in record.outputs.iter().filter(|_| self.build.mode.only_looks) {
            files.push((path.clone(), store.get(digest)?));
        }
        Some(StepResult { step: self.build.graph.steps[step].name.to_string(), value, files })
    }

    fn earlier_status(&self, step: usize) -> Option<Status> {
        Some(self.earlier.get(step)?.as_ref()?.report.status)
    }

    fn settle(&self, step: usize) -> Outcome {
        let declared = &self.build.graph.steps[step];
        let name = &*declared.name;
        let cancelled = || Outcome::new(name, Status::Skipped, "the build was cancelled");
        if self.build.cancel.is_cancelled() {
            return cancelled();
        }
        if let Some(&need) =
            declared.needs.iter().find(|&&need| self.finished.record(need).is_none())
        {
            let need = &self.build.graph.steps[need].name;
            let reason = if self.build.mode.dry_run {
                format!("may run: it needs `{need}`")
            } else {
                format!("its need `{need}` did not succeed")
            };
            return Outcome::new(name, Status::Skipped, reason);
        }
        let job = Arc::new(Job::for_step(self.build.inputs.clone(), step, self.finished.clone()));
        let (key, last) = (self.key(step), self.index.steps.get(name));
        let remember = |record: &Arc<Record>| {
            Some(LastRun {
                key,
                build_id: self.build.id,
                parts: self.parts(step),
                record: record.clone(),
            })
        };

        if !self.build.mode.force || self.earlier_status(step).is_some() {
            if let Some(last) =
                last.filter(|last| last.key == key && self.holds(step, &job, &last.record, false))
            {
                return Outcome {
                    record: Some(last.record.clone()),
                    ..Outcome::new(name, Status::Cached, NOTHING_CHANGED)
                };
            }
            if let Some(record) = self
                .build
                .store
                .records(&key)
                .into_iter()
                .find(|record| self.holds(step, &job, record, true))
            {
                let outcome =
                    Outcome::new(name, Status::Cached, "an earlier build had the same inputs");
                return Outcome { last_run: remember(&record), record: Some(record), ..outcome };
            }
        }
        let reason = self.reason(step, &job, key, last);
        if self.build.mode.dry_run {
            return Outcome::new(name, Status::Skipped, format!("would run: {reason}"));
        }
        let Some(arguments) = self.arguments(step) else {
            self.lost_blob.store(true, Ordering::Relaxed);
            return Outcome::new(name, Status::Skipped, "the cache lost the value of a need");
        };

        if self.earlier_status(step) != Some(Status::Built) {
            (self.build.observer)(Event::Started(name));
        }
        let value = self.build.runner.run(step, &job, arguments);
        let mut trace = job.take_trace();
        self.lost_blob.fetch_or(trace.lost_blob, Ordering::Relaxed);
        let mut outcome = Outcome::new(name, Status::Built, reason);
        match value.and_then(|value| self.keep(step, &key, value, &mut trace)) {
            Ok(record) => {
                outcome.last_run = trace.failure.is_none().then(|| remember(&record)).flatten();
                outcome.record = Some(record);
            }
            Err(error)
                if self.build.cancel.check().is_err_and(|cause| cause.code == error.code) =>
            {
                return cancelled();
            }
            Err(error) => {
                outcome.report.status = Status::Failed;
                outcome.add_messages(&trace.messages);
                outcome.findings.push(declared.locate(error.in_step(name)));
            }
        }
        outcome
    }

    fn value_digest(&self, need: usize) -> Digest {
        self.finished.record(need).map(|record| record.value).unwrap_or_default()
    }

    fn key(&self, step: usize) -> Digest {
        let declared = &self.build.graph.steps[step];
        let mut hasher = Hasher::default();
        hasher.digest(&self.build.id).bytes(&*declared.name).digest(&declared.code.digest);
        for argument in &declared.arguments {
            hasher.digest(&digest_of(argument));
            argument.for_each_step(&mut |need| {
                hasher.digest(
                    &self
                        .build
                        .graph
                        .index_of(need)
                        .map(|need| self.value_digest(need))
                        .unwrap_or_default(),
                );
            });
        }
        hasher.finish()
    }

    /// The named parts that went into the step's key.
    fn parts(&self, step: usize) -> Vec<Part> {
        let steps = &self.build.graph.steps;
        let mut parts = steps[step].code.parts.clone();
        parts.extend(steps[step].needs.iter().map(|&need| {
            Part::Need(steps[need].name.to_string(), self.value_digest(need).short())
        }));
        for (number, argument) in (1..).zip(&steps[step].arguments) {
            let setting = |name: String, value| Part::Setting(name, digest_of(value).short());
            match argument {
                Value::Step(_) => {}
                Value::Table(table)
                    if table.list.is_empty()
                        && table.fields.len() <= 64
                        && table.fields.keys().all(|key| matches!(key, Key::Text(_))) =>
                {
                    parts.extend(
                        table.fields.iter().map(|(key, value)| setting(key.to_string(), value)),
                    );
                }
                _ => parts.push(setting(format!("need {number}"), argument)),
            }
        }
        parts
    }

    fn answer(&self, step: usize, job: &Job, query: &Query) -> Result<Option<Digest>> {
        match query {
            Query::Runner(question) => Ok(self.build.runner.answer(step, question)),
            _ => job.answer(query),
        }
    }

    /// Finds the first read whose answer has changed. Later reads may depend on it, so they are not
    /// repeated.
    fn stale_read<'r>(
        &self,
        step: usize,
        job: &Job,
        record: &'r Record,
    ) -> Option<&'r (Query, Option<Digest>)> {
        record
            .reads
            .iter()
            .find(|(query, answer)| self.answer(step, job, query).ok() != Some(*answer))
    }

    fn holds(&self, step: usize, job: &Job, record: &Record, check_blobs: bool) -> bool {
        self.stale_read(step, job, record).is_none()
            && (!(check_blobs || self.verify_blobs)
                || record.blobs().all(|blob| self.build.store.has(blob)))
    }

    fn reason(&self, step: usize, job: &Job, key: Digest, last: Option<&LastRun>) -> String {
        match last {
            _ if self.build.mode.force => "forced".into(),
            _ if !self.build.store.is_lasting() => "the cache is off".into(),
            None => "it has not run before".into(),
            Some(last) if last.build_id != self.build.id => "icbm-run itself changed".into(),
            Some(last) if last.key != key => {
                explain::changed_parts(&last.parts, &self.parts(step), &self.changed_options)
            }
            Some(last) => match self.stale_read(step, job, &last.record) {
                Some((Query::Runner(question), _)) => format!(
                    "{} changed{}",
                    self.build.runner.subject(question),
                    explain::along_with(&self.changed_options)
                ),
                Some((query, before)) => {
                    explain::changed_read(query, *before, job.answer(query).ok().flatten())
                }
                None => "its cached result was lost or damaged".into(),
            },
        }
    }

    /// The step's arguments, with the values of its needs filled in. Returns `None` if the cache
    /// has lost one.
    fn arguments(&self, step: usize) -> Option<Vec<Value>> {
        let mut value_of = |name: &str| {
            let need = self.build.graph.index_of(name)?;
            let (mut held, digest) = (lock(&self.slots[need].value), self.value_digest(need));
            if held.as_ref().is_none_or(|held| held.0 != digest) {
                held.take();
                *held =
                    Some((digest, codec::load(&digest, &self.build.store, self.build.decoders)?));
            }
            held.as_ref().map(|held| held.1.clone())
        };
        self.build.graph.steps[step]
            .arguments
            .iter()
            .map(|argument| argument.resolved(&mut value_of))
            .collect()
    }

    /// Stores the result of a run.
    fn keep(
        &self,
        step: usize,
        key: &Digest,
        value: Value,
        trace: &mut Trace,
    ) -> Result<Arc<Record>> {
        // A step that caught this error may have mixed two versions of a file.
        if let Some(changed) = trace.failure.take_if(|failure| failure.code == "SOURCE_CHANGED") {
            return Err(changed);
        }
        let store = &self.build.store;
        let (digest, objects) =
            if store.is_lasting() { codec::save(&value, store)? } else { Default::default() };
        let record = Arc::new(Record {
            reads: std::mem::take(&mut trace.reads),
            value: digest,
            objects,
            outputs: std::mem::take(&mut trace.outputs).into_values().collect(),
            offers: std::mem::take(&mut trace.offers),
            messages: std::mem::take(&mut trace.messages),
        });
        if trace.failure.is_none() {
            store.add_record(key, &record)?;
        }
        if self.slots[step].users.load(Ordering::Acquire) > 0 {
            *lock(&self.slots[step].value) = Some((digest, value));
        }
        Ok(record)
    }
}
