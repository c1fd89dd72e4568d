//! Brings a model up to date after edits, reading only the files that changed.

use std::collections::BTreeSet;

use super::{
    Reader, claims, name_keys, province_of_file, province_of_key, scan, standings, tables,
};
use crate::diagnostic::Result;
use crate::files::{Source, path};
use crate::games::eu4::{Map, Part, stock};
use crate::games::paradox::geometry::Dab;
use crate::games::paradox::{ById, Document, Layers};

impl Map {
    /// Reads the changed files again. The result equals a fresh load, except for [`Map::findings`].
    /// `dabs` are all the changes to the province bitmap, if they are known.
    pub fn refresh(
        &mut self,
        layers: &Layers,
        changed: &BTreeSet<String>,
        dabs: Option<&[Dab]>,
    ) -> Result<()> {
        let (old_claims, bitmap) =
            (claims(&self.provinces, &self.settings), self.path(Part::Provinces));
        let (mut texts, mut dabs_since) = (Vec::new(), Some(&[][..]));
        for file in changed {
            let folded = path::fold(file);
            if folded == path::fold(&bitmap) {
                dabs_since = dabs;
            } else if folded.starts_with("localisation/") {
                texts.push(file);
            } else if !self.reread(layers, &folded)? {
                *self = Self::load(layers)?;
                return Ok(());
            }
        }
        let new_claims = claims(&self.provinces, &self.settings);
        let followed = self.geometry.as_mut().zip(dabs_since).and_then(|(geometry, dabs)| {
            geometry.follow(&old_claims, &new_claims, dabs).then(|| geometry.color_count())
        });
        if let Some(colors) = followed {
            self.colors = colors;
        } else {
            let (geometry, colors) = scan(layers, &bitmap, &new_claims, &mut Vec::new())?.unzip();
            (self.geometry, self.colors) = (geometry, colors.unwrap_or(0));
        }
        self.standings = standings(self);
        if !texts.is_empty() {
            let keys = name_keys(self);
            let wanted = |key: &str| province_of_key(key).is_some() || keys.contains(key);
            for file in texts {
                self.names.reread(layers, file, &wanted, &mut self.documents)?;
            }
        }
        Ok(())
    }

    /// Reads one file again, given its folded path. Returns false if the whole map must be loaded.
    fn reread(&mut self, layers: &Layers, folded: &str) -> Result<bool> {
        let (folder, ignored) = (path::split(folded).0, &mut Vec::new());
        if let Some(id) = province_of_file(folded).filter(|_| folder == stock::HISTORY_FOLDER) {
            let mut paths = self.histories.remove(&id).unwrap_or_default();
            let old = paths.iter().position(|path| path::fold(path) == folded);
            match (old, layers.find(folded)?) {
                (Some(at), Some(entry)) => paths[at] = entry.path,
                (Some(at), None) => _ = paths.remove(at),
                // Only a listing tells the order of several files.
                (None, Some(_)) if !paths.is_empty() => return Ok(false),
                (None, entry) => paths.extend(entry.map(|entry| entry.path)),
            }
            self.histories.extend((!paths.is_empty()).then_some((id, paths)));
            return Ok(true);
        }
        let Some(id) = self.documents.find(folded) else {
            let is_picture = folded.ends_with(".bmp") || folded.ends_with(".dds");
            let is_read = folded.starts_with("map/") || ["", stock::TRADE_FOLDER].contains(&folder);
            return Ok(is_picture || !is_read);
        };
        let Some(file) = Document::read(layers, folded)? else { return Ok(false) };
        self.documents.put(Some(id), file);
        let file = Some(&self.documents[id]);
        if self.default_map == Some(id) {
            let settings = Reader::file(file, ignored, Reader::settings);
            let names_same_files = settings.files == self.settings.files;
            self.settings = settings;
            return Ok(names_same_files);
        } else if folder == stock::TRADE_FOLDER {
            let Some(first) = self.trade_nodes.iter().position(|node| node.place.file == id) else {
                return Ok(false);
            };
            let count = self.trade_nodes.iter().filter(|node| node.place.file == id).count();
            let nodes = Reader::file(file, ignored, Reader::trade_nodes);
            self.trade_nodes.splice(first..first + count, nodes);
            return Ok(true);
        }
        let lists = Reader::province_lists;
        match self.files.iter().find(|part| *part.1 == id).map(|part| *part.0) {
            Some(Part::Definitions) => {
                self.provinces = ById::new(tables::definitions(file, ignored))
            }
            Some(Part::Positions) => {
                self.positions = ById::new(Reader::file(file, ignored, Reader::positions))
            }
            Some(Part::Adjacencies) => self.links = tables::links(file, ignored),
            Some(Part::Areas) => self.areas = Reader::file(file, ignored, lists),
            Some(Part::Continents) => self.continents = Reader::file(file, ignored, lists),
            Some(Part::ProvinceGroups) => self.province_groups = Reader::file(file, ignored, lists),
            Some(Part::Regions) => self.regions = Reader::file(file, ignored, Reader::regions),
            Some(Part::Superregions) => {
                self.superregions = Reader::file(file, ignored, Reader::superregions)
            }
            Some(Part::Climate) => self.climate = Reader::file(file, ignored, Reader::climate),
            Some(Part::Terrain) => self.terrain = Reader::file(file, ignored, Reader::terrain),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
