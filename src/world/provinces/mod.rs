//! The provinces stage, which makes compact provinces that do not cross coasts or given borders.

mod divide;
mod ground;
pub(super) mod numbered;
pub(super) mod outline;
mod repair;
pub(super) mod rework;
mod seats;
pub(super) mod surgery;

use std::collections::BTreeMap;

pub(super) use self::divide::Span;
use self::divide::divide;
use self::ground::Ground;
use self::repair::{ProvinceLayout, Tenure};
use super::field::Random;
use super::{Biome, Cover, Land, Landform, Province, ProvincePlan, Provinces, Rivers, Terrain};
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::order::Order;
use crate::parallel;
use crate::raster::{Heights, Labels, Size, Surface, overlaps, push_run};

/// A province under this share of the usual size joins a neighbour.
const SCRAP: f32 = 0.4;
/// A province is described by about this many of its pixels.
const SAMPLES: u32 = 200;
/// Land is barren where a pixel has under this share of the mean population.
const BARREN: f64 = 0.04;

/// The earlier stages.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// Land, sea and lakes.
    pub land: &'a Land,
    /// Heights in metres, at the size of the map.
    pub heights: &'a Heights,
    /// Rivers.
    pub rivers: &'a Rivers,
    /// Biomes and landforms.
    pub terrain: &'a Terrain,
    /// The population of each pixel.
    pub population: &'a Heights,
}

/// Pictures of any size, whose borders provinces do not cross. Label 0 is replaced by the nearest
/// other label.
#[derive(Clone, Copy, Default)]
pub struct Borders<'a> {
    /// The countries. A piece changes country only if it is too small for a province.
    pub countries: Option<&'a Labels>,
    /// Parts of countries. Small ones are joined.
    pub districts: Option<&'a Labels>,
    /// Painted provinces, which are used as they are apart from repairs.
    pub provinces: Option<&'a Labels>,
    /// Whether the labels of the painted provinces are IDs that they keep.
    pub keeps_ids: bool,
    /// Cities that get a province each, as far as the map has room.
    pub cities: &'a [Point],
}

/// What all pixels of a province have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Zone {
    cover: Cover,
    country: u32,
    district: u32,
}

/// The provinces of a world.
pub fn provinces(
    scene: &Scene,
    borders: Borders,
    seed: u32,
    plan: &ProvincePlan,
) -> Result<Provinces> {
    plan.check()?;
    let (map, surface) = (scene.land.frame.size, scene.land.frame.surface());
    for other in [scene.heights.size(), scene.terrain.biomes.size()] {
        map.expect_same(other)?;
    }
    let ground = Ground::new(scene, plan, seed);
    let areas = areas(scene.land, borders)?;
    let wished = borders.provinces.filter(|_| borders.keeps_ids).map(|ids| ids.resize(map));
    let counts = wished.as_ref().map(|ids| numbered::part_counts(&areas, ids));
    let cities = if borders.provinces.is_some() { &[] } else { borders.cities };
    let seats = seats::on_land(scene.land, cities);
    let parts = parallel::times(areas.len(), |number| {
        let (zone, ref spans) = areas[number];
        let count =
            if borders.provinces.is_some() { 1.0 } else { ground.worth(zone.cover, spans).round() };
        let count = counts.as_ref().map_or(count, |counts| counts[number] as f64);
        let mut random = Random::new(seed, 100 + number as u32);
        let parts = divide(spans, zone.cover, count.max(1.0) as usize, &ground, &mut random);
        (zone, seats::centered(spans, parts, &seats, &ground))
    });
    let mut plots = Vec::new();
    for (zone, parts) in parts {
        for spans in parts {
            // A city's province is not given away for being small.
            let tenure = if seats::has_one(&spans, &seats) { Tenure::Grown } else { Tenure::New };
            plots.push((zone, spans, tenure));
        }
    }
    let mut draft = ProvinceLayout::new(map, &plots, &ground, Random::new(seed, 6));
    draft.make_room(&seats);
    let mut plots = draft.finish(if borders.provinces.is_some() { 0.0 } else { SCRAP })?;
    plots.order_by_key(|(zone, spans)| {
        (zone.cover != Cover::Land, zone.cover == Cover::Sea, spans[0])
    });
    if let Some(ids) = &wished {
        plots = numbered::in_order(plots, ids);
    }

    let ids = to_labels(map, &mut plots.iter().map(|plot| &plot.1));
    let mut list = parallel::map(&plots, |(zone, spans)| describe(scene, *zone, spans));
    connect(&mut list, &ids, surface);
    let density = mean_density(&mut list.iter());
    for (serial, province) in (1..).zip(&mut list) {
        province.serial = serial;
        province.keep_barren_if_empty(density);
    }
    Ok(Provinces { ids, list, retired: Vec::new() })
}

/// Gives each province its neighbours, and marks the coastal ones.
pub(super) fn connect(list: &mut [Province], ids: &Labels, surface: Surface) {
    for (a, b) in ids.borders(surface).into_keys() {
        let covers = [a, b].map(|id| list[id as usize - 1].cover);
        for (id, other) in [(a, b), (b, a)] {
            let province = &mut list[id as usize - 1];
            province.neighbors.push(other);
            province.coastal |= covers.contains(&Cover::Land) && covers.contains(&Cover::Sea);
        }
    }
    list.iter_mut().for_each(|province| province.neighbors.sort_unstable());
}

/// The people for each pixel of land.
pub(super) fn mean_density(provinces: &mut dyn Iterator<Item = &Province>) -> f64 {
    let land = provinces.filter(|province| province.cover == Cover::Land);
    let (people, pixels) = land
        .fold((0.0, 0.0), |sum, land| (sum.0 + land.population, sum.1 + f64::from(land.pixels)));
    people / pixels
}

