//! `icbm-run RECIPE`: builds a recipe, or lists its steps.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::edit;
use super::progress::Progress;
use super::recipe::Recipe;
use super::render::{count, seconds};
use super::reply::{Format, Reply};
use super::trace::Trace;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::Folder;
use crate::files::path::as_argument;
use crate::world::lock::FOLDER as LOCK_FOLDER;
use crate::{Host, Outline, Report, Status, Watch, games};

/// The code of a recipe's note on what to do next, which ends the summary.
pub(super) const NEXT: &str = "NEXT";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub recipe: Recipe,

    /// Build only these steps and the steps that they need
    #[arg(value_name = "STEP")]
    steps: Vec<String>,

    /// Run every step again, and replace any files in the output folder that are in the way. A copy is kept of each file that icbm-run did not write
    #[arg(long)]
    force: bool,

    /// Show which steps would run and why, but change nothing
    #[arg(long)]
    dry_run: bool,

    /// Show why each step ran or did not run
    #[arg(long)]
    explain: bool,

    /// Build again whenever the recipe or a source file changes
    #[arg(long)]
    watch: bool,

    /// Show the map in your browser, and build it again whenever you save a file
    #[arg(long, conflicts_with = "dry_run")]
    pub serve: bool,

    /// Write the timing of each step to a file for the Perfetto trace viewer
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// List the recipe's steps and options
    #[arg(long, conflicts_with_all = ["watch", "serve", "graph"])]
    list: bool,

    /// Print the steps as a Graphviz graph
    #[arg(long, conflicts_with_all = ["watch", "serve"])]
    graph: bool,

    /// With --serve: open this drawing in the page's outline editor
    #[arg(long, value_name = "FILE", requires = "serve", help_heading = "Outline editor")]
    pub edit: Option<PathBuf>,

    #[command(flatten)]
    pub editing: edit::Flags,

    #[command(flatten)]
    pub address: edit::Address,
}

impl Arguments {
    pub fn keeps_building(&self) -> bool {
        self.watch || self.serve
    }

    pub fn host(&self) -> Result<Host> {
        let host = self.steps.iter().fold(self.recipe.host()?, Host::step);
        Ok(host.force(self.force).dry_run(self.dry_run))
    }
}

pub(super) fn run(arguments: &Arguments, format: Format) -> Result<Reply> {
    let host = arguments.host()?;
    if arguments.list || arguments.graph {
        let reply = host.outline().map_or_else(Reply::from, |outline| {
            Reply::default()
                .saying(if arguments.list { list(&outline) } else { graph(&outline) })
                .with_all(outline)
        });
        return Ok(reply.quoting_from(arguments.recipe.folder()));
    }
    let report = build(&host, arguments).0;
    Ok(reply(report, arguments, format))
}

pub(super) fn build(host: &Host, arguments: &Arguments) -> (Report, Watch) {
    let progress = Arc::new(Progress::new(arguments.explain || arguments.dry_run));
    let trace = Arc::new(Trace::start());
    let (shown, traced) = (progress.clone(), arguments.trace.as_ref().map(|_| trace.clone()));
    let observed = host.clone().on_event(move |event| {
        traced.iter().for_each(|trace| trace.note(&event));
        shown.show(&event);
    });
    let (mut report, watch) = observed.build_watched();
    progress.clear();
    // Failing to write the trace does not fail the build.
    let unwritten = arguments.trace.as_ref().and_then(|file| trace.write(file).err());
    report
        .diagnostics
        .extend(unwritten.map(|error| Diagnostic { severity: Severity::Warning, ..error }));
    (report, watch)
}

pub(super) fn reply(report: Report, arguments: &Arguments, format: Format) -> Reply {
    let text = summary(&report, arguments);
    let (mut steps, mut findings) = (report.steps, report.diagnostics);
    if format == Format::People {
        findings.retain(|finding| finding.code != NEXT);
        // Only JSON output lists the steps, and converting thousands of them is slow.
        steps.clear();
    }
    let reply = Reply::new(findings)
        .with("steps", steps)
        .with("outputs", report.outputs)
        .with("changed", report.changed)
        .with("locks", report.locks)
        .with("seconds", report.seconds);
    reply.saying(text).quoting_from(arguments.recipe.folder())
}

