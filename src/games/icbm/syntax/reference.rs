//! Tests of the keyword table, and the reference page that is made from it.

use std::fmt::Write;

use super::table::{Format, Keyword, Kind, Trait};
use super::{Document, Page, settings};
use crate::files::{Encoding, Text};

const INTRODUCTION: &str = "\
# ICBM keywords

Every keyword that icbm-run reads in the text files of an ICBM: Escalation map. This page is generated
from `src/games/icbm/syntax/keywords.table`; `UPDATE_DOCS=1 cargo test reference` refreshes it.

In a file, letter case and line breaks do not matter, and `//` and `/* */` make comments. A keyword
marked `·` is a part of the one above it with fewer dots, and must follow it. `[x]` may be left out.
Colours are `\"RRGGBB\"`, `\"RRGGBBAA\"`, `#RRGGBB`, `RGB r g b` or `RGBA r g b a`.

## Keywords as settings

Recipes write these files from tables, and read them as tables. Keys are the keywords, in any letter
case, with `_` for a space or between words. Keywords are written in the order of this page, which is
the order that the map list and the multiplayer check need.

| Setting | Writes |
|---|---|
| `peace_timer = 36000` | `PeaceTimer 36000` |
| `ai_disabled = true` | `AIDisabled` |
| `landing_pairs = { value = \"a.bin\", generate = true }` | `LandingPairs \"a.bin\" generate` |
| `default_enemy = { { \"A\", \"B\" }, { \"B\", \"A\" } }` | two `DefaultEnemy` lines |
| `name = { idx = \"Earth\", GER = \"Erde\" }` | two `Name` lines, the fallback first |

A string cannot hold `\"`, `\\` or a control character, and a city's name cannot hold `;` either.
";

const CITY_LIST: &str = "
## The city list

One city to a line, with `;` between the fields.

| Line | Meaning |
|---|---|
| `Absolute` | First line: positions are map coordinates, `x;y`, each from 0 to 1. Without it they are `DD MM SS N;DDD MM SS E`. |
| `WithInitial` | Each city's line starts with its population at the start of the game. |
| `Name;population;x;y` | A city. |
| `Images \"folder\"` | Pictures for the city above. |
| `stat`, `OccupiedSince`, `captured`, `OriginalOwner`, `InRangeOfCheckedMissile` | State of the city above, in a saved game. |
| `END` | Ends the list. |
";

fn write_rows(page: &mut String, keyword: &Keyword, depth: usize) {
    let arguments = keyword.parameters.iter().filter(|p| p.kind != Kind::Rest).map(|parameter| {
        let name = format!("{:?}", parameter.kind).to_lowercase();
        let limits = parameter.limits().map(|limits| format!(" ({limits})")).unwrap_or_default();
        match (parameter.repeats, parameter.optional) {
            (true, _) => format!("{name}{limits}…"),
            (_, true) => format!("[{name}{limits}]"),
            _ => name + &limits,
        }
    });
    let mut meaning = keyword.meaning.to_owned();
    for (quality, note) in [
        (Trait::Required, " Required."),
        (Trait::Many, " Repeatable."),
        (Trait::Ordered, " Its parts keep this order."),
        (Trait::Cheats, " Needs the Cheats build."),
        (Trait::Ignored, " Has no effect."),
    ] {
        meaning += if keyword.is(quality) { note } else { "" };
    }
    meaning.extend(keyword.parts_of.map(|other| format!(" Has the parts of `{other}`.")));
    let (dots, arguments) = ("· ".repeat(depth), arguments.collect::<Vec<_>>().join(", "));
    writeln!(page, "| {dots}`{}` | {arguments} | {} | {meaning} |", keyword.name, keyword.default)
        .unwrap();
    if keyword.parts_of.is_none() {
        keyword.parts.iter().for_each(|part| write_rows(page, part, depth + 1));
    }
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for root in Format::ALL.map(Format::root) {
        page += &format!("\n## {}\n", root.meaning);
        for section in root.parts.chunk_by(|a, b| a.section == b.section) {
            if !section[0].section.is_empty() {
                page += &format!("\n### {}\n", section[0].section);
            }
            page += "\n| Keyword | Arguments | Default | Meaning |\n|---|---|---|---|\n";
            section.iter().for_each(|keyword| write_rows(&mut page, keyword, 0));
        }
    }
    page + CITY_LIST
}

