//! The files of a world: its lock, its record of IDs, its table of places, and an Azgaar export.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::LockFile;
use crate::files::{Table, TableEdit};
use crate::raster::{Mask, Size};
use crate::world::import::{Import, azgaar::Export};
use crate::world::lock::ids::Numbering;
use crate::world::lock::merge::{Sections, Shift, merge_ids, merge_locks};
use crate::world::lock::{self, Changes, Context, Decision, PoliticsSources, Remembered, format};
use crate::world::operations::{Action, Kind, Operation, Target};
use crate::world::places::{self, Foreign, Listing, Parts};
use crate::world::{
    self, CountryPlan, Frame, Land, NamePlan, Plan, Politics, PoliticsPlan, ProvincePlan,
    Provinces, Scene, World,
};

const SIZE: Size = Size { width: 128, height: 128 };
const SIZES: ProvincePlan = ProvincePlan { land_pixels: 200.0, sea_pixels: 1500.0, contrast: 1.0 };
const COUNTRIES: usize = 3;
/// Each stage, and the stages that `stdlib/world/lock.lua` puts before it.
const STAGES: [(&str, &[&str]); 10] = [
    ("land", &[]),
    ("heights", &["land"]),
    ("climate", &["land", "heights"]),
    ("rivers", &["heights", "land", "climate"]),
    ("terrain", &["land", "heights", "climate"]),
    ("population", &["land", "climate", "rivers", "terrain"]),
    ("provinces", &["land", "heights", "terrain", "population"]),
    ("politics", &["provinces"]),
    ("operations", &["provinces", "politics"]),
    ("names", &["provinces", "politics", "operations"]),
];
/// The index of the first stage that numbers places.
const PROVINCES: usize = 6;

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let mut plan = Plan::new(SIZE);
    (plan.land_province_pixels, plan.sea_province_pixels) = (SIZES.land_pixels, SIZES.sea_pixels);
    plan.countries = vec![CountryPlan::default(); COUNTRIES];
    world::generate(&plan).unwrap()
});

/// A locked world that is built stage by stage, as the stdlib does it.
#[derive(Clone)]
struct Build {
    world: World,
    operated: (Provinces, Politics),
    decisions: BTreeMap<&'static str, Decision>,
    sections: Sections,
}

