//! The game's cell maps, territories and landing pairs.

use super::read;
use crate::bind::{Bytes, Class, Job, Module, Ref, choice, record, userdata};
use crate::diagnostic::Result;
use crate::games::icbm::binary::{CellMap, Ground, LandingPairs, Territories};
use crate::games::icbm::borders::Territory;
use crate::games::icbm::mask::Outlines;
use crate::games::icbm::text::regions::MAX_FACTIONS;
use crate::geo::{Kind, Point, Shape, Shapes};

userdata!(CellMap as "icbm.Cells");
userdata!(Territories as "icbm.RegionFile");
userdata!(LandingPairs as "icbm.LandingPairs");
choice!(Ground { "coast" => Ground::Coast, "land" => Ground::Land, "water" => Ground::Water });

record!(output struct Cell as "icbm.Cell" {
    /// Whether the cell is land, water or coast.
    ground: Ground,
    /// Its land mass or body of water, from 1; 0 on the coast.
    body: u32,
    /// The slot of the cell's owner in the factions' file, or nil if it has none. Always 0 in a
    /// mask's file.
    slot: Option<u32>,
});

record!(output struct RegionCell as "icbm.RegionCell" {
    /// Its region's line in the region list, from 0.
    region: Option<u32>,
    /// The regions whose common border runs through it.
    border: Vec<u32>,
    /// Other regions within about 120 km.
    near: Vec<u32>,
});

record!(output struct Pair as "icbm.LandingPair" {
    /// Where the ship lies.
    sea: Point,
    /// Where the troops stand.
    land: Point,
    /// The number of the body of water.
    sea_body: u32,
    /// The number of the land mass.
    land_body: u32,
});

fn cell_at(_: &Job, this: &CellMap, place: Point) -> Result<Cell> {
    let cell = this.at(place);
    Ok(Cell {
        ground: cell.ground,
        body: cell.body,
        slot: Some(cell.slot).filter(|&slot| slot < MAX_FACTIONS),
    })
}

fn pairs(_: &Job, this: &LandingPairs) -> Result<Vec<Pair>> {
    let pairs = this.pairs().map(|pair| Pair {
        sea: pair.sea.point(),
        land: pair.land.point(),
        sea_body: pair.sea.body,
        land_body: pair.land.body,
    });
    Ok(pairs.collect())
}

fn pair_shapes(_: &Job, this: &LandingPairs) -> Result<Shapes> {
    Ok(Shapes::new(vec![Shape::new(
        Kind::Lines,
        this.pairs()
            .map(|pair| crate::games::icbm::sphere::short_line(pair.sea.point(), pair.land.point()))
            .collect(),
    )]))
}

pub(super) fn add(module: Module) -> Module {
    let cells =
        Class::<CellMap>::new("A `.vec.cmap`: land, water, bodies and owners, cell by cell.")
            .method("bytes()", "The file.", |_: &Job, this: &CellMap| Ok(Bytes(this.write())))
            .method("at(place)", "What lies at a place.", cell_at)
            .method(
                "ground()",
                "The cells as labels: 0 coast, 1 land, 2 water.",
                |_: &Job, this: &CellMap| this.labels(|cell| cell.ground as u32),
            )
            .method(
                "factions()",
                "The cells by their owner's slot plus 1.",
                |_: &Job, this: &CellMap| {
                    this.labels(|cell| if cell.slot < MAX_FACTIONS { cell.slot + 1 } else { 0 })
                },
            );
    let regions = Class::<Territories>::new("The `.vec` that `Ownership` names.")
        .method("bytes()", "The file.", |_: &Job, this: &Territories| Ok(Bytes(this.write())))
        .method(
            "at(place)",
            "What lies at a place.",
            |_: &Job, this: &Territories, place: Point| {
                Ok(RegionCell {
                    region: this.region_at(place),
                    border: this.border_at(place),
                    near: this.near(place),
                })
            },
        )
        .method(
            "territory(names)",
            "Its cells, given the names of the region list in order.",
            |_: &Job, this: &Territories, names: Vec<String>| {
                Ok(Territory { names, labels: this.labels()? })
            },
        );
    let landings = Class::<LandingPairs>::new(
        "Places at sea, each with a place on land that troops can cross to.",
    )
    .field("count", "How many pairs there are.", |this| this.pairs().count())
    .method("bytes()", "The file that `LandingPairs` names.", |_: &Job, this: &LandingPairs| {
        Ok(Bytes(this.write()))
    })
    .method("list()", "The pairs.", pairs)
    .method("shapes()", "A line for each pair.", pair_shapes);
    module
        .class(cells)
        .class(regions)
        .class(landings)
        .function("load_cells(path)", "Reads a `.vec.cmap`.", |job: &Job, path: String| read(job, &path, CellMap::read))
        .function("load_region_file(path)", "Reads the `.vec` that `Ownership` names.", |job: &Job, path: String| read(job, &path, Territories::read))
        .function("load_landing_pairs(path)", "Reads the file that `LandingPairs` names.", |job: &Job, path: String| read(job, &path, LandingPairs::read))
        .function("landing_pairs(ships, land, tolerance)", "Pairs along every coast of the ships' mask, no longer than `tolerance` km: the map's `BOARD_TOLERANCE`.", |_: &Job, ships: Ref<Outlines>, land: Ref<Outlines>, tolerance: f64| LandingPairs::build(&ships, &land, tolerance))
}
