//! Packs a [`Navigator`] and the page's code into one file.

use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Serialize, Serializer};

use super::tile::TilePosition;
use super::{Ground, Navigator};
use crate::raster::{Color, Labels};

const TEMPLATE: &str = include_str!("page/page.html");
const SIDEBAR: &str = include_str!("page/sidebar.html");
const STYLE: &str = include_str!("page/page.css");
/// The tag of the template's data element, and the placeholder inside it.
const DATA_PLACE: [&str; 2] = ["<script id=\"data\" type=\"application/json\">", "\"data\""];

/// The modules that need no map: elements, shared parts and source links.
pub(crate) const DOM: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/parts.js"),
    include_str!("page/sources.js")
);
/// The modules that bring the template to life on any page with a map. They need [`DOM`].
pub(crate) const SHELL: &str = concat!(
    include_str!("page/data.js"),
    include_str!("page/camera.js"),
    include_str!("page/steering.js"),
    include_str!("page/shell.js")
);
/// The navigator's modules, each after those that it imports.
const MODULES: &[&str] = &[
    DOM,
    SHELL,
    include_str!("page/cells.js"),
    include_str!("page/dates.js"),
    include_str!("page/features.js"),
    include_str!("page/ground.js"),
    include_str!("page/names.js"),
    include_str!("page/scene.js"),
    include_str!("page/rows.js"),
    include_str!("page/record.js"),
    include_str!("page/findings.js"),
    include_str!("page/search.js"),
    include_str!("page/sidebar.js"),
    include_str!("page/input.js"),
    include_str!("page/session.js"),
    include_str!("page/link.js"),
];

/// The template of every page with a map, around the HTML of its sidebar. A page that is served may
/// send requests to its server.
pub(crate) fn template(sidebar: &str, is_served: bool) -> String {
    let page = TEMPLATE.replace("<!-- sidebar -->", sidebar);
    if !is_served {
        return page;
    }
    page.replace("default-src 'none';", "default-src 'none'; connect-src 'self';")
}

/// Builds one page from a template, extra styles, code modules and data.
pub(crate) fn assemble(
    template: &str,
    style: &str,
    modules: &[&str],
    data: &impl Serialize,
) -> Vec<u8> {
    fill(template, style, modules, &|page| write_script_safe(page, data))
}

/// The navigator's page with more styles and code, which may send requests to its server. `json` is
/// the compact JSON of its data.
#[cfg(feature = "cli")]
pub(crate) fn extended(style: &str, modules: &[&str], json: &str) -> Vec<u8> {
    // A block keeps the added names apart from the navigator's.
    let modules = [MODULES, &["{"], modules, &["}"]].concat();
    let json = json.replace('<', "\\u003c");
    fill(&template(SIDEBAR, true), style, &modules, &|page| page.extend(json.as_bytes()))
}

/// A value as compact JSON, written as it is in a page's data.
pub(crate) fn json_text(value: &impl Serialize) -> String {
    String::from_utf8(script_safe_json(value)).expect("JSON is UTF-8")
}

fn script_safe_json(data: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::new();
    write_script_safe(&mut json, data);
    json
}

fn write_script_safe(json: &mut Vec<u8>, data: &impl Serialize) {
    data.serialize(&mut serde_json::Serializer::with_formatter(json, ScriptSafeFormatter))
        .expect("a page's data is plain");
}

/// `write_data` appends the data's JSON to the page, so that a large map's is never copied.
fn fill(
    template: &str,
    style: &str,
    modules: &[&str],
    write_data: &dyn Fn(&mut Vec<u8>),
) -> Vec<u8> {
    // A page opened from disk cannot import files, so concatenate the modules.
    let lines = modules
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    let code: Vec<_> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    let page = template
        .replace("/* style */", &[STYLE, style].concat())
        .replace("/* code */", &code.join("\n"));
    let (head, tail) =
        page.split_once(&DATA_PLACE.concat()).expect("the template has a place for the data");
    let mut html = [head, DATA_PLACE[0]].concat().into_bytes();
    write_data(&mut html);
    html.extend(tail.as_bytes());
    html
}

/// Rebuilds a navigator page from its data and our code. Anything else that a recipe wrote into the
/// file is dropped.
#[cfg(feature = "cli")]
pub(crate) fn rebuilt(html: &[u8]) -> Option<Vec<u8>> {
    let data = data_of(html)?;
    data.get("cells").map(|_| assemble(&template(SIDEBAR, false), "", MODULES, &data))
}

#[cfg(feature = "cli")]
fn data_of(html: &[u8]) -> Option<serde_json::Value> {
    let data = str::from_utf8(html).ok()?.split_once(DATA_PLACE[0])?.1.split_once('<')?.0;
    serde_json::from_str(data).ok()
}

/// The page with more overlays, which `more` gives for the map's size. It is `None` if the page has
/// other coordinates.
#[cfg(feature = "cli")]
pub(crate) fn with_overlays(
    html: &[u8],
    coordinates: super::Coordinates,
    more: &dyn Fn(crate::raster::Size) -> Option<Vec<super::Overlay>>,
) -> Option<Vec<u8>> {
    let mut data =
        data_of(html).filter(|data| data["coordinates"] == serde_json::json!(coordinates))?;
    let [width, height] = ["width", "height"].map(|side| data["cells"][side].as_u64());
    let more = more(crate::raster::Size::new(width? as u32, height? as u32).ok()?)?;
    data["overlays"].as_array_mut()?.extend(more.iter().map(|overlay| serde_json::json!(overlay)));
    Some(assemble(&template(SIDEBAR, false), "", MODULES, &data))
}

