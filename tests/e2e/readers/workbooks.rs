//! Tables in `.xlsx` and `.ods` files.

use serde_json::json;

use super::*;
use crate::hoi4::world::{World, state};
use crate::workbook::{self, Sheet};

const FILES: [&str; 2] = ["a.xlsx", "a.ods"];
const COLUMNS: &str = "{ name = 'text', owner = 'optional text', people = 'optional number' }";

/// A project with the same sheets in both formats.
fn saved(sheets: &[Sheet]) -> Project {
    let project = Project::new();
    project.write(FILES[0], workbook::xlsx(sheets)).write(FILES[1], workbook::ods(sheets));
    project
}

fn load(path: &str) -> String {
    format!("require('tables').load('{path}', {COLUMNS})")
}

#[test]
fn a_sheet_gives_what_the_spreadsheet_shows() {
    let towns = "\n|Towns of 1936\n\n|Name|Owner|People|Seen\n|Åby|SWE|1.234|DATE\n|1848|^|=110.00000000000001|#N/A\n\n|Mill||3||a note\n|||||another";
    let project = saved(&[("Notes", "Ask Anna"), ("-Old", "name\nGone"), ("Towns", towns)]);
    let rows = json!([
        { "name": "Åby", "owner": "SWE", "people": 1.234 },
        { "name": "1848", "owner": "SWE", "people": 110 },
        { "name": "Mill", "people": 3 },
    ]);
    for file in FILES {
        for path in [file.to_owned(), format!("{file}#towns")] {
            assert_eq!(
                value(&project, &format!("{{ {} }}", load(&path))),
                json!([rows, [5, 6, 8]])
            );
        }
        let hidden = value(&project, &format!("({})", load(&format!("{file}#Old"))));
        assert_eq!(hidden, json!([{ "name": "Gone" }]));
        let whole = format!("assert(require('tables').load('{file}#Towns')[2].People == '110')");
        assert_eq!(step(&project, &whole).ok().finding("TABLE_VALUE")["severity"], "warning");
    }
}

#[test]
fn a_wrong_cell_is_refused_with_its_sheet_and_row() {
    for (row, words) in [
        ("DATE|1", "cell A3 has become a date or a time: `2024-05-01`"),
        ("Mill|#N/A", "cell B3 has the error `#N/A`"),
        ("Mill|=", "cell B3 has a formula that was saved without its result"),
        ("Mill|many", "is not a number"),
    ] {
        let project = saved(&[("My towns", format!("name|people\nÅby|1\n{row}").as_str())]);
        for file in FILES {
            let run = step(&project, &load(file));
            assert_refused(&run, "TABLE_VALUE", words);
            let found = run.finding("TABLE_VALUE");
            assert_eq!(
                (&found["file"], &found["line"]),
                (&json!(format!("{file}#My towns")), &json!(3))
            );
            assert!(
                run.stderr.contains(&format!("{file}, sheet My towns, row 3")),
                "{}",
                run.stderr
            );
        }
    }
}

#[test]
fn the_sheet_is_never_guessed() {
    let project = saved(&[("Towns", "name|people\nA|1"), ("Backup", "name\nB")]);
    for file in FILES {
        assert_refused(&step(&project, &load(file)), "TABLE_SHEET", "`Towns` and `Backup`");
        let run = step(&project, &load(&format!("{file}#Twons")));
        assert_eq!(run.finding("TABLE_SHEET")["remedy"], "did you mean `Towns`?");
    }
}

#[test]
fn a_damaged_sparse_or_huge_workbook_is_refused() {
    let project = Project::new();
    let refused = |bytes: &[u8], code: &str, words: &str| {
        assert_refused(&step(project.write("a.xlsx", bytes), &load("a.xlsx")), code, words);
    };
    let sound = workbook::xlsx(&[("A", "name\nB")]);
    refused(&sound[..sound.len() / 2], "TABLE_FORMAT", "cannot be read");
    refused(&workbook::zip(&[("word/document.xml", "")]), "TABLE_FORMAT", "cannot be read");
    refused(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "TABLE_FORMAT", "password");
    let far = "<sheetData><row><c r='A1'><v>1</v></c></row><row><c r='XFD1048576'><v>1</v></c></row></sheetData>";
    refused(&workbook::xlsx_of_xml(&[("A", far.to_owned())]), "LIMIT_WORKBOOK", "XFD1048576");
    for (rows, text, words) in
        [(1_000_000, "a", "CV1000000"), (10_000, "<text:s text:c='30000'/>", "MiB")]
    {
        let repeated = format!(
            "<table:table-row table:number-rows-repeated='{rows}'><table:table-cell table:number-columns-repeated='100' \
             office:value-type='string'><text:p>{text}</text:p></table:table-cell></table:table-row>"
        );
        refused(&workbook::ods_of_xml(&[("A", repeated)]), "LIMIT_WORKBOOK", words);
    }
}

