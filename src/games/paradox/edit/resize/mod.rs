//! Extends, crops and scales a map. This part does the shapes and the pictures, and each game then
//! makes its records and its coordinates follow.

mod frame;
mod pictures;
mod points;
mod request;
mod seas;
mod shapes;

use std::collections::{BTreeMap, BTreeSet, HashSet};

pub(crate) use frame::Frame;
pub(crate) use pictures::Role;
pub(crate) use points::{Mover, numbers};
pub(crate) use request::{CropMap, ExtendMap, Resize, ScaleMap};

use super::bitmap::free_color;
use super::surgery::geometry;
use super::{Editable, MapDraft, Need, codes};
use crate::diagnostic::Result;
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::raster::bmp::Bmp;
use crate::raster::cluster::squared_distance;
use crate::raster::{Size, Surface};

/// The most IDs that a message lists.
const LISTED: usize = 8;

/// What a game says of its maps.
pub(crate) struct Rules<'a> {
    /// What both sides are multiples of, and the most pixels.
    pub limits: (u32, u64),
    /// The size of the game's map. Its files cannot serve a map of another size.
    pub stock_size: Size,
    /// Whether four provinces must not meet at one corner.
    pub forbids_crossings: bool,
    /// Lower grey levels are under water.
    pub sea_level: u8,
    /// The classes of sea and of lake, as in [`super::PaintedProvince`].
    pub waters: [u8; 2],
    /// Every picture but the province bitmap.
    pub pictures: &'a [(String, Role)],
    /// The text files with coordinates.
    pub texts: &'a [String],
    /// The ID of the first new sea.
    pub first_id: u32,
}

/// A province of the sea that extends a map.
pub(crate) struct NewSea {
    pub id: u32,
    pub color: [u8; 3],
    /// Its strip, and its column and row there.
    cell: seas::Cell,
}

/// The provinces of a map that has changed its size.
pub(crate) struct Resized {
    pub frame: Frame,
    /// The old shapes keep their indices, and those of the new seas follow them.
    pub geometry: Geometry,
    pub seas: Vec<NewSea>,
    /// The provinces that are cut off.
    pub lost: BTreeSet<u32>,
}

impl Resized {
    pub fn mover<'a>(&'a self, old: &'a Geometry) -> Mover<'a> {
        Mover { frame: self.frame, old, new: &self.geometry }
    }

    /// Divides the IDs of the new seas into blocks of about `side` by `side` provinces.
    pub fn sea_blocks(&self, side: u32) -> Vec<Vec<u32>> {
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for &NewSea { id, cell: [strip, column, row], .. } in &self.seas {
            blocks.entry((strip, row / side, column / side)).or_default().push(id);
        }
        blocks.into_values().collect()
    }

    /// Chooses an heir for each lost province of `map`: the nearest of its type that stays.
    /// `distance` ranks the candidates before that, given the IDs of the lost one and of the other.
    pub fn heirs<G: Editable>(
        &self,
        map: &G,
        distance: &dyn Fn(u32, u32) -> u8,
    ) -> Result<BTreeMap<u32, u32>> {
        let (old, mut heirs) = (geometry(map)?, BTreeMap::new());
        let staying = (0..old.shapes.len()).filter(|&at| self.geometry.shapes[at].pixels > 0);
        let staying: Vec<_> = staying.map(|at| (map.painted(at), old.shapes[at].center)).collect();
        for shape in self.lost.iter().filter_map(|&id| map.shape_position(id)) {
            let (lost, center) = (map.painted(shape), old.shapes[shape].center);
            let candidates = staying.iter().filter(|other| other.0.id != 0);
            let best = candidates.min_by_key(|(other, middle)| {
                let away = squared_distance(center, *middle, old.size().width.into());
                (other.class != lost.class, distance(lost.id, other.id), away)
            });
            heirs.extend(best.map(|heir| (lost.id, heir.0.id)));
        }
        Ok(heirs)
    }
}

