//! What stands in light's way, and the questions that are asked of it.

mod bvh;
mod fan;
mod lanes;
mod patterns;
mod props;
mod quad;
mod walls;

pub use bvh::{Bvh, Stack};
pub use lanes::{GROUPS, LANES, Packet, Wide, lanes_of, masked, widened};
pub use patterns::Density;
pub use quad::{Kind, Quad};

use super::keys::{Body, Material, Prop, Shadow, Style};
use super::polygon::Aabb;
use super::surfaces::{Role, Surface};
use fan::{Bundle, End, Fan};
use farlands_goldsrc::TooManyPaths;
use farlands_goldsrc::bsp::Bsp;
use glam::{Mat3A, Vec3A};
use props::Cutout;
use rayon::prelude::*;

/// Map units; further than any two points are apart.
pub const FAR: f32 = 1e8;

/// The number of none of the props, nor of the world.
pub const NO_PROP: u32 = u32::MAX;

pub struct Obstacles<'a> {
    pub quads: Vec<Quad>,
    tree: Bvh,
    surfaces: &'a [Surface],
    materials: &'a [Material<'a>],
    cutouts: Vec<Cutout<'a>>,
    /// Round the solid triangles of each prop that has any, with its number.
    props: Vec<(u32, Aabb)>,
    prop_tree: Bvh,
}

/// What is left of light that has passed through entities.
#[derive(Clone, Copy)]
pub struct Filter {
    pub tint: Vec3A,
    /// The style of a switched shadow that it is in; 0 for none.
    pub gate: Style,
}

impl Filter {
    pub const CLEAR: Self = Self {
        tint: Vec3A::ONE,
        gate: 0,
    };
}

/// The style of light after it has passed a gate. A lightmap cannot depend on two switches.
#[inline]
pub fn gated(style: Style, gate: Style) -> Option<Style> {
    (style == 0 || gate == 0 || style == gate).then_some(style.max(gate))
}

impl<'a> Obstacles<'a> {
    pub fn new(
        bsp: &Bsp,
        surfaces: &'a [Surface],
        bodies: &[Body],
        materials: &'a [Material],
        props: &'a [Prop],
        is_open: bool,
    ) -> Result<Self, TooManyPaths> {
        let extent = Aabb::of(
            surfaces
                .iter()
                .flat_map(|surface| surface.corners.iter().copied()),
        );
        let slack = 0.02
            + 2.5e-7
                * extent
                    .min
                    .abs()
                    .max(extent.max.abs())
                    .max_element()
                    .min(FAR);
        let quads_of = |(index, surface): (usize, &Surface)| {
            let (body, material) = (&bodies[surface.body], &materials[surface.material]);
            let is_seen =
                body.reflection > 0.0 || surface.emission.is_some_and(|light| light.is_faint());
            let kind = match surface.shadow {
                _ if surface.role == Role::Behind => return Vec::new(),
                _ if body.model == 0 && material.kind.is_sky() => Kind::Sky,
                Shadow::Solid if body.model == 0 || material.mask.is_none() => Kind::Solid,
                Shadow::None if !is_seen => return Vec::new(),
                _ => Kind::Special,
            };
            Quad::cut(&surface.corners, surface.normal, slack, index as u32, kind)
        };
        let faces = || {
            let faces: Vec<(Quad, Aabb)> = surfaces.iter().enumerate().flat_map(quads_of).collect();
            let in_world =
                faces.partition_point(|(quad, _)| surfaces[quad.surface as usize].body == 0);
            let tree = Bvh::new(faces[..in_world].iter().map(|face| face.1));
            (faces, tree)
        };
        let ((mut quads, tree), borders) = rayon::join(faces, || walls::borders(bsp));
        let walls: Vec<(Quad, Aabb)> = borders?
            .par_iter()
            .with_min_len(256)
            .map_init(Stack::default, |stack, border| {
                walls::bare(border, (&quads, &tree), slack, stack)
            })
            .flatten_iter()
            .collect();
        quads.extend(walls);
        if is_open && !surfaces.is_empty() {
            quads.extend(walls::sky_round(&extent, slack));
        }
        let (triangles, cutouts) = props::quads(props, surfaces.len(), slack);
        let solid_bounds = |own: &[(Quad, Aabb)]| {
            let solid = own.iter().filter(|(quad, _)| quad.kind == Kind::Solid);
            Some((
                own[0].0.prop,
                solid.map(|triangle| triangle.1).reduce(Aabb::join)?,
            ))
        };
        let props: Vec<(u32, Aabb)> = triangles
            .chunk_by(|a, b| a.0.prop == b.0.prop)
            .filter_map(solid_bounds)
            .collect();
        quads.extend(triangles);
        Ok(Self {
            cutouts,
            prop_tree: Bvh::new(props.iter().map(|prop| prop.1)),
            props,
            tree: Bvh::new(quads.iter().map(|quad| quad.1)),
            quads: quads.into_iter().map(|quad| quad.0).collect(),
            surfaces,
            materials,
        })
    }

