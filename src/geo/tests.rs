//! Tracing, simplifying and rasterising, and the file formats of shapes.

use std::io::Cursor;

use proptest::prelude::*;

use super::{Kind, Point, Shape, Shapes, Simplify};
use crate::raster::tests::{drawn, noise, seeded};
use crate::raster::{Labels, Mask, Size, Surface};

/// The label map that traced shapes stand for.
fn redrawn(shapes: &Shapes, size: Size) -> Labels {
    shapes.rasterize(size, Surface::Flat).map(|number| match number.checked_sub(1) {
        Some(index) => {
            shapes.shapes[index as usize].properties["label"].to_string().parse().unwrap()
        }
        None => 0,
    })
}

/// Whether any point occurs twice in a shape.
fn touches_itself(shape: &Shape) -> bool {
    let mut seen = std::collections::BTreeSet::new();
    !shape.points().all(|point| seen.insert((point.x.to_bits(), point.y.to_bits())))
}

/// Round areas on a grid whose coordinates are exact.
fn blobs(labels: &Labels) -> Labels {
    labels.smooth(Size::new(64, 32).unwrap(), 1.0, Surface::Flat)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn tracing_loses_nothing_and_no_ring_touches(labels in noise(12, 9)) {
        let shapes = Shapes::trace(&labels);
        prop_assert_eq!(&redrawn(&shapes, labels.size()), &labels);
        prop_assert_eq!(shapes.crossings(), []);
        prop_assert!(!shapes.shapes.iter().any(touches_itself));
        prop_assert_eq!(shapes.dissolve().fill(labels.size(), Surface::Flat), Mask::from(labels));
    }

    #[test]
    fn simplifying_leaves_no_gap_overlap_or_crossing(labels in noise(12, 9), max_points in 0..300usize) {
        let labels = blobs(&labels).map(|label| label + 1);
        let keep: Vec<Point> = (0..16).map(|n| labels.size().center(n * 4, n * 7 % 32)).collect();
        let options = Simplify { max_points, keep: keep.clone(), ..Simplify::default() };
        let simple = Shapes::trace(&labels).simplify(&options);
        prop_assert_eq!(simple.crossings(), []);
        prop_assert!((simple.shapes.iter().map(Shape::area).sum::<f64>() - 1.0).abs() < 1e-9);
        let after = redrawn(&simple, labels.size());
        prop_assert!(keep.iter().all(|&point| after.at(point) == labels.at(point)));
    }

    #[test]
    fn no_outline_moves_past_the_tolerance(labels in noise(12, 9), tolerance in 0.001..0.05) {
        let shapes = Shapes::trace(&blobs(&labels));
        let simple = shapes.simplify(&Simplify { tolerance, ..Simplify::default() });
        let even = |point: Point| Point::new(point.x, point.y / 2.0);
        for (old, new) in shapes.shapes.iter().zip(&simple.shapes) {
            prop_assert_eq!(old.parts.len(), new.parts.len());
            let near = |p| new.edges().any(|(a, b)| even(p).segment_distance(even(a), even(b)) <= tolerance);
            prop_assert!(old.points().all(near));
        }
    }

    #[test]
    fn files_keep_the_shapes(labels in noise(12, 9)) {
        let shapes = Shapes::trace(&labels);
        let read = Shapes::from_geojson(shapes.to_geojson().as_bytes()).unwrap();
        prop_assert_eq!(&redrawn(&read, labels.size()), &labels);
        let drawn = |shapes: &Shapes| shapes.rasterize(labels.size(), Surface::Flat);
        prop_assert_eq!(drawn(&Shapes::from_svg(shapes.to_svg(999).as_bytes()).unwrap()), drawn(&shapes));
    }

    #[test]
    fn a_stroked_line_is_joined_along_edges(ends in prop::array::uniform4(0.0..1.0)) {
        let line = vec![Point::new(ends[0], ends[1]), Point::new(ends[2], ends[3])];
        let shapes = Shapes::new(vec![Shape::new(Kind::Lines, vec![line.clone()])]);
        let mask = shapes.stroke(Size::new(40, 20).unwrap(), 0.75, Surface::Flat);
        prop_assert!(mask.at(line[0]) && mask.at(line[1]));
        prop_assert_eq!(mask.pieces(Surface::Flat).1.len(), 1);
    }
}

