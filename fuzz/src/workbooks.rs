//! `.xlsx` and `.ods` files.

use std::io::{Cursor, Write};

use crate::files::{Source, Table};
use crate::general::check_table;

/// An archive without compression. Random bytes would hardly ever get past an archive's checksums.
fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(name, stored).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn xlsx(rows: &[u8]) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            "<Relationships><Relationship Id='a' Type='{kind}' Target='{target}'/></Relationships>"
        )
    };
    let links = [link("officeDocument", "xl/workbook.xml"), link("worksheet", "worksheets/a.xml")];
    archive(&[
        ("_rels/.rels", links[0].as_bytes()),
        ("xl/_rels/workbook.xml.rels", links[1].as_bytes()),
        ("xl/workbook.xml", b"<workbook><sheets><sheet name='A' r:id='a'/></sheets></workbook>"),
        (
            "xl/worksheets/a.xml",
            &[b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"].concat(),
        ),
    ])
}

fn ods(rows: &[u8]) -> Vec<u8> {
    archive(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b""),
        ("content.xml", &[b"<table:table table:name='A'>", rows, b"</table:table>"].concat()),
    ])
}

/// A text in a cell reads back alike from both formats.
fn round_trip(text: &str) {
    let text = format!("a{}z", text.replace(char::is_control, "").replace("_x", ""));
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;");
    let rows = |before: &str, after: &str| format!("{before}name{after}{before}{escaped}{after}");
    let cell = "<table:table-row><table:table-cell office:value-type='string'><text:p>";
    for workbook in [
        xlsx(rows("<row><c t='inlineStr'><is><t>", "</t></is></c></row>").as_bytes()),
        ods(rows(cell, "</text:p></table:table-cell></table:table-row>").as_bytes()),
    ] {
        let table = Table::from_workbook(&workbook, "a.xlsx", None, &["name"]).unwrap();
        assert_eq!(table.rows[0][0].to_string(), text);
    }
}

/// A whole workbook, the members of one, the rows of a sheet, or the text of a cell.
pub fn workbooks(bytes: &[u8]) {
    let workbook = match bytes {
        [b'P', b'K', ..] => bytes.to_vec(),
        [b'<', b'r', ..] => xlsx(bytes),
        [b'<', ..] => ods(bytes),
        [b'\n', ..] => {
            let files = crate::unbundle(bytes);
            let Ok(entries) = files.walk("") else { return };
            let read = |path: &str| files.read(path).unwrap().unwrap_or_default();
            let members = Vec::from_iter(entries.iter().map(|it| (&*it.path, read(&it.path))));
            archive(&Vec::from_iter(members.iter().map(|(name, bytes)| (*name, &bytes[..]))))
        }
        _ => return round_trip(&String::from_utf8_lossy(bytes)),
    };
    Table::from_workbook(&workbook, "a.xlsx", None, &["id", "name"]).iter().for_each(check_table);
    Table::all_in_workbook(&workbook, "a.xlsx", "id").iter().flatten().for_each(check_table);
}
