//! Borders, segments and territories.

use super::read;
use super::writers::{Slots, document};
use crate::bind::{Class, Either, Job, Module, Ref, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::path;
use crate::games::icbm::borders::{Borders, Graph, SNAP, Territory};
use crate::games::icbm::mask::globe;
use crate::games::icbm::syntax::Format;
use crate::games::icbm::text::regions::{MAX_REGIONS, Owners, Region};
use crate::geo::{Point, Shapes};
use crate::order::IntoMap;
use crate::raster::Labels;

/// How many pixels a traced border may deviate from the pixel edges.
const PAINT_TOLERANCE: f64 = 0.9;

userdata!(Borders as "icbm.Borders");
userdata!(Territory as "icbm.Territory");

record!(input struct BorderOptions as "icbm.BorderReading" {
    /// A file of centre points, which fix the numbering. Without one, areas are numbered from the
    /// west.
    centers: Option<String>,
    /// In a drawing, gaps up to this fraction of the map's size are closed.
    snap: f64 = SNAP,
});

/// The regions' names come from a list or from a shape property, and default to the shapes'
/// numbers.
fn from_shapes(
    _: &Job,
    areas: Ref<Shapes>,
    names: Option<Either<String, Vec<String>>>,
) -> Result<Borders> {
    let count = areas.shapes.len();
    let names: Vec<_> = match names {
        None => (1..=count).map(|number| number.to_string()).collect(),
        Some(Either::Right(names)) => names,
        Some(Either::Left(property)) => areas
            .shapes
            .iter()
            .filter_map(|shape| Some(shape.properties.get(&property)?.to_string()))
            .collect(),
    };
    if names.len() != count {
        let error = Diagnostic::error(
            "RECIPE_ARGUMENT",
            format!("there are {count} shapes but {} names", names.len()),
        );
        return Err(error.remedy("give each shape a name"));
    }
    Borders::from_shapes(&areas, &names)
}

fn load_borders(job: &Job, file: String, options: BorderOptions) -> Result<Borders> {
    let centres =
        options.centers.map(|centres| document(job, &centres, Format::Centres)).transpose()?;
    if path::fold(&file).ends_with(".svg") {
        Borders::numbered(
            read(job, &file, |svg| Graph::from_svg(svg, options.snap))?,
            centres.as_ref(),
        )
    } else {
        Borders::read(&document(job, &file, Format::Points)?, centres.as_ref())
    }
}

fn territory(
    _: &Job,
    this: &Borders,
    width: Option<u32>,
    as_game: Option<bool>,
) -> Result<Territory> {
    let names = this.regions().into_iter().map(|region| region.name).collect();
    let (split, size) = (this.split(), globe(width.unwrap_or(4096))?);
    Ok(if as_game == Some(true) {
        split.game_territory(names, size)
    } else {
        split.territory(names, size)
    })
}

pub(super) fn add(module: Module) -> Module {
    let borders = Class::<Borders>::new("Border lines, and the centre points that number the segments between them.")
        .field("point_count", "How many points the lines have.", |this| this.graph.points.len())
        .method("svg(width)", "The drawing: 1 by 1 units for `ReadSVG`, or shaped like the map for an editor if `width` is given.", |_: &Job, this: &Borders, width: Option<u32>| Ok(this.graph.to_svg(width.map(|width| width.max(2)))))
        .method("points_file()", "The point-and-edge file.", |_: &Job, this: &Borders| Ok(this.graph.write()))
        .method("centers_file(names)", "The centre points, with each region's name in a comment if `names` is true.", |_: &Job, this: &Borders, names: Option<bool>| Ok(this.centres_file(names == Some(true))))
        .method("centers()", "The centre of each segment; segment 0 is first.", |_: &Job, this: &Borders| Ok(this.centres.iter().map(|centre| centre.point).collect::<Vec<_>>()))
        .method("segments()", "The segments of each region, by its name.", |_: &Job, this: &Borders| Ok(this.regions().into_iter().map(|region| (region.name, region.segments)).into_map()))
        .method("segment_at(place)", "The segment at a place, if any.", |_: &Job, this: &Borders, place: Point| Ok(this.split().segment_at(place)))
        .method("encloses(place)", "Whether a place is in a closed area.", |_: &Job, this: &Borders, place: Point| Ok(this.split().encloses(place)))
        .method("faults()", "Loose ends, crossings, enclosed areas and stray centres, for `log.report`.", |_: &Job, this: &Borders| Ok(this.split().faults().into_iter().map(|(_, fault)| fault).collect::<Vec<_>>()))
        .method("shapes()", "An area for each segment, with the properties `segment` and `region`.", |_: &Job, this: &Borders| Ok(this.split().shapes()))
        .method("lines(owners)", "The borders between regions, with the properties `region`, `neighbor` and `dimmable` (true if one faction owns both sides).", |_: &Job, this: &Borders, owners: Slots| Ok(this.split().lines(&Owners(owners))))
        .method("territory(width, as_game)", "The regions on a grid, 4096 wide unless given. A cell goes to the region that holds its middle or, with `as_game`, to the last-listed region that touches it.", territory)
        .method("redraw(path, snap)", "Reads new lines from a drawing, and keeps the segment numbers. A new area gets the next number and stays in its region.", |job: &Job, this: &Borders, file: String, snap: Option<f64>| Ok(this.redrawn(read(job, &file, |svg| Graph::from_svg(svg, snap.unwrap_or(SNAP)))?)))
        .method("named(regions)", "The same borders, with each segment in the region that lists it.", |_: &Job, this: &Borders, regions: Vec<Region>| Ok(this.clone().named_by(&regions)))
        .edit("name_at(place, region)", "Puts the segment at a place in a region.", |_: &Job, this: &mut Borders, place: Point, region: String| this.name_at(place, &region));
    let territory = Class::<Territory>::new("Which region each cell of the map belongs to.")
        .method("names()", "The regions; label n is the nth.", |_: &Job, this: &Territory| {
            Ok(this.names.clone())
        })
        .method("labels()", "The cells.", |_: &Job, this: &Territory| Ok(this.labels.clone()))
        .method(
            "region_at(place)",
            "The name of the region at a place, if any.",
            |_: &Job, this: &Territory, place: Point| {
                Ok(this.region_at(place).map(|region| this.names[region].clone()))
            },
        )
        .method(
            "factions(owners)",
            "Each cell's owner, as its slot plus 1.",
            |_: &Job, this: &Territory, owners: Slots| Ok(this.factions(&Owners(owners))),
        );
    module
        .class(borders)
        .class(territory)
        .function("borders(areas, names)", "The borders of areas that share their common points. `names` is a list or a property; without it regions are \"1\", \"2\" and so on. Empty holes are filled, and a region round another is cut in two segments.", from_shapes)
        .function("label_borders(labels, names, tolerance)", "The borders of labels, where label n is the nth name. They stray by up to `tolerance` pixels.", |_: &Job, labels: Ref<Labels>, names: Vec<String>, tolerance: Option<f64>| Borders::from_labels(&labels, &names, tolerance.unwrap_or(PAINT_TOLERANCE)))
        .function("most_regions()", "How many regions the game holds.", |_: &Job| Ok(MAX_REGIONS))
        .function("load_borders(path, options)", "The borders in a drawing (`.svg`) or a point-and-edge file.", load_borders)
        .function("territory(labels, names)", "Labels as a territory, where label n is the nth name.", |_: &Job, labels: Ref<Labels>, names: Vec<String>| Ok(Territory { names, labels: Labels::clone(&labels) }))
}
