//! The embedding API, as a program outside the crate uses it.

#[path = "../../examples/hexholm/format.rs"]
mod hexholm;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use icbm_run::extension::{Class, Grid, Module, Property, ShapeKind, UserData, Value};
use icbm_run::{Cache, Cancel, Event, Host, Mod, Report, Status};

use crate::support::Project;

fn host(project: &Project, recipe: &str) -> Host {
    Host::from_text(recipe, project.path(""), project.path("out"))
        .cache(Cache::new(project.path("../cache")))
}

#[track_caller]
fn built(report: &Report) -> Vec<&str> {
    assert!(report.ok, "{:#?}", report.diagnostics);
    report
        .steps
        .iter()
        .filter(|step| step.status == Status::Built)
        .map(|step| &*step.name)
        .collect()
}

fn example() -> (Project, Host) {
    let project = Project::new();
    project.write("island.txt", include_str!("../../examples/hexholm/island.txt"));
    let host =
        host(&project, include_str!("../../examples/hexholm/build.lua")).module(hexholm::module());
    (project, host)
}

#[test]
fn the_example_writes_its_format_and_its_userdata_comes_back_from_the_cache() {
    let (project, host) = example();
    assert_eq!(built(&host.build()), ["board", "game file", "preview"]);
    assert!(project.read("out/island.hexh").starts_with("HEXH\x0A\0\x06\0~~~~~~~~~~~~H...~~~~"));
    assert_eq!(built(&host.clone().set("zoom", "2").build()), ["preview"]);
    assert_eq!(image::open(project.path("out/preview.png")).unwrap().width(), 20);
    // Saved again on Windows, it is an equal board.
    project.write("island.txt", project.read("island.txt").replace('\n', "\r\n"));
    assert_eq!(built(&host.build()), ["board"]);
    let value = host.keep_value("board").build().value("board").unwrap();
    let board: hexholm::Board = value.to_userdata().unwrap();
    assert_eq!(board.encode(), project.read("out/island.hexh").into_bytes());
}

#[test]
fn a_modules_findings_have_their_places_and_are_replayed() {
    let (project, host) = example();
    project.edit("island.txt", "^^^", "^H^");
    for report in [host.build(), host.build()] {
        let finding = &report.diagnostics[0];
        assert_eq!(
            (&*finding.code, finding.x, finding.y),
            ("HEXHOLM_DRY_HARBOUR", Some(5), Some(3))
        );
    }
    project.edit("island.txt", "^H^", "^?^");
    assert_eq!(host.build().diagnostics[0].location(), "island.txt:4:6");
}

#[test]
fn arguments_are_checked_edits_are_private_and_the_sandbox_holds() {
    let (project, _) = example();
    let recipe = r#"local hexholm, expect = require "hexholm", require "expect"
        local board = step("board", function() return hexholm.load "island.txt" end)
        local edited = step("edited", { board }, function(old) return old:set(0, 0, "^") end)
        step("test", { board, edited }, function(first, second)
          expect.equal({ first.width, first:bytes():sub(9, 9), second:bytes():sub(9, 9) }, { 10, "~", "^" })
          expect.equal(hexholm.from_image(second:image()), second)
          expect.error("set(x, y, tile): in `y`", first.set, first, 1, "two", "H")
          expect.error("is a method of hexholm.Board", first.check)
          expect.error("a value of type Image", hexholm.from_image, first)
          expect.error("no field or method `widht`", function() return first.widht end)
          expect.error("leads out", hexholm.load, "../cache/x")
        end)"#;
    assert_eq!(built(&host(&project, recipe).module(hexholm::module()).build()).len(), 3);
    // A module belongs to the host that was given it.
    let finding = host(&project, recipe).build().diagnostics.remove(0);
    assert_eq!((&*finding.code, &*finding.location()), ("MODULE_MISSING", "(recipe):1"));
}

#[test]
fn a_modules_version_and_whatever_it_reads_enter_the_cache() {
    let (project, calls) = (Project::new(), Arc::new(AtomicUsize::new(0)));
    let calls_after = |version: &str| {
        let counted = calls.clone();
        let module = Module::new("mine", version).function("list(prefix)", move |call| {
            counted.fetch_add(1, Ordering::Relaxed);
            let found = (call.glob("*.txt")?, call.exists("flag")?);
            let text = [call.bytes()?, format!("{found:?}").into_bytes()].concat();
            call.write("list", &text).map(|()| Value::default())
        });
        built(
            &host(&project, "step('s', function() require('mine').list '\\t' end)")
                .module(module)
                .build(),
        );
        calls.load(Ordering::Relaxed)
    };
    assert_eq!(["1", "1", "2", "1"].map(calls_after), [1, 1, 2, 2]);
    project.write("a.txt", "");
    assert_eq!(calls_after("1"), 3);
    project.write("flag", "");
    assert_eq!(calls_after("1"), 4);
    assert_eq!(project.read("out/list"), "\t([\"a.txt\"], true)");
}

#[derive(Clone)]
struct Impostor;

impl UserData for Impostor {
    const NAME: &'static str = "Image";