/// Fails unless a page in docs/reference has this text. With `UPDATE_DOCS` set, it writes the page first.
pub(crate) fn expect_page(name: &str, page: &str) {
    let path = format!("{}/docs/reference/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        crate::files::write_atomic(path.as_ref(), page.as_bytes()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run with UPDATE_DOCS=1");
}

#[test]
fn the_reference_page_is_current() {
    expect_page("icbm-keywords.md", &page());
}

fn document(format: Format, text: &str) -> Document {
    Document::new(format, Page::new("test", Text::new(text, Encoding::Utf8, false)))
}

/// The samples follow the game's manual and use each keyword once. A keyword missing from the table
/// is then a parse error, and one missing from the manual shows up as unused.
#[test]
fn the_table_and_the_samples_have_the_same_keywords() {
    fn names(keyword: &Keyword, above: &str, into: &mut Vec<String>) {
        for part in keyword.parts.iter().filter(|_| keyword.parts_of.is_none()) {
            into.push(format!("{above}/{}", part.name));
            names(part, &format!("{above}/{}", part.name), into);
        }
    }
    fn used(item: super::Item, above: &str, into: &mut Vec<String>) {
        for part in item.parts() {
            into.push(format!("{above}/{}", part.name()));
            used(part, &format!("{above}/{}", part.name()), into);
        }
    }
    let (mut known, mut seen) = (Vec::new(), Vec::new());
    Format::ALL.iter().for_each(|format| names(format.root(), format.root().name, &mut known));
    for sample in include_str!("every_keyword.txt").split("\n=== ").skip(1) {
        let (name, text) = sample.split_once('\n').unwrap();
        let format = Format::ALL.into_iter().find(|format| format.root().name == name).unwrap();
        let document = document(format, text);
        assert_eq!(document.faults().collect::<Vec<_>>(), []);
        used(document.root(), name, &mut seen);
    }
    known.retain(|name| !seen.contains(name));
    assert_eq!(known, [""; 0]);
}

#[test]
fn settings_that_are_read_write_the_same_file_again() {
    let sample = include_str!("every_keyword.txt").split("\n=== map\n").nth(1).unwrap();
    let read = |text: &str| settings::read_items(document(Format::Map, text).root().parts());
    let first = read(sample);
    let written = settings::write_file(Format::Map, &first.clone().into()).unwrap();
    assert!(written.starts_with("MAP\n\nName idx \"Two Shores\"\nName ger"), "{written}");
    assert_eq!(read(&written), first);
}

#[test]
fn settings_that_a_file_cannot_hold_are_refused() {
    let error = |settings| settings::write_file(Format::Map, &settings).unwrap_err();
    let misspelt = error(serde_json::json!({ "peace_timr": 1 }));
    assert_eq!(misspelt.remedy.unwrap(), "did you mean `PeaceTimer`?");
    assert_eq!(
        error(serde_json::json!({ "rename": [] })).remedy.unwrap(),
        "put it inside `Cities`"
    );
    assert_eq!(error(serde_json::json!({ "name": "a\" END" })).code, "ICBM_NAME_UNWRITABLE");
    for bad in [
        serde_json::json!({ "scoring_mode": 7 }),
        serde_json::json!({ "restrictions": { "min_scale": 1 } }),
        serde_json::json!({ "peace_timer": 1, "PeaceTimer": 2 }),
        serde_json::json!({ "ownership_overlay_alpha": 256 }),
        serde_json::json!({ "water_map": { "generate_from": "a.png" } }),
    ] {
        assert_eq!(error(bad).code, "ICBM_SETTING");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_damaged_file_is_read_to_its_end(start in 0..4000usize, cut in 0..300usize, put in "[\"/*;é( \n0A]{0,4}") {
        let mut text = include_str!("every_keyword.txt").to_owned();
        text.replace_range(start..start + cut, &put);
        for format in Format::ALL {
            assert!(document(format, &text).faults().all(|fault| fault.line.is_some()));
        }
    }
}
