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
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Entry, Memory, Source, path};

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

/// What a job runs, which decides what it may do.
enum Role {
    TopLevel,
    ReadOnly,
    /// Holds the outputs.
    Scratch(Store),
    /// Holds the outputs of the step's needs.
    Step(Upstream),
}

/// One run of a step, or of the recipe's top level.
pub(crate) struct Job {
    inputs: Arc<Inputs>,
    role: Role,
    trace: Mutex<Trace>,
}

impl Job {
    fn new(inputs: Arc<Inputs>, role: Role) -> Self {
        Self { inputs, role, trace: Mutex::default() }
    }

    /// The job of the recipe's top level, which can read but not write.
    pub fn top_level(inputs: Arc<Inputs>) -> Self {
        Self::new(inputs, Role::TopLevel)
    }

    /// The job of code that runs once, outside any build. It can load anything, but not write.
    pub fn read_only(inputs: Arc<Inputs>) -> Self {
        Self::new(inputs, Role::ReadOnly)
    }

    pub(super) fn for_step(inputs: Arc<Inputs>, step: usize, finished: Arc<Finished>) -> Self {
        Self::new(inputs, Role::Step(Upstream::new(finished, step)))
    }

    /// A job outside any build. It may do all that a step with no needs may, and its outputs stay
    /// in memory.
    pub fn scratch(inputs: Arc<Inputs>) -> Self {
        Self::new(inputs, Role::Scratch(Store::in_memory()))
    }

    /// Takes the messages of a scratch job and the files that it wrote, and resets its limits.
    pub fn take_all(&self) -> (Vec<Message>, Vec<(String, Vec<u8>)>) {
        let (trace, mut files) = (self.take_trace(), Vec::new());
        if let Role::Scratch(store) = &self.role {
            for (path, digest) in trace.outputs.into_values() {
                files.push((path, store.get(&digest).unwrap_or_default()));
            }
        }
        (trace.messages, files)
    }

    /// Where the outputs are stored. Fails if the job has none, and so cannot do `action`.
    fn store(&self, action: &str) -> Result<&Store> {
        match &self.role {
            Role::Step(upstream) => Ok(&*upstream.finished.store),
            Role::Scratch(store) => Ok(store),
            Role::ReadOnly => {
                let message = format!("{action} is possible only in a build");
                Err(Diagnostic::error("SANDBOX", message)
                    .remedy("this code can only read files and report findings"))
            }
            Role::TopLevel => {
                let message = format!(
                    "{action} belongs in a step: the top level of a recipe runs again after every change"
                );
                Err(Diagnostic::error("RECIPE_TOP_LEVEL", message)
                    .remedy("move it into `step(\"name\", function() … end)`"))
            }
        }
    }

    fn upstream(&self) -> Option<&Upstream> {
        if let Role::Step(upstream) = &self.role { Some(upstream) } else { None }
    }

    /// Fails at the top level, where `action` (such as "loading a picture") would be redone after
    /// every change.
    pub fn in_step(&self, action: &str) -> Result<()> {
        if matches!(self.role, Role::ReadOnly) { Ok(()) } else { self.store(action).map(drop) }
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
        self.write_owned(path, bytes.to_vec())
    }

    /// The same, which saves a copy of a large file.
    pub fn write_owned(&self, path: &str, bytes: Vec<u8>) -> Result<()> {
        let store = self.store(&format!("writing `{path}`"))?;
        let clean = path::normalize(path)?;
        path::check_portable(&clean)?;
        let folded = path::fold(&clean);
        if path.starts_with('@') || folded.split('/').any(is_reserved) {
            let error =
                Diagnostic::error("PATH_OUTSIDE", format!("`{path}` is not a place for outputs"));
            return Err(error.remedy(format!("name a path in the mod: roots are read-only, `{RECORDS_FOLDER}` is icbm-run's own, and `.git` is git's")));
        }
        let length = bytes.len() as u64;
        let digest = self.noting_failure(store.put_output(bytes))?;
        let mut trace = lock(&self.trace);
        if let Some((first, _)) = trace.outputs.get(&folded).filter(|(first, _)| *first != clean) {
            let error = Diagnostic::error(
                "OUTPUT_CONFLICT",
                format!("`{first}` and `{clean}` are one file on Windows"),
            );
            return Err(error.remedy("give one of them another name"));
        }
        trace.writes += 1;
        trace.written_bytes += length;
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
        self.inputs
            .recipe
            .as_deref()
            .filter(|_| matches!(self.role, Role::TopLevel | Role::ReadOnly))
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
        let store = self.store("changing a lock")?;
        let locks = self.upstream().is_some_and(|upstream| upstream.declared().locks);
        if !locks || self.inputs.recipe.is_none() || !is_storable(section, text) {
            let message = format!("this step cannot change the section `{section}` of a lock");
            let error = Diagnostic::error("RECIPE_ARGUMENT", message);
            return Err(error.remedy("leave the lock to `world.declare`"));
        }
        if self.locked(path, section)?.as_deref() != Some(text) {
            let text = self.noting_failure(store.put(text.as_bytes()))?;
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
        match query {
            _ if !self.is_output(query.text())? => self.inputs.answer(query),
            Query::File(path) => {
                let path = path::normalize(split_root(path).1)?;
                Ok(self.upstream().and_then(|upstream| upstream.file(&path)))
            }
            _ => Ok(entries_digest(&self.list_upstream(query)?)),
        }
    }

    /// Whether `path` lies among the outputs of the step's needs, direct or not.
    fn is_output(&self, path: &str) -> Result<bool> {
        if !split_root(path).0.is_some_and(|root| root.eq_ignore_ascii_case(NEEDS_ROOT)) {
            return Ok(false);
        }
        self.store("reading an output").map(|_| true)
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
        let entries = self.noting_failure(match self.is_output(query.text())? {
            true => self.list_upstream(&query),
            false => self.inputs.entries(&query).inspect_err(|_| self.inputs.note_failure(&query)),
        })?;
        self.note(query, entries_digest(&entries));
        Ok(entries)
    }

    fn list_upstream(&self, query: &Query) -> Result<Vec<Entry>> {
        let empty = Memory::default();
        let source = self.upstream().map_or(&empty, Upstream::listing);
        Tree { source, root: Some(NEEDS_ROOT) }.entries(query)
    }

    fn read_upstream(&self, query: &Query) -> Result<Option<(Arc<Vec<u8>>, Digest)>> {
        let Some(digest) = self.answer(query)? else { return Ok(None) };
        let Some(bytes) = self.store("reading an output")?.share(&digest) else {
            lock(&self.trace).lost_blob = true;
            return Err(Diagnostic::error(
                "CACHE_DAMAGED",
                format!("the cache has lost `{}`", query.text()),
            ));
        };
        Ok(Some((bytes, digest)))
    }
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
        Ok(self.share(path)?.map(Arc::unwrap_or_clone))
    }

    fn share(&self, path: &str) -> Result<Option<Arc<Vec<u8>>>> {
        let query = Query::File(path.to_owned());
        let (bytes, digest) = self.noting_failure(match self.is_output(path)? {
            true => self.read_upstream(&query).map(Option::unzip),
            false => (self.inputs.read(path).map(|(bytes, digest)| (bytes.map(Arc::new), digest)))
                .inspect_err(|_| self.inputs.note_failure(&query)),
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