    pub fn tracer(&self) -> Tracer<'_> {
        Tracer {
            obstacles: self,
            stack: Stack::default(),
            passed: Vec::new(),
            fan: Fan::default(),
            ignored: NO_PROP,
        }
    }

    /// Whether a point is shut in by a prop, with the help of the walls that this stands against.
    #[inline]
    pub fn is_in_prop(&self, point: Vec3A, stack: &mut Stack) -> bool {
        let mut round = Vec::new();
        if !self.props.is_empty() {
            self.prop_tree.touching(&Aabb::at(point), stack, |index| {
                round.push(self.props[index]);
                true
            });
        }
        round.into_iter().any(|(prop, bounds)| {
            let ways = (0..27)
                .map(|n| Vec3A::from([n % 3, n / 3 % 3, n / 9].map(|step| step as f32 - 1.0)));
            // Straight out along the axes, and to the corners.
            let mut ways = ways.filter(|way| way.abs().element_sum() % 2.0 == 1.0);
            let mut has_met = false;
            let is_shut = ways.all(|way| {
                let (far, mut is_stopped) = (bounds.grown(1.0), false);
                let exits = (Vec3A::select(way.cmpgt(Vec3A::ZERO), far.max, far.min) - point).abs()
                    / way.abs();
                self.tree
                    .along(point, way, exits.min_element(), stack, |index, reach| {
                        let quad = &self.quads[index];
                        let stops =
                            quad.kind == Kind::Solid && quad.meets(point, way, reach).is_some();
                        (is_stopped, has_met) =
                            (is_stopped || stops, has_met || stops && quad.prop == prop);
                        if stops { -1.0 } else { reach }
                    });
                is_stopped
            });
            is_shut && has_met
        })
    }

    /// What a special quad does at one of its points; `None` if that is a hole.
    #[inline]
    fn shadow_at(&self, quad: &Quad, point: Vec3A) -> Option<Shadow> {
        let Some(surface) = self.surfaces.get(quad.surface as usize) else {
            let cutout = &self.cutouts[quad.surface as usize - self.surfaces.len()];
            return (!cutout.has_hole(point)).then_some(Shadow::Solid);
        };
        let is_hole = self.materials[surface.material].has_hole(surface.grid.texel(point));
        (!is_hole).then_some(surface.shadow)
    }
}

/// One thread's working memory.
pub struct Tracer<'a> {
    pub obstacles: &'a Obstacles<'a>,
    pub stack: Stack,
    /// The quads that the last ray went through, from near to far, with their distances.
    pub passed: Vec<(f32, &'a Quad)>,
    fan: Fan,
    /// The prop that shadow rays pass through.
    pub ignored: u32,
}

/// Which of a packet's points a light reaches.
#[derive(Clone, Copy)]
pub struct Reach {
    pub lit: u32,
    /// Those that it reaches through an entity, which may filter it.
    pub filtered: u32,
}

impl<'a> Tracer<'a> {
    /// The quad that stops a ray, and its distance.
    #[inline]
    pub fn first_hit(&mut self, origin: Vec3A, direction: Vec3A) -> Option<(f32, &'a Quad)> {
        self.trace(origin, direction, FAR)
    }

