//! The embedding API, as a program outside the crate uses it.

#[path = "../../examples/hexholm/format.rs"]
mod hexholm;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use icbm_run::extension::{Class, Module, UserData, Value};
use icbm_run::{Cache, Cancel, Event, Host, Report, Status};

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
