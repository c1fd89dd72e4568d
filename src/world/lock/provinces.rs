//! The locked provinces: one row for each, with its ID, its description and its outline.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::changes::compare;
use super::format;
use super::ground::REACH;
use super::numbering::{Number, by_id, renumber};
use super::packing::{pack, unpack};
use super::section::{Rows, damaged};
use super::stage::{Context, Decision, Stage};
use crate::diagnostic::Result;
use crate::order::{IntoMap, Order};
use crate::parallel;
use crate::raster::{Labels, Mask, Size, push_run};
use crate::world::provinces::outline::{Areas, Outline};
use crate::world::provinces::rework::{Outlines, rework};
use crate::world::provinces::{Span, connect, mean_density};
use crate::world::{
    self, Biome, Borders, Cover, Frame, Landform, Province, ProvincePlan, Provinces, Scene,
};

const KIND: &str = "province";
const RETIRED: &str = "retired";
/// A province that comes back is described as it was, unless its height differs by these metres.
const OTHER_GROUND: f32 = 150.0;

#[derive(Serialize, Deserialize)]
struct Description(Cover, Biome, Landform, f32, f64, bool);

/// A stored province: its number, description, centre, anchor, surroundings and packed spans.
#[derive(Serialize, Deserialize)]
struct Row(Number, Description, (u32, u32), (u32, u32), u32, String);

pub(super) struct Place {
    pub number: Number,
    /// It has no neighbours yet.
    pub province: Province,
    pub outline: Outline,
}

/// The top row, and then for each span how its two ends differ from those of the span before. The
/// first difference is doubled, and is odd for a span in the same row.
pub(super) fn pack_spans(spans: &[Span]) -> String {
    let top = spans[0].0 as i32;
    let (mut numbers, mut last) = (vec![top], [top - 1, 0, 0]);
    for &(y, from, to) in spans {
        let next = [y, from, to].map(|number| number as i32);
        numbers
            .extend([(next[1] - last[1]) * 2 + i32::from(next[0] == last[0]), next[2] - last[2]]);
        last = next;
    }
    pack(&numbers)
}

pub(super) fn unpack_spans(text: &str, map: Size) -> Option<Vec<Span>> {
    let numbers = unpack(text)?;
    let (top, steps) = numbers.split_first()?;
    let (mut spans, mut last): (_, Span) = (Vec::new(), ((*top as u32).wrapping_sub(1), 0, 0));
    for &[left, right] in steps.as_chunks().0 {
        let y = last.0.wrapping_add(u32::from(left & 1 == 0));
        last = (y, last.1.checked_add_signed(left >> 1)?, last.2.checked_add_signed(right)?);
        spans.push((y < map.height && last.1 < last.2 && last.2 <= map.width).then_some(last)?);
    }
    (!spans.is_empty()).then_some(spans)
}

pub(super) fn read_places(rows: &Rows, map: Size) -> Result<BTreeMap<u32, Place>> {
    let read = parallel::map(&rows.all(KIND), |&(serial, text)| -> Result<Place> {
        let row = serde_json::from_str(text).map_err(|_| damaged(KIND))?;
        let Row(number, description, center, anchor, surroundings, spans) = row;
        let Description(cover, biome, landform, height, population, barren) = description;
        let is_on_map = [center, anchor].iter().all(|at| at.0 < map.width && at.1 < map.height);
        let spans = unpack_spans(&spans, map).filter(|_| is_on_map).ok_or_else(|| damaged(KIND))?;
        let province = Province {
            serial,
            cover,
            pixels: spans.iter().map(|span| span.2 - span.1).sum(),
            center,
            neighbors: Vec::new(),
            coastal: false,
            biome,
            landform,
            height,
            population,
            barren,
            given_country: 0,
            given_district: 0,
        };
        let outline = Outline { is_dry: cover == Cover::Land, spans, anchor, surroundings };
        Ok(Place { number, province, outline })
    });
    let mut places = BTreeMap::new();
    for place in read {
        let place = place?;
        places.insert(place.province.serial, place);
    }
    Ok(places)
}

pub(super) fn write_places(rows: &mut Rows, places: &BTreeMap<u32, Place>) {
    let written = parallel::map(&Vec::from_iter(places.values()), |place| {
        let Place { number, province, outline } = *place;
        let Province { cover, biome, landform, height, population, barren, center, .. } = *province;
        let description = Description(cover, biome, landform, height, population, barren);
        let spans = pack_spans(&outline.spans);
        let row = Row(*number, description, center, outline.anchor, outline.surroundings, spans);
        serde_json::to_string(&row).expect("a row is plain data")
    });
    rows.clear(KIND);
    places.keys().zip(written).for_each(|(&serial, text)| rows.set(KIND, serial, text));
}

