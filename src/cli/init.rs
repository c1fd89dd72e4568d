//! `icbm-run init`: a new project.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::render::count;
use super::reply::Reply;
use super::target::Target;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::path::as_argument;
use crate::{games, starters};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The kind of project. hoi4, eu4 and icbm generate a map from a picture of the land. With -painted, you paint the provinces or regions too. earth starts from the real Earth, and library starts Lua code or house rules for several mods
    #[arg(value_parser = PossibleValuesParser::new(starters::names()), ignore_case = true)]
    game: String,

    /// The folder for the new recipe and its source files
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Start from the map of this mod, which may be for another game, or from this full JSON export of Azgaar's Fantasy Map Generator. With `init icbm`, an ICBM map file is copied with its mod so that you can edit it
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,

    /// With --from: the folder of that mod's game, or of a mod that it needs. Repeat --base for each folder, with the game last [default: found in Steam]
    #[arg(long = "base", value_name = "DIR", requires = "from")]
    bases: Vec<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let Arguments { game, folder, from, bases } = arguments;
    let usage = |message: String| {
        Diagnostic::error("USAGE_INIT", message)
            .remedy("write `icbm-run init GAME DIR --from PATH`")
    };
    let is_library = game.eq_ignore_ascii_case(starters::LIBRARY);
    let (files, findings) = match from {
        _ if folder.is_file() => {
            return Err(usage(format!("`{}` is a file, not a folder", folder.display())));
        }
        None if is_library => (starters::write_library(folder)?, Vec::new()),
        None => (starters::write(game, folder)?, Vec::new()),
        Some(map) => {
            let game = games::named(game)
                .ok_or_else(|| usage(format!("--from cannot start a project of `{game}`")))?;
            let from = Target::at(map.clone(), bases.clone());
            let is_foreign = games::porting::is_export(&map.to_string_lossy())
                || matches!(from.game(), Ok(Some(other)) if other.title().key != game.title().key);
            match game.adopter().filter(|_| !is_foreign) {
                Some(adopter) => starters::write_for_map(adopter, map, folder)?,
                None => {
                    let mut notes = Vec::new();
                    let files = super::port::project(game, &from, &mut notes)?;
                    (starters::write_new(&files, folder)?, notes)
                }
            }
        }
    };
    super::editor::set_up(folder)?;
    let next = match is_library {
        true => format!(
            "run `icbm-run test {0}`. To use the library in a mod, run `icbm-run add {0} --in MOD`",
            as_argument(folder)
        ),
        false => format!(
            "run `icbm-run {} --serve`. It shows the map in your browser, and builds it again whenever you save a file",
            super::recipe_argument(folder)
        ),
    };
    let text =
        format!("Wrote {} to {}.\nNext: {next}.", count(files.len(), "file"), folder.display());
    Ok(Reply::new(findings).with("files", files).saying(text).quoting_from(folder))
}