#[test]
fn an_error_that_is_stored_as_zero_is_not_read_as_a_number() {
    let project = Project::new();
    project.write(
        "r.lua",
        "step('t', function() return (require('tables').load('a.ods', { a = 'number' })) end)",
    );
    let show = |text: &str| {
        let rows = format!(
            "<table:table-row><table:table-cell office:value-type='string'><text:p>a</text:p></table:table-cell></table:table-row>\
             <table:table-row><table:table-cell table:formula='of:=[.B2]' office:value-type='float' office:value='0'>\
             <office:annotation><text:p>#TODO</text:p></office:annotation><text:p>{text}</text:p></table:table-cell></table:table-row>"
        );
        project.write("a.ods", workbook::ods_of_xml(&[("A", rows)])).run(&["show", "r.lua", "t"])
    };
    assert_eq!(show("0.00").ok().json["value"][0]["a"].as_f64(), Some(0.0));
    for error in ["#DIV/0!", "Err:502"] {
        let message = format!("`a` in the cell A2 has the error `{error}`");
        let run = show(error);
        assert!(run.finding("TABLE_VALUE")["message"].as_str().unwrap().contains(&message));
    }
}

#[test]
fn a_drawing_is_no_part_of_the_cell_that_it_is_anchored_to() {
    let row = |inside: &str| {
        format!(
            "<table:table-row><table:table-cell office:value-type='string'>{inside}</table:table-cell></table:table-row>"
        )
    };
    let text_box = "<draw:frame draw:name='a > b/>'><draw:text-box><text:p>Check</text:p></draw:text-box></draw:frame>";
    let group = "<draw:g><draw:line/><draw:custom-shape><text:p>Arrow</text:p></draw:custom-shape></draw:g>";
    let rows = [
        row(&format!("<text:p>name</text:p>{text_box}")),
        row(&format!("{group}<text:p>Oslo</text:p>")),
        row(&format!("<draw:line/><text:p>Bergen</text:p>{text_box}")),
    ];
    let project = Project::new();
    project.write("a.ods", workbook::ods_of_xml(&[("A", rows.concat())]));
    assert_eq!(
        value(&project, "(require('tables').load('a.ods'))"),
        json!([{ "name": "Oslo" }, { "name": "Bergen" }])
    );
}

#[test]
fn states_are_imported_from_a_sheet() {
    let project = World::new().project();
    let sheets =
        [("Good", "id|manpower|resource:oil\n1|=1500|2.125"), ("Half", "id|manpower\n\n1|1.125")];
    project.write("a.xlsx", workbook::xlsx(&sheets));
    let import = |file: &str| rewrite(&project, json!({ "kind": "import_states", "file": file }));
    let refused = import("a.xlsx#Half");
    assert_refused(&refused, "TABLE_VALUE", "not a whole number");
    assert_eq!(refused.finding("TABLE_VALUE")["file"], "a.xlsx#Half");
    import("a.xlsx#Good").ok();
    let text = project.read(&format!("mod/{}", state(1)));
    assert!(text.contains("manpower = 1500") && text.contains("oil = 2.125"), "{text}");
}

#[test]
fn an_icbm_map_takes_its_regions_and_cities_from_one_workbook() {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "."]).ok();
    project.run(&["build.lua", "--out", "csv"]).ok();
    let texts = ["regions", "cities"]
        .map(|name| project.read(&format!("SRC/{name}.csv")).replace(',', "|"));
    project.write(
        "SRC/all.ods",
        workbook::ods(&[("regions", texts[0].as_str()), ("cities", texts[1].as_str())]),
    );
    for name in ["regions", "cities"] {
        project.edit(
            "build.lua",
            &format!("\"SRC/{name}.csv\""),
            &format!("\"SRC/all.ods#{name}\""),
        );
    }
    project.run(&["build.lua", "--out", "ods"]).ok();
    assert!(project.tree("csv") == project.tree("ods"));
}

#[test]
fn the_command_places_never_writes_over_a_workbook() {
    let project = Project::new();
    let bytes = workbook::xlsx(&[("A", "kind")]);
    project.write("build.lua", "").write("a.xlsx", &bytes).write("misnamed.csv", &bytes);
    let before = project.tree("");
    for file in ["a.xlsx", "misnamed.csv", "new.ods"] {
        let run = project.run(&["places", "build.lua", "--to", file, "--force"]);
        assert!(run.finding("USAGE_PLACES")["message"].as_str().unwrap().contains("workbook"));
    }
    assert!(project.tree("") == before);
}
