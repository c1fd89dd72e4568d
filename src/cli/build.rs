//! `icbm-run RECIPE`: builds, lists or watches.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::progress::Progress;
use super::render::{count, seconds};
use super::reply::{Format, Reply};
use super::settings::{Settings, parse_size};
use super::trace::Trace;
use super::{edit, watch};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::{Host, Limits, Outline, Report, Status, Watch};

/// The code of a recipe's note on what to do next, which ends the summary.
pub(super) const NEXT: &str = "NEXT";
pub(super) const USUAL_RECIPE: &str = "build.lua";
/// Holds each recipe's output folder, unless another is named.
pub(super) const USUAL_OUT: &str = "build";
/// The file that marks an output folder.
pub(super) const OUTPUT_LIST: &str = ".icbm-run/outputs.json";

/// Which recipe, and what it may see.
#[derive(clap::Args)]
pub(super) struct Recipe {
    /// The Lua recipe, or a folder that has a build.lua
    #[arg(required = true, value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: Option<NamedRecipe>,

    /// The mod folder to write [default: build/<recipe>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    flags: HostFlags,
}

/// The flags that a build and the build before an install share.
#[derive(clap::Args)]
pub(super) struct HostFlags {
    /// The cache folder [default: your own]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,

    /// Neither use nor fill the cache
    #[arg(long)]
    no_cache: bool,

    /// Set one of the recipe's options
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub set: Vec<(String, String)>,

    /// Let the recipe read a folder as @NAME/...
    #[arg(long, value_name = "NAME=DIR", value_parser = pair)]
    root: Vec<(String, String)>,

    /// Grant no root for the games that are found on this machine
    #[arg(long, hide_short_help = true)]
    no_discover: bool,

    /// How many cores to use [default: all]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// The most Lua memory for one step [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, hide_short_help = true)]
    max_memory: Option<u64>,

    /// The most Lua instructions for one step [default: 2000000000]
    #[arg(long, value_name = "N", hide_short_help = true)]
    max_instructions: Option<u64>,

    /// The most memory in pictures and other userdata for one step [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, hide_short_help = true)]
    max_userdata: Option<u64>,

    /// The most time for one step; Lua code has a tenth of it, one pattern a hundredth [default: 1000]
    #[arg(long, value_name = "SECONDS", hide_short_help = true)]
    max_time: Option<u64>,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub recipe: Recipe,

    /// Build only these steps and what they need
    #[arg(value_name = "STEP")]
    steps: Vec<String>,

    /// Run every step again, and replace another recipe's build in --out, or files that icbm-run did not write (saving those aside)
    #[arg(long)]
    force: bool,

    /// Say what would run and why, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Say why each step ran or did not
    #[arg(long)]
    explain: bool,

    /// Build again whenever the recipe or a source changes
    #[arg(long)]
    watch: bool,

    /// Watch, and show the map in the browser, fresh after each build
    #[arg(long, conflicts_with = "dry_run")]
    pub serve: bool,

    /// Write each step's times to a file that Perfetto opens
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
    fn keeps_building(&self) -> bool {
        self.watch || self.serve
    }
}

/// The folder that holds a recipe.
pub(super) fn folder_of(recipe: &Path) -> PathBuf {
    recipe
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
        .to_owned()
}

/// A recipe as the command line names it: by its file, or by a folder that has the usual one.
#[derive(Clone)]
pub(super) struct NamedRecipe {
    pub file: PathBuf,
    /// `build/`, and the name that was given.
    pub default_out: PathBuf,
}

pub(super) fn recipe_at(path: PathBuf) -> NamedRecipe {
    let inner = Some(path.join(USUAL_RECIPE)).filter(|recipe| recipe.is_file());
    let folder_name = path.file_name().filter(|_| inner.is_some());
    let file = inner.unwrap_or_else(|| path.clone());
    let default_out =
        Path::new(USUAL_OUT).join(folder_name.or(file.file_stem()).unwrap_or_default());
    NamedRecipe { file, default_out }
}

