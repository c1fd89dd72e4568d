//! What the Paradox games share in reading a built mod's IDs and names for the world lock.

use super::geometry::Geometry;
use super::localisation::Localisation;
use super::{Document, Documents, HasId, Item, Layers, Script};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::Labels;
use crate::world::survey::SurveyedCountry;

/// The refusal of a mod that lacks something that every export of a world has.
pub(crate) fn lacks(what: &str) -> Diagnostic {
    Diagnostic::error("LOCK_MOD_UNFIT", format!("the mod has no {what}"))
        .remedy("name a whole mod that icbm-run built from a world")
}

/// Each pixel's province ID, and the highest of them.
pub(crate) fn painted_ids(
    geometry: Option<&Geometry>,
    provinces: &[impl HasId + Sync],
) -> Result<(Labels, u32)> {
    let ids = geometry.ok_or_else(|| lacks("provinces that can be read"))?.ids(provinces);
    let highest = ids.all_spans().map(|span| span.3).max().unwrap_or(0);
    Ok((ids, highest))
}

/// A file of the mod as a script, if it is there.
pub(crate) fn script(layers: &Layers, path: &str) -> Result<Option<Script>> {
    Ok(Document::read(layers, path)?.map(|file| file.script(&mut Vec::new())))
}

/// The script of a country's history.
pub(crate) fn history(layers: &Layers, tag: &str) -> Result<Option<Script>> {
    let files = layers.files("history/countries", "txt")?;
    let file = files.iter().find(|file| file.name().starts_with(tag));
    file.map_or(Ok(None), |file| script(layers, &file.path))
}

/// The texts that a block lists.
pub(crate) fn texts(block: Option<Item>) -> Vec<String> {
    block.into_iter().flat_map(Item::values).filter_map(Item::text).map(str::to_owned).collect()
}

/// All the texts of a mod.
pub(crate) struct Texts(Localisation);

impl Texts {
    pub fn load(layers: &Layers) -> Result<Self> {
        Localisation::load(layers, |_| true, &mut Documents::default(), &mut Vec::new()).map(Self)
    }

    /// A key's text, unless it has markup, which no name of a world may have.
    pub fn name(&self, key: &str) -> Option<String> {
        let is_plain = |text: &&str| {
            !text.trim().is_empty() && !text.contains(['[', ']', '$', '§', '£', '\\'])
        };
        self.0.name(key).filter(is_plain).map(str::to_owned)
    }

    /// A country with its tag, name and adjective.
    pub fn country(&self, tag: &str) -> SurveyedCountry {
        let (name, adjective) = (self.name(tag), self.name(&format!("{tag}_ADJ")));
        SurveyedCountry { tag: tag.to_owned(), name, adjective, ..SurveyedCountry::default() }
    }
}
