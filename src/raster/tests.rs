//! Masks, label maps and heights against slow, obvious versions of the same operations.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Color, Heights, Image, Labels, Mask, Size, Surface};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Noise of up to four labels, from nearly empty to full.
pub fn noise(widest: u32, tallest: u32) -> impl Strategy<Value = Labels> {
    (1..=widest, 1..=tallest, 1..5u32, 0..8u32).prop_flat_map(|(width, height, labels, rarity)| {
        let size = Size::new(width, height).unwrap();
        prop::collection::vec(0..=labels + rarity * rarity, size.pixels()).prop_map(move |all| {
            let label = |x, y| all[(y * width + x) as usize];
            Labels::from_fn(size, |x, y| if label(x, y) > labels { 0 } else { label(x, y) })
        })
    })
}

/// One character a pixel; a dot is 0.
pub fn drawn(rows: &[&str]) -> Labels {
    let size = Size::new(rows[0].len() as u32, rows.len() as u32).unwrap();
    let digit = |x: u32, y: u32| char::from(rows[y as usize].as_bytes()[x as usize]).to_digit(10);
    Labels::from_fn(size, |x, y| digit(x, y).unwrap_or(0))
}

fn pixels(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

fn apart(size: Size, surface: Surface, a: (u32, u32), b: (u32, u32)) -> f64 {
    let across = a.0.abs_diff(b.0);
    match surface {
        Surface::Globe => size.center(a.0, a.1).km_to(size.center(b.0, b.1)),
        Surface::Cylinder => {
            f64::from(across.min(size.width - across)).hypot(a.1.abs_diff(b.1).into())
        }
        _ => f64::from(across).hypot(a.1.abs_diff(b.1).into()),
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn distances_and_spreading_are_exact(labels in noise(70, 7)) {
        let (size, mask) = (labels.size(), Mask::from(labels.clone()));
        for surface in [Surface::Globe, Surface::Cylinder, Surface::Flat] {
            let (distances, spread) = (mask.distance(surface), labels.spread(f64::INFINITY, surface));
            for (x, y) in pixels(size) {
                let nearest = |wanted: &dyn Fn(u32) -> bool| {
                    let seeds = pixels(size).filter(|&(x, y)| wanted(labels.get(x, y)));
                    seeds.map(|seed| apart(size, surface, seed, (x, y))).fold(1e9, f64::min)
                };
                let best = nearest(&|label| label != 0);
                prop_assert!((f64::from(distances.get(x, y)).min(1e9) - best).abs() < 0.01);
                let chosen = nearest(&|label| label != 0 && label == spread.get(x, y));
                prop_assert!((chosen - best).abs() < 0.01);
            }
        }
    }

    #[test]
    fn growing_takes_the_pixels_within_the_radius(labels in noise(130, 9), radius in 0.1..6.0) {
        let mask = Mask::from(labels);
        for surface in [Surface::Cylinder, Surface::Flat] {
            let near = mask.distance(surface).above(radius as f32).invert();
            prop_assert_eq!(mask.grow(radius, surface), near);
        }
    }

    #[test]
    fn masks_survive_files_and_the_cache(labels in noise(130, 9)) {
        let mask = Mask::from(labels);
        prop_assert_eq!(&Mask::decode(&mask.to_png(), 127).unwrap(), &mask);
        let stored = postcard::to_stdvec(&mask).unwrap();
        prop_assert_eq!(&postcard::from_bytes::<Mask>(&stored).unwrap(), &mask);
        prop_assert_eq!(mask.count() + mask.invert().count(), mask.size().pixels() as u64);
    }

    #[test]
    fn resizing_takes_the_label_under_each_middle(labels in noise(20, 9), half in 0..30u32) {
        let size = Size::new(half * 2 + 1, 5).unwrap();
        let (old, new) = (labels.size().width, size.width);
        let row = |y| labels.size().pixel(size.center(0, y)).1;
        let slow = Labels::from_fn(size, |x, y| labels.get((2 * x + 1) * old / (2 * new), row(y)));
        prop_assert_eq!(labels.resize(size), slow);
        prop_assert_eq!(&labels.smooth(labels.size(), 1.0, Surface::Globe), &labels);
    }
}

#[test]
fn pieces_join_along_edges_and_round_the_back() {
    let labels = drawn(&["1..1", ".1.2", ".122"]);
    assert_eq!(labels.pieces(Surface::Flat).0, drawn(&["1..2", ".3.4", ".344"]));
    let (numbers, pieces) = labels.pieces(Surface::Cylinder);
    assert_eq!(numbers, drawn(&["1..1", ".2.3", ".233"]));
    assert_eq!(pieces.iter().map(|piece| piece.pixels).collect::<Vec<_>>(), [2, 2, 3]);
    let earth = drawn(&["11", "11", "11"]).areas(Surface::Globe)[&1];
    assert!((earth - 510.07e6).abs() < 0.01e6, "{earth}");
}

#[test]
fn tidying_absorbs_enclaves_and_holes_but_no_whole_label() {
    let labels = drawn(&["1111111222.", "121.131222.", "1111111222.", "..........."]);
    let tidied = drawn(&["1111111222.", "1111131222.", "1111111222.", "..........."]);
    assert_eq!(labels.tidy(0.0, Surface::Flat), tidied);
}

#[test]
fn smoothing_rounds_corners_and_drops_specks() {
    let labels = drawn(&[".......", ".111...", ".111.2.", ".111...", "......."]);
    let smooth = labels.smooth(Size::new(70, 50).unwrap(), 1.8, Surface::Flat);
    assert_eq!([smooth.get(25, 25), smooth.get(10, 10), smooth.get(55, 25)], [1, 0, 0]);
}

#[test]
fn every_format_reads_back_and_a_cut_file_is_an_error() {
    let colors = [Color::rgb(200, 30, 30), Color::rgb(10, 90, 250)];
    let labels = drawn(&["1122", "1122"]).resize(Size::new(64, 32).unwrap());
    let image = labels.to_image(&[Color::BLACK, colors[0], colors[1]]);
    let indexed = labels.to_png(&[Color::BLACK, colors[0], colors[1]]);
    let jpeg = image.to_jpeg(95).unwrap();
    for file in [indexed, image.to_png(), image.to_bmp().unwrap(), image.to_webp().unwrap()] {
        assert_eq!(Image::decode(&file).unwrap().to_labels(&colors, 0).unwrap(), labels);
        assert_eq!(Image::decode(&file[..file.len() / 2]).unwrap_err().code, "PICTURE_DAMAGED");
    }
    assert_eq!(Image::decode(&jpeg).unwrap().to_labels(&colors, 60).unwrap(), labels);
    let stray = image.to_labels(&colors[..1], 0).unwrap_err();
    assert_eq!((&*stray.code, stray.x, stray.y), ("PICTURE_COLOR", Some(32), Some(0)));
    assert!(Image::decode(b"GIF89a....").unwrap_err().message.contains("GIF"));
}

#[test]
fn heights_come_from_16_bit_png_and_geotiff() {
    let heights = Heights::from_fn(Size::new(3, 2).unwrap(), |x, y| (x * 1000 + y) as f32 - 500.0);
    assert_eq!(
        Heights::decode(
            &heights.to_png(-1000.0, 64535.0),
            &super::Units { offset: Some(-1000.0), ..Default::default() },
            &Default::default()
        )
        .unwrap(),
        heights
    );

    let mut file = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut picture = encoder.new_image::<tiff::encoder::colortype::GrayI16>(3, 1).unwrap();
    picture.encoder().write_tag(tiff::tags::Tag::GdalNodata, "-32768").unwrap();
    picture.write_data(&[-420, -32768, 8848]).unwrap();
    let read = Heights::decode(file.get_ref(), &Default::default(), &Default::default()).unwrap();
    assert_eq!([0, 1, 2].map(|x| read.get(x, 0)), [-420.0, 0.0, 8848.0]);
}

#[test]
fn setting_a_span_gives_the_runs_of_the_same_pixels() {
    let size = Size { width: 7, height: 1 };
    let old = [1, 1, 2, 1, 3, 3, 3];
    for (from, to, label) in (0..7 * 8 * 4)
        .map(|case| (case % 7, case / 7 % 8, case / 56))
        .filter(|case| case.0 < case.1)
    {
        let mut labels = Labels::from_fn(size, |x, _| old[x as usize]);
        labels.set_span((0, from, to), label);
        let new = |x, _| if (from..to).contains(&x) { label } else { old[x as usize] };
        assert_eq!(labels, Labels::from_fn(size, new), "{from}..{to} as {label}");
    }
}
