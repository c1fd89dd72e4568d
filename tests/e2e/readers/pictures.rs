//! Pictures and drawings in the layouts that editors save.

use std::io::Cursor;

use serde_json::json;
use tiff::tags::Tag;

use super::*;
use crate::hoi4::world::{self, PROVINCES, SIDE, World};

const COLORS: [[u8; 3]; 3] = [[250, 251, 252], [10, 120, 30], [200, 0, 99]];
const USUAL_MASKS: [u32; 4] = [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000];

/// What a BMP holds besides its rows.
#[derive(Clone, Default)]
struct Layout {
    /// The bytes that the info header has beyond 40.
    longer: usize,
    masks: Option<[u32; 4]>,
    palette: Vec<[u8; 3]>,
    is_top_down: bool,
    is_rle: bool,
}

impl Layout {
    fn bmp<const N: usize>(&self, side: u32, pixel: impl Fn(u32, u32) -> [u8; N]) -> Vec<u8> {
        let mut extra: Vec<_> =
            self.masks.into_iter().flatten().flat_map(u32::to_le_bytes).collect();
        extra.resize(self.longer, 0);
        extra.extend(self.palette.iter().flat_map(|&[red, green, blue]| [blue, green, red, 0]));
        let height = if self.is_top_down { side.wrapping_neg() } else { side };
        let compression = if self.masks.is_some() { 3 } else { self.is_rle.into() };
        let sizes = [0, 0, 54 + extra.len() as u32, 40 + self.longer as u32, side, height];
        let rest = [1 | (N as u32 * 8) << 16, compression, 0, 0, 0, self.palette.len() as u32, 0];
        let mut file = b"BM".to_vec();
        file.extend(sizes.into_iter().chain(rest).flat_map(u32::to_le_bytes).chain(extra));
        for y in (0..side).map(|row| if self.is_top_down { row } else { side - 1 - row }) {
            let row = (0..side).flat_map(|x| pixel(x, y));
            match self.is_rle {
                true => file.extend(row.flat_map(|index| [1, index]).chain([0, 0])),
                false => file.extend(row),
            }
        }
        // The end of run-length data; Photoshop pads any file with two bytes.
        [file, vec![0, self.is_rle.into()]].concat()
    }
}

fn masked(longer: usize, masks: [u32; 4]) -> Layout {
    Layout { longer, masks: Some(masks), ..Layout::default() }
}

/// As GIMP 2.8 saves 32 bits.
fn spare_byte_first() -> Layout {
    masked(84, [0xFF00_0000, 0xFF_0000, 0xFF00, 0])
}

fn index(x: u32, y: u32) -> usize {
    (x / 2 + y * y) as usize % COLORS.len()
}

fn png(color: png::ColorType, depth: png::BitDepth, pixel: impl Fn(usize) -> Vec<u8>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 4);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_source_gamma(png::ScaledFloat::new(0.45455));
    if color == png::ColorType::Indexed {
        encoder.set_palette(COLORS.concat());
    }
    let pixels: Vec<_> = (0..16).flat_map(|at| pixel(index(at % 4, at / 4))).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

