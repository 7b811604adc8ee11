//! The caches of rapier 0.36.1, field by field as postcard has them. The names are rapier's.
//!
//! No type here holds itself, so no input can make the reader recurse.

#![allow(
    dead_code,
    reason = "a field that needs no check must still be read past"
)]

use super::numbers::{Bits, Count, Never, Normal, Pose, Real, Rotation, Size, Vector};
use crate::table::Table;
use serde::Deserialize;

/// The index that points at nothing.
pub const NONE: u32 = u32::MAX;

#[derive(Deserialize)]
pub struct World {
    pub islands: IslandManager,
    pub broad_phase: BroadPhase,
    pub narrow_phase: NarrowPhase,
    pub bodies: Arena<Body>,
    pub modified_bodies: Vec<Handle>,
    pub colliders: Arena<Collider>,
    pub modified_colliders: Vec<Handle>,
    pub removed_colliders: Vec<Handle>,
}

// Containers.

#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle {
    pub index: u32,
    pub generation: u32,
}

#[derive(Deserialize)]
pub struct Arena<T> {
    pub items: Table<Slot<T>>,
    pub generation: Count,
    pub free_list_head: Option<u32>,
    pub len: usize,
}

#[derive(Deserialize)]
pub enum Slot<T> {
    Free { next_free: Option<u32> },
    Occupied { generation: u32, value: Box<T> },
}

/// For each slot of an arena, a generation and a value.
pub type Coarena<T> = Table<(u32, T)>;

#[derive(Deserialize)]
pub struct VecMap<T> {
    pub len: usize,
    pub items: Table<Option<T>>,
}

// Bodies and colliders.

#[derive(Deserialize)]
pub struct Body {
    /// Its active island, and its index there.
    pub active: [u32; 2],
    /// Its persistent island, and its index there.
    pub persistent: [u32; 2],
    poses: [Pose; 2],
    pub damping: [Bits; 2],
    velocities: [Vector; 2],
    forces: [Vector; 2],
    pub gravity_scale: Bits,
    user_forces: [Vector; 2],
    pub is_gyroscopic: bool,
    mass: Mass,
    ccd_velocities: [Vector; 2],
    pub ccd_thickness: f64,
    ccd_active: bool,
    pub ccd_settings: (bool, Bits, bool),
    pub colliders: Vec<Handle>,
    pub sleep_thresholds: [Bits; 3],
    time_since_can_sleep: Size,
    pub sleeping: bool,
    sleep_prev_pose: Pose,
    pub changes: u32,
    pub settings: BodySettings,
}

#[derive(Deserialize)]
struct Mass {
    world_com: Vector,
    effective_inv_mass: [Size; 3],
    effective_world_inv_inertia: [Real; 6],
    local_com: Vector,
    inv_mass: Size,
    inv_principal_inertia: [Size; 3],
    principal_inertia_local_frame: Rotation,
    locked_axes: u8,
    additional: Option<Never>,
    max_extent: Size,
}

#[derive(Deserialize, PartialEq)]
pub struct BodySettings {
    pub body_type: u32,
    dominance: i8,
    enabled: bool,
    additional_iterations: [usize; 2],
    soft_body: (Handle, u32, Bits),
    user_data: u128,
}

#[derive(Deserialize)]
pub struct Collider {
    pub coll_type: u32,
    pub shape: Shape<Compound>,
    /// Whether it is a density or a mass, and that.
    pub mass: (u32, Bits),
    pub changes: u32,
    pub parent: Option<(Handle, [f64; 7])>,
    pose: Pose,
    pub settings: ColliderSettings,
}

#[derive(Deserialize, PartialEq)]
pub struct ColliderSettings {
    material: ([Bits; 2], [u32; 2]),
    active_collision_types: u16,
    groups: [[u32; 3]; 2],
    active_hooks: u32,
    active_events: u32,
    enabled: u32,
    contact_skin: Bits,
    contact_force_event_threshold: Bits,
    deformable_mesh: Option<Never>,
    user_data: u128,
}

