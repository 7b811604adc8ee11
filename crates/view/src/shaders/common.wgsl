// Every point and direction is in the eye's axes: forward +x, left +y, up +z, with the eye at 0.

// A planet and its air. Lengths are in its radii, so that no square overflows.
struct Air {
    // w: radii in a metre; 0 if there is no planet.
    centre: vec4f,
    // Optical depth straight up. w: the height over which the air thins by e.
    depth: vec4f,
    // Towards the sun. w: 1 if there is air.
    sun: vec4f,
}

struct View {
    // x and y scale the picture; depth is z + w / distance.
    lens: vec4f,
    // w: the sine of its radius.
    sun: vec4f,
    // w: seconds.
    up: vec4f,
    // The liquid that the eye is in. w: its thickness in a metre.
    murk: vec4f,
    // x: radians in a pixel. y: the depth of infinity. z: 1 if there are shadows.
    misc: vec4f,
    to_space: mat3x4f,
    to_shadow: mat3x4f,
    // The nearest first.
    airs: array<Air, 3>,
}

struct Object {
    to_eye: mat3x4f,
    tint: vec4f,
    extra: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> objects: array<Object>;
@group(0) @binding(2) var repeating: sampler;
@group(0) @binding(3) var clamped: sampler;
// Red and alpha are two noises; green and blue are the red one's slope.
@group(0) @binding(4) var noise: texture_2d<f32>;
@group(0) @binding(5) var shadow_map: texture_depth_2d;
@group(0) @binding(6) var comparing: sampler_comparison;

// Air hides ground less than it would: small planets have all of it within a few hundred metres.
const HAZE = 0.16;

fn project(point: vec3f) -> vec4f {
    return vec4f(-point.y * view.lens.x, point.z * view.lens.y, point.x * view.lens.z + view.lens.w, point.x);
}

fn encode(light: vec3f) -> vec3f {
    let squeezed = light / sqrt(1.0 + light * light * 0.6);
    return pow(max(squeezed, vec3f(1e-6)), vec3f(1.0 / 2.2));
}

// The sun's light at a point that is `away` from a planet's centre.
fn sunlight_at(air: Air, away: vec3f) -> vec3f {
    let radius = max(length(away), 1.0);
    let dip = sqrt(1.0 - 1.0 / (radius * radius));
    let height = dot(away, air.sun.xyz) / radius + dip;
    let thickness = exp((1.0 - radius) / air.depth.w) / (max(height, 0.0) + 0.09);
    return smoothstep(-0.1 / radius, 0.06 / radius, height) * exp(-air.depth.xyz * thickness * 0.42);
}

fn away_from(air: Air, point: vec3f) -> vec3f {
    return point * air.centre.w - air.centre.xyz;
}

// What the sky gives to level ground there.
fn skylight_at(air: Air, away: vec3f) -> vec3f {
    let radius = max(length(away), 1.0);
    let day = smoothstep(-0.25, 0.35, dot(away, air.sun.xyz) / radius) * exp((1.0 - radius) / (air.depth.w * 3.0));
    return vec3f(0.016, 0.02, 0.032) + (air.depth.xyz * 0.55 + 0.13 * air.sun.w) * day;
}

// What air does to the light from behind it.
struct Veil {
    added: vec3f,
    kept: vec3f,
}

// Single scattering along a ray, in a few steps.
fn veil(air: Air, direction: vec3f, metres: f32, density: f32) -> Veil {
    var out = Veil(vec3f(0.0), vec3f(1.0));
    let top = 1.0 + 7.0 * air.depth.w;
    let nearest = dot(air.centre.xyz, direction);
    let aside = direction * nearest - air.centre.xyz;
    let inside = top * top - dot(aside, aside);
    if air.sun.w == 0.0 || inside <= 0.0 {
        return out;
    }
    let first = max(-nearest, -sqrt(inside));
    let last = min(metres * air.centre.w - nearest, sqrt(inside));
    if last <= first {
        return out;
    }
    // The steps are shortest where the ray is lowest.
    let lowest = clamp(0.0, first, last);
    let ends = vec2f(-sqrt(lowest - first), sqrt(last - lowest));
    let facing = max(dot(direction, air.sun.xyz), 0.0);
    let glare = pow(facing, 12.0) * 0.3;
    for (var step = 0.0; step < 6.0; step += 1.0) {
        let bounds = mix(ends.xx, ends.yy, vec2f(step, step + 1.0) / 6.0);
        let span = lowest + bounds * abs(bounds);
        let away = aside + direction * (span.x + span.y) * 0.5;
        let thickness = max(exp(min(1.0 - length(away), 0.0) / air.depth.w) - exp(-7.0), 0.0) * (span.y - span.x) / air.depth.w * density;
        let through = exp(-(air.depth.xyz + 0.02) * thickness);
        out.added += out.kept * (1.0 - through) * sunlight_at(air, away) * (1.25 + glare * vec3f(3.0, 2.2, 1.2));
        out.kept *= through;
    }
    return out;
}

// 0 in the shadow of a body or a site.
fn lit_part(point: vec3f, normal: vec3f) -> f32 {
    if view.misc.z == 0.0 {
        return 1.0;
    }
    let place = vec4f(point + normal * 0.09, 1.0) * view.to_shadow;
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    var sum = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let aside = vec2f(f32(tap & 1) - 0.5, f32(tap >> 1) - 0.5) / 2048.0;
        sum += textureSampleCompareLevel(shadow_map, comparing, uv + aside, place.z - 1e-4);
    }
    let edge = max(max(abs(place.x), abs(place.y)), abs(place.z * 2.0 - 1.0));
    return mix(sum / 4.0, 1.0, smoothstep(0.85, 1.0, edge));
}

fn murky(colour: vec3f, metres: f32) -> vec3f {
    return mix(view.murk.rgb, colour, exp(-metres * view.murk.w));
}