#[test]
fn every_layout_gives_the_same_colours_mask_and_labels() {
    use png::BitDepth::{Eight, Sixteen};
    use png::ColorType::{Indexed, Rgb, Rgba};
    let bgr = |x, y| [2, 1, 0].map(|channel| COLORS[index(x, y)][channel]);
    let bgra = |alpha| move |x, y| [bgr(x, y)[0], bgr(x, y)[1], bgr(x, y)[2], alpha];
    let (plain, reversed) = (Layout::default(), COLORS.into_iter().rev().collect());
    let files = [
        png(Rgb, Eight, |at| COLORS[at].into()),
        png(Rgba, Eight, |at| [&COLORS[at][..], &[255]].concat()),
        png(Rgb, Sixteen, |at| COLORS[at].map(|level| [level; 2]).concat()),
        png(Indexed, Eight, |at| vec![at as u8]),
        plain.bmp(4, bgr),
        plain.bmp(4, bgra(0)),
        Layout { longer: 68, ..plain.clone() }.bmp(4, bgr),
        Layout { longer: 84, is_top_down: true, ..plain.clone() }.bmp(4, bgr),
        masked(84, USUAL_MASKS).bmp(4, bgra(255)),
        masked(16, USUAL_MASKS).bmp(4, bgra(0)),
        spare_byte_first().bmp(4, |x, y| [3, 0, 1, 2].map(|at| bgra(0)(x, y)[at])),
        Layout { palette: reversed, ..plain.clone() }.bmp(4, |x, y| [2 - index(x, y) as u8]),
        Layout { palette: COLORS.into(), is_rle: true, ..plain }.bmp(4, |x, y| [index(x, y) as u8]),
    ];
    let project = Project::new();
    for (number, file) in files.iter().enumerate() {
        // What it is called does not matter.
        project.write(&format!("in/{number:02}.png"), file);
    }
    let read = "(function(all)
      for number, path in ipairs(fs.glob('in/*')) do
        local image, mask, labels = require('image').load(path), require('mask').load(path), require('labels').load(path)
        all[number] = {}
        for at = 0, 15 do all[number][at + 1] = { image:get(at % 4, at // 4), mask:get(at % 4, at // 4), labels:get(at % 4, at // 4) } end
      end
      return all
    end)({})";
    let pixel = |at: u32| {
        let [red, green, blue] = COLORS[index(at % 4, at / 4)];
        json!([format!("#{red:02X}{green:02X}{blue:02X}"), red == 250, red])
    };
    let (all, wanted) = (value(&project, read), Value::from_iter((0..16).map(pixel)));
    (0..files.len()).for_each(|number| assert_eq!(all[number], wanted, "{number}"));

    project.write("clear.png", png(Rgba, Eight, |_| vec![255, 255, 255, 0]));
    assert_eq!(value(&project, "require('labels').load('clear.png'):get(0, 0)"), 0);
}

#[test]
fn check_reads_a_bitmap_as_the_game_does_and_names_what_the_editor_did() {
    let bgr = |x, y| world::color(world::cell_at(x, y));
    let plain = Layout::default();
    let two = Layout { palette: vec![[86, 124, 27], [8, 31, 130]], ..plain.clone() };
    let halves = |x, _| [u8::from(x < 9)];
    let greys =
        Layout { palette: (0..=255).rev().map(|level| [level; 3]).collect(), ..plain.clone() };
    let cases = [
        (PROVINCES, Layout { longer: 84, ..plain.clone() }.bmp(SIDE, bgr), ""),
        (PROVINCES, Layout { is_top_down: true, ..plain }.bmp(SIDE, bgr), "MAP_BITMAP_TOP_DOWN"),
        (
            PROVINCES,
            spare_byte_first().bmp(SIDE, |x, y| [0, bgr(x, y)[0], bgr(x, y)[1], bgr(x, y)[2]]),
            "MAP_PROVINCES_BPP_INVALID",
        ),
        (
            "map/terrain.bmp",
            Layout { is_rle: true, ..two.clone() }.bmp(SIDE, halves),
            "MAP_TERRAIN_BITMAP_UNREADABLE",
        ),
        ("map/terrain.bmp", two.bmp(SIDE, halves), "MAP_PALETTE_REORDERED"),
        ("map/heightmap.bmp", greys.bmp(SIDE, |_, _| [94]), "MAP_PALETTE_REORDERED"),
    ];
    for (path, file, codes) in cases {
        let mut world = World::new();
        world.put(path, file);
        let ignored = ["--ignore", "MAP_*_INDEX_UNDEFINED", "--ignore", "MAP_NORMAL_*"];
        let run = world.project().run(&[&["check", "mod"], &ignored[..]].concat());
        assert_eq!(faults(&run).join(" "), codes, "{path}");
    }
}

/// Heights of 1 to 8 in two rows, whose corner and steps are given in these coordinates.
fn geotiff(corner: [f64; 2], step: [f64; 2], model: u16) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<tiff::encoder::colortype::Gray8>(4, 2).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[step[0], step[1], 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner[0], corner[1], 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[1, 1, 0, 1, 1024, 0, 1, model][..]).unwrap();
    image.write_data(&[1, 2, 3, 4, 5, 6, 7, 8]).unwrap();
    file.into_inner()
}

