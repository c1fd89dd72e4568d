//! What the Paradox games share in describing a mod's map as the source of a world.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::geometry::{Geometry, Pixel, beside};
use super::pictures::metres_of;
use super::rivers::{self, BRANCH, JOIN, NARROWEST, SOURCE};
use super::survey::{Texts, script};
use super::{Layers, Script};
use crate::diagnostic::{Diagnostic, Result, capitalized};
use crate::files::{Source, path};
use crate::raster::bmp::Bmp;
use crate::raster::drainage::Course;
use crate::raster::{Heights, Labels, Size};
use crate::world::Rivers;
use crate::world::import::{Nation, Parcel, Relief, SourceMap, frame_of_flat_map, terrain_named};

/// The depth of water in metres is this many times the square of its grey levels under the sea.
const DEPTH_A_LEVEL: f32 = 6000.0 / 3600.0;

/// The nearest size whose sides are multiples of `unit`, and that has at most `most` pixels.
pub(crate) fn nearest_size(wanted: Size, unit: u32, most: u64) -> Size {
    let mut scale = (most as f64 / wanted.pixels() as f64).sqrt().min(1.0);
    loop {
        let [width, height] = [wanted.width, wanted.height]
            .map(|side| ((f64::from(side) * scale / f64::from(unit)).round() as u32).max(1) * unit);
        if u64::from(width) * u64::from(height) <= most {
            return Size { width, height };
        }
        scale *= 0.99;
    }
}

/// The painted provinces, and the index of each one's parcel by its ID. `describe` gets the index of
/// a definition, and gives nothing for a damaged one.
pub(crate) fn painted(
    geometry: Option<&Geometry>,
    describe: &mut dyn FnMut(usize) -> Result<Option<Parcel>>,
) -> Result<(SourceMap, BTreeMap<u32, usize>)> {
    let geometry = geometry.ok_or_else(|| {
        Diagnostic::error("PORT_SOURCE_UNFIT", "the mod has no province bitmap that can be read")
            .remedy("if it uses the map of the game or of another mod, add that folder as a base")
    })?;
    let (mut parcels, mut index_of) = (Vec::new(), BTreeMap::new());
    let mut labels = vec![0; geometry.shapes.len() + 1];
    for row in (0..geometry.shapes.len()).filter(|&row| geometry.shapes[row].pixels > 0) {
        let Some(parcel) = describe(row)? else { continue };
        let Some(id) = parcel.id.filter(|&id| id > 0) else { continue };
        let index = *index_of.entry(id).or_insert(parcels.len());
        parcels.extend((index == parcels.len()).then_some(parcel));
        labels[row + 1] = index as u32 + 1;
    }
    let labels = geometry.labels.map(|label| labels[label as usize]);
    Ok((SourceMap::new(frame_of_flat_map(labels.size()), labels, parcels), index_of))
}

/// A bitmap of palette indices, unless the mod has none at this path.
pub(crate) fn indexed(layers: &Layers, path: &str) -> Result<Option<Bmp>> {
    let bitmap = layers.read(path)?.map(Bmp::parse).transpose();
    let bitmap = bitmap.map_err(|error| error.or_in_file(layers.label(path)))?;
    Ok(bitmap.filter(|bitmap| bitmap.header().bits == 8))
}

/// Reads the heights and the rivers. Pictures of another size are the game's, and are left out.
pub(crate) fn read_ground(
    map: &mut SourceMap,
    layers: &Layers,
    [heights, rivers]: [&str; 2],
    sea: f32,
) -> Result<()> {
    let size = map.labels.size();
    let read = |path| indexed(layers, path).map(|it| it.filter(|bitmap| bitmap.size() == size));
    if let Some(bitmap) = read(heights)? {
        let metres = |level: u8| match f32::from(level) {
            level if level < sea => -DEPTH_A_LEVEL * (sea - 1.0 - level).powi(2),
            level => metres_of(level, sea),
        };
        let table: Vec<_> = (0..=u8::MAX).map(metres).collect();
        let field = Heights::from_fn(size, |x, y| table[usize::from(bitmap.row(y)[x as usize])]);
        map.relief = Some(Relief::Exact(field));
    }
    map.rivers = read(rivers)?.map(|bitmap| trace(&bitmap)).filter(|it| !it.lines.is_empty());
    Ok(())
}

/// The biome of each pixel of a bitmap, given the word for the terrain of each index.
pub(crate) fn biomes(bitmap: &Bmp, words: &BTreeMap<u8, String>) -> Labels {
    let biome = |index: u8| terrain_named(words.get(&index)?)?.0;
    let table: Vec<_> = (0..=u8::MAX).map(|index| biome(index).map_or(0, |it| it as u32)).collect();
    Labels::from_fn(bitmap.size(), |x, y| table[usize::from(bitmap.row(y)[x as usize])])
}

