//! The locked land, heights, climate, terrain and population.
//!
//! After an edit the generator runs again, the costly ones only round the edit. Its result is used
//! near the edit, and fades into the locked values from there.

use std::collections::BTreeSet;

use super::format;
use super::packing::Scale;
use super::stage::{Context, Decision, Stage};
use crate::diagnostic::Result;
use crate::raster::{Distances, Heights, Labels, Mask, Size};
use crate::world::field::{Random, ramp, unit};
use crate::world::relief::{Patch, metres_and_scale};
use crate::world::terrain::terrain_within;
use crate::world::waves::Waves;
use crate::world::{
    self, Biome, Census, Climate, ClimatePlan, Cover, Land, LandPlan, ReliefPlan, Rivers, Terrain,
};

/// The ground changes within this many pixels of an edit. A usual province is 20 across.
pub(super) const REACH: f32 = 24.0;
/// The sea floor changes within this share of a [`unit`], since shelves are wide.
const SEA_REACH: f32 = 0.04;
/// New land is a different map, not an edit, if it keeps less than both of these shares of the
/// locked land and of its coast.
const KEPT_LAND: f64 = 0.75;
const KEPT_COAST: f64 = 0.25;

const METRES: Scale = Scale::Root;
const DEGREES: Scale = Scale::Even(32.0);
const MILLIMETRES: Scale = Scale::Even(0.5);
/// A pixel of terrain is stored as its biome plus this many times its landform.
const LANDFORM: u32 = 16;

impl Stage {
    /// The distances in pixels to the edit, as far as `reach`.
    pub fn distances(&self, reach: f32) -> Distances {
        self.touched.distances_within(reach, self.frame.surface())
    }

    /// Whether the generator must run: no rows are stored for these sources, and the edit touches
    /// some pixels.
    fn must_generate(&mut self) -> bool {
        !self.recall() && self.touched.count() > 0
    }

    /// Blends a newly generated field into the locked one. For a new value, `fade` gives the
    /// distances from the edit at which its weight is 1 and 0. Neither is over `reach`.
    fn blend(
        &mut self,
        kind: &str,
        scale: Scale,
        new: Heights,
        reach: f32,
        fade: &(dyn Fn(f32) -> (f32, f32) + Sync),
    ) -> Result<Heights> {
        if self.touches_everything() {
            self.rows.set_field(kind, scale, &new);
            // Later stages of a new world get the exact values, and so decide as they do without a lock.
            return Ok(new);
        }
        let (mut field, distances) = (self.rows.field(kind, scale)?, self.distances(reach));
        let (size, map) = (field.size(), self.frame.size);
        let new = if new.size() == size { new } else { new.resize(size) };
        let window = distances.window.scaled(map, size);
        field.change_rows(&|y, row| {
            for x in (window.left..window.right).filter(|&x| window.holds(x, y)) {
                let (old, new) = (row[x as usize], new.get(x, y));
                let ((column, line), (near, far)) = (map.pixel(size.center(x, y)), fade(new));
                let blended = old + (new - old) * ramp(far, near, distances.get(column, line));
                row[x as usize] = scale.value(scale.round(blended));
            }
        });
        self.rows.set_field_within(kind, scale, &field, window);
        Ok(field)
    }
}

/// Whether new land is another picture altogether, rather than an edit of the old one.
fn is_other_land(old: &Land, new: &Land) -> Result<bool> {
    let (surface, old, new) = (old.frame.surface(), old.dry(), new.dry());
    let coast = |dry: &Mask| dry.subtract(&dry.shrink(1.0, surface));
    let kept = |old: &Mask, new: &Mask| -> Result<f64> {
        Ok(old.intersect(new)?.count() as f64 / old.count() as f64)
    };
    Ok(kept(&old, &new)? < KEPT_LAND && kept(&coast(&old)?, &coast(&new)?)? < KEPT_COAST)
}

fn locked_land(stage: &Stage) -> Result<Land> {
    let frame = stage.frame;
    Ok(Land { frame, cover: stage.rows.labels("cover", frame.size, Cover::Lake as u32)? })
}

/// Opens the land's section. It has no settings, so that given and generated land can be compared.
fn open_land(context: &Context) -> Result<(Stage, Option<Land>)> {
    let stage = Stage::open(context, "land")?;
    let old = (!stage.is_fresh).then(|| locked_land(&stage)).transpose()?;
    Ok((stage, old))
}

