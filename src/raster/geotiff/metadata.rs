//! What a GeoTIFF's tags, and the files that GDAL writes beside it, say about its values.

use std::collections::BTreeMap;

use tiff::tags::Tag;
use usvg::roxmltree::{Document, Node};

use super::{Decoder, damaged};
use crate::diagnostic::Result;
use crate::files::Source;

/// The tag in which GDAL keeps a band's scale, offset and unit, as XML.
const GDAL_METADATA: u16 = 42112;
const VERTICAL_SYSTEM_KEY: u16 = 4096;
const VERTICAL_UNIT_KEY: u16 = 4099;
const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// The files beside a TIFF file that say more about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sidecars {
    /// `NAME.tif.aux.xml`, whose values win over the tags.
    aux_xml: Option<String>,
    /// `NAME.tfw`, which georeferences a TIFF file whose tags do not.
    world_file: Option<String>,
    /// Whether there is a `NAME.tif.msk`.
    pub(super) has_mask: bool,
}

impl Sidecars {
    /// Reads the sidecars of the TIFF file at `path`.
    pub fn read(source: &dyn Source, path: &str) -> Result<Self> {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let text =
            |path: String| -> Result<_> { Ok(source.read_text(&path)?.map(|text| text.content)) };
        Ok(Self {
            aux_xml: text(format!("{path}.aux.xml"))?,
            world_file: text(format!("{stem}.tfw"))?.or(text(format!("{path}w"))?),
            has_mask: source.find(&format!("{path}.msk"))?.is_some(),
        })
    }
}

/// The x of the first pixel's corner and its change by column and by row, then the same for y.
pub(super) type Transform = [f64; 6];

pub(super) struct Metadata {
    pub no_data: Option<f64>,
    /// A height in metres is `sample * scale + offset`.
    pub scale: f64,
    pub offset: f64,
    /// What GDAL says a band is, such as `Alpha`, where the TIFF tags say otherwise. Bands count
    /// from 0.
    pub color_roles: BTreeMap<usize, String>,
    /// The GeoTIFF keys: each is its number, the tag that holds it or 0, a count and its value.
    keys: Vec<[u16; 4]>,
    /// The transform and the coordinate system from the `.aux.xml` file.
    pub transform: Option<Transform>,
    pub system: Option<String>,
    /// The transform from the world file.
    pub world_transform: Option<Transform>,
}

fn number(text: &str) -> Result<f64> {
    let text = text.trim();
    // Microsoft's C library prints infinity and not-a-number as `1.#INF` and `1.#QNAN`.
    let parsed = if text.contains('#') { Ok(f64::NAN) } else { text.replace(',', ".").parse() };
    parsed.map_err(|_| damaged(format!("its metadata has `{text}` where a number belongs")))
}

fn six_numbers(texts: Vec<&str>) -> Result<Transform> {
    let numbers = texts.into_iter().map(number).collect::<Result<Vec<_>>>()?;
    numbers
        .try_into()
        .map_err(|_| damaged("the file beside it that gives its place does not have six numbers"))
}

fn world_transform(text: &str) -> Result<Transform> {
    // A world file gives the middle of the first pixel.
    let [a, d, b, e, x, y] = six_numbers(text.split_whitespace().collect())?;
    Ok([x - (a + b) / 2.0, a, b, y - (d + e) / 2.0, d, e])
}

fn child_text<'a>(parent: Option<Node<'a, '_>>, name: &str) -> Option<&'a str> {
    parent?.children().find(|child| child.has_tag_name(name))?.text()
}

/// The length of a named unit in metres. `None` for other units, such as those of population or
/// rainfall.
fn unit_by_name(name: &str) -> Option<f64> {
    let name = name.trim().to_lowercase().replace(['_', '-'], " ").replace("meter", "metre");
    Some(match name.strip_suffix('s').filter(|stem| !stem.ends_with('u')).unwrap_or(&name) {
        "m" | "metre" => 1.0,
        "ft" | "foot" | "feet" | "international foot" => FOOT,
        "us survey foot" | "us survey feet" | "ftus" | "us ft" | "foot us" => SURVEY_FOOT,
        "fathom" => 6.0 * FOOT,
        "km" | "kilometre" => 1000.0,
        "dm" | "decimetre" => 0.1,
        "cm" | "centimetre" => 0.01,
        _ => return None,
    })
}

