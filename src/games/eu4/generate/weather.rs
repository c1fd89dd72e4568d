//! Temperature and rain, and the files that follow from them: climates, trade winds and seasons.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Draft, Provinces};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Climate, Group, Season, Wind};
use crate::games::eu4::read::Reader;
use crate::games::eu4::{Kind, Part, stock, write};
use crate::games::paradox::pictures::metres_of;
use crate::geo::Point;
use crate::raster::noise::Noise;
use crate::raster::{Heights, Mask, Surface};

/// Weather is worked out on cells this many pixels wide.
const CELL: u32 = 4;
/// Degrees colder for each metre of height.
const LAPSE_RATE: f32 = 0.0055;

/// The climate of every place, in fields of any size.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Weather {
    /// The latitudes of the top and the bottom of the map.
    pub latitudes: [f32; 2],
    /// The year's mean, in degrees Celsius.
    pub temperature: Heights,
    /// Millimetres a year.
    pub rainfall: Heights,
    /// From 0 on a western shore to 1 far from any.
    continentality: Heights,
}

/// How much land the westerlies have crossed. They take on a new climate over about this many degrees.
fn continentality(sea: &Mask, [north, south]: [f32; 2]) -> Heights {
    const MEMORY: f32 = 20.0;
    let size = sea.size();
    let pace = ((north - south) / size.height as f32 / MEMORY).min(1.0);
    let mut shares = vec![0.0; size.pixels()];
    for y in 0..size.height {
        // The map may be a part of the globe, so nothing is carried across its seam.
        let land = |x| f32::from(u8::from(!sea.get(x, y)));
        let mut share = land(0);
        for x in 0..size.width {
            share += pace * (land(x) - share);
            shares[size.index(x, y)] = share;
        }
    }
    Heights::from_fn(size, |x, y| shares[size.index(x, y)]).resize(size.divided(16))
}

fn latitude([north, south]: [f32; 2], point: Point) -> f32 {
    north + (south - north) * point.y as f32
}

impl Weather {
    /// Estimates the fields that are not given, from latitude, height and distance to the sea.
    pub fn new(
        draft: &Draft,
        provinces: &Provinces,
        latitudes: [f32; 2],
        given: [Option<&Heights>; 2],
        seed: u32,
    ) -> Result<Self> {
        let size = provinces.size().divided(CELL);
        let degrees = |x, y| latitude(latitudes, size.center(x, y)).abs();
        let [warmth, wetness] =
            [1, 2].map(|own| Noise::new(size, size.height as f32 / 5.0, 5, seed.wrapping_add(own)));
        let temperature = match given[0] {
            Some(field) => field.clone(),
            None => {
                let levels = draft.levels(None)?.resize(size);
                Heights::from_fn(size, |x, y| {
                    28.0 - 0.0072 * degrees(x, y) * degrees(x, y)
                        - LAPSE_RATE * metres_of(levels.get(x, y), stock::SEA_LEVEL.into())
                        + 2.5 * warmth.at(x, y)
                })
            }
        };
        let sea = provinces.mask(|kind| kind == Kind::Sea).resize(size);
        let rainfall = given[1].cloned().unwrap_or_else(|| {
            let inland = sea.distance(Surface::Cylinder);
            Heights::from_fn(size, |x, y| {
                // Wet at the equator and in the westerlies, dry under the highs between them.
                let shifted = degrees(x, y) + 7.0 * warmth.at(x, y);
                let belt = |middle: f32, width: f32| {
                    libm::expf(-(shifted - middle) * (shifted - middle) / (width * width))
                };
                let zonal = 220.0 + 2100.0 * belt(0.0, 13.0) + 850.0 * belt(49.0, 15.0);
                let maritime =
                    0.55 + 0.6 * libm::expf(-inland.get(x, y) * 12.0 / size.height as f32);
                zonal * maritime * libm::expf(0.7 * wetness.at(x, y))
            })
        });
        Ok(Self {
            latitudes,
            temperature,
            rainfall,
            continentality: continentality(&sea, latitudes),
        })
    }

    /// The mean of the coldest month.
    pub fn winter(&self, point: Point) -> f32 {
        let swing = 0.12 + 0.26 * self.continentality.sample(point);
        self.temperature.sample(point) - swing * latitude(self.latitudes, point).abs()
    }

    pub fn is_southern(&self, point: Point) -> bool {
        latitude(self.latitudes, point) < 0.0
    }

    /// The zones of `climate.txt` that a place is in.
    fn zones(&self, point: Point) -> impl Iterator<Item = &'static str> {
        let (mean, rain, winter) =
            (self.temperature.sample(point), self.rainfall.sample(point), self.winter(point));
        let climate = [mean > 22.0 && rain > 1100.0, mean > 8.0 && rain < 300.0, mean < -1.0];
        let winters =
            [(-3.0..2.0).contains(&winter), (-10.0..-3.0).contains(&winter), winter < -10.0];
        let is_seasonal =
            mean > 20.0 && (6.0..28.0).contains(&latitude(self.latitudes, point).abs());
        let monsoons = [1100.0..1500.0, 1500.0..2000.0, 2000.0..f32::MAX]
            .map(|range| is_seasonal && range.contains(&rain));
        let families = stock::CLIMATES.into_iter().chain(stock::WINTERS).chain(stock::MONSOONS);
        families
            .zip([climate, winters, monsoons].concat())
            .filter_map(|(name, applies)| applies.then_some(name))
    }
}

fn place(provinces: &Provinces, at: usize) -> Point {
    let (x, y) = provinces.geometry.shapes[at].anchor;
    provinces.size().center(x, y)
}

/// `climate.txt`. To the mod's own, only wasteland is added.
pub(crate) fn climate(draft: &mut Draft, provinces: &Provinces, weather: &Weather) -> Result<()> {
    let path = draft.path(Part::Climate);
    draft.create_text(&path, |_| {
        let names = [stock::CLIMATES, stock::WINTERS, stock::MONSOONS].concat();
        let members = |name| {
            provinces
                .of_kind(Kind::Land)
                .filter(move |&at| weather.zones(place(provinces, at)).any(|zone| zone == name))
        };
        let zones = names
            .into_iter()
            .map(|name| Group::new(name, members(name).map(|at| provinces.list[at].id)).into());
        let ([north, south], height) = (weather.latitudes, provinces.size().height as f32);
        let equator = (south / (south - north) * height).clamp(0.0, height).round();
        write::climate(&Climate {
            zones: zones.collect(),
            equator: equator.is_finite().then_some(equator.into()),
        })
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
pub(crate) fn winds(draft: &mut Draft, provinces: &Provinces, weather: &Weather) -> Result<()> {
    draft.create(&draft.path(Part::Winds), |_| {
        let is_open = |&at: &usize| {
            provinces.neighbors(at).iter().all(|&other| provinces.list[other].kind == Kind::Sea)
        };
        let winds = provinces.of_kind(Kind::Sea).filter(is_open).filter_map(|at| {
            let latitude = latitude(weather.latitudes, place(provinces, at));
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

/// `seasons.txt`, with gentle tints: the colour maps carry the seasons.
pub(crate) fn seasons(draft: &mut Draft) -> Result<()> {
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
        season((name, start, end), colors.collect())
    });
    let all = tinted.into_iter().chain(TREES.map(|dates| season(dates, BTreeMap::new())));
    draft.create_text(&draft.path(Part::Seasons), |_| {
        all.map(|season| write::season(&season)).collect()
    })
}
