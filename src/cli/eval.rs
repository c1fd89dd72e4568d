//! `icbm-run eval`: runs Lua on a recipe's steps or on a mod's map, once or at a prompt.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use super::progress::Progress;
use super::recipe::{HostFlags, folder_of, recipe_at};
use super::reply::{Format, Reply};
use super::show::Gallery;
use super::target::{Target, game_parser};
use crate::Host;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, lua_string};
use crate::games::Game;
use crate::lua::{Answer, Console, Steps};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A recipe or a mod. Your code finds a recipe's results in `steps`, and a mod's map in `map`
    path: PathBuf,

    /// The Lua expression or statements to run [default: start a prompt]
    #[arg(allow_negative_numbers = true)]
    code: Option<String>,

    /// The folder for the pictures [default: in your cache folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The folder of the game, or of a mod that the mod needs. It is only read. Repeat --base for each folder, with the game last [default: found in Steam]
    #[arg(long = "base", value_name = "DIR")]
    bases: Vec<PathBuf>,

    /// The mod's game. Give it only if icbm-run cannot detect it from the files
    #[arg(long, value_parser = game_parser())]
    game: Option<&'static dyn Game>,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

/// What the code runs on.
struct Subject {
    /// The folder that the code reads.
    folder: PathBuf,
    steps: Option<Steps>,
    /// The code that sets `map`.
    loading: Option<String>,
    notes: Vec<Diagnostic>,
}

fn open(arguments: &Arguments) -> Result<(Host, Subject)> {
    let recipe = recipe_at(arguments.path.clone());
    if recipe.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("lua")) {
        let host = arguments.flags.host(&recipe.file, &recipe.default_out)?;
        // A bar would be left behind between two builds.
        let progress = Progress::without_bar();
        let host = host.on_event(move |event| progress.show(&event));
        let (folder, steps) = (folder_of(&recipe.file), Some(host.console_steps()?));
        return Ok((host, Subject { folder, steps, loading: None, notes: Vec::new() }));
    }
    let (bases, no_discover) = (arguments.bases.clone(), arguments.flags.no_discover);
    let opened = Target::new(&arguments.path, bases, no_discover, arguments.game).open()?;
    let (module, path) = opened.game.lua_loader(&opened.folders())?;
    // No build runs, so the output folder is never made.
    let (name, out) = (opened.root.join("(eval)"), opened.root.join(".icbm-run/eval"));
    let (mut host, mut roots) = (arguments.flags.host(&name, &out)?.without_recipe(), Vec::new());
    for (index, base) in opened.bases.iter().enumerate() {
        host = host.root(format!("base{}", index + 1), base.place(""));
        roots.push(format!("'@base{}'", index + 1));
    }
    let (path, roots) = (lua_string(&path), roots.join(", "));
    let loading = format!("map = require('{module}').load({path}, {{ base = {{ {roots} }} }})");
    let subject =
        Subject { folder: opened.root, steps: None, loading: Some(loading), notes: opened.notes };
    Ok((host, subject))
}

struct Session {
    subject: Subject,
    gallery: Gallery,
}

impl Session {
    fn answer(&mut self, console: &Console, code: &str) -> Result<Reply> {
        // Each line sees the steps as a build would make them now.
        if let Some(steps) = &self.subject.steps {
            console.offer_steps(steps)?;
        }
        let Answer { lines, mut findings, shown } = console.run(code);
        findings.append(&mut self.subject.notes);
        let mut text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        if !shown.files.is_empty() {
            text += "`eval` saves no file; a step does.\n";
        }
        let reply = self.gallery.reply("eval", shown, text, findings)?;
        Ok(reply.with("log", lines).quoting_from(&self.subject.folder))
    }

    /// Answers each line of the standard input. Where that is no terminal, an error ends the run.
    fn prompt(&mut self, console: &Console, format: Format) -> Result<Reply> {
        let is_typed = stdin().is_terminal();
        if is_typed {
            let global = if self.subject.steps.is_some() { "steps" } else { "map" };
            eprintln!("Type Lua, such as `{global}`. Globals last between lines. `exit` ends it.");
        }
        let (mut code, mut last) = (String::new(), None::<Reply>);
        loop {
            console.pause();
            if is_typed {
                eprint!("{}", if code.is_empty() { "> " } else { ">> " });
            }
            let mut line = String::new();
            let read = stdin().read_line(&mut line);
            let has_ended =
                read.map_err(|error| io_error("read", "the standard input", &error))? == 0;
            if code.is_empty() && (has_ended || line.trim() == "exit") {
                return Ok(last.unwrap_or_default());
            }
            // PowerShell starts piped text with a byte order mark.
            code += line.trim_start_matches('\u{FEFF}');
            if code.trim().is_empty() {
                code.clear();
            } else if has_ended || !console.is_unfinished(&code) {
                let reply = self.answer(console, &std::mem::take(&mut code));
                let reply = reply.unwrap_or_else(Reply::from);
                if is_typed {
                    reply.send(format);
                    continue;
                }
                // The last answer is the command's reply.
                if let Some(earlier) = last.take() {
                    earlier.send(format);
                }
                if reply.has_errors() {
                    return Ok(reply);
                } else if format == Format::Json {
                    last = Some(reply);
                } else {
                    reply.send(format);
                }
            }
        }
    }
}

pub(super) fn run(arguments: &Arguments, format: Format) -> Result<Reply> {
    let (host, subject) = match open(arguments) {
        Ok(opened) => opened,
        Err(error) => {
            let folder = folder_of(&recipe_at(arguments.path.clone()).file);
            return Ok(Reply::from(error).quoting_from(folder));
        }
    };
    let gallery = Gallery { subject: arguments.path.clone(), out: arguments.out.clone() };
    let (mut session, code) = (Session { subject, gallery }, arguments.code.clone());
    host.console(move |console| {
        if let Some(loading) = &session.subject.loading {
            let findings = console.run(loading).findings;
            if findings.iter().any(Diagnostic::is_error) {
                return Ok(Reply::new(findings).quoting_from(&session.subject.folder));
            }
        }
        match code {
            Some(code) => session.answer(console, &code),
            None => session.prompt(console, format),
        }
    })
}
