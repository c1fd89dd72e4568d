//! The command line: arguments, progress and reports. The real work is done by other modules.

mod adopt;
mod apply;
mod build;
mod built;
mod cache;
mod check;
mod diff;
mod edit;
mod editor;
mod eval;
mod examples;
mod explain;
mod finish;
mod game_log;
mod git;
mod github;
mod house_rules;
mod init;
mod inspect;
mod install;
mod interrupt;
mod libraries;
mod library_status;
mod lock;
#[cfg(feature = "mcp")]
mod mcp;
mod merge;
mod places;
mod port;
mod progress;
mod recipe;
mod render;
mod renumber;
mod reply;
mod rewrite;
mod settings;
mod show;
mod target;
mod trace;
mod version;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::diagnostic::Diagnostic;
use reply::{Format, Reply};

/// The build tool for strategy-game maps.
#[derive(Parser)]
#[command(name = "icbm-run", version)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    build: build::Arguments,

    /// Print the result as one JSON object; all else goes to standard error
    #[arg(long, global = true, help_heading = None)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project: a recipe and small sources that build at once
    Init(init::Arguments),
    /// Write a recipe's provinces and states as a spreadsheet, in which you can change them
    Places(Box<places::Arguments>),
    /// Print or draw what one step of a recipe makes, and change nothing
    Show(Box<show::Arguments>),
    /// Run Lua on a recipe's steps or on a mod's map, or start a prompt for it
    Eval(Box<eval::Arguments>),
    /// Find what is wrong with a mod's map
    Check(check::Arguments),
    /// Search a map, and write its catalog, a picture and a page to explore it in
    Inspect(Box<inspect::Arguments>),
    /// Reshape a mod's map by a list of operations, all or none
    Rewrite(rewrite::Arguments),
    /// Make a recipe's edits in a mod itself, all or none
    Apply(Box<apply::Arguments>),
    /// Repair the faults of a map that have one safe repair
    Fix(rewrite::FixArguments),
    /// Say what changed between two versions of a map, and draw it before and after
    Diff(diff::Arguments),
    /// Bring a teammate's changes into your mod or your world, or resolve a git merge
    Merge(merge::Arguments),
    /// Give your scripts and tables the IDs that a world has after an edit
    Renumber(Box<renumber::Arguments>),
    /// Take back the latest rewrite, fix, apply, merge or renumbering
    Undo(rewrite::UndoArguments),
    /// Decide parts of a world anew, or take an earlier mod as its lock
    Lock(lock::Arguments),
    /// Build a mod, and put it where its game looks for mods
    Install(install::Arguments),
    /// List the games, Workshop mods and Documents folders found on this machine
    Games,
    /// Add a library to the folder of a recipe or a mod, and pin it
    Add(libraries::AddArguments),
    /// Pin libraries as they are now
    Update(libraries::UpdateArguments),
    /// Download the libraries that the lock pins
    Fetch(libraries::Place),
    /// Take libraries out of the manifest and the lock
    Remove(libraries::RemoveArguments),
    /// Show the libraries of a recipe or a mod, with their versions
    List(libraries::Place),
    /// Ask the libraries' repositories for newer versions
    Outdated(libraries::Place),
    /// Run a library's Lua tests
    Test(libraries::TestArguments),
    /// Walk an ICBM map through the runs of the game that it needs
    Finish(finish::Arguments),
    /// Take over the files that a run of ICBM has generated
    Adopt(adopt::Arguments),
    /// Edit a mod's map by clicking on it, or the outlines of an ICBM mask, in the browser
    Edit(edit::Arguments),
    /// Serve a mod to an AI agent, by the Model Context Protocol on standard input and output
    #[cfg(feature = "mcp")]
    Mcp(mcp::Arguments),
    /// Say why a finding matters and how to fix it
    Explain(explain::Arguments),
    /// Measure, clean up or verify the cache
    Cache(cache::Arguments),
    /// Set a folder of recipes up for completion and type checks in an editor
    Editor(editor::Arguments),
    /// Print or search the reference of all that a recipe can call
    Reference(editor::Topic),
    /// Print the script that makes a shell complete icbm-run's commands and flags
    Completions {
        /// The shell that you use
        shell: clap_complete::Shell,
    },
}

