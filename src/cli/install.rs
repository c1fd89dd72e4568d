//! `icbm-run install` and `games`: the games on this machine, and mods put where they look.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::build::NEXT;
use super::built::recipe_of;
use super::progress::Progress;
use super::recipe::{HostFlags, NamedRecipe, USUAL_RECIPE, folder_of, recipe_at};
use super::render::count;
use super::reply::Reply;
use super::settings::Settings;
use super::target::{Target, game_parser};
use crate::Report;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Built, Origin};
use crate::games::Game;
use crate::install::{Install, folder_name, places, plain_path};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A recipe, or a mod's folder
    #[arg(default_value = USUAL_RECIPE)]
    path: PathBuf,

    /// The name of the mod's folder among the game's mods [default: the mod's name]
    #[arg(long)]
    name: Option<String>,

    /// Your Documents folder, or the game's folder in it [default: found automatically]
    #[arg(long, value_name = "DIR")]
    documents: Option<PathBuf>,

    /// Put the mod in this folder, and only the launcher's file in Documents [default: the mod goes in Documents too, unless the game cannot load it from there]
    #[arg(long, value_name = "DIR")]
    mods: Option<PathBuf>,

    /// The mod's game. Give it only if icbm-run cannot detect it from the files
    #[arg(long, value_parser = game_parser())]
    game: Option<&'static dyn Game>,

    /// Replace files that icbm-run did not write, and keep a copy of them
    #[arg(long)]
    force: bool,

    /// Do not build first, even if the recipe or its source files have changed
    #[arg(long)]
    no_build: bool,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

/// The build that makes the mod to install.
pub(super) struct Rebuild {
    recipe: PathBuf,
    out: PathBuf,
    /// How this recipe last built that folder.
    last: Option<Origin>,
}

/// The mod's folder that `path` means, and the build that makes it, if there is one.
fn locate(
    arguments: &Arguments,
    notes: &mut Vec<Diagnostic>,
) -> Result<(PathBuf, Option<Rebuild>)> {
    let path = arguments.path.as_path();
    let NamedRecipe { file: recipe, default_out: out } = recipe_at(path.to_owned());
    if recipe.is_file() {
        return Ok((out.clone(), Some(Rebuild::new(recipe, out)?)));
    }
    let Some(built) = Built::holding(path)? else { return Ok((path.to_owned(), None)) };
    let recipe = recipe_of(&built);
    if recipe.is_none() && built.origin.is_some() && !arguments.no_build {
        let message = "the recipe that built this mod has moved, so the mod may be out of date";
        return Err(Diagnostic::error("INSTALL_NOT_BUILT", message)
            .remedy("name the recipe, or add --no-build to install the mod as it is"));
    } else if recipe.is_none() {
        let message = "the recipe that built this mod was not found, so it is installed as it is";
        let note = Diagnostic::info("INSTALL_NOT_BUILT", message);
        notes.push(note.remedy("if you have the recipe, build this folder with it once"));
    }
    let rebuild = recipe.map(|recipe| Rebuild { recipe, out: built.out, last: built.origin });
    Ok((path.to_owned(), rebuild))
}

impl Rebuild {
    pub fn new(recipe: PathBuf, out: PathBuf) -> Result<Self> {
        let real = |recipe: &Path| recipe.canonicalize().ok();
        let built = Built::holding(&out)?
            .filter(|built| recipe_of(built).is_some_and(|last| real(&last) == real(&recipe)));
        Ok(Self { recipe, out, last: built.and_then(|built| built.origin) })
    }

    /// Builds with the options of the last build, unless `flags` sets some.
    pub fn run(&self, flags: &HostFlags) -> Result<Report> {
        let (mut host, mut options) = (flags.host(&self.recipe, &self.out)?, String::new());
        if let Some(last) = &self.last {
            let granted = host.origin()?.map(|origin| origin.roots).unwrap_or_default();
            let differs = |name: &&String| granted.get(*name) != last.roots.get(*name);
            if let Some(name) = last.roots.keys().find(differs) {
                let message = format!(
                    "the last build had a root `{name}` that is not granted in the same way now"
                );
                return Err(Diagnostic::error("INSTALL_ROOT", message).remedy(format!(
                    "add the same `--root {name}=DIR` to this command, or build again without it"
                )));
            }
            for (name, value) in last.set.iter().filter(|_| flags.set.is_empty()) {
                host = host.set(name, value);
                options += &format!(" --set {name}={value}");
            }
        }
        let mut report = Progress::during(host, |host| host.build());
        report.diagnostics.retain(|finding| finding.code != NEXT);
        if !options.is_empty() {
            let message = format!("the build has the same options as the last one:{options}");
            report.diagnostics.push(Diagnostic::info("INSTALL_OPTIONS", message));
        }
        Ok(report)
    }
}

