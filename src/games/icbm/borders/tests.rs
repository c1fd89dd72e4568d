//! Tests of borders from pictures and drawings, including typical drawing mistakes.

use super::*;
use crate::games::icbm::mask::globe;
use crate::raster::Labels;

fn codes(borders: &Borders) -> Vec<String> {
    borders.split().faults().into_iter().map(|(_, fault)| fault.code.into_owned()).collect()
}

fn drawing(paths: &str) -> Borders {
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1' fill='none' stroke='red'><path d='{paths}'/></svg>"
    );
    Borders::numbered(Graph::from_svg(svg.as_bytes(), SNAP).unwrap(), None).unwrap()
}

#[test]
fn a_painting_comes_back_through_the_drawing() {
    let paint = |x: u32, y: u32| match (x, y) {
        (30..34, 20..24) => 3,
        (40..44, 26..30) => 0,
        (20..50, 10..40) => 1,
        (50..70, 15..35) => 2,
        (..5 | 120.., 20..30) => 4,
        _ => 0,
    };
    let (size, names) =
        (globe(128).unwrap(), ["Host", "Next", "Enclave", "Across"].map(String::from));
    let borders = Borders::from_labels(&Labels::from_fn(size, paint), &names, 0.0).unwrap();
    let segments: Vec<_> = borders.regions().iter().map(|region| region.segments.len()).collect();
    assert_eq!((segments, codes(&borders)), (vec![2, 1, 1, 1], vec![]));

    let lake_filled =
        Labels::from_fn(
            size,
            |x, y| if matches!((x, y), (40..44, 26..30)) { 1 } else { paint(x, y) },
        );
    for width in [None, Some(2048)] {
        let again =
            borders.redrawn(Graph::from_svg(borders.graph.to_svg(width).as_bytes(), SNAP).unwrap());
        assert_eq!(again.centres, borders.centres);
        assert!(again.split().territory(names.to_vec(), size).labels == lake_filled);
    }
    let owners = Owners(
        [("Host", 0), ("Enclave", 0), ("Next", 1)].map(|(name, slot)| (name.into(), slot)).into(),
    );
    let lines = borders.split().lines(&owners).shapes;
    let dim: Vec<_> =
        lines.iter().filter(|line| line.properties["dimmable"] == Cell::Bool(true)).collect();
    assert_eq!((dim.len(), dim[0].properties["neighbor"].to_string()), (1, "Enclave".to_owned()));
}

#[test]
fn near_misses_close_and_real_gaps_are_reported() {
    const FRAME: &str = "M.2 .2H.6V.6H.2Z";
    let closed = drawing(&format!("{FRAME} M.4 .2001V.6001"));
    assert_eq!((closed.centres.len(), codes(&closed)), (2, vec![]));
    let beside = drawing(&format!("{FRAME} M.6001 .2001H.8V.5H.6001Z"));
    assert_eq!((beside.centres.len(), beside.split().faces.faces.len()), (2, 2));
    assert_eq!(codes(&drawing(&format!("{FRAME} M.4 .2V.59"))), ["ICBM_LOOSE_END"]);
    assert_eq!(codes(&drawing(&format!("{FRAME} M.3 .3H.4V.4Z"))), ["ICBM_ENCLOSED"]);
    assert_eq!(codes(&closed.redrawn(drawing(FRAME).graph)), ["ICBM_CENTER"]);
}

#[test]
fn a_cut_adds_a_segment_to_its_region_only() {
    let mut borders = drawing("M.2 .2H.6V.6H.2Z M.4 .2V.6");
    borders.name_at(Point::new(0.3, 0.3), "West").unwrap();
    borders.name_at(Point::new(0.5, 0.3), "East").unwrap();
    let line = [Point::new(0.1, 0.25), Point::new(0.55, 0.25)];
    assert_eq!(borders.cut("West", &line).unwrap(), [2]);
    assert_eq!((borders.regions()[0].segments.clone(), codes(&borders)), (vec![0, 2], vec![]));
    assert!(borders.cut("East", &[Point::new(0.5, 0.3), Point::new(0.9, 0.3)]).is_err());
}
