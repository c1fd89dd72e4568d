//! The groups of files that an operation needs to see, and the files in each group.

use super::Draft;
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Kind, Map};
use crate::games::hoi4::read::{REGIONS, STATES};
use crate::games::paradox::edit::{Inheriting, Need};

pub(super) const BUILDINGS: &str = "map/buildings.txt";
pub(super) const UNITS: &str = "map/unitstacks.txt";
pub(super) const WEATHER: &str = "map/weatherpositions.txt";
pub(super) const NODES: &str = "map/supply_nodes.txt";
pub(super) const RAILWAYS: &str = "map/railways.txt";

#[derive(Clone, Copy)]
pub(crate) enum Topic {
    Definitions,
    /// The definitions and the province bitmap.
    Shapes,
    /// Every state, and not only those that the operation names.
    States,
    /// Every strategic region.
    Regions,
    Buildings,
    Units,
    Weather,
    Adjacencies,
    Railways,
    SupplyNodes,
    /// A table that the operation writes afresh if there is none.
    Remade(&'static str),
    Scripts,
    /// Everything that can name a record of this kind by its ID.
    Ids(Entity),
}

/// Whether a province needs a state or a region, and no visible file lists it in one.
fn is_unlisted(map: &Map, entity: Entity, province: u32) -> bool {
    let membership = map.membership(province);
    match entity {
        Entity::State => membership.state.is_none() && map.kind(province) == Some(Kind::Land),
        _ => membership.region.is_none(),
    }
}

impl Inheriting for Map {
    const PLACE_FOLDERS: &'static [&'static str] = &[STATES, REGIONS];

    type Topic = Topic;

    fn needs(&self, topic: Topic) -> Vec<Need> {
        use Topic::*;
        let files =
            |paths: &[&str]| paths.iter().map(|&path| Need::File(path.to_owned())).collect();
        let topics =
            |topics: &[Topic]| topics.iter().flat_map(|&topic| self.needs(topic)).collect();
        // A province is in only one state and one region. So if every province is listed, there can
        // be no further states or regions.
        let folder = |path, entity| {
            let is_accounted_for = !self.provinces.is_empty()
                && !self.real_provinces().any(|province| is_unlisted(self, entity, province.id));
            vec![Need::Folder { path, is_accounted_for }]
        };
        let paths = &self.paths;
        match topic {
            Definitions => files(&[&paths.definitions]),
            Shapes => files(&[&paths.definitions, &paths.provinces]),
            States => folder(STATES, Entity::State),
            Regions => folder(REGIONS, Entity::StrategicRegion),
            Buildings => files(&[BUILDINGS]),
            Units => files(&[UNITS]),
            Weather => files(&[WEATHER]),
            Adjacencies => files(&[&paths.adjacencies]),
            Railways => files(&[RAILWAYS]),
            SupplyNodes => files(&[NODES]),
            Remade(path) => vec![Need::FileOfOldWorld(path.to_owned())],
            Scripts => vec![Need::Scripts],
            Ids(Entity::State) => topics(&[States, Buildings, Scripts]),
            Ids(Entity::StrategicRegion) => topics(&[Regions, Weather, Scripts]),
            Ids(Entity::Province) => {
                let mut all: Vec<Need> = topics(&[Definitions, States, Regions, Buildings, Units]);
                all.push(Need::File(paths.adjacency_rules.clone()));
                all.extend(topics(&[Adjacencies, Railways, SupplyNodes, Scripts]));
                all
            }
        }
    }
}

impl Topic {
    /// The topic that covers every record of one kind.
    pub(super) fn all(entity: Entity) -> Self {
        match entity {
            Entity::Province => Self::Definitions,
            Entity::State => Self::States,
            Entity::StrategicRegion => Self::Regions,
        }
    }
}

impl Draft<'_> {
    /// Refuses the edit if a file that is not visible may list one of these provinces in a state or
    /// region.
    pub(super) fn require_listed(
        &self,
        entity: Entity,
        provinces: impl IntoIterator<Item = u32>,
    ) -> Result<()> {
        match provinces.into_iter().any(|id| is_unlisted(&self.map, entity, id)) {
            true => self.require(&[Topic::all(entity)]),
            false => Ok(()),
        }
    }
}