fn numbers(places: &BTreeMap<u32, Place>) -> BTreeMap<u32, Number> {
    places.iter().map(|(&serial, place)| (serial, place.number)).collect()
}

fn assemble(
    mut places: BTreeMap<u32, Place>,
    retired: Vec<(u32, Cover)>,
    frame: &Frame,
    areas: Option<&Areas>,
) -> Result<Provinces> {
    let map = frame.size;
    let (mut rows, mut list) = (vec![Vec::new(); map.height as usize], Vec::new());
    for (id, serial) in (1..).zip(by_id(KIND, &numbers(&places))?) {
        let Place { mut province, outline, .. } = places.remove(&serial).expect("it was listed");
        outline.spans.iter().for_each(|&(y, from, to)| rows[y as usize].push((from, to, id)));
        (province.given_country, province.given_district) =
            areas.map_or((0, 0), |areas| areas.given(outline.anchor));
        list.push(province);
    }
    let ids = labels_of(rows, map)?;
    connect(&mut list, &ids, frame.surface());
    Ok(Provinces { ids, list, retired })
}

/// The map whose rows have these spans, each a start, an end and a label. They must cover it exactly.
pub(super) fn labels_of(mut rows: Vec<Vec<(u32, u32, u32)>>, map: Size) -> Result<Labels> {
    parallel::rows(&mut rows, 1, |_, row| row[0].sort_unstable_by_key(|span| span.0));
    for row in &rows {
        if row.iter().try_fold(0, |x, span| (span.0 == x).then_some(span.1)) != Some(map.width) {
            return Err(damaged(KIND));
        }
    }
    Ok(Labels::from_rows(map, |y, runs| {
        rows[y as usize].iter().for_each(|&(_, end, id)| push_run(runs, end, id));
    }))
}

fn places_of(provinces: Provinces, areas: &Areas) -> BTreeMap<u32, Place> {
    let mut all = vec![Vec::new(); provinces.list.len()];
    for (y, from, to, id) in provinces.ids.all_spans() {
        all[id as usize - 1].push((y, from, to));
    }
    let mut places = BTreeMap::new();
    let outline = |at: usize| areas.outline(&provinces.list[at], all[at].clone());
    let outlines = parallel::times(all.len(), outline);
    for (id, (province, outline)) in (1..).zip(provinces.list.into_iter().zip(outlines)) {
        let province = Province { neighbors: Vec::new(), coastal: false, ..province };
        places.insert(id, Place { number: Number(id, id), province, outline });
    }
    places
}

/// Applies the edit to the locked provinces.
fn reworked(
    stage: &mut Stage,
    (scene, areas): (&Scene, &Areas),
    seed: u32,
    plan: &ProvincePlan,
) -> Result<BTreeMap<u32, Place>> {
    let present = read_places(&stage.rows, stage.frame.size)?;
    let mut earlier = Vec::new();
    for edit in stage.section.recent_edits() {
        earlier.extend(read_places(&edit.before, stage.frame.size)?.into_values());
    }
    let all: Vec<_> = present.values().chain(&earlier).collect();
    let outlines = Outlines {
        list: all.iter().map(|place| (place.province.serial, &place.outline)).collect(),
        fits: parallel::map(&all, |place| areas.fits(&place.outline)),
        in_use: present.len(),
        ids: present.values().map(|place| place.number.0).collect(),
    };
    let mut plots = rework(scene, (areas, &outlines), stage.forced.as_ref(), seed, plan)?;
    plots.order_by_key(|plot| plot.spans[0]);

    let near = stage.touched.grow(f64::from(REACH) * 0.6, stage.frame.surface()).to_labels();
    let density = mean_density(&mut present.values().map(|place| &place.province));
    let (mut places, mut returned) = (BTreeMap::new(), BTreeSet::new());
    let described = parallel::map(&plots, |plot| {
        let former = plot.former.filter(|&former| all[former].outline.spans == plot.spans);
        let fitting =
            former.filter(|&former| outlines.fits[former]).map(|former| &all[former].outline);
        let same =
            former.map(|former| &all[former].province).filter(|same| same.cover == plot.cover());
        let is_in_use = plot.former < Some(present.len());
        let is_near = |&span: &Span| near.spans_within(span).any(|run| run.2 != 0);
        let untouched = same.filter(|_| is_in_use && !plot.spans.iter().any(is_near));
        if let Some((same, outline)) = untouched.zip(fitting) {
            return (same.clone(), outline.clone());
        }
        let mut province = plot.describe(scene);
        province.keep_barren_if_empty(density);
        let is_back =
            |same: &&Province| !is_in_use && (same.height - province.height).abs() < OTHER_GROUND;
        if let Some(same) = untouched.or(same.filter(is_back)) {
            let Province { given_country, given_district, .. } = province;
            province = Province { given_country, given_district, ..same.clone() };
        }
        let outline =
            fitting.cloned().unwrap_or_else(|| areas.outline(&province, plot.spans.clone()));
        (province, outline)
    });
    for (plot, (mut province, outline)) in plots.iter().zip(described) {
        let former = plot.former.map(|former| all[former]);
        province.serial = former.map_or_else(|| stage.issue(KIND), |former| former.province.serial);
        let number = match (present.get(&province.serial), former) {
            (Some(place), _) => place.number,
            (None, Some(former)) => {
                returned.insert(province.serial);
                former.number
            }
            (None, None) => Number::default(),
        };
        places.insert(province.serial, Place { number, province, outline });
    }
    let mut retired = stage.rows.records::<Cover>(RETIRED)?;
    retired.extend(present.iter().map(|(&serial, place)| (serial, place.province.cover)));
    retired.retain(|serial, _| !places.contains_key(serial));
    stage.rows.set_records(RETIRED, &retired);
    let mut numbers = numbers(&places);
    renumber(&mut numbers, &returned);
    places
        .values_mut()
        .zip(numbers.into_values())
        .for_each(|(place, number)| place.number = number);
    Ok(places)
}

