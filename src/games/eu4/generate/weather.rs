//! The files that follow from the weather: climates, trade winds and seasons.

use std::collections::BTreeMap;

use super::{ModDraft, Provinces};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Climate, Group, Season, Wind};
use crate::games::eu4::read::Reader;
use crate::games::eu4::{Kind, Part, stock, write};
use crate::geo::Point;
use crate::order::IntoMap;
use crate::raster::Heights;
use crate::world::{self, ClimatePlan, Frame, Weather};

/// Computes the weather over the mod's height map. A temperature or rainfall that is not given is
/// estimated.
pub(crate) fn of_map(
    draft: &ModDraft,
    provinces: &Provinces,
    frame: Frame,
    [temperature, rainfall]: [Option<Heights>; 2],
    seed: u32,
) -> Result<Weather> {
    let land = provinces.land(frame);
    let climate = match (temperature, rainfall) {
        (Some(temperature), Some(rainfall)) => world::Climate { temperature, rainfall },
        (temperature, rainfall) => {
            let metres = draft.metres(frame.size)?;
            let made = world::climate(&land, &metres, None, seed, &ClimatePlan::default())?;
            world::Climate {
                temperature: temperature.unwrap_or(made.temperature),
                rainfall: rainfall.unwrap_or(made.rainfall),
            }
        }
    };
    Ok(Weather::new(&land, climate))
}

/// The zones of `climate.txt` that a place is in.
fn zones_at(weather: &Weather, point: Point) -> impl Iterator<Item = &'static str> {
    let world::Climate { temperature, rainfall } = &weather.climate;
    let (mean, rain, winter) =
        (temperature.sample(point), rainfall.sample(point), weather.winter(point));
    let climate = [mean > 22.0 && rain > 1100.0, mean > 8.0 && rain < 300.0, mean < -1.0];
    let winters = [(-3.0..2.0).contains(&winter), (-10.0..-3.0).contains(&winter), winter < -10.0];
    let is_seasonal = mean > 20.0 && (6.0..28.0).contains(&weather.latitude(point).abs());
    let monsoons = [1100.0..1500.0, 1500.0..2000.0, 2000.0..f32::MAX]
        .map(|range| is_seasonal && range.contains(&rain));
    let families = stock::CLIMATES.into_iter().chain(stock::WINTERS).chain(stock::MONSOONS);
    families
        .zip([climate, winters, monsoons].concat())
        .filter_map(|(name, applies)| applies.then_some(name))
}

fn place(provinces: &Provinces, at: usize) -> Point {
    let (x, y) = provinces.geometry.shapes[at].anchor;
    provinces.size().center(x, y)
}

/// Writes `climate.txt`. If the mod has one, only wasteland is added to it.
pub(crate) fn climate(
    draft: &mut ModDraft,
    provinces: &Provinces,
    weather: &Weather,
) -> Result<()> {
    let path = draft.path(Part::Climate);
    draft.create_text(&path, |_| {
        let names = [stock::CLIMATES, stock::WINTERS, stock::MONSOONS].concat();
        let members = |name| {
            provinces
                .of_kind(Kind::Land)
                .filter(move |&at| zones_at(weather, place(provinces, at)).any(|zone| zone == name))
        };
        let zones = names
            .into_iter()
            .map(|name| Group::new(name, members(name).map(|at| provinces.list[at].id)).into());
        let from_top = weather.frame.project(Point::from_lon_lat(0.0, 0.0)).y.clamp(0.0, 1.0);
        let equator = ((1.0 - from_top) * f64::from(provinces.size().height)).round();
        write::climate(&Climate { zones: zones.collect(), equator: Some(equator) })
    })?;
    let old = draft.read(Part::Climate, Reader::climate)?;
    draft.add_ids(
        &path,
        &[(
            Climate::IMPASSABLE,
            provinces.unlisted(Kind::Wasteland, old.zone(Climate::IMPASSABLE)),
        )],
    )
}

/// Trade winds and westerlies over the open sea. A kept file may be empty on purpose.
pub(crate) fn winds(draft: &mut ModDraft, provinces: &Provinces, weather: &Weather) -> Result<()> {
    draft.create(&draft.path(Part::Winds), |_| {
        let is_open = |&at: &usize| {
            provinces.neighbors(at).iter().all(|&other| provinces.list[other].kind == Kind::Sea)
        };
        let winds = provinces.of_kind(Kind::Sea).filter(is_open).filter_map(|at| {
            let latitude = weather.latitude(place(provinces, at));
            // In the north the trades blow to the south-west, and the westerlies to the north-east.
            let degrees = match latitude.abs() {
                8.0..26.0 => -160.0,
                36.0..56.0 => 15.0,
                _ => return None,
            };
            Some(write::wind(&Wind {
                id: provinces.list[at].id,
                degrees: degrees * f64::from(latitude.signum()),
            }))
        });
        write::bytes(winds.collect::<Result<_>>()?)
    })
}

/// Writes `seasons.txt` with mild tints, since the colour maps already show the seasons.
pub(crate) fn seasons(draft: &mut ModDraft) -> Result<()> {
    const TINTED: [(&str, &str, &str, f64, [f64; 3]); 4] = [
        ("winter", "12.01", "02.28", 0.6, [0.9, 0.9, 1.1]),
        ("spring", "04.01", "05.01", 0.9, [1.0, 1.1, 1.0]),
        ("summer", "06.01", "09.10", 0.9, [1.1, 1.1, 0.95]),
        ("autumn", "10.10", "10.31", 0.8, [1.2, 1.05, 0.85]),
    ];
    const TREES: [(&str, &str, &str); 8] = [
        ("tree_winter", "11.15", "12.01"),
        ("tree_winter2", "12.20", "01.20"),
        ("tree_spring", "02.20", "03.01"),
        ("tree_spring2", "03.20", "04.20"),
        ("tree_summer", "05.20", "06.01"),
        ("tree_summer2", "06.20", "09.10"),
        ("tree_autumn", "10.01", "10.10"),
        ("tree_autumn2", "10.25", "11.01"),
    ];
    let season = |(name, start, end): (&str, &str, &str), colors| Season {
        name: name.into(),
        start_date: format!("00.{start}"),
        end_date: format!("00.{end}"),
        colors,
    };
    let tinted = TINTED.map(|(name, start, end, saturation, balance)| {
        let bands =
            [("north", saturation, balance), ("center", 0.9, [1.0; 3]), ("south", 0.9, [1.0; 3])];
        let colors = bands.into_iter().flat_map(|(band, saturation, balance)| {
            [
                (format!("hsv_{band}"), [0.0, saturation, 1.0]),
                (format!("colorbalance_{band}"), balance),
            ]
        });
        season((name, start, end), colors.into_map())
    });
    let all = tinted.into_iter().chain(TREES.map(|dates| season(dates, BTreeMap::new())));
    draft.create_text(&draft.path(Part::Seasons), |_| {
        all.map(|season| write::season(&season)).collect()
    })
}