pub(super) fn summary(report: &Report, arguments: &Arguments) -> String {
    let steps =
        |status| report.steps.iter().filter(|step| step.selected && step.status == status).count();
    let findings =
        |severity| report.diagnostics.iter().filter(|finding| finding.severity == severity).count();
    let (out, time) = (arguments.recipe.out().display().to_string(), seconds(report.seconds));
    if !report.ok && report.steps.is_empty() {
        return "Nothing was built.".into();
    } else if !report.ok {
        return format!(
            "Failed with {}. Nothing in {out} was changed.\nNext: fix the problems above and {}.",
            count(findings(Severity::Error), "error"),
            if arguments.keeps_building() { "save" } else { "build again" }
        );
    } else if arguments.dry_run {
        return format!(
            "{} would or may run; {} up to date.{} Nothing was changed.",
            count(steps(Status::Skipped), "step"),
            steps(Status::Cached),
            match report.changed.len() {
                0 => String::new(),
                files => format!(" {} in {out} would change.", count(files, "file")),
            }
        );
    } else if report.steps.is_empty() {
        return "The recipe declares no step.\nNext: end a map's settings with `map:publish()`, or add a step, as in `step(\"hello\", function() out.write(\"hello.txt\", \"Hello\") end)`.".into();
    }
    let mut text = match steps(Status::Built) {
        0 => format!(
            "Nothing to build: {} up to date ({time})",
            count(steps(Status::Cached), "step")
        ),
        built => format!(
            "Built {} in {time}; {} up to date",
            count(built, "step"),
            steps(Status::Cached)
        ),
    };
    if findings(Severity::Warning) > 0 {
        text += &format!("; {}", count(findings(Severity::Warning), "warning"));
    }
    text += &format!(
        ".\nThe result is in {out}: {}, {} changed.",
        count(report.outputs.len(), "file"),
        report.changed.len()
    );
    if !report.locks.is_empty() {
        text += &format!(
            "\nThe folder {LOCK_FOLDER} was updated. Keep it with the recipe, because it remembers the map's IDs and borders."
        );
    }
    let next: String = report
        .diagnostics
        .iter()
        .filter(|finding| finding.code == NEXT)
        .map(|next| format!("\nNext: {}", next.message))
        .collect();
    if next.is_empty() && !arguments.keeps_building() {
        return text + &usual_next(report, &arguments.recipe.out());
    }
    text + &next
}

/// The advice after a build whose recipe gives none. Only a mod can be installed.
fn usual_next(report: &Report, out: &Path) -> String {
    let is_mod = |folder: &Path| {
        let game = Folder::open(folder, "").and_then(|folder| games::detect(&folder));
        game.is_ok_and(|game| game.is_some())
    };
    const AGAIN: &str = "edit a source file and build again";
    const SERVE: &str = "To see the map in your browser while you edit, add --serve";
    if report.outputs.is_empty() {
        return format!("\nNext: {AGAIN}.");
    } else if is_mod(out) {
        let out = as_argument(out);
        return format!("\nNext: run `icbm-run install {out}`, or {AGAIN}.\n{SERVE}.");
    }
    let mut mods: Vec<&str> =
        report.outputs.iter().filter_map(|file| Some(file.split_once('/')?.0)).collect();
    mods.dedup();
    mods.retain(|folder| is_mod(&out.join(folder)));
    match mods.is_empty() {
        true => format!("\nNext: {AGAIN}. To build after every save, add --watch."),
        false => format!(
            "\nNext: run `icbm-run install` on a mod in that folder ({}), or {AGAIN}.\n{SERVE}.",
            mods.join(", ")
        ),
    }
}

fn list(outline: &Outline) -> String {
    let width = outline.steps.iter().map(|step| step.name.chars().count()).max().unwrap_or(0);
    let mut text = String::from("Steps:\n");
    for step in &outline.steps {
        let needs = (!step.needs.is_empty()).then(|| format!("(needs {})", step.needs.join(", ")));
        let notes =
            [step.manual.then(|| "[only when named]".to_owned()), step.description.clone(), needs];
        text += format!(
            "  {:width$}  {}",
            step.name,
            notes.into_iter().flatten().collect::<Vec<_>>().join(" ")
        )
        .trim_end();
        text.push('\n');
    }
    if !outline.options.is_empty() {
        text += "\nOptions, with their defaults:\n";
    }
    for option in &outline.options {
        text += &format!(
            "  --set {}={}  {}\n",
            option.name,
            option.default,
            option.description.as_deref().unwrap_or_default()
        );
    }
    text
}

fn graph(outline: &Outline) -> String {
    let quoted = |name: &str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    let mut text = String::from("digraph steps {\n  rankdir=LR;\n  node [shape=box];\n");
    for step in &outline.steps {
        text += &format!(
            "  {}{};\n",
            quoted(&step.name),
            if step.manual { " [style=dashed]" } else { "" }
        );
        text.extend(
            step.needs
                .iter()
                .map(|need| format!("  {} -> {};\n", quoted(need), quoted(&step.name))),
        );
    }
    text + "}"
}
