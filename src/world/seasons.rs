//! How cold the winters are: the further from the equator and from a western shore, the colder.

use serde::{Deserialize, Serialize};

use super::{Biome, Climate, Cover, Frame, Land};
use crate::geo::Point;
use crate::raster::Heights;

/// The westerlies take on a new climate over about this many degrees of land or sea.
const MEMORY: f32 = 20.0;

/// A climate with its seasons.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weather {
    /// The map's size and latitudes.
    pub frame: Frame,
    /// The yearly means.
    pub climate: Climate,
    /// From 0 on a western shore to 1 far from any.
    continentality: Heights,
}

impl Weather {
    /// The seasons of a climate over some land.
    pub fn new(land: &Land, climate: Climate) -> Self {
        let (frame, size) = (land.frame, land.frame.size.divided(4));
        let sea = land.cover.mask(|cover| cover == Cover::Sea as u32).resize(size);
        let pace = ((frame.north - frame.south) as f32 / size.height as f32 / MEMORY).min(1.0);
        let mut shares = vec![0.0; size.pixels()];
        for y in 0..size.height {
            // The map may be a part of the globe, so nothing is carried across its seam.
            let dryness = |x| f32::from(u8::from(!sea.get(x, y)));
            let mut share = dryness(0);
            for x in 0..size.width {
                share += pace * (dryness(x) - share);
                shares[size.index(x, y)] = share;
            }
        }
        let shares = Heights::from_fn(size, |x, y| shares[size.index(x, y)]);
        Self { frame, climate, continentality: shares.resize(size.divided(16)) }
    }

    /// The latitude of a place, in degrees north.
    pub fn latitude(&self, point: Point) -> f32 {
        self.frame.latitude(point.y) as f32
    }

    /// The mean temperature of the coldest month, in °C.
    pub fn winter(&self, point: Point) -> f32 {
        let swing = 0.12 + 0.26 * self.continentality.sample(point);
        self.climate.temperature.sample(point) - swing * self.latitude(point).abs()
    }

    /// The biome that a place's temperature and rainfall would produce.
    pub fn biome(&self, point: Point) -> Biome {
        let Climate { temperature, rainfall } = &self.climate;
        super::terrain::biome(temperature.sample(point), rainfall.sample(point), 0.0)
    }
}