impl Build {
    /// Runs one stage, and says whether it changed its section.
    fn decide(&mut self, (name, after): (&'static str, &[&str])) -> Result<bool> {
        let context = &Context {
            frame: Frame::new(SIZE),
            seed: 1,
            stored: self.sections.get(name).map(String::as_str),
            after: after.iter().map(|name| &self.decisions[name]).collect(),
            anew: None,
        };
        let World {
            land,
            heights,
            climate,
            rivers,
            terrain,
            population,
            provinces,
            politics,
            names,
        } = &mut self.world;
        let mut decision;
        match name {
            "land" => decision = lock::note_land(context, land)?,
            "heights" => {
                (*heights, decision) = lock::heights(context, land, &Default::default())?;
                *heights = heights.resize(SIZE);
            }
            "climate" => {
                (*climate, decision) =
                    lock::climate(context, land, heights, None, &Default::default())?;
            }
            "rivers" => {
                (*rivers, decision) =
                    lock::rivers(context, land, heights, climate, &Default::default())?;
            }
            "terrain" => {
                (*terrain, decision) = lock::terrain(context, land, heights, climate, None)?
            }
            "population" => {
                (*population, decision) =
                    lock::population(context, land, climate, rivers, terrain, Default::default())?;
            }
            "provinces" => {
                let scene = Scene { land, heights, rivers, terrain, population };
                (*provinces, decision) =
                    lock::provinces(context, &scene, Default::default(), &SIZES)?;
            }
            "politics" => {
                let plan = PoliticsPlan {
                    shares: vec![1.0; COUNTRIES],
                    provinces_per_state: 4,
                    land_provinces_per_region: 12,
                    sea_provinces_per_region: 4,
                    continents: None,
                };
                let sources =
                    PoliticsSources { plan, countries: vec![], cities: &[], continents: None };
                (*politics, decision) = lock::politics(context, provinces, &sources)?;
            }
            "operations" => {
                let scene = Scene { land, heights, rivers, terrain, population };
                let largest =
                    WORLD.provinces.iter().filter(|place| place.1.cover == world::Cover::Land);
                let at =
                    Target::Pixel(largest.max_by_key(|place| place.1.pixels).unwrap().1.center, 3);
                let split =
                    |kind| Operation { action: Action::Split(2), kind, at, along: Vec::new() };
                let list = [split(Kind::Province), split(Kind::State)];
                (self.operated.0, self.operated.1, decision) = lock::operations(
                    context,
                    (provinces, politics),
                    &list,
                    Some((&scene, &SIZES)),
                )?;
            }
            _ => {
                let countries = vec![CountryPlan::default(); COUNTRIES];
                let plan = NamePlan { countries, ..NamePlan::default() };
                (*names, decision) =
                    lock::names(context, &self.operated.0, &self.operated.1, &plan)?;
            }
        }
        let text = decision.text.take();
        self.decisions.insert(name, decision);
        Ok(text
            .is_some_and(|text| self.sections.insert(name.to_owned(), text.clone()) != Some(text)))
    }

    /// The next build, after a disc of land is painted round a pixel.
    fn painted(&self, (x, y): (u32, u32)) -> Self {
        let mut next = self.clone();
        let disc = Mask::from_fn(SIZE, |a, b| a.abs_diff(x).pow(2) + b.abs_diff(y).pow(2) < 150);
        let dry = self.world.land.dry().union(&disc).unwrap();
        next.world.land = Land::from_mask(&Frame::new(SIZE), &dry, true).unwrap();
        STAGES.into_iter().for_each(|stage| _ = next.decide(stage).unwrap());
        next
    }
}

/// A locked world, and two successive edits of it.
static BUILDS: LazyLock<[Build; 3]> = LazyLock::new(|| {
    let operated = (WORLD.provinces.clone(), WORLD.politics.clone());
    let (decisions, sections) = Default::default();
    let seas =
        Vec::from_iter(WORLD.provinces.list.iter().filter(|it| it.cover == world::Cover::Sea));
    let first = Build { world: WORLD.clone(), operated, decisions, sections }.painted((64, 64));
    let second = first.painted(seas[seas.len() / 2].center);
    let third = second.painted(seas[seas.len() / 3].center);
    for (number, (name, _)) in STAGES.into_iter().enumerate() {
        for kind in [number, number + STAGES.len()] {
            crate::sample(&[&[kind as u8], second.sections[name].as_bytes()].concat());
        }
    }
    crate::sample(&[b"\xFF", record_of_ids(&second.sections).unwrap().as_bytes()].concat());
    [first, second, third]
});

fn record_of_ids(sections: &Sections) -> Result<String> {
    let operations = Some(&*sections["operations"]);
    Ok(Numbering::of_lock(&sections["provinces"], &sections["politics"], operations, SIZE)?.text())
}

/// A whole lock, a record of IDs, or one of the small sections.
fn other_sections(text: &str) {
    if let Ok(file) = LockFile::parse(text.as_bytes(), None) {
        let again = LockFile::parse(file.text().as_bytes(), None).unwrap();
        assert_eq!(again.sections(), file.sections());
    }
    if let Ok(changes) = Changes::parse(text) {
        assert_eq!(Changes::parse(&changes.text()).unwrap().sentences(), changes.sentences());
    }
    _ = format::defaults("land", Some(text), true);
    let (frame, stored) = (Frame::new(SIZE), Some(text));
    let context = Context { frame, seed: 1, stored, after: Vec::new(), anew: None };
    _ = Remembered::open(&context, None).and_then(|section| {
        let choices = section.choices()?;
        section.close(choices)
    });
    let Ok(old) = Numbering::parse(text) else { return };
    let (provinces, politics) = &BUILDS[2].operated;
    let now = Numbering::of_world(provinces, politics, ["a", "b"]);
    old.fates(&now, provinces, politics);
    let (written, present, shift) = (old.text(), now.text(), Shift::default());
    assert_eq!(Numbering::parse(&written).unwrap().text(), written);
    if let Ok((merged, _)) =
        merge_ids([Some(&*present), Some(&*present), stored], 1, [Some(&shift); 3])
    {
        Numbering::parse(&merged).unwrap();
    }
    old.laid_over(SIZE, Size { width: 256, height: 128 }).fates(&now, provinces, politics);
}

/// One section of a lock, whose stage the first byte names. The lock's checksum would stop a
/// changed section, so it is put in behind that check. From 10 to 19, the land is edited too.
pub fn locks(bytes: &[u8]) {
    let [first, second, third] = &*BUILDS;
    let Some((&kind, Ok(text))) =
        bytes.split_first().map(|(kind, rest)| (kind, str::from_utf8(rest)))
    else {
        return;
    };
    let (index, is_edited) = (usize::from(kind) % STAGES.len(), usize::from(kind) >= STAGES.len());
    if usize::from(kind) >= 2 * STAGES.len() {
        return other_sections(text);
    }
    let mut build = if is_edited { third.clone() } else { second.clone() };
    build.sections = second.sections.clone();
    build.sections.insert(STAGES[index].0.to_owned(), text.to_owned());
    let stages = if index < PROVINCES { &STAGES[index..=index] } else { &STAGES[index..] };
    if index >= PROVINCES {
        _ = record_of_ids(&build.sections);
        if let Ok((merged, _)) = merge_locks([&first.sections, &third.sections, &build.sections]) {
            let again = merge_locks([&first.sections, &merged, &build.sections]).unwrap().0;
            assert!(again == merged, "a second merge changed the lock");
        }
        if let Ok((mut merged, _)) =
            merge_locks([&first.sections, &build.sections, &first.sections])
        {
            merged.remove("merges");
            assert!(merged == build.sections, "a merge with an unchanged side changed the lock");
        }
    }
    for &stage in stages {
        let Ok(is_changed) = build.decide(stage) else { return };
        let decision = build.decisions[stage.0].clone();
        assert!(!is_changed || build.decide(stage) == Ok(false), "the next build has work to do");
        build.decisions.insert(stage.0, decision);
    }
    Parts::new(&build.operated.0, &build.operated.1, &build.world.names).unwrap();
}

/// The world with a table applied, and the table that `places` would export. `None` after an error.
fn apply(csv: &[u8], foreign: Foreign) -> Option<(places::Applied, Table)> {
    let world = Parts::new(&WORLD.provinces, &WORLD.politics, &WORLD.names).unwrap();
    let (table, mut findings) = (Table::from_csv(csv, None, &places::headings()).ok()?, Vec::new());
    let read = places::read(
        &table,
        "a.csv",
        &WORLD.land.frame,
        world,
        &mut Default::default(),
        &mut findings,
    );
    let is_sound =
        |findings: &[Diagnostic]| (!findings.iter().any(Diagnostic::is_error)).then_some(());
    is_sound(&findings)?;
    let applied = places::apply(&read, world, foreign, &mut findings);
    is_sound(&findings)?;
    let present = Parts::new(&applied.provinces, &applied.politics, &applied.names).unwrap();
    assert!(present.politics.states.iter().all(|state| !state.provinces.is_empty()));
    assert!(present.provinces.list.iter().all(|province| province.population.is_finite()));
    // The command `places` lists no world whose states were split by owner.
    if present.politics.states.len() != world.politics.states.len() {
        return None;
    }
    let exported = Listing::of_world(&read, world, present).table();
    Some((applied, exported))
}

/// The editor changes one cell of a table, and no other.
fn edit_table(csv: &[u8]) {
    let Ok(mut edit) = TableEdit::open(csv, None, &places::headings()) else { return };
    let before = edit.table.clone();
    let Some(&line) = before.lines.first() else { return };
    assert!(!edit.finish().is_ok_and(|saved| saved != csv), "saving changed a byte");
    edit.set(line, "name", "New, \"town\"");
    let Ok(saved) = edit.finish() else { return };
    let Ok(after) = Table::from_csv(&saved, None, &places::headings()) else { return };
    let column = after.column("name").expect("the edited table has the column");
    assert_eq!(after.rows[0][column].to_string(), "New, \"town\"");
    assert_eq!(after.rows.len(), before.rows.len());
    for (row, (old, new)) in before.rows.iter().zip(&after.rows).enumerate() {
        assert!((0..old.len()).all(|at| old[at] == new[at] || (row, at) == (0, column)));
    }
}

/// A table of places: applied to a world, exported, renumbered and edited.
pub fn places(bytes: &[u8]) {
    let foreign = [Foreign::Stays, Foreign::Joins, Foreign::Splits][bytes.len() % 3];
    static EXPORTED: LazyLock<()> = LazyLock::new(|| {
        crate::sample(&apply(b"kind", Foreign::Stays).unwrap().1.to_spreadsheet())
    });
    LazyLock::force(&EXPORTED);
    let applied = apply(bytes, foreign);
    if let Ok(following) = crate::scripts::SWAP.follow_table("a.csv", bytes.to_vec(), None) {
        for after in following.changes.into_iter().filter_map(|change| change.after) {
            let [old, new] = [bytes, &after[..]]
                .map(|csv| Table::from_csv(csv, None, &places::headings()).unwrap());
            assert_eq!((&new.columns, &new.lines), (&old.columns, &old.lines));
            for (column, heading) in old.headings().iter().enumerate() {
                let is_same = old.rows.iter().zip(&new.rows).all(|(a, b)| a[column] == b[column]);
                assert!(
                    is_same || ["id", "to_id", "state", "trade_node"].contains(&heading.as_str())
                );
            }
        }
    }
    edit_table(bytes);
    if let Some((applied, exported)) = applied {
        let (again, _) =
            apply(&exported.to_spreadsheet(), foreign).expect("the export is accepted");
        assert_eq!(again.names.provinces, applied.names.provinces);
        assert_eq!(again.politics.states, applied.politics.states);
    }
}

/// An export, drawn and fitted to the smallest world.
pub fn azgaar(bytes: &[u8]) {
    let Ok(export) = Export::parse(bytes) else { return };
    export.frame().check().expect("the size that suits it is that of a world");
    // Drawing takes most of the time, and fitting enlarges the picture.
    let map = export.draw(Size { width: 48, height: 32 }, 1);
    let Ok(import) = Import::new(map, &Frame::new(SIZE), &BTreeMap::new()) else { return };
    _ = (import.country_labels(), import.district_labels(), import.waters());
    let map = &import.map;
    for (index, country) in map.countries.iter().enumerate() {
        let capital = country.capital.expect("every country has a capital");
        assert_eq!(map.parcels[capital].owner, Some(index));
        assert!(map.towns.iter().any(|town| town.parcel == capital));
    }
    assert!(map.towns.iter().all(|town| (0.0..=1e10).contains(&town.people)));
    assert!(
        map.towns.iter().all(|town| town.at.is_some_and(|at| at.x.is_finite() && at.y.is_finite()))
    );
    assert!(import.districts.iter().all(|district| district.people.is_none_or(f64::is_finite)));
    let mut points = map.rivers.iter().flat_map(|rivers| rivers.lines.iter().flatten());
    assert!(points.all(|(at, flow)| at.x.is_finite() && at.y.is_finite() && flow.is_finite()));
}
