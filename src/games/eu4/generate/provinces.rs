//! The provinces that the other writers work from, their definitions, and `default.map`.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::ModDraft;
use super::color_ids::ColorIds;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::data::{Canal, Climate, Definition, Ids, Records, Settings, Spot};
use crate::games::eu4::read::{Reader, tables};
use crate::games::eu4::{Kind, Map, Part, codes, stock, write};
use crate::games::paradox::Written;
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::order::Order;
use crate::raster::cluster::components;
use crate::raster::{Color, Heights, Image, Labels, Mask, Size, Surface};
use crate::world::divisions::Chart;
use crate::world::{self, Frame, Land, Network, painted};

/// Water that covers less than one part in this many of the map, and does not reach its edge, is a
/// lake.
const LARGEST_LAKE: u64 = 200;
/// More provinces than this means a picture that is not painted in flat colours.
const MOST_PROVINCES: usize = 65_535;
/// Recent versions of the game are reported to crash if `max_provinces` is far below the stock
/// value.
const LEAST_MAX_PROVINCES: u32 = 5000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Province {
    pub id: u32,
    pub color: [u8; 3],
    pub kind: Kind,
}

/// The painted provinces in order of ID. Shape `n` of the geometry is that of `list[n]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provinces {
    pub list: Vec<Province>,
    pub geometry: Geometry,
}

/// What decides the kind of a province that the mod does not define yet. Pictures may be of any size.
#[derive(Default)]
pub(crate) struct Kinds<'a> {
    /// Kinds by ID. They take priority, and must agree with the mod's lists.
    pub given: BTreeMap<u32, Kind>,
    pub water: Option<&'a Mask>,
    pub lakes: Option<&'a Mask>,
    pub wasteland: Option<&'a Mask>,
    /// Grey levels, which are used if `water` is not given.
    pub levels: Option<&'a Heights>,
    /// Land that lies mostly at or above this level is wasteland.
    pub wasteland_level: Option<f32>,
}

/// Reads the mod's definitions. A malformed row is an error, since its province would get another
/// ID.
fn defined(draft: &ModDraft) -> Result<Records<Definition>> {
    let mut findings = Vec::new();
    let rows = tables::definitions(draft.document(Part::Definitions)?.as_ref(), &mut findings);
    findings.into_iter().find(Diagnostic::is_error).map_or(Ok(rows), Err)
}

/// A painted picture, once its soft edges are cleaned and its colours numbered.
pub(crate) struct Numbered {
    /// Each pixel's ID.
    labels: Labels,
    /// By ID.
    colors: BTreeMap<u32, [u8; 3]>,
    /// How many pixels were cleaned.
    pub cleaned: usize,
}

impl Numbered {
    /// A colour that the mod defines keeps its ID, and so does one in `earlier` if its ID is free. New
    /// colours take the next IDs, in reading order. `earlier` is brought up to date.
    pub fn new(draft: &ModDraft, picture: &Image, earlier: &mut ColorIds) -> Result<Self> {
        let mut rows = defined(draft)?;
        let reserved: HashSet<_> =
            draft.settings.only_used_for_random.iter().map(|id| id.value).collect();
        rows.order_by_key(|row| std::cmp::Reverse((reserved.contains(&row.id), row.id)));
        let (flat, cleaned) = picture.flat_colors(&rows.iter().map(|row| row.color).collect())?;
        let painted = flat.areas(Surface::Flat).into_keys().filter(|&color| color != 0).collect();
        let mut taken: HashSet<_> = rows.iter().map(|row| row.id).chain(reserved).collect();
        let packed = |[red, green, blue]: [u8; 3]| u32::from_be_bytes([0, red, green, blue]);
        let mut ids = BTreeMap::new();
        ids.extend(rows.iter().map(|row| (packed(row.color), row.id)));
        for (color, id) in earlier.recognize(&painted) {
            if !ids.contains_key(&color) && taken.insert(id) {
                ids.insert(color, id);
            }
        }
        let labels = painted::number_colors(&flat, &mut ids, taken.into_iter().max().unwrap_or(0));
        let mut colors = BTreeMap::new();
        for color in painted {
            let [_, red, green, blue] = color.to_be_bytes();
            colors.insert(ids[&color], [red, green, blue]);
            earlier.set(color, ids[&color]);
        }
        Ok(Self { labels, colors, cleaned })
    }
}

impl Provinces {
    /// The provinces of a painted picture.
    pub fn painted(draft: &ModDraft, picture: &Numbered, kinds: &Kinds) -> Result<Self> {
        Self::new(draft, &picture.labels, &picture.colors, kinds)
    }

