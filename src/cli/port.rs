//! `icbm-run init --from`: a project whose world is an existing map.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use super::target::Target;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::files::{Entry, Memory, Source, Text, lua_string, path, read_file};
use crate::games::{Game, ModFolders, porting};
use crate::world::import::azgaar::Export;
use crate::world::{Frame, is_free_tag};

/// The file in which a ported mod lists the tags that it had to replace, each as `NOW = WAS`.
const FORMER_TAGS: &str = "FORMER-TAGS.txt";

const RECIPE: &str = r#"-- An existing map, ported to another game. If this folder is MyMap, build it with:  icbm-run MyMap
-- The build says what had to change. To list each place:  icbm-run show MyMap world.ported
local export = require "export"
local world = require "world"

local mine = world.declare {
  -- A copy of the map. Edit it or put a newer one in its place, and the world's lock keeps the IDs.
  from = {from},
  width = {width},
  height = {height},
  -- The degrees at the edges. They decide the climate, and where the map lies on a globe.
  crop = {crop},
  -- Land without an owner stays so. To give it to the nearest country:
  -- unowned = "nearest",
  -- To change names, owners and values, write a table with `icbm-run places build.lua --to places.csv`.
  -- places = "places.csv",
}

export.{game} {
  world = mine,
  name = option("name", {name}),
}
"#;

/// A source that keeps a copy of each file that is read, so that a project gets only the map of a
/// mod, and not its music and portraits.
struct Copying<'a> {
    source: &'a dyn Source,
    /// The folder of the project for the copies.
    folder: String,
    copies: &'a Mutex<Memory>,
}

impl Source for Copying<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        self.source.find(path)
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let bytes = self.source.read(path)?;
        if let Some((bytes, entry)) = bytes.clone().zip(self.source.find(path)?) {
            lock(self.copies).insert(&path::join(&self.folder, &entry.path), bytes);
        }
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        self.source.list(folder)
    }

    fn label(&self, path: &str) -> String {
        self.source.label(path)
    }
}

/// What a project needs to know of its map.
struct Origin {
    files: Memory,
    /// The Lua value of the setting `from`.
    setting: String,
    title: Option<String>,
    frame: Frame,
}

fn of_export(file: &Path) -> Result<Origin> {
    let label = file.display().to_string();
    let bytes = read_file(file, &label)?;
    let export = Export::parse(&bytes).map_err(|error| error.or_in_file(label))?;
    let mut files = Memory::default();
    files.insert("source.json", bytes);
    Ok(Origin {
        files,
        setting: "\"source.json\"".into(),
        title: export.title(),
        frame: export.frame(),
    })
}

/// The entries of the setting `tags`. Each country gets the tag that it had before an earlier port, if
/// the game allows that, or else keeps a tag that only another game reserves.
fn tag_entries(game: &dyn Game, tags: &[&str], former_tags: &str) -> Vec<String> {
    let (mut taken, mut entries) = (BTreeSet::from_iter(tags.iter().copied()), Vec::new());
    for &tag in tags {
        let mut pairs = former_tags.lines().filter_map(|line| line.split_once('='));
        let former = pairs.find(|pair| pair.0.trim() == tag).map(|pair| pair.1.trim());
        let chosen = match former {
            Some(former) if game.allows_tag(former) && taken.insert(former) => former,
            _ if game.allows_tag(tag) && !is_free_tag(tag) => tag,
            _ => continue,
        };
        entries.push(format!("[{}] = {}", lua_string(tag), lua_string(chosen)));
    }
    entries
}

fn of_mod(game: &dyn Game, target: &Target, notes: &mut Vec<Diagnostic>) -> Result<Origin> {
    let (opened, copies) = (target.open()?, Mutex::default());
    notes.extend(opened.notes.iter().cloned());
    let ModFolders { top, bases, file, .. } = opened.folders();
    let former_tags = Text::from_bytes(top.read(FORMER_TAGS)?.unwrap_or_default()).content;
    let top = Copying { source: top, folder: "source".into(), copies: &copies };
    let copying = |(nth, source)| Copying { source, folder: format!("base{nth}"), copies: &copies };
    let copied: Vec<_> = (1..).zip(bases).map(copying).collect();
    let bases = copied.iter().map(|base| base as &dyn Source).collect();
    let map = porting::read_mod(&ModFolders { top: &top, bases, documents: None, file })?;
    let files: Memory = std::mem::take(&mut lock(&copies));
    let (mut fields, mut folders) = (Vec::new(), Vec::new());
    for base in &copied {
        folders.extend(files.find(&base.folder)?.map(|_| lua_string(&base.folder)));
    }
    fields.extend((!folders.is_empty()).then(|| format!("base = {{ {} }}", folders.join(", "))));
    fields.extend(file.map(|file| format!("map = {}", lua_string(file))));
    let tags = Vec::from_iter(map.countries.iter().filter_map(|country| country.tag.as_deref()));
    let tags = tag_entries(game, &tags, &former_tags);
    fields.extend((!tags.is_empty()).then(|| format!("tags = {{ {} }}", tags.join(", "))));
    let setting = match fields.is_empty() {
        true => "\"source\"".into(),
        false => format!("{{ path = \"source\", {} }}", fields.join(", ")),
    };
    Ok(Origin { files, setting, title: map.title, frame: map.frame })
}

/// The files of a project that ports a mod or an export to a game.
pub(super) fn project(
    game: &dyn Game,
    from: &Target,
    notes: &mut Vec<Diagnostic>,
) -> Result<Memory> {
    let Origin { mut files, setting, title, frame } = match from.path.to_string_lossy() {
        name if porting::is_export(&name) => of_export(&from.path)?,
        _ => of_mod(game, from, notes)?,
    };
    let (Frame { west, east, north, south, .. }, size) = (frame, game.nearest_size(frame.size));
    let crop = format!("{{ west = {west}, east = {east}, north = {north}, south = {south} }}");
    // The games' descriptors cannot hold every sign that a title may have.
    let is_plain = |letter: &char| letter.is_alphanumeric() || " -',.:!&()".contains(*letter);
    let title: String = title.unwrap_or_default().replace(char::is_whitespace, " ");
    let title: String = title.chars().filter(is_plain).collect();
    let title = Some(title.trim()).filter(|title| !title.is_empty()).unwrap_or("My World");
    let recipe = RECIPE
        .replace("{width}", &size.width.to_string())
        .replace("{height}", &size.height.to_string())
        .replace("{crop}", &crop)
        .replace("{game}", game.title().key)
        .replace("{name}", &lua_string(title))
        .replace("{from}", &setting);
    files.insert("build.lua", recipe.into_bytes());
    Ok(files)
}
