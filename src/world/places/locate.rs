//! Finds the place that a row is about.

use std::collections::BTreeMap;

use super::columns::Kind;
use super::model::Parts;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Cell, Table};
use crate::geo::Point;
use crate::world::{Cover, Frame};

/// A longitude and latitude in the water mean land that is up to this many pixels away, since a
/// map's coast is coarser than the real one.
const SHORE_REACH: i32 = 3;
/// An error suggests a pixel of the right kind if there is one within this many pixels.
const HINT_REACH: i32 = 24;

pub(super) struct Locator<'a> {
    pub table: &'a Table,
    pub headings: &'a [String],
    pub frame: &'a Frame,
    pub world: Parts<'a>,
    /// The made-up state of each land province.
    pub state_of: &'a BTreeMap<u32, usize>,
}

fn not_found(message: String, remedy: impl Into<String>) -> Diagnostic {
    Diagnostic::error("PLACE_NOT_FOUND", message).remedy(remedy)
}

pub(super) fn cover_word(cover: Cover) -> &'static str {
    match cover {
        Cover::Sea => "sea",
        Cover::Land => "land",
        Cover::Lake => "a lake",
    }
}

impl Locator<'_> {
    /// The column with this heading, if the row has something in it.
    pub fn filled(&self, row: usize, heading: &str) -> Option<usize> {
        let column = self.headings.iter().position(|known| known == heading)?;
        (self.table.rows[row][column] != Cell::Empty).then_some(column)
    }

    fn pair(&self, row: usize, headings: [&str; 2]) -> Result<Option<(f64, f64)>> {
        match headings.map(|heading| self.filled(row, heading)) {
            [Some(first), Some(second)] => {
                Ok(Some((self.table.number(row, first)?, self.table.number(row, second)?)))
            }
            [None, None] => Ok(None),
            _ => {
                let message = format!("the row has only one of `{}`", headings.join("` and `"));
                Err(not_found(message, "fill in both"))
            }
        }
    }

    /// The nearest pixel within `reach` that has this cover.
    fn nearest(&self, (x, y): (u32, u32), cover: Cover, reach: i32) -> Option<(u32, u32)> {
        let (provinces, mut found) = (self.world.provinces, Vec::new());
        let size = provinces.ids.size();
        for down in -reach..=reach {
            for across in -reach..=reach {
                let (x, y) = (x.wrapping_add_signed(across), y.wrapping_add_signed(down));
                if x < size.width
                    && y < size.height
                    && provinces.get(provinces.ids.get(x, y)).cover == cover
                {
                    found.push((across * across + down * down, x, y));
                }
            }
        }
        found.into_iter().min().map(|(_, x, y)| (x, y))
    }

    /// The ID of the province at a pixel, which must have the `wanted` cover.
    fn at_pixel(&self, (x, y): (u32, u32), wanted: Option<Cover>) -> Result<u32> {
        let id = self.world.provinces.ids.get(x, y);
        let cover = self.world.provinces.get(id).cover;
        let Some(wanted) = wanted.filter(|&wanted| wanted != cover) else { return Ok(id) };
        let message = format!(
            "the pixel {x},{y} is {}, but this row is for {}",
            cover_word(cover),
            cover_word(wanted)
        );
        let hint = self.nearest((x, y), wanted, HINT_REACH);
        let hint = hint.map(|(x, y)| format!("; the nearest pixel that fits is {x},{y}"));
        Err(not_found(message, format!("move the row, or delete it{}", hint.unwrap_or_default())))
    }

    fn by_pixel(&self, (x, y): (f64, f64), wanted: Option<Cover>) -> Result<u32> {
        let size = self.frame.size;
        if x < 0.0 || y < 0.0 || x >= size.width.into() || y >= size.height.into() {
            let message = format!("the pixel {x},{y} is off the map, which is {size}");
            return Err(not_found(message, "count from 0,0 at the top left"));
        }
        self.at_pixel((x as u32, y as u32), wanted)
    }

    fn by_degrees(&self, (lon, lat): (f64, f64), wanted: Option<Cover>) -> Result<u32> {
        Point::from_degrees(lon, lat)?;
        let (point, Frame { west, east, north, south, .. }) =
            (self.frame.place(lon, lat), self.frame);
        if !Frame::shows(point) {
            let message = format!("longitude {lon}, latitude {lat} is off the map");
            let remedy =
                format!("use {west} to {east} for `lon`, and {south} to {north} for `lat`");
            return Err(not_found(message, remedy));
        }
        let pixel = self.frame.size.pixel(point);
        let shore = self.nearest(pixel, wanted.unwrap_or(Cover::Land), SHORE_REACH);
        self.at_pixel(shore.unwrap_or(pixel), wanted)
    }

    fn by_id(&self, id: u64, kind: Kind, wanted: Option<Cover>) -> Result<u32> {
        let Parts { provinces, politics, .. } = self.world;
        let (noun, count) = match kind {
            Kind::State => ("state", politics.states.len()),
            _ => ("province", provinces.list.len()),
        };
        if id == 0 || id > count as u64 {
            let message = format!("there is no {noun} {id}");
            return Err(not_found(message, format!("use an ID from 1 to {count}")));
        }
        let id = id as u32;
        match wanted {
            _ if kind != Kind::State && provinces.get(id).pixels == 0 => {
                Err(not_found(format!("there is no province {id}"), "correct the ID"))
            }
            Some(wanted) if kind != Kind::State && provinces.get(id).cover != wanted => {
                let message = format!(
                    "{} is {}, but this row is for {}",
                    self.world.province(id),
                    cover_word(provinces.get(id).cover),
                    cover_word(wanted)
                );
                Err(not_found(message, "correct the ID"))
            }
            _ => Ok(id),
        }
    }

    /// The pixel that these columns of a row give, if they give one.
    pub fn pixel(&self, row: usize, [_, x, y, lon, lat]: [&str; 5]) -> Result<Option<(u32, u32)>> {
        if let Some(pixel) = self.pair(row, [x, y])? {
            self.by_pixel(pixel, None)?;
            return Ok(Some((pixel.0 as u32, pixel.1 as u32)));
        }
        let Some((lon, lat)) = self.pair(row, [lon, lat])? else { return Ok(None) };
        self.by_degrees((lon, lat), None)?;
        Ok(Some(self.frame.size.pixel(self.frame.place(lon, lat))))
    }

    /// The ID of the state or the province that these columns of a row name. Where the row names it
    /// in several ways, they must agree.
    pub fn find(
        &self,
        row: usize,
        [id, x, y, lon, lat]: [&str; 5],
        kind: Kind,
        wanted: Option<Cover>,
    ) -> Result<u32> {
        let holder = |province: u32| match kind {
            Kind::State => self.state_of[&province] as u32 + 1,
            _ => province,
        };
        let mut found = Vec::new();
        if let Some(column) = self.filled(row, id) {
            found.push((id, self.by_id(self.table.whole(row, column)?, kind, wanted)?));
        }
        if let Some(pixel) = self.pair(row, [x, y])? {
            found.push((x, holder(self.by_pixel(pixel, wanted)?)));
        }
        if let Some(degrees) = self.pair(row, [lon, lat])? {
            found.push((lon, holder(self.by_degrees(degrees, wanted)?)));
        }
        let Some(&(first, place)) = found.first() else {
            let remedy = format!("fill in `{x}` and `{y}`, or `{lon}` and `{lat}`, or `{id}`");
            return Err(not_found("the row does not say where its place is".into(), remedy));
        };
        let name = |id: u32| match kind {
            Kind::State => self.world.state(id as usize - 1),
            _ => self.world.province(id),
        };
        match found.iter().find(|other| other.1 != place) {
            Some(&(second, other)) => Err(not_found(
                format!("`{first}` says {}, but `{second}` says {}", name(place), name(other)),
                "keep the one that is right, and clear the other",
            )),
            None => Ok(place),
        }
    }
}