fn close_land(mut stage: Stage, old: Option<Land>, new: &Land) -> Result<Decision> {
    stage.rows.set_labels("cover", &new.cover, old.as_ref().map(|old| &old.cover));
    if let Some(old) = old.filter(|old| old != new) {
        // Sea that only becomes a lake keeps its floor and its shores.
        let (before, now) = (old.dry(), new.dry());
        let (raised, sunk) = (now.subtract(&before)?, before.subtract(&now)?);
        stage.touch(&raised.union(&sunk)?)?;
        stage.is_other_land = is_other_land(&old, new)?;
        (stage.changes.raised, stage.changes.sunk) = (raised.count(), sunk.count());
    }
    Ok(stage.close(&[]))
}

/// Records land that the recipe gives.
pub fn note_land(context: &Context, land: &Land) -> Result<Decision> {
    context.frame.size.expect_same(land.frame.size)?;
    let (mut stage, old) = open_land(context)?;
    stage.depend_on_labels(Some(&land.cover));
    close_land(stage, old, land)
}

/// Generated land. It comes from the lock as long as its settings do not change.
pub fn land(context: &Context, plan: &LandPlan) -> Result<(Land, Decision)> {
    let (mut stage, old) = open_land(context)?;
    stage.depend_on(&format::land(plan));
    let land = match stage.recall() {
        true => locked_land(&stage)?,
        false => world::land(&context.frame, context.seed, plan)?,
    };
    let decision = close_land(stage, old, &land)?;
    Ok((land, decision))
}

/// Records heights that the recipe gives.
pub fn note_heights(context: &Context, heights: &Heights) -> Result<Decision> {
    let mut stage = Stage::of_given(context)?;
    stage.watch_field("metres", Scale::Even(0.25), heights)?;
    Ok(stage.close(&[]))
}

/// Generated heights, on the grid on which they are made.
pub fn heights(context: &Context, land: &Land, plan: &ReliefPlan) -> Result<(Heights, Decision)> {
    let mut stage = Stage::open(context, &format::heights(plan))?;
    let field = if stage.must_generate() {
        let sea_reach = REACH.max(SEA_REACH * unit(land.frame.size));
        let fade = |new: f32| (4.0, if new < 0.0 { sea_reach } else { REACH });
        let scale = stage.rows.get("scale", 0).and_then(|text| text.parse::<f32>().ok());
        let scale = scale.filter(|scale| scale.is_normal() && !stage.touches_everything());
        let patch = scale.map(|scale| Patch { edited: &stage.touched, scale });
        let (new, scale) = metres_and_scale(land, stage.seed, plan, patch)?;
        stage.rows.set("scale", 0, scale.to_string());
        stage.blend("metres", METRES, new, sea_reach, &fade)?
    } else {
        stage.rows.field("metres", METRES)?
    };
    Ok((field, stage.close(&[])))
}

/// Finds edits to the given biomes. The climate stage does this, as the first stage that uses them.
fn watch_biomes(stage: &mut Stage, biomes: Option<&Labels>) -> Result<()> {
    let map = stage.frame.size;
    let painted = biomes.map_or_else(|| Mask::new(map).to_labels(), |biomes| biomes.resize(map));
    stage.watch_labels("biomes", &painted)
}

/// Records a climate that the recipe gives.
pub fn note_climate(
    context: &Context,
    climate: &Climate,
    biomes: Option<&Labels>,
) -> Result<Decision> {
    let mut stage = Stage::of_given(context)?;
    watch_biomes(&mut stage, biomes)?;
    stage.watch_field("temperature", Scale::Even(8.0), &climate.temperature)?;
    stage.watch_field("rainfall", Scale::Ratio, &climate.rainfall)?;
    Ok(stage.close(&[]))
}

/// A generated climate.
pub fn climate(
    context: &Context,
    land: &Land,
    heights: &Heights,
    biomes: Option<&Labels>,
    plan: &ClimatePlan,
) -> Result<(Climate, Decision)> {
    let mut stage = Stage::open(context, &format::climate(plan))?;
    watch_biomes(&mut stage, biomes)?;
    let climate = if stage.must_generate() {
        let new = world::climate(land, heights, biomes, stage.seed, plan)?;
        let reach = REACH * 1.25;
        let fade = |_| (REACH / 2.0, reach);
        Climate {
            temperature: stage.blend("temperature", DEGREES, new.temperature, reach, &fade)?,
            rainfall: stage.blend("rainfall", MILLIMETRES, new.rainfall, reach, &fade)?,
        }
    } else {
        Climate {
            temperature: stage.rows.field("temperature", DEGREES)?,
            rainfall: stage.rows.field("rainfall", MILLIMETRES)?,
        }
    };
    Ok((climate, stage.close(&[])))
}

