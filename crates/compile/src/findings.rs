//! Gathers a map's faults, so that one run names them all.

use crate::progress::Report;
use crate::{CompileError, Diagnostic};

/// Passes warnings on at once, and keeps errors until the work can go no further.
pub struct Findings<'a> {
    report: Report<'a>,
    errors: Vec<CompileError>,
}

impl<'a> Findings<'a> {
    pub fn new(report: Report<'a>) -> Self {
        Self {
            report,
            errors: Vec::new(),
        }
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.report.warn(warning);
    }

    pub fn error(&mut self, error: impl Into<CompileError>) {
        self.errors.push(error.into());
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

    /// The outcome of the work, unless there have been errors on the way.
    pub fn conclude<T>(mut self, outcome: Result<T, CompileError>) -> Result<T, CompileError> {
        match outcome {
            Ok(value) if self.errors.is_empty() => return Ok(value),
            Ok(_) => {}
            Err(last) => self.errors.extend_from_slice(last.each()),
        }
        Err(match <[CompileError; 1]>::try_from(self.errors) {
            Ok([only]) => only,
            Err(all) => CompileError::Several(all),
        })
    }
}
