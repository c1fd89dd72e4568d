//! `log`: findings that a recipe reports.

use crate::bind::{Either, IntoValue, Job, Module, Typed, Types, Value, choice, record};
use crate::diagnostic::{Diagnostic, Severity};

choice!(Severity { "error" => Severity::Error, "warning" => Severity::Warning, "info" => Severity::Info });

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
});

impl Finding {
    pub fn with_severity(self, severity: Severity) -> Diagnostic {
        let Self { message, code, remedy, file, line, column, x, y, .. } = self;
        let [line, column] = [line, column].map(|number| number.filter(|&number| number > 0));
        Diagnostic { remedy, file, line, column, x, y, ..Diagnostic::new(severity, code, message) }
    }
}

impl Typed for Diagnostic {
    fn lua_type(types: &mut Types) -> String {
        Finding::lua_type(types)
    }
}

impl IntoValue for Diagnostic {
    fn into_value(self) -> Value {
        let Self { severity, code, message, remedy, file, line, column, x, y, .. } = self;
        Finding {
            severity: Some(severity),
            code: code.into(),
            message,
            remedy,
            file,
            line,
            column,
            x,
            y,
        }
        .into_value()
    }
}

pub(super) fn module() -> Module {
    let reporter = |severity| {
        move |job: &Job, finding: Either<String, Finding>| match finding {
            Either::Left(message) => job.report(Diagnostic::new(severity, "RECIPE", message)),
            Either::Right(finding) => job.report(finding.with_severity(severity)),
        }
    };
    Module::global("log", "Reports findings. A cached step reports them again.")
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
                findings.into_iter().try_for_each(|finding| {
                    let severity = finding.severity.unwrap_or(Severity::Error);
                    job.report(finding.with_severity(severity))
                })
            },
        )
}