/// The biomes and landforms.
pub fn terrain(
    context: &Context,
    land: &Land,
    heights: &Heights,
    climate: &Climate,
    biomes: Option<&Labels>,
) -> Result<(Terrain, Decision)> {
    let (mut stage, map) = (Stage::open(context, "terrain")?, land.frame.size);
    let read = |stage: &Stage| stage.rows.labels("ground", map, 3 * LANDFORM - 1);
    let ground = if stage.must_generate() {
        let near = (!stage.touches_everything()).then(|| ragged(&stage));
        let new = terrain_within(land, heights, climate, biomes, stage.seed, near.as_ref())?;
        let mut ground =
            new.biomes.combine(&new.landforms, |biome, form| biome + LANDFORM * form)?;
        let old = near.as_ref().map(|_| read(&stage)).transpose()?;
        if let Some((old, near)) = old.as_ref().zip(near) {
            ground = ground.combine(&old.paint(&near, 0)?, |new, old| new + old)?;
        }
        stage.rows.set_labels("ground", &ground, old.as_ref());
        ground
    } else {
        read(&stage)?
    };
    let terrain = Terrain {
        biomes: ground.map(|label| (label % LANDFORM).min(Biome::ALL.len() as u32 - 1)),
        landforms: ground.map(|label| label / LANDFORM),
    };
    Ok((terrain, stage.close(&[])))
}

/// The pixels near an edit, with an edge as uneven as that of a forest.
fn ragged(stage: &Stage) -> Mask {
    let (map, distances) = (stage.frame.size, stage.distances(REACH));
    let waves = Waves::new(map, REACH / unit(map), 3, &mut Random::new(stage.seed, 30)).rough(0.65);
    distances.window.select(map, &|x, y| {
        let share = distances.get(x, y) / REACH;
        share < 1.0 && share < 0.7 + 0.3 * waves.at(x as f32, y as f32).max(-1.0)
    })
}

/// Records the cities and the districts' populations, and marks the pixels where they changed.
fn watch_census(stage: &mut Stage, census: Census, map: Size) -> Result<()> {
    let mut cities = BTreeSet::new();
    for city in census.cities.iter().filter(|city| city.is_on_map()) {
        cities.insert((map.pixel(city.at), city.population as u64));
    }
    let recorded = stage.rows.records::<BTreeSet<((u32, u32), u64)>>("cities")?;
    let mut edited = Mask::new(map);
    for ((x, y), _) in
        recorded.into_values().next().unwrap_or_default().symmetric_difference(&cities)
    {
        edited.set((*x).min(map.width - 1), (*y).min(map.height - 1), true);
    }
    stage.touch(&edited)?;
    stage.rows.set_records("cities", &[(0, cities)].into());
    stage.depend_on_rows("cities");
    // A district is identified by its population, since labels shift when a district is added.
    let counts = match census.districts {
        None => Mask::new(map).to_labels(),
        Some((districts, people)) => districts.resize(map).map(|label| {
            let people = (label as usize).checked_sub(1).and_then(|district| people.get(district));
            people.filter(|&&people| people >= 0.0).map_or(0, |people| (people + 1.0) as u32)
        }),
    };
    stage.watch_labels("census", &counts)
}

/// Records a population that the recipe gives.
pub fn note_population(context: &Context, people: &Heights) -> Result<Decision> {
    let mut stage = Stage::of_given(context)?;
    stage.watch_field("people", Scale::Ratio, people)?;
    Ok(stage.close(&[]))
}

/// The generated population of each pixel.
pub fn population(
    context: &Context,
    land: &Land,
    climate: &Climate,
    rivers: &Rivers,
    terrain: &Terrain,
    census: Census,
) -> Result<(Heights, Decision)> {
    let mut stage = Stage::open(context, "population")?;
    watch_census(&mut stage, census, land.frame.size)?;
    let people = if stage.must_generate() {
        let new = world::population(land, climate, rivers, terrain, census, stage.seed);
        stage.blend("people", Scale::Ratio, new, REACH, &|_| (REACH / 3.0, REACH))?
    } else {
        stage.rows.field("people", Scale::Ratio)?
    };
    Ok((people, stage.close(&[])))
}
