//! Writes small workbooks for the tests.
//!
//! A sheet is given as lines of cells with `|` between them. Besides numbers and text, a cell may be
//! `=` and the result of a formula, `=` alone for a formula with no result, `#N/A`, `DATE`, or `^` for
//! a cell that is merged with the one above. A sheet whose name starts with `-` is hidden.

use std::io::{Cursor, Write};

pub type Sheet<'a> = (&'a str, &'a str);

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn cells(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split('|').collect()).collect()
}

/// How many cells below this one are merged with it.
fn merged_below(rows: &[Vec<&str>], row: usize, column: usize) -> usize {
    let below = rows[row + 1..].iter().take_while(|cells| cells.get(column) == Some(&"^"));
    if rows[row][column] == "^" { 0 } else { below.count() }
}

fn xlsx_sheet(text: &str) -> String {
    let (rows, mut data, mut merges) = (cells(text), String::new(), String::new());
    for (row, line) in rows.iter().enumerate() {
        data += &format!("<row r='{}'>", row + 1);
        for (column, &cell) in line.iter().enumerate() {
            let letter = char::from(b'A' + column as u8);
            let body = match cell {
                "" | "^" => ">".to_owned(),
                "DATE" => "s='1'><v>45413</v>".to_owned(),
                "#N/A" => "t='e'><f>NA()</f><v>#N/A</v>".to_owned(),
                _ if cell.starts_with('=') => format!("><f>1+1</f><v>{}</v>", &cell[1..]),
                _ if cell.parse::<f64>().is_ok() => format!("><v>{cell}</v>"),
                _ => format!("t='inlineStr'><is><t>{cell}</t></is>"),
            };
            data += &format!("<c r='{letter}{}' {body}</c>", row + 1);
            let below = merged_below(&rows, row, column);
            if below > 0 {
                let (first, last) = (row + 1, row + 1 + below);
                merges += &format!("<mergeCell ref='{letter}{first}:{letter}{last}'/>");
            }
        }
        data += "</row>";
    }
    format!("<sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells>")
}

/// An `.xlsx` file, from the name and the XML content of each sheet.
pub fn xlsx_of_xml(sheets: &[(&str, String)]) -> Vec<u8> {
    let link = |id: usize, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!("<Relationship Id='s{id}' Type='{kinds}/{kind}' Target='{target}'/>")
    };
    let (mut listed, mut links, mut files) = (String::new(), String::new(), Vec::new());
    for (id, (name, content)) in sheets.iter().enumerate() {
        let state = if name.starts_with('-') { "hidden" } else { "visible" };
        let name = name.trim_start_matches('-');
        listed += &format!("<sheet name='{name}' state='{state}' r:id='s{id}'/>");
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        files
            .push((format!("xl/worksheets/{id}.xml"), format!("<worksheet>{content}</worksheet>")));
    }
    let top = link(0, "officeDocument", "xl/workbook.xml");
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    for (name, text) in [
        ("_rels/.rels", format!("<Relationships>{top}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook><sheets>{listed}</sheets></workbook>")),
        ("xl/styles.xml", styles.to_owned()),
    ] {
        files.push((name.to_owned(), text));
    }
    zip(&Vec::from_iter(files.iter().map(|file| (file.0.as_str(), file.1.as_str()))))
}

pub fn xlsx(sheets: &[Sheet]) -> Vec<u8> {
    xlsx_of_xml(&Vec::from_iter(sheets.iter().map(|sheet| (sheet.0, xlsx_sheet(sheet.1)))))
}

fn ods_sheet(text: &str) -> String {
    let (rows, mut data) = (cells(text), String::new());
    let number = |value: &str| format!("office:value-type='float' office:value='{value}'>");
    for (row, line) in rows.iter().enumerate() {
        data += "<table:table-row>";
        for (column, &cell) in line.iter().enumerate() {
            let body = match cell {
                "" | "^" => ">".to_owned(),
                "DATE" => "office:value-type='date' office:date-value='2024-05-01'>".to_owned(),
                "#N/A" => "office:value-type='error' office:string-value='#N/A'>".to_owned(),
                "=" => "table:formula='of:=1+1'>".to_owned(),
                _ if cell.starts_with('=') => {
                    format!("table:formula='of:=1+1' {}", number(&cell[1..]))
                }
                _ if cell.parse::<f64>().is_ok() => number(cell),
                _ => format!("office:value-type='string'><text:p>{cell}</text:p>"),
            };
            let tag = if cell == "^" { "table:covered-table-cell" } else { "table:table-cell" };
            let spanned = merged_below(&rows, row, column) + 1;
            data += &format!("<{tag} table:number-rows-spanned='{spanned}' {body}</{tag}>");
        }
        data += "<table:table-cell table:number-columns-repeated='16000'/></table:table-row>";
    }
    // Spreadsheets fill a sheet up to its end with blank rows.
    data + "<table:table-row table:number-rows-repeated='1048000'><table:table-cell/></table:table-row>"
}

/// An `.ods` file, from the name and the XML rows of each sheet.
pub fn ods_of_xml(sheets: &[(&str, String)]) -> Vec<u8> {
    let mut content = String::from(
        "<style:style style:name='hidden'><style:table-properties table:display='false'/></style:style>",
    );
    for (name, rows) in sheets {
        let style = if name.starts_with('-') { "hidden" } else { "plain" };
        let name = name.trim_start_matches('-');
        content += &format!(
            "<table:table table:name='{name}' table:style-name='{style}'>{rows}</table:table>"
        );
    }
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        (
            "content.xml",
            format!("<office:document-content>{content}</office:document-content>").as_str(),
        ),
    ])
}

pub fn ods(sheets: &[Sheet]) -> Vec<u8> {
    ods_of_xml(&Vec::from_iter(sheets.iter().map(|sheet| (sheet.0, ods_sheet(sheet.1)))))
}
