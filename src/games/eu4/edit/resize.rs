//! Extends, crops and scales a map, and makes its records follow.

use std::collections::{BTreeMap, BTreeSet};

use super::Editor;
use super::follow::{Fate, Fates};
use super::provinces::Newcomer;
use super::topics::Topic;
use crate::diagnostic::Result;
use crate::games::eu4::generate::places::FRAME_PIECE;
use crate::games::eu4::history::{self, History};
use crate::games::eu4::{Kind, Map, Part, check, stock};
use crate::games::paradox::check::Checked;
use crate::games::paradox::edit::codes::PLACES_CUT_OFF;
use crate::games::paradox::edit::resize::{
    CropMap, ExtendMap, Mover, Resize, Resized, Role, Rules, ScaleMap, numbers, some_of,
};
use crate::games::paradox::edit::{Splices, request, surgery};
use crate::games::paradox::{Entity, Item, rivers, table};
use crate::raster::{Mask, Size};

/// A new sea area is about this many seas wide, and a new region a multiple of that.
const AREA_SIDE: u32 = 2;
const REGION_SIDE: u32 = 6;

fn pictures(map: &Map) -> Vec<(String, Role)> {
    let mut pictures = vec![
        (map.path(Part::Heights), Role::Heights),
        (map.path(Part::Ground), Role::Indices),
        (map.path(Part::Rivers), Role::Rivers),
        (map.path(Part::Trees), Role::Trees),
        (stock::NORMALS.to_owned(), Role::Colors),
        ("map/minimap_base.bmp".to_owned(), Role::Minimap),
    ];
    pictures.extend(stock::color_maps().into_iter().map(|path| (path, Role::Colors)));
    pictures
}

/// Moves each point of a list. Returns whether it has points, and all of them are cut off.
fn shift_all(mover: &Mover, splices: &mut Splices, list: Option<Item>) -> bool {
    let spans = list.map(numbers).unwrap_or_default();
    let mut is_cut_off = !spans.is_empty();
    for &pair in spans.as_chunks::<2>().0 {
        is_cut_off &= splices.point(pair).is_some_and(|spot| mover.is_cut_off(spot));
        mover.shift(splices, pair);
    }
    is_cut_off
}

