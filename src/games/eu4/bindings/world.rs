//! What the writers ask the world for: the nature, the groups and the countries of a painted map.

use std::collections::BTreeMap;

use super::generate::{Countries, P, WeatherOptions, estimate, given};
use crate::api::world::Extent;
use crate::bind::{Class, Data, Job, Module, Ref, record, userdata};
use crate::diagnostic::Result;
use crate::games::eu4::data::Group;
use crate::games::eu4::generate::conversion::{self, Histories};
use crate::games::eu4::generate::groups::{self, GivenGroups, USUAL_SIZES};
use crate::games::eu4::generate::{ModDraft, relief, trade};
use crate::games::paradox::bindings::layout::Layout;
use crate::raster::{Heights, Mask};
use crate::world::divisions::{Choices, Divisions, Memory, Sizes};
use crate::world::{
    self, Climate, Frame, Politics, Rivers, Scene, Terrain, painted, painted_politics,
};

userdata!(Divisions as "world.Divisions");

record!(input struct GroupOptions as "eu4.GroupOptions" {
    /// The number of provinces in a land area.
    area_size: u32 = USUAL_SIZES.area as u32,
    /// The number of provinces in a sea area.
    sea_area_size: u32 = USUAL_SIZES.sea_area as u32,
    /// The number of areas in a region.
    region_size: u32 = USUAL_SIZES.region as u32,
    /// The number of regions in a superregion.
    superregion_size: u32 = USUAL_SIZES.superregion as u32,
    /// The number of provinces in a continent.
    continent_size: u32 = USUAL_SIZES.continent as u32,
    /// Areas that you define yourself, each as `{ name = key, members = IDs }`.
    areas: Option<Data<Vec<Group<u32>>>>,
    /// Regions that you define yourself. Their members are keys of areas.
    regions: Option<Data<Vec<Group<String>>>>,
    /// Superregions that you define yourself. Their members are keys of regions.
    superregions: Option<Data<Vec<Group<String>>>>,
    /// Continents that you define yourself. Their members are province IDs.
    continents: Option<Data<Vec<Group<u32>>>>,
    /// Groups that scripts can name. Their members are province IDs, and groups may overlap.
    province_groups: Option<Data<Vec<Group<u32>>>>,
});

record!(input struct Remembered as "eu4.Memory" {
    /// What `choose` gave.
    choices: Data<Choices>,
    /// The serial of each province of a world, by its ID. With none, the IDs serve.
    serials: Vec<u32> = Vec::new(),
});

record!(output struct Nature as "eu4.Nature" {
    /// The map's size and latitudes.
    frame: Extent,
    /// The grey levels of the height map.
    levels: Heights,
    /// Warmth and rain.
    climate: Climate,
    /// Biomes and landforms.
    terrain: Terrain,
    /// The places that are populous enough to be farmed.
    farmed: Mask,
    /// The provinces, with the painter's IDs.
    provinces: world::Provinces,
});

record!(output struct Keys as "eu4.Keys" {
    /// The key of each state's area.
    states: Vec<String>,
    /// The key of each region.
    regions: Vec<String>,
    /// The key of each continent.
    continents: Vec<String>,
});

fn memory(earlier: Option<Remembered>) -> Memory {
    let memory =
        |earlier: Remembered| Memory { choices: earlier.choices.0, serials: earlier.serials };
    earlier.map(memory).unwrap_or_default()
}

fn grouping(options: GroupOptions) -> (GivenGroups, Sizes) {
    let groups = GivenGroups {
        areas: given(options.areas),
        regions: given(options.regions),
        superregions: given(options.superregions),
        continents: given(options.continents),
    };
    let sizes = Sizes {
        area: options.area_size as usize,
        sea_area: options.sea_area_size as usize,
        region: options.region_size as usize,
        superregion: options.superregion_size as usize,
        continent: options.continent_size as usize,
        ..USUAL_SIZES
    };
    (groups, sizes)
}

/// Runs writers on a copy of the mod, whose changes are dropped.
fn rehearse<T>(
    job: &Job,
    layout: &Layout,
    work: impl FnOnce(&mut ModDraft) -> Result<T>,
) -> Result<T> {
    layout.with_files(job, |files| work(&mut ModDraft::new(&mut files.clone())?))
}

