//! `icbm-run cache info|gc|verify`.

use std::path::PathBuf;

use indicatif::HumanBytes;

use super::render::count;
use super::reply::Reply;
use super::settings::{Settings, parse_size};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,

    /// The cache folder [default: the one that `icbm-run cache info` shows]
    #[arg(long, value_name = "DIR", global = true)]
    cache: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show where the cache is and how large it is
    Info,
    /// Shrink the cache to its size limit by removing the results that were used least recently
    Gc {
        /// The size to shrink to, such as 500M. With 0, the cache is emptied [default: its size limit]
        #[arg(long, value_name = "SIZE", value_parser = parse_size)]
        max_size: Option<u64>,
    },
    /// Read the whole cache, and remove the damaged files
    Verify,
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let cache = Settings::load()?.cache(arguments.cache.as_deref())?;
    let summary = match arguments.action {
        Action::Info => cache.info(),
        Action::Gc { max_size } => {
            cache.clone().with_limit(max_size.unwrap_or(cache.limit())).collect_garbage()?
        }
        Action::Verify => cache.verify(),
    };
    let removed =
        format!("{} ({})", count(summary.removed_files, "file"), HumanBytes(summary.removed_bytes));
    let (mut findings, mut text) = (Vec::new(), String::new());
    match arguments.action {
        Action::Info => {}
        Action::Gc { .. } => text = format!("Removed {removed}.\n"),
        Action::Verify if summary.removed_files == 0 => text = "Nothing is damaged.\n".into(),
        Action::Verify => {
            let warning = Diagnostic::warning(
                "CACHE_DAMAGED",
                format!("removed {removed}: damaged, or from another version of icbm-run"),
            );
            findings.push(warning.remedy("nothing is lost: the next build makes them again"));
        }
    }
    let folder = cache.folder().display().to_string();
    text += &format!(
        "The cache in {folder} holds {} in {}. Its size limit is {}.",
        HumanBytes(summary.bytes),
        count(summary.files, "file"),
        HumanBytes(cache.limit())
    );
    Ok(Reply::new(findings)
        .with("folder", folder)
        .with("limit", cache.limit())
        .with_all(summary)
        .saying(text))
}
