//! `icbm-run init`: a new project.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::render::count;
use super::reply::Reply;
use crate::diagnostic::{Diagnostic, Result};
use crate::{games, starters};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// What to start
    #[arg(value_parser = PossibleValuesParser::new(starters::names()), ignore_case = true)]
    game: String,

    /// The folder for the recipe and its sources
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Start from this ICBM map file, whose mod is copied, and not from a small painted map
    #[arg(long, value_name = "MAP")]
    from: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let Arguments { game, folder, from } = arguments;
    let usage = |message: String| {
        Diagnostic::error("USAGE_INIT", message).remedy("write `icbm-run init icbm DIR --from MAP`")
    };
    let (files, findings) = match from {
        _ if folder.is_file() => {
            return Err(usage(format!("`{}` is a file, not a folder", folder.display())));
        }
        None => (starters::write(game, folder)?, Vec::new()),
        Some(map) => match games::named(game).and_then(|game| game.adopter()) {
            Some(adopter) => starters::write_for_map(adopter, map, folder)?,
            None => return Err(usage(format!("--from cannot start a project of `{game}`"))),
        },
    };
    super::editor::set_up(folder)?;
    let text = format!(
        "Wrote {} to {}.\nNext: in that folder, `icbm-run build.lua --serve` builds the map and shows it, fresh after every save.",
        count(files.len(), "file"),
        folder.display()
    );
    Ok(Reply::new(findings).with("files", files).saying(text).quoting_from(folder))
}
