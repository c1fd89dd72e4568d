//! Brings back the unit, weather and harbour positions that the check finds astray.

use std::collections::BTreeSet;

use super::place::Placer;
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Kind, Map, WeatherPosition};
use crate::games::hoi4::read::buildings::Buildings;
use crate::games::hoi4::rewrite::Draft;
use crate::games::hoi4::rewrite::topics::{BUILDINGS, UNITS, WEATHER};
use crate::games::paradox::Span;
use crate::parallel;

/// The rows to remove from a table, and those to add.
type Changes = (Vec<Span>, Vec<String>);

impl Draft<'_> {
    /// Moves the weather of some regions back inside them, after they lost provinces.
    pub(in super::super) fn follow_weather(&mut self, regions: &BTreeSet<u32>) -> Result<()> {
        let map = self.map()?;
        if map.geometry.is_none() {
            return Ok(());
        }
        let is_astray = |row: &WeatherPosition| {
            let under = map.pixel_of(row.at).and_then(|pixel| map.province_at(pixel));
            regions.contains(&row.region)
                && under.is_some_and(|at| map.membership(at.id).region != Some(row.region))
        };
        let (old, new) = weather(&map, &Placer::new(self, &map)?, &is_astray);
        self.replace_rows(WEATHER, old, &new)
    }

    pub(in super::super) fn rescue_strays(&mut self) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let mut placer = Placer::new(self, &map)?;
        let tables = [
            (UNITS, units(&map, &placer)),
            (WEATHER, weather(&map, &placer, &|row| map.is_weather_astray(row))),
            (BUILDINGS, harbors(&map, &buildings, &mut placer)),
        ];
        for (path, (old, new)) in tables {
            if !old.is_empty() || !new.is_empty() {
                self.tell(format!(
                    "In {path}, positions that were astray: {} removed, {} placed afresh.",
                    old.len(),
                    new.len()
                ));
                self.replace_rows(path, old, &new)?;
            }
        }
        Ok(())
    }
}

/// Also adds the types of which the table has no row.
fn units(map: &Map, placer: &Placer) -> Changes {
    let (mut old, mut new, mut wanted) = (Vec::new(), Vec::new(), BTreeSet::new());
    for row in map.positions.units.iter().filter(|row| map.is_unit_astray(row)) {
        old.push(row.place.span);
        wanted.insert((row.province, row.kind));
    }
    for (kind, _) in map.absent_unit_types() {
        let passable = map.real_provinces().filter(|at| matches!(at.kind, Kind::Land | Kind::Sea));
        wanted.extend(passable.map(|province| (province.id, kind)));
    }
    let mut provinces: Vec<_> = wanted.iter().map(|row| row.0).collect();
    provinces.dedup();
    for (&id, rows) in provinces.iter().zip(parallel::map(&provinces, |&id| placer.units(id))) {
        let rows = rows.into_iter();
        new.extend(rows.filter(|row| wanted.contains(&(id, row.0))).map(|row| row.1));
    }
    (old, new)
}

fn weather(map: &Map, placer: &Placer, is_astray: &dyn Fn(&WeatherPosition) -> bool) -> Changes {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for row in map.positions.weather.iter().filter(|row| is_astray(row)) {
        let Some(region) = map.group(Entity::StrategicRegion, row.region) else { continue };
        let largest = region.members().filter_map(|id| Some((map.shape(id)?.pixels, id))).max();
        let center = largest.and_then(|(_, id)| Some(placer.interior(id)?.center()));
        if let Some(pixel) = center {
            old.push(row.place.span);
            new.push(format!("{};{};{}", row.region, placer.point(pixel), row.size));
        }
    }
    (old, new)
}

fn harbors(map: &Map, buildings: &Buildings, placer: &mut Placer) -> Changes {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for row in map.positions.buildings.iter().filter(|row| map.is_harbor_astray(row)) {
        let model = buildings.model(&row.building);
        if let Some(placed) = placer.in_province(&model, row.state, row.target) {
            old.push(row.place.span);
            new.push(placed);
        }
    }
    (old, new)
}
