//! Finding and reading a map's files.

use std::collections::BTreeMap;

use super::{Map, MapFile, Side, condition, is_use};
use crate::diagnostic::Result;
use crate::files::path;
use crate::games::icbm::layers::{Found, Layers, Role, Use};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{Document, Format, Item, Page};

/// The most files that one map may read through `USE`.
const MAX_USED_FILES: usize = 256;

impl Side {
    const FORMATS: [(Self, Format); 6] = [
        (Self::Regions, Format::Regions),
        (Self::Defaults, Format::Defaults),
        (Self::Relocation, Format::Relocation),
        (Self::AiConfig, Format::AiConfig),
        (Self::Points, Format::Points),
        (Self::Centres, Format::Centres),
    ];
}

/// A path without its extension.
fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |parts| parts.0)
}

impl Map {
    /// Reads the map in `file`, and returns the search order that holds while it is played.
    pub fn load<'a>(layers: &Layers<'a>, file: &Found<'a>) -> Result<(Self, Layers<'a>)> {
        let mut layers = layers.clone();
        let mut map = Self::load_keywords(&layers, file, file.depth)?;
        if let Some(folder) = map.map_mod_folder(&layers)? {
            layers.mount(Role::MapMod, &folder);
            let depth = file.depth + usize::from(file.role > Role::MapMod);
            map = Self::load_keywords(&layers, file, depth)?;
        }
        for (side, format) in Side::FORMATS {
            if let Some((path, page)) = map.load_first(&layers, map.side_paths(side))? {
                map.sides.insert(side, MapFile::new(&path, Document::new(format, page)));
            }
        }
        let list = map.entry("Cities").and_then(|cities| cities.part("FromFile"));
        let paths = list.into_iter().flat_map(|list| [list.text_of("Generate From"), list.text(0)]);
        let found = map.load_first(&layers, paths.flatten().map(str::to_owned).collect())?;
        map.city_file = found.map(|(path, page)| MapFile::new(&path, page));
        Ok((map, layers))
    }

    /// The path of a source file in the map's `.virtual/SRC` folder.
    pub fn source_path(&self, name: &str) -> String {
        format!("{}.virtual/SRC/{name}", stem(self.path()))
    }

    /// Reads the map file, which is in the layer at `depth`, and the files that it reads with
    /// `USE`.
    fn load_keywords(layers: &Layers, file: &Found, depth: usize) -> Result<Self> {
        let mut map = Self {
            files: vec![MapFile::new(&file.path, file.document(Format::Map)?)],
            uses: BTreeMap::new(),
            markers: layers.markers()?,
            sides: BTreeMap::new(),
            city_file: None,
            added: BTreeMap::new(),
            unread: Vec::new(),
        };
        map.load_used(layers, 0, &mut vec![(depth, file.path.clone())])?;
        Ok(map)
    }

    /// The folder of the `MapSpecificMod`, unless the game skips it for lack of a valid info.txt.
    fn map_mod_folder<'a>(&self, layers: &Layers<'a>) -> Result<Option<Found<'a>>> {
        let Some(folder) = self.entry("MapSpecificMod").and_then(|entry| entry.text(0)) else {
            return Ok(None);
        };
        let is_valid = |info: &Found| {
            info.document(Format::Info).is_ok_and(|info| info.root().part("ICBM MOD").is_some())
        };
        let Some(info) = layers.file(&format!("{folder}/info.txt"))?.filter(is_valid) else {
            return Ok(None);
        };
        Ok(layers.copies(folder)?.into_iter().find(|copy| copy.depth == info.depth))
    }

    fn load_first(
        &mut self,
        layers: &Layers,
        paths: Vec<String>,
    ) -> Result<Option<(String, Page)>> {
        for path in paths {
            if let Some(found) = layers.file(&path)? {
                let page = found.page().map_err(|error| self.unread.push(error));
                return Ok(page.ok().map(|page| (found.path, page)));
            }
        }
        Ok(None)
    }

    /// `reading` is the stack of files being read, each as its layer and path, with this file last.
    fn load_used(
        &mut self,
        layers: &Layers,
        file: usize,
        reading: &mut Vec<(usize, String)>,
    ) -> Result<()> {
        let document = self.files[file].content.clone();
        let entries = condition::active(document.root(), &self.markers).0;
        for (nth, item) in entries.into_iter().filter(is_use).enumerate() {
            let Some(found) = used_file(layers, item, reading[reading.len() - 1].0)? else {
                continue;
            };
            let key = (found.depth, found.path.clone());
            if reading.contains(&key) || self.files.len() > MAX_USED_FILES {
                let message = match reading.contains(&key) {
                    true => format!("reading `{}` here would never end", found.path),
                    false => format!("the map reads over {MAX_USED_FILES} files with `USE`"),
                };
                self.unread.push(item.locate(rules::USE_LOOP.say(message)));
                continue;
            }
            let Ok(used) = found.document(Format::Map).map_err(|error| self.unread.push(error))
            else {
                continue;
            };
            self.uses.insert((file, nth), self.files.len());
            self.files.push(MapFile::new(&found.path, used));
            reading.push(key);
            self.load_used(layers, self.files.len() - 1, reading)?;
            reading.pop();
        }
        Ok(())
    }

    /// The possible paths of a side file, best first. A map names its sources only while it
    /// generates from them, so the paths that the stock Earth uses are tried too.
    pub(super) fn side_paths(&self, side: Side) -> Vec<String> {
        let named = |entry, part| Some(self.entry(entry)?.text_of(part)?.to_owned());
        let beside = |file: &str, name: &dyn Fn(&str) -> String| {
            let file = file.replace('\\', "/");
            let (folder, file) = path::split(&file);
            [path::join(folder, &name(file)), path::join(folder, &format!("SRC/{}", name(file)))]
        };
        let segments = named("OwnershipMap", "Borders");
        let split = self.entry("ProcessBorders").and_then(|steps| steps.part("GenerateSplit"));
        let split = split.filter(|split| {
            split.text_of("Generate").map(path::fold) == segments.as_deref().map(path::fold)
        });
        let from_split = |part| Some(split?.text_of(part)?.to_owned());
        let (first, usual) = match side {
            Side::Regions => (named("OwnershipMap", "MultiCountry"), None),
            Side::Defaults if self.has_remap() => (Some(self.remap_path()), None),
            Side::Defaults => (named("OwnershipMap", "Default"), None),
            Side::Relocation => (named("Cities", "relocate"), None),
            Side::AiConfig => {
                let cache = self.entry("AICache").and_then(|cache| cache.text(0));
                (
                    named("AICache", "generate from"),
                    cache.map(|file| beside(file, &|_| "AIConfig.txt".into())),
                )
            }
            Side::Points => {
                let name = |file: &str| format!("{}.txt", stem(file));
                (from_split("Load"), segments.as_ref().map(|file| beside(file, &name)))
            }
            Side::Centres => {
                let name = |file: &str| format!("{file}.points.txt");
                (from_split("SplitCenterPoints"), segments.as_ref().map(|file| beside(file, &name)))
            }
        };
        // A map that borrows another map's AI cache may still have an AIConfig.txt in its source
        // folder.
        let in_sources = (side == Side::AiConfig).then(|| self.source_path("AIConfig.txt"));
        first.into_iter().chain(usual.into_iter().flatten()).chain(in_sources).collect()
    }
}

/// Resolves a `USE` that appears in a file of the layer at `depth`.
fn used_file<'a>(layers: &Layers<'a>, item: Item, depth: usize) -> Result<Option<Found<'a>>> {
    let form = match item.name() {
        "USE PREVIOUS" => Use::Previous,
        "USE ORIGINAL" => Use::Original,
        "USE MOD" => Use::Mod(item.text(0).unwrap_or_default()),
        _ => Use::Current,
    };
    let wanted = item.text(item.keyword().parameters.len() - 1);
    wanted.map_or(Ok(None), |wanted| layers.used(form, wanted, depth))
}