#[test]
fn a_geotiff_lies_where_it_says() {
    let project = Project::new();
    let row = |file: &[u8], fit: &str, y: u32| {
        let read = format!(
            "(function(field, row) for x = 1, field.width do row[x] = field:get(x - 1, {y}) // 1 | 0 end return row end)
            (require('heights').load('a.tif', {{ fit = {fit} }}), {{}})"
        );
        value(project.write("a.tif", file), &read)
    };
    assert_eq!(row(&geotiff([-180.0, 90.0], [90.0, 90.0], 2), "nil", 0), json!([1, 2, 3, 4]));
    assert_eq!(row(&geotiff([0.0, 90.0], [90.0, 90.0], 2), "nil", 0), json!([3, 4, 1, 2]));
    assert_eq!(row(&geotiff([-180.0, -90.0], [90.0, -90.0], 2), "nil", 0), json!([5, 6, 7, 8]));
    let part = geotiff([-45.0, 45.0], [45.0, 45.0], 2);
    assert_eq!(row(&part, "'place'", 2), json!([0, 0, 0, 5, 6, 7, 8, 0]));
    assert_eq!(row(&part, "'stretch'", 1), json!([5, 6, 7, 8]));
    let load = "require('heights').load('a.tif', {})";
    assert_refused(&step(&project, load), "PICTURE_EXTENT", "longitudes -45.00 to 135.00");
    project.write("a.tif", geotiff([0.0, 60.0], [30.0, 30.0], 1));
    assert_refused(&step(&project, load), "PICTURE_EXTENT", "not in degrees");
}

const INKSCAPE: &str = r##"<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg width="67.733mm" height="33.8665mm" viewBox="0 0 256 128" xmlns="http://www.w3.org/2000/svg"
  xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
<sodipodi:namedview id="view" inkscape:document-units="mm"/>
<g inkscape:groupmode="layer" id="sketch" style="display:none"><path d="M0 0H9V9Z"/></g>
<g inkscape:groupmode="layer" inkscape:label="The North" id="layer1" transform="translate(32,-32)">
  <g transform="matrix(0,2,2,0,0,0)"><path id="path7" inkscape:label="Amber Coast" style="fill:#ffffff" d="m 32,16 v 32 c 8,0 16,0 32,0 v -32 z"/></g>
</g></svg>"##;

const ILLUSTRATOR: &str = r##"<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
  <!ENTITY ns_svg "http://www.w3.org/2000/svg"> <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/"> ]>
<svg xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" y="0px" width="256pt" height="128pt" viewBox="0 0 256 128" xml:space="preserve">
<style type="text/css"> .st0{fill:#FFFFFF;} .st1{visibility:hidden;} </style>
<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"/>
<g i:extraneous="self"><g id="The_North" data-name="The North">
  <polygon class="st1" points="0,0 9,0 9,9 "/><rect id="Amber_Coast" data-name="Amber Coast" x="64" y="32" class="st0" width="64" height="64"/>
</g></g></switch></svg>"##;

#[test]
fn a_drawing_keeps_its_place_its_grid_and_its_names() {
    let plain = "<svg xmlns='http://www.w3.org/2000/svg' width='256' height='128'><path d='M64 32H128V96H64Z'/></svg>";
    let project = Project::new();
    let read = "{ require('text').digest(require('shapes').load('a.svg'):rasterize(256, 128)),
      require('icbm.core').load_outlines('a.svg'):svg():match('height=.(%d+)') }";
    let clean = value(project.write("a.svg", plain), read);
    assert_eq!(clean[1], "128");
    for drawing in [INKSCAPE, ILLUSTRATOR] {
        assert_eq!(value(project.write("a.svg", drawing), read), clean);
        let json =
            value(&project, "require('json').decode(require('shapes').load('a.svg'):geojson())");
        let named = &json["features"][0]["properties"];
        assert_eq!(json!([named["label"], named["layer"]]), json!(["Amber Coast", "The North"]));
    }
    for (start, cause) in [(&b"\x1F\x8B"[..], "compressed"), (b"%PDF-1.6", "Illustrator")] {
        let run = step(project.write("a.svg", start), "require('shapes').load('a.svg')");
        assert_refused(&run, "SHAPES_FORMAT", cause);
    }
}
