//! A sheet is a mask or a border graph, as the vertices that the outline editor works on. This
//! module reads sheets and writes edited vertices back to their files.

mod borders;
mod drawn_borders;
mod drawn_mask;
mod nodes;
mod traced_mask;

use serde::{Deserialize, Serialize};

use super::mask::{Outlines, Tracing};
use super::rules;
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::geo::svg::SvgSource;
use borders::BorderSheet;
use drawn_mask::DrawnMask;
pub(crate) use nodes::Nodes;
use nodes::{Fault, Review};
use traced_mask::TracedMask;

/// The width of the preview drawing of a border graph.
const VIEW_WIDTH: u32 = 4096;

/// The format of a file, as told by its extension.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    Svg,
    Points,
    Picture,
}

/// The files and settings that a sheet is read from.
#[derive(Serialize, Deserialize)]
pub(crate) struct Original {
    pub form: Form,
    pub bytes: Vec<u8>,
    /// For borders, the optional files of the centre points and the region list.
    pub companions: [Option<Vec<u8>>; 2],
    /// The globe's width in a mask.
    pub size: Option<u32>,
    pub water_black: bool,
}

pub(crate) enum Sheet {
    Drawn(Box<DrawnMask>),
    Traced(TracedMask),
    Borders(Box<BorderSheet>),
}

/// How the page joins and fills a sheet's vertices.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Style {
    /// Rings of arcs on the globe, filled by the even-odd rule.
    Outlines,
    /// Rings on the flat page. Each [`Review`] says where the land is.
    Shapes,
    Borders,
}

/// What the page needs to show a sheet.
#[derive(Serialize)]
pub(crate) struct Shown {
    kind: Style,
    inverted: bool,
    nodes: Nodes,
    centres: Vec<Point>,
    review: Review,
}

impl Original {
    pub fn alone(form: Form, bytes: Vec<u8>) -> Self {
        Self { form, bytes, companions: [None, None], size: None, water_black: false }
    }
}

impl Shown {
    pub fn outlines(outlines: &Outlines) -> Self {
        Self {
            kind: Style::Outlines,
            inverted: outlines.is_inside_out(),
            nodes: nodes::of_outlines(outlines),
            centres: Vec::new(),
            review: Review::default(),
        }
    }
}

fn review_mask(outlines: &Outlines) -> Review {
    let fault = |at| Fault::new(rules::OUTLINES_CROSS.say("two outlines cross"), at);
    let faults = outlines.coast().crossings().into_iter().map(fault).collect();
    Review { faults, ..Review::default() }
}

impl Sheet {
    /// Reads a sheet. A drawing with no fills is read as borders, and a picture is traced.
    pub fn read(original: &Original) -> Result<Self> {
        let Original { form, ref bytes, ref companions, size, water_black } = *original;
        Ok(match form {
            Form::Picture => {
                let options = Tracing { map_size: size, water_black, ..Tracing::default() };
                Self::Traced(TracedMask::read(bytes, options)?)
            }
            Form::Points => Self::Borders(BorderSheet::from_points(bytes, companions)?.into()),
            Form::Svg => {
                let source = SvgSource::read(bytes)?;
                let figures = &source.drawing.figures;
                match figures.is_empty() || figures.iter().any(|figure| figure.fill().is_some()) {
                    true => Self::Drawn(DrawnMask::read(source, size)?.into()),
                    false => Self::Borders(BorderSheet::from_drawing(source, companions)?.into()),
                }
            }
        })
    }

    pub fn can_be_saved_as(&self, form: Form) -> bool {
        matches!(
            (self, form),
            (_, Form::Svg) | (Self::Traced(_), Form::Picture) | (Self::Borders(_), Form::Points)
        )
    }

    pub fn shown(&self) -> Shown {
        match self {
            Self::Traced(mask) => Shown::outlines(&mask.outlines),
            Self::Drawn(mask) => Shown {
                kind: if mask.is_game_form() { Style::Outlines } else { Style::Shapes },
                inverted: mask.is_game_form() && mask.outlines.is_inside_out(),
                nodes: mask.nodes(),
                centres: Vec::new(),
                review: Review { land: mask.land(&mask.outlines), ..Review::default() },
            },
            Self::Borders(sheet) => Shown {
                kind: Style::Borders,
                inverted: false,
                nodes: sheet.nodes(),
                centres: sheet.borders.centres.iter().map(|centre| centre.point).collect(),
                review: Review::default(),
            },
        }
    }

    /// Checks the edited vertices and centre points, and computes what the page shows for them.
    pub fn review(&self, nodes: &Nodes, centres: &[Point]) -> Result<Review> {
        nodes::validate(nodes, centres)?;
        match self {
            Self::Traced(mask) => Ok(review_mask(&mask.redrawn(nodes)?)),
            Self::Drawn(mask) => {
                let outlines = mask.read_again(&mask.write(nodes)?)?;
                Ok(Review { land: mask.land(&outlines), ..review_mask(&outlines) })
            }
            Self::Borders(sheet) => sheet.review(nodes, centres),
        }
    }

    /// Writes the edited file in `form`, followed by its companion files.
    pub fn write(
        &self,
        nodes: &Nodes,
        centres: &[Point],
        form: Form,
    ) -> Result<[Option<Vec<u8>>; 3]> {
        nodes::validate(nodes, centres)?;
        let bytes = match self {
            Self::Traced(mask) if form == Form::Picture => mask.repainted(nodes)?,
            Self::Traced(mask) => mask.redrawn(nodes)?.to_svg().into_bytes(),
            Self::Drawn(mask) => mask.write(nodes)?,
            Self::Borders(sheet) => return sheet.write(nodes, centres, form == Form::Svg),
        };
        Ok([Some(bytes), None, None])
    }

    /// The preview drawing that the game's editor saves beside its file.
    pub fn view(&self) -> String {
        match self {
            Self::Traced(mask) => mask.outlines.to_view_svg(),
            Self::Drawn(mask) => mask.outlines.to_view_svg(),
            Self::Borders(sheet) => sheet.borders.graph.to_svg(Some(VIEW_WIDTH)),
        }
    }
}
