//! Canals, from lines that join two seas: each one's river tile, its great project, and its entries
//! for `default.map`, `adjacencies.csv` and `ambient_object.txt`.

use std::collections::HashSet;

use serde::Serialize;

use super::{ModDraft, Provinces};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::data::{Ambient, Canal, Link, Object};
use crate::games::eu4::write::{self, block, word};
use crate::games::eu4::{Kind, Part, stock};
use crate::games::paradox::geometry::{Pixel, beside, squared_gap, walk_through};
use crate::games::paradox::pictures::indexed;
use crate::games::paradox::rivers;
use crate::geo::{Point, Shape, Shapes};
use crate::raster::Size;
use crate::raster::bmp::Bmp;

/// The sides of a tile are multiples of this, as in the game's tiles.
const TILE_UNIT: u32 = 64;
/// The river map index that the game uses for its canals.
const WIDTH: u8 = 9;
/// A line may end this many pixels short of the sea.
const REACH: u32 = 8;
/// This file hides the game's, whose three canals are in the stock provinces.
const PROJECTS: &str = "common/great_projects/00_great_projects.txt";

/// The entries that other steps add to their files.
#[derive(Default, Serialize, schemars::JsonSchema)]
pub(crate) struct Entries {
    definitions: Vec<Canal>,
    adjacencies: Vec<Link>,
    ambient_objects: Vec<Ambient>,
}

/// The edge-connected pixels of a canal, with the IDs of the seas that it joins and the land that
/// it crosses.
struct Cut {
    pixels: Vec<Pixel>,
    seas: [u32; 2],
    land: u32,
}

/// The canal along a line, or why there can be none.
fn cut(provinces: &Provinces, line: &[Point]) -> std::result::Result<Cut, &'static str> {
    let size = provinces.size();
    let province = |pixel| provinces.geometry.shape_at(pixel).map(|at| provinces.list[at]);
    let of_kind =
        |pixel, kind| province(pixel).filter(|found| found.kind == kind).map(|found| found.id);
    let nearest_sea = |(x, y): Pixel| {
        let around = |at: u32, side: u32| at.saturating_sub(REACH)..(at + REACH + 1).min(side);
        let near = around(y, size.height)
            .flat_map(|row| around(x, size.width).map(move |column| (column, row)));
        near.filter_map(|pixel| Some((pixel, of_kind(pixel, Kind::Sea)?)))
            .min_by_key(|&(pixel, _)| squared_gap(pixel, (x, y)))
            .ok_or("does not end at the sea")
    };
    if line.iter().any(|at| ![at.x, at.y].iter().all(|part| (0.0..=1.0).contains(part))) {
        return Err("leaves the map");
    }
    let corners: Vec<_> = line.iter().map(|&point| size.pixel(point)).collect();
    let [first, .., last] = corners[..] else { return Err("is no line") };
    let ((start, from), (stop, to)) = (nearest_sea(first)?, nearest_sea(last)?);
    let pixels = walk_through(&[&[start][..], &corners, &[stop]].concat());
    let lands: Vec<_> = pixels.iter().filter_map(|&pixel| of_kind(pixel, Kind::Land)).collect();
    match lands.get(lands.len() / 2) {
        None => Err("crosses no land that can be owned"),
        Some(_) if from == to => Err("has the same sea province at both ends"),
        Some(&land) => Ok(Cut { pixels, seas: [from, to], land }),
    }
}

/// Draws the river map around a finished canal. Also returns the tile's bottom left corner. Rivers
/// stop short of the canal.
fn tile(rivers: &Bmp, pixels: &[Pixel]) -> (Vec<u8>, [u32; 2]) {
    let whole = rivers.size();
    let span = |part: fn(&Pixel) -> u32, side: u32| {
        let ends = pixels.iter().map(part);
        let (low, high) = (ends.clone().min().unwrap_or(0), ends.max().unwrap_or(0));
        let length = (high - low + 2 * REACH).next_multiple_of(TILE_UNIT).min(side);
        (low.midpoint(high).saturating_sub(length / 2).min(side - length), length)
    };
    let ((left, width), (top, height)) =
        (span(|pixel| pixel.0, whole.width), span(|pixel| pixel.1, whole.height));
    let dug: HashSet<_> = pixels.iter().copied().collect();
    let bytes = indexed(Size { width, height }, rivers::PALETTE, |x, y| {
        let pixel = (left + x, top + y);
        match rivers.row(pixel.1)[pixel.0 as usize] {
            _ if pixel == pixels[0] => rivers::SOURCE,
            _ if dug.contains(&pixel) => WIDTH,
            ..=rivers::WIDEST if beside(pixel).iter().any(|near| dug.contains(near)) => {
                rivers::LAND
            }
            index => index,
        }
    });
    (bytes, [left, whole.height - top - height])
}

