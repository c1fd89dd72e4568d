//! `icbm-run places`: writes a recipe's world as a table of places.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::recipe::{HostFlags, NamedRecipe, folder_of, recipe_at};
use super::render::count;
use super::reply::Reply;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{holds_workbook, io_error, is_workbook, scratch_folder, write_durable};
use crate::world::places::Listing;

const USUAL_TABLE: &str = "SRC/places.csv";
/// Ends the name of each step that lists some columns. It writes them to `WORLD/STEP`.
const LISTING_STEP: &str = ".list_places";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The Lua recipe, or a folder that has a build.lua
    #[arg(value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: NamedRecipe,

    /// The table to write [default: SRC/places.csv beside the recipe]
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,

    /// If the table exists, fill in the places and values that it lacks, and keep a copy of the old table beside it
    #[arg(long)]
    force: bool,

    /// If the recipe has several worlds, the `prefix` of the one to use
    #[arg(long, value_name = "PREFIX")]
    world: Option<String>,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

fn usage(message: String, remedy: impl Into<String>) -> Diagnostic {
    Diagnostic::error("USAGE_PLACES", message).remedy(remedy)
}

/// Runs the steps that list the columns. There is no listing if one of them fails.
fn list(arguments: &Arguments, findings: &mut Vec<Diagnostic>) -> Result<Option<Listing>> {
    let scratch = scratch_folder()?;
    let mut host = arguments.flags.host(&arguments.recipe.file, scratch.path())?;
    let mut steps = host.outline()?.steps;
    steps.retain(|step| step.name.ends_with(LISTING_STEP));
    if steps.is_empty() {
        let message = format!("`{}` declares no world", arguments.recipe.file.display());
        return Err(usage(message, "only a recipe that calls `world.declare` has places"));
    }
    for step in steps {
        host = host.step(step.name);
    }
    let report = host.build();
    findings.extend(report.diagnostics);
    if !report.ok {
        return Ok(None);
    }
    let files = report.outputs.iter().filter(|file| file.ends_with(LISTING_STEP));
    let mut worlds: Vec<_> =
        files.clone().filter_map(|file| Some(file.rsplit_once('/')?.0)).collect();
    worlds.dedup();
    let world = match (arguments.world.as_deref(), &worlds[..]) {
        (None, &[only]) => only,
        (Some(wanted), _) if worlds.contains(&wanted) => wanted,
        _ => {
            let message = format!("the recipe's worlds are: {}", worlds.join(", "));
            return Err(usage(message, "name one of them with --world"));
        }
    };
    let mut listing = Listing::default();
    for file in files.filter(|file| file.rsplit_once('/').is_some_and(|parts| parts.0 == world)) {
        let bytes = std::fs::read(scratch.path().join(file));
        let part = postcard::from_bytes(&bytes.map_err(|error| io_error("read", file, &error))?);
        let foreign =
            |_| usage(format!("`{file}` is no listing"), "rename the step that writes it");
        listing.add(part.map_err(foreign)?);
    }
    Ok(Some(listing))
}

/// Saves a table's old contents under a name that is free.
fn keep_copy(table: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let mut names = (1..).map(|number: u32| table.with_extension(format!("old{number}.csv")));
    let copy = names.find(|name| !name.exists()).unwrap_or_default();
    let name = copy.display().to_string();
    write_durable(&copy, bytes).map_err(|error| io_error("write", &name, &error))?;
    Ok(copy)
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let folder = folder_of(&arguments.recipe.file);
    let target = arguments.to.clone().unwrap_or_else(|| folder.join(USUAL_TABLE));
    let name = target.display().to_string();
    let old_table = || -> Result<Vec<u8>> {
        let bytes = if target.exists() { std::fs::read(&target) } else { Ok(Vec::new()) };
        let bytes = bytes.map_err(|error| io_error("read", &name, &error))?;
        if is_workbook(&name) || holds_workbook(&bytes) {
            let message = format!("`{name}` is a workbook, and this command writes only CSV files");
            let remedy = "name a .csv file with --to, and copy from it in your spreadsheet";
            return Err(usage(message, remedy));
        } else if bytes.is_empty() || arguments.force {
            return Ok(bytes);
        }
        Err(Diagnostic::error("PLACES_EXIST", format!("`{name}` already exists"))
            .remedy("choose another file with --to. Or add --force, which fills in what the table lacks and keeps a copy of the old one"))
    };
    old_table()?;
    // The recipe may name the table already, and then builds only if there is one.
    let is_new = arguments.recipe.file.is_file() && !target.exists();
    if is_new {
        write_durable(&target, b"").map_err(|error| io_error("write", &name, &error))?;
    }
    let mut findings = Vec::new();
    let listing = list(arguments, &mut findings).unwrap_or_else(|error| {
        findings.push(error);
        None
    });
    // The modder may have saved the table during the build.
    let old = old_table()?;
    let Some(table) = listing.map(|listing| listing.table()) else {
        if is_new && old.is_empty() {
            std::fs::remove_file(&target).map_err(|error| io_error("remove", &name, &error))?;
        }
        return Ok(Reply::new(findings).saying("No table was written.").quoting_from(folder));
    };
    let new = table.to_spreadsheet();
    let copy = (!old.is_empty() && old != new).then(|| keep_copy(&target, &old)).transpose()?;
    write_durable(&target, &new).map_err(|error| io_error("write", &name, &error))?;
    let mut text = format!("Wrote {} to {name}.", count(table.rows.len(), "place"));
    text.extend(copy.iter().map(|copy| format!(" The old table is in {}.", copy.display())));
    let setting = target.strip_prefix(&folder).unwrap_or(&target).display().to_string();
    text += &format!(
        "\nNext: edit it in a spreadsheet. To use it, your world's settings need the line `places = \"{}\",`.",
        setting.replace('\\', "/")
    );
    let reply = Reply::new(findings).with("file", name).with("rows", table.rows.len());
    let copy = copy.map(|copy| copy.display().to_string());
    Ok(reply.with("copy", copy).saying(text).quoting_from(folder))
}