pub(super) fn documents(game: &'static dyn Game, given: Option<&Path>) -> Result<PathBuf> {
    let title = game.title();
    if let Some(folder) = given {
        return super::target::open_folder(folder, "").map(|_| title.in_documents(folder));
    }
    Settings::load()?.documents_of(game).ok_or_else(|| {
        Diagnostic::error(
            "INSTALL_NO_GAME",
            format!("the folder of {} was not found in Documents", title.name),
        )
        .remedy("start the game once, so that it creates the folder, or give the folder with --documents")
    })
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let mut findings = Vec::new();
    let (source, rebuild) = locate(arguments, &mut findings)?;
    let mut text = String::new();
    let sources = rebuild.as_ref().map(|rebuild| folder_of(&rebuild.recipe)).unwrap_or_default();
    if let Some(rebuild) = rebuild.filter(|_| !arguments.no_build) {
        let build = rebuild.run(&arguments.flags)?;
        findings.extend(build.diagnostics);
        if !build.ok {
            let text = "The build failed, so nothing was installed.";
            return Ok(Reply::new(findings).saying(text).quoting_from(sources));
        } else if !build.changed.is_empty() {
            let changed = count(build.changed.len(), "file");
            text = format!("Built {}: {changed} changed.\n", source.display());
        }
    }
    let game = Target::alone(&source, arguments.game).open()?.game;
    let title = game.title();
    let documents = documents(game, arguments.documents.as_deref())?;
    let install = Install {
        game,
        source: &source,
        documents: &documents,
        elsewhere: plain_path::choose(game, &documents, arguments.mods.as_deref(), &mut findings)?,
        name: arguments.name.clone().unwrap_or_else(|| folder_name(game, &source)),
        force: arguments.force,
    };
    let (report, folder, launcher) = (install.run()?, install.folder(), install.launcher_file());
    findings.extend(report.diagnostics);
    if !report.ok {
        text += &format!("Nothing in {} was changed.", folder.display());
    } else {
        let changed = count(report.changed.len(), "file");
        text += &format!(
            "Installed {} as {}: {changed} changed.\n",
            source.display(),
            folder.display()
        );
        text += &match &launcher {
            Some(file) => format!(
                "The launcher's file is {}.\nNext: add the mod to a playset in the launcher of {}.",
                file.display(),
                title.name
            ),
            None => format!("Next: start {}, and see that the mod is switched on.", title.name),
        };
    }
    let reply = Reply::new(findings)
        .quoting_from(sources)
        .with("game", title.key)
        .with("changed", report.changed);
    let shown = |place: PathBuf| place.display().to_string();
    Ok(reply.with("folder", shown(folder)).with("launcher", launcher.map(shown)).saying(text))
}

pub(super) fn games() -> Result<Reply> {
    let Some(hints) = Settings::load()?.hints() else {
        let text = "Your settings turn the search for games off.";
        return Ok(Reply::default().with("games", json!([])).saying(text));
    };
    let (mut text, mut games) = (String::new(), Vec::new());
    for places in places::find_all(&hints) {
        let (mut roots, mut mods) = (serde_json::Map::new(), Vec::new());
        text += &format!(
            "{}{}\n",
            places.game.title().name,
            if places.installed.is_some() { "" } else { ": not found in Steam" }
        );
        for (root, folder) in places.roots() {
            text += &format!("  @{root:16}{}\n", folder.display());
            roots.insert(root, folder.display().to_string().into());
        }
        for found in places.mods() {
            text += &format!("  mod \"{}\" in {}\n", found.name, found.folder.display());
            mods.push(json!({ "name": found.name, "folder": found.folder.display().to_string() }));
        }
        games.push(json!({ "game": places.game.title().key, "roots": roots, "mods": mods }));
    }
    Ok(Reply::default().with("games", games).saying(text))
}