    /// The provinces of a map whose labels are their IDs. A defined ID keeps its colour.
    pub fn labelled(draft: &ModDraft, labels: &Labels, kinds: &Kinds) -> Result<Self> {
        let rows = defined(draft)?;
        let mut colors: BTreeMap<_, _> = rows.iter().rev().map(|row| (row.id, row.color)).collect();
        let mut used: HashSet<_> = colors.values().copied().collect();
        for id in labels.areas(Surface::Flat).into_keys().take(MOST_PROVINCES + 1) {
            used.insert(*colors.entry(id).or_insert_with(|| free_color(id, &used)));
        }
        Self::new(draft, labels, &colors, kinds)
    }

    /// The provinces of a loaded map, if it has a bitmap.
    pub fn of(map: &Map) -> Option<Self> {
        let geometry = map.geometry.as_ref()?;
        let painted = (0..map.provinces.len()).filter(|&at| geometry.shapes[at].pixels > 0);
        let list = painted.map(|at| Province {
            id: map.provinces[at].id,
            color: map.provinces[at].color,
            kind: map.standings[at].kind,
        });
        Some(Self { list: list.collect(), geometry: geometry.only_painted() })
    }

    fn new(
        draft: &ModDraft,
        labels: &Labels,
        colors: &BTreeMap<u32, [u8; 3]>,
        kinds: &Kinds,
    ) -> Result<Self> {
        let (size, ids) =
            (labels.size(), labels.areas(Surface::Flat).into_keys().collect::<Vec<_>>());
        if size.width % stock::SIDE_UNIT != 0 || size.height % stock::SIDE_UNIT != 0 {
            let [width, height] =
                [size.width, size.height].map(|side| side.next_multiple_of(stock::SIDE_UNIT));
            return Err(codes::SIZE_NOT_MULTIPLE
                .say(format!("the provinces are {size} pixels"))
                .remedy(format!("enlarge the canvas to {width}x{height}")));
        }
        if let Some((y, x, ..)) = labels.all_spans().find(|span| span.3 == 0) {
            return Err(codes::COLOR_BLACK
                .say("this pixel is in no province")
                .remedy("give every pixel a province")
                .at_pixel(x, y));
        }
        if ids.len() > MOST_PROVINCES {
            return Err(Diagnostic::error(
                "LIMIT_PROVINCES",
                format!("there are {} provinces", ids.len()),
            )
            .remedy("paint each province in one flat colour"));
        }
        let numbered = labels.map(|id| ids.partition_point(|&other| other <= id) as u32);
        let list =
            ids.iter().map(|&id| Province { id, color: colors[&id], kind: Kind::Land }).collect();
        let mut provinces = Self { list, geometry: Geometry::of_labels(numbered, ids.len()) };
        provinces.sort_out(draft, kinds)?;
        Ok(provinces)
    }

    /// For each province, whether a mask of any size covers most of it.
    fn mostly(&self, mask: Option<&Mask>) -> Result<Vec<bool>> {
        let Some(mask) = mask else { return Ok(vec![false; self.list.len()]) };
        let covered =
            self.geometry.labels.paint(&mask.resize(self.size()).invert(), 0)?.areas(Surface::Flat);
        Ok((1..)
            .zip(&self.geometry.shapes)
            .map(|(label, shape)| {
                covered.get(&label).is_some_and(|area| area * 2.0 > shape.pixels as f64)
            })
            .collect())
    }