/// What a recipe is called. The usual name tells no project from another, so there its folder's counts.
pub(super) fn name_of(recipe: &Path) -> PathBuf {
    let is_usual = recipe.file_name().is_some_and(|name| name.eq_ignore_ascii_case(USUAL_RECIPE));
    let folder = folder_of(recipe).canonicalize().ok().filter(|_| is_usual);
    folder.as_deref().and_then(Path::file_name).or(recipe.file_stem()).unwrap_or_default().into()
}

pub(super) fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("write a name, `=` and a value, without spaces")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Recipe {
    pub fn path(&self) -> &Path {
        self.recipe.as_ref().map_or(Path::new(""), |recipe| &recipe.file)
    }

    pub fn folder(&self) -> PathBuf {
        folder_of(self.path())
    }

    pub fn out(&self) -> PathBuf {
        let usual = self.recipe.as_ref().map(|recipe| &recipe.default_out);
        self.out.as_ref().or(usual).cloned().unwrap_or_default()
    }

    /// The granted roots that a built mod lies over, the lowest last.
    pub fn bases(&self) -> Result<Vec<PathBuf>> {
        let mut roots = Settings::load()?.roots;
        roots.extend(
            self.flags.root.iter().map(|(name, folder)| (name.to_lowercase(), folder.into())),
        );
        Ok(["base", "game"].into_iter().filter_map(|name| roots.remove(name)).collect())
    }

    pub fn host(&self) -> Result<Host> {
        self.flags.host(self.path(), &self.out())
    }
}

impl HostFlags {
    pub fn host(&self, recipe: &Path, out: &Path) -> Result<Host> {
        let mut settings = Settings::load()?;
        if self.no_discover {
            settings.discover = Some(false);
        }
        let usual = Limits::default();
        let size = |bytes| usize::try_from(bytes).unwrap_or(usize::MAX);
        let mut host = Host::new(recipe, out).limits(Limits {
            memory: self.max_memory.map_or(usual.memory, size),
            userdata: self.max_userdata.map_or(usual.userdata, size),
            time: self.max_time.map_or(usual.time, Duration::from_secs),
            instructions: self.max_instructions.unwrap_or(usual.instructions),
        });
        if !self.no_cache {
            host = host.cache(settings.cache(self.cache.as_deref())?);
        }
        if let Some(jobs) = self.jobs {
            // If the system refuses this many threads, rayon falls back on its default.
            drop(rayon::ThreadPoolBuilder::new().num_threads(jobs.get().min(256)).build_global());
            host = host.jobs(jobs);
        }
        host = settings.grant_roots(host, &self.root);
        Ok(self.set.iter().fold(host, |host, (name, value)| host.set(name, value)))
    }
}

pub(super) fn run(arguments: Arguments, format: Format) -> Result<Reply> {
    let host = arguments
        .steps
        .iter()
        .fold(arguments.recipe.host()?, Host::step)
        .force(arguments.force)
        .dry_run(arguments.dry_run);
    if arguments.list || arguments.graph {
        let reply = host.outline().map_or_else(Reply::from, |outline| {
            Reply::default()
                .saying(if arguments.list { list(&outline) } else { graph(&outline) })
                .with_all(outline)
        });
        return Ok(reply.quoting_from(arguments.recipe.folder()));
    }
    if arguments.keeps_building() {
        return watch::keep_building(host, &arguments, format);
    }
    let report = build(&host, &arguments).0;
    Ok(reply(report, &arguments, format))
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
    // The build stands without its trace.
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
        // Only JSON shows them, and thousands take a while to convert.
        steps.clear();
    }
    let reply = Reply::new(findings)
        .with("steps", steps)
        .with("outputs", report.outputs)
        .with("changed", report.changed)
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
            "Failed with {}. Nothing in {out} was changed.\nNext: fix the above and {}.",
            count(findings(Severity::Error), "error"),
            if arguments.keeps_building() { "save" } else { "run again" }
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
    let next: String = report
        .diagnostics
        .iter()
        .filter(|finding| finding.code == NEXT)
        .map(|next| format!("\nNext: {}", next.message))
        .collect();
    text + if next.is_empty() && !arguments.keeps_building() {
        "\nNext: `icbm-run install` that folder, or edit a source and run again; --serve shows it in the browser, fresh after every save."
    } else {
        &next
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