/// The metres in an EPSG unit, or in the unit of an EPSG vertical system.
fn unit_by_code(code: u16) -> Option<f64> {
    match code {
        9002 | 5614 | 5754 | 6130..=6132 | 8050 | 8051 | 8228 | 8897 => Some(FOOT),
        9003 | 5702 | 6358..=6360 | 8052 | 8053 => Some(SURVEY_FOOT),
        _ => None,
    }
}

/// Whether an EPSG vertical system measures depth, which grows downwards.
fn is_depth(system: u16) -> bool {
    matches!(system, 5336 | 5612 | 5614 | 5706 | 5715 | 5734 | 5739 | 5789 | 5831 | 5861..=5867 | 5873 | 6357..=6359 | 7976 | 8051 | 8053 | 8358 | 8378 | 8897 | 9287 | 9288 | 9672)
}

impl Metadata {
    pub fn read(decoder: &mut Decoder, sidecars: &Sidecars) -> Result<Self> {
        let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        let tagged = decoder.get_tag_ascii_string(Tag::from_u16_exhaustive(GDAL_METADATA)).ok();
        let tagged = tagged.as_deref().map(Document::parse).transpose();
        let tagged =
            tagged.map_err(|cause| damaged(format!("its GDAL metadata is not XML: {cause}")))?;
        let aux = sidecars.aux_xml.as_deref().map(Document::parse).transpose();
        let aux = aux.map_err(|cause| damaged(format!("its .aux.xml file is not XML: {cause}")))?;
        let dataset = aux.as_ref().map(Document::root_element);
        let band = dataset
            .and_then(|root| root.children().find(|node| node.attribute("band") == Some("1")));
        let property = |element: &str, role: &str| {
            child_text(band, element).or_else(|| {
                let is_wanted = |item: &Node| {
                    item.attribute("role") == Some(role) && item.attribute("sample") == Some("0")
                };
                tagged.as_ref()?.descendants().find(is_wanted)?.text()
            })
        };
        let no_data_tag = decoder.get_tag_ascii_string(Tag::GdalNodata).ok();
        let no_data = child_text(band, "NoDataValue")
            .or(no_data_tag.as_deref())
            .filter(|text| !text.trim().is_empty());
        let mut color_roles = BTreeMap::new();
        for item in tagged.iter().flat_map(Document::descendants) {
            if item.attribute("role") == Some("colorinterp")
                && let Some(Ok(band)) = item.attribute("sample").map(str::parse)
            {
                color_roles.insert(band, item.text().unwrap_or_default().to_owned());
            }
        }
        let mut metadata = Self {
            color_roles,
            no_data: no_data.map(number).transpose()?,
            scale: 1.0,
            offset: 0.0,
            keys: keys.as_chunks::<4>().0.iter().skip(1).copied().collect(),
            transform: child_text(dataset, "GeoTransform")
                .map(|text| six_numbers(text.split(',').collect()))
                .transpose()?,
            system: child_text(dataset, "SRS").map(str::to_owned),
            world_transform: sidecars.world_file.as_deref().map(world_transform).transpose()?,
        };

        // With a vertical system, the scale and offset are the third axis of the georeferencing
        // tags.
        let system = metadata.key(VERTICAL_SYSTEM_KEY);
        let [steps, tie] = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag]
            .map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
        let (scale, offset) = match (system, &steps[..], &tie[..]) {
            (Some(_), &[_, _, step], &[_, _, sample, _, _, height]) if step != 0.0 => {
                (step, height - sample * step)
            }
            _ => (1.0, 0.0),
        };
        let unit = property("UnitType", "unittype").and_then(unit_by_name);
        let unit = unit
            .or_else(|| metadata.key(VERTICAL_UNIT_KEY).or(system).and_then(unit_by_code))
            .unwrap_or(1.0);
        let unit = if system.is_some_and(is_depth) { -unit } else { unit };
        metadata.scale = unit * property("Scale", "scale").map_or(Ok(scale), number)?;
        metadata.offset = unit * property("Offset", "offset").map_or(Ok(offset), number)?;
        Ok(metadata)
    }

    /// The value of a GeoTIFF key. For a real-valued key, this is an index into
    /// `GeoDoubleParamsTag`.
    pub fn key(&self, number: u16) -> Option<u16> {
        self.keys.iter().find(|key| key[0] == number).map(|key| key[3])
    }
}
