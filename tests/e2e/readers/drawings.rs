//! A drawing's land is what it shows, to a mask and to a world alike.

use serde_json::json;

use super::{assert_refused, step, value};
use crate::support::Project;

const SEA: &str = "<rect width='160' height='80'/>";
/// Covers the first three of the six places.
const WEST: &str = "M20 20H80V60H20Z";

/// A row of `#` for land and `.` for water, at x = 30, 50, 70, 90, 110 and 130 halfway down.
const ROWS: &str = "(function()
  local outlines = require('icbm.core').load_outlines('a.svg')
  local rows = {}
  for number, mask in ipairs { outlines:land(160), require('shapes').load_land('a.svg'):fill(160, 80) } do
    rows[number] = ''
    for x = 30, 130, 20 do rows[number] = rows[number] .. (mask:get(x, 40) and '#' or '.') end
  end
  return rows
end)()";

fn write(project: &Project, body: &str) {
    let body = body.replace("SEA", SEA).replace("WEST", WEST);
    project.write(
        "a.svg",
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='160' height='80'>{body}</svg>"),
    );
}

#[test]
fn fills_order_rules_and_lines_count() {
    let project = Project::new();
    for (row, body) in [
        (
            "###...",
            "SEA<path fill='white' d='WEST'/><path fill='none' stroke='red' d='M100 20L110 70L125 20'/>",
        ),
        ("###...", "<rect x='-3' y='-2' width='170' height='85'/><path fill='white' d='WEST'/>"),
        ("###...", "SEA<path fill='white' d='WEST'/><circle cx='110' cy='40' r='9' fill='red'/>"),
        ("#####.", "SEA<path fill='white' d='WEST'/><path fill='white' d='M60 30H120V50H60Z'/>"),
        ("#####.", "<path fill='white' d='WEST'/><path fill='white' d='M60 30H120V50H60Z'/>"),
        ("##....", "SEA<path fill='white' d='WEST'/><path d='M60 30H120V50H60Z'/>"),
        ("###...", "SEA<path d='M60 30H120V50H60Z'/><path fill='white' d='WEST'/>"),
        ("###...", "SEA<path fill='white' d='WESTM40 30H60V50H40Z'/>"),
        ("#.#...", "SEA<path fill='white' d='WESTM40 30V50H60V30Z'/>"),
        ("#.#...", "SEA<path fill='white' fill-rule='evenodd' d='WESTM40 30H60V50H40Z'/>"),
        (
            "#.###.",
            "SEA<path fill='white' d='WEST'/><path stroke='black' stroke-width='6' d='M50 0V80'/><path stroke='white' stroke-width='6' d='M80 40H120'/>",
        ),
        (
            "###...",
            "SEA<path fill='white' d='WEST'/><path fill='white' opacity='0.2' d='M100 30H120V50H100Z'/>",
        ),
        (
            ".##...",
            "SEA<clipPath id='c'><rect x='20' width='60' height='80'/></clipPath><g transform='translate(20)' clip-path='url(#c)'><path fill='white' d='M0 20H60V60H0Z'/></g>",
        ),
        (
            "###.#.",
            "SEA<path id='a' fill='white' d='WEST'/><use href='#a' transform='translate(100) scale(0.2 1)'/>",
        ),
        (
            "#.#...",
            "<rect width='160' height='80' fill='navy'/><path fill='green' d='WEST'/><circle cx='50' cy='40' r='9' fill='navy'/>",
        ),
        ("###...", "<rect width='160' height='80' fill='white'/><path fill='green' d='WEST'/>"),
        ("...###", "<rect width='160' height='80' fill='white'/><path d='WEST'/>"),
        ("#.#...", "<path fill='white' d='WEST'/><circle cx='50' cy='40' r='9'/>"),
        (
            "#.##.#",
            "<path fill='green' d='WEST'/><path fill='navy' d='M80 20H100V60H80Z'/><circle cx='50' cy='40' r='9' fill='white'/><circle cx='130' cy='40' r='9' fill='white'/>",
        ),
        ("#.#...", "<path fill='green' d='WEST'/><circle cx='50' cy='40' r='9' fill='blue'/>"),
        (
            "#.#...",
            "<rect width='160' height='80' fill='navy'/><path fill='green' d='WEST'/><circle cx='50' cy='40' r='9' fill='skyblue'/>",
        ),
        ("...###", "<rect width='160' height='80' fill='green'/><path fill='blue' d='WEST'/>"),
        (
            "###...",
            "<rect width='160' height='80' fill='white'/><rect width='160' height='80' fill='blue'/><path fill='green' d='WEST'/>",
        ),
        ("######", "<path fill='white' d='M10 20H150V60H10Z'/>"),
        ("###...", "<path fill='none' stroke='black' d='WEST'/>"),
    ] {
        write(&project, body);
        assert_eq!(value(&project, ROWS), json!([row, row]), "{body}");
    }
    write(
        &project,
        "<mask id='m'><rect width='50' height='80' fill='white'/></mask><path id='fog' mask='url(#m)' d='WEST'/>",
    );
    assert_refused(&step(&project, ROWS), "SHAPES_FORMAT", "`fog` has a mask");
}

#[test]
fn a_shape_is_filled_by_its_rule_and_the_games_form_keeps_its_own() {
    let project = Project::new();
    let nested = format!("<path fill='white' d='{WEST}M40 30H60V50H40Z'/>");
    write(&project, &nested);
    assert_eq!(value(&project, "require('shapes').load('a.svg'):fill(160, 80):get(50, 40)"), true);
    project.edit("a.svg", "<svg ", "<svg fill='none' ");
    assert_eq!(value(&project, ROWS)[0], "#.#...");
}

#[test]
fn a_mask_in_the_games_form_gives_a_world_the_same_land() {
    let project = Project::new();
    // A polar cap, an island across the date line, and a lake that runs the same way as its island.
    let paths = "M10 70L50 66L90 72L130 68Z M140 20H175V50H140Z M145 30H155V40H145Z";
    // The two may differ in single pixels along the coasts, which are 300 pixels long.
    let compared = "(function()
      local outlines = require('icbm.core').load_outlines('a.svg'):land(160)
      local flat, differing = require('shapes').load_land('a.svg'):fill(160, 80), 0
      for y = 0, 79 do for x = 0, 159 do
        if flat:get(x, y) ~= outlines:get(x, y) then differing = differing + 1 end
      end end
      return { differing < 60, flat:get(80, 79), flat:get(5, 35), flat:get(150, 35) }
    end)()";
    for (comment, is_land) in [("", true), ("<!-- the outlines enclose water -->", false)] {
        let root = "<svg xmlns='http://www.w3.org/2000/svg' width='175' height='80' fill='none'>";
        project.write("a.svg", format!("{root}{comment}<path fill='white' d='{paths}'/></svg>"));
        assert_eq!(value(&project, compared), json!([true, is_land, is_land, !is_land]));
    }
}

#[test]
fn a_worlds_land_leaves_out_the_sea_and_the_lakes_of_its_drawing() {
    let project = Project::new();
    write(&project, "SEA<path fill='white' d='WEST'/><path d='M40 30H60V50H40Z'/>");
    let land =
        "require('world.sources').mask('land', 'a.svg', { width = 160, height = 80 }):count()";
    assert_eq!(value(&project, land), 60 * 40 - 20 * 20);
}
