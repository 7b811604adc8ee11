use crate::support::*;
use farlands_goldsrc::bsp::Bsp;
use farlands_grid::{Camera, Direction, Grid, MapOptions, Placement, Raycaster};
use fastrand::Rng;
use glam::{DVec2, DVec3};

/// Where a door's entity is when it is open by a share, by the game's rule and its keys alone.
fn door_offset(bsp: &Bsp, entity: &farlands_goldsrc::Entity, share: f32) -> DVec3 {
    let yaw = entity.numbers("angles")[1].to_radians();
    let way = DVec2::from_angle(yaw).round().extend(0.0);
    let model = &bsp.models[entity.brush_model().unwrap()];
    let length = way
        .abs()
        .dot((model.bounds[1] - model.bounds[0]).as_dvec3());
    way * (length - entity.numbers("lip")[0]) * f64::from(share)
}

/// Lengths of `direction` to the first plane in hull 0 of the world or of a solid entity.
fn traced(bsp: &Bsp, start: DVec3, direction: DVec3, doors: &[f32]) -> Option<f64> {
    let solid = bsp
        .entities
        .iter()
        .filter(|entity| entity.class() != b"func_illusionary");
    let models = solid.filter_map(|entity| {
        let door = Placement::door_of(entity).map(|door| door_offset(bsp, entity, doors[door]));
        Some((entity.brush_model()?, door.unwrap_or_default()))
    });
    let distance = |(model, offset): (usize, DVec3)| {
        let start = start - offset;
        let trace = bsp
            .hull(model, 0)?
            .trace(start.to_array(), (start + direction * 200.0).to_array());
        if trace.start_solid {
            return Some(0.0);
        }
        let (normal, dist) = trace
            .plane
            .map(|(normal, dist)| (DVec3::from(normal), dist))?;
        Some((dist - normal.dot(start)) / normal.dot(direction))
    };
    models
        .chain([(0, DVec3::ZERO)])
        .filter_map(distance)
        .reduce(f64::min)
}

#[test]
fn the_raycaster_and_the_compiled_map_find_the_same_walls() {
    let kinds = [
        "anywhere",
        "along an axis",
        "along a grid line",
        "through corners",
    ];
    let (mut hits, mut grazes) = ([0; 4], 0);
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let grid = random_grid(&mut random);
        let mut options = MapOptions::default();
        options.scale = [128.0, 128.0, 96.0, 256.0][random.usize(..4)];
        let bsp = compiled(&grid.to_map(&options), false);
        let (raycaster, placement) = (Raycaster::new(&grid), Placement::new(&grid, options.scale));
        let doors: Vec<f32> = grid
            .doors()
            .iter()
            .map(|_| [0.0, 0.5, 1.0][random.usize(..3)])
            .collect();
        let (size, has_sky) = (
            DVec2::from(grid.size().map(f64::from)),
            grid.census().has_sky,
        );
        for (ray, kind) in (0..4).cycle().take(1200).enumerate() {
            let mut from = size * DVec2::new(random.f64(), random.f64());
            let (axis, sign) = (random.usize(..2), if random.bool() { 1.0 } else { -1.0 });
            let mut direction = DVec2::AXES[axis] * sign;
            match kind {
                0 => direction = DVec2::from_angle(random.f64() * 7.0),
                2 => from[1 - axis] = from[1 - axis].floor(),
                3 => {
                    direction[1 - axis] = [-2.0, -1.0, 1.0, 3.0][random.usize(..4)];
                    from = from.floor() - direction / 4.0;
                }
                _ => {}
            }
            let height = [0.1, 0.5, 0.8, 1.05, 2.0][random.usize(..5)];
            // Over the roof of a grid that has no sky, its map has nothing.
            let ceiling = grid
                .cell(from.as_ivec2().into())
                .and_then(|cell| cell.ceiling);
            let is_under = ceiling.is_some_and(|ceiling| height * 64.0 < ceiling.height.into());
            if from.cmple(DVec2::ZERO).any()
                || !(has_sky || is_under)
                || !raycaster.is_in_the_open(&Camera::new(from, height, 0.0))
            {
                continue;
            }
            let start = placement.to_map(from, height);
            let step = placement.to_map(from + direction, height) - start;
            // A trace passes through the sky, and meets the void behind it; a ray just leaves.
            let is_inside = |&distance: &f64| {
                (from + direction * distance - size / 2.0)
                    .abs()
                    .cmple(size / 2.0 + 0.02)
                    .all()
            };
            let trace =
                |from| traced(&bsp, placement.to_map(from, height), step, &doors).filter(is_inside);
            let hit = raycaster.cast(from, height, direction, &doors);
            let (ours, theirs) = (hit.map(|hit| hit.distance).filter(is_inside), trace(from));
            let case = format!("seed {seed}, ray {ray}, {}", kinds[kind]);
            let agree = |a: Option<f64>, b: Option<f64>, within: f64| {
                a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < within)
            };
            if agree(ours, theirs, 1e-6) {
                hits[kind] += usize::from(ours.is_some_and(|distance| distance > 0.0));
                continue;
            }
            // A ray that only touches a corner may stop or go on, and in a BSP the tree decides.
            // Then ours must be the trace of a ray a hair to one side.
            let hair = direction.perp().normalize() * 0.1 / options.scale;
            let beside = [from - hair, from + hair].map(trace);
            assert!(
                matches!(kind, 0 | 3) && beside.iter().any(|&theirs| agree(ours, theirs, 0.02)),
                "{case}: from {from} at {height} along {direction}: {ours:?}, {theirs:?}, {beside:?}"
            );
            grazes += 1;
        }
    }
    println!("{hits:?} hits agree, and {grazes} rays graze");
    assert!(
        hits.iter().all(|&count| count > 5000) && grazes < hits[3] / 4,
        "{hits:?} {grazes}"
    );
}

