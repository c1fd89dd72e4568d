//! Reads, checks and rewrites the map of a mod, without Lua.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::house_rules::{self, CheckedMod};
use crate::diagnostic::{Diagnostic, Key, Result};
use crate::engine::Built;
use crate::files::{Edits, Folder, Policy, Source, commit, parse_json};
use crate::games::map_editor::{Change, ModPlace};
use crate::games::{self, CheckOptions, Game, InPlace, ModFolders, Outcome};
use crate::raster::Labels;
use crate::versions;

/// A mod of any game that icbm-run knows. Each call reads its files anew.
pub struct Mod {
    game: &'static dyn Game,
    root: PathBuf,
    bases: Vec<PathBuf>,
}

/// The folders of one call. A `Folder` remembers its listings, so it cannot serve a later call.
struct Opened {
    top: Folder,
    bases: Vec<Folder>,
}

/// A mod's map, as the game would load it.
#[derive(Clone, Debug)]
pub struct Map {
    kinds: Vec<(&'static str, Vec<Record>)>,
    cells: Option<Labels>,
    /// By cell: the position of its record in the first kind.
    of_cell: Vec<Option<usize>>,
}

/// A province, a state, a region or another part of a map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// Its ID, or the name that the mod's files call it by.
    pub key: Key,
    /// The name that players see. It is empty if the mod gives none apart from the key.
    pub name: String,
    /// The keys of its parts, such as the provinces of a state.
    pub members: Vec<Key>,
    values: BTreeMap<String, Vec<String>>,
}

/// What a rewrite did, or would do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewrite {
    /// Whether there was no error. Otherwise nothing was written.
    pub ok: bool,
    /// Every finding.
    pub diagnostics: Vec<Diagnostic>,
    /// What changed, in lines for people.
    pub meaning: Vec<String>,
    /// The paths of the files that changed.
    pub files: Vec<String>,
}

fn open_folder(path: &Path, label: &str) -> Result<Folder> {
    if !path.is_dir() {
        let message = format!("`{}` is not a folder", path.display());
        return Err(Diagnostic::error("USAGE_PATH", message).remedy("name a mod's top folder"));
    }
    Folder::open(path, label)
}

impl Opened {
    fn new(root: &Path, bases: &[PathBuf]) -> Result<Self> {
        let (top, mut opened) = (open_folder(root, "")?, Vec::new());
        commit::recover(root)?;
        for base in bases {
            let label = base.display().to_string().replace('\\', "/");
            let base = open_folder(base, label.trim_end_matches('/'))?;
            commit::require_settled(&base)?;
            opened.push(base);
        }
        Ok(Self { top, bases: opened })
    }

    fn folders(&self) -> ModFolders<'_> {
        let bases = self.bases.iter().map(|base| base as &dyn Source).collect();
        ModFolders { top: &self.top, bases, documents: None, file: None }
    }
}

