//! The preview's tab of steps, in a real browser.

use serde_json::Value;

use super::Running;
use crate::browser::Browser;
use crate::support::Project;

#[test]
fn a_step_is_drawn_and_follows_the_builds() {
    let project = Project::new();
    let recipe = r#"local land = step("land", function() return require("mask").new(16, 8) end)
        step("<b>size</b>", { land }, function(mask) return { wide = mask.width } end)"#;
    project.write("r.lua", recipe);
    let running = Running::start(project.command(&["r.lua", "--serve"]));
    let Some(mut browser) = Browser::load(&running.url()) else { return };
    browser.wait("document.getElementById('tabs')?.innerText.includes('Steps')");
    browser.eval("document.querySelector('#tabs button:last-child').click()");
    browser.wait("$page?.querySelectorAll('#step-list button').length == 2");
    browser.eval("$page.querySelector('#step-list button:last-child').click()");
    browser.wait("$page.querySelector('pre')?.innerText == '{ wide = 16 }'");
    assert_eq!(browser.text("h3"), "<b>size</b>");
    browser.eval("$page.querySelector('.chips button').click()");
    browser.wait("$page.querySelector('img')?.naturalWidth == 16");
    project.edit("r.lua", "new(16", "new(32");
    browser.wait("$page.querySelector('img')?.naturalWidth == 32");
    project.edit("r.lua", "new(32", "new(0");
    browser.wait("$page.querySelector('.note')?.innerText.includes('PICTURE_SIZE')");
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}