/// The ID and the packed spans of each province whose row is not the same in `other`.
fn changed_shapes(rows: &Rows, other: &Rows) -> Result<BTreeMap<u32, (u32, String)>> {
    let changed = rows.records_unlike::<Row>(KIND, other)?.into_iter();
    Ok(changed.map(|(serial, row)| (serial, (row.0.0, row.5))).into_map())
}

/// The pixels whose provinces were cut with other settings: the land, the water or both.
fn outdated(locked: &str, settings: &str, scene: &Scene) -> Mask {
    let [old, new] = [locked, settings].map(|text| Vec::from_iter(text.split(' ')));
    let differs = |size: usize| old.get(size) != new.get(size) || old.get(2..) != new.get(2..);
    let dry = scene.land.dry();
    match (differs(0), differs(1)) {
        (true, false) => dry,
        (false, true) => dry.invert(),
        _ => Mask::new(dry.size()).invert(),
    }
}

fn count_land(rows: &Rows) -> Result<f64> {
    Ok(rows.records::<Row>(KIND)?.values().filter(|row| row.1.0 == Cover::Land).count() as f64)
}

/// The provinces: from the lock, adapted to an edit, or newly generated.
pub fn provinces(
    context: &Context,
    scene: &Scene,
    borders: Borders,
    plan: &ProvincePlan,
) -> Result<(Provinces, Decision)> {
    plan.check()?;
    let settings = format::provinces(plan);
    let mut stage = Stage::open_unless(context, &settings, &|_| false)?;
    // Under other settings the provinces are cut anew, and take over from those that they overlap.
    let locked = stage.section.rows.get("settings", 0);
    let outdated = locked.filter(|&locked| locked != settings && !stage.is_fresh);
    let outdated = outdated.map(|locked| self::outdated(locked, &settings, scene));
    if let Some(area) = &outdated {
        stage.forced = Some(area.union(stage.forced.as_ref().unwrap_or(area))?);
    }
    for given in [borders.countries, borders.districts, borders.provinces] {
        stage.depend_on_labels(given);
    }
    let (is_recalled, seed) = (stage.recall(), stage.seed);
    let has_labels = borders.countries.or(borders.districts).is_some();
    let areas =
        (has_labels || !is_recalled).then(|| Areas::new(scene.land, borders)).transpose()?;
    let places = match areas.as_ref().filter(|_| !is_recalled) {
        Some(areas) if stage.is_fresh => {
            places_of(world::provinces(scene, borders, seed, plan)?, areas)
        }
        Some(areas) => reworked(&mut stage, (scene, areas), seed, plan)?,
        None => read_places(&stage.rows, stage.frame.size)?,
    };
    if !is_recalled {
        write_places(&mut stage.rows, &places);
        if stage.is_fresh {
            stage.begin_generation();
        }
    }
    if outdated.is_some() {
        let factor = count_land(&stage.rows)? / count_land(&stage.section.rows)?;
        stage.recut = Some(factor.max(1.0 / factor));
    }
    if stage.is_renumbered() {
        stage.changes.provinces_renumbered = true;
    } else if stage.rows != stage.section.rows {
        let (old, new) = (&stage.section.rows, &stage.rows);
        stage.changes.provinces = compare(&changed_shapes(old, new)?, &changed_shapes(new, old)?);
    }
    let (frame, retired) = (stage.frame, stage.rows.records(RETIRED)?.into_iter().collect());
    let (provinces, decision) = parallel::join(
        || assemble(places, retired, &frame, areas.as_ref()),
        || stage.close(&[KIND]),
    );
    Ok((provinces?, decision))
}
