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
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::diagnostic::{Diagnostic, closest};
use crate::files::path::as_argument;
use reply::{Format, Reply};

/// Builds, checks and edits maps for strategy games. A recipe is the Lua file that describes a map. To build it, give its file or folder with no command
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

    /// Print the result as one JSON object. All other text goes to standard error
    #[arg(long, global = true, help_heading = None)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Start a new map project, or one from an existing map
    Init(init::Arguments),
    /// Build a mod and copy it to the folder where its game looks for mods
    Install(install::Arguments),
    /// Find the problems in a mod's map
    Check(check::Arguments),
    /// Explain the code of an error or a warning, and how to fix the problem
    Explain(explain::Arguments),
    /// Repair those problems in a mod's map that have a safe repair
    Fix(rewrite::FixArguments),
    /// Edit a mod's map, or the outlines of an ICBM mask, with the mouse in your browser
    Edit(edit::Arguments),
    /// Undo the latest rewrite, fix, apply, merge, renumber or save in the editor
    Undo(rewrite::UndoArguments),
    /// Search a map, draw it, and write a web page in which you can explore it
    Inspect(Box<inspect::Arguments>),
    /// Write a recipe's provinces and states to a spreadsheet that you can edit
    Places(Box<places::Arguments>),
    /// Update the IDs in your scripts and tables after an edit has changed them
    Renumber(Box<renumber::Arguments>),
    /// Generate parts of a world again, or make a world keep the IDs of an earlier mod
    Lock(lock::Arguments),
    /// Finish an ICBM map. This guides you through each run of the game that the map needs
    Finish(finish::Arguments),
    /// Move the files that ICBM has generated for a map into your project
    Adopt(adopt::Arguments),
    /// List and draw the changes between two versions of a map
    Diff(diff::Arguments),
    /// Merge a teammate's changes into your mod or world, or resolve a git merge
    Merge(merge::Arguments),
    /// Change a mod's map with a list of operations. If one fails, nothing is changed
    Rewrite(rewrite::Arguments),
    /// Write a recipe's edits into the mod that it reads. If one fails, nothing is changed
    Apply(Box<apply::Arguments>),
    /// List the games, Workshop mods and Documents folders on this computer
    Games,
    /// Print or draw the result of one step of a recipe. This changes nothing
    Show(Box<show::Arguments>),
    /// Run Lua code to look at a recipe's steps or a mod's map
    Eval(Box<eval::Arguments>),
    /// Add a Lua library to a recipe or a mod, and record its exact version
    Add(libraries::AddArguments),
    /// Update libraries, and record their new versions
    Update(libraries::UpdateArguments),
    /// Download the recorded version of each library
    Fetch(libraries::Place),
    /// Remove libraries from a recipe or a mod
    Remove(libraries::RemoveArguments),
    /// Show the libraries of a recipe or a mod, with their versions
    List(libraries::Place),
    /// Check whether the libraries have newer versions
    Outdated(libraries::Place),
    /// Run a library's Lua tests
    Test(libraries::TestArguments),
    /// Let an AI agent inspect and edit a mod, through the Model Context Protocol (MCP)
    #[cfg(feature = "mcp")]
    Mcp(mcp::Arguments),
    /// Show, shrink or verify the cache, which keeps the results of earlier builds
    Cache(cache::Arguments),
    /// Set up a text editor, such as VS Code, to complete and check your recipes
    Editor(editor::Arguments),
    /// Print or search the Lua reference, which lists everything that a recipe can call
    Reference(editor::Topic),
    /// Print a script that lets your shell complete commands when you press Tab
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

/// A project's folder as the first word of a command. A folder that is named like a command, such as
/// `test`, needs `./` before it.
fn recipe_argument(folder: &Path) -> String {
    let is_command = Arguments::command().find_subcommand(folder).is_some();
    if is_command { format!("./{}", folder.display()) } else { as_argument(folder) }
}

/// The error for a first word that names no recipe, and was probably meant as a command.
fn mistaken_command(recipe: &Path) -> Option<Diagnostic> {
    let word = recipe.to_str().filter(|word| word.chars().all(char::is_alphabetic))?;
    let remedy = if word == "build" && !recipe.is_file() {
        "building needs no command: give only the recipe or its folder, as in `icbm-run MyMap` or \
         `icbm-run build.lua`"
            .to_owned()
    } else if recipe.exists() || recipe.with_extension("lua").exists() {
        return None;
    } else {
        let commands = Arguments::command();
        let names = commands.get_subcommands().map(clap::Command::get_name);
        format!("did you mean `icbm-run {}`?", closest(word, names)?)
    };
    let message = format!("there is no command or recipe `{word}`");
    Some(Diagnostic::error("USAGE_RECIPE", message).remedy(remedy))
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    crate::view::silence_font_panics();
    // Remove `--json` by hand, so that it can come before a subcommand and also applies to usage
    // errors.
    // Windows' Command Prompt passes on the `# comment` of a line that was copied from the manual.
    let (json, arguments): (Vec<OsString>, Vec<OsString>) = std::env::args_os()
        .take_while(|argument| argument != "#")
        .partition(|argument| argument == "--json");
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
    if arguments.command.is_none()
        && let Some(error) = mistaken_command(arguments.build.recipe.path())
    {
        return Reply::from(error).send(format);
    }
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
