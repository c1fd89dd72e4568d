//! Runs house rules outside a build: for `check`, `inspect`, `explain` and the editor.
//!
//! The rules may come with a stranger's mod. They run in the sandbox, see only their project, its
//! libraries, the mod and its bases, and cannot write. No root of the user's is granted.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::sources::EditedFolder;
use crate::api::Finding;
use crate::bind::{Module, record};
use crate::diagnostic::{Diagnostic, Result, Rule, Severity, codes};
use crate::engine::{Cancel, Inputs, Job, Message, Stamps, lock};
use crate::files::{Edits, Folder, Source, path};
use crate::games;
use crate::libraries::{Libraries, MANIFEST, Project, RULES_FILE, is_network_path};
use crate::lua::{self, Api, Limits, Program, STDLIB_ROOT, Setup};

/// The root that holds the mod.
const MOD_ROOT: &str = "mod";
const PROGRAM_NAME: &str = "(house rules)";
/// A tail call, so that no error lists this line among its callers.
/// It looks only in the stdlib, since the project may have a module named `house` too.
const PROGRAM: &str =
    r#"return require("house.running", "@stdlib").serve(require("house.host", "@stdlib"))"#;
/// After this many rules have failed, the others do not run. Each failure loads the map again.
const MOST_FAILED_RULES: usize = 5;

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
    /// The codes of the rules that were started, in order.
    started: Vec<String>,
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
    /// How many rules the earlier attempts started.
    started: u32,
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
    let started = lock(verdict).started.len() as u32;
    let (for_rules, for_starts, for_findings) = (verdict.clone(), verdict.clone(), verdict.clone());
    Module::new("house.host", "")
        .function("request()", "", move |_: &Job| {
            Ok(task.clone().map(|(game, bases, map)| Request {
                game,
                folder: format!("@{MOD_ROOT}"),
                base: (0..bases).map(|index| format!("@{}", base_root(index))).collect(),
                map,
                started,
            }))
        })
        .function("start(code)", "", move |_: &Job, code: String| {
            lock(&for_starts).started.push(code);
            Ok(())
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
            "deliver(code, findings)",
            "",
            move |_: &Job, code: String, findings: Vec<Finding>| {
                let mut verdict = lock(&for_findings);
                verdict.ran.push(code);
                verdict.findings.extend(findings.into_iter().map(Finding::into_diagnostic));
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
    let has_rules_file = files.find(RULES_FILE)?.is_some();
    if !has_rules_file && files.find(MANIFEST)?.is_none() {
        return Ok(());
    }
    let mut inputs = Inputs::new(files, Stamps::default());
    inputs.embed(STDLIB_ROOT, lua::stdlib());
    if let Some(checked) = checked {
        let edited = EditedFolder(open(checked.root)?, Arc::new(checked.edits.clone()));
        inputs.embed(MOD_ROOT, Arc::new(edited));
        for (index, base) in checked.bases.iter().enumerate() {
            inputs.grant(&base_root(index), open(base)?);
        }
    }
    let expects_rules =
        if has_rules_file { Some(true) } else { Project::at(folder)?.locks_house_rules()? };
    let mounted =
        Project::untrusted(folder).and_then(|project| Libraries::mount(&mut inputs, &project, &[]));
    // Libraries that only a recipe uses need not be there for a check.
    let libraries = match (mounted, expects_rules) {
        (Ok(libraries), _) => libraries,
        (Err(cause), Some(true)) => return Err(cause),
        (Err(_), Some(false)) => return Ok(()),
        (Err(cause), None) => {
            let message = format!("no library's house rules ran: {}", cause.message);
            let note = codes::HOUSE_RULES_SKIPPED.adopt(Diagnostic { message, ..cause });
            lock(verdict).notes.push(note);
            return Ok(());
        }
    };
    let inputs = Arc::new(inputs);
    let job = Arc::new(Job::read_only(inputs.clone()));
    let mut has_rules = expects_rules == Some(true);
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
    // A later attempt loads the files again, and they say the same again.
    let (printed, notes) = (verdict.printed.len(), verdict.notes.len());
    for message in job.take_messages() {
        match message {
            Message::Line(line) if verdict.printed[..printed].contains(&line) => {}
            Message::Finding(note) if verdict.notes[..notes].contains(&note) => {}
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
    // A rule that fails ends the Lua state, so the rules after it run in a new one.
    let mut failures = 0;
    while let Err(cause) = evaluate(project, checked, &shared) {
        let mut verdict = lock(&shared);
        failures += 1;
        let is_in_rule = verdict.started.len() == verdict.ran.len() + failures;
        let goes_on = is_in_rule && failures < MOST_FAILED_RULES;
        let message = match verdict.started.last().filter(|_| is_in_rule) {
            Some(code) if goes_on => format!("the house rule `{code}` failed"),
            Some(code) => format!("the house rule `{code}` failed too, so no further rule ran"),
            None => "the house rules did not run to their end".to_owned(),
        };
        verdict.notes.extend([cause, codes::HOUSE_RULES_STOPPED.say(message)]);
        if !goes_on {
            break;
        }
    }
    let verdict = std::mem::take(&mut *lock(&shared));
    Verdict {
        project: project.to_owned(),
        findings: verdict.findings.into_iter().map(within_mod).collect(),
        notes: verdict.notes.into_iter().map(within_mod).collect(),
        ..verdict
    }
}