/// Places the canal's model, which is hidden until it is built. The game's models run north to
/// south, and rotate anticlockwise.
fn model(provinces: &Provinces, name: &str, model: String, pixels: &[Pixel]) -> Ambient {
    let [[x1, y1], [x, y], [x2, y2]] =
        [0, pixels.len() / 2, pixels.len() - 1].map(|at| provinces.spot(pixels[at]));
    let degrees = (libm::atan2(x1 - x2, y2 - y1).to_degrees() + 90.0).rem_euclid(180.0) - 90.0;
    let object = Object {
        name: name.into(),
        hidden_on_start: true,
        position: [x, 0.0, y],
        rotation: [0.0, degrees.round() + 0.0, 0.0],
    };
    let properties =
        [("use_animation", "no"), ("always_visible", "yes"), ("visible_in_all_map_modes", "yes")];
    let properties = properties.map(|(key, value)| (key.into(), value.into())).into();
    Ambient { model, properties, objects: vec![object.into()] }
}

/// The great project that lets the owner of a province build its canal.
fn project(name: &str, land: u32) -> Result<String> {
    let mut body = format!(
        "start = {land}\ndate = 9999.1.1\ntype = canal\ntime = {{ months = 120 }}\nbuild_cost = 10000\n\
         can_be_moved = no\nstarting_tier = 3\nbuild_trigger = {{ owner = {{ adm_tech = 22 }} }}\n\
         on_built = {{ add_canal = {name} }}\non_destroyed = {{ remove_canal = {name} }}\n"
    );
    let empty =
        |keys: &[&str]| keys.iter().map(|key| format!("{key} = {{ }}\n")).collect::<String>();
    body += &empty(&["can_use_modifiers_trigger", "can_upgrade_trigger", "keep_trigger"]);
    let tier = "upgrade_time = { months = 0 }\ncost_to_upgrade = { factor = 0 }\n".to_owned()
        + &empty(&["province_modifiers", "area_modifier", "country_modifiers", "on_upgraded"]);
    for number in 0..4 {
        body += &block(&format!("tier_{number}"), &tier)?;
    }
    block(name, &body)
}

fn property(shape: &Shape, key: &str) -> Option<String> {
    shape.properties.get(key).map(ToString::to_string)
}

/// Makes the canals that `default.map` lacks, and their great projects if `has_projects` is set.
/// Also returns a warning for each line that makes no canal. An empty shape is outside a cropped
/// map, and is skipped.
pub(crate) fn canals(
    draft: &mut ModDraft,
    provinces: &Provinces,
    lines: &Shapes,
    has_projects: bool,
) -> Result<(Entries, Vec<Diagnostic>)> {
    let rivers = draft.bitmap(Part::Rivers, Some(provinces.size()))?;
    let (mut entries, mut warnings, mut names) = (Entries::default(), Vec::new(), HashSet::new());
    let mut projects = String::new();
    for shape in lines.shapes.iter().filter(|shape| !shape.parts.is_empty()) {
        let name = property(shape, "name").or_else(|| property(shape, "id"));
        let name = name.filter(|name| names.insert(name.clone()) && shape.parts.len() == 1);
        let name = name.ok_or_else(|| {
            Diagnostic::error("RECIPE_SETTING", "a canal is not one line with a name of its own")
                .remedy(
                    "give each line a property `name`, or in an SVG an `id`, such as `suez_canal`",
                )
        })?;
        word(&name)?;
        let Cut { pixels, seas: [from, to], land } = match cut(provinces, &shape.parts[0]) {
            Ok(cut) => cut,
            Err(cause) => {
                let message = format!("the canal `{name}` is left out, as it {cause}");
                let warning = Diagnostic::warning("EU4_CANAL_LEFT_OUT", message);
                warnings
                    .push(warning.remedy("draw it from one sea province, over land, to another"));
                continue;
            }
        };
        projects += &project(&name, land)?;
        if draft.settings.canals.iter().any(|old| old.name == name) {
            continue;
        }
        let (bytes, [x, y]) = tile(&rivers, &pixels);
        draft.create(&stock::canal_tile(&name), |_| Ok(bytes))?;
        let usual =
            stock::CANALS.into_iter().find(|&stock| stock == name).unwrap_or(stock::CANALS[0]);
        let entity = property(shape, "model").unwrap_or(usual.into());
        entries.ambient_objects.push(model(provinces, &name, entity, &pixels));
        let (kind, through, comment) = ("canal".into(), Some(land), name.clone());
        entries.adjacencies.push(Link { from, to, kind, through, comment, ..Link::default() });
        entries.definitions.push(Canal { name, x, y });
    }
    if has_projects {
        draft.create(PROJECTS, |_| write::bytes(projects))?;
    }
    Ok((entries, warnings))
}
