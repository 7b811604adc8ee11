//! What a compile tells its caller while it works.

use crate::base::diagnostic::Diagnostic;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What [`compile`](crate::compile) reports while it works.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A fault that did not stop it. Warnings come in the same order on every run.
    Warning(Diagnostic),
    /// A fault that would have stopped it, but for [`Options::keep_going`](crate::Options::keep_going).
    Error(Diagnostic),
    /// How far it has come; sent from any thread.
    Progress {
        /// What it is doing.
        stage: Stage,
        /// Steps finished in this stage.
        done: usize,
        /// Steps in this stage.
        total: usize,
    },
}

/// A part of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Making solids and finding textures.
    Brushes,
    /// Cutting, filling and building the trees and faces.
    Hulls,
    /// Finding what each leaf sees.
    Vis,
    /// Placing light samples, and lighting them from lamps and the sun.
    DirectLight,
    /// Bouncing light, and gathering it from the sky.
    BouncedLight,
    /// Trying out the cures for a [`Budget`](crate::Budget).
    Budget,
}

impl Stage {
    /// A few words for a progress bar.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brushes => "brushes",
            Self::Hulls => "hulls",
            Self::Budget => "budget",
            Self::Vis => "vis",
            Self::DirectLight => "light",
            Self::BouncedLight => "bounce",
        }
    }
}

/// The caller's callback.
#[derive(Clone, Copy)]
pub(crate) struct Report<'a>(pub &'a (dyn Fn(Event) + Sync));

impl Report<'_> {
    pub fn warn(self, warning: Diagnostic) {
        (self.0)(Event::Warning(warning));
    }
}

/// Counts one stage's steps, from any thread.
pub(crate) struct Progress<'a> {
    report: Report<'a>,
    stage: Stage,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Progress<'a> {
    pub fn begin(report: Report<'a>, stage: Stage, total: usize) -> Self {
        let progress = Self {
            report,
            stage,
            done: AtomicUsize::new(0),
            total,
        };
        progress.advance(0);
        progress
    }

    pub fn advance(&self, steps: usize) {
        let done = steps + self.done.fetch_add(steps, Ordering::Relaxed);
        (self.report.0)(Event::Progress {
            stage: self.stage,
            done,
            total: self.total,
        });
    }
}
