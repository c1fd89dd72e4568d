//! The dBASE table that holds a shapefile's properties.

use std::collections::BTreeMap;

use encoding_rs::{DecoderResult, UTF_8, WINDOWS_1252};

use super::damaged;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Cell, Charset};

/// The size of the header, and of each description of a field after it.
const BLOCK: usize = 32;
const LANGUAGE_BYTE: usize = 29;
const END_OF_FIELDS: u8 = 0x0D;
const DELETED: u8 = b'*';
/// The language byte for "ANSI". Programs write it by default, some even over UTF-8.
const ANSI: u8 = 0x57;
/// Code pages, each with the language bytes that stand for it.
const LANGUAGES: [(u16, &[u8]); 27] = [
    (437, &[0x01, 0x09, 0x0B, 0x0D, 0x0F, 0x11, 0x15, 0x18, 0x19, 0x1B]),
    (737, &[0x6A, 0x86]),
    (850, &[0x02, 0x0A, 0x0E, 0x10, 0x12, 0x14, 0x16, 0x1A, 0x1D, 0x25, 0x37]),
    (852, &[0x1F, 0x22, 0x23, 0x40, 0x64, 0x87]),
    (857, &[0x6B, 0x88]),
    (860, &[0x24]),
    (861, &[0x67]),
    (863, &[0x1C, 0x6C]),
    (865, &[0x08, 0x17, 0x66]),
    (866, &[0x26, 0x65]),
    (874, &[0x50, 0x7C]),
    (895, &[0x68]),
    (932, &[0x13, 0x7B]),
    (936, &[0x4D, 0x7A]),
    (949, &[0x4E, 0x79]),
    (950, &[0x4F, 0x78]),
    (1250, &[0xC8]),
    (1251, &[0xC9]),
    (1252, &[0x03, 0x58, 0x59]),
    (1253, &[0xCB]),
    (1254, &[0xCA]),
    (1255, &[0x7D]),
    (1256, &[0x7E]),
    (1257, &[0xCC]),
    (10000, &[0x04]),
    (10007, &[0x96]),
    (10029, &[0x97]),
];

/// The properties in a record, or `None` if it is marked as deleted.
type Row = Option<BTreeMap<String, Cell>>;

/// The table before its text is decoded.
struct Raw<'a> {
    /// The name and the type of each field.
    fields: Vec<(&'a [u8], u8)>,
    /// The values in each record, or `None` if it is marked as deleted.
    records: Vec<Option<Vec<&'a [u8]>>>,
}

fn unpadded(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii()
}

fn split(dbf: &[u8]) -> Option<Raw<'_>> {
    let count = u32::from_le_bytes(*dbf.get(4..)?.first_chunk()?) as usize;
    let word = |at: usize| Some(usize::from(u16::from_le_bytes(*dbf.get(at..)?.first_chunk()?)));
    let (header, length) = (word(8)?, word(10).filter(|&length| length > 0)?);
    let fields = dbf.get(BLOCK..header)?.as_chunks::<BLOCK>().0.iter();
    let fields: Vec<_> = fields.take_while(|field| field[0] != END_OF_FIELDS).collect();
    let mut records = Vec::new();
    for record in dbf.get(header..)?.get(..count.checked_mul(length)?)?.chunks(length) {
        let mut rest = &record[1..];
        let values =
            fields.iter().map(|field| rest.split_off(..usize::from(field[16])).map(unpadded));
        let values = values.collect::<Option<_>>()?;
        records.push((record[0] != DELETED).then_some(values));
    }
    Some(Raw {
        fields: fields.iter().map(|field| (unpadded(&field[..11]), field[11])).collect(),
        records,
    })
}

