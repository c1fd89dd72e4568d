//! `icbm-run lock`: deliberate changes of a world's lock.

mod copies;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::recipe::{HostFlags, NamedRecipe, folder_of, recipe_at};
use super::reply::Reply;
use super::target::Target;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::path::as_argument;
use crate::files::{Memory, read_file, read_optional, scratch_folder};
use crate::games::ModFolders;
use crate::raster::{Mask, Size};
use crate::world::lock::{FOLDER, Request, SECTIONS};
use crate::world::survey::{Differences, Survey};
use crate::{Host, Watch};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Generate an area, a stage or the whole world again. Without --apply, this only shows what would change
    Anew(AnewArguments),
    /// Take the IDs, names and owners from a mod that was built earlier. Without --apply, this only shows what would change
    From(FromArguments),
    /// Restore the world's lock file as it was before the latest --apply
    Undo(WorldArguments),
}

#[derive(clap::Args)]
struct WorldArguments {
    /// The Lua recipe, or a folder that has a build.lua
    #[arg(value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: NamedRecipe,

    /// If the recipe has several worlds, the `prefix` of the one to use
    #[arg(long = "world", value_name = "PREFIX")]
    prefix: Option<String>,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Stage {
    Heights,
    Climate,
    Rivers,
    Terrain,
    Population,
    Provinces,
    States,
    Countries,
    Names,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
struct AnewArguments {
    #[command(flatten)]
    world: WorldArguments,

    /// Generate only this area again. Give LEFT,TOP,WIDTH,HEIGHT in pixels, or a picture in which the area is white
    #[arg(long, group = "what")]
    area: Option<String>,

    /// Generate only these stages again [default with --area: heights, provinces, states and names]
    #[arg(long, group = "what", value_delimiter = ',')]
    stage: Vec<Stage>,

    /// Generate the whole world again, as if it had no lock file
    #[arg(long, group = "what", conflicts_with_all = ["area", "stage", "attempt"])]
    everything: bool,

    /// Try a different result. Each number gives a different one
    #[arg(long = "try", value_name = "N")]
    attempt: Option<u32>,

    /// Change the world's lock file, and keep a copy of the old one
    #[arg(long, conflicts_with = "locked")]
    apply: bool,
}

#[derive(clap::Args)]
struct FromArguments {
    #[command(flatten)]
    world: WorldArguments,

    /// The top folder of the mod
    #[arg(value_name = "MOD")]
    built: PathBuf,

    /// Change the world's lock file, and keep a copy of the old one
    #[arg(long, conflicts_with = "locked")]
    apply: bool,
}

fn usage(message: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
    Diagnostic::error("USAGE_LOCK", message).remedy(remedy)
}

/// One world of a recipe, and the builds that try changes on it.
struct Workbench {
    host: Host,
    /// The builds' output folder.
    scratch: tempfile::TempDir,
    prefix: String,
    /// The recipe's folder.
    top: PathBuf,
    /// The folder of locks, and the name of this world's.
    folder: PathBuf,
    name: String,
    /// The recipe, as a command line names it.
    recipe: String,
    /// Those of a build that failed.
    findings: Vec<Diagnostic>,
}

impl Workbench {
    fn open(arguments: &WorldArguments) -> Result<Self> {
        let scratch = scratch_folder()?;
        let recipe = &arguments.recipe.file;
        let host = arguments.flags.host(recipe, scratch.path())?.locked(false);
        let mut worlds = BTreeMap::new();
        for step in host.clone().requesting(Memory::default(), None).outline()?.steps {
            let prefix = step.name.strip_suffix(Request::SURVEY_STEP).map(str::to_owned);
            worlds.extend(prefix.zip(step.description));
        }
        let prefixes = Vec::from_iter(worlds.keys().map(String::as_str)).join(", ");
        let chosen = match &arguments.prefix {
            _ if worlds.is_empty() => {
                let message = format!("`{}` declares no world with a lock", recipe.display());
                return Err(usage(
                    message,
                    "name a recipe that calls `world.declare` without `lock = false`",
                ));
            }
            Some(prefix) => worlds.remove_entry(prefix),
            None => worlds.pop_first().filter(|_| worlds.is_empty()),
        };
        let (prefix, name) = chosen.ok_or_else(|| {
            usage(format!("the recipe's worlds are: {prefixes}"), "name one of them with --world")
        })?;
        let top = folder_of(recipe);
        let folder = top.join(FOLDER);
        let recipe = as_argument(recipe);
        Ok(Self { host, scratch, prefix, top, folder, name, recipe, findings: Vec::new() })
    }

    /// The bytes of the lock, if there is one.
    fn stored(&self) -> Result<Option<Vec<u8>>> {
        read_optional(&self.folder.join(&self.name))
    }

    /// The files of a request. The same `wish` on the same lock gives the same result.
    fn request(
        &self,
        sections: BTreeMap<String, Option<Mask>>,
        wish: &[u8],
        has_other_seed: bool,
    ) -> Result<Memory> {
        let mut hasher = blake3::Hasher::new();
        // A checkout may have changed the line endings.
        let mut stored = self.stored()?.unwrap_or_default();
        stored.retain(|&byte| byte != b'\r');
        hasher.update(&stored).update(wish).update(&encoded(&sections));
        let hash = hasher.finalize();
        let seed = hash.as_bytes().first_chunk().map(|&bytes| u32::from_le_bytes(bytes));
        let (token, seed) = (hash.to_string(), seed.filter(|_| has_other_seed));
        let mut files = Memory::default();
        files.insert(&self.name, encoded(&Request { token, seed, sections }));
        Ok(files)
    }

    /// Builds the world with a request, and surveys it. There is nothing if the build fails.
    fn build(&mut self, files: Memory, earlier: Option<&Watch>) -> Result<Option<(Survey, Watch)>> {
        let mut host = self.host.clone().requesting(files, earlier);
        let [survey, storing] = [Request::SURVEY_STEP, Request::STORING_STEPS]
            .map(|ending| format!("{}{ending}", self.prefix));
        for step in host.outline()?.steps {
            if step.name == survey || step.name.starts_with(&storing) {
                host = host.step(step.name);
            }
        }
        let (report, watch) = host.build_watched();
        if !report.ok {
            self.findings.extend(report.diagnostics.into_iter().filter(Diagnostic::is_error));
            return Ok(None);
        }
        let bytes = read_file(&self.scratch.path().join(&self.name), &self.name)?;
        Ok(Some((postcard::from_bytes(&bytes).expect("this build wrote the survey"), watch)))
    }

    /// Ends a command whose `text` tells the differences. With `apply`, the `change` is written.
    /// With `has_other_ids`, the modder's files mean the new lock's IDs from now on.
    fn conclude(
        &self,
        mut text: String,
        differences: &Differences,
        change: &Watch,
        apply: bool,
        has_other_ids: bool,
    ) -> Result<Reply> {
        let copy = if apply { self.keep_old(has_other_ids)? } else { None };
        if !apply {
            text += "\nNothing was changed.\nNext: run this again with --apply.";
        } else if let Err(error) = change.write_locks() {
            copy.iter().for_each(|copy| drop(std::fs::remove_file(copy)));
            return Err(error);
        } else {
            if has_other_ids {
                self.retire_ids()?;
            }
            text += &format!("\nThe lock {FOLDER}/{} was written.", self.name);
            if copy.is_some() {
                text += &format!(" `icbm-run lock undo {}` brings back the old one.", self.recipe);
            }
            text += "\nNext: build the recipe.";
        }
        let reply = Reply::default().with("applied", apply).with("differences", differences);
        let copy = copy.map(|copy| copy.display().to_string());
        Ok(reply.with("lock", format!("{FOLDER}/{}", self.name)).with("copy", copy).saying(text))
    }
}

fn encoded(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("a request is plain data")
}

/// The pixels that `--area` names.
fn area(text: &str, map: Size) -> Result<Mask> {
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    let mask = if let Ok(&[left, top, width, height]) = numbers.as_deref() {
        let (columns, rows) = (left..left.saturating_add(width), top..top.saturating_add(height));
        Mask::from_fn(map, |x, y| columns.contains(&x) && rows.contains(&y))
    } else if Path::new(text).is_file() {
        let picture = Mask::decode(&read_file(Path::new(text), text)?, 127);
        picture.map_err(|error| error.in_file(text))?.resize(map)
    } else {
        let remedy =
            "write LEFT,TOP,WIDTH,HEIGHT in pixels, as in 300,120,80,60, or a picture's path";
        return Err(usage(format!("the area `{text}` is neither four numbers nor a file"), remedy));
    };
    if mask.count() == 0 {
        let message = format!("the area `{text}` has no pixel of the map, which is {map}");
        return Err(usage(
            message,
            "count from 0,0 at the top left; in a picture, paint the area white",
        ));
    }
    Ok(mask)
}

fn all_sections() -> BTreeMap<String, Option<Mask>> {
    SECTIONS.into_iter().map(|section| (section.to_owned(), None)).collect()
}

/// The sections that are asked to be decided anew, each with its area.
fn sections(arguments: &AnewArguments, map: Size) -> Result<BTreeMap<String, Option<Mask>>> {
    if arguments.everything {
        return Ok(all_sections());
    }
    let area = arguments.area.as_deref().map(|text| area(text, map)).transpose()?;
    // In an area, places that overlap the old ones keep their IDs, and the land keeps its owners.
    let somewhere = || Some(area.clone().unwrap_or_else(|| Mask::new(map).invert()));
    let usual = [Stage::Heights, Stage::Provinces, Stage::States, Stage::Names];
    let stages = if arguments.stage.is_empty() { &usual[..] } else { &arguments.stage[..] };
    let mut sections = BTreeMap::new();
    for stage in stages {
        let (section, area) = match stage {
            Stage::Heights => ("heights", area.clone()),
            Stage::Climate => ("climate", area.clone()),
            Stage::Rivers => ("rivers", area.clone()),
            Stage::Terrain => ("terrain", area.clone()),
            Stage::Population => ("population", area.clone()),
            Stage::Provinces => ("provinces", somewhere()),
            Stage::Names => ("names", somewhere()),
            Stage::States if stages.contains(&Stage::Countries) => continue,
            Stage::States => ("politics", somewhere()),
            Stage::Countries if area.is_none() => ("politics", None),
            Stage::Countries => {
                let remedy = "leave out --area, or paint the borders that you want";
                return Err(usage("countries can only be decided anew on the whole map", remedy));
            }
        };
        sections.insert(section.to_owned(), area);
    }
    Ok(sections)
}

fn anew(bench: &mut Workbench, arguments: &AnewArguments) -> Result<Option<Reply>> {
    let Some((before, _)) = bench.build(Memory::default(), None)? else { return Ok(None) };
    if bench.stored()?.is_none() {
        let error = Diagnostic::error("LOCK_MISSING", "this world has no lock yet");
        return Err(error.remedy("build the recipe first, with the same --set"));
    }
    let (sections, attempt) = (sections(arguments, before.ids.size())?, arguments.attempt);
    let files =
        bench.request(sections, &attempt.unwrap_or(1).to_le_bytes(), !arguments.everything)?;
    let Some((after, change)) = bench.build(files, None)? else { return Ok(None) };
    let differences = before.differences(&after)?;
    let text = match differences.lines().join("\n") {
        lines if lines.is_empty() => "Every ID, outline, name and owner stays.".to_owned(),
        lines if arguments.apply => format!("This has changed:\n{lines}"),
        lines => format!("This would change:\n{lines}"),
    };
    bench.conclude(text, &differences, &change, arguments.apply, false).map(Some)
}

fn from(bench: &mut Workbench, arguments: &FromArguments) -> Result<Option<Reply>> {
    let opened = Target::alone(&arguments.built, None).open()?;
    let folders = ModFolders { top: &opened.top, bases: Vec::new(), documents: None, file: None };
    let built = opened.game.survey(&folders)?;
    let bytes = encoded(&built);
    let mut files = bench.request(all_sections(), &bytes, false)?;
    files.insert(&format!("{}{}", bench.name, Request::MOD_ENDING), bytes);
    let Some((_, change)) = bench.build(files, None)? else { return Ok(None) };
    // The lock gets the mod's world. The next build works today's sources into it, as any edit.
    let Some((next, _)) = bench.build(Memory::default(), Some(&change))? else { return Ok(None) };
    let differences = built.differences(&next)?;
    let count = built.provinces.len();
    if (differences.provinces.moved.len() + differences.provinces.gone.len()) * 2 > count {
        let message = format!(
            "the recipe's land is so unlike the mod's that most of its {count} IDs would be lost"
        );
        let remedy = "use the `seed` and the land picture of that build, or name another mod";
        return Err(Diagnostic::error("LOCK_MOD_UNFIT", message).remedy(remedy));
    }
    let text = match differences.lines().join("\n") {
        lines if lines.is_empty() => format!(
            "With this lock, a build keeps every ID, outline, name and owner of the mod's {count} provinces."
        ),
        lines => format!("With this lock, a build differs from the mod only in this:\n{lines}"),
    };
    bench.conclude(text, &differences, &change, arguments.apply, true).map(Some)
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let world = match &arguments.action {
        Action::Anew(arguments) => &arguments.world,
        Action::From(arguments) => &arguments.world,
        Action::Undo(world) => world,
    };
    let mut bench = Workbench::open(world)?;
    let reply = match &arguments.action {
        Action::Anew(arguments) => anew(&mut bench, arguments)?,
        Action::From(arguments) => from(&mut bench, arguments)?,
        Action::Undo(_) => Some(copies::undo(&bench)?),
    };
    let failure = || Reply::new(bench.findings).saying("The lock was not changed.");
    Ok(reply.unwrap_or_else(failure).quoting_from(folder_of(&world.recipe.file)))
}
