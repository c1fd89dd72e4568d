//! Checks the guarantees of a world against its pixels.

use std::collections::{BTreeMap, BTreeSet};

use super::field::cells;
use super::*;
use crate::geo::{Kind, Point, Shape, Shapes};
use crate::raster::{Heights, Labels, Mask, Size};

fn plan(width: u32, height: u32, seed: u32, shares: &[f64]) -> Plan {
    let countries = shares.iter().map(|&share| CountryPlan { share, ..CountryPlan::default() });
    Plan { seed, countries: countries.collect(), ..Plan::new(Size { width, height }) }
}

fn assert_provinces_hold(land: &Land, provinces: &Provinces) {
    let Size { width, height } = land.frame.size;
    let (ids, mut extents) = (&provinces.ids, BTreeMap::new());
    assert_eq!(ids.pieces(Surface::Flat).1.len(), provinces.list.len(), "one is in pieces");
    for (x, y) in cells(ids.size()) {
        let id = ids.get(x, y);
        assert_eq!(provinces.get(id).cover as u32, land.cover.get(x, y), "at {x},{y}");
        let (pixels, left, right, top, _) = *extents.entry(id).or_insert((0, x, x, y, y));
        extents.insert(id, (pixels + 1, left.min(x), right.max(x), top, y));
        let (east, south) = ((x + 1) % width, (y + 1).min(height - 1));
        let block = BTreeSet::from([id, ids.get(east, y), ids.get(x, south), ids.get(east, south)]);
        assert!(block.len() < 4, "four meet at {x},{y}");
    }
    for (id, (pixels, left, right, top, bottom)) in extents {
        let province = provinces.get(id);
        assert!(pixels >= 20 && pixels == province.pixels, "{province:?}");
        assert!(
            (right - left + 1) * 8 <= width.max(256) && (bottom - top + 1) * 8 <= height.max(256),
            "{province:?}"
        );
        assert_eq!(ids.get(province.center.0, province.center.1), id);
    }
}

fn assert_world_holds(plan: &Plan, world: &World) {
    let World { land, provinces, politics, names, .. } = world;
    let Size { width, height } = plan.frame.size;
    assert_provinces_hold(land, provinces);
    let dry = land.dry();
    for (x, y) in cells(plan.frame.size) {
        let is_rim = x == 0 || y == 0 || x == width - 1 || y == height - 1;
        assert!(!is_rim || land.cover.get(x, y) == Cover::Sea as u32, "no sea at {x},{y}");
        assert_eq!(world.heights.get(x, y) > 0.0, dry.get(x, y));
        assert_eq!(world.terrain.biomes.get(x, y) != 0, dry.get(x, y));
    }
    assert_eq!(
        land.cover.mask(|cover| cover == Cover::Sea as u32).pieces(Surface::Flat).1.len(),
        1
    );

    let sorted = |mut ids: Vec<u32>| {
        ids.sort_unstable();
        ids
    };
    let on_land =
        provinces.iter().filter(|(_, province)| province.cover == Cover::Land).map(|(id, _)| id);
    assert_eq!(
        sorted(politics.states.iter().flat_map(|state| state.provinces.clone()).collect()),
        Vec::from_iter(on_land)
    );
    assert_eq!(
        sorted(politics.regions.iter().flat_map(|region| region.provinces.clone()).collect()),
        Vec::from_iter(1..=provinces.list.len() as u32)
    );
    for state in &politics.states {
        assert!(
            state.provinces.iter().all(|id| politics.regions[state.region].provinces.contains(id))
        );
        assert!(state.provinces.contains(&politics.cities[state.capital].province));
    }
    assert_eq!(politics.countries.len(), plan.countries.len());
    for (number, country) in politics.countries.iter().enumerate() {
        assert_eq!(politics.states[country.capital].country, number);
    }
    let (tags, titles) =
        names.countries.iter().map(|country| (country.tag.clone(), country.name.clone())).unzip();
    for list in [
        &names.provinces,
        &names.states,
        &names.regions,
        &names.cities,
        &names.continents,
        &tags,
        &titles,
    ] {
        assert_eq!(BTreeSet::from_iter(list).len(), list.len(), "{list:?}");
    }
}

#[test]
fn every_seed_keeps_every_guarantee() {
    let cases = [(256, 256, 0.05, 1), (256, 256, 0.9, 12), (512, 256, 0.35, 3), (128, 384, 0.6, 2)];
    for (seed, (width, height, land_coverage, continents)) in (0..).zip(cases) {
        let plan =
            Plan { land_coverage, continents, ..plan(width, height, seed, &[1.0, 0.05, 100.0]) };
        let world = generate(&plan).unwrap();
        assert_world_holds(&plan, &world);
        let covered = world.land.dry().count() as f64 / plan.frame.size.pixels() as f64;
        assert!((covered - land_coverage).abs() < 0.02, "{covered} for {land_coverage}");
    }
}