fn nature(
    job: &Job,
    layout: Layout,
    map: P,
    levels: Option<Ref<Heights>>,
    lift: bool,
    options: WeatherOptions,
) -> Result<Nature> {
    let (levels, heights, weather) = rehearse(job, &layout, |draft| {
        relief::height_map(draft, &map, levels.as_deref(), lift, layout.seed)?;
        let weather = estimate(draft, &map, options, layout.seed)?;
        Ok((draft.levels(Some(map.size()))?, draft.metres(map.size())?, weather))
    })?;
    let (land, climate, mut provinces) =
        (map.land(weather.frame), weather.climate, map.as_world()?);
    let (terrain, farmed, population) = painted::terrain(&land, &heights, &climate, layout.seed)?;
    let rivers = &Rivers::default();
    let scene = Scene {
        land: &land,
        heights: &heights,
        rivers,
        terrain: &terrain,
        population: &population,
    };
    painted::settle(&mut provinces, &scene);
    let Frame { size, west, east, north, south, projection } = land.frame;
    let frame =
        Extent { width: size.width, height: size.height, west, east, north, south, projection };
    Ok(Nature { frame, levels, climate, terrain, farmed, provinces })
}

fn choose(
    job: &Job,
    layout: Layout,
    map: P,
    options: GroupOptions,
    earlier: Option<Remembered>,
) -> Result<(Data<Choices>, Divisions)> {
    let (groups, sizes) = grouping(options);
    let decided = rehearse(job, &layout, |draft| groups::add_given(draft, groups))?;
    let (choices, all) = memory(earlier).choose(&decided, &map.chart(), &sizes);
    Ok((Data(choices), all))
}

fn write_groups(
    job: &Job,
    layout: Layout,
    map: P,
    mut options: GroupOptions,
    earlier: Option<Remembered>,
) -> Result<()> {
    let (named, (decided, sizes)) = (given(options.province_groups.take()), grouping(options));
    layout.make(job, |draft| {
        groups::fill(draft, &map, (decided, &sizes), &memory(earlier))?;
        groups::province_groups(draft, &named)
    })
}

fn invent_countries(
    job: &Job,
    layout: Layout,
    map: P,
    count: u32,
    lands: Option<BTreeMap<String, Vec<u32>>>,
    divisions: Option<Ref<Divisions>>,
) -> Result<Countries> {
    layout.make(job, |draft| {
        let (written, wanted) = (groups::existing(draft)?, (count as usize, layout.seed));
        let divisions = divisions.as_deref().unwrap_or(&written);
        conversion::invent_countries(draft, &map, divisions, wanted, lands.unwrap_or_default())
            .map(Data)
    })
}

fn politics(
    _: &Job,
    map: P,
    provinces: Ref<world::Provinces>,
    divisions: Ref<Divisions>,
    countries: Countries,
    seed: u32,
) -> Result<(Politics, Keys)> {
    conversion::owners(&map, &countries.0)?;
    let mut lands: Vec<Vec<u32>> = Vec::new();
    for country in &countries.0 {
        let others = country.provinces.iter().copied().filter(|&id| Some(id) != country.seat());
        lands.push(country.seat().into_iter().chain(others).collect());
    }
    let (politics, [states, regions, continents]) =
        painted_politics::politics(&provinces, &divisions, &lands, seed)?;
    Ok((politics, Keys { states, regions, continents }))
}

fn write_trade(
    job: &Job,
    layout: Layout,
    map: P,
    countries: Countries,
    earlier: Option<Remembered>,
    given: Option<Ref<Histories>>,
) -> Result<()> {
    let wishes = given.map(|given| given.trade_nodes.clone()).unwrap_or_default();
    layout.make(job, |draft| {
        trade::nodes(draft, &map, &memory(earlier), &wishes)?;
        conversion::charters(draft, &map, &countries.0)
    })
}

pub(super) fn offer(module: Module) -> Module {
    module
        .function("nature(layout, provinces, levels, lift, weather)", "The heights, climate, terrain and provinces of the world that a painted map shows. It writes nothing.", nature)
        .function("choose(layout, provinces, options, memory)", "The groups that are not given and the seats of trade nodes, as choices for a lock; and all the groups. It writes nothing.", choose)
        .function("groups(layout, provinces, options, memory)", "Gives an area, a region, a superregion and a continent to whatever lacks one.", write_groups)
        .function("counterparts(layout, sets)", "For each list of province IDs, the key of the region that holds most of them, or of an area if that region is taken.",
            |job: &Job, layout: Layout, sets: Vec<Vec<u32>>| rehearse(job, &layout, |draft| Ok(groups::counterparts(&groups::existing(draft)?, &sets))))
        .function("invent_countries(layout, provinces, count, lands, groups)", "Makes up about `count` countries of whole areas, unless the mod already has countries or their history.\n`lands` has the provinces of earlier countries by tag. Those stay, and share the new land. By default the areas are the mod's.", invent_countries)
        .function("politics(map, provinces, groups, countries, seed)", "The states, regions and countries of a painted map's world, and their keys.", politics)
        .function("trade(layout, provinces, countries, memory, given)", "Makes or completes the trade nodes, and makes colonial regions and trade companies.", write_trade)
        .class(Class::<Divisions>::new("The areas, regions, superregions and continents of a map."))
}
