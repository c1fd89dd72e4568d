//! Strategic regions, with the weather of each month.

use std::f64::consts::TAU;

use super::{Files, Realm, file, id_list};
use crate::games::hoi4::read::REGIONS;
use crate::games::paradox::Date;
use crate::world::{Climate, Frame, Region};

/// How far the warmest month is from the year's mean, in °C for each degree of latitude.
const SEASONS_ON_LAND: f64 = 0.27;
const SEASONS_AT_SEA: f64 = 0.11;
/// A sea that is less deep than this, in metres, is shallow.
const SHALLOW: f64 = 900.0;
const DEEP: f64 = 2500.0;

/// The mean latitude, climate and height of a region.
struct RegionMeans {
    is_sea: bool,
    latitude: f64,
    temperature: f64,
    rainfall: f64,
    height: f64,
}

impl RegionMeans {
    fn of(realm: Realm, region: &Region, frame: &Frame, climate: &Climate) -> Self {
        let (mut sums, size) = ([0.0; 5], realm.provinces.ids.size());
        for province in region.provinces.iter().map(|&id| realm.provinces.get(id)) {
            let point = size.center(province.center.0, province.center.1);
            let [warmth, rain] =
                [&climate.temperature, &climate.rainfall].map(|field| field.sample(point).into());
            let values = [frame.latitude(point.y), warmth, rain, province.height.into(), 1.0];
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += value * f64::from(province.pixels);
            }
        }
        let [latitude, temperature, rainfall, height, _] = sums.map(|sum| sum / sums[4]);
        Self { is_sea: region.sea, latitude, temperature, rainfall, height }
    }

    /// The `period` of a month, counted from 0.
    fn period(&self, month: usize) -> String {
        let swing = if self.is_sea { SEASONS_AT_SEA } else { SEASONS_ON_LAND };
        let summer = -libm::cos(TAU * month as f64 / 12.0);
        let mean = self.temperature + swing * self.latitude * summer;
        let ramp = |value: f64, from: f64, to: f64| ((value - from) / (to - from)).clamp(0.0, 1.0);
        // In the tropics the rain follows the sun.
        let tropical = ramp(self.latitude.abs(), 30.0, 15.0) * ramp(self.latitude.abs(), 2.0, 10.0);
        let monsoon = 1.0 + 0.6 * tropical * summer * self.latitude.signum();
        let wet = (self.rainfall * monsoon / 2500.0).clamp(0.02, 0.75);
        let (frozen, bitter) = (ramp(mean, 4.0, -4.0), ramp(mean, -5.0, -25.0));
        let (sea, land) = if self.is_sea { (1.0, 0.0) } else { (0.0, 1.0) };
        let arid = land * ramp(self.rainfall, 300.0, 100.0);
        let chances = [
            ("no_phenomenon", 1.0 - wet),
            ("rain_light", wet * (1.0 - frozen) * (1.0 - 0.6 * wet)),
            ("rain_heavy", wet * (1.0 - frozen) * 0.6 * wet),
            ("snow", (wet + 0.1) * frozen * (1.0 - 0.4 * bitter)),
            ("blizzard", (wet + 0.1) * 0.4 * bitter),
            ("arctic_water", sea * ramp(mean, 2.0, -8.0)),
            (
                "mud",
                land * (wet + 0.5 * ramp((mean - 3.0).abs(), 6.0, 0.0) * (1.0 - arid)).min(1.0),
            ),
            ("sandstorm", 0.15 * arid * ramp(mean, 12.0, 25.0)),
            ("min_snow_level", 0.3 * land * bitter),
        ];
        let spread = if self.is_sea { 4.0 } else { 8.0 + 5.0 * arid };
        let [low, high] = [mean - spread, mean + spread].map(|limit| limit.round() as i32);
        let chances = chances.map(|(key, chance)| format!("\t\t\t{key} = {:.2}\n", chance.abs()));
        format!(
            "\t\tperiod = {{\n\t\t\tbetween = {{ 0.{month} {}.{month} }}\n\
             \t\t\ttemperature = {{ {low}.0 {high}.0 }}\n{}\t\t}}\n",
            Date::DAYS[month] - 1,
            chances.concat()
        )
    }

    fn weather(&self) -> String {
        let naval = match -self.height {
            ..SHALLOW if self.is_sea => "\tnaval_terrain = water_shallow_sea\n",
            DEEP.. if self.is_sea => "\tnaval_terrain = water_deep_ocean\n",
            _ => "",
        };
        let periods: String = (0..Date::DAYS.len()).map(|month| self.period(month)).collect();
        format!("{naval}\tweather = {{\n{periods}\t}}\n")
    }
}

/// A file for each region. Without a climate, it has only the provinces.
pub(crate) fn files(realm: Realm, climate: Option<(&Frame, &Climate)>) -> Files {
    let one = |(id, region): (u32, &Region)| {
        let weather = climate
            .map(|(frame, climate)| RegionMeans::of(realm, region, frame, climate).weather());
        let text = format!(
            "strategic_region = {{\n\tid = {id}\n\tname = \"STRATEGICREGION_{id}\"\n\
             \tprovinces = {{\n\t\t{}\n\t}}\n{}}}\n",
            id_list(&region.provinces),
            weather.unwrap_or_default()
        );
        file(format!("{REGIONS}/{id}-Region.txt"), text)
    };
    (1..).zip(&realm.politics.regions).map(one).collect()
}
