//! The findings of a mod's house rules while it is edited.
//!
//! The rules read the whole map again, which takes seconds on a large one. So they run on another
//! thread, and a view that cannot wait shows the findings from before the last change.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::diagnostic::{Diagnostic, Known, Likeness, Severity, remove_known};
use crate::files::{Edits, Policy};

/// How long a view waits for the rules.
const PATIENCE: Duration = Duration::from_millis(300);

/// Runs the rules on the mod with some unsaved edits. Returns their findings, and the messages about
/// the rules themselves.
pub(crate) type RunRules = Arc<dyn Fn(&Edits) -> [Vec<Diagnostic>; 2] + Send + Sync>;

/// One run of the rules.
#[derive(Default)]
struct Run {
    edits: Edits,
    findings: Vec<Diagnostic>,
    notes: Vec<Diagnostic>,
    time: Duration,
}

impl Run {
    fn of(rules: &RunRules, edits: Edits) -> Self {
        let started = Instant::now();
        let [findings, notes] = rules(&edits);
        Self { edits, findings, notes, time: started.elapsed() }
    }
}

/// The default has no rules, and so no findings.
#[derive(Default)]
pub(crate) struct HouseFindings {
    rules: Option<RunRules>,
    /// The findings of the mod as it is saved.
    saved: Vec<Known>,
    latest: Run,
    running: Option<Receiver<Run>>,
}

impl HouseFindings {
    pub fn new(rules: RunRules) -> Self {
        Self { rules: Some(rules), ..Self::default() }
    }

    /// Runs the rules on the mod as it is saved.
    pub fn load(&mut self) {
        let Some(rules) = &self.rules else { return };
        (self.latest, self.running) = (Run::of(rules, Edits::default()), None);
        self.saved = self.latest.findings.iter().map(Known::from).collect();
    }

    /// Brings the findings up to date with `edits`, but waits no longer than `patience`.
    fn follow(&mut self, edits: &Edits, patience: Duration) {
        let Some(rules) = &self.rules else { return };
        let started = Instant::now();
        while !self.latest.edits.differences(edits).is_empty() {
            let running = self.running.get_or_insert_with(|| {
                let (rules, edits, (sender, receiver)) = (rules.clone(), edits.clone(), channel());
                std::thread::spawn(move || drop(sender.send(Run::of(&rules, edits))));
                receiver
            });
            match running.recv_timeout(patience.saturating_sub(started.elapsed())) {
                Ok(run) => (self.latest, self.running) = (run, None),
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => {
                    self.running = None;
                    return;
                }
            }
        }
    }

    /// The findings for a view of the mod with these edits.
    pub fn shown(&mut self, edits: &Edits, policy: &Policy) -> Vec<Diagnostic> {
        let is_quick = self.latest.time < PATIENCE;
        self.follow(edits, if is_quick { PATIENCE } else { Duration::ZERO });
        let mut findings = self.latest.findings.clone();
        policy.apply(&mut findings);
        findings.extend(self.latest.notes.iter().cloned());
        findings
    }

    /// The findings that these edits add, for the review before a save. Errors become warnings, since
    /// a house rule must not keep work from being saved.
    pub fn gained(&mut self, edits: &Edits, policy: &Policy) -> Vec<Diagnostic> {
        self.follow(edits, Duration::MAX);
        let mut findings = self.latest.findings.clone();
        let likenesses = [Likeness::Exact, Likeness::FileAndSubjects, Likeness::Subjects];
        remove_known(&mut findings, &self.saved, &|finding| finding.into(), &likenesses);
        policy.apply(&mut findings);
        findings.extend(self.latest.notes.iter().cloned());
        for finding in &mut findings {
            finding.severity = finding.severity.max(Severity::Warning);
        }
        findings
    }
}
