//! Reshapes and repairs a map. All is planned in memory and checked before anything is written.

mod development;
mod finish;
mod fix;
mod follow;
mod ground;
mod groups;
mod heirs;
mod history;
mod provinces;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::generate::Draft;
use super::{Map, Part, check, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::edit::bitmap::paint;
use crate::games::paradox::edit::catalogue::{Step, operations};
use crate::games::paradox::edit::request::{self, Request};
use crate::games::paradox::edit::{Moves, Plan, Workspace};
use crate::games::paradox::geometry::Pixel;
use crate::raster::bmp::Bmp;

/// A mod under edit. `map` is always that of `files` when an operation begins.
pub(crate) struct Editor<'a> {
    pub files: Workspace<'a>,
    pub map: Arc<Map>,
    pub log: Log,
}

/// What the operations have to tell.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Log {
    meaning: Vec<String>,
    warnings: Vec<Diagnostic>,
    moves: Moves,
    /// Whether IDs changed, and with them the wording of old findings.
    has_renumbered: bool,
    /// Each new ID, and whether the request chose it.
    pub created: Vec<(u32, bool)>,
    /// What was wrong with the mod already, where a damaged bitmap hid that from the first check.
    revealed: Option<Vec<Diagnostic>>,
}

/// Each kind of operation is the editor's method of that name.
macro_rules! method {
    ($kind:ident) => {
        |editor, operation| editor.$kind(operation).and_then(|()| editor.reload())
    };
}

operations! { Map, method;
    create_province provinces::Create: "Paints a new province over any others. It joins the groups of the nearest province of its type.";
    split_province provinces::Split: "Cuts a new province from one, and divides its development by area.";
    merge_provinces provinces::Merge: "Gives the pixels and the development of some provinces to another.";
    remove_province provinces::Remove: "Removes a province and its development.";
    renumber_provinces provinces::Renumber: "Gives provinces other IDs, all at once.";
    rename_province provinces::Rename: "Sets a province's English name.";
    move_provinces groups::MoveProvinces: "Moves provinces to an area, to a continent, or to both.";
    move_areas groups::MoveAreas: "Moves areas to a region.";
    add_adjacency groups::AddAdjacency: "Joins two provinces.";
    remove_adjacency groups::RemoveAdjacency: "Removes the rows that join two provinces, in either direction.";
    fix fix::Fix: "Makes the repairs that need no decision.";
}

fn run(files: Workspace, scale: u32, work: impl FnOnce(&mut Editor) -> Result<()>) -> Result<Plan> {
    let before = Arc::new(files.with_layers(Map::load)?);
    let mut editor = Editor { files, map: before.clone(), log: Log::default() };
    work(&mut editor)?;
    editor.finish(&before, Some(scale))
}

/// Applies a request in memory, and checks the result.
pub(crate) fn plan(files: Workspace, request: &Request) -> Result<Plan> {
    let steps = Step::<Map>::all(request, |_, error| error)?;
    run(files, request.diff_scale.unwrap_or(1), |editor| {
        steps.into_iter().try_for_each(|step| {
            editor.log.meaning.extend(step.head.summary.clone());
            step.apply(editor)
        })
    })
}

/// Plans the named repairs, or all.
pub(crate) fn fix(files: Workspace, only: &[String]) -> Result<Plan> {
    let repairs = request::repairs(only)?;
    run(files, 1, |editor| editor.fix(repairs))
}

impl<'a> Editor<'a> {
    fn check(&self) -> Result<Vec<Diagnostic>> {
        self.files.with_layers(|layers| Ok(check::check(&self.map, layers, false)?.findings))
    }

    fn reload(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.files.dirty).is_empty() {
            self.map = self.files.with_layers(Map::load)?.into();
        }
        Ok(())
    }

    fn draft(&mut self) -> Result<Draft<'_, 'a>> {
        Draft::new(&mut self.files)
    }

    /// Fails unless some layer has these parts: a new file would hide the game's.
    fn require(&self, parts: &[Part]) -> Result<()> {
        let lacking =
            parts.iter().find(|&&part| !self.map.has(part)).map(|&part| self.map.path(part));
        match lacking.or(self.map.default_map.is_none().then(|| Part::DEFAULT_MAP.into())) {
            Some(path) => Err(codes::FILE_MISSING
                .say(format!("this needs `{path}`"))
                .remedy("add --base with the game's folder")),
            None => Ok(()),
        }
    }

    /// The position of a province's definition.
    fn find(&self, id: u32) -> Result<usize> {
        self.map
            .provinces
            .position(id)
            .ok_or_else(|| codes::EDIT_INVALID.say(format!("there is no province {id}")))
    }

    /// Gives pixels a colour.
    fn repaint(&mut self, pixels: &BTreeMap<Pixel, [u8; 3]>) -> Result<()> {
        let path = self.map.path(Part::Provinces);
        if !pixels.is_empty() {
            let mut bitmap = Bmp::parse(self.files.read(&path)?.unwrap_or_default())?;
            pixels.iter().for_each(|(&pixel, &color)| paint(&mut bitmap, pixel, color));
            self.files.write(&path, bitmap.bytes().to_vec());
        }
        Ok(())
    }
}
