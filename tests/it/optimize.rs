//! `optimize`, on files as other compilers leave them.

use crate::corpus::{agree, queries, shared};
use crate::support::*;
use farlands_compile::{Options, optimize};
use farlands_goldsrc::bsp::{Bsp, ClipNode, Plane};
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{Texture, Vec3};
use farlands_workshop::brushes::{block, column, ramp};

/// A copy of a subtree that shares nothing, and tests a needless plane above each solid leaf.
fn wasted(old: &Bsp, link: i32, new: &mut Bsp) -> i32 {
    let (own, plane) = (new.clipnodes.len(), new.planes.len() as u32 - 1);
    let node = match link {
        -1 => return link,
        -2 => ClipNode {
            plane,
            children: [-2; 2],
        },
        _ => old.clipnodes[link as usize],
    };
    new.clipnodes.push(node);
    if link >= 0 {
        new.clipnodes[own].children = node.children.map(|child| wasted(old, child, new));
    }
    own as i32
}

fn wasteful() -> (Desk, Bsp) {
    let level = lit_room()
        .with([
            column([60, 60, 0], 40, 200, "+0LAMP"),
            ramp([-200, 0, 0], [-40, 90, 70], "WALL"),
            block([100, -200, 0], [160, -120, 90], "CLIP"),
            block([-9000, 0, 0], [-8990, 10, 10], "+1LAMP"),
        ])
        .entity("func_wall", &[], [column([-60, -90, 0], 30, 60, "WALL")]);
    let desk = Desk::with(&level);
    desk.run("compile a.map --fast --embed-textures").ok();
    let old = desk.bsp("a.bsp");
    let mut new = old.clone();
    for dist in [4000.0, 17.0] {
        new.planes.push(Plane {
            normal: Vec3::X,
            dist,
            kind: 0,
        });
    }
    new.clipnodes.clear();
    for model in 0..old.models.len() {
        for hull in 1..4 {
            new.models[model].heads[hull] = wasted(&old, old.models[model].heads[hull], &mut new);
        }
    }
    new.textures
        .insert(0, Some(Texture::paint(b"unused", 16, 16, |_, _| [1; 3])));
    new.texinfos.iter_mut().for_each(|own| own.texture += 1);
    new.texinfos.push(farlands_goldsrc::bsp::TexInfo {
        texture: 0,
        ..old.texinfos[0]
    });
    new.vertices.push(Vec3::ONE);
    new.edges.push([0, old.vertices.len() as u32]);
    new.nodes.push(old.nodes[0].clone());
    (desk, new)
}

fn faces(bsp: &Bsp) -> Vec<String> {
    let face = |own| {
        let corners: Vec<Vec3> = bsp.corners(own).collect();
        let axes = bsp.texinfos[own.texinfo as usize].axes;
        format!(
            "{corners:?} {:?} {axes:?} {:?} {}",
            bsp.plane_of(own),
            bsp.texture_of(own),
            own.lightmap
        )
    };
    bsp.faces.iter().map(face).collect()
}

#[test]
fn collision_faces_light_and_entities_stay_and_the_rest_shrinks() {
    let (desk, old) = wasteful();
    let lean = desk.bsp("a.bsp");
    assert!(collision(&old, 1) != collision(&old, 3));
    for (is_swapped, tail) in [
        (false, &b""[..]),
        (true, b""),
        (false, b"made by another tool"),
    ] {
        let input = relaid(&old.write().unwrap(), is_swapped, tail);
        desk.write("old.bsp", &input);
        let out = desk.run("optimize old.bsp -o new.bsp").ok().out;
        let (new, bytes) = (desk.bsp("new.bsp"), desk.read("new.bsp"));
        for hull in 0..4 {
            assert!(
                collision(&old, hull) == collision(&new, hull),
                "hull {hull}"
            );
        }
        assert!(
            10 * new.clipnodes.len() < 11 * lean.clipnodes.len(),
            "{out}"
        );
        let counts = |bsp: &Bsp| {
            [
                bsp.textures.len(),
                bsp.texinfos.len(),
                bsp.vertices.len(),
                bsp.edges.len(),
                bsp.nodes.len(),
            ]
        };
        assert_eq!(counts(&new), counts(&lean));
        assert!(new.planes.len() <= lean.planes.len() && faces(&new) == faces(&old));
        for index in [usize::from(is_swapped), 4, 8] {
            assert!(lump(&bytes, index) == lump(&input, index), "lump {index}");
        }
        assert!(
            bytes.ends_with(tail) && bytes.len() <= input.len() && desk.read("old.bsp") == input
        );
        let row = format!("{:>9}{:>9}", old.clipnodes.len(), new.clipnodes.len());
        assert!(out.contains(&row) && out.contains("new name"), "{out}");
        desk.run("optimize old.bsp -o one.bsp --threads 1").ok();
        assert!(desk.read("one.bsp") == bytes);
    }
}