/// The name of the encoding that the `.cpg` file or else the language byte gives.
fn declared(cpg: Option<&[u8]>, language: u8) -> Option<String> {
    let cpg = String::from_utf8_lossy(cpg.unwrap_or_default());
    // ArcGIS writes `ANSI 1251`, `OEM 866`, and `88595` for ISO 8859-5.
    match cpg.trim_start_matches('\u{FEFF}').split_whitespace().last() {
        Some(name) => Some(match name.strip_prefix("8859") {
            Some(part) => format!("iso-8859-{}", part.trim_start_matches('-')),
            None => name.to_owned(),
        }),
        None => LANGUAGES
            .iter()
            .find(|known| known.1.contains(&language))
            .map(|known| format!("cp{}", known.0)),
    }
}

/// Decodes a field. Its fixed width may cut the last character in two; that character is dropped.
fn decode(bytes: &[u8], charset: Charset) -> Option<String> {
    let mut decoder = charset.0.new_decoder_without_bom_handling();
    let mut text =
        String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len())?);
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, false);
    (result == DecoderResult::InputEmpty).then_some(text)
}

fn cell(kind: u8, value: String) -> Cell {
    let is_only = |filler: char| value.chars().all(|letter| letter == filler);
    match kind {
        _ if value.is_empty() => Cell::Empty,
        b'N' | b'F' if is_only('*') => Cell::Empty,
        b'D' if is_only('0') => Cell::Empty,
        b'L' if is_only('?') => Cell::Empty,
        b'N' | b'F' => match value.replace(',', ".").parse::<f64>() {
            Ok(number) if number.is_finite() => Cell::Number(number),
            Ok(_) => Cell::Empty,
            Err(_) => Cell::Text(value),
        },
        b'L' => Cell::Bool("TtYy".contains(&value)),
        _ => Cell::Text(value),
    }
}

/// Reads the rows. Also returns a note if the encoding was guessed and is not Unicode.
pub(super) fn read(
    dbf: &[u8],
    cpg: Option<&[u8]>,
    given: Option<Charset>,
) -> Result<(Vec<Row>, Option<Diagnostic>)> {
    let Raw { fields, records } =
        split(dbf).ok_or_else(|| damaged("shapefile", "its .dbf file is damaged or cut short"))?;
    if let Some((name, kind)) = fields.iter().find(|field| b"IBOYT@+".contains(&field.1)) {
        let cause = format!(
            "the field `{}` has the binary type {}",
            name.escape_ascii(),
            char::from(*kind)
        );
        return Err(damaged("shapefile", cause));
    }
    let texts =
        fields.iter().map(|field| field.0).chain(records.iter().flatten().flatten().copied());
    let sample = texts.filter(|text| !text.is_ascii()).collect::<Vec<_>>().join(&b'\n');
    let language = dbf[LANGUAGE_BYTE];
    let remedy = "export it again as UTF-8, or set `encoding`, as in encoding = \"windows-1250\"";
    let (charset, note) = match (given, declared(cpg, language)) {
        (Some(charset), _) => (charset, None),
        _ if sample.is_empty() => (Charset(UTF_8), None),
        (_, Some(name)) => (Charset::named(&name).map_err(|error| error.remedy(remedy))?, None),
        _ if language == ANSI && str::from_utf8(&sample).is_err() => {
            (Charset(WINDOWS_1252), Charset(WINDOWS_1252).note())
        }
        _ => {
            let guessed = Charset::guess(&sample);
            (guessed, guessed.note())
        }
    };
    let mut rows = Vec::new();
    for (number, record) in (1..).zip(records) {
        let text = |bytes: &[u8]| {
            decode(bytes, charset).ok_or_else(|| {
                let message =
                    format!("row {number} of its .dbf file is not in {}", charset.0.name());
                Diagnostic::error("FILE_ENCODING", message).remedy(remedy)
            })
        };
        let read = |values: Vec<&[u8]>| -> Result<BTreeMap<_, _>> {
            fields
                .iter()
                .zip(values)
                .map(|(&(name, kind), value)| Ok((text(name)?, cell(kind, text(value)?))))
                .collect()
        };
        rows.push(record.map(read).transpose()?);
    }
    Ok((rows, note))
}
