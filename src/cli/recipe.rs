//! The recipe that a command names: its file, its output folder, and the flags that set up its host.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::settings::{Settings, parse_size};
use crate::diagnostic::Result;
use crate::{Host, Limits};

pub(super) const USUAL_RECIPE: &str = "build.lua";
/// Holds each recipe's output folder, unless another is named.
pub(super) const USUAL_OUT: &str = "build";
/// The file that marks an output folder.
pub(super) const OUTPUT_LIST: &str = ".icbm-run/outputs.json";

/// Which recipe, and what it may see.
#[derive(clap::Args)]
pub(super) struct Recipe {
    /// The Lua recipe, or a folder that has a build.lua
    #[arg(required = true, value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: Option<NamedRecipe>,

    /// The folder for the built mod [default: build/NAME, after the folder or file that you give]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    flags: HostFlags,
}

/// The flags that a build and the build before an install share.
#[derive(clap::Args)]
pub(super) struct HostFlags {
    /// The cache folder [default: the one that `icbm-run cache info` shows]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,

    /// Do not read or write the cache
    #[arg(long)]
    no_cache: bool,

    /// Fail if the build would change a world's lock file, which keeps its IDs and borders the same between builds
    #[arg(long)]
    locked: bool,

    /// Set one of the recipe's options. `icbm-run RECIPE --list` shows them
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub set: Vec<(String, String)>,

    /// Let the recipe read a folder as @NAME/...
    #[arg(long, value_name = "NAME=DIR", value_parser = pair)]
    pub root: Vec<(String, String)>,

    /// Do not let the recipe read the games that are installed on this computer
    #[arg(long, hide_short_help = true)]
    pub no_discover: bool,

    /// How many processor cores to use [default: all]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// The limit on the memory that one step's Lua code may use [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, hide_short_help = true)]
    max_memory: Option<u64>,

    /// The limit on the Lua instructions that one step may run [default: 2000000000]
    #[arg(long, value_name = "N", hide_short_help = true)]
    max_instructions: Option<u64>,

    /// The limit on the memory that one step's pictures and other large values may use [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, hide_short_help = true)]
    max_userdata: Option<u64>,

    /// The time limit for one step. Its Lua code may use a tenth of this time, and one Lua pattern search a hundredth [default: 1000]
    #[arg(long, value_name = "SECONDS", hide_short_help = true)]
    max_time: Option<u64>,
}

/// The folder that holds a recipe.
pub(super) fn folder_of(recipe: &Path) -> PathBuf {
    recipe
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
        .to_owned()
}

/// A recipe as the command line names it: by its file, or by a folder that has the usual one.
#[derive(Clone)]
pub(super) struct NamedRecipe {
    pub file: PathBuf,
    /// The default output folder, which is `build/` followed by the name that was given.
    pub default_out: PathBuf,
}

pub(super) fn recipe_at(path: PathBuf) -> NamedRecipe {
    let inner = Some(path.join(USUAL_RECIPE)).filter(|recipe| recipe.is_file());
    let folder_name = path.file_name().filter(|_| inner.is_some());
    let file = inner.unwrap_or_else(|| path.clone());
    let default_out =
        Path::new(USUAL_OUT).join(folder_name.or(file.file_stem()).unwrap_or_default());
    NamedRecipe { file, default_out }
}

/// A recipe's name. For `build.lua`, which any project may have, it is the name of the folder.
pub(super) fn name_of(recipe: &Path) -> PathBuf {
    let is_usual = recipe.file_name().is_some_and(|name| name.eq_ignore_ascii_case(USUAL_RECIPE));
    let folder = folder_of(recipe).canonicalize().ok().filter(|_| is_usual);
    folder.as_deref().and_then(Path::file_name).or(recipe.file_stem()).unwrap_or_default().into()
}

pub(super) fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("write a name, `=` and a value, without spaces")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Recipe {
    pub fn path(&self) -> &Path {
        self.recipe.as_ref().map_or(Path::new(""), |recipe| &recipe.file)
    }

    pub fn folder(&self) -> PathBuf {
        folder_of(self.path())
    }

    pub fn out(&self) -> PathBuf {
        let usual = self.recipe.as_ref().map(|recipe| &recipe.default_out);
        self.out.as_ref().or(usual).cloned().unwrap_or_default()
    }

    /// The granted roots that are the built mod's bases, with the lowest last.
    pub fn bases(&self) -> Result<Vec<PathBuf>> {
        let mut roots = Settings::load()?.roots;
        roots.extend(
            self.flags.root.iter().map(|(name, folder)| (name.to_lowercase(), folder.into())),
        );
        Ok(["base", "game"].into_iter().filter_map(|name| roots.remove(name)).collect())
    }

    pub fn host(&self) -> Result<Host> {
        self.flags.host(self.path(), &self.out())
    }
}

impl HostFlags {
    pub fn host(&self, recipe: &Path, out: &Path) -> Result<Host> {
        let mut settings = Settings::load()?;
        if self.no_discover {
            settings.discover = Some(false);
        }
        let usual = Limits::default();
        let size = |bytes| usize::try_from(bytes).unwrap_or(usize::MAX);
        let mut host = Host::new(recipe, out).locked(self.locked).limits(Limits {
            memory: self.max_memory.map_or(usual.memory, size),
            userdata: self.max_userdata.map_or(usual.userdata, size),
            time: self.max_time.map_or(usual.time, Duration::from_secs),
            instructions: self.max_instructions.unwrap_or(usual.instructions),
        });
        if !self.no_cache {
            host = host.cache(settings.cache(self.cache.as_deref())?);
        }
        if let Some(jobs) = self.jobs {
            // If the system refuses this many threads, rayon falls back on its default.
            drop(rayon::ThreadPoolBuilder::new().num_threads(jobs.get().min(256)).build_global());
            host = host.jobs(jobs);
        }
        host = settings.grant_roots(host, &self.root);
        Ok(self.set.iter().fold(host, |host, (name, value)| host.set(name, value)))
    }
}