// Shapes, which must be the very ones that we would build.

type Point = [Bits; 3];

#[derive(Deserialize, PartialEq)]
pub enum Shape<Parts> {
    Ball(Bits),
    Cuboid([f64; 3]),
    Capsule([Bits; 7]),
    Segment(Never),
    Triangle(Never),
    Voxels(Never),
    TriMesh(Box<TriMesh>),
    Polyline(Never),
    HalfSpace(Never),
    HeightField(Never),
    Compound(Box<Parts>),
    Convex(Box<Convex>),
    Cylinder([Bits; 2]),
}

#[derive(Deserialize, PartialEq)]
pub struct TriMesh {
    bvh: ShapeBvh,
    vertices: Vec<Point>,
    pub indices: Vec<[u32; 3]>,
    pseudo_normals: Option<(Vec<Point>, Vec<[Point; 3]>)>,
    topology: Option<Never>,
    connected_components: Option<Never>,
    flags: u16,
}

#[derive(Deserialize, PartialEq)]
pub struct Compound {
    shapes: Vec<([Bits; 7], Shape<Never>)>,
    bvh: ShapeBvh,
    aabbs: Vec<[Point; 2]>,
    aabb: [Point; 2],
    flags: u8,
    pseudo_normals: Option<Never>,
}

#[derive(Deserialize, PartialEq)]
pub struct Convex {
    points: Vec<Point>,
    vertices: Vec<[u32; 2]>,
    faces: Vec<([u32; 2], Point)>,
    edges: Vec<([u32; 4], Point, bool)>,
    adjacency: [Vec<u32>; 4],
}

#[derive(Deserialize, PartialEq)]
struct ShapeBvh {
    nodes: Vec<[(Point, u32, Point, u32); 2]>,
    parents: Vec<u32>,
    leaf_node_indices: (usize, Vec<Option<u32>>),
    optimization: [u32; 2],
    free_wide_nodes: Vec<u32>,
}

// Islands.

#[derive(Deserialize)]
pub struct IslandManager {
    pub active_set_epoch: u32,
    /// One of all that are awake, and one for each group that sleeps.
    pub active: VecMap<Vec<Handle>>,
    pub awake_island: Option<u32>,
    pub free_active: Vec<u32>,
    /// Bodies that are joined by contacts.
    pub persistent: VecMap<PersistentIsland>,
    pub free_persistent: Vec<u32>,
    /// For each edge, the island of its link and the link's index there.
    pub contact_link_locs: Vec<[u32; 2]>,
    joint_link_locs: Vec<Never>,
    pub removal_journal: Vec<[Handle; 2]>,
    split_island: Option<u32>,
    sleep_scan_stamp: Count,
    pub bootstrapped: bool,
}

#[derive(Deserialize)]
pub struct PersistentIsland {
    pub bodies: Vec<Handle>,
    /// An edge, and its two bodies.
    pub contact_links: Vec<(u32, [Handle; 2])>,
    joint_links: Vec<Never>,
    pub constraint_remove_count: u32,
    split_denied_until: u32,
    pub sleeping: bool,
}

// The broad phase.

#[derive(Deserialize)]
pub struct BroadPhase {
    pub tree: Bvh,
    pub pairs: Vec<([Handle; 2], u32)>,
    pub pair_adjacency: Coarena<Vec<Handle>>,
    prev_updated_leaves: Vec<u32>,
    pending_set_aabb: Vec<Handle>,
    changes_since_optimize: u32,
    reinsert_leaf_updates: bool,
    frame_index: u32,
    optimization_strategy: u32,
    adaptive_change_detection_margin: bool,
}

/// A node is named by twice the index of its pair, plus its side.
#[derive(Deserialize)]
pub struct Bvh {
    pub nodes: Vec<[BvhNode; 2]>,
    pub parents: Vec<u32>,
    pub leaf_node_indices: VecMap<u32>,
    optimization: [Count; 2],
    pub free_wide_nodes: Vec<u32>,
}

