//! `icbm-run adopt`: takes over what a run of ICBM made.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::recipe::{NamedRecipe, folder_of, pair, recipe_at};
use super::render::count;
use super::reply::Reply;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::{self, Adopter, Game};

/// The root that stands for the game's folder in Documents.
const DOCUMENTS: &str = "documents";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The recipe of the map that you ran in the game
    #[arg(default_value = "build.lua", value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: NamedRecipe,

    /// The folder of the built mod [default: the same as for a build]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Your Documents folder, or the game's folder in it [default: the root named `documents`, or else it is found automatically]
    #[arg(long, value_name = "DIR")]
    documents: Option<PathBuf>,

    /// Let the recipe read a folder as @NAME/... A root named `documents` works like --documents
    #[arg(long, value_name = "NAME=DIR", value_parser = pair)]
    root: Vec<(String, String)>,

    /// Also take files that the game may have made for a different build
    #[arg(long)]
    force: bool,

    /// For an existing map: treat its binary files as up to date, so that you need not run the game
    #[arg(long, conflicts_with_all = ["documents", "force"])]
    as_is: bool,
}

impl Arguments {
    fn documents(&self, game: &'static dyn Game) -> Result<PathBuf> {
        let granted = self
            .root
            .iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(DOCUMENTS))
            .map(|(_, folder)| folder.into());
        let settings = Settings::load()?;
        self.documents
            .clone()
            .or(granted)
            .or(settings.roots.get(DOCUMENTS).cloned())
            .or_else(|| settings.documents_of(game))
            .ok_or_else(|| {
                let message =
                    format!("the folder of {} was not found in Documents", game.title().name);
                Diagnostic::error("USAGE_DOCUMENTS", message)
                    .remedy("name the game's folder with --documents")
            })
    }
}

/// The game that generates files for a recipe's map. Fails with `remedy` if there is no such recipe.
pub(super) fn adopter_for(
    recipe: &Path,
    remedy: &str,
) -> Result<(&'static dyn Game, &'static dyn Adopter)> {
    if !recipe.is_file() {
        let message = format!("there is no recipe `{}`", recipe.display());
        return Err(Diagnostic::error("USAGE_RECIPE", message).remedy(remedy));
    }
    let mut adopting = games::all().into_iter().filter_map(|game| Some((game, game.adopter()?)));
    Ok(adopting.next().expect("a game generates files for its maps"))
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let NamedRecipe { file: recipe, default_out } = &arguments.recipe;
    let (game, adopter) =
        adopter_for(recipe, "name the recipe that you built: `icbm-run adopt RECIPE`")?;
    let (folder, out) =
        (folder_of(recipe), arguments.out.clone().unwrap_or_else(|| default_out.clone()));
    let adopted = if arguments.as_is {
        adopter.adopt_as_is(&folder, &out)?
    } else {
        adopter.adopt(&folder, &out, &arguments.documents(game)?, arguments.force)?
    };
    let text = match &adopted.products[..] {
        [] => "There was nothing to take as it is.".to_owned(),
        products => format!(
            "Adopted {}; {} moved to {}.\nNext: build again. Keep that folder with your sources.",
            products.join(", "),
            count(adopted.files.len(), "file"),
            folder.join("adopted").display()
        ),
    };
    Ok(Reply::default().with_all(adopted).saying(text))
}
