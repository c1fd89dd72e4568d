//! Letters that the built-in font lacks.

use super::*;

/// A font whose one letter, 京, is a filled square.
const SQUARE: &[u8] = include_bytes!("square.ttf");

#[test]
fn a_users_font_draws_what_the_built_in_one_warns_about() {
    let project = Project::new();
    project.write("square.ttf", SQUARE).write("not.ttf", "a text");
    let draw = |call: &str| {
        let body = format!(
            "local map = require('image').new(200, 100, '808080')
            out.write('changed', tostring(20000 - {call}:select('808080'):count()))"
        );
        step(&project, &body)
    };
    let changed = || project.read("build/r/changed").parse::<u32>().unwrap();
    for call in [
        "map:text('A京', 9, 9, { FONT })",
        "map:legend({ { color = 'FF0000', text = 'A京' } }, { FONT })",
        "require('view').annotate(map, { captions = { { text = 'A京', at = { 0, 0 } } }, FONT })",
        "require('view').annotate(map, { cities = { { name = 'A京', lon = 0, lat = 0 } }, FONT })",
    ] {
        let warned = draw(&call.replace("FONT", "")).ok();
        assert!(warned.finding("FONT_LETTERS")["message"].as_str().unwrap().contains("A京"));
        assert!(faults(&draw(&call.replace("FONT", "font = 'square.ttf'")).ok()).is_empty());
        assert!(changed() > 100, "{call}");
    }
    draw("map:text('京', 10, 10, { size = 20, font = 'square.ttf' })").ok();
    assert_eq!(changed(), 16 * 16);
    assert_refused(&draw("map:text('A', 0, 0, { font = 'not.ttf' })"), "FONT_FORMAT", "not a font");
    // An outline of this variable font takes a value from an empty stack.
    project.write("damaged.otf", include_bytes!("damaged.otf"));
    let damaged = draw("map:text('Aé 8Ж中', 0, 0, { font = 'damaged.otf' })");
    assert_refused(&damaged, "FONT_FORMAT", "is damaged");
    assert!(!damaged.stderr.contains("panicked"), "{}", damaged.stderr);
}
