//! Tables as spreadsheets save them.

use super::{Cell, Table};

#[test]
fn csv_reads_alike_however_it_was_saved() {
    let saved: [&[u8]; 5] = [
        b"name,people,lat\n\"K\xC3\xB6ln, DE\",1084000,50.938\nRio,500,-22.9\n",
        b"\xEF\xBB\xBFName;People;Lat\r\nK\xC3\xB6ln, DE;1.084.000;50,938\r\n;;\r\nRio;500;-22,9\r\n",
        b"sep=;\nMy towns;;\n\nname;people;lat;\nK\xF6ln, DE;1 084 000;50.938;\nRio;500;-22.9;",
        b"name\tpeople\tlat\rK\xF6ln, DE\t1.084E+06\t50.938\rRio\t500\t-22.9\r",
        b"name, people, lat\n \"K\xF6ln, DE\", \"1,084,000\", 50.938\nRio, 500, -22.9\n",
    ];
    for bytes in saved {
        let table = Table::from_csv(bytes, None, &[]).unwrap();
        let numbers = |name| table.numbers(table.column(name).unwrap()).unwrap();
        assert_eq!(table.rows[0][0], "Köln, DE".into());
        assert_eq!(numbers("people"), [Some(1_084_000.0), Some(500.0)]);
        assert_eq!(numbers("lat"), [Some(50.938), Some(-22.9)]);
    }
}

#[test]
fn csv_that_could_be_misread_is_refused_at_its_line() {
    let line = |text: &str| {
        Table::from_csv(text.as_bytes(), None, &[]).and_then(|t| t.numbers(1)).unwrap_err().line
    };
    assert_eq!(line("a;b\r\n\r\nx;1.234\r\n"), Some(3));
    assert_eq!(line("a,b\nx,1\nx,1,5\n"), Some(3));
    assert_eq!(line("a,b\n\"x,1\ny,2\n"), Some(2));
    assert_eq!(line("a,b\nx,1\nTotal,1\n"), Some(3));
    assert_eq!(line("a,b\nx,1\ny,many\n"), Some(3));
}

#[test]
fn a_slip_in_json_is_placed_in_letters() {
    let error = Table::from_json("[{\"é\":1},]").unwrap_err();
    assert_eq!((error.line, error.column), (Some(1), Some(10)));
}

#[test]
fn written_csv_holds_no_formula() {
    let table = Table::from_json(r#"[{"a":"=1+1","b":-2},{"c":"x,\"y\""}]"#).unwrap();
    assert_eq!(table.rows[1][0], Cell::Empty);
    assert_eq!(table.to_csv(), "a,b,c\n'=1+1,-2,\n,,\"x,\"\"y\"\"\"\n");
}

#[test]
fn a_column_is_not_chosen_from_two_that_look_alike() {
    let table = Table::from_csv(b"name,GDP %,GDP,n,N \nA,1,2,3,4\n", None, &[]).unwrap();
    assert_eq!(table.column("gdp").unwrap(), 2);
    assert_eq!(table.column("n").unwrap_err().code, "TABLE_DAMAGED");
}

#[test]
fn a_new_column_leaves_the_other_cells_as_they_are_read() {
    let edited = |text: &str| {
        let mut edit = super::TableEdit::open(text.as_bytes(), None, &["kind", "name"]).unwrap();
        edit.set(2, "name", "Tarn");
        String::from_utf8(edit.finish().unwrap()).unwrap()
    };
    assert_eq!(edited("kind\nsea;"), "kind;name\nsea;Tarn");
    assert_eq!(edited("kind;x\nsea;1\nKind;X\n"), "kind;x;name\nsea;1;Tarn\nKind;X;name\n");
}

#[test]
fn a_row_that_equals_the_only_heading_survives_a_new_column() {
    let mut edit = super::TableEdit::open(b"name\nTarn\nname\n", None, &["name"]).unwrap();
    edit.set(2, "people", "5");
    assert_eq!(edit.finish().unwrap(), b"name,people\nTarn,5\nname\n");
}
