//! The mod that a command works on: its folder, the layers beneath it, its game and its policy.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Map, Value};

use super::house_rules::{self, Verdict};
use super::recipe::{folder_of, recipe_at};
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::path::as_argument;
use crate::files::{Edits, Folder, Policy, Source, commit};
use crate::games::{self, CheckOptions, Game, ModFolders, Outcome};
use crate::install::places;
use crate::view::navigator::{Inspection, page};

/// Reads the value of `--game`.
pub(super) fn game_parser() -> impl TypedValueParser<Value = &'static dyn Game> {
    PossibleValuesParser::new(games::all().into_iter().map(|game| game.title().key))
        .map(|key| games::named(&key).expect("each possible value is a game's key"))
}

#[derive(Clone, clap::Args)]
pub(super) struct Target {
    /// A mod's folder, or an ICBM map file
    pub path: PathBuf,

    /// The folder of the game, or of a mod that this mod needs. It is only read. Repeat --base for each folder, with the game last [default: found in Steam]
    #[arg(long = "base", value_name = "DIR")]
    pub bases: Vec<PathBuf>,

    /// Do not search Steam for the game and for the mods that this mod needs
    #[arg(long)]
    pub no_discover: bool,

    /// The mod's game. Give it only if icbm-run cannot detect it from the files
    #[arg(long, value_parser = game_parser())]
    pub game: Option<&'static dyn Game>,
}

/// A [`Target`] whose folders are open.
pub(super) struct Opened {
    pub game: &'static dyn Game,
    /// The mod's top folder.
    pub root: PathBuf,
    /// The file in it that was named, if one was.
    pub file: Option<String>,
    pub top: Folder,
    pub bases: Vec<Folder>,
    /// Notes on which bases were found, and on any interrupted rewrite that was recovered.
    pub notes: Vec<Diagnostic>,
}

pub(super) fn open_folder(path: &Path, label: &str) -> Result<Folder> {
    if !path.is_dir() {
        let what = if path.exists() { "is a file, not a folder" } else { "does not exist" };
        return Err(Diagnostic::error("USAGE_PATH", format!("`{}` {what}", path.display()))
            .remedy("check the spelling, and put quotes around a path that has spaces"));
    }
    Folder::open(path, label)
}

/// Opens a folder whose files are labelled with its path, so that findings show which copy of a
/// game was read.
fn open_labelled(path: &Path) -> Result<Folder> {
    open_folder(path, path.display().to_string().replace('\\', "/").trim_end_matches('/'))
}

fn open_bases(bases: &[PathBuf]) -> Result<Vec<Folder>> {
    let open = |base: &PathBuf| {
        let folder = open_labelled(base)?;
        commit::require_settled(&folder).map(|()| folder)
    };
    bases.iter().map(open).collect()
}

/// The mod that a path on the command line means.
struct Location {
    root: PathBuf,
    /// For a map file: its game, and its path in the mod.
    map: Option<(&'static dyn Game, String)>,
}

impl Location {
    fn of(path: &Path) -> Self {
        if !path.is_file() {
            return Self { root: path.to_owned(), map: None };
        }
        for game in games::all() {
            if let Some((root, file)) = game.locate_map_file(path) {
                return Self { root, map: Some((game, file)) };
            }
        }
        Self { root: folder_of(path), map: None }
    }
}

/// The top folder of the mod that holds a file.
pub(super) fn mod_folder_of(file: &Path) -> PathBuf {
    Location::of(file).root
}

/// Finds a game that can create a map in an empty folder, with an operation whose kind passes
/// `is_wanted`.
pub(super) fn creator(is_wanted: &dyn Fn(&str) -> bool) -> Option<&'static dyn Game> {
    let kind = |game: &dyn Game| game.rewriter()?.creating_operation();
    games::all().into_iter().find(|&game| kind(game).is_some_and(is_wanted))
}

impl Target {
    pub fn new(
        path: &Path,
        bases: Vec<PathBuf>,
        no_discover: bool,
        game: Option<&'static dyn Game>,
    ) -> Self {
        Self { path: path.to_owned(), bases, no_discover, game }
    }

