//! What the inspections of both games share: the common fields of a request, searching and
//! pictures.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::backdrops::Backdrop;
use super::codes::{AREA_EMPTY, AREA_TOO_LARGE, TILE_INVALID};
use super::edit::Area;
use super::edit::request::{self, Fields};
use super::{Coordinate, Date, Layers};
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use crate::raster::Size;
use crate::view::navigator::{Frame, Inspection, Navigator};

/// The version of the JSON files' layout.
pub(crate) const FORMAT: u32 = 1;
const USUAL_QUERY_LIMIT: usize = 100;
const MAX_AREA_SIDE: u32 = 2048;

/// The fields that a request has in either game.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Common {
    /// An ID, or part of a key or a name.
    #[schemars(length(max = 256))]
    pub query: Option<String>,
    /// The most matches to list. Default: 100.
    #[schemars(range(min = 1, max = 1000))]
    pub query_limit: Option<usize>,
    /// Places to look up.
    #[schemars(length(max = 100))]
    pub coordinates: Vec<Coordinate>,
    /// Only answer the lookups, with no check, catalog or picture.
    pub lookup_only: bool,
    /// `false` leaves out the picture and the navigator.
    pub include_overview: Option<bool>,
    /// `false` leaves the names out of the picture.
    pub include_names: Option<bool>,
    /// Also check the places that scripts name.
    pub references: bool,
    /// How many times the picture is enlarged.
    #[schemars(range(min = 1, max = 16))]
    pub scale: Option<u32>,
    /// Draw only this rectangle.
    pub tile: Option<Area>,
    /// Show the map at this date, such as "1939.9.1", in place of the start date.
    pub date: Option<String>,
}

/// A game's request, from its JSON.
pub(crate) fn parse<T: Fields>(json: Value) -> Result<T> {
    request::parse(json).map_err(|error| Diagnostic {
        code: "USAGE_REQUEST".into(),
        ..error.concerning("the request")
    })
}

/// Fails with the message of the first condition that is true.
pub(crate) fn refuse_clashes(clashes: &[(bool, &str)]) -> Result<()> {
    clashes.iter().find(|clash| clash.0).map_or(Ok(()), |clash| {
        Err(Diagnostic::error("USAGE_REQUEST", clash.1).remedy("make two requests"))
    })
}

/// Returns the tile that shows some provinces, given their bounding box.
pub(crate) fn tile_around(bounds: Option<Area>, padding: u32, whole: Size) -> Result<Area> {
    let bounds = bounds.ok_or_else(|| AREA_EMPTY.say("the area has no pixels"))?;
    let tile @ Area { width, height, .. } = bounds.padded(padding, whole);
    if width.max(height) > MAX_AREA_SIDE {
        return Err(AREA_TOO_LARGE.say(format!(
            "the area is {width}x{height} pixels, and may be {MAX_AREA_SIDE} at most each way"
        )));
    }
    Ok(tile)
}

/// The picture that a request asks for.
#[derive(Clone, Copy)]
pub(crate) struct View {
    frame: Frame,
    /// The area to draw, or `None` for the whole map.
    tile: Option<Area>,
}

impl Common {
    /// Refuses fields that do not go together. The arguments also cover the game-specific fields.
    pub fn validate(&self, is_view: bool, has_ids: bool, has_area: bool) -> Result<()> {
        let looks_up = has_ids || self.query.is_some() || !self.coordinates.is_empty();
        refuse_clashes(&[
            (
                self.lookup_only && self.references,
                "`lookupOnly` checks nothing, so it cannot check references",
            ),
            (is_view && (looks_up || self.lookup_only), "a view cannot also look things up"),
            (is_view && self.references, "a view checks nothing, so it cannot check references"),
            (self.tile.is_some() && has_area, "a view shows a `tile` or an `area`, not both"),
        ])
    }

    /// The date that the request asks for.
    pub fn chosen_date(&self) -> Result<Option<Date>> {
        let Some(text) = &self.date else { return Ok(None) };
        Date::parse(text.trim()).map(Some).ok_or_else(|| {
            Diagnostic::error("USAGE_REQUEST", format!("`{text}` is not a date"))
                .remedy("write the year, the month and the day, as in 1939.9.1")
        })
    }

    /// Returns the map's size if it is to be drawn. Without a bitmap, an overview is skipped but a
    /// view fails.
    pub fn drawn(
        &self,
        is_view: bool,
        whole: Option<Size>,
        no_bitmap: impl FnOnce() -> Diagnostic,
    ) -> Result<Option<Size>> {
        if is_view {
            return whole.ok_or_else(no_bitmap).map(Some);
        }
        Ok(whole.filter(|_| !self.lookup_only && self.include_overview != Some(false)))
    }

    /// Returns the picture to draw. `area` is the tile that the request's `area` field resolves to.
    pub fn view(&self, area: Option<Area>, whole: Size) -> Result<View> {
        let tile = area.or(self.tile);
        let shown @ Area { x, y, width, height } = tile.unwrap_or(Area::all_of(whole));
        if !shown.fits(whole) {
            return Err(TILE_INVALID.say(format!(
                "a tile of {width}x{height} at {x},{y} does not lie within the map of {whole}"
            )));
        }
        let (scale, has_names) = (self.scale.unwrap_or(1), self.include_names != Some(false));
        let frame = Frame { scale, has_names, ..shown.frame() };
        frame.output().map(|_| View { frame, tile })
    }

