//! Runs house rules outside a build: for `check`, `inspect`, `explain` and the editor.
//!
//! The rules may come with a stranger's mod. They run in the sandbox, see only their project, its
//! libraries, the mod and its bases, and cannot write. No root of the user's is granted.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::api::Finding;
use crate::bind::{Module, record};
use crate::diagnostic::{Diagnostic, Result, Rule, Severity, codes};
use crate::engine::{Cancel, Inputs, Job, Message, Stamps, lock};
use crate::files::{Edits, Entry, Folder, Source, path};
use crate::games;
use crate::libraries::{Libraries, MANIFEST, Project, RULES_FILE, is_network_path};
use crate::lua::{self, Api, Limits, Program, STDLIB_ROOT, Setup};

/// The root that holds the mod.
const MOD_ROOT: &str = "mod";
const PROGRAM_NAME: &str = "(house rules)";
/// A tail call, so that no error lists this line among its callers.
const PROGRAM: &str = r#"return require("house.running").serve(require "house.host")"#;

/// The mod that the rules are run on.
pub(crate) struct CheckedMod<'a> {
    /// The key of its game.
    pub game: &'a str,
    pub root: &'a Path,
    /// The one map file of the mod that the user named.
    pub file: Option<&'a str>,
    /// The folders beneath the mod, lowest last.
    pub bases: &'a [PathBuf],
    /// Changes to its files that are not saved yet.
    pub edits: &'a Edits,
}

/// What came of a project's house rules.
#[derive(Default)]
pub(crate) struct Verdict {
    /// The folder in which the files of the rules and of their libraries are found.
    pub project: PathBuf,
    /// Every declared rule, whatever its game.
    pub rules: Vec<Rule<String>>,
    /// The codes of the rules that ran to their end.
    pub ran: Vec<String>,
    /// What they found. An ignore list or a baseline has not been applied yet.
    pub findings: Vec<Diagnostic>,
    /// Messages about the rules themselves. An error here must never be silenced or accepted.
    pub notes: Vec<Diagnostic>,
    /// The lines that the rules printed.
    pub printed: Vec<String>,
}

impl Verdict {
    /// The built-in rules, and then the declared ones.
    pub fn with_built_in_rules(&self) -> Vec<Rule<&str>> {
        let mut rules: Vec<Rule<&str>> = games::rules();
        for rule in &self.rules {
            rules.push(rule.borrowed());
        }
        rules
    }
}

record!(output struct Request as "house.Request" {
    /// The key of the mod's game.
    game: String,
    /// The mod's folder.
    folder: String,
    /// The folders beneath it.
    base: Vec<String>,
    /// The only map file to check.
    map: Option<String>,
});

record!(input struct Declaration as "house.Declaration" {
    /// The rule's code.
    code: String,
    /// The severity of its findings.
    severity: Severity,
    /// Why it matters.
    why: String,
    /// The remedy.
    fix: String,
});

/// A folder with unsaved changes laid over it.
struct EditedFolder {
    folder: Folder,
    edits: Edits,
}

impl Source for EditedFolder {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        self.edits.over(&self.folder).find(path)
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.edits.over(&self.folder).read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        self.edits.over(&self.folder).list(folder)
    }

    fn label(&self, path: &str) -> String {
        self.folder.label(path)
    }
}

/// Opens a folder without its hidden files. `.git/config` and `.env` may hold passwords, which a
/// rule could print.
fn open(folder: &Path) -> Result<Folder> {
    Ok(Folder::open(folder, "")?.showing(|name| !name.starts_with('.')))
}

fn base_root(index: usize) -> String {
    format!("base{}", index + 1)
}

