//! A running step's access to files and messages. Everything that goes through a [`Job`] is
//! recorded.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};

use super::cache::Store;
use super::finished::{Finished, Upstream};
use super::inputs::{Tree, entries_digest, split_root};
use super::locks::is_storable;
use super::record::Offer;
use super::{Digest, Inputs, Message, NEEDS_ROOT, Query, RECORDS_FOLDER, Value, lock};
use super::{Fingerprint, Graph, Step};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Entry, Source, path};

/// Limits on what a runaway step can accumulate outside Lua's memory.
const MAX_WRITES: usize = 200_000;
const MAX_WRITTEN_BYTES: u64 = 8 << 30;
const MAX_QUESTION_BYTES: usize = 256 << 20;
const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// Runs the steps' code.
pub(crate) trait Runner: Sync {
    fn run(&self, step: usize, job: &Arc<Job>, arguments: Vec<Value>) -> Result<Value>;

    /// The current answer to a question that the step recorded with [`Job::depend_on`].
    fn answer(&self, step: usize, question: &str) -> Option<Digest>;

    /// What such a question is about, to complete "… changed".
    fn subject(&self, question: &str) -> String;
}

/// What a job has read, written and reported.
#[derive(Default)]
pub(super) struct Trace {
    pub reads: Vec<(Query, Option<Digest>)>,
    asked: HashSet<Query>,
    question_bytes: usize,
    /// The files that it wrote, by case-folded path.
    pub outputs: BTreeMap<String, (String, Digest)>,
    pub offers: Vec<Offer>,
    writes: usize,
    written_bytes: u64,
    pub messages: Vec<Message>,
    message_bytes: usize,
    /// The first read or write that failed. After a failure, the result is not cached.
    pub failure: Option<Diagnostic>,
    /// The cache no longer had an output of a need.
    pub lost_blob: bool,
}

/// One run of a step, or of the recipe's top level.
pub(crate) struct Job {
    inputs: Arc<Inputs>,
    /// The outputs of the step's needs, or `None` at the top level.
    upstream: Option<Upstream>,
    /// Whether the top level may load maps and pictures.
    loads_freely: bool,
    trace: Mutex<Trace>,
}

impl Job {
    /// The job of the recipe's top level, which can read but not write.
    pub fn top_level(inputs: Arc<Inputs>) -> Self {
        Self { inputs, upstream: None, loads_freely: false, trace: Mutex::default() }
    }

    /// The job of code that runs once, outside any build. It can load anything, but not write.
    pub fn read_only(inputs: Arc<Inputs>) -> Self {
        Self { loads_freely: true, ..Self::top_level(inputs) }
    }

    pub(super) fn for_step(inputs: Arc<Inputs>, step: usize, finished: Arc<Finished>) -> Self {
        Self { upstream: Some(Upstream::new(finished, step)), ..Self::top_level(inputs) }
    }

    /// A job outside any build. It may do all that a step may, and its outputs stay in memory.
    pub fn scratch(inputs: Arc<Inputs>) -> Self {
        let mut graph = Graph::default();
        graph.steps.push(Step {
            name: "scratch".into(),
            description: None,
            manual: true,
            locks: false,
            arguments: Vec::new(),
            needs: Vec::new(),
            code: Fingerprint::default(),
            origin: None,
        });
        let finished = Finished::new(Arc::new(graph), Arc::new(Store::in_memory()));
        Self::for_step(inputs, 0, Arc::new(finished))
    }

    /// Takes the messages of a scratch job and the files that it wrote, and resets its limits.
    pub fn take_all(&self) -> (Vec<Message>, Vec<(String, Vec<u8>)>) {
        let (trace, mut files) = (self.take_trace(), Vec::new());
        for (path, digest) in trace.outputs.into_values() {
            let bytes = self.upstream.as_ref().and_then(|needs| needs.finished.store.get(&digest));
            files.push((path, bytes.unwrap_or_default()));
        }
        (trace.messages, files)
    }

    fn step(&self, action: &str) -> Result<&Upstream> {
        self.upstream.as_ref().ok_or_else(|| {
            if self.loads_freely {
                return Diagnostic::error("SANDBOX", format!("{action} is possible only in a build"))
                    .remedy("this code can only read files and report findings");
            }
            Diagnostic::error("RECIPE_TOP_LEVEL", format!("{action} belongs in a step: the top level of a recipe runs on every build and is not cached"))
                .remedy("move it into `step(\"name\", function() … end)`")
        })
    }