#[test]
fn a_crossing_is_found_where_it_is() {
    let tie = [(0.0, 0.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0)].map(|(x, y)| Point::new(x, y));
    let shapes = Shapes::new(vec![Shape::new(Kind::Area, vec![tie.to_vec()])]);
    assert_eq!(shapes.crossings(), [Point::new(0.5, 0.5)]);
}

#[test]
fn an_area_past_the_date_line_comes_round() {
    let file = br#"{"type":"Polygon","coordinates":[[[90,0],[270,0],[270,90],[90,90],[90,0]]]}"#;
    let (shapes, size) = (Shapes::from_geojson(file).unwrap(), Size::new(4, 2).unwrap());
    assert_eq!(shapes.rasterize(size, Surface::Globe), drawn(&["1..1", "...."]));
    assert_eq!(shapes.rasterize(size, Surface::Flat), drawn(&["...1", "...."]));
    let metres = br#"{"type":"Point","coordinates":[261845.7,6250564.3]}"#;
    assert_eq!(Shapes::from_geojson(metres).unwrap_err().code, "COORDINATES");
}

#[test]
fn svg_follows_transforms_and_curves_and_keeps_text_as_text() {
    let file = br#"<svg xmlns="http://www.w3.org/2000/svg" width="20mm" height="10mm" viewBox="10 0 200 100">
        <g id="isles" transform="translate(110 50) scale(2)"><circle id="a&amp;&quot;" r="10" fill="red"/></g>
        <path d="M10 0 L110 100" fill="none" stroke="blue"/></svg>"#;
    let shapes = Shapes::from_svg(file).unwrap();
    let [circle, line] = &shapes.shapes[..] else { panic!("{shapes:?}") };
    assert!((circle.area() * 200.0 * 100.0 - std::f64::consts::PI * 400.0).abs() < 1.0);
    assert!(circle.inner_point(2.0).unwrap().distance(Point::new(0.5, 0.5)) < 0.01);
    assert_eq!(
        [&circle.properties["group"], &circle.properties["fill"]],
        [&"isles".into(), &"#FF0000".into()]
    );
    assert_eq!((line.kind, line.parts[0][0]), (Kind::Lines, Point::new(0.0, 0.0)));
    let again = Shapes::from_svg(shapes.to_svg(200).as_bytes()).unwrap();
    assert_eq!(again.shapes[0].properties["id"], "a&\"".into());
}

#[test]
fn a_shapefile_gets_its_properties_in_their_encoding() {
    let mut shp = Cursor::new(Vec::new());
    shapefile::ShapeWriter::new(&mut shp)
        .write_shapes(&[shapefile::Point::new(90.0, 45.0)])
        .unwrap();
    let mut dbf = vec![0; 64];
    (dbf[4], dbf[8], dbf[10], dbf[48]) = (1, 65, 5, 4);
    dbf[32..44].copy_from_slice(b"NAME\0\0\0\0\0\0\0C");
    dbf.extend(b"\r \xC8le ");
    let read = |dbf: &[u8], cpg: Option<&[u8]>| {
        let beside = |ending: &str| {
            Ok(match ending {
                "dbf" => Some(dbf.to_vec()),
                "cpg" => cpg.map(<[u8]>::to_vec),
                _ => None,
            })
        };
        Shapes::from_shapefile(shp.get_ref(), &beside, None).map(|read| read.0)
    };
    let shape = &read(&dbf, None).unwrap().shapes[0];
    assert_eq!(
        (shape.parts[0][0], &shape.properties["NAME"]),
        (Point::new(0.75, 0.25), &"Èle".into())
    );
    assert_eq!(
        read(&dbf, Some(b"ANSI 1250\r\n")).unwrap().shapes[0].properties["NAME"],
        "Čle".into()
    );
    assert_eq!(read(&dbf[..66], None).unwrap_err().code, "SHAPES_DAMAGED");
}