    /// Sends a pattern of rays from a point. `visit` is given each one's direction and what stops it
    /// within `reach`, while [`Tracer::passed`] is that ray's.
    #[inline]
    pub fn fan(
        &mut self,
        origin: Vec3A,
        (pattern, frame): (&[Bundle], Mat3A),
        reach: f32,
        mut visit: impl FnMut(&Self, Vec3A, Option<(f32, &'a Quad)>),
    ) {
        let Obstacles { tree, quads, .. } = self.obstacles;
        for bundles in pattern.chunks(Fan::MOST_BUNDLES) {
            self.fan.cast((tree, quads), origin, &frame, bundles, reach);
            for ray in 0..8 * bundles.len() {
                self.passed.clear();
                let (way, end) = self.fan.ray(ray);
                let hit = match end {
                    End::Open => None,
                    End::Hit(distance, quad) => Some((distance, &quads[quad])),
                    End::Doubtful => self.trace(origin, way, reach),
                };
                visit(self, way, hit);
            }
        }
    }

    #[inline]
    fn trace(&mut self, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<(f32, &'a Quad)> {
        let (obstacles, passed, mut hit) = (self.obstacles, &mut self.passed, None);
        let ignored = self.ignored;
        passed.clear();
        obstacles
            .tree
            .along(origin, direction, reach, &mut self.stack, |index, reach| {
                let quad = &obstacles.quads[index];
                let Some(distance) = quad
                    .meets(origin, direction, reach)
                    .filter(|_| quad.prop != ignored)
                else {
                    return reach;
                };
                if quad.kind == Kind::Special {
                    let shadow = obstacles.shadow_at(quad, origin + direction * distance);
                    if shadow != Some(Shadow::Solid) {
                        passed.extend(shadow.map(|_| (distance, quad)));
                        return reach;
                    }
                }
                // The two sides of a liquid's surface lie in one plane, and the near one must win.
                let is_back = quad.normal.dot(direction) > 0.0;
                let distance = distance + if is_back { 1e-3 * reach.min(1.0) } else { 0.0 };
                hit = Some((distance, quad));
                distance
            });
        if !passed.is_empty() {
            passed.retain(|passed| hit.is_none_or(|hit| passed.0 < hit.0));
            passed.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        hit
    }

    /// What the first few quads that the last ray passed have done to it; `None` if it is lost.
    #[inline]
    pub fn filter(&self, count: usize) -> Option<Filter> {
        let surface = |(_, quad): &(f32, &Quad)| &self.obstacles.surfaces[quad.surface as usize];
        let body = |passed: &(f32, &Quad)| surface(passed).body;
        let mut filter = Filter::CLEAR;
        for (index, passed) in self.passed[..count].iter().enumerate() {
            match surface(passed).shadow {
                _ if self.passed[..index]
                    .iter()
                    .any(|earlier| body(earlier) == body(passed)) => {}
                Shadow::Tinted(tint) => filter.tint *= tint,
                Shadow::Switched(style) => filter.gate = gated(filter.gate, style)?,
                Shadow::None | Shadow::Solid => {}
            }
        }
        Some(filter)
    }

    /// What entities do to light between two points that nothing solid parts.
    pub fn filter_between(&mut self, from: Vec3A, to: Vec3A) -> Option<Filter> {
        self.trace(from, to - from, 1.0);
        self.filter(self.passed.len())
    }

    /// Which of the `wanted` points see a light. `suspect` is a quad that hid it before.
    #[inline]
    pub fn reach(
        &mut self,
        packet: &Packet,
        wanted: u32,
        light: Vec3A,
        suspect: &mut u32,
    ) -> Reach {
        let (obstacles, ignored) = (self.obstacles, self.ignored);
        let mut reach = Reach {
            lit: wanted,
            filtered: 0,
        };
        if let Some(quad) = obstacles
            .quads
            .get(*suspect as usize)
            .filter(|quad| quad.prop != ignored)
        {
            reach.lit &= !quad.hides(packet, light);
        }
        if reach.lit == 0 {
            return reach;
        }
        obstacles.tree.between(
            &packet.bounds(),
            &Aabb::at(light),
            &mut self.stack,
            |index| {
                let quad = &obstacles.quads[index];
                let hidden = if quad.prop == ignored {
                    0
                } else {
                    quad.hides(packet, light) & reach.lit
                };
                if hidden != 0 && quad.kind != Kind::Special {
                    reach.lit &= !hidden;
                    *suspect = index as u32;
                } else if hidden != 0 {
                    for lane in lanes_of(hidden) {
                        let point = packet.point(lane);
                        let share = quad.height(point) / quad.normal.dot(point - light);
                        match obstacles.shadow_at(quad, point.lerp(light, share)) {
                            Some(Shadow::Solid) => reach.lit &= !(1 << lane),
                            Some(Shadow::None) | None => {}
                            Some(_) => reach.filtered |= 1 << lane,
                        }
                    }
                }
                reach.lit != 0
            },
        );
        reach
    }

    /// Whether nothing at all stands between a packet and a box.
    pub fn is_clear(&mut self, packet: &Packet, region: &Aabb) -> bool {
        !self.has_between(packet, region, |_| true)
    }

    /// Whether a wall to a surface with this normal may stand between a packet and a box.
    pub fn has_wall_between(&mut self, packet: &Packet, normal: Vec3A, region: &Aabb) -> bool {
        self.has_between(packet, region, |quad| quad.is_wall_to(normal))
    }

    #[inline]
    fn has_between(
        &mut self,
        packet: &Packet,
        region: &Aabb,
        counts: impl Fn(&Quad) -> bool,
    ) -> bool {
        let (Obstacles { tree, quads, .. }, mut has_one) = (self.obstacles, false);
        tree.between(&packet.bounds(), region, &mut self.stack, |index| {
            has_one = counts(&quads[index]) && quads[index].may_part(packet, region);
            !has_one
        });
        has_one
    }

    /// Which of the `wanted` points a wall hides from another point of the same surface.
    #[inline]
    pub fn walled_off(&mut self, packet: &Packet, wanted: u32, normal: Vec3A, point: Vec3A) -> u32 {
        let (obstacles, mut hidden) = (self.obstacles, 0);
        obstacles.tree.between(
            &packet.bounds(),
            &Aabb::at(point),
            &mut self.stack,
            |index| {
                let quad = &obstacles.quads[index];
                if quad.is_wall_to(normal) {
                    hidden |= quad.hides(packet, point);
                }
                !hidden & wanted != 0
            },
        );
        hidden
    }

    /// Replaces `found` with the walls in a box, as a surface with this normal has them.
    pub fn walls_in(&mut self, region: &Aabb, normal: Vec3A, found: &mut Vec<&'a Quad>) {
        let obstacles = self.obstacles;
        found.clear();
        obstacles.tree.touching(region, &mut self.stack, |index| {
            found.extend(Some(&obstacles.quads[index]).filter(|quad| quad.is_wall_to(normal)));
            true
        });
    }
}