    /// Fails at the top level, where `action` (such as "loading a picture") would be redone on
    /// every build.
    pub fn in_step(&self, action: &str) -> Result<()> {
        if self.loads_freely { Ok(()) } else { self.step(action).map(drop) }
    }

    /// The bytes of a picture or another large file, which only a step may load.
    pub fn load(&self, path: &str) -> Result<Vec<u8>> {
        self.in_step(&format!("loading `{path}`"))?;
        self.require(path)
    }

    /// The files that match a pattern, sorted.
    pub fn glob(&self, pattern: &str) -> Result<Vec<String>> {
        Ok(self
            .entries(Query::Glob(pattern.to_owned()))?
            .into_iter()
            .map(|entry| entry.path)
            .collect())
    }

    /// Whether the user granted the root with this name.
    pub fn has_root(&self, name: &str) -> Result<bool> {
        let query = Query::Root(name.to_owned());
        let answer = self.inputs.answer(&query)?;
        self.note(query, answer);
        Ok(answer.is_some())
    }

    /// Makes the result depend on the runner's answer to a question.
    pub fn depend_on(&self, question: String, answer: Option<Digest>) {
        self.note(Query::Runner(question), answer);
    }

    /// Adds a file to the step's outputs.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let finished = &self.step(&format!("writing `{path}`"))?.finished;
        let clean = path::normalize(path)?;
        path::check_portable(&clean)?;
        let folded = path::fold(&clean);
        if path.starts_with('@') || folded.split('/').any(is_reserved) {
            let error =
                Diagnostic::error("PATH_OUTSIDE", format!("`{path}` is not a place for outputs"));
            return Err(error.remedy(format!("name a path in the mod: roots are read-only, `{RECORDS_FOLDER}` is icbm-run's own, and `.git` is git's")));
        }
        let digest = self.noting_failure(finished.store.put_output(bytes))?;
        let mut trace = lock(&self.trace);
        if let Some((first, _)) = trace.outputs.get(&folded).filter(|(first, _)| *first != clean) {
            let error = Diagnostic::error(
                "OUTPUT_CONFLICT",
                format!("`{first}` and `{clean}` are one file on Windows"),
            );
            return Err(error.remedy("give one of them another name"));
        }
        trace.writes += 1;
        trace.written_bytes += bytes.len() as u64;
        if trace.writes > MAX_WRITES || trace.written_bytes > MAX_WRITTEN_BYTES {
            return Err(runaway(format!(
                "the step wrote more than {MAX_WRITES} files or {} GiB",
                MAX_WRITTEN_BYTES >> 30
            )));
        }
        trace.outputs.insert(folded, (clean, digest));
        Ok(())
    }

    /// The recipe's file name, if it may keep a lock. Steps are shared between recipes, so only the
    /// top level can ask.
    pub fn recipe_name(&self) -> Option<&str> {
        self.inputs.recipe.as_deref().filter(|_| self.upstream.is_none())
    }

    /// The text of a section of the lock at `path`.
    pub fn locked(&self, path: &str, section: &str) -> Result<Option<Arc<str>>> {
        self.in_step("reading a lock")?;
        let (text, digest) = self.noting_failure(self.inputs.section(path, section))?.unzip();
        self.note(Query::Locked(path.to_owned(), section.to_owned()), digest);
        Ok(text)
    }

    /// Offers a new text for a section. Given that text, the step must offer no other.
    pub fn offer(&self, path: &str, section: &str, text: &str) -> Result<()> {
        let upstream = self.step("changing a lock")?;
        if !upstream.declared().locks || self.inputs.recipe.is_none() || !is_storable(section, text)
        {
            let message = format!("this step cannot change the section `{section}` of a lock");
            let error = Diagnostic::error("RECIPE_ARGUMENT", message);
            return Err(error.remedy("leave the lock to `world.declare`"));
        }
        if self.locked(path, section)?.as_deref() != Some(text) {
            let text = self.noting_failure(upstream.finished.store.put(text.as_bytes()))?;
            let offer = Offer { path: path.to_owned(), section: section.to_owned(), text };
            lock(&self.trace).offers.push(offer);
        }
        Ok(())
    }

    /// Reports a finding. An error fails the step once it has finished.
    pub fn report(&self, finding: Diagnostic) -> Result<()> {
        self.say(finding.message.len(), Message::Finding(finding))
    }

    /// Shows the user a line of text.
    pub fn print(&self, line: String) -> Result<()> {
        self.say(line.len(), Message::Line(line))
    }

    fn say(&self, length: usize, message: Message) -> Result<()> {
        let mut trace = lock(&self.trace);
        trace.message_bytes += length + size_of::<Message>();
        if trace.message_bytes > MAX_MESSAGE_BYTES {
            trace.messages.truncate(20);
            return Err(runaway(format!("the messages outgrew {} MiB", MAX_MESSAGE_BYTES >> 20)));
        }
        trace.messages.push(message);
        Ok(())
    }

    /// Takes the messages so far.
    pub fn take_messages(&self) -> Vec<Message> {
        std::mem::take(&mut lock(&self.trace).messages)
    }

    pub(super) fn take_trace(&self) -> Trace {
        std::mem::take(&mut lock(&self.trace))
    }

    /// The current answer to a recorded query about files. This lookup is not recorded.
    pub(super) fn answer(&self, query: &Query) -> Result<Option<Digest>> {
        match (query, self.upstream(query.text())?) {
            (Query::File(path), Some(upstream)) => {
                Ok(upstream.file(&path::normalize(split_root(path).1)?))
            }
            (_, Some(upstream)) => Ok(entries_digest(&listed(upstream, query)?)),
            (_, None) => self.inputs.answer(query),
        }
    }

    /// The outputs of the step's needs, direct or not, if `path` lies among them.
    fn upstream(&self, path: &str) -> Result<Option<&Upstream>> {
        if !split_root(path).0.is_some_and(|root| root.eq_ignore_ascii_case(NEEDS_ROOT)) {
            return Ok(None);
        }
        self.step("reading an output").map(Some)
    }

    fn note(&self, query: Query, answer: Option<Digest>) {
        let mut trace = lock(&self.trace);
        if trace.asked.insert(query.clone()) {
            trace.question_bytes += query.text().len() + size_of::<(Query, Option<Digest>)>();
            trace.reads.push((query, answer));
        }
    }

    /// Fails if the recorded queries exceed their size limit.
    pub fn check_questions(&self) -> Result<()> {
        if lock(&self.trace).question_bytes > MAX_QUESTION_BYTES {
            let message = format!(
                "the names of all that it looked for outgrew {} MiB",
                MAX_QUESTION_BYTES >> 20
            );
            return Err(
                Diagnostic::error("LIMIT_INPUT", message).remedy("look for a loop that never ends")
            );
        }
        Ok(())
    }

    fn noting_failure<T>(&self, result: Result<T>) -> Result<T> {
        result
            .inspect_err(|error| _ = lock(&self.trace).failure.get_or_insert_with(|| error.clone()))
    }

    fn entries(&self, query: Query) -> Result<Vec<Entry>> {
        let entries = self.noting_failure(match self.upstream(query.text())? {
            Some(upstream) => listed(upstream, &query),
            None => self.inputs.entries(&query).inspect_err(|_| self.inputs.note_failure(&query)),
        })?;
        self.note(query, entries_digest(&entries));
        Ok(entries)
    }

    fn read_upstream(&self, query: &Query) -> Result<(Option<Vec<u8>>, Option<Digest>)> {
        let Some(digest) = self.answer(query)? else { return Ok((None, None)) };
        let Some(bytes) = self.step("reading an output")?.finished.store.get(&digest) else {
            lock(&self.trace).lost_blob = true;
            return Err(Diagnostic::error(
                "CACHE_DAMAGED",
                format!("the cache has lost `{}`", query.text()),
            ));
        };
        Ok((Some(bytes), Some(digest)))
    }
}