#[test]
fn no_ray_slips_between_walls_that_meet_at_a_corner() {
    let raycaster = Raycaster::new(&typed("map\n####\n#E##\n##.#\n####"));
    for (from, direction) in [(1.5, 1.0), (2.5, -1.0)] {
        let hit = raycaster.cast(DVec2::splat(from), 0.5, DVec2::splat(direction), &[]);
        assert_eq!(hit.unwrap().distance, 0.5);
    }
    assert_eq!(
        raycaster.cast(DVec2::splat(1.5), 0.5, DVec2::ZERO, &[]),
        None
    );
    let hit = raycaster
        .cast(DVec2::new(1.0, 1.5), 0.5, DVec2::new(-0.0, -1.0), &[])
        .unwrap();
    assert_eq!((hit.distance, hit.side), (0.5, Direction::South));
}

#[test]
fn every_random_grid_is_sealed_and_lit() {
    for seed in 100..110 {
        let bsp = compiled(
            &random_grid(&mut Rng::with_seed(seed)).to_map(&MapOptions::default()),
            true,
        );
        let mean = bsp
            .lighting
            .iter()
            .map(|&byte| usize::from(byte))
            .sum::<usize>()
            / bsp.lighting.len();
        assert!((60..240).contains(&mean), "seed {seed}: {mean}");
    }
}

#[test]
fn a_room_of_any_size_is_six_brushes_with_north_up() {
    let row = format!("#{}#\n", ".".repeat(40));
    let wall = "#".repeat(42);
    let grid = typed(&format!(
        "map\n{wall}\n#N{}#\n{}{wall}",
        ".".repeat(39),
        row.repeat(19)
    ));
    let map = grid.to_map(&MapOptions::default()).map;
    assert_eq!(map.entities[0].brushes.len(), 6);
    let spawn = &map.entities[1].keys;
    assert_eq!(
        spawn.vector("origin"),
        Some(DVec3::new(-19.5 * 128.0, 9.5 * 128.0, 36.0))
    );
    assert_eq!(spawn.get("angles"), Some(&b"0 90 0"[..]));
}

#[test]
fn a_doors_entity_tells_which_it_is_and_how_far_open() {
    let grid = typed("p = push east\nmap\n#########\n#E.D.p..#\n#########");
    let (bsp, placement) = (
        compiled(&grid.to_map(&MapOptions::default()), false),
        Placement::new(&grid, 128.0),
    );
    let doors = bsp
        .entities
        .iter()
        .filter_map(|entity| Some((Placement::door_of(entity)?, entity)));
    let moves: Vec<_> = doors
        .map(|(index, entity)| {
            assert_eq!(
                placement.openness(&grid.doors()[index], door_offset(&bsp, entity, 0.25)),
                0.25
            );
            (door_offset(&bsp, entity, 1.0), entity.integer("wait"))
        })
        .collect();
    assert_eq!(moves, [(DVec3::NEG_Y * 124.0, 4), (DVec3::X * 256.0, -1)]);
}

#[test]
fn the_textures_that_spend_most_are_made_coarser_first() {
    let (grid, mut options) = (Grid::new(200, 200).unwrap(), MapOptions::default());
    assert!(grid.to_map(&options).coarsened.is_empty());
    options.most_luxels = Some(30_000.0);
    let brushwork = grid.to_map(&options);
    assert_eq!(brushwork.coarsened, [("stock-floor".into(), 8)]);
    assert!(brushwork.luxels <= 30_000.0 && compiled(&brushwork, false).lightmap_pages() <= 4);
}