    /// Answers the query, if there is one.
    pub fn search<T: Serialize>(&self, inspection: &mut Inspection, find: impl Fn(&str) -> Vec<T>) {
        if let Some(mut matches) = self.query.as_deref().map(find) {
            inspection.tell("matchCount", matches.len());
            matches.truncate(self.query_limit.unwrap_or(USUAL_QUERY_LIMIT));
            inspection.tell("matches", matches);
        }
    }
}

pub(crate) fn json_file(value: &impl Serialize) -> Vec<u8> {
    sized_json_file(value, 0)
}

/// Like `json_file`, but reserves `room` bytes first, to avoid reallocating a large file.
pub(crate) fn sized_json_file(value: &impl Serialize, room: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(room);
    serde_json::to_writer(&mut bytes, value).expect("records are plain data");
    bytes.push(b'\n');
    bytes
}

impl View {
    /// Appends the layers of the bitmaps, and shows the layer that is `chosen` among all. A tile
    /// gets a bitmap's layer only if it is the chosen one.
    pub fn choose_layer(
        self,
        navigator: &mut Navigator,
        chosen: usize,
        backdrops: &[Backdrop],
        layers: &Layers,
    ) -> Result<()> {
        let first = navigator.layers.len();
        let made = parallel::times(backdrops.len(), |at| {
            if first + at == chosen {
                return backdrops[at].required_layer(layers).map(Some);
            }
            Ok(self.tile.is_none().then(|| backdrops[at].layer(layers)))
        });
        for layer in made {
            navigator.layers.extend(layer?);
        }
        navigator.layer = chosen.min(navigator.layers.len() - 1);
        Ok(())
    }

    /// Makes the picture, the HTML page and a tile's description, and adds `view` to the answer.
    /// `about` names the layer and the overlays, and `id_of` gives the ID of the nth shape.
    pub fn draw(
        self,
        navigator: &Navigator,
        mut about: Value,
        revision: Option<&str>,
        id_of: impl Fn(usize) -> u32,
    ) -> Result<Inspection> {
        let page = || match self.tile {
            Some(_) => navigator.tile_to_html(self.frame),
            None => Ok(navigator.to_html()),
        };
        let (png, html) = parallel::join(|| navigator.to_png(self.frame), page);
        let shown = self.tile.unwrap_or(Area::all_of(navigator.cells.size()));
        (about["scale"], about["tile"], about["raster"]) =
            (json!(self.frame.scale), json!(shown), json!(self.frame.output()?));
        let mut drawn = Inspection::default();
        drawn.tell("view", &about);
        let Some(Area { x, y, width, height }) = self.tile else {
            drawn.files = vec![("overview.png", png?), ("navigator.html", html?)];
            return Ok(drawn);
        };
        let seen: BTreeSet<_> = ((y..y + height).flat_map(|y| navigator.cells.spans(y)))
            .filter(|span| span.0 < x + width && span.1 > x && span.2 != 0)
            .map(|span| id_of(span.2 as usize - 1))
            .collect();
        about["format"] = json!(FORMAT);
        revision.into_iter().for_each(|revision| about["revision"] = json!(revision));
        about["provinceIds"] = json!(seen);
        drawn.files =
            vec![("tile.png", png?), ("tile.json", json_file(&about)), ("tile.html", html?)];
        Ok(drawn)
    }
}

/// A search query. It ignores letter case and the accents of Latin letters.
pub(crate) struct Query {
    words: String,
    /// The query as an ID, if it is a number.
    pub id: Option<u32>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let words = plain(text.trim());
        Self { id: words.parse().ok(), words }
    }

    /// Ranks a text: 0 if it equals the query, 1 if it starts with it, and 2 if it contains it.
    pub fn rank(&self, text: &str) -> Option<u8> {
        let text = plain(text);
        text.find(&self.words).map(|at| u8::from(text != self.words) + u8::from(at > 0))
    }
}

/// Converts text to lower case, and removes the accents of Latin letters.
fn plain(text: &str) -> String {
    const ACCENTED: &str =
        "àáâãäåçèéêëìíîïñòóôõöùúûüýÿāăąćĉċčďēĕėęěĝğġģĥĩīĭįĵķĺļľńņňōŏőŕŗřśŝşšţťũūŭůűųŵŷźżžșțøđłıħ";
    const BARE: &[u8] =
        b"aaaaaaceeeeiiiinooooouuuuyyaaaccccdeeeeegggghiiiijklllnnnooorrrssssttuuuuuuwyzzzstodlih";
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare = |letter: char| match letter {
        '\0'..='\x7f' => Some(letter),
        '\u{300}'..='\u{36f}' => None,
        _ => Some(
            ACCENTED
                .chars()
                .position(|accented| accented == letter)
                .map_or(letter, |at| BARE[at].into()),
        ),
    };
    text.to_lowercase().chars().filter_map(bare).collect()
}