    /// Decides the kind of each province.
    pub fn sort_out(&mut self, draft: &ModDraft, kinds: &Kinds) -> Result<()> {
        let low =
            kinds.levels.map(|levels| levels.above(f32::from(stock::SEA_LEVEL) - 0.5).invert());
        let high = kinds
            .levels
            .zip(kinds.wasteland_level)
            .map(|(levels, level)| levels.above(level - 0.5));
        let (wet, lakes) = (self.mostly(kinds.water.or(low.as_ref()))?, self.mostly(kinds.lakes)?);
        let (barren, lofty) = (self.mostly(kinds.wasteland)?, self.mostly(high.as_ref())?);
        let (size, shapes) = (self.size(), &self.geometry.shapes);
        for (at, province) in self.list.iter_mut().enumerate() {
            province.kind = if lakes[at] {
                Kind::Lake
            } else if barren[at] || lofty[at] {
                Kind::Wasteland
            } else {
                Kind::Land
            };
        }
        for body in components(shapes.len(), |at| &shapes[at].neighbors, |at| wet[at] && !lakes[at])
        {
            let is_at_edge = |&at: &usize| {
                shapes[at].min.0 == 0
                    || shapes[at].min.1 == 0
                    || shapes[at].max.0 == size.width - 1
                    || shapes[at].max.1 == size.height - 1
            };
            let is_small = body.iter().map(|&at| shapes[at].pixels).sum::<u64>() * LARGEST_LAKE
                < size.pixels() as u64;
            let kind =
                if is_small && !body.iter().any(is_at_edge) { Kind::Lake } else { Kind::Sea };
            body.into_iter().for_each(|at| self.list[at].kind = kind);
        }
        // The mod's lists override the pictures. A province that is in an area but in none of those
        // lists is land.
        let (areas, climate) = (
            draft.read(Part::Areas, Reader::province_lists)?,
            draft.read(Part::Climate, Reader::climate)?,
        );
        let has_lists = !draft.settings.sea_starts.is_empty();
        let stated = (areas
            .iter()
            .flat_map(|area| &area.members)
            .filter(|_| has_lists)
            .map(|id| (id.value, Kind::Land)))
        .chain(climate.zone(Climate::IMPASSABLE).map(|id| (id.value, Kind::Wasteland)))
        .chain(draft.settings.sea_starts.iter().map(|id| (id.value, Kind::Sea)))
        .chain(draft.settings.lakes.iter().map(|id| (id.value, Kind::Lake)));
        for (id, kind) in kinds.given.iter().map(|(&id, &kind)| (id, kind)).chain(stated) {
            self.position(id).into_iter().for_each(|at| self.list[at].kind = kind);
        }
        self.require_all("kinds", &kinds.given)?;
        for Province { id, kind: kept, .. } in &self.list {
            if let Some(kind) = kinds.given.get(id).filter(|&kind| kind != kept) {
                let (kind, kept) = (kind.name(), kept.name());
                let message = format!(
                    "`kinds` makes province {id} {kind}, but the mod's own lists make it {kept}"
                );
                return Err(Diagnostic::error("RECIPE_SETTING", message).remedy(
                    "change it in default.map, climate.txt and area.txt, or take it out of `kinds`",
                ));
            }
        }
        Ok(())
    }

    /// Fails if a setting has something for an ID that is not on the map.
    pub fn require_all<T>(&self, setting: &str, by_id: &BTreeMap<u32, T>) -> Result<()> {
        let Some(id) = by_id.keys().find(|&&id| self.position(id).is_none()) else { return Ok(()) };
        let message = format!("`{setting}` has province {id}, which is not on the map");
        let error = Diagnostic::error("RECIPE_SETTING", message).remedy("correct the ID");
        Err(error.blaming(&format!("[{id}]")).blaming(setting))
    }

    pub fn size(&self) -> Size {
        self.geometry.size()
    }

    pub fn width(&self) -> f64 {
        self.size().width.into()
    }

    pub fn position(&self, id: u32) -> Option<usize> {
        self.list.binary_search_by_key(&id, |province| province.id).ok()
    }

    /// The indices of the provinces of one kind.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = usize> + Clone {
        (0..self.list.len()).filter(move |&at| self.list[at].kind == kind)
    }

    pub fn neighbors(&self, at: usize) -> &[usize] {
        &self.geometry.shapes[at].neighbors
    }

    pub fn center(&self, at: usize) -> (f64, f64) {
        self.geometry.shapes[at].center
    }

    pub fn is_coastal(&self, at: usize) -> bool {
        self.neighbors(at).iter().any(|&other| self.list[other].kind == Kind::Sea)
    }

    pub fn mask(&self, test: impl Fn(Kind) -> bool + Sync) -> Mask {
        self.geometry
            .labels
            .mask(|label| label.checked_sub(1).is_some_and(|at| test(self.list[at as usize].kind)))
    }

    /// The land, sea and lakes that the provinces cover.
    pub fn land(&self, frame: Frame) -> Land {
        Land {
            frame,
            cover: self
                .geometry
                .labels
                .map(|label| self.list[label as usize - 1].kind.cover() as u32),
        }
    }

    pub fn chart(&self) -> Chart {
        let shapes = self.geometry.shapes.iter();
        let (centers, neighbors) =
            shapes.map(|shape| (shape.center, shape.neighbors.clone())).unzip();
        Chart {
            network: Network { centers, neighbors, width: self.width() },
            ids: self.list.iter().map(|province| province.id).collect(),
            covers: self.list.iter().map(|province| province.kind.cover()).collect(),
            is_waste: self.list.iter().map(|province| province.kind == Kind::Wasteland).collect(),
        }
    }

    /// The same provinces as those of a world.
    pub fn as_world(&self) -> Result<world::Provinces> {
        let ids = self.geometry.labels.map(|label| self.list[label as usize - 1].id);
        let centers: Vec<_> = self.geometry.shapes.iter().map(|shape| shape.anchor).collect();
        painted::provinces(&self.chart(), ids, &centers)
    }

    /// The centre of a pixel, in the game's coordinates.
    pub fn spot(&self, (x, y): Pixel) -> Spot {
        [f64::from(x) + 0.5, f64::from(self.size().height - y) - 0.5]
    }

    /// The IDs of one kind that a list lacks.
    pub fn unlisted<'a>(
        &self,
        kind: Kind,
        listed: impl IntoIterator<Item = &'a Written<u32>>,
    ) -> Vec<u32> {
        let listed: HashSet<_> = listed.into_iter().map(|id| id.value).collect();
        self.of_kind(kind).map(|at| self.list[at].id).filter(|id| !listed.contains(id)).collect()
    }
}