fn listed(upstream: &Upstream, query: &Query) -> Result<Vec<Entry>> {
    Tree { source: upstream.listing(), root: Some(NEEDS_ROOT) }.entries(query)
}

/// Whether a case-folded name is icbm-run's records folder or `.git`, from which git runs hooks.
fn is_reserved(name: &str) -> bool {
    // On Windows, each also has an 8.3 short name.
    let short = name.split_once('~').filter(|(_, number)| number.parse::<u8>().is_ok());
    [RECORDS_FOLDER, ".git"].contains(&name) || matches!(short, Some(("git" | "icbm-r", _)))
}

fn runaway(message: String) -> Diagnostic {
    Diagnostic::error("LIMIT_OUTPUT", message).remedy("look for a loop that never ends")
}

impl Source for Job {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        Ok(self.entries(Query::Find(path.to_owned()))?.pop())
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let query = Query::File(path.to_owned());
        let (bytes, digest) = self.noting_failure(match self.upstream(path)? {
            Some(_) => self.read_upstream(&query),
            None => self.inputs.read(path).inspect_err(|_| self.inputs.note_failure(&query)),
        })?;
        self.note(query, digest);
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        self.entries(Query::List(folder.to_owned()))
    }

    fn label(&self, path: &str) -> String {
        path.to_owned()
    }
}