    /// A mod with nothing beneath it.
    pub fn alone(path: &Path, game: Option<&'static dyn Game>) -> Self {
        Self { path: path.to_owned(), bases: Vec::new(), no_discover: true, game }
    }

    /// A mod over these bases. With no bases, it is over its game, if that is found.
    pub fn at(path: PathBuf, bases: Vec<PathBuf>) -> Self {
        Self { path, bases, no_discover: false, game: None }
    }

    pub fn open(&self) -> Result<Opened> {
        self.open_for(&Value::Null)
    }

    /// Opens the mod for a request. A request that creates a world identifies the game, even if
    /// there is no map yet.
    pub fn open_for(&self, request: &Value) -> Result<Opened> {
        let Location { root, map } = Location::of(&self.path);
        let top = open_folder(&root, "")?;
        let mut bases = open_bases(&self.bases)?;
        let mut notes = commit::recover(&root)?;
        let operations = request["operations"].as_array().map_or(&[][..], Vec::as_slice);
        let is_requested =
            |kind: &str| operations.iter().any(|operation| operation["kind"] == kind);
        let game = self.game()?.or_else(|| creator(&is_requested)).ok_or_else(|| self.no_map())?;
        if bases.is_empty()
            && !self.no_discover
            && let Some(hints) = Settings::load()?.hints()
        {
            bases = open_bases(&places::find(game, &hints).bases(&root, &mut notes))?;
        }
        Ok(Opened { game, root, file: map.map(|map| map.1), top, bases, notes })
    }

    /// Finds the game from `--game`, or else from the map file, the mod or one of its bases.
    pub fn game(&self) -> Result<Option<&'static dyn Game>> {
        let Location { root, map } = Location::of(&self.path);
        if let Some(game) = self.game.or(map.map(|map| map.0)) {
            return Ok(Some(game));
        }
        for folder in std::iter::once(&root).chain(&self.bases) {
            if let Some(game) = games::detect(&open_folder(folder, "")?)? {
                return Ok(Some(game));
            }
        }
        Ok(None)
    }

    fn no_map(&self) -> Diagnostic {
        let recipe = recipe_at(self.path.clone());
        let remedy = match recipe.file == self.path {
            true => {
                "give the mod's top folder, which has `map` or `Maps` in it, or add --game".into()
            }
            false => format!(
                "this is a recipe's folder. To check or inspect its map, build it and give the built mod, {}. \
                 To change the map with the mouse, run `icbm-run {} --serve` and open the tab Edit",
                as_argument(&recipe.default_out),
                super::recipe_argument(&self.path)
            ),
        };
        let message = format!("`{}` contains no map of a supported game", self.path.display());
        Diagnostic::error("USAGE_GAME", message).remedy(remedy)
    }
}