/// The rivers of a river map, each after the one that it joins or leaves.
fn trace(bitmap: &Bmp) -> Rivers {
    let (size, mut lines) = (bitmap.size(), Vec::new());
    let index = |(x, y): Pixel| bitmap.row(y)[x as usize];
    for system in rivers::systems(bitmap) {
        let mut left = BTreeSet::from_iter(system.pixels.iter().copied());
        let is_end = |at: &&Pixel| beside(**at).iter().filter(|it| left.contains(*it)).count() == 1;
        let ends = system.pixels.iter().filter(is_end);
        let start = system.sources.first().or(ends.min_by_key(|at| index(**at)));
        // Each stream is its first pixel, and the pixel of the river that it was reached from.
        let mut streams = VecDeque::from([(*start.unwrap_or(&system.pixels[0]), None)]);
        while let Some((first, parent)) = streams.pop_front() {
            let (mut pixels, mut next) = (Vec::new(), Some(first));
            while let Some(at) = next.take().filter(|at| left.remove(at)) {
                pixels.push(at);
                for side in beside(at).into_iter().filter(|side| left.contains(side)) {
                    if next.is_none() && ![JOIN, BRANCH].contains(&index(side)) {
                        next = Some(side);
                    } else {
                        streams.push_back((side, Some(at)));
                    }
                }
            }
            let mut widths = pixels.iter().map(|&at| index(at)).filter(|&it| it >= NARROWEST);
            let Some(mut width) = widths.next() else { continue };
            let mut points = Vec::new();
            for at in parent.into_iter().chain(pixels) {
                if Some(at) != parent && ![SOURCE, JOIN, BRANCH].contains(&index(at)) {
                    width = index(at);
                }
                let flow = rivers::flow_of_width(f32::from(width - NARROWEST + 1));
                points.push((size.center(at.0, at.1), flow));
            }
            if parent.is_some() && index(first) != BRANCH {
                points.reverse();
            }
            lines.push(Course { points }.rounded().points);
        }
    }
    Rivers { lines }
}

/// A key or a file's name as a name for people, such as `Upper Nile` for `upper_nile`.
pub(crate) fn readable(key: &str) -> String {
    key.split(['_', ' '])
        .filter(|word| !word.is_empty())
        .map(capitalized)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The name in the path of a history file, such as `GER - Germany.txt` or `12-Latvia.txt`.
pub(crate) fn name_in_path(file: &str) -> Option<String> {
    let name = path::split(file).1.rsplit_once('.')?.0.split_once('-')?.1;
    Some(readable(name)).filter(|name| !name.is_empty())
}

/// The index of a key in a list, to which it is added if it is new.
pub(crate) fn index_in(keys: &mut Vec<String>, key: Option<&String>) -> Option<usize> {
    let key = key?;
    let known = keys.iter().position(|known| known == key);
    keys.extend(known.is_none().then(|| key.clone()));
    known.or(Some(keys.len() - 1))
}

/// The countries of a mod, which are listed as they are first met.
pub(crate) struct Countries<'a> {
    layers: &'a Layers<'a>,
    /// The path of each country's history, by its tag.
    histories: BTreeMap<String, String>,
    pub tags: Vec<String>,
}

impl<'a> Countries<'a> {
    pub fn new(layers: &'a Layers<'a>) -> Result<Self> {
        let mut histories = BTreeMap::new();
        for file in layers.files("history/countries", "txt")? {
            let tag: String = file.name().chars().take(3).collect();
            histories.insert(tag.to_ascii_uppercase(), file.path);
        }
        Ok(Self { layers, histories, tags: Vec::new() })
    }

    /// The index of the country with a tag. Scripts write `---` for nobody.
    pub fn index(&mut self, tag: &str) -> Option<usize> {
        index_in(&mut self.tags, Some(&tag.to_ascii_uppercase()).filter(|_| tag != "---"))
    }

    /// A country with its tag and its names, and the script of its history. The key of its name is
    /// its tag with one of the `endings`.
    pub fn read(
        &self,
        tag: &str,
        texts: &Texts,
        endings: &[&str],
    ) -> Result<(Nation, Option<Script>)> {
        let text =
            |kind: &str| endings.iter().find_map(|end| texts.name(&format!("{tag}{end}{kind}")));
        let file = self.histories.get(tag);
        let name = text("").or_else(|| name_in_path(file?)).unwrap_or_else(|| tag.to_owned());
        let (tag, name) = (Some(tag.to_owned()), Some(name));
        let history = file.map(|file| script(self.layers, file)).transpose()?.flatten();
        Ok((Nation { tag, name, adjective: text("_ADJ"), ..Nation::default() }, history))
    }
}