/// Lists the first few of some IDs, and counts the rest.
pub(crate) fn some_of(ids: &BTreeSet<u32>) -> String {
    let first = ids.iter().take(LISTED).map(u32::to_string).collect::<Vec<_>>().join(", ");
    match ids.len().saturating_sub(LISTED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// A shade of blue that is not in `used`.
fn sea_color(id: u32, used: &HashSet<[u8; 3]>) -> [u8; 3] {
    let blue = |attempt: u32| {
        let [red, green, blue] = free_color(id.wrapping_mul(16) ^ attempt << 24, &HashSet::new());
        [red / 4, green / 2, blue / 2 + 104]
    };
    (0..64).map(blue).find(|color| !used.contains(color)).unwrap_or_else(|| free_color(id, used))
}

/// Pixels that show what the open sea looks like: those along the edges of the map, or else one in
/// each sea.
fn open_sea(old: &Geometry, seas: &[usize]) -> Vec<Pixel> {
    let Size { width, height } = old.size();
    let across = (0..width).step_by(8).flat_map(|x| [(x, 0), (x, height - 1)]);
    let down = (0..height).step_by(8).flat_map(|y| [(0, y), (width - 1, y)]);
    let is_sea = |&pixel: &Pixel| old.shape_at(pixel).is_some_and(|at| seas.contains(&at));
    let mut pixels: Vec<_> = across.chain(down).filter(is_sea).collect();
    if pixels.is_empty() {
        pixels.extend(seas.iter().map(|&at| old.shapes[at].anchor));
    }
    pixels
}

/// The shapes on the new map, and the places of the new seas.
fn reshape(
    old: &Geometry,
    frame: Frame,
    request: &Resize,
    old_seas: &[usize],
    class: shapes::Classes,
) -> (Geometry, Vec<seas::Cell>) {
    let (plain, count) = (frame.labels(&old.labels), old.shapes.len());
    let least = frame.factors().into_iter().fold(f64::MAX, f64::min);
    let new = match request {
        Resize::Extend(_) => {
            // A sea's box is up to half as large again, and must stay within an eighth of the map.
            let most = (frame.new.width.min(frame.new.height) / 13).max(16);
            let side =
                request.sea_width().unwrap_or_else(|| seas::usual_side(old, old_seas).min(most));
            let (labels, cells) = seas::fill(&plain, frame, old, old_seas, side);
            let filled = Geometry::of_labels(labels, count + cells.len());
            return (filled, cells);
        }
        Resize::Crop(_) => shapes::regrown(&Geometry::of_labels(plain, count), old, frame, class),
        Resize::Scale(_) if least >= 1.0 => shapes::enlarged(old, plain),
        Resize::Scale(_) => {
            let voted = old.labels.smooth(frame.new, 0.9 / least, Surface::Flat);
            let clean = shapes::without_specks(&Geometry::of_labels(voted, count), class);
            let mut new = shapes::regrown(&clean, old, frame, class);
            for _ in 0..2 {
                new = shapes::rejoined(&new, old, class);
            }
            new
        }
    };
    (new, Vec::new())
}

impl<G: Editable> MapDraft<'_, G> {
    /// Refuses unless every file that has the map's size or its coordinates is in view.
    fn require_sized(&self, rules: &Rules, size: Size) -> Result<()> {
        let has_all_mods = self.files.original()?.missing_dependency().is_none();
        if has_all_mods && size != rules.stock_size {
            return Ok(());
        }
        let pictures = rules.pictures.iter().filter(|picture| picture.1 != Role::Minimap);
        let paths = pictures.map(|picture| &picture.0).chain(rules.texts);
        self.require_files(&paths.cloned().map(Need::FileOfOldWorld).collect::<Vec<_>>())
    }

    /// Resizes every picture of the map. Returns `None` if the size stays. The caller must then
    /// define the new seas, remove the lost provinces, and move the coordinates.
    pub fn resize_pictures(&mut self, request: &Resize, rules: &Rules) -> Result<Option<Resized>> {
        let map = self.map()?;
        let old = geometry(&*map)?;
        let (frame, count) = (request.frame(old.size(), rules.limits)?, old.shapes.len());
        if frame.new == frame.old {
            return Ok(None);
        }
        self.require_sized(rules, frame.old)?;
        let class = |at: usize| if at < count { map.painted(at).class } else { rules.waters[0] };
        let painted = || (0..count).filter(|&at| old.shapes[at].pixels > 0);
        let old_seas: Vec<_> = painted().filter(|&at| class(at) == rules.waters[0]).collect();
        let (mut new, cells) = reshape(old, frame, request, &old_seas, &class);
        if rules.forbids_crossings {
            new = shapes::without_crossings(new, &class);
        }
        let mut is_water = vec![false];
        is_water.extend((0..new.shapes.len()).map(|at| rules.waters.contains(&class(at))));

        let gone = painted().filter(|&at| new.shapes[at].pixels == 0 && map.painted(at).id != 0);
        let lost: BTreeSet<_> = gone.clone().map(|at| map.painted(at).id).collect();
        let blocking = gone.filter(|&at| frame.is_scaled() || !is_water[at + 1]);
        let blocking: BTreeSet<_> = blocking.map(|at| map.painted(at).id).collect();
        if let Some(&first) = blocking.first().filter(|_| !request.removes_land()) {
            let (cause, remedy) = match frame.is_scaled() {
                true => ("there is no room for", "choose a larger size, or merge small provinces"),
                false => ("the crop cuts off land:", "keep more of the map, or set `removeLand`"),
            };
            let (x, y) = map.shape_of(first).map_or((0, 0), |shape| shape.anchor);
            return Err(codes::PROVINCES_LOST
                .say(format!("{cause} the provinces {}", some_of(&blocking)))
                .remedy(remedy)
                .in_file(map.bitmap_path())
                .at_pixel(x, y));
        }

        let mut colors: Vec<_> = (0..count).map(|at| map.painted(at).color).collect();
        let mut used: HashSet<_> = colors.iter().chain(old.strays.keys()).copied().collect();
        let mut seas = Vec::new();
        for (id, cell) in (rules.first_id..).zip(cells) {
            let color = sea_color(id, &used);
            used.insert(color);
            colors.push(color);
            seas.push(NewSea { id, color, cell });
        }
        let painter = pictures::Painter {
            frame,
            old,
            new: &new,
            is_water: &is_water,
            sea_pixels: open_sea(old, &old_seas),
            sea_level: rules.sea_level,
            coast: pictures::moved_coast(frame, old, &new, &is_water),
        };
        let path = map.bitmap_path();
        let bitmap = Bmp::parse(self.files.read(&path)?.unwrap_or_default())?;
        self.files.write(&path, painter.provinces(&bitmap, &colors)?);
        drop(bitmap);
        for (path, role) in rules.pictures {
            if let Some(bytes) = self.files.read(path)? {
                let resized = painter.resize(bytes, *role).map_err(|error| error.in_file(path))?;
                self.files.write(path, resized);
            }
        }
        self.tell(format!("The map was {}, and is now {}.", frame.old, frame.new));
        if frame.is_scaled() {
            let (parted, joined) = (shapes::parted(old, &new), shapes::parted(&new, old));
            let (parted, joined) = (parted.len(), joined.len());
            self.tell(format!("Borders between provinces: {parted} lost, {joined} new."));
        }
        if let Some((first, last)) = seas.first().zip(seas.last()) {
            self.tell(format!("The new sea has the provinces {} to {}.", first.id, last.id));
        }
        if !lost.is_empty() {
            self.tell(format!("These provinces are cut off: {}.", some_of(&lost)));
        }
        Ok(Some(Resized { frame, geometry: new, seas, lost }))
    }

    /// Moves the adjacencies, the ambient objects and the camera. `piece` is as in
    /// [`Mover::ambient`].
    pub fn move_shared_points(
        &mut self,
        mover: &Mover,
        lost: &BTreeSet<u32>,
        [adjacencies, ambient]: [&str; 2],
        piece: Option<f64>,
    ) -> Result<()> {
        let links = mover.adjacencies(&mut self.files, adjacencies, lost)?;
        let objects = mover.ambient(&mut self.files, ambient, piece)?;
        if links + objects > 0 {
            self.tell(format!("Also cut off: {links} adjacencies, {objects} ambient objects."));
        }
        mover.cameras(&mut self.files)
    }
}