#[test]
fn countries_get_their_shares_and_rivers_run_down_to_water() {
    let shares = [1.0, 2.0, 1.0, 4.0];
    let plan = Plan { land_province_pixels: 100.0, rivers: 5, ..plan(512, 256, 11, &shares) };
    let World { land, heights, rivers, provinces, politics, .. } = generate(&plan).unwrap();
    let total = land.dry().count() as f64;
    for (country, share) in shares.into_iter().enumerate() {
        let owned = politics.states.iter().filter(|state| state.country == country);
        let pixels: u32 =
            owned.flat_map(|state| &state.provinces).map(|&id| provinces.get(id).pixels).sum();
        let ratio = f64::from(pixels) / total / (share / 8.0);
        assert!((0.75..1.33).contains(&ratio), "country {country} has {ratio} of its share");
    }
    let water = land.water();
    assert_eq!(rivers.lines.iter().filter(|line| water.at(line[line.len() - 1].0)).count(), 5);
    assert!(rivers.lines.len() > 5, "no river has a tributary");
    for line in &rivers.lines {
        assert!(heights.sample(line[0].0) > heights.sample(line[line.len() - 1].0));
    }
}

#[test]
fn one_thread_makes_the_same_world_as_three() {
    let made = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| generate(&plan(256, 128, 5, &[1.0, 1.0])).unwrap())
    };
    assert!(made(1) == made(3));
}

#[test]
fn polygons_keep_their_outline_and_enclose_a_lake() {
    let square = |low: f64, high: f64| {
        [(low, low), (high, low), (high, high), (low, high)].map(|(x, y)| Point::new(x, y)).to_vec()
    };
    let rings = vec![square(0.0, 0.75), square(0.25, 0.5), square(0.6, 0.61)];
    let land_polygons = Some(Shapes::new(vec![Shape::new(Kind::Area, rings)]));
    let plan = Plan { land_polygons, ..plan(256, 256, 1, &[1.0]) };
    let world = generate(&plan).unwrap();
    assert_world_holds(&plan, &world);
    let covers = [0.1, 0.4, 0.605, 0.8].map(|at| world.land.cover.at(Point::new(at, at)));
    assert_eq!(
        covers,
        [Cover::Land, Cover::Lake, Cover::Land, Cover::Sea].map(|cover| cover as u32)
    );
}

#[test]
fn a_chessboard_of_borders_over_the_seam_is_kept_but_for_its_corners() {
    let frame = Frame::new(Size { width: 256, height: 128 });
    let dry = Mask::from_fn(frame.size, |x, y| (32..96).contains(&y) || (x / 16 + y / 16) % 2 == 0);
    let land = Land::from_mask(&frame, &dry, false).unwrap();
    let heights = heights(&land, 1, &ReliefPlan::default()).unwrap();
    let climate = climate(&land, &heights, None, 1, &ClimatePlan::default()).unwrap();
    let (rivers, terrain) =
        (Rivers::default(), terrain(&land, &heights, &climate, None, 1).unwrap());
    let population = population(&land, &climate, &rivers, &terrain, Census::default(), 1);
    let scene = Scene {
        land: &land,
        heights: &heights,
        rivers: &rivers,
        terrain: &terrain,
        population: &population,
    };
    let given = Labels::from_fn(frame.size, |x, y| 1 + x / 32 + y / 32 * 8);
    let borders = Borders { countries: Some(&given), ..Borders::default() };
    let provinces = provinces(&scene, borders, 1, &ProvincePlan::default()).unwrap();
    assert_provinces_hold(&land, &provinces);
    let is_astray = |&(x, y): &(u32, u32)| {
        dry.get(x, y) && provinces.get(provinces.ids.get(x, y)).given_country != given.get(x, y)
    };
    assert!(cells(frame.size).filter(is_astray).count() < 60);
}

#[test]
fn what_cannot_be_is_refused_with_its_reason() {
    let usual = || plan(256, 256, 1, &[1.0]);
    let tagged = |tags: &[&str]| {
        let countries =
            tags.iter().map(|&tag| CountryPlan { tag: Some(tag.into()), ..CountryPlan::default() });
        Plan { countries: countries.collect(), ..usual() }
    };
    for (plan, code) in [
        (plan(64, 256, 1, &[1.0]), "WORLD_DIMENSIONS_INVALID"),
        (plan(256, 256, 1, &[]), "WORLD_SETTING_INVALID"),
        (plan(256, 256, 1, &[f64::NAN]), "WORLD_SETTING_INVALID"),
        (plan(256, 256, 1, &[1.0; 200]), "WORLD_LAND_TOO_SMALL"),
        (Plan { land_coverage: 0.0, ..usual() }, "WORLD_SETTING_INVALID"),
        (Plan { land_polygons: Some(Shapes::new(Vec::new())), ..usual() }, "WORLD_LAND_TOO_SMALL"),
        (Plan { frame: Frame { north: -80.0, ..usual().frame }, ..usual() }, "WORLD_CROP_INVALID"),
        (tagged(&["AUR", "AUR"]), "WORLD_COUNTRY_TAG_INVALID"),
        (tagged(&["1ST"]), "WORLD_COUNTRY_TAG_INVALID"),
    ] {
        assert_eq!(generate(&plan).err().map(|error| error.code).as_deref(), Some(code));
    }
}

