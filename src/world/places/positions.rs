//! The models that a table moves, and where each may stand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::columns::Kind;
use super::features::{Feature, not_applied};
use super::model::{Parts, Places};
use crate::diagnostic::{Diagnostic, Result};
use crate::world::{Cover, Provinces};

type Pixel = (u32, u32);

/// A port is at most this many pixels from the sea and from its province.
const PORT_REACH: i32 = 3;

/// Where a model may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Footing {
    Province,
    /// In its province, by the sea.
    Shore,
    /// By its province's shore, on land or in the water.
    Coast,
    /// In a sea that touches its province.
    Offshore,
    /// In its province, or in one that touches it.
    Nearby,
    State,
    Region,
}

/// One of the models that a province, a state or a region has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Model {
    pub kind: Kind,
    pub name: String,
    /// Tells apart the models of one name, from 1.
    pub number: u32,
    pub footing: Footing,
}

/// A model as the mod has it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Marker {
    pub model: Model,
    /// The ID of the province, the state or the region that has it.
    pub holder: u32,
    pub at: Pixel,
}

/// Where a row puts its model.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stand {
    pub line: u32,
    pub at: Pixel,
    /// For a port: the ID of its sea, and the way to the water as steps east and south.
    pub sea: Option<(u32, (i32, i32))>,
}

/// The models that a table moves, each with the ID of its holder.
pub(crate) type Moved = BTreeMap<(Model, u32), Stand>;

impl Model {
    /// The text of the column `type`.
    pub fn text(&self) -> String {
        match self.number {
            1 => self.name.clone(),
            number => format!("{} {number}", self.name),
        }
    }

    /// The model as messages name it.
    pub fn label(&self) -> String {
        let words = self.text().replace('_', " ");
        match self.kind {
            Kind::Unit => format!("unit {words}"),
            Kind::Weather => format!("{words} weather"),
            _ => words,
        }
    }
}

/// The provinces around a pixel, nearest first, each with the steps east and south to it.
fn around(provinces: &Provinces, (x, y): Pixel) -> Vec<(i32, u32, (i32, i32))> {
    let (ids, mut found) = (&provinces.ids, Vec::new());
    for south in -PORT_REACH..=PORT_REACH {
        for east in -PORT_REACH..=PORT_REACH {
            let (x, y) = (x.wrapping_add_signed(east), y.wrapping_add_signed(south));
            if x < ids.size().width && y < ids.size().height {
                found.push((east * east + south * south, ids.get(x, y), (east, south)));
            }
        }
    }
    found.sort_unstable_by_key(|entry| (entry.0, entry.2));
    found
}

/// The nearest sea of a province at a pixel, and the way to the water.
pub(crate) fn sea_beside(
    provinces: &Provinces,
    province: u32,
    at: Pixel,
) -> Option<(u32, (i32, i32))> {
    let (neighbors, mut water) = (&provinces.get(province).neighbors, around(provinces, at));
    water
        .retain(|entry| provinces.get(entry.1).cover == Cover::Sea && neighbors.contains(&entry.1));
    let way = water.iter().fold((0, 0), |sum, entry| (sum.0 + entry.2.0, sum.1 + entry.2.1));
    water.first().map(|nearest| (nearest.1, way))
}

impl Footing {
    /// The ID of the place whose model a row about this province moves.
    pub fn holder(self, world: Parts, province: u32) -> u32 {
        let (states, regions) = (&world.politics.states, &world.politics.regions);
        let index = match self {
            Self::State => states.iter().position(|state| state.provinces.contains(&province)),
            Self::Region => regions.iter().position(|region| region.provinces.contains(&province)),
            _ => return province,
        };
        index.map_or(0, |index| index as u32 + 1)
    }

    /// A holder as messages name it.
    pub fn holder_name(self, world: Parts, holder: u32) -> String {
        let index = holder.saturating_sub(1) as usize;
        match self {
            Self::State => world.state(index),
            Self::Region => format!("region {holder} ({})", world.names.regions[index]),
            _ => world.province(holder),
        }
    }

    /// Where the model of a holder must stand, if it cannot stand at this pixel.
    pub fn demand(self, world: Parts, holder: u32, at: Pixel) -> Option<String> {
        let under = world.provinces.ids.get(at.0, at.1);
        let touches = || world.provinces.get(holder).neighbors.contains(&under);
        let is_by_sea = || sea_beside(world.provinces, holder, at).is_some();
        let (fits, words) = match self {
            Self::Province | Self::State | Self::Region => {
                (self.holder(world, under) == holder, "in")
            }
            Self::Shore => (under == holder && is_by_sea(), "on the shore of"),
            Self::Coast => {
                let is_near = around(world.provinces, at).iter().any(|entry| entry.1 == holder);
                (is_near && is_by_sea(), "at the coast of")
            }
            Self::Offshore => {
                (world.provinces.get(under).cover == Cover::Sea && touches(), "in the sea by")
            }
            Self::Nearby => (under == holder || touches(), "in or beside"),
        };
        (!fits).then(|| format!("{words} {}", self.holder_name(world, holder)))
    }
}

/// The models that the rows of some kinds move. `footing` is the game's rule for a row, or else the
/// error or the warning that leaves the row out.
pub(crate) fn moved(
    places: &Places,
    world: Parts,
    kinds: &[Kind],
    footing: &dyn Fn(&Feature) -> Result<Footing>,
    findings: &mut Vec<Diagnostic>,
) -> Moved {
    let mut moved = Moved::new();
    for row in places.features.iter().filter(|row| kinds.contains(&row.kind)) {
        let footing = match footing(row) {
            Ok(footing) => footing,
            Err(finding) => {
                findings.push(places.at(row.line, finding));
                continue;
            }
        };
        let model = Model { kind: row.kind, name: row.name.clone(), number: row.number, footing };
        let (holder, label) = (footing.holder(world, row.provinces[0]), model.label());
        if let Some(demand) = footing.demand(world, holder, row.at) {
            let cause = format!(
                "the {label} must stand {demand}, and {},{} is not there",
                row.at.0, row.at.1
            );
            findings
                .push(places.at(row.line, not_applied(&cause, "move it again, or delete the row")));
            continue;
        }
        let is_port = matches!(footing, Footing::Shore | Footing::Coast);
        let sea = if is_port { sea_beside(world.provinces, holder, row.at) } else { None };
        if let Some(earlier) =
            moved.insert((model, holder), Stand { line: row.line, at: row.at, sea })
        {
            let holder = footing.holder_name(world, holder);
            let cause = format!("line {} moves the {label} of {holder} too", row.line);
            findings
                .push(places.at(earlier.line, not_applied(&cause, "delete one of the two rows")));
        }
    }
    moved
}
