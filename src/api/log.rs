//! `log`: findings that a recipe reports.

use crate::bind::{Either, IntoValue, Job, Module, Typed, Types, Value, choice, record};
use crate::diagnostic::{Diagnostic, Key, Result, Severity, Subject, codes};
use crate::files::Policy;

choice!(Severity { "error" => Severity::Error, "warning" => Severity::Warning, "info" => Severity::Info });

record!(both pub(crate) struct FindingSubject as "Subject" {
    /// The kind of record, in lower case, such as `province` or `city`.
    kind: String,
    /// Its number, if it is known by one.
    id: Option<u32>,
    /// Otherwise its name.
    key: Option<String>,
});

record!(both pub(crate) struct Finding as "Finding" {
    /// What is wrong.
    message: String,
    /// A stable name for this kind of finding, in capitals.
    code: String = "RECIPE".into(),
    /// How much it matters.
    severity: Option<Severity>,
    /// What to do about it.
    remedy: Option<String>,
    /// The file that it concerns.
    file: Option<String>,
    /// The line in that file, from 1.
    line: Option<u32>,
    /// The column in that line, from 1.
    column: Option<u32>,
    /// The pixel's column, from 0.
    x: Option<u32>,
    /// The pixel's row from the top, from 0.
    y: Option<u32>,
    /// The picture that the pixel is in, if that is not `file`.
    picture: Option<String>,
    /// The width of the pixel's picture, if the map may have another size.
    picture_width: Option<u32>,
    /// The height of that picture.
    picture_height: Option<u32>,
    /// The longitude of its place, in degrees east.
    lon: Option<f64>,
    /// The latitude of its place, in degrees north.
    lat: Option<f64>,
    /// The record that it is about.
    subject: Option<FindingSubject>,
    /// Other records that are involved.
    related: Option<Vec<FindingSubject>>,
});

impl FindingSubject {
    fn new(Subject { kind, key }: &Subject) -> Self {
        Self { kind: kind.to_string(), id: key.id(), key: key.name().map(str::to_owned) }
    }

    fn parts(self) -> (String, Key) {
        (self.kind, self.id.map_or_else(|| self.key.unwrap_or_default().into(), Key::Id))
    }
}

impl Finding {
    /// A finding without a severity is an error.
    pub fn into_diagnostic(self) -> Diagnostic {
        let severity = self.severity.unwrap_or(Severity::Error);
        self.with_severity(severity)
    }

    pub fn with_severity(self, severity: Severity) -> Diagnostic {
        let Self { message, code, remedy, file, line, column, x, y, .. } = self;
        let [line, column] = [line, column].map(|number| number.filter(|&number| number > 0));
        let plain = Diagnostic::new(severity, code, message);
        let mut finding = Diagnostic { remedy, file, line, column, x, y, ..plain };
        if let Some(picture) = self.picture {
            finding = finding.in_picture(picture);
        }
        if let Some((width, height)) = self.picture_width.zip(self.picture_height) {
            finding = finding.with_picture_size(width, height);
        }
        if let Some(degrees) = self.lon.zip(self.lat) {
            finding = finding.at_lon_lat(degrees);
        }
        if let Some((kind, key)) = self.subject.map(FindingSubject::parts) {
            finding = finding.about(kind, key);
        }
        let related = self.related.into_iter().flatten().map(FindingSubject::parts);
        related.fold(finding, |finding, (kind, key)| finding.involving(kind, key))
    }
}

impl Typed for Diagnostic {
    fn lua_type(types: &mut Types) -> String {
        Finding::lua_type(types)
    }
}

impl IntoValue for Diagnostic {
    fn into_value(self) -> Value {
        let (lon, lat) = self.lon_lat().unzip();
        let size = self.pixel().and_then(|pixel| pixel.picture_size);
        let related: Vec<_> = self.related().iter().map(FindingSubject::new).collect();
        Finding {
            picture: self.other_picture().map(str::to_owned),
            picture_width: size.map(|[width, _]| width),
            picture_height: size.map(|[_, height]| height),
            lon,
            lat,
            subject: self.subject().map(FindingSubject::new),
            related: Some(related).filter(|related| !related.is_empty()),
            severity: Some(self.severity),
            code: self.code.into(),
            message: self.message,
            remedy: self.remedy,
            file: self.file,
            line: self.line,
            column: self.column,
            x: self.x,
            y: self.y,
        }
        .into_value()
    }
}

/// Reports a finding, unless it is an error that the recipe's ignore list names. Warnings and notes
/// are left out after the build, so that a change to the list reruns no step for them.
fn report(job: &Job, finding: Diagnostic) -> Result<()> {
    // A general error, such as a damaged table, says why some work was not done.
    let is_general = || codes::RULES.iter().any(|rule| rule.code == finding.code);
    if finding.is_error() && !is_general() && Policy::of_recipe(job, &[])?.silences(&finding) {
        return Ok(());
    }
    job.report(finding)
}

pub(super) fn module() -> Module {
    let reporter = |severity| {
        move |job: &Job, finding: Either<String, Finding>| match finding {
            Either::Left(message) => job.report(Diagnostic::new(severity, "RECIPE", message)),
            Either::Right(finding) => report(job, finding.with_severity(severity)),
        }
    };
    Module::global("log", "Reports errors, warnings and notes, which are called findings. A step that is up to date reports its findings again.")
        .example(include_str!("log.example.md"))
        .function(
            "error(finding)",
            "Reports an error and goes on; the step fails when it ends.",
            reporter(Severity::Error),
        )
        .function("warning(finding)", "Reports a probable mistake.", reporter(Severity::Warning))
        .function("info(finding)", "Reports something worth knowing.", reporter(Severity::Info))
        .function(
            "report(findings)",
            "Reports what a check returned. A finding without a severity is an error.",
            |job: &Job, findings: Vec<Finding>| {
                findings.into_iter().try_for_each(|finding| report(job, finding.into_diagnostic()))
            },
        )
}