impl Province {
    /// Harsh land stays barren only if it has few people beside the world's mean `density`.
    pub(super) fn keep_barren_if_empty(&mut self, density: f64) {
        self.barren &= self.population < BARREN * density * f64::from(self.pixels);
    }
}

/// The connected areas that no border crosses.
fn areas(land: &Land, borders: Borders) -> Result<Vec<(Zone, Vec<Span>)>> {
    let (map, water) = (land.frame.size, land.water());
    let filled = |given: &Labels| given.resize(map).spread(f64::INFINITY, land.frame.surface());
    let on_land =
        |given: Option<&Labels>| given.map(|given| filled(given).paint(&water, 0)).transpose();
    let (countries, districts) = (on_land(borders.countries)?, on_land(borders.districts)?);
    let (mut numbers, mut pieces) = land.cover.map(|cover| cover + 1).pieces(Surface::Flat);
    for given in [&countries, &districts, &borders.provinces.map(filled)].into_iter().flatten() {
        // Give each pair of a piece and a given label a distinct label.
        let mut pairs = BTreeMap::new();
        for y in 0..map.height {
            for (_, _, i, j) in overlaps(numbers.row(y), given.row(y)) {
                let next = pairs.len() as u32 + 1;
                pairs.entry((numbers.row(y)[i].label, given.row(y)[j].label)).or_insert(next);
            }
        }
        (numbers, pieces) = numbers.combine(given, |a, b| pairs[&(a, b)])?.pieces(Surface::Flat);
    }
    let zone = |x: u32, y: u32| {
        let [country, district] =
            [&countries, &districts].map(|given| given.as_ref().map_or(0, |given| given.get(x, y)));
        Zone {
            cover: [Cover::Sea, Cover::Land, Cover::Lake][land.cover.get(x, y) as usize],
            country,
            district,
        }
    };
    let mut areas: Vec<_> =
        pieces.iter().map(|piece| (zone(piece.x, piece.y), Vec::new())).collect();
    for (y, from, to, number) in numbers.all_spans() {
        areas[number as usize - 1].1.push((y, from, to));
    }
    Ok(areas)
}

/// Numbers some areas that cover the map, from 1.
fn to_labels(map: Size, areas: &mut dyn Iterator<Item = &Vec<Span>>) -> Labels {
    let mut rows = vec![Vec::new(); map.height as usize];
    for (id, spans) in (1..).zip(areas) {
        spans.iter().for_each(|&(y, _, to)| rows[y as usize].push((to, id)));
    }
    parallel::rows(&mut rows, 1, |_, row| row[0].sort_unstable_by_key(|run| run.0));
    Labels::from_rows(map, |y, runs| {
        rows[y as usize].iter().for_each(|&(end, id)| push_run(runs, end, id))
    })
}

/// Describes some pixels that no given border crosses.
pub(super) fn describe_area(scene: &Scene, cover: Cover, spans: &[Span]) -> Province {
    describe(scene, Zone { cover, country: 0, district: 0 }, spans)
}

fn describe(scene: &Scene, zone: Zone, spans: &[Span]) -> Province {
    let pixels: u32 = spans.iter().map(|span| span.2 - span.1).sum();
    let (step, mut samples, mut skipped) = (pixels / SAMPLES + 1, Vec::new(), 0);
    for &(y, from, to) in spans {
        let mut x = from + skipped;
        while x < to {
            samples.push((x, y));
            x += step;
        }
        skipped = x - to;
    }
    let mean = |value: &dyn Fn(u32, u32) -> f32| {
        samples.iter().map(|&(x, y)| f64::from(value(x, y))).sum::<f64>() / samples.len() as f64
    };
    let (mut biomes, mut landforms) = ([0; Biome::ALL.len()], [0; Landform::ALL.len()]);
    let is_land = zone.cover == Cover::Land;
    for &(x, y) in samples.iter().filter(|_| is_land) {
        biomes[scene.terrain.biomes.get(x, y) as usize] += 1;
        landforms[scene.terrain.landforms.get(x, y) as usize] += 1;
    }
    let biome = Biome::ALL
        .into_iter()
        .rev()
        .max_by_key(|&biome| biomes[biome as usize])
        .unwrap_or(Biome::Water);
    let landform = match landforms {
        [flat, hills, mountains] if mountains * 3 > (flat + hills) * 2 => Landform::Mountains,
        [flat, hills, mountains] if hills + mountains > flat => Landform::Hills,
        _ => Landform::Flat,
    };

    // The middle may lie outside a bent province, and should not lie on its edge.
    let middle = (mean(&|x, _| x as f32), mean(&|_, y| y as f32));
    let spot = |&(y, from, to): &Span| {
        let x = (middle.0 as u32).clamp(from + (to - from) / 3, to - 1 - (to - from) / 3);
        let away = (f64::from(x) - middle.0).abs() + (f64::from(y) - middle.1).abs();
        (((away - 0.3 * f64::from(to - from)) * 16.0) as i64, (x, y))
    };
    let size = scene.heights.size();
    let people = |x, y| scene.population.sample(size.center(x, y)).max(0.0);
    let is_harsh = matches!(biome, Biome::Ice | Biome::Tundra | Biome::Desert)
        || landform == Landform::Mountains;
    Province {
        serial: 0,
        cover: zone.cover,
        pixels,
        center: spans.iter().map(spot).min().unwrap_or_default().1,
        neighbors: Vec::new(),
        coastal: false,
        biome,
        landform,
        height: mean(&|x, y| scene.heights.get(x, y)) as f32,
        population: if is_land {
            (mean(&people) * f64::from(pixels)).round().max(1.0)
        } else {
            0.0
        },
        barren: is_land && is_harsh,
        given_country: zone.country,
        given_district: zone.district,
    }
}