/// Tells a served page the folder of its source files, so that their links need no setup.
#[cfg(feature = "cli")]
pub(crate) fn with_folder(html: Vec<u8>, folder: &std::path::Path) -> Vec<u8> {
    let opening = [DATA_PLACE[0], "{"].concat();
    let found = memchr::memmem::find(&html, opening.as_bytes());
    let (Some(start), Ok(folder)) = (found, std::path::absolute(folder)) else { return html };
    let folder = script_safe_json(&crate::files::path::for_people(&folder).display().to_string());
    let (head, tail) = html.split_at(start + opening.len());
    [head, "\"folder\":".as_bytes(), folder.as_slice(), ",".as_bytes(), tail].concat()
}

/// Replaces a folder's path with a root such as `@base` in a page's data, so that a page that is
/// passed on says nothing about its author's disk.
#[cfg(feature = "cli")]
pub(crate) fn hide_folder(html: &mut Vec<u8>, folder: &str, root: &str) {
    let Ok(page) = str::from_utf8(html) else { return };
    let Some((head, rest)) = page.split_once(DATA_PLACE[0]) else { return };
    let Some((data, tail)) = rest.split_once('<') else { return };
    let quoted = serde_json::json!(format!("{folder}/")).to_string().replace('<', "\\u003c");
    let (path, mut data) = (&quoted[1..quoted.len() - 1], data.to_owned());
    for before in ['"', ' ', '`', '('] {
        data = data.replace(&format!("{before}{path}"), &format!("{before}{root}/"));
    }
    *html = [head, DATA_PLACE[0], data.as_str(), "<", tail].concat().into_bytes();
}

impl Navigator<'_> {
    /// Renders the page. It is self-contained, and the same map gives the same bytes.
    pub fn to_html(&self) -> Vec<u8> {
        self.page(None)
    }

    /// `part` says where the cells lie in a larger map.
    pub(super) fn page(&self, part: Option<TilePosition>) -> Vec<u8> {
        fill(&template(SIDEBAR, false), "", MODULES, &|page| self.write_data(page, part))
    }

    pub(super) fn data(&self, part: Option<TilePosition>) -> Vec<u8> {
        let mut json = Vec::new();
        self.write_data(&mut json, part);
        json
    }

    fn write_data(&self, json: &mut Vec<u8>, part: Option<TilePosition>) {
        // Generous guesses. Room that is not used costs nothing, but growing copies the whole page.
        const RECORD_BYTES: usize = 768;
        const POINT_BYTES: usize = 32;

        #[derive(Serialize)]
        struct Data<'a> {
            #[serde(flatten)]
            navigator: &'a Navigator<'a>,
            ground_colors: [String; 4],
            part: Option<TilePosition>,
        }

        let ground_colors = Ground::ALL.map(|ground| css_color(ground.color()));
        let records: usize = self.kinds.iter().map(|kind| kind.records.len()).sum();
        let points: usize = self.overlays.iter().map(|overlay| overlay.points.len()).sum();
        json.reserve(records * RECORD_BYTES + points * POINT_BYTES);
        write_script_safe(json, &Data { navigator: self, ground_colors, part });
    }
}

/// Writes JSON with `<` escaped, so that a name from a mod cannot close the script element.
struct ScriptSafeFormatter;

impl serde_json::ser::Formatter for ScriptSafeFormatter {
    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        writer: &mut W,
        text: &str,
    ) -> io::Result<()> {
        match text.contains('<') {
            true => writer.write_all(text.replace('<', "\\u003c").as_bytes()),
            false => writer.write_all(text.as_bytes()),
        }
    }

    fn write_f32<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        // Round to a tenth of a pixel, because points make up most of a page's size.
        self.write_f64(writer, (f64::from(value) * 10.0).round() / 10.0)
    }
}

/// Serializes the size, and each run's length and label as Base64-encoded varints.
pub(super) fn pack<S: Serializer>(cells: &&Labels, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Packed {
        width: u32,
        height: u32,
        runs: String,
    }

    let mut bytes = Vec::new();
    for y in 0..cells.size().height {
        let mut start = 0;
        for run in cells.row(y) {
            push_varint(&mut bytes, run.end - start);
            push_varint(&mut bytes, run.label);
            start = run.end;
        }
    }
    Packed { width: cells.size().width, height: cells.size().height, runs: STANDARD.encode(bytes) }
        .serialize(serializer)
}

/// Serializes each number as its difference from the one above it, in Base64-encoded zigzag
/// varints.
pub(super) fn pack_rows<S: Serializer>(
    rows: &[[u32; 3]],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let (mut bytes, mut above) = (Vec::new(), [0u32; 3]);
    for row in rows {
        for (number, before) in row.iter().zip(above) {
            let step = number.wrapping_sub(before) as i32;
            push_varint(&mut bytes, ((step << 1) ^ (step >> 31)) as u32);
        }
        above = *row;
    }
    STANDARD.encode(bytes).serialize(serializer)
}

#[inline]
fn push_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn css_color(Color([r, g, b, _]): Color) -> String {
    format!("#{:06X}", u32::from_be_bytes([0, r, g, b]))
}

pub(super) fn css<S: Serializer>(color: &Color, serializer: S) -> Result<S::Ok, S::Error> {
    css_color(*color).serialize(serializer)
}

pub(super) fn data_url<S: Serializer>(
    png: &Option<Vec<u8>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    png.as_deref().map(png_url).serialize(serializer)
}

pub(crate) fn png_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", STANDARD.encode(png))
}
