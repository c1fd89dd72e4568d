//! Reshapes and repairs a map. Every change is planned in memory and checked before anything is
//! written.

mod chronicle;
mod development;
mod fix;
mod follow;
mod ground;
mod groups;
mod heirs;
mod history;
mod painting;
mod positions;
mod provinces;
mod report;
mod resize;
mod sheet;
mod topics;
mod values;

use std::collections::BTreeSet;

pub(super) use sheet::template;
use topics::Topic::{self, *};

use super::generate::ModDraft;
use super::{Map, Part, codes};
use crate::diagnostic::Result;
use crate::games::paradox::Layers;
use crate::games::paradox::edit::brush::PaintProvince;
use crate::games::paradox::edit::catalogue::operations;
use crate::games::paradox::edit::resize::{CropMap, ExtendMap, ScaleMap};
use crate::games::paradox::edit::{Catalogue, Editable, MapDraft, PaintedProvince, request};
use crate::games::paradox::geometry::Dab;

type Editor<'a> = MapDraft<'a, Map>;

/// Each kind of operation is the draft's method of that name.
macro_rules! method {
    ($kind:ident, $draft:ident, $operation:ident) => {
        $draft.$kind($operation)
    };
}

operations! { Map, method;
    create_province provinces::Create [Shapes, Entries]: "Paints a new province over any others. It joins the groups of the nearest province of its type.";
    split_province provinces::Split [Shapes, Entries]: "Cuts a new province from one, and divides its development by area.";
    paint_province PaintProvince [Shapes, Entries]: "Gives a province more pixels.";
    add_island painting::AddIsland [Shapes, Entries]: "Raises a new province from the water.";
    repaint_provinces painting::RepaintProvinces [Shapes, Entries]: "Takes new province borders from a picture.";
    merge_provinces provinces::Merge [Shapes, Ids]: "Gives the pixels and the development of some provinces to another.";
    remove_province provinces::Remove [Shapes, Ids]: "Removes a province and its development.";
    renumber_provinces provinces::Renumber [Ids]: "Gives provinces other IDs, all at once.";
    rename_province provinces::Rename [File(Part::Definitions)]: "Sets a province's English name.";
    update_provinces values::UpdateProvinces [Settings, File(Part::Definitions)]: "Sets the owner, people, goods, development and other values of provinces.";
    import_provinces sheet::ImportProvinces [Settings, File(Part::Definitions)]: "Sets the values of many provinces from a spreadsheet.";
    move_position positions::MovePosition [Shapes, File(Part::Positions)]: "Moves a province's city, port or other model to a pixel.";
    rename_group groups::RenameGroup []: "Sets the English name of an area, a region, a superregion or a continent.";
    move_provinces groups::MoveProvinces [File(Part::Definitions)]: "Moves provinces to an area, to a continent, or to both.";
    move_areas groups::MoveAreas [File(Part::Areas), File(Part::Regions), File(Part::Superregions)]: "Moves areas to a region.";
    add_adjacency groups::AddAdjacency [Settings, File(Part::Definitions), File(Part::Adjacencies)]: "Joins two provinces.";
    remove_adjacency groups::RemoveAdjacency [File(Part::Adjacencies)]: "Removes the rows that join two provinces, in either direction.";
    extend_map ExtendMap [Shapes]: "Adds sea around the map.";
    crop_map CropMap [Shapes]: "Cuts the map down to a rectangle.";
    scale_map ScaleMap [Shapes]: "Stretches or shrinks the map to another size.";
    fix fix::Fix []: "Makes the repairs that need no decision.";
}

impl Editable for Map {
    type Scratch = ();

    fn catalogue<C: Catalogue<Self>>(empty: C) -> C {
        catalogue(empty)
    }

    fn fix(draft: &mut Editor, only: &[String]) -> Result<()> {
        draft.fix(request::repairs(only)?)
    }

    fn update(
        &mut self,
        layers: &Layers,
        edited: &BTreeSet<String>,
        dabs: Option<&[Dab]>,
    ) -> Result<()> {
        self.refresh(layers, edited, dabs)
    }

    fn bitmap_path(&self) -> String {
        self.path(Part::Provinces)
    }

    fn painted(&self, shape: usize) -> PaintedProvince {
        let province = &self.provinces[shape];
        PaintedProvince {
            id: province.id,
            color: province.color,
            class: self.standings[shape].kind as u8,
        }
    }

    fn shape_position(&self, province: u32) -> Option<usize> {
        self.provinces.position(province)
    }
}

impl<'a> Editor<'a> {
    /// The mod's files as the generators take them.
    fn draft(&mut self) -> Result<ModDraft<'_, 'a>> {
        ModDraft::new(&mut self.files)
    }

    /// Fails unless these parts are in view and exist, so that they can be edited.
    fn require_parts(&self, parts: &[Part]) -> Result<()> {
        self.require(&parts.iter().copied().map(File).collect::<Vec<_>>())?;
        match parts.iter().find(|&&part| !self.map.has(part)) {
            Some(&part) => {
                Err(codes::FILE_MISSING.say(format!("this needs `{}`", self.map.path(part))))
            }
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
}
