//! The operations on one position.

use schemars::JsonSchema;
use serde::Deserialize;

use super::generate::Table;
use super::place::Placer;
use crate::diagnostic::{Result, Rule};
use crate::games::hoi4::model::{Entity, Kind, Map};
use crate::games::hoi4::rewrite::draft::geometry;
use crate::games::hoi4::rewrite::links::required;
use crate::games::hoi4::rewrite::{Draft, Operation, Topic, codes};
use crate::games::paradox::edit::brush::nearest_shape;
use crate::games::paradox::edit::codes::FIELD_TEXT_INVALID;
use crate::games::paradox::edit::{Point, amount, fields, require_word};
use crate::games::paradox::{FileId, Place, Span};

/// A key that selects one row of a position table.
trait Key {
    const ABSENT: Rule;

    fn file(map: &Map) -> Option<FileId>;

    fn find(&self, map: &Map) -> Option<Place>;

    /// The state, province or region that the row belongs to.
    fn holder(&self) -> (Entity, u32);
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BuildingKey {
    state_id: u32,
    building: String,
    /// Which of the matching rows to use, counted from 0.
    #[serde(default)]
    occurrence: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct UnitKey {
    province_id: u32,
    r#type: u32,
    /// Which of the matching rows to use, counted from 0.
    #[serde(default)]
    occurrence: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WeatherKey {
    strategic_region_id: u32,
    size: String,
    /// Which of the matching rows to use, counted from 0.
    #[serde(default)]
    occurrence: u32,
}

impl Key for BuildingKey {
    const ABSENT: Rule = codes::BUILDING_POSITION_NOT_FOUND;

    fn holder(&self) -> (Entity, u32) {
        (Entity::State, self.state_id)
    }

    fn file(map: &Map) -> Option<FileId> {
        map.files.buildings
    }

    fn find(&self, map: &Map) -> Option<Place> {
        let mut rows = map
            .positions
            .buildings
            .iter()
            .filter(|row| row.state == self.state_id && row.building == self.building);
        rows.nth(self.occurrence as usize).map(|row| row.place)
    }
}

impl Key for UnitKey {
    const ABSENT: Rule = codes::UNIT_POSITION_NOT_FOUND;

    fn holder(&self) -> (Entity, u32) {
        (Entity::Province, self.province_id)
    }

    fn file(map: &Map) -> Option<FileId> {
        map.files.units
    }

    fn find(&self, map: &Map) -> Option<Place> {
        let mut rows = map
            .positions
            .units
            .iter()
            .filter(|row| row.province == self.province_id && row.kind == self.r#type);
        rows.nth(self.occurrence as usize).map(|row| row.place)
    }
}

impl Key for WeatherKey {
    const ABSENT: Rule = codes::WEATHER_POSITION_NOT_FOUND;

    fn holder(&self) -> (Entity, u32) {
        (Entity::StrategicRegion, self.strategic_region_id)
    }

    fn file(map: &Map) -> Option<FileId> {
        map.files.weather
    }

    fn find(&self, map: &Map) -> Option<Place> {
        let mut rows = map
            .positions
            .weather
            .iter()
            .filter(|row| row.region == self.strategic_region_id && row.size == self.size);
        rows.nth(self.occurrence as usize).map(|row| row.place)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Building {
    state_id: u32,
    building: String,
    x: f64,
    y: f64,
    z: f64,
    rotation: f64,
    /// For a port, its sea province. For a floating harbour, its land province. Otherwise 0.
    adjacent_sea_province: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Unit {
    province_id: u32,
    r#type: u32,
    x: f64,
    y: f64,
    z: f64,
    rotation: f64,
    offset: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Weather {
    strategic_region_id: u32,
    x: f64,
    y: f64,
    z: f64,
    size: String,
}

/// Formats numbers with two decimals, as the game does, or with more if that would lose precision.
fn decimals(numbers: &[f64]) -> String {
    let write = |&number: &f64| {
        Some(format!("{number:.2}"))
            .filter(|short| short.parse() == Ok(number))
            .unwrap_or_else(|| amount(number))
    };
    numbers.iter().map(write).collect::<Vec<_>>().join(";")
}

impl Building {
    fn row(&self) -> Result<String> {
        require_word(&self.building, "a building", FIELD_TEXT_INVALID)?;
        let numbers = decimals(&[self.x, self.y, self.z, self.rotation]);
        Ok(format!("{};{};{numbers};{}", self.state_id, self.building, self.adjacent_sea_province))
    }
}

impl Unit {
    fn row(&self) -> Result<String> {
        Ok(format!(
            "{};{};{}",
            self.province_id,
            self.r#type,
            decimals(&[self.x, self.y, self.z, self.rotation, self.offset])
        ))
    }
}

impl Weather {
    fn row(&self) -> Result<String> {
        require_word(&self.size, "a size of weather", FIELD_TEXT_INVALID)?;
        Ok(format!(
            "{};{};{}",
            self.strategic_region_id,
            decimals(&[self.x, self.y, self.z]),
            self.size
        ))
    }
}

/// Replaces or adds a row, or removes it if `new` is `None`.
fn change<K: Key>(draft: &mut Draft, key: &K, new: Option<String>) -> Result<()> {
    let map = draft.map()?;
    let (entity, id) = key.holder();
    if !map.has(entity, id) {
        draft.require(&[Topic::all(entity)])?;
    }
    let (file, old) = (required(&map, K::file(&map), codes::FILE_MISSING)?, key.find(&map));
    let done = draft.files.splice(file, |splices| match (old, new) {
        (Some(place), Some(row)) => {
            splices.replace(place.span, &row);
            Ok(format!("line {} is now {row}", place.line))
        }
        (None, Some(row)) => {
            splices.append_line(&row);
            Ok(format!("{row} is added"))
        }
        (Some(place), None) => {
            splices.remove(place.span);
            Ok(format!("line {} is removed", place.line))
        }
        (None, None) => Err(K::ABSENT.say("no row matches").in_file(&file.label)),
    })?;
    draft.tell(format!("In {}, {done}.", file.path));
    Ok(())
}

macro_rules! row_operations {
    ($($upsert:ident $remove:ident: $key:ident $value:ident;)*) => {$(
        #[derive(Deserialize, JsonSchema)]
        pub(in super::super) struct $upsert {
            /// The row to replace. If no row matches, a new one is added.
            r#match: $key,
            /// The new row.
            value: $value,
        }

        #[derive(Deserialize, JsonSchema)]
        pub(in super::super) struct $remove {
            /// The row to remove.
            r#match: $key,
        }

        impl Operation for $upsert {
            fn apply(self, draft: &mut Draft) -> Result<()> {
                change(draft, &self.r#match, Some(self.value.row()?))
            }
        }

        impl Operation for $remove {
            fn apply(self, draft: &mut Draft) -> Result<()> {
                change(draft, &self.r#match, None)
            }
        }
    )*};
}

row_operations! {
    UpsertBuilding RemoveBuilding: BuildingKey Building;
    UpsertUnit RemoveUnit: UnitKey Unit;
    UpsertWeather RemoveWeather: WeatherKey Weather;
}

#[derive(Deserialize, JsonSchema)]
pub(in super::super) struct UpdateLocator {
    /// The type of the ambient object.
    entity: String,
    /// The name of the object to move.
    name: String,
    /// Its new x, y and z in map coordinates.
    position: [f64; 3],
}

impl Operation for UpdateLocator {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (Self { entity, name, position }, map) = (self, draft.map()?);
        let found: Vec<_> = map
            .positions
            .locators
            .iter()
            .filter(|locator| locator.entity == entity && locator.name == name)
            .collect();
        let [locator] = found[..] else {
            return Err(codes::ENTITY_LOCATOR_AMBIGUOUS
                .say(format!("`{entity}` has {} locators named `{name}`", found.len())));
        };
        let numbers = position.map(amount);
        draft.tell(format!("The locator `{name}` of `{entity}` is now at {}.", numbers.join(" ")));
        draft.files.edit(&map.documents[locator.place.file].path, |root, splices| {
            for item in root.descendants().filter(|item| item.span() == locator.place.span) {
                match item.get("position") {
                    Some(old) => old
                        .values()
                        .zip(&numbers)
                        .for_each(|(value, number)| splices.set(value, number)),
                    None => {
                        splices.append(item, &format!("position = {{ {} }}", numbers.join(" ")))
                    }
                }
            }
            Ok(())
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(in super::super) struct MovePosition {
    /// The table that holds the position.
    table: Table,
    /// The row's position in its table, counted from 0.
    index: u32,
    /// A pixel, counted from the top left. The height is that of the ground there.
    to: Point,
}

impl Operation for MovePosition {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (map, index) = (draft.map()?, self.index as usize);
        let (shapes, all) = (geometry(&*map)?, &map.positions);
        let pixel = self.to.within(shapes.size())?;
        // Each has the index of the row's `x` field.
        let (topic, rule, x, place) = match self.table {
            Table::Buildings => (
                Topic::Buildings,
                BuildingKey::ABSENT,
                2,
                all.buildings.get(index).map(|at| at.place),
            ),
            Table::Units => {
                (Topic::Units, UnitKey::ABSENT, 2, all.units.get(index).map(|at| at.place))
            }
            Table::Weather => {
                (Topic::Weather, WeatherKey::ABSENT, 1, all.weather.get(index).map(|at| at.place))
            }
        };
        draft.require(&[topic])?;
        let place = place.ok_or_else(|| rule.say(format!("the table has no row {index}")))?;
        let point = Placer::new(draft, &map)?.point(pixel).to_string();
        // A port that is moved along the coast may face another sea.
        let port = all.buildings.get(index).filter(|_| self.table == Table::Buildings);
        let sea = port.filter(|row| row.is_port()).and_then(|row| {
            let land = map.province_at(pixel).filter(|land| land.kind == Kind::Land)?.id;
            let is_near = |at: usize| {
                let sea = &map.provinces[at];
                sea.kind == Kind::Sea && map.touch(land, sea.id) == Some(true)
            };
            let is_lost = map.touch(land, row.target) != Some(true);
            nearest_shape(shapes, pixel, &is_near)
                .filter(|_| is_lost)
                .map(|at| map.provinces[at].id)
        });
        let file = &map.documents[place.file];
        draft.tell(format!("In {}, line {} is now at {point}.", file.path, place.line));
        draft.files.splice(file, |splices| {
            let row = fields(&file.text.content, place.span, ';');
            splices.replace(Span::new(row[x].range().start, row[x + 2].range().end), point);
            if let Some((sea, field)) = sea.zip(row.get(6)) {
                splices.replace(*field, sea);
            }
            Ok(())
        })
    }
}