/// The module through which the Lua side gets its task and hands back the results.
fn host_module(checked: Option<&CheckedMod>, verdict: &Arc<Mutex<Verdict>>) -> Module {
    let task = checked.map(|checked| {
        (checked.game.to_owned(), checked.bases.len(), checked.file.map(str::to_owned))
    });
    let (for_rules, for_findings) = (verdict.clone(), verdict.clone());
    Module::new("house.host", "")
        .function("request()", "", move |_: &Job| {
            Ok(task.clone().map(|(game, bases, map)| Request {
                game,
                folder: format!("@{MOD_ROOT}"),
                base: (0..bases).map(|index| format!("@{}", base_root(index))).collect(),
                map,
            }))
        })
        .function("declare(rules)", "", move |_: &Job, declared: Vec<Declaration>| {
            let mut rules = Vec::new();
            for Declaration { code, severity, why, fix } in declared {
                rules.push(Rule { code, severity, why, fix });
            }
            lock(&for_rules).rules = rules;
            Ok(())
        })
        .function(
            "deliver(ran, findings)",
            "",
            move |_: &Job, ran: Vec<String>, findings: Vec<Finding>| {
                let mut verdict = lock(&for_findings);
                verdict.ran = ran;
                verdict.findings = findings.into_iter().map(Finding::into_diagnostic).collect();
                Ok(())
            },
        )
}

fn evaluate(
    folder: &Path,
    checked: Option<&CheckedMod>,
    verdict: &Arc<Mutex<Verdict>>,
) -> Result<()> {
    let files = open(folder)?;
    if files.find(MANIFEST)?.is_none() && files.find(RULES_FILE)?.is_none() {
        return Ok(());
    }
    let mut inputs = Inputs::new(files, Stamps::default());
    inputs.embed(STDLIB_ROOT, lua::stdlib());
    if let Some(checked) = checked {
        let edited = EditedFolder { folder: open(checked.root)?, edits: checked.edits.clone() };
        inputs.embed(MOD_ROOT, Arc::new(edited));
        for (index, base) in checked.bases.iter().enumerate() {
            inputs.grant(&base_root(index), open(base)?);
        }
    }
    let libraries = Libraries::mount(&mut inputs, &Project::untrusted(folder)?, &[])?;
    let inputs = Arc::new(inputs);
    let job = Arc::new(Job::read_only(inputs.clone()));
    let mut has_rules = false;
    for root in &libraries.roots {
        has_rules |= job.find(&path::join(root, RULES_FILE))?.is_some();
    }
    if !has_rules {
        return Ok(());
    }
    libraries.verify(&inputs)?;
    let module = host_module(checked, verdict);
    let setup = Setup {
        inputs,
        recipe: PROGRAM_NAME.to_owned(),
        text: Some(PROGRAM.into()),
        api: Api::extended(std::iter::once(&module))?,
        library_names: libraries.declared_names,
        set: Default::default(),
        limits: Limits::default(),
        cancel: Cancel::new(),
    };
    let outcome = Program::run_top_level(setup, &job);
    let mut verdict = lock(verdict);
    for message in job.take_messages() {
        match message {
            Message::Line(line) => verdict.printed.push(line),
            Message::Finding(note) => verdict.notes.push(note),
        }
    }
    outcome
}

/// Names the mod's files by their paths in it, as the built-in check does.
fn within_mod(mut finding: Diagnostic) -> Diagnostic {
    let prefix = format!("@{MOD_ROOT}/");
    let plain = |file: &str| file.strip_prefix(&prefix).unwrap_or(file).to_owned();
    // A report opens the file to quote its line, which must not show what a rule cannot read.
    let is_readable = |file: &String| {
        let is_hidden = |part: &str| part.starts_with('.') && part != ".";
        !is_network_path(file) && !file.split(['/', '\\']).any(is_hidden)
    };
    finding.file = finding.file.as_deref().map(plain).filter(is_readable);
    match finding.other_picture().map(plain) {
        Some(picture) => finding.in_picture(picture),
        None => finding,
    }
}

/// Loads the house rules of the folder `project` and of its libraries, and runs them on a mod if one
/// is given. It costs nothing if the folder has neither rules nor a manifest.
pub(crate) fn check(project: &Path, checked: Option<&CheckedMod>) -> Verdict {
    let shared = Arc::new(Mutex::new(Verdict::default()));
    let outcome = evaluate(project, checked, &shared);
    let mut verdict = std::mem::take(&mut *lock(&shared));
    if let Err(cause) = outcome {
        let stopped = codes::HOUSE_RULES_STOPPED.say("the house rules did not run to their end");
        verdict.notes.extend([cause, stopped]);
    }
    Verdict {
        project: project.to_owned(),
        findings: verdict.findings.into_iter().map(within_mod).collect(),
        notes: verdict.notes.into_iter().map(within_mod).collect(),
        ..verdict
    }
}
