//! Every stage in order, with the engine's limits checked as early as they are known.

use crate::base::clusters::Clusters;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::base::place::Place;
use crate::base::planes::PlaneTable;
use crate::base::progress::Report;
use crate::budget::{Budget, Remedy};
use crate::error::CompileError;
use crate::fit;
use crate::options::Options;
use crate::origins::Origins;
use crate::outcome::{Compiled, tight, usage_of};
use crate::passes::vis::VisOptions;
use crate::passes::{light, vis};
use crate::scene::textures::{self, ListedWad};
use crate::scene::{self, Joins};
use crate::shaped::{Input, Shaped};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Usage;
use farlands_goldsrc::map::Map;

pub fn compile(
    map: &Map,
    wads: &[ListedWad],
    options: &Options,
    report: Report,
    findings: &mut Findings,
) -> Result<Compiled, CompileError> {
    let input = Input {
        bare_world: &scene::bare_world(map),
        map,
        wads,
        options,
    };
    let plain = Shaped::new(input, options, &Joins::new(), report, findings)?;
    let has_errors = findings.has_errors();
    let wants_advice = !options.keep_going && fit::may_cure(&plain.usage);
    let fitted =
        (!has_errors && (options.fit || wants_advice)).then(|| fit::search(input, &plain, report));
    match fitted.flatten() {
        Some((fitted, remedies)) if options.fit => {
            drop(plain);
            fitted.finish(input, remedies, has_errors, report)
        }
        Some((fitted, remedies)) if !fitted.usage.iter().any(Usage::is_fatal) => {
            let mut outcome = plain.finish(input, Vec::new(), has_errors, report);
            if let Err(CompileError::Limit(overflow)) = &mut outcome {
                overflow.would_fit_by = remedies;
            }
            outcome
        }
        _ => plain.finish(input, Vec::new(), has_errors, report),
    }
}

impl Shaped<'_> {
    fn finish(
        self,
        Input { map, wads, .. }: Input,
        remedies: Vec<Remedy>,
        has_errors: bool,
        report: Report,
    ) -> Result<Compiled, CompileError> {
        let Self {
            inputs,
            textures,
            mut geometry,
            options,
            mut usage,
        } = self;
        // There is no use in waiting for vis and light if the level cannot be written.
        let (bsp, mut emitting_faces) = (&mut geometry.bsp, None);
        let has_passes = options.vis().is_some() || !options.no_light;
        let is_doomed = has_errors || usage.iter().any(Usage::is_fatal);
        if has_passes && (options.keep_going || !is_doomed) {
            add_vis(
                bsp,
                geometry.clusters.as_ref(),
                &inputs.planes,
                options.vis(),
                report,
            );
            if !options.no_light {
                let source = Some((map, &inputs.scene.entity_numbers[..]));
                let (pictures, _) = textures::with_pixels(bsp, wads)?;
                emitting_faces = Some(light::add_to(
                    bsp,
                    &pictures,
                    source,
                    &options.light,
                    options.open,
                    report,
                )?);
            }
            usage = usage_of(bsp, &options);
        }

        let asked = Budget::RESOURCES.into_iter().filter(|_| options.budget);
        let compiled = Compiled {
            budget: Budget::new(
                &inputs,
                &geometry,
                asked.chain(tight(&usage).filter(|_| !options.keep_going)),
                &usage,
                report,
            ),
            portal_file: portal_file(geometry.clusters.as_ref(), &options),
            wad_use: textures.wad_use(wads, &geometry.textures),
            emitting_faces,
            origins: Origins::new(&inputs.scene, &geometry.sides),
            bsp: geometry.bsp,
            usage,
            remedies,
        };
        compiled.within_limits(&options, report)
    }
}

/// A world that leaks has no clusters.
pub fn add_vis(
    bsp: &mut Bsp,
    clusters: Option<&Clusters>,
    planes: &PlaneTable,
    options: Option<VisOptions>,
    report: Report,
) {
    match (options, clusters) {
        (Some(options), Some(clusters)) => vis::add_to(bsp, clusters, planes, options, report),
        (Some(_), None) => report.warn(Diagnostic::new(Place::default(), Problem::NoVisForLeak)),
        (None, _) => {}
    }
}

pub fn portal_file(clusters: Option<&Clusters>, options: &Options) -> Option<String> {
    Some(clusters?.portal_file(options.portal_file?))
}