impl Opened {
    /// The mod and its bases, as a game takes them.
    pub fn folders(&self) -> ModFolders<'_> {
        let bases = self.bases.iter().map(|base| base as &dyn Source).collect();
        ModFolders { top: &self.top, bases, documents: None, file: self.file.as_deref() }
    }

    /// The folder that a check reads for the game's folder in Documents, since the game's settings
    /// may send its generated files elsewhere.
    fn output_folder(&self, documents: PathBuf) -> PathBuf {
        let moved = self.game.adopter().and_then(|adopter| adopter.output_folder(&documents).ok());
        moved.filter(|folder| folder.is_dir()).unwrap_or(documents)
    }

    /// The game's folder in Documents, if a check is to read it.
    fn documents(&self, flags: &CheckFlags) -> Result<Option<Folder>> {
        if let Some(named) = &flags.documents {
            let folder = self.output_folder(self.game.title().existing_in_documents(named));
            return open_folder(&folder, "Documents").map(Some);
        }
        let settings = Settings::load()?;
        let found = settings.hints().and_then(|hints| places::find(self.game, &hints).documents);
        let known: Vec<_> =
            settings.roots.get("documents").cloned().into_iter().chain(found).collect();
        let usual = self.game.default_documents(&self.root, &known);
        usual.map(|folder| self.output_folder(folder)).as_deref().map(open_labelled).transpose()
    }

    pub fn check(&self, flags: &CheckFlags, references: bool) -> Result<Outcome> {
        let documents = self.documents(flags)?;
        let documents = documents.as_ref().map(|folder| folder as &dyn Source);
        let options = CheckOptions { references, release: flags.release };
        self.game.check(&ModFolders { documents, ..self.folders() }, options)
    }

    /// Runs the mod's house rules, unless the flags say not to.
    pub fn house_rules(&self, flags: &CheckFlags) -> Verdict {
        if flags.no_rules {
            return Verdict::default();
        }
        let run = house_rules::runner(self.game, &self.root, self.file.as_deref(), &self.bases);
        run(&Edits::default())
    }

    /// What the house rules find after a change, and did not find before it.
    pub fn gained_house_findings(
        &self,
        versions: &[Edits; 2],
        report: &Map<String, Value>,
    ) -> Vec<Diagnostic> {
        let run = house_rules::runner(self.game, &self.root, self.file.as_deref(), &self.bases);
        house_rules::gained(&*run, &self.top, versions, report)
    }

    /// Answers a request. Also says how many findings `policy` silenced, if a check ran.
    pub fn inspect(
        &self,
        flags: &CheckFlags,
        request: Map<String, Value>,
        policy: &Policy,
    ) -> Result<(Inspection, Option<usize>)> {
        let (documents, mut silenced) = (self.documents(flags)?, None);
        let documents = documents.as_ref().map(|folder| folder as &dyn Source);
        let mut inspection = self.game.inspect(
            &ModFolders { documents, ..self.folders() },
            CheckOptions { release: flags.release, ..CheckOptions::default() },
            request,
            &mut |findings| {
                let house = self.house_rules(flags);
                findings.extend(house.findings);
                silenced = Some(policy.apply(findings));
                findings.extend(house.notes);
            },
        )?;
        let bases = self.bases.iter().enumerate().map(|(at, base)| match at {
            0 => (base.label(""), "@base".to_owned()),
            _ => (base.label(""), format!("@base{}", at + 1)),
        });
        let in_documents = documents.map(|folder| (folder.label(""), "@documents".to_owned()));
        for (folder, root) in bases.chain(in_documents) {
            for file in inspection.files.iter_mut().filter(|file| file.0.ends_with(".html")) {
                page::hide_folder(&mut file.1, folder.trim_end_matches('/'), &root);
            }
        }
        Ok((inspection, silenced))
    }
}

/// The flags of the check that `check` and `inspect` both run.
#[derive(Default, clap::Args)]
pub(super) struct CheckFlags {
    /// For an ICBM map that you want to publish: report anything unfinished as an error
    #[arg(long)]
    release: bool,

    /// Do not run house rules, which are the extra checks that the mod and its libraries define
    #[arg(long)]
    pub no_rules: bool,

    /// Your Documents folder, or the game's folder in it. Files there can override the mod's files [default: the one that contains the mod]
    #[arg(long, value_name = "DIR")]
    pub documents: Option<PathBuf>,
}

/// The flags that choose which findings are reported.
#[derive(Default, clap::Args)]
pub(super) struct IgnoreFlags {
    /// Do not report findings with this code. `*` matches any text. A mod can also list codes in the file icbm-run.ignore
    #[arg(long, value_name = "CODE")]
    ignore: Vec<String>,

    /// Also report the findings that the mod's icbm-run.ignore file and its baseline hide
    #[arg(long)]
    all: bool,
}

impl IgnoreFlags {
    pub fn policy(&self, top: &dyn Source, with_baseline: bool) -> Result<Policy> {
        self.policy_with(top, &Verdict::default(), with_baseline)
    }

    /// The same for a mod that has house rules, whose codes may be named too.
    pub fn policy_with(
        &self,
        top: &dyn Source,
        house: &Verdict,
        with_baseline: bool,
    ) -> Result<Policy> {
        let rules = house.with_built_in_rules();
        let mut policy =
            if self.all { Policy::default() } else { Policy::of_mod(top, &rules, with_baseline)? };
        for entry in &self.ignore {
            policy
                .silence(entry, &rules)
                .map_err(|error| Diagnostic { code: "USAGE".into(), ..error })?;
        }
        Ok(policy)
    }
}
