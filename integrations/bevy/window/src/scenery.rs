//! Meshes for what the plugin spawns, and the camera.

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use farlands_bevy::{
    Eyes, FarlandsSystems, InFrame, Origin, Picture, Player, Shown, TerrainPatch, rotation_to_bevy,
    to_bevy,
};
use farlands_sim::{DQuat, DVec3, Frame, Position};

/// The spot that a shot has hit, until this time in ticks.
#[derive(Component)]
struct Spark(f64);

#[derive(Resource)]
struct Paints {
    grass: Handle<StandardMaterial>,
    metal: Handle<StandardMaterial>,
    suit: Handle<StandardMaterial>,
    spark: Handle<StandardMaterial>,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.5, 0.7, 0.95)))
        .add_systems(Startup, set_up);
    // Between these, so that a patch has its mesh in the frame in which the old one goes.
    let dress = (dress_ground, dress_bodies, show_sparks).after(FarlandsSystems::Spawn);
    app.add_systems(
        PostUpdate,
        dress
            .before(FarlandsSystems::Follow)
            .before(bevy::asset::AssetEventSystems),
    );
}

fn set_up(mut commands: Commands, mut materials: ResMut<Assets<StandardMaterial>>) {
    let mut paint = |red, green, blue, unlit| {
        let base_color = Color::srgb(red, green, blue);
        materials.add(StandardMaterial {
            base_color,
            unlit,
            perceptual_roughness: 1.0,
            ..default()
        })
    };
    commands.insert_resource(Paints {
        grass: paint(0.3, 0.45, 0.2, false),
        metal: paint(0.6, 0.6, 0.65, false),
        suit: paint(0.9, 0.4, 0.1, false),
        spark: paint(1.0, 0.9, 0.4, true),
    });
    let lens = PerspectiveProjection {
        fov: 1.1,
        far: 1e8,
        ..default()
    };
    let ambient = AmbientLight {
        brightness: 400.0,
        ..default()
    };
    commands.spawn((
        Camera3d::default(),
        Projection::Perspective(lens),
        Tonemapping::None,
        Msaa::Off,
        ambient,
        Origin::default(),
        Eyes,
    ));
    // The game is played where +X is up.
    let shine = DQuat::from_rotation_arc(DVec3::X, DVec3::new(-0.45, 0.4, 0.8).normalize());
    let sun = DirectionalLight {
        illuminance: 4000.0,
        ..default()
    };
    commands.spawn((
        sun,
        Transform::from_rotation(rotation_to_bevy(shine.to_array())),
    ));
}

fn mesh_of(positions: Vec<[f32; 3]>) -> Mesh {
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
}

fn dress_ground(
    mut commands: Commands,
    new: Query<(Entity, &TerrainPatch), Added<TerrainPatch>>,
    mut meshes: ResMut<Assets<Mesh>>,
    paints: Res<Paints>,
) {
    for (entity, patch) in &new {
        let mesh = mesh_of(patch.positions.clone())
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, patch.normals.clone())
            .with_inserted_indices(Indices::U32(patch.indices.clone()));
        commands.entity(entity).insert((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(paints.grass.clone()),
        ));
    }
}

fn dress_bodies(
    mut commands: Commands,
    new: Query<(Entity, &Shown), Added<Shown>>,
    picture: If<Res<Picture>>,
    (mut meshes, paints): (ResMut<Assets<Mesh>>, Res<Paints>),
) {
    for (entity, &Shown(id)) in new.iter().filter(|(_, own)| Some(own.0) != picture.player) {
        let cabin = picture.body(id).and_then(|body| body.cabin());
        let deck = cabin.and_then(|site| {
            Some((
                site,
                picture.moment.universe().plan().sites[usize::from(site)]
                    .mesh
                    .as_ref()?,
            ))
        });
        if let Some((site, deck)) = deck {
            let corners = deck
                .triangles
                .as_flattened()
                .iter()
                .map(|&index| to_bevy(deck.vertices[index as usize]).to_array());
            let mesh = meshes.add(mesh_of(corners.collect()).with_computed_flat_normals());
            commands.spawn((
                InFrame::at(Frame::Site(site), Position::ORIGIN),
                Mesh3d(mesh),
                MeshMaterial3d(paints.metal.clone()),
            ));
        } else {
            commands.entity(entity).insert((
                Mesh3d(meshes.add(Capsule3d::new(0.4, 1.0))),
                MeshMaterial3d(paints.suit.clone()),
            ));
        }
    }
}

fn show_sparks(
    mut commands: Commands,
    (player, picture): (Res<Player>, If<Res<Picture>>),
    sparks: Query<(Entity, &Spark)>,
    (mut meshes, paints): (ResMut<Assets<Mesh>>, Res<Paints>),
) {
    for event in &player.events {
        let looks = (
            Mesh3d(meshes.add(Sphere::new(0.1))),
            MeshMaterial3d(paints.spark.clone()),
        );
        commands.spawn((
            Spark(picture.time + 60.0),
            InFrame::at(event.frame, event.position),
            looks,
        ));
    }
    for (entity, _) in sparks.iter().filter(|(_, own)| own.0 < picture.time) {
        commands.entity(entity).despawn();
    }
}
