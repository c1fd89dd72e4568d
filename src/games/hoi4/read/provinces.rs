//! Reads `definition.csv` and `provinces.bmp`.

use super::Findings;
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{Kind, Province};
use crate::games::paradox::check::{long_header, top_down};
use crate::games::paradox::codes::DEFINITION_VALUE_INVALID;
use crate::games::paradox::definitions::{self, Definition};
use crate::games::paradox::geometry::Geometry;
use crate::games::paradox::{ById, Document, Layers, table};
use crate::raster::bmp::Bmp;

pub(super) fn rows(file: Option<&Document>, findings: &mut Findings) -> ById<Province> {
    let Some(file) = file else { return ById::new(Vec::new()) };
    let rows = definitions::read(file, 4, false, findings);
    ById::new(rows.into_iter().map(|row| province(file, row, findings)).collect())
}

pub(super) fn read(
    layers: &Layers,
    definitions: Option<Document>,
    bitmap: &str,
    findings: &mut Findings,
) -> Result<(ById<Province>, Option<Geometry>)> {
    let provinces = rows(definitions.as_ref(), findings);
    let Some(bytes) = layers.share(bitmap)? else { return Ok((provinces, None)) };
    let mut report = |finding: crate::diagnostic::Diagnostic| {
        findings.push(finding.in_file(layers.label(bitmap)))
    };
    let geometry = Bmp::parse_shared(bytes)
        .map_err(|error| report(codes::BMP_INVALID.adopt(error)))
        .ok()
        .and_then(|bitmap| {
            top_down(&bitmap).or(long_header(&bitmap)).into_iter().for_each(&mut report);
            let bits = bitmap.header().bits;
            if bits != 24 {
                report(
                    codes::PROVINCES_BPP_INVALID
                        .say(format!("the bitmap has {bits} bits a pixel, not 24")),
                );
            }
            let colors: Vec<_> = provinces.iter().map(|province| province.color).collect();
            (bits >= 24).then(|| Geometry::scan(&bitmap, &colors))
        });
    Ok((provinces, geometry))
}

fn province(file: &Document, row: Definition, findings: &mut Findings) -> Province {
    let Definition { id, color, extra, place } = row;
    let mut province = Province {
        id,
        color,
        kind: Kind::Unknown,
        coastal: false,
        terrain: String::new(),
        continent: 0,
        place,
    };
    let Some([kind, coastal, terrain, continent]) = extra else { return province };
    let known_kind = [Kind::Land, Kind::Sea, Kind::Lake]
        .into_iter()
        .find(|known| kind.eq_ignore_ascii_case(known.name()));
    let flag = [("true", true), ("false", false)]
        .into_iter()
        .find(|flag| coastal.eq_ignore_ascii_case(flag.0));
    province.terrain = terrain.to_owned();
    let fault = match (known_kind, flag, table::id(continent)) {
        (Some(kind), Some((_, coastal)), Some(continent)) => {
            return Province { kind, coastal, continent, ..province };
        }
        (None, ..) => format!("the type `{kind}` is not land, sea or lake"),
        (_, None, _) => format!("the coastal flag `{coastal}` is not true or false"),
        _ => format!("the continent `{continent}` is not a whole number"),
    };
    findings
        .push(file.at(place.line, DEFINITION_VALUE_INVALID.say(format!("province {id}: {fault}"))));
    province
}