    fn encode(&self) -> Vec<u8> {
        Vec::new()
    }

    fn decode(_: &[u8]) -> Option<Self> {
        Some(Self)
    }
}

#[test]
fn a_name_that_is_taken_is_an_error() {
    let project = Project::new();
    let modules = ["image", "icbm", "string"].map(|name| Module::new(name, ""));
    for module in
        modules.into_iter().chain([Module::new("mine", "").class(Class::<Impostor>::new())])
    {
        assert_eq!(host(&project, "").module(module).build().diagnostics[0].code, "USAGE_MODULE");
    }
}

#[test]
fn events_tell_of_each_step_in_order() {
    let (project, events) = (Project::new(), Arc::new(Mutex::new(Vec::new())));
    let seen = events.clone();
    let host = host(&project, "print 'top'; step('b', { step('a', print) }, print)").on_event(
        move |event| {
            seen.lock().unwrap().push(match event {
                Event::Finished(step) => format!("{:?} {}", step.status, step.name),
                other => format!("{other:?}"),
            });
        },
    );
    built(&host.build());
    let expected = [
        r#"Printed("top")"#,
        "Planned(2)",
        r#"Started("a")"#,
        "Built a",
        r#"Started("b")"#,
        "Built b",
    ];
    assert_eq!(*events.lock().unwrap(), expected);
}

#[test]
fn a_cancelled_build_publishes_nothing_and_keeps_its_finished_steps() {
    let (project, cancel) = (Project::new(), Cancel::new());
    let recipe = r#"local first = step("first", function() out.write("a", "") end)
        step("second", { first, option("endless", true) }, function(_, endless) while endless do end end)"#;
    let (started, running) = std::sync::mpsc::channel();
    let endless = host(&project, recipe).cancel_with(cancel.clone()).on_event(move |event| {
        if let Event::Started("second") = event {
            started.send(()).unwrap();
        }
    });
    let build = std::thread::spawn(move || endless.build());
    running.recv().unwrap();
    cancel.cancel();
    let report = build.join().unwrap();
    assert_eq!((report.ok, &*report.diagnostics[0].code), (false, "CANCELLED"));
    assert!(project.tree("out").is_empty());
    assert_eq!(built(&host(&project, recipe).set("endless", "no").build()), ["second"]);
}

#[test]
fn a_steps_value_is_in_the_report_whether_it_ran_or_was_cached() {
    let project = Project::new();
    let recipe = r#"step("other", function() out.write("a", "") end)
        step("s", { manual = true }, function()
          return { sizes = { 3, 4 }, land = require("mask").new(3, 2):invert() }
        end)"#;
    let cached = host(&project, recipe).keep_value("s");
    let uncached = Host::from_text(recipe, project.path(""), project.path("out")).keep_value("s");
    for (host, ran) in [(&cached, 2), (&cached, 0), (&uncached, 2)] {
        let report = host.build();
        assert_eq!((built(&report).len(), report.value("other").is_none()), (ran, true));
        let value = report.value("s").unwrap();
        assert_eq!(value.field("sizes").unwrap().to_data::<Vec<u8>>().unwrap(), [3, 4]);
        let land = value.field("land").unwrap();
        assert_eq!(land.to_mask().unwrap(), Grid { width: 3, height: 2, values: vec![true; 6] });
        assert_eq!(land.to_labels().unwrap_err().code, "RECIPE_ARGUMENT");
    }
    assert_eq!(cached.keep_value("t").build().diagnostics[0].code, "USAGE_STEP");
}

#[test]
fn masks_labels_heights_and_shapes_pass_to_a_module_and_back() {
    let module = Module::new("mine", "1")
        .function("count(width)", |call| {
            Value::labels(&Grid { width: call.argument()?, height: 2, values: (0..6).collect() })
        })
        .function("mask(mask)", |call| Value::mask(&call.mask()?))
        .function("labels(labels)", |call| Value::labels(&call.labels()?))
        .function("heights(heights)", |call| Value::heights(&call.heights()?))
        .function("shapes(shapes)", |call| Value::shapes(&call.shapes()?));
    let recipe = r#"local mine, expect = require "mine", require "expect"
        step("s", function()
          local labels = mine.count(3)
          local mask = labels:select { 1, 5 }
          local heights = mask:distance "flat"
          expect.equal({ labels:get(2, 0), labels:get(0, 1) }, { 2, 3 })
          expect.equal(mine.labels(labels), labels)
          expect.equal(mine.mask(mask), mask)
          expect.equal(mine.heights(heights), heights)
          expect.error("has 6 values", mine.count, 4)
          expect.error("a value of type Mask", mine.mask, labels)
          return { heights = heights, shapes = mine.shapes(labels:trace()) }
        end)"#;
    let project = Project::new();
    let report = host(&project, recipe).module(module).keep_value("s").build();
    built(&report);
    let value = report.value("s").unwrap();
    assert_eq!(value.field("heights").unwrap().to_heights().unwrap().values[..3], [1.0, 0.0, 1.0]);
    let shapes = value.field("shapes").unwrap().to_shapes().unwrap();
    let last = &shapes.list[4];
    assert_eq!((shapes.list.len(), shapes.aspect, last.kind), (5, 1.5, ShapeKind::Area));
    assert_eq!(last.properties["label"], Property::Number(5.0));
    assert!(last.parts[0].contains(&[180.0, -90.0]), "{last:?}");
}

