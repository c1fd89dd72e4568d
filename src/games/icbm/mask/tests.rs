//! Masks that cross the date line, cover poles and touch themselves.

use super::*;
use crate::geo::{Kind, Shape, Shapes};
use crate::raster::{Color, Image};

fn boxes(corners: &[[f64; 4]]) -> Shapes {
    let ring = |&[w, n, e, s]: &[f64; 4]| {
        [(w, n), (e, n), (e, s), (w, s)].map(|(x, y)| Point::new(x, y)).into()
    };
    Shapes::new(vec![Shape::new(Kind::Area, corners.iter().map(ring).collect())])
}

#[test]
fn rings_are_rejoined_across_the_frame_and_survive_every_form() {
    let worlds: [(&[[f64; 4]], usize); 6] = [
        (&[[0.0, 0.4, 0.1, 0.6], [0.9, 0.3, 1.0, 0.5]], 1),
        (&[[0.0, 0.0, 1.0, 0.1], [0.0, 0.9, 1.0, 1.0]], 2),
        (&[[0.0, 0.0, 1.0, 1.0], [0.4, 0.4, 0.6, 0.6]], 1),
        (&[[0.0, 0.3, 1.0, 0.45]], 2),
        (&[[0.2, 0.0, 0.5, 0.3], [0.0, 0.6, 0.1, 0.7]], 2),
        (&[[0.2, 0.4, 0.3, 0.5], [0.3, 0.5, 0.4, 0.6]], 2),
    ];
    let size = globe(40).unwrap();
    for (corners, rings) in worlds {
        let outlines = Outlines::from_shapes(&boxes(corners), 512).unwrap();
        assert_eq!(
            (outlines.rings.len(), outlines.coast().crossings().len()),
            (rings, 0),
            "{corners:?}"
        );
        let expected = boxes(corners).rasterize(size, Surface::Flat);
        let stored = Navigation::build(&outlines, Passable::Water).unwrap().write();
        for (form, again) in [
            ("svg", Outlines::from_svg(outlines.to_svg().as_bytes(), None).unwrap()),
            ("view", Outlines::from_svg(outlines.to_view_svg().as_bytes(), None).unwrap()),
            ("shapes", Outlines::from_shapes(&outlines.to_shapes(), 512).unwrap()),
            ("vec", Navigation::read(&stored, Passable::Water).unwrap().outlines()),
        ] {
            assert!(again.land(size) == expected, "{form} of {corners:?}");
        }
    }
}

#[test]
fn an_edge_over_a_pole_is_drawn_along_the_top_of_the_map() {
    for step in 0..100 {
        let (x, y) = (f64::from(step) / 200.0, 0.02 + f64::from(step) / 400.0);
        let [a, b, c] = [(x, y), (x + 0.5, 0.1), (x + 0.25, 0.4)].map(|(x, y)| Point::new(x, y));
        let flat = Outlines::from_edges([[a, b], [b, c], [c, a]], 32, false).to_shapes();
        let points: Vec<_> = flat.shapes[0].points().collect();
        assert!(points.len() < 200 && points.iter().any(|point| point.y < 0.02), "{step}");
    }
}

#[test]
fn a_ship_sails_round_an_island_and_not_into_its_lake() {
    let outlines =
        Outlines::from_shapes(&boxes(&[[0.48, 0.4, 0.52, 0.6], [0.49, 0.48, 0.51, 0.52]]), 2048)
            .unwrap();
    let ships = Navigation::build(&outlines, Passable::Water).unwrap();
    let route = |x| ships.route(&ships.coast(), Point::new(0.45, 0.5), Point::new(x, 0.5));
    let corners =
        [(0.45, 0.5), (0.48, 0.4), (0.52, 0.4), (0.55, 0.5)].map(|(x, y)| Point::new(x, y));
    let tight: f64 =
        corners.array_windows().map(|&[a, b]| crate::games::icbm::sphere::km(a, b)).sum();
    assert!((1.0..1.01).contains(&(route(0.55).unwrap().km / tight)));
    assert!(route(0.5).is_none() && route(0.485).is_none());
}

#[test]
fn tracing_follows_the_options() {
    let is_land = |x, y| (20..60).contains(&x) && (20..40).contains(&y) || (x, y) == (100, 50);
    let picture = Image::from_fn(globe(128).unwrap(), |x, y| {
        if is_land(x, y) { Color::BLACK } else { Color::WHITE }
    });
    let traced = |options| Outlines::trace(&picture, &options).unwrap();
    let land_at = |outlines: Outlines, x, y| outlines.coast().is_land(Vector::at(Point::new(x, y)));
    assert!(land_at(traced(Tracing::default()), 0.3, 0.5));
    assert!(!land_at(traced(Tracing { water_black: true, ..Tracing::default() }), 0.3, 0.5));
    assert!(land_at(traced(Tracing { shift_x: -40, ..Tracing::default() }), 0.99, 0.5));
    assert!(land_at(
        traced(Tracing { map_size: Some(256), shift_y: 64, ..Tracing::default() }),
        0.15,
        0.75
    ));
    assert_eq!(traced(Tracing::default()).rings.len(), 2);
    assert_eq!(traced(Tracing { filter: 1000.0, ..Tracing::default() }).rings.len(), 1);
}
