//! GeoTIFFs and shapefiles that GDAL wrote. `gdal/make.sh` says what each one holds.

use serde_json::json;

use super::*;

fn fixtures() -> Project {
    let project = Project::new();
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/readers/gdal")).unwrap()
    {
        let entry = entry.unwrap();
        project.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    project
}

/// The sample that the fixtures' source has at a pixel.
fn sample(x: u32, y: u32) -> f64 {
    if x < 16 { 0.0 } else { f64::from(10 * y + x) }
}

#[test]
fn a_geotiff_has_the_values_that_it_declares() {
    let project = fixtures();
    let assert_heights = |file: &str, options: &str, wanted: fn(u32, u32) -> f64| {
        let read = format!(
            "(function(field, all) for at = 0, 287 do all[at + 1] = field:get(at % 24, at // 24) end return all end)
            (require('heights').load('{file}.tif', {{ {options} }}), {{}})"
        );
        for (at, height) in (0..).zip(value(&project, &read).as_array().unwrap()) {
            let wanted = wanted(at % 24, at / 24);
            assert!(
                (height.as_f64().unwrap() - wanted).abs() < 0.01,
                "{file} at {at}: {height}, not {wanted}"
            );
        }
    };
    for file in ["planar", "lzw", "lowest", "alpha"] {
        assert_heights(file, "", sample);
    }
    assert_heights("point", "fit = 'place'", sample);
    assert_heights("sparse", "", |x, y| if x < 16 { 0.0 } else { sample(x, y) + 5.0 });
    assert_heights("scaled", "", |x, y| sample(x, y) * 0.5 - 20.0);
    assert_heights("scaled", "scale = 3, offset = 0", |x, y| sample(x, y) * 3.0);
    assert_heights("grey", "", |x, y| sample(x, y) + 5.0);
    assert_heights("feet", "", |x, y| sample(x, y) * 30.48);
    assert_heights("baseline", "", |x, y| sample(23 - x, 11 - y) * 2.0);
}

#[test]
fn a_geotiff_that_cannot_be_read_is_refused_by_name_and_with_advice_for_heights() {
    let project = fixtures();
    let whole = std::fs::read(project.path("scaled.tif")).unwrap();
    project.write("cut.tif", &whole[..whole.len() - 40]);
    for (file, code, words) in [
        ("zstd", "PICTURE_FORMAT", "ZSTD"),
        ("mask", "PICTURE_FORMAT", "mask band"),
        ("bits", "PICTURE_FORMAT", "12 bits"),
        ("utm", "PICTURE_EXTENT", "EPSG:32633"),
        ("cut", "PICTURE_DAMAGED", "cannot be read"),
    ] {
        let run = step(&project, &format!("require('heights').load('{file}.tif')"));
        assert_refused(&run, code, words);
        assert!(!run.finding(code)["remedy"].as_str().unwrap().contains("PNG"));
    }
}

#[test]
fn a_shapefile_is_read_by_its_code_page_its_index_and_its_coordinate_system() {
    let project = fixtures();
    let read = |arguments: &str| {
        let summary = format!(
            "(function(all) return {{ all.count, all.point_count, all:properties()[1].name }} end)(require('shapes').load({arguments}))"
        );
        value(&project, &summary)
    };
    assert_eq!(read("'language.shp'"), json!([2, 4, "Москва"]));
    assert_eq!(read("'page.shp'"), json!([2, 4, "東京"]));
    assert_eq!(read("'edited.shp'"), json!([1, 3, "First"]));
    assert_eq!(read("'language.shp', { encoding = 'windows-1252' }"), json!([2, 4, "Ìîñêâà"]));
    let load = |file: &str| step(&project, &format!("require('shapes').load('{file}.shp')"));
    assert_refused(&load("dos"), "FILE_ENCODING", "CP850");
    assert_refused(&load("paris"), "COORDINATES", "Paris");
}

#[test]
fn a_bad_geojson_feature_is_named() {
    let project = Project::new();
    let feature = |place: Value| json!({ "type": "Feature", "properties": { "NAME": "Oslo" }, "geometry": { "type": "Point", "coordinates": place } });
    for (place, code) in
        [(json!([null, null]), "SHAPES_DAMAGED"), (json!([9000, 9000]), "COORDINATES")]
    {
        let file = json!({ "type": "FeatureCollection", "features": [feature(json!([1, 2])), feature(place)] });
        let run = step(
            project.write("a.geojson", file.to_string()),
            "require('shapes').load('a.geojson')",
        );
        assert_refused(&run, code, "feature 2 (\"Oslo\")");
    }
}