/// Builds one small world for each game, and copies the mods to where no build would replace them.
fn mods() -> Project {
    let project = Project::new();
    let recipe = r#"local export = require "export"
        local world = require("world").declare {
          width = 256, height = 256, provinces = { land_pixels = 400, sea_pixels = 2500 },
          countries = { { tag = "NRD", name = "Nordmark" }, { tag = "OST", name = "Ostmarch" } },
        }
        export.hoi4 { world = world, name = "Small", folder = "hoi4" }
        export.eu4 { world = world, name = "Small", folder = "eu4" }"#;
    project.write("r.lua", recipe).run(&["r.lua"]).ok();
    for (path, bytes) in project.tree("build/r") {
        project.write(&path, bytes);
    }
    project
}

#[test]
fn a_mod_is_loaded_checked_and_rewritten_without_lua() {
    let project = mods();
    let hoi4 = Mod::open(project.path("hoi4")).unwrap();
    let map = hoi4.load().unwrap();
    assert_eq!((hoi4.game(), map.size()), ("hoi4", Some((256, 256))));
    let state = &map.records("state").unwrap()[0];
    let catalog = project.run(&["eval", "hoi4", "map:states()[1]"]).ok().json["value"].clone();
    assert_eq!(state.value("owner"), catalog["owner"].as_str());
    assert_eq!(state.value("manpower").unwrap(), catalog["manpower"].to_string());
    assert!(!state.members.is_empty() && !state.name.is_empty());
    assert_eq!(map.at(0, 0).unwrap().value("type"), Some("sea"));
    assert!(map.at(256, 0).is_none() && map.records("area").is_err());
    assert!(!hoi4.check().unwrap().iter().any(|finding| finding.is_error()));

    let request = r#"{"operations": [{"id": "a", "kind": "update_state", "stateId": 1, "changes": {"manpower": 1234}}]}"#;
    let before = project.tree("hoi4");
    let plan = hoi4.plan(request);
    assert!(plan.ok && project.tree("hoi4") == before, "{plan:?}");
    let rewrite = hoi4.rewrite(request);
    assert_eq!((rewrite.ok, rewrite.files.len(), &rewrite.meaning), (true, 1, &plan.meaning));
    assert_eq!(hoi4.load().unwrap().records("state").unwrap()[0].value("manpower"), Some("1234"));
    project.run(&["undo", "hoi4"]).ok();
    assert!(project.tree("hoi4") == before);
    let refused = Mod::open(project.path("build/r/hoi4")).unwrap().rewrite(request);
    assert_eq!((refused.ok, &*refused.diagnostics[0].code), (false, "OUTPUT_BUILT"));
    assert!(!hoi4.rewrite("{").ok);

    let eu4 = Mod::open(project.path("eu4")).unwrap();
    let map = eu4.load().unwrap();
    let provinces = map.records("province").unwrap();
    assert!(provinces.iter().any(|province| province.value("owner") == Some("NRD")));
    assert!(!map.records("area").unwrap()[0].members.is_empty());
    std::fs::remove_file(project.path("eu4/map/provinces.bmp")).unwrap();
    assert_ne!(eu4.check().unwrap().len(), 0);
    assert_eq!(Mod::open(project.path("world-lock")).err().unwrap().code, "USAGE_GAME");
}

#[test]
fn an_icbm_mod_is_loaded_and_rewritten_without_lua() {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "map"]).ok();
    project.edit("map/build.lua", "width = 4096", "width = 512");
    project.run(&["map"]).ok();
    for (path, bytes) in project.tree("build/map") {
        project.write(&format!("mod/{path}"), bytes);
    }
    let icbm = Mod::open(project.path("mod")).unwrap();
    let cities = || icbm.load().unwrap().records("city").unwrap().len();
    let (before, files) = (cities(), project.tree("mod"));
    assert!(!icbm.check().unwrap().iter().any(|finding| finding.is_error()));
    let remove = |name: &str| format!(r#"{{"kind": "remove_city", "name": "{name}"}}"#);
    let request =
        |operations: &[String]| format!(r#"{{"operations": [{}]}}"#, operations.join(","));
    assert!(!icbm.rewrite(&request(&[remove("Icewick"), remove("Nowhere")])).ok);
    assert!(icbm.plan(&request(&[remove("Icewick")])).ok && project.tree("mod") == files);
    let rewrite = icbm.rewrite(&request(&[remove("Icewick")]));
    assert!(rewrite.ok && !rewrite.files.is_empty(), "{rewrite:?}");
    assert_eq!(cities(), before - 1);
    let run = project.run(&["eval", "mod", "#map:cities()"]).ok();
    assert_eq!(run.json["value"], before - 1);
}
