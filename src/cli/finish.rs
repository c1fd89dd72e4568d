//! `icbm-run finish`: walks a map through the runs of the game that make its binary files.

use std::io::{IsTerminal, Write, stderr, stdin};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::adopt::adopter_for;
use super::install::{Rebuild, documents};
use super::recipe::{HostFlags, NamedRecipe, USUAL_RECIPE, folder_of, recipe_at};
use super::render::printable;
use super::reply::{Format, Reply};
use super::target::Target;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::Adopter;
use crate::install::{Install, folder_name};

/// How often the game's folder is read.
const POLL: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The recipe, or a folder that has a build.lua
    #[arg(default_value = USUAL_RECIPE, value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: NamedRecipe,

    /// The folder of the built mod [default: the same as for a build]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The name of the mod's folder among the game's mods [default: the mod's name]
    #[arg(long)]
    name: Option<String>,

    /// Your Documents folder, or the game's folder in it [default: found automatically]
    #[arg(long, value_name = "DIR")]
    documents: Option<PathBuf>,

    /// Stop if one run of the game takes longer than this [default: wait until Ctrl+C]
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u64>,

    /// If no terminal can wait for Enter, take the game's files once they have not changed for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    settle: u64,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

/// Prints progress. A closed terminal is ignored.
fn tell(text: &str) {
    drop(writeln!(stderr(), "{}", printable(text)));
}

/// Each file with its length and the time of its last change.
fn stamps(files: Vec<PathBuf>) -> Vec<(PathBuf, Option<(u64, SystemTime)>)> {
    let stamp = |file: &Path| {
        let metadata = file.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    files.into_iter().map(|file| (file.clone(), stamp(&file))).collect()
}

/// A project whose map is being walked through its runs.
struct Walk<'a> {
    arguments: &'a Arguments,
    adopter: &'a dyn Adopter,
    /// The recipe's folder.
    folder: PathBuf,
    out: PathBuf,
    /// The game's folder in Documents.
    documents: PathBuf,
    /// Whether a person can press Enter.
    is_attended: bool,
}

impl Walk<'_> {
    fn made_files(&self) -> Result<Vec<PathBuf>> {
        self.adopter.made_files(&self.folder, &self.out, &self.documents)
    }

    /// Waits until the game has made every file of the run. A file that exists may still be
    /// growing, so it also waits for the user's word, or else until no file changes any more.
    fn wait_for_run(&self) -> Result<()> {
        let started = Instant::now();
        let (mut seen, mut changed_at, mut last_refusal) = (Vec::new(), started, None);
        loop {
            let files = self.made_files().unwrap_or_else(|refusal| {
                // Files of an earlier build are refused until the game has written over them.
                if last_refusal.as_ref() != Some(&refusal) {
                    tell(&format!("Still waiting: {}", refusal.message));
                }
                last_refusal = Some(refusal);
                Vec::new()
            });
            let files = stamps(files);
            if files != seen {
                (seen, changed_at) = (files, Instant::now());
            }
            if seen.is_empty() {
                if self.arguments.wait.is_some_and(|most| started.elapsed().as_secs() >= most) {
                    let error =
                        Diagnostic::error("FINISH_WAITING", "the game has not made its files yet");
                    return Err(last_refusal.unwrap_or(error.remedy(
                        "follow the steps above, and run this command again to continue",
                    )));
                }
            } else if self.is_attended {
                tell(
                    "The game's files have appeared. When it is done, quit it and press Enter here.",
                );
                drop(stdin().read_line(&mut String::new()));
                return Ok(());
            } else if changed_at.elapsed().as_secs() >= self.arguments.settle {
                return Ok(());
            }
            std::thread::sleep(POLL);
        }
    }

    /// Waits for the run's files and adopts them. Returns the titles of what they are.
    fn take_run(&self) -> Result<Vec<String>> {
        self.wait_for_run()?;
        let adopted = self.adopter.adopt(&self.folder, &self.out, &self.documents, false)?;
        tell(&format!("Adopted {}.", adopted.products.join(", ")));
        Ok(adopted.products)
    }
}

pub(super) fn run(arguments: &Arguments, format: Format) -> Result<Reply> {
    let NamedRecipe { file: recipe, default_out } = &arguments.recipe;
    let (game, adopter) = adopter_for(recipe, "name your project: `icbm-run finish MyMap`")?;
    let walk = Walk {
        arguments,
        adopter,
        folder: folder_of(recipe),
        out: arguments.out.clone().unwrap_or_else(|| default_out.clone()),
        documents: documents(game, arguments.documents.as_deref())?,
        is_attended: format == Format::People && stdin().is_terminal(),
    };
    let mut runs = Vec::new();
    let reply = |findings, runs: &[Vec<String>], text: String| {
        Reply::new(findings).quoting_from(&walk.folder).with("runs", runs).saying(text)
    };
    // The game may have run since this command was last stopped.
    if walk.made_files().is_ok_and(|files| !files.is_empty()) {
        runs.push(walk.take_run()?);
    }
    loop {
        let build = Rebuild::new(recipe.clone(), walk.out.clone())?.run(&arguments.flags)?;
        let mut findings = build.diagnostics;
        if !build.ok {
            return Ok(reply(
                findings,
                &runs,
                "The build failed, so nothing was installed.".into(),
            ));
        }
        let next = adopter.next_run(&walk.out)?;
        if Target::alone(&next.mod_folder, None).open()?.game.adopter().is_none() {
            let message = format!("this recipe builds no map for {}", game.title().name);
            return Err(Diagnostic::error("USAGE_RECIPE", message)
                .remedy("its mod needs no run of the game, so use `icbm-run install`"));
        }
        let install = Install {
            game,
            source: &next.mod_folder,
            documents: &walk.documents,
            name: arguments.name.clone().unwrap_or_else(|| folder_name(game, &next.mod_folder)),
            elsewhere: None,
            force: false,
        };
        let (report, installed) = (install.run()?, install.folder().display().to_string());
        findings.extend(report.diagnostics);
        if !report.ok {
            return Ok(reply(findings, &runs, format!("Nothing in {installed} was changed.")));
        } else if next.instructions.is_empty() {
            let text = format!(
                "No run is left. The finished mod is installed as {installed}.\n\
                 Next: start the game and play. Keep the folder `adopted` with your recipe."
            );
            return Ok(reply(findings, &runs, text).with("folder", installed));
        }
        tell(&format!(
            "Installed the mod as {installed}.\n\n{}\nWaiting for the game's files in {}.\n\
             You can stop with Ctrl+C, and continue later with the same command.",
            next.instructions.join("\n"),
            adopter.output_folder(&walk.documents)?.display()
        ));
        match walk.take_run() {
            Ok(products) => runs.push(products),
            Err(error) => return Ok(reply(vec![error], &runs, String::new())),
        }
    }
}
