//! `icbm-run install` and `games`: the games on this machine, and mods put where they look.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::build::{NamedRecipe, USUAL_RECIPE, recipe_at};
use super::render::count;
use super::reply::Reply;
use super::settings::Settings;
use super::target::{Game, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::install::places::{self, Title};
use crate::install::{Install, folder_name};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built mod's folder, or the recipe that built it
    #[arg(default_value = USUAL_RECIPE)]
    path: PathBuf,

    /// The name of the mod's folder among the game's mods [default: the mod's name]
    #[arg(long)]
    name: Option<String>,

    /// Your Documents folder, or the game's folder in it [default: your own]
    #[arg(long, value_name = "DIR")]
    documents: Option<PathBuf>,

    /// The game, where it cannot be told from the files
    #[arg(long)]
    game: Option<Game>,

    /// Replace files that icbm-run did not write, saving them aside
    #[arg(long)]
    force: bool,
}

/// The folder that `path` means: itself, or what its recipe has built.
fn built_mod(path: &Path) -> Result<PathBuf> {
    let NamedRecipe { file: recipe, default_out: out } = recipe_at(path.to_owned());
    if !recipe.is_file() {
        return Ok(path.to_owned());
    }

    if out.join(".icbm-run/outputs.json").is_file() {
        return Ok(out);
    }
    let message = format!("`{}` has built nothing in `{}`", recipe.display(), out.display());
    Err(Diagnostic::error("USAGE_PATH", message).remedy("build it first, or name the mod's folder"))
}

fn documents(title: &'static Title, given: Option<&Path>) -> Result<PathBuf> {
    if let Some(folder) = given {
        return super::target::open_folder(folder, "").map(|_| title.in_documents(folder));
    }
    let settings = Settings::load()?;
    let granted = settings.roots.get(&format!("{}-documents", title.key)).cloned();
    granted.or_else(|| title.places(&settings.hints()?).documents).ok_or_else(|| {
        Diagnostic::error(
            "INSTALL_NO_GAME",
            format!("found no folder of {} in Documents", title.name),
        )
        .remedy("start the game once, which makes it, or name it with --documents")
    })
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let source = built_mod(&arguments.path)?;
    let game = Target::alone(&source, arguments.game).open()?.game;
    let title = game.title();
    let install = Install {
        title,
        source: &source,
        documents: &documents(title, arguments.documents.as_deref())?,
        name: arguments.name.clone().unwrap_or_else(|| folder_name(title, &source)),
        force: arguments.force,
    };
    let (report, folder, launcher) = (install.run()?, install.folder(), install.launcher_file());
    let mut text = format!("Nothing in {} was changed.", folder.display());
    if report.ok {
        let changed = count(report.changed.len(), "file");
        text =
            format!("Installed {} as {}: {changed} changed.\n", source.display(), folder.display());
        text += &match &launcher {
            Some(file) => format!(
                "The launcher's file is {}.\nNext: add the mod to a playset in the launcher of {}.",
                file.display(),
                title.name
            ),
            None => format!("Next: start {}, and see that the mod is switched on.", title.name),
        };
    }
    let reply = Reply::new(report.diagnostics).with("game", game).with("changed", report.changed);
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
            places.title.name,
            if places.game.is_some() { "" } else { ": not found in Steam" }
        );
        for (root, folder) in places.roots() {
            text += &format!("  @{root:16}{}\n", folder.display());
            roots.insert(root, folder.display().to_string().into());
        }
        for own in places.mods() {
            text += &format!("  mod \"{}\" in {}\n", own.name, own.folder.display());
            mods.push(json!({ "name": own.name, "folder": own.folder.display().to_string() }));
        }
        games.push(json!({ "game": places.title.key, "roots": roots, "mods": mods }));
    }
    Ok(Reply::default().with("games", games).saying(text))
}
