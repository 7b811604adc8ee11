//! Gathers a map's faults, so that one run names them all.

use crate::base::diagnostic::Diagnostic;
use crate::base::progress::{Event, Report};

/// Passes warnings on at once, and keeps errors until the work can go no further.
pub struct Findings<'a> {
    report: Report<'a>,
    errors: Vec<Diagnostic>,
    /// Whether errors are passed on too, and stop nothing.
    pub goes_on: bool,
}

impl<'a> Findings<'a> {
    pub fn new(report: Report<'a>) -> Self {
        Self {
            report,
            errors: Vec::new(),
            goes_on: false,
        }
    }

    /// For work whose faults are nobody's concern.
    pub fn unheard() -> Self {
        Self::new(Report(&|_| {}))
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.report.warn(warning);
    }

    pub fn error(&mut self, error: Diagnostic) {
        if self.goes_on {
            (self.report.0)(Event::Error(error));
        } else {
            self.errors.push(error);
        }
    }

    /// What certainly stops the engine is an error, and what may is a warning.
    pub fn add(&mut self, is_fatal: bool, diagnostic: Diagnostic) {
        if is_fatal {
            self.error(diagnostic);
        } else {
            self.warn(diagnostic);
        }
    }

    /// The value, or else nothing, with the error kept.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn into_errors(self) -> Vec<Diagnostic> {
        self.errors
    }
}