#[test]
fn vis_is_made_anew_only_when_asked_and_a_box_that_misses_its_faces_is_grown() {
    let (desk, mut old) = wasteful();
    old.visibility.clear();
    old.leaves.iter_mut().for_each(|leaf| leaf.visibility = -1);
    let node = old.nodes[..old.nodes.len() - 1]
        .iter()
        .rposition(|own| (1..=old.models[0].faces.end).contains(&own.faces.end))
        .unwrap();
    old.nodes
        .iter_mut()
        .for_each(|own| own.bounds = [[0; 3]; 2]);
    desk.write("old.bsp", old.write().unwrap());
    desk.run("optimize old.bsp -o new.bsp").ok();
    let new = desk.bsp("new.bsp");
    assert!(new.visibility.is_empty());
    for [low, high] in [0, node].map(|own| new.nodes[own].bounds) {
        let face = &new.faces[old.nodes[node].faces.start as usize];
        let holds =
            |corner: Vec3| (0..3).all(|i| (low[i] - 1..=high[i] + 1).contains(&(corner[i] as i32)));
        assert!(new.corners(face).all(holds));
    }
    desk.run("optimize old.bsp -o new.bsp --vis").ok();
    let new = desk.bsp("new.bsp");
    assert!(
        !new.visibility.is_empty() && new.lighting == old.lighting && faces(&new) == faces(&old)
    );
}

#[test]
fn a_damaged_file_or_a_wrong_output_changes_nothing() {
    let (desk, old) = wasteful();
    let whole = old.write().unwrap();
    desk.write("short.bsp", &whole[..whole.len() / 2]);
    let before = desk.files();
    desk.run("optimize short.bsp -o a.bsp")
        .fails(1, &["short.bsp", "past the end", "damaged"]);
    desk.run("optimize a.bsp -o a.bsp --force")
        .fails(1, &["reads this file"]);
    desk.run("optimize a.bsp -o a.map")
        .fails(1, &["a map's source"]);
    desk.run("optimize a.map -o b.bsp")
        .fails(1, &["compile it first"]);
    assert!(desk.files() == before);
}

#[test]
fn hulls_of_any_shape_keep_it_and_no_count_grows() {
    let (_desk, sound) = wasteful();
    for seed in 0..40 {
        let (mut random, mut old) = (fastrand::Rng::with_seed(seed), sound.clone());
        let count = old.clipnodes.len();
        for _ in 0..seed {
            let (index, planes) = (random.usize(..count - 1), old.planes.len());
            let node = &mut old.clipnodes[index];
            match random.u8(..8) {
                0..3 => node.plane = random.u32(..planes as u32),
                3 => node.children[0] = random.i32(index as i32 + 1..count as i32),
                4 => node.children[1] = random.i32(-6..0),
                5 => old.planes[node.plane as usize].normal *= random.f32() * 2.0 - 1.0,
                _ => old.planes[node.plane as usize].dist += random.f32() * 0.1,
            }
        }
        let new = optimize(old.clone(), &Options::default(), |_| {})
            .unwrap()
            .bsp;
        new.validate().unwrap();
        let pairs = collision(&old, 1).into_iter().zip(collision(&new, 1));
        assert!(pairs.filter(|(a, b)| a != b).count() <= 10, "seed {seed}");
        for (old, new) in old
            .usage(Target::Xash3d)
            .iter()
            .zip(new.usage(Target::Xash3d))
        {
            assert!(new.used <= old.used, "seed {seed}: {old:?}, {new:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn another_compilers_maps_hold_with_under_seven_tenths_of_the_clipnodes() {
    let (desk, mut counts) = (Desk::new(), [0; 2]);
    let files = Vec::from_iter(std::fs::read_dir(shared("corpus/maps/reference")).unwrap());
    assert!(files.len() >= 20);
    for path in files.into_iter().map(|own| own.unwrap().path()) {
        desk.write("old.bsp", std::fs::read(&path).unwrap());
        desk.run("optimize old.bsp -o new.bsp").ok();
        println!("{}", path.display());
        desk.start(shared("tools/bspjudge"), &["old.bsp", "new.bsp"], "")
            .ok();
        counts[0] += desk.bsp("old.bsp").clipnodes.len();
        counts[1] += desk.bsp("new.bsp").clipnodes.len();
    }
    assert!(10 * counts[1] <= 7 * counts[0], "{counts:?}");
}

#[test]
#[ignore = "needs ../shared and DarkPlaces"]
fn darkplaces_traces_a_map_alike_before_and_after() {
    const QUERIES: usize = 10_000;
    let desk = Desk::new();
    // It refuses SDHLT's own build of some others.
    for name in ["c1a0", "hangar", "ndu"] {
        desk.write(
            "old.bsp",
            std::fs::read(shared(&format!("corpus/maps/reference/{name}.bsp"))).unwrap(),
        );
        desk.run("optimize old.bsp -o new.bsp").ok();
        let input = queries(&desk.bsp("old.bsp"), QUERIES);
        let [old, new] = ["old.bsp", "new.bsp"].map(|file| {
            desk.start(shared("tools/darkplaces/trace"), &[file], &input)
                .ok()
                .out
        });
        let agreed = old
            .lines()
            .zip(new.lines())
            .filter(|(old, new)| agree(old, new))
            .count();
        println!("{name}: {agreed} of {QUERIES} agree");
        assert!(
            agreed * 1000 >= QUERIES * 998,
            "{name}: {agreed} of {QUERIES}"
        );
    }
}
