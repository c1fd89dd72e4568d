//! `icbm-run install` and `games`: the games on this machine, and mods put where they look.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::build::{NamedRecipe, OUTPUT_LIST, USUAL_OUT, USUAL_RECIPE, recipe_at};
use super::render::count;
use super::reply::Reply;
use super::settings::Settings;
use super::target::{Game, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::install::places::{self, Title};
use crate::install::{Install, folder_name};
use crate::{Host, Status};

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

/// The recipe whose usual output folder this is.
fn recipe_of(out: &Path) -> Option<PathBuf> {
    let usual = out.parent().filter(|own| own.ends_with(USUAL_OUT))?;
    let (beside, name) = (usual.parent()?, out.file_name()?.to_str()?);
    let recipes = [beside.join(name).join(USUAL_RECIPE), beside.join(format!("{name}.lua"))];
    recipes.into_iter().find(|recipe| recipe.is_file() && out.join(OUTPUT_LIST).is_file())
}

/// The folder that `path` means, which is itself or what it has built; and its recipe, if known.
fn built_mod(path: &Path) -> Result<(PathBuf, Option<PathBuf>)> {
    let NamedRecipe { file: recipe, default_out: out } = recipe_at(path.to_owned());
    if !recipe.is_file() {
        return Ok((path.to_owned(), recipe_of(path)));
    } else if out.join(OUTPUT_LIST).is_file() {
        return Ok((out, Some(recipe)));
    }
    let message = format!("`{}` has built nothing in `{}`", recipe.display(), out.display());
    Err(Diagnostic::error("USAGE_PATH", message).remedy("build it first, or name the mod's folder"))
}

/// A warning, unless a build with no flags would leave `out` as it is.
fn staleness(recipe: &Path, out: &Path) -> Result<Option<Diagnostic>> {
    let settings = Settings::load()?;
    let host = Host::new(recipe, out).cache(settings.cache(None)?).dry_run(true);
    let report = settings.grant_roots(host, &[]).build();
    let error = report.diagnostics.iter().find(|finding| finding.is_error());
    let step = report.steps.iter().find(|step| step.selected && step.status != Status::Cached);
    let cause = match (error, step, report.changed.first()) {
        (Some(error), ..) => format!("a build would fail: {}", error.message),
        (_, Some(step), _) => format!("step `{}` {}", step.name, step.reason),
        (.., Some(file)) => format!("a build would change `{file}`"),
        _ => return Ok(None),
    };
    let message =
        format!("`{}` may be out of date with `{}`; {cause}", out.display(), recipe.display());
    Ok(Some(Diagnostic::warning("INSTALL_STALE", message).remedy(
        "build, and install again; if you have just built it with --set, --root or another cache, all is well",
    )))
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
    let (source, recipe) = built_mod(&arguments.path)?;
    let game = Target::alone(&source, arguments.game).open()?.game;
    let title = game.title();
    let install = Install {
        title,
        source: &source,
        documents: &documents(title, arguments.documents.as_deref())?,
        name: arguments.name.clone().unwrap_or_else(|| folder_name(title, &source)),
        force: arguments.force,
    };
    let stale = recipe.map_or(Ok(None), |recipe| staleness(&recipe, &source))?;
    let (mut report, folder, launcher) =
        (install.run()?, install.folder(), install.launcher_file());
    report.diagnostics.extend(stale);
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