/// Writes the province bitmap. It replaces the mod's, which may have had soft edges.
pub(crate) fn bitmap(draft: &mut ModDraft, provinces: &Provinces) -> Result<()> {
    let colors = provinces
        .list
        .iter()
        .map(|&Province { color: [red, green, blue], .. }| Color::rgb(red, green, blue));
    let picture = provinces
        .geometry
        .labels
        .to_image(&[Color::BLACK].into_iter().chain(colors).collect::<Vec<_>>());
    draft.files.write(&draft.path(Part::Provinces), picture.to_bmp()?);
    Ok(())
}

/// Adds the definitions and settings that the provinces lack. It reserves `reserve` IDs for the
/// Random New World, unless some are already reserved.
pub(crate) fn definitions(draft: &mut ModDraft, provinces: &Provinces, reserve: u32) -> Result<()> {
    let (path, old) = (draft.path(Part::Definitions), draft.settings.clone());
    let rows = defined(draft)?;
    let ids: HashSet<_> = rows.iter().map(|row| row.id).collect();
    let new = provinces.list.iter().filter(|province| !ids.contains(&province.id));
    let mut new: Vec<_> = new
        .map(|province| Definition { id: province.id, color: province.color, name: "x".into() })
        .collect();
    let painted = provinces.list.last().map_or(0, |province| province.id);
    let highest = ids.into_iter().fold(painted, u32::max);
    let count = if old.only_used_for_random.is_empty() { reserve } else { 0 };
    let reserved: Vec<_> = (1..=count).filter_map(|step| highest.checked_add(step)).collect();
    let mut used: HashSet<_> =
        rows.iter().map(|row| row.color).chain(new.iter().map(|row| row.color)).collect();
    for &id in &reserved {
        let color = free_color(id, &used);
        used.insert(color);
        new.push(Definition { id, color, name: "RNW".into() });
    }
    draft.create_text(&path, |_| Ok(write::DEFINITIONS_HEADER.into()))?;
    draft.append(&path, &new.iter().map(write::definition).collect::<Result<String>>()?)?;

    let (size, needed) = (provinces.size(), reserved.last().unwrap_or(&painted).saturating_add(1));
    let lists = [
        ("sea_starts", provinces.unlisted(Kind::Sea, &old.sea_starts)),
        ("lakes", provinces.unlisted(Kind::Lake, &old.lakes)),
        ("only_used_for_random", reserved),
    ];
    if !draft.has(Part::DEFAULT_MAP)? {
        let ids = |ids: &[u32]| ids.iter().map(|&id| id.into()).collect::<Ids>();
        let [sea_starts, lakes, only_used_for_random] = lists.map(|list| ids(&list.1));
        let [width, height, max_provinces] =
            [size.width, size.height, needed.max(LEAST_MAX_PROVINCES)]
                .map(|number| Some(number.into()));
        let settings = Settings {
            width,
            height,
            max_provinces,
            sea_starts,
            lakes,
            only_used_for_random,
            tree: ids(&[3, 4, 7, 10]),
            ..old
        };
        return draft.append(Part::DEFAULT_MAP, &write::settings(&settings)?);
    }
    draft.add_ids(Part::DEFAULT_MAP, &lists)?;
    draft.edit(Part::DEFAULT_MAP, |root, splices| {
        let limit = old.max_provinces.map_or(0, |limit| limit.value).max(needed);
        for (key, value) in
            [("width", size.width), ("height", size.height), ("max_provinces", limit)]
        {
            splices.put(root, key, &value.to_string());
        }
        Ok(())
    })
}

/// Adds canals to `default.map`.
pub(crate) fn define_canals(draft: &mut ModDraft, canals: &[Canal]) -> Result<()> {
    draft.append(Part::DEFAULT_MAP, &canals.iter().map(write::canal).collect::<Result<String>>()?)
}
