//! What happens to a build that is under way: it is cancelled, or its sources change.

use icbm_run::{Cache, Cancel, Event, Host, Status};

use super::project;
use crate::support::Project;

fn host(project: &Project) -> Host {
    Host::new(project.path("r.lua"), project.path("out"))
        .cache(Cache::new(project.path("../cache")))
}

#[test]
fn a_cancelled_build_publishes_nothing_and_keeps_what_it_finished() {
    let project = project(
        "local a = step('a', function() out.write('a', 'a') end)
        local b = step('b', { a }, function() while option('spin', true) do pcall(error) end end)
        step('c', { b }, function() end)",
    );
    let cancel = Cancel::new();
    let stopping = host(&project).cancel_with(cancel.clone()).on_event(move |event| {
        if matches!(event, Event::Started("b")) {
            cancel.cancel();
        }
    });
    let report = stopping.build();
    let statuses =
        |report: &icbm_run::Report| Vec::from_iter(report.steps.iter().map(|step| step.status));
    assert_eq!(statuses(&report), [Status::Built, Status::Skipped, Status::Skipped]);
    assert_eq!(Vec::from_iter(report.diagnostics.iter().map(|error| &*error.code)), ["CANCELLED"]);
    assert!(!report.ok && project.tree("out").is_empty());

    let report = host(&project).set("spin", "false").build();
    assert_eq!(statuses(&report), [Status::Cached, Status::Built, Status::Built]);
}

#[test]
fn a_source_that_changes_between_two_readers_is_never_mixed() {
    let project = project(
        "local a = step('a', function() return fs.read('x') end)
        step('b', { a }, function(first) out.write('both', first .. select(2, pcall(fs.read, 'x'))) end)",
    );
    let source = project.write("x", "1").path("x");
    let saving = host(&project).on_event(move |event| {
        if matches!(event, Event::Started("b")) {
            std::fs::write(&source, "2").unwrap();
        }
    });
    assert_eq!(saving.build().diagnostics[0].code, "SOURCE_CHANGED");
    assert!(project.tree("out").is_empty());
    assert!(host(&project).build().ok);
    assert_eq!(project.read("out/both"), "22");
}
