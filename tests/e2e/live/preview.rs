//! `--serve` in a real browser.

use serde_json::Value;

use super::Running;
use crate::browser::Browser;
use crate::support::Project;

#[test]
fn a_saved_source_shows_in_place_and_so_does_a_failure() {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "map"]).ok();
    project.edit("map/build.lua", "width = 4096", "width = 1024");
    let running = Running::start(project.command(&["map", "--watch", "--serve"]));
    let Some(mut browser) = Browser::visit(&running.url()) else { return };
    assert_eq!(browser.text("h1"), "My Map");
    assert!(browser.text("#legend").contains("Western League"));
    browser.click("#layers button", "Regions");
    browser.click("#overlays button", "Names");
    browser.press(&["/", "o", "a", "s", "Enter", "Escape", "ArrowLeft", "+"]);
    let session = "(({ view, layer, overlays }) => JSON.stringify([Object.values(view).map(n => n.toFixed(5)), layer, [...overlays]]))\
        ($page.defaultView.saveSession())";
    let before = browser.eval(session);
    browser.eval("window.isSamePage = true");

    let cities = project.read("map/SRC/cities.csv");
    let row = cities.lines().find(|line| line.starts_with("Oasis")).unwrap();
    project.edit(
        "map/SRC/cities.csv",
        row,
        &row.replacen(row.split(',').nth(1).unwrap(), "987654", 1),
    );
    browser.wait("$page.getElementById('record').innerText.includes('987,654')");
    assert_eq!(browser.text("#record h3"), "Oasis");
    assert_eq!(browser.eval(session), before);

    // Typing goes on in the next version of the page.
    browser.press(&["/", "n", "o"]);
    browser.eval("$page.isOld = true");
    project.edit("map/SRC/cities.csv", "987654", "987655");
    browser.wait("!$page.isOld");
    browser.press(&["r", "f"]);
    assert_eq!(browser.eval("$page.getElementById('search').value"), "norf");

    project.edit("map/build.lua", "map:publish()", "error '<b>Oops</b>'");
    browser.wait("!document.getElementById('report').hidden");
    let report = browser.text("#report");
    assert!(report.contains("<b>Oops</b>") && report.contains("build.lua:"), "{report}");
    let folder = browser.eval("JSON.parse(document.getElementById('data').textContent).folder");
    assert!(std::path::Path::new(folder.as_str().unwrap()).join("build.lua").is_file());
    assert_eq!(browser.text("#record h3"), "Oasis");
    project.edit("map/build.lua", "error '<b>Oops</b>'", "map:publish()");
    browser.wait("document.getElementById('report').hidden");

    assert_eq!(browser.eval("window.isSamePage"), true);
    assert_eq!(browser.mishaps, [] as [Value; 0]);
    drop(running);
    browser.wait("document.getElementById('status').innerText.includes('stopped')");
}

#[test]
fn each_games_starter_is_shown() {
    for (game, kind) in [("icbm", "regions"), ("eu4", "provinces"), ("hoi4", "states")] {
        let project = Project::new();
        project.run(&["init", &format!("{game}-painted"), "map"]).ok();
        let running = Running::start(project.command(&["map", "--serve"]));
        let Some(mut browser) = Browser::visit(&running.url()) else { return };
        let summary = browser.text("#summary").replace('\u{a0}', " ");
        assert!(summary.contains(kind) && !summary.contains(&format!(" 0 {kind}")), "{summary}");
        assert_eq!(browser.mishaps, [] as [Value; 0]);
    }
}
