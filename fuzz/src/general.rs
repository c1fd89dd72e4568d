//! Text, tables, pictures, shapes and fonts.

use std::io::Write;

use crate::files::{Cell, Memory, Policy, Source, Table, Text, path};
use crate::games::icbm::borders::{Graph, SNAP};
use crate::games::icbm::mask::Outlines;
use crate::games::icbm::sheet::{Form, Original, Sheet};
use crate::games::paradox::Date;
use crate::games::paradox::codes::RULES;
use crate::geo::Shapes;
use crate::raster::bmp::Bmp;
use crate::raster::dds::Dds;
use crate::raster::{Color, Heights, Image, Labels, Size};
use crate::view::draw::{Drawing, Ink};
use crate::view::{Font, FontFile, Weight};

pub fn check_table(table: &Table) {
    assert!(table.rows.iter().all(|row| row.len() == table.columns.len()));
    for column in 0..table.columns.len() {
        let numbers = table.numbers(column).unwrap_or_default();
        assert!(numbers.into_iter().flatten().all(f64::is_finite));
    }
}

/// Encodings, paths, CSV and JSON tables, and the files that silence findings.
pub fn tables(bytes: &[u8]) {
    let plain = Text::plain(bytes.to_vec()).unwrap_or_default();
    if let Ok(text) = Text::decode(bytes.to_vec()) {
        assert_eq!(text.encode().unwrap(), bytes);
        if let Ok(clean) = path::normalize(&text.content) {
            assert!(!clean.contains([':', '\\']) && !clean.starts_with('/'));
            assert!(clean.split('/').all(|part| part != ".."));
        }
        _ = (Color::parse(&text.content), Date::parse(&text.content));
        let cell = Cell::Text(text.content.trim().to_owned());
        let mut table = Table::new(vec!["id".into(), "name".into()]);
        table.rows.push(vec!["1".into(), cell]);
        let again = Table::from_csv(table.to_csv().as_bytes(), None, &["id", "name"]).unwrap();
        let [before, after] = [&table, &again].map(|table| table.rows[0][1].to_string());
        assert_eq!((again.rows.len(), after), (1, before));
    }
    for table in [Table::from_csv(bytes, None, &[]), Table::from_json(&plain)].iter().flatten() {
        check_table(table);
    }
    for name in ["icbm-run.ignore", Policy::BASELINE_FILE] {
        _ = Policy::of_mod(
            &Memory::from_iter([(name, &bytes[..bytes.len().min(80)])]),
            RULES,
            true,
        );
    }
}

/// BMP and DDS, and our part of reading PNG and GeoTIFF.
pub fn pictures(bytes: &[u8]) {
    if let Ok(bitmap) = Bmp::parse(bytes.to_vec()) {
        assert!(bitmap.bytes() == bytes || bitmap.header().bits == 32);
        assert!(bitmap.palette().len() <= 256);
        assert_eq!(bitmap.row(0).len(), bitmap.row(bitmap.size().height - 1).len());
        if let (24, Ok(image)) = (bitmap.header().bits, Image::decode(bytes)) {
            let [red, green, blue, _] = image.get(0, 0).0;
            assert_eq!(bitmap.row(0)[..3], [blue, green, red]);
        }
    }
    if let Ok(texture) = Dds::parse(bytes) {
        assert_eq!(texture.to_image().unwrap().size(), texture.size);
    }
    if matches!(bytes, [b'B', b'M', ..] | [0x89, b'P', ..] | [b'I', b'I', ..] | [b'M', b'M', ..]) {
        _ = Labels::decode(bytes);
        _ = Heights::decode(bytes, &Default::default(), &Default::default());
    }
}

/// The vertices that the outline editor sends.
fn redraw(bytes: &[u8]) {
    let Ok(nodes) = serde_json::from_slice(bytes) else { return };
    let read = |text: &str| Sheet::read(&Original::alone(Form::Svg, text.into()));
    for paint in ["fill='white'", "fill='none' stroke='red'"] {
        let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='64' height='32'>";
        let sheet = read(&format!("{svg}<path d='M9 9H30V20Z' {paint}/></svg>")).unwrap();
        if let Ok([Some(saved), ..]) = sheet.write(&nodes, &[], Form::Svg) {
            _ = (sheet.review(&nodes, &[]), Sheet::read(&Original::alone(Form::Svg, saved)));
        }
    }
}

/// Packed shapes, GeoJSON, shapefiles, and SVG as shapes, as a mask and as borders.
pub fn shapes(bytes: &[u8]) {
    let mut read = Vec::new();
    match bytes.first() {
        Some(b'<') => {
            _ = Outlines::from_svg(bytes, None);
            _ = Graph::from_svg(bytes, SNAP);
            _ = Sheet::read(&Original::alone(Form::Svg, bytes.to_vec())).map(|sheet| sheet.shown());
            read.extend(Shapes::from_svg(bytes));
        }
        Some(b'[') => redraw(bytes),
        Some(b'{') => read.extend(Shapes::from_geojson(bytes)),
        Some(b'\n') => {
            read.extend(Shapes::read(&crate::unbundle(bytes), "a.shp", None).map(|read| read.0))
        }
        _ => {
            // Packed here, or nearly every input would end at zlib's checksum.
            let signature = b"SHAPES\x00\x01".to_vec();
            let mut file = flate2::write::ZlibEncoder::new(signature, flate2::Compression::none());
            file.write_all(bytes).unwrap();
            read.extend(Shapes::from_pack(&file.finish().unwrap()));
        }
    }
    for shapes in read {
        let mut points = shapes.shapes.iter().flat_map(|shape| shape.points());
        assert!(points.all(|point| point.x.is_finite() && point.y.is_finite()));
        serde_json::from_str::<serde_json::Value>(&shapes.to_geojson()).unwrap();
    }
}

/// A user's font. The built-in one draws the letters that it lacks.
pub fn fonts(bytes: &[u8]) {
    let Ok(file) = FontFile::new(bytes.to_vec()) else { return };
    let font = Font::new(Weight::Semibold, 12.0, 0.0).preferring(Some(file));
    let size = Size::new(48, 32).unwrap();
    let mut drawing = Drawing::new(&Image::new(size, Color::rgb(255, 255, 255)));
    let ink = Ink { color: Color::rgb(0, 0, 0), outline: Some(Color::rgb(200, 0, 0)) };
    drawing.text(&font, "Aé 8\nЖ中", (24.0, 16.0), (0.5, 0.5), ink);
    assert_eq!(drawing.finish().unwrap().size(), size);
    assert!(font.warnings(&["Aé 8", "中"]).len() <= 1);
}