#[test]
fn a_crop_past_the_date_line_puts_places_where_its_projection_says() {
    let size = Size { width: 400, height: 200 };
    let frame = Frame {
        size,
        west: 100.0,
        east: 220.0,
        north: 60.0,
        south: 0.0,
        projection: Projection::Mercator,
    };
    let place = frame.place(-170.0, 30.0);
    // ln tan 60° over ln tan 75° is 0.41710.
    assert!((place.x - 0.75).abs() < 1e-9 && (place.y - (1.0 - 0.41710)).abs() < 1e-4, "{place:?}");
    assert!(frame.to_globe(place).distance(Point::from_lon_lat(-170.0, 30.0)) < 1e-9);
    let ring = [(-175.0, 25.0), (-165.0, 25.0), (-170.0, 35.0)]
        .map(|(lon, lat)| Point::from_lon_lat(lon, lat));
    let island = Shapes::new(vec![Shape::new(Kind::Area, vec![ring.to_vec()])]);
    assert!(frame.project_shapes(&island).fill(size, Surface::Flat).at(place));
    assert_eq!(
        frame
            .project_labels(&island.rasterize(Size { width: 360, height: 180 }, Surface::Globe))
            .at(place),
        1
    );
}

#[test]
fn a_drawn_river_runs_from_its_higher_end_and_on_to_water_that_is_near() {
    let size = Size { width: 100, height: 10 };
    let heights = Heights::from_fn(size, |x, _| x as f32 - 10.5);
    let line = |from| Shape::new(Kind::Lines, vec![vec![size.center(from, 5), size.center(90, 5)]]);
    let rivers = Rivers::from_lines(&Shapes::new(vec![line(14), line(40)]), &heights);
    let ends = rivers.lines.iter().map(|line| size.pixel(line[line.len() - 1].0));
    assert_eq!(Vec::from_iter(ends), [(10, 5), (40, 5)]);
}

#[test]
fn a_drawn_river_takes_the_estuary_ahead_of_it_over_nearer_water_beside_it() {
    let size = Size { width: 100, height: 20 };
    let heights =
        Heights::from_fn(size, |x, y| if y == 0 && x > 19 { -1.0 } else { x as f32 - 10.5 });
    let line = Shape::new(Kind::Lines, vec![vec![size.center(90, 6), size.center(22, 6)]]);
    let rivers = Rivers::from_lines(&Shapes::new(vec![line]), &heights);
    assert_eq!(size.pixel(rivers.lines[0].last().unwrap().0), (10, 6));
}

/// Land but for an ocean in the west and a long sea that runs east from it.
fn gulf() -> Land {
    let frame = plan(512, 256, 1, &[1.0]).frame;
    let is_dry = |x, y| x >= 256 && !(x < 480 && (116..140).contains(&y));
    Land::from_mask(&frame, &Mask::from_fn(frame.size, is_dry), false).unwrap()
}

#[test]
fn the_plain_at_the_foot_of_a_range_is_flat() {
    let land = gulf();
    let ridge = |x, _| if (380..384).contains(&x) { 3000.0 } else { 20.0 };
    let heights = Heights::from_fn(land.frame.size, ridge);
    let climate = climate(&land, &heights, None, 1, &ClimatePlan::default()).unwrap();
    let landforms = terrain(&land, &heights, &climate, None, 1).unwrap().landforms;
    assert_eq!(landforms.get(380, 60), Landform::Mountains as u32);
    assert_ne!(landforms.get(379, 60), Landform::Mountains as u32);
    assert_eq!(landforms.get(377, 60), Landform::Flat as u32);
}

#[test]
fn an_enclosed_sea_has_smaller_provinces_than_an_open_coast() {
    let land = gulf();
    let heights = Heights::from_fn(land.frame.size, |_, _| 20.0);
    let climate = climate(&land, &heights, None, 1, &ClimatePlan::default()).unwrap();
    let rivers = rivers(&land, &heights, &climate, &RiverPlan::default()).unwrap();
    let terrain = terrain(&land, &heights, &climate, None, 1).unwrap();
    let population = population(&land, &climate, &rivers, &terrain, Census::default(), 1);
    let (land, heights, rivers, terrain) = (&land, &heights, &rivers, &terrain);
    let scene = Scene { land, heights, rivers, terrain, population: &population };
    let ids = provinces(&scene, Borders::default(), 1, &ProvincePlan::default()).unwrap().ids;
    let crossed = |line: &dyn Fn(u32) -> u32| BTreeSet::from_iter((0..160).map(line)).len();
    let (enclosed, open) =
        (crossed(&|at| ids.get(300 + at, 128)), crossed(&|at| ids.get(225, 40 + at)));
    assert!(2 * enclosed > 3 * open, "{enclosed} and {open}");
}