fn command_line() -> clap::Command {
    examples::add(Arguments::command())
}

fn completions(shell: clap_complete::Shell) -> Reply {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command_line(), "icbm-run", &mut script);
    let script = String::from_utf8_lossy(&script);
    Reply::default().with("text", &script).saying(script)
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    // Remove `--json` by hand, so that it can come before a subcommand and also applies to usage
    // errors.
    let (json, arguments): (Vec<OsString>, Vec<OsString>) =
        std::env::args_os().partition(|argument| argument == "--json");
    let format = if json.is_empty() { Format::People } else { Format::Json };
    let matches = command_line().try_get_matches_from(arguments);
    let arguments = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => arguments,
        Err(error) if format == Format::People => error.exit(),
        Err(error) if error.use_stderr() => {
            let text = error.to_string();
            let cause =
                text.trim_start_matches("error: ").split("\n\nUsage:").next().unwrap_or_default();
            let usage =
                Diagnostic::error("USAGE", cause.split_whitespace().collect::<Vec<_>>().join(" "));
            return Reply::from(usage.remedy("see `icbm-run --help`")).send(format);
        }
        Err(help) => {
            return Reply::default()
                .with("text", help.to_string())
                .saying(help.to_string())
                .send(format);
        }
    };
    interrupt::handle(format);
    let reply = match arguments.command {
        None if arguments.build.keeps_building() => watch::run(&arguments.build, format),
        None => build::run(&arguments.build, format),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments),
        Some(Command::Rewrite(arguments)) => rewrite::run(&arguments),
        Some(Command::Apply(arguments)) => apply::run(&arguments),
        Some(Command::Fix(arguments)) => rewrite::fix(&arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Merge(arguments)) => merge::run(&arguments),
        Some(Command::Renumber(arguments)) => renumber::run(&arguments),
        Some(Command::Undo(arguments)) => rewrite::undo(&arguments),
        #[cfg(feature = "mcp")]
        Some(Command::Mcp(arguments)) => mcp::run(arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Init(arguments)) => init::run(&arguments),
        Some(Command::Places(arguments)) => places::run(&arguments),
        Some(Command::Show(arguments)) => show::run(&arguments),
        Some(Command::Eval(arguments)) => eval::run(&arguments, format),
        Some(Command::Install(arguments)) => install::run(&arguments),
        Some(Command::Lock(arguments)) => lock::run(&arguments),
        Some(Command::Games) => install::games(),
        Some(Command::Add(arguments)) => libraries::add(&arguments),
        Some(Command::Update(arguments)) => libraries::update(&arguments),
        Some(Command::Fetch(place)) => libraries::fetch(&place),
        Some(Command::Remove(arguments)) => libraries::remove(&arguments),
        Some(Command::List(place)) => library_status::list(&place),
        Some(Command::Outdated(place)) => library_status::outdated(&place),
        Some(Command::Test(arguments)) => libraries::test(&arguments),
        Some(Command::Finish(arguments)) => finish::run(&arguments, format),
        Some(Command::Adopt(arguments)) => adopt::run(&arguments),
        Some(Command::Cache(arguments)) => cache::run(&arguments),
        Some(Command::Editor(arguments)) => editor::run(&arguments),
        Some(Command::Edit(arguments)) => edit::run(arguments, format),
        Some(Command::Reference(topic)) => editor::reference(&topic),
        Some(Command::Completions { shell }) => Ok(completions(shell)),
    };
    interrupt::ignore();
    reply.unwrap_or_else(Reply::from).send(format)
}