impl Mod {
    /// Opens the mod in a folder, and tells its game from its files.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_over(folder.as_ref(), &[])
    }

    /// The same over read-only `bases`, lowest last: the mods that it needs, and the game's folder.
    pub fn open_over(folder: &Path, bases: &[&Path]) -> Result<Self> {
        let bases: Vec<PathBuf> = bases.iter().map(|base| base.to_path_buf()).collect();
        let opened = Opened::new(folder, &bases)?;
        let mut game = games::detect(&opened.top)?;
        for base in &opened.bases {
            game = game.or(games::detect(base)?);
        }
        let game = game.ok_or_else(|| {
            let message = format!("`{}` contains no map of a supported game", folder.display());
            Diagnostic::error("USAGE_GAME", message).remedy("name the mod's top folder")
        })?;
        Ok(Self { game, root: folder.to_owned(), bases })
    }

    /// The game's key, as `--game` takes it.
    pub fn game(&self) -> &'static str {
        self.game.title().key
    }

    /// Reads the map.
    pub fn load(&self) -> Result<Map> {
        let opened = Opened::new(&self.root, &self.bases)?;
        let (snapshot, mut kinds) = (self.game.snapshot(&opened.folders())?, Vec::new());
        for kind in snapshot.kinds {
            kinds.push((kind.name, kind.records.into_iter().map(Record::new).collect()));
        }
        Ok(Map { kinds, cells: snapshot.cells, of_cell: snapshot.of_cell })
    }

    /// Finds what is wrong with the map, less what the mod's ignore list and baseline hide. The house
    /// rules in the mod's folder run too.
    pub fn check(&self) -> Result<Vec<Diagnostic>> {
        let opened = Opened::new(&self.root, &self.bases)?;
        let mut findings = self.game.check(&opened.folders(), CheckOptions::default())?.findings;
        let (root, bases, edits) = (&self.root, &self.bases, &Edits::default());
        let checked = CheckedMod { game: self.game(), root, file: None, bases, edits };
        let mut house = house_rules::check(root, Some(&checked));
        findings.append(&mut house.findings);
        let policy = Policy::of_mod(&opened.top, &[], true)?;
        policy.apply(&mut findings);
        policy.apply_to_remarks(&mut house.notes);
        Diagnostic::gather(&mut findings);
        findings.append(&mut house.notes);
        Ok(findings)
    }

    /// Applies the operations of a request, all or none. `request` is JSON, as the command
    /// `rewrite` takes it, and the files that it names are read from the mod. The command `undo`
    /// takes the change back.
    pub fn rewrite(&self, request: &str) -> Rewrite {
        self.run(request, false).unwrap_or_else(Rewrite::refusal)
    }

    /// Says what [`Self::rewrite`] would do, and writes nothing.
    pub fn plan(&self, request: &str) -> Rewrite {
        self.run(request, true).unwrap_or_else(Rewrite::refusal)
    }

    /// A game that has no `Rewriter` takes the operations of its map editor.
    fn edit(&self, bases: Vec<Folder>, request: &Json, dry_run: bool) -> Result<Outcome> {
        let open = self.game.map_editor().ok_or_else(|| {
            let message = format!("a request cannot change a map of {}", self.game.title().name);
            Diagnostic::error("USAGE_GAME", message).remedy("open and edit the map in a recipe")
        })?;
        let operations = request["operations"].as_array().ok_or_else(|| {
            Diagnostic::error("USAGE_REQUEST", "the request has no list of `operations`")
                .remedy("write `{ \"operations\": [ … ] }`")
        })?;
        let mut map = open(ModPlace { root: self.root.clone(), file: None, bases })?;
        map.load()?;
        let (mut changes, mut warnings) = (Vec::new(), Vec::new());
        for operation in operations {
            let word = |name: &str| operation[name].as_str().unwrap_or_default();
            let title = format!("{}: {}{}", word("kind"), word("region"), word("name"));
            let change = Change::new(title, vec![operation.clone()]);
            warnings.extend(map.apply(&change)?);
            changes.push(change);
        }
        let mut outcome = map.finish(&changes, (!dry_run).then_some("rewrite"));
        warnings.retain(|warning| !outcome.findings.contains(warning));
        outcome.findings.append(&mut warnings);
        Ok(outcome)
    }

    fn run(&self, request: &str, dry_run: bool) -> Result<Rewrite> {
        let request: Json = parse_json(request.as_bytes())?;
        if Built::holding(&self.root)?.is_some() {
            let message = "a build wrote this mod, and the next one would undo the change";
            let remedy = "change its recipe, or copy the mod without `.icbm-run` and edit the copy";
            return Err(Diagnostic::error("OUTPUT_BUILT", message).remedy(remedy));
        }
        let opened = Opened::new(&self.root, &self.bases)?;
        let outcome = match self.game.rewriter() {
            Some(rewriter) => rewriter.rewrite(&InPlace {
                root: &self.root,
                bases: &opened.folders().bases,
                inputs: &opened.top,
                dry_run,
                title: "rewrite".to_owned(),
                request: &request,
            }),
            None => self.edit(opened.bases, &request, dry_run)?,
        };
        let texts = |name: &str, pointer: &str| -> Vec<String> {
            let items = outcome.fields.get(name).and_then(Json::as_array).into_iter().flatten();
            items.filter_map(|item| Some(item.pointer(pointer)?.as_str()?.to_owned())).collect()
        };
        let (meaning, files) = (texts("meaning", ""), texts("files", "/path"));
        let ok = !outcome.findings.iter().any(Diagnostic::is_error);
        Ok(Rewrite { ok, diagnostics: outcome.findings, meaning, files })
    }
}

impl Rewrite {
    fn refusal(error: Diagnostic) -> Self {
        Self { ok: false, diagnostics: vec![error], meaning: Vec::new(), files: Vec::new() }
    }
}

impl Map {
    /// The records of one kind, such as `"state"`, in the order of their keys. It is an error if
    /// the game has no such kind.
    pub fn records(&self, kind: &str) -> Result<&[Record]> {
        let found = self.kinds.iter().find(|entry| entry.0 == kind);
        found.map(|entry| &entry.1[..]).ok_or_else(|| {
            let kinds: Vec<_> = self.kinds.iter().map(|entry| entry.0).collect();
            Diagnostic::error("USAGE_REQUEST", format!("the map has no kind of record `{kind}`"))
                .remedy(format!("use one of: {}", kinds.join(", ")))
        })
    }

    /// The width and the height in pixels, if the map has a picture that can be read.
    pub fn size(&self) -> Option<(u32, u32)> {
        self.cells.as_ref().map(|cells| (cells.size().width, cells.size().height))
    }

    /// The smallest record at a pixel, counted from the top left: a province, or else a region.
    pub fn at(&self, x: u32, y: u32) -> Option<&Record> {
        self.size().filter(|&(width, height)| x < width && y < height)?;
        let cell = self.cells.as_ref()?.get(x, y);
        self.kinds.first()?.1.get((*self.of_cell.get(cell as usize)?)?)
    }
}

impl Record {
    fn new(record: versions::Record) -> Self {
        let (mut facts, mut values) = (record.facts, BTreeMap::<String, Vec<String>>::new());
        if let Some((text, read)) = record.script {
            facts.extend(read(&text));
        }
        for (label, value) in facts.iter().filter_map(versions::Fact::as_texts) {
            if !value.is_empty() {
                values.entry(label).or_default().push(value);
            }
        }
        Self { key: record.key, name: record.name, members: record.members, values }
    }

    /// Its value of this name, such as `"owner"`. Of several, it is the last.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).last().map(String::as_str)
    }

    /// All its values of this name, such as `"cores"`.
    pub fn values(&self, name: &str) -> &[String] {
        self.values.get(name).map_or(&[], |values| values.as_slice())
    }
}
