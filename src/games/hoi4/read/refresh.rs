//! Brings a model up to date after edits, reading only the files that changed.

use std::collections::BTreeSet;

use super::{
    Findings, PROVINCE_NAMES, REGIONS, STATES, groups, links, memberships, name_keys, positions,
    provinces,
};
use crate::diagnostic::Result;
use crate::files::path;
use crate::games::hoi4::model::{Files, Map};
use crate::games::hoi4::references;
use crate::games::paradox::geometry::Dab;
use crate::games::paradox::{Document, Layers};

/// The script folders that [`Map::load`] reads.
const MODEL_FOLDERS: [&str; 7] = [
    "common/bookmarks/",
    "common/buildings/",
    "common/countries/",
    "common/country_tags/",
    "common/state_category/",
    "common/terrain/",
    "history/states/",
];

/// Whether a case-folded path names a script that the model does not depend on.
fn is_plain_script(path: &str) -> bool {
    references::FOLDERS.iter().any(|folder| path.starts_with(folder))
        && !MODEL_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

impl Map {
    /// Reads the changed files again. The result equals a fresh load, except for [`Map::findings`].
    /// `dabs` are all the changes to the province bitmap, if they are known.
    pub fn refresh(
        &mut self,
        layers: &Layers,
        changed: &BTreeSet<String>,
        dabs: Option<&[Dab]>,
    ) -> Result<()> {
        let (ignored, mut is_repainted) = (&mut Findings::new(), false);
        let (mut states, mut regions) = (Vec::new(), Vec::new());
        let (mut files, mut texts) = (BTreeSet::new(), Vec::new());
        for path in BTreeSet::from_iter(changed.iter().map(|path| path::fold(path))) {
            let old = self.documents.find(&path);
            let (folder, single) = (path::split(&path).0, &self.files);
            let is_table = [
                single.definitions,
                single.adjacencies,
                single.adjacency_rules,
                single.supply_nodes,
            ]
            .into_iter()
            .chain([single.railways, single.buildings, single.units, single.weather])
            .any(|table| table.is_some() && table == old);
            if path == path::fold(&self.paths.provinces) {
                is_repainted = true;
            } else if is_table || [STATES, REGIONS].contains(&folder) {
                files.extend(old);
                let Some(file) = Document::read(layers, &path)? else { continue };
                let was = old.map(|id| self.documents[id].text.clone()).unwrap_or_default();
                let id = self.documents.put(old, file);
                match folder {
                    STATES => {
                        states.extend(groups::states(&self.documents[id], self.start, ignored))
                    }
                    REGIONS => regions.extend(groups::regions(&self.documents[id], ignored)),
                    _ => positions::update(
                        &mut self.positions,
                        &self.files,
                        &self.documents[id],
                        &was.content,
                    ),
                }
            } else if path.starts_with("localisation/") {
                texts.push(path);
            } else if !is_plain_script(&path) && !path.ends_with(".bmp") && !path.ends_with(".dds")
            {
                *self = Self::load(layers)?;
                return Ok(());
            }
        }
        let is_changed = |file: Option<_>| file.is_some_and(|file| files.contains(&file));
        if is_repainted || is_changed(self.files.definitions) {
            let definitions = self.files.definitions.map(|id| self.documents[id].clone());
            let claims = |map: &Self| Vec::from_iter(map.provinces.iter().map(|at| Some(at.color)));
            let old = claims(self);
            if is_changed(self.files.definitions) {
                self.provinces = provinces::rows(definitions.as_ref(), ignored);
            }
            let (new, dabs) = (claims(self), if is_repainted { dabs } else { Some(&[][..]) });
            let followed = self.geometry.as_mut().zip(dabs);
            if !followed.is_some_and(|(geometry, dabs)| geometry.follow(&old, &new, dabs)) {
                (self.provinces, self.geometry) =
                    provinces::read(layers, definitions, &self.paths.provinces, ignored)?;
            }
        }
        let Files { adjacencies, adjacency_rules, supply_nodes, railways, .. } = self.files;
        if [adjacencies, adjacency_rules, supply_nodes, railways].into_iter().any(is_changed) {
            self.links = links::read(&self.documents, &self.files, ignored);
        }
        self.states.replace(|state| files.contains(&state.group.place.file), states);
        self.regions.replace(|region| files.contains(&region.group.place.file), regions);
        self.memberships = memberships(&self.provinces, &self.states, &self.regions);
        if !texts.is_empty() {
            let keys = name_keys(&self.states, &self.regions, &self.catalog);
            let wanted = |key: &str| key.starts_with(PROVINCE_NAMES) || keys.contains(key);
            for path in texts {
                self.names.reread(layers, &path, &wanted, &mut self.documents)?;
            }
        }
        Ok(())
    }
}