impl Editor<'_> {
    pub(super) fn extend_map(&mut self, operation: ExtendMap) -> Result<()> {
        self.resize(&Resize::Extend(operation))
    }

    pub(super) fn crop_map(&mut self, operation: CropMap) -> Result<()> {
        self.resize(&Resize::Crop(operation))
    }

    pub(super) fn scale_map(&mut self, operation: ScaleMap) -> Result<()> {
        self.resize(&Resize::Scale(operation))
    }

    fn resize(&mut self, request: &Resize) -> Result<()> {
        self.geometry()?;
        let before = self.map.clone();
        let texts =
            [Part::Adjacencies, Part::Ambient, Part::Positions].map(|part| before.path(part));
        let rules = Rules {
            limits: (stock::SIDE_UNIT, stock::MAX_PIXELS),
            stock_size: stock::SIZE,
            forbids_crossings: false,
            sea_level: stock::SEA_LEVEL,
            waters: [Kind::Sea as u8, Kind::Lake as u8],
            pictures: &pictures(&before),
            texts: &texts,
            first_id: request.first_id().unwrap_or_else(|| self.first_unused_id()),
        };
        if before.size() == Some(stock::SIZE) {
            self.require(&[Topic::Trade, Topic::Lakes])?;
        }
        let Some(resized) = self.resize_pictures(request, &rules)? else { return Ok(()) };
        let (mover, lost) = (resized.mover(surgery::geometry(&*before)?), &resized.lost);
        self.move_shared_points(&mover, lost, [&texts[0], &texts[1]], Some(FRAME_PIECE as f64))?;
        self.move_settings(&mover)?;
        self.move_points(&before, &mover)?;
        if !lost.is_empty() {
            self.cut_off(&before, &resized)?;
        }
        if !resized.seas.is_empty() {
            self.add_seas(&resized, request.first_id().is_some())?;
        }
        if before.positions.is_empty() {
            return Ok(());
        }
        // A point that was astray before is left to `fix`.
        self.reposition(|id| match before.positions.find(id) {
            Some(old) => check::positions::misplaced(&before, old).is_empty(),
            None => before.provinces.find(id).is_none(),
        })
        .map(drop)
    }

    /// Writes the new size into `default.map`, and moves the canals with their tiles.
    fn move_settings(&mut self, mover: &Mover) -> Result<()> {
        let (frame, mut corners) = (mover.frame, BTreeMap::new());
        for canal in self.map.settings.canals.clone() {
            let path = stock::canal_tile(&canal.name);
            let (tile, mut size) = (self.files.indexed(&path)?, Size { width: 64, height: 64 });
            if let Some(old) = tile {
                let stretch = frame.of_picture(old.size(), false);
                size = stretch.scaled;
                if frame.is_scaled() {
                    let water = Mask::from_fn(size, |x, y| {
                        let (x, y) = stretch.source((x, y)).unwrap_or_default();
                        old.row(y)[x as usize] == rivers::WATER
                    });
                    let new = rivers::scaled(&old, &water, &|at| stretch.pixel(at).unwrap_or(at));
                    self.files.write(&path, new.into_bytes());
                }
            }
            let corner = frame.spot([canal.x, canal.y].map(f64::from));
            let room = [(frame.new.width, size.width), (frame.new.height, size.height)]
                .map(|(side, tile)| f64::from(side.saturating_sub(tile)));
            let inside = [0, 1].map(|axis| corner[axis].clamp(0.0, room[axis]));
            let stays =
                inside == corner || frame.new.pixels() > frame.old.pixels() || frame.is_scaled();
            if !stays {
                self.note(PLACES_CUT_OFF.say(format!("the canal `{}` is cut off", canal.name)));
            }
            corners.insert(canal.place.span, stays.then_some(inside));
        }
        self.files.edit(Part::DEFAULT_MAP, |root, splices| {
            splices.put(root, "width", &frame.new.width.to_string());
            splices.put(root, "height", &frame.new.height.to_string());
            for canal in root.all("canal_definition") {
                match (corners.get(&canal.span()), canal.get("x").zip(canal.get("y"))) {
                    (Some(Some(corner)), Some((x, y))) => {
                        splices.set_point([x.value_span(), y.value_span()], *corner)
                    }
                    (Some(None), _) => splices.remove(canal.span()),
                    _ => {}
                }
            }
            Ok(())
        })
    }

    /// Moves the positions, the equator, the elevated lakes and the trade routes.
    fn move_points(&mut self, map: &Map, mover: &Mover) -> Result<()> {
        self.edit_part(Part::Positions, |root, splices| {
            for block in root.items() {
                let home = table::id(block.key()).and_then(|id| map.provinces.position(id));
                let spans = block.get("position").map(numbers).unwrap_or_default();
                for &pair in spans.as_chunks::<2>().0 {
                    // The game places a model itself if its point is 0 0.
                    let Some(spot) = splices.point(pair).filter(|&spot| spot != [0.0; 2]) else {
                        continue;
                    };
                    let moved = mover.follow(spot, None).filter(|_| !mover.is_cut_off(spot));
                    let moved = moved.or_else(|| mover.follow(spot, home));
                    splices.set_point(pair, moved.unwrap_or([0.0; 2]));
                }
            }
            Ok(())
        })?;
        self.edit_part(Part::Climate, |root, splices| {
            if let Some(item) = root.get("equator_y_on_province_image")
                && let Some(row) = item.number()
            {
                let moved = mover.frame.spot([0.0, row])[1];
                splices
                    .set_number(item.value_span(), moved.clamp(0.0, mover.frame.new.height.into()));
            }
            Ok(())
        })?;
        for file in self.draft()?.folder(stock::LAKES_FOLDER)? {
            self.files.edit(&file.path, |root, splices| {
                for lake in root.all("lake") {
                    if shift_all(mover, splices, lake.get("triangle_strip")) {
                        splices.remove(lake.span());
                    }
                }
                Ok(())
            })?;
        }
        for file in self.draft()?.folder(stock::TRADE_FOLDER)? {
            self.files.edit(&file.path, |root, splices| {
                for route in root.items().flat_map(|node| node.all("outgoing")) {
                    shift_all(mover, splices, route.get("control"));
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Removes the provinces that are cut off. Scripts then name the nearest of the same owner.
    fn cut_off(&mut self, before: &Map, resized: &Resized) -> Result<()> {
        self.require(&[Topic::Ids])?;
        let (lost, mut owners) = (&resized.lost, BTreeMap::new());
        self.files.with_layers(|layers| {
            let start = history::start(layers)?;
            for (&id, paths) in &before.histories {
                owners.extend(History::read(layers, paths, start)?.owner.map(|tag| (id, tag)));
            }
            Ok(())
        })?;
        let heirs = resized.heirs(before, &|a, b| u8::from(owners.get(&a) != owners.get(&b)))?;
        self.cut_trade(before, lost)?;
        let mut fates = BTreeMap::new();
        for (&id, &heir) in &heirs {
            fates.insert(id, Fate::Absorbed(heir));
            self.log.moves(Entity::Province).forget(id);
        }
        self.follow(&Fates(fates))?;
        let mut land = lost.clone();
        land.retain(|&id| before.kind(id) == Some(Kind::Land));
        if !land.is_empty() {
            let listed = some_of(&land);
            let message = format!("these provinces are cut off, and scripts name others: {listed}");
            self.note(PLACES_CUT_OFF.say(message).about("kind", "province"));
        }
        if self.map.links.is_empty() && !before.links.is_empty() {
            self.fix(request::repairs(&["adjacencies".to_owned()])?)?;
        }
        Ok(())
    }

    /// Removes the trade nodes that have no province left, with the routes to them. A node whose
    /// location is cut off gets another.
    fn cut_trade(&mut self, map: &Map, lost: &BTreeSet<u32>) -> Result<()> {
        let mut gone = BTreeSet::new();
        for node in map.trade_nodes.iter().filter(|node| !node.members.is_empty()) {
            if node.members.iter().all(|id| lost.contains(&id.value)) {
                gone.insert(node.name.as_str());
                let message = format!("the trade node `{}` is cut off", node.name);
                self.note(PLACES_CUT_OFF.say(message).about("trade node", &node.name));
            }
        }
        let is_gone = |route: &Item| {
            route.get("name").and_then(Item::text).is_some_and(|name| gone.contains(name))
        };
        for file in self.draft()?.folder(stock::TRADE_FOLDER)? {
            self.files.edit(&file.path, |root, splices| {
                for node in root.items() {
                    if gone.contains(node.key()) {
                        splices.remove(node.span());
                        continue;
                    }
                    let members = node.all("members").flat_map(Item::listed_ids);
                    let seat = members
                        .filter(|id| !lost.contains(id))
                        .min_by_key(|&id| (map.kind(id) != Some(Kind::Sea), id));
                    let location = node.get("location");
                    if let Some((location, seat)) = location.zip(seat)
                        && location.id().is_some_and(|id| lost.contains(&id))
                    {
                        splices.set(location, seat);
                    }
                    let routes: Vec<_> = node.all("outgoing").collect();
                    for (nth, route) in routes.iter().enumerate() {
                        if nth == 0 && routes.iter().all(is_gone) {
                            splices.replace(route.span(), "end = yes");
                        } else if is_gone(route) {
                            splices.remove(route.span());
                        } else if let Some(path) = route.get("path") {
                            splices.change_ids(path, |id| (!lost.contains(&id)).then_some(id));
                        }
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Defines the new seas, and gives them areas and regions.
    fn add_seas(&mut self, resized: &Resized, is_pinned: bool) -> Result<()> {
        self.require(&[Topic::Entries])?;
        self.require_parts(&[Part::Areas, Part::Regions])?;
        let mut newcomers = Vec::new();
        for sea in &resized.seas {
            let (id, color, name) = (sea.id, sea.color, Some(format!("Open Sea {}", sea.id)));
            newcomers.push(Newcomer { id, color, kind: Kind::Sea, like: None, name, is_pinned });
        }
        self.define(&newcomers)?;
        let areas = resized.sea_blocks(AREA_SIDE);
        for region in resized.sea_blocks(REGION_SIDE) {
            let inside = areas.iter().filter(|area| region.contains(&area[0]));
            self.add_sea_region(&inside.collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
