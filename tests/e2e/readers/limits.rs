//! Past a limit, a file is refused by its cause before anything large is made of it.

use super::*;
use crate::hoi4::world::{self, World};

#[cfg(unix)] // Where a file of zeros takes no room.
#[test]
fn a_file_that_is_too_large_is_not_read() {
    let project = World::new().project();
    let grow = |path: &str, bytes: u64| {
        std::fs::File::create(project.path(path)).unwrap().set_len(bytes).unwrap();
    };
    grow("a.png", 3 << 30);
    assert_refused(&step(&project, "require('image').load('a.png')"), "LIMIT_FILE_SIZE", "2048");
    assert_refused(&project.run(&["rewrite", "mod", "a.png"]), "LIMIT_FILE_SIZE", "3072 MiB");
    grow("a.TTF", 257 << 20);
    let draw = "require('image').new(8, 8, '000000'):text('A', 0, 0, { font = 'a.TTF' })";
    assert_refused(&step(&project, draw), "LIMIT_FILE_SIZE", "a font may have 256");
    grow("mod/map/buildings.txt", 129 << 20);
    assert_refused(&project.run(&["check", "mod"]), "LIMIT_FILE_SIZE", "text file may have 128");
    grow("error.log", 129 << 20);
    assert_refused(&project.run(&["check", "error.log"]), "LIMIT_FILE_SIZE", "129 MiB");
}

#[test]
fn a_small_table_cannot_stand_for_too_many_cells() {
    let project = Project::new();
    for (columns, rows) in [(20_000, 1), (10_000, 6000)] {
        let header = Vec::from_iter((0..columns).map(|number| format!("c{number}"))).join(",");
        project.write("a.csv", header + &"\n1".repeat(rows));
        let run = step(&project, "require('tables').load('a.csv')");
        assert_refused(&run, "TABLE_DAMAGED", "16384 columns or 50000000 cells");
    }
}

#[test]
fn a_header_cannot_claim_pixels_that_the_file_lacks() {
    let project = Project::new();
    for (side, code, cause) in
        [(60_000_u32, "PICTURE_SIZE", "60000x60000"), (20_000, "PICTURE_DAMAGED", "")]
    {
        let mut bmp = world::bmp(1, 1, |_, _| [0; 3]);
        let mut dds = world::dds(1, |_| [0; 4]);
        let sides = [side.to_le_bytes(); 2].concat();
        bmp[18..26].copy_from_slice(&sides);
        dds[12..20].copy_from_slice(&sides);
        let mut png = Vec::new();
        let mut writer = png::Encoder::new(&mut png, side, side).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9C, 3, 0, 0, 0, 0, 1]).unwrap();
        drop(writer);
        project.write("a.bmp", bmp).write("a.dds", dds).write("a.png", png);
        for call in ["image').load('a.bmp", "image').load('a.png", "mask').load('a.png"] {
            assert_refused(&step(&project, &format!("require('{call}')")), code, cause);
        }
        for (format, invalid) in [("bmp", "BMP_INVALID"), ("dds", "DDS_INVALID")] {
            let run = step(&project, &format!("require('paradox').load_{format}('a.{format}')"));
            assert_refused(&run, if cause.is_empty() { invalid } else { code }, cause);
        }
    }
}

#[test]
fn nesting_ends_at_a_limit_and_never_at_the_end_of_the_stack() {
    const DEEP: usize = 100_000;
    let mut world = World::new();
    world.put("events/deep.txt", "5 = { owns_state = 1 ".repeat(DEEP));
    world.put("common/terrain/deep.txt", "categories = { ".repeat(DEEP));
    let project = world.project();
    let run = project.run(&["check", "mod", "--references"]);
    assert!(run.finding("MAP_SCRIPT_SYNTAX")["message"].as_str().unwrap().contains("1,000 deep"));
    let entries = "require('paradox').load_script('mod/events/deep.txt'):entries()";
    assert_refused(&step(&project, entries), "LIMIT_NESTING", "60 deep");

    let svg = |body: String| {
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 1'>{body}</svg>")
    };
    let entities: String =
        (1..30).map(|n| format!("<!ENTITY e{n} '&e{0};&e{0};'>", n - 1)).collect();
    project
        .write("a.json", "[".repeat(DEEP))
        .write("deep.svg", svg("<g>".repeat(DEEP) + &"</g>".repeat(DEEP)))
        .write("far.svg", svg("<path d='M0 0H1e30V1Z'/>".into()))
        .write(
            "entities.svg",
            format!("<!DOCTYPE svg [<!ENTITY e0 'x'>{entities}]>{}", svg("&e29;".into())),
        );
    assert_refused(&step(&project, "require('json').load('a.json')"), "JSON_SYNTAX", "recursion");
    for (name, cause) in [("deep", "128 deep"), ("far", "pages away"), ("entities", "entity")] {
        let run = step(&project, &format!("require('shapes').load('{name}.svg')"));
        assert_refused(&run, "SHAPES_DAMAGED", cause);
    }

    let project = icbm_mod();
    project.write("mod/MAPS/M/timers.txt", format!("IF {} \"a\"\nENDIF", "( NOT ".repeat(DEEP)));
    assert_refused(&project.run(&["check", "mod"]), "ICBM_CONDITION", "cannot be read");
}

#[test]
fn use_ends_at_a_cycle_and_at_a_number_of_files() {
    let project = icbm_mod();
    project.write("mod/MAPS/M/timers.txt", "\nUSE \"maps\\m.TXT\"");
    let run = project.run(&["check", "mod/MAPS/M.txt"]);
    assert_refused(&run, "ICBM_USE_LOOP", "would never end");
    assert_eq!(run.finding("ICBM_USE_LOOP")["line"], 2);
    // One long chain, and a short one in which each file reads the next twice.
    for (files, times) in [(300, 1), (40, 2)] {
        for number in 0..files {
            let name = if number == 0 { "timers".into() } else { number.to_string() };
            let line = format!("USE \"MAPS/M/{}.txt\"\n", number + 1);
            project.write(&format!("mod/MAPS/M/{name}.txt"), line.repeat(times));
        }
        assert_refused(&project.run(&["check", "mod"]), "ICBM_USE_LOOP", "over 256 files");
    }
}