#[derive(Deserialize)]
pub struct BvhNode {
    pub mins: Vector,
    /// A pair of nodes, or for a leaf a collider's slot.
    pub children: u32,
    pub maxs: Vector,
    /// Its count of leaves, under two bits that tell of changes.
    pub data: u32,
}

// The narrow phase.

#[derive(Deserialize)]
pub struct NarrowPhase {
    /// A collider, and the first of its outgoing and of its incoming edges.
    pub nodes: Vec<(Handle, [u32; 2])>,
    pub edges: Vec<Edge>,
    intersection_graph: [Vec<Never>; 2],
    /// Each collider's node here, and in the graph of sensors.
    pub graph_indices: Coarena<[u32; 2]>,
    pub body_solver_color_masks: Table<u128>,
    pub pair_solver_hints: Vec<u16>,
    /// For each colour, edges and their manifolds.
    pub buckets: Table<Vec<[u32; 2]>>,
    pub solver_graph_valid: bool,
    pub solver_graph_epoch: u32,
    solver_graph_mb_epoch: u32,
    force_event_pairs: Vec<Never>,
    pub force_event_pos: Vec<u32>,
    force_event_flagged: Vec<u32>,
    force_list_valid: bool,
}

#[derive(Deserialize)]
pub struct Edge {
    pub colliders: [Handle; 2],
    pub event_status: u8,
    /// 0 for rigid, which the rest of the layout assumes.
    pub kind: u32,
    pub manifolds: Vec<Manifold>,
    pub solver_clusters: Vec<Manifold>,
    pub solver_color: u8,
    pub solver_color_bodies: [u32; 2],
    pub workspace: Option<Box<Workspace>>,
    recycle_state: Option<Box<RecycleState>>,
    pub next: [u32; 2],
    pub prev: [u32; 2],
    pub node: [u32; 2],
}

#[derive(Deserialize)]
struct RecycleState {
    pos12: Pose,
    rotations: [Rotation; 2],
    max_extent: Size,
    max_drift: Size,
}

#[derive(Deserialize)]
pub enum Workspace {
    TriMesh {
        interferences: Vec<u32>,
        local_aabb: [Vector; 2],
        old_interferences: Vec<Never>,
    },
    Heightfield(Never),
    HeightfieldComposite(Never),
    /// Each pair of parts has the index of its manifold, and a timestamp.
    TwoComposites(bool, Vec<([u32; 2], u32, bool)>),
    OneComposite(bool, Vec<(u32, u32, bool)>),
}

#[derive(Deserialize)]
pub struct Manifold {
    pub points: Vec<TrackedContact>,
    local_normals: [Normal; 2],
    subshapes: [u32; 2],
    subshape_poses: Option<Box<[Option<Pose>; 2]>>,
    pub bodies: [Option<Handle>; 2],
    pub solver_flags: u32,
    solver_color: u8,
    pub solver_body_ids: [u32; 2],
    /// Its bucket, above 22 bits of its index there.
    pub graph_pos: u32,
    normal: Normal,
    pub solver_contacts: Vec<SolverContact>,
    pub relative_dominance: i16,
    user_data: u32,
    friction: Size,
    restitution: Size,
}

#[derive(Deserialize)]
pub struct TrackedContact {
    local_points: [Vector; 2],
    dist: Real,
    features: [u32; 2],
    impulse: Real,
    tangent_impulse: [Real; 2],
    warmstart_impulse: Size,
    warmstart_tangent_impulse: [Real; 2],
    warmstart_twist_impulse: Real,
    warmstart_tangent_world: Vector,
    solver_arms: [Vector; 2],
}

#[derive(Deserialize)]
pub struct SolverContact {
    anchors: [Vector; 2],
    dist: Real,
    tangent_velocity: Vector,
    /// An index into its manifold's points, and a bit that says whether it is new.
    pub contact_id: u64,
    padding: Bits,
}
